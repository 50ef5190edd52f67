"""Optional model assistance. No verdict uses it. Only the names in `__all__` are public."""

from auditskill.llm.client import ModelError, RedactingLLMClient, get_llm

__all__ = ["ModelError", "RedactingLLMClient", "get_llm"]
