"""Skills as they are now, in the form that locks hold and `diff` compares."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from auditskill import batch
from auditskill.errors import AuditError
from auditskill.pipeline import audit_skill
from auditskill.policy import Policy
from auditskill.skill import folders
from auditskill.skill.targets import is_remote
from auditskill.trust.lock import Lock, Locked, read_lock, relative

Snapshot = dict[str, Locked]


def snapshot(
    targets: Sequence[str], base: Path, policy: Policy, lock: Path | None = None, known: Snapshot | None = None
) -> Snapshot:
    """By path from `base`. A skill with the same bytes as in `known` is not audited again."""
    skills = {}
    for location, skill in batch.read_all(targets):
        place = "." if is_remote(location.path) else relative(location.path, base)
        path = posixpath.normpath(posixpath.join(place, skill.folder))
        if lock:  # A lock that lies in a skill cannot hold its own digest.
            skill.files.pop(relative(lock, Path(location.path)), None)
        before = (known or {}).get(path)
        unchanged = before if before and before.bundle_hash == skill.bundle_hash and not skill.incidental else None
        try:
            skills[path] = unchanged or Locked.of(skill, audit_skill(skill, policy, complete=True))
        except AuditError as error:
            raise AuditError(f"{skill.source}: {error}") from error
    return skills


def snapshot_again(locked: Lock, lock: Path, policy: Policy) -> Snapshot:
    """A target that is gone, or has no skill left, is a removal and not an error."""
    paths = [(lock.parent / target).absolute() for target in locked.targets]
    present = [path for path in paths if path.is_file() or (path.is_dir() and any(folders.find_units(path)))]
    return snapshot(list(map(str, present)), lock.parent, policy, lock, locked.skills)


def side_by_side(old: str, new: str, policy: Policy) -> tuple[Snapshot, Snapshot]:
    """Two single skills are compared whatever they are called, and two trees path by path."""
    lock = next((Path(target) for target in (old, new) if target.endswith(".lock")), None)
    before, after = (
        read_lock(Path(target)).skills
        if target.endswith(".lock")
        else snapshot([target], Path("." if lock else target), policy, lock)
        for target in (old, new)
    )
    if len(before) == len(after) == 1:
        (was,), (now,) = before.values(), after.values()
        return {now.name or ".": was}, {now.name or ".": now}
    return before, after
