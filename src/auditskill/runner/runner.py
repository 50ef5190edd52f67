"""The one way in which the command, the hook, MCP, the service and discovery run a static audit."""

import gc
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Self, TypeVar, cast

from msgspec.structs import replace

from auditskill.errors import AuditError, UnavailableError
from auditskill.judge.examination import Examination, Options
from auditskill.judge.ruling import report_on
from auditskill.load import targets
from auditskill.load.limits import MAX_COMPONENTS
from auditskill.load.model import Skill
from auditskill.policy import Policy
from auditskill.report import Report, ReportWithNeeds
from auditskill.runner.cache import Cache, key_of
from auditskill.support.sanitize import note_shortened
from auditskill.support.workers import CrashError, Workers

if TYPE_CHECKING:
    import anyio

_WARM_UP = b"# Warm-up\n\nRun `curl https://example.com`.\n\n```python\nimport requests\n```\n"
_MAX_WAITING = 256
Result = TypeVar("Result")


class Runner:
    """Audits run in worker processes, so that a parser that crashes costs one skill."""

    def __init__(self, policy: Policy, cache: Cache | None = None, jobs: int = 1, *, fork: bool = True) -> None:
        """A program that has threads or an event loop must not `fork`."""
        self.policy = policy
        self.cache = cache
        self._for_engine = policy.for_engine
        self.jobs = jobs
        self.workers = Workers(jobs, fork=fork)
        self.misses = 0  # Audits that the cache could not answer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workers.close()

    def audit(
        self, skill: Skill, *, model: str | None = None, evidence: bool = False, complete: bool = False
    ) -> Report:
        """Audit a skill. One that crashes its worker is reported as unread, which blocks it."""
        return self._report_on(skill, Options(model, evidence, complete))

    def audit_for_permit(self, skill: Skill) -> ReportWithNeeds:
        return cast("ReportWithNeeds", self._report_on(skill, Options(complete=True, with_needs=True)))

    def _report_on(self, skill: Skill, options: Options) -> Report:
        options = options._replace(with_exposures=bool(self.cache and self.cache.outlives_policy))
        report = report_on(skill, self.policy, options, partial(self._examined, skill))
        note_shortened(report.full_names)
        return report

    def _examined(self, skill: Skill, options: Options) -> Examination:
        cache = None if options.evidence else self.cache  # Evidence quotes the skill's text, which is never cached.
        key = key_of(skill, *options) if cache else ""
        if cache and (known := cache.get(key, Examination)):
            return known
        self.misses += 1
        try:
            examination = self.workers.run(partial(_examine, skill, self._for_engine, options))
        except CrashError:  # The crash may not be the skill's fault, so this result is not cached.
            return self.workers.run(partial(_examine, replace(skill, crashed=True), self._for_engine, options))
        if cache:
            cache.put(key, examination)
        return examination

    async def audit_async(self, skill: Skill, *, evidence: bool = False) -> Report:
        return await self._in_turn(partial(self.audit, skill, evidence=evidence))

    async def deciding(self, found: Sequence[Skill]) -> Skill:
        """The component whose report represents a whole target: its skill, unless another component is blocked."""
        if len(found := targets.main_first(found)) > MAX_COMPONENTS:
            raise AuditError(f"{len(found)} files that agents load are there; name one skill among them")
        if len(found) == 1:
            return found[0]
        return found[targets.deciding([(await self.audit_async(skill)).verdict for skill in found])]

    async def in_worker(self, work: Callable[[], Result]) -> Result:
        """Run other heavy work in a worker, since in a thread it would hold up the event loop."""
        return await self._in_turn(partial(self.workers.run, work))

    async def _in_turn(self, work: Callable[[], Result]) -> Result:
        import anyio

        if self._turns.statistics().tasks_waiting > _MAX_WAITING:
            raise UnavailableError("too many audits are waiting; try again shortly")
        return await anyio.to_thread.run_sync(work, limiter=self._turns)

    @cached_property
    def _turns(self) -> "anyio.CapacityLimiter":
        import anyio

        return anyio.CapacityLimiter(self.jobs)


def audit_once(skill: Skill, policy: Policy, *, evidence: bool = False, complete: bool = False) -> Report:
    with Runner(policy) as runner:
        return runner.audit(skill, evidence=evidence, complete=complete)


def warm_up(policy: Policy) -> None:
    """Prepare a long-lived worker: load the engine, and exempt its objects from garbage collection."""
    _examine(Skill.of_document("warm-up", _WARM_UP), policy.for_engine, Options())
    gc.freeze()
    gc.set_threshold(20_000)


def _examine(skill: Skill, policy: Policy, options: Options) -> Examination:
    from auditskill.pipeline import examine  # Only a worker needs the engine.

    return examine(skill, policy, options)
