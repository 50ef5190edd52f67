"""From the name that a hook is given to the files that the agent will load."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from auditskill.agents.locations import Entry, entries, nested_claude_entries, nested_in, plugin_field
from auditskill.skill import folders
from auditskill.skill.frontmatter import parse_frontmatter
from auditskill.skill.views import to_text


def for_claude(name: str, cwd: Path) -> list[Entry]:
    """Where it is not certain which of several will load, all of them. None, for a built-in command."""
    name = name.strip().lstrip("/")
    prefix, _, last = name.rpartition(":")
    known = [entry for entry in entries("claude", cwd) if entry.kind != "plugin"]
    known += nested_in(cwd, prefix) if prefix and "\0" not in prefix else ()
    exact = [entry for entry in known if not entry.plugin and entry.name == name]
    certain = next((index for index, entry in enumerate(exact) if entry.certain), None)
    if certain is not None and not prefix:
        return [entry for entry in known[: known.index(exact[certain]) + 1] if entry in exact or _may_hide(entry)]
    if not prefix:
        known += nested_claude_entries(cwd)
    return [
        entry
        for entry in known
        if entry in exact
        or _may_hide(entry)
        or (
            last.casefold() in _names(entry)
            and (not prefix or prefix.partition(":")[0].casefold() in _plugin_names(entry))
        )
    ]


def _may_hide(entry: Entry) -> bool:
    """A folder of skills that we cannot list. The agent may still open what is in it by name."""
    return entry.kind == "unlisted" and entry.path.parent.name != "skills"


def for_gemini(name: str, cwd: Path) -> list[Entry]:
    """It goes by the name in the frontmatter. Of one name in one folder any may win; a later folder loses."""
    named = [
        entry
        for entry in entries("gemini", cwd)
        if entry.kind == "unlisted" or _as_gemini_spells(name) in map(_as_gemini_spells, _names(entry))
    ]
    declared = next((entry for entry in named if entry.certain and list(_declared_names(entry)) == [name, name]), None)
    return [
        entry
        for index, entry in enumerate(named)
        if not declared or index <= named.index(declared) or entry.path.parent == declared.path.parent
    ]


def _as_gemini_spells(name: str) -> str:
    return re.sub(r'[:\\/<>*?"|]', "-", name.strip().casefold())


def _names(entry: Entry) -> set[str]:
    return {name.casefold() for name in (entry.name.rpartition(":")[2], *_declared_names(entry))}


def _declared_names(entry: Entry) -> Iterator[str]:
    """As YAML reads it, then as each `name:` line reads: agents fall back on those."""
    with suppress(OSError):
        path = entry.path / (folders.entry_of(entry.path) or "") if entry.kind == "skill" else entry.path
        text = to_text(folders.read_file(path))
        frontmatter = parse_frontmatter(text)
        yield frontmatter.text("name")
        yield from (
            line.strip(" \t'\"") for line in re.findall(r"(?m)^[ \t]{0,40}name:(.*)", text[: frontmatter.body_start])
        )


def _plugin_names(entry: Entry) -> set[str]:
    """A plugin goes by the name in its manifest, which need not be its folder's."""
    declared = plugin_field(entry.plugin, "name") if entry.plugin else None
    return {entry.plugin_name.casefold(), str(declared or entry.plugin_name).casefold()}
