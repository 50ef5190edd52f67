"""Where each agent looks for skills, in its own order of precedence."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from auditskill.plain import plain_path, visible
from auditskill.skill import folders
from auditskill.skill.model import PLUGIN_MANIFEST
from auditskill.skill.targets import Location

Kind = Literal["skill", "command", "plugin", "dead link"]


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

    @property
    def location(self) -> Location:
        return Location(shown(self.path), str(self.path), self.name if self.kind == "command" else "")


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
    return above[: next((index for index, folder in enumerate(above) if (folder / ".git").exists()), 0) + 1]


def _claude_entries(cwd: Path) -> Iterator[Entry]:
    homes = dict.fromkeys([*_CLAUDE_MANAGED, claude_home(), *(folder / ".claude" for folder in (cwd, *cwd.parents))])
    for home in homes:
        yield from _with_plugins(home / "skills")
    for home in homes:
        yield from _commands(home / "commands")
    for plugin in sorted((claude_home() / "plugins" / "cache").glob("*/*")):  # marketplace/plugin/version
        versions = [plugin] if folders.has_parts_of_a_plugin(plugin) else sorted(plugin.glob("*/"), reverse=True)
        for version in versions:
            yield from _in_plugin(version, plugin.name)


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
    if place.is_symlink() and not place.exists():
        yield Entry("dead link", place.name, place)
    if not os.path.isdir(place):  # noqa: PTH112
        return
    for folder in folders.find_units(place):
        is_plugin = os.path.isfile(folder / PLUGIN_MANIFEST) and folders.entry_of(folder) == PLUGIN_MANIFEST  # noqa: PTH113
        yield Entry("plugin" if is_plugin else "skill", folder.name, folder)
    for path in sorted(place.glob("*")):
        if path.is_symlink() and not os.path.exists(path):  # noqa: PTH110
            yield Entry("dead link", path.name, path)


def _with_plugins(place: Path) -> Iterator[Entry]:
    plugins: list[Path] = []
    for entry in _units(place):
        if entry.kind == "plugin":
            plugins.append(entry.path)
            yield from _in_plugin(entry.path, entry.name)
        elif not any(map(entry.path.is_relative_to, plugins)):
            yield entry


def _in_plugin(root: Path, name: str) -> Iterator[Entry]:
    for entry in (*_units(root), *_commands(root / "commands")):
        yield entry._replace(name=name) if entry.kind == "plugin" else entry._replace(plugin=root, plugin_name=name)


def _commands(place: Path) -> Iterator[Entry]:
    for folder, below, names in islice(os.walk(place, followlinks=True), _MAX_FOLDERS_SEARCHED):
        below.sort()
        for path in (Path(folder, name) for name in sorted(names) if name.lower().endswith(".md")):
            name = ":".join(path.relative_to(place).with_suffix("").parts)
            yield Entry("command" if os.path.exists(path) else "dead link", name, path)  # noqa: PTH110
