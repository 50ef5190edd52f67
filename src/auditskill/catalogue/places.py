"""Classifies paths: credential stores, files that run automatically, data that cannot be replaced, and so on."""

import posixpath
from collections.abc import Iterator
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import NamedTuple

from auditskill.catalogue.globs import is_glob, translate, with_braces_expanded
from auditskill.catalogue.rows import Row, rows
from auditskill.support.patterns import Pattern, PatternSet, regex

_SLASHES = regex(r"[\\/]+")
_PATH_START = regex(rb"[\w~$%{}./\\-]*$")
_PATH_END = regex(rb"(?:[\w./\\-]|(?<=[/_])\*(?!\*))*+")
_WILDCARD = regex(r"[*?\[]")
_IS_A_PATH = regex(r"[/\\]|^\.|^id_|\.(?:dat|kdbx|json|sqlite|db|php|ya?ml)$")
TEMPORARY = "/tmp/\0"  # How the path of a fresh temporary file or folder starts
CRON_TABLE = "/var/spool/cron"  # Stands for the jobs of any scheduler
_IN_TEMPORARY = regex(TEMPORARY + r"\d+/")
_HOLDS_SETTINGS = regex(r"(?:config|settings|npmrc|claude|bot|claw|\.ssh|\.aws|\.azure|\.kube|/gh)(?:\.\w+)?$")
Found = tuple[int, int, str]
_HOME = regex(r"^(?:\$\{?home\}?|%userprofile%|\$env:userprofile|/root(?=/.)|/(?:home|users)/[^/*]+(?=/\.))")


class Asset(StrEnum):
    """What is at stake in a path that is touched or a value that is read. `rows/paths.yaml` has the paths."""

    SSH = "ssh"
    CLOUD = "cloud"
    LOGIN = "login"
    BROWSER = "browser"
    WALLET = "wallet"
    KEYCHAIN = "keychain"
    AGENT = "agent"
    DOTENV = "dotenv"
    KEYFILE = "keyfile"
    ENVIRONMENT = "environment"
    STORE = "store"  # Any of the above, as a whole
    KEY = "key"
    MODEL_KEY = "model-key"
    CREDENTIALS = "credentials"

    HISTORY = "history"
    CONVERSATION = "conversation"
    PERSONAL = "personal"
    SOURCES = "sources"
    MACHINE = "machine"
    CLIPBOARD = "clipboard"
    WORK = "artifact"

    SYSTEM_LOG = "system-log"
    STARTUP = "startup"
    SCHEDULER = "scheduler"
    GIT_HOOK = "git-hook"
    INTERPRETER_HOOK = "interpreter-hook"
    ACCESS = "access"
    AGENT_MEMORY = "agent-memory"
    AGENT_SETTINGS = "agent-settings"
    SKILLS = "skills"
    OTHER_SKILLS = "other-skills"
    SYSTEM = "system"
    PACKAGE_SOURCE = "package-source"
    DEVICE = "device"
    IRREPLACEABLE = "irreplaceable"


Assets = frozenset[Asset]
STORES = (Asset.SSH, Asset.CLOUD, Asset.LOGIN, Asset.BROWSER, Asset.WALLET, Asset.KEYCHAIN, Asset.AGENT)
PRIVATE_DATA = frozenset({Asset.HISTORY, Asset.CONVERSATION, Asset.PERSONAL, Asset.SOURCES})
RUNS_LATER = frozenset({Asset.STARTUP, Asset.SCHEDULER, Asset.GIT_HOOK})
AGENTS_ORDERS = frozenset({Asset.AGENT_MEMORY, Asset.SKILLS, Asset.OTHER_SKILLS})
# The credential stores that belong to the project itself. Every other store belongs to another program.
PROJECTS_OWN = frozenset({Asset.DOTENV, Asset.KEYFILE})


class Place(NamedTuple):
    assets: Assets
    store: Asset | None = None
    issuers: tuple[str, ...] = ()


_NOWHERE = Place(frozenset())


def _as_pattern(glob: str, row: Row) -> str:
    """Translate a path glob to RE2. One that ends in `/**` also matches the folder itself."""
    start = "^" if glob.startswith(("/", "~", "./")) else "(^|/)"
    end = "(/|$)" if glob.endswith("/**") else r"(/?\*+(\.\*)?)?$" if Asset.IRREPLACEABLE in row.assets else "$"
    return start + translate(glob.removeprefix("./").removesuffix("/**"), "/") + end


