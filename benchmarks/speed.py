"""Time for one document, time from a cold start, and CPU time and memory beside a peer scanner.

    python benchmarks/speed.py CORPUS... [--peer PATH_TO_skill-scanner] [--earlier PATH_TO_auditskill]

The peer is cisco-ai-skill-scanner. It runs without a network, under `unshare`. It and an earlier release of ours are
each installed in an environment of their own.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("auditskill"))
SMALL_SKILL = Path(__file__).parent.parent / "examples" / "release-notes"
# Each document is seen once, so no cache has met it before.
MEDIAN_DOCUMENT = """
import pathlib, statistics, sys, time
from auditskill import audit_text

times = []
for path in sorted(path for corpus in sys.argv[1:] for path in pathlib.Path(corpus).glob("*/SKILL.md")):
    text, started = path.read_text("utf-8", "replace"), time.process_time()
    audit_text(text)
    times.append(time.process_time() - started)
print(f"{1000 * statistics.median(times):.2f} ms")
"""


def usage(*command: str, **options: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and the peak megabytes of the largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    _, status, used = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def python_of(command: str) -> str:
    return str(Path(command).with_name("python"))


def beside_bare_python(command: str, times: list[float]) -> str:
    bare = statistics.median(usage(python_of(command), "-c", "pass")[0] for _ in range(25))
    seconds = statistics.median(times)
    return f"{1000 * seconds:.0f} ms, or {seconds / bare:.1f} times a bare Python's {1000 * bare:.1f} ms"


def releases(earlier: str | None) -> dict[str, str]:
    return {"now": COMMAND} | ({"earlier": earlier} if earlier else {})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--peer")
    parser.add_argument("--earlier")
    args = parser.parse_args()
    theirs = 0.0
    if args.peer:
        options = "--use-behavioral", "--lenient"
        runs = [usage("unshare", "-rn", args.peer, "scan-all", corpus, *options) for corpus in args.corpora]
        theirs = sum(seconds for _, seconds, _ in runs)
        print(f"peer: all skills: {theirs:.1f} s of CPU, {max(memory for *_, memory in runs):.0f} MB")
    for name, command in releases(args.earlier).items():
        cold = [usage(command, "audit", str(SMALL_SKILL))[0] for _ in range(25)]
        print(f"{name}: one small skill, cold: {beside_bare_python(command, cold)}")
        _, seconds, memory = usage(command, "audit", *args.corpora, "--jobs", "1", "--format", "jsonl")
        against = f"; the peer takes {theirs / seconds:.1f} times as long" * bool(theirs)
        print(f"{name}: all skills: {seconds:.1f} s of CPU, {memory:.0f} MB{against}")
        median = subprocess.check_output([python_of(command), "-c", MEDIAN_DOCUMENT, *args.corpora], text=True)
        print(f"{name}: the median SKILL.md, in process: {median.strip()}")


if __name__ == "__main__":
    main()
