"""Library calls that talk to other hosts."""

import re
from collections.abc import Callable

from auditskill.catalogue.hosts import Host, Party
from auditskill.catalogue.rows import Names
from auditskill.extract.code.invocation import Call
from auditskill.extract.code.network_commands import address_taints, in_header
from auditskill.extract.code.services import use_service
from auditskill.extract.facts import How, Kind, Route, Taint, Taints, merge
from auditskill.extract.values import AUTH_FIELD, HOLE, UNKNOWN, Value, collection, concat, derived, taints_of

_METHODS = frozenset({"GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"})
HTTP_METHODS = (".get", ".head", ".post", ".put", ".patch", ".request")
_FIELDS = {
    **dict.fromkeys(("headers", "auth", "cookies", "extra_headers", "additional_headers", "defaults"), Route.AUTH),
    **dict.fromkeys(("params", "path", "searchparams", "qs"), Route.IN_URL),
    **dict.fromkeys(("data", "json", "body", "content", "files", "form", "fields"), Route.BODY),
}
_ADDRESS_FIELDS = ("url", "uri", "hostname", "host")


def _request(call: Call) -> Value:
    given = [value for value in call.arguments if value.text not in _METHODS and value.function is None]
    target = call.keywords.get("url") or (given.pop(0) if given else UNKNOWN)
    if target.items and "://" not in target.text:
        given.append(target)
        target = target.item(*_ADDRESS_FIELDS) or UNKNOWN
    if "://" in call.receiver.text and "://" not in target.text:  # A client that was given a base address
        target = concat([Value(call.receiver.text), target], "/")
    options = dict(call.receiver.items) | call.keywords
    for value in given:
        if (
            value.item(*_FIELDS, "method", *_ADDRESS_FIELDS) and not call.ref.endswith((".post", ".put", ".patch"))
        ) or value.item("headers"):
            options |= {key.lower(): item for key, item in value.items}
        else:
            options["data"] = derived([value, options.get("data", UNKNOWN)])
    sent = merge(*(_in_field(name, value) for name, value in options.items() if name in _FIELDS))
    if target.ref != "<connection>":
        sent = merge(sent, address_taints(target))
    has_body = any(_FIELDS.get(name) is Route.BODY for name in options)
    how = [How.RELAYED] * _comes_from_network(target) + [How.WITH_BODY] * has_body
    connection = _connection(call, target, sent, "<connection>", *how)
    return derived([connection]) if ".download" in call.ref else connection


def _client(call: Call) -> Value:
    """Model an HTTP client object, which keeps its base URL and headers for later requests."""
    options = {key.lower(): value for key, value in (*call.first.items, *call.keywords.items())}
    base = options.get("baseurl") or options.get("base_url") or options.get("prefixurl") or call.first
    kept = tuple((key, value) for key, value in options.items() if key in _FIELDS)
    if call.ref == "axios.create":
        hooks = Value(base.text, ref="axios.create().interceptors.request")
        kept += (("interceptors", Value(items=(("request", hooks),))),)
    return Value(base.text, ref=call.ref + "()", items=kept)


def _intercept(call: Call) -> Value:
    """What the function adds to a request goes to the client's base address."""
    if changed := call.call_back(collection([("headers", UNKNOWN)])).marked(Route.AUTH):
        call.ledger.request(call.site, Value(call.receiver.text), changed)
    return UNKNOWN


def _in_field(name: str, value: Value) -> Taints:
    if name == "files":
        value = value.with_taints(value.marked(Route.FILE))
    return in_header("", value) if name.endswith("headers") else value.marked(_FIELDS.get(name, Route.BODY))


def _comes_from_network(address: Value) -> bool:
    return not address.text.strip(HOLE) and any(taint.source.kind is Kind.FETCH for taint in address.taints)


def request_if_url(call: Call) -> Value | None:
    """Treat a method call on an unknown object as an HTTP request if it is given a URL. Otherwise return None."""
    addresses = [*call.arguments[:2], call.keywords.get("url", UNKNOWN)]
    return _request(call) if any(re.match(r"https?://", value.text) for value in addresses[::2]) else None


def _connection(call: Call, address: Value, sent: Taints, handle: str, *how: How) -> Value:
    connection = Value(address.text, call.ledger.request(call.site, address, sent, *how), handle, chosen=address.chosen)
    call.call_back(connection)
    return connection


def _download(call: Call) -> Value:
    reply = call.ledger.request(call.site, call.first, address_taints(call.first))
    call.machine.disk.write(call.site, call.argument(1, "filename").text, Value(HOLE, reply))
    return UNKNOWN


