"""Writing the bytes that were audited into an agent's folder of skills."""

import os
import re
import tempfile
from pathlib import Path

from auditskill.errors import AuditError
from auditskill.skill.manifest import Manifest
from auditskill.skill.model import Skill, is_inner_path


def folder_name(skill: Skill) -> str:
    name = re.sub(r"[\W_]+", "-", Manifest(skill).name.lower())[:64].strip("-")
    if not name:
        raise AuditError("the skill has no name to install it under")
    return name


def check_installable(skill: Skill) -> None:
    if skill.component == "plugin":
        raise AuditError("this is a plugin and not a skill; name one of the skills in it")
    if skill.component != "skill" and not skill.command_name:
        raise AuditError(f"this is an agent's {skill.component} file and not a skill")
    if skill.unread or skill.stamps:
        raise AuditError("it holds a link to a folder, or a file that was not read, so it cannot be installed whole")
    if not all(map(is_inner_path, skill.files)):
        raise AuditError("a file of the skill has a name that cannot be written safely")


def install(skill: Skill, destination: Path) -> None:
    """An agent sees the old skill or the new one, never a part. Only regular files are made, so no link is followed."""
    check_installable(skill)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".auditskill-", dir=destination.parent) as staging:
            new, old = Path(staging, "new"), Path(staging, "old")
            for path, data in skill.files.items():
                _write(new / path, data)
            if os.path.lexists(destination):
                destination.rename(old)
            try:
                new.rename(destination)
            finally:
                if os.path.lexists(old) and not os.path.lexists(destination):
                    old.rename(destination)
    except OSError as error:
        raise AuditError(f"cannot install into {destination.parent}: {error.strerror}") from error


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # Exclusively: where letter case is ignored, one audited file must not overwrite another.
    mode = 0o777 if data.startswith(b"#!") else 0o666
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
