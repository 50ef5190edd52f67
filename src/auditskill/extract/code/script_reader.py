"""Scopes, functions, attributes and calls: what Python, JavaScript and PowerShell have in common."""

from collections import ChainMap
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from auditskill.catalogue.hosts import classify
from auditskill.catalogue.places import STORES, TEMPORARY, Asset, place_of
from auditskill.catalogue.rows import attributes_that
from auditskill.catalogue.secrets import key_named
from auditskill.extract.code import clients, prefilter
from auditskill.extract.code.calls import handler_for
from auditskill.extract.code.commands import has_handler
from auditskill.extract.code.dotenv_lines import is_from_dotenv, name_tested
from auditskill.extract.code.invocation import Call
from auditskill.extract.code.reader import MAX_CALL_DEPTH, Reader
from auditskill.extract.code.string_methods import fold_method
from auditskill.extract.facts import How, Kind, Route, Setting, Site, merge
from auditskill.extract.values import (
    AUTH_FIELD,
    CHOSEN,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    concat,
    derived,
    either,
    element,
    taints_of,
)
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

Scope = dict[str, Value]
_WORDS_BEFORE_ARGUMENTS = {"sys": 1, "process": 2, "Bun": 2}
_TEMPORARY_FIXTURES = ("tmp_path", "tmpdir")  # What pytest passes to a test that nothing else calls
_MUTATORS = frozenset({"append", "extend", "add", "update", "push", "set", "insert", "write", "attach", "set_content"})
_BRIEF = frozenset({"length", "status", "status_code", "ok", "returncode", "size", "statusCode"})
_EXACT_CALLS = 2  # After this many calls, a function is read again only for a new kind of argument.
# Functions up to this many bytes skip the prefilter: they may just build a constant, and reading them is cheaper.
_SHORT_FUNCTION = 240
_AS_HOST_NAME = regex(r"[\0.-]*\0(?:\.[a-z][a-z0-9-]+){1,4}\.(?:com|net|org|io|local|test|example|invalid|xyz)")
_SENDS = regex(r"(?i)\.(?:f?put|upload|send|publish|stor)\w*$")
_PARTS_OF_URL = ("hostname", "host", "netloc", "origin", "href")
_ENVIRONMENT = "<environ>"
_NAMESPACES = (dict, ChainMap)  # A module's names are a dict, and a class's a ChainMap.


class Function(NamedTuple):
    reader: "ScriptReader"
    parameters: list[tuple["Node", "Node | None"]]  # Each with its default.
    body: "Node"
    scopes: tuple[Scope, ...]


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
        elif part.text != HOLE and (Value(part.text).is_tracked or has_handler(part.text) or _names_a_key(part.text)):
            yield position, part.text