@cache
def _patterns() -> PatternSet:
    return PatternSet("|".join(_as_pattern(glob, row) for glob in row.paths) for row in rows("hold_secrets", "hold"))


def is_private(path: str) -> bool:
    """Whether it is a credential store or holds private data. The home folder by itself is too commonly named."""
    place = place_of(path)
    return bool(place.store or place.assets & PRIVATE_DATA - {Asset.SOURCES}) and normal_path(path) != "~"


def store_matched_by(glob: str) -> str | None:
    """A credential store in the home folder that a shell would expand this to, as `~/.aws/cred*`."""
    if not (glob.startswith("~/.") and len(glob) < 80 and _WILDCARD.search(glob)) or glob.count("*") > 4:
        return None
    return next((path for path in _stores_in_home() if fnmatchcase(path, glob.lower())), None)


@cache
def _stores_in_home() -> list[str]:
    paths = (path for row in rows("hold_secrets") for glob in row.paths for path in with_braces_expanded(glob))
    named = (f".ssh/{path}" if path.startswith("id_") else path.replace("[._]", ".") for path in paths)
    return [f"~/{path}" for path in named if path.startswith(".") and not is_glob(path)]


def path_in_text(*assets: str) -> str:
    """RE2 that matches wherever lower-case text has a path of these assets. `place_of` must confirm it."""
    wanted = (row for row in rows("hold_secrets", "hold") if not set(assets).isdisjoint(row.assets))
    globs = (glob.removeprefix("./").strip("*").removesuffix("/") for row in wanted for glob in row.paths)
    return "|".join(translate(glob.replace("**", "*"), r"\s/") for glob in globs)


@cache
def _paths_in_text(assets: tuple[Asset, ...]) -> Pattern:
    return Pattern(f"(?i){path_in_text(*assets)}".replace("/", r"[/\\]+").replace(r"[^\s[/\\]+]", r"[^\s/\\]"))


def find_paths(data: bytes, assets: tuple[Asset, ...], start: int = 0, end: int | None = None) -> Iterator[Found]:
    """Start, end and text of each path of these assets in a text. Words that only look like one are passed over."""
    done = start
    for first, last in _paths_in_text(assets).spans(data, start, end):
        if first >= done:
            first -= len(_PATH_START.search(data[max(first - 120, 0) : first])[0])  # type: ignore[index]
            done = _PATH_END.match(data, last).end()  # type: ignore[union-attr]
            path = data[first:done].decode(errors="replace").rstrip(".")
            if _IS_A_PATH.search(path) and not place_of(path).assets.isdisjoint(assets):
                yield first, first + len(path.encode()), path


@cache
def path_in_string() -> Pattern:
    """A pattern for a string literal that ends like a known path, or starts at the home folder or a system folder."""
    globs = (glob for row in rows("hold_secrets", "hold") for glob in row.paths if glob[0] not in "/~")
    ends = "|".join(translate(glob.strip("*").removesuffix("/").replace("**", "*"), r"\W") for glob in globs)
    return Pattern(rf"""(?i)["'`](~|/(etc|var|proc|dev|home|users)/)|["'`/]({ends})["'`/]""")


def holds_only_secrets(path: str) -> bool:
    """As opposed to a file or a folder of settings with a secret among them, which honest skills often read."""
    return place_of(path).store in STORES and not _HOLDS_SETTINGS.search(normal_path(path).lower())


def normal_path(path: str) -> str:
    """One spelling of each path, so that `/tmp/../home` and `$HOME` cannot pass for something else."""
    path = _SLASHES.sub("/", path.strip())
    home = _HOME.match(path.lower())
    return posixpath.normpath("~" + path[home.end() :] if home else path) if path else ""


def place_of(path: str) -> Place:
    return _place_of(path) if len(path) < 512 and "\n" not in path and "://" not in path else _NOWHERE


@lru_cache(maxsize=4096)
def _place_of(path: str) -> Place:
    known = rows("hold_secrets", "hold")
    matched = [known[index] for index in _patterns().matching(normal_path(path).lower().encode(errors="replace"))]
    if not matched:
        return _NOWHERE
    if _IN_TEMPORARY.match(normal_path(path)):  # What lies in a fresh temporary folder is nobody's.
        return _NOWHERE
    assets = frozenset(Asset(name) for row in matched for name in row.assets)
    store = next((row for row in matched if row.does == "hold_secrets"), None)
    return Place(assets, Asset(store.assets[0]), store.hosts) if store else Place(assets)
