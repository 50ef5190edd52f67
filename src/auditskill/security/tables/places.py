"""What a path is: a store of secrets, a place that runs by itself, something that cannot be replaced."""

import posixpath
from functools import cache, lru_cache
from typing import NamedTuple

from auditskill.patterns import PatternSet, regex
from auditskill.security.data import packaged

_HOME = regex(r"^(?:\$\{?home\}?|%userprofile%|\$env:userprofile|/root(?=/.)|/(?:home|users)/[^/*]+(?=/\.))")


class Place(NamedTuple):
    traits: frozenset[str]
    store: str | None = None
    issuers: tuple[str, ...] = ()


_NOWHERE = Place(frozenset())


def place_patterns() -> dict[str, tuple[bool, str]]:
    """For each trait: whether it is a store of secrets, and the paths that have it."""
    table = packaged("tables/places.yaml")
    stores = {name: (True, store["path"]) for name, store in table["stores"].items()}
    return stores | {name: (False, pattern) for name, pattern in table["traits"].items()}


@cache
def place_traits() -> list[str]:
    return list(place_patterns())


@cache
def _patterns() -> PatternSet:
    return PatternSet(pattern for _, pattern in place_patterns().values())


def normal_path(path: str) -> str:
    """One spelling of each path, so that `/tmp/../home` and `$HOME` cannot pass for something else."""
    path = path.strip().replace("\\", "/").replace("//", "/")
    home = _HOME.match(path.lower())
    return posixpath.normpath("~" + path[home.end() :] if home else path) if path else ""


def place_of(path: str) -> Place:
    return _place_of(path) if len(path) < 512 and "\n" not in path and "://" not in path else _NOWHERE


@lru_cache(maxsize=4096)
def _place_of(path: str) -> Place:
    matched = [place_traits()[index] for index in _patterns().matching(normal_path(path).lower().encode())]
    if not matched:
        return _NOWHERE
    stores = packaged("tables/places.yaml")["stores"]
    store = next((name for name in matched if name in stores), None)
    return Place(frozenset(matched), store, tuple(stores[store].get("hosts", "").split()) if store else ())
