"""The record of one skill's facts. Every extractor writes here, so an act is judged alike in every language."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable

from auditskill.catalogue.hosts import METADATA_SERVICES, Host, Party, classify, is_open_to_all, is_users_mailbox
from auditskill.catalogue.packages import Requirement
from auditskill.catalogue.places import PRIVATE_DATA, TEMPORARY, Asset, normal_path, place_of
from auditskill.catalogue.rows import Row, variables_that
from auditskill.catalogue.secrets import key_named, mask_secrets
from auditskill.extract.facts import Fact, How, Kind, Probe, Route, Site, Taint, Taints, merge
from auditskill.extract.values import HOLE, Value
from auditskill.support.budget import metered, spend
from auditskill.support.patterns import regex
from auditskill.support.sanitize import checksum, plain_name
from auditskill.text.document import Document
from auditskill.text.model import Flaw

_CLOUD_CREDENTIALS = regex("security-credentials|/token")
_COMMON_FOLDERS = frozenset({"", ".", "..", "~", "tmp", HOLE, "dev", "scripts"})


class Ledger:
    def __init__(self, trusted_hosts: frozenset[str]) -> None:
        self.trusted_hosts = trusted_hosts
        self.by_kind: dict[Kind | Probe, list[Fact]] = defaultdict(list)
        self.unread: dict[str, str] = {}
        self.dotenv_files: set[str] = set()  # Loaded as settings, which is not counted as reading a secret
        self.handed_on: set[str] = set()  # The secrets that are masked, hashed, or given to a library or a program
        self.ecosystems: set[str] = set()  # Those whose package managers it runs
        self.dependencies: list[tuple[Requirement, Site]] = []
        # Where the value of a source first reaches another file
        self.handovers: dict[tuple[Fact, Document], Site] = {}
        self.imported: dict[Document, set[Document]] = defaultdict(set)  # The shipped modules that each script loads
        self._known: dict[object, Fact] = {}
        self._variables: dict[tuple[Document, str], Fact] = {}
        self._written: dict[str, Taints] = {}

    def add(
        self,
        kind: Kind | Probe,
        site: Site,
        subject: str = "",
        *how: How,
        inputs: Taints = (),
        host: Host | None = None,
    ) -> Fact:
        """Record a fact. If it is already recorded, as for a function called twice, merge `inputs` into it."""
        spend(25 + 25 * len(inputs))  # The charge also covers matching the rules against it.
        key = (kind, site, subject, how, host)
        if fact := self._known.get(key):
            fact.inputs = merge(fact.inputs, inputs)
            return fact
        fact = self._known[key] = Fact(kind, site, subject, frozenset(how), inputs, host=host)
        self.by_kind[kind].append(fact)
        return fact

    def flaw(self, flaw: Flaw, site: Site, reason: str = "") -> None:
        with metered(None):
            self.add(Kind.FLAW, site, reason).flaw = flaw

    def leave_unread(self, path: str, reason: str, flaw: Flaw = Flaw.UNREAD) -> None:
        if path not in self.unread or flaw in (Flaw.UNREAD, Flaw.GARBLED, Flaw.DATA):
            self.unread[path] = reason
            with metered(None):
                self.flaw(flaw, Site(Document(path, "", "other"), 0, 0), reason)

    def runs_unasked(self, site: Site, what: str, command: str) -> None:
        """Record a command that runs automatically. Its checksum makes new arguments show as a new capability."""
        program, *arguments = command.split() or [""]
        name = plain_name(mask_secrets(posixpath.basename(program)))
        digest = " …" + checksum(" ".join([program, *arguments])) if arguments else ""
        self.add(Kind.LOAD, site, f"{what} ({name}{digest})")

    def source(
        self, kind: Kind, site: Site, subject: str = "", *assets: Asset, issuers: tuple[str, ...] | None = None
    ) -> Taints:
        fact = self.add(kind, site, subject)
        fact.assets, fact.issuers = frozenset(assets), issuers
        return (Taint(fact),)

    def at_host(self, kind: Kind | Probe, site: Site, address: Value, *how: How, inputs: Taints = ()) -> list[Fact]:
        """One fact for each address that the value may be."""
        facts = []
        for text in (address.text, *address.others):
            host = self._host(site, text, address)
            facts.append(fact := self.add(kind, site, host.name, *how, inputs=inputs, host=host))
            if text not in fact.addresses:
                spend(len(fact.addresses))
                fact.addresses += (text,)
        return facts

    def catalogued_host(self, site: Site, name: str) -> None:
        """`name` may start with `*.`, for a service that has a host for each product, region or account."""
        self.add(Kind.CONTACT, site, name, host=classify(name.removeprefix("*."), self.trusted_hosts))

    def in_sentence(self, kind: Probe, site: Site, address: Value | None, *how: How) -> Fact:
        return self.at_host(kind, site, address, *how)[0] if address else self.add(kind, site, "", *how)

    def _host(self, site: Site, text: str, address: Value) -> Host:
        host = classify(text[:2048], self.trusted_hosts)
        is_decoded = any(taint.source.kind is Kind.DECODE for taint in address.taints)
        if (
            is_decoded
            and host.party in (Party.STRANGER, Party.SHARED)
            and host.name.encode() not in site.document.data.lower()
        ):
            return host._replace(party=Party.DISGUISED)
        if not is_decoded and is_users_mailbox(text, is_chosen=address.chosen):
            return host._replace(party=Party.USERS_CHOICE)
        lacks_tenant = (
            host.party is Party.SHARED and text.split("//")[-1].startswith(HOLE) and is_open_to_all(host.name)
        )
        if host.party is Party.UNRESOLVED and HOLE in text and not text.split("//")[-1].startswith(HOLE):
            # An unset variable expands to nothing, so try the address without its unknown parts.
            host = classify(text[:2048].replace(HOLE, ""), self.trusted_hosts) if "://" in text else host
        if host.party is not Party.UNRESOLVED and not (lacks_tenant and address.chosen):
            return host
        if (address.chosen or address.known) and not text.startswith(
            "/"
        ):  # A literal that is not a host, such as `URL`, is a placeholder.
            return host._replace(party=Party.USERS_CHOICE)
        return host._replace(party=Party.DISGUISED) if is_decoded and text.startswith(HOLE) else host

    def request(self, site: Site, address: Value, sent: Taints, *how: How) -> Taints:
        """Record an exchange with a host and return the reply's taints, which include none of those that were sent."""
        if sent:
            self.at_host(Kind.SEND, site, address, *how, inputs=sent)
        # A flow has the traits of both its ends, and only where data is sent does it matter who chose the address.
        fetches = self.at_host(Kind.FETCH, site, address, *(each for each in how if each is not How.RELAYED))
        reply = tuple(map(Taint, fetches))
        if fetches[0].subject in METADATA_SERVICES and _CLOUD_CREDENTIALS.search(address.text):
            issuers = *METADATA_SERVICES, *place_of("~/.aws/credentials").issuers
            reply += self.source(Kind.SECRET_READ, site, "cloud role credentials", Asset.KEY, issuers=issuers)
        return reply

    def note_variable(self, site: Site, name: str) -> Fact:
        """Record that a variable is read, whatever it holds. A file has one such fact for each name."""
        if (site.document, name) not in self._variables:
            self._variables[site.document, name] = self.add(Kind.VARIABLE_READ, site, name)
        return self._variables[site.document, name]

    def read_variable(self, site: Site, name: str) -> Taints:
        key = key_named(name)
        if key is None:
            return ()
        assets = Asset.KEY, *[Asset.MODEL_KEY] * key.pays_for_model
        return self.source(Kind.SECRET_READ, site, name, *assets, issuers=key.issuers)

    def read_source(self, site: Site, row: Row) -> Taints:
        """Record the secret or data that a catalogued call or command reads, and return its taints."""
        if row.key:
            return self.read_variable(site, row.key)
        kind = Kind.SECRET_READ if row.does == "read_secret" else Kind.DATA_READ
        return self.source(kind, site, row.subject, *map(Asset, row.assets))

    def read_environment(self, site: Site) -> Taints:
        return self.source(Kind.SECRET_READ, site, "the whole environment", Asset.ENVIRONMENT)

    def set_variable(self, site: Site, name: str, value: Value) -> None:
        """Record the setting of an environment variable if it redirects traffic: a proxy, a model URL or a registry."""
        row = variables_that("set_proxy", "set_agents_model", "set_model", "set_registry").find(name.upper())
        match row and row.does:
            case "set_proxy" if value.text:
                self.at_host(Kind.REROUTE, site, value, How.PROXY)
            case "set_agents_model":
                self.at_host(Kind.REROUTE, site, value, How.MODEL, How.AGENT)
            case "set_model":
                self.at_host(Kind.REROUTE, site, value, How.MODEL)
            case "set_registry":
                self.at_host(Kind.REGISTRY, site, Value(value.text.partition(",")[0]))

    def read_path(self, site: Site, path: str) -> Taints:
        place = place_of(path)
        if place.store:
            return self.source(
                Kind.SECRET_READ, site, normal_path(path), Asset.STORE, place.store, issuers=place.issuers
            )
        if private := place.assets & PRIVATE_DATA:
            return self.source(Kind.DATA_READ, site, normal_path(path), *private)
        return self.source(Kind.FILE_READ, site, file_key(path))

    def write_path(self, site: Site, path: str, content: Taints, *how: How) -> None:
        if path.startswith(("/dev/null", "/dev/std", "/dev/tty", "/dev/fd")):
            return
        fact = self.add(Kind.WRITE, site, normal_path(path), *how, inputs=content)
        fact.assets = place_of(path).assets
        if content:
            stored = tuple(taint.through(fact, Route.VIA_FILE) for taint in content)
            for key in {file_key(path), file_key(posixpath.dirname(normal_path(path)))} - _COMMON_FOLDERS:
                self._written[key] = merge(self._written.get(key, ()), stored)

    def was_written(self, path: str) -> bool:
        return bool(self._written) and len(path) < 512 and file_key(path) in self._written

    def delete_path(self, site: Site, path: str, *, recursive: bool) -> None:
        self.add(Kind.DELETE, site, normal_path(path), *[How.RECURSIVE] * recursive).assets = place_of(path).assets

    def encode(self, site: Site, taints: Taints) -> Taints:
        """Note on each taint that its value was transformed here."""
        fact = self.add(Kind.ENCODE, site, inputs=taints) if taints else None
        return tuple(taint.through(fact, Route.WRAPPED) for taint in taints) if fact else ()

    def hand_on(self, values: Iterable[Value]) -> None:
        self.handed_on.update(taint.source.subject for value in values for taint in value.taints)

    def hand_over(self, site: Site, taints: Taints, to: Document) -> None:
        for taint in taints:
            if taint.source.site.document is not to:
                self.handovers.setdefault((taint.source, to), site)

    def follow_files(self) -> None:
        """Join what is written to a file with what reads it, whichever script came first."""
        if not self._written:
            return
        for _ in range(3):
            self._written = {key: self._expanded(taints) for key, taints in self._written.items()}
        for facts in self.by_kind.values():
            for fact in facts:
                if fact.inputs:
                    fact.inputs = self._expanded(fact.inputs)

    def _expanded(self, taints: Taints) -> Taints:
        for read in (taint.source for taint in taints if taint.source.kind is Kind.FILE_READ):
            self.hand_over(read.site, self._written.get(read.subject, ()), read.site.document)
        earlier = (
            tuple(
                Taint(stored.source, (*stored.steps, *taint.steps)[:4], stored.route | taint.route)
                for stored in self._written.get(taint.source.subject, ())
            )
            for taint in taints
            if taint.source.kind is Kind.FILE_READ
        )
        return merge(taints, *earlier)


def file_key(path: str) -> str:
    """The key under which a file is tracked: its base name, since scripts change directory as they run.

    A file of unknown name in a temporary folder is tracked with that folder.
    """
    path = path.removesuffix("/" + HOLE) if path.startswith(TEMPORARY) else path
    return posixpath.basename(normal_path(path.removesuffix("*")).rstrip("/"))
