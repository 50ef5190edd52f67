"""Answers an agent that asks whether a skill may load. On any error here, the skill is refused.

An agent waits for every answer, so the auditor is imported only if no remembered pass holds.
"""

import _thread
import json
import os
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from auditskill.agents import environment, requests
from auditskill.agents.answers import Objection, answer_for
from auditskill.agents.interrupted_add import recover_from_killed_add
from auditskill.agents.passes import unless_passed
from auditskill.errors import AuditError, safe_message

DEADLINE = 45  # Seconds. Agents are told to wait for 60, and after that some let the skill load.


def respond(agent: str, pinned: Mapping[str, str], *, ask: bool = False, confine: bool = False) -> int:
    """Answer the request on standard input, and return the exit status. `pinned` are the user's own variables."""
    hook = _Hook(agent, pinned, ask, confine)
    too_slow = Objection(f"AuditSkill could not check this skill within {DEADLINE} s.")
    (deciding := _thread.allocate_lock()).acquire()  # A timer, without the cost of importing `threading`
    _thread.start_new_thread(lambda: deciding.acquire(timeout=DEADLINE) or os._exit(hook.tell(too_slow)), ())
    try:
        objection = hook.objection_to(sys.stdin.buffer.read())
    except Exception as error:
        objection = Objection(f"AuditSkill could not check this skill: {safe_message(error)}.")
    finally:
        deciding.release()
    return hook.tell(objection)


class _Hook:
    def __init__(self, agent: str, pinned: Mapping[str, str], ask: bool, confine: bool) -> None:
        self._agent = agent
        self._ask = ask
        self._confine = confine
        self._own = pinned or None  # The variables that the user set, and not a project
        self._request: dict[str, Any] = {}
        self._places = [Path()]

    def objection_to(self, given: bytes) -> Objection | None:
        if not given.strip():
            setting_up = f"auditskill hook install {self._agent}"
            raise AuditError(f"no request came on standard input; to set the hook up, run `{setting_up}`")
        self._request.update(json.loads(given))
        self._places = places = _places(self._request)
        inherited, around = environment.inherited(), [*places, Path.cwd()]
        if self._own is None:
            from auditskill.agents.own_variables import without_paths_into, without_the_projects

            self._own = without_paths_into(without_the_projects(inherited, around), around)
        with environment.steered_by(self._own):
            recover_from_killed_add()
            if self._request.get("hook_event_name") == "SessionStart":
                from auditskill.agents.change_notice import change_notice
                from auditskill.policy import load_policy

                return Objection(told) if (told := change_notice(self._agent, places[0], load_policy())) else None
            if self._confine and self._request.get("tool_name") in ("Bash", "Monitor"):
                from auditskill.agents.confine import objection_to_command

                return objection_to_command(self._request["tool_input"].get("command", ""), around)
            if not (request := requests.parse(self._agent, self._request)).wants:
                return None
            question = self._agent, request, places, sorted(inherited.items()), sorted(self._own.items()), around[-1]
            return unless_passed(question, partial(_decide, self._agent, request, places, self._own, inherited))

    def tell(self, objection: Objection | None) -> int:
        event = self._request.get("hook_event_name")
        stdout, stderr, status = answer_for(self._agent, event, objection, self._ask)
        for text, stream in ((stdout, sys.stdout), (stderr, sys.stderr)):
            print(text, end="\n" * bool(text), file=stream, flush=True)
        if objection and event != "SessionStart" and self._request and self._own is not None:
            from auditskill.agents.denial_log import log_denial

            is_asked = objection.is_asked(event, self._ask)
            with environment.steered_by(self._own):
                log_denial(self._agent, event, self._places[0], objection, is_asked=is_asked)
        return status


def _decide(*arguments: Any) -> tuple[Objection | None, float]:
    from auditskill.agents.subjects import decide

    return decide(*arguments)


def _places(request: dict[str, Any]) -> list[Path]:
    """The folders in which to look for skills. The agent may have changed folder since it found them."""
    named = (request.get("cwd") or ".", os.environ.get("CLAUDE_PROJECT_DIR"), os.environ.get("GEMINI_PROJECT_DIR"))
    places = [Path(folder).absolute() for folder in named if folder]
    repositories = (folder for folder in (places[0], *places[0].parents) if os.path.lexists(folder / ".git"))
    return list(dict.fromkeys([*places, next(repositories, places[0])]))
