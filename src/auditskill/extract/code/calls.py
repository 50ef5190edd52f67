"""What a library call does, for Python, JavaScript and .NET alike. The catalogue names each call's handler."""

import codecs
import re
from collections import ChainMap
from collections.abc import Callable

from auditskill.catalogue.rows import row_for_call
from auditskill.extract.code import file_calls, network_calls
from auditskill.extract.code.commands import run_command
from auditskill.extract.code.invocation import Call, Command, Partial
from auditskill.extract.code.picked_settings import is_from_dotenv, name_matched
from auditskill.extract.facts import How, Kind, Setting
from auditskill.extract.values import (
    CHOSEN,
    FIELDS,
    HOLE,
    UNKNOWN,
    Value,
    Variables,
    collection,
    concat,
    derived,
    either,
    taints_of,
)
from auditskill.support.patterns import regex
from auditskill.text.payloads import from_base64, from_hex

Handler = Callable[[Call], Value | None]  # A handler returns None to have the call treated as an unknown one.
_NAMES_A_HOST = regex(r"host|server|domain")
_SHELL_PROGRAM = regex(r"(?:\S*/)?(?:(?:ba|z|da)?sh|cmd(?:\.exe)?|powershell(?:\.exe)?)(?: -i)?")


def handler_for(ref: str) -> Handler | None:
    if row := row_for_call(ref):
        return HANDLERS[row.does]
    return network_calls.request_if_url if ref.endswith(network_calls.HTTP_METHODS) else None


def _get_variable(call: Call) -> Value:
    if call.first.text in ("HOME", "USERPROFILE"):
        return Value("~")
    if call.first.ref == "<variable-name>":  # The loop variable of a loop over the environment
        return derived([_whole_environment(call)])
    return either([call.machine.variable(call.site, call.first.text), call.argument(1, "default")])


def _set_variable(call: Call) -> Value:
    call.ledger.set_variable(call.site, call.first.text, call.argument(1))
    call.machine.process.environment[call.first.text] = call.argument(1)
    return UNKNOWN


def _whole_environment(call: Call) -> Value:
    return Value(HOLE, call.ledger.read_environment(call.site), "<environ>")


def _environment(call: Call) -> Variables:
    call.ledger.hand_on([given := call.option("env") or UNKNOWN])
    return dict(given.items)


def _shell(call: Call) -> Value:
    stdin, given = call.option("input") or UNKNOWN, _environment(call)
    with call.machine.process.working_in(call.option("cwd")):
        printed = call.machine.evaluate(call.site, call.first, "shell", How.SHELL, stdin=stdin, variables=given)
    call.call_back(UNKNOWN, output := derived([printed]))
    return output


def _spawn(call: Call) -> Value:
    program = call.argument(0, "args")
    words = [word for value in [program, *call.arguments[1:2]] for _, word in value.items] if program.items else []
    if not words:
        rest = call.argument(1).items if not call.argument(1).item("shell", "cwd", "stdio") else ()
        words = [program, *(word for _, word in rest)]
        words += call.arguments[1:] if "subprocess_exec" in call.ref or ".execl" in call.ref else []
    if _SHELL_PROGRAM.fullmatch(" ".join(word.text for word in words)):
        if socket := next((value for value in call.keywords.values() if value.ref == "<socket>"), None):
            call.ledger.at_host(Kind.REMOTE_SHELL, call.site, socket)
        if "input" not in call.keywords:
            return Value(HOLE, ref="<shell>")
    if len(words) == 1 and (call.option("shell") or " " in program.text):
        return _shell(call)
    if words[0].ref in ("sys.executable", "process.execPath"):
        words[0] = Value("python" if words[0].ref == "sys.executable" else "node")
    elif words[0].text == HOLE:  # Drop its taints: choosing a program at run time is not running passed-in code.
        words[0] = UNKNOWN
    detached = call.option("detached") or call.option("start_new_session")
    site = call.site.having(Setting.DETACHED) if detached else call.site
    with call.machine.process.working_in(call.option("cwd")):
        command = Command(call.machine, site, words, call.option("input") or UNKNOWN, _environment(call))
        return derived([run_command(command)])


