import asyncio

import click

from auditskill.cli.shared import emit, json_option, mode_option, model_option, policy_option, registry_option, say
from auditskill.egress.fetch import Fetcher
from auditskill.formats.data import as_json
from auditskill.formats.discovery import ranked
from auditskill.policy import load_policy
from auditskill.remote.auditor import Auditor
from auditskill.remote.discovery import MAX_LIMIT, Finder, Query
from auditskill.report import Mode
from auditskill.skill.limits import LOCAL_LIMITS


@click.command("discover")
@click.argument("words", nargs=-1, metavar="[QUERY]")
@registry_option
@click.option("--limit", type=click.IntRange(1, MAX_LIMIT), default=20, show_default=True, metavar="N")
@click.option("--max-tokens", type=click.IntRange(1), metavar="N", help="Leave out skills that cost more to load.")
@model_option
@mode_option
@policy_option
@json_option
def command(
    words: tuple[str, ...],
    registry: str,
    limit: int,
    max_tokens: int | None,
    model: str | None,
    mode: Mode,
    policy: tuple[str, ...],
    form: str,
) -> None:
    """Search a registry, audit the matches, and rank them.

    \b
    Examples:
      auditskill discover "merge pdf files" --registry clawhub
      auditskill discover spreadsheets --registry github:anthropics/skills --max-tokens 3000
      auditskill discover "release notes" --registry ./skills --format json
    """
    finder = Finder(Auditor(load_policy(policy), Fetcher()), LOCAL_LIMITS, local=True)
    found = asyncio.run(finder.find(Query(" ".join(words), registry, limit, mode, model, max_tokens)))
    if form == "json":
        say(as_json(found))
    else:
        emit(ranked(found))
