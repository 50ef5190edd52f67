"""The catalogue's one pattern language: a shell's globs and braces, translated to RE2.

`*` is any run of characters within one part of a name, `+` a run of letters and digits, and `**` any run at all.
`?`, `[abc]` and `{a,b}` are as in a shell.
"""

import re

_TOKEN = re.compile(r"[a-zA-Z0-9_/]+|\*\*|\[[^\]]+\]|.", re.S)
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_WORDS = 32
_SIGNS = {"**": "(?s:.*)", "+": r"\w+", "?": ".", "{": "(", ",": "|", "}": ")", "\0": r"\x00", " ": " ", ".": r"\."}


def translate(glob: str, separators: str = "") -> str:
    """Translate a glob to RE2. `*` does not match any of the `separators`."""
    signs = _SIGNS | {"*": f"[^{separators}]*" if separators else _SIGNS["**"]}
    return "".join([signs.get(token) or (token if token[1:] else re.escape(token)) for token in _TOKEN.findall(glob)])


def is_glob(name: str) -> bool:
    return not {"*", "{", "?", "+"}.isdisjoint(name)


def with_braces_expanded(word: str) -> list[str]:
    """`a{b,c}` is `ab` and `ac`. Once there are many words, the braces that are left stay as they are."""
    words = [word]
    while len(words) < _MOST_WORDS and (braces := _BRACES.search(words[0])):
        choices = braces[1].split(",", _MOST_WORDS)
        words = [each.replace(braces[0], choice, 1) for each in words for choice in choices][: 2 * _MOST_WORDS]
    return words
