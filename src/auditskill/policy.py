"""The operator's choices. They never come from the working folder, which may belong to the audited party."""

import hashlib
import os
from datetime import date
from pathlib import Path
from typing import Any, Literal

import msgspec

from auditskill.home import expanded, in_home
from auditskill.patterns import regex
from auditskill.plain import plain_name
from auditskill.report import Severity
from auditskill.storage import read_as

FINGERPRINT = regex(r"[0-9a-f]{16}")
_HOST_AND_OWNER = regex(r"[a-z0-9-]+(\.[a-z0-9-]+)+(/[\w.@-]+)?")


class RulePack(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str
    origin: str = ""  # Decides whether its rules may be shown to a model; see `egress/origin.py`.


class Acceptance(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One finding by its `fingerprint`, or all that is in a `folder` while its files have this `digest`."""

    reason: str
    fingerprint: str = ""
    rule: str = ""
    severity: Severity = Severity.CRITICAL
    folder: str = ""
    digest: str = ""
    skills: tuple[str, ...] = ()
    expires: date | None = None

    def __post_init__(self) -> None:
        if not self.reason.strip():
            raise ValueError("`reason` is empty")
        if bool(FINGERPRINT.fullmatch(self.fingerprint)) == bool(self.folder and self.digest):
            raise ValueError("give a `fingerprint` of 16 hex digits, or else a `folder` and its `digest`")

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires < date.today()

    def is_for(self, skill_name: str) -> bool:
        return not self.skills or skill_name in (*self.skills, *map(plain_name, self.skills))


class Policy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1] = 1
    strict: bool = False
    trusted_hosts: tuple[str, ...] = ()
    severity: dict[str, Any] = {}  # Checked below, where the message can name the rule.
    rule_packs: tuple[RulePack, ...] = ()
    accept: tuple[Acceptance, ...] = ()
    scorer: bool = True
    exclude: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for host in self.trusted_hosts:
            if not _HOST_AND_OWNER.fullmatch(host.lower()):
                raise ValueError(f"`trusted_hosts`: write {host!r} as a host or host/owner, with no scheme or wildcard")
        for rule_id, level in self.severity.items():
            if str(level).lower() not in tuple(Severity):
                raise ValueError(f"`severity.{rule_id}` must be one of {', '.join(Severity)}")

    @property
    def hash(self) -> str:
        """Rule packs are left out: they count in the ruleset's hash, by content and not by path."""
        settings = msgspec.structs.asdict(self) | {"rule_packs": ()}
        for key in self.__struct_fields__[self.__struct_fields__.index("scorer") :]:
            if settings[key] == getattr(_DEFAULT, key):  # A policy that is older than these keys keeps its hash.
                del settings[key]
        return "sha256:" + hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()


_DEFAULT = Policy()


def policy_path(given: str | os.PathLike[str] | None = None) -> Path:
    return expanded(given or os.environ.get("AUDITSKILL_POLICY") or in_home("policy.toml"))


def load_policy(given: str | os.PathLike[str] | None = None) -> Policy:
    """Only the default file may be absent: a policy that was asked for and is missing is an error."""
    if not (given or os.environ.get("AUDITSKILL_POLICY") or os.path.lexists(in_home("policy.toml"))):
        return _DEFAULT
    path = policy_path(given)
    policy = read_as(path, "policy", Policy, msgspec.toml.decode)
    packs = tuple(
        msgspec.structs.replace(pack, path=str(path.parent / expanded(pack.path))) for pack in policy.rule_packs
    )
    severity = {rule_id.upper(): level.lower() for rule_id, level in policy.severity.items()}
    return msgspec.structs.replace(policy, rule_packs=packs, severity=severity)
