"""Signs the service's reports, and stores each certificate before it is handed out."""

import asyncio
import time

from msgspec.structs import replace

from auditskill.egress.fetch import Fetcher
from auditskill.errors import AuditError, UnavailableError
from auditskill.judge.limits import denial_of
from auditskill.load.model import Skill
from auditskill.remote.liveness import audit_in_mode
from auditskill.report import Mode, Report
from auditskill.runner.cache import key_of
from auditskill.runner.runner import Runner
from auditskill.service.store import Store
from auditskill.support.workers import CRASHED
from auditskill.trust import keys
from auditskill.trust.certificates import ROOM_FOR_PATHS, certify
from auditskill.trust.keys import Signer
from auditskill.trust.revocations import KeySet, known_revocations, signed_list
from auditskill.trust.verifying import Trust

_KEY_SECONDS = 1  # How long a rotation or a revocation may go unnoticed by the signer.


class Certifier:
    def __init__(self, runner: Runner, fetcher: Fetcher, store: Store) -> None:
        self._runner = runner
        self._fetcher = fetcher
        self._store = store
        self._revoked = frozenset[str]()
        self._signer = self._load_signer()
        self._checked = time.monotonic()

    async def audit(self, skill: Skill, mode: Mode, *, evidence: bool = False) -> Report:
        """A repeated request gets the same certificate, for as long as the cache keeps it."""
        cache = None if evidence else self._runner.cache
        denial = None
        if self._runner.policy.denied_skills:  # The same bytes may come from a source that is denied.
            denial = await asyncio.to_thread(denial_of, skill, self._runner.policy)
        key = key_of(skill, mode, denial, (await self._current_signer()).public.public_key)
        if cache and (known := cache.get(key, Report)) and known.certificate_id not in self._revoked:
            return replace(known, source=skill.source, cached=True)
        report = await self.sign(
            await audit_in_mode(self._runner, self._fetcher, skill, mode, evidence=evidence), skill
        )
        if cache and not any(each.reason == CRASHED for each in report.coverage.unread):
            cache.put(key, report)
        return report

    async def sign(self, report: Report, skill: Skill, room: int = ROOM_FOR_PATHS) -> Report:
        report = certify(report, await self._current_signer(), self._runner.policy, skill, room=room)
        assert report.certificate is not None
        await asyncio.to_thread(self._store.add, report.certificate)
        return report

    def trust(self) -> Trust:
        shared = self._store.share_keys(keys.known_keys()), self._store.share_revocations(known_revocations())
        return Trust(*shared, self._runner.policy)

    def key_set(self) -> KeySet:
        signer = self._load_signer() if self.trust().revoked else None
        known, revoked, _ = self.trust()
        return KeySet(list(known), signed_list(list(revoked), signer) if signer else None)

    async def _current_signer(self) -> Signer:
        if time.monotonic() - self._checked > _KEY_SECONDS:
            try:
                self._signer = await asyncio.to_thread(self._load_signer)
            except AuditError as error:
                raise UnavailableError("the service has no usable signing key") from error
            self._checked = time.monotonic()
        return self._signer

    def _load_signer(self) -> Signer:
        signer = keys.signer()
        known, revoked, _ = self.trust()
        keys.check_not_revoked(signer, known)
        self._revoked = frozenset(each.certificate_id for each in revoked)
        return signer
