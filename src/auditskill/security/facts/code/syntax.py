"""Parsing by tree-sitter, and the walk that every language's reader shares."""

import importlib
from collections.abc import Callable
from functools import cache
from time import thread_time
from typing import TYPE_CHECKING, Any, ClassVar

from auditskill.errors import AuditError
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
_SECONDS_OF_STALLING = 3.0  # Of CPU time in one audit, beyond what parsing should take.
_SECONDS_A_BYTE = 1e-6
MAX_DEPTH = 160
MAX_CALL_DEPTH = 90  # A call met deeper than this is not entered; its function is read on its own instead.


class TooComplexError(Exception):
    """The code is too large, or nested too deeply, to follow."""


@cache
def _grammar(language: str) -> "Language":
    from tree_sitter import Language

    package, function = _GRAMMARS[language]
    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)())


class Parsers:
    """Recovering from some errors takes a parser quadratic time, and nothing that it lets us count shows it.

    So this is the one limit that is timed. It refuses the skill, and never changes a verdict.
    """

    def __init__(self) -> None:
        self._seconds_left = _SECONDS_OF_STALLING

    def parse(self, language: str, source: bytes) -> "Node":
        from tree_sitter import Parser

        parser, view = Parser(_grammar(language)), memoryview(source)
        end = thread_time() + self._seconds_left + len(source) * _SECONDS_A_BYTE
        try:
            tree = parser.parse(lambda offset, _: view[offset:], progress_callback=lambda *_: thread_time() > end)
        except ValueError as error:
            raise AuditError("too costly to audit: malformed code stalls the parser") from error
        self._seconds_left = min(self._seconds_left, end - thread_time())
        return tree.root_node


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
        value = self.handlers.get(node.type, Reader.otherwise)(self, node)
        machine.depth -= 1
        return value

    def otherwise(self, node: "Node") -> Value:
        children = node.named_children
        return self.visit(children[0]) if len(children) == 1 else derived(list(map(self.visit, children)))

    def field(self, node: "Node", name: str) -> Value:
        return self.visit(node.child_by_field_name(name))

    def text(self, node: "Node | None") -> str:
        return self.source[node.start_byte : node.end_byte].decode(errors="replace") if node else ""

    def at(self, node: "Node") -> Site:
        if self.pinned:
            return self.site
        document, offset, _, traits = self.site
        return Site(document, offset + node.start_byte, offset + node.end_byte, traits)
