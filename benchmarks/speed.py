"""Time for one document, time from a cold start, and CPU time and memory beside a peer scanner.

    python benchmarks/speed.py CORPUS [--peer PATH_TO_skill-scanner] [--sample N]

The peer is cisco-ai-skill-scanner, installed in an environment of its own. It runs without a network, under `unshare`.
"""

import argparse
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from auditskill import audit_text
from auditskill.skill.views import to_text

COMMAND = str(Path(sys.executable).with_name("auditskill"))
SMALL_SKILL = Path(__file__).parent.parent / "examples" / "release-notes"


def usage(*command: str, **options: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak megabytes."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def document_times(folders: list[Path]) -> list[float]:
    """Each document is seen once, so no cache has met it before."""
    times = []
    for folder in folders:
        text = to_text((folder / "SKILL.md").read_bytes())
        started = time.process_time()
        audit_text(text)
        times.append(time.process_time() - started)
    return times


def compare(folders: list[Path], peer: str) -> None:
    with tempfile.TemporaryDirectory() as sample:
        for folder in folders:
            shutil.copytree(folder, Path(sample, folder.name))
        _, ours, our_memory = usage(COMMAND, "audit", sample, "--jobs", "1", "--format", "jsonl")
        _, theirs, their_memory = usage("unshare", "-rn", peer, "scan-all", sample, "--use-behavioral", "--lenient")
    print(f"{len(folders)} skills, CPU: {ours:.1f} s against {theirs:.1f} s, or 1/{theirs / ours:.1f}")
    print(f"{len(folders)} skills, memory: {our_memory:.0f} MB against {their_memory:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--sample", type=int, default=400, help="how many skills the two scanners are given")
    args = parser.parse_args()
    folders = sorted(path.parent for path in args.corpus.glob("*/SKILL.md"))
    if not folders:
        parser.error(f"{args.corpus} holds no skills")
    random.Random(0).shuffle(folders)

    cold = statistics.median(usage(COMMAND, "audit", str(SMALL_SKILL))[0] for _ in range(15))
    print(f"cold start, one small skill: {cold:.2f} s")
    _, seconds, memory = usage(COMMAND, "audit", str(args.corpus), "--jobs", "1", "--format", "jsonl")
    print(f"all {len(folders)} skills, one core: {seconds:.0f} s of CPU, {memory:.0f} MB")
    if args.peer:
        compare(folders[: args.sample], args.peer)
    print(f"median SKILL.md, in process: {1000 * statistics.median(document_times(folders)):.2f} ms")


if __name__ == "__main__":
    main()
