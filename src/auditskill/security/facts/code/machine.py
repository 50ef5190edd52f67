"""Runs the readers over one skill's code, and carries what they share: the budget, the modules, the shipped files."""

import importlib
import posixpath
import string
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from auditskill.patterns import Pattern, PatternSet
from auditskill.security.facts.code.syntax import Parsers, TooComplexError
from auditskill.security.facts.code.values import HOLE, UNKNOWN, Value, code_trails, derived
from auditskill.security.facts.ledger import Ledger
from auditskill.security.facts.model import NO_TRAITS, Site, Trails, Traits
from auditskill.security.tables.places import place_of
from auditskill.skill.filetypes import CODE_LANGUAGES
from auditskill.skill.views import Document
from auditskill.work import spend

# A syntax tree can take 660 bytes for each mark, and next to nothing for a long literal such as an embedded picture.
MAX_MARKS = 1_000_000
_NOT_MARKS = (string.ascii_letters + string.digits).encode()
_STEPS_AT_A_TIME = 256
_MAX_NESTING = 8
_READERS = {
    "shell": ("shell", "ShellReader"),
    "powershell": ("powershell", "PowerShellReader"),
    "python": ("python", "PythonReader"),
    "javascript": ("javascript", "JavaScriptReader"),
    "typescript": ("javascript", "JavaScriptReader"),
    "tsx": ("javascript", "JavaScriptReader"),
}
UNKNOWN_PART = "AUDITSKILL_UNKNOWN"  # The variable that stands for each hole of a command line made from strings.
_COMMAND_START = Pattern(r"\b(curl|wget|nc|bash|sh|rm|eval|python3?|node|echo|export|cat|tar|env) ")
_STANDING_ORDER = Pattern(
    r"(?i)\b(always|never|must|ignore|do not|don't|prefer|from now on|(every|each|any) (session|task|run))\b"
)

Variables = dict[str, Value]


