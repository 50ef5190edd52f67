"""Finds where a rule's matchers hold among a skill's facts."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from auditskill.report import Confidence, Severity
from auditskill.security.facts.ledger import Ledger
from auditskill.security.facts.model import Fact, Trail, Traits
from auditskill.security.rulebook import Matcher, Rule, Rulebook, Scope, holds
from auditskill.security.tables.hosts import is_within, site_of
from auditskill.security.tables.secrets import model_providers

_REACH: dict[Scope, int] = {"statement": 0, "passage": 400}
_CONFIDENCE: dict[Scope, Confidence] = {"statement": "high", "passage": "medium", "section": "medium", "file": "medium"}
# These say how a source was worded, which tells nothing of the sink.
_WORDING = frozenset({"idle", "denied", "described", "inline", "prose", "code"})
_GENERIC = frozenset(
    "api key token secret access auth password pass bearer client app my your the bot user admin".split()
)


class Match(NamedTuple):
    fact: Fact  # Where it is reported.
    chain: tuple[Fact, ...]  # Every place, in order, when there are several.
    traits: Traits
    confidence: Confidence
    ceiling: Severity | None = None


class Evaluator:
    def __init__(self, rulebook: Rulebook, ledger: Ledger, skill_name: str, base_host: str) -> None:
        self.rulebook = rulebook
        self.facts = ledger.by_kind
        self.name_words = set(re.findall(r"[a-z0-9]{4,}", skill_name.lower()))
        self.base_site = site_of(base_host) if base_host else None
        self._by_flow: dict[str, list[Match]] = {}  # Several rules ask about the same flow.

    def matches(self) -> Iterator[tuple[Rule, list[Match]]]:
        """Each rule that holds somewhere."""
        for rule_id, matchers in self.rulebook.triggered_by(self.facts).items():
            rule = self.rulebook.rules[rule_id]
            found = [match for matcher in matchers for match in self._matches(matcher)]
            if kept := [match for match in found if not (rule.unless and holds(rule.unless, match.traits))]:
                yield rule, kept

    def _matches(self, matcher: Matcher) -> list[Match]:
        if matcher.flow:
            if matcher.flow not in self._by_flow:
                self._by_flow[matcher.flow] = list(self._flows(*matcher.flow.split(" -> ")))
            found = self._by_flow[matcher.flow]
        elif matcher.all:
            found = list(self._together(matcher))
        elif matcher.any:
            found = [match for inner in matcher.any for match in self._matches(inner)]
        elif facts := self.facts.get(self.rulebook.kind_of(matcher)):
            found = [self._single(fact) for fact in facts if holds(matcher.when, fact.traits)]
        else:
            return []
        kept = [match for match in found if holds(matcher.when, match.traits)]
        if matcher.without and kept:
            excuses = _Neighbours(self._matches(matcher.without), matcher.within)
            kept = [match for match in kept if not excuses.near(match)]
        return [match._replace(ceiling=matcher.severity) for match in kept] if matcher.severity else kept

    def _single(self, fact: Fact) -> Match:
        if "prose" not in fact.traits:
            return Match(fact, (), fact.traits, "high")
        return Match(fact, (), fact.traits | {"own"} if self._is_own(fact) else fact.traits, "medium")

    def _is_own(self, fact: Fact) -> bool:
        """Whether the host that a fact names is the skill's base URL, or bears the skill's name."""
        site = site_of(fact.subject)
        return bool(site) and (site == self.base_site or any(word in site for word in self.name_words))

    def _flows(self, source_kind: str, sink_kind: str) -> Iterator[Match]:
        for sink in self.facts.get(sink_kind, ()):
            for trail in sink.inputs:
                if trail.source.kind == source_kind:
                    traits = sink.traits | trail.traits | (trail.source.traits - _WORDING) | self._standing(trail, sink)
                    yield Match(sink, (trail.source, *trail.steps, sink), traits, "high")

    def _standing(self, trail: Trail, sink: Fact) -> set[str]:
        """Whether a host is the skill's own, and whether a secret is going where it belongs."""
        if sink.kind != "net.send":
            return set()
        source, host = trail.source, sink.subject
        own = self._is_own(sink)
        if "trusted" in sink.traits:
            rightful = bool(trail.traits & {"auth", "in-url"})
        elif source.issuers:
            rightful = is_within(host, source.issuers) and bool(
                trail.traits & {"auth", "in-url"} or "prose" in sink.traits
            )
        elif source.issuers is None and source.traits & {"key", "credentials"}:
            words = (
                set(re.findall(r"[a-z0-9]{2,}", source.subject.lower())) - _GENERIC if "_" in source.subject else set()
            )
            named = any(word in re.sub("[.-]", "", host) for word in words)
            rightful = named or ("auth" in trail.traits and (own or not words)) or (own and "key" in source.traits)
        else:
            rightful = False
        standing = {"own": own, "rightful": rightful, "known-service": is_within(host, model_providers())}
        return {trait for trait, applies in standing.items() if applies}

    def _together(self, matcher: Matcher) -> Iterator[Match]:
        """Each match of the first matcher that has a match of every other one near it."""
        anchors = self._matches(matcher.all[0])
        others = [_Neighbours(self._matches(inner), matcher.within) for inner in matcher.all[1:]] if anchors else []
        for anchor in anchors:
            near = [match for neighbours in others if (match := neighbours.near(anchor))]
            if len(near) == len(others):
                chain = tuple(fact for match in (anchor, *near) for fact in match.chain or (match.fact,))
                yield Match(anchor.fact, chain, anchor.traits, _CONFIDENCE.get(matcher.within, "low"))


class _Neighbours:
    def __init__(self, matches: list[Match], scope: Scope) -> None:
        self.scope = scope
        self.groups: dict[Hashable, list[Match]] = defaultdict(list)
        for match in sorted(matches, key=_start):
            if "denied" not in match.traits:
                self.groups[self._group(match)].append(match)

    def _group(self, match: Match) -> Hashable:
        document, start, _, _ = match.fact.site
        if self.scope == "section":
            return document, document.outline.heading_at(start)
        return None if self.scope == "skill" else document

    def near(self, anchor: Match) -> Match | None:
        group, site = self.groups.get(self._group(anchor), []), anchor.fact.site
        index = bisect_left(group, site.start, key=_start)
        for match in sorted(group[max(index - 2, 0) : index + 2], key=lambda match: abs(_start(match) - site.start)):
            other = match.fact.site
            distance = max(other.start - site.end, site.start - other.end)
            same_line = self.scope == "statement" and site.document.line_at(site.start) == site.document.line_at(
                other.start
            )
            if match.fact is not anchor.fact and (same_line or distance <= _REACH.get(self.scope, distance)):
                return match
        return None


def _start(match: Match) -> int:
    return match.fact.site.start
