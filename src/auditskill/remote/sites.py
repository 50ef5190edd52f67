"""Whole skills from a site that lists their files in `/.well-known/skills/index.json`."""

from contextlib import suppress
from urllib.parse import quote, unquote

import msgspec

from auditskill.egress.fetch import Fetcher
from auditskill.egress.guard import FetchError
from auditskill.errors import AuditError
from auditskill.load import targets
from auditskill.load.limits import Limits
from auditskill.load.model import Skill, is_inner_path
from auditskill.support.decoding import decode_text
from auditskill.support.patterns import regex
from auditskill.support.sanitize import plain_url

_DOCUMENT = regex(r"(?i)(?P<base>https://[^?#]+/\.well-known/(?:agent-)?skills/)(?P<name>[^/?#]+)/(?P<file>SKILL\.md)")
_MAX_FILES = 200
_MAX_INDEX = 4 << 20


class _Index(msgspec.Struct):
    skills: list[object]


def checked_paths(paths: object) -> list[str]:
    if not (isinstance(paths, list) and 0 < len(paths) <= _MAX_FILES):
        raise AuditError(f"the entry needs a list of up to {_MAX_FILES} files")
    if not all(isinstance(path, str) and is_inner_path(path) for path in paths):
        raise AuditError("the entry names a file outside the skill")
    return list(dict.fromkeys(paths))


async def fetch_files(folder: str, paths: list[str], fetcher: Fetcher, limits: Limits) -> list[Skill]:
    replies, left = {}, limits.skill
    for path in paths:
        replies[path] = await fetcher.get(folder + quote(path, errors="replace"), left)
        left -= len(replies[path].body)
    found = targets.from_files(plain_url(folder), {path: reply.body for path, reply in replies.items()}, limits)
    folders = dict.fromkeys(reply.url.rpartition("/")[0] for reply in replies.values())  # After any redirects
    return [skill.fetched_from(*folders) for skill in found]


async def fetch_skills(target: str, fetcher: Fetcher, limits: Limits) -> list[Skill]:
    """Fetch the skill whose SKILL.md is `target`, if the site's index lists it. Otherwise return an empty list."""
    if not (named := _DOCUMENT.fullmatch(target)):
        return []
    entries: list[object] = []
    with suppress(FetchError, ValueError, RecursionError, msgspec.DecodeError):
        index = await fetcher.get(named["base"] + "index.json", _MAX_INDEX)
        entries = msgspec.json.decode(decode_text(index.body), type=_Index).skills
    for entry in entries:
        if isinstance(entry, dict) and entry.get("name") == unquote(named["name"]) and "files" in entry:
            paths = list(dict.fromkeys([named["file"], *checked_paths(entry["files"])]))
            return await fetch_files(f"{named['base']}{named['name']}/", paths, fetcher, limits)
    return []
