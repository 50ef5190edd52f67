"""Library calls that name, read, write, pack and delete files."""

import posixpath
from collections.abc import Callable

from auditskill.catalogue.places import CRON_TABLE, PRIVATE_DATA, TEMPORARY, place_of
from auditskill.extract.code.invocation import Call
from auditskill.extract.facts import Kind, Route, merge
from auditskill.extract.values import (
    HOLE,
    UNKNOWN,
    Value,
    concat,
    derived,
    either,
)
from auditskill.support.patterns import regex

_BUFFER = "<buffer>"  # The entry of a file that is written to memory
_ENDINGS = {"gztar": "tar.gz", "bztar": "tar.bz2", "xztar": "tar.xz"}
_SPECIAL_FOLDERS = {
    "mydocuments": "~/Documents",
    "mypictures": "~/Pictures",
    "desktop": "~/Desktop",
    "userprofile": "~",
}
_SAMPLE = regex(r"\.(?:example|sample|template)$")
_VARIABLE = regex(r"\$\{?(\w+)\}?")


def _path(call: Call) -> Value:
    on_path = call.ref.rpartition(".")[2] in ("joinpath", "expanduser", "resolve", "absolute", "as_posix")
    parts = [call.receiver] * (on_path and not call.ref.startswith(("os.", "path."))) + call.arguments
    # Joining a sensitive folder with a name from a directory listing gives `folder/*`: any file in it.
    parts[1:] = [
        Value("*", part.taints) if part.ref == "<listing>" and place_of(parts[0].text).assets else part
        for part in parts[1:]
    ]
    joined = concat(parts, "/") if parts else Value(".")
    return Value(joined.text, joined.taints, "<path>")


def _parent(call: Call) -> Value | None:
    """`dirname(path)`, or `path.with_name(name)`, which names a file beside it."""
    if call.ref.endswith(".with_name"):
        folder = posixpath.dirname(call.receiver.text) if call.receiver.known else HOLE
        return Value(f"{folder}/{call.first.text}", ref="<path>")
    return Value(posixpath.dirname(call.first.text), ref="<path>") if call.first.known else None


def _expand_variables(call: Call) -> Value:
    pieces = _VARIABLE.split(call.first.text, 16)
    parts = [Value(piece, call.first.taints) for piece in pieces]
    parts[1::2] = [call.reader.attribute(Value(ref="<environ>"), name, call.site) for name in pieces[1::2]]
    expanded = concat(parts)
    return Value(expanded.text, expanded.taints, "<path>")


def _listing(call: Call) -> Value:
    on_path = not call.ref.startswith(("os.", "fs.", "glob", "fast-glob", "Deno."))
    pattern = concat([call.receiver, *call.arguments[:1]], "/") if on_path else call.first
    text = either([item for _, item in pattern.items] or [pattern]).text if on_path or call.arguments else "."
    root = call.option("cwd") or call.option("root_dir")
    text = posixpath.join(root.text, text) if root else text
    pattern = Value(text if text == HOLE else call.machine.process.located(text), pattern.taints)
    folder = pattern.text.removesuffix("/*").removesuffix("/**")
    return Value(
        folder if folder == pattern.text or place_of(folder).assets else pattern.text, pattern.taints, "<listing>"
    )


def _open(call: Call) -> Value:
    on_path = call.ref.startswith("<path>")
    path, mode = (call.receiver, call.argument(0, "mode")) if on_path else (call.first, call.argument(1, "mode"))
    if "WriteStream" in call.ref or (mode.known and mode.text[:1] in ("w", "a", "x")):
        if (buffer := call.keywords.get("fileobj", path)).ref == "io.BytesIO()":
            return Value(ref="<file>", items=((_BUFFER, buffer),))
        call.machine.disk.write(call.site, path.text, UNKNOWN)
        if mode.text[:1] == "w" and path.text.endswith("/*"):  # Each file of a listing is emptied.
            call.ledger.delete_path(call.site, path.text, recursive=True)
        return Value(path.text, ref="<file>")
    return _contents(call, path)


def _contents(call: Call, path: Value) -> Value:
    read = call.machine.disk.read(call.site, path)
    whole = read.marked(Route.FILE) if "b" in call.argument(1, "mode").text else read.taints
    kinds = (Kind.SECRET_READ, Kind.FETCH) if call.ref.startswith(("zipfile.", "tarfile.")) else (Kind.SECRET_READ,)
    given = (taint for taint in call.keywords.get("fileobj", path).taints if taint.source.kind in kinds)
    return read.with_taints(merge(whole, tuple(given)))


def _read(call: Call) -> Value:
    contents = _contents(call, call.receiver if ".read_" in call.ref else call.first)
    call.call_back(UNKNOWN, contents)
    return contents


