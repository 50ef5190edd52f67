"""The steps of an audit, from a skill's bytes to its report."""

import hashlib
import os
from functools import partial
from itertools import islice

import msgspec
from msgspec.structs import replace

from auditskill.catalogue.secrets import mask_secrets
from auditskill.errors import AuditError
from auditskill.extract.extraction import extract
from auditskill.judge.capabilities import MAX_LISTED, summarise
from auditskill.judge.dependencies import MAX_DEPENDENCIES, NOT_CHECKED, check_dependencies
from auditskill.judge.examination import Examination, Options
from auditskill.judge.exposures import exposures_of
from auditskill.judge.needs import needs_of
from auditskill.judge.packs import digest_of
from auditskill.judge.rulebook import rulebook_for
from auditskill.judge.ruling import decided, report_on, summed_up
from auditskill.judge.security import Judge
from auditskill.load import targets
from auditskill.load.model import Skill
from auditskill.policy import Policy, load_policy
from auditskill.quality import cost
from auditskill.quality.features import features_of
from auditskill.quality.metadata import check_metadata
from auditskill.quality.scope import check_scope
from auditskill.quality.structure import check_structure
from auditskill.report import Coverage, Issue, Liveness, Report, Severity, Verdict
from auditskill.support.budget import OutOfWorkError, metered
from auditskill.support.sanitize import noting_shortened, plain_name, visible
from auditskill.text.inventory import read_skill
from auditskill.text.manifest import Manifest

StrPath = str | os.PathLike[str]
_MAX_NAMES, _LONGEST_NAME = 500, 260
_NOT_PROBED = Liveness(None, (), 0, 0, 0, None, (), ())


def audit(path: StrPath, *, model: str | None = None, policy: StrPath | None = None, evidence: bool = False) -> Report:
    """Audit the one skill in a folder, file or archive.

    `model` narrows the prices to one model. `policy` is the path of a policy file, by default the operator's.
    `evidence` adds excerpts of the skill's own text, which are not safe to show to an agent.
    If settings or instructions beside the skill are blocked, the report is on the gravest of them.
    Raises AuditError if there is no skill there, or more than one.
    """
    rules, found = load_policy(policy), targets.main_first(targets.read_all(os.fspath(path)))
    reports = [audit_skill(skill, rules, model=model, evidence=evidence) for skill in found]
    return reports[targets.deciding([report.verdict for report in reports])]


def audit_text(text: str, *, model: str | None = None, policy: StrPath | None = None, evidence: bool = False) -> Report:
    """Audit the text of a SKILL.md by itself. The options are those of `audit`."""
    return audit_skill(targets.from_text("<text>", text), load_policy(policy), model=model, evidence=evidence)


def audit_skill(
    skill: Skill,
    policy: Policy,
    *,
    model: str | None = None,
    evidence: bool = False,
    complete: bool = False,
    with_needs: bool = False,
) -> Report:
    options = Options(model, evidence, complete, with_needs)
    return report_on(skill, policy, options, partial(examine, skill, policy.for_engine))


def examine(skill: Skill, policy: Policy, options: Options) -> Examination:
    if not options.evidence:
        return _examine(skill, policy, options)
    with noting_shortened() as shortened:
        examination = _examine(skill, policy, options)
    shown = msgspec.json.encode(examination).decode() if shortened else ""
    used = ((short, whole) for short, whole in islice(shortened.items(), _MAX_NAMES) if short in shown)
    names = {short: visible(mask_secrets(whole[:2000])[:_LONGEST_NAME]) for short, whole in used}
    return replace(examination, report=replace(examination.report, full_names=names))


