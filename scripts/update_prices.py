"""Regenerate the package's price table from the installed genai-prices.

python scripts/update_prices.py
"""

import json
from datetime import UTC, datetime
from importlib.metadata import version

from genai_prices import Usage, calc_price

from auditskill.quality.cost import PRICES_FILE

# Tokens for each o200k token, and the error margin in percent. docs/scoring.md gives the reasons.
O200K, UNPUBLISHED = (1.0, 10), (1.0, 20)
CLAUDE, OLDER_CLAUDE = (1.45, 25), (1.2, 20)
GEMINI, LLAMA = (1.05, 20), (1.0, 15)

MODELS = {
    "anthropic": {
        "claude-fable-5-2": CLAUDE,
        "claude-fable-5": CLAUDE,
        "claude-opus-5-5": CLAUDE,
        "claude-opus-4-8": CLAUDE,
        "claude-sonnet-5-5": CLAUDE,
        "claude-sonnet-5": CLAUDE,
        "claude-haiku-5-5": CLAUDE,
        "claude-haiku-4-5": OLDER_CLAUDE,
    },
    "openai": {
        "gpt-6.3-astra": UNPUBLISHED,
        "gpt-6.2-sol": UNPUBLISHED,
        "gpt-6-luna": UNPUBLISHED,
        "gpt-4o": O200K,
        "gpt-4o-mini": O200K,
        "o3": O200K,
    },
    "google": {"gemini-4-argon": GEMINI, "gemini-3.8-flash": GEMINI, "gemini-3.1-pro-preview": GEMINI},
    "together": {
        "meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8": LLAMA,
        "meta-llama/Llama-3.3-70B-Instruct-Turbo": LLAMA,
    },
}
# genai-prices has no window for these; the figures are their makers'.
WINDOWS = {
    "gemini-3.1-pro-preview": 1_048_576,
    "meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8": 1_048_576,
    "meta-llama/Llama-3.3-70B-Instruct-Turbo": 131_072,
}
SAMPLE_TOKENS = 10_000  # Under every provider's first price tier.


def main() -> None:
    now, models = datetime.now(UTC), {}
    for provider, named in MODELS.items():
        for name, (ratio, margin) in named.items():
            price = calc_price(
                Usage(input_tokens=SAMPLE_TOKENS), name, provider_id=provider, genai_request_timestamp=now
            )
            models[name] = {
                "usd_per_million": float(price.input_price * 1_000_000 / SAMPLE_TOKENS),
                "window": price.model.context_window or WINDOWS[name],
                "tokens_per_o200k": ratio,
                "error_margin_pct": margin,
            }
    source = f"genai-prices {version('genai-prices')}, {now:%Y-%m-%d}"
    PRICES_FILE.write_text(json.dumps({"source": source, "models": models}, indent=2) + "\n")


if __name__ == "__main__":
    main()
