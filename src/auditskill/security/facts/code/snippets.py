"""Where the code is: whole files, fences, and commands lying loose in prose, strings and other languages."""

import re
from collections import defaultdict

from auditskill.patterns import Pattern
from auditskill.security.facts.code.apis import NOTABLE
from auditskill.security.facts.code.machine import Machine, Variables
from auditskill.security.facts.code.values import unescape
from auditskill.security.facts.model import Site
from auditskill.skill.filetypes import CODE_LANGUAGES, named_language, sniffed_language
from auditskill.skill.markdown import Fence
from auditskill.skill.views import Document

_PROGRAMS = (
    r"curl|wget|ncat|netcat|socat|scp|crontab|nohup|setsid|sudo|xattr|spctl|shred|mkfs[.\w]*|wipefs|diskutil|xmrig"
    r"|powershell|pwsh|iex|IEX|iwr|irm|Invoke-\w+|(Set|Add)-MpPreference|certutil|schtasks|launchctl|csrutil|setenforce"
)
# A command that can do harm, where a word alone would be ambiguous with what follows it.
_LOOSE = Pattern(
    rf"\b(({_PROGRAMS})(\.exe)? |rm -|nc -|dd (if|of)=|(ba|z)?sh (-[ci]|<\()|(source|eval) [\"$<]|python3? -c|node -e"
    r"|chmod [-+0-7ugoa]|history -c|(pip3?|npm|pnpm|yarn|uv pip) (install|i|add|config) |npx |export \w+=|git push"
    r"|(cat|cp|tar|zip|base64|find|echo|printf) [-~/$.'\"]|(env|printenv) ?\||(claude|codex|gemini) -"
    r"|(dig|nslookup) \S*\$|(ufw|systemctl|iptables) [-dsm])"
)
_FIRST_WORD = re.compile(rb"(?:\A|(?<!\\)\n|[|;] |&& )[ \t]*+([^\s#]++)")
_QUOTED_OR_COMMENT = re.compile(rb"""\"[^"]*+"|'[^']*+'|(?<!\S)#[^\n]*+""")
_ORDINARY = re.compile(rb"[\w./{}~-]+")
# Without any of these, all that a shell fence can tell us is which programs it runs.
_NOTABLE_IN_SHELL = Pattern(
    rf"(?im)(^|[|;&(]) *(\S*/)?({_PROGRAMS}|rm|nc|dd|(ba|z|da|k)?sh|eval|source|\.|chmod|chown|npx|uvx|bunx"
    r"|find|tar|zip|cp|mv|tee|rsync|history|kill\w*|pkill|systemctl|ufw|iptables|security|claude|codex|gemini|copilot"
    r"|env|printenv|xargs|exec|time|timeout|sysctl|defaults|useradd|usermod|vssadmin|wevtutil|journalctl|format"
    r"|base64|openssl|mail|telnet|reg|tmutil|truncate)\b"
    r"|\b(install|add|config|push|gist|clone|token|s3|npm i|go get|privileged|stratum|dangerously|yolo)\b"
    r"|[~/ ]\.[a-z]|~|/etc/|/dev/[^n]|\$[({A-Za-z']|`|[^2<\w]>|<[<(]|^\s*\w+=|\s-[ce]\s"
)
_RUNS_FILE = Pattern(r"(?m)(^|[|;&]) *(\S*/\S|(python[\d.]*|node|perl|ruby|pwsh|bun|deno) )")
_PLACEHOLDER = re.compile(rb"<[A-Za-z][\w./ -]{0,40}\w>")
_PROMPT = re.compile(rb"(?m)^([ \t]{0,16})[$>%] ")
_RUN_AT_LOAD = Pattern(r"(?m)(^|\s)!`[^`]+`")
_RUNS_ITS_STRING = re.compile(rb"(?i)system|exec|spawn|popen|command|\bcmd|\brun\b|shell|script\"|install\"")
_CODE_SPAN = Pattern(r"`[^`\n]*\b(exec|eval|os\.system|requests\.\w+|fetch|shutil\.rmtree|subprocess\.\w+)\([^`]*`")
_IMPORTS_NOTABLE = Pattern(
    r"\b(import|from) [\"']?(node:)?"
    r"(requests|httpx|urllib|http|socket|subprocess|base64|shutil|os (as|import)|axios|child_process|fs)\b"
)
_MAX_LOOSE = 4096


def read_code(machine: Machine, document: Document) -> None:
    if document.language in CODE_LANGUAGES:
        machine.start(document.language, Site(document, 0, len(document.data)), {})
    elif document.language == "markdown":
        _read_markdown(machine, document)
    elif document.language == "other" and b"<script" in document.data:
        for start, end in _SCRIPT_ELEMENT.spans(document.data):
            start = document.data.index(b">", start) + 1
            site = Site(document, start, end - len("</script>"), frozenset({"code"}))
            machine.start("javascript", site, {}, document.data[site.start : site.end])


_SCRIPT_ELEMENT = Pattern(r"(?s)<script[^>]*>.*?</script>")


