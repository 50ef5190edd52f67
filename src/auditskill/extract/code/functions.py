"""A script's own functions and records, and when a call is worth reading again."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from auditskill.extract.code.commands import has_handler
from auditskill.extract.code.scopes import Scope
from auditskill.extract.facts import Kind
from auditskill.extract.values import (
    FIELDS,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    names_a_key,
    taints_of,
)
from auditskill.support.budget import spend

if TYPE_CHECKING:
    from tree_sitter import Node

    from auditskill.extract.code.script_reader import ScriptReader


class Function(NamedTuple):
    reader: "ScriptReader"
    parameters: list[tuple["Node", "Node | None"]]  # Each with its default.
    body: "Node"
    scopes: tuple[Scope, ...]
    is_getter: bool = False  # Reading it calls it.
    of_class: ChainMap[str, Value] | None = None  # For a method, the members of its object's class


def exact_signature(arguments: list[Value]) -> object:
    return tuple((each.text, each.taints, each.ref, len(each.items), _identity(each)) for each in arguments)


def _identity(value: Value) -> object:
    """What tells it from a value of the same shape: a function's code, or the addresses among its members."""
    if isinstance(value.function, Function):
        return value.function.body.id
    return tuple(item.text for _, item in value.items[:8] if "://" in item.text)


def rough_signature(arguments: list[Value]) -> object:
    return frozenset(sign for position, value in enumerate(arguments) for sign in _signs(position, value))


def _signs(position: int, value: Value) -> Iterator[object]:
    """Yield the features of an argument that could produce a fact that earlier calls did not."""
    for taint in value.taints:
        yield (
            position,
            taint.source if taint.source.kind is Kind.SECRET_READ else (taint.source.kind, taint.source.assets),
        )
    for part in [value, *(item for _, item in value.items[:8])]:
        if isinstance(part.function, Function):
            yield position, part.function.body.id
        elif part.text != HOLE and (Value(part.text).is_tracked or has_handler(part.text) or names_a_key(part.text)):
            yield position, part.text


def record_of(of_class: Value, members: Mapping[str, Value], arguments: list[Value], keywords: Scope) -> Value:
    """An object of a class that has no constructor. Its fields take the arguments in order."""
    defaults = dict(members.get(FIELDS, UNKNOWN).items)
    given = [*zip(chain(defaults, repeat(HOLE)), arguments, strict=False), *keywords.items()]
    spend(len(defaults) + len(members))
    named = dict(given)
    fields = collection(given + [each for each in defaults.items() if each[0] not in named])
    return replace(of_class, taints=taints_of([fields, *members.values()]), items=fields.items)


def has_gained_a_secret(old: Value, new: Value) -> bool:
    had = {taint.source for taint in old.taints}
    return any(taint.source.kind is Kind.SECRET_READ and taint.source not in had for taint in new.taints)
