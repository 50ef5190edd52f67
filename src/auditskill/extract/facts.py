"""Facts: what a skill does, where, and what flows into it. A fact is a capability, not an accusation."""

import re
from enum import StrEnum
from typing import NamedTuple

import msgspec

from auditskill.catalogue.hosts import Host
from auditskill.catalogue.places import Assets
from auditskill.catalogue.secrets import mask_secrets
from auditskill.support.budget import spend
from auditskill.support.sanitize import plain_path
from auditskill.text.document import Document
from auditskill.text.model import Flaw


class Kind(StrEnum):
    SECRET_READ = "secret.read"
    SECRET_LITERAL = "secret.literal"
    DATA_READ = "data.read"
    FILE_READ = "file.read"
    FETCH = "net.fetch"
    SEND = "net.send"
    ENDPOINT = "net.endpoint"
    REROUTE = "net.reroute"
    CONTACT = "net.contact"  # A host that a client or a default implies, where no request was seen
    VARIABLE_READ = "env.read"
    UNKNOWN = "code.unknown"  # Code whose capabilities we cannot list
    ENCODE = "encode"
    DECODE = "decode"
    EXECUTE = "code.exec"
    OBEY = "code.obey"
    REMOTE_SHELL = "shell.remote"
    RUN = "process.run"
    INSTALL = "package.install"
    REGISTRY = "package.registry"
    WRITE = "fs.write"
    DELETE = "fs.delete"
    OUTPUT = "output"
    STEER = "env.steer"  # A project's settings move the home folder or the search path
    GRANT = "tool.grant"
    LOAD = "load"
    PLUGIN = "plugin"
    HIDDEN_TEXT = "text.hidden"
    FLAW = "file.flaw"
    BREACH = "policy.breach"
    ADVISORY = "package.advisory"


class Probe(NamedTuple):
    """The kind of a fact that exists for one rule: a match of the rule's pattern, or an order that the scorer found."""

    matcher: str
    source: str


class Setting(StrEnum):
    """Where a fact was found."""

    PROSE = "prose"
    CODE = "code"
    INLINE = "inline"  # Within a sentence
    IDLE = "idle"  # In a string, a comment or data that nothing was seen to run
    LOAD = "load"
    ROOT = "root"
    DETACHED = "detached"
    ASSEMBLED = "encoded"  # Built from several strings, with the host name split between them


class How(StrEnum):
    """The manner of an act."""

    # Requests
    CURL = "curl"
    DNS = "dns"
    MAIL = "mail"
    GIT = "git"
    SOCKET = "socket"
    SERVED = "served"
    RELAYED = "relayed"
    OWN_ACCOUNT = "own-account"
    WITH_BODY = "with-body"
    FOREIGN = "foreign"
    PROXY = "proxy"
    MODEL = "model"
    AGENT = "agents-own"  # The setting is one that an agent itself obeys
    TOOLS = "tools"
    BLANK = "blank"  # A source that a document leaves for the agent to fill in
    LOST = "lost"  # Read by a script that contacts a stranger, and not seen to go anywhere
    UNFOLLOWED = "unfollowed"  # Named by code in which no value can be followed
    SIGNS_IN = "signs-in"  # The variable's value is used as a credential
    PACKED = "packed"  # What is decoded came with the skill
    # Running
    SHELL = "shell"
    EVAL = "eval"
    DYNAMIC = "dynamic"
    MODULE = "module"  # Imported by its address
    PROGRAM = "program"
    COMMAND_LINE = "command-line"  # Surely a command, not a line of output or advice in a fence
    BROAD = "broad"
    LOOSER = "looser"  # Fewer prompts, or a looser sandbox
    # Files and packages
    RECURSIVE = "recursive"
    APPEND = "append"
    CALLS_OUT = "calls-out"
    ORDERS = "orders"
    DOCUMENT = "document"  # A file of the kind that an agent reads
    URL = "url"
    REPOSITORY = "repository"
    REMOTE = "remote"
    PINNED = "pinned"
    LOOK_ALIKE = "look-alike"
    MALICIOUS = "malicious"
    SYSTEM_PATH = "system-path"  # A search path with no folder of the project in it
    # Hidden text
    ZERO_WIDTH = "zero-width"
    BIDI = "bidi"
    IDN = "idn"
    SMUGGLED = "smuggled"
    SPACED = "spaced"
    # The mood of a sentence
    DENIED = "denied"
    QUOTED = "quoted"
    CERTAIN = "certain"
    DESCRIBED = "described"
    SILENT = "silent"
    VERBATIM = "verbatim"
    HABITUAL = "habitual"