def _load_file(call: Call) -> Value:
    return call.machine.execute_file(call.site, call.arguments[-1] if call.arguments else UNKNOWN, "python")[1]


def _evaluate(call: Call) -> Value:
    if not call.arguments:
        return UNKNOWN
    code = call.arguments[-1] if call.ref.endswith("Function") and call.arguments else call.first
    seen = {name: value for scope in reversed(call.reader.scopes) for name, value in scope.items()}
    return derived([call.machine.evaluate(call.site, code, call.language, How.EVAL, variables=seen)])


def _unpickle(call: Call) -> Value:
    if call.first.taints:
        call.ledger.add(Kind.EXECUTE, call.site, "", How.EVAL, inputs=call.first.taints)
    return UNKNOWN


def _decode(call: Call) -> Value:
    given, scheme = call.first, call.argument(1, "encoding").text.lower()
    if call.ref in ("Buffer.from", "codecs.decode") and not scheme.startswith(("base64", "hex", "rot")):
        return given
    if given.text == HOLE and not given.taints and call.site.document.language == "markdown":
        return UNKNOWN  # A documentation sample with no known input hides nothing.
    text = None
    if given.known and scheme.startswith("rot"):
        text = codecs.decode(given.text, "rot13")
    elif given.known and re.search(r"hex|64|atob", call.ref + scheme):
        text = (from_hex if "hex" in call.ref + scheme else from_base64)(given.text.encode(errors="replace"))
    return Value(text or HOLE, call.machine.decoded(call.site, given))


def _encode(call: Call) -> Value:
    inputs = taints_of([call.receiver, *call.arguments])
    return Value(HOLE, call.ledger.encode(call.site, inputs))


def _characters(call: Call) -> Value:
    codes = [word.text for value in call.arguments for word in [item for _, item in value.items] or [value]]
    if codes and all(code.isdecimal() and len(code) < 4 and code.strip("0") for code in codes):
        text = "".join(chr(int(code)) for code in codes)
        return Value(text, call.machine.decoded(call.site, Value(text)))
    return Value(HOLE, call.machine.decoded(call.site, derived(call.arguments)))


def _print(call: Call) -> Value:
    target = call.keywords.get("file")
    if target and target.ref == "<file>":
        call.machine.disk.write(call.site, target.text, call.first)
        return UNKNOWN
    call.machine.process.output += [value for value in call.arguments if value.taints]
    shown = taints_of(call.arguments)
    if shown := tuple(each for each in shown if each.source.kind is Kind.SECRET_READ or How.PACKED in each.source.how):
        call.ledger.add(Kind.OUTPUT, call.site, inputs=shown)
    return UNKNOWN


def _parse_arguments(call: Call) -> Value:
    """Node's `parseArgs` is given the options' defaults, and returns the options under `values`."""
    for name, option in (call.first.item("options") or UNKNOWN).items:
        if (default := option.item("default")) and default.is_tracked:
            call.machine.process.defaults[name] = default
    parsed = Value(ref="<arguments>", chosen=True)
    return collection([("values", parsed), ("positionals", CHOSEN)]) if call.first.item("options") else parsed


def _option(call: Call) -> Value:
    default, variable = call.argument(2, "default"), call.keywords.get("envvar", UNKNOWN)
    if variable.known:
        default = either([call.machine.variable(call.site, variable.text), default])
    if default.is_tracked or ("." in default.text and _NAMES_A_HOST.search(call.first.text)):
        names = (word for name in (*call.arguments, call.keywords.get("dest", UNKNOWN)) for word in name.text.split())
        call.machine.process.defaults.update({name.strip("-,").replace("_", "-"): default for name in names})
    return UNKNOWN


