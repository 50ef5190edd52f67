"""Signing a report, and checking a certificate: Ed25519 over RFC 8785 JSON."""

import base64
import json
import secrets
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

import msgspec
import rfc8785
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec.structs import replace

from auditskill.errors import AuditError
from auditskill.examiner import Examiner
from auditskill.policy import Policy
from auditskill.report import AcceptedFinding, Certificate, Report, Severity, Verdict
from auditskill.skill.model import Skill
from auditskill.trust.keys import PublicKey, Signer, timestamp
from auditskill.trust.lock import findings_in_git
from auditskill.verdict import WEIGHTS
from auditskill.version import __version__

VALIDITY = timedelta(days=7)
CHECK_PASSES, CHECK_WARNS = 80, 50
_PREFIX = "ed25519:"

Status = Literal["valid", "forged", "unknown_key", "revoked", "expired", "changed_files", "document_only"]
_ERRORS: dict[Status, str] = {
    "forged": "The signature does not match: the certificate was forged or altered.",
    "unknown_key": "The certificate was signed with an unknown key.",
    "revoked": "The key that signed the certificate has been revoked.",
    "expired": "The certificate has expired; audit the skill again.",
    "changed_files": "The skill's files have changed since they were audited.",
    "document_only": "The certificate covers only a document, so it cannot vouch for a folder.",
}


class Verification(msgspec.Struct, frozen=True):
    """Nothing of a certificate is repeated here unless our own signature vouches for it."""

    valid: bool
    status: Status
    signature_valid: bool
    expired: bool
    error: str | None
    certificate_id: str | None
    verdict: str | None
    score: int | None


def certify(report: Report, signer: Signer, policy: Policy, now: datetime | None = None) -> Report:
    now = now or datetime.now(UTC)
    unsigned = Certificate(
        certificate_id="seal_" + secrets.token_hex(6),
        schema_version="1",
        service_version=__version__,
        ruleset_version=__version__,
        ruleset_hash=report.ruleset_hash,
        policy_hash=policy.hash,
        skill_name=report.skill_name,
        skill_hash=report.skill_hash,
        bundle_hash=report.bundle_hash,
        document_only=report.coverage.document_only,
        files_unread=len(report.coverage.unread),
        mode=report.mode,
        score=report.overall_score,
        verdict=report.verdict,
        checks={module: _check(getattr(report, module).score) for module in WEIGHTS},
        accepted_findings=tuple(
            AcceptedFinding(finding.rule_id, finding.severity, finding.fingerprint)
            for finding in report.security.findings
            if finding.accepted
        ),
        limitations=report.limitations,
        tested_at=timestamp(now),
        valid_until=timestamp(now + VALIDITY),
        public_key_id=signer.public.key_id,
        signature="",
    )
    signature = signer.private.sign(_signed_bytes(msgspec.to_builtins(unsigned)))
    return replace(
        report,
        audit_id="audit_" + secrets.token_hex(6),
        tested_at=unsigned.tested_at,
        cached=False,
        certificate_id=unsigned.certificate_id,
        certificate=replace(unsigned, signature=_PREFIX + base64.b64encode(signature).decode()),
    )


def _check(score: int | None) -> str:
    if score is None:
        return "not_tested"
    return "pass" if score >= CHECK_PASSES else "warning" if score >= CHECK_WARNS else "fail"


def _signed_bytes(fields: Mapping[str, Any]) -> bytes:
    return rfc8785.dumps({name: value for name, value in fields.items() if name != "signature"})


def certificate_in(text: str) -> dict[str, Any]:
    """A bare certificate, or the one in a report. A repeated key is refused, since parsers disagree on it."""
    try:
        found = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise AuditError("not a certificate: it is not JSON, or a key is repeated in it") from error
    if isinstance(found, dict) and "signature" not in found:
        results = found.get("results", [found])
        if not isinstance(results, list) or len(results) != 1 or not isinstance(results[0], dict):
            raise AuditError("not a certificate: give one certificate, or the report of one skill")
        if "security" in results[0] and not results[0].get("certificate"):
            raise AuditError("this report is not signed; audit with --certify")
        found = results[0].get("certificate", results[0])
    if not isinstance(found, dict):
        raise AuditError("not a certificate: it is not a JSON object")
    return found


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return fields


def verify(fields: Mapping[str, Any], keys: Sequence[PublicKey], skill: Skill | None = None) -> Verification:
    signers = [key for key in keys if _is_signed_by(fields, key)]
    expired = bool(signers) and str(fields.get("valid_until", "")) <= timestamp(datetime.now(UTC))
    status: Status = "valid"
    if not signers:
        names_a_stranger = "public_key_id" in fields and all(key.key_id != fields["public_key_id"] for key in keys)
        status = "unknown_key" if names_a_stranger else "forged"
    elif any(key.status == "revoked" for key in signers):
        status = "revoked"
    elif expired:
        status = "expired"
    elif skill and fields.get("document_only", True) and not skill.document_only:
        status = "document_only"
    elif skill and not _covers(fields, skill):
        status = "changed_files"
    vouched = fields if status == "valid" else {}
    return Verification(
        valid=status == "valid",
        status=status,
        signature_valid=bool(signers),
        expired=expired,
        error=_ERRORS.get(status),
        certificate_id=fields.get("certificate_id") if signers and status != "revoked" else None,
        verdict=vouched.get("verdict"),
        score=vouched.get("score"),
    )


def _covers(fields: Mapping[str, Any], skill: Skill) -> bool:
    if fields.get("document_only", True):
        return fields.get("skill_hash") == skill.skill_hash
    return fields.get("bundle_hash") == skill.bundle_hash and not _spoilt_by_git(fields, skill)


def _spoilt_by_git(fields: Mapping[str, Any], skill: Skill) -> bool:
    """No hash covers a clone's `.git`, so a pass holds only while nothing in there would block."""
    if not skill.incidental or Verdict(fields["verdict"]).blocked:
        return False
    accepted = {each["fingerprint"] for each in fields["accepted_findings"]}
    with Examiner(Policy(), fork=False) as examiner:
        found = findings_in_git(examiner.audit(skill, complete=True))
    return any(each.severity.rank >= Severity.HIGH.rank and each.fingerprint not in accepted for each in found)


def _is_signed_by(fields: Mapping[str, Any], key: PublicKey) -> bool:
    written = str(fields.get("signature"))
    try:
        signature = base64.b64decode(written.removeprefix(_PREFIX))
        Ed25519PublicKey.from_public_bytes(base64.b64decode(key.public_key)).verify(signature, _signed_bytes(fields))
    except (InvalidSignature, ValueError, RecursionError):
        return False
    return written == _PREFIX + base64.b64encode(signature).decode()  # Base64 has several spellings of one value.
