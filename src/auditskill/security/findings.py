"""From matches to findings: how severe each is in its context, where it is, and what may be shown of it."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from auditskill.plain import plain_path, visible
from auditskill.policy import Policy
from auditskill.report import Context, Evidence, Finding, Severity, Step
from auditskill.security.evaluator import Match
from auditskill.security.facts.model import KINDS, Fact, Site
from auditskill.security.rulebook import Rule, holds
from auditskill.security.tables.secrets import mask_secrets
from auditskill.skill.model import Skill

MAX_LISTED = 20
_EXCERPT_MARGIN = 60
_LONGEST_MARK = 160
_IDENTITY_MARGIN = 200
_WITH_SUBJECT = {
    **dict.fromkeys(("secret.read", "data.read", "file.read"), "reads"),
    "net.send": "sends it to",
    "net.fetch": "downloads from",
    "fs.write": "writes it to",
}


class Judged(NamedTuple):
    match: Match
    severity: Severity
    context: Context
    alike: list[Match]  # Every match of the rule on the same line.


def base_severity(rule: Rule, policy: Policy) -> Severity:
    return Severity(policy.severity.get(rule.id, rule.severity))


def judge(
    rule: Rule, matches: list[Match], policy: Policy, is_mention: Callable[[Fact], bool], room: int
) -> tuple[list[Judged], int]:
    """The `room` worst matches, one for each line, and how many more there are."""
    base = base_severity(rule, policy)
    ceilings = sorted(
        ((_ceiling(rule, match, base, policy), match) for match in matches), key=lambda pair: -pair[0].rank
    )
    worst: dict[object, Judged] = {}
    settled = 0
    for severity, match in ceilings:
        site = _outermost(match.fact.site)
        line = site.document, site.document.line_at(site.start)
        known = worst.get(line)
        alike = known.alike if known else []
        alike.append(match)
        if known and known.severity.rank >= severity.rank:
            continue
        context: Context = "operational"
        # Once the list is full of findings that stand, the rest are only counted.
        if settled < room and severity is not Severity.LOW and not rule.literal and is_mention(match.fact):
            context = "descriptive_documentation" if "prose" in match.traits else "code_example"
            severity = severity if policy.strict else Severity.LOW
        if not known or severity.rank > known.severity.rank:
            worst[line] = Judged(match, severity, context, alike)
            settled += context == "operational"
    ranked = sorted(worst.values(), key=lambda judged: -judged.severity.rank)
    return ranked[:room], max(len(ranked) - room, 0)


def _ceiling(rule: Rule, match: Match, base: Severity, policy: Policy) -> Severity:
    if policy.strict:
        return base
    ceilings = [base, match.ceiling or base]
    ceilings += [
        level for level, conditions in rule.lower.items() if any(holds(each, match.traits) for each in conditions)
    ]
    unrun = "idle" in match.traits and match.traits.isdisjoint({"drop", "address", "encoded", "smuggled"})
    if match.confidence == "low" or unrun:
        ceilings.append(Severity.MEDIUM)
    return min(ceilings, key=lambda severity: severity.rank)


def to_findings(rule: Rule, listed: list[Judged], policy: Policy, skill: Skill, *, evidence: bool) -> list[Finding]:
    findings, seen = [], Counter[str]()
    for match, severity, context, alike in sorted(listed, key=lambda judged: _outermost(judged.match.fact.site).start):
        place = _step(match.fact, evidence)
        related = [_step(fact, evidence) for fact in dict.fromkeys(match.chain)]
        facts = {fact for each in alike for fact in each.chain or (each.fact,)}
        identity = "\0".join([rule.id, context, *sorted({_identity(fact, skill) for fact in facts})])
        seen[identity] += 1
        hidden = " It is in hidden or encoded text." if match.fact.site.document.origin else ""
        findings.append(
            Finding(
                rule_id=rule.id,
                severity=severity,
                original_severity=base_severity(rule, policy),
                confidence="low" if "idle" in match.traits else match.confidence,
                category=rule.category,
                context=context,
                detail=rule.summary + _particulars(match, related) + hidden,
                file=place.file,
                line=place.line,
                column=place.column,
                end_line=place.end_line,
                end_column=place.end_column,
                fingerprint=hashlib.sha256(f"{identity}\0{seen[identity]}".encode(errors="replace")).hexdigest()[:16],
                related=tuple(related),
                evidence=place.evidence,
            )
        )
    return findings


def _identity(fact: Fact, skill: Skill) -> str:
    """The lines that matched and their file, but not their numbers: a fingerprint survives edits elsewhere."""
    document, start, end, _ = fact.site
    if "unread" in fact.traits:  # It has no lines, so all of it counts. Python rewrites its own bytecode.
        path = document.path.partition("!/")[0]
        digest = (
            "" if "timestamp" in fact.traits else skill.bundle_hash if path == skill.entry else skill.digest_of(path)
        )
        return f"{document.path} {fact.subject} {digest}"
    start = max(document.line_at(start)[0], start - _IDENTITY_MARGIN)
    end = min(document.line_at(max(end - 1, start))[1], end + _IDENTITY_MARGIN)
    # A raw subject names a temporary file by its offset. An address may be set on a line that did not match.
    subjects = fact.plain_subject, *sorted({re.sub(r"\0\d*", "*", address) for address in fact.addresses})
    return " ".join([document.path, *subjects, *document.data[start:end].decode(errors="replace").split()])


def _particulars(match: Match, related: list[Step]) -> str:
    if match.fact.kind == "file.flaw" and match.fact.subject:
        return f" Cause: {match.fact.subject}."
    if not related or not match.fact.inputs:
        return ""
    told = ", ".join(f"{step.detail} ({step.file}:{step.line})" for step in related)
    return f" It {told}."


def _describe(fact: Fact) -> str:
    verb = _WITH_SUBJECT.get(fact.kind)
    return f"{verb} {fact.plain_subject}" if verb and fact.subject else KINDS.get(fact.kind, "matches here")


def _outermost(site: Site) -> Site:
    """Decoded text has no place of its own; it is reported where it was hidden."""
    while site.document.origin:
        site = Site(*site.document.origin)
    return site


def _step(fact: Fact, evidence: bool) -> Step:
    document, start, end, _ = _outermost(fact.site)
    first, last = document.position(start), document.position(max(end, start))
    excerpt = _excerpt(fact.site) if evidence and document.text else None
    place = first.line + 1, first.column + 1, last.line + 1, last.column + 1
    return Step(_describe(fact), plain_path(document.path), *place, excerpt)


def _excerpt(site: Site) -> Evidence:
    first, last = site.document.position(site.start), site.document.position(site.end)
    line = site.document.lines[first.line]
    end = min(last.column if last.line == first.line else len(line), first.column + _LONGEST_MARK)
    # Masked with a wide margin before cutting, so that the cut cannot leave half of a secret unrecognised.
    offset = max(first.column - 1024, 0)
    line = mask_secrets(line[offset : end + 1024]).replace("\t", " ")
    start, end = first.column - offset, end - offset
    before, after = line[:start].lstrip(), line[end:].rstrip()
    before = visible("…" + before[-_EXCERPT_MARGIN:] if len(before) > _EXCERPT_MARGIN else before)
    after = visible(after[:_EXCERPT_MARGIN] + "…" if len(after) > _EXCERPT_MARGIN else after)
    marked = visible(line[start:end])[: 2 * _LONGEST_MARK]
    return Evidence(before + marked + after, len(before), len(before) + len(marked))
