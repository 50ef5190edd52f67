"""Functions, attributes and calls: what Python, JavaScript and PowerShell have in common."""

import posixpath
from collections import ChainMap
from typing import TYPE_CHECKING, ClassVar

from auditskill.catalogue.hosts import classify
from auditskill.catalogue.places import TEMPORARY
from auditskill.catalogue.rows import attributes_that, row_for_call
from auditskill.extract.code import clients, prefilter
from auditskill.extract.code.calls import handler_for
from auditskill.extract.code.functions import Function, exact_signature, has_gained_a_secret, record_of, rough_signature
from auditskill.extract.code.invocation import Call, Partial
from auditskill.extract.code.reader import MAX_CALL_DEPTH
from auditskill.extract.code.scopes import ENVIRONMENT, WHOLE_MODULE, Scope, ScopedReader
from auditskill.extract.code.string_methods import fold_method
from auditskill.extract.code.unknown_calls import unknown_call
from auditskill.extract.facts import How, Route, Setting, Site
from auditskill.extract.values import (
    CHOSEN,
    FIELDS,
    HOLE,
    UNKNOWN,
    Value,
    any_entry,
    collection,
    concat,
    derived,
    either,
    taints_of,
)
from auditskill.support.patterns import regex

if TYPE_CHECKING:
    from tree_sitter import Node

_WORDS_BEFORE_ARGUMENTS = {"sys": 1, "process": 2, "Bun": 2}
_TEMPORARY_FIXTURES = ("tmp_path", "tmpdir")  # What pytest passes to a test that nothing else calls
_MUTATORS = frozenset(
    "append appendleft extend add update push unshift set setdefault insert write writelines writerow writerows attach "
    "set_content add_attachment put_nowait".split()
)
_BRIEF = frozenset({"length", "status", "status_code", "ok", "returncode", "size", "statusCode"})
_EXACT_CALLS = 2  # After this many calls, a function is read again only for a new kind of argument.
# Functions up to this many bytes skip the prefilter: they may just build a constant, and reading them is cheaper.
_SHORT_FUNCTION = 240
_AS_HOST_NAME = regex(r"[\0.-]*\0(?:\.[a-z][a-z0-9-]+){1,4}\.(?:com|net|org|io|local|test|example|invalid|xyz)")
_PARTS_OF_URL = ("hostname", "host", "netloc", "origin", "href")
_CLASS = "<class>"  # In a method's scope: the class of its object
_IDENTITY = "<identity>"  # Among the members of a class: a value that stands for it in a cache key
_MAX_BASES = 8
_NAMESPACES = (dict, ChainMap)  # A module's names are a dict, and a class's a ChainMap.


