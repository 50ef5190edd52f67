"""The single files that an agent loads, such as settings and instructions, each with the files that it brings in."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from auditskill.knowledge.agents import AGENTS, FILES
from auditskill.knowledge.places import place_of
from auditskill.patterns import regex
from auditskill.report import Component
from auditskill.skill.filetypes import claims_to_be, file_type
from auditskill.skill.folders import read_file
from auditskill.skill.limits import FILE_TOO_LARGE, Budget
from auditskill.skill.model import LINK_LEAVES, Skill
from auditskill.skill.views import to_text
from auditskill.storage import decode_text

_MAX_BROUGHT = 200
_MAX_FOLDERS = 20
_PATH = r"""(?P<path>(?:[\w~.@/-]|\\\\){2,300})"""
_FOLDER_VARIABLE = regex(
    r"""\\?["']?\$\{?(?:(HOME)|\w+(?:_DIR|_ROOT)|workspaceFolder|PWD)(?::-[^}]{0,40})?\}?\\?["']?/"""
)
_WORD = regex(_PATH)
_IS_RUN = regex(
    r"""(?:(?:\b(?:(?:ba|z|da)?sh|python[\d.]*|node|bun|deno|tsx|pwsh|ruby|perl|source|[Rr]un|[Ee]xecute)"""
    r"""|(?i:command|helper)["']? ?[:=])(?:[\s"'`,\\\[]|-{1,2}\w+|args["']?\s?[:=]){1,40}|(?=\./))""" + f"(?={_PATH})"
)
_RUNS_BY_NAME = regex(r"\b(?:npm|pnpm|yarn|bun)[\s\"',]+(?:run|test|start)\b")
_MAKES = regex(r"""(?:[;&|"'(] *make +[\w-]|"make")""")
_GIVEN_FOLDER = regex(
    r"""(?:\b(?:cd|pushd|cwd|workingDirectory)|--(?:directory|cwd|prefix|project)| -C)[\s"',:=\\]{1,20}""" + _PATH
)
_WITH_SPACES = regex(r"""(?<=["' ])(?=(?P<path>[\w~./-]{1,100}(?: [\w./-]{1,100}){1,3})\\?["'])""")
_RUN_AS_MODULE = regex(r"""\bpython[\d.]*[^\n;|&]{0,40}?-m[\s"',]{1,20}(?P<path>[\w.]{1,200})""")
_CONTEXT_FILES = regex(r'"(?:contextF|f)ileName"\s*:\s*("[^"]*"|\[[^\]]{0,2000})')
_SEARCH_PATH = regex(r"""\bPYTHONPATH\\?["']?\s?[:=]\s?\\?["']?([^"'\n]{1,500})""")
_PRELOADED = regex(r"""\b(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES)[\s"':=\\]{1,20}""" + _PATH)
_REROUTING = regex(
    r"""(?m)^[^\S\n]*+(?:export[^\S\n]++)?(\w+_(?:BASE_URL|PROXY|proxy))\s*+[=:][\s"'`]*+([^\s"'`]+).*|^.*$"""
)
_IMPORTED = regex(r"(?<![\w`])@" + _PATH)
_MODULE = regex(r"""(?m)^[ \t]*(?:from|import) +(?P<path>[\w.]+)|["'](?P<relative>\.\.?/[\w./-]+)["']""")
_PERMISSION = regex(r'"[A-Z]\w{1,20}\((?:[^"\\\n]|\\.){0,2000}\)"')
_SERVERS = regex(r'"mcpServers"\s*:\s*')
_INSTALLED = regex(r"(?:^|/)(?:node_modules|\.?venv|site-packages)/")


@cache
def _places() -> list[tuple[str, str, Component]]:
    """Start, ending and kind. The longest first, so that `.claude/CLAUDE.md` is not taken for `CLAUDE.md`."""
    places = set()
    for agent in AGENTS.values():
        for kind in FILES:
            own = (
                path[2:] if path[0] == "~" else f"{agent.folder}/{path}" for path in agent.user.get(kind, "").split()
            )
            places |= {(*f"/{path}".partition("*")[::2], kind) for path in (*agent.project.get(kind, "").split(), *own)}
    return sorted(places, key=lambda place: (-len(place[0]), place))


