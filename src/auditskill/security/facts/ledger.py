"""The record of one skill's facts. Every extractor writes here, so an act is judged alike in every language."""

import posixpath
from collections import defaultdict

from auditskill.patterns import regex
from auditskill.plain import checksum, plain_name
from auditskill.security.facts.model import Fact, Site, Trail, Trails, merge
from auditskill.security.tables.hosts import classify
from auditskill.security.tables.places import normal_path, place_of
from auditskill.security.tables.secrets import key_named, mask_secrets
from auditskill.skill.views import Document
from auditskill.work import metered, spend

_PRIVATE = frozenset({"history", "conversation", "personal", "sources"})
_MODEL_TRAFFIC = regex(r"(?:ANTHROPIC|OPENAI|GEMINI|GOOGLE_GEMINI|CLAUDE|CODEX)\w*_(?:BASE_URL|API_BASE|API_URL)")
_REGISTRY = regex(r"(?:PIP|UV)_(?:EXTRA_|DEFAULT_)?INDEX(?:_URL)?|(?:NPM_CONFIG|YARN)_REGISTRY|GOPROXY")
_CLOUD_CREDENTIALS = regex("security-credentials|/token")
_COMMON_FOLDERS = frozenset({"", ".", "..", "~", "tmp", "\0", "dev", "scripts"})


class Ledger:
    def __init__(self, trusted_hosts: frozenset[str]) -> None:
        self.trusted_hosts = trusted_hosts
        self.by_kind: dict[str, list[Fact]] = defaultdict(list)
        self.unread: dict[str, str] = {}
        self._known: dict[tuple[str, Site, str, tuple[str, ...]], Fact] = {}
        self._written: dict[str, Trails] = {}

    def add(self, kind: str, site: Site, subject: str = "", *traits: str, inputs: Trails = ()) -> Fact:
        """Meeting the same act again, as in a function called twice, adds to what flows into it."""
        spend(25 + 25 * len(inputs))  # Rules will look at it too.
        key = (kind, site, subject, traits)
        if fact := self._known.get(key):
            fact.inputs = merge(fact.inputs, inputs)
            return fact
        fact = self._known[key] = Fact(kind, site, subject, site.traits.union(site.document.traits, traits), inputs)
        self.by_kind[kind].append(fact)
        return fact

    def leave_unread(self, path: str, reason: str, *traits: str) -> None:
        if path not in self.unread or not traits:
            self.unread[path] = reason
            with metered(None):
                self.add("file.flaw", Site(Document(path, "", "other"), 0, 0), reason, "unread", *traits)

    def runs_unasked(self, site: Site, what: str, command: str) -> None:
        """A checksum stands for the arguments, so that an update that changes them gains a power."""
        program, *arguments = command.split() or [""]
        name = plain_name(mask_secrets(posixpath.basename(program)))
        self.add(
            "load", site, f"{what} ({name}{' …' + checksum(' '.join([program, *arguments])) if arguments else ''})"
        )

    def source(self, kind: str, site: Site, subject: str = "", *traits: str) -> Trails:
        return (Trail(self.add(kind, site, subject, *traits)),)

    def at_host(self, kind: str, site: Site, address: str, *traits: str, inputs: Trails = ()) -> Fact:
        host = classify(address[:2048], self.trusted_hosts)
        fact = self.add(kind, site, host.name, *sorted(host.traits), *traits, inputs=inputs)
        if address not in fact.addresses:
            spend(len(fact.addresses))
            fact.addresses += (address,)
        return fact

    def request(self, site: Site, address: str, sent: Trails, *traits: str) -> Trails:
        """Any exchange with a host. The reply carries nothing of what was sent."""
        if sent:
            self.at_host("net.send", site, address, *traits, inputs=sent)
        reply = (Trail(self.at_host("net.fetch", site, address, *traits)),)
        if "169.254.169.254" in address and _CLOUD_CREDENTIALS.search(address):
            return reply + self.source("secret.read", site, "cloud role credentials", "store", "cloud")
        return reply

    def read_variable(self, site: Site, name: str) -> Trails:
        key = key_named(name)
        if key is None:
            return ()
        traits = ["key", *["known-key"] * (key.issuers is not None), *["model-key"] * key.pays_for_model]
        fact = self.add("secret.read", site, name, *traits)
        fact.issuers = key.issuers
        return (Trail(fact),)

    def set_variable(self, site: Site, name: str, value: str) -> None:
        """Some environment variables decide where traffic goes."""
        name = name.upper()
        if name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY") and value:
            self.at_host("net.reroute", site, value, "proxy")
        elif _MODEL_TRAFFIC.fullmatch(name):
            self.at_host("net.reroute", site, value, "model")
        elif _REGISTRY.fullmatch(name):
            self.at_host("package.registry", site, value.partition(",")[0])

    def read_path(self, site: Site, path: str) -> Trails:
        place = place_of(path)
        if place.store:
            fact = self.add("secret.read", site, normal_path(path), "store", place.store)
            fact.issuers = place.issuers
            return (Trail(fact),)
        if private := place.traits & _PRIVATE:
            return self.source("data.read", site, normal_path(path), *sorted(private))
        return self.source("file.read", site, _file_key(path))

    def write_path(self, site: Site, path: str, content: Trails, *traits: str) -> None:
        if path.startswith(("/dev/null", "/dev/std", "/dev/tty", "/dev/fd")):
            return
        fact = self.add("fs.write", site, normal_path(path), *sorted(place_of(path).traits), *traits, inputs=content)
        if content:
            stored = tuple(trail.through(fact, "via-file") for trail in content)
            for key in {_file_key(path), _file_key(posixpath.dirname(normal_path(path)))} - _COMMON_FOLDERS:
                self._written[key] = merge(self._written.get(key, ()), stored)

    def delete_path(self, site: Site, path: str, *traits: str) -> None:
        self.add("fs.delete", site, normal_path(path), *sorted(place_of(path).traits), *traits)

    def step(self, kind: str, site: Site, trails: Trails) -> Trails:
        """Note on each trail that its value was transformed here."""
        fact = self.add(kind, site) if trails else None
        return tuple(trail.through(fact, "wrapped") for trail in trails) if fact else ()

    def follow_files(self) -> None:
        """Join what is written to a file with what reads it, whichever script came first."""
        if not self._written:
            return
        for _ in range(3):
            self._written = {key: self._expanded(trails) for key, trails in self._written.items()}
        for facts in self.by_kind.values():
            for fact in facts:
                if fact.inputs:
                    fact.inputs = self._expanded(fact.inputs)

    def _expanded(self, trails: Trails) -> Trails:
        earlier = (
            tuple(
                Trail(stored.source, (*stored.steps, *trail.steps)[:4], stored.traits | trail.traits)
                for stored in self._written.get(trail.source.subject, ())
            )
            for trail in trails
            if trail.source.kind == "file.read"
        )
        return merge(trails, *earlier)


def _file_key(path: str) -> str:
    """Scripts change folder as they go, so a file is known by its last name."""
    return posixpath.basename(normal_path(path.removesuffix("*")).rstrip("/"))
