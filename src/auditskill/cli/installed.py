import sys
from functools import partial
from pathlib import Path

import click

from auditskill.agents.change_notice import latest_changes
from auditskill.agents.installed import survey
from auditskill.agents.survey_text import described
from auditskill.catalogue.agents import AGENTS
from auditskill.cli.shared import emit, evidence_option, jobs_option, json_option, policy_option, progress, say
from auditskill.formats.changes import report_changes
from auditskill.formats.full_names import noting_full_names, restored
from auditskill.formats.json_output import as_json
from auditskill.load.model import Skill
from auditskill.policy import load_policy
from auditskill.report import Report
from auditskill.runner.runner import Runner

_NO_CHANGES = "No change has been seen. The hook notes them as a conversation starts: `auditskill hook install claude`."


@click.command("installed")
@click.option("--agent", "agents", type=click.Choice(list(AGENTS)), multiple=True, help="Only what this agent loads.")
@click.option("--blocked", is_flag=True, help="Only what is blocked, each with its path.")
@click.option("--verbose", "-v", is_flag=True, help="List every component, and the whole context bill.")
@click.option("--changes", is_flag=True, help="Show the changes that the last notice in a conversation told of.")
@evidence_option
@policy_option
@jobs_option
@json_option
def command(
    agents: tuple[str, ...],
    blocked: bool,
    verbose: bool,
    changes: bool,
    evidence: bool | None,
    policy: tuple[str, ...],
    jobs: int | None,
    form: str,
) -> None:
    """Audit all that your agents would load or start.

    Skills, plugins, commands, subagents, instructions, settings and MCP servers: for the user, this project and this
    machine, wherever the agents under --agent look.
    Exits 1 if anything is blocked, and 2 if anything could not be read. With --changes, exits 1 if there are any.

    \b
    Examples:
      auditskill installed
      auditskill installed --agent claude --blocked
    """
    rules, agents = load_policy(policy), agents or tuple(AGENTS)
    quotes = form == "text" and sys.stdout.isatty() if evidence is None else evidence
    if changes:
        with noting_full_names() as names:
            changed = latest_changes(agents, Path.cwd(), rules)
        changed = restored(changed, names) if quotes else changed
        emit(report_changes(changed, form, _NO_CHANGES, evidence=quotes, verbose=True))
        sys.exit(int(bool(changed)))
    with noting_full_names() as names, Runner(rules) as runner:
        shortened: list[Skill] = []
        found = survey(Path.cwd(), rules, jobs, agents, progress, partial(_note_if_shortened, shortened))
        for skill in shortened if quotes else ():
            runner.audit(skill, evidence=True)  # The cache holds no text of a skill, and so no host in full.
    found = restored(found, names) if quotes else found
    stopped = [each for each in found.skills if each.verdict.blocked]
    if form == "json":
        found.skills = stopped if blocked else found.skills
        say(as_json(found))
    else:
        say("\n".join(described(found, only_blocked=blocked, verbose=verbose)))
    sys.exit(2 if found.errors else int(bool(stopped)))


def _note_if_shortened(skills: list[Skill], skill: Skill, report: Report) -> None:
    if report.blocked and any("…" in host for host in report.capabilities.hosts):
        skills.append(skill)
