"""PowerShell syntax. Cmdlets are handled as shell commands, and .NET calls as library calls."""

from typing import TYPE_CHECKING

from auditskill.extract.code.commands import run_command
from auditskill.extract.code.invocation import Command
from auditskill.extract.code.script_reader import ScriptReader
from auditskill.extract.code.string_methods import formatted
from auditskill.extract.facts import Site
from auditskill.extract.values import HOLE, UNKNOWN, Value, collection, concat, derived, either, element
from auditskill.support.budget import charged
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_FOLDERS = {
    **dict.fromkeys(("home", "env:home", "env:userprofile"), "~"),
    "env:appdata": "~/AppData/Roaming",
    "env:localappdata": "~/AppData/Local",
    "env:temp": "/tmp",
    "profile": "$profile",
    "env:systemdrive": "C:",
    "env:windir": "C:/Windows",
}
_VARIABLE = regex(r"(\$\{[^}]{1,64}\}|\$\w+(?::\w+)?)")
_ALIASES = {"ri": "remove-item", "ls": "get-childitem", "dir": "get-childitem", "ac": "add-content"}


def _name_of(variable: str) -> str:
    return variable.strip("${}").lower().removeprefix("script:").removeprefix("global:")


def _unwrapped(node: "Node") -> "Node":
    """The grammar wraps every operand in a dozen levels of precedence."""
    while node.child_count == 1 and node.named_child_count and node.type.endswith("_expression"):
        node = node.children[0]
    return node


