"""What a user waits for: `installed` on 200 real skills, one hook decision, and 25,000 skills in one command.

python benchmarks/machine.py CORPUS [--earlier PATH_TO_auditskill]
"""

import argparse
import json
import os
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from speed import COMMAND, python_of, releases, usage

INSTALLED, MANY = 200, 25_000


def on_a_machine(skills: list[Path], home: Path, name: str, command: str) -> None:
    for skill in skills[:INSTALLED]:
        shutil.copytree(skill, home / ".claude/skills" / skill.name)

    def seconds(*arguments: str, state: str, given: object = None) -> float:
        environment = os.environ | {"HOME": str(home), "AUDITSKILL_HOME": str(home / state)}
        (home / "input").write_text(json.dumps(given))
        with (home / "input").open() as stdin:
            return usage(command, *arguments, stdin=stdin, env=environment, cwd=home)[0]

    for turn in ("first", "again"):
        median = statistics.median(seconds("installed", state=f"installed-{number}") for number in range(5))
        print(f"{name}: installed, {INSTALLED} skills, {turn}: {median:.2f} s")

    def after_an_acceptance(number: int) -> float:
        environment = os.environ | {"HOME": str(home), "AUDITSKILL_HOME": str(home / f"installed-{number}")}
        usage(command, "accept", "--all", str(home / ".claude/skills"), "--reason", "Timed", env=environment)
        return seconds("installed", state=f"installed-{number}")

    accepted = statistics.median(map(after_an_acceptance, range(3)))
    print(f"{name}: installed, after an acceptance: {accepted:.2f} s, or {accepted / median:.2f} times the cached run")
    pinned = f"--env=HOME={home}", f"--env=AUDITSKILL_HOME={home / 'hook'}"  # As `hook install` writes the command
    for turn in ("new", "unchanged"):
        call = {"hook_event_name": "PreToolUse", "tool_name": "Skill"}
        calls = (call | {"tool_input": {"skill": skill.name}} for skill in skills[:40])
        times, bare = [], []
        for each in calls:  # In turns, since the machine's speed drifts.
            times.append(seconds("hook", "claude", *pinned * (name == "now"), state="hook", given=each))
            bare.append(usage(python_of(command), "-c", "pass")[0])
        hook, ratio = statistics.median(times), statistics.median(times) / statistics.median(bare)
        print(f"{name}: hook, {turn} skill: {1000 * hook:.0f} ms, or {ratio:.1f} times a bare Python")


def at_scale(skills: list[Path], tree: Path) -> None:
    """Real documents, each made distinct."""
    documents = [(skill / "SKILL.md").read_bytes() for skill in skills]
    for number in range(MANY):
        (folder := tree / str(number % 10) / str(number)).mkdir(parents=True)
        (folder / "SKILL.md").write_bytes(documents[number // 10 % len(documents)] + b"\n%d\n" % number)
    for count, target, jobs in ((MANY // 10, tree / "0", "1"), (MANY, tree, "2"), (MANY, tree, "1")):
        seconds, _, memory = usage(COMMAND, "audit", str(target), "--format", "jsonl", "--jobs", jobs)
        print(f"{count:,} skills, --jobs {jobs}: {seconds:.0f} s, {memory:.0f} MB in the largest process")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--earlier")
    args = parser.parse_args()
    found = sorted(path.parent for path in args.corpus.glob("*/SKILL.md"))
    random.Random(0).shuffle(found)
    for release in releases(args.earlier).items():
        with tempfile.TemporaryDirectory() as scratch:
            on_a_machine(found, Path(scratch), *release)
    with tempfile.TemporaryDirectory() as scratch:
        at_scale(found, Path(scratch))
