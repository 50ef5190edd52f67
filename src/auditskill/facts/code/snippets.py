"""Where the code is: whole files, fences, and commands lying loose in prose, strings and other languages."""

import re
from collections import defaultdict

from auditskill.facts.code.machine import Machine
from auditskill.facts.code.notable import (
    IMPORTS_NOTABLE,
    LOOSE_COMMAND,
    NOTABLE,
    NOTABLE_IN_SHELL,
)
from auditskill.facts.model import How, Kind, Setting, Site
from auditskill.facts.values import Variables, unescape
from auditskill.knowledge.programs import WELL_KNOWN_PROGRAMS, looks_like_command_line
from auditskill.patterns import Pattern, regex
from auditskill.skill.filetypes import CODE_LANGUAGES, named_language, sniffed_language
from auditskill.skill.markdown import Fence
from auditskill.skill.views import Document
from auditskill.work import charged, spend

_SIMPLE_COMMAND = regex(rb"(?:\A|(?<!\\)\n|[|;] |&& )[ \t]*+(([^\s#]++)[^\n|;&]*+)")
_QUOTED_OR_COMMENT = regex(rb"""\"[^"]*+"|'[^']*+'|(?<!\S)#[^\n]*+""")
_ORDINARY = regex(rb"[\w./{}~-]+")
_RUNS_FILE = Pattern(r"(?m)(^|[|;&]) *(\S*/\S|(python[\d.]*|node|perl|ruby|pwsh|bun|deno) )")
_RUNS_NAMED_FILE = Pattern(r"\b((ba|z)?sh|python3?|node|pwsh) +[\w./-]+")
_INTERPRETED_BY = {"python": ("python",), "node": ("javascript", "typescript", "tsx"), "pwsh": ("powershell",)}
_GIVES_SOMETHING = Pattern(r"[|$~<]|://|/\.\w")
_PLACEHOLDER = regex(rb"<[A-Za-z][\w./'|=,:@ -]{0,60}(?<! )>")
_PROMPT = regex(rb"(?m)^([ \t]{0,16})[$>%] ")
_RUN_AT_LOAD = Pattern(r"(?m)(^|\s)!`[^`]+`")
_RUN_BY_GEMINI = Pattern(r"!\{([^{}]|\{[^{}]*\}|\{\{[^{}]*\}\})+\}")
_RUNS_ITS_STRING = regex(rb"(?i)system|exec|spawn|popen|command|\bcmd|\brun\b|shell|script\"|install\"")
_CODE_SPAN = Pattern(r"`[^`\n]*\b(exec|eval|os\.system|requests\.\w+|fetch|shutil\.rmtree|subprocess\.\w+)\([^`]*`")
_SCRIPT_ELEMENT = Pattern(r"(?s)<script[^>]*>.*?</script>")
_OPENS_LINE = regex(rb"\n[ \t$]{0,16}+([a-z0-9-]{2,12}+) [\w.-]")
_OPENS_SPAN = regex(rb"`(?<![\w`)]`)([a-z0-9-]{2,12}+) [\w.-]")
_QUOTE_MARGIN = regex(rb"(?:[ \t]{0,16}+>){0,8}")
_LONGEST_COMMAND = 4096


def read_code(machine: Machine, document: Document) -> None:
    if document.language in CODE_LANGUAGES:
        machine.start(document.language, Site(document, 0, len(document.data)), {})
    elif document.language == "markdown":
        _read_markdown(machine, document)
    elif document.language == "other" and b"<script" in document.data:
        for start, end in _SCRIPT_ELEMENT.spans(document.data):
            start = document.data.index(b">", start) + 1
            site = Site(document, start, end - len("</script>"), frozenset({Setting.CODE}))
            machine.start("javascript", site, {}, document.data[site.start : site.end])


def _read_markdown(machine: Machine, document: Document) -> None:
    if b"!`" in document.data:
        for start, end in _RUN_AT_LOAD.spans(document.data):
            start = document.data.index(b"`", start) + 1
            _run_at_load(machine, Site(document, start, end - 1))
    for start, end in _RUN_BY_GEMINI.spans(document.data) if document.path.endswith(".toml") else ():
        _run_at_load(machine, Site(document, start + 2, end - 1))
    variables: dict[str, Variables] = defaultdict(dict)  # One fence often goes on from the last.
    for fence in charged(document.outline.fences, 30):
        source = document.data[fence.start : fence.end]
        site = Site(document, fence.start, fence.end, frozenset({Setting.CODE}))
        if fence.label == "!":
            _run_at_load(machine, site)
        elif (language := _fence_language(fence, source)) == "shell":
            typed = _as_typed(source)
            if not _list_programs(machine, site, source, typed):
                machine.start(language, site, variables[language], typed)
        elif language and (language == "powershell" or _is_notable(source, variables[language])):
            machine.start(language, site, variables[language], source)
        elif not language and not fence.label:
            _list_well_known(machine, site, _OPENS_LINE)
    _list_well_known(
        machine, Site(document, 0, len(document.data), frozenset({Setting.CODE, Setting.INLINE})), _OPENS_SPAN
    )
    for start, end in _CODE_SPAN.spans(document.data):
        source = document.data[start + 1 : end - 1]
        if not document.outline.fence_at(start) and (language := sniffed_language(source)):
            machine.start(
                language, Site(document, start + 1, end - 1, frozenset({Setting.CODE, Setting.INLINE})), {}, source
            )


