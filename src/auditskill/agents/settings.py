"""Putting our hook into an agent's settings and taking it out, with all else left as it was."""

import json
import shlex
import site
import sys
import sysconfig
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Any

from auditskill.agents.own_variables import to_pin
from auditskill.agents.plugins import openclaws_settings
from auditskill.catalogue.agents import AGENTS
from auditskill.errors import AuditError
from auditskill.support.storage import rewriting, write_text

Settings = dict[str, Any]
_BLOCKS = {"timeout": 60, "onFailure": "block"}
# For each event: the matchers, each with the hook's options other than its command.
_EVENTS: dict[str, dict[str, list[tuple[str, Settings]]]] = {
    "claude": {
        "PreToolUse": [("Skill", _BLOCKS), ("Agent|Task", _BLOCKS), ("Read", _BLOCKS | {"if": "Read(//**/SKILL.md)"})],
        "UserPromptExpansion": [("", _BLOCKS)],
        "SessionStart": [("startup", {"timeout": 60})],
    },
    "gemini": {
        "BeforeTool": [("activate_skill", {"name": "auditskill", "timeout": 60_000})],
        "SessionStart": [("startup", {"name": "auditskill-news", "timeout": 60_000})],
    },
    "codex": {"UserPromptSubmit": [("", {"timeout": 60})]},
}
_FAILED = "AuditSkill could not check this skill."
# Runs a module with one more package folder, since `python -I` ignores what `pip install --user` installed.
_WITH_PACKAGES = (
    "import runpy, site, sys; site.addsitedir(sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), None, '__main__')"
)


def settings_path(agent: str) -> Path:
    if agent == "openclaw":
        return openclaws_settings()
    return AGENTS[agent].home / ("hooks.json" if agent == "codex" else "settings.json")


def set_hook(agent: str, *, wanted: bool, ask: bool = False, confine: bool = False) -> bool:
    """Install or remove our hook, and return whether the settings changed."""
    path, command = settings_path(agent), _command(agent) + ["--ask"] * ask + ["--confine"] * confine
    command += [f"--env={name}={value}" for name, value in to_pin().items()]
    with rewriting(path, "settings") as stored:
        text = (stored or "").strip() or "{}"
        try:
            settings = json.loads(text, object_pairs_hook=_without_repeats, parse_float=_exact)
            _edit(settings, agent, command if wanted else None)
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            addition: Settings = {}
            _edit(addition, agent, command)
            cause = str(error) if isinstance(error, _WouldBeLostError) else "is not plain JSON settings"
            by_hand = f"merge this into it yourself: {json.dumps(addition)}" if wanted else "take the hook out yourself"
            raise AuditError(f"{path} {cause}, so it was left untouched; {by_hand}") from error
        if settings == json.loads(text):
            return False
        written = json.dumps(settings, indent=2, ensure_ascii=text.isascii()) + "\n"
        write_text(path, written.encode(errors="backslashreplace").decode())  # Half a surrogate pair stays an escape.
    return True


class _WouldBeLostError(ValueError):
    """Writing the settings back would drop or change something."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> Settings:
    if len(mapping := dict(pairs)) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise _WouldBeLostError(f"has the key {json.dumps(repeated)} twice")
    return mapping


def _exact(number: str) -> float:
    if Decimal(repr(float(number))) != Decimal(number):
        raise _WouldBeLostError(f"has a number that would be rounded, {number[:40]}")
    return float(number)


def _command(agent: str) -> list[str]:
    """The hook's command line. It uses a full path, since an agent's PATH is not the user's.

    A project's settings can set PYTHONPATH or HOME for a hook, so Python runs isolated. OpenClaw passes on no such
    setting, and refuses a program that is a link, as Python often is.
    """
    script = Path(sysconfig.get_path("scripts"), "auditskill" + ".exe" * (sys.platform == "win32"))
    if agent == "openclaw" and script.is_file():
        return [str(script.resolve()), "hook", agent]
    users_packages = site.getusersitepackages()
    if agent == "openclaw":
        ours = users_packages if users_packages in sys.path else sysconfig.get_path("purelib")
        return [str(Path(sys.executable).resolve()), "-I", "-c", _WITH_PACKAGES, ours, "auditskill", "hook", agent]
    start = ["-c", _WITH_PACKAGES, users_packages] if users_packages in sys.path else ["-m"]
    return [sys.executable, "-I", *start, "auditskill", "hook", agent]


def _as_hook(agent: str, command: list[str]) -> Settings:
    """Wrap the command so that any failure, even a missing program, prints a message and exits with status 2.

    Any other status would let the skill load, and with Gemini so would an empty message.
    """
    if sys.platform != "win32":
        return {"command": f"{shlex.join(command)} || {{ echo {_FAILED} >&2; exit 2; }}"}
    if agent == "claude":  # On Windows it may use either of two shells, but with `args` it uses none.
        return {"command": command[0], "args": command[1:]}
    quoted = " ".join("'" + word.replace("'", "''") + "'" for word in command)
    return {"command": f"& {quoted}; if (-not $?) {{ [Console]::Error.WriteLine('{_FAILED}'); exit 2 }}"}


def _is_ours(hook: Settings, agent: str) -> bool:
    line = " ".join(map(str, [hook.get("command", ""), *hook.get("args", [])]))
    return f"auditskill hook {agent}" in line.replace("'", "").replace(".exe", "")


def _edit(settings: Settings, agent: str, command: list[str] | None) -> None:
    key = "security" if agent == "openclaw" else "hooks"
    section = settings.get(key, {})
    was_empty = not section
    (_edit_install_policy if agent == "openclaw" else _edit_hooks)(section, agent, command)
    if section:
        settings[key] = section
    elif not was_empty:
        del settings[key]


def _edit_hooks(hooks: Settings, agent: str, command: list[str] | None) -> None:
    for event, wanted in _EVENTS[agent].items():
        groups, kept = hooks.get(event, []), []
        if event == "PreToolUse" and "--confine" in (command or ()):
            wanted = [*wanted, ("Bash|Monitor", _BLOCKS)]
        ours = [
            {"matcher": matcher, "hooks": [{"type": "command", **_as_hook(agent, command), **options}]}
            for matcher, options in wanted
            if command
        ]
        if ours and all(group in groups for group in ours):
            continue
        for each in groups:
            others = [hook for hook in each.get("hooks", []) if not _is_ours(hook, agent)]
            kept += [each] if others == each.get("hooks", []) else [each | {"hooks": others}] * bool(others)
        if kept or ours:
            hooks[event] = kept + ours
        elif groups:
            del hooks[event]


def _edit_install_policy(security: Settings, agent: str, command: list[str] | None) -> None:
    current = security.get("installPolicy", {}).get("exec", {})
    if command and current and not _is_ours(current, agent):
        raise AuditError("OpenClaw takes one install policy, and already has another; remove that first")
    if command:
        run = {"source": "exec", "command": command[0], "args": command[1:], "timeoutMs": 60_000}
        run["passEnv"] = ["HOME", "USERPROFILE", "SYSTEMROOT"]
        security["installPolicy"] = {
            "targets": ["skill"],
            **security.get("installPolicy", {}),
            "enabled": True,
            "exec": run,
        }
    elif _is_ours(current, agent):
        del security["installPolicy"]