class PowerShellReader(ScriptReader):
    language = "powershell"

    on_if_statement = on_try_statement = on_while_statement = on_switch_statement = ScriptReader.branching
    on_comment = on_command_argument_sep = ScriptReader.nothing

    def import_module(self, name: Value, site: Site) -> Value:
        return self.machine.execute_file(site, name, "powershell")[1]

    def visit(self, node: "Node | None") -> Value:
        return super().visit(node and _unwrapped(node))

    def on_generic_token(self, node: "Node") -> Value:
        pieces = _VARIABLE.split(self.text(node).replace("`", ""))
        return concat(
            [self._variable(piece, node) if index % 2 else Value(piece) for index, piece in enumerate(pieces)]
        )

    on_command_name = on_simple_name = on_integer_literal = on_path_command_name = on_generic_token

    def on_command_parameter(self, node: "Node") -> Value:
        return Value(self.text(node).lower())

    def on_string_literal(self, node: "Node") -> Value:
        text, inner = self.text(node), node.named_children[0] if node.named_children else node
        margin = 2 if text.startswith("@") else 1
        parts, start = [], inner.start_byte + margin
        for child in inner.named_children if text.lstrip("@").startswith('"') else []:
            parts += [Value(self.source[start : child.start_byte].decode(errors="replace")), self.visit(child)]
            start = child.end_byte
        return concat([*parts, Value(self.source[start : inner.end_byte - margin].decode(errors="replace"))])

    def on_variable(self, node: "Node") -> Value:
        return self._variable(self.text(node), node)

    def _variable(self, spelled: str, node: "Node") -> Value:
        name = _name_of(spelled)
        if name in _FOLDERS:
            return Value(_FOLDERS[name])
        if name.startswith("env:"):
            return self.machine.variable(self.at(node), name[4:].upper())
        if name in ("args", "input"):
            return self.machine.process.argv(0) if name == "args" else self.machine.process.stdin
        value = self.lookup(name if name != "auditskill_unknown" else name.upper())
        return UNKNOWN if value.ref == name else value

    def on_type_literal(self, node: "Node") -> Value:
        return Value(ref=self.text(node).strip("[]").lower().removeprefix("system."))

    def on_additive_expression(self, node: "Node") -> Value:
        return self.joined(node, [self.visit(child) for child in node.named_children])

    on_additive_argument_expression = on_additive_expression

    def on_format_expression(self, node: "Node") -> Value:
        template, given = self.visit(node.named_children[0]), self.visit(node.named_children[-1])
        return formatted(template, [item for _, item in given.items] or [given], {})

    on_format_argument_expression = on_format_expression

    def on_array_literal_expression(self, node: "Node") -> Value:
        return collection([("", self.visit(child)) for child in node.named_children])

    def on_hash_literal_body(self, node: "Node") -> Value:
        entries = [entry.named_children for entry in node.named_children if entry.named_child_count > 1]
        return collection([(self.text(entry[0]).strip("'\""), self.visit(entry[-1])) for entry in entries])

    def on_member_access(self, node: "Node") -> Value:
        holder, member = self.visit(node.named_children[0]), self.text(node.named_children[-1]).lower()
        return self.attribute(holder, member, self.at(node))

    def on_invokation_expression(self, node: "Node") -> Value:
        return self._method_call(node, *node.named_children)

    def _method_call(self, node: "Node", holder: "Node", *rest: "Node") -> Value:
        listed = rest[-1].child_by_field_name("argument_expression_list") if rest else None
        arguments = [self.visit(child) for child in listed.named_children] if listed else []
        receiver, name = self.visit(holder), self.text(rest[0]).lower() if rest else ""
        if name == "new":
            return self.call(node, receiver, arguments, {})
        return self.call_method(node, holder, receiver, name, arguments, {})

    def bind(self, target: "Node", value: Value, *, declare: bool = True) -> None:
        if named := _VARIABLE.search(self.text(target)):
            name = _name_of(named[0])
            if name.startswith("env:"):
                self.ledger.set_variable(self.at(target), name[4:], value)
                self.machine.process.environment[name[4:].upper()] = value
            whole = self.text(target).rstrip().endswith(named[0])
            self.assign(name, value if whole else derived([self.lookup(name), value]))

    def update(self, holder: "Node | None", value: Value) -> None:
        if named := _VARIABLE.fullmatch(self.text(holder)):
            self.assign(_name_of(named[0]), value, declare=False)

    def on_assignment_expression(self, node: "Node") -> Value:
        target, value = node.named_children[0], self.field(node, "value")
        appends = node.named_child_count > 1 and self.text(node.named_children[1]) == "+="
        self.bind(target, self.joined(node, [self.otherwise(target), value]) if appends else value)
        return UNKNOWN

    def on_flow_control_statement(self, node: "Node") -> Value:
        return self.on_return_statement(node)

    def on_script_parameter(self, node: "Node") -> Value:
        """Bind a script's parameter to its argument or default. A function's parameters are bound when it is called."""
        for variable in node.named_children:
            if variable.type == "variable" and self.visit(variable).text == HOLE and len(self.scopes) == 1:
                default = [part for part in node.named_children if part.type == "script_parameter_default"]
                given = self.machine.process.option(self.text(variable).strip("${}"))
                self.bind(variable, either([given, *map(self.otherwise, default)]))
        return UNKNOWN

    def _words(self, node: "Node") -> list[Value]:
        """The words of one command argument. A splatted `@options` expands to the entries of its hash table."""
        spelled = self.text(node)
        if not (spelled.startswith("@") and spelled[1:].isidentifier()):
            return [self.visit(node)]
        return [
            word for key, value in self.lookup(spelled[1:].lower()).items for word in (Value(f"-{key.lower()}"), value)
        ]

    def on_foreach_statement(self, node: "Node") -> Value:
        parts = [child for child in node.named_children if child.type != "comment"]
        if len(parts) < 3:
            return self.block(node)
        return self.loop(parts[-3], self.visit(parts[-2]), lambda: self.visit(parts[-1]))

    def on_function_statement(self, node: "Node") -> Value:
        declared = [child for child in node.named_children if child.type != "function_name"]
        parameters, pending = [], list(declared)
        while pending:
            child = pending.pop(0)
            if child.type == "script_parameter":
                parameters += [(part, None) for part in child.named_children if part.type == "variable"]
            elif child.type in ("function_parameter_declaration", "script_block", "param_block", "parameter_list"):
                pending += child.named_children
        name = self.text(node.named_children[0]).lower()
        self.scopes[0][name + "()"] = self.define(list(parameters), declared[-1] if declared else None)
        return UNKNOWN

    def on_pipeline_chain(self, node: "Node") -> Value:
        outer, output = (self.stdin, self.lookup("_")), UNKNOWN
        for stage in node.named_children:  # The first stage still has the `$_` of the pipeline around it.
            self.stdin = output
            output = self.visit(stage)
            self.scopes[0]["_"] = element(output)
        self.stdin, self.scopes[0]["_"] = outer
        return output

    def on_command(self, node: "Node") -> Value:
        elements = node.child_by_field_name("command_elements")
        nodes = [
            child for child in (elements.named_children if elements else []) if child.type != "command_argument_sep"
        ]
        stdin, program = self.stdin, self.field(node, "command_name")
        words = []
        while nodes:
            child = nodes.pop(0)
            # As a command's argument, `(…).Method(…)` is parsed as a member and a list side by side.
            if nodes and nodes[0].type == "argument_list" and (member := _unwrapped(child)).type == "member_access":
                words.append(self._method_call(child, *member.named_children, nodes.pop(0)))
            else:
                words += self._words(child)
        name = program.text.lower()
        if not self.pinned:
            self.machine.understood[self.site.document].add(self.site.start + node.start_byte)
        loaded = (
            program if self.text(node.child(0)) == "." else words[-1] if name == "import-module" and words else None
        )
        if loaded and (module := self.machine.find(loaded.text, self.site.document)):
            names = self.machine.load_module(self.at(node), module, "powershell")
            self.scopes[-1].update(charged(list(names.items()), 1))
        if name == "new-object" and words:
            kind, *rest = [word for word in words if not word.text.startswith("-")] or [UNKNOWN]
            made = self.call(node, Value(ref=kind.text.lower().removeprefix("system.")), rest, {})
            return made if made.ref == "<socket>" else Value(HOLE, made.taints, made.ref)
        if (function := self.lookup(name + "()")).function is not None:
            return self.invoke(function, [word for word in words if not word.text.startswith("-")], {})
        if name.startswith(("convertto-", "convertfrom-", "out-string", "select", "foreach", "where", "%")):
            return derived([stdin, *words]) if stdin.ref != "<listing>" else either([stdin, derived(words)])
        if name in ("remove-item", "ri", "get-content") and stdin.ref == "<listing>":
            words.append(stdin)
        program = Value(_ALIASES.get(name, program.text), program.taints)
        return run_command(Command(self.machine, self.at(node), [program, *words], stdin, {}))