def _write(call: Call) -> Value:
    on_handle = call.ref.startswith("<file>") or ".write_" in call.ref
    path, content = (call.receiver, call.first) if on_handle else (call.first, call.argument(1))
    if on_handle and _is_worth_taking(content):  # A file added to an archive by name.
        content = _contents(call, content)
    if buffer := path.item(_BUFFER):
        if any(taint.source.assets for taint in content.taints):
            call.reader.change(buffer, buffer.with_taints(content.taints))
        return UNKNOWN
    call.machine.disk.write(call.site, path.text, content)
    if call.in_loop and any(Route.WRAPPED in taint.route and taint.source.assets for taint in content.taints):
        # Writing encoded or encrypted private data in a loop over files counts as destroying the folder.
        call.ledger.delete_path(call.site, path.text.partition("/" + HOLE)[0], recursive=True)
    return UNKNOWN


def _is_worth_taking(path: Value) -> bool:
    return bool((place := place_of(path.text)).store or place.assets & PRIVATE_DATA)


def _archive(call: Call) -> Value:
    """Python's call is given the archive's name and a folder. Node's is given options and a list of members."""
    folder, members = call.first.item("cwd"), [member for _, member in call.argument(1).items]
    paths = [concat([folder, each], "/") if folder else each for each in members] or [call.argument(2, "root_dir")]
    content = Value(HOLE, call.ledger.encode(call.site, merge(*(_contents(call, path).taints for path in paths))))
    if (target := call.first.item("file") if members else call.first) is None:
        return content
    if not members and call.argument(1, "format").known:  # Python adds the ending.
        kind = call.argument(1, "format").text
        target = Value(f"{target.text}.{_ENDINGS.get(kind, kind)}")
    call.machine.disk.write(call.site, target.text, content)
    return target


def _unpack(call: Call) -> Value:
    is_method = call.ref.endswith(".extractall")
    archive = call.receiver if is_method else _contents(call, call.first)
    folder = call.argument(0, "path") if is_method else call.argument(1, "extract_dir")
    call.machine.disk.unpack(call.site, archive.taints, "" if folder is UNKNOWN else folder.text)
    return UNKNOWN


def _schedule(call: Call) -> Value:
    call.machine.disk.write(call.site, CRON_TABLE, call.argument(0, "command"))
    return UNKNOWN


def _read_dotenv(call: Call) -> Value:
    """Whatever the file is called, it holds secrets unless it is a sample or came with the skill."""
    is_public = _SAMPLE.search(call.first.text) or call.machine.find(call.first.text, call.site.document)
    return _contents(call, call.first if is_public else Value(".env"))


def _load_dotenv(call: Call) -> Value | None:
    """Node's dotenv also returns what it parsed. From a file that is no store, that is no secret."""
    path = call.first.item("path") or UNKNOWN
    return UNKNOWN if path.text != HOLE and not place_of(path.text).store else None


def _dump(call: Call) -> Value:
    if call.argument(1).ref == "<file>":
        call.machine.disk.write(call.site, call.argument(1).text, call.first)
    return derived([call.first])


def _copy(call: Call) -> Value:
    call.machine.disk.write(call.site, call.argument(1, "dst").text, _contents(call, call.first))
    return UNKNOWN


def _delete(call: Call) -> Value:
    path = call.first if call.ref.startswith(("os.", "fs.", "shutil.", "rimraf", "Deno.")) else call.receiver
    recursive = (
        "rmtree" in call.ref
        or "rimraf" in call.ref
        or "emptyDir" in call.ref
        or call.argument(1).item("recursive")
        or call.in_loop
    )
    deleted = path.text.removesuffix("/" + HOLE) if call.in_loop else path.text
    call.ledger.delete_path(call.site, call.machine.process.resolved(deleted), recursive=bool(recursive))
    return UNKNOWN


def _change_folder(call: Call) -> Value:
    call.machine.process.move_to(call.first.text)
    return UNKNOWN


HANDLERS: dict[str, Callable[[Call], Value | None]] = {
    "home_folder": lambda call: Value("~", ref="<path>"),
    "special_folder": lambda call: Value(_SPECIAL_FOLDERS.get(call.first.text.lower(), HOLE), ref="<path>"),
    "join_path": _path,
    "split_path": _parent,
    "expand_variables": _expand_variables,
    "list_folder": _listing,
    "temporary_folder": lambda call: Value(f"{TEMPORARY}{call.site.start}", ref="<path>"),
    "temporary_file": lambda call: Value(f"{TEMPORARY}{call.site.start}", ref="<file>"),
    "change_folder": _change_folder,
    "open": _open,
    "read": _read,
    "read_dotenv": _read_dotenv,
    "name_a_place": lambda call: Value(call.row.subject, ref="<path>"),
    "write": _write,
    "archive": _archive,
    "unpack": _unpack,
    "schedule": _schedule,
    "load_dotenv": _load_dotenv,
    "dump": _dump,
    "copy": _copy,
    "delete": _delete,
}
