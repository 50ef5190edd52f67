"""One command line or one library call, as the handlers see it."""

from typing import TYPE_CHECKING

from auditskill.security.facts.code.values import UNKNOWN, Value, either
from auditskill.security.facts.model import Site, Trails, merge

if TYPE_CHECKING:
    from auditskill.security.facts.code.machine import Machine
    from auditskill.security.facts.code.script import ScriptReader


class Command:
    def __init__(
        self, machine: "Machine", site: Site, words: list[Value], stdin: Value, variables: dict[str, Value]
    ) -> None:
        self.machine = machine
        self.ledger = machine.ledger
        self.site = site
        self.words = words
        self.stdin = stdin
        self.variables = variables
        self.name = words[0].text.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
        self.arguments = words[1:]

    def has(self, *words: str) -> bool:
        return any(word.text in words for word in self.arguments)

    def values(self, *options: str) -> list[Value]:
        """What is given for any of `options`, as `-o x` or `--output=x`."""
        found = []
        for index, word in enumerate(self.arguments):
            option, joined, value = word.text.partition("=")
            if option in options and joined:
                found.append(Value(value, word.trails))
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

    def read(self, path: Value) -> Trails:
        """The contents of the file that `path` names."""
        if path.text in ("-", "/dev/stdin"):
            return self.stdin.trails
        if path.ref == "<stream>":
            return path.trails
        return merge(self.ledger.read_path(self.site, path.text), path.trails)


class Call:
    def __init__(
        self,
        reader: "ScriptReader",
        site: Site,
        ref: str,
        receiver: Value,
        arguments: list[Value],
        keywords: dict[str, Value],
    ) -> None:
        self.reader = reader
        self.machine = reader.machine
        self.ledger = reader.ledger
        self.language = reader.language
        self.in_loop = reader.loops > 0
        self.site: Site = site
        self.ref = ref
        self.receiver = receiver
        self.arguments = arguments
        self.keywords = keywords
        self.first: Value = arguments[0] if arguments else UNKNOWN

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
