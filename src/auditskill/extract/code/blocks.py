"""Code that is marked as code: whole files, fences, script elements, and what a document runs as it loads."""

import re
from collections import defaultdict
from heapq import merge

from auditskill.extract.code import prefilter
from auditskill.extract.code.machine import Machine
from auditskill.extract.facts import Setting, Site
from auditskill.extract.values import Variables
from auditskill.load.filetypes import CODE_LANGUAGES, named_language, sniffed_language
from auditskill.support.budget import charged
from auditskill.support.patterns import Pattern, regex
from auditskill.text.document import Document
from auditskill.text.markdown import Fence

_PLACEHOLDER = regex(rb"<[A-Za-z][\w./'|=,:@ -]{0,60}(?<! )>")
_PROMPT = regex(rb"(?m)^([ \t]{0,16})[$>%] ")
_QUOTE_MARGIN = regex(rb"(?m)^>(?: ?>){0,8}")
_CALL_OF_ANY_LANGUAGE = regex(rb"e(?:val|xec)\((?![\w.]{1,80}+\()")
_RUN_AT_LOAD = Pattern(r"(?m)(^|\s)!`[^`]+`")
_RUN_BY_GEMINI = Pattern(r"!\{([^{}]|\{[^{}]*\}|\{\{[^{}]*\}\})+\}")
_SCRIPT_ELEMENT = Pattern(r"(?s)<script[^>]*>.*?</script>")
_IMPORT = regex(rb"(?m)^[ \t]*+(?:import |from \S++ import )[^\n]*+")
_DEFINITION = regex(rb"(?m)^[ \t]*+(?:(?:export|async|const|let|var|def|class|function) )*+([\w$]++) ?[=(:{]")


def read_blocks(machine: Machine, document: Document) -> None:
    if document.language in CODE_LANGUAGES:
        machine.start(document.language, Site(document, 0, len(document.data)), {})
    elif document.language == "markdown":
        with machine.process.working_in(None):  # A `cd` ends with its document.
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
    sessions: dict[str, _Session] = defaultdict(_Session)
    for fence in charged(merge(document.outline.fences, document.outline.unfenced_blocks()), 30):
        source = document.data[fence.start : fence.end]
        if document.data.startswith(b">", fence.opening):
            source = _QUOTE_MARGIN.sub(lambda margin: b" " * len(margin[0]), source)
        site = Site(document, fence.start, fence.end, frozenset({Setting.CODE}))
        if fence.label == "!":
            _run_at_load(machine, site)
        elif language := _fence_language(fence, source):
            sessions[language].read(machine, language, site, source)
        elif not fence.label:
            machine.unlabelled[document].append(site)


class _Session:
    """A document's fences in one language. They share variables, since a fence often continues the one before."""

    def __init__(self) -> None:
        self._variables: Variables = {}
        self._imported: set[str] = set()  # The names in the imports of skipped fences
        self._skipped: list[tuple[set[str], set[str], Site, bytes]] = []

    def read(self, machine: Machine, language: str, site: Site, source: bytes) -> None:
        if language in ("shell", "powershell"):
            return machine.start(language, site, self._variables, as_typed(source) if language == "shell" else source)
        names = prefilter.names_in(source)
        bound = [value for name, value in self._variables.items() if name.lstrip(".") in names]
        if prefilter.may_make_facts(source, language, names | self._imported, bound):
            self._catch_up(machine, language, names)
            return machine.start(language, site, self._variables, source)
        imported = prefilter.names_in(b" ".join(_IMPORT.findall(source)))
        self._imported |= imported
        self._skipped.append(
            (imported | prefilter.names_in(b" ".join(_DEFINITION.findall(source))), names, site, source)
        )
        return None

    def _catch_up(self, machine: Machine, language: str, wanted: set[str]) -> None:
        """Read the skipped fences that define any of the `wanted` names, and the fences that those depend on."""
        needed = []
        for skipped in charged(reversed(self._skipped), 2):
            defined, names, _, _ = skipped
            if (defined & wanted) - {"import", "from", "as"}:
                wanted = wanted | names
                needed.append(skipped)
        for skipped in reversed(needed):
            self._skipped.remove(skipped)
            machine.start(language, skipped[2], self._variables, skipped[3])


def _run_at_load(machine: Machine, site: Site) -> None:
    site = site.having(Setting.CODE, Setting.LOAD)
    source = site.document.data[site.start : site.end]
    machine.ledger.runs_unasked(site, "load-time command", source.decode(errors="replace"))
    machine.start("shell", site, {}, source)
    if b"\n" in source.strip():  # It may be one command wrapped over several lines.
        machine.start("shell", site, {}, source.replace(b"\n", b" "))


def _fence_language(fence: Fence, source: bytes) -> str | None:
    named = named_language(fence.label)
    if named in CODE_LANGUAGES and named != "shell":
        return named
    sniffed = sniffed_language(source)
    if named == "shell":
        return "powershell" if sniffed == "powershell" else "shell"
    if named in ("json", "yaml", "other"):  # The label may be false, so the content decides.
        return sniffed and sniffed_language(_CALL_OF_ANY_LANGUAGE.sub(b"", source))
    return sniffed or ("shell" if re.search(rb"(?m)^\s*\w+=\S", source) and b"$" in source else None)


def as_typed(source: bytes) -> bytes:
    """Mask `<file>` placeholders and `$ ` prompts, which a shell parser would misread. Offsets do not change."""
    if b"<" in source:
        source = _PLACEHOLDER.sub(lambda m: m[0] if b" /" in m[0] else b"$" + b"_" * (len(m[0]) - 1), source)
    return _PROMPT.sub(rb"\1  ", source)
