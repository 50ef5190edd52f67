"""The only module that may touch a provider's SDK. A test holds the rest of the package to that."""

import importlib.util
import os
from typing import final

from auditskill.egress.consent import EGRESS_LLM_ASSIST, EgressBlockedError, assert_egress_allowed, model_endpoint
from auditskill.egress.redaction import redact_for_egress
from auditskill.errors import AuditError
from auditskill.version import __version__

TIMEOUT = 120.0
_HEADERS_SENT = frozenset({"host", "content-length"})
_STATUSES = {
    401: "the provider did not accept AUDITSKILL_LLM_API_KEY",
    403: "the provider did not accept AUDITSKILL_LLM_API_KEY",
    404: "the provider knows no such model or path; check AUDITSKILL_LLM and AUDITSKILL_LLM_BASE_URL",
    429: "the provider's rate limit or quota was reached; try again later",
}


class ModelError(AuditError):
    """The model gave no usable answer."""


@final
class RedactingLLMClient:
    """It holds no SDK client: one is made for each call, after consent is checked and the prompt is redacted."""

    __slots__ = ("_endpoint", "_model")

    def __init__(self, model: str) -> None:
        self._model = model
        self._endpoint = model_endpoint()

    def complete(self, prompt: str) -> str:
        """Raises EgressBlockedError if nothing was sent, and ModelError if nothing usable came back."""
        assert_egress_allowed(EGRESS_LLM_ASSIST, self._endpoint)
        try:
            redacted = redact_for_egress(prompt).encode(errors="replace").decode()
        except Exception as error:
            raise EgressBlockedError(f"nothing was sent: redaction failed ({type(error).__name__})") from None

        import httpx2
        import openai

        key = os.environ.get("AUDITSKILL_LLM_API_KEY", "").strip()

        def with_our_headers_only(request: httpx2.Request) -> None:
            # The SDK adds an organisation, a project and custom headers from OPENAI_* variables.
            kept = {name: value for name, value in request.headers.items() if name in _HEADERS_SENT}
            ours = {"content-type": "application/json", "user-agent": f"auditskill/{__version__}"}
            request.headers = httpx2.Headers(kept | ours | ({"authorization": f"Bearer {key}"} if key else {}))

        http = openai.DefaultHttpxClient(
            trust_env=False, follow_redirects=False, event_hooks={"request": [with_our_headers_only]}
        )
        try:
            with openai.OpenAI(
                base_url=self._endpoint, api_key="unused", http_client=http, timeout=TIMEOUT, max_retries=0
            ) as sdk:
                reply = sdk.chat.completions.create(model=self._model, messages=[{"role": "user", "content": redacted}])
            choice = reply.choices[0]
            text, refusal = choice.message.content, choice.message.refusal
        except openai.APITimeoutError:
            raise ModelError(f"the model timed out after {TIMEOUT:g} s") from None
        except openai.APIConnectionError:
            raise ModelError(f"cannot connect to the model at {self._endpoint}") from None
        except openai.APIStatusError as error:
            raise ModelError(
                f"{_STATUSES.get(error.status_code, 'the provider failed')} (HTTP {error.status_code})"
            ) from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise ModelError("the provider's reply is not a valid chat completion") from None
        if refusal or choice.finish_reason == "content_filter":
            raise ModelError("the model refused to answer")
        if choice.finish_reason == "length":
            raise ModelError("the model's reply was cut off")
        if not isinstance(text, str) or not text.strip():
            raise ModelError("the model's reply is empty")
        return text


def get_llm() -> RedactingLLMClient | None:
    """None unless `AUDITSKILL_LLM` names a model."""
    model = os.environ.get("AUDITSKILL_LLM", "").strip()
    if not model:
        return None
    if importlib.util.find_spec("openai") is None:
        raise AuditError(
            "AUDITSKILL_LLM is set, but the `llm` extra is missing: pip install '.[llm]' in AuditSkill's folder"
        )
    return RedactingLLMClient(model)


def required_llm() -> RedactingLLMClient:
    if (client := get_llm()) is None:
        raise AuditError("model assistance is off; set AUDITSKILL_LLM to a model's name, or try --dry-run")
    return client
