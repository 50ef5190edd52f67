"""Many targets, in a stable order, on several cores. One bad input never stops the rest."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from auditskill.errors import AuditError, safe_message
from auditskill.examiner import Examiner
from auditskill.policy import Policy
from auditskill.report import Failure, Mode, Report, Result
from auditskill.skill import targets
from auditskill.skill.limits import MAX_SKILL_BYTES
from auditskill.skill.model import Skill
from auditskill.skill.targets import Location

STANDARD_INPUT = Location("-", "-")
_WORTH_A_POOL = 24
_AHEAD = 64  # Results that may wait for the reader, for each worker


class Options(NamedTuple):
    policy: Policy
    model: str | None = None
    evidence: bool = False
    mode: Mode = "safe_static"
    certify: bool = False
    complete: bool = False
    cached: bool = False
    # Work that needs the skill's own bytes, done while they are at hand.
    extra: Callable[[Location, Skill, Report], Any] | None = None


class Outcome(NamedTuple):
    result: Result
    extra: Any = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def locate_all(names: Sequence[str]) -> list[Location]:
    found = (location for name in names for location in ([STANDARD_INPUT] if name == "-" else targets.locate(name)))
    return list(dict.fromkeys(found))


def audit_all(locations: Sequence[Location], options: Options, jobs: int | None = None) -> Iterator[list[Outcome]]:
    """The results of each location, in order."""
    if jobs is None:
        jobs = cores() if len(locations) >= _WORTH_A_POOL else 1
    jobs = max(min(jobs, len(locations)), 1)
    with Examiner(options.policy, jobs, cached=options.cached) as examiner:
        work = partial(_audit_location, options=options, examiner=examiner)
        yield from map(work, locations) if jobs == 1 else _in_threads(work, locations, jobs)


def read_location(location: Location) -> list[Skill]:
    if location == STANDARD_INPUT:
        return targets.from_bytes("-", sys.stdin.buffer.read(MAX_SKILL_BYTES + 1))
    if targets.is_remote(location.path):
        from auditskill.remote.sources import download

        return download(location.path)
    return targets.read(location)


def read_one(name: str) -> Skill:
    skills = []
    for location in locate_all([name]):
        try:
            skills += read_location(location)
        except AuditError as error:
            raise AuditError(f"{location.source}: {error}") from error
    return targets.only(skills)


def report_on(skill: Skill, policy: Policy, *, evidence: bool = False, complete: bool = False) -> Report:
    with Examiner(policy) as examiner:
        return examiner.audit(skill, evidence=evidence, complete=complete)


def reports_of(names: Sequence[str], options: Options) -> list[Report]:
    """For commands that need every report: the first failure is an error."""
    reports = []
    for result, _ in chain.from_iterable(audit_all(locate_all(names), options)):
        if isinstance(result, Failure):
            raise AuditError(f"{result.source}: {result.error}")
        reports.append(result)
    return reports


def _audit_location(location: Location, options: Options, examiner: Examiner) -> list[Outcome]:
    try:
        skills = read_location(location)
    except Exception as error:
        return [Outcome(Failure(location.source, safe_message(error)))]
    return [_audit(location, skill, options, examiner) for skill in skills]


def _audit(location: Location, skill: Skill, options: Options, examiner: Examiner) -> Outcome:
    try:
        report = examiner.audit(skill, model=options.model, evidence=options.evidence, complete=options.complete)
        if options.mode == "liveness":
            from auditskill.remote.liveness import probe_now

            report = probe_now(skill, report)
        if options.certify:
            from auditskill.trust import certificates, keys

            report = certificates.certify(report, keys.signer(), options.policy)
        return Outcome(report, options.extra(location, skill, report) if options.extra else None)
    except Exception as error:
        return Outcome(Failure(skill.source, safe_message(error)))


def _in_threads(
    work: Callable[[Location], list[Outcome]], locations: Sequence[Location], jobs: int
) -> Iterator[list[Outcome]]:
    """One thread more than there are workers reads the next skill while they are busy."""
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(jobs + 1)
    running: deque[Future[list[Outcome]]] = deque()
    try:
        for location in locations:
            running.append(pool.submit(work, location))
            if len(running) > _AHEAD * jobs:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
