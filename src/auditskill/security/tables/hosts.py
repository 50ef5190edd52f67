"""How far an address can be trusted."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from auditskill.patterns import regex
from auditskill.security.data import packaged

HOST_TRAITS = frozenset(
    "local unresolved publisher index forge free-hosting drop address lan plain-http stranger borrowed-brand "
    "trusted".split()
)
# What makes a dotted word a host, where no scheme says so.
COMMON_TLDS = (
    "com|net|org|io|dev|ai|co|xyz|example|test|invalid|me|info|site|online|top|cloud|ru|cn|tech|biz|onion|[a-z]+[.]app"
)

_ADDRESS = regex(
    r"(?:(?P<scheme>[a-z][a-z0-9+.-]{1,15})://)?(?:[^/\\?#\s]{0,200}@)?(?P<host>\[[0-9a-f:.]*\]|[^/\\:?#\s'\"]*)"
    r"(?::[^/\\?#\s]*)?(?P<path>[/\\][^?#\s]*)?"
)
_NAME = regex(r"(?:[^\W_][\w-]*\.)+[^\W\d_][\w-]+")
_NUMERIC = regex(r"(?:0x[0-9a-f]+|\d+)(?:\.(?:0x[0-9a-f]+|\d+)){3}|0x[0-9a-f]{8}|\d{8,10}|\[[0-9a-f:.]+\]")
_LOCAL = regex(r"(?:.*\.)?localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1?\]|host\.docker\.internal")
_PRIVATE = regex(r"10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.")
_DROP_LABEL = regex(r"(?:^|[.-])(?:paste\w*|\w*bin|tunnel|ngrok)\.")


class Host(NamedTuple):
    name: str
    traits: frozenset[str]


@cache
def _kinds() -> dict[str, str]:
    table = packaged("tables/hosts.yaml")
    lists = {"publishers": "publisher", "forges": "forge", "indexes": "index", "drops": "drop"}
    return {
        domain: kind
        for key, kind in (lists | {"free_hosting": "free-hosting"}).items()
        for domain in table[key].split()
    }


@cache
def _words(key: str) -> frozenset[str]:
    return frozenset(packaged("tables/hosts.yaml")[key].split())


def is_open_to_all(host: str) -> bool:
    return _kinds().get(host) in ("forge", "free-hosting", "drop")


def domains_of(host: str) -> list[str]:
    """`host` and each domain above it, longest first."""
    labels = host.split(".")[-8:]
    return [".".join(labels[index:]) for index in range(len(labels))]


def is_within(host: str, domains: Iterable[str]) -> bool:
    return not set(domains_of(host)).isdisjoint(domains)


@lru_cache(maxsize=512)
def site_of(host: str) -> str:
    """Roughly the registered domain: enough to tell that api.x.com and x.com have one owner."""
    domains = domains_of(host)
    shared = next((domain for domain in domains if _kinds().get(domain) in ("free-hosting", "drop")), None)
    if shared:
        return domains[max(domains.index(shared) - 1, 0)]
    country = len(domains) > 2 and re.fullmatch(r"(?:com?|org|net|gov|edu|ac)\.\w\w", domains[-2])
    return domains[-3] if country else domains[max(len(domains) - 2, 0)]


@lru_cache(maxsize=512)
def classify(address: str, trusted: frozenset[str] = frozenset()) -> Host:
    """`address` is a URL, a host or `user@host:path`; NUL stands for a part that is not known."""
    parts = _ADDRESS.match(address[:2048].strip().lower())
    assert parts is not None  # Every part is optional.
    name = parts["host"].rstrip(".,;)`")
    if "\0" in name:
        # Only a known tail names an owner: in `{x}.evil.net` it does, in `api.{x}.com` it does not.
        head, _, tail = name.rstrip("\0").rpartition("\0")
        name = tail.partition(".")[2] if head or name[0] == "\0" else tail
    if _LOCAL.fullmatch(name):
        return Host(name, frozenset({"local"}))
    numeric = _NUMERIC.fullmatch(name)
    if not numeric and not _NAME.fullmatch(name):
        return Host("", frozenset({"unresolved"}))

    path = parts["path"] or "/"
    owner = "" if re.search(r"(?:\.|%2e){2}", path) else path.split("/")[1 if path[0] == "/" else 0]
    kind = next(filter(None, map(_kinds().get, domains_of(name))), "stranger")
    traits = {"lan" if _PRIVATE.match(name) else "address"} if numeric else {kind}
    if is_within(name, trusted) or f"{name}/{owner}" in trusted:
        traits = {"publisher", "trusted"}
    elif kind == "forge" and owner in _words("owners") and not re.search(r"/(?:files|assets)/\d", path):
        traits = {"forge", "publisher"}
    elif kind in ("stranger", "free-hosting") and not numeric:
        if _DROP_LABEL.search(name) and "httpbin" not in name:
            traits = {"drop"}
        elif any(map(site_of(name).partition(".")[0].__contains__, _words("brands"))):
            traits.add("borrowed-brand")
    if parts["scheme"] in ("http", "ftp"):
        traits.add("plain-http")
    return Host(name, frozenset(traits))
