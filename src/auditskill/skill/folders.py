"""Finding skills on disk and reading every file below one."""

import hashlib
import os
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from auditskill.patterns import regex
from auditskill.skill.intake import Item, take
from auditskill.skill.limits import MAX_FILE_BYTES, MAX_FILES, MAX_LISTED_FILES, Budget, OverBudgetError
from auditskill.skill.model import (
    DEAD_LINK,
    LINK_TO_PYTHON,
    PLUGIN_MANIFESTS,
    Contents,
    entry_among,
    is_inner_path,
    is_link_to_python,
    named_by_settings,
    pointers_in,
    reason_for_link,
)
from auditskill.skill.outside import pointed_at

_MAX_FOLDERS_POINTED_AT = 200
_GIT_REFERENCE = regex(rb"\.git/([\w./-]{1,200})")


def entry_of(folder: Path, names: Collection[str] | None = None) -> str | None:
    """The file that makes `folder` one unit of audit: a skill's document or a plugin's manifest."""
    names = os.listdir(folder) if names is None else names  # noqa: PTH208
    manifests = (path for path in PLUGIN_MANIFESTS if path.partition("/")[0] in names and (folder / path).is_file())
    return entry_among(names) or next(manifests, None)


def repository_of(folder: Path) -> Path | None:
    return next((above for above in (folder, *folder.parents) if os.path.lexists(above / ".git")), None)


def has_parts_of_a_plugin(folder: Path) -> bool:
    return any((folder / part).exists() for part in (".claude-plugin", "skills", "commands", "SKILL.md"))


def command_name(path: Path) -> str:
    """A Markdown file below `.claude/commands` is a command, named by its path."""
    within = path.absolute().as_posix().partition("/.claude/commands/")[2]
    return within[:-3].replace("/", ":") if within.lower().endswith(".md") else ""