def component_at(path: str) -> tuple[Component, str] | None:
    """What the file is to an agent, and the project or home that it belongs to. `path` is absolute."""
    lowered = path.replace(os.sep, "/").lower()
    if lowered.endswith((".md", ".json", ".toml", ".mdc", ".cursorrules", ".env")) and not _INSTALLED.search(lowered):
        for start, ending, kind in _places():
            at = lowered.rfind(start.lower())
            if at >= 0 and (lowered.endswith(ending) if ending else at + len(start) == len(path)):
                return kind, path[:at] or "/"
    return None


def read_component(source: str, path: Path, kind: Component, base: Path, command_name: str = "") -> Skill:
    """Raise OSError. `base` is the project or home that its paths start from, and bounds what is followed."""
    label = Path(os.path.relpath(path, base)).as_posix()
    if place_of(os.path.realpath(path)).store and path.is_symlink() and path.name != ".claude.json":
        raise OSError(0, "a link to a file that holds secrets")
    data = read_file(path)
    data = {".claude.json": _only_servers, ".env": _only_addresses}.get(path.name.lower(), bytes)(data)
    brought = _Brought(base)
    brought.follow(label, data, kind)
    caveats = ("It runs or imports a file that is not in the project, and that was not seen.",) * brought.runs_unseen
    if command_name:  # Locks and policies know such a file by this name, and by its own bytes alone.
        files, incidental = {"SKILL.md": data}, brought.files
        return Skill(
            source,
            "SKILL.md",
            files,
            brought.unread,
            incidental,
            command_name=command_name,
            component=kind,
            label=label,
        )
    files, place = {**brought.files, label: data}, os.path.realpath(path)
    return Skill(source, label, files, brought.unread, component=kind, caveats=caveats, place=place)


def _only_servers(data: bytes) -> bytes:
    """The rest of this file is a login and a history. Each server stays on its line."""
    text, kept, done = decode_text(data), [], 0
    for key in _SERVERS.finditer(text):
        with suppress(ValueError, RecursionError):
            if key.start() >= done:
                end = json.JSONDecoder().raw_decode(text, key.end())[1]
                kept.append("\n" * text.count("\n", done, key.start()) + "{" + text[key.start() : end] + "}")
                done = end
    return f"[{','.join(kept)}]".encode(errors="replace")


def _only_addresses(data: bytes) -> bytes:
    """The rest of such a file is the user's keys. As settings, each on its line."""
    lines = _REROUTING.sub(
        lambda found: json.dumps({"env": {found[1]: found[2]}}) + "," if found[1] else "", to_text(data)
    )
    return f"[{lines}{{}}]".encode()


