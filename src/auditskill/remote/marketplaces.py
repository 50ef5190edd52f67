"""Fetches the remote entries of a marketplace, each at its pin."""

import asyncio
import hashlib
import os
from contextlib import suppress
from pathlib import Path
from threading import Lock
from urllib.parse import quote, urlsplit

import msgspec

from auditskill.egress.fetch import DEADLINE, Fetcher, Reply, StatusError
from auditskill.egress.guard import FetchError
from auditskill.errors import AuditError
from auditskill.load import targets
from auditskill.load.limits import LOCAL_LIMITS
from auditskill.load.marketplaces import Source
from auditskill.load.model import Skill
from auditskill.remote import github
from auditskill.support.patterns import regex
from auditskill.support.state_folder import in_home

_NPM = "https://registry.npmjs.org"
_MAX_KEPT = 512 << 20
_SECONDS_AN_ENTRY = 120
_AT_A_COMMIT = regex(
    r"https://[\w.]*github(?:usercontent)?\.com/(?:repos/)?[^/]+/[^/]+/(?:archive/|git/trees/)?[0-9a-f]{40}\b"
)
_LIMITED = "GitHub's rate limit was reached. Set GITHUB_TOKEN, or run this again later: what was fetched is kept"


class _Distribution(msgspec.Struct):
    tarball: str


class _Release(msgspec.Struct):
    dist: _Distribution


class KeepingFetcher(Fetcher):
    """Keeps what cannot change on disk, and asks no more of a GitHub host that has said that its limit is reached."""

    def __init__(self) -> None:
        super().__init__()
        self._limited: set[str | None] = set()
        self._folder = Path(in_home("downloads"))
        self._writing = Lock()

    async def get(self, url: str, limit: int, deadline: float = DEADLINE, *, signed_in: bool = False) -> Reply:
        path, host = self._folder / hashlib.sha256(url.encode()).hexdigest(), urlsplit(url).hostname
        with suppress(OSError):
            return Reply.of(url, path.read_bytes())
        if host in self._limited:
            raise AuditError(_LIMITED) if host != "api.github.com" else FetchError(_LIMITED)
        try:
            reply = await super().get(url, limit, deadline, signed_in=signed_in)
        except StatusError as error:
            if "github" in (host or "") and (error.status == 429 or (error.status, host) == (403, "api.github.com")):
                self._limited.add(host)
            raise
        if _AT_A_COMMIT.match(url):
            self._keep(path, reply.body)
        return reply

    def _keep(self, path: Path, body: bytes) -> None:
        with self._writing, suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            room = _MAX_KEPT - len(body)
            for kept in sorted(os.scandir(self._folder), key=lambda each: -each.stat().st_mtime_ns):
                if (room := room - kept.stat().st_size) < 0:
                    Path(kept).unlink()
            (partial := path.with_suffix(f".{os.getpid()}")).write_bytes(body)
            partial.replace(path)


def download(name: str, source: Source, fetcher: Fetcher) -> list[Skill]:
    try:
        skills = asyncio.run(asyncio.wait_for(_fetch(name, source, fetcher), _SECONDS_AN_ENTRY))
    except TimeoutError as error:
        raise FetchError(f"not fetched within {_SECONDS_AN_ENTRY} s") from error
    return [skill.fetched_from(f"{source.address}/{skill.folder}") for skill in skills]


async def _fetch(name: str, source: Source, fetcher: Fetcher) -> list[Skill]:
    if source.kind == "github":
        place = github.Place(source.place, ((source.version or "HEAD", source.path),))
        return await github.fetch_plugin(name, place, fetcher, LOCAL_LIMITS)
    if source.kind not in ("npm", "archive"):
        cause = "its source is a command, which is never run" if source.kind == "command" else "it is not on GitHub"
        raise AuditError(f"not fetched: {cause}; audit it once it is installed, or in a clone")
    address = source.place if source.kind == "archive" else await _tarball_of(source, fetcher)
    reply = await fetcher.get(address, LOCAL_LIMITS.skill)
    if source.kind == "archive" and source.version and hashlib.sha256(reply.body).hexdigest() != source.version:
        raise AuditError("the archive is not the one that its `sha256` names")
    return [skill.fetched_from(reply.url) for skill in targets.from_bytes(name, reply.body, as_plugin=True)]


async def _tarball_of(source: Source, fetcher: Fetcher) -> str:
    """For a range of versions, the latest is taken."""
    version = source.version if source.is_pinned else "latest"
    address = f"{(source.path or _NPM).rstrip('/')}/{quote(source.place, safe='@')}/{version}"
    try:
        return msgspec.json.decode((await fetcher.get(address, 4 << 20)).body, type=_Release).dist.tarball
    except msgspec.DecodeError as error:
        raise FetchError("the registry's answer names no archive") from error
