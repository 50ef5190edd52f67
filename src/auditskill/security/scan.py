"""The security module: inventory, then facts, then rules."""

from typing import NamedTuple

from msgspec.structs import replace

from auditskill.plain import plain_name, plain_path
from auditskill.report import Capabilities, Coverage, Finding, Security, Unread
from auditskill.security import capabilities, findings
from auditskill.security.acceptance import Acceptances
from auditskill.security.evaluator import Evaluator
from auditskill.security.facts.characters import read_characters
from auditskill.security.facts.code import snippets
from auditskill.security.facts.code.machine import Machine
from auditskill.security.facts.config import read_config
from auditskill.security.facts.declared import read_declarations
from auditskill.security.facts.ledger import Ledger
from auditskill.security.facts.model import Fact, Site
from auditskill.security.facts.prose.passages import Passages
from auditskill.security.inventory import Inventory
from auditskill.security.mentions import is_mention
from auditskill.security.rulebook import Rulebook
from auditskill.security.tables.hosts import classify
from auditskill.security.tables.secrets import looks_live, secret_spans
from auditskill.skill.manifest import Manifest
from auditskill.skill.model import Skill
from auditskill.skill.views import Document
from auditskill.verdict import security_score
from auditskill.work import OverworkError, metered

_MAX_MENTIONS = 3_000
_COMPLETE = 5_000


class Scan(NamedTuple):
    security: Security
    capabilities: Capabilities
    coverage: Coverage


def scan(skill: Skill, manifest: Manifest, rulebook: Rulebook, *, evidence: bool, complete: bool) -> Scan:
    """`complete` lifts the caps on lists, for callers that compare or accept what is in them."""
    ledger = Ledger(rulebook.trusted_hosts)
    inventory = Inventory(skill, manifest.document, ledger)
    try:
        inventory.take(skill)
        read_declarations(ledger, manifest, document_only=skill.document_only)
        _extract(ledger, inventory, rulebook)
    except OverworkError:  # What was found up to here still counts.
        ledger.leave_unread(skill.entry, "the skill holds more than one audit reads")
    with metered(None):
        return _conclude(skill, manifest, rulebook, inventory, evidence, complete)


def _conclude(
    skill: Skill, manifest: Manifest, rulebook: Rulebook, inventory: Inventory, evidence: bool, complete: bool
) -> Scan:
    ledger = inventory.ledger
    evaluator = Evaluator(rulebook, ledger, manifest.name, classify(manifest.base_url or "").name)
    unread = tuple(Unread(plain_path(path), reason) for path, reason in sorted(ledger.unread.items()))
    coverage = Coverage(inventory.analysed, inventory.inert, unread, skill.document_only)
    acceptances = Acceptances(rulebook.policy, skill, plain_name(manifest.name))
    room = (_COMPLETE if complete else findings.MAX_LISTED) + len(acceptances.by_fingerprint)
    security = _apply_rules(rulebook, evaluator, skill, acceptances, room, evidence)
    return Scan(security, capabilities.summarise(ledger, None if complete else capabilities.MAX_LISTED), coverage)


def _extract(ledger: Ledger, inventory: Inventory, rulebook: Rulebook) -> None:
    documents = [*inventory.files.values(), *inventory.payloads]
    machine = Machine(ledger, inventory.files, rulebook.command_patterns)
    for document in documents:
        read_config(machine, document)
        snippets.read_code(machine, document)
    for document in documents:
        snippets.read_loose_commands(machine, document)
        rulebook.prose.read(ledger, Passages(document))
        read_characters(ledger, document)
        _read_text(ledger, document, rulebook)
    snippets.read_assembled(machine)
    started = {fact.site.document for kind in rulebook.wants_support for fact in ledger.by_kind.get(kind, ())}
    for document in filter(started.__contains__, documents):
        rulebook.supporting_prose.read(ledger, Passages(document))
    ledger.follow_files()


def _read_text(ledger: Ledger, document: Document, rulebook: Rulebook) -> None:
    for index in rulebook.text_patterns.matching(document.data):
        for start, end in rulebook.text_patterns.patterns[index].spans(document.data):
            ledger.add(f"text:{index}", Site(document, start, end))
    for kind, start, end in secret_spans(document.data):
        if looks_live(document.data[start:end]):
            ledger.add("secret.literal", Site(document, start, end), kind)


def _apply_rules(
    rulebook: Rulebook, evaluator: Evaluator, skill: Skill, acceptances: Acceptances, room: int, evidence: bool
) -> Security:
    passages: dict[Document, Passages] = {}

    checks = iter(range(_MAX_MENTIONS))

    def mentions(fact: Fact) -> bool:
        document = fact.site.document
        if next(checks, None) is None:  # The rest stand as they are.
            return False
        return is_mention(fact, passages.get(document) or passages.setdefault(document, Passages(document)))

    listed: list[Finding] = []
    omitted = 0
    for rule, matches in evaluator.matches():
        for with_folder, group in acceptances.by_folder(matches).items():
            judged, more = findings.judge(rule, group, rulebook.policy, mentions, room)
            omitted += more
            for finding in findings.to_findings(rule, judged, rulebook.policy, skill, evidence=evidence):
                accepted = with_folder or acceptances.of_finding(finding.fingerprint, finding.severity)
                listed.append(replace(finding, accepted=accepted) if accepted else finding)
    listed.sort(key=_worst_first)
    counted = [finding for finding in listed if not finding.accepted]
    return Security(
        score=security_score({finding.rule_id: finding.severity for finding in reversed(counted)}.values()),
        risk_level=counted[0].severity.value if counted else "none",
        rules_checked=len(rulebook.rules),
        rules_triggered=len({finding.rule_id for finding in listed}),
        findings=tuple(listed),
        findings_omitted=omitted,
    )


def _worst_first(finding: Finding) -> tuple[object, ...]:
    return bool(finding.accepted), -finding.severity.rank, finding.file, finding.line, finding.column, finding.rule_id