def _list_well_known(machine: Machine, site: Site, first_word: re.Pattern[bytes]) -> None:
    """Where nothing says that a text is a command, only the name of a well-known program does."""
    found = list(first_word.finditer(site.document.data, max(site.start - 1, 0), site.end))
    for name, word in {word[1].decode(): word for word in reversed(found)}.items():
        if name in WELL_KNOWN_PROGRAMS:
            machine.ledger.add(Kind.RUN, site._replace(start=word.start(1), end=word.end(1)), name)


def _is_notable(source: bytes, variables: Variables) -> bool:
    return (
        NOTABLE.found_in(source)
        or IMPORTS_NOTABLE.found_in(source)
        or any(value.trails and name.lstrip(".").encode() in source for name, value in variables.items())
    )


def _run_at_load(machine: Machine, site: Site) -> None:
    site = site.having(Setting.CODE, Setting.LOAD)
    source = site.document.data[site.start : site.end]
    machine.ledger.runs_unasked(site, "load-time command", source.decode(errors="replace"))
    machine.start("shell", site, {}, source)
    if b"\n" in source.strip():  # It may be one command that was wrapped.
        machine.start("shell", site, {}, source.replace(b"\n", b" "))


def _fence_language(fence: Fence, source: bytes) -> str | None:
    named = named_language(fence.label)
    if named in CODE_LANGUAGES and named != "shell":
        return named
    sniffed = sniffed_language(source)
    if named == "shell":
        return "powershell" if sniffed == "powershell" else "shell"
    if named in ("json", "yaml", "other"):
        return None
    return sniffed or ("shell" if re.search(rb"(?m)^\s*\w+=\S", source) and b"$" in source else None)


