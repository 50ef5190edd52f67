"""One command line or one library call, as the handlers see it."""

import re
from collections.abc import Callable
from typing import NamedTuple, Protocol, cast

from auditskill.catalogue.rows import Row, row_for_call
from auditskill.extract.code.machine import Machine
from auditskill.extract.code.process import Process
from auditskill.extract.facts import Site, Taints, merge
from auditskill.extract.values import UNKNOWN, Value, Variables, either


class Caller(Protocol):
    """The reader of the code that makes a call."""

    machine: Machine
    loops: int
    scopes: tuple[Variables, ...]

    @property
    def language(self) -> str: ...
    def invoke(self, callee: Value, arguments: list[Value], keywords: Variables) -> Value: ...
    def attribute(self, holder: Value, name: str, site: Site) -> Value: ...
    def import_module(self, name: Value, site: Site) -> Value: ...
    def change(self, old: Value, new: Value) -> None: ...
    def rebind_receiver(self, value: Value) -> None: ...


_NODE_SHIMS = ("npx.cmd", "npm.cmd", "pnpm.cmd", "yarn.cmd")


class Command:
    def __init__(self, machine: Machine, site: Site, words: list[Value], stdin: Value, variables: Variables) -> None:
        self.machine = machine
        self.ledger = machine.ledger
        self.site = site
        self.words = words
        self.stdin = stdin
        self.variables = variables
        self.name = words[0].text.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        self.name = self.name.removesuffix(".cmd") if self.name in _NODE_SHIMS else self.name
        self.arguments = words[1:]

    def has(self, *words: str) -> bool:
        return any(word.text in words for word in self.arguments)

    def has_flag(self, letter: str) -> bool:
        """Whether the one-letter flag is given, alone or combined with others as in `-rm`."""
        return any(re.fullmatch(r"-[a-zA-Z]+", word.text) and letter in word.text for word in self.arguments)

    def values(self, *options: str) -> list[Value]:
        """What is given for any of `options`, as `-o x` or `--output=x`."""
        found = []
        for index, word in enumerate(self.arguments):
            option, joined, value = word.text.partition("=")
            if option in options and joined:
                found.append(Value(value, word.taints, chosen=word.chosen))
            elif option in options:
                found += self.arguments[index + 1 : index + 2]
        return found

    def operands(self, *options_with_values: str) -> list[Value]:
        """The words that are neither options nor the values of the given options."""
        return [
            word
            for before, word in zip(self.words, self.arguments, strict=False)
            if not word.text.startswith("-") and before.text not in options_with_values
        ]

    def process(self, arguments: list[Value]) -> Process:
        """The `Process` for a program that this command starts. Any tracked variable is assumed to be exported."""
        exported = {name: value for name, value in self.variables.items() if name.isidentifier() and value.is_tracked}
        return Process(arguments, self.machine.process.environment | exported, self.stdin)

    def contents(self, path: Value) -> Value:
        """The text of the file that `path` names, as far as it is known."""
        if path.text in ("-", "/dev/stdin", "/dev/fd/0"):
            return self.stdin
        return path if path.ref == "<stream>" else self.machine.disk.read(self.site, path)

    def read(self, path: Value) -> Taints:
        """The taints of the contents of the file that `path` names."""
        if path.text in ("-", "/dev/stdin"):
            return self.stdin.taints
        if path.ref == "<stream>":
            return path.taints
        return merge(self.ledger.read_path(self.site, self.machine.process.located(path.text)), path.taints)


Handler = Callable[[Command], Value]


class Partial(NamedTuple):
    """A function with some of its arguments already given."""

    callee: Value
    arguments: list[Value]
    keywords: Variables


class Call:
    def __init__(
        self,
        reader: Caller,
        site: Site,
        ref: str,
        receiver: Value,
        arguments: list[Value],
        keywords: Variables,
    ) -> None:
        self.reader = reader
        self.machine = reader.machine
        self.ledger = reader.machine.ledger
        self.language = reader.language
        self.in_loop = reader.loops > 0
        self.site: Site = site
        self.ref = ref
        self.receiver = receiver
        self.arguments = arguments
        self.keywords = keywords
        self.first: Value = arguments[0] if arguments else UNKNOWN

    @property
    def row(self) -> Row:
        """The call's catalogue row. It exists for any handler that asks, since the row is what selected the handler."""
        return cast("Row", row_for_call(self.ref))

    def argument(self, position: int, keyword: str = "") -> Value:
        return self.arguments[position] if position < len(self.arguments) else self.keywords.get(keyword, UNKNOWN)

    def option(self, name: str) -> Value | None:
        """A keyword argument, or a field of an options object, unless it is false."""
        given = self.keywords.get(name) or next(filter(None, (value.item(name) for value in self.arguments[1:])), None)
        return given if given and given.text.lower() != "false" else None

    def call_back(self, *arguments: Value) -> Value:
        """Call each function that was passed in."""
        functions = [value for value in (*self.arguments, *self.keywords.values()) if value.function is not None]
        return either([self.reader.invoke(function, list(arguments), {}) for function in functions])
