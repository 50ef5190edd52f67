"""JavaScript and TypeScript syntax."""

from typing import TYPE_CHECKING

from auditskill.extract.code.functions import Function
from auditskill.extract.code.picked_settings import name_matched, only_those_listed
from auditskill.extract.code.scopes import ENVIRONMENT, WHOLE_MODULE, Scope
from auditskill.extract.code.script_reader import ScriptReader
from auditskill.extract.facts import How, Kind, Site
from auditskill.extract.values import HOLE, UNKNOWN, Value, collection, concat, derived, either, unescape
from auditskill.support.budget import spend

if TYPE_CHECKING:
    from tree_sitter import Node

_ENDINGS = ("", ".js", ".mjs", ".cjs", ".ts", "/index.js", "/index.ts")
_HOISTED = ("function_declaration", "generator_function_declaration")
_DECLARES_A_FIELD = b"private ", b"protected ", b"public ", b"readonly "  # Before a constructor's parameter
_OF_NODE = frozenset("buffer events fs querystring readline stream timers url util zlib".split())


class JavaScriptReader(ScriptReader):
    language = "javascript"

    on_try_statement = on_while_statement = on_do_statement = ScriptReader.branching
    on_switch_statement = on_for_statement = ScriptReader.branching
    on_comment = on_type_annotation = on_type_arguments = on_null = ScriptReader.nothing
    on_interface_declaration = on_type_alias_declaration = on_jsx_text = ScriptReader.nothing
    on_unary_expression = on_throw_statement = ScriptReader.block
    on_shorthand_property_identifier = on_this = on_import = on_super = ScriptReader.on_identifier
    on_yield_expression = ScriptReader.on_return_statement

    def block(self, node: "Node") -> Value:
        statements = node.named_children
        for statement in statements:
            if (inner := statement.child_by_field_name("declaration") or statement).type in _HOISTED:
                self.scopes[0][self.text(inner.child_by_field_name("name"))] = self.on_arrow_function(inner)
        for statement in statements:
            self.visit(statement)
        return UNKNOWN

    on_statement_block = on_program = block
    on_function_declaration = on_generator_function_declaration = ScriptReader.nothing

    # Imports

    def import_module(self, name: Value, site: Site) -> Value:
        if name.text.startswith(("http://", "https://")):
            fetched = self.ledger.request(site, name, ())
            self.ledger.add(Kind.EXECUTE, site, "", How.EVAL, How.MODULE, inputs=fetched)
        if not name.text.startswith((".", "/", HOLE)):
            module = name.text.removeprefix("node:").removesuffix("/promises").replace("fs-extra", "fs")
            module = "path" if module.endswith(("@std/path", "pathe")) else module
            self.machine.libraries |= {module.partition(".")[0]} - _OF_NODE
            return Value(ref=module)
        paths = [name.text + ending for ending in _ENDINGS] + [name.text.removesuffix(".js") + ".ts"]
        shipped = next(filter(None, (self.machine.find(path, site.document) for path in paths)), None)
        if shipped is None:
            return self.machine.execute_file(site, name, None)[1]
        if shipped.language == "json":
            return self.machine.disk.read(site, Value(shipped.path))
        language = shipped.language if shipped.language in ("typescript", "tsx") else "javascript"
        exports = self.machine.load_module(site, shipped, language)
        whole = exports.get(WHOLE_MODULE, UNKNOWN)
        return whole if whole.ref else Value(function=exports)

    def on_import_statement(self, node: "Node") -> Value:
        site = self.at(node)
        module = self.import_module(self.field(node, "source"), site)
        for clause in node.named_children:
            for part in clause.named_children if clause.type == "import_clause" else []:
                if part.type != "named_imports":
                    exports = module.function if part.type == "identifier" and isinstance(module.function, dict) else {}
                    self.assign(self.text(part).split()[-1], exports.get("default", module))
                for specifier in part.named_children if part.type == "named_imports" else []:
                    names = self.text(specifier).split()
                    is_a_module = module.ref == "zx" and names[0] in ("fs", "os", "path", "glob")
                    self.assign(
                        names[-1], Value(ref=names[0]) if is_a_module else self.attribute(module, names[0], site)
                    )
        return UNKNOWN

    def on_export_statement(self, node: "Node") -> Value:
        """Every name of a module counts as exported. This adds its default, and what it renames or passes on."""
        exports, site = self.scopes[-1], self.at(node)
        declared = node.child_by_field_name("declaration")
        value = self.visit(declared or node.child_by_field_name("value"))
        if any(child.type == "default" for child in node.children):
            name = self.text(declared and declared.child_by_field_name("name"))
            exports["default"] = self.lookup(name) if name else value
        source = node.child_by_field_name("source")
        module = self.import_module(self.visit(source), site) if source else Value(function=exports)
        listed = [
            part for clause in node.named_children if clause.type == "export_clause" for part in clause.named_children
        ]
        for names in (self.text(part).split() for part in listed):
            exports[names[-1]] = self.attribute(module, names[0], site)
        if source and not listed and isinstance(module.function, dict):
            spend(len(module.function))
            exports.update({name: each for name, each in module.function.items() if name not in exports})
        return UNKNOWN

    # Literals

    def on_number(self, node: "Node") -> Value:
        return Value(self.text(node))

    on_true = on_false = on_property_identifier = on_private_property_identifier = on_number

    def on_regex(self, node: "Node") -> Value:
        """A pattern only matters if it picks one setting from a `.env`."""
        pattern = self.text(node.child_by_field_name("pattern"))
        return Value(pattern) if name_matched(pattern) and "s" not in self.text(node).rpartition("/")[2] else UNKNOWN

    def on_string(self, node: "Node") -> Value:
        return Value(unescape(self.text(node)[1:-1]))

    def on_template_string(self, node: "Node") -> Value:
        parts = [
            self.otherwise(child) if child.type == "template_substitution" else Value(unescape(self.text(child)))
            for child in node.named_children
        ]
        return concat(parts) if parts else Value("")

    def on_array(self, node: "Node") -> Value:
        items: list[tuple[str, Value]] = []
        for child in node.named_children:
            if child.type == "pair":
                items.append(self.entry(self.field(child, "key"), self.field(child, "value"), self.at(child)))
            elif child.type == "method_definition":
                items.append((self.text(child.child_by_field_name("name")), self.on_arrow_function(child)))
            elif child.type != "comment":
                value = self.visit(child)
                key = self.text(child) if child.type == "shorthand_property_identifier" else ""
                items += value.items if child.type == "spread_element" and value.items else [(key, value)]
        return collection(items)

    on_object = on_arguments = on_array

    # Operators

    def on_binary_expression(self, node: "Node") -> Value:
        operator, operands = self.operands(node)
        if operator == "+":
            return self.joined(node, operands)
        if operator in ("||", "??", "&&"):
            return operands[-1] if operator == "&&" else either(operands)
        return derived(operands) if operator in ("^", "-") else UNKNOWN

    def on_ternary_expression(self, node: "Node") -> Value:
        self.field(node, "condition")
        return either([self.field(node, "consequence"), self.field(node, "alternative")])

    def on_sequence_expression(self, node: "Node") -> Value:
        return [UNKNOWN, *map(self.visit, node.named_children)][-1]

    def on_as_expression(self, node: "Node") -> Value:
        return self.visit(node.named_children[0])

    def on_member_expression(self, node: "Node") -> Value:
        return self.attribute(
            self.field(node, "object"), self.text(node.child_by_field_name("property")), self.at(node)
        )

    def on_subscript_expression(self, node: "Node") -> Value:
        return self.index(self.field(node, "object"), self.field(node, "index"), self.at(node))

    def on_call_expression(self, node: "Node") -> Value:
        function = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        if function is not None and function.type == "await_expression" and function.named_children:
            function = function.named_children[0]  # How the grammar reads `await f<T>()`.
        holder = function.child_by_field_name("object") if function else None
        callee, given = self.visit(holder or function), self.field(node, "arguments")
        arguments = [item for _, item in given.items]
        # zx, Bun, execa and OpenCode's plugins all name their shell `$`, however it reaches the code.
        is_tagged = (node.child_by_field_name("arguments") or node).type == "template_string"
        is_shell = callee.ref in ("$", "zx.$", "bun.$") and holder is None
        if is_shell or (is_tagged and self.text(function).endswith("$")):
            return self.machine.evaluate(self.at(node), given, "shell", How.SHELL)
        if function is None or holder is None:
            return self.call(node, callee, arguments, {})
        name = self.visit(function.child_by_field_name("property") or function.child_by_field_name("index")).text
        if name in ("slice", "substring", "substr") and callee.taints and arguments and not callee.items:
            start, stop, *_ = [*map(self.text, (node.child_by_field_name("arguments") or node).named_children), "", ""]
            return self.sliced(callee, start, stop)
        if name == "filter" and callee.ref == ENVIRONMENT and isinstance(test := either(arguments).function, Function):
            first = "".join(self.text(parameter) for parameter, _ in test.parameters[:1]).strip("[]").partition(",")[0]
            if test.reader is self and (listed := only_those_listed(self, first, test.body)):
                return derived([listed])
        if name == "toString" and arguments and callee.taints:
            return (
                Value(callee.text, self.ledger.encode(self.at(node), callee.taints))
                if arguments[0].text in ("base64", "hex")
                else callee
            )
        return self.call_method(node, holder, callee, name, arguments, {})

    on_new_expression = on_call_expression

    # Bindings

    def bind(self, target: "Node", value: Value, *, declare: bool = True) -> None:
        site = self.at(target)
        if target.type in ("identifier", "shorthand_property_identifier_pattern"):
            self.assign(self.text(target), value, declare=declare)
            if self.source.endswith(_DECLARES_A_FIELD, 0, target.start_byte):
                self.assign("." + self.text(target), value)
        elif holder := target.child_by_field_name("object"):
            key = self.visit(target.child_by_field_name("property") or target.child_by_field_name("index"))
            self.store(holder, key, value, site)
        elif target.type == "object_pattern":
            taken = set()
            for member in target.named_children[:64]:
                key_node = member.child_by_field_name("key") or member.child_by_field_name("left") or member
                taken.add(name := self.text(key_node))
                if member.type != "rest_pattern":
                    part = self.attribute(value, name, site)
                    if default := member.child_by_field_name("right"):
                        part = either([part, self.visit(default)])
                else:
                    part = collection([each for each in value.items if each[0] not in taken]) if value.items else value
                self.bind(member.child_by_field_name("value") or key_node, part, declare=declare)
        elif target.type == "assignment_pattern":
            self.bind(target.named_children[0], either([value, self.field(target, "right")]))
        else:
            members = target.named_children[:64]
            is_paired = len(members) == len(value.items) > 1 and members[-1].type != "rest_pattern"
            for position, member in enumerate(members):
                self.bind(member, value.items[position][1] if is_paired else value, declare=declare)

    def on_variable_declarator(self, node: "Node") -> Value:
        if target := node.child_by_field_name("name"):
            self.bind(target, self.field(node, "value"))
        return UNKNOWN

    def on_assignment_expression(self, node: "Node") -> Value:
        value = self.field(node, "right")
        if target := node.child_by_field_name("left"):
            if self.text(node.child_by_field_name("operator")) in ("??=", "||="):
                value = either([value, self.visit(target)])
            elif node.type != "assignment_expression":
                value = self.joined(node, [self.visit(target), value])
            self.bind(target, value, declare=False)
        return value

    on_augmented_assignment_expression = on_assignment_expression

    def on_for_in_statement(self, node: "Node") -> Value:
        self.loop(node.child_by_field_name("left"), self.field(node, "right"), lambda: self.field(node, "body"))
        return UNKNOWN

    # Definitions

    def on_arrow_function(self, node: "Node") -> Value:
        listed = node.child_by_field_name("parameters")
        nodes = listed.named_children if listed else node.children_by_field_name("parameter")
        parameters = [
            (child.child_by_field_name("pattern") or child, child.child_by_field_name("value")) for child in nodes
        ]
        is_getter = node.type == "method_definition" and any(child.type == "get" for child in node.children[:3])
        return self.define(parameters, node.child_by_field_name("body"), is_getter=is_getter)

    on_function_expression = on_generator_function = on_arrow_function

    def on_enum_declaration(self, node: "Node") -> Value:
        members = (node.child_by_field_name("body") or node).named_children
        values = [(self.text(each.child_by_field_name("name")), self.field(each, "value")) for each in members]
        self.assign(self.text(node.child_by_field_name("name")), collection(values))
        return UNKNOWN

    def on_class_declaration(self, node: "Node") -> Value:
        members: Scope = {}
        body, outer = node.child_by_field_name("body"), self.scopes
        heritage = "".join(self.text(child) for child in node.named_children if child.type == "class_heritage")
        base = self.superclass("".join(heritage.split()[1:2]))
        self.scopes = ({"super": base}, *outer) if heritage else outer
        for member in body.named_children if body else []:
            name = "." + self.text(member.child_by_field_name("name") or member.child_by_field_name("property"))
            is_method = member.type == "method_definition"
            members[name] = (
                self.on_arrow_function(member) if is_method else self.field(member, "value" if name != "." else "body")
            )
        self.scopes = outer
        self.declare_class(name := self.text(node.child_by_field_name("name")), members, base)
        return self.lookup(name)

    on_class = on_abstract_class_declaration = on_class_declaration
