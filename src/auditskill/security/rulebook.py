"""Rules as written in YAML, checked and compiled together with the operator's policy."""

import hashlib
from collections.abc import Iterable
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import yaml

from auditskill.errors import AuditError
from auditskill.patterns import Pattern, PatternSet
from auditskill.plain import visible
from auditskill.policy import Policy, RulePack
from auditskill.report import Severity
from auditskill.security.data import ROOT, load_yaml
from auditskill.security.facts.model import KINDS, TRAITS
from auditskill.security.facts.prose.clauses import Clause
from auditskill.security.facts.prose.reader import ProseReader, frames
from auditskill.security.tables.hosts import is_open_to_all
from auditskill.security.tables.places import place_traits
from auditskill.skill.views import to_text
from auditskill.version import __version__

Scope = Literal["statement", "passage", "section", "file", "skill"]
_KINDS_OF_MATCHER = ("fact", "flow", "clause", "text", "command", "all", "any")


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Matcher(_Strict, frozen=True):
    """Exactly one of the first seven fields is set. `docs/writing-rules.md` describes them."""

    fact: str = ""
    flow: str = ""
    clause: str = ""
    text: str = ""
    command: str = ""
    all: tuple["Matcher", ...] = ()
    any: tuple["Matcher", ...] = ()
    without: "Matcher | None" = None
    within: Scope = "passage"
    when: str = ""
    severity: Severity | None = None

    def __post_init__(self) -> None:
        if sum(bool(getattr(self, name)) for name in _KINDS_OF_MATCHER) != 1:
            raise ValueError(f"give exactly one of {', '.join(_KINDS_OF_MATCHER)}")


# A language and a sample; or `files` and a whole skill. `severity` is what the finding must have.
Example = dict[str, str | dict[str, str]]


class Rule(_Strict, frozen=True):
    id: Annotated[str, msgspec.Meta(pattern=r"^[A-Z][A-Z0-9]{1,15}-\d{1,6}$")]
    category: Annotated[str, msgspec.Meta(pattern=r"^[a-z_]{1,40}$")]
    severity: Severity
    summary: str
    why: str
    fix: str
    match: Annotated[tuple[Matcher, ...], msgspec.Meta(min_length=1)]
    must_match: Annotated[tuple[Example, ...], msgspec.Meta(min_length=1)]
    must_not_match: Annotated[tuple[Example, ...], msgspec.Meta(min_length=1)]
    owasp: tuple[str, ...] = ()
    unless: str = ""
    lower: dict[Severity, tuple[str, ...]] = {}
    literal: bool = False  # The harm is in the bytes being there, so no wording around them is a mention.


class RuleFile(_Strict, frozen=True):
    version: Literal["1"]
    rules: tuple[Rule, ...]
    origin: str = ""  # A label for people. Only the origin in the policy counts.


