class AuditError(Exception):
    """The call or its input cannot be handled. The message is one line and safe to show."""
