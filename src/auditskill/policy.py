"""The operator's choices. They never come from the working folder, which may belong to the audited party."""

import os
from pathlib import Path
from typing import Literal

import msgspec
import webencodings

from auditskill.errors import AuditError
from auditskill.home import in_home
from auditskill.patterns import regex
from auditskill.plain import visible
from auditskill.report import Severity

_HOST_AND_OWNER = regex(r"[a-z0-9-]+(\.[a-z0-9-]+)+(/[\w.@-]+)?")


class RulePack(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    path: str


class Policy(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    version: Literal[1] = 1
    strict: bool = False
    trusted_hosts: tuple[str, ...] = ()
    severity: dict[str, str] = {}
    rule_packs: tuple[RulePack, ...] = ()

    def __post_init__(self) -> None:
        for host in self.trusted_hosts:
            if not _HOST_AND_OWNER.fullmatch(host.lower()):
                raise ValueError(f"`trusted_hosts`: write {host!r} as a host or host/owner, with no scheme or wildcard")
        for rule_id, level in self.severity.items():
            if level not in tuple(Severity):
                raise ValueError(f"`severity.{rule_id}` must be one of {', '.join(Severity)}")


def load_policy(given: str | os.PathLike[str] | None = None) -> Policy:
    """Only the default file may be absent: a policy that was asked for and is missing is an error."""
    named = given or os.environ.get("AUDITSKILL_POLICY")
    if not named and not os.path.lexists(in_home("policy.toml")):
        return Policy()
    path = Path(named or in_home("policy.toml")).expanduser()
    try:
        policy = msgspec.toml.decode(webencodings.decode(path.read_bytes(), "utf-8")[0], type=Policy)
    except OSError as error:
        raise AuditError(f"policy {path}: {error.strerror}") from error
    except msgspec.DecodeError as error:
        raise AuditError(f"policy {path}: {visible(str(error))}") from error
    packs = tuple(
        msgspec.structs.replace(pack, path=str(path.parent / Path(pack.path).expanduser()))
        for pack in policy.rule_packs
    )
    return msgspec.structs.replace(policy, rule_packs=packs)
