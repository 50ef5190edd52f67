"""Which findings of one skill the operator has accepted."""

import posixpath
from collections.abc import Iterator

from auditskill.plain import plain_path
from auditskill.policy import Acceptance, Policy
from auditskill.report import Accepted, Report, Severity
from auditskill.security.evaluator import Match
from auditskill.skill.model import Skill


class Acceptances:
    def __init__(self, policy: Policy, skill: Skill, skill_name: str) -> None:
        entries = [entry for entry in policy.accept if entry.is_for(skill_name) and not entry.expired]
        self.by_fingerprint = {entry.fingerprint: entry for entry in entries if entry.fingerprint}
        self._by_folder = {
            entry.folder: entry for entry in entries if entry.folder and skill.folder_hash(entry.folder) == entry.digest
        }

    def of_finding(self, fingerprint: str, severity: Severity) -> Accepted | None:
        """A finding that has grown worse since it was accepted is a new one."""
        entry = self.by_fingerprint.get(fingerprint)
        return _accepted(entry) if entry and severity.rank <= entry.severity.rank else None

    def by_folder(self, matches: list[Match]) -> dict[Accepted | None, list[Match]]:
        """Matches that lie wholly in an accepted folder, apart from the rest."""
        if not self._by_folder:
            return {None: matches}
        groups: dict[Accepted | None, list[Match]] = {}
        for match in matches:
            entries = [self._holding(fact.site.document.path) for fact in (match.fact, *match.chain)]
            groups.setdefault(_accepted(entries[0]) if entries[0] and all(entries) else None, []).append(match)
        return groups

    def _holding(self, path: str) -> Acceptance | None:
        path = posixpath.normpath(path.partition("!/")[0])
        return next((entry for folder, entry in self._by_folder.items() if path.startswith(folder + "/")), None)


class Staleness:
    """Tells which entries no longer do anything. Of a skill that it has not seen it says nothing."""

    def __init__(self, policy: Policy) -> None:
        self._entries = policy.accept
        self._names = {name for entry in policy.accept for name in entry.skills}
        self._met: dict[str, set[str]] = {}

    def see(self, report: Report) -> None:
        if (name := report.skill_name or "") in self._names:
            met = self._met.setdefault(name, set())
            for finding in report.security.findings:
                # Only the first part of a shown path is sure to be there.
                met.update([finding.fingerprint, finding.file.partition("/")[0]] * bool(finding.accepted))

    def stale(self) -> Iterator[tuple[Acceptance, str]]:
        for entry in self._entries:
            subject = entry.fingerprint or plain_path(entry.folder)
            sign = subject.partition("/")[0]
            if entry.expired:
                yield entry, f"Stale acceptance: {subject} expired on {entry.expires}."
            elif entry.skills and all(sign not in self._met.get(name, {sign}) for name in entry.skills):
                yield entry, f"Stale acceptance: {subject} matches nothing any more."


def _accepted(entry: Acceptance) -> Accepted:
    return Accepted(entry.reason, entry.expires.isoformat() if entry.expires else None)
