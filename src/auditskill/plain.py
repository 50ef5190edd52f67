"""Agents read our output, so whatever a skill's author chose is cut to a short, plain form first."""

import re
import unicodedata

_MAX_NAME = 64
_MAX_WORDS = 4
_MAX_SEGMENTS = 10
_UNPLAIN = re.compile(r"[^\w .@:+~*=,()$%-]")


def plain_name(name: str) -> str:
    """A name with no markup or control characters, too short to hold a sentence."""
    words = _UNPLAIN.sub("?", visible(name[: _MAX_NAME * 2])).split()
    if len(words) > _MAX_WORDS:
        return " ".join(words[:2])[:_MAX_NAME] + "…"
    joined = " ".join(words)
    return joined if len(joined) <= _MAX_NAME else joined[: _MAX_NAME // 2] + "…"


def plain_path(path: str) -> str:
    segments = path.split("/")
    if len(segments) > _MAX_SEGMENTS:
        segments = [*segments[:2], "…", *segments[-2:]]
    return "/".join(segment if segment == "…" else plain_name(segment) for segment in segments)


def visible(text: str) -> str:
    """Spell out every character that a terminal would obey or a reader would not see."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(f"<U+{ord(char):04X}>" if is_unseen(char) else char for char in text)


def is_unseen(char: str) -> bool:
    return (
        unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp")
        or "\ufe00" <= char <= "\ufe0f"
        or "\U000e0000" <= char <= "\U000e0fff"
        or char in "\u034f\u115f\u1160\u3164\uffa0"
    )