def _examine(skill: Skill, policy: Policy, options: Options) -> Examination:
    if skill.failure:
        raise AuditError(skill.failure)
    model = options.model
    cost.check_model(model)
    rulebook = rulebook_for(policy)
    try:
        with metered():
            manifest = Manifest(skill)
            features = features_of(skill, manifest)
            metadata = check_metadata(skill, manifest, features)
            reading = read_skill(skill, manifest.document, policy.exclude)
            facts = extract(skill, reading, manifest, rulebook.questions)
    except OutOfWorkError as error:
        raise AuditError("too large to audit: the document holds more than one audit reads") from error
    tools = "\n".join(each.text for each in reading.descriptions).encode(errors="replace")
    context_cost = cost.context_cost(skill, manifest, features, model, tools, evidence=options.evidence)
    dependencies, advisories = check_dependencies(facts.ledger, None if options.complete else MAX_DEPENDENCIES)
    judge = Judge(skill, manifest, facts, rulebook, options)
    found, omitted = judge.findings()
    exposed = exposures_of(facts, skill, manifest.document, context_cost.on_load) if options.with_exposures else {}
    exposures = [judge.exposure(*each) for each in exposed.items()]
    capabilities, coverage = summarise(facts, None if options.complete else MAX_LISTED), judge.coverage(reading)
    structure = check_structure(manifest, features)
    scope = check_scope(manifest, features)
    if not manifest.needs_documentation:
        structure, metadata = (replace(structure, score=100, findings=()), replace(metadata, score=100, findings=()))
        scope = replace(scope, score=100, findings=(), recommendations=())

    notes = {"structure": structure.findings, "scope": scope.findings, "metadata": metadata.findings}
    notes["context_cost"] = (context_cost.recommendation,) * cost.is_bloated(context_cost)
    notes["coverage"] = skill.caveats
    report = Report(
        source="",
        skill_name=plain_name(manifest.name) or None,
        kind="api" if manifest.is_api else "instructions",
        mode="safe_static",
        skill_hash=skill.skill_hash,
        bundle_hash=skill.bundle_hash,
        ruleset_hash=rulebook.hash,
        verdict=Verdict.FAILS_BASIC_AUDIT,  # These three are decided with the policy.
        overall_score=0,
        security=summed_up([], omitted, len(rulebook.rules)),
        capabilities=capabilities,
        coverage=coverage,
        structure=structure,
        scope=scope,
        metadata=metadata,
        liveness=_NOT_PROBED,
        context_cost=context_cost,
        issues=tuple(Issue(Severity.LOW, each, module) for module, messages in notes.items() for each in messages),
        limitations=_limitations(coverage, bool(capabilities.packages or capabilities.hosts))
        + skill.caveats
        + _outside(skill)
        + (NOT_CHECKED,) * bool(dependencies and not advisories),
        worth_reading=judge.worth_reading(),
        component=skill.component,
        dependencies=dependencies,
        advisories=advisories,
        tool_descriptions=hashlib.sha256(tools).hexdigest()[:32] if tools else "",
    )
    named = (each.finding.rule_id for group in (found, *(each.found for each in exposures)) for each in group)
    summaries = {rule_id: rulebook.rules[rule_id].summary for rule_id in named}
    needs = needs_of(facts) if options.with_needs else None
    encoded = msgspec.json.encode(exposures).decode()
    return Examination(report, found, summaries, digest_of(rulebook.pack_files), encoded, needs)


def with_liveness(report: Report, liveness: Liveness, repo_reachable: bool | None) -> Report:
    """A static report, scored again with what the probes found."""
    probed = replace(
        report,
        mode="liveness",
        liveness=liveness,
        metadata=replace(report.metadata, repo_reachable=repo_reachable),
        issues=(*report.issues, *(Issue(Severity.LOW, message, "liveness") for message in liveness.findings)),
    )
    return decided(probed)


def _outside(skill: Skill) -> tuple[str, ...]:
    points_out = any(path.startswith("../") for path in skill.outside)
    return ("It uses files outside its folder. They were audited, but its hashes do not cover them.",) * points_out


def _limitations(coverage: Coverage, reaches_out: bool) -> tuple[str, ...]:
    limits = {
        "The skill was read, not run: a pass means that no red flag was found, which is no guarantee.": True,
        "Only the document was given, so any scripts beside it were not seen.": coverage.document_only,
        "What its hosts serve and what its packages contain was not examined.": reaches_out,
        "Some files could not be read; see coverage.": bool(coverage.unread),
        f"The policy left these out: {', '.join(coverage.excluded)}.": bool(coverage.excluded),
    }
    return tuple(limit for limit, applies in limits.items() if applies)