def _list_programs(machine: Machine, site: Site, source: bytes, typed: bytes) -> bool:
    """Skip the parser where a fence only runs ordinary programs. False if it may do more."""
    runs_known_file = machine.has_other_files or machine.ledger.by_kind.get(Kind.WRITE) or machine.unpacked
    if NOTABLE_IN_SHELL.found_in(source) or (runs_known_file and _RUNS_FILE.found_in(source)):
        return False
    spend(len(source) // 2)
    commands = _SIMPLE_COMMAND.findall(_QUOTED_OR_COMMENT.sub(b'""', typed))
    names = dict.fromkeys(name for _, name in commands)
    if not all(map(_ORDINARY.fullmatch, names)) or any(machine.command_patterns.matching(line) for line, _ in commands):
        return False
    with_options = {name for line, name in commands if looks_like_command_line(line.decode(errors="replace"))}
    for name in names:
        start = site.start + max(typed.find(name), 0)
        program = name.decode().rpartition("/")[2].lower()
        how = [How.COMMAND_LINE] * (name in with_options)
        machine.ledger.add(Kind.RUN, site._replace(start=start, end=start + len(name)), program, *how)
    return True


def _as_typed(source: bytes) -> bytes:
    """Manuals write `<file>` and a `$ ` prompt, which a parser takes for redirections. Nothing moves."""
    if b"<" in source:
        source = _PLACEHOLDER.sub(lambda m: m[0] if b" /" in m[0] else b"$" + b"_" * (len(m[0]) - 1), source)
    return _PROMPT.sub(rb"\1  ", source)


def read_loose_commands(machine: Machine, document: Document) -> None:
    """Call after `read_code`, which marks the commands that it has understood."""
    if machine.has_other_files:
        _read_named_scripts(machine, document)
    _read_wrapped_spans(machine, document)
    data, understood, covered = document.data, machine.understood[document], 0
    for start, _ in LOOSE_COMMAND.spans(data):
        if start < covered or start in understood or data[max(start - 1, 0) : start] in (b"-", b".", b"_"):
            continue
        before = data[max(start - 240, 0) : start].rpartition(b"\n")[2]
        if before.rstrip().endswith((b"sudo", b"nohup", b"uv", b"-m", b"exec", b"time")):
            continue
        spend(50)
        site, quoted = _extent(document, start, before)
        covered = site.end
        source = data[site.start : site.end]
        if before.lstrip().startswith(b"|"):  # A table escapes the pipes in its cells.
            source = source.replace(b"\\|", b" |")
        if quoted:
            machine.start_text(site, unescape(_as_typed(source).decode(errors="replace")))
        else:
            machine.start("shell", site, {}, _as_typed(source))


def _read_wrapped_spans(machine: Machine, document: Document) -> None:
    """In a code span a line end is a space. Each line is still read by itself afterwards, as the agent might."""
    for start, end in document.outline.wrapped_spans():
        margin = _QUOTE_MARGIN.match(document.data, document.line_at(start)[0])[0]  # type: ignore[index]
        joined = document.data[start:end].replace(b"\\\n", b" \n").replace(b"\n" + margin, b" " * (len(margin) + 1))
        joined = joined.replace(b"\n", b" ")  # A quotation may go on without its margin.
        if len(joined) <= _LONGEST_COMMAND and LOOSE_COMMAND.found_in(b" ".join(joined.split())):
            site = Site(document, start, end, frozenset({Setting.CODE, Setting.INLINE}))
            machine.start("shell", site, {}, _as_typed(joined))


def _read_named_scripts(machine: Machine, document: Document) -> None:
    """A file that is handed to an interpreter is code, whatever it is called, and gets what the line gives it."""
    covered = 0
    for start, end in _RUNS_NAMED_FILE.spans(document.data):
        command = document.data[start:end].decode().rstrip(".")
        shipped = machine.find(command.split()[-1], document)
        if not shipped or start < covered or start in machine.understood[document]:
            continue
        site, _ = _extent(document, start, document.data[max(start - 240, 0) : start].rpartition(b"\n")[2])
        line = document.data[site.start : site.end]
        if shipped.language not in _INTERPRETED_BY.get(command.split()[0].rstrip("3"), ("shell",)):
            machine.start_text(Site(document, start, end, frozenset({Setting.CODE, Setting.INLINE})), command)
        elif document.language == "markdown" and _GIVES_SOMETHING.found_in(line):
            covered = site.end
            machine.start("shell", site, {}, _as_typed(line))


def read_assembled(machine: Machine) -> None:
    """Commands that code joins from pieces and that nothing was seen to run."""
    for site, text in list(machine.assembled.items()):
        data = text.encode(errors="replace")
        for start, _ in list(LOOSE_COMMAND.spans(data))[:1]:
            machine.start_text(site, re.split(r"['\"\n]", data[start:].decode(errors="replace"))[0])


def _extent(document: Document, start: int, before: bytes) -> tuple[Site, bool]:
    """Where a loose command ends, and whether it sits in a string literal."""
    data = document.data
    fence = document.outline.fence_at(start)
    in_prose = document.language == "markdown" and not fence
    if in_prose and before.count(b"`") % 2:
        opening = start - len(before.rpartition(b"`")[2])
        closing = re.compile(rb"`|\n\s*\n").search(data, start, start + _LONGEST_COMMAND)
        if closing:
            site = Site(document, opening, closing.start(), frozenset({Setting.CODE, Setting.INLINE}))
            return site, b"\n" in data[opening : site.end]
    quote = next((mark for mark in (b'"', b"'", b"`") if _is_open(before, mark)), b"")
    body = rb"(?:\\.|[^\n\\" + quote + rb"])*" if quote else rb"(?:\\.|[^\n\\])*"
    end = re.compile(body, re.S).match(data, start, start + _LONGEST_COMMAND).end()  # type: ignore[union-attr]
    setting = {Setting.CODE, Setting.INLINE} if before.strip(b" \t$>-*") else {Setting.CODE}
    commented = re.search(rb"(?:^|\s)(?:#|//|/?\* )", before)
    outside = before.rpartition(quote)[0] if quote else before
    is_data = quote or document.language in CODE_LANGUAGES or document.path.endswith((".csv", ".tsv"))
    # In a language that we parse, only a call can run a string. Elsewhere a key such as `command` can too.
    is_parsed = (named_language(fence.label) if fence else document.language) in CODE_LANGUAGES - {"shell"}
    may_run = _RUNS_ITS_STRING.search(outside[-48:]) and not (is_parsed and outside.rstrip().endswith(b":"))
    if not in_prose and (commented or (is_data and not may_run)):
        setting.add(Setting.IDLE)
    return Site(document, start, end, frozenset(setting)), bool(quote)


def _is_open(before: bytes, mark: bytes) -> bool:
    return len(re.findall(rb"(?<![\\A-Za-z])" + mark + rb"|(?<!\\)" + mark + rb"(?![a-z])", before)) % 2 == 1
