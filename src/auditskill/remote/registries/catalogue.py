"""What a registry lists, and which of it a query picks. Every text here was written by a stranger."""

import hashlib
import json
import re
import sqlite3
from collections.abc import Awaitable, Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import msgspec

from auditskill.egress.fetch import Fetcher
from auditskill.errors import AuditError
from auditskill.skill.limits import Limits, json_values_in
from auditskill.skill.model import Skill
from auditskill.storage import decode_text

MAX_FEED_BYTES = 32 << 20
MAX_LISTINGS = 20_000
MIN_RELEVANCE = 0.5  # Of the best match
_MAX_VALUES = 3_000_000
_MAX_TEXT = 2048
_MAX_TERMS = 32
_STOP_WORDS = frozenset("a an and for how i in is me my of on or should skill the to use what which with".split())

Loader = Callable[[], Awaitable[Skill]]


class RegistryError(AuditError):
    """The registry as a whole cannot be used."""


class Connection(NamedTuple):
    fetcher: Fetcher
    limits: Limits

    async def json(self, url: str) -> Any:
        return parse_json((await self.fetcher.get(url, MAX_FEED_BYTES)).body)


def parse_json(data: bytes) -> Any:
    """Not by msgspec: one entry with half of a surrogate pair must not spoil the feed."""
    if json_values_in(data) > _MAX_VALUES:
        raise AuditError(f"it sent more than {_MAX_VALUES:,} values")
    try:
        return json.loads(decode_text(data))
    except (ValueError, RecursionError) as error:
        raise AuditError("it did not send JSON") from error


class Listing(msgspec.Struct, frozen=True, eq=False):
    """`identity` is equal for listings that name the same thing. `load` raises AuditError for a bad entry."""

    name: str | None
    description: str | None
    identity: str
    load: Loader
    author: str | None = None
    source_url: str | None = None
    tags: str | None = None

    @property
    def order(self) -> tuple[str, ...]:
        """Breaks ties without regard to the order of the feed."""
        return tuple(text or "" for text in (self.name, self.identity, self.description, self.author, self.tags))


def text_of(value: object) -> str | None:
    if isinstance(value, list):
        value = ", ".join(item for item in value if isinstance(item, str))
    return value[:_MAX_TEXT].encode(errors="replace").decode().strip() or None if isinstance(value, str) else None


def digest_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()


def malformed(entry: object, reason: str) -> Listing:
    async def load() -> Skill:
        raise AuditError(reason)

    fields = entry if isinstance(entry, dict) else {}
    return Listing(text_of(fields.get("name")), text_of(fields.get("description")), digest_of(entry), load)


def entries_of(feed: object, key: str) -> list[Any]:
    entries = feed.get(key) if isinstance(feed, dict) else feed
    if not isinstance(entries, list):
        raise AuditError(f"its reply has no list of `{key}`")
    if len(entries) > MAX_LISTINGS:
        raise AuditError(f"it lists more than {MAX_LISTINGS:,} skills")
    return entries


class Catalogue:
    def __init__(self, listings: Iterable[Listing]) -> None:
        self.listings = sorted(listings, key=lambda listing: listing.order)

    def matching(self, query: str) -> list[Listing]:
        """The most relevant first, each identity once. With no query, all of them."""
        found = self._relevant(query) if query.strip() else self.listings
        unique: dict[str, Listing] = {}
        for listing in found:
            unique.setdefault(listing.identity, listing)
        return list(unique.values())

    def _relevant(self, query: str) -> list[Listing]:
        words = list(dict.fromkeys(re.findall(r"[^\W_]+", _spaced(query).lower())))
        terms = ([word for word in words if word not in _STOP_WORDS] or words)[:_MAX_TERMS]
        if not terms:
            return []
        rows = self._index.execute(
            "SELECT rowid, -bm25(listings, 2.0, 1.0, 1.0) AS score FROM listings(?) ORDER BY score DESC, rowid",
            [" OR ".join(f'"{term}"' for term in terms)],
        ).fetchall()
        return [self.listings[row] for row, score in rows if score >= MIN_RELEVANCE * rows[0][1]]

    @cached_property
    def _index(self) -> sqlite3.Connection:
        """SQLite's full-text search has BM25 and Porter stemming."""
        index = sqlite3.connect(":memory:", check_same_thread=False)
        index.execute("CREATE VIRTUAL TABLE listings USING fts5(name, description, tags, tokenize=porter)")
        index.executemany(
            "INSERT INTO listings (rowid, name, description, tags) VALUES (?, ?, ?, ?)",
            (
                (row, *(_spaced(text or "") for text in (listing.name, listing.description, listing.tags)))
                for row, listing in enumerate(self.listings)
            ),
        )
        return index


def _spaced(text: str) -> str:
    """Chinese and Japanese have no spaces, so each character counts as a word."""
    return text if text.isascii() else re.sub("[\u3040-\u9fff]", r" \g<0> ", text)