def _names_a_key(text: str) -> bool:
    return len(text) < 80 and text.isidentifier() and key_named(text) is not None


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
        self.dotenv_loop: tuple[Scope, frozenset[str]] | None = None  # Its scope, and the names from before it
        self.block(root)
        self.machine.pending.append(self.read_uncalled)
        return UNKNOWN

    def read_uncalled(self) -> None:
        """Read the functions for which no call was seen, since they may still be called."""
        while self.defined:
            # Start with the last one defined: it is usually `main`, which calls the others with real arguments.
            _, function = self.defined.popitem()
            if function.body.id not in self.results:
                self.invoke(Value(function=function), [], {})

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

    @contextmanager
    def looping(self, target: "Node | None", values: Value) -> Iterator[None]:
        outer = self.dotenv_loop
        if is_from_dotenv(values) and not values.items:
            self.dotenv_loop = self.scopes[0], frozenset(self.scopes[0]) - {self.text(target)}
        if target is not None:
            self.bind(target, Value(ref="<variable-name>") if values.ref == _ENVIRONMENT else element(values))
            if values.ref == _ENVIRONMENT and target.named_child_count > 1:  # Names with their values.
                self.bind(target, derived([values]))
        self.branches += 1
        self.loops += values.ref == "<listing>"
        yield
        self.loops -= values.ref == "<listing>"
        self.branches -= 1
        self.dotenv_loop = outer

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
            items = (*added.items, *container.items[:63])
            self.update(holder, Value(container.text, taints_of([container, added]), container.ref, items))

    def entry(self, key: Value, value: Value, site: Site) -> tuple[str, Value]:
        """Return a mapping's entry. A `*_BASE_URL` key with a URL is recorded as setting that environment variable."""
        if key.text.endswith("_BASE_URL") and "://" in value.text:
            self.ledger.set_variable(site, key.text, value)
        return key.text, value

    def update(self, holder: "Node | None", value: Value) -> None:
        name = self.text(holder)
        if name.isidentifier():
            self.assign(name, value, declare=False)
        elif name.startswith(("self.", "this.")) and name[5:].isidentifier():
            self.assign(name[4:], value)
        elif holder is not None and holder.named_child_count > 1 and value.taints:  # `a.b.append(x)` changes `a`.
            outer = self.lookup(root := name.replace("[", ".").partition(".")[0])
            if root.isidentifier() and root not in ("self", "this"):
                self.assign(root, Value(outer.text, taints_of([outer, value]), outer.ref), declare=False)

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
        if isinstance(holder.function, _NAMESPACES) and (name in holder.function or "." + name in holder.function):
            member: Value = holder.function.get(name) or holder.function["." + name]
            self.ledger.hand_over(site, member.taints, site.document)
            return member
        if holder.ref in ("self", "this"):
            scopes = self.scopes if name.isupper() else self.scopes[-1:]
            return next((scope["." + name] for scope in scopes if "." + name in scope), UNKNOWN)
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

    def selected(self, holder: Value, name: str, site: Site) -> Value:
        """The value of one named field. A field of a secrets file is tainted as one setting or key, not the file."""
        if name.isupper() and holder.taints and all(Asset.ENVIRONMENT in each.source.assets for each in holder.taints):
            return Value(HOLE, self.ledger.read_variable(site, name))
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
        if any(part.items for part in parts):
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
        self.scopes[-1].update(members)
        self.scopes[0][name] = Value(function=ChainMap(members, self.scopes[-1]))

    def define(self, parameters: list[tuple["Node", "Node | None"]], body: "Node | None") -> Value:
        if body is None:
            return UNKNOWN
        if len(self.scopes) > 1 and any(value.is_tracked for value in self.scopes[0].values()):
            self.results.pop(body.id, None)  # A closure sees new values each time that it is made.
            self.quiet.pop(body.id, None)
        function = self.defined[body.id] = Function(self, parameters, body, self.scopes)
        return Value(function=function)

    def invoke(self, callee: Value, arguments: list[Value], keywords: Scope) -> Value:
        function = callee.function
        if isinstance(function, list):  # A promise's `resolve`
            function += arguments
        if isinstance(function, _NAMESPACES):  # A class
            if constructor := function.get(".__init__") or function.get(".constructor"):
                self.invoke(constructor, arguments, keywords)
            own = function.maps[0] if isinstance(function, ChainMap) else None
            if constructor and (own is None or constructor in own.values()):
                return callee
            # A plain record
            return callee.with_taints(taints_of([*arguments, *keywords.values(), *(own or {}).values()]))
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
        results[key] = function.reader.enter(function, arguments, keywords)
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

    def enter(self, function: Function, arguments: list[Value], keywords: Scope) -> Value:
        saved = self.scopes, self.returned, self.branches
        self.scopes, self.returned, self.branches = ({}, *function.scopes), [], 0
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
        last = self.visit(function.body)
        result = either([*self.returned, last])
        self.scopes, self.returned, self.branches = saved
        return result

    def call(self, node: "Node", callee: Value, arguments: list[Value], keywords: Scope) -> Value:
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
        if name in _MUTATORS and not handler_for(call.ref) and (arguments or keywords):
            added = collection([(arguments[0].text if len(arguments) > 1 else "", either(arguments[-1:]))])
            items = (*receiver.items[:63], *(call.first.items if name in ("extend", "update") else added.items))
            taints = taints_of([receiver, added, *keywords.values()])
            self.update(holder, Value(receiver.text, taints, receiver.ref, items))
            return UNKNOWN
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
        if any(value.function is not None for value in (*call.arguments, *call.keywords.values())):
            self.loops += call.receiver.ref == "<listing>"
            result = call.call_back(element(call.receiver))
            self.loops -= call.receiver.ref == "<listing>"
            # `sorted(secrets, key=f)` still holds the secrets, and so does `asdict(record)`.
            given = [value for value in call.arguments if call.keywords or value.function is not None]
            return derived([result, call.receiver, *given]) if not call.ref.endswith(".then") else result
        if _SENDS.search(call.ref):  # An unknown call with such a name, given a credential store, sends it somewhere.
            given = [*call.arguments, *call.keywords.values()]
            paths = [value.text for value in given if place_of(value.text).store in STORES]
            read = merge(taints_of(given), *(self.ledger.read_path(call.site, path) for path in paths))
            if stores := tuple(
                each.having(Route.BODY)
                for each in read
                if each.source.assets.intersection(STORES) and Route.PART not in each.route
            ):
                self.ledger.at_host(Kind.SEND, call.site, UNKNOWN, inputs=stores)
        # A key handed to an unknown library is being used by it, not returned.
        passed = taints_of([*call.arguments, *(v for name, v in call.keywords.items() if not AUTH_FIELD.search(name))])
        on_text = call.ref.startswith(".")
        kept = tuple(
            taint for taint in passed if on_text or not (Asset.KEY in taint.source.assets or Route.PART in taint.route)
        )
        ref = call.ref + "()" if len(call.ref) < 96 and not on_text else ""
        return Value(HOLE, merge(call.receiver.taints, kept), ref)
