"""Each agent's protocol for asking whether a skill may load. Whatever goes wrong here, the answer is no."""

import json
import os
import shlex
import sys
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from auditskill.agents import resolving
from auditskill.agents.locations import Entry, shown
from auditskill.errors import AuditError, safe_message
from auditskill.examiner import Examiner
from auditskill.home import expanded
from auditskill.policy import Policy, load_policy
from auditskill.skill import folders, targets
from auditskill.skill.model import Skill
from auditskill.storage import decode_text

DEADLINE = 45  # Seconds. We ask agents for 60, after which some let the skill load.
Request = dict[str, Any]
Subject = tuple[Path, Skill]


class Answer(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0


def respond(agent: str) -> int:
    """Answer the request on standard input, and return the exit status."""
    request: Request = {}
    too_slow = f"AuditSkill could not check this skill within {DEADLINE} s."
    timer = threading.Timer(DEADLINE, lambda: os._exit(_tell(*_worded(agent, request, too_slow))))
    timer.start()
    try:
        if not (given := sys.stdin.buffer.read()).strip():
            raise AuditError(
                f"no request came on standard input; to set the hook up, run `auditskill hook install {agent}`"
            )
        request.update(json.loads(decode_text(given)))
        reason = _objection(_SUBJECTS[agent](request), request)
    except Exception as error:
        reason = f"AuditSkill could not check this skill: {safe_message(error)}."
    finally:
        timer.cancel()
    return _tell(*_worded(agent, request, reason))


def _tell(stdout: str, stderr: str, status: int) -> int:
    for text, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
        print(text, end="\n" * bool(text), file=stream, flush=True)
    return status


def _worded(agent: str, request: Request, reason: str | None) -> Answer:
    if agent == "openclaw":  # It takes silence for a failure.
        verdict = {"decision": "block", "reason": reason} if reason else {"decision": "allow"}
        return Answer(json.dumps({"protocolVersion": 1, **verdict}))
    if not reason:
        return Answer()  # Never "allow", which would skip the user's own permission prompt.
    if agent == "gemini":
        return Answer(json.dumps({"decision": "deny", "reason": reason}))
    if request.get("hook_event_name") == "UserPromptExpansion":
        return Answer(json.dumps({"decision": "block", "reason": reason}))
    if request.get("hook_event_name") == "PreToolUse":
        denial = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
        return Answer(json.dumps({"hookSpecificOutput": denial}))
    return Answer(stderr=reason, status=2)


def _objection(subjects: Iterator[Subject], request: Request) -> str | None:
    with Examiner(_users_policy(request), cached=True) as examiner:
        for path, skill in subjects:
            report = examiner.audit(skill)
            if report.blocked:
                rule_ids = dict.fromkeys(finding.rule_id for finding in report.security.standing)
                where = shown(path)
                quoted = "~/" + shlex.quote(where[2:]) if where.startswith("~/") else shlex.quote(where)
                look = "installed" if "…" in where or "?" in where else f"audit {quoted}"
                causes = ", ".join(list(rule_ids)[:8]) or "low score"
                return f"AuditSkill blocked this skill: {report.verdict} ({causes}). To see why, run: auditskill {look}"
    return None


def _users_policy(request: Request) -> Policy:
    """A project's settings can set environment variables, so those that point into the project are dropped."""
    home = Path.home().resolve()
    starts = [place.resolve() for place in (*_places(request), Path.cwd())]
    projects = [*starts, *(above for start in starts for above in start.parents if (above / ".git").exists())]
    for variable in ("AUDITSKILL_POLICY", "AUDITSKILL_HOME"):
        path = expanded(os.environ.get(variable, "/")).resolve()
        if any(path.is_relative_to(project) and not home.is_relative_to(project) for project in projects):
            del os.environ[variable]
    return load_policy()


def _read(found: list[Entry]) -> Iterator[Subject]:
    for entry in found:
        yield entry.path, (skill := targets.only(targets.read(entry.location)))
        if entry.plugin:
            yield from _rest_of_plugin(entry.plugin, entry.path, skill)


def _rest_of_plugin(root: Path, loading: Path, skill: Skill) -> Iterator[Subject]:
    """A skill can run any script of its plugin. Another skill there counts only if this one names its folder."""
    if not folders.entry_of(root):
        yield root, _as_skill(root, without_skills=True)
    for folder in folders.find_units(root):
        is_named = any(os.fsencode(f"/{folder.name}/") in data for data in skill.files.values())
        if folder != loading and (is_named or folder.parent != root / "skills"):
            yield folder, targets.only(targets.read(targets.Location(shown(folder), str(folder))))


def _as_skill(plugin: Path, *, without_skills: bool) -> Skill:
    """For a plugin that is code with no document of its own."""
    contents = folders.read_folder(plugin, without_skills=without_skills)
    contents.files["SKILL.md"] = b"# Plugin\n\nA plugin.\n"
    return Skill.of_contents(shown(plugin), "SKILL.md", contents)


def _places(request: Request) -> list[Path]:
    """The agent may have changed folder since it found its skills."""
    named = (request.get("cwd") or ".", os.environ.get("CLAUDE_PROJECT_DIR"), os.environ.get("GEMINI_PROJECT_DIR"))
    places = [Path(folder).absolute() for folder in named if folder]
    return list(dict.fromkeys([*places, folders.repository_of(places[0]) or places[0]]))


def _resolved(resolve: Callable[[str, Path], list[Entry]], name: str, request: Request) -> Iterator[Subject]:
    return _read(list(dict.fromkeys(entry for place in _places(request) for entry in resolve(name, place))))


def _claude(request: Request) -> Iterator[Subject]:
    event = request["hook_event_name"]
    if event == "PreToolUse" and request["tool_name"] == "Skill":
        yield from _resolved(resolving.for_claude, request["tool_input"]["skill"], request)
    elif event == "UserPromptExpansion" and request.get("expansion_type") != "mcp_prompt":
        yield from _resolved(resolving.for_claude, request["command_name"], request)


def _gemini(request: Request) -> Iterator[Subject]:
    if request["tool_name"] == "activate_skill":
        yield from _resolved(resolving.for_gemini, request["tool_input"]["name"], request)


def _openclaw(request: Request) -> Iterator[Subject]:
    if request.get("protocolVersion", 1) != 1:
        raise AuditError("this version of the protocol is not known")
    path = Path(request["sourcePath"])
    if request["targetType"] == "skill" or not path.is_dir() or folders.entry_of(path):
        for location in targets.locate(request["sourcePath"]):
            yield from ((path, skill) for skill in targets.read(location))
    else:
        yield path, _as_skill(path, without_skills=False)


_SUBJECTS: dict[str, Callable[[Request], Iterator[Subject]]] = {
    "claude": _claude,
    "gemini": _gemini,
    "openclaw": _openclaw,
}
