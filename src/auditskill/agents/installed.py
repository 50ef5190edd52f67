"""Everything that the agents on this machine would load, and what it costs them."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import msgspec

from auditskill.agents import overlaps, plugins
from auditskill.agents.locations import Entry, entries, nested_entries, nested_instructions, shown, single_files
from auditskill.batch import audits
from auditskill.catalogue.agents import AGENTS
from auditskill.formats.text import rule_list
from auditskill.judge.limits import BREACH
from auditskill.load.model import Skill
from auditskill.load.targets import Location
from auditskill.policy import Policy
from auditskill.report import Failure, Report, Severity, Verdict
from auditskill.support.decoding import to_text
from auditskill.support.sanitize import checksum, plain_name
from auditskill.text.frontmatter import parse_frontmatter

_MAX_PLACES = 3
_MAX_SAVINGS = 5
Watch = Callable[[Iterator[list[audits.Outcome]], int], Iterable[list[audits.Outcome]]]
OnAudit = Callable[[Skill, Report], None]
Met = list[tuple[Entry, audits.Outcome]]


class Cause(msgspec.Struct, frozen=True):
    """Why something is blocked, in words."""

    rule_id: str  # Empty for a low score
    summary: str
    about: str  # The host, secret or file in question, if there is one


class Installed(msgspec.Struct):
    """One component, with all its identical copies."""

    name: str
    kind: str
    verdict: Verdict
    findings: str
    always: int
    on_load: int
    bundle_hash: str
    component: str
    places: list[str]  # Where its most severe findings are
    description_hash: str
    part_of: str | None  # A plugin's name
    outside_hash: str = ""  # Of the files of its project that it uses, if any
    enabled: bool = False
    agents: list[str] = []
    paths: list[str] = []
    causes: list[Cause] = []  # Its own, the gravest first. A plugin may be blocked for a part alone.

    @property
    def digest(self) -> str:
        return self.bundle_hash + self.outside_hash


class Shadowed(msgspec.Struct, frozen=True):
    agent: str
    name: str
    path: str
    by: str


class Overlap(msgspec.Struct, frozen=True):
    skills: tuple[str, str]
    similarity: float


class Saving(msgspec.Struct, frozen=True):
    remove: str
    tokens: int


class Survey(msgspec.Struct):
    skills: list[Installed] = []
    dead_links: list[str] = []
    shadowed: list[Shadowed] = []
    errors: list[Failure] = []
    tokens_always: dict[str, int] = {}
    tokens_by_plugin: dict[str, int] = {}
    overlaps: list[Overlap] = []
    savings: list[Saving] = []


class _Listing(NamedTuple):
    name: str
    description: str
    is_shown: bool  # Whether the model sees its description
    outside_hash: str


def survey(
    cwd: Path,
    policy: Policy,
    jobs: int | None,
    agents: Sequence[str] = tuple(AGENTS),
    watch: Watch = lambda audited, _: audited,
    on_audit: OnAudit | None = None,
) -> Survey:
    found = _entries(cwd, agents)
    result, errors = _Surveyor(), dict[int, Failure]()
    for agent, met in _audited(found, policy, jobs, watch, on_audit).items():
        result.add(agent, met, plugins.switched_off(agent, cwd))
        errors |= {id(each): each for _, (each, _) in met if isinstance(each, Failure)}
    dead_links = {shown(entry.path) for listed in found.values() for entry in listed if entry.kind == "dead link"}
    return result.summed_up(list(errors.values()), sorted(dead_links))


def audit_entries(cwd: Path, policy: Policy, watch: Watch) -> dict[str, Met]:
    """What each agent loads, with its report."""
    return _audited(_entries(cwd, tuple(AGENTS)), policy, None, watch, None)


def _entries(cwd: Path, agents: Sequence[str]) -> dict[str, list[Entry]]:
    found = {agent: _entries_of(agent, cwd) for agent in agents}
    covered = {entry.path for agent, listed in found.items() if not AGENTS[agent].needs_own_files for entry in listed}
    return {agent: listed for agent, listed in found.items() if _is_in_use(agent, listed, covered)}


def _audited(
    found: dict[str, list[Entry]], policy: Policy, jobs: int | None, watch: Watch, on_audit: OnAudit | None
) -> dict[str, Met]:
    everything = [entry for listed in found.values() for entry in listed]
    locations: dict[str, Location] = {}  # Each real path once, however many links and agents lead to it
    real = {path: os.path.realpath(path) for path in {entry.path for entry in everything if entry.kind != "dead link"}}
    for entry in everything:
        if entry.path in real and real[entry.path] not in locations:
            locations[real[entry.path]] = entry.location
    options = audits.Options(policy, cached=True, to_load=True, extra=partial(_listing, on_audit))
    audited = watch(audits.audit_all(list(locations.values()), options, jobs), len(locations))
    outcomes = dict(zip(locations, (each[0] for each in audited), strict=True))
    return {
        agent: [(entry, outcomes[real[entry.path]]) for entry in listed if entry.path in real]
        for agent, listed in found.items()
    }


def _entries_of(agent: str, cwd: Path) -> list[Entry]:
    nested = nested_entries(cwd) if agent == "claude" else ()
    return [*entries(agent, cwd), *nested, *single_files(agent, cwd), *nested_instructions(agent, cwd)]


def _is_in_use(name: str, listed: list[Entry], covered: set[Path]) -> bool:
    agent = AGENTS[name]
    return not agent.needs_own_files or agent.home.is_dir() or any(entry.path not in covered for entry in listed)


def _causes(report: Report) -> list[Cause]:
    if not report.blocked:
        return []
    summaries = dict(issue.msg.split(": ", 1) for issue in report.issues if issue.module == "security")
    causes: dict[str, Cause] = {}
    for finding in (each for each in report.security.standing if each.severity.rank >= Severity.HIGH.rank):
        summary = finding.detail if finding.rule_id == BREACH else summaries[finding.rule_id]
        hosts = (host for step in finding.related for host in report.capabilities.hosts if step.detail.endswith(host))
        about = next(hosts, "") or f"in {finding.file}" * (finding.file != "SKILL.md" and report.component == "skill")
        causes.setdefault(summary, Cause(finding.rule_id, summary, about))
    return list(causes.values()) or [Cause("", "Its documentation is too thin.", "")]


def _listing(on_audit: OnAudit | None, location: Location, skill: Skill, report: Report) -> _Listing:
    if on_audit:
        on_audit(skill, report)
    frontmatter = parse_frontmatter(to_text(skill.files[skill.entry][: 1 << 15]))
    is_hidden = frontmatter.text("disable-model-invocation").lower() in ("true", "yes", "on", "1")
    is_billed = skill.component != "plugin" or bool(report.tool_descriptions)
    name, description = frontmatter.text("name"), frontmatter.text("description")
    return _Listing(name, description, not is_hidden and is_billed, skill.outside_hash)


class _Surveyor:
    def __init__(self) -> None:
        self._survey = Survey()
        self._copies: dict[object, Installed] = {}
        self._removable = Counter[str]()
        # Each agent's descriptions by name, without duplicates, since several agents often have the same ones.
        self._listings: list[dict[str, str]] = []

    def add(self, agent: str, met: Met, switched_off: set[str]) -> None:
        winners: dict[object, Entry] = {}
        bill, by_plugin, descriptions = Counter[str](), Counter[str](), dict[str, str]()
        wholes: dict[Path, Installed] = {}
        for entry, (report, listing) in met:
            if not isinstance(report, Report):
                if entry.plugin in wholes:
                    _worsen(wholes[entry.plugin], Verdict.REQUIRES_HUMAN_REVIEW, [f"{shown(entry.path)} is unread"], "")
                continue
            copy = self._copy_of(agent, entry, report, listing)
            is_on = (entry.name if entry.kind == "plugin" else entry.plugin_name) not in switched_off
            copy.enabled |= is_on
            if entry.kind == "plugin":
                wholes[entry.path] = copy
            elif entry.plugin in wholes:
                _worsen(
                    wholes[entry.plugin], copy.verdict, [f"{copy.name}: {each}" for each in copy.places], copy.findings
                )
            is_named = entry.kind in ("skill", "command", "plugin") and AGENTS[agent].shadows
            winner = winners.setdefault((copy.name, entry.kind == "plugin") if is_named else id(copy), entry)
            if winner is not entry and is_named and not winner.path.samefile(entry.path):
                self._survey.shadowed.append(Shadowed(agent, copy.name, shown(entry.path), shown(winner.path)))
            if winner is entry and is_on and listing.is_shown and (entry.certain or entry.kind != "instructions"):
                bill[copy.part_of or copy.name] += copy.always
                by_plugin.update({copy.part_of: copy.always} if copy.part_of else {})
                descriptions.update({copy.name: listing.description} if entry.kind == "skill" else {})
        self._survey.tokens_always.update({agent: bill.total()} if met else {})
        self._survey.tokens_by_plugin = dict((Counter(self._survey.tokens_by_plugin) | by_plugin).most_common())
        self._removable |= bill
        self._listings += [descriptions] * (descriptions not in self._listings)

    def _copy_of(self, agent: str, entry: Entry, report: Report, listing: _Listing) -> Installed:
        key = (
            report.bundle_hash,
            listing.outside_hash,
            entry.kind,
            report.verdict,
            entry.path if entry.kind == "plugin" else None,
        )
        if key not in self._copies:
            declared = plain_name(listing.name) or report.skill_name
            own = declared if (agent != "claude" or entry.plugin) and entry.kind == "skill" else None
            plugin, cost = plain_name(entry.plugin_name) if entry.plugin else None, report.context_cost
            self._copies[key] = Installed(
                name=f"{plugin}:" * bool(plugin) + (own or plain_name(entry.name)),
                kind=entry.kind,
                verdict=report.verdict,
                findings=rule_list(report),
                always=cost.always,
                on_load=cost.on_load,
                bundle_hash=report.bundle_hash,
                component=report.component,
                places=[f"{each.rule_id} {each.file}:{each.line}" for each in report.security.standing[:_MAX_PLACES]],
                description_hash=checksum(listing.description),
                part_of=plugin,
                outside_hash=listing.outside_hash,
                causes=_causes(report),
            )
        copy = self._copies[key]
        copy.paths = list(dict.fromkeys([*copy.paths, shown(entry.path)]))
        copy.agents = list(dict.fromkeys([*copy.agents, agent]))
        return copy

    def summed_up(self, errors: list[Failure], dead_links: list[str]) -> Survey:
        pairs = (
            Overlap((one, other), cosine) for each in self._listings for one, other, cosine in overlaps.alike(each)
        )
        closest = {each.skills: each for each in sorted(pairs, key=lambda each: each.similarity)}
        return msgspec.structs.replace(
            self._survey,
            skills=sorted(self._copies.values(), key=lambda each: (-each.verdict.rank, each.name, each.bundle_hash)),
            dead_links=dead_links,
            errors=errors,
            tokens_always=dict(Counter(self._survey.tokens_always).most_common()),
            overlaps=sorted(closest.values(), key=lambda each: (-each.similarity, each.skills)),
            savings=[Saving(*each) for each in self._removable.most_common(_MAX_SAVINGS)],
        )


def _worsen(plugin: Installed, verdict: Verdict, places: list[str], findings: str) -> None:
    """Raise a plugin's verdict to that of one of its parts, if that is worse."""
    if verdict.rank > plugin.verdict.rank:
        plugin.verdict, plugin.places, plugin.findings = verdict, places, findings
