"""Audit an AI agent's skill before it loads. Only the names in `__all__` are public."""

import importlib
from typing import TYPE_CHECKING

from auditskill.errors import AuditError
from auditskill.report import Finding, Report, Severity, Verdict
from auditskill.version import __version__

if TYPE_CHECKING:
    from auditskill.pipeline import audit, audit_text
else:

    def __getattr__(name: str) -> object:
        """The engine loads on first use, so commands that do not audit never pay for it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("auditskill.pipeline"), name)


__all__ = ["AuditError", "Finding", "Report", "Severity", "Verdict", "__version__", "audit", "audit_text"]
