"""The string and list methods with which code assembles, or disguises, a constant."""

from auditskill.catalogue.places import place_of
from auditskill.extract.values import HOLE, UNKNOWN, Value, collection, concat, element, names_a_key
from auditskill.support.patterns import regex

_UNCHANGED = frozenset(
    "strip lstrip rstrip trim encode decode tostring copy expanduser format_map tolist flat filter trimend".split()
)
_SLOT = regex(r"\{(\w*)[^{}]{0,12}\}|%[sd]")


def fold_method(receiver: Value, name: str, arguments: list[Value], keywords: dict[str, Value]) -> Value | None:
    """The result when it can be worked out, otherwise None."""
    first = arguments[0] if arguments else Value("")
    name = name.lower()
    if name == "join":
        separator, joined = (first, receiver) if receiver.items or not first.items else (receiver, first)
        if joined.items and separator.known:
            return concat([item for _, item in joined.items], separator.text)
    if receiver.items and name == "slice" and first.text.isdecimal() and len(first.text) < 3 and not arguments[1:]:
        return collection(receiver.items[int(first.text) :])
    if receiver.items and name in ("values", "items") and not receiver.ref:
        return receiver
    if receiver.items and name in ("reverse", "toreversed"):
        return collection(receiver.items[::-1])
    if receiver.chosen and name in _UNCHANGED:
        return receiver
    if receiver.text != HOLE and not receiver.ref and name == "read" and not place_of(receiver.text).store:
        return receiver
    if receiver.text == HOLE or receiver.ref not in ("", "<path>"):
        return receiver if receiver.items and name in ("copy", "slice", "concat") else None
    if name in _UNCHANGED or (receiver.items and name in ("splitlines", "readlines", "split")):
        return receiver
    if name in ("lower", "tolowercase"):
        return Value(receiver.text.lower(), receiver.taints)
    if name == "format":
        return formatted(receiver, arguments, keywords)
    if name == "concat":
        return concat([receiver, *arguments])
    if name in ("replace", "replaceall") and len(arguments) > 1 and first.known and first.text:
        pieces = receiver.text.split(first.text, 256)
        parts = [part for piece in pieces for part in (Value(piece, receiver.taints), arguments[1])]
        return concat(parts[:-1])
    if name == "split" and first.known and len(receiver.text) < 2048:
        texts = list(receiver.text) if arguments and not first.text else receiver.text.split(first.text or None)
        return collection([("", Value(text, receiver.taints)) for text in texts])
    return None


def formatted(template: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
    """`str.format` and the `%` operator."""
    parts, end, pending = [], 0, iter(arguments)
    for slot in _SLOT.finditer(template.text):
        name = slot[1] or ""
        numbered = arguments[int(name) : int(name) + 1] if name.isdecimal() and len(name) < 3 else []
        spread = keywords.get("data") if names_a_key(name) else None  # As in `format(**os.environ)`
        value = numbered[0] if numbered else keywords.get(name) or spread or next(pending, UNKNOWN)
        parts += [Value(template.text[end : slot.start()], template.taints), element(value) if value.items else value]
        end = slot.end()
    return concat([*parts, Value(template.text[end:], template.taints), *(Value("", rest.taints) for rest in pending)])
