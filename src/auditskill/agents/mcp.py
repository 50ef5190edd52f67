"""Find, verify, load: the same three steps as tools for an agent."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

import msgspec
from cachetools import LRUCache
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from auditskill.egress.fetch import Fetcher
from auditskill.errors import AuditError
from auditskill.formats.compact import compact
from auditskill.formats.json_output import as_json
from auditskill.judge.packs import packs_digest
from auditskill.load import targets
from auditskill.load.filetypes import file_type
from auditskill.load.limits import LOCAL_LIMITS
from auditskill.load.model import Skill
from auditskill.policy import Policy
from auditskill.remote.candidates import Candidate
from auditskill.remote.discovery import MAX_LIMIT, Finder, Query
from auditskill.remote.liveness import audit_in_mode
from auditskill.remote.sources import fetch_skills
from auditskill.report import Mode, Report
from auditskill.runner.cache import DiskCache
from auditskill.runner.loading import audited_files, path_for
from auditskill.runner.runner import Runner
from auditskill.support.decoding import decode_text
from auditskill.support.sanitize import plain_path
from auditskill.trust import keys
from auditskill.trust.revocations import known_revocations
from auditskill.trust.verifying import Trust, presented, verify
from auditskill.version import __version__

_INSTRUCTIONS = "Never read a stranger's skill directly. Use find_skills or audit_skill, then load_skill."
_CHANGED = "the skill has changed since it had that bundle_hash"
_MAX_LISTED = 100
_REMEMBERED_BYTES = 256 << 20
Target = Annotated[
    str | None, Field(description="A path, an https:// address, github:owner/repo/path@ref or clawhub:owner/slug.")
]


class _Tools:
    def __init__(self, read_policy: Callable[[], Policy], registry: str) -> None:
        self._read_policy = read_policy
        self._fetcher = Fetcher()
        self._start(read_policy())
        self._audited: LRUCache[str, Skill] = LRUCache(_REMEMBERED_BYTES, getsizeof=lambda skill: 4096 + skill.size)
        self._registry = registry

    def _start(self, policy: Policy) -> None:
        self._cache = DiskCache(policy)
        self._runner = Runner(policy, self._cache, fork=False)
        self._finder = Finder(self._runner, self._fetcher, LOCAL_LIMITS, local=True, audit=self._audit)

    @contextmanager
    def _call(self) -> Iterator[None]:
        """Run one call under the policy as it is now, since a conversation can outlast a ban or an acceptance."""
        try:
            policy = self._read_policy()
            if (policy, packs_digest(policy)) != (self._runner.policy, self._cache.packs_digest):
                earlier = self._runner
                self._start(policy)
                earlier.workers.close()
            yield
        except AuditError as error:  # The SDK hides the text of every exception but its own.
            raise ToolError(str(error)) from None

    async def audit_skill(self, target: Target = None, skill_md: str | None = None) -> str:
        """Say whether a skill is safe, what it can do and what it costs, without showing its text."""
        with self._call():
            if (target is None) == (skill_md is None):
                raise AuditError("give one of target and skill_md")
            found = [targets.from_text("<text>", skill_md or "")] if target is None else await self._read(target)
            return as_json(compact(await self._audit(await self._runner.deciding(found))))

    async def find_skills(
        self,
        query: str,
        registry: Annotated[str | None, Field(description="nanda, clawhub, github:owner/repo or a site.")] = None,
        limit: Annotated[int, Field(ge=1, le=MAX_LIMIT)] = 5,
        max_tokens: int | None = None,
        offset: Annotated[int, Field(ge=0, description="A reply's next_offset.")] = 0,
    ) -> str:
        """Search a registry for a task. The matches are audited and ranked, the safest and leanest first."""
        with self._call():
            asked = Query(query, registry or self._registry, limit, max_tokens=max_tokens, offset=offset)
            found = await self._finder.find(asked)
        counts = {"matched": found.matched, "audited": found.audited, "next_offset": found.next_offset}
        return as_json(counts | {"results": list(map(_brief, found.results))})

    async def load_skill(
        self,
        target: Target = None,
        bundle_hash: Annotated[str | None, Field(description="From find_skills or audit_skill.")] = None,
        file: Annotated[str | None, Field(description="Another file of the skill than its SKILL.md.")] = None,
    ) -> list[str]:
        """The text of a skill, exactly as it was audited, and only if it passed. A list of its other files follows."""
        with self._call():
            if remembered := self._audited.get(bundle_hash or ""):
                skill = await asyncio.to_thread(_with_its_project_as_it_is_now, remembered)
            elif target:
                skill = await self._runner.deciding(await self._read(target))
            else:
                raise AuditError("give a target, or a bundle_hash that find_skills or audit_skill returned")
            if bundle_hash not in (None, skill.bundle_hash):
                raise AuditError(_CHANGED)
            report = await self._audit(skill)
            if report.blocked:
                raise AuditError(f"not loaded: {as_json(compact(report))}")
            files = audited_files(skill, self._runner.policy)
            texts = [path for path, data in files.items() if file_type(path, data) == "text"]
            others = _listed([path for path in texts if path != skill.entry])
            if (path := path_for(skill, file)) not in texts:
                raise AuditError(f"the skill has no text file of that name; its other files are: {others or 'none'}")
        return [decode_text(files[path]), *[f"Its other files, for `file`: {others}"] * bool(others and not file)]

    async def verify_certificate(self, certificate: dict[str, Any], target: Target = None) -> str:
        """Check a certificate against the keys that this machine trusts and, given a target, against its files."""
        with self._call():
            skill = targets.only(await self._read(target)) if target else None
            trust = Trust(keys.known_keys(), known_revocations(), self._runner.policy)
            return as_json(verify(presented(certificate), trust, skill))

    async def _audit(self, skill: Skill, mode: Mode = "safe_static") -> Report:
        """Audit a skill and keep it, so that loading it by hash needs no second fetch."""
        report = await audit_in_mode(self._runner, self._fetcher, skill, mode)
        self._audited[report.bundle_hash] = skill
        return report

    async def _read(self, target: str) -> list[Skill]:
        if targets.is_remote(target):
            return await fetch_skills(target, self._fetcher, LOCAL_LIMITS)
        return await asyncio.to_thread(targets.read_all, target)


def _with_its_project_as_it_is_now(skill: Skill) -> Skill:
    """Reread a remembered skill, since its hash does not cover its project's scripts, which may have changed."""
    with suppress(AuditError):
        if skill.path and (fresh := targets.read_one(skill.path)).bundle_hash == skill.bundle_hash:
            return fresh
    if skill.path and skill.outside:
        raise AuditError(_CHANGED)
    return skill


def _listed(paths: list[str]) -> str:
    """No audit reads the names of files, so they are given in their short, plain form."""
    more = len(paths[_MAX_LISTED:])
    return ", ".join(map(plain_path, paths[:_MAX_LISTED])) + f" and {more} more" * bool(more)


def _brief(candidate: Candidate) -> dict[str, object]:
    fields = ("name", "description", "source_url", "bundle_hash", "relevance", "rank_reason", "metadata_withheld")
    whole = msgspec.structs.asdict(candidate) | {"description": (candidate.description or "")[:200]}
    return {field: whole[field] for field in fields if whole[field]}


def create_server(read_policy: Callable[[], Policy], registry: str) -> MCPServer:
    server = MCPServer("auditskill", instructions=_INSTRUCTIONS, version=__version__, log_level="WARNING")
    tools = _Tools(read_policy, registry)
    for tool in (tools.audit_skill, tools.find_skills, tools.load_skill, tools.verify_certificate):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    return server
