import sys

import click

from auditskill.batch.snapshots import side_by_side
from auditskill.cli.shared import emit, evidence_option, json_option, policy_option, verbose_option
from auditskill.formats.changes import report_changes
from auditskill.formats.full_names import noting_full_names, restored
from auditskill.policy import load_policy
from auditskill.trust.diff import changes


@click.command("diff")
@click.argument("old")
@click.argument("new")
@evidence_option
@verbose_option
@policy_option
@json_option
def command(old: str, new: str, evidence: bool | None, verbose: bool, policy: tuple[str, ...], form: str) -> None:
    """Say what an update can newly do.

    OLD and NEW are targets, as for `audit`, or lock files. Exits 1 if they differ.

    \b
    Examples:
      auditskill diff ~/.claude/skills/pdf github:anthropics/skills/skills/pdf
      auditskill diff old.lock auditskill.lock
    """
    quotes = form == "text" and sys.stdout.isatty() if evidence is None else evidence
    with noting_full_names() as names:
        found = changes(*side_by_side(old, new, load_policy(policy), texts=quotes))
    found = restored(found, names) if quotes else found
    emit(report_changes(found, form, "No difference.", evidence=quotes, verbose=verbose))
    sys.exit(int(bool(found)))
