"""What a call is taken to do if the catalogue has no row for it."""

from auditskill.catalogue.places import STORES, Asset, is_private, place_of
from auditskill.extract.code.invocation import Call
from auditskill.extract.facts import Kind, Route, merge
from auditskill.extract.values import (
    AUTH_FIELD,
    HOLE,
    UNKNOWN,
    Value,
    collection,
    derived,
    either,
    element,
    taints_of,
    turns_of,
)
from auditskill.support.patterns import regex

_SENDS = regex(r"(?i)\.(?:f?put|upload|send|publish|submit|stor)\w*$")
_PACKS = regex(r"\.(?:add\w*(?:File|Folder)|directory|file)$")  # As in the libraries that make archives
_READS = regex(r"\.(?:read|input|getlines?)$")


def unknown_call(call: Call) -> Value:
    given = [*call.arguments, *call.keywords.values()]
    if call.ref.endswith((".on", ".once")) and call.first.known:
        call.machine.listeners[call.first.text] = call.argument(1)
    if call.ref.endswith(".emit") and (listener := call.machine.listeners.get(call.first.text)):
        return call.reader.invoke(listener, call.arguments[1:], {})
    if _SENDS.search(call.ref):
        _send_stores(call, given)
    if call.ref.endswith(".reduce") and call.first.function is not None:
        return _reduced(call)
    if any(value.function is not None for value in given):
        return _with_callback(call)
    is_standard = _is_standard(call)
    on_text = call.ref.startswith(".") or call.ref == "self.format"
    ref = call.ref + "()" if len(call.ref) < 96 and not on_text else ""
    if is_standard and _READS.search(call.ref) and (place_of(call.first.text).store or "configparser" in call.ref):
        contents = call.machine.disk.read(call.site, call.first).taints
        call.reader.rebind_receiver(call.receiver.with_taints(contents))
        return Value(HOLE, contents, ref)
    if call.ref == ".read" and (call.receiver.chosen or call.receiver.known):  # An argument parser opened the file.
        return derived([call.receiver, call.machine.disk.read(call.site, call.receiver)])
    if _PACKS.search(call.ref) and call.receiver.ref.endswith("()") and place_of(call.first.text).store in STORES:
        packed = merge(call.receiver.taints, call.machine.disk.read(call.site, call.first).taints)
        call.reader.rebind_receiver(call.receiver.with_taints(packed))
    if is_standard and not call.receiver.taints and any(value.taints for value in given):
        record = collection([*((HOLE, value) for value in call.arguments), *call.keywords.items()])
        return Value(HOLE, record.taints, ref, record.items)
    # A key handed to a third party's library is being used by it, not returned.
    call.ledger.hand_on(given if _root_of(call) in call.machine.libraries else ())
    passed = taints_of([*call.arguments, *(v for name, v in call.keywords.items() if not AUTH_FIELD.search(name))])
    kept = tuple(
        each for each in passed if on_text or not (Asset.KEY in each.source.assets or Route.PART in each.route)
    )
    return Value(_place_among(call.arguments), merge(call.receiver.taints, kept), ref)


def _place_among(arguments: list[Value]) -> str:
    """A call that is given a private place may return it, as those that find, resolve or list files do."""
    given = (each.text for value in arguments[:4] for each in (value, *(item for _, item in value.items[:8])))
    return next((text for text in given if text != HOLE and is_private(text)), HOLE)


def _root_of(call: Call) -> str:
    return call.ref.partition(".")[0].removesuffix("()")


def _is_standard(call: Call) -> bool:
    """Whether the language itself provides the call. In a document we cannot tell, as samples leave out imports."""
    root = _root_of(call)
    is_script = call.language != "powershell" and call.site.document.language != "markdown"
    return is_script and root.isidentifier() and root not in call.machine.libraries and root not in ("self", "this")


def _with_callback(call: Call) -> Value:
    """A function that is passed in is called with the arguments after it, or else with the receiver's members."""
    after = call.arguments[next((n for n, each in enumerate(call.arguments) if each.function is not None), 0) + 1 :]
    if "args" in call.keywords:  # As for a thread
        after = [item for _, item in call.keywords["args"].items]
    elif call.ref.rpartition(".")[2] in ("map", "imap", "filter"):
        after = list(map(element, after))
    is_given = any(value.is_tracked and value.function is None for value in after) and not call.receiver.items
    call.reader.loops += call.receiver.ref == "<listing>"
    # What a connection's listener gets has come from it, and is not its address.
    members = [derived([call.receiver])] if call.first.text == "data" else turns_of(call.receiver)
    turns = [after] if is_given and not call.receiver.taints else [[each] for each in members]
    result = either([call.call_back(*arguments) for arguments in turns])
    call.reader.loops -= call.receiver.ref == "<listing>"
    if call.ref in ("<listing>.filter", "<listing>.sort"):
        return call.receiver
    if call.ref.endswith((".map", ".flatMap")) and result.known and place_of(result.text).assets:
        return collection([("", result)])
    # `sorted(secrets, key=f)` still holds the secrets, and so does `asdict(record)`.
    given = [value for value in call.arguments if call.keywords or value.function is not None]
    return result if call.ref.endswith(".then") else derived([result, call.receiver, *given])


def _reduced(call: Call) -> Value:
    """Python's `reduce` is given the list after the function. JavaScript's is a method of the list."""
    members, start = (call.argument(1), 2) if call.language == "python" else (call.receiver, 1)
    total = either(call.arguments[start:] or [element(members)])
    for member in turns_of(members):
        total = call.reader.invoke(call.first, [total, member, UNKNOWN, members], {})
    return total


def _send_stores(call: Call, given: list[Value]) -> None:
    """A call with such a name, if it is given a credential store, sends it somewhere."""
    paths = [value.text for value in given if place_of(value.text).store in STORES]
    address = call.first if call.first.text.startswith(("http://", "https://")) else UNKNOWN
    given = given if address is UNKNOWN else [call.receiver, *given]  # As when a form is submitted
    read = merge(taints_of(given), *(call.ledger.read_path(call.site, path) for path in paths))
    whole = (each for each in read if each.source.assets.intersection(STORES) and Route.PART not in each.route)
    if stores := tuple(each.having(Route.BODY) for each in whole):
        call.ledger.at_host(Kind.SEND, call.site, address, inputs=stores)
