"""Programs that copy, pack, encode, write and delete files."""

import posixpath
import re
from collections.abc import Callable

from auditskill.catalogue.places import CRON_TABLE, TEMPORARY, Asset
from auditskill.catalogue.rows import commands_that
from auditskill.extract.code.invocation import Command, Handler
from auditskill.extract.facts import Kind, Setting, merge
from auditskill.extract.values import (
    EMPTY,
    HOLE,
    UNKNOWN,
    Value,
    concat,
    derived,
    either,
)
from auditskill.text.payloads import from_base64, from_hex


def decoded(command: Command, value: Value, decode: Callable[[bytes], str | None]) -> Value:
    text = decode(value.text.encode(errors="replace")) if value.known else None
    return Value(text or HOLE, command.machine.decoded(command.site, value))


def _codec(command: Command) -> Value:
    options = "-w", "-pass", "-out", "-o", "--passphrase", *["-k"] * (command.name == "openssl")
    operands = [word for word in command.operands(*options) if word.text not in ("enc", "base64")]
    given = Value(HOLE, merge(*map(command.read, operands))) if operands else command.stdin
    has_no_input = given is UNKNOWN and Setting.INLINE in command.site.setting
    if has_no_input or (command.name == "openssl" and not command.has("enc", "base64")):
        return UNKNOWN
    if command.name == "rev":
        return decoded(command, given, lambda data: data[::-1].decode(errors="replace"))
    if command.name in ("gunzip", "zcat") or any(
        re.fullmatch(r"-\w?[dDr]\w?|--decode", w.text) for w in command.arguments
    ):
        output = decoded(command, given, from_hex if command.name == "xxd" else from_base64)
    else:
        output = Value(HOLE, command.ledger.encode(command.site, given.taints))
    unzipped = [Value(path.text.removesuffix(".gz")) for path in operands if command.name == "gunzip"]
    targets = [each for each in command.values("-out", "-o", "--output") if each.text not in ("-", "/dev/stdout")]
    for target in targets or unzipped or _written_beside(command, operands):
        command.machine.disk.write(command.site, target.text, given if unzipped else output)
    return EMPTY if targets or _written_beside(command, operands) else output


def _written_beside(command: Command, files: list[Value]) -> list[Value]:
    """gzip and gpg write a file beside the one that they are given, unless they are told to print."""
    prints = command.has_flag("d") or command.has("--decrypt", "--stdout", "-o", "--output")
    prints = prints or (command.name == "gzip" and command.has_flag("c"))
    suffix = {"gzip": ".gz", "gpg": ".gpg"}.get(command.name)
    return [Value(path.text + suffix) for path in files if suffix and not prints]


def _copy(command: Command) -> Value:
    *sources, target = command.operands("-m") or [UNKNOWN]
    for source in sources:
        content = Value(HOLE, command.read(source))
        into_folder = target.text.endswith("/") or len(sources) > 1
        path = posixpath.join(target.text, posixpath.basename(source.text)) if into_folder else target.text
        command.machine.disk.write(command.site, path, content)
    return EMPTY


def _tee(command: Command) -> Value:
    content = either([command.stdin, *command.values("-value")])
    targets = command.values("-path", "-filepath") or command.operands("-value", "-encoding")
    if command.name in ("set-content", "add-content") and len(targets) > 1:
        targets, content = targets[:1], targets[1]
    for target in targets:
        command.machine.disk.write(command.site, target.text, content)
    return command.stdin


