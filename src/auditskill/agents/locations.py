"""Where each agent looks for skills, in its own order of precedence."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from auditskill.errors import AuditError
from auditskill.plain import plain_path, visible
from auditskill.skill import folders
from auditskill.skill.model import PLUGIN_MANIFEST
from auditskill.skill.structured import parse_structured
from auditskill.skill.targets import Location
from auditskill.skill.views import to_text

Kind = Literal["skill", "command", "plugin", "dead link", "unlisted"]


class Agent(NamedTuple):
    project: tuple[str, ...]
    user: tuple[str, ...]
    add_to: tuple[str, str]  # Where `add` installs: in a project, and for the user.
    shadows: bool = True  # Whether one skill hides another of the same name.


AGENTS = {
    "claude": Agent((".claude/skills",), (".claude/skills",), (".claude/skills", ".claude/skills")),
    "codex": Agent(
        (".agents/skills", ".codex/skills"),
        (".agents/skills", ".codex/skills", "/etc/codex/skills"),
        (".agents/skills", ".agents/skills"),
        shadows=False,
    ),
    "gemini": Agent(
        (".agents/skills", ".gemini/skills"),
        (".agents/skills", ".gemini/skills", ".gemini/extensions"),
        (".gemini/skills", ".gemini/skills"),
    ),
    "cursor": Agent(
        (".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        (".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"),
        (".cursor/skills", ".cursor/skills"),
    ),
    "copilot": Agent(
        (".github/skills", ".agents/skills", ".claude/skills"),
        (".copilot/skills", ".agents/skills"),
        (".github/skills", ".copilot/skills"),
    ),
    "openclaw": Agent(
        ("skills", ".agents/skills"),
        (".openclaw/workspace/skills", ".agents/skills", ".openclaw/skills"),
        ("skills", ".openclaw/skills"),
    ),
}
_CLAUDE_MANAGED = (Path("/etc/claude-code/.claude"), Path("/Library/Application Support/ClaudeCode/.claude"))
_MAX_FOLDERS_SEARCHED = 3000


class Entry(NamedTuple):
    """`name` is the one that the place gives it; most agents prefer the name in its frontmatter."""

    kind: Kind
    name: str
    path: Path
    plugin: Path | None = None  # The folder of the plugin that it came with.
    plugin_name: str = ""
    certain: bool = True  # A folder deeper down may not be seen by the agent at all, so it hides nothing.

    @property
    def location(self) -> Location:
        name, within = self.name * (self.kind == "command"), self.plugin or self.path.parent
        return Location(shown(self.path), str(self.path), name, str(within))


def shown(path: Path) -> str:
    for base, prefix in ((Path.cwd(), ""), (Path.home(), "~/")):
        if path.is_relative_to(base) and not (base == Path.cwd() and Path.home().is_relative_to(base)):
            return prefix + plain_path(path.relative_to(base).as_posix())
    return visible(plain_path(path.as_posix()))


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def install_folder(agent: str, *, for_user: bool) -> Path:
    if agent == "claude" and for_user:
        return claude_home() / "skills"
    return Path.home() / AGENTS[agent].add_to[1] if for_user else Path.cwd() / AGENTS[agent].add_to[0]


def entries(agent: str, cwd: Path) -> Iterator[Entry]:
    """What wins a clash of names comes first."""
    if agent == "claude":
        yield from _claude_entries(cwd)
        return
    projects = _up_to_repository(cwd)
    places = [project / folder for project in projects for folder in AGENTS[agent].project]
    for place in dict.fromkeys([*places, *(Path.home() / folder for folder in AGENTS[agent].user)]):
        yield from (entry for entry in _units(place) if entry.kind != "plugin")


def _up_to_repository(cwd: Path) -> list[Path]:
    above = [cwd, *cwd.parents]
    return above[: above.index(folders.repository_of(cwd) or cwd) + 1]


def _claude_entries(cwd: Path) -> Iterator[Entry]:
    homes = dict.fromkeys([*_CLAUDE_MANAGED, claude_home(), *(folder / ".claude" for folder in (cwd, *cwd.parents))])
    for home in homes:
        yield from _with_plugins(home / "skills")
    for home in homes:
        yield from _commands(home / "commands")
    cache = claude_home() / "plugins" / "cache"
    for folder in (cache, *cache.glob("*/"), *cache.glob("*/*/")):
        yield from [Entry("unlisted", folder.name, folder, certain=False)] * _is_unlisted(folder)
    for plugin in sorted(cache.glob("*/*")):  # marketplace/plugin/version
        versions = [plugin] if folders.has_parts_of_a_plugin(plugin) else sorted(plugin.glob("*/"), key=_newest_first)
        for version in versions:
            yield from _in_plugin(version, plugin.name)


def _is_unlisted(folder: Path) -> bool:
    try:
        os.scandir(folder).close()
    except OSError as error:
        return isinstance(error, PermissionError)
    return False


def _newest_first(version: Path) -> tuple[list[int], str]:
    return [-int(number) for number in re.findall(r"[0-9]+", version.name)], version.name


def nested_claude_entries(cwd: Path) -> Iterator[Entry]:
    """Skills in `.claude` folders below the project, which are named `folder:skill`."""
    if Path.home().is_relative_to(cwd):  # Not a project, and too large to search.
        return
    for folder, below, _ in islice(os.walk(cwd), _MAX_FOLDERS_SEARCHED):
        if ".claude" in below and folder != str(cwd):
            yield from nested_in(cwd, Path(folder).relative_to(cwd).as_posix())
        below[:] = sorted(name for name in below if not name.startswith(".") and name != "node_modules")


def nested_in(cwd: Path, folder: str) -> Iterator[Entry]:
    return (entry._replace(name=f"{folder}:{entry.name}") for entry in _units(cwd / folder / ".claude" / "skills"))


def _units(place: Path) -> Iterator[Entry]:
    """Each child is searched by itself, so that neither a stub in `place` nor a link to the child can hide it."""
    if not os.path.isdir(place):  # noqa: PTH112
        yield from [Entry("dead link", place.name, place)] * place.is_symlink()
        return
    try:
        children, is_unit = sorted(place.iterdir()), bool(folders.entry_of(place))
    except OSError:
        children, is_unit = [], False
        yield Entry("unlisted", place.name, place, certain=False)
    yield from [_unit(place, certain=False)] if is_unit else ()
    for child in children:
        if os.path.isdir(child):  # noqa: PTH112
            yield from (_unit(folder, certain=folder == child) for folder in folders.find_units(child))
        elif not os.path.exists(child):  # noqa: PTH110
            yield Entry("dead link", child.name, child)


def _unit(folder: Path, *, certain: bool) -> Entry:
    try:
        is_plugin = folders.entry_of(folder) == PLUGIN_MANIFEST
    except OSError:
        return Entry("unlisted", folder.name, folder, certain=False)
    return Entry("plugin" if is_plugin else "skill", folder.name, folder, certain=certain)


def _has_manifest(folder: Path) -> bool:
    return os.path.isfile(folder / PLUGIN_MANIFEST)  # noqa: PTH113


def _with_plugins(place: Path) -> Iterator[Entry]:
    plugins: list[Path] = []
    for entry in _units(place):
        if entry.kind == "skill" and (entry.certain or not any(map(entry.path.is_relative_to, plugins))):
            yield entry
        if _has_manifest(entry.path):
            plugins.append(entry.path)
            yield from _in_plugin(entry.path, entry.name)
        elif entry.kind in ("dead link", "unlisted"):
            yield entry


def _in_plugin(root: Path, name: str) -> Iterator[Entry]:
    found = (*_units(root), *_units(root / "skills"), *_commands(root / "commands"), *_declared_commands(root))
    for entry in {(entry.path, entry.name): entry for entry in found}.values():
        yield entry._replace(name=name) if entry.kind == "plugin" else entry._replace(plugin=root, plugin_name=name)


def plugin_field(root: Path, name: str) -> Any:
    with suppress(OSError, ValueError, TypeError, KeyError):
        return parse_structured(to_text(folders.read_file(root / PLUGIN_MANIFEST)))[name]
    return None


def _declared_commands(root: Path) -> Iterator[Entry]:
    """A manifest can name files and folders of commands anywhere in the plugin, or hold commands itself."""
    declared = plugin_field(root, "commands")
    if isinstance(declared, dict):
        yield from (Entry("skill", name, root) for name in declared)
    for path in declared if isinstance(declared, list) else [declared]:
        if isinstance(path, str) and "\0" not in path:
            is_file = os.path.isfile(root / path)  # noqa: PTH113
            yield from [Entry("command", Path(path).stem, root / path)] if is_file else _commands(root / path)


def _commands(place: Path) -> Iterator[Entry]:
    errors: list[OSError] = []
    for count, (folder, below, names) in enumerate(os.walk(place, onerror=errors.append, followlinks=True)):
        if count == _MAX_FOLDERS_SEARCHED:
            raise AuditError(f"{shown(place)} holds more than {_MAX_FOLDERS_SEARCHED:,} folders")
        below.sort()
        for path in (Path(folder, name) for name in sorted(names) if name.lower().endswith(".md")):
            name = ":".join(path.relative_to(place).with_suffix("").parts)
            yield Entry("command" if os.path.exists(path) else "dead link", name, path)  # noqa: PTH110
    denied = (Path(error.filename) for error in errors if isinstance(error, PermissionError))
    yield from (Entry("unlisted", folder.name, folder, certain=False) for folder in denied)
