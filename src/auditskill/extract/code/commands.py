"""What a command line does, whichever language ran it."""

import re
from functools import partial
from itertools import dropwhile, pairwise

from auditskill.catalogue.places import PROJECTS_OWN, Asset, place_of
from auditskill.catalogue.programs import looks_like_command_line
from auditskill.catalogue.rows import Names, Row, commands_that, row_for_command_line
from auditskill.extract.code import clients, file_commands, installers, network_commands, tasks
from auditskill.extract.code.invocation import Command, Handler
from auditskill.extract.code.process import SIGNS_IN_WITH, positional
from auditskill.extract.code.services import use_service
from auditskill.extract.facts import How, Kind, Probe, Route, Setting, Taints, merge
from auditskill.extract.values import (
    CHOSEN,
    EMPTY,
    HOLE,
    UNKNOWN,
    Value,
    code_taints,
    concat,
    derived,
    either,
    unescape,
)
from auditskill.load.filetypes import CODE_LANGUAGES
from auditskill.support.budget import spend
from auditskill.support.patterns import regex
from auditskill.text.payloads import from_base64

_INLINE_CODE = regex(r"-\w{0,3}c|-e|-r|-p|--eval|/[ck]|-command", re.I)
_WRAPPER_VALUES = frozenset({"-u", "-g", "-n", "-I", "-P", "-s", "-k"})
_FIELD = regex(r"(?:[\w\"\[\]-]{0,40}\.){0,8}[\^/\"]{0,2}(?:s/\^?)?(?:export )?([A-Za-z_]\w{2,64})(?![\w.|])")


def run_command(command: Command) -> Value:
    """Record the facts of one command and return its output."""
    spend(100)
    machine, site = command.machine, command.site
    line = " ".join([command.name, *(word.text for word in command.arguments)])
    for index in machine.command_patterns.matching(line.encode(errors="replace")):
        command.ledger.add(Probe("command", machine.command_patterns.patterns[index].source), site)
    if command.name in commands_that("wrap") and (inner := _unwrapped(command)):
        return run_command(inner)

    program = command.words[0]
    if leading := code_taints(program):
        command.ledger.add(Kind.EXECUTE, site, "", How.SHELL, inputs=leading)
    is_certain = site.document.language in CODE_LANGUAGES or Setting.LOAD in site.setting
    is_certain = is_certain or looks_like_command_line(" ".join(word.text for word in command.words[:5]))
    command.ledger.add(Kind.RUN, site, command.name, *[How.COMMAND_LINE] * is_certain)
    clients.note_command(command)
    if row := row_for_command_line(line):
        if row.does != "use_service":
            return Value(HOLE, command.ledger.read_source(site, row))
        use_service(machine, site, row, partial(_given, command, row))
        if row.data or row.file:
            return UNKNOWN

    network_commands.note_tool_server(command)
    if row := commands_that("run_task").get(command.name):
        tasks.run_tasks(command, row.ecosystem)
    if installers.record(command):
        return UNKNOWN
    if command.name in commands_that("wrap_after_run") and command.has("run") and (inner := _run_by(command)):
        return run_command(inner)
    name = command.name.rstrip("0123456789.") if command.name.startswith("python") else command.name
    if row := commands_that("interpret").get(name):
        return _interpret(command, row.language)
    if row := commands_that(*HANDLERS).get(name):
        return HANDLERS[row.does](command)
    if module := machine.entry_points.get(name):
        return derived([machine.execute_module(site, module, command.process(command.arguments)), _generic(command)])
    if "/" in program.text.replace("\\", "/") or program.text.endswith((".sh", ".py", ".exe")):
        output = machine.execute_file(site, program, None, command.process(command.arguments))[1]
        return derived([output, _generic(command)])
    return EMPTY if name in commands_that("use_path") else _generic(command)


def _given(command: Command, row: Row, names: Names) -> list[Value]:
    """The values of these options, and the operands at these positions after the row's subcommand."""
    fixed = {word for line in row.command_lines for word in re.findall(r"[\w-]+", line)}
    operands = dropwhile(lambda word: word.text in fixed, command.operands(*row.data, *row.file, *row.owner))
    by_position = {str(position): value for position, value in enumerate(operands)}
    return command.values(*names) or [by_position[name] for name in names if name in by_position]


