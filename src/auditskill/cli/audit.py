import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from auditskill import batch
from auditskill.cli.shared import emit, policy_option
from auditskill.formats import data, text
from auditskill.policy import load_policy
from auditskill.quality.cost import check_model
from auditskill.report import Failure, Result, Verdict
from auditskill.security.rulebook import rulebook_for
from auditskill.skill.targets import Location

_FAIL_ON = {
    "warnings": Verdict.PASS_WITH_WARNINGS,
    "review": Verdict.REQUIRES_HUMAN_REVIEW,
    "fail": Verdict.FAILS_BASIC_AUDIT,
}


@click.command("audit")
@click.argument("targets", nargs=-1, required=True, metavar="TARGET...")
@click.option("--format", "form", type=click.Choice(["text", "json", "jsonl"]), default="text", show_default=True)
@click.option("--output", "-o", type=click.Path(dir_okay=False, path_type=Path), help="Write the report to this file.")
@click.option("--model", metavar="MODEL", help="Show the price on this model only.")
@click.option("--mode", type=click.Choice(["safe_static"]), default="safe_static", show_default=True)
@policy_option
@click.option(
    "--fail-on",
    type=click.Choice(list(_FAIL_ON)),
    default="review",
    show_default=True,
    help="The mildest verdict that exits 1.",
)
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Processes to use. [default: all cores for a large batch]",
)
@click.option(
    "--evidence/--no-evidence", default=None, help="Quote the skill's own text. [default: only on a terminal]"
)
@click.option("--verbose", "-v", is_flag=True, help="Show every skill and every finding in full.")
def command(
    targets: tuple[str, ...],
    form: str,
    output: Path | None,
    model: str | None,
    mode: str,
    policy: str | None,
    fail_on: str,
    jobs: int | None,
    evidence: bool | None,
    verbose: bool,
) -> None:
    """Audit skills.

    A TARGET is a skill's folder, a folder to search for skills, a file, a .zip, .skill or .tar.gz archive,
    or - for standard input. Exits 0 if all passed, 1 if any is blocked, 2 if an input could not be handled.

    \b
    Examples:
      auditskill audit ~/.claude/skills
      auditskill audit downloaded.zip --model gpt-4o
      auditskill audit skills --format jsonl --fail-on warnings
    """
    check_model(model)
    if evidence is None:
        evidence = form == "text" and output is None and sys.stdout.isatty()
    options = batch.Options(load_policy(policy), model, evidence)
    rules = rulebook_for(options.policy).rules
    tally = data.Tally()
    results = tally.counting(
        _with_progress(batch.locate_all(targets), options, jobs, quiet=form != "text" and not output)
    )
    emit(text.text(results, rules, verbose=verbose) if form == "text" else getattr(data, form)(results), output)
    blocked = any(verdict.rank >= _FAIL_ON[fail_on].rank for verdict in tally.verdicts)
    sys.exit(2 if tally.errors else int(blocked))


def _with_progress(
    locations: Sequence[Location], options: batch.Options, jobs: int | None, quiet: bool
) -> Iterator[Result]:
    failures = []
    hidden = len(locations) < 20 or not sys.stderr.isatty() or (quiet and sys.stdout.isatty())
    audited = batch.audit_all(locations, options, jobs)
    with click.progressbar(audited, len(locations), "Auditing", hidden=hidden, show_pos=True, file=sys.stderr) as bar:
        for results in bar:
            failures += [result for result in results if isinstance(result, Failure)]
            yield from results
    for failure in failures:
        click.echo(f"Error: {failure.source}: {failure.error}", err=True)
