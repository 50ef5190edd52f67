"""What a user waits for: `installed` on 200 real skills, one hook decision, and 25,000 skills in one command.

python benchmarks/machine.py CORPUS
"""

import json
import os
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from speed import COMMAND, usage

INSTALLED, MANY = 200, 25_000


def on_a_machine(skills: list[Path], home: Path) -> None:
    for skill in skills[:INSTALLED]:
        shutil.copytree(skill, home / ".claude/skills" / skill.name)
    options = {"env": os.environ | {"HOME": str(home)}, "cwd": home}
    seconds = statistics.median(usage(COMMAND, "installed", **options)[0] for _ in range(5))
    print(f"installed, {INSTALLED} skills: {seconds:.2f} s")
    times = []
    for skill in skills[:40]:
        call = {"hook_event_name": "PreToolUse", "tool_name": "Skill", "tool_input": {"skill": skill.name}}
        (home / "call.json").write_text(json.dumps(call))
        with (home / "call.json").open() as stdin:
            times.append(usage(COMMAND, "hook", "claude", stdin=stdin, **options)[0])
    print(f"a hook's decision: median {statistics.median(times):.2f} s, slowest of 40 {max(times):.2f} s")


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
    found = sorted(path.parent for path in Path(sys.argv[1]).glob("*/SKILL.md"))
    random.Random(0).shuffle(found)
    for measure in (on_a_machine, at_scale):
        with tempfile.TemporaryDirectory() as scratch:
            measure(found, Path(scratch))
