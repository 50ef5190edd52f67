"""From a hook's request to the files that it is about, and the decision on them."""

import math
from collections.abc import Mapping
from datetime import datetime, time, timedelta
from pathlib import Path

from auditskill.agents import environment, resolving
from auditskill.agents.answers import Objection
from auditskill.agents.locations import Entry, in_plugin, skill_at
from auditskill.agents.objections import objection_to
from auditskill.agents.requests import Request
from auditskill.catalogue.agents import LOCATION_VARIABLES
from auditskill.errors import AuditError
from auditskill.load import folders
from auditskill.load.model import entry_among
from auditskill.policy import Policy, load_policy
from auditskill.runner.cache import engine_stamp


def decide(
    agent: str, request: Request, places: list[Path], own: Mapping[str, str], inherited: Mapping[str, str]
) -> tuple[Objection | None, float]:
    """The objection, if any, and the time until which the same files give the same answer."""
    engine_stamp()  # Another release may look in other places, even where this one finds nothing.
    found = _entries(agent, request, places)
    # The agent may obey a variable that has changed since it was pinned, so also audit what that leads to.
    if any(inherited.get(name, "") != own.get(name, "") for name in ("HOME", *LOCATION_VARIABLES)):
        with environment.steered_by(inherited):
            found = list(dict.fromkeys(found + _entries(agent, request, places)))
    if not found and request.is_from_a_file:
        raise AuditError("its file is in none of the places that we know")
    if not found:
        return None, math.inf
    policy = load_policy()
    # OpenClaw asks once, about a folder that it then moves.
    return objection_to(found, policy), 0 if agent == "openclaw" else _next_expiry(policy)


def _next_expiry(policy: Policy) -> float:
    if policy.require_certificate:  # Each certificate has an end of its own.
        return 0
    last_days = (entry.expires for entry in policy.accept if entry.expires and not entry.expired)
    ends = (datetime.combine(min(day, datetime.now().date() + timedelta(365)), time.max) for day in last_days)
    return min((end.timestamp() for end in ends), default=math.inf)


def _entries(agent: str, request: Request, places: list[Path]) -> list[Entry]:
    if request.wants == "file":
        path = places[0] / request.name
        is_installed = entry_among([path.name]) and any(part.startswith(".") for part in path.parts[-9:-2])
        return [skill_at(path.parent, places[0])] if is_installed and path.is_file() else []
    if agent == "openclaw":
        path = Path(request.name)
        if request.wants == "plugin" and path.is_dir():
            return list(in_plugin(path, path.name))
        found = list(folders.find_units(path)) if path.is_dir() else []
        return [Entry("skill", folder.name, folder, base=path) for folder in found or [path]]
    return list(dict.fromkeys(entry for place in places for entry in _by_name(agent, request, place)))


def _by_name(agent: str, request: Request, place: Path) -> list[Entry]:
    if agent != "claude":
        return (resolving.for_codex if agent == "codex" else resolving.for_gemini)(request.name, place)
    resolve = resolving.for_subagent if request.wants == "subagent" else resolving.for_claude
    return resolve(request.name, place, request.added)
