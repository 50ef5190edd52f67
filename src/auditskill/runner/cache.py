"""Caches what the engine found, keyed by all that it depends on. One cache serves one policy."""

import hashlib
import os
import zlib
from contextlib import suppress
from functools import cache
from threading import Lock
from typing import Protocol, TypeVar

import msgspec

from auditskill.catalogue.advisories import snapshot_in_use
from auditskill.judge.examination import Examination
from auditskill.judge.packs import packs_digest
from auditskill.load.model import Skill
from auditskill.policy import Policy
from auditskill.report import Report
from auditskill.support.sealed import SealedStore
from auditskill.version import __version__

_FINDINGS_IN_MEMORY = 40_000
_SECONDS_IN_MEMORY = {"safe_static": 3600, "liveness": 60}
Cached = TypeVar("Cached", Examination, Report)


class Cache(Protocol):
    outlives_policy: bool  # Whether a later run, with other limits, may ask for its entries

    def get(self, key: str, kind: type[Cached]) -> Cached | None: ...
    def put(self, key: str, entry: Examination | Report) -> None: ...


def key_of(skill: Skill, *options: object) -> str:
    return repr((snapshot_in_use(), skill.identity, options))


class MemoryCache:
    outlives_policy = False

    def __init__(self) -> None:
        from cachetools import TLRUCache

        self._lock = Lock()
        self._entries: TLRUCache[str, Examination | Report] = TLRUCache(
            _FINDINGS_IN_MEMORY,
            ttu=lambda _, entry, now: now + _SECONDS_IN_MEMORY[getattr(entry, "mode", "safe_static")],
            getsizeof=_size,
        )

    def get(self, key: str, kind: type[Cached]) -> Cached | None:
        with self._lock:
            return found if isinstance(found := self._entries.get(key), kind) else None

    def put(self, key: str, entry: Examination | Report) -> None:
        with self._lock:
            self._entries[key] = entry


def _size(entry: Examination | Report) -> int:
    if isinstance(entry, Report):
        return 10 + min(len(entry.security.findings), 1000)
    return 10 + min(len(entry.found) + len(entry.encoded_exposures) // 500, 1000)


class DiskCache:
    outlives_policy = True

    def __init__(self, policy: Policy) -> None:
        self._store = SealedStore()
        self.packs_digest = packs_digest(policy)
        self._ruleset = repr((engine_stamp(), policy.for_engine.hash, self.packs_digest))

    def get(self, key: str, kind: type[Cached]) -> Cached | None:
        with suppress(msgspec.DecodeError):
            if body := self._store.get(self._ruleset + key):
                return msgspec.json.decode(zlib.decompress(body), type=kind)
        return None

    def put(self, key: str, entry: Examination | Report) -> None:
        # A pack may have been edited since this cache was opened.
        if isinstance(entry, Examination) and entry.packs_digest == self.packs_digest:
            self._store.put(self._ruleset + key, zlib.compress(msgspec.json.encode(entry), 1))


@cache
def engine_stamp() -> str:
    """A digest of the sizes and modification times of the engine's code, rules and tables, to detect a stale cache."""
    stamps, pending = [__version__], [os.path.dirname(os.path.dirname(__file__))]
    while pending:
        for entry in os.scandir(pending.pop()):
            if not entry.is_dir():
                status = os.stat(entry.path)
                stamps.append(f"{entry.path} {status.st_size} {status.st_mtime_ns}")
            elif entry.name not in ("__pycache__", "cli", "service", "formats", "remote", "llm", "egress"):
                pending.append(entry.path)
    return hashlib.sha256("\n".join(sorted(stamps)).encode(errors="replace")).hexdigest()