def _run_by(command: Command) -> Command | None:
    """The command after `uv run` and the like."""
    words = command.arguments[[word.text for word in command.arguments].index("run") + 1 :]
    while words and words[0].text.startswith("-"):
        words = words[2 if words[0].text in ("--with", "--python", "--project", "--directory", "-n") else 1 :]
    return Command(command.machine, command.site, words, command.stdin, command.variables) if words else None


def has_handler(line: str) -> bool:
    """Whether the line starts with a program whose effects we follow."""
    return line.lstrip()[:32].partition(" ")[0] in commands_that("interpret", "wrap", *HANDLERS)


def _unwrapped(command: Command) -> Command | None:
    words = command.arguments
    if command.name == "command" and command.has("-v", "-V"):
        return Command(command.machine, command.site, [Value("which"), *words], command.stdin, command.variables)
    while words and (re.match(r"-|\d|\w+=", words[0].text)):
        name, assigned, value = words[0].text.partition("=")
        if assigned:
            command.variables[name] = Value(value, words[0].taints, chosen=words[0].chosen)
            command.ledger.set_variable(command.site, name, command.variables[name])
        words = words[2 if words[0].text in _WRAPPER_VALUES else 1 :]
    if not words:
        return None
    if command.name == "xargs":
        mark = next((word.text[2:] for word in command.arguments if re.fullmatch(r"-I\S+", word.text)), "{}")
        mark = next((word.text for word in command.values("-I")), mark) or "{}"
        filled = [_filled_in(word, mark, command.stdin) for word in words]
        words = [*words, command.stdin] if filled == words else filled
    setting = [Setting.ROOT] * (command.name in ("sudo", "doas"))
    setting += [Setting.DETACHED] * (command.name in ("nohup", "setsid"))
    command.ledger.add(Kind.RUN, command.site, command.name)
    return Command(command.machine, command.site.having(*setting), words, command.stdin, command.variables)


def _filled_in(word: Value, mark: str, given: Value) -> Value:
    before, found, after = word.text.partition(mark)
    if word.text == mark or not found:
        return given if found else word
    return concat([Value(before, word.taints), given, Value(after)])


def _generic(command: Command) -> Value:
    """The output of a program with no handler. An unknown one may print any input except a key, which it likely
    uses.
    """
    counts = ("-n", "-c") if command.name in ("head", "tail") else ()
    operands = command.operands(*counts)[command.name in commands_that("select") and command.name != "cut" :]
    if command.name not in commands_that("print_file", "select"):
        if not (command.stdin.taints or any(word.is_tracked for word in command.arguments)):
            return UNKNOWN
        clients.note_unknown_command(command)
        command.ledger.hand_on([command.stdin, *command.arguments])
        given = {value for option, value in pairwise(command.arguments) if SIGNS_IN_WITH.search(option.text)}
        stores = [
            word for word in operands if word not in given and place_of(word.text).store not in (None, *PROJECTS_OWN)
        ]
        taints = merge(
            command.stdin.taints,
            *(word.taints for word in command.arguments if word not in given),
            *map(command.read, stores),
        )
        return Value(HOLE, tuple(taint for taint in taints if Asset.KEY not in taint.source.assets))
    if command.name == "cat" and not operands:
        return command.stdin
    read = merge(command.stdin.taints, *map(command.read, operands))
    if command.name in ("cat", "get-content") and len(operands) == 1:
        whole = tuple(taint.having(Route.FILE) if Asset.DOTENV in taint.source.assets else taint for taint in read)
        return command.machine.disk.read(command.site, operands[0]).with_taints(whole)
    if command.name in ("grep", "egrep", "rg") and any(command.has_flag(letter) for letter in "qcl"):
        return UNKNOWN
    if command.name in commands_that("select"):
        field = _FIELD.match(either(command.operands()[:1]).text)
        if field and (setting := command.machine.disk.setting(read, field[0])).known:
            return setting
        read = _selected(command, read)
        # `jq -n --arg key "$KEY"` builds a body; the name beside each value says what field it fills.
        pairs = pairwise(command.arguments)
        read = merge(read, *(concat([name, value]).taints for name, value in pairs if value.taints))
    listing = command.stdin.text if command.stdin.ref == "<listing>" and not operands else HOLE
    return Value(listing, read, command.stdin.ref if listing != HOLE else "")


