"""Agents read our output, so whatever a skill's author chose is cut to a short, plain form first."""

import hashlib
import re
import string
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

from auditskill.support.patterns import regex

# Control, format and other invisible characters, written as the inside of a regex character class.
INVISIBLE = (
    "\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u034f\u0600-\u0605\u061c\u06dd\u070f\u0890\u0891\u08e2\u115f\u1160"
    "\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffb"
    "\U000110bd\U000110cd\U00013430-\U0001343f\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_UNSEEN = regex(f"[{INVISIBLE}\t-\r\x85\u2028\u2029\ud800-\udfff]")
_MAX_NAME = 64
_MAX_WORDS = 4
_MAX_PARTS = 8  # Hyphens and dots can join the words of a sentence as well as spaces can.
_MAX_SEGMENTS = 10
_MAX_PATH_WORDS = 14
_UNPLAIN = re.compile(r"[^\w .@:+~^*=,()$%…-]")
_PART = re.compile(r"[^\W_]+")
_LONGEST_WORD = 24
_PIECE = regex(r"[A-Z]{3,}(?![a-z])|[A-Z]?[^\W\dA-Z_]{2,}")
_UNSPACED = regex("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af]")
_LOG_COMMAND = regex(r"(?m)^([ \t]*:):|(##\w{0,16})\[")
_shortened: ContextVar[dict[str, str] | None] = ContextVar("shortened", default=None)
_WORD = re.compile(r"[^\W\d_]+")


def plain_name(name: str) -> str:
    """A name with no markup or control characters, too short to hold a sentence. A shortened name gets a checksum."""
    words = _UNPLAIN.sub("?", visible(name[: _MAX_NAME * 2])).split()
    joined = " ".join(words)
    parts = _PART.findall(joined)
    is_short = len(words) <= _MAX_WORDS and max(len(joined), len(name.strip())) <= _MAX_NAME
    if is_short and sum(map(_words_in, parts)) <= _MAX_PARTS:
        return joined
    first = "".join(parts[:1])
    return _noted(f"{first[: 16 if first.isascii() else 4]}…{checksum(name)}", name)


@contextmanager
def noting_shortened() -> Iterator[dict[str, str]]:
    """Collect each name that is shortened within the block, by its short form."""
    names: dict[str, str] = {}
    token = _shortened.set(names)
    try:
        yield names
    finally:
        _shortened.reset(token)


def note_shortened(names: Mapping[str, str]) -> None:
    """Add to the collection the names that a worker process has shortened."""
    for short, whole in names.items():
        _noted(short, whole)


def _noted(short: str, whole: str) -> str:
    if (names := _shortened.get()) is not None:
        names[short] = whole
    return short


def _words_in(part: str) -> int:
    """How many words a run of letters could hold: a sentence needs no spaces, and some scripts have none."""
    if part.isascii() and len(part) <= _LONGEST_WORD and not part[1:].strip(string.ascii_lowercase + string.digits):
        return 1
    spaced = part if part.isascii() else _UNSPACED.sub(" ", part)
    unspaced, pieces = spaced.count(" "), _PIECE.findall(spaced)
    return max(1, unspaced * 3 // 4 + sum(1 if len(piece) <= _LONGEST_WORD else len(piece) // 3 for piece in pieces))


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def plain_path(path: str) -> str:
    """A path that is safe to show. It could spell a sentence, so a long one keeps only its first and last few names."""
    first, *names = map(plain_name, [path.partition("/")[0], *path.rsplit("/", _MAX_SEGMENTS)[1:]])
    kept = names
    while len(kept) > 1 and sum(map(_words_in, _WORD.findall("/".join([first, *kept])))) > _MAX_PATH_WORDS:
        kept = kept[1:]
    cut = ["…" + checksum(path)] if len(kept) < path.count("/") else []
    short = "/".join([first, *cut, *kept])
    return _noted(short, path) if cut else short


def plain_url(url: str) -> str:
    """A URL that is safe to show, without its query or credentials. It may be shortened, so it may not work."""
    from urllib.parse import unquote

    bare = unquote(re.sub(r"(?<=//)[^/?#]*@|[?#].*", "", url[:2048], flags=re.S))
    scheme = next((each for each in ("https://", "http://") if bare.startswith(each)), "")
    return scheme + plain_path(bare.removeprefix(scheme))


def visible(text: str) -> str:
    """Spell out every character that a terminal would obey or a reader would not see."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(f"<U+{ord(char):04X}>" if is_unseen(char) else char for char in text)


def inert_in_logs(text: str) -> str:
    """Escape `::command` and `##[command]`, which CI systems obey in output. JSON keeps its meaning when escaped."""
    if "::" not in text and "##" not in text:
        return text
    return _LOG_COMMAND.sub(lambda found: f"{found[1] or found[2]}\\u{ord(found[0][-1]):04x}", text)


@lru_cache(maxsize=1 << 14)
def is_unseen(char: str) -> bool:
    return _UNSEEN.match(char) is not None
