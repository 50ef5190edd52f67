"""Restores the names and paths that a report shortens for agents. That is safe where the skill's text is shown too."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from auditskill.catalogue.secrets import mask_secrets
from auditskill.load.model import Skill
from auditskill.report import Finding, Report, Step
from auditskill.support.sanitize import noting_shortened, plain_path, visible

_LONGEST = 200
# A page finds its listings by `file`, and the certificate is signed as it is.
_KEPT = frozenset({"file", "certificate", "evidence", "full_names"})
Shown = TypeVar("Shown")
Placed = TypeVar("Placed", Finding, Step)


def with_full_names(report: Report) -> Report:
    """The report with the hosts, packages and other names that it has in `full_names`."""
    return restored(report, report.full_names)


def restored(shown: Shown, names: Mapping[str, str]) -> Shown:
    """A record, or a list of them, with each short form in its strings replaced by what `names` gives for it."""
    if not names:
        return shown
    shortened = re.compile("|".join(map(re.escape, sorted(names, key=len, reverse=True))))

    def in_full(value: Any) -> Any:
        if isinstance(value, msgspec.Struct):
            fields = msgspec.structs.asdict(value).items()
            return replace(value, **{name: in_full(each) for name, each in fields if name not in _KEPT})
        if isinstance(value, tuple | list):
            return getattr(value, "_make", type(value))(map(in_full, value))
        if isinstance(value, dict):
            return {in_full(key): each for key, each in value.items()}
        return shortened.sub(lambda found: names[found[0]], value) if type(value) is str and "…" in value else value

    whole: Shown = in_full(shown)
    return whole


@contextmanager
def noting_full_names() -> Iterator[dict[str, str]]:
    """After the block, the result holds each name that was shortened in it, in a form that is safe for a terminal."""
    with noting_shortened() as names:
        yield names
    names.update({short: visible(mask_secrets(whole[:2000])[:_LONGEST]) for short, whole in names.items()})


def real_paths(skill: Skill) -> dict[str, str]:
    """Map each path's shortened form, as in a report, to its real name."""
    return {plain_path(path): visible(path[-_LONGEST:]) for path in (*skill.to_audit, *skill.unread)}


def with_real_paths(report: Report, skill: Skill) -> Report:
    names = real_paths(skill)

    def renamed(place: Placed) -> Placed:
        return replace(place, file=names.get(place.file, place.file))

    findings = (replace(renamed(each), related=tuple(map(renamed, each.related))) for each in report.security.findings)
    security = replace(report.security, findings=tuple(findings))
    cost = report.context_cost
    largest = tuple(replace(each, file=names.get(each.file, each.file)) for each in cost.largest)
    return replace(
        with_full_names(replace(report, security=security, context_cost=replace(cost, largest=largest))),
        worth_reading=tuple(map(renamed, report.worth_reading)),
    )
