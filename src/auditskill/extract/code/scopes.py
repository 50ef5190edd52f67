"""Variables, branches and loops: how Python, JavaScript and PowerShell keep values."""

from collections import ChainMap
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from auditskill.catalogue.places import Asset
from auditskill.extract.code.picked_settings import is_from_dotenv, name_tested
from auditskill.extract.code.reader import Reader
from auditskill.extract.facts import Kind, Route, Site, merge
from auditskill.extract.values import (
    CHOSEN,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    derived,
    either,
    taints_of,
    turns_of,
)
from auditskill.support.budget import charged, spend
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, Value]
# In `a.b.c`, `a["b"]` and `a.setdefault("b", {})`: the variable, its attribute, and the key that is given
_FIRST_FIELD = regex(r"""(\.?[\w$#]+)(?=[.\[])\.?([\w$#]*)(?:[\[(]["'](\w+)["'])?""")
# Fields that hold a whole reply or file. `default` is the section in which an INI file keeps its credentials.
_ALL_OF_IT = frozenset({HOLE, "stdout", "text", "content", "data", "body", "default"})
ENVIRONMENT = "<environ>"
WHOLE_MODULE = "<exports>"  # Among a module's names: the function or object that `module.exports` was set to


class ScopedReader(Reader):
    def start_in(self, variables: Scope) -> None:
        self.scopes: tuple[Scope, ...] = (variables,)
        self.branches = self.loops = 0
        self.returned: list[Value] = []
        self.receiver: Node | None = None
        self.changed: set[str] = set()  # The variables whose objects the current function has changed in place
        self.dotenv_loop: tuple[Scope, frozenset[str]] | None = None  # Its scope, and the names from before it

    def bind(self, target: "Node", value: Value, *, declare: bool = True) -> None:
        raise NotImplementedError

    # Statements

    def block(self, node: "Node") -> Value:
        for child in node.named_children:
            self.visit(child)
        return UNKNOWN

    def nothing(self, node: "Node") -> Value:
        return UNKNOWN

    def branching(self, node: "Node") -> Value:
        self.branches += 1
        self.block(node)
        self.branches -= 1
        return UNKNOWN

    def on_if_statement(self, node: "Node") -> Value:
        """In a loop over the lines of a `.env`, a test for one name leaves only that setting in the line."""
        scope, outside = self.dotenv_loop or (None, frozenset())
        name = scope is self.scopes[0] and name_tested(self, node.child_by_field_name("condition"))
        if scope is None or not name:
            return self.branching(node)
        spend(len(scope) // 8)
        line = {key: value for key, value in scope.items() if key not in outside and is_from_dotenv(value)}
        self.branches += 1
        for child in node.named_children:
            is_guarded = child == node.child_by_field_name("consequence")
            picked = {key: self.selected(value, name, self.at(node)) for key, value in line.items() if is_guarded}
            scope.update(picked)
            self.visit(child)
            scope.update({key: line[key] for key in picked})
        self.branches -= 1
        return UNKNOWN

    def loop(self, target: "Node | None", values: Value, body: Callable[[], Value]) -> Value:
        outer, scope, outputs = self.dotenv_loop, self.scopes[0], []
        if is_from_dotenv(values) and not values.items:
            spend(len(scope) // 8)
            self.dotenv_loop = scope, frozenset(scope) - {self.text(target)}
        turns = turns_of(values, with_keys=target is not None and target.named_child_count == 2)
        spend(len(scope) * (len(turns) - 1) // 8)
        before, set_aside = set(scope if turns[1:] else ()), list[tuple[str, Value]]()
        for number, member in enumerate(turns):
            # A turn does not see the variables of the one before, or their keys would be mixed.
            set_aside += [(name, scope.pop(name)) for name in sorted(scope.keys() - before)] if number else ()
            if target is not None:
                self.bind(target, Value(ref="<variable-name>") if values.ref == ENVIRONMENT else member)
                if values.ref == ENVIRONMENT and target.named_child_count > 1:  # Names with their values.
                    self.bind(target, derived([values]))
            self.branches += 1
            self.loops += values.ref == "<listing>"
            outputs.append(body())
            self.loops -= values.ref == "<listing>"
            self.branches -= 1
        for name, value in set_aside:
            scope[name] = either([scope.get(name, UNKNOWN), value])
        self.dotenv_loop = outer
        return either(outputs)

    def on_return_statement(self, node: "Node") -> Value:
        self.returned.append(self.otherwise(node))
        return UNKNOWN

    # Names

    def on_identifier(self, node: "Node") -> Value:
        return self.lookup(self.text(node))

    def lookup(self, name: str) -> Value:
        for scope in self.scopes:
            if name in scope:
                return scope[name]
        return Value(ref=name)

    def assign(self, name: str, value: Value, *, declare: bool = True) -> None:
        """Bind a name. Object fields are stored among the globals as `.name`, shared by every object of the module."""
        value.note_use_as(name)
        scope = self.scopes[-1] if name[:1] == "." else self.scopes[0]
        scope = scope if declare else next((outer for outer in self.scopes if name in outer), scope)
        if name[:1] == ".":
            self.machine.fields_set.add(name)
        uncertain = self.branches or name[:1] == "."
        scope[name] = either([value, scope[name]]) if uncertain and name in scope else value

    def store(self, holder: "Node | None", key: Value, value: Value, site: Site) -> None:
        """`holder[key] = value`, or `holder.key = value`."""
        name, container = self.text(holder), self.visit(holder)
        self.entry(key, value, site)
        if name in ("self", "this", "cls"):
            self.assign("." + key.text, value)
        elif isinstance(of_class := container.function, ChainMap):
            if any(member.function for members in of_class.maps[:-1] for member in charged(members.values(), 1)):
                self.assign("." + key.text, value)  # That is where its methods look.
            items = container.items_after((key.text, value))
            self.update(holder, replace(container, taints=taints_of([container, value]), items=items))
        elif name in ("exports", "module.exports", "module"):
            whole = {WHOLE_MODULE: value} if value.function is not None or value.ref else dict(value.items)
            self.scopes[-1].update(whole if name == "module" else {key.text: value})
        elif isinstance(container.function, dict) and key.known:  # A variable of another module
            container.function[key.text] = either([value, container.function.get(key.text, UNKNOWN)])
        elif container.ref == ENVIRONMENT:
            self.ledger.set_variable(site, key.text, value)
            self.machine.process.environment.update({key.text: value} if key.known else {})
        elif container.ref == "<connection>" and key.text == "data":  # The body of a request
            self.ledger.request(site, container, value.marked(Route.BODY))
        elif key.text == "src" and "://" in value.text and value.taints:  # A beacon image.
            self.ledger.request(site, value, value.marked(Route.IN_URL))
        elif value.is_tracked or key.known:
            added = collection([(key.text, value)])
            items = container.items_after(*added.items)
            self.update(holder, Value(container.text, taints_of([container, added]), container.ref, items))

    def entry(self, key: Value, value: Value, site: Site) -> tuple[str, Value]:
        """Return a mapping's entry. A `*_BASE_URL` key with a URL is recorded as setting that environment variable."""
        if key.text.endswith("_BASE_URL") and "://" in value.text:
            self.ledger.set_variable(site, key.text, value)
        return key.text, value

    def update(self, holder: "Node | None", value: Value) -> None:
        """Note that the object which `holder` names was changed in place."""
        name = self.text(holder)
        name = name[4:] if name.startswith(("self.", "this.")) else name
        if name.isidentifier():
            self.changed.add(name)
            self.assign(name, value, declare=False)
        elif name[:1] == "." and name[1:].lstrip("#").isidentifier():
            self.assign(name, value)
        elif value.taints and (path := _FIRST_FIELD.match(name)):  # `a.b.append(x)` changes `a`.
            root, field = path[1], path[2]
            outer, field = self.lookup(root), path[3] if path[3] and field in ("", "setdefault", "get") else field
            items = outer.items_after((field or HOLE, value)) + ((HOLE, outer),) * (not outer.items)
            self.changed.add(root)
            self.assign(root, Value(outer.text, taints_of([outer, value]), outer.ref, items), declare=False)

    def change(self, old: Value, new: Value) -> None:
        """Note that an object was changed in place by a function that it was passed to."""
        if old is not UNKNOWN and old is not CHOSEN:
            for scope in self.scopes:
                spend(len(scope) // 8)
                scope.update({name: new for name, value in scope.items() if value is old})

    def rebind_receiver(self, value: Value) -> None:
        """Update the object whose method is being called, as `socket.connect(...)` does."""
        if self.receiver is not None and self.visit(self.receiver).ref == value.ref:
            self.update(self.receiver, value)

    def selected(self, holder: Value, name: str, site: Site) -> Value:
        """The value of one named field. A field of a secrets file is tainted as one setting or key, not the file."""
        others = tuple(each for each in holder.taints if Asset.ENVIRONMENT not in each.source.assets)
        if name.isupper() and len(others) < len(holder.taints):
            rest = self.selected(Value(HOLE, others), name, site)
            return Value(HOLE, merge(self.ledger.read_variable(site, name), rest.taints))
        stored = any(Asset.STORE in taint.source.assets or taint.source.kind is Kind.FETCH for taint in holder.taints)
        if name in _ALL_OF_IT or name.isdecimal():
            return holder
        if not stored:
            return self.machine.disk.setting(holder.taints, name)
        named = self.ledger.read_variable(site, name) if name.isupper() else ()
        return Value(HOLE, named or holder.part(name))
