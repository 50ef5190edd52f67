"""What a user may name: a file, a folder, a tree of skills or an archive."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from auditskill.errors import AuditError
from auditskill.home import expanded
from auditskill.plain import plain_path, plain_url, visible
from auditskill.report import Component
from auditskill.skill import folders
from auditskill.skill.filetypes import CODE_LANGUAGES, is_archive, named_language, suffix_if_code
from auditskill.skill.intake import Item, in_memory, take
from auditskill.skill.limits import (
    FILE_TOO_LARGE,
    LOCAL_LIMITS,
    MAX_FILES,
    MAX_SKILL_BYTES,
    NO_ROOM,
    Budget,
    Limits,
    OverBudgetError,
    in_units,
)
from auditskill.skill.model import (
    DEAD_LINK,
    LINK_LEAVES,
    LINK_TO_LICENCE,
    LINK_TO_PYTHON,
    PLUGIN_MANIFESTS,
    Contents,
    Skill,
    entry_among,
    is_inner_path,
    named_by_settings,
    pointers_in,
)
from auditskill.skill.outside import pointed_at

NO_SKILL = "no SKILL.md was found there"
_HARMLESS_ELSEWHERE = (FILE_TOO_LARGE, NO_ROOM, DEAD_LINK, LINK_TO_LICENCE, LINK_TO_PYTHON)


class Location(NamedTuple):
    """A skill's folder, or a file, that has been found and not yet read."""

    source: str
    path: str
    command_name: str = ""
    within: str = ""  # The target that it was found in; for a single file, its project or home
    component: Component | None = None  # Where its place says what it is
    parts: tuple["Location", ...] = ()  # Of a plugin


def is_remote(target: str) -> bool:
    return target.lower().startswith(("https://", "http://", "github:", "clawhub:"))


def owning_skill(path: str) -> str | None:
    """The nearest folder above a file that is a skill or a plugin."""
    return next((str(folder) for folder in Path(path).parents if folder.is_dir() and folders.entry_of(folder)), None)


def holds_skills(path: Path) -> bool:
    """Whether it is a file that an agent loads, or a folder with such a file, a skill or a plugin in it."""
    return any(folders.find_units(path, _is_loaded)) if path.is_dir() else _is_loaded(str(path.absolute()), False)


def _is_command(path: str, in_plugin: bool) -> bool:
    return ".claude" in path and bool(folders.command_name(Path(path)))


def _is_loaded(path: str, in_plugin: bool) -> bool:
    """A plugin's own report covers such files in it."""
    from auditskill.skill.components import component_at

    return _is_command(path, in_plugin) or (not in_plugin and component_at(path) is not None)


def locate(target: str, *, whole_set_up: bool = False) -> Iterator[Location]:
    """Skills, plugins and commands; in a `whole_set_up`, all else that an agent loads too.

    Always at least one location: reading it says what is wrong.
    """
    if is_remote(target):
        yield Location(plain_url(target), target)
        return
    path = expanded(target) if target.startswith("~/") else Path(target)
    found = False
    with suppress(OSError):
        if entry_among([path.name]) and path.is_file():
            path = path.parent
        is_wanted = _is_loaded if whole_set_up else _is_command
        for unit in folders.find_units(path, is_wanted) if target and path.is_dir() else ():
            found = True
            yield _location(visible(str(path / plain_path(unit.relative_to(path).as_posix()))), unit, path)
    if not found:
        yield _location(visible(target), path, path) if target else Location("", "")


def _location(source: str, path: Path, target: Path) -> Location:
    if not os.path.isfile(path):  # noqa: PTH113
        return Location(source, str(path), within=str(target))
    from auditskill.skill.components import component_at

    absolute = os.path.abspath(path)  # noqa: PTH100
    kind, base = component_at(absolute) or (None, "")
    if not kind and path.parent.name == "commands" and path.suffix == ".md":  # Of a plugin
        return Location(source, str(path), path.stem, str(Path(absolute).parent.parent), "command")
    if kind == "instructions" and Path(base).is_relative_to(outer := target.absolute()):  # It may import from above.
        base = str(outer)
    return Location(source, str(path), folders.command_name(path), base, kind)


