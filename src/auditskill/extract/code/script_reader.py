"""Scopes, functions, attributes and calls: what Python, JavaScript and PowerShell have in common."""

from collections import ChainMap
from collections.abc import Iterator, Mapping
from itertools import chain, repeat
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from msgspec.structs import replace

from auditskill.catalogue.hosts import classify
from auditskill.catalogue.places import TEMPORARY, Asset
from auditskill.catalogue.rows import attributes_that
from auditskill.extract.code import clients, prefilter
from auditskill.extract.code.calls import handler_for
from auditskill.extract.code.commands import has_handler
from auditskill.extract.code.dotenv_lines import is_from_dotenv, name_tested
from auditskill.extract.code.invocation import Call, Partial
from auditskill.extract.code.reader import MAX_CALL_DEPTH, Reader
from auditskill.extract.code.string_methods import fold_method
from auditskill.extract.code.unknown_calls import unknown_call
from auditskill.extract.facts import How, Kind, Route, Setting, Site, merge
from auditskill.extract.values import (
    CHOSEN,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    concat,
    derived,
    either,
    names_a_key,
    taints_of,
    turns_of,
)
from auditskill.support.budget import spend
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, Value]
_WORDS_BEFORE_ARGUMENTS = {"sys": 1, "process": 2, "Bun": 2}
_TEMPORARY_FIXTURES = ("tmp_path", "tmpdir")  # What pytest passes to a test that nothing else calls
_MUTATORS = frozenset(
    "append appendleft extend add update push unshift set setdefault insert write writelines writerow writerows attach "
    "set_content put_nowait".split()
)
_BRIEF = frozenset({"length", "status", "status_code", "ok", "returncode", "size", "statusCode"})
_EXACT_CALLS = 2  # After this many calls, a function is read again only for a new kind of argument.
# Functions up to this many bytes skip the prefilter: they may just build a constant, and reading them is cheaper.
_SHORT_FUNCTION = 240
_AS_HOST_NAME = regex(r"[\0.-]*\0(?:\.[a-z][a-z0-9-]+){1,4}\.(?:com|net|org|io|local|test|example|invalid|xyz)")
# In `a.b.c`, `a["b"]` and `a.setdefault("b", {})`: the variable, its attribute, and the key that is given
_FIRST_FIELD = regex(r"""([\w$]+)(?=[.\[])\.?([\w$#]*)(?:[\[(]["'](\w+)["'])?""")
_PARTS_OF_URL = ("hostname", "host", "netloc", "origin", "href")
_ENVIRONMENT = "<environ>"
FIELDS = "<fields>"  # Among the members of a class: its declared fields, with their defaults
_NAMESPACES = (dict, ChainMap)  # A module's names are a dict, and a class's a ChainMap.


class Function(NamedTuple):
    reader: "ScriptReader"
    parameters: list[tuple["Node", "Node | None"]]  # Each with its default.
    body: "Node"
    scopes: tuple[Scope, ...]
    is_getter: bool = False  # Reading it calls it.


def _signs(position: int, value: Value) -> Iterator[object]:
    """Yield the features of an argument that could produce a fact that earlier calls did not."""
    for taint in value.taints:
        yield (
            position,
            taint.source if taint.source.kind is Kind.SECRET_READ else (taint.source.kind, taint.source.assets),
        )
    for part in [value, *(item for _, item in value.items[:8])]:
        if isinstance(part.function, Function):
            yield position, part.function.body.id
        elif part.text != HOLE and (Value(part.text).is_tracked or has_handler(part.text) or names_a_key(part.text)):
            yield position, part.text


def _record(of_class: Value, members: Mapping[str, Value], arguments: list[Value], keywords: Scope) -> Value:
    """An object of a class that has no constructor. Its fields take the arguments in order."""
    defaults = dict(members.get(FIELDS, UNKNOWN).items)
    by_position = zip(chain(defaults, repeat(HOLE)), arguments, strict=False)
    fields = collection([*by_position, *keywords.items(), *defaults.items()])
    return replace(of_class, taints=taints_of([fields, *members.values()]), items=fields.items)


def _secrets_in(value: Value) -> set[object]:
    return {taint.source for taint in value.taints if taint.source.kind is Kind.SECRET_READ}


