"""The settings that a script reads from a data file of its own skill, such as an address in `config.json`.

JSON, YAML, TOML and INI all put a value after its name, so one search serves them all.
"""

import re
from itertools import islice

from msgspec.structs import replace

from auditskill.extract.values import UNKNOWN, Value, either, is_worth_following
from auditskill.load.filetypes import CODE_LANGUAGES
from auditskill.support.budget import spend
from auditskill.support.patterns import regex
from auditskill.text.document import Document

_LARGEST = 20_000  # Bytes. A larger file holds data, not settings.
_MOST_VALUES = 8
_NAME = regex(r"[A-Za-z_][\w-]*")
# One value, or a list of them in brackets or as YAML's dashes
_AFTER_A_NAME = rb"""["']?[ \t]{0,8}[:=](\s{0,40}\[[^\]]{0,2000}|(?:\s{1,40}- \S{1,400}){1,32}|\s{0,8}[^\s,}]{1,400})"""
_COMMENT = regex(rb"(?m)^[ \t]*+(?:#|;|//).*")
_WORD = regex(rb"""[^\s"',\[]+""")
_ONE_WORD_A_LINE = regex(rb"(?:[^\s\"']++[\r\n]*+)++")


def holds_settings(document: Document) -> bool:
    return len(document.data) <= _LARGEST and document.language not in CODE_LANGUAGES and document.path[-3:] != ".md"


def setting_in(document: Document, fields: str) -> Value:
    """The value that these names lead to, one within the other. One name alone stands for its outermost values."""
    *sections, name = [re.escape(each).encode() for each in _NAME.findall(fields)] or [b""]
    spend(len(document.data) // 32 * (1 + len(sections)))
    start = 0
    for section in sections:
        start = max(document.data.find(section, start), start)
    data = _COMMENT.sub(b"", document.data[start:])
    found = list(islice(re.finditer(rb"(?i)\b" + name + _AFTER_A_NAME, data), _MOST_VALUES)) if name else []
    depths = [_depth(data, each.start()) for each in found]
    values = [each[1] for each, depth in zip(found, depths, strict=True) if depth == min(depths)]
    values = [each[1] for each in found[:1]] if sections else values
    return _worth_following(_WORD.findall(b" ".join(values)))


def _depth(data: bytes, offset: int) -> tuple[int, int]:
    """How many braces are open at this place, and how far its line is indented."""
    line = data[data.rfind(b"\n", 0, offset) + 1 : offset]
    return data.count(b"{", 0, offset) - data.count(b"}", 0, offset), len(line) - len(line.lstrip())


def listed_in(document: Document) -> Value:
    """What a file holds that is only an address or a path, or a list of them."""
    spend(len(document.data) // 64)
    is_a_list = _ONE_WORD_A_LINE.fullmatch(document.data)
    return _worth_following(document.data.split()) if is_a_list else UNKNOWN


def _worth_following(words: list[bytes]) -> Value:
    values = (Value(word.decode(errors="replace")) for word in words[:64])
    kept = [value for value in values if is_worth_following(value.text)][:_MOST_VALUES]
    return replace(either(kept), items=tuple(("", value) for value in kept)) if kept and words[1:] else either(kept)
