"""Ranked candidates, for people."""

import textwrap
from collections.abc import Iterator

from click import style

from auditskill.formats.text import styled_verdict
from auditskill.remote.discovery import Discovery


def ranked(found: Discovery) -> Iterator[str]:
    for each in found.results:
        name = style(each.name or "(unnamed)", bold=True) if not each.metadata_withheld else "(name withheld)"
        yield f"{each.rank:>2}. {name}" + f"  by {each.author}" * bool(each.author) + "\n"
        reason = (
            each.rank_reason.replace(each.verdict, styled_verdict(each.verdict), 1)
            if each.verdict
            else each.rank_reason
        )
        lines = (textwrap.shorten(each.description or "", 110, placeholder="…"), reason, each.source_url)
        yield from (f"    {line}\n" for line in lines if line)
    left_out = f", {found.over_max_tokens} over the token limit" * bool(found.over_max_tokens)
    counts = f"{found.matched:,} of {found.total_in_registry:,} matched, {found.audited} audited{left_out}"
    yield "\n" * bool(found.results) + f"{counts}, {found.returned} shown.\n"
