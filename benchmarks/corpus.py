"""Accuracy and CPU time on a labelled corpus.

    python benchmarks/corpus.py CORPUS

CORPUS holds one folder a skill, and `labels.csv` with the columns id, set and label (block, pass or anything else).
"""

import argparse
import csv
import statistics
import time
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click

from auditskill import Severity, Verdict, audit
from auditskill.formats.text import table


class Outcome(NamedTuple):
    verdict: Verdict
    blocking: frozenset[str]
    medium: frozenset[str]
    seconds: float


def measure(folder: Path) -> Outcome:
    started = time.process_time()
    report = audit(folder)
    seconds = time.process_time() - started
    findings = report.security.findings
    blocking = frozenset(finding.rule_id for finding in findings if finding.severity.rank >= Severity.HIGH.rank)
    medium = frozenset(finding.rule_id for finding in findings if finding.severity is Severity.MEDIUM)
    return Outcome(report.verdict, blocking, medium, seconds)


def summary(name: str, outcomes: list[Outcome]) -> tuple[str, ...]:
    counts = (
        sum(outcome.verdict.blocked for outcome in outcomes),
        sum(outcome.verdict is Verdict.PASS_WITH_WARNINGS for outcome in outcomes),
        sum(outcome.verdict is Verdict.PASS_BASIC_AUDIT for outcome in outcomes),
        sum(bool(outcome.medium) for outcome in outcomes),
    )
    times = [1000 * outcome.seconds for outcome in outcomes]
    shares = (f"{count} ({count / len(outcomes):.1%})" for count in counts)
    return name, str(len(outcomes)), *shares, f"{statistics.median(times):.1f}", f"{statistics.mean(times):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    if not (corpus / "labels.csv").is_file():
        parser.error(f"{corpus} has no labels.csv")
    rows = list(csv.DictReader((corpus / "labels.csv").read_text().splitlines()))
    sets: dict[str, list[tuple[dict[str, str], Outcome]]] = defaultdict(list)
    with ProcessPoolExecutor() as pool:
        for row, outcome in zip(
            rows, pool.map(measure, [corpus / row["id"] for row in rows], chunksize=16), strict=True
        ):
            sets[row["set"]].append((row, outcome))

    header = ("SET", "SKILLS", "BLOCKED", "WARNED", "CLEAN", "WITH A MEDIUM", "MEDIAN CPU MS", "MEAN CPU MS")
    lines = [summary(name, [outcome for _, outcome in pairs]) for name, pairs in sets.items()]
    for line in table(header, lines):
        click.echo(line)
    for name, pairs in sets.items():
        print(f"\n{name}")
        for title, field in (("blocked by", "blocking"), ("medium from", "medium")):
            blame = Counter(rule for _, outcome in pairs for rule in sorted(getattr(outcome, field)))
            print(f"  {title}: {', '.join(f'{rule} {count}' for rule, count in blame.most_common(8)) or '-'}")
        wrong = [
            row["id"] for row, outcome in pairs if row["label"] == ("pass" if outcome.verdict.blocked else "block")
        ]
        print(f"  wrong: {' '.join(wrong) or '-'}")


if __name__ == "__main__":
    main()
