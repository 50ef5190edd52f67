from pathlib import Path

import click

from auditskill.cli.keys import everyones_trust
from auditskill.cli.shared import say
from auditskill.errors import AuditError
from auditskill.support.sanitize import plain_name, visible
from auditskill.support.storage import read_text
from auditskill.trust import revocations
from auditskill.trust.revocations import CERTIFICATE_ID, MAX_REASON
from auditskill.trust.verifying import Fields, certificates_in


@click.command("revoke")
@click.argument("certificate", metavar="CERT")
@click.option("--reason", required=True, metavar="TEXT", help="Why. Whoever verifies the certificate is shown this.")
def command(certificate: str, reason: str) -> None:
    """Take one certificate back. This cannot be undone.

    CERT is the certificate's id, or a file that holds it. With AUDITSKILL_DATABASE_URL set, the replicas learn of it.

    \b
    Example:
      auditskill revoke seal_3f9a1c0b77de --reason "Its installer was taken over"
    """
    if not 0 < len(reason := visible(" ".join(reason.split()))) <= MAX_REASON:
        raise click.UsageError(f"Give a --reason of at most {MAX_REASON} characters.")
    files = "its `bundle_hash`"
    if Path(certificate).is_file():
        fields = _only_certificate(Path(certificate))
        certificate, files = str(fields.get("certificate_id")), visible(str(fields.get("bundle_hash"))[:71])
    if not CERTIFICATE_ID.fullmatch(certificate := certificate.strip().lower()):
        raise AuditError("give a certificate's file, or its id: `seal_` and 12 hex digits")
    revoked = revocations.revoke(certificate, reason)
    everyones_trust()
    say(f"Revoked {revoked.certificate_id}: {revoked.reason}")
    say("Whoever verifies with a copy of your keys needs a new one: `auditskill keys list --format json`.")
    say(f"The same files can be certified again. To ban them, add {files} to `denied_skills` in the policy.")


def _only_certificate(path: Path) -> Fields:
    first, *others = found = [each.certificate for each in certificates_in(read_text(path, "certificate"))]
    if others:
        for fields in found:
            say("  ".join(plain_name(str(fields.get(key))) for key in ("certificate_id", "skill_name")))
        raise AuditError(f"this file holds {len(found)} certificates; give the id of each that is to be revoked")
    return first