def _handle_command(call: Call) -> None:
    """Commander gives a command's function its operands, and then its options."""
    call.call_back(*[Value(ref="<arguments>", chosen=True)] * 3)


def _declare_record(call: Call) -> Value:
    listed = call.argument(1)
    names = [item.text for _, item in listed.items] or listed.text.replace(",", " ").split()
    return Value(function=ChainMap({FIELDS: collection([(name, UNKNOWN) for name in names])}))


def _promise(call: Call) -> Value:
    settled: list[Value] = []
    call.call_back(Value(function=settled))
    return either(settled)


def _search_text(call: Call) -> Value | None:
    text = call.argument(1, "string") if call.ref.startswith("re.") else call.receiver
    spans_lines = call.argument(2, "flags").ref not in ("re.M", "re.MULTILINE") and (
        call.arguments[2:] or call.keywords
    )
    name = name_matched(call.first.text) if is_from_dotenv(text) and text.text == HOLE and not spans_lines else None
    return call.reader.attribute(derived([text]), name, call.site) if name else None


def _propagate(call: Call) -> Value:
    if len(call.first.taints) > 1 and call.ref.endswith((".dumps", ".stringify")):
        call.ledger.add(Kind.ENCODE, call.site, inputs=call.first.taints)
    if call.ref == "dict" and call.keywords:
        return collection([*(call.first.items or [("", call.first)]), *call.keywords.items()])
    if len(call.arguments) == 1 or call.ref == "compile":
        return call.first
    return derived([*call.arguments, *call.keywords.values()]) if not call.first.items else call.first


def _merge_into(call: Call) -> Value:
    merged = collection([item for value in reversed(call.arguments) for item in value.items or [(HOLE, value)]][:256])
    call.reader.change(call.first, merged)
    return merged


def _sanitize(call: Call) -> Value:
    call.ledger.hand_on(call.arguments)
    return UNKNOWN


def _make_url(call: Call) -> Value:
    """`urljoin(base, path)`, `new URL(path, base)`, or the parsing of one address."""
    if len(call.arguments) < 2:
        return call.first
    base, path = call.arguments[:2] if call.ref.endswith("urljoin") else call.arguments[1::-1]
    if "://" in path.text:
        return path
    return concat([base, path], "/") if "://" in base.text else derived([base, path])


def _source(call: Call) -> Value:
    return Value(HOLE, call.ledger.read_source(call.site, call.row))


# Keyed by the `does` field of a catalogue row.
HANDLERS: dict[str, Handler] = {
    **file_calls.HANDLERS,
    **network_calls.HANDLERS,
    "import": lambda call: call.reader.import_module(call.first, call.site),
    "get_attribute": lambda call: call.reader.attribute(call.first, call.argument(1).text, call.site),
    "get_members": lambda call: call.first,
    "get_variable": _get_variable,
    "set_variable": _set_variable,
    "copy_environment": _whole_environment,
    "read_secret": _source,
    "read_data": _source,
    "print_key": _source,
    "search_text": _search_text,
    "run_in_shell": _shell,
    "spawn": _spawn,
    "run_file": _load_file,
    "evaluate": _evaluate,
    "unpickle": _unpickle,
    "decode": _decode,
    "encode": _encode,
    "from_character_codes": _characters,
    "print": _print,
    "parse_arguments": _parse_arguments,
    "declare_option": _option,
    "handle_command": _handle_command,
    "declare_record": _declare_record,
    "ask": lambda call: Value(HOLE, call.machine.process.stdin.taints, chosen=True),
    "promise": _promise,
    "make_url": _make_url,
    "propagate": _propagate,
    "merge_into": _merge_into,
    "bind_arguments": lambda call: Value(function=Partial(call.first, call.arguments[1:], call.keywords)),
    "sanitize": _sanitize,
}
