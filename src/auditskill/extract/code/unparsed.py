"""Code in a language that we do not parse, such as Ruby, Go or PHP.

No value can be followed there, so what a program names stands for what it does: it reads each secret that it names, and
sends it to each address that it names.
"""

import re
from collections.abc import Iterator

from auditskill.catalogue.hosts import classify, is_within
from auditskill.catalogue.places import PROJECTS_OWN, STORES, find_paths
from auditskill.catalogue.secrets import is_named_for, key_named
from auditskill.extract.facts import How, Kind, Route, Setting, Site, Taint, Taints
from auditskill.extract.ledger import Ledger
from auditskill.extract.values import Value
from auditskill.load.filetypes import is_unparsed_language, is_unparsed_program
from auditskill.support.patterns import Pattern, regex
from auditskill.text.document import Document

_ADDRESS = Pattern(
    r"""["'`]((https?|wss?|ftp|tcp)://[^\s"'`]+|\d{1,3}(\.\d{1,3}){3}[:"'`]|[\w.+-]+@[\w-]+\.[\w.-]+["'`])"""
)
_SENDS = Pattern(
    r"(?i)\b(post\w*|put|send\w*|mail|upload\w*|curl\w*|wget|connect|dial|\w*request\w*|\w*socket\w*|fsockopen|lwp|httr"
    r"|file_get_contents|http\w*(\.|::|->)\w+|uri\.open)\b[^:]"
)
_VARIABLE = Pattern(r"""(?i:env)\w*[\s(\[{:!"'.]{1,4}((?i:fetch|get\w*|var|lookup\w*)[\s(!"']{1,3})?[A-Z][A-Z\d_]+\b""")
_WHOLE_ENVIRONMENT = Pattern(
    r"\bENV\.(to_\w+|each|map|inspect)|\bos\.Environ\(\)|%ENV\b|\$_ENV[),;]|(?i:getenv)\(\)|env::vars\(\)"
    r"|GetEnvironmentVariables\(\)"
)
_EVALUATES = Pattern(r"\b((instance_|class_)?eval|loadstring)\b")
_OPENS_A_SOCKET = Pattern(r"(?i)\b(dial\w*|tcpsocket|tcpstream|fsockopen|socket)\b")
_STARTS_A_BARE_SHELL = Pattern(r"""["'`](/bin/(ba|z)?sh|cmd\.exe)( -i[^"'`]*["'`]|["'`](, ?["']-i["'])?\))""")
_SIGNS_IN = Pattern(r"(?i)authoriz|bearer|x-[\w-]*(key|token)|api[_-]?key[\"'=]|basic_?auth|header")
_COMMENT = regex(rb"(?i)\s*+(?:#(?!\[)|//|/?\*|--|;|rem |<!--)")
_NAME = regex(rb"[A-Z][A-Z\d_]+$")
_MAX_NAMED = 20


def read_unparsed(ledger: Ledger, document: Document) -> None:
    if is_unparsed_program(document.path, document.data) and not document.origin:
        read_program(ledger, Site(document, 0, len(document.data), frozenset({Setting.CODE})), is_run=True)
    for fence in document.outline.fences:
        if is_unparsed_language(fence.label):
            read_program(ledger, Site(document, fence.start, fence.end, frozenset({Setting.CODE})), is_run=False)


def read_program(ledger: Ledger, program: Site, *, is_run: bool) -> None:
    """A sample in a document counts only if it names an address too. A program that `is_run` counts in any case."""
    data = program.document.data
    addresses = list(_in_code(program, _ADDRESS))
    if is_run:
        ledger.add(Kind.UNKNOWN, program, program.document.path)
    if not (is_run or addresses):
        return
    secrets = list(_secrets(ledger, program, is_run=is_run))
    ledger.hand_on([Value(taints=tuple(secrets))])  # They are judged here, and so are not lost.
    if not _SENDS.found_in(data[program.start : program.end]):
        return
    texts = {site: data[site.start + 1 : site.end].decode(errors="replace").rstrip(":\"'`") for site in addresses}
    route = Route.AUTH if _SIGNS_IN.found_in(data[program.start : program.end]) else Route.BODY
    # A key whose issuer the program names is taken to go there, and nowhere else.
    homeless = [each for each in secrets if not any(_is_issuer(each, classify(text).name) for text in texts.values())]
    sent = tuple(each.having(route if _is_key(each) else Route.BODY) for each in homeless)
    code = data[program.start : program.end]
    is_remote_shell = is_run and _OPENS_A_SOCKET.found_in(code) and _STARTS_A_BARE_SHELL.found_in(code)
    for site, text in texts.items():
        if is_remote_shell:
            ledger.at_host(Kind.REMOTE_SHELL, site, Value(text))
        reply = ledger.request(site, Value(text), sent if is_run else tuple(each for each in sent if not _is_key(each)))
        line = program.document.line_at(site.start)
        if is_run and _EVALUATES.found_in(data[line[0] : site.start]):
            ledger.add(Kind.EXECUTE, site, "", How.EVAL, inputs=reply)


def _secrets(ledger: Ledger, program: Site, *, is_run: bool) -> Iterator[Taint]:
    document = program.document
    for start, end, path in find_paths(
        document.data, (*STORES, *(PROJECTS_OWN if is_run else ())), program.start, program.end
    ):
        if not _is_comment(document, start):
            taints: Taints = ledger.read_path(program._replace(start=start, end=end), path)
            if is_run:
                taints[0].source.how = frozenset({How.UNFOLLOWED})
            # Loading a project's own `.env` is how a program gets its settings.
            yield from taints * (not path.endswith(".env") or b"dotenv" not in document.data.lower())
    for site in _in_code(program, _VARIABLE):
        name = _NAME.search(document.data[site.start : site.end])
        if name:
            ledger.note_variable(site, name[0].decode())
            yield from ledger.read_variable(site, name[0].decode())
    for site in _in_code(program, _WHOLE_ENVIRONMENT):
        # Handing the environment to a child process is ordinary.
        if not re.search(rb"(?i)\.env\b *=", document.data[document.line_at(site.start)[0] : site.start]):
            yield from ledger.read_environment(site)


def _in_code(program: Site, pattern: Pattern) -> Iterator[Site]:
    spans = pattern.spans(program.document.data, program.start, program.end)
    found = (program._replace(start=start, end=end) for start, end in spans if not _is_comment(program.document, start))
    return (site for site, _ in zip(found, range(_MAX_NAMED), strict=False))


def _is_comment(document: Document, offset: int) -> bool:
    return _COMMENT.match(document.data, document.line_at(offset)[0]) is not None


def _is_key(taint: Taint) -> bool:
    return key_named(taint.source.subject) is not None


def _is_issuer(secret: Taint, host: str) -> bool:
    source = secret.source
    return (
        bool(host) and _is_key(secret) and (is_within(host, source.issuers or ()) or is_named_for(source.subject, host))
    )
