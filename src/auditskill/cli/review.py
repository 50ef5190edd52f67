import sys
from collections.abc import Iterator

import click

from auditskill.batch import read_one, report_on
from auditskill.cli.shared import emit, json_option, policy_option, say, warn
from auditskill.formats.data import as_json
from auditskill.formats.text import plural, text
from auditskill.judging.rulebook import rulebook_for
from auditskill.llm.client import required_llm
from auditskill.llm.review import Opinion, opinion_in, question_for
from auditskill.plain import visible
from auditskill.policy import load_policy


@click.command("review")
@click.argument("target")
@click.option("--dry-run", is_flag=True, help="Show the text that would be sent, and send nothing.")
@policy_option
@json_option
def command(target: str, dry_run: bool, policy: tuple[str, ...], form: str) -> None:
    """Ask a model whether a skill does what it claims.

    The answer is advice. It changes no finding, verdict or exit status.

    \b
    Examples:
      auditskill review my-skill --dry-run
      AUDITSKILL_LLM=gpt-4o auditskill review my-skill
    """
    client = None if dry_run else required_llm()
    rules, skill = load_policy(policy), read_one(target)
    report = report_on(skill, rules, evidence=form == "text" and sys.stdout.isatty())
    question = question_for(skill, report.worth_reading)
    if question.left_out:
        warn(f"The model does not see {plural(question.left_out, 'file')}: not text, or past the limit.")
    if client is None:
        return emit([question.prompt])
    opinion = opinion_in(client.complete(question.prompt), question)
    if form == "json":
        say(as_json({"report": report, "advice": opinion}))
    else:
        emit(text([report], rulebook_for(rules).rules))
        say("\n".join(_described(opinion)))
    sys.exit(int(report.blocked))


def _described(opinion: Opinion) -> Iterator[str]:
    yield click.style("\nA model's advice. It is no part of the verdict, and the skill may have swayed it.", bold=True)
    yield f"  It {'does' if opinion.matches_claims else 'does not do'} what it claims. {visible(opinion.summary)}"
    for concern in opinion.concerns:
        yield f"  {concern.severity}: {concern.file}:{concern.line}: {visible(concern.explanation)}"