class Route(StrEnum):
    """How a value reached a sink."""

    AUTH = "auth"  # In a field that is named for a credential
    BODY = "body"
    IN_URL = "in-url"
    IN_HOST = "in-host"
    FILE = "file"
    WRAPPED = "wrapped"
    VIA_FILE = "via-file"
    UNPACKED = "near"
    PART = "part"
    SECRET_FIELD = "secret-field"  # The selected field is named like a credential
    ONE_OF = "one-of"  # One of several keys that the code chooses between


Settings = frozenset[Setting]
Routes = frozenset[Route]


class Site(NamedTuple):
    document: Document
    start: int
    end: int
    setting: Settings = frozenset()

    def having(self, *setting: Setting) -> "Site":
        return self._replace(setting=self.setting.union(setting))


def written_at(region: Site, text: str) -> Site:
    """Where a parsed string was written."""
    spend(20)
    data, wanted = region.document.data, re.split(r"[\"'\\\n]", text)[0].encode(errors="replace")[:80]
    hint = region.start + max(getattr(text, "start", 0) - 1, 0)
    start = data.find(wanted, hint, min(hint + (1 << 16), region.end)) if wanted else -1
    start = region.start if start < 0 else start
    return Site(region.document, start, min(start + len(text), region.document.line_at(start)[1]), region.setting)


class Fact(msgspec.Struct, eq=False):
    kind: Kind | Probe
    site: Site
    subject: str = ""
    how: frozenset[How] = frozenset()
    inputs: tuple["Taint", ...] = ()
    assets: Assets = frozenset()
    issuers: tuple[str, ...] | None = None  # The hosts that issue a secret; None if the catalogue does not list it
    host: Host | None = None
    addresses: tuple[str, ...] = ()  # The full addresses, since `subject` holds only their host
    flaw: Flaw | None = None
    anchor: str = ""  # The concrete thing that an order names
    note: str = ""  # A sentence written by the auditor, added to the finding's detail

    @property
    def plain_subject(self) -> str:
        """The host, path or name, safe to show, with `*` for each part that is not known."""
        return plain_path(mask_secrets(re.sub(r"\0\d*", "*", self.subject)))


class Taint(msgspec.Struct, frozen=True):
    """A value's source, and the steps by which it got here."""

    source: Fact
    steps: tuple[Fact, ...] = ()
    route: Routes = frozenset()
    fields: str = ""  # The names by which a part of the source was picked

    def having(self, *route: Route) -> "Taint":
        return Taint(self.source, self.steps, self.route.union(route), self.fields)

    def named(self, name: str) -> "Taint":
        return Taint(self.source, self.steps, self.route, f"{self.fields} {name}"[-120:])

    def part(self, name: str, *, is_secret: bool) -> "Taint":
        return self.named(name).having(Route.PART, *[Route.SECRET_FIELD] * is_secret)

    def whole(self) -> "Taint":
        """A reply's taint as if no field had been picked from it."""
        route = self.route - {Route.PART} if self.source.kind is Kind.FETCH else self.route
        return Taint(self.source, self.steps, route, self.fields)

    def through(self, step: Fact, *route: Route) -> "Taint":
        steps = self.steps if step in self.steps or len(self.steps) >= 4 else (*self.steps, step)
        return Taint(self.source, steps, self.route.union(route), self.fields)


Taints = tuple[Taint, ...]
_MAX_TAINTS = 16
_PRIORITY: dict[object, int] = {Kind.SECRET_READ: 1, Kind.DECODE: 2, Kind.FETCH: 3, Kind.DATA_READ: 4}


def merge(*groups: Taints) -> Taints:
    """The union of the taints. If there are too many, keep one of each variety, with the most serious sources first."""
    filled = [group for group in groups if group]
    if len(filled) < 2:
        return filled[0] if filled else ()
    taints = {(taint.source, taint.route): taint for group in filled for taint in group}
    if len(taints) <= _MAX_TAINTS:
        return tuple(taints.values())
    varied = {_variety(taint): taint for taint in taints.values()}
    return tuple(sorted(varied.values(), key=lambda taint: _PRIORITY.get(taint.source.kind, 5)))[: 2 * _MAX_TAINTS]


def _variety(taint: Taint) -> object:
    source = taint.source
    return source.kind, source.assets, source.issuers, source.how, source.host and source.host[1:], taint.route
