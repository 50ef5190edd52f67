"""Verifies a certificate, and reports what it does not cover."""

import json
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from auditskill.errors import AuditError
from auditskill.judge.limits import denial_among, denial_of
from auditskill.load.model import Skill
from auditskill.policy import Policy
from auditskill.report import AcceptedFinding, Certificate, Severity, Verdict
from auditskill.runner.runner import Runner
from auditskill.support.sanitize import visible
from auditskill.trust.certificates import listing_of, without_acceptances
from auditskill.trust.keys import PublicKey, timestamp
from auditskill.trust.lock import findings_in_git
from auditskill.trust.revocations import Revocation
from auditskill.trust.signatures import is_signed_by

Fields = Mapping[str, Any]
Status = Literal[
    "valid", "not_a_certificate", "forged", "unknown_key", "revoked", "expired", "report_altered", "changed_files",
    "document_only", "not_good_enough", "denied",
]  # fmt: skip
_ERRORS: dict[Status, str] = {
    "not_a_certificate": "It lacks the fields of one.",
    "forged": "The signature does not match: the certificate was forged or altered.",
    "unknown_key": "The certificate was signed with an unknown key.",
    "revoked": "The key that signed the certificate has been revoked.",
    "expired": "The certificate has expired; audit the skill again.",
    "report_altered": "The report around the certificate was edited: it does not say what was signed.",
    "changed_files": "The skill's files have changed since they were audited.",
    "document_only": "The certificate covers only a document, so it cannot vouch for a folder.",
}
_IN_A_REPORT = {
    "overall_score": "score",
    **{key: key for key in ("verdict", "skill_name", "skill_hash", "bundle_hash")},
}
_MAX_CHANGES = 50
_FIELDS_OF_A_FORGERY = 3  # With fewer of a certificate's fields, an object is something else.


class Presented(NamedTuple):
    certificate: dict[str, Any]
    report: Fields | None = None  # The report that contained the certificate


class Trust(NamedTuple):
    """What the verifier goes by."""

    keys: Sequence[PublicKey]
    revoked: Sequence[Revocation]
    policy: Policy  # For its `denied_skills`


class Verification(msgspec.Struct, frozen=True):
    """Nothing of a certificate is repeated here unless our own signature vouches for it."""

    valid: bool
    status: Status
    signature_valid: bool
    expired: bool
    error: str | None
    certificate_id: str | None
    verdict: str | None = None
    score: int | None = None
    verdict_without_acceptances: str | None = None
    accepted_findings: tuple[AcceptedFinding, ...] | None = None
    excluded: tuple[str, ...] | None = None
    eased: tuple[str, ...] | None = None
    files_unread: int | None = None
    unread: tuple[str, ...] | None = None  # The first of them; schema "1" names none
    default_policy: bool | None = None
    document_only: bool | None = None
    changed_files: tuple[str, ...] = ()
    revocation: Revocation | None = None  # If this one certificate was taken back


def certificate_in(text: str) -> Presented:
    return presented(_parsed(text))


def certificates_in(text: str) -> list[Presented]:
    """All the certificates in a text. The report of a plugin, or of a folder of skills, holds one for each part."""
    if len(lines := text.strip().splitlines()) > 1 and all(line.startswith("{") for line in lines):  # JSON Lines
        return [presented(_parsed(line)) for line in lines]
    found = _parsed(text)
    results = found.get("results") if isinstance(found, dict) and found.keys() <= {"results", "summary"} else None
    return list(map(presented, results)) if isinstance(results, list) and results else [presented(found)]


def _parsed(text: str) -> object:
    """Parse JSON, refusing a repeated key, since parsers disagree on which value wins."""
    try:
        return json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise AuditError("not a certificate: it is not JSON, or a key is repeated in it") from error


