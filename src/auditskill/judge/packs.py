"""The files of a policy's rule packs. The engine and the cache both read them here, so that they cannot disagree."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from auditskill.errors import AuditError
from auditskill.policy import Policy, RulePack


def read_pack(pack: RulePack) -> dict[Path, bytes]:
    try:
        paths = sorted(path for path in Path(pack.path).iterdir() if path.suffix.lower() in (".yaml", ".yml"))
        files = {path: path.read_bytes() for path in paths}
    except OSError as error:
        raise AuditError(f"policy: `rule_packs`: {error.filename}: {error.strerror}") from error
    if not files:
        raise AuditError(f"policy: `rule_packs`: {pack.path} holds no .yaml file")
    return files


def digest_of(files: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(data).digest() for data in files)).hexdigest()


def packs_digest(policy: Policy) -> str:
    return digest_of(data for pack in policy.rule_packs for data in read_pack(pack).values())
