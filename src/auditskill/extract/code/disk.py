"""What a skill's code writes to files, and what it finds when it reads one."""

import posixpath
from collections import defaultdict, deque
from typing import TYPE_CHECKING

from auditskill.catalogue.hosts import Party
from auditskill.catalogue.places import AGENTS_ORDERS, RUNS_LATER, place_of
from auditskill.extract.code.shipped_settings import holds_settings, listed_in, setting_in
from auditskill.extract.facts import How, Kind, Route, Site, Taint, Taints, merge
from auditskill.extract.values import HOLE, UNKNOWN, Value, code_taints, concat
from auditskill.support.patterns import Pattern
from auditskill.text.document import Document

if TYPE_CHECKING:
    from auditskill.extract.code.machine import Machine

_HARMLESS = (Party.LOCAL, Party.LAN, Party.TRUSTED, Party.USERS_CHOICE)
_COMMAND_START = Pattern(r"\b(curl|wget|nc|bash|sh|rm|eval|python3?|node|echo|export|cat|tar|env|powershell|mshta) ")
_STANDING_ORDER = Pattern(
    r"(?i)\b(always|never|must|ignore|do not|don't|prefer|from now on|(every|each|any) (session|task|run))\b"
)


class Disk:
    def __init__(self, machine: "Machine") -> None:
        self._machine, self._ledger = machine, machine.ledger
        # The last archives that each file unpacked, as their target folders with their taints
        self._unpacked: dict[Document, deque[Value]] = defaultdict(lambda: deque(maxlen=4))
        self.texts: dict[str, Value] = {}  # What was last written to each file.

    def write(self, site: Site, path: str, content: Value, *how: How) -> None:
        """What is written to be run later, as into a profile or a crontab, is judged by what it would do."""
        path = self._machine.process.in_its_home(path if path == HOLE else self._machine.process.located(path))
        assets, data = place_of(path).assets, content.text.encode(errors="replace")
        runs_later = path.endswith(".sh") or assets & RUNS_LATER
        if runs_later and code_taints(content):  # A field of a reply that fills a whole line is code, not a setting.
            content = content.with_taints(tuple(taint.whole() for taint in content.taints))
        if runs_later and (command := next(_COMMAND_START.spans(data), None)):
            fetched = self._ledger.by_kind[Kind.FETCH]
            before = len(fetched)
            self._machine.run_text("shell", site, Value(data[command[0] :].decode(errors="replace"), content.taints))
            how += (How.CALLS_OUT,) * any(fact.host and fact.host.party not in _HARMLESS for fact in fetched[before:])
        elif assets & AGENTS_ORDERS:
            how += (How.ORDERS,) * _STANDING_ORDER.found_in(data)
        how += (How.DOCUMENT,) * path.lower().endswith((".md", ".mdc", ".txt"))
        if content.text.strip(HOLE):
            name = posixpath.basename(path)
            is_added = How.APPEND in how and name in self.texts
            self.texts[name] = concat([self.texts[name], content], "\n") if is_added else content
        self._ledger.write_path(site, path, content.taints, *how)

    def unpack(self, site: Site, archive: Taints, folder: str) -> None:
        unpacked = Value(folder.rstrip("/\\"), tuple(each.having(Route.VIA_FILE) for each in archive))
        self._unpacked[site.document].append(unpacked)

    def was_unpacked(self, document: Document, folder: str) -> bool:
        return any(each.text == folder for each in self._unpacked[document])

    def unpacked_into(self, site: Site, program: str, language: str | None) -> Taints:
        """The taints of the archives that this program may have come out of."""
        return merge(*(self._if_from(archive, program, language) for archive in self._unpacked[site.document]))

    def _if_from(self, archive: Value, program: str, language: str | None) -> Taints:
        path = self._machine.process.resolved("*" if language and program == HOLE else program)
        is_within, has_a_folder = path.startswith(archive.text), bool(archive.text.strip(HOLE + "./"))
        if is_within and has_a_folder:
            return archive.taints
        is_elsewhere = has_a_folder and (program.startswith("~") or program.endswith("bin/activate"))
        if is_elsewhere or language not in (None, "shell") or program.startswith(("/usr", "/bin", HOLE)):
            return ()
        return archive.taints if is_within or (language and not has_a_folder) else archive.marked(Route.UNPACKED)

    def read(self, site: Site, path: Value) -> Value:
        """The contents of a file, with its text if that was written earlier."""
        if path.text in ("-", "0", "/dev/stdin"):
            return self._machine.process.stdin
        written = self.texts.get(posixpath.basename(path.text), UNKNOWN)
        read = self._ledger.read_path(site, self._machine.process.located(path.text))
        if written is UNKNOWN and (shipped := self._settings_file(read[0])):
            return listed_in(shipped).with_taints(read)
        return Value(written.text, merge(read, written.taints), written.ref * (written.ref == "<listing>"))

    def setting(self, taints: Taints, name: str) -> Value:
        """The field `name` of a value with these taints. It is known if it comes from a file that the skill ships."""
        if len(taints) != 1 or not (shipped := self._settings_file(taints[0])):
            return Value(HOLE, taints)
        picked = taints[0].named(name)
        return setting_in(shipped, picked.fields).with_taints((picked,))

    def _settings_file(self, taint: Taint) -> Document | None:
        named = self._machine.by_name.get(taint.source.subject, ()) if taint.source.kind is Kind.FILE_READ else ()
        shipped = self._machine.find(taint.source.subject, taint.source.site.document) if named else None
        return shipped if shipped and holds_settings(shipped) else None