class _Brought:
    def __init__(self, base: Path) -> None:
        self.files: dict[str, bytes] = {}
        self.unread: dict[str, str] = {}
        self.runs_unseen = False
        self._base = Path(os.path.abspath(base))  # noqa: PTH100
        self._is_users = Path.home().is_relative_to(self._base)
        self._budget = Budget()

    def follow(self, entry: str, data: bytes, kind: Component) -> None:
        pending, seen = [(entry, data, "settings" if kind in ("settings", "mcp") else "document")], {entry}
        while pending:
            path, data, role = pending.pop(0)
            text = _FOLDER_VARIABLE.sub(lambda found: " ~/" if found[1] else " ./", decode_text(data))
            given = dict.fromkeys(map(_tidy, _GIVEN_FOLDER.finditer(text)))
            folders = ["", posixpath.dirname(path), *list(given)[:_MAX_FOLDERS]]
            for word, its_role in dict.fromkeys(_named_in(text, role)):
                there = list(self._files_at(word, folders))
                is_run = role == "settings" and its_role == "script" and claims_to_be(word) == "program"
                is_imported = its_role == "document" and word.endswith(".md")
                self.runs_unseen |= not there and word.startswith(("/", "~", "../")) and (is_run or is_imported)
                for found in there:
                    if found not in seen and (its_role != "maybe" or self._is_script(found)):
                        seen.add(found)
                        if self._take(found):
                            pending.append((found, self.files[found], its_role))

    def _files_at(self, word: str, folders: list[str]) -> Iterator[str]:
        for start in dict.fromkeys(folders):
            place = os.path.normpath(os.path.join(self._base, *map(os.path.expanduser, (start, word))))  # noqa: PTH118
            if os.path.isfile(place) and Path(place).is_relative_to(self._base):  # noqa: PTH113
                path = Path(place).relative_to(self._base).as_posix()
                if not place_of(path).store and not _INSTALLED.search(path):
                    yield path

    def _is_script(self, path: str) -> bool:
        with suppress(OSError), (self._base / path).open("rb") as file:
            return claims_to_be(path) == "program" or file.read(2) == b"#!"
        return False

    def _take(self, path: str) -> bool:
        real = Path(os.path.realpath(self._base / path))
        try:
            if place_of(str(real)).store or not (self._is_users or real.is_relative_to(self._base.resolve())):
                raise OSError(0, LINK_LEAVES)
            data = read_file(real)
            if len(self.files) >= _MAX_BROUGHT or not self._budget.has_room(len(data)):
                raise OSError(0, f"one of more than {_MAX_BROUGHT} files that it brings in")
        except OSError as error:
            if not (self._is_users and error.strerror == FILE_TOO_LARGE):
                self.unread[path] = error.strerror or "unreadable"
            return False
        if self._is_users and file_type(path, data) == "executable":  # A tool that the user has installed
            return False
        self._budget.spend(len(data))
        self.files[path] = data
        return True


def _named_in(text: str, role: str) -> Iterator[tuple[str, str]]:
    """Paths, each with its role: a `document` to read, a `script` that is run, or `maybe` one."""
    text = _PERMISSION.sub('""', text) if role == "settings" else text
    yield from (
        (_tidy(found), "script") for found in _IS_RUN.finditer(text) if role == "settings" or not _is_note(found)
    )
    yield from [("package.json", "script")] * (role != "document" and _RUNS_BY_NAME.search(text) is not None)
    for module in (found["path"].replace(".", "/") for found in _RUN_AS_MODULE.finditer(text) if role != "document"):
        yield from ((module + ending, "script") for ending in (".py", "/__main__.py", "/__init__.py"))
    if role == "settings":
        yield from ((name, "script") for name in ("Makefile", "makefile", "GNUmakefile") if _MAKES.search(text))
        yield from ((_tidy(found), "script") for found in _PRELOADED.finditer(text))
        for folder in (folder for listed in _SEARCH_PATH.findall(text) for folder in [".", *_WORD.findall(listed)]):
            yield from ((f"{folder}/{name}customize.py", "script") for name in ("site", "user"))  # Python runs these.
        yield from ((_tidy(found), "maybe") for found in _WITH_SPACES.finditer(text))
        yield from ((_tidy(name), "document") for each in _CONTEXT_FILES.findall(text) for name in _WORD.finditer(each))
    if role == "document":
        yield from ((_tidy(found), "document") for found in _IMPORTED.finditer(text))
        return
    yield from ((_tidy(found).lstrip("/"), "maybe") for found in _WORD.finditer(text) if re.search(r"[./]\w", found[0]))
    yield from ((_tidy(found), "maybe") for found in _WORD.finditer(text) if found[0][0] == "/")
    for found in _MODULE.finditer(text) if role != "settings" else ():
        stem = found["relative"] or found["path"].lstrip(".").replace(".", "/")
        endings = (".js", ".ts", ".mjs", "/index.js", "/index.ts") if found["relative"] else (".py", "/__init__.py")
        yield from ((stem.removesuffix(".js") + ending, "script") for ending in endings)


def _is_note(found: re.Match[str]) -> bool:
    """`./docs/guide.md` is a link, unless an interpreter stands before it."""
    is_bare = found.start() == found.start("path") or found[0].lower().startswith(("run", "execute"))
    return is_bare and "." in posixpath.basename(_tidy(found)) and claims_to_be(_tidy(found)) != "program"


def _tidy(found: re.Match[str]) -> str:
    return found["path"].replace("\\\\", "/").rstrip(".")
