import sys
from pathlib import Path

import click

from auditskill.batch.snapshots import changes_since
from auditskill.cli.shared import emit, evidence_option, json_option, lock_option, policy_option, verbose_option
from auditskill.formats.changes import report_changes
from auditskill.formats.full_names import noting_full_names, restored
from auditskill.formats.text import plural
from auditskill.policy import load_policy
from auditskill.trust.lock import read_lock


@click.command("check")
@lock_option
@evidence_option
@verbose_option
@policy_option
@json_option
def command(lock: Path, evidence: bool | None, verbose: bool, policy: tuple[str, ...], form: str) -> None:
    """Hold skills to their lock.

    Exits 1 if a locked skill has changed or gone, or another has come.

    \b
    Examples:
      auditskill check
      auditskill check --lock approved.lock
    """
    locked = read_lock(lock)
    quotes = form == "text" and sys.stdout.isatty() if evidence is None else evidence
    with noting_full_names() as names:
        found = changes_since(locked, lock, load_policy(policy), evidence=quotes)
    found = restored(found, names) if quotes else found
    emit(
        report_changes(
            found, form, f"{plural(len(locked.skills), 'skill')}, all as locked.", evidence=quotes, verbose=verbose
        )
    )
    sys.exit(int(bool(found)))