def presented(found: object) -> Presented:
    """A bare certificate, or the one in a report."""
    if isinstance(found, dict) and "signature" not in found:
        results = found.get("results", [found])
        if not isinstance(results, list) or len(results) != 1 or not isinstance(report := results[0], dict):
            raise AuditError("not a certificate: give one certificate, or the report of one skill")
        if "security" in report and not report.get("certificate"):
            raise AuditError("this report is not signed; audit with --certify")
        if isinstance(found := report.get("certificate", report), dict) and found is not report:
            return Presented(found, report)
    if not isinstance(found, dict):
        raise AuditError("not a certificate: it is not a JSON object")
    return Presented(found)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def verify(given: Presented, trust: Trust, skill: Skill | None = None) -> Verification:
    (fields, report), keys = given, trust.keys
    signers = [key for key in keys if is_signed_by(fields, key)]
    expired = bool(signers) and str(fields.get("valid_until", "")) <= timestamp(datetime.now(UTC))
    status: Status = "valid"
    changes: tuple[str, ...] = ()
    revocation = next((each for each in trust.revoked if each.certificate_id == fields.get("certificate_id")), None)
    if not signers and len(fields.keys() & Certificate.__struct_fields__) < _FIELDS_OF_A_FORGERY:
        status = "not_a_certificate"
    elif not signers:
        names_a_stranger = "public_key_id" in fields and all(key.key_id != fields["public_key_id"] for key in keys)
        status = "unknown_key" if names_a_stranger else "forged"
    elif any(key.status == "revoked" for key in signers):
        status = "revoked"
    elif revocation:
        error = f"The certificate was revoked on {revocation.revoked_at[:10]}: {revocation.reason}"
        result = Verification(False, "revoked", True, expired, visible(error), revocation.certificate_id)
        return replace(result, revocation=revocation)
    elif denial := _denial_of(fields, skill, trust.policy):
        return Verification(False, "denied", True, expired, denial, fields.get("certificate_id"))
    elif expired:
        status = "expired"
    elif report and any(report.get(key, fields.get(own)) != fields.get(own) for key, own in _IN_A_REPORT.items()):
        status = "report_altered"
    elif skill and fields.get("document_only", True) and not skill.document_only and not skill.command_name:
        status = "document_only"
    elif skill and (changes := tuple(_changes(fields, skill))[:_MAX_CHANGES]):
        status = "changed_files"
    known_id = fields.get("certificate_id") if signers and status != "revoked" else None
    result = Verification(status == "valid", status, bool(signers), expired, _ERRORS.get(status), known_id)
    return _with_what_it_says(result, fields) if result.valid else replace(result, changed_files=changes)


def _denial_of(fields: Fields, skill: Skill | None, policy: Policy) -> str | None:
    hashes = str(fields.get("bundle_hash")), str(fields.get("skill_hash"))
    denial = denial_among(policy, hashes, (fields.get("skill_name") or "",), []) or (skill and denial_of(skill, policy))
    return f"The policy denies this skill: {denial}" if denial else None


def _with_what_it_says(result: Verification, fields: Fields) -> Verification:
    accepted = msgspec.convert(fields.get("accepted_findings", ()), tuple[AcceptedFinding, ...])
    is_default = fields.get("policy_hash") == Policy().hash
    is_untold = fields.get("schema_version") == "1" and not is_default
    return replace(
        result,
        verdict=fields["verdict"],
        score=fields.get("score"),
        verdict_without_acceptances=without_acceptances(
            Verdict(fields["verdict"]), [each.severity for each in accepted]
        ),
        accepted_findings=accepted,
        excluded=tuple(fields.get("excluded", ())),
        eased=("not recorded",) if is_untold else tuple(fields.get("eased", ())),
        files_unread=fields.get("files_unread", 0),
        unread=tuple(fields.get("unread", ())),
        default_policy=is_default,
        document_only=fields.get("document_only", True),
    )


def held_to(
    result: Verification, fields: Fields, *, worst: Verdict | None, pure: bool, policy: Policy | None
) -> Verification:
    """Fail a valid certificate that misses the caller's requirements. `pure` forbids accepting, excluding or easing."""
    unmet = {
        f"Its verdict is {result.verdict}.": result.valid and worst and Verdict(fields["verdict"]).rank > worst.rank,
        "Findings were accepted, or paths left out.": pure and (result.accepted_findings or result.excluded),
        "Its policy eased the rules.": pure and result.eased,
        "It was made under another policy.": policy and fields.get("policy_hash") != policy.hash,
    }
    error = " ".join(reason for reason, applies in unmet.items() if applies)
    return replace(result, valid=False, status="not_good_enough", error=error) if result.valid and error else result


def _changes(fields: Fields, skill: Skill) -> Iterator[str]:
    is_document_same = fields.get("skill_hash") == skill.skill_hash
    if fields.get("document_only", True):
        yield from [f"changed {skill.entry}"] * (not is_document_same)
    elif fields.get("bundle_hash") == skill.bundle_hash:
        yield from ["changed .git/"] * _spoilt_by_git(fields, skill)
    elif listed := fields.get("files"):
        now = listing_of(skill, by_folder=any(line.endswith("/") for line in listed))
        before, after = (dict(line.split(" ", 1)[::-1] for line in lines) for lines in (listed, now))
        paths = [path for path in sorted({*before, *after}) if before.get(path) != after.get(path)]
        yield from (
            f"{'added' if path not in before else 'changed' if path in after else 'removed'} {path}" for path in paths
        )
        yield from ["changed a file's name"] * (not paths)
    else:
        yield f"changed a file other than {skill.entry}" if is_document_same else f"changed {skill.entry}"


def _spoilt_by_git(fields: Fields, skill: Skill) -> bool:
    """Whether a clone's `.git`, which no hash covers, holds a blocking finding that voids a passing certificate."""
    if not skill.incidental or Verdict(fields["verdict"]).blocked:
        return False
    accepted = {each["fingerprint"] for each in fields["accepted_findings"]}
    with Runner(Policy(), fork=False) as runner:
        found = findings_in_git(runner.audit(skill, complete=True))
    return any(each.severity.rank >= Severity.HIGH.rank and each.fingerprint not in accepted for each in found)
