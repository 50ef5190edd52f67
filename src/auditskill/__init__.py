"""Audit an AI agent's skill before it loads. Only the names in `__all__` are public."""

from auditskill.errors import AuditError
from auditskill.pipeline import audit, audit_text
from auditskill.report import Finding, Report, Severity, Verdict
from auditskill.version import __version__

__all__ = ["AuditError", "Finding", "Report", "Severity", "Verdict", "__version__", "audit", "audit_text"]
