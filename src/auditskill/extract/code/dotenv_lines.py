"""Recognises the test by which a script picks one setting from the lines of a `.env` file."""

from typing import TYPE_CHECKING

from auditskill.catalogue.places import Asset
from auditskill.extract.code.reader import Reader
from auditskill.extract.values import Value
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_SETTING = regex(r"(?:export )?([A-Z][A-Z\d_]{2,80}) ?=?")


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
