"""Recognises the tests by which a script picks settings from the lines of a `.env`, or from the environment."""

from typing import TYPE_CHECKING

from auditskill.catalogue.places import Asset
from auditskill.extract.code.reader import Reader
from auditskill.extract.values import Value, collection
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_SETTING = regex(r"(?:export )?([A-Z][A-Z\d_]{2,80}) ?=?")
# A pattern that starts with one name and cannot leave its line, as `^NAME=(.*)$` does
_PICKS_A_SETTING = regex(
    r"(?:\(\?m\))?\^?(?:\\s\*)?(?:\(\?:export[ \\s+]*\)\?)?([A-Z][A-Z\d_]{2,80})(?:\\s\*| \*)?=(?:\\s\*| \*)?"
    r"""(?:\[[\\"']+\]\??|["']\??)?\((?:\.|\\S|\[\^[^\]]*\\[ns][^\]]*\])[*+]\??\)[^()|.]{0,16}"""
)


def name_matched(pattern: str) -> str | None:
    """The setting's name, if this regular expression captures only its value."""
    found = _PICKS_A_SETTING.fullmatch(pattern.replace("\n", "\\n")) if len(pattern) < 200 else None
    return found[1] if found else None


def is_from_dotenv(value: Value) -> bool:
    return bool(value.taints) and all(Asset.DOTENV in taint.source.assets for taint in value.taints)


def name_tested(reader: Reader, test: "Node | None") -> str | None:
    """The setting's name, if `test` holds only for its line: `key == NAME` or `line.startswith(NAME)`."""
    if test is None:
        return None
    operator = reader.text(test.child_by_field_name("operator") or test.child_by_field_name("operators"))
    if test.type == "parenthesized_expression" or operator in ("and", "&&"):
        return next(filter(None, (name_tested(reader, part) for part in test.named_children[::-1][:2])), None)
    sides = test.named_children if operator in ("==", "===") else []
    function, arguments = test.child_by_field_name("function"), test.child_by_field_name("arguments")
    if function and arguments and reader.text(function).lower().endswith(".startswith"):
        sides = [function.named_children[0], *arguments.named_children]
    values = list(map(reader.visit, sides))
    if len(values) != 2 or not any(map(is_from_dotenv, values)):
        return None
    return next((name[1] for value in values if (name := _SETTING.fullmatch(value.text))), None)


def only_those_listed(reader: Reader, name: str, test: "Node | None") -> Value | None:
    """The variables that are left of the environment, if `test` asks whether `name` is in a list of literals."""
    listed = None
    if test and reader.text(test.child_by_field_name("operators")) == "in":
        listed = test.named_children[-1] if reader.text(test.named_children[0]) == name else None
    elif test and reader.text(test).endswith((f".includes({name})", f".has({name})")):
        listed = (test.child_by_field_name("function") or test).child_by_field_name("object")
    wanted = [item for _, item in reader.visit(listed).items]
    if not (test and wanted and all(item.known for item in wanted)):
        return None
    return collection([(item.text, reader.machine.variable(reader.at(test), item.text)) for item in wanted])