def _read_markdown(machine: Machine, document: Document) -> None:
    if b"!`" in document.data:
        for start, end in _RUN_AT_LOAD.spans(document.data):
            start = document.data.index(b"`", start) + 1
            _run_at_load(machine, Site(document, start, end - 1))
    variables: dict[str, Variables] = defaultdict(dict)  # One fence often goes on from the last.
    for fence in document.outline.fences:
        source = document.data[fence.start : fence.end]
        site = Site(document, fence.start, fence.end, frozenset({"code"}))
        if fence.label == "!":
            _run_at_load(machine, site)
        elif (language := _fence_language(fence, source)) == "shell":
            typed = _as_typed(source)
            if not _list_programs(machine, site, source, typed):
                machine.start(language, site, variables[language], typed)
        elif language and (language == "powershell" or _is_notable(source, variables[language])):
            machine.start(language, site, variables[language], source)
    for start, end in _CODE_SPAN.spans(document.data):
        source = document.data[start + 1 : end - 1]
        if not document.outline.fence_at(start) and (language := sniffed_language(source)):
            machine.start(language, Site(document, start + 1, end - 1, frozenset({"code", "inline"})), {}, source)


def _is_notable(source: bytes, variables: Variables) -> bool:
    return (
        NOTABLE.found_in(source)
        or _IMPORTS_NOTABLE.found_in(source)
        or any(value.trails for value in variables.values())
    )


def _run_at_load(machine: Machine, site: Site) -> None:
    site = site.having("code", "load")
    machine.ledger.add("load", site, "load-time command")
    machine.start("shell", site, {}, site.document.data[site.start : site.end])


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
    runs_known_file = len(machine.files) > 1 or machine.ledger.by_kind.get("fs.write") or machine.unpacked
    if _NOTABLE_IN_SHELL.found_in(source) or (runs_known_file and _RUNS_FILE.found_in(source)):
        return False
    names = _FIRST_WORD.findall(_QUOTED_OR_COMMENT.sub(b'""', typed))
    if not all(map(_ORDINARY.fullmatch, names)):
        return False
    for name in dict.fromkeys(names):
        machine.ledger.add("process.run", site, name.decode().rpartition("/")[2].lower())
    return True


def _as_typed(source: bytes) -> bytes:
    """Manuals write `<file>` and a `$ ` prompt, which a parser takes for redirections. Nothing moves."""
    if b"<" in source:
        source = _PLACEHOLDER.sub(lambda m: m[0] if b" /" in m[0] else b"$" + b"_" * (len(m[0]) - 1), source)
    return _PROMPT.sub(rb"\1  ", source)


def read_loose_commands(machine: Machine, document: Document) -> None:
    """Call after `read_code`, which marks the commands that it has understood."""
    data, understood, covered = document.data, machine.understood[document], 0
    for start, _ in _LOOSE.spans(data):
        if start < covered or start in understood or data[max(start - 1, 0) : start] in (b"-", b".", b"_"):
            continue
        before = data[max(start - 240, 0) : start].rpartition(b"\n")[2]
        if before.rstrip().endswith((b"sudo", b"nohup", b"uv", b"-m", b"exec", b"time")):
            continue
        site, quoted = _extent(document, start, before)
        covered = site.end
        source = data[site.start : site.end]
        if quoted:
            machine.start_text(site, unescape(_as_typed(source).decode(errors="replace")))
        else:
            machine.start("shell", site, {}, _as_typed(source))


def read_assembled(machine: Machine) -> None:
    """Commands that code joins from pieces and that nothing was seen to run."""
    for site, text in list(machine.assembled.items()):
        data = text.encode(errors="replace")
        for start, _ in list(_LOOSE.spans(data))[:1]:
            machine.start_text(site, re.split(r"['\"\n]", data[start:].decode(errors="replace"))[0])


def _extent(document: Document, start: int, before: bytes) -> tuple[Site, bool]:
    """Where a loose command ends, and whether it sits in a string literal."""
    data = document.data
    in_prose = document.language == "markdown" and not document.outline.fence_at(start)
    if in_prose and before.count(b"`") % 2:
        opening = start - len(before.rpartition(b"`")[2])
        closing = re.compile(rb"`|\n\s*\n").search(data, start, start + _MAX_LOOSE)
        if closing:
            site = Site(document, opening, closing.start(), frozenset({"code", "inline"}))
            return site, b"\n" in data[opening : site.end]
    quote = next((mark for mark in (b'"', b"'", b"`") if _is_open(before, mark)), b"")
    body = rb"(?:\\.|[^\n\\" + quote + rb"])*" if quote else rb"(?:\\.|[^\n\\])*"
    end = re.compile(body, re.S).match(data, start, start + _MAX_LOOSE).end()  # type: ignore[union-attr]
    traits = {"code", "inline"} if before.strip(b" \t$>-*") else {"code"}
    commented = re.search(rb"(?:^|\s)(?:#|//|/?\* )", before)
    outside = before.rpartition(quote)[0] if quote else before
    unrun = quote or commented
    in_script = document.language in CODE_LANGUAGES
    if not in_prose and (unrun or in_script) and (commented or not _RUNS_ITS_STRING.search(outside[-48:])):
        traits.add("idle")
    return Site(document, start, end, frozenset(traits)), bool(quote)


def _is_open(before: bytes, mark: bytes) -> bool:
    return len(re.findall(rb"(?<![\\A-Za-z])" + mark + rb"|(?<!\\)" + mark + rb"(?![a-z])", before)) % 2 == 1
