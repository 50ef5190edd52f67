"""Everything that the agents on this machine would load, and what it costs them."""

import os
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from auditskill import batch
from auditskill.agents.locations import AGENTS, Entry, entries, nested_claude_entries, shown
from auditskill.formats.text import rule_list
from auditskill.plain import plain_name
from auditskill.policy import Policy
from auditskill.report import Failure, Report, Verdict
from auditskill.skill.manifest import Manifest
from auditskill.skill.model import Skill
from auditskill.skill.targets import Location


class Installed(msgspec.Struct):
    """One skill, with all its identical copies."""

    name: str
    kind: str
    verdict: Verdict
    findings: str
    always: int
    on_load: int
    bundle_hash: str
    agents: list[str] = []
    paths: list[str] = []


class Shadowed(msgspec.Struct, frozen=True):
    agent: str
    name: str
    path: str
    by: str


class Survey(msgspec.Struct):
    skills: list[Installed] = []
    dead_links: list[str] = []
    shadowed: list[Shadowed] = []
    errors: list[Failure] = []
    tokens_always: dict[str, int] = {}


def survey(cwd: Path, policy: Policy, jobs: int | None) -> Survey:
    found = {agent: list(entries(agent, cwd)) for agent in AGENTS}
    found["claude"] += nested_claude_entries(cwd)
    everything = [entry for listed in found.values() for entry in listed]
    result = Survey(dead_links=sorted({shown(entry.path) for entry in everything if entry.kind == "dead link"}))
    outcomes = _audited((entry for entry in everything if entry.kind != "dead link"), policy, jobs)
    result.errors = [outcome.result for outcome in outcomes.values() if isinstance(outcome.result, Failure)]

    copies: dict[str, Installed] = {}
    bill = Counter[str]()
    for agent, listed in found.items():
        winners: dict[object, Entry] = {}
        for entry in listed:
            outcome = outcomes.get(os.path.realpath(entry.path))
            if outcome is None or not isinstance(report := outcome.result, Report):
                continue
            name = _name(agent, entry, report)
            copy = copies.setdefault(report.bundle_hash, _installed(name, entry, report))
            copy.paths = list(dict.fromkeys([*copy.paths, shown(entry.path)]))
            copy.agents = list(dict.fromkeys([*copy.agents, agent]))
            winner = winners.setdefault(
                (name, entry.kind == "plugin") if AGENTS[agent].shadows else os.path.realpath(entry.path), entry
            )
            if winner is entry:
                bill[agent] += report.context_cost.always * outcome.extra
            elif not winner.path.samefile(entry.path):
                result.shadowed.append(Shadowed(agent, name, shown(entry.path), shown(winner.path)))
    result.skills = sorted(copies.values(), key=lambda each: (-each.verdict.rank, each.name, each.bundle_hash))
    result.tokens_always = dict(bill.most_common())
    return result


def _audited(found: Iterable[Entry], policy: Policy, jobs: int | None) -> dict[str, batch.Outcome]:
    """Each real path once, however many links and agents lead to it."""
    locations: dict[str, Location] = {}
    for entry in found:
        locations.setdefault(os.path.realpath(entry.path), entry.location)
    audited = batch.audit_all(list(locations.values()), batch.Options(policy, cached=True, extra=_is_listed), jobs)
    return {path: outcomes[0] for path, outcomes in zip(locations, audited, strict=True)}


def _is_listed(location: Location, skill: Skill, report: Report) -> bool:
    """Whether its description is put in front of the model."""
    manifest = Manifest(skill)
    hidden = manifest.frontmatter.text("disable-model-invocation").lower() in ("true", "yes", "on", "1")
    return not (hidden or manifest.is_plugin)


def _name(agent: str, entry: Entry, report: Report) -> str:
    own = report.skill_name if agent != "claude" or entry.plugin else None
    return plain_name(entry.plugin_name) + ":" * bool(entry.plugin) + (own or plain_name(entry.name))


def _installed(name: str, entry: Entry, report: Report) -> Installed:
    cost = report.context_cost
    return Installed(name, entry.kind, report.verdict, rule_list(report), cost.always, cost.on_load, report.bundle_hash)
