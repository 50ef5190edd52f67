import sys
from pathlib import Path
from typing import BinaryIO

import click

from auditskill.batch import read_one
from auditskill.cli.shared import json_option, say
from auditskill.formats.data import as_json
from auditskill.storage import decode_text, read_as
from auditskill.trust import certificates, keys


@click.command("verify")
@click.argument("certificate", type=click.File("rb"), metavar="CERT")
@click.option(
    "--keys",
    "key_file",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Trust these keys, as /.well-known/auditskill-keys serves them. [default: this machine's]",
)
@click.option("--skill", metavar="PATH", help="Also check that this skill has the very files that were audited.")
@json_option
def command(certificate: BinaryIO, key_file: Path | None, skill: str | None, form: str) -> None:
    """Check a certificate, offline.

    CERT is a certificate, a JSON report that holds one, or - for standard input.
    Exits 0 if it is valid, whatever its verdict, and 1 if it is not.

    \b
    Examples:
      auditskill verify report.json --skill my-skill
      auditskill verify seal.json --keys service-keys.json
    """
    fields = certificates.certificate_in(decode_text(certificate.read(64 << 20)))
    trusted = read_as(key_file, "keys", keys.KeySet).keys if key_file else keys.known_keys()
    result = certificates.verify(fields, trusted, read_one(skill) if skill else None)
    if form == "json":
        say(as_json(result))
    elif result.valid:
        files = "The files match." if skill else "No files were compared; --skill does that."
        say(
            click.style("valid", bold=True)
            + f": {result.verdict}, {result.score}/100, until {fields['valid_until'][:10]}. {files}"
        )
    else:
        advice = " Give the signer's keys with --keys." * (result.status == "unknown_key")
        say(click.style(result.status.replace("_", " "), fg="red", bold=True) + f": {result.error}{advice}")
    sys.exit(int(not result.valid))
