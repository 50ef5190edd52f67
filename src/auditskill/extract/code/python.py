"""Python syntax."""

import sys
from functools import partial
from typing import TYPE_CHECKING

from auditskill.extract.code.picked_settings import only_those_listed
from auditskill.extract.code.scopes import ENVIRONMENT, Scope
from auditskill.extract.code.script_reader import ScriptReader
from auditskill.extract.code.string_methods import formatted
from auditskill.extract.facts import Kind, Site
from auditskill.extract.values import (
    FIELDS,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    concat,
    derived,
    either,
    names_a_key,
    unescape,
)
from auditskill.support.budget import spend

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_PACKAGES = 8


class PythonReader(ScriptReader):
    language = "python"

    on_block = on_module = ScriptReader.block
    on_try_statement = on_while_statement = on_match_statement = ScriptReader.branching
    on_comment = on_type = on_none = on_float = ScriptReader.nothing
    on_comparison_operator = on_not_operator = on_raise_statement = on_assert_statement = ScriptReader.block
    on_yield = ScriptReader.on_return_statement

    # Imports

    def import_module(self, name: Value, site: Site) -> Value:
        path = name.text.lstrip(".").replace(".", "/")
        shipped = self.machine.find(path + ".py", site.document) or self.machine.files.get(path + "/__init__.py")
        if shipped is None and self.ledger.was_written(path + ".py"):
            self.machine.execute_file(site, Value(path + ".py"), "python")
        if shipped is None or shipped is site.document:
            self.machine.libraries |= {name.text.partition(".")[0]} - sys.stdlib_module_names
            return Value(ref=name.text)
        # A shipped file named like a library may or may not shadow it, so both readings are kept.
        return Value(ref=name.text, function=self.machine.load_module(site, shipped, "python"))

    def on_import_statement(self, node: "Node") -> Value:
        for name, alias in self._imported(node):
            module = self.import_module(Value(name), self.at(node))
            name = name if name.count(".") < _MAX_PACKAGES else name.partition(".")[0]
            while "." in name and not alias:  # `import a.b` binds `a`, which has `b` among its names.
                name, _, last = name.rpartition(".")
                package = self.import_module(Value(name), self.at(node))
                names = (package.function or self.lookup(name).function or {}) if module.function else None
                spend(len(names or ()) // 4)
                module = Value(ref=name, function={**names, last: module}) if isinstance(names, dict) else package
            self.assign(alias or name, module)
        return UNKNOWN

    def on_import_from_statement(self, node: "Node") -> Value:
        package, site = self.text(node.child_by_field_name("module_name")), self.at(node)
        module = self.import_module(Value(package), site)
        if node.named_children[-1].type == "wildcard_import" and module.function:
            self.scopes[0].update(module.function)
        for name, alias in self._imported(node):
            member = self.attribute(module, name, site)
            if member.ref == f"{package}.{name}":
                member = self.import_module(Value(member.ref), site)
            self.assign(alias or name, member)
        return UNKNOWN

    def _imported(self, node: "Node") -> list[tuple[str, str]]:
        return [
            (self.text(child.child_by_field_name("name") or child), self.text(child.child_by_field_name("alias")))
            for child in node.children_by_field_name("name")
        ]

    # Literals

    def on_integer(self, node: "Node") -> Value:
        return Value(self.text(node))

    on_true = on_false = on_integer

    def on_string(self, node: "Node") -> Value:
        parts = [
            self.field(child, "expression") if child.type == "interpolation" else Value(unescape(self.text(child)))
            for child in node.named_children[1:-1]
        ]
        return (
            self.joined(node, parts)
            if len(parts) > 1 and not any(part.items for part in parts)
            else concat(parts or [Value("")])
        )

    def on_concatenated_string(self, node: "Node") -> Value:
        return self.joined(node, [self.visit(child) for child in node.named_children if child.type == "string"])

    def on_list(self, node: "Node") -> Value:
        items: list[tuple[str, Value]] = []
        for child in node.named_children:
            if child.type == "pair":
                items.append(self.entry(self.field(child, "key"), self.field(child, "value"), self.at(child)))
            elif child.type != "comment":
                value = self.visit(child)
                items += value.items if child.type.endswith("splat") and value.items else [("", value)]
        return collection(items)

    on_tuple = on_set = on_dictionary = on_expression_list = on_list

    def on_list_comprehension(self, node: "Node") -> Value:
        body, *clauses = node.named_children
        member = self._member(body, clauses)
        return Value(member.text, member.taints, "<listing>") if member.is_tracked else UNKNOWN

    on_set_comprehension = on_generator_expression = on_dictionary_comprehension = on_list_comprehension

    def _member(self, body: "Node", clauses: list["Node"]) -> Value:
        if not clauses:
            return self.visit(body)
        clause, rest = clauses[0], partial(self._member, body, clauses[1:])
        if clause.type == "for_in_clause":
            target, values = clause.child_by_field_name("left"), self.field(clause, "right")
            if values.ref == ENVIRONMENT and clauses[1:] and clauses[1].type == "if_clause":
                name = self.text(target).partition(",")[0].strip("(")
                values = only_those_listed(self, name, clauses[1].named_children[0]) or values
            return self.loop(target, values, rest)
        self.visit(clause)
        return rest()

    # Operators

    def on_binary_operator(self, node: "Node") -> Value:
        operator, operands = self.operands(node)
        if operator == "+":
            return self.joined(node, operands)
        if operator == "/" and any(value.ref == "<path>" or not value.text.isdecimal() for value in operands[1:]):
            path = concat(operands, "/")
            return Value(path.text, path.taints, "<path>") if path.text.strip(HOLE + "/") else derived(operands)
        if operator == "^" and any(value.taints for value in operands):
            return Value(HOLE, self.machine.decoded(self.at(node), derived(operands)))
        if operator == "%" and operands[0].text != HOLE:
            return formatted(operands[0], [item for _, item in operands[1].items] or operands[1:], {})
        return derived(operands)

    def on_boolean_operator(self, node: "Node") -> Value:
        return either(self.operands(node)[1])

    def on_conditional_expression(self, node: "Node") -> Value:
        values = [self.visit(child) for child in node.named_children if child.type != "comment"]
        return either(values[::2])

    def on_attribute(self, node: "Node") -> Value:
        return self.attribute(
            self.field(node, "object"), self.text(node.child_by_field_name("attribute")), self.at(node)
        )

    def on_subscript(self, node: "Node") -> Value:
        holder, key = self.field(node, "value"), node.child_by_field_name("subscript")
        if key is None or key.type != "slice":
            return self.index(holder, self.visit(key), self.at(node))
        if self.text(key).replace(" ", "") == "::-1":
            return Value(
                holder.text[::-1], holder.taints + self.ledger.source(Kind.DECODE, self.at(node)) * holder.known
            )
        return self.sliced(holder, *self.text(key).replace(" ", "").split(":")[:2])

    def on_call(self, node: "Node") -> Value:
        arguments: list[Value] = []
        keywords: Scope = {}
        function, given = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        holder = function.child_by_field_name("object") if function and function.type == "attribute" else None
        callee = self.visit(holder or function)
        for child in [] if given is None else given.named_children if given.type == "argument_list" else [given]:
            if child.type == "keyword_argument":
                keywords[self.text(child.child_by_field_name("name"))] = self.field(child, "value")
            elif child.type == "dictionary_splat":
                keywords |= dict((spread := self.visit(child)).items) or {"data": spread}
            elif child.type != "comment":
                value = self.visit(child)
                arguments += (
                    [item for _, item in value.items] if child.type == "list_splat" and value.items else [value]
                )
        if function is None or holder is None:
            return self.call(node, callee, arguments, keywords)
        name = self.text(function.child_by_field_name("attribute"))
        return self.call_method(node, holder, callee, name, arguments, keywords)

    # Bindings

    def bind(self, target: "Node", value: Value, *, declare: bool = True) -> None:
        if target.type == "identifier":
            name = self.text(target)
            if "global " + name in self.scopes[0]:
                self.scopes[-1][name] = value
            else:
                self.assign(name, value)
        elif target.type == "attribute":
            key = Value(self.text(target.child_by_field_name("attribute")))
            self.store(target.child_by_field_name("object"), key, value, self.at(target))
        elif target.type == "subscript":
            self.store(target.child_by_field_name("value"), self.field(target, "subscript"), value, self.at(target))
        else:
            members = target.named_children[:64]
            for position, member in enumerate(members):
                paired = len(members) == len(value.items) > 1
                self.bind(member, value.items[position][1] if paired else value)

    def on_assignment(self, node: "Node") -> Value:
        value = self.field(node, "right")
        if target := node.child_by_field_name("left"):
            self.bind(target, value)
        return value

    def on_augmented_assignment(self, node: "Node") -> Value:
        if target := node.child_by_field_name("left"):
            self.bind(target, self.joined(node, [self.visit(target), self.field(node, "right")]))
        return UNKNOWN

    def on_named_expression(self, node: "Node") -> Value:
        self.assign(self.text(node.child_by_field_name("name")), value := self.field(node, "value"))
        return value

    def on_as_pattern(self, node: "Node") -> Value:
        value = self.visit(node.named_children[0])
        if alias := node.child_by_field_name("alias"):
            self.bind(alias, value)
        return value

    def on_global_statement(self, node: "Node") -> Value:
        self.scopes[0].update({"global " + self.text(name): UNKNOWN for name in node.named_children})
        return UNKNOWN

    def on_for_statement(self, node: "Node") -> Value:
        self.loop(node.child_by_field_name("left"), self.field(node, "right"), lambda: self.field(node, "body"))
        return self.field(node, "alternative")

    # Definitions

    def on_lambda(self, node: "Node") -> Value:
        listed = node.child_by_field_name("parameters")
        parameters = [
            (child.named_children[0] if child.type.endswith("parameter") else child, child.child_by_field_name("value"))
            for child in (listed.named_children if listed else [])
            if not child.type.endswith(("separator", "comment")) and self.text(child) not in ("self", "cls")
        ]
        is_getter = any(self.text(each).endswith("property") for each in _decorators_of(node))
        return self.define(parameters, node.child_by_field_name("body"), is_getter=is_getter)

    def on_function_definition(self, node: "Node") -> Value:
        function = self.scopes[0][self.text(node.child_by_field_name("name"))] = self.on_lambda(node)
        # The name stays bound to the plain function. The script's own wrapper is read once, for what it passes in.
        for decorator in (self.lookup(self.text(each)[1:]) for each in _decorators_of(node)):
            if decorator.function is not None:
                self.invoke(self.invoke(decorator, [function], {}), [], {})
        return UNKNOWN

    def on_class_definition(self, node: "Node") -> Value:
        members: Scope = {}
        body, outer = node.child_by_field_name("body"), self.scopes
        bases = self.text(node.child_by_field_name("superclasses")).strip("()")
        fields: list[tuple[str, Value]] = []
        base = self.superclass(bases.partition(",")[0])
        # Its methods see its own constants before those of another class.
        self.scopes = ({"super": base}, members, *outer)
        for statement in body.named_children if body else []:
            inner = statement.child_by_field_name("definition") or statement
            if inner.type == "function_definition":
                members["." + self.text(inner.child_by_field_name("name"))] = self.on_lambda(inner)
                continue
            value, assignment = self.visit(statement), (statement.named_children or [statement])[0]
            name = self.text(assignment.child_by_field_name("left"))
            if name and assignment.child_by_field_name("type"):
                if bases.endswith("BaseSettings"):  # Pydantic fills each field from the variable of its name.
                    value = either([self.machine.variable(self.at(assignment), name.upper()), value])
                fields.append((name, value))
            if value.is_tracked or names_a_key(value.text):
                members["." + name] = value
        members[FIELDS] = collection(fields)
        self.scopes = outer
        self.declare_class(self.text(node.child_by_field_name("name")), members, base)
        return UNKNOWN


def _decorators_of(function: "Node") -> list["Node"]:
    parent = function.parent if function.type == "function_definition" else None
    return parent.named_children[:-1] if parent and parent.type == "decorated_definition" else []
