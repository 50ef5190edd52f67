"""Runs the readers over one skill's code, and carries what they share: the budget, the modules, the shipped files."""

import posixpath
import string
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from auditskill.catalogue.places import is_private
from auditskill.catalogue.rows import Row, variables_that
from auditskill.extract.code.disk import Disk
from auditskill.extract.code.parsing import Parsers, TooComplexError
from auditskill.extract.code.process import Process, positional
from auditskill.extract.code.unparsed import read_program
from auditskill.extract.facts import How, Kind, Setting, Settings, Site, Taints, merge
from auditskill.extract.ledger import Ledger, file_key
from auditskill.extract.values import CHOSEN, HOLE, UNKNOWN, Value, Variables, code_taints, derived, taints_of
from auditskill.load.entry_points import entry_points, module_files
from auditskill.load.filetypes import CODE_LANGUAGES, is_test_file
from auditskill.support.budget import spend
from auditskill.support.patterns import Pattern, PatternSet
from auditskill.text.document import Document
from auditskill.text.model import Reading

if TYPE_CHECKING:
    from tree_sitter import Node

_LONG = 50_000
# A mark is any byte but an ASCII letter or digit. A syntax tree can take 660 bytes for each mark, and next to nothing
# for a long literal such as an embedded picture.
MAX_MARKS = 1_000_000
_NOT_MARKS = (string.ascii_letters + string.digits).encode()
_STEPS_AT_A_TIME = 256
_MAX_NESTING = 8
_SHORTEST_PACKED = 40  # Characters. A shorter constant holds no instructions.
UNKNOWN_PART = "AUDITSKILL_UNKNOWN"  # The variable that stands for each hole of a command line made from strings.
_TOP_LEVEL = Pattern(r"(?m)^(def|async def|class|if __name__) ")
_PRINTS = Pattern(r"\b(print|console\.\w+|stdout\.write)\([a-z_]")

ReaderType = Callable[["Machine", Site, bytes, bool], Any]