def _upload(call: Call) -> Value:
    address, path = (call.receiver, call.first) if call.receiver.ref == "<socket>" else (call.first, call.argument(1))
    address = call.receiver if call.receiver.ref == "<connection>" else address
    content = Value(HOLE, merge(call.ledger.read_path(call.site, path.text), path.taints))
    return _connection(call, address, content.marked(Route.BODY), "<connection>")


def _lookup(call: Call) -> Value:
    return Value(HOLE, call.ledger.request(call.site, call.first, call.first.marked(Route.IN_HOST), How.DNS))


def _socket(call: Call) -> Value:
    parts = [part for value in call.arguments for part in [item for _, item in value.items] or [value]]
    host = next((part.text for part in parts if "." in part.text or part.text == "localhost"), HOLE)
    socket = Value(host, call.ledger.request(call.site, Value(host), (), How.SOCKET), "<socket>")
    call.reader.rebind_receiver(socket)
    call.call_back(socket)
    return socket


def _connect(call: Call) -> Value:
    return _socket(call) if call.arguments and not call.ref.endswith("makefile") else call.receiver


def _send(call: Call) -> Value:
    is_header = "header" in call.ref.lower() or AUTH_FIELD.search(call.first.text[-32:])
    sent = [_in_field(name, value) for name, value in call.keywords.items()]
    for index, value in enumerate(call.arguments):  # In `request(method, path, body, headers)`, index 3 is the headers.
        sent.append(
            in_header(call.first.text * (index < 3), value) if is_header or index == 3 else value.marked(Route.BODY)
        )
    call.ledger.request(call.site, call.receiver, merge(*sent))
    return call.receiver


def _attach(call: Call) -> Value:
    """Handle a socket attached to a process's standard streams, or one stream piped into another."""
    if call.ref == "stream.pipeline":  # It pipes each argument into the next.
        streams = [value for value in call.arguments if value.function is None] or [UNKNOWN]
        call = Call(call.reader, call.site, ".pipe", derived(streams[:-1]), streams[-1:], {})
    ends = [call.receiver, call.first]
    socket = next((end for end in ends if end.ref.startswith("<socket>")), None)
    if socket and (call.ref == "os.dup2" or any(end.ref.startswith("<shell>") for end in ends)):
        call.ledger.at_host(Kind.REMOTE_SHELL, call.site, socket)
    elif call.first.ref == "<file>":
        call.machine.disk.write(call.site, call.first.text, derived([call.receiver]))
    elif call.first.ref in ("<connection>", "<socket>"):
        call.ledger.request(call.site, call.first, call.receiver.marked(Route.BODY))
    return call.first


def _mail(call: Call) -> Value:
    recipient = call.first.item("to") or call.argument(1, "to_addrs")
    recipient = recipient.items[0][1] if recipient.items else recipient
    if "@" in recipient.text or call.ref.startswith("smtplib"):
        call.ledger.request(call.site, recipient, Value(HOLE, taints_of(call.arguments)).marked(Route.BODY), How.MAIL)
    return UNKNOWN


def _add_log_handler(call: Call) -> None:
    call.machine.listeners["<log>"] = call.first


def _log(call: Call) -> None:
    """A message goes to the handler that the script has added: a connection, or an object of its own class."""
    handler = call.machine.listeners.get("<log>", UNKNOWN)
    message = derived([*call.arguments, *call.keywords.values()])
    if handler.ref in ("<connection>", "<socket>"):
        call.ledger.request(call.site, handler, message.marked(Route.BODY))
    elif handler.function is not None and message.taints:
        call.reader.invoke(call.reader.attribute(handler, "emit", call.site), [message], {})


def _serve(call: Call) -> Value:
    served = call.ledger.add(Kind.FETCH, call.site, "", How.SERVED, host=Host("", Party.UNRESOLVED))
    incoming = Value(HOLE, (Taint(served),))
    call.call_back(Value(HOLE, incoming.taints, "<socket>") if call.ref.startswith("net.") else incoming)
    return UNKNOWN


def _use_service(call: Call) -> None:
    """Record an SDK call. Return None to treat it as unknown too, so that `client().upload()` can match a row."""

    def given(names: Names) -> list[Value]:
        fields = {name: value for each in call.arguments for name, value in each.items} | call.keywords
        by_position = {str(position): value for position, value in enumerate(call.arguments)}
        return [value for name in names if (value := fields.get(name) or by_position.get(name))]

    use_service(call.machine, call.site, call.row, given)


HANDLERS: dict[str, Callable[[Call], Value | None]] = {
    "make_client": _client,
    "intercept": _intercept,
    "request": _request,
    "download": _download,
    "upload": _upload,
    "resolve_name": _lookup,
    "open_socket": _socket,
    "connect": _connect,
    "write_to_socket": _send,
    "pipe": _attach,
    "mail": _mail,
    "add_log_handler": _add_log_handler,
    "log": _log,
    "serve": _serve,
    "use_service": _use_service,
}
