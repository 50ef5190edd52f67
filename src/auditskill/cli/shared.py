"""Options and output that several commands have in common."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path

import click

from auditskill.errors import AuditError

policy_option = click.option(
    "--policy", metavar="FILE", help="The policy to apply. [default: $AUDITSKILL_POLICY, or ~/.auditskill/policy.toml]"
)


def emit(chunks: Iterable[str], output: Path | None = None) -> None:
    """Colour goes only to a terminal. A file is replaced whole, or not at all."""
    if output is None:
        for chunk in chunks:
            encoded = chunk.encode(sys.stdout.encoding or "utf-8", "backslashreplace").decode(
                sys.stdout.encoding or "utf-8"
            )
            click.echo(encoded, nl=False, color=False if os.environ.get("NO_COLOR") else None)
        return
    try:
        with click.open_file(output, "w", encoding="utf-8", atomic=output.is_file() or not output.exists()) as file:
            file.writelines(map(click.unstyle, chunks))
    except OSError as error:
        raise AuditError(f"cannot write {output}: {error.strerror}") from error
