"""What is known of a value without running anything."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from auditskill.patterns import regex
from auditskill.security.facts.model import Trails, merge
from auditskill.security.tables.places import place_of
from auditskill.work import spend

HOLE = "\0"  # Stands, in a text, for a part that is not known.
_MAX_JOINED = 1 << 16
AUTH_FIELD = regex(r"(?i)(?:auth\w*|bearer|basic|key|token|secret|password|passwd|appid|cookie|signature)\W{0,8}$")


class Value(msgspec.Struct, frozen=True, eq=False):
    text: str = HOLE
    trails: Trails = ()
    ref: str = ""  # The dotted name of the API that this is, or a handle such as `<file>`.
    items: tuple[tuple[str, "Value"], ...] = ()  # Of a mapping; of a list, with empty keys.
    function: Any = None

    def item(self, *keys: str) -> "Value | None":
        return next((value for key, value in self.items if key.lower() in keys), None)

    def with_trails(self, trails: Trails) -> "Value":
        return self if trails is self.trails else Value(self.text, trails, self.ref, self.items, self.function)

    def marked(self, trait: str) -> Trails:
        return tuple(trail.having(trait) for trail in self.trails)

    @property
    def known(self) -> bool:
        return HOLE not in self.text

    @property
    def telling(self) -> bool:
        """Whether it is worth following into a function or a loop."""
        if self.trails or self.function or self.ref.startswith("<"):
            return True
        if self.items:
            return any(not value.items and value.telling for _, value in self.items[:32])
        return self.text != HOLE and ("://" in self.text or bool(place_of(self.text).traits))


UNKNOWN = Value()
EMPTY = Value("")


def trails_of(values: Iterable[Value]) -> Trails:
    return merge(*[value.trails for value in values if value.trails])


def derived(values: Iterable[Value]) -> Value:
    trails = trails_of(values)
    return Value(HOLE, trails) if trails else UNKNOWN


def concat(parts: Sequence[Value], separator: str = "") -> Value:
    if len(parts) == 1:
        return parts[0]
    groups, before = [], ""
    for part in parts:
        if part.trails:
            groups.append(part.marked("auth") if AUTH_FIELD.search(before[-32:]) else part.trails)
        before = part.text or before
    if (length := sum(len(part.text) for part in parts)) > 1024:
        spend(min(length, _MAX_JOINED) // 256)
    return Value(HOLE if length > _MAX_JOINED else separator.join(part.text for part in parts), merge(*groups))


def code_trails(code: Value) -> Trails:
    """What decides which program `code` is. A value pasted into a fixed command is only an argument."""
    if code.text.lstrip().startswith(HOLE) or code.ref == "<connection>":
        return code.trails
    return tuple(trail for trail in code.trails if trail.source.kind == "decode" and code.known)


def collection(items: Sequence[tuple[str, Value]]) -> Value:
    groups = [
        value.marked("auth") if AUTH_FIELD.search(key[-32:]) else value.trails for key, value in items if value.trails
    ]
    return Value(HOLE, merge(*groups), items=tuple(items))


def either(values: Sequence[Value]) -> Value:
    """One value for several that are possible: the most telling text, and every trail."""
    if not values:
        return UNKNOWN
    best = max(values[:64], key=_informativeness)
    return best.with_trails(trails_of(values))


def _informativeness(value: Value) -> tuple[bool, ...]:
    if value.text == HOLE:
        return False, False, False, bool(value.function or value.items), bool(value.ref)
    place = place_of(value.text)
    return place.store is not None, bool(place.traits), "://" in value.text, bool(value.text), False


def element(value: Value) -> Value:
    """Any one member of a list."""
    if not value.items:
        return value if value.ref in ("<listing>", "<connection>") or not value.known else derived([value])
    chosen = either([item for _, item in value.items])
    return chosen if chosen.telling else UNKNOWN


def unescape(text: str) -> str:
    """Backslash escapes, as shell, Python and JavaScript share them."""
    if "\\" not in text:
        return text
    return re.sub(
        r"\\(?:x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nrt\\'\"\n])",
        lambda match: codecs.decode(match[0], "unicode_escape").replace(HOLE, ""),
        text,
    )