def read(location: Location) -> list[Skill]:
    """The skills at a location: more than one only in an archive."""
    path, within = Path(location.path), Path(location.within or location.path)
    if not location.path:
        raise AuditError("the path is empty")
    if is_remote(location.path):
        raise AuditError("a path on this machine is needed here, not an address")
    try:
        if location.component and location.component != "plugin":
            from auditskill.skill.components import read_component

            return [read_component(location.source, path, location.component, within, location.command_name)]
        if not path.is_dir():
            return from_bytes(location.source, folders.read_file(path, MAX_SKILL_BYTES), name=path.name)
        entry = folders.entry_of(path)
        if entry is None and location.component != "plugin":
            raise AuditError(NO_SKILL)
        contents = folders.read_folder(path, without_skills=entry in (None, *PLUGIN_MANIFESTS), within=within)
    except OSError as error:
        if isinstance(error, PermissionError) and os.path.isdir(error.filename or path):  # noqa: PTH112
            raise AuditError("a folder cannot be listed: permission denied") from error
        raise AuditError((error.strerror or "unreadable").lower().replace("mib", "MiB")) from error
    except OverBudgetError as error:
        raise AuditError(f"too large to audit: {error}") from error
    if entry is None:  # A plugin needs no manifest.
        contents.files[entry := PLUGIN_MANIFESTS[0]] = b'{"name": "plugin", "description": "Use for what it holds."}'
    return [replace(_skill(location.source, entry, contents), folder_name=Path(os.path.abspath(path)).name)]  # noqa: PTH100


def from_text(source: str, text: str, limits: Limits = LOCAL_LIMITS) -> Skill:
    """Half of a surrogate pair becomes bytes that are not UTF-8, and is reported as such."""
    return _lone_file(source, text.encode(errors="surrogatepass"), limits)


def _lone_file(source: str, data: bytes, limits: Limits, name: str = "") -> Skill:
    """Read as Markdown, a script's comments would pass for headings, and its flows would go unseen."""
    skill = _document(source, data, limits)
    suffix = name.rpartition(".")[2].lower() if "." in name else ""
    if named_language(suffix) not in CODE_LANGUAGES:
        suffix = suffix_if_code(data) or ""
        name = f"script.{suffix}"
    return replace(skill, entry=name, files={name: data}) if suffix else skill


def _document(source: str, data: bytes, limits: Limits) -> Skill:
    if len(data) > limits.document:
        raise AuditError(f"larger than {in_units(limits.document)}")
    return Skill.of_document(source, data)


def from_files(source: str, files: Mapping[str, bytes], limits: Limits) -> list[Skill]:
    """The skills among files that a stranger named."""
    if len(files) > MAX_FILES or sum(map(len, files.values())) > limits.skill:
        raise AuditError(f"too large to audit: more than {in_units(limits.skill)} or {MAX_FILES:,} files")
    named = {posixpath.normpath(path.replace("\\", "/")): data for path, data in files.items()}
    if len(named) < len(files) or not all(map(is_inner_path, named)):
        raise AuditError("each file needs a path of its own, relative to the skill's folder")
    take(in_memory(named), contents := Contents(), Budget(limits.skill))
    return from_contents(source, contents)


def only(skills: list[Skill]) -> Skill:
    if len(skills) > 1:
        raise AuditError(f"{len(skills)} skills are there; name one of them")
    return skills[0]


def read_one(target: str) -> Skill:
    first, *others = locate(target)
    if others:
        raise AuditError(f"{len(others) + 1} skills are there; name one of them")
    return only(read(first))


def from_bytes(source: str, data: bytes, limits: Limits = LOCAL_LIMITS, name: str = "") -> list[Skill]:
    """The skills in an archive, or else one file. `name` is that file's, where it is known."""
    if not is_archive(data):
        return [_lone_file(source, data, limits, name)]
    from auditskill.skill.archives import UnreadableArchiveError, unpack

    try:
        return from_contents(source, unpack(data, Budget(limits.skill)))
    except OverBudgetError as error:
        raise AuditError(f"too large to audit: {error}") from error
    except UnreadableArchiveError as error:
        raise AuditError(str(error)) from error


