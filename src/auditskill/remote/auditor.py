"""Audits for a program that lives on and waits for the network. Results are kept, so a repeat costs nothing."""

import asyncio
from collections.abc import Hashable

from cachetools import TTLCache
from msgspec.structs import replace

from auditskill.egress.fetch import Fetcher
from auditskill.pipeline import audit_skill
from auditskill.policy import Policy
from auditskill.remote import liveness
from auditskill.report import Mode, Report
from auditskill.skill.model import Skill

CACHE_SECONDS: dict[Mode, int] = {"safe_static": 3600, "liveness": 60}
_CACHED_FINDINGS = 20_000


class Auditor:
    """One serves one policy, so neither policy nor ruleset is a part of its keys."""

    def __init__(self, policy: Policy, fetcher: Fetcher) -> None:
        self.policy = policy
        self.fetcher = fetcher
        self._one_at_a_time = asyncio.Lock()
        self._caches: dict[Mode, TTLCache[Hashable, Report]] = {
            mode: TTLCache(_CACHED_FINDINGS, seconds, getsizeof=_weight) for mode, seconds in CACHE_SECONDS.items()
        }

    async def audit(self, skill: Skill, mode: Mode = "safe_static", *, evidence: bool = False) -> Report:
        key = (_content_key(skill), await self._signing_key())
        if not evidence and (report := self._caches[mode].get(key)):
            return replace(report, source=skill.source, cached=True)
        report = await self._examine(skill, evidence)
        if mode == "liveness":
            report = await liveness.probe(await asyncio.to_thread(liveness.endpoints_of, skill), report, self.fetcher)
        report = await self._vouch(report)
        if not evidence:  # Skill text is never kept.
            self._caches[mode][key] = report
        return report

    async def inspect(self, skill: Skill) -> Report:
        """A static report for our own use, which needs no certificate."""
        key, cache = (_content_key(skill),), self._caches["safe_static"]
        if (report := cache.get(key)) is None:
            report = cache[key] = await self._examine(skill, False)
        return report

    async def _examine(self, skill: Skill, evidence: bool) -> Report:
        async with self._one_at_a_time:
            return await asyncio.to_thread(audit_skill, skill, self.policy, evidence=evidence)

    async def _signing_key(self) -> str | None:
        return None

    async def _vouch(self, report: Report) -> Report:
        return report


def _content_key(skill: Skill) -> Hashable:
    return (
        skill.bundle_hash,
        skill.document_only,
        skill.caveats,
        *skill.unread.items(),
        *map(hash, skill.incidental.items()),
    )


def _weight(report: Report) -> int:
    return 10 + min(len(report.security.findings), 1000)
