"""Skills as they are now, in the form that locks hold and `diff` compares."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from auditskill import batch
from auditskill.errors import AuditError
from auditskill.examiner import Examiner
from auditskill.plain import plain_path
from auditskill.policy import Policy
from auditskill.skill.targets import Location, holds_skills, is_remote
from auditskill.trust.diff import Change, changes
from auditskill.trust.lock import Lock, Locked, read_lock, relative

Snapshot = dict[str, Locked]


def snapshot(targets: Sequence[str], base: Path, policy: Policy, lock: Path | None) -> Snapshot:
    """By path from `base`."""
    skills: Snapshot = {}
    with Examiner(policy) as examiner:
        for location in batch.locate_all(targets):
            try:
                skills |= _snapshot_of(location, base, examiner, lock, {})
            except AuditError as error:
                raise AuditError(f"{location.source}: {error}") from error
    return skills


def _snapshot_of(location: Location, base: Path, examiner: Examiner, lock: Path | None, known: Snapshot) -> Snapshot:
    """A skill with the same bytes as in `known` is not audited again."""
    skills, place = {}, "." if is_remote(location.path) else relative(location.path, base)
    for skill in batch.read_location(location):
        if lock:  # A lock that lies in a skill cannot hold its own digest.
            skill.files.pop(relative(lock, Path(location.path)), None)
        path = posixpath.normpath(posixpath.join(place, skill.folder))
        unchanged = path in known and known[path].bundle_hash == skill.bundle_hash and not skill.incidental
        skills[path] = (
            known[path] if unchanged else Locked.of(skill, examiner.audit(skill, complete=True, evidence=not known))
        )
    return skills


def changes_since(locked: Lock, lock: Path, policy: Policy) -> list[Change]:
    """A target that is gone is a removal, and a skill that can no longer be audited is a change."""
    paths = [(lock.parent / target).absolute() for target in locked.targets]
    before, spoilt = dict(locked.skills), []
    now: Snapshot = {}
    with Examiner(policy, cached=True) as examiner:
        for location in batch.locate_all([str(path) for path in paths if path.is_file() or holds_skills(path)]):
            try:
                now |= _snapshot_of(location, lock.parent, examiner, lock, locked.skills)
            except AuditError as error:
                path = relative(location.path, lock.parent)
                was = before.pop(path, None)
                gained = [f"now cannot be audited: {error}"]
                spoilt.append(Change(plain_path(path), "changed" if was else "added", gained, [], [], []))
    return spoilt + changes(before, now)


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
