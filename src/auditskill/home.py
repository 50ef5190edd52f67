"""Where the operator's state lives."""

import os


def in_home(name: str) -> str:
    # Not pathlib: every audit asks, and building a Path would be a tenth of a small one.
    return os.path.join(os.path.expanduser(os.environ.get("AUDITSKILL_HOME") or "~/.auditskill"), name)  # noqa: PTH111, PTH118
