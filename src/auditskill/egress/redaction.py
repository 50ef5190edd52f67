"""Secrets and personal data, replaced by typed placeholders, in linear time.

Keys come from the table of secrets, on RE2. The rest can be short and so very many, which `re` replaces far quicker;
each of its patterns starts only at the edge of a word and never backtracks.
"""

import re
from functools import cache
from typing import TypeVar

from auditskill.patterns import Pattern, PatternSet, regex
from auditskill.security.tables.secrets import every_shape

Text = TypeVar("Text", str, None)

_UNSEEN = (
    "\0-\x08\x0e-\x1f\x7f\xad\u034f\u061c\u115f\u1160\u180b-\u180e\u200b-\u200f"
    "\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\U000e0000-\U000e0fff"
)
_WITHIN_A_WORD = regex(f"[{_UNSEEN}](?<=[ -~].)[{_UNSEEN}]*+(?=[ -~])")
_BREAK = r"(?:[ \t\r\n>#\"',+]|\\{1,2}[rn])"
_PRIVATE_KEY = regex(
    rf"-----BEGIN [A-Z ]{{0,24}}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z ]{0,24}KEY(?: BLOCK)?-----"
    # Cut off: its lines of Base64, of which the last may be short.
    rf"|(?:{_BREAK}*+(?:[A-Za-z0-9+/=]{{16,}}+|(?:Proc-Type|DEK-Info): [\w,-]++))*+"
    rf"(?:{_BREAK}*+[A-Za-z0-9+/=]++(?=[\r\n\\\"]|\Z))?)"
)
_REST = r"[^\s\"'`<>«»]*+"
_LETTER = "A-Za-z0-9_\u00c0-\u052f"
_OCTET = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_DATABASES = (
    r"(?:postgres(?:ql)?|mysql|mariadb|mongodb|rediss?|amqps?|mssql|sqlserver|oracle|clickhouse)(?:\+\w{1,16})?"
)
_CONNECTION_STRINGS = (
    regex(rf"(?ai)(?<![\w+])(?:(?:jdbc:)?{_DATABASES}://|[\w+]++://[^\s/:@«»]*+:[^\s/@«»]++@){_REST}"),
    regex(r";(?ai: ?(?:password|pwd|accountkey|sharedaccesskey)=)[^;\s\"'«»]++"),
)
_PERSONAL = (
    ("AWS_ARN", regex(rf"arn:aws[a-z-]{{0,12}}:{_REST}")),
    (
        "USER_PATH",
        regex(
            rf"(?:/home/|/Users/|[A-Za-z]:[\\/]{{1,4}}(?i:users|documents and settings)[\\/]{{1,4}})"
            rf"(?:[\w.-]++(?: [\w.-]++){{1,2}}(?=[\\/])|\w){_REST}"
        ),
    ),
    (
        "EMAIL",
        regex(
            rf"(?<![{_LETTER}.%+-])[{_LETTER}.%+-]++@(?:[{_LETTER}-]++\.(?=[{_LETTER}])){{1,8}}+[^\W\d_][{_LETTER}-]++"
        ),
    ),
    (
        "INTERNAL_HOST",
        regex(
            r"(?ai)(?<![\w.-])(?:[\w-]++\.){1,16}?(?:(?:internal|corp|intranet)(?:\.[\w-]++)*+|local|localdomain|lan|svc|home\.arpa)(?![\w-]|\.\w)"
        ),
    ),
    ("IPV4", regex(rf"(?a)\d(?<!\d\d)(?<!\d\.\d)\d{{0,2}}+(?:\.{_OCTET}){{3}}(?!\.?\d)")),
)
_LONG_RUN = regex(r"(?a)(?<![\w+/-])[\w+/-]{22,}+={0,2}")
_RUN_TOGETHER = Pattern(r"[\w+/][.-]*«REDACTED|»[.-]*[\w+/]")
_MAX_PASSES = 6
_HEX = regex(r"[0-9a-fA-F]{32}")
_CLASSES = bytes(
    ord("a" if chr(byte).islower() else "A" if chr(byte).isupper() else "0" if chr(byte).isdigit() else " ")
    for byte in range(256)
)
_SWITCHES = (b"aA", b"a0", b"0a", b"A0", b"0A", b"AAa", b"aAA")


def redact_for_egress(text: Text) -> Text:
    """`text` with each secret, address or personal path replaced by a placeholder such as «REDACTED:AWS_KEY»."""
    if not text:
        return text
    joined = _WITHIN_A_WORD.sub("", text)
    before = joined
    for _ in range(_MAX_PASSES):
        redacted = _redacted_once(before)
        # Where two secrets ran together, replacing one can bare the edge of the other.
        if redacted == before or not _RUN_TOGETHER.found_in(redacted.encode(errors="replace")):
            return text if redacted == joined else redacted
        before = redacted
    return _placeholder("TEXT")


def _redacted_once(text: str) -> str:
    text = _PRIVATE_KEY.sub(_keeping_lines, text)
    for pattern in _CONNECTION_STRINGS:
        text = pattern.sub(_placeholder("CONNECTION_STRING"), text)
    text = _without_keys(text)
    for kind, pattern in _PERSONAL:
        text = pattern.sub(_placeholder(kind), text)
    return _LONG_RUN.sub(_unless_words, text)


def _placeholder(kind: str) -> str:
    return f"«REDACTED:{kind}»"


def _keeping_lines(match: re.Match[str]) -> str:
    """So that a line number means the same before and after."""
    return _placeholder("PRIVATE_KEY") + "\n" * match[0].count("\n")


@cache
def _shapes() -> tuple[list[bytes], PatternSet]:
    """Without their word boundaries: a key is a key after `%20` or `\\n` too."""
    shapes = {
        kind: shape.replace(r"\b", "")
        for kind, shape in every_shape().items()
        if kind not in ("PRIVATE_KEY", "URL_PASSWORD")
    }
    return [_placeholder(kind).encode() for kind in shapes], PatternSet(rf"({shape})\w*" for shape in shapes.values())


def _without_keys(text: str) -> str:
    data = text.encode(errors="surrogatepass")
    placeholders, shapes = _shapes()
    for index in shapes.matching(data):
        edges = iter([0, *(edge for span in shapes.patterns[index].spans(data) for edge in span), len(data)])
        data = placeholders[index].join([data[start:end] for start, end in zip(edges, edges, strict=True)])
    return data.decode(errors="surrogatepass")


def _unless_words(match: re.Match[str]) -> str:
    """Random text keeps switching between capitals, small letters and digits. Names and paths do not."""
    run = match[0]
    if len(run) < 32 and not run.endswith("="):
        return run
    if (digits := _HEX.search(run)) and len(set(digits[0])) > 5:
        return _placeholder("HEX")
    classes = run.encode().translate(_CLASSES)
    is_random = sum(map(classes.count, _SWITCHES)) >= 0.24 * len(run) or (
        len(run) > 48
        and any(sum(map(classes[at : at + 32].count, _SWITCHES)) >= 11 for at in range(len(run) - 32, -1, -24))
    )
    return _placeholder("BASE64") if is_random else run