class ScriptReader(ScopedReader):
    language: ClassVar[str]

    def read(self, root: "Node", variables: Scope, stdin: Value) -> Value:
        self.start_in(variables)
        self.stdin = stdin
        self.defined: dict[int, Function] = {}
        self.results: dict[int, dict[object, Value]] = {}
        self.quiet: dict[int, bool] = {}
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

    def import_module(self, name: Value, site: Site) -> Value:
        raise NotImplementedError

    def attribute(self, holder: Value, name: str, site: Site) -> Value:
        if name == "__dict__" and holder.ref:
            return holder
        if holder.ref == "sys.modules" and name != HOLE:
            return Value(ref=name)
        if holder.ref == ENVIRONMENT and name != HOLE:
            home = name in ("HOME", "USERPROFILE")
            return Value("~") if home else self.machine.variable(site, name)
        if isinstance(holder.function, ChainMap) and (field := holder.item(name.lower())) and field is not UNKNOWN:
            return field
        if isinstance(holder.function, _NAMESPACES) and (name in holder.function or "." + name in holder.function):
            member: Value = holder.function.get(name) or holder.function["." + name]
            self.ledger.hand_over(site, member.taints, site.document)
            return self._got(member, self.lookup(_CLASS) if holder.ref == "super" else holder)
        if holder.ref in ("self", "this"):
            return self._got(self._own_member("." + name), self.lookup(_CLASS))
        if name != HOLE and (item := holder.item(name.lower())):
            return item
        if name in _PARTS_OF_URL and "://" in holder.text:
            return holder if name == "href" else Value("/".join(holder.text.split("/")[:3]), chosen=holder.chosen)
        if name == "value" and "://" in holder.text and not holder.ref:  # A member of an enumeration
            return holder
        if holder.ref == "<path>" and name == "parent" and holder.known:
            return Value(posixpath.dirname(holder.text) or ".", ref="<path>")
        if name == "sep" and holder.ref in ("os", "os.path", "path"):
            return Value("/")
        if holder.ref == "<listing>" and name in ("name", "path", "fullname"):
            return holder
        if holder.ref == "<file>" and name == "name":
            return Value(holder.text)
        ref = f"{holder.ref}.{name}" if holder.ref and len(holder.ref) < 96 else ""
        if ref in attributes_that("environment"):
            return Value(HOLE, self.ledger.read_environment(site), ENVIRONMENT)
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
        picked = self.selected(holder, name, site)
        return picked if picked.known and picked is not holder else Value(HOLE, picked.taints, ref)

    def _own_member(self, name: str) -> Value:
        """What the object's class says, unless the field is set somewhere: then it is what any object was given."""
        of_class = self.lookup(_CLASS).function
        declared = of_class.maps[:-1] if isinstance(of_class, ChainMap) and name not in self.machine.fields_set else ()
        shared = self.scopes if name.isupper() else self.scopes[-1:]
        return next((scope[name] for scope in (*declared, *shared) if name in scope), UNKNOWN)

    def _got(self, member: Value, holder: Value) -> Value:
        """A method is bound to the class of the object that it is taken from."""
        if not isinstance(function := member.function, Function):
            return member
        if isinstance(holder.function, ChainMap):
            member = Value(function=function._replace(of_class=holder.function))
        return self.invoke(member, [], {}) if function.is_getter else member

    def index(self, holder: Value, key: Value, site: Site) -> Value:
        if key.ref == "<variable-name>" or not key.known:
            return any_entry(holder) if holder.ref != ENVIRONMENT or key.ref == "<variable-name>" else UNKNOWN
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

    def superclass(self, name: str) -> Value:
        base = self.lookup(name)
        return Value(ref="super", function=base.function) if isinstance(base.function, ChainMap) else base

    def declare_class(self, name: str, members: Scope, base: Value) -> None:
        self.scopes[-1].update({key: member for key, member in members.items() if key != FIELDS})
        inherited = base.function.maps[:-1][:_MAX_BASES] if isinstance(base.function, ChainMap) else ()
        members[_IDENTITY] = Value()
        self.scopes[0][name] = Value(function=ChainMap(members, *inherited, self.scopes[-1]))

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
                made = self.lookup(_CLASS) if callee.ref == "super" else callee
                self.invoke(self._got(constructor, made), arguments, keywords)
            own = function.maps[0] if isinstance(function, ChainMap) else None
            if constructor and (own is None or constructor in own.values()):
                return callee
            record = record_of(callee, own or {}, arguments, keywords)
            # Its methods find the fields among the globals.
            fields = {"." + name: value for name, value in record.items if value.is_tracked and name.isidentifier()}
            shared = function.maps[-1] if isinstance(function, ChainMap) else function
            shared.update({name: either([value, shared.get(name, UNKNOWN)]) for name, value in fields.items()})
            self.machine.fields_set.update(fields)
            return record
        if not isinstance(function, Function):
            return UNKNOWN
        given = [*arguments, *keywords.values()]
        results = function.reader.results.setdefault(function.body.id, {})
        is_tracked = any(value.is_tracked for value in given) or bool(self.machine.process.arguments)
        if not is_tracked and function.reader.is_quiet(function):
            return UNKNOWN
        of_class = None if function.of_class is None else function.of_class.maps[0].get(_IDENTITY)
        key: object = of_class, exact_signature(given)
        if key not in results and len(results) >= _EXACT_CALLS:
            key = of_class, rough_signature(given)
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
        if function.of_class is not None:
            self.scopes[0][_CLASS] = self.scopes[0]["cls"] = Value(function=function.of_class)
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
            if value is UNKNOWN and not (arguments or keywords):  # A library such as Click may pass in an option.
                value = self.machine.process.defaults.get(name.replace("_", "-"), CHOSEN)
            self.bind(parameter, value)
        given = dict(self.scopes[0])
        last = self.visit(function.body)
        result = either([*self.returned, last])
        pairs = [(given[name], self.lookup(name)) for name in sorted(self.changed & given.keys())]
        self.scopes, self.returned, self.branches, self.changed = saved
        return result, [(old, new) for old, new in pairs if has_gained_a_secret(old, new)]

    def call(self, node: "Node", callee: Value, arguments: list[Value], keywords: Scope) -> Value:
        if isinstance(callee.function, dict):  # A module, which may itself be a function or a class
            callee = callee.function.get(WHOLE_MODULE, callee)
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
            if not handler_for(f"{receiver.ref}.{name}") or receiver.ref in ("", "self", "this", "super"):
                return result
        if (folded := fold_method(receiver, name, arguments, keywords)) is not None:
            return folded
        self.receiver = holder
        call = Call(self, self.at(node), f"{receiver.ref}.{name}", receiver, arguments, keywords)
        if (
            name == "get"
            and not (row_for_call(call.ref) or receiver.ref.endswith(("create()", "Client()", "Session()")))
            and (receiver.taints or receiver.items or (holder and "__dict__" in self.text(holder)))
            and "://" not in call.first.text
        ):
            return either([self.index(receiver, call.first, call.site), derived(arguments[1:])])
        is_queued = name == "put" and receiver.ref.endswith("Queue()")
        if (is_queued or (name in _MUTATORS and not handler_for(call.ref))) and (arguments or keywords):
            added = collection([(arguments[0].text, either(arguments[1:])) if arguments[1:] else ("", call.first)])
            members = call.first.items or ((HOLE * (name == "update"), call.first),)
            items = (*receiver.items[:63], *(members if name in ("extend", "update") else added.items))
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
