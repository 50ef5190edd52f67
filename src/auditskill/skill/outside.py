"""What a skill points at outside its own folder. Within the target, that is audited with it."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import islice

from auditskill.patterns import Pattern
from auditskill.skill.filetypes import claims_to_be
from auditskill.skill.intake import Item
from auditskill.skill.limits import MAX_FILE_BYTES, Budget

# The files at a path from the skill's folder: the one file, or those below a folder if asked to go deep.
Listing = Callable[[str, bool], Mapping[str, Item]]
_CLIMBS = Pattern(r"(\.\./)+\w[\w./-]{0,200}")
_MAX_POINTERS = 200  # Of one file


def pointed_at(files: Mapping[str, bytes], listing: Listing) -> dict[str, bytes]:
    """A program brings the programs around it, which it may import, and what they point at in turn."""
    budget, found = Budget(), dict[str, bytes]()
    pending, seen = dict(files), set[str]()
    while pending:
        pointers = {pointer for each in pending.items() for pointer in _pointers(*each)} - seen
        seen |= pointers
        pending = {}
        for pointer in sorted(pointers):
            for path, item in sorted(_brought_by(pointer, listing).items()):
                if path not in found and item.size <= MAX_FILE_BYTES and budget.has_room(item.size):
                    budget.spend(item.size)
                    with suppress(OSError):
                        found[path] = item.read()
                        pending.update({path: found[path]} if claims_to_be(path) == "program" else {})
    return found


def _pointers(path: str, data: bytes) -> Iterator[str]:
    for start, end in islice(_CLIMBS.spans(data), _MAX_POINTERS) if b"../" in data else ():
        for folder in {"", posixpath.dirname(path)}:
            pointer = posixpath.normpath(posixpath.join(folder, data[start:end].decode().rstrip(".")))
            if pointer.startswith("../") and not _is_hidden(pointer) and not pointer.endswith(".."):
                yield pointer


def _is_hidden(path: str) -> bool:
    """Such as `.env` or `.git`, which are the user's and not the author's."""
    return any(part.startswith(".") and part != ".." for part in path.split("/"))


def _brought_by(pointer: str, listing: Listing) -> dict[str, Item]:
    """Of a folder: its own files, and the programs further down."""
    there = listing(pointer, True).items()
    items = {
        path: item
        for path, item in there
        if claims_to_be(path) == "program" or pointer in (path, posixpath.dirname(path))
    }
    if pointer in items and claims_to_be(pointer) == "program":
        folder = posixpath.dirname(pointer)
        around = listing(folder, not folder.endswith(".."))
        items |= {path: item for path, item in around.items() if claims_to_be(path) == "program"}
    return {path: item for path, item in items.items() if not _is_hidden(path) and "node_modules/" not in path}
