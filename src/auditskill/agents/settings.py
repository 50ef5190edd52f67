"""Putting our hook into an agent's settings and taking it out, with all else left as it was."""

import json
import shlex
import site
import sys
import sysconfig
from pathlib import Path
from typing import Any

from auditskill.agents.locations import claude_home
from auditskill.errors import AuditError
from auditskill.storage import read_text, write_text

Settings = dict[str, Any]
_MATCHERS = {"claude": {"PreToolUse": "Skill", "UserPromptExpansion": ""}, "gemini": {"BeforeTool": "activate_skill"}}
_OPTIONS: dict[str, Settings] = {
    "claude": {"timeout": 60, "onFailure": "block"},
    "gemini": {"name": "auditskill", "timeout": 60_000},
}
_FAILED = "AuditSkill could not check this skill."
# An isolated Python leaves out what `pip install --user` installed.
_WITH_PACKAGES = (
    "import runpy, site, sys; site.addsitedir(sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), None, '__main__')"
)


def settings_path(agent: str) -> Path:
    if agent == "claude":
        return claude_home() / "settings.json"
    return Path.home() / {"gemini": ".gemini/settings.json", "openclaw": ".openclaw/openclaw.json"}[agent]


def set_hook(agent: str, *, wanted: bool) -> bool:
    """Whether anything had to change."""
    path = settings_path(agent)
    text = (read_text(path, "settings") if path.exists() else "").strip() or "{}"
    try:
        settings = json.loads(text)
        _edit(settings, agent, wanted)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        addition: Settings = {}
        _edit(addition, agent, True)
        by_hand = f"merge this into it yourself: {json.dumps(addition)}" if wanted else "take the hook out yourself"
        raise AuditError(f"{path} is not plain JSON settings, so it was left untouched; {by_hand}") from error
    if settings == json.loads(text):
        return False
    write_text(path, json.dumps(settings, indent=2, ensure_ascii=text.isascii()) + "\n")
    return True


def _command(agent: str) -> list[str]:
    """By full path, since an agent's PATH is not the user's.

    A project's settings can set PYTHONPATH or HOME for a hook, so Python runs isolated. OpenClaw passes on no such
    setting, and refuses a program that is a link, as Python often is.
    """
    script = Path(sysconfig.get_path("scripts"), "auditskill")
    if agent == "openclaw" and script.is_file():
        return [str(script), "hook", agent]
    users_packages = site.getusersitepackages()
    start = ["-c", _WITH_PACKAGES, users_packages] if users_packages in sys.path else ["-m"]
    return [sys.executable, "-I", *start, "auditskill", "hook", agent]


def _is_ours(command: object, agent: str) -> bool:
    return f"auditskill hook {agent}" in str(command).replace("'", "")


def _edit(settings: Settings, agent: str, wanted: bool) -> None:
    key = "security" if agent == "openclaw" else "hooks"
    section = settings.get(key, {})
    was_empty = not section
    (_edit_install_policy if agent == "openclaw" else _edit_hooks)(section, agent, wanted)
    if section:
        settings[key] = section
    elif not was_empty:
        del settings[key]


def _edit_hooks(hooks: Settings, agent: str, wanted: bool) -> None:
    # Any other failure, even a program that is gone, would let the skill load. So would silence, with Gemini.
    ours = {
        "type": "command",
        "command": f"{shlex.join(_command(agent))} || {{ echo {_FAILED} >&2; exit 2; }}",
        **_OPTIONS[agent],
    }
    for event, matcher in _MATCHERS[agent].items():
        groups, group = hooks.get(event, []), {"matcher": matcher, "hooks": [ours]}
        if wanted and group in groups:
            continue
        kept = []
        for each in groups:
            others = [hook for hook in each.get("hooks", []) if not _is_ours(hook.get("command"), agent)]
            kept += [each] if others == each.get("hooks", []) else [each | {"hooks": others}] * bool(others)
        if kept or wanted:
            hooks[event] = kept + [group] * wanted
        elif groups:
            del hooks[event]


def _edit_install_policy(security: Settings, agent: str, wanted: bool) -> None:
    current = security.get("installPolicy", {}).get("exec", {})
    is_ours = _is_ours(" ".join([current.get("command", ""), *current.get("args", [])]), agent)
    if wanted and current and not is_ours:
        raise AuditError("OpenClaw takes one install policy, and already has another; remove that first")
    if wanted:
        program, *arguments = _command(agent)
        run = {"source": "exec", "command": program, "args": arguments, "timeoutMs": 60_000}
        run["passEnv"] = ["HOME", "AUDITSKILL_HOME", "AUDITSKILL_POLICY"]
        security["installPolicy"] = {
            "targets": ["skill"],
            **security.get("installPolicy", {}),
            "enabled": True,
            "exec": run,
        }
    elif is_ours:
        del security["installPolicy"]
