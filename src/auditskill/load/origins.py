"""Where a skill came from, as far as this machine can tell."""

import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

import msgspec

from auditskill.load.filesystem import DISK
from auditskill.load.marketplaces import entries_in, source_of
from auditskill.load.model import Skill
from auditskill.load.projects import is_users
from auditskill.support.decoding import to_text
from auditskill.support.patterns import regex
from auditskill.support.state_folder import expanded, in_home

ORIGINS = "origins.json"
_REMOTE = regex(r"""(?im)^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)""")
_SCHEME_AND_USER = regex(r"^(?:[a-z+]+://)?(?:[^/@]*@)?(?:www\.)?")
# A host, with what may end it: a last dot, a port, or the colon of `git@host:path`
_HOST = regex(r"^([^/:]+\.[^/:.]+)\.?(?::\d*(?=/|$)|:|(?=/|$))")
_GITHUB = regex(
    r"^(?:(?:ssh\.|codeload\.)?github\.com/|api\.github\.com/repos/|skills\.sh/|github:)([^/]+)(/[^/]+)?"
    r"(?:/(?:tree|blob|raw)(?:/refs/\w+)?/[^/]+)?"
)
_RAW_FILE = regex(r"^raw\.githubusercontent\.com/([^/]+(?:/[^/]+)?)(?:(?:/refs/\w+)?/[^/]+)?")


class Origin(msgspec.Struct, frozen=True):
    """Where `add` took a skill from, and the hashes that it had then."""

    source: str
    skill_hash: str
    bundle_hash: str
    addresses: tuple[str, ...] = ()  # Such as the registry that listed it

    @classmethod
    def of(cls, skill: Skill, source: str) -> "Origin":
        addresses = dict.fromkeys(map(comparable, sources_of(skill)))
        return cls(source, skill.skill_hash, skill.bundle_hash, tuple(addresses))


class Origins(msgspec.Struct, frozen=True):
    version: Literal[1]
    skills: dict[str, Origin]  # By the path of each folder


def sources_of(skill: Skill) -> list[str]:
    """Its addresses. For a skill on this machine, also its path and what `add`, Git or Claude Code recorded of it."""
    if not skill.path:
        return [*skill.addresses]
    paths = dict.fromkeys([Path(skill.path), DISK.resolve(skill.path)])
    recorded = [source for path in paths for find in (_added, _cloned, _of_plugin) for source in find(path)]
    return [*skill.addresses, *map(Path.as_posix, paths), *recorded]


def comparable(source: str) -> str:
    """One spelling for each source: a host and a path in lower case, and for GitHub `github:owner/repo/path`."""
    if source.startswith(("/", "~")):
        return expanded(source).as_posix().lower().rstrip("/")
    bare = _SCHEME_AND_USER.sub("", source.lower().partition("#")[0], 1)
    bare = re.sub(r"(?<=[^/:])@[^/]*$", "", bare.partition("?")[0] if "://" in source else bare)
    host, _, path = _HOST.sub(r"\1/", bare).partition("/")
    bare = host + posixpath.normpath("/" + unquote(path).lower().lstrip("/")).rstrip("/")
    bare = re.sub(r"\.git(?=/|$)", "", bare)
    return _GITHUB.sub(r"github:\1\2", _RAW_FILE.sub(r"github.com/\1", bare))


def _added(path: Path) -> list[str]:
    with suppress(OSError, msgspec.DecodeError):
        origins = msgspec.json.decode(to_text(DISK.read(in_home(ORIGINS))), type=Origins).skills
        if origin := origins.get(os.fspath(path)):
            return [origin.source, *origin.addresses]
    return []


def _cloned(path: Path) -> list[str]:
    with suppress(OSError, ValueError):
        if (root := DISK.repository_of(path)) and not is_users(root):
            remotes = _REMOTE.findall(to_text(DISK.read(_git_folder(root) / "config")))
            return [f"{comparable(remote)}/{path.relative_to(root).as_posix()}" for remote in remotes]
    return []


def _git_folder(root: Path) -> Path:
    """In a submodule or a worktree, `.git` is a file that says where the repository is kept."""
    folder = root / ".git"
    if DISK.is_file(folder):
        folder = root / to_text(DISK.read(folder)).removeprefix("gitdir:").strip()
    shared = folder / "commondir"
    return folder / to_text(DISK.read(shared)).strip() if DISK.is_file(shared) else folder


def _of_plugin(path: Path) -> list[str]:
    """Claude Code keeps a plugin in `plugins/cache/MARKETPLACE/NAME`. Its sources are the marketplace and its entry."""
    home, _, within = path.as_posix().partition("/plugins/cache/")
    market, name, *_ = f"{within}/".split("/")
    found = []
    with suppress(OSError, msgspec.DecodeError, LookupError, TypeError, AttributeError):
        if name:
            known = msgspec.json.decode(to_text(DISK.read(f"{home}/plugins/known_marketplaces.json")))[market]
            found.append(address := source_of(known).address)
            offered = entries_in(DISK.read(f"{known['installLocation']}/.claude-plugin/marketplace.json"))
            for source in (source for each, source in offered if each == name):
                found.append(source.address if source.is_remote else f"{address}/{source.place}")
    return found
