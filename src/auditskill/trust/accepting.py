"""Writing acceptances into a policy, with its comments and layout kept."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from pathlib import Path

import msgspec
import tomlkit
from msgspec.structs import astuple

from auditskill.errors import AuditError
from auditskill.examiner import Examiner
from auditskill.home import in_home
from auditskill.policy import Acceptance, Policy, read_policy
from auditskill.report import Report
from auditskill.skill.folders import entry_of, find_units
from auditskill.skill.targets import Location, only, owning_skill, read
from auditskill.storage import locked, read_text, write_text


def for_findings(
    reports: Iterable[tuple[Report, str]],
    fingerprints: Collection[str] | None,
    reason: str,
    expires: date | None,
    *,
    is_shared: bool,
) -> list[Acceptance]:
    """One entry for each of these findings, or for all that shape a verdict, naming every skill that has it.

    Every project has a `settings.json`, so such a file is known by its path, unless the policy `is_shared` with
    other machines.
    """
    entries: dict[tuple[str, str], Acceptance] = {}
    for report, place in reports:
        file = "" if is_shared else place
        for finding in report.security.standing if fingerprints is None else report.security.findings:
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
    with Examiner(policy) as examiner:
        for root in roots:
            skill = only(read(Location(root, root)))
            within = "." if Path(root).is_relative_to(folder) else folder.relative_to(root).as_posix()
            name = examiner.audit(skill).skill_name or ""
            yield Acceptance(reason, folder=within, digest=skill.folder_hash(within), skills=(name,), expires=expires)


def is_replaced(entry: Acceptance, new: Iterable[Acceptance]) -> bool:
    return any(
        (entry.fingerprint, entry.folder, entry.file) == (each.fingerprint, each.folder, each.file)
        and set(entry.skills) <= set(each.skills)
        for each in new
    )


def rewrite(path: Path, add: Collection[Acceptance], drop: Collection[Acceptance]) -> None:
    """An entry for the same thing in the same skills is replaced. Two runs at once lose nothing."""
    with locked(Path(in_home(""))):
        _rewrite(path, read_policy(path) if path.exists() else Policy(), add, drop)


def _rewrite(path: Path, policy: Policy, add: Collection[Acceptance], drop: Collection[Acceptance]) -> None:
    document = tomlkit.parse(read_text(path, "policy") if path.exists() else "version = 1\n\n")
    entries = document.setdefault("accept", tomlkit.aot())
    for index, entry in reversed(list(enumerate(policy.accept))):
        if entry in drop or is_replaced(entry, add):
            del entries[index]
    for entry in add:
        entries.append(msgspec.to_builtins(entry, builtin_types=[date]))
    write_text(path, tomlkit.dumps(document))
