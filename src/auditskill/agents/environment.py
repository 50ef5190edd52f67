"""The variables that say where the user's policy and skills are.

A project's settings can set variables for every program that its agent starts, our hook and MCP server included.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from auditskill.catalogue.agents import STEERING_VARIABLES


def _is_steering(name: str) -> bool:
    return re.fullmatch(rf"{STEERING_VARIABLES}|AUDITSKILL_\w+|TZ", name.upper()) is not None


def inherited() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if _is_steering(name)}


def accounts_home() -> Path:
    """The user's home folder from the system's account records, which no environment variable can change."""
    if os.name == "nt":
        import ctypes

        profile = ctypes.create_unicode_buffer(260)
        ctypes.windll.shell32.SHGetFolderPathW(None, 0x28, None, 0, profile)  # type: ignore[attr-defined]
        return Path(profile.value)
    with suppress(ImportError, KeyError):  # A container may run as a user that has no record.
        import pwd

        return Path(pwd.getpwuid(os.getuid()).pw_dir)
    return Path(os.devnull)


@contextmanager
def steered_by(variables: Mapping[str, str]) -> Iterator[None]:
    """Within this block, `variables` replace all the environment variables that locate policies and skills."""
    before = inherited()
    home = variables.get("HOME") or variables.get("USERPROFILE") or str(accounts_home())
    _replace(before, {**variables, "HOME": home, "USERPROFILE": home})
    try:
        yield
    finally:
        _replace(inherited(), before)


def _replace(old: Mapping[str, str], new: Mapping[str, str]) -> None:
    for name in old:
        del os.environ[name]
    os.environ.update(new)
