"""Shell words: quotes, variables, braces and arrays."""

import re
from typing import TYPE_CHECKING

from msgspec.structs import replace

from auditskill.catalogue.globs import with_braces_expanded
from auditskill.extract.code.reader import Reader
from auditskill.extract.values import (
    EMPTY,
    HOLE,
    UNKNOWN,
    Value,
    any_entry,
    concat,
    derived,
    either,
    taints_of,
    unescape,
)
from auditskill.support.budget import charged, spend
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_KNOWN_VARIABLES = {"HOME": "~", "IFS": " ", "TMPDIR": "/tmp", "HISTFILE": "~/.bash_history", "SHELL": "/bin/sh"}
_ESCAPE = regex(r"\\\n|\\(.)", re.S)
_QUOTED_ESCAPE = regex(r'\\\n|\\([$`"\\])')
_MAX_WORDS = 256  # The words of an array beyond these are merged into one.
_ENTRY = regex(r"\[(\w+)\]=")
_ONLY_BRACES = regex(r"""(?:"?\$\{?HOME\}?"?)?[\w~./*{,}-]{0,200}""")  # A path whose braces no quote protects
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")


class WordReader(Reader):
    variables: dict[str, Value]

    def on_word(self, node: "Node") -> Value:
        text = self.text(node)
        return Value(_ESCAPE.sub(r"\1", text) if "\\" in text else text)

    on_number = on_regex = on_extglob_pattern = on_brace_expression = on_word

    def on_comment(self, node: "Node") -> Value:
        return EMPTY

    def on_raw_string(self, node: "Node") -> Value:
        return Value(self.text(node)[1:-1])

    def on_ansi_c_string(self, node: "Node") -> Value:
        return Value(unescape(self.text(node)[2:-1]))

    def on_string(self, node: "Node") -> Value:
        return self.interpolated(node, node.start_byte + 1, node.end_byte - 1)

    def interpolated(self, node: "Node", start: int, end: int) -> Value:
        parts = []
        for child in node.named_children:
            if child.type in _EXPANSIONS:
                # The grammar counts blanks before an expansion as a part of it.
                blanks = len(spelled := self.source[child.start_byte : child.end_byte]) - len(spelled.lstrip())
                parts += [self._literal(start, child.start_byte + blanks), self.visit(child)]
                start = child.end_byte
        parts.append(self._literal(start, end))
        is_one_array = len(parts) == 3 and parts[1].items and not (parts[0].text or parts[2].text)
        return parts[1] if is_one_array else concat(parts)

    def _literal(self, start: int, end: int) -> Value:
        return Value(_QUOTED_ESCAPE.sub(r"\1", self.source[start:end].decode(errors="replace")))

    def on_concatenation(self, node: "Node") -> Value:
        return concat([self.visit(child) if child.is_named else Value(self.text(child)) for child in node.children])

    def on_simple_expansion(self, node: "Node") -> Value:
        return self._variable(node, self.text(node).strip()[1:])

    def on_expansion(self, node: "Node") -> Value:
        children = node.named_children
        if not children:
            return UNKNOWN
        name = self.text(children[0]).partition("[")[0]
        value = self._variable(node, name)
        if value.items and (index := children[0].child_by_field_name("index")):
            value = value.item(self.visit(index).text.lower()) or (
                value if self.text(index) == "@" else any_entry(value)
            )
        operator = self.text(node.child_by_field_name("operator"))
        others = [self.visit(child) for child in children[1:]]
        if operator == "!" and value.known and value.text.isidentifier():
            return self._variable(node, value.text)
        if operator in (":-", "-", ":=", "=") and others:
            value = either([value, concat(others)])
            self.variables.update({name: value} if "=" in operator else {})
            return value
        if operator in ("#", ":+", "+") and not self.text(node).startswith("${" + name + "#"):
            return UNKNOWN  # These give only the value's length, or whether it is set.
        if operator in ("%", "%%") and self.text(node).endswith("/}"):  # It only strips a trailing slash.
            return value
        return Value(HOLE, value.taints, chosen=value.chosen) if operator and operator != ":?" else value

    def _variable(self, node: "Node", name: str) -> Value:
        value = self.variables.get(name)
        if value is None and name in _KNOWN_VARIABLES:
            return Value(_KNOWN_VARIABLES[name])
        if value and value.taints:
            return value
        if value and not name.isupper():
            return value
        inherited = self.machine.variable(self.at(node), name, is_inherited=value is None)
        is_secret = inherited.taints and (name.isupper() or name in self.machine.process.environment)
        return inherited if is_secret else value or inherited.with_taints(())

    def on_array(self, node: "Node") -> Value:
        items = []
        for child in node.named_children:
            for word in self.words(child, leading=False) if child.type != "comment" else ():
                entry = _ENTRY.match(word.text)
                items.append((entry[1], replace(word, text=word.text[entry.end() :])) if entry else ("", word))
        spend(len(items))
        words = [word for _, word in items]
        items[_MAX_WORDS:] = [("", derived(words[_MAX_WORDS:]))] * (len(words) > _MAX_WORDS)
        return Value(either(words).text, taints_of(words), items=tuple(items))

    def words(self, node: "Node", leading: bool) -> list[Value]:
        value = self.visit(node)
        if value.items and "@" in self.text(node):
            return [word for _, word in value.items]
        if "{" in value.text and len(value.text) < 256 and _ONLY_BRACES.fullmatch(self.text(node)):
            return [Value(word, value.taints) for word in charged(with_braces_expanded(value.text), 4)]
        unquoted = leading and not self.text(node).startswith(("'", '"'))
        if unquoted and " " in value.text.strip():  # `$CMD` holding a whole command line
            return [Value(word, value.taints) for word in value.text.split()]
        return [value]
