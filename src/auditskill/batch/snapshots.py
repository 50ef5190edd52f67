"""Skills as they are now, in the form that locks hold and `diff` compares."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from auditskill.batch import audits
from auditskill.errors import AuditError
from auditskill.judge.limits import denial_of
from auditskill.load.model import PLUGIN_MANIFESTS, Skill, is_version
from auditskill.load.targets import Location, holds_skills, is_remote
from auditskill.policy import Policy
from auditskill.runner.cache import DiskCache
from auditskill.runner.runner import Runner
from auditskill.support.sanitize import plain_path
from auditskill.trust.diff import Change, changes
from auditskill.trust.lock import Lock, Locked, read_lock, relative

Snapshot = dict[str, Locked]


def snapshot(targets: Sequence[str], base: Path, policy: Policy, lock: Path | None, *, texts: bool = False) -> Snapshot:
    """Audit the targets and return their `Locked` records, keyed by path relative to `base`."""
    skills: Snapshot = {}
    with Runner(policy) as runner:
        for location in audits.locate_all(targets):
            if lock and location.is_never_committed:
                continue
            try:
                for path, skill in _read(location, base, lock):
                    report = runner.audit(skill, complete=True, evidence=True)
                    skills[path] = Locked.of(skill, report, with_texts=texts)
            except AuditError as error:
                raise AuditError(f"{location.source}: {error}") from error
    return skills


def _read(location: Location, base: Path, lock: Path | None) -> Iterator[tuple[str, Skill]]:
    place = "." if is_remote(location.path) else relative(location.path, base)
    for skill in audits.read_location(location):
        if lock:  # A lock that lies in a skill cannot hold its own digest.
            for files in (skill.files, skill.outside):
                files.pop(relative(lock, Path(location.path)), None)
        yield posixpath.normpath(posixpath.join(place, skill.folder)), skill


def changes_since(locked: Lock, lock: Path, policy: Policy, *, evidence: bool = False) -> list[Change]:
    """The changes since a lock was written. A missing target is a removal; one that cannot be audited is a change."""
    paths = [path for target in locked.targets for path in _now_at((lock.parent / target).absolute())]
    before, spoilt = dict(locked.skills), []
    now: Snapshot = {}
    with Runner(policy, DiskCache(policy)) as runner:
        for location in audits.locate_all(list(map(str, paths))):
            if location.is_never_committed or not (locked.whole_set_up or location.is_unit or location.command_name):
                continue
            try:
                for path, skill in _read(location, lock.parent, lock):
                    if known := _unchanged(before.get(path), skill):
                        now[path] = known
                    elif locked.whole_set_up or path in before or _was_always_locked(skill):
                        now[path] = Locked.of(skill, runner.audit(skill, complete=True, evidence=evidence))
                    if path in now and (denial := denial_of(skill, policy)):
                        spoilt.append(Change(plain_path(path), "denied", [], [], [denial], []))
            except AuditError as error:
                path = relative(location.path, lock.parent)
                kind: Literal["changed", "added"] = "changed" if before.pop(path, None) else "added"
                spoilt.append(Change(plain_path(path), kind, [f"now cannot be audited: {error}"], [], [], []))
    return spoilt + changes(_with_outside_filled_in(before, now) if locked.version == 1 else before, now)


def _was_always_locked(skill: Skill) -> bool:
    """Whether the skill is of a kind that a lock covers even without `whole_set_up`."""
    return bool(skill.command_name) or (skill.is_unit and skill.entry not in PLUGIN_MANIFESTS[1:])


def _with_outside_filled_in(locked: Snapshot, now: Snapshot) -> Snapshot:
    """Fill in the outside digests that a version 1 lock lacks. Those files count as changed only with a new finding."""
    same = (path for path in locked.keys() & now.keys() if set(now[path].rules) <= set(locked[path].rules))
    return locked | {path: replace(locked[path], outside=now[path].outside) for path in same}


def _now_at(target: Path) -> list[Path]:
    """The current paths of a locked target. If it was a version's folder that is gone, those of the other versions."""
    if is_version(target.name) and not target.exists():
        return sorted(path for path in target.parent.glob("*/") if is_version(path.name))
    return [target] * (target.is_file() or holds_skills(target))


def _unchanged(known: Locked | None, skill: Skill) -> Locked | None:
    is_same = known and (known.bundle_hash, known.outside) == (skill.bundle_hash, skill.outside_digests)
    return known if is_same and not skill.incidental else None


def side_by_side(old: str, new: str, policy: Policy, *, texts: bool = False) -> tuple[Snapshot, Snapshot]:
    """Snapshots of two targets for comparison. Two single skills are paired whatever their names, and trees by path."""
    lock = next((Path(target) for target in (old, new) if target.endswith(".lock")), None)
    before, after = (
        read_lock(Path(target)).skills
        if target.endswith(".lock")
        else snapshot([target], Path("." if lock else target), policy, lock, texts=texts)
        for target in (old, new)
    )
    if lock and not read_lock(lock).whole_set_up:
        before, after = (_without_set_up(each) for each in (before, after))
    if lock and read_lock(lock).version == 1:
        if old.endswith(".lock"):
            before = _with_outside_filled_in(before, after)
        else:
            after = _with_outside_filled_in(after, before)
    if len(before) == len(after) == 1:
        (was,), (now,) = before.values(), after.values()
        return {now.name or ".": was}, {now.name or ".": now}
    return before, after


def _without_set_up(skills: Snapshot) -> Snapshot:
    return {
        path: each for path, each in skills.items() if "SKILL.md" in each.files or each.component in ("skill", "plugin")
    }
