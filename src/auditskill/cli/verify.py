import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from auditskill.batch import read_one
from auditskill.cli.shared import json_option, say
from auditskill.formats.data import as_json
from auditskill.formats.text import plural
from auditskill.plain import visible
from auditskill.policy import load_policy
from auditskill.report import Verdict
from auditskill.storage import decode_text, read_as
from auditskill.trust import keys
from auditskill.trust.verifying import Fields, Verification, certificate_in, held_to, verify

_REQUIRED = {"pass": Verdict.PASS_BASIC_AUDIT, "warnings": Verdict.PASS_WITH_WARNINGS}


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
@click.option("--require", type=click.Choice(list(_REQUIRED)), help="The worst verdict that will do.")
@click.option("--no-acceptances", is_flag=True, help="Refuse it if any finding was accepted, or any path left out.")
@click.option("--policy", metavar="FILE", multiple=True, help="Refuse it unless it was made under this policy.")
@json_option
def command(
    certificate: BinaryIO,
    key_file: Path | None,
    skill: str | None,
    require: str | None,
    no_acceptances: bool,
    policy: tuple[str, ...],
    form: str,
) -> None:
    """Check a certificate, offline.

    CERT is a certificate, a JSON report that holds one, or - for standard input.
    Exits 0 if it is valid and meets what you require, and 1 if not. Without --require, any verdict will do.

    \b
    Examples:
      auditskill verify report.json --skill my-skill --require pass --no-acceptances
      auditskill verify seal.json --keys service-keys.json
    """
    given = certificate_in(decode_text(certificate.read(64 << 20)))
    trusted = read_as(key_file, "keys", keys.KeySet).keys if key_file else keys.known_keys()
    result = verify(given, trusted, read_one(skill) if skill else None)
    rules = load_policy(policy) if policy else None
    result = held_to(result, given.certificate, worst=_REQUIRED.get(require or ""), pure=no_acceptances, policy=rules)
    say(as_json(result) if form == "json" else "\n".join(_described(result, given.certificate, bool(skill))))
    sys.exit(int(not result.valid))


def _described(result: Verification, fields: Fields, has_files: bool) -> Iterator[str]:
    if result.valid:
        files = "The files match." if has_files else "No files were compared; --skill does that."
        caveat = (
            f" with {plural(len(result.accepted_findings), 'finding')} accepted" if result.accepted_findings else ""
        )
        until = fields["valid_until"][:10]
        yield (
            click.style("valid", bold=True) + f": {result.verdict}{caveat}, {result.score}/100, until {until}. {files}"
        )
    else:
        advice = " Give the signer's keys with --keys." * (result.status == "unknown_key")
        yield click.style(result.status.replace("_", " "), fg="red", bold=True) + f": {result.error}{advice}"
    yield from (f"  {visible(change)}" for change in result.changed_files)
    if result.verdict:
        accepted = ", ".join(f"{each.severity} {each.rule_id}" for each in result.accepted_findings or ())
        told = {
            "covers": "the document only" if result.document_only else "the whole folder",
            "policy": "the default" if result.default_policy else "the signer's own",
            "accepted": accepted and f"{accepted}; otherwise it is {result.verdict_without_acceptances}",
            "left out": ", ".join(result.excluded or ()),
            "unread": result.files_unread and f"{plural(result.files_unread, 'file')} {', '.join(result.unread or ())}",
        }
        yield from (f"  {label:<9} {visible(str(value or 'nothing'))}" for label, value in told.items())