class Rulebook:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.trusted_hosts = frozenset(host.lower() for host in policy.trusted_hosts)
        for host in sorted(filter(is_open_to_all, self.trusted_hosts)):
            raise AuditError(f"policy: `trusted_hosts`: anyone can publish on {host}; name an owner or a subdomain")
        self.rules: dict[str, Rule] = {}
        self._probes: dict[str, dict[str, int]] = {"clause": {}, "text": {}, "command": {}}
        self._triggers: dict[str, list[tuple[str, int]]] = {}
        self._clauses: dict[str, Clause] = {}
        self.wants_support: set[str] = set()  # Kinds of fact that count only with a second clause nearby.
        self.pack_of: dict[str, RulePack] = {}  # By rule id, for the rules that are not ours.
        self._pack_files: list[bytes] = []
        for path in sorted((ROOT / "rules").glob("*.yaml")):
            self._load(path, path.read_bytes(), is_ours=True)
        for pack in policy.rule_packs:
            known = set(self.rules)
            self._load_pack(Path(pack.path))
            self.pack_of |= dict.fromkeys(self.rules.keys() - known, pack)
        self.rules = dict(sorted(self.rules.items()))
        for rule_id in policy.severity.keys() - self.rules.keys():
            raise AuditError(f"policy: `severity.{visible(rule_id)}` names no rule")
        self.text_patterns = PatternSet(self._probes["text"])
        self.command_patterns = PatternSet(self._probes["command"])
        self.prose = ProseReader(
            {kind: clause for kind, clause in self._clauses.items() if kind in self._triggers} | frames()
        )

    @cached_property
    def supporting_prose(self) -> ProseReader:
        """The clauses that start no match. They are common words, so they are sought only where one has started."""
        return ProseReader({kind: clause for kind, clause in self._clauses.items() if kind not in self._triggers})

    def kind_of(self, matcher: Matcher) -> str:
        """The kind of fact that a `fact`, `clause`, `text` or `command` matcher looks for."""
        if matcher.fact:
            return matcher.fact
        probe = "clause" if matcher.clause else "text" if matcher.text else "command"
        return f"{probe}:{self._probes[probe][getattr(matcher, probe)]}"

    def triggered_by(self, kinds: Iterable[str]) -> dict[str, list[Matcher]]:
        """By rule id, in order: the matchers that could hold where facts of these kinds exist."""
        triggered: dict[str, list[Matcher]] = {}
        for rule_id, index in sorted({entry for kind in kinds for entry in self._triggers.get(kind, ())}):
            triggered.setdefault(rule_id, []).append(self.rules[rule_id].match[index])
        return triggered

    def _anchors(self, matcher: Matcher) -> list[str]:
        if inner := matcher.any or matcher.all[:1]:
            return [kind for each in inner for kind in self._anchors(each)]
        return [matcher.flow.partition(" -> ")[2] or self.kind_of(matcher)]

    @cached_property
    def hash(self) -> str:
        """Covers all that can change a verdict: rules, tables, lexicons, the engine's version and the policy."""
        ours = [path.read_bytes() for path in sorted(ROOT.rglob("*.yaml"), key=Path.as_posix)]
        parts = [__version__.encode(), self.policy.hash.encode(), *ours, *self._pack_files]
        return "sha256:" + hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()

    def _load_pack(self, folder: Path) -> None:
        try:
            paths = sorted(path for path in folder.iterdir() if path.suffix.lower() in (".yaml", ".yml"))
            files = [path.read_bytes() for path in paths]
        except OSError as error:
            raise AuditError(f"policy: `rule_packs`: {error.filename}: {error.strerror}") from error
        if not files:
            raise AuditError(f"policy: `rule_packs`: {folder} holds no .yaml file")
        self._pack_files += files
        for path, data in zip(paths, files, strict=True):
            self._load(path, data, is_ours=False)

    def _load(self, path: Path, data: bytes, *, is_ours: bool) -> None:
        try:
            parsed = load_yaml(to_text(data))
            for rule in msgspec.convert(parsed, RuleFile, strict=False).rules:
                self._add(rule, is_ours)
        except (yaml.YAMLError, ValueError, RecursionError, msgspec.ValidationError) as error:
            raise AuditError(f"rules {path}: {visible(' '.join(str(error).split()))}") from error

    def _add(self, rule: Rule, is_ours: bool) -> None:
        try:
            if rule.id in self.rules or (rule.id.startswith("SEC-") and not is_ours):
                raise ValueError("this id is taken; SEC- is for the built-in rules")
            for condition in (rule.unless, *(item for conditions in rule.lower.values() for item in conditions)):
                _check_condition(condition)
            for index, matcher in enumerate(rule.match):
                self._compile(matcher, is_ours)
                for kind in self._anchors(matcher):
                    self._triggers.setdefault(kind, []).append((rule.id, index))
        except ValueError as error:
            raise ValueError(f"{rule.id}: {error}") from error
        self.rules[rule.id] = rule

    def _compile(self, matcher: Matcher, is_ours: bool) -> None:
        _check_condition(matcher.when)
        for inner in (*matcher.all, *matcher.any, *filter(None, [matcher.without])):
            self._compile(inner, is_ours)
        kinds = matcher.flow.split(" -> ") if matcher.flow else [matcher.fact] if matcher.fact else []
        if not KINDS.keys() >= set(kinds) or (matcher.flow and len(kinds) != 2):
            raise ValueError(f"unknown fact in `{matcher.flow or matcher.fact}`")
        for probe, known in self._probes.items():
            if (source := getattr(matcher, probe)) and source not in known:
                known[source] = len(known)
                if probe == "clause":
                    self._clauses[self.kind_of(matcher)] = Clause(source)
                elif not is_ours:  # The tests compile ours, which spares every run the time.
                    Pattern(source).check()
        if any(map(_has_clause, (*matcher.all[1:], *filter(None, [matcher.without])))):
            self.wants_support.update(self._anchors(matcher))


def _has_clause(matcher: Matcher) -> bool:
    return bool(matcher.clause) or any(map(_has_clause, matcher.all + matcher.any))


def parse_condition(condition: str) -> tuple[tuple[bool, frozenset[str]], ...]:
    """`a|b !c` asks for a or b, and not c. Each term becomes: whether it is negated, and its traits."""
    return tuple((term.startswith("!"), frozenset(term.lstrip("!").split("|"))) for term in condition.split())


@lru_cache(maxsize=1 << 14)
def holds(condition: str, traits: frozenset[str]) -> bool:
    return all(traits.isdisjoint(choices) == negated for negated, choices in parse_condition(condition))


def _check_condition(condition: str) -> None:
    for _, choices in parse_condition(condition):
        for unknown in sorted(choices.difference(TRAITS, place_traits())):
            raise ValueError(f"unknown trait `{unknown}`")


_RULEBOOKS: dict[bytes, Rulebook] = {}


def rulebook_for(policy: Policy) -> Rulebook:
    """Compiled once for each policy in a process."""
    key = msgspec.json.encode(policy)
    if key not in _RULEBOOKS:
        if len(_RULEBOOKS) >= 8:
            _RULEBOOKS.clear()
        _RULEBOOKS[key] = Rulebook(policy)
    return _RULEBOOKS[key]
