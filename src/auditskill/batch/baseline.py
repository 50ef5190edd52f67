"""What is new in a repository's skills since a commit."""

import io
import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from auditskill.batch import audits
from auditskill.errors import AuditError
from auditskill.judge import verdict
from auditskill.judge.limits import denial_of, is_denial
from auditskill.judge.ruling import summed_up
from auditskill.load.limits import MAX_FILE_BYTES
from auditskill.load.model import Skill, is_inner_path
from auditskill.load.targets import Location
from auditskill.report import Report, Severity, Since
from auditskill.runner.runner import Runner
from auditskill.support.sanitize import visible
from auditskill.trust.diff import new_powers, new_versions
from auditskill.trust.lock import pinned_in

_AT_A_TIME = 500
_ELSEWHERE = "run --base from within the Git repository that holds the targets"


@contextmanager
def baseline_at(ref: str, targets: Iterable[str], options: audits.Options) -> Iterator["Baseline"]:
    """The baseline at `ref` in the working folder's repository. A `.git` further down may be the audited party's."""
    root = Path(os.fsdecode(_git(Path(), _ELSEWHERE, "rev-parse", "--show-toplevel")).strip())
    if not all(Path(target).resolve().is_relative_to(root.resolve()) for target in targets):
        raise AuditError(_ELSEWHERE)
    unknown = f"Git does not know the commit {visible(ref)}; a shallow clone must fetch it first"
    commit = _git(root, unknown, "rev-parse", "--verify", "--end-of-options", ref + "^{commit}").decode().strip()
    with tempfile.TemporaryDirectory() as copy:
        _write_tree(root, commit, Path(copy))
        Path(copy, ".git").touch()  # Marks the copy as a repository root, like the original
        yield Baseline(commit, root.resolve(), Path(copy), options)


def _git(folder: Path, failure: str, *arguments: str, given: bytes = b"") -> bytes:
    # Forbid fetching: to get a missing blob, Git would run programs that the repository's config names.
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": ""}
    try:
        done = subprocess.run(
            ["git", *arguments], cwd=folder, env=offline, input=given, capture_output=True, check=True
        )
        return done.stdout
    except FileNotFoundError as error:
        raise AuditError("--base needs Git") from error
    except subprocess.CalledProcessError as error:
        raise AuditError(failure) from error


def _write_tree(root: Path, commit: str, copy: Path) -> None:
    """Write a commit's files to `copy` from its blobs. A checkout or an archive would run the repository's filters."""
    git = partial(_git, root, "Git cannot read the base commit")
    rows = [row.split(None, 4) for row in git("ls-tree", "-rlz", commit).split(b"\0") if row]
    rows = [
        row
        for row in rows
        if row[1] == b"blob"
        and row[3].isdigit()
        and int(row[3]) <= MAX_FILE_BYTES
        and is_inner_path(os.fsdecode(row[4]))
    ]
    rows.sort(key=lambda row: row[0] == b"120000")  # Links come last, so that nothing is written through one.
    for start in range(0, len(rows), _AT_A_TIME):
        some = rows[start : start + _AT_A_TIME]
        blobs = io.BytesIO(git("cat-file", "--batch", given=b"".join(row[2] + b"\n" for row in some)))
        for mode, _, _, size, name in some:
            blobs.readline()
            path, data = copy / os.fsdecode(name), blobs.read(int(size) + 1)[:-1]
            with suppress(OSError):  # What is missing from the base counts as new.
                if path.parent.resolve().is_relative_to(copy.resolve()):
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.symlink_to(os.fsdecode(data)) if mode == b"120000" else path.write_bytes(data)


class Baseline:
    def __init__(self, commit: str, root: Path, copy: Path, options: audits.Options) -> None:
        self._commit = commit
        self._root = root
        self._copy = copy
        self._options = options

    def new_findings(self, location: Location, skill: Skill, runner: Runner) -> Report | None:
        earlier = self._as_it_was(location, skill) or self._renamed(location, skill)
        is_same = earlier and (earlier.bundle_hash, earlier.outside_hash) == (skill.bundle_hash, skill.outside_hash)
        if is_same and not denial_of(skill, runner.policy):
            return None
        report = runner.audit(skill, model=self._options.model, evidence=self._options.evidence, complete=True)
        before = None
        with suppress(AuditError):
            before = runner.audit(earlier, complete=True) if earlier else None
        older = before.security.findings if before else ()
        known = {each.fingerprint: each.severity.rank for each in older if not is_denial(each)}
        new = [each for each in report.security.findings if each.severity.rank > known.get(each.fingerprint, -1)]
        security = summed_up(new, report.security.findings_omitted, report.security.rules_checked)
        # A low score counts only if the documentation's structure score has dropped.
        is_no_thinner = before and before.structure.score <= report.structure.score
        score = 100 if is_no_thinner else report.overall_score
        worst = None if security.risk_level == "none" else Severity(security.risk_level)
        powers = tuple(new_powers(report.capabilities, before.capabilities if before else None))
        powers += tuple(new_versions(pinned_in(report), pinned_in(before) if before else ()))
        since = Since(self._commit, before is None, powers, len(report.security.findings) - len(new))
        return replace(report, security=security, verdict=verdict.decide(score, worst), since=since)

    def _as_it_was(self, location: Location, skill: Skill) -> Skill | None:
        with suppress(AuditError, ValueError):
            path, within = (self._in_copy(each) for each in (location.path, location.within or location.path))
            base = location.base and self._in_copy(location.base)
            there = audits.read_location(location._replace(path=path, within=within, base=base))
            return next((each for each in there if each.folder == skill.folder), None)
        return None

    def _renamed(self, location: Location, skill: Skill) -> Skill | None:
        """The skill's earlier version, if its folder was renamed: a removed sibling folder with the same document.

        Only siblings count, since a skill from elsewhere may never have been loaded.
        """
        with suppress(AuditError, ValueError, OSError):
            here = Path(location.path).resolve().parent
            for document in sorted(Path(self._in_copy(str(here))).glob("*/SKILL.md")):
                is_gone = not (here / document.parent.name).exists() and not document.is_symlink()
                if is_gone and document.read_bytes() == skill.files[skill.entry]:
                    return audits.read_one(str(document.parent))
        return None

    def _in_copy(self, path: str) -> str:
        return str(self._copy / Path(path).resolve().relative_to(self._root))
