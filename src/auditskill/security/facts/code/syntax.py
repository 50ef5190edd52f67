"""Parsing by tree-sitter, and the walk that every language's reader shares."""

import importlib
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar

from auditskill.security.facts.code.values import UNKNOWN, Value, derived
from auditskill.security.facts.model import Site

if TYPE_CHECKING:
    from tree_sitter import Language, Node

    from auditskill.security.facts.code.machine import Machine

_GRAMMARS = {
    "shell": ("bash", "language"),
    "python": ("python", "language"),
    "javascript": ("javascript", "language"),
    "typescript": ("typescript", "language_typescript"),
    "tsx": ("typescript", "language_tsx"),
    "powershell": ("powershell", "language"),
}
MAX_DEPTH = 160
MAX_CALL_DEPTH = 90  # A call met deeper than this is not entered; its function is read on its own instead.


class TooComplexError(Exception):
    """The code is too large, or nested too deeply, to follow."""


@cache
def _grammar(language: str) -> "Language":
    from tree_sitter import Language

    package, function = _GRAMMARS[language]
    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)())


def parse(language: str, source: bytes) -> "Node":
    from tree_sitter import Parser

    return Parser(_grammar(language)).parse(source).root_node


class Reader:
    """Evaluates one piece of code. A method `on_<type>` handles each type of node that matters."""

    handlers: ClassVar[dict[str, Callable[[Any, "Node"], Value]]]

    def __init_subclass__(cls) -> None:
        cls.handlers = {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}

    def __init__(self, machine: "Machine", site: Site, source: bytes, pinned: bool) -> None:
        """Code that was assembled from strings is `pinned`: all of it is reported at `site`."""
        self.machine = machine
        self.ledger = machine.ledger
        self.site = site
        self.source = source
        self.pinned = pinned

    def visit(self, node: "Node | None") -> Value:
        if node is None:
            return UNKNOWN
        machine = self.machine
        machine.steps -= 1
        if machine.steps < 0:
            machine.pay_for_steps()
        if machine.depth > MAX_DEPTH:
            raise TooComplexError
        machine.depth += 1
        handler = self.handlers.get(node.type)
        value = handler(self, node) if handler else self.otherwise(node)
        machine.depth -= 1
        return value

    def otherwise(self, node: "Node") -> Value:
        values = [self.visit(child) for child in node.named_children]
        return values[0] if len(values) == 1 else derived(values)

    def field(self, node: "Node", name: str) -> Value:
        return self.visit(node.child_by_field_name(name))

    def text(self, node: "Node | None") -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def at(self, node: "Node") -> Site:
        if self.pinned:
            return self.site
        document, offset, _, traits = self.site
        return Site(document, offset + node.start_byte, offset + node.end_byte, traits)
