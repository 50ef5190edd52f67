"""Rules as written in YAML, checked and compiled together with the operator's policy."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from auditskill.catalogue.data import ROOT, load_yaml, packaged
from auditskill.catalogue.hosts import is_open_to_all
from auditskill.errors import AuditError
from auditskill.extract.extraction import Questions
from auditskill.extract.facts import Kind, Probe
from auditskill.extract.prose.scorer import WEIGHTS_FILE, packaged_scorer
from auditskill.judge.packs import digest_of, read_pack
from auditskill.judge.rule import Matcher, Rule, RuleFile
from auditskill.judge.vocabulary import check_condition
from auditskill.policy import Policy, RulePack
from auditskill.report import Severity
from auditskill.support.decoding import to_text
from auditskill.support.patterns import LargePatternSet, Pattern, PatternSet
from auditskill.support.sanitize import visible
from auditskill.version import __version__

if TYPE_CHECKING:
    from auditskill.extract.prose.clauses import Clause

_DATA = ("extract/**/*.yaml", "judge/rules/*.yaml", "catalogue/**/*.yaml", "catalogue/public/*.txt")


class Rulebook:
    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.trusted_hosts = frozenset(host.lower() for host in policy.trusted_hosts)
        for host in sorted(filter(is_open_to_all, self.trusted_hosts)):
            raise AuditError(f"policy: `trusted_hosts`: anyone can publish on {host}; name an owner or a subdomain")
        self.rules: dict[str, Rule] = {}
        self._probes: dict[Probe, None] = {}
        self._triggers: dict[Kind | Probe, list[tuple[str, int]]] = {}
        self._clauses: dict[str, Clause] = {}
        self._kinds_for_packs: set[Kind] = set()
        self.pack_of: dict[str, RulePack] = {}  # By rule id, for the rules that are not ours.
        self.pack_files: list[bytes] = []
        for path in sorted(ROOT.glob("judge/rules/*.yaml")):
            self._load(path, None)
        for pack in policy.rule_packs:
            known = set(self.rules)
            for path, data in read_pack(pack).items():
                self._load(path, data)
                self.pack_files.append(data)
            self.pack_of |= dict.fromkeys(self.rules.keys() - known, pack)
        self.rules = dict(sorted(self.rules.items()))
        for rule_id in {*policy.severity, *policy.severity_at_least} - self.rules.keys():
            raise AuditError(f"policy: `severity.{visible(rule_id)}` names no rule")

    @cached_property
    def questions(self) -> Questions:
        def sources(matcher: str) -> list[str]:
            return [probe.source for probe in self._probes if probe.matcher == matcher]

        patterns = PatternSet(sources("command")), PatternSet(sources("text")), LargePatternSet(sources("says"))
        clauses = None
        if self.pack_of:
            from auditskill.extract.prose.clause_finder import ClauseFinder

            clauses = ClauseFinder(self._clauses, self._kinds_for_packs)
        scorer = packaged_scorer() if self.policy.scorer else None
        return Questions(self.trusted_hosts, *patterns, scorer, clauses)

    def triggered_by(self, kinds: Iterable[Kind | Probe]) -> dict[str, list[Matcher]]:
        """The matchers that could match facts of these kinds, grouped by rule id in sorted order."""
        triggered: dict[str, list[Matcher]] = {}
        for rule_id, index in sorted({entry for kind in kinds for entry in self._triggers.get(kind, ())}):
            triggered.setdefault(rule_id, []).append(self.rules[rule_id].match[index])
        return triggered

    def _starts(self, matcher: Matcher) -> list[Kind | Probe]:
        if inner := matcher.any or matcher.all[:1]:
            return [kind for each in inner for kind in self._starts(each)]
        return [matcher.kind]

    @cached_property
    def hash(self) -> str:
        """Covers the rules, the tables, the weights and the engine's version."""
        paths = sorted((path for pattern in _DATA for path in ROOT.glob(pattern)), key=Path.as_posix)
        ours = [path.read_bytes() for path in (*paths, WEIGHTS_FILE)]
        return "sha256:" + digest_of([__version__.encode(), *ours, *self.pack_files])

    def _load(self, path: Path, data: bytes | None) -> None:
        """Load one rule file. `data` is the content of a pack's file, or None for a built-in file."""
        try:
            parsed = packaged(path.relative_to(ROOT).as_posix()) if data is None else load_yaml(to_text(data))
            for rule in msgspec.convert(parsed, RuleFile, strict=False).rules:
                self._add(rule, is_ours=data is None)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise AuditError(f"rules {path}: {visible(' '.join(str(error).split()))}") from error

    def _add(self, rule: Rule, is_ours: bool) -> None:
        try:
            if rule.id in self.rules or (rule.id.startswith("SEC-") and not is_ours):
                raise ValueError("this id is taken; SEC- is for the built-in rules")
            for condition in (rule.unless, *(item for conditions in rule.lower.values() for item in conditions)):
                check_condition(condition)
            for index, matcher in enumerate(rule.match):
                self._compile(matcher, is_ours)
                for kind in self._starts(matcher):
                    self._triggers.setdefault(kind, []).append((rule.id, index))
        except ValueError as error:
            raise ValueError(f"{rule.id}: {error}") from error
        self.rules[rule.id] = rule

    def _compile(self, matcher: Matcher, is_ours: bool) -> None:
        check_condition(matcher.when)
        for inner in (*matcher.all, *matcher.any, *filter(None, [matcher.without])):
            self._compile(inner, is_ours)
        kinds = matcher.flow.split(" -> ") if matcher.flow else [matcher.fact] if matcher.fact else []
        if not {*Kind} >= set(kinds) or (matcher.flow and len(kinds) != 2):
            raise ValueError(f"unknown fact in `{matcher.flow or matcher.fact}`")
        if kinds and not is_ours:
            self._kinds_for_packs.add(Kind(kinds[-1]))
        if matcher.all or matcher.any or not isinstance(probe := matcher.kind, Probe):
            return
        self._probes[probe] = None
        if matcher.clause:
            from auditskill.extract.prose.clauses import Clause

            self._clauses[probe.source] = Clause(probe.source)
        elif is_ours:  # Built-in patterns are checked by the tests, which saves time in every run.
            return
        elif not matcher.order:
            Pattern(probe.source).check()
        elif matcher.order not in packaged_scorer().weights.kinds:
            raise ValueError(f"unknown kind of order `{matcher.order}`")


def base_severity(rule: Rule, policy: Policy) -> Severity:
    levels = policy.severity.get(rule.id, rule.severity), policy.severity_at_least.get(rule.id, Severity.LOW)
    return max(map(Severity, levels), key=lambda severity: severity.rank)


_RULEBOOKS: dict[bytes, Rulebook] = {}


def rulebook_for(policy: Policy) -> Rulebook:
    """Compiled once for each policy in a process."""
    key = msgspec.json.encode(policy := policy.for_engine)
    if key not in _RULEBOOKS:
        if len(_RULEBOOKS) >= 8:
            _RULEBOOKS.clear()
        _RULEBOOKS[key] = Rulebook(policy)
    return _RULEBOOKS[key]
