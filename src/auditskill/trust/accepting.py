"""Writing acceptances into a policy, with its comments and layout kept."""

import tomllib
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path

import msgspec
import tomlkit
from msgspec.structs import astuple
from tomlkit.items import Array

from auditskill.errors import AuditError
from auditskill.judge.limits import denial_of, is_denial
from auditskill.load.folders import entry_of, find_units
from auditskill.load.targets import Location, only, owning_skill, read
from auditskill.policy import Acceptance, Policy, read_policy
from auditskill.report import Report
from auditskill.runner.runner import Runner
from auditskill.support.patterns import regex
from auditskill.support.storage import rewriting, write_text

_HEADER = regex(r"(?m)^[ \t]*\[")
_ACCEPT_HEADER = regex(r"""[ \t]*\[\[[ \t]*["']?accept["']?[ \t]*\]\]""")
_COMMENT_LINE = regex(r"(?m)^[ \t]*#.*\n?")


def for_findings(
    reports: Iterable[tuple[Report, str]],
    fingerprints: Collection[str] | None,
    reason: str,
    expires: date | None,
    *,
    is_shared: bool,
) -> list[Acceptance]:
    """One acceptance for each of these findings, or for all that affect a verdict, naming every skill that has it.

    Every project has a `settings.json`, so such a file is known by its path, unless the policy `is_shared` with
    other machines.
    """
    entries: dict[tuple[str, str], Acceptance] = {}
    for report, place in reports:
        file = "" if is_shared else place
        for finding in report.security.standing if fingerprints is None else report.security.findings:
            if is_denial(finding):
                continue
            for rule_id, fingerprint in [(finding.rule_id, finding.fingerprint), *map(astuple, finding.also)]:
                if fingerprint not in ([finding.fingerprint] if fingerprints is None else fingerprints):
                    continue
                entry = Acceptance(reason, fingerprint, rule_id, finding.severity, expires=expires, file=file)
                known = entries.get((fingerprint, file), entry)
                entries[fingerprint, file] = msgspec.structs.replace(
                    entry,
                    skills=tuple(sorted({*known.skills, report.skill_name or ""})),
                    severity=max(known.severity, finding.severity, key=lambda severity: severity.rank),
                )
    return list(entries.values())


def for_folder(folder: Path, policy: Policy, reason: str, expires: date | None) -> Iterator[Acceptance]:
    """An entry for the skill or plugin that holds the folder, and one for each that the folder holds."""
    folder = folder.resolve()
    roots = [*filter(None, [None if entry_of(folder) else owning_skill(str(folder))]), *map(str, find_units(folder))]
    if not roots:
        raise AuditError(f"{folder} is not inside a skill or a plugin, and holds none")
    with Runner(policy) as runner:
        for root in roots:
            skill = only(read(Location(root, root)))
            within = "." if Path(root).is_relative_to(folder) else folder.relative_to(root).as_posix()
            name = runner.audit(skill).skill_name or ""
            if denial := denial_of(skill, policy):
                raise AuditError(f"no acceptance lifts this: {denial}")
            yield Acceptance(reason, folder=within, digest=skill.folder_hash(within), skills=(name,), expires=expires)


def with_acceptances(policy: Policy, new: Collection[Acceptance]) -> Policy:
    kept = (entry for entry in policy.accept if not is_replaced(entry, new))
    return msgspec.structs.replace(policy, accept=(*kept, *new))


def is_replaced(entry: Acceptance, new: Iterable[Acceptance]) -> bool:
    return any(
        (entry.fingerprint, entry.folder, entry.file) == (each.fingerprint, each.folder, each.file)
        and set(entry.skills) <= set(each.skills)
        for each in new
    )


def rewrite(path: Path, add: Collection[Acceptance], drop: Collection[Acceptance]) -> None:
    """Add and drop acceptances, replacing any for the same thing in the same skills. Concurrent runs lose nothing."""
    with rewriting(path, "policy") as text:
        entries = () if text is None else read_policy(path).accept
        going = {index for index, entry in enumerate(entries) if entry in drop or is_replaced(entry, add)}
        coming = [msgspec.to_builtins(entry, builtin_types=[date]) for entry in add]
        write_text(path, _edited(text or "version = 1\n", going, coming))


def _edited(text: str, going: Collection[int], coming: list[dict[str, object]]) -> str:
    document = tomlkit.parse(text)
    if isinstance(listed := document.get("accept"), Array):  # Written as `accept = [{…}]`
        for index in sorted(going, reverse=True):
            del listed[index]
        listed.extend(coming)
        return tomlkit.dumps(document)
    # Edit the text, since tomlkit removes the comments below a table together with it, and moves non-adjacent tables.
    kept, numbers = "", count()
    for table in _tables(text):
        goes = _ACCEPT_HEADER.match(table) and next(numbers) in going
        kept += "".join(_COMMENT_LINE.findall(table)) if goes else table
    added = "\n" + tomlkit.dumps({"accept": coming}) if coming else ""
    return kept.rstrip("\r\n") + ("\n" + added).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _tables(text: str) -> Iterator[str]:
    """Split the text before each table header, but not at look-alike lines inside a multi-line string or a list."""
    start = 0
    for header in _HEADER.finditer(text):
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(text[start : header.start()])
            yield text[start : header.start()]
            start = header.start()
    yield text[start:]