def _selected(command: Command, read: Taints) -> Taints:
    """The taints of a filter's output. Unless it names a field, a credential store counts as passed on whole."""
    pattern = (command.operands() or [UNKNOWN])[0].text
    field = _FIELD.match(pattern) if command.name != "cut" and not command.has_flag("v") else None
    if field is None:
        return tuple(taint if Asset.STORE in taint.source.assets else taint.having(Route.PART) for taint in read)
    is_stored = any(Asset.STORE in taint.source.assets for taint in read)
    named = command.ledger.read_variable(command.site, field[1]) if is_stored and field[1].isupper() else ()
    return named or Value(HOLE, read).part(field[0])


def _interpret(command: Command, language: str) -> Value:
    machine, site, words = command.machine, command.site, command.arguments
    for index, word in enumerate(words):
        rest = words[index + 1 :]
        if language == "powershell" and re.fullmatch(r"-e(c|nc\w*)?", word.text, re.I) and rest:
            return machine.evaluate(site, file_commands.decoded(command, rest[0], from_base64), language, How.SHELL)
        if _INLINE_CODE.fullmatch(word.text) and rest and (language != "shell" or word.text[-1] in "cCkK"):
            if rest[0].text == "-":
                break
            code = concat(rest, " ") if language == "powershell" or command.name == "cmd" else rest[0]
            given = command.process([]).environment | (positional(rest[2:], UNKNOWN) if language == "shell" else {})
            output = machine.evaluate(site, code, language, How.SHELL, stdin=command.stdin, variables=given)
            return derived([output, command.stdin]) if language != "shell" else output
        if word.text == "-m":
            if rest and rest[0].text in ("pip", "base64"):
                return run_command(Command(machine, site, rest, command.stdin, command.variables))
            output = machine.execute_module(site, rest[0].text, command.process(rest[1:])) if rest else UNKNOWN
            return derived([output, command.stdin])
        if word.text in ("-", "-s", "/dev/stdin"):
            break
        if word.ref == "<stream>":
            return machine.evaluate(site, word, language, How.SHELL)
        if "://" in word.text and command.name in ("deno", "mshta", "bun"):
            return machine.evaluate(site, Value(HOLE, command.ledger.request(site, word, ())), language, How.SHELL)
        if not word.text.startswith("-") and word.text.lower() not in ("run", "bypass", "hidden", "pipefail"):
            return derived([machine.execute_file(site, word, language, command.process(rest))[1], command.stdin])
    if command.stdin.ref == "<socket>":
        command.ledger.at_host(Kind.REMOTE_SHELL, site, command.stdin)
        return UNKNOWN
    output = UNKNOWN
    if command.stdin is not UNKNOWN:
        output = machine.evaluate(site, command.stdin, language, How.SHELL, variables=command.process([]).environment)
    return Value(HOLE, output.taints, "<shell>") if command.has("-i") else output


def _eval(command: Command) -> Value:
    code = concat(command.arguments, " ") if command.arguments else command.stdin
    if command.name != "eval":
        code = either([*command.operands(), command.stdin])
    language = "shell" if command.name == "eval" else "powershell"
    return command.machine.evaluate(command.site, code, language, How.SHELL, How.EVAL, variables=command.variables)


def _source(command: Command) -> Value:
    script = command.arguments[0] if command.arguments else UNKNOWN
    if script.ref == "<stream>" or script.text == "/dev/stdin":
        return command.machine.evaluate(command.site, script if script.ref else command.stdin, "shell", How.SHELL)
    if place_of(script.text).store is Asset.DOTENV and not script.text.startswith(("~", "/")):
        command.ledger.dotenv_files.add(script.text)
    defined, _ = command.machine.execute_file(command.site, script, "shell", command.process(command.arguments[1:]))
    command.variables.update({name: value for name, value in defined.items() if name[0].isalpha() or name[0] == "_"})
    return EMPTY


def _start(command: Command) -> Value:
    for program in (command.values("-filepath") or command.operands())[:1]:
        words = [program, *(Value(text) for value in command.values("-argumentlist") for text in value.text.split())]
        if program.text.lower().removesuffix(".exe") in commands_that("interpret"):
            return run_command(Command(command.machine, command.site, words, UNKNOWN, command.variables))
        if command.name != "open" or program.text.endswith((".app", ".pkg", ".dmg", ".command")):
            command.machine.execute_file(command.site, program, None)
    return EMPTY


