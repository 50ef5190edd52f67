"""What each agent would load on this machine, in its own order of precedence."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from auditskill.agents import plugins
from auditskill.catalogue.agents import AGENTS, FILES, ONLY_WITH
from auditskill.errors import AuditError
from auditskill.load import folders
from auditskill.load.filesystem import DISK
from auditskill.load.model import PLUGIN_MANIFESTS, is_version
from auditskill.load.places import has_its_sign
from auditskill.load.targets import Location
from auditskill.report import Component
from auditskill.support.sanitize import plain_path, visible

Kind = Component | Literal["dead link", "unlisted"]
_MAX_FOLDERS_SEARCHED = 3000


class Entry(NamedTuple):
    """One thing that an agent would load. `name` comes from its path; most agents prefer that in its frontmatter."""

    kind: Kind
    name: str
    path: Path
    plugin: Path | None = None  # The folder of the plugin that it came with.
    plugin_name: str = ""
    certain: bool = True  # False for a deeper folder, which the agent may not see, and so shadows nothing
    base: Path | None = None  # For a single file: the project or home that its paths are relative to

    @property
    def location(self) -> Location:
        within = self.base or self.plugin or self.path.parent
        command_name = self.name if self.kind == "command" and self.path.suffix.lower() == ".md" else ""
        component = None if self.kind in ("skill", "dead link", "unlisted") else self.kind
        return Location(shown(self.path), str(self.path), command_name, str(within), component, str(within))


def shown(path: Path) -> str:
    return _shown(path, os.getcwd(), os.path.expanduser("~"))  # noqa: PTH109, PTH111


@lru_cache(maxsize=4096)
def _shown(path: Path, cwd: str, home: str) -> str:
    for base, prefix in ((cwd, ""), (home, "~/")):
        if path.is_relative_to(base) and not (not prefix and Path(home).is_relative_to(cwd)):
            return prefix + plain_path(path.relative_to(base).as_posix())
    return visible(plain_path(path.as_posix()))


def install_folder(agent: str, *, for_user: bool) -> Path:
    if not (places := AGENTS[agent].add_to):
        raise AuditError(f"{AGENTS[agent].title} keeps no skills on this machine")
    in_project, of_user = places
    return AGENTS[agent].for_user(of_user) if for_user else Path.cwd() / in_project


def entries(agent: str, cwd: Path, wanted: str = "") -> Iterator[Entry]:
    """Yield what can be called by name, highest precedence first. Of a folder that holds `wanted`, yield only that."""
    for place, _ in _places(agent, "skill", cwd):
        for folder in _matching(place):
            yield from _with_plugins(folder, wanted)
    if agent == "openclaw":
        yield from (entry for folder in plugins.openclaws_further_folders() for entry in units(folder))
    yield from single_files(agent, cwd, ["command"])
    for root, name in _plugins_of(agent, cwd):
        yield from in_plugin(root, name)


def single_files(agent: str, cwd: Path, kinds: Sequence[Component] = FILES[1:]) -> Iterator[Entry]:
    for kind in kinds:
        for place, base in _places(agent, kind, cwd):
            sign = ONLY_WITH.get(os.path.relpath(place, base).replace(os.sep, "/"), "")
            for folder in _matching(place.parent):
                if place.name.startswith("*") and folder != base:
                    yield from (entry._replace(base=base) for entry in _below(folder, place.name[1:], kind))
                    continue
                for path in sorted(folder.glob(place.name)) if "*" in place.name else [folder / place.name]:
                    if os.path.lexists(path) and not path.is_dir() and has_its_sign(DISK, path, sign):
                        yield Entry(kind if path.exists() else "dead link", path.name, path, base=base)


def _places(agent: str, kind: Component, cwd: Path) -> list[tuple[Path, Path]]:
    """The places where an agent looks for this kind, each with the folder that its paths are relative to."""
    row, above = AGENTS[agent], [cwd, *cwd.parents]
    # Claude Code looks all the way up, and prefers the user's to the project's.
    projects = above if agent == "claude" else above[: above.index(DISK.repository_of(cwd) or cwd) + 1]
    in_project = [(folder / path, folder) for folder in projects for path in row.project.get(kind, "").split()]
    home = Path.home() if row.home.is_relative_to(Path.home()) else row.home.parent
    of_user = [(Path(os.path.normpath(row.for_user(path))), home) for path in row.user.get(kind, "").split()]
    system = row.system_folder
    managed = [(system / path, system) for path in row.managed.get(kind, "").split()] if system else []
    places = managed + of_user + in_project if agent == "claude" else in_project + of_user + managed
    return list(dict(places).items())


def _matching(place: Path) -> list[Path]:
    fixed = next(folder for folder in (place, *place.parents) if "*" not in str(folder))
    return [place] if fixed == place else sorted(fixed.glob(place.relative_to(fixed).as_posix() + "/"))


def _plugins_of(agent: str, cwd: Path) -> Iterator[tuple[Path, str]]:
    if agent == "claude":
        yield from plugins.of_claude()
    for place, _ in _places(agent, "plugin", cwd):
        for folder in _matching(place):
            yield plugins.linked_source(folder), (folder.parent if is_version(folder.name) else folder).name


def skill_at(folder: Path, cwd: Path) -> Entry:
    """The skill in this folder, as a part of the plugin that it came with, if any."""
    real = DISK.resolve(folder)
    installed = (plugin for agent in AGENTS for plugin in _plugins_of(agent, cwd))
    around = [(root, name) for root, name in installed if real.is_relative_to(DISK.resolve(root))]
    if real.parent.name == "skills" and folders.manifest_in(real.parent.parent, DISK):
        around.append((real.parent.parent, real.parent.parent.name))
    parts = (part for root, name in around for part in in_plugin(root, name) if part.kind == "skill")
    return next((part for part in parts if DISK.resolve(part.path) == real), Entry("skill", folder.name, folder))


def nested_entries(cwd: Path) -> Iterator[Entry]:
    """Skills in `.claude` folders below the project, which are named `folder:skill`."""
    for folder in _folders_below(cwd):
        yield from nested_in(cwd, folder.relative_to(cwd).as_posix())


def nested_instructions(agent: str, cwd: Path) -> Iterator[Entry]:
    """Yield the instruction files in subfolders, which an agent reads when it works in those folders."""
    names = [name for name in AGENTS[agent].project.get("instructions", "").split() if "/" not in name]
    for path in (folder / name for folder in _folders_below(cwd) for name in names):
        yield from [Entry("instructions", path.name, path, certain=False, base=cwd)] * path.is_file()


def _folders_below(cwd: Path) -> Iterator[Path]:
    if not Path.home().is_relative_to(cwd):  # The home folder is not a project, and is too large to search.
        for folder, below, names in islice(os.walk(cwd), _MAX_FOLDERS_SEARCHED):
            is_unit = "SKILL.md" in names and folder != str(cwd)
            yield from [Path(folder)] * (folder != str(cwd) and not is_unit)
            below[:] = sorted(name for name in below if name[0] != "." and name != "node_modules" and not is_unit)


def nested_in(cwd: Path, folder: str) -> Iterator[Entry]:
    return (entry._replace(name=f"{folder}:{entry.name}") for entry in units(cwd / folder / ".claude" / "skills"))


def units(place: Path) -> Iterator[Entry]:
    """Yield the skills and plugins in `place`. Each child is searched separately, so no stub or link can hide it."""
    if not os.path.isdir(place):  # noqa: PTH112
        yield from [Entry("dead link", place.name, place)] * place.is_symlink()
        return
    try:
        children, is_unit = sorted(place.iterdir()), bool(folders.entry_of(place))
    except OSError:
        children, is_unit = [], True
    yield from [_unit(place, certain=False)] if is_unit else ()
    for child in children:
        if os.path.isdir(child):  # noqa: PTH112
            yield from (_unit(folder, certain=folder == child) for folder in folders.find_units(child))
        elif not os.path.exists(child):  # noqa: PTH110
            yield Entry("dead link", child.name, child)


def _unit(folder: Path, *, certain: bool) -> Entry:
    try:
        entry = folders.entry_of(folder)
    except OSError:
        return Entry("unlisted", folder.name, folder, certain=False)
    return Entry("plugin" if entry in PLUGIN_MANIFESTS else "skill", folder.name, folder, certain=certain)


def _with_plugins(place: Path, wanted: str) -> Iterator[Entry]:
    if wanted and os.path.isfile(place / wanted / "SKILL.md"):  # noqa: PTH113
        yield Entry("skill", wanted, place / wanted)
        return
    roots: list[Path] = []
    for entry in units(place):
        if entry.kind != "plugin" and (entry.certain or not any(map(entry.path.is_relative_to, roots))):
            yield entry
        if entry.kind == "plugin" or os.path.isfile(f"{entry.path}/{PLUGIN_MANIFESTS[0]}"):  # noqa: PTH113
            roots.append(entry.path)
            yield from in_plugin(entry.path, entry.name)


def in_plugin(root: Path, name: str) -> Iterator[Entry]:
    """The plugin itself, then its parts."""
    itself = _unit(root, certain=True)
    if itself.kind == "unlisted":
        yield itself
        return
    yield from [Entry("plugin", name, root)] * (folders.entry_of(root) in (None, *PLUGIN_MANIFESTS))
    found = (*units(root), *units(root / "skills"), *_below(root / "commands", ".md", "command"), *_declared(root))
    for entry in {
        (entry.path, entry.name): entry for entry in (*found, *_below(root / "agents", ".md", "subagent"))
    }.values():
        if entry.kind != "plugin":
            yield entry._replace(plugin=root, plugin_name=name)
        elif entry.path != root:
            yield entry


def _declared(root: Path) -> Iterator[Entry]:
    """A manifest can name files and folders of commands anywhere in the plugin, or hold commands itself."""
    declared = plugins.manifest_field(root, "commands")
    if isinstance(declared, dict):
        yield from (Entry("skill", name, root) for name in declared)
    for path in declared if isinstance(declared, list) else [declared]:
        if isinstance(path, str) and "\0" not in path:
            is_file = os.path.isfile(root / path)  # noqa: PTH113
            yield from (
                [Entry("command", Path(path).stem, root / path)] if is_file else _below(root / path, ".md", "command")
            )


def _below(place: Path, ending: str, kind: Component) -> Iterator[Entry]:
    errors: list[OSError] = []
    for count, (folder, below, names) in enumerate(os.walk(place, onerror=errors.append, followlinks=True)):
        if count == _MAX_FOLDERS_SEARCHED:
            raise AuditError(f"{shown(place)} holds more than {_MAX_FOLDERS_SEARCHED:,} folders")
        below.sort()
        for path in (Path(folder, name) for name in sorted(names) if name.lower().endswith(ending)):
            name = ":".join(path.relative_to(place).with_suffix("").parts)
            yield Entry(kind if os.path.exists(path) else "dead link", name, path)  # noqa: PTH110
    denied = (Path(error.filename) for error in errors if isinstance(error, PermissionError))
    yield from (Entry("unlisted", folder.name, folder, certain=False) for folder in denied)
