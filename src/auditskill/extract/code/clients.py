"""The hosts and keys that a library or a program uses by itself, and the libraries that we do not know.

These facts complete the list of capabilities. No rule matches them.
"""

import sys
from collections.abc import Iterator

from auditskill.catalogue.places import Asset
from auditskill.catalogue.rows import Row, commands_that, row_for_import
from auditskill.extract.code.invocation import Call, Command
from auditskill.extract.code.machine import Machine
from auditskill.extract.facts import How, Kind, Route, Setting, Site
from auditskill.extract.values import AUTH_FIELD, CHOSEN, Value, derived
from auditskill.load.filetypes import named_language
from auditskill.support.budget import charged
from auditskill.support.patterns import regex
from auditskill.text.document import Document

_PYTHON_IMPORT = regex(
    rb"(?m)^[ \t]*+(?:from ([a-zA-Z_][\w.]*+) import \(?\s*+([\w, ]*+)|import ([a-zA-Z_][\w., ]*+)(?=$|[#;]))"
)
_JAVASCRIPT_IMPORT = regex(
    rb"""(?:(?<![\w"'`])(?:require|import)\(|(?m:^(?:import |export |\} ?)(?!type )(?:[\w\s{},*$]{0,400}?from )?))"""
    rb"""["'](?:npm:)?(@?[a-z][\w.-]*+(?:/[\w.-]++)?)(?!:)"""
)
_JAVASCRIPT = ("javascript", "typescript", "tsx")
_GIVES_AN_ADDRESS = regex(r"(?i)(?:base|api|endpoint|server|rpc|cluster)_?(?:url|base)|endpoint|host")
_OPENS_AN_ADDRESS = regex(
    r"(?i)(?:fetch|request|download|goto|navigate|connect|provider|client|read_|load_|feedparser\.parse|webdriver.*\.get)"
    r"\w*$"
)
_SCHEMES = ("http://", "https://", "wss://")
_ONLY_SHOWS = regex(r"open|browser|log|print|info|warn|error|^\W*$")
_IMAGE = regex(r"((?:[a-z0-9-]+\.)+[a-z]{2,})(?::\d+)?/[\w./\0-]+(?:[:@]\S+)?")


def read_imports(machine: Machine, document: Document) -> None:
    """Call this once the code has been read, when it is known which clients were pointed at another host."""
    for site, module, members in _imports_in(document):
        known = list(filter(None, [row_for_import(name) for name in (*members, module)]))
        for row in known:
            if row not in machine.redirected.get(document, ()):
                _use(machine, site, row)
        if module.startswith("dotenv"):
            machine.ledger.dotenv_files.add(".env")
        top = module.partition(".")[0] if document.language == "python" else module
        is_familiar = known or top in sys.stdlib_module_names or top.partition("/")[0] in machine.module_names
        if not is_familiar and document.language != "markdown":
            machine.ledger.add(Kind.UNKNOWN, site, top, How.MODULE)


def _imports_in(document: Document) -> Iterator[tuple[Site, str, list[str]]]:
    """Each import's place, its module, and the names below that module which it takes."""
    fences = document.outline.fences if document.language == "markdown" else ()
    regions = [(named_language(fence.label), fence.start, fence.end) for fence in fences]
    for language, start, end in regions or [(document.language, 0, len(document.data))]:
        if language != "python" and language not in _JAVASCRIPT:
            continue
        pattern = _PYTHON_IMPORT if language == "python" else _JAVASCRIPT_IMPORT
        # No import starts after the last of these words, and most code has them all at its top.
        last = max(document.data.rfind(word, start, end) for word in (b"import", b"require(", b"from "))
        end = min(document.data.find(b"\n", last + 400) + 1 or end, end) if last >= 0 else start
        for found in charged(pattern.finditer(document.data, start, end), 10):
            site = Site(document, *found.span(), frozenset({Setting.CODE}))
            module, taken, plain = (*(each.decode() for each in found.groups(b"")), "", "")[:3]
            names = [each.split()[0] for each in (plain or taken).split(",") if each.strip()]
            if plain:
                yield from ((site, name, []) for name in names)
            else:
                yield site, module, [f"{module}.{name}" for name in names]


def note_command(command: Command) -> None:
    if command.name in commands_that("contact", "pull_image", "run_package"):
        operands = command.operands("-C", "-c", "-v", "-e", "--volume", "--env", "--from", "--with")
        note_program(command.machine, command.site, [command.name, *(word.text for word in operands)])


def note_program(machine: Machine, site: Site, words: list[str]) -> None:
    """`words` are a program's name and its operands."""
    if words[0] in commands_that("run_package") and words[1:]:
        words = [words[1].partition("@")[0], *words[2:]]
    name, *operands = words
    row = commands_that("contact", "pull_image").get(name)
    if not (row and operands) or (row.subcommands and operands[0] not in row.subcommands):
        return
    if row.does == "contact":
        if "://" not in "".join(operands[1:2]):  # As in `git push URL`, which its own handler records
            _use(machine, site, row)
    elif image := next(filter(None, map(_IMAGE.fullmatch, operands)), None):
        machine.ledger.at_host(Kind.CONTACT, site, Value(image[1]))


def note_unknown_command(command: Command) -> None:
    """A program that a script gives an address to is taken to contact it."""
    if command.site.document.language != "markdown" and not _ONLY_SHOWS.search(command.name):
        for word in command.arguments:
            if word.text.startswith(_SCHEMES) and " " not in word.text:
                command.ledger.at_host(Kind.CONTACT, command.site, word)


def note_call(call: Call) -> None:
    """Record the address that an unknown call is pointed at, as in `Client(base_url=...)` or `page.goto(...)`."""
    options = (*call.keywords.items(), *call.first.items)
    given = [value for name, value in options if "://" in value.text and _GIVES_AN_ADDRESS.fullmatch(name)]
    if given and (row := row_for_import(call.ref)):
        call.machine.redirected[call.site.document].append(row)
        keys = derived([value for name, value in options if AUTH_FIELD.search(name)]).marked(Route.AUTH)
        if not any(AUTH_FIELD.search(name) for name, _ in options):  # A model's client then sends its usual key.
            usual = (taint for key in row.keys[:1] for taint in call.ledger.read_variable(call.site, key))
            keys = tuple(taint.having(Route.AUTH) for taint in usual if Asset.MODEL_KEY in taint.source.assets)
        if keys and call.site.document.language != "markdown":
            call.ledger.request(call.site, given[0], keys)
    if call.first.text.startswith(_SCHEMES) and _OPENS_AN_ADDRESS.search(call.ref):
        given.append(call.first)
    for address in given:
        call.ledger.at_host(Kind.CONTACT, call.site, address)


def _use(machine: Machine, site: Site, row: Row) -> None:
    for host in row.hosts:
        if host == "?":
            machine.ledger.at_host(Kind.CONTACT, site, CHOSEN)
        else:
            machine.ledger.catalogued_host(site, host)
    for key in row.keys:
        machine.ledger.read_variable(site, key)
