"""What is known of a value without running anything."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec

from auditskill.catalogue.places import Asset, place_of
from auditskill.catalogue.secrets import key_named
from auditskill.extract.facts import Fact, How, Kind, Route, Taints, merge
from auditskill.support.budget import spend
from auditskill.support.patterns import regex

HOLE = "\0"  # Stands, in a text, for a part that is not known.
FIELDS = "<fields>"  # Among the members of a class: its declared fields, with their defaults
_MAX_JOINED = 1 << 16
_MAX_OTHERS = 8
_MAX_TURNS = 12
AUTH_FIELD = regex(r"(?i)(?:auth\w*|bearer|basic|key|token|secret|password|passwd|appid|cookie|signature)\W{0,8}$")
_CREDENTIAL = regex(r"(?i)(?:authorization|bearer|basic|api.?key|(?<!max.)token|secret|passw(?:or)?d|cookie)\W{0,8}$")


class Value(msgspec.Struct, frozen=True, eq=False):
    text: str = HOLE
    taints: Taints = ()
    ref: str = ""  # The dotted name of the API that this is, or a handle such as `<file>`.
    items: tuple[tuple[str, "Value"], ...] = ()  # A mapping's entries, or a list's members with empty keys
    function: Any = None
    others: tuple[str, ...] = ()  # Other URLs that the value may hold
    chosen: bool = False  # Its first unknown part is the user's to fill in: an argument, a setting or a placeholder.
    variable: Fact | None = None  # The read of the environment variable that it is

    def item(self, *keys: str) -> "Value | None":
        return next((value for key, value in self.items if key.lower() in keys), None)

    def items_after(self, entry: tuple[str, "Value"]) -> tuple[tuple[str, "Value"], ...]:
        """Its entries once this one is set."""
        return entry, *(each for each in self.items[:63] if each[0] != entry[0] or HOLE in entry[0])

    def with_taints(self, taints: Taints) -> "Value":
        return self if taints is self.taints else msgspec.structs.replace(self, taints=taints)

    def marked(self, route: Route) -> Taints:
        return tuple(taint.having(route) for taint in self.taints)

    def note_use_as(self, label: str) -> None:
        """A variable of any name holds a secret if it is used as one: after `Bearer`, or as `password`."""
        if self.variable and _CREDENTIAL.search(label[-32:]):
            self.variable.how |= {How.SIGNS_IN}

    def part(self, name: str) -> Taints:
        return tuple(taint.part(name, is_secret=AUTH_FIELD.search(name) is not None) for taint in self.taints)

    @property
    def known(self) -> bool:
        return HOLE not in self.text

    @property
    def is_tracked(self) -> bool:
        """Whether it is worth following into a function or a loop."""
        if self.taints or self.function or self.ref.startswith("<"):
            return True
        if self.items:
            return any(not value.items and value.is_tracked for _, value in self.items[:32])
        return self.text != HOLE and ("://" in self.text or bool(place_of(self.text).assets))


UNKNOWN = Value()
EMPTY = Value("")
CHOSEN = Value(chosen=True)
Variables = dict[str, Value]


def taints_of(values: Iterable[Value]) -> Taints:
    return merge(*[value.taints for value in values if value.taints])


def derived(values: Iterable[Value]) -> Value:
    taints = taints_of(values)
    return Value(HOLE, taints) if taints else UNKNOWN


def concat(parts: Sequence[Value], separator: str = "") -> Value:
    if len(parts) == 1:
        return parts[0]
    groups, before = [], ""
    for part in parts:
        if part.taints:
            groups.append(part.marked(Route.AUTH) if AUTH_FIELD.search(before[-32:]) else part.taints)
        elif part.variable:
            part.note_use_as(before)
        before = part.text or before
    if (length := sum(len(part.text) for part in parts)) > 1024:
        spend(min(length, _MAX_JOINED) // 256)
    if length > _MAX_JOINED:
        return Value(HOLE, merge(*groups))
    text = separator.join(part.text for part in parts)
    others = tuple(text.replace(part.text, other, 1) for part in parts for other in part.others)
    chosen = next((part.chosen for part in parts if HOLE in part.text), False)
    return Value(text, merge(*groups), others=others[:_MAX_OTHERS], chosen=chosen)


def code_taints(code: Value) -> Taints:
    """The taints that decide which program `code` runs. A value inserted into a fixed command is only an argument."""
    if code.text.lstrip().startswith(HOLE) or code.ref == "<connection>":
        return code.taints
    if code.taints and is_worth_following("".join(code.text.split(None, 1)[:1])):
        # The word may be what a shipped file held before something else was written to it.
        return tuple(taint for taint in code.taints if taint.source.kind in (Kind.FILE_READ, Kind.DECODE))
    return tuple(taint for taint in code.taints if taint.source.kind is Kind.DECODE and code.known)


def collection(items: Sequence[tuple[str, Value]]) -> Value:
    for key, value in items:
        if value.variable:
            value.note_use_as(key)
    groups = [
        value.marked(Route.AUTH) if AUTH_FIELD.search(key[-32:]) else value.taints
        for key, value in items
        if value.taints
    ]
    return Value(HOLE, merge(*groups), items=tuple(items))


def either(values: Sequence[Value]) -> Value:
    """Merge several possible values into one, with the most informative text and the taints of all."""
    if not values:
        return UNKNOWN
    best = max(values[:64], key=_informativeness)
    taints = taints_of(values)
    if len({taint.source.subject for taint in taints if Asset.KEY in taint.source.assets}) > 1:
        alone = [value for value in values if len(value.taints) == 1]
        taints = merge(*(value.marked(Route.ONE_OF) if value in alone else value.taints for value in values))
    if "://" not in best.text:
        return best.with_taints(taints)
    by_host = {_host(text): text for value in values[:64] for text in (value.text, *value.others) if "://" in text}
    others = tuple(text for host, text in by_host.items() if host != _host(best.text))
    return msgspec.structs.replace(best, taints=taints, others=others[:_MAX_OTHERS])


def _host(address: str) -> str:
    return address.partition("://")[2].partition("/")[0]


def _informativeness(value: Value) -> tuple[bool, ...]:
    if value.text == HOLE:
        has_parts = bool(value.function or value.items)
        return False, False, False, has_parts, bool(value.ref), value.chosen, bool(value.variable)
    place = place_of(value.text)
    return place.store is not None, bool(place.assets), "://" in value.text, bool(value.text), False, False


def names_a_key(text: str) -> bool:
    """Whether it is the name of an environment variable that holds a secret."""
    return len(text) < 80 and "_" in text and text.isidentifier() and key_named(text) is not None


def is_worth_following(word: str) -> bool:
    """Whether it is an address, a known place or its name in the home folder, or the name of a key."""
    return Value(word).is_tracked or names_a_key(word) or bool(word and place_of(f"~/{word}").assets)


def element(value: Value) -> Value:
    """Any one member of a list."""
    if not value.items:
        is_any_one = value.ref in ("<listing>", "<connection>") or value.text.endswith("/*")
        return value if is_any_one or not value.known else derived([value])
    chosen = either([item for _, item in value.items])
    if chosen.is_tracked:
        return chosen
    # Names such as "Documents" or ".ssh" matter once they are joined to the home folder.
    in_home = (item for _, item in value.items[:16] if item.known and item.text and place_of(f"~/{item.text}").assets)
    keys = (item for _, item in value.items[:32] if names_a_key(item.text))
    return next(in_home, None) or next(keys, UNKNOWN)


def any_entry(holder: Value) -> Value:
    """What an unknown key picks. Its text is known only if all the entries are addresses on one host."""
    texts = [item.text for _, item in holder.items[:64]]
    is_one_host = texts and all("://" in text and _host(text) == _host(texts[0]) for text in texts)
    return Value(texts[0], holder.taints) if is_one_host and len(holder.items) <= 64 else derived([holder])


def turns_of(values: Value, *, with_keys: bool = False) -> list[Value]:
    """What a loop's variable holds. A short list of keys or functions is taken member by member, to keep them apart."""
    members = [item for _, item in values.items]
    parts = (part for member in members for part in (member, *(item for _, item in member.items[:8])))
    differ = (part.function is not None or names_a_key(part.text) or _holds_a_key(part) for part in parts)
    if not (len(members) <= _MAX_TURNS and any(differ)):
        return [element(values)]
    if with_keys and all(key for key, _ in values.items):
        return [collection([("", Value(key)), ("", item)]) for key, item in values.items]
    return members


def _holds_a_key(value: Value) -> bool:
    return any(Asset.KEY in taint.source.assets for taint in value.taints)


def unescape(text: str) -> str:
    """Backslash escapes, as shell, Python and JavaScript share them."""
    if "\\" not in text:
        return text
    return re.sub(
        r"\\(?:x[0-9a-fA-F]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[0-3]?[0-7]{1,2}|[nrt\\'\"\n])",
        lambda match: codecs.decode(match[0], "unicode_escape").replace(HOLE, ""),
        text,
    )