class ScriptReader(Reader):
    language: ClassVar[str]

    def read(self, root: "Node", variables: Scope, stdin: Value) -> Value:
        self.scopes: tuple[Scope, ...] = (variables,)
        self.stdin = stdin
        self.branches = self.loops = 0
        self.returned: list[Value] = []
        self.defined: dict[int, Function] = {}
        self.results: dict[int, dict[object, Value]] = {}
        self.quiet: dict[int, bool] = {}
        self.receiver: Node | None = None
        self.changed: set[str] = set()  # The variables whose objects the current function has changed in place
        self.dotenv_loop: tuple[Scope, frozenset[str]] | None = None  # Its scope, and the names from before it
        self.block(root)
        self.machine.pending.append(self.read_uncalled)
        return UNKNOWN

    def read_uncalled(self) -> None:
        """Read the functions for which no call was seen, since they may still be called."""
        for function in [each for each in self.defined.values() if self._is_constructor(each.body)]:
            if function.body.id not in self.results:  # It sets the fields that the methods use.
                self.invoke(Value(function=function), [], {})
        while self.defined:
            # Start with the last one defined: it is usually `main`, which calls the others with real arguments.
            _, function = self.defined.popitem()
            if function.body.id not in self.results:
                self.invoke(Value(function=function), [], {})

    def _is_constructor(self, body: "Node") -> bool:
        return self.text((body.parent or body).child_by_field_name("name")) in ("__init__", "constructor")

    def bind(self, target: "Node", value: Value, *, declare: bool = True) -> None:
        raise NotImplementedError

    def import_module(self, name: Value, site: Site) -> Value:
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

    def loop(self, target: "Node | None", values: Value, body: "Node | None") -> Value:
        outer, outputs = self.dotenv_loop, []
        if is_from_dotenv(values) and not values.items:
            self.dotenv_loop = self.scopes[0], frozenset(self.scopes[0]) - {self.text(target)}
        before, turns = set(self.scopes[0]) if values.items else set(), turns_of(values)
        for number, member in enumerate(turns):
            for name in self.scopes[0].keys() - before if number else ():  # Or two turns' keys would be mixed.
                del self.scopes[0][name]
            if target is not None:
                self.bind(target, Value(ref="<variable-name>") if values.ref == _ENVIRONMENT else member)
                if values.ref == _ENVIRONMENT and target.named_child_count > 1:  # Names with their values.
                    self.bind(target, derived([values]))
            self.branches += 1
            self.loops += values.ref == "<listing>"
            outputs.append(self.visit(body))
            self.loops -= values.ref == "<listing>"
            self.branches -= 1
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
        uncertain = self.branches or name[:1] == "."
        scope[name] = either([value, scope[name]]) if uncertain and name in scope else value

    def store(self, holder: "Node | None", key: Value, value: Value, site: Site) -> None:
        """`holder[key] = value`, or `holder.key = value`."""
        name, container = self.text(holder), self.visit(holder)
        self.entry(key, value, site)
        if name in ("self", "this", "cls"):
            self.assign("." + key.text, value)
        elif name in ("exports", "module.exports", "module"):
            self.scopes[-1].update(value.items if name == "module" else {key.text: value})
        elif container.ref == _ENVIRONMENT:
            self.ledger.set_variable(site, key.text, value)
            self.machine.process.environment.update({key.text: value} if key.known else {})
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
        if name.isidentifier():
            self.changed.add(name)
            self.assign(name, value, declare=False)
        elif name.startswith(("self.", "this.")) and name[5:].lstrip("#").isidentifier():
            self.assign(name[4:], value)
        elif value.taints and (path := _FIRST_FIELD.match(name)):  # `a.b.append(x)` changes `a`.
            root, field = (path[1], path[2]) if path[1] not in ("self", "this") else ("." + path[2], "")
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

    def attribute(self, holder: Value, name: str, site: Site) -> Value:
        if name == "__dict__" and holder.ref:
            return holder
        if holder.ref == "sys.modules" and name != HOLE:
            return Value(ref=name)
        if holder.ref == _ENVIRONMENT and name != HOLE:
            home = name in ("HOME", "USERPROFILE")
            return Value("~") if home else self.machine.variable(site, name)
        if isinstance(holder.function, ChainMap) and (field := holder.item(name.lower())):
            return field
        if isinstance(holder.function, _NAMESPACES) and (name in holder.function or "." + name in holder.function):
            member: Value = holder.function.get(name) or holder.function["." + name]
            self.ledger.hand_over(site, member.taints, site.document)
            return self._got(member)
        if holder.ref in ("self", "this"):
            scopes = self.scopes if name.isupper() else self.scopes[-1:]
            return self._got(next((scope["." + name] for scope in scopes if "." + name in scope), UNKNOWN))
        if name != HOLE and (item := holder.item(name.lower())):
            return item
        if name in _PARTS_OF_URL and "://" in holder.text:
            return holder if name == "href" else Value("/".join(holder.text.split("/")[:3]), chosen=holder.chosen)
        if holder.ref == "<file>" and name == "name":
            return Value(holder.text)
        ref = f"{holder.ref}.{name}" if holder.ref and len(holder.ref) < 96 else ""
        if ref in attributes_that("environment"):
            return Value(HOLE, self.ledger.read_environment(site), _ENVIRONMENT)
        if row := attributes_that("read_secret").get(ref):
            return Value(HOLE, self.ledger.read_source(site, row))
        if ref in attributes_that("command_line"):
            return self.machine.process.argv(_WORDS_BEFORE_ARGUMENTS.get(holder.ref, 0))
        if holder.ref == "<arguments>":
            return self.machine.process.option(name)
        if ref in attributes_that("standard_input"):
            return derived([self.stdin])
        if holder.items and name != HOLE:  # It can only be one of the entries whose keys are not known.
            holder = derived([item for key, item in holder.items if HOLE in key])
        if name in _BRIEF or not holder.taints:
            return Value(ref=ref)
        return Value(HOLE, self.selected(holder, name, site).taints, ref)

    def _got(self, member: Value) -> Value:
        is_getter = isinstance(member.function, Function) and member.function.is_getter
        return self.invoke(member, [], {}) if is_getter else member

    def selected(self, holder: Value, name: str, site: Site) -> Value:
        """The value of one named field. A field of a secrets file is tainted as one setting or key, not the file."""
        others = tuple(each for each in holder.taints if Asset.ENVIRONMENT not in each.source.assets)
        if name.isupper() and len(others) < len(holder.taints):
            rest = self.selected(Value(HOLE, others), name, site)
            return Value(HOLE, merge(self.ledger.read_variable(site, name), rest.taints))
        stored = any(Asset.STORE in taint.source.assets or taint.source.kind is Kind.FETCH for taint in holder.taints)
        if not stored or name in (HOLE, "stdout", "text", "content", "data", "body") or name.isdecimal():
            return holder
        named = self.ledger.read_variable(site, name) if name.isupper() else ()
        return Value(HOLE, named or holder.part(name))

    def index(self, holder: Value, key: Value, site: Site) -> Value:
        if key.ref == "<variable-name>" or not key.known:
            return derived([holder]) if holder.ref != _ENVIRONMENT or key.ref == "<variable-name>" else UNKNOWN
        if key.text.isdecimal() and len(key.text) < 4 and holder.items and not holder.items[0][0]:
            return holder.items[min(int(key.text), len(holder.items) - 1)][1]
        return self.attribute(holder, key.text, site)

    def sliced(self, holder: Value, start: str, stop: str) -> Value:
        """The value of a slice. Up to 12 characters from either end are not tainted, as that is how keys are masked."""
        length = stop if start in ("", "0") else start[1:] if start[0] == "-" and not stop else ""
        is_brief = length.isdecimal() and len(length) < 3 and int(length) <= 12
        self.ledger.hand_on([holder] * is_brief)
        return holder if holder.items else UNKNOWN if is_brief else derived([holder])

    # Operators

    def operands(self, node: "Node") -> tuple[str, list[Value]]:
        """The operator and all that it joins. A long chain nests to the left, so it is unrolled."""
        operator, kind, nodes = self.text(node.child_by_field_name("operator")), node.type, []
        left: Node | None = node
        while left and left.type == kind and self.text(left.child_by_field_name("operator")) == operator:
            nodes.append(left.child_by_field_name("right"))
            left = left.child_by_field_name("left")
        return operator, [self.visit(operand) for operand in [left, *reversed(nodes)]]

    def joined(self, node: "Node", parts: list[Value]) -> Value:
        if any(part.items for part in parts) and not any("://" in part.text for part in parts):
            return collection([item for part in parts for item in part.items or [("", part)]][:256])
        value = concat(parts) if parts else UNKNOWN
        if "://" in value.text and "|" in value.text:
            host = classify(value.text[value.text.index("://") + 3 :][:256]).name
            split_up = not any(host in part.text for part in parts)
            self.machine.assembled[self.at(node).having(Setting.ASSEMBLED if split_up else Setting.IDLE)] = value.text
        elif any(Route.WRAPPED in taint.route for taint in value.taints) and _AS_HOST_NAME.fullmatch(value.text[:256]):
            self.ledger.request(self.at(node), value, value.marked(Route.IN_HOST), How.DNS)
        return value if value.text.strip(HOLE) or not value.text else Value(HOLE, value.taints, chosen=value.chosen)

    # Functions

    def declare_class(self, name: str, members: Scope) -> None:
        self.scopes[-1].update({key: member for key, member in members.items() if key != FIELDS})
        self.scopes[0][name] = Value(function=ChainMap(members, self.scopes[-1]))

    def define(
        self, parameters: list[tuple["Node", "Node | None"]], body: "Node | None", *, is_getter: bool = False
    ) -> Value:
        if body is None:
            return UNKNOWN
        if len(self.scopes) > 1 and any(value.is_tracked for value in self.scopes[0].values()):
            self.results.pop(body.id, None)  # A closure sees new values each time that it is made.
            self.quiet.pop(body.id, None)
        function = self.defined[body.id] = Function(self, parameters, body, self.scopes, is_getter)
        return Value(function=function)

    def invoke(self, callee: Value, arguments: list[Value], keywords: Scope) -> Value:
        function = callee.function
        if isinstance(function, Partial):
            return self.invoke(function.callee, function.arguments + arguments, function.keywords | keywords)
        if isinstance(function, list):  # A promise's `resolve`
            function += arguments
        if isinstance(function, _NAMESPACES):  # A class
            if constructor := function.get(".__init__") or function.get(".constructor"):
                self.invoke(constructor, arguments, keywords)
            own = function.maps[0] if isinstance(function, ChainMap) else None
            if constructor and (own is None or constructor in own.values()):
                return callee
            return _record(callee, own or {}, arguments, keywords)
        if not isinstance(function, Function):
            return UNKNOWN
        given = [*arguments, *keywords.values()]
        results = function.reader.results.setdefault(function.body.id, {})
        is_tracked = any(value.is_tracked for value in given) or bool(self.machine.process.arguments)
        if not is_tracked and function.reader.is_quiet(function):
            return UNKNOWN
        key: object = tuple((value.text, value.taints, value.ref, len(value.items)) for value in given)
        if key not in results and len(results) >= _EXACT_CALLS:
            key = frozenset(sign for position, value in enumerate(given) for sign in _signs(position, value))
        if self.machine.depth > MAX_CALL_DEPTH and not results:
            del function.reader.results[function.body.id]
        if key in results or self.machine.depth > MAX_CALL_DEPTH:
            return results.get(key) or derived(given)
        results[key] = UNKNOWN
        results[key], changed = function.reader.enter(function, arguments, keywords)
        for old, new in changed:
            self.change(old, new)
        if changed:  # Another call would change other objects, so it cannot reuse this result.
            results[object()] = results[key]
            return results.pop(key)
        return results[key]

    def is_quiet(self, function: Function) -> bool:
        """Whether a function names no call or path of the catalogue, and no tracked value."""
        body = function.body
        if self.language == "powershell":
            return False
        if body.id not in self.quiet:
            self.quiet[body.id] = True  # A provisional answer, so that recursion ends
            source = self.source[(body.parent or body).start_byte : body.end_byte]
            self.quiet[body.id] = len(source) > _SHORT_FUNCTION and not self._may_make_facts(function, source)
        return self.quiet[body.id]

    def _may_make_facts(self, function: Function, source: bytes) -> bool:
        names = prefilter.names_in(source)
        keys = names | {"." + name for name in names}
        bound = [scope[name] for scope in function.scopes for name in sorted(keys.intersection(scope))]
        called = [value.function for value in bound if isinstance(value.function, Function)]
        others = [value for value in bound if not isinstance(value.function, Function)]
        return prefilter.may_make_facts(source, self.language, names, others) or not all(
            each.reader.is_quiet(each) for each in called
        )

    def enter(
        self, function: Function, arguments: list[Value], keywords: Scope
    ) -> tuple[Value, list[tuple[Value, Value]]]:
        """The result, and each argument into which the function has put a secret, as it was and as it is now."""
        saved = self.scopes, self.returned, self.branches, self.changed
        self.scopes, self.returned, self.branches, self.changed = ({}, *function.scopes), [], 0, set()
        for position, (parameter, default) in enumerate(function.parameters):
            name = self.text(parameter)
            if name.startswith("**"):
                value = collection(list(keywords.items()))
            elif name.startswith(("*", "...")):
                value = collection([("", argument) for argument in arguments[position:]])
            else:
                value = arguments[position] if position < len(arguments) else keywords.get(name) or self.visit(default)
            if name in _TEMPORARY_FIXTURES and not (arguments or keywords):
                value = Value(f"{TEMPORARY}{parameter.start_byte}", ref="<path>")
            self.bind(parameter, CHOSEN if value is UNKNOWN and not (arguments or keywords) else value)
        given = dict(self.scopes[0])
        last = self.visit(function.body)
        result = either([*self.returned, last])
        pairs = [(given[name], self.lookup(name)) for name in sorted(self.changed & given.keys())]
        self.scopes, self.returned, self.branches, self.changed = saved
        return result, [(old, new) for old, new in pairs if _secrets_in(new) - _secrets_in(old)]

    def call(self, node: "Node", callee: Value, arguments: list[Value], keywords: Scope) -> Value:
        if isinstance(partial := callee.function, Partial):
            return self.call(node, partial.callee, partial.arguments + arguments, partial.keywords | keywords)
        if callee.function is not None:
            return self._invoke_at(node, callee, arguments, keywords)
        self.receiver = None
        return self._library_call(Call(self, self.at(node), callee.ref, UNKNOWN, arguments, keywords))

    def _invoke_at(self, node: "Node", callee: Value, arguments: list[Value], keywords: Scope) -> Value:
        """A call of a function in another file hands its arguments over, and its result back."""
        result = self.invoke(callee, arguments, keywords)
        theirs = callee.function.reader.site.document if isinstance(callee.function, Function) else self.site.document
        if theirs is not self.site.document:
            self.ledger.hand_over(self.at(node), taints_of([*arguments, *keywords.values()]), theirs)
            self.ledger.hand_over(self.at(node), result.taints, self.site.document)
        return result

    def call_method(
        self, node: "Node", holder: "Node | None", receiver: Value, name: str, arguments: list[Value], keywords: Scope
    ) -> Value:
        own = (
            isinstance(receiver.function, _NAMESPACES)
            or receiver.ref in ("self", "this")
            or receiver.item(name.lower())
        )
        if own and (member := self.attribute(receiver, name, self.at(node))).function is not None:
            result = self._invoke_at(node, member, arguments, keywords)
            if not handler_for(f"{receiver.ref}.{name}") or receiver.ref in ("", "self", "this"):
                return result
        if (folded := fold_method(receiver, name, arguments, keywords)) is not None:
            return folded
        self.receiver = holder
        call = Call(self, self.at(node), f"{receiver.ref}.{name}", receiver, arguments, keywords)
        if (
            name == "get"
            and not receiver.ref.endswith(("create()", "Client()", "Session()"))
            and receiver.ref != _ENVIRONMENT
            and (receiver.taints or receiver.items or (holder and "__dict__" in self.text(holder)))
            and "://" not in call.first.text
        ):
            return either([self.index(receiver, call.first, call.site), derived(arguments[1:])])
        is_queued = name == "put" and receiver.ref.endswith("Queue()")
        if (is_queued or (name in _MUTATORS and not handler_for(call.ref))) and (arguments or keywords):
            added = collection([(arguments[0].text, either(arguments[1:])) if arguments[1:] else ("", call.first)])
            items = (*receiver.items[:63], *(call.first.items if name in ("extend", "update") else added.items))
            taints = taints_of([receiver, added, *keywords.values()])
            self.update(holder, Value(receiver.text, taints, receiver.ref, items))
            return derived([receiver.item(call.first.text.lower()) or UNKNOWN]) if name == "setdefault" else UNKNOWN
        return self._library_call(call)

    def _library_call(self, call: Call) -> Value:
        for name, value in call.keywords.items():
            value.note_use_as(name)
        handler = handler_for(call.ref) if call.ref else None
        if handler and (result := handler(call)) is not None:
            return result
        clients.note_call(call)
        if call.ref.endswith(".then") and call.first.ref in ("eval", "Function"):
            return self._library_call(Call(self, call.site, call.first.ref, UNKNOWN, [derived([call.receiver])], {}))
        return unknown_call(call)