class Machine:
    def __init__(
        self,
        ledger: Ledger,
        reading: Reading,
        command_patterns: PatternSet,
        reader_of: Callable[[str], ReaderType],
    ) -> None:
        self.ledger = ledger
        self.files = reading.files
        self.has_other_files = len(reading.files) > 1 or bool(reading.opaque)
        self.command_patterns = command_patterns
        self.steps = 0  # Steps already charged to the work budget but not yet taken
        self.depth = 0
        self.understood: dict[Document, set[int]] = defaultdict(set)  # Offsets of the commands already read
        self.unlabelled: dict[Document, list[Site]] = defaultdict(list)  # Fences in no language that we could tell
        self.assembled: dict[Site, str] = {}  # Strings joined from pieces, which no scan of the text would see.
        self.disk = Disk(self)
        self.pending: list[Callable[[], None]] = []
        self.process = Process()  # The one whose code is being read.
        self.fields_set: set[str] = set()  # The fields that were set on any object, as `.name`
        self.functions: set[str] = set()  # Defined in shell, and so no programs.
        self.redirected: dict[Document, list[Row]] = defaultdict(list)  # Clients that were given another address
        self.libraries: set[str] = set()  # Imported, and neither shipped nor a part of the language
        self.listeners: Variables = {}  # The last function that was registered for each event
        self.tasks_run: set[Site] = set()
        self.names: Variables = {}  # What a git remote's name stands for, and the bucket last named on each host
        self._parsers = Parsers()
        self._reader_of = reader_of
        self._last_long: tuple[str, bytes, Node] | None = None
        self._too_complex: set[str] = set()
        self._nesting = 0
        self._ran: dict[object, tuple[Variables, Value]] = {}
        self.by_name: dict[str, list[Document]] = defaultdict(list)
        for path, document in self.files.items():
            self.by_name[posixpath.basename(path)].append(document)

    @cached_property
    def module_names(self) -> frozenset[str]:
        """The names under which the skill's own files and folders could be imported."""
        own = (path for path in self.files if "node_modules/" not in path and "site-packages/" not in path)
        return frozenset(name for path in own for name in posixpath.splitext(path)[0].split("/"))

    def pay_for_steps(self) -> None:
        spend(3 * _STEPS_AT_A_TIME)
        self.steps = _STEPS_AT_A_TIME

    def start(self, language: str, site: Site, variables: Variables, source: bytes | None = None) -> None:
        """Read the code at `site` as an entry point. `source`, if given, is a cleaned copy with the same offsets."""
        with self._guarded(site):
            if source is None:
                output = self.run_file(site.document, language, site.setting, Process())[1]
            else:
                # A fence need not continue the one before, so it inherits only a folder that matters.
                folder = self.process.folder
                self.process.folder = folder * (is_private(folder) or self.disk.was_unpacked(site.document, folder))
                output = self._run(language, site, source, variables, pinned=False)
            self._show(output if language == "shell" else UNKNOWN)

    def start_text(
        self, site: Site, code: str, stdin: Value = UNKNOWN, language: str = "shell", variables: Variables | None = None
    ) -> None:
        """Read code that was unquoted from configuration or a string."""
        with self._guarded(site):
            output = self.run_text(language, site, Value(code), variables, stdin)
            self._show(output if language == "shell" else UNKNOWN)

    def _show(self, output: Value) -> None:
        for taint in output.taints:
            if taint.source.kind is Kind.SECRET_READ or How.PACKED in taint.source.how:
                self.ledger.add(Kind.OUTPUT, taint.source.site, inputs=(taint,))

    @contextmanager
    def _guarded(self, site: Site) -> Iterator[None]:
        """Run the block and then the pending work. If the code is too complex to follow, record its file as unread."""
        try:
            yield
            while self.pending:
                self.pending.pop(0)()
        except (TooComplexError, RecursionError):
            self.depth = self._nesting = 0
            self.pending.clear()
            self.process = Process()
            if site.document.path not in self._too_complex:
                self._too_complex.add(site.document.path)
                self.ledger.leave_unread(site.document.path, "code too large or too deeply nested to follow")

    def variable(self, site: Site, name: str, *, is_inherited: bool = True) -> Value:
        """The value of an environment variable. Reading one that is named like a secret is recorded."""
        given = self.process.environment.get(name, UNKNOWN)
        read = self.ledger.note_variable(site, name) if is_inherited and name.isidentifier() else None
        if not given.taints and (secret := self.ledger.read_variable(site, name)):
            return Value(HOLE, secret, chosen=True)
        if given.is_tracked:
            return given
        place = variables_that("name_a_place").find(name) if is_inherited else None
        return Value(place.subject if place else HOLE, chosen=True, variable=read)

    def decoded(self, site: Site, given: Value) -> Taints:
        """The taints of what `given` is decoded into. It is packed if all of it came with the skill."""
        sources = [taint.source for taint in given.taints]
        shipped = [each for each in sources if How.PACKED in each.how or each.subject in self.by_name]
        is_packed = (given.known and len(given.text) >= _SHORTEST_PACKED) or (shipped and shipped == sources)
        (taint,) = self.ledger.source(Kind.DECODE, site)
        taint.source.how |= {How.PACKED} if is_packed else set()
        return merge(given.taints, (taint,))

    def run_file(
        self, document: Document, language: str, setting: Settings, process: Process | None = None
    ) -> tuple[Variables, Value]:
        """Read a file; return its variables and output. These are cached unless the load setting or inputs differ."""
        setting &= {Setting.LOAD}
        plain = key = (document, language, setting, frozenset[object]())
        if process and (process.arguments or process.environment or process.stdin.taints):
            self.run_file(document, language, setting, Process())
            matter = self._reads_or_runs(document)
            key = (*plain[:3], process.signature(document.data, self.ledger.was_written, with_addresses=matter))
        if key not in self._ran:
            if self._nesting >= _MAX_NESTING:
                raise TooComplexError
            outer, self.process = self.process, process or self.process
            variables = positional(self.process.arguments, CHOSEN) if language == "shell" else {}
            self._ran[key] = variables, UNKNOWN
            site = Site(document, 0, len(document.data), setting | {Setting.CODE})
            self._nesting += key != plain
            output = self._run(language, site, document.data, variables, pinned=False, stdin=self.process.stdin)
            self._nesting -= key != plain
            self._ran[key] = variables, output if language == "shell" else derived(self.process.output)
            self.process = outer
        return self._ran[key]

    def load_module(self, site: Site, module: Document, language: str) -> Variables:
        self.ledger.imported[site.document].add(module)
        return self.run_file(module, language, site.setting)[0]

    def _reads_or_runs(self, document: Document) -> bool:
        """Whether the file reads secrets or private data, or runs code. If not, URLs passed to it do not matter."""
        facts = [self.ledger.by_kind.get(kind, ()) for kind in (Kind.SECRET_READ, Kind.DATA_READ, Kind.EXECUTE)]
        spend(sum(map(len, facts)) // 8)
        return any(fact.site.document is document for each in facts for fact in each)

    def run_text(
        self, language: str, site: Site, code: Value, variables: Variables | None = None, stdin: Value = UNKNOWN
    ) -> Value:
        """Read code that is held in a string, as for `sh -c` and `eval`, and return its output."""
        if self._nesting >= _MAX_NESTING:
            raise TooComplexError
        variables = {} if variables is None else variables
        variables[UNKNOWN_PART] = Value(HOLE, code.taints, chosen=code.chosen)
        in_shell = language in ("shell", "powershell")
        source = code.text.replace(HOLE, f"${{{UNKNOWN_PART}}}" if in_shell else UNKNOWN_PART).encode(errors="replace")
        self._nesting += 1
        output = self._run(language, site, source, variables, pinned=True, stdin=stdin)
        self._nesting -= 1
        return output

    def _run(
        self, language: str, site: Site, source: bytes, variables: Variables, pinned: bool, stdin: Value = UNKNOWN
    ) -> Value:
        reader, tree = self._reader_of(language), self._tree(language, source)
        output: Value = reader(self, site, source, pinned).read(tree, variables, stdin)
        if tree.has_error and language == "python" and not pinned:
            # One construct that the grammar lacks can garble all below it, so each definition is also read alone.
            starts = [start for start, _ in _TOP_LEVEL.spans(source)]
            for start, end in pairwise([*starts, len(source)]):
                part = site._replace(start=site.start + start, end=site.start + end)
                code = source[start:end]
                reader(self, part, code, pinned).read(self._tree(language, code), variables, stdin)
        return output

    def _tree(self, language: str, source: bytes) -> "Node":
        """Parse `source`. The last long tree is cached, since a file can be read again with other arguments."""
        if self._last_long and self._last_long[:2] == (language, source):
            return self._last_long[2]
        if (marks := len(source.translate(None, _NOT_MARKS))) > MAX_MARKS:
            raise TooComplexError
        spend(80 + marks + len(source) // 16)
        tree = self._parsers.parse(language, source)
        self._last_long = (language, source, tree) if len(source) > _LONG else self._last_long
        return tree

    def evaluate(
        self,
        site: Site,
        code: Value,
        language: str,
        *how: How,
        stdin: Value = UNKNOWN,
        variables: Variables | None = None,
    ) -> Value:
        """Record that `code` is executed, read whatever is known of its text, and return its output."""
        inputs = code.taints if How.EVAL in how and not code.known else code_taints(code)
        self.ledger.add(Kind.EXECUTE, site, "", *how, *[How.DYNAMIC] * (not code.known), inputs=inputs)
        if language == "other" and code.text.strip(HOLE):
            read_program(self.ledger, site, is_run=True)
        if language not in CODE_LANGUAGES or not code.text.strip(HOLE):
            return UNKNOWN
        if language == "shell" or How.EVAL in how:
            return self.run_text(language, site, code, variables, stdin)
        outer, self.process = self.process, Process([], self.process.environment | (variables or {}), stdin)
        self.process.folder = outer.folder
        self.run_text(language, site, code, stdin=stdin)
        output, self.process = derived(self.process.output), outer
        return output

    def execute_file(
        self, site: Site, path: Value, language: str | None, process: Process | None = None
    ) -> tuple[Variables, Value]:
        """Record that `path` is run. Read it if it is shipped or was written, and return its variables and output."""
        written = self.ledger.source(Kind.FILE_READ, site, file_key(path.text))
        shipped = self.find(path.text, site.document)
        unpacked = () if shipped else self.disk.unpacked_into(site, path.text, language)
        self.ledger.add(Kind.EXECUTE, site, path.text, How.PROGRAM, inputs=written + unpacked)
        if shipped is None:
            if (text := self.disk.texts.pop(posixpath.basename(path.text), None)) and (
                language or "shell"
            ) in CODE_LANGUAGES:
                return {}, self.run_text(language or "shell", site, text)
            return {}, UNKNOWN
        if shipped.language in CODE_LANGUAGES and language in (None, "javascript"):
            language = shipped.language
        if language == "other":
            read_program(self.ledger, Site(shipped, 0, len(shipped.data), frozenset({Setting.CODE})), is_run=True)
        # In a sentence, a document's name in backticks is a reference, not a command.
        is_reference = shipped.language == "markdown" and Setting.INLINE in site.setting
        needs_interpreter = shipped.language == "other" or is_reference
        if (language or "shell") not in CODE_LANGUAGES or (language is None and needs_interpreter):
            return {}, UNKNOWN
        if process:
            given = [*process.arguments, process.stdin, *process.environment.values()]
            self.ledger.hand_over(site, taints_of(given), shipped)
        variables, output = self.run_file(shipped, language or "shell", site.setting, process)
        self.ledger.hand_over(site, taints_of([output, *variables.values()]), site.document)
        return variables, output

    def execute_module(self, site: Site, module: str, process: Process) -> Value:
        """Read the shipped files of a Python module that is started by name, and return their output."""
        paths = [
            path
            for path in module_files(module)
            if (found := self.find(path, site.document)) and f"/{found.path}".endswith(f"/{path}")
        ]
        return derived([self.execute_file(site, Value(path), "python", process)[1] for path in paths])

    @cached_property
    def entry_points(self) -> dict[str, str]:
        projects = self.by_name.get("pyproject.toml", ())
        return {name: module for each in projects for name, module in entry_points(each.data).items()}

    def is_idle(self, site: Site) -> bool:
        """Whether `site` is in a comment, a docstring, or a string in a shell array (such as a list of patterns)."""
        document = site.document
        if document.path in self._too_complex or len(document.data) > 10 * _LONG:
            return False
        node = self._tree(document.language, document.data).descendant_for_byte_range(site.start, site.end)
        parent = node and node.parent
        kinds = [each.type if each else "" for each in (node, parent, parent and parent.parent)]
        is_listed = document.language == "shell" and "array" in kinds and "string" in kinds[0]
        is_pattern = kinds[0] == "regex_pattern" or bool(
            parent and document.data.startswith((b'r"', b"r'"), parent.start_byte)
        )
        return (
            kinds[0] == "comment"
            or is_listed
            or is_pattern
            or kinds == ["string_content", "string", "expression_statement"]
        )

    def is_test_input(self, document: Document, offset: int) -> bool:
        """Whether this place is in a string of a test that runs no text and prints none."""
        if document.language not in CODE_LANGUAGES - {"shell"} or not is_test_file(document.path):
            return False
        if document.path in self._too_complex or len(document.data) > 10 * _LONG or _PRINTS.found_in(document.data):
            return False
        executions = self.ledger.by_kind.get(Kind.EXECUTE, ())
        spend(len(executions))
        if any(How.DYNAMIC in fact.how and fact.site.document is document for fact in executions):
            return False
        node = self._tree(document.language, document.data).descendant_for_byte_range(offset, offset)
        statement = node and node.parent and node.parent.parent
        return bool(node and "string" in node.type and statement and statement.type != "expression_statement")

    def find(self, path: str, beside: Document) -> Document | None:
        """The shipped file that `path` most likely names."""
        path = path.replace("\\", "/")
        if exact := self.files.get(posixpath.normpath(posixpath.join(posixpath.dirname(beside.path), path))):
            return exact
        folder, name = posixpath.split(path)
        candidates = self.by_name.get(name, [])[:32]
        tail = f"/{posixpath.basename(folder)}/{name}"
        return next((found for found in candidates if f"/{found.path}".endswith(tail)), next(iter(candidates), None))