def find_units(root: Path, is_wanted: Callable[[str, bool], object] | None = None) -> Iterator[Path]:
    """Every skill and plugin at or below `root`, in name order, links followed. A folder that we cannot list counts.

    So does each other file that `is_wanted`, which is told its absolute path and whether a plugin holds it.
    """
    seen, pending = set(), [(root, False)]
    while pending:
        folder, in_plugin = pending.pop()
        try:
            status = folder.stat()
            if (status.st_dev, status.st_ino) in seen:
                continue
            seen.add((status.st_dev, status.st_ino))
            below = sorted(os.scandir(folder), key=lambda child: child.name)
            entry = entry_of(folder, [child.name for child in below])
        except OSError:
            yield folder
            continue
        yield from [folder] * bool(entry)
        if entry and entry not in PLUGIN_MANIFESTS:
            continue
        absolute, inner = os.path.abspath(folder), []  # noqa: PTH100
        for child in below:
            if os.path.isdir(child):  # noqa: PTH112
                inner += [(folder / child.name, in_plugin or bool(entry))] * (
                    not _is_git_directory(folder / child.name)
                )
            elif is_wanted and is_wanted(absolute + os.sep + child.name, in_plugin or bool(entry)):
                yield folder / child.name
        pending += reversed(inner)


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Raise OSError for what is too large or no regular file."""
    item = _item(os.fspath(path))
    if item.size > limit:
        raise OSError(0, f"larger than {limit >> 20} MiB")
    return item.read()


def _item(location: str, *, is_link: bool = False) -> Item:
    status = os.stat(location)  # noqa: PTH116
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "not a regular file")
    return Item(status.st_size, lambda: open(location, "rb", opener=_without_blocking), is_link)


def _without_blocking(name: str, flags: int) -> int:
    """The file may have been swapped for a pipe since it was listed."""
    return os.open(name, flags | getattr(os, "O_NONBLOCK", 0))


def read_folder(root: Path, *, without_skills: bool = False, within: Path | None = None) -> Contents:
    """Raise OverBudgetError. A plugin is read `without_skills`, as each of those gets a report of its own.

    What the skill points at outside its folder is read too, if it lies `within` that folder.
    """
    lister, budget = _Lister(root.resolve(), without_skills), Budget()
    contents = lister.contents
    lister.walk()
    take(lister.items, contents, budget)
    if _is_git_directory(lister.root / ".git"):
        contents.is_clone, lister.items = True, {}
        lister.list_git_directory()
        take(lister.items, contents, budget)
    if within and within != root:
        contents.outside = pointed_at(contents.files, partial(_listing, lister.root, within.resolve()))
    for path in sorted(named_by_settings(contents.files) - contents.files.keys()) if without_skills else ():
        with suppress(OSError):  # A hook may run a script that lies in one of the skills.
            if is_inner_path(path) and (lister.root / path).resolve() == lister.root / path:
                contents.outside[path] = read_file(lister.root / path)
                budget.spend(len(contents.outside[path]))
    return contents


def _listing(root: Path, within: Path, pointer: str, deep: bool) -> dict[str, Item]:
    """No link is followed."""
    place, items = Path(os.path.normpath(root / pointer)), {}
    if place.is_relative_to(within) and place == Path(os.path.realpath(place)):
        walked = islice(os.walk(place), _MAX_FOLDERS_POINTED_AT if deep else 1)
        below = (Path(folder, name) for folder, _, names in walked for name in names)
        for path in islice(chain([place], below), MAX_FILES):
            with suppress(OSError):
                if not path.is_symlink() and not path.is_relative_to(root):
                    items[Path(os.path.relpath(path, root)).as_posix()] = _item(str(path))
    return items


def _is_git_directory(path: Path) -> bool:
    return path.name == ".git" and (path / "HEAD").is_file() and (path / "objects").is_dir() and not path.is_symlink()


class _Lister:
    def __init__(self, root: Path, without_skills: bool) -> None:
        self.root = root
        self.without_skills = without_skills
        self.contents = Contents()
        self.items: dict[str, Item] = {}
        self._original: Path | None = None  # Where a dotfile manager keeps the files that it links to here
        self._left = MAX_LISTED_FILES

    def walk(self, start: str = "") -> None:
        pending = [start]
        while pending:
            prefix = pending.pop()
            try:
                entries = sorted(os.scandir(f"{self.root}/{prefix}"), key=lambda entry: entry.name)
            except OSError as error:
                self.contents.unread[prefix.rstrip("/")] = f"a folder that cannot be listed: {error.strerror}"
                continue
            self._left -= len(entries)
            if self._left < 0:
                raise OverBudgetError(f"more than {MAX_FILES:,} files")
            document = entry_among(entry.name for entry in entries)
            if document and not prefix:
                real = Path(os.path.realpath(self.root / document))
                self._original = real.parent if real.suffix.lower() == ".md" else None
            elif document and self.without_skills:
                with suppress(OSError):  # The skill's own report tells of that.
                    self.contents.pointers += pointers_in(read_file(self.root / prefix / document))
                continue
            for entry in entries:
                path = prefix + entry.name
                if entry.is_symlink():
                    pending += self._follow(path, is_document=path == document)
                elif not entry.is_dir():
                    self._list(path, entry.path)
                elif prefix or not _is_git_directory(Path(entry.path)):
                    pending.append(path + "/")

    def list_git_directory(self) -> None:
        """Only what can run: the config, live hooks, and whatever the skill points at."""
        named = {
            os.path.normpath(".git/" + match.decode().rstrip("."))
            for data in self.contents.files.values()
            for match in _GIT_REFERENCE.findall(data)
        }
        git = self.root / ".git"
        usual = {f".git/{path.name}" for path in git.iterdir() if path.name.isupper()} | {".git/index", ".git/objects"}
        hooks = {f".git/hooks/{path.name}" for path in git.glob("hooks/*") if path.suffix != ".sample"}
        for path in sorted({".git/HEAD", ".git/config"} | hooks | (named - usual)):
            if not path.startswith(".git/") or path in (".git/hooks", ".git/refs", ".git/logs"):
                continue
            if (self.root / path).is_file():
                self._follow(path)
            elif (self.root / path).is_dir() and (self.root / path).resolve().is_relative_to(git):
                self.walk(path + "/")

    def _follow(self, path: str, *, is_document: bool = False) -> list[str]:
        """List what a link leads to. Returns it, if that is a folder which has yet to be walked."""
        real = Path(os.path.realpath(self.root / path))
        if real.is_relative_to(self.root):
            if real.is_dir() and ".git" not in real.relative_to(self.root).parts:
                self._stamp_link(path)  # Its files are read under their real names.
            else:
                self._list(path, str(real), is_link=True)
        elif self._original and (is_document or (real == self._original / path and self._is_skill(self._original))):
            if real.is_dir():
                return [path + "/"]
            self._list(path, str(real))
        else:
            self._stamp_link(path)
            is_python = is_link_to_python(path, real.as_posix()) and not real.is_relative_to(
                repository_of(self.root) or self.root.parent
            )
            self.contents.unread[path] = LINK_TO_PYTHON if is_python else reason_for_link(path, real.as_posix())
        return []

    def _is_skill(self, folder: Path) -> bool:
        """And holds none of ours, or a link could bring in all that lies around a project's skill."""
        return not self.root.is_relative_to(folder) and entry_of(folder) not in (None, *PLUGIN_MANIFESTS)

    def _list(self, path: str, location: str, *, is_link: bool = False) -> None:
        try:
            self.items[path] = _item(location, is_link=is_link)
        except OSError as error:
            self.contents.unread[path] = (
                DEAD_LINK if isinstance(error, FileNotFoundError) else error.strerror or "unreadable"
            )

    def _stamp_link(self, path: str) -> None:
        with suppress(OSError):
            target = os.fsencode((self.root / path).readlink())
            self.contents.stamps[path] = "link:" + hashlib.sha256(target).hexdigest()
