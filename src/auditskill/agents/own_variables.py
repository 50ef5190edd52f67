"""Tells the user's own variables from those that a project has set. An installed hook has the user's pinned."""

import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from auditskill.agents.environment import accounts_home
from auditskill.catalogue.agents import AGENTS, LOCATION_VARIABLES
from auditskill.support.state_folder import expanded, in_home

_POLICIES = ("AUDITSKILL_POLICY", "AUDITSKILL_SYSTEM_POLICY")


def to_pin() -> dict[str, str]:
    """The variables to write into a hook's command at installation, so that it keeps using their present values."""
    paths = {name: os.environ[name] for name in (*_POLICIES, *LOCATION_VARIABLES) if os.environ.get(name)}
    paths = {"HOME": str(Path.home()), "AUDITSKILL_HOME": in_home(""), **paths}
    return {
        name: os.pathsep.join(os.path.abspath(expanded(each)) for each in value.split(os.pathsep))
        for name, value in paths.items()
    }


def without_the_projects(variables: Mapping[str, str], places: Iterable[Path]) -> dict[str, str]:
    """`variables` without those that are named in the settings of a project at or above these places."""
    folders = {folder for place in places for folder in (place, *place.parents)} - {accounts_home()}
    files = {path for agent in AGENTS.values() for path in agent.project.get("settings", "").split() if agent.is_tried}
    paths = (os.path.join(folder, file) for folder in folders for file in files)
    named = {name for path in paths if variables and os.path.isfile(path) for name in _names_in(path)}
    return {name: value for name, value in variables.items() if name.upper() not in named}


def without_paths_into(variables: Mapping[str, str], places: Iterable[Path]) -> dict[str, str]:
    """`variables` without the `AUDITSKILL_*` ones that point into a project."""
    home = _real(variables.get("HOME") or accounts_home())
    projects = [place for place in map(_real, places) if not home.is_relative_to(place)]
    return {
        name: value
        for name, value in variables.items()
        if not (name.startswith("AUDITSKILL_") and any(map(_real(expanded(value)).is_relative_to, projects)))
    }


def _real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


def _names_in(settings: str) -> set[str]:
    """The variable names in a settings file, found by regex, since each agent has its own parser.

    Escapes are decoded first, since JSON and TOML can spell a letter as `\\u0048`.
    """
    from auditskill.load.filesystem import DISK
    from auditskill.support.decoding import decode_text

    with suppress(FileNotFoundError, NotADirectoryError):
        text = decode_text(DISK.read(settings))
        text = re.sub(r"\\(?:u|U0000)([0-9a-fA-F]{4})", lambda found: chr(int(found[1], 16)), text)
        return {
            name.upper() for name in re.findall(r"""(?m)(?:^(?:export)?[ \t]*+|["'{,.] *+)(\w++)["']?\s*+[=:]""", text)
        }
    return set()
