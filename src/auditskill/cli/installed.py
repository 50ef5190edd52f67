import sys
from collections.abc import Iterator
from pathlib import Path

import click

from auditskill.agents.installed import Survey, survey
from auditskill.cli.shared import jobs_option, json_option, policy_option, say
from auditskill.formats.data import as_json
from auditskill.formats.text import table
from auditskill.policy import load_policy

_DEAREST = 5


@click.command("installed")
@policy_option
@jobs_option
@json_option
def command(policy: str | None, jobs: int | None, form: str) -> None:
    """Audit all that your agents would load.

    It looks, for the user and this project, where Claude Code, Codex, Gemini CLI, Cursor, Copilot and OpenClaw look.
    Exits 1 if any skill is blocked, and 2 if any could not be read.

    \b
    Examples:
      auditskill installed
      auditskill installed --format json
    """
    found = survey(Path.cwd(), load_policy(policy), jobs)
    say(as_json(found) if form == "json" else "\n".join(_described(found)))
    sys.exit(2 if found.errors else int(any(skill.verdict.blocked for skill in found.skills)))


def _described(found: Survey) -> Iterator[str]:
    rows = [
        (
            skill.verdict.value,
            skill.name + f" ({skill.kind})" * (skill.kind != "skill"),
            " ".join(skill.agents),
            f"{skill.always:,}",
            f"{skill.on_load:,}",
            skill.paths[0] + f" +{len(skill.paths) - 1}" * (len(skill.paths) > 1),
            skill.findings,
        )
        for skill in found.skills
    ]
    header = ("VERDICT", "SKILL", "AGENTS", "ALWAYS", "ON LOAD", "PLACE", "FINDINGS")
    yield from table(header, rows) if rows else ["No skill is installed for this user or this project."]
    notes = [f"Dead link: {path}" for path in found.dead_links]
    notes += dict.fromkeys(f"Shadowed for {each.agent}: {each.path}, by {each.by}" for each in found.shadowed)
    notes += [f"Not audited: {failure.source}: {failure.error}" for failure in found.errors]
    yield from ["", *notes] if notes else []
    if rows:
        yield "\nTokens in every conversation, before any skill is used:"
        yield from (f"  {agent:<9}{tokens:>8,}" for agent, tokens in found.tokens_always.items())
        for title, field in (("always", "always"), ("on load", "on_load")):
            dearest = sorted(((getattr(skill, field), skill.name) for skill in found.skills), reverse=True)[:_DEAREST]
            yield f"Dearest {title}: " + ", ".join(f"{name} {tokens:,}" for tokens, name in dearest)
