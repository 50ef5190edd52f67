"""Options and output that several commands have in common."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import click

from auditskill.policy import Grant
from auditskill.support.sanitize import inert_in_logs, visible
from auditskill.support.state_folder import expanded
from auditskill.support.storage import write_text

Item = TypeVar("Item")
policy_option = click.option(
    "--policy",
    metavar="FILE",
    multiple=True,
    help="The policy to apply; several are merged. [default: $AUDITSKILL_POLICY, or ~/.auditskill/policy.toml]",
)
model_option = click.option("--model", metavar="MODEL", help="Show the price on this model only.")
mode_option = click.option(
    "--mode",
    type=click.Choice(["safe_static", "liveness"]),
    default="safe_static",
    show_default=True,
    help="liveness also probes a skill's endpoints, with GET and HEAD.",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Processes to use. [default: all cores for a large batch]",
)
json_option = click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
evidence_option = click.option(
    "--evidence/--no-evidence",
    default=None,
    help="Show full names and changed text. [default: on a terminal]",
)
verbose_option = click.option("--verbose", "-v", is_flag=True, help="List every change and every file.")
lock_option = click.option(
    "--lock", type=click.Path(dir_okay=False, path_type=Path), default="auditskill.lock", show_default=True
)
registry_option = click.option(
    "--registry",
    metavar="R",
    default="nanda",
    envvar="AUDITSKILL_REGISTRY",
    help="nanda, clawhub, github:owner/repo, a site, a feed's address, or a folder or feed file. "
    "[default: $AUDITSKILL_REGISTRY, or nanda]",
)


def say(line: str) -> None:
    emit([line + "\n"])


def warn(line: str) -> None:
    click.echo(inert_in_logs(line), err=True)


def progress(items: Iterable[Item], count: int, *, hidden: bool = False) -> Iterator[Item]:
    if hidden or count < 20 or not sys.stderr.isatty():
        yield from items
        return
    with click.progressbar(items, count, "Auditing", show_pos=True, file=sys.stderr) as bar:
        yield from bar


def emit(chunks: Iterable[str], output: Path | None = None) -> None:
    """Colour goes only to a terminal. A file is replaced whole, or not at all."""
    if output is None:
        for chunk in chunks:
            click.echo(inert_in_logs(chunk), nl=False, color=False if os.environ.get("NO_COLOR") else None)
        return
    if output.exists() and not output.is_file():  # A pipe or a device cannot be replaced.
        output.write_text("".join(map(click.unstyle, chunks)), "utf-8")
    else:
        write_text(output, map(click.unstyle, chunks))


def allow_options(command: Callable[..., None]) -> Callable[..., None]:
    options = {
        "write": ("PATH", "Also let it write this file or folder."),
        "read": ("PATH", "Also let it read this file or folder."),
        "env": ("NAME", "Also pass this variable on, as it is."),
        "host": ("HOST", "Also let it contact this host, *.domain or host:port."),
    }
    for name, (metavar, help_text) in options.items():
        command = click.option(f"--allow-{name}", name, multiple=True, metavar=metavar, help=help_text)(command)
    return command


def grant_of(host: Sequence[str], env: Sequence[str], read: Sequence[str], write: Sequence[str]) -> Grant:
    read, write = ([str(expanded(path).absolute()) for path in paths] for paths in (read, write))
    try:
        return Grant("", hosts=tuple(host), env=tuple(env), read=tuple(read), write=tuple(write))
    except ValueError as error:
        raise click.UsageError(visible(str(error))) from error