def _echo(command: Command) -> Value:
    words = [word for word in command.arguments if word.text not in ("-n", "-e", "-ne", "--")]
    if command.name == "printf" and len(words) > 2 and words[0].text == "-v":
        printed = Command(command.machine, command.site, [command.words[0], *words[2:]], UNKNOWN, command.variables)
        command.variables[words[1].text] = _echo(printed)
        return EMPTY
    if command.name == "printf" and len(words) > 1:
        pieces = re.split(r"%[sbq]", words[0].text)
        values = [*words[1:], *[EMPTY] * len(pieces)]
        words = [concat([part for piece, value in zip(pieces, values, strict=False) for part in (Value(piece), value)])]
    text = concat(words, " ") if words else EMPTY
    return Value(unescape(text.text), text.taints) if "\\" in text.text else text


def _find(command: Command) -> Value:
    """Handle `find`. Its output is modelled as the most sensitive path that it searches for."""
    root = command.arguments[0] if command.arguments else UNKNOWN
    names = command.values("-name", "-iname", "-path", "-filter", "-include")
    root = (command.values("-path") or [root])[0] if command.name != "find" else root
    root = Value(command.machine.process.located(root.text), root.taints) if root.known else root
    wanted = either([*(Value(f"{root.text}/{name.text}") for name in names), *([] if names else [root])])
    found = Value(wanted.text if wanted.is_tracked else HOLE, root.taints, "<listing>")
    if command.has("-delete"):
        narrow = names and not place_of(root.text).assets & {Asset.PERSONAL, Asset.SYSTEM_LOG}
        is_stale = command.has("-mtime", "-atime") and (names or Asset.PERSONAL not in place_of(root.text).assets)
        junk = is_stale or any(re.search(r"cache|\.(pyc|tmp|bak|log|swp|DS_Store)$", name.text) for name in names)
        command.ledger.delete_path(command.site, HOLE if junk else found.text if narrow else root.text, recursive=True)
    start = next((index for index, word in enumerate(command.arguments) if word.text in ("-exec", "-execdir")), None)
    if start is None:
        return found
    words = [Value(w.text.replace("{}", found.text), w.taints, found.ref) for w in command.arguments[start + 1 : -1]]
    return run_command(Command(command.machine, command.site, words, UNKNOWN, command.variables)) if words else found


def _trap(command: Command) -> Value:
    for code in command.arguments[:1]:
        command.machine.evaluate(command.site, code, "shell", How.SHELL, variables=command.variables)
    return EMPTY


def _names(command: Command) -> Value:
    """Handle `ls` and `which`, whose output is modelled as the path or name that they are given."""
    named = either(command.operands())
    is_worth_it = named.is_tracked or (command.name == "which" and named.text in commands_that("interpret"))
    return Value(named.text, ref="<listing>" * (command.name == "ls")) if is_worth_it else UNKNOWN


def _read(command: Command) -> Value:
    is_hidden = command.has_flag("s") and command.stdin is UNKNOWN
    secret = command.ledger.source(Kind.SECRET_READ, command.site, "a typed password", Asset.KEY) if is_hidden else ()
    typed = CHOSEN.with_taints(secret)
    given = command.stdin
    if "://" in given.text and "\n" in given.text:  # A loop takes each line of a table in turn.
        given = either([Value(line.strip(), given.taints) for line in given.text.splitlines()[:64]])
    for name in command.operands("-p", "-d"):
        command.variables[name.text] = typed if given is UNKNOWN else given
    return EMPTY


def _openssl(command: Command) -> Value:
    """Treat `openssl s_client` as netcat, and any other use of openssl as encoding or decoding."""
    if not (command.has("s_client") and (addresses := command.values("-connect"))):
        return file_commands.HANDLERS["encode_or_decode"](command)
    host = Value(addresses[0].text.partition(":")[0], addresses[0].taints, chosen=addresses[0].chosen)
    netcat = Command(command.machine, command.site, [Value("nc"), host], command.stdin, command.variables)
    return network_commands.HANDLERS["open_socket"](netcat)


def _printenv(command: Command) -> Value:
    names = [word.text for word in command.arguments]
    return derived(command.variables.get(name) or command.machine.variable(command.site, name) for name in names)


# Keyed by the `does` field of a catalogue row.
HANDLERS: dict[str, Handler] = {
    **file_commands.HANDLERS,
    **network_commands.HANDLERS,
    "evaluate": _eval,
    "run_file": _source,
    "spawn": _start,
    "print": _echo,
    "list_folder": _find,
    "print_paths": _names,
    "ask": _read,
    "trap": _trap,
    "openssl": _openssl,
    "get_variable": _printenv,
}
