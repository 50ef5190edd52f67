"""The YAML that ships inside this package: rules, tables and lexicons."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).parent


@cache
def packaged(name: str) -> Any:
    """Every scalar stays a string, so that a lexicon can hold `no` and `on`."""
    return yaml.load((ROOT / name).read_bytes(), yaml.CBaseLoader)
