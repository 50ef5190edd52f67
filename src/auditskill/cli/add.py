import asyncio
import os
import sys
from pathlib import Path

import click

from auditskill.agents import adding, locations
from auditskill.batch import read_one, report_on
from auditskill.cli.shared import emit, policy_option, say, warn
from auditskill.egress.fetch import Fetcher
from auditskill.errors import AuditError
from auditskill.formats.changes import describe
from auditskill.formats.text import text
from auditskill.judging.rulebook import rulebook_for
from auditskill.knowledge.agents import AGENTS
from auditskill.policy import Policy, load_policy
from auditskill.remote.auditor import Auditor
from auditskill.remote.discovery import Finder, Query
from auditskill.report import Verdict
from auditskill.skill.limits import LOCAL_LIMITS
from auditskill.skill.model import Skill
from auditskill.trust.diff import Change, compare
from auditskill.trust.lock import Locked
from auditskill.trust.required import as_required, keep_certificate


@click.command("add")
@click.argument("target")
@click.option("--agent", type=click.Choice(list(AGENTS)), default="claude", show_default=True)
@click.option("--global", "for_user", is_flag=True, help="Install for the user, not for this project.")
@click.option(
    "--yes",
    "-y",
    is_flag=True,
    help="Go on despite warnings, new powers or deleted files. A blocked skill is still refused.",
)
@click.option("--certificate", type=click.Path(path_type=Path), metavar="FILE", help="One that the policy requires.")
@click.option("--expect", metavar="HASH", help="Refuse unless its files have this bundle hash.")
@click.option("--registry", metavar="R", help="Take TARGET as words to search there for the skill that --expect names.")
@policy_option
def command(
    target: str,
    agent: str,
    for_user: bool,
    yes: bool,
    certificate: Path | None,
    expect: str | None,
    registry: str | None,
    policy: tuple[str, ...],
) -> None:
    """Audit a skill, and install those same bytes.

    Exits 1 if it is blocked, or if you say no.

    \b
    Examples:
      auditskill add github:anthropics/skills/skills/pdf
      auditskill add ./downloaded.zip --agent codex --global --yes
    """
    if registry and not expect:
        raise click.UsageError("--registry needs --expect; `auditskill discover` gives the whole command.")
    rules, expect = load_policy(policy), expect and "sha256:" + expect.lower().removeprefix("sha256:")
    skill = _listed(target, registry, expect, rules) if registry and expect else read_one(target)
    if expect not in (None, skill.bundle_hash):
        raise AuditError("its files are not those that --expect names, so it was not installed")
    if certificate:
        keep_certificate(certificate, skill, rules)
    report = report_on(as_required(skill, rules), rules, evidence=sys.stdout.isatty(), complete=True)
    emit(text([report], rulebook_for(rules).rules))
    if report.blocked:
        warn("Not installed: the skill is blocked.")
        sys.exit(1)
    adding.check_installable(skill)
    destination = locations.install_folder(agent, for_user=for_user) / adding.folder_name(skill)
    doubts = ["it has warnings"] * (report.verdict is Verdict.PASS_WITH_WARNINGS)
    if os.path.lexists(destination):
        change = _change(destination, Locked.of(skill, report), rules)
        if change is None:
            return say(f"\nAlready installed at {locations.shown(destination)}")
        emit(["\n", *describe([change])])
        doubts += ["it gains powers"] * bool(change.gained) + ["it replaces files"] * (change.kind == "added")
        deletes = any(line.startswith("removed ") for line in change.files) or os.path.lexists(destination / ".git")
        doubts += ["it deletes files"] * deletes
    if doubts and not yes and not _confirmed(" and ".join(doubts)):
        warn(f"Not installed: {' and '.join(doubts)}. Add --yes to go on.")
        sys.exit(1)
    adding.install(skill, destination)
    return say(f"\nInstalled at {locations.shown(destination)}")


def _listed(words: str, registry: str, bundle_hash: str, policy: Policy) -> Skill:
    finder = Finder(Auditor(policy, Fetcher()), LOCAL_LIMITS, local=True)
    return asyncio.run(finder.skill_of(Query(words, registry), bundle_hash))


def _change(destination: Path, new: Locked, policy: Policy) -> Change | None:
    try:
        installed = read_one(str(destination))
        old = Locked.of(installed, report_on(installed, policy, complete=True))
    except AuditError:  # Something else is in the way.
        old = None
    return compare(destination.name, old, new)


def _confirmed(doubt: str) -> bool:
    try:
        return click.confirm(f"\nInstall it although {doubt}?", err=True)
    except click.Abort:  # Nobody is there to ask.
        warn("")
        return False
