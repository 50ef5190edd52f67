"""Whether a policy's limits rule something out, and the sentence that says so."""

from contextlib import suppress
from fnmatch import fnmatchcase

from auditskill.catalogue.packages import canonical_name
from auditskill.errors import AuditError
from auditskill.judge.examination import Subject
from auditskill.load.model import Skill
from auditskill.load.origins import comparable, sources_of
from auditskill.policy import Policy, allows
from auditskill.report import Finding, Report
from auditskill.support.budget import OutOfWorkError, metered
from auditskill.support.sanitize import plain_name, visible

BREACH = "SEC-071"
_DENIED = "`denied_skills` lists"


def breach_of(subject: Subject, policy: Policy, skill: Skill, report: Report) -> str | None:
    match subject.key:
        case "allowed_hosts" if policy.allowed_hosts is not None:
            if not subject.name:
                return "`allowed_hosts` cannot be held to an address that is decoded as it runs."
            if not all(allows(policy.allowed_hosts, each) for each in subject.addresses):
                return f"`allowed_hosts` does not list {subject.shown}."
        case "denied_capabilities" if subject.name in policy.denied_capabilities:
            return f"`denied_capabilities` lists {subject.name}."
        case "denied_packages" if any(_names_package(entry, subject) for entry in policy.denied_packages):
            return f"`denied_packages` lists {subject.shown}."
        case "max_tokens" if policy.max_tokens and report.context_cost.on_load > policy.max_tokens:
            return f"`max_tokens` is {policy.max_tokens:,}, and it loads {report.context_cost.on_load:,}."
        case "require_certificate" if skill.uncertified:
            return "`require_certificate` asks for one that is in date; give it with `auditskill add --certificate`."
        case "denied_skills":
            return denial_of(skill, policy)
    return None


def _names_package(entry: str, package: Subject) -> bool:
    ecosystem, _, pattern = entry.lower().rpartition(":")
    is_named = fnmatchcase(package.name.lower(), canonical_name(package.ecosystem, pattern))
    return is_named and ecosystem in ("", package.ecosystem.lower())


def denial_of(skill: Skill, policy: Policy) -> str | None:
    if not (kinds := {entry.partition(":")[0] for entry in policy.denied_skills}):
        return None
    names, sources = _names_of(skill) if "name" in kinds else (), sources_of(skill) if "source" in kinds else []
    return denial_among(policy, (skill.bundle_hash, skill.skill_hash), names, sources)


def _names_of(skill: Skill) -> tuple[str, ...]:
    """Its name in full, which a report may shorten. An agent may also know the skill by its folder's name."""
    from auditskill.text.manifest import Manifest

    with suppress(AuditError, OutOfWorkError), metered():
        return " ".join(Manifest(skill).name.split()), skill.folder_name
    return skill.command_name, skill.folder_name


def denial_among(policy: Policy, hashes: tuple[str, ...], names: tuple[str, ...], sources: list[str]) -> str | None:
    for entry in policy.denied_skills:
        kind, _, wanted = entry.lower().partition(":")
        if kind == "name":  # A certificate shortens a long name, so the entry is also tried in that form.
            is_denied = any(
                fnmatchcase(each.lower(), wanted) or each == plain_name(entry[5:]) for each in names if each
            )
        elif kind == "source":
            is_denied = any(fnmatchcase(comparable(each) + "/", comparable(entry[7:]) + "/*") for each in sources)
        else:
            is_denied = entry.lower() in hashes
        if is_denied:
            return f"{_DENIED} {visible(entry)}."
    return None


def is_denial(finding: Finding) -> bool:
    """Nothing lifts such a finding: no acceptance, no lowered severity and no baseline."""
    return finding.rule_id == BREACH and _DENIED in finding.detail
