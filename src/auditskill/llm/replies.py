"""A model's reply is untrusted text until it fits a schema."""

from typing import TypeVar

import msgspec

from auditskill.llm.client import ModelError
from auditskill.plain import visible

Shape = TypeVar("Shape")


def parse_reply(reply: str, shape: type[Shape]) -> Shape:
    """Models like to wrap JSON in a fence or a sentence."""
    try:
        return msgspec.json.decode(reply[max(reply.find("{"), 0) : reply.rfind("}") + 1], type=shape)
    except msgspec.ValidationError as error:
        raise ModelError(f"the model's reply is invalid: {visible(str(error)[:160])}") from None
    except (msgspec.DecodeError, ValueError, RecursionError):
        raise ModelError("the model's reply is invalid: it is not JSON") from None
