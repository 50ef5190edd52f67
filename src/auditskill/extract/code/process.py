"""What a program is started with, and what it prints."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import msgspec

from auditskill.catalogue.places import STORES, TEMPORARY, is_private, place_of, store_matched_by
from auditskill.extract.facts import Kind
from auditskill.extract.values import CHOSEN, HOLE, UNKNOWN, Value, Variables, collection, concat, taints_of
from auditskill.support.patterns import regex

SIGNS_IN_WITH = regex(r"key|identity|config|^-i$")  # An option whose file a program uses, and does not pass on


class Process(msgspec.Struct, eq=False):
    arguments: list[Value] = []
    environment: Variables = {}
    stdin: Value = UNKNOWN
    output: list[Value] = []
    defaults: Variables = {}  # The default values of its command-line options
    folder: str = ""  # Its working directory after a `cd`, if known

    def signature(
        self, source: bytes, was_written: Callable[[str], bool], *, with_addresses: bool
    ) -> frozenset[object]:
        """A cache key of the inputs that could make this run of `source` differ from a run with no inputs."""
        read = {name: value for name, value in self.environment.items() if name.encode(errors="replace") in source}
        signs: set[object] = set()
        for where, value in [(None, self.stdin), *enumerate(self.arguments), *read.items()]:
            signs.update((where, taint.source) for taint in value.taints if taint.source.kind is not Kind.FILE_READ)
            if place_of(value.text).assets or was_written(value.text) or (with_addresses and "://" in value.text):
                signs.add((where, value.text))
        return frozenset(signs)

    def move_to(self, folder: str) -> None:
        self.folder = "" if HOLE in folder.removeprefix(TEMPORARY) or folder == "-" else self.resolved(folder)

    @contextmanager
    def working_in(self, folder: Value | None) -> Iterator[None]:
        """A child process has a working directory of its own."""
        outer = self.folder
        if folder:
            self.move_to(folder.text)
        yield
        self.folder = outer

    def resolved(self, path: str) -> str:
        return path if not path or path.startswith(("~", HOLE)) else posixpath.join(self.folder, path)

    def located(self, path: str) -> str:
        """The known place that a path stands for, as `credentials` does after `cd ~/.aws`, or else the path."""
        if path == HOLE:
            return self._likeliest_file()
        full = posixpath.normpath(self.resolved(path)) if self.folder and path else path
        if path in (".", "*", "./*") and self.folder.startswith(TEMPORARY):
            return full
        is_in_a_store = HOLE in full and place_of(posixpath.dirname(full)).store
        full = store_matched_by(full.replace(HOLE, "*") if is_in_a_store else full) or full
        return full if full != path and place_of(full).assets - place_of(path).assets else path

    def _likeliest_file(self) -> str:
        """What a path that we lost sight of may be: a store on the command line, or a file in a private folder."""
        pairs = pairwise([UNKNOWN, *self.arguments[:64]])
        given = (word.text for option, word in pairs if not SIGNS_IN_WITH.search(option.text[:32]))
        here = f"{self.folder}/*" if is_private(self.folder) else HOLE
        return next((path for path in given if place_of(path).store in STORES), here)

    def in_its_home(self, path: str) -> str:
        """A test may have moved its home to a temporary folder."""
        home = self.environment.get("HOME", UNKNOWN).text
        return home + path[1:] if path.startswith("~/") and home.startswith(TEMPORARY) and ".." not in home else path

    def argv(self, leading: int) -> Value:
        """The command line as a list, after `leading` words for the program's own name."""
        if not self.arguments:
            return Value(ref="<arguments>", chosen=True)
        return collection([("", word) for word in [*[UNKNOWN] * leading, *self.arguments]])

    def option(self, name: str) -> Value:
        """What an argument parser would hold under `name`."""
        flag = name.lower().replace("_", "-")
        words = [Value(part, word.taints) for word in self.arguments for part in _flag_and_value(word.text)]
        for before, word in pairwise(words):
            if before.text.startswith("-") and before.text.lower().lstrip("-") == flag:
                return word
        if flag in self.defaults:
            return self.defaults[flag]
        pairs = zip([UNKNOWN, *words], words, strict=False)
        unnamed = [word for before, word in pairs if not before.text.startswith("--")]
        store = next((word.text for word in unnamed if place_of(word.text).store), HOLE)
        return Value(store, taints_of(unnamed), chosen=True) if words else CHOSEN


def _flag_and_value(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--") else [word]


def positional(arguments: list[Value], missing: Value) -> Variables:
    """A shell's `$1` to `$9`, `$@` and `$*`."""
    joined = concat(arguments, " ") if arguments else missing
    every = Value(joined.text, joined.taints, items=tuple(("", word) for word in arguments), chosen=joined.chosen)
    numbered = {str(number): value for number, value in enumerate([*arguments, *[missing] * 9][:9], 1)}
    return numbered | {"@": every, "*": joined}