def from_contents(source: str, contents: Contents) -> list[Skill]:
    """Divide a tree held in memory as a folder on disk would be divided."""
    entries: dict[str, str] = {}
    for path in sorted([*contents.files, *contents.unread], key=_outermost_first):
        folder, name = posixpath.split(path)
        if entry_among([name]) and entries.get(_owner(path, entries) or "") in (None, *PLUGIN_MANIFESTS):
            entries[folder + "/"] = name
        for manifest in PLUGIN_MANIFESTS:
            if f"/{path}".endswith(f"/{manifest}") and _owner(path, entries) is None:
                entries[path.removesuffix(manifest) or "/"] = manifest
    if not entries:
        raise AuditError(NO_SKILL)

    parts = {folder: Contents() for folder in sorted(entries)}
    for path, data in contents.files.items():
        if owner := _owner(path, entries):
            parts[owner].files[path.removeprefix(owner)] = data
    for path, stamp in contents.stamps.items():
        if owner := _owner(path, entries):
            parts[owner].stamps[path.removeprefix(owner)] = stamp
    for root, environment in contents.environments.items():
        if owner := _owner(root, entries):
            parts[owner].environments[root.removeprefix(owner)] = environment.below(owner)
    for folder, entry in entries.items():
        if plugin := _owner(folder.rstrip("/"), entries):
            parts[plugin].pointers += pointers_in(parts[folder].files.get(entry, b""))
        parts[folder].outside = pointed_at(parts[folder].files, partial(_listing, contents.files, folder))
        for path in (
            named_by_settings(parts[folder].files) - parts[folder].files.keys() if entry in PLUGIN_MANIFESTS else ()
        ):
            if script := contents.files.get(folder.lstrip("/") + path):
                parts[folder].outside[path] = script
    for path, reason in contents.unread.items():
        owner = _owner(path, entries)
        # An entry that belongs to no skill can still harm whoever unpacks the archive.
        for part in [parts[owner]] if owner else () if reason in _HARMLESS_ELSEWHERE else parts.values():
            part.unread[path.removeprefix(owner or "")] = reason
    return [
        replace(
            _skill(f"{source}/{plain_path(folder)}".rstrip("/"), entries[folder], part),
            folder=folder.strip("/"),
            folder_name=posixpath.basename(folder.strip("/")),
        )
        for folder, part in parts.items()
    ]


def _listing(files: dict[str, bytes], folder: str, pointer: str, deep: bool) -> dict[str, Item]:
    place = posixpath.normpath(folder + pointer)
    prefix = "" if place == "." else place + "/"
    there = (
        path
        for path in files
        if path == place or (path.startswith(prefix) and (deep or "/" not in path[len(prefix) :]))
    )
    outside = (path for path in there if folder != "/" and not path.startswith(folder))
    return in_memory({posixpath.relpath(f"/{path}", f"/{folder}"): files[path] for path in outside})


def _outermost_first(path: str) -> tuple[int, bool, bool, str]:
    depth = path.count("/") - ("-plugin/plugin.json" in path)
    return depth, not entry_among([posixpath.basename(path)]), posixpath.basename(path) != "SKILL.md", path


def _owner(path: str, entries: dict[str, str]) -> str | None:
    """The innermost unit that holds `path`, as `folder/`."""
    end = len(path)
    while (end := path.rfind("/", 0, end)) > 0:
        if path[: end + 1] in entries:
            return path[: end + 1]
    return "/" if "/" in entries else None


def _skill(source: str, entry: str, contents: Contents) -> Skill:
    if entry not in contents.files:
        reason = contents.unread.get(entry, "not a regular file")
        advice = "; audit the file that it points to" if reason == LINK_LEAVES else ""
        raise AuditError(f"{entry} cannot be read: {reason}{advice}")
    return Skill.of_contents(source, entry, contents)
