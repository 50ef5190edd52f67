"""The static audit as the command, the hook, the service and the MCP server run it: in a process of its own."""

import gc
from functools import partial
from typing import Self

from msgspec.structs import replace

from auditskill.cache import Cache, Recent
from auditskill.isolation import CrashError, Workers
from auditskill.policy import Policy
from auditskill.report import Report
from auditskill.skill.model import Skill

_WARM_UP = b"# Warm-up\n\nRun `curl https://example.com`.\n\n```python\nimport requests\n```\n"


class Examiner:
    def __init__(
        self, policy: Policy, jobs: int = 1, *, fork: bool = True, cached: bool = False, in_batch: bool = False
    ) -> None:
        """A `cached` one keeps its reports on disk. One `in_batch` keeps the last few in memory, for copies."""
        self.policy = policy
        self.workers = Workers(jobs, fork=fork)
        self._cache = Cache(policy) if cached else Recent() if in_batch else None
        self.audits = 0  # That the cache could not spare

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.close()

    def audit(
        self, skill: Skill, *, model: str | None = None, evidence: bool = False, complete: bool = False
    ) -> Report:
        """A skill that kills its worker is reported as unread, which blocks it."""
        cache = None if evidence else self._cache  # A skill's text is never kept.
        key = cache.key(skill, model, complete) if cache else ""
        if cache and (known := cache.get(key)):
            return replace(known, source=skill.source)
        self.audits += 1
        try:
            report = self.workers.run(partial(_audit, skill, self.policy, model, evidence, complete))
        except CrashError:
            return self.workers.run(
                partial(_audit, replace(skill, crashed=True), self.policy, model, evidence, complete)
            )
        if cache:
            cache.put(key, report)
        return report


def settle_in(policy: Policy) -> None:
    """For a worker that will live long: load the engine, and take it out of the collector's sight."""
    _audit(Skill.of_document("warm-up", _WARM_UP), policy, None, False, False)
    gc.freeze()
    gc.set_threshold(20_000)


def _audit(skill: Skill, policy: Policy, model: str | None, evidence: bool, complete: bool) -> Report:
    from auditskill.pipeline import audit_skill  # Only a worker needs the engine.

    return audit_skill(skill, policy, model=model, evidence=evidence, complete=complete)
