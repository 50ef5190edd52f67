"""Finds and audits the skills that a permit is asked for."""

from collections.abc import Sequence
from pathlib import Path

from auditskill.agents import resolving
from auditskill.agents.locations import Entry, skill_at
from auditskill.agents.objections import objection_among
from auditskill.errors import AuditError
from auditskill.load import targets
from auditskill.permits.permit import Permit, permit_for
from auditskill.policy import Grant, load_policy, policy_path
from auditskill.runner.cache import DiskCache
from auditskill.runner.runner import Runner
from auditskill.support.sanitize import visible
from auditskill.trust.required_certificates import as_required


class BlockedError(AuditError):
    """A blocked skill has no permit."""


def permits_for(names: Sequence[str], policy_files: Sequence[str], given: Grant) -> list[Permit]:
    """Each name is a folder, or the name of an installed skill."""
    policy = load_policy(policy_files)
    policy_files = [str(path) for path in map(policy_path, policy_files or [""]) if path.exists()]
    with Runner(policy, DiskCache(policy)) as runner:
        permits = []
        for entry in dict.fromkeys(entry for name in names for entry in _entries_for(name)):
            skill = as_required(targets.only(targets.read(entry.location)), policy)
            report = runner.audit_for_permit(skill)
            if objection := objection_among([(skill, report, entry)], runner):
                raise BlockedError(objection.reason)
            permits.append(permit_for(skill, report, policy, policy_files, given))
        return permits


def _entries_for(name: str) -> list[Entry]:
    if targets.is_remote(name) or name == "-":
        raise AuditError("a permit is for a skill on this machine; install it first with `auditskill add`")
    if name and "/" not in name and not Path(name).exists() and (found := resolving.installed_as(name, Path.cwd())):
        return found[:1]
    folders = [Path(each.path) for each in targets.locate(name) if each.is_unit]
    if not folders or not all(folder.is_dir() for folder in folders):
        raise AuditError(f"{visible(name)} is neither a skill's folder nor the name of an installed skill")
    return [skill_at(folder.absolute(), Path.cwd()) for folder in folders]