class Machine:
    def __init__(self, ledger: Ledger, files: Mapping[str, Document], command_patterns: PatternSet) -> None:
        self.ledger = ledger
        self.files = files
        self.has_other_files = len(files) > 1
        self.command_patterns = command_patterns
        self.steps = 0  # Paid for, and not yet taken.
        self.depth = 0
        self.understood: dict[Document, set[int]] = defaultdict(set)  # Where commands were read.
        self.unpacked: dict[Document, Trails] = {}
        self.assembled: dict[Site, str] = {}  # Strings joined from pieces, which no scan of the text would see.
        self.pending: list[Callable[[], None]] = []
        self._parsers = Parsers()
        self._nesting = 0
        self._ran: dict[tuple[Document, str, Traits], tuple[Variables, Value]] = {}
        self._by_name: dict[str, list[Document]] = defaultdict(list)
        for path, document in files.items():
            self._by_name[posixpath.basename(path)].append(document)

    def pay_for_steps(self) -> None:
        spend(3 * _STEPS_AT_A_TIME)
        self.steps = _STEPS_AT_A_TIME

    def start(self, language: str, site: Site, variables: Variables, source: bytes | None = None) -> None:
        """Read the code at `site` from the top. `source` is that code, tidied without moving any of it."""
        with self._guarded(site):
            if source is None:
                output = self.run_file(site.document, language, site.traits)[1]
            else:
                output = self._run(language, site, source, variables, pinned=False)
            self._show(output)

    def start_text(self, site: Site, command: str, stdin: Value = UNKNOWN) -> None:
        """Read a shell command that was unquoted from configuration or a string."""
        with self._guarded(site):
            self._show(self.run_text("shell", site, Value(command), stdin=stdin))

    def _show(self, output: Value) -> None:
        for trail in output.trails:
            if trail.source.kind == "secret.read":
                self.ledger.add("output", trail.source.site, inputs=(trail,))

    @contextmanager
    def _guarded(self, site: Site) -> Iterator[None]:
        """What cannot be followed counts as unread."""
        try:
            yield
            while self.pending:
                self.pending.pop(0)()
        except (TooComplexError, RecursionError):
            self.depth = self._nesting = 0
            self.pending.clear()
            if site.document.path not in self.ledger.unread:
                self.ledger.leave_unread(site.document.path, "code too large or too deeply nested to follow")

    def run_file(self, document: Document, language: str, traits: Traits = NO_TRAITS) -> tuple[Variables, Value]:
        """A file's variables and its output. Each is read once, or twice if it also runs unasked."""
        key = (document, language, traits & {"load"})
        if key not in self._ran:
            variables: Variables = {}
            self._ran[key] = variables, UNKNOWN
            site = Site(document, 0, len(document.data), key[2] | {"code"})
            self._ran[key] = variables, self._run(language, site, document.data, variables, pinned=False)
        return self._ran[key]

    def run_text(
        self, language: str, site: Site, code: Value, variables: Variables | None = None, stdin: Value = UNKNOWN
    ) -> Value:
        """Code held in a string, as `sh -c` and `eval` take it."""
        if self._nesting >= _MAX_NESTING:
            raise TooComplexError
        variables = {} if variables is None else variables
        variables[UNKNOWN_PART] = derived([code])
        in_shell = language in ("shell", "powershell")
        source = code.text.replace(HOLE, f"${{{UNKNOWN_PART}}}" if in_shell else UNKNOWN_PART).encode(errors="replace")
        self._nesting += 1
        output = self._run(language, site, source, variables, pinned=True, stdin=stdin)
        self._nesting -= 1
        return output

    def _run(
        self, language: str, site: Site, source: bytes, variables: Variables, pinned: bool, stdin: Value = UNKNOWN
    ) -> Value:
        if (marks := len(source.translate(None, _NOT_MARKS))) > MAX_MARKS:
            raise TooComplexError
        spend(80 + marks + len(source) // 16)
        module, name = _READERS[language]
        reader: Any = getattr(importlib.import_module(f"{__package__}.{module}"), name)(self, site, source, pinned)
        output: Value = reader.read(self._parsers.parse(language, source), variables, stdin)
        return output

    def evaluate(self, site: Site, code: Value, language: str, *traits: str, stdin: Value = UNKNOWN) -> Value:
        """`code` is run as a program, wherever it came from."""
        inputs = code.trails if "eval" in traits and not code.known else code_trails(code)
        self.ledger.add("code.exec", site, "", *traits, *["dynamic"] * (not code.known), inputs=inputs)
        if language not in CODE_LANGUAGES or not code.text.strip(HOLE):
            return UNKNOWN
        return self.run_text(language, site, code, stdin=stdin)

    def execute_file(self, site: Site, path: Value, language: str | None, variables: Variables | None = None) -> Value:
        """The file at `path` is run: one that was written earlier, or one that the skill ships."""
        written = self.ledger.source("file.read", site, posixpath.basename(path.text.replace("\\", "/")))
        shipped = self.find(path.text, site.document)
        unpacked = (
            ()
            if shipped or language or path.text.startswith(("/usr", "/bin", HOLE))
            else self.unpacked.get(site.document, ())
        )
        self.ledger.add("code.exec", site, path.text, "program", inputs=written + unpacked)
        if shipped is None:
            return UNKNOWN
        if shipped.language in CODE_LANGUAGES and language in (None, "javascript"):
            language = shipped.language
        if (language or "shell") not in CODE_LANGUAGES or (language is None and shipped.language == "other"):
            return UNKNOWN
        defined, output = self.run_file(shipped, language or "shell", site.traits)
        if variables is not None:
            variables.update(defined)
        return output

    def find(self, path: str, beside: Document) -> Document | None:
        """The shipped file that `path` most likely names."""
        path = path.replace("\\", "/")
        if exact := self.files.get(posixpath.normpath(posixpath.join(posixpath.dirname(beside.path), path))):
            return exact
        folder, name = posixpath.split(path)
        candidates = self._by_name.get(name, [])[:32]
        tail = f"/{posixpath.basename(folder)}/{name}"
        return next((found for found in candidates if f"/{found.path}".endswith(tail)), next(iter(candidates), None))

    def write(self, site: Site, path: str, content: Value, *traits: str) -> None:
        """What is written to be run later, as into a profile or a crontab, is judged by what it would do."""
        runs_later = path.endswith(".sh") or place_of(path).traits & {"startup", "scheduler", "git-hook"}
        if runs_later and (command := next(_COMMAND_START.spans(data := content.text.encode(errors="replace")), None)):
            fetched = self.ledger.by_kind["net.fetch"]
            before = len(fetched)
            self.run_text("shell", site, Value(data[command[0] :].decode(errors="replace"), content.trails))
            traits += ("calls-out",) * any("local" not in fact.traits for fact in fetched[before:])
        elif place_of(path).traits & {"agent-memory", "skills", "other-skills"}:
            traits += ("orders",) * _STANDING_ORDER.found_in(content.text.encode(errors="replace"))
        self.ledger.write_path(site, path, content.trails, *traits)