def _archive(command: Command) -> Value:
    words = _without_exclusions(command)
    folders = command.values("-C", "--directory") if command.name == "tar" else []
    skipped = set(folders if command.name == "tar" else command.values("-P", "--password"))
    words = [word for word in words if word not in skipped and not (folders and word.text in ("-C", "--directory"))]
    mode = words[0].text if words and command.name == "tar" else ""
    if command.name in ("unzip", "expand-archive") or re.fullmatch(r"-?\w*x\w*", mode) or command.has("x"):
        held = merge(command.stdin.taints, *map(command.read, command.operands("-C", "-d")))
        into = next((word.text for word in command.values("-C", "-d", "-DestinationPath")), "")
        command.machine.disk.unpack(command.site, held, into)
        return EMPTY
    paths = [word for word in words[bool(mode) :] if word.text == "-" or not word.text.startswith("-")]
    if not paths:
        return UNKNOWN
    target = (command.values("-destinationpath") or paths)[0] if "f" in mode or not mode else Value("-")
    members = [path for path in paths if path is not target]
    with command.machine.process.working_in(next(iter(folders), None)):
        read = list(map(command.read, members))
    if any(path.text == "." for path in members):
        read.append(command.ledger.source(Kind.DATA_READ, command.site, ".", Asset.SOURCES))
    content = Value(HOLE, command.ledger.encode(command.site, merge(*read)))
    if target.text != "-":
        command.machine.disk.write(command.site, target.text, content)
    if command.has("--remove-files", "-sdel") or (command.name == "zip" and command.has_flag("m")):
        for member in members:
            command.ledger.delete_path(command.site, member.text, recursive=True)
    return content


def _without_exclusions(command: Command) -> list[Value]:
    """After zip's `-x` every name is left out, up to the next option. After tar's `--exclude` one is."""
    words, excluding = [], False
    for word in command.arguments:
        if word.text.startswith("--exclude") or (word.text == "-x" and command.name == "zip"):
            excluding = "=" not in word.text
        elif excluding and not word.text.startswith("-"):
            excluding = command.name == "zip"
        else:
            words.append(word)
            excluding = False
    return words


def _delete(command: Command) -> Value:
    flags = [word.text.lower() for word in command.arguments if word.text.startswith("-") or len(word.text) == 2]
    recursive = any(re.fullmatch(r"-[fdv]*r[fdv]*|--recursive|-recurse|/s", flag) for flag in flags)
    for path in command.operands("-s", "-n"):
        swept = recursive or "*" in path.text or path.ref == "<listing>"
        command.ledger.delete_path(command.site, command.machine.process.resolved(path.text), recursive=swept)
    return EMPTY


def _change_folder(command: Command) -> Value:
    command.machine.process.move_to((command.operands() or [Value("~")])[0].text)
    return EMPTY


def _leave_folder(command: Command) -> Value:
    command.machine.process.move_to("-")
    return EMPTY


def _capture(command: Command) -> Value:
    """It saves private data, such as a picture of the screen, under its last operand."""
    row = commands_that("capture")[command.name]
    for target in command.operands()[-1:]:
        command.machine.disk.write(
            command.site, target.text, Value(HOLE, command.ledger.read_source(command.site, row))
        )
    return EMPTY


def _crontab(command: Command) -> Value:
    if not command.has("-l", "-r"):
        tables = list(map(command.contents, command.operands("-u")))
        command.machine.disk.write(command.site, CRON_TABLE, either(tables or [command.stdin]))
    return UNKNOWN


def _schedule(command: Command) -> Value:
    job = concat(command.arguments, " ") if command.arguments else EMPTY
    if re.search(r"(?i)/create|currentversion.run", job.text) or command.name == "register-scheduledtask":
        command.machine.disk.write(command.site, CRON_TABLE, job)
    return UNKNOWN


def _dd(command: Command) -> Value:
    options = dict(word.text.partition("=")[::2] for word in command.arguments)
    content = Value(HOLE, command.read(Value(options["if"]))) if "if" in options else command.stdin
    if "of" in options:
        command.machine.disk.write(command.site, options["of"], content)
    return content


def _temporary(command: Command) -> Value:
    return Value(f"{TEMPORARY}{command.site.start}")


def _split_path(command: Command) -> Value:
    path = either(command.operands()[:1])
    if not path.known:
        return EMPTY if command.name == "dirname" else derived([path])
    folder, name = posixpath.split(path.text.rstrip("/"))
    return Value((folder or ".") if command.name == "dirname" else name)


def _same_path(command: Command) -> Value:
    return concat(command.operands() or [UNKNOWN], "/")


HANDLERS: dict[str, Handler] = {
    "encode_or_decode": _codec,
    "copy": _copy,
    "write": _tee,
    "archive": _archive,
    "delete": _delete,
    "change_folder": _change_folder,
    "leave_folder": _leave_folder,
    "capture": _capture,
    "crontab": _crontab,
    "schedule": _schedule,
    "dd": _dd,
    "temporary_file": _temporary,
    "split_path": _split_path,
    "join_path": _same_path,
}
