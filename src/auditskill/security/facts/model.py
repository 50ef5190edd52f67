"""Facts: what a skill does, where, and what flows into it. A fact is a capability, not an accusation."""

import re
from typing import NamedTuple

import msgspec

from auditskill.plain import plain_path
from auditskill.security.tables.hosts import HOST_TRAITS
from auditskill.security.tables.secrets import mask_secrets
from auditskill.skill.views import Document

# Each kind, as a step of a chain says it.
KINDS = {
    "secret.read": "reads a secret",
    "secret.literal": "holds a live key",
    "data.read": "reads private data",
    "file.read": "reads a file",
    "net.fetch": "downloads",
    "net.send": "sends it out",
    "net.endpoint": "declares an endpoint",
    "net.reroute": "reroutes traffic",
    "encode": "encodes it",
    "decode": "decodes text",
    "code.exec": "runs it as code",
    "code.obey": "follows it as instructions",
    "shell.remote": "opens a shell to the network",
    "process.run": "runs a program",
    "package.install": "installs a package",
    "package.registry": "names a package registry",
    "fs.write": "writes a file",
    "fs.delete": "deletes files",
    "output": "shows it",
    "tool.grant": "pre-approves a tool",
    "load": "runs unasked",
    "text.hidden": "hides text",
    "file.flaw": "ships a file that cannot be taken at face value",
}

TRAITS = HOST_TRAITS | {
    # Where a fact was found
    *("prose", "code", "load", "encoded", "smuggled", "spaced", "binary", "idle", "inline"),
    # The mood of a clause
    *("denied", "described", "silent", "verbatim", "habitual"),
    # Sources
    *("key", "known-key", "model-key", "store", "credentials", "machine", "file", "clipboard", "socket", "program"),
    # Sinks
    *("curl", "dns", "mail", "git", "shell", "eval", "dynamic", "recursive", "root", "detached", "served", "append"),
    *("url", "repository", "look-alike", "broad", "foreign", "proxy", "model", "calls-out", "orders", "artifact"),
    # How a source reached a sink
    *(
        "auth",
        "body",
        "in-url",
        "in-host",
        "wrapped",
        "via-file",
        "part",
        "own",
        "rightful",
        "known-service",
        "near",
        "relayed",
    ),
    # Hidden text and flawed files
    *("zero-width", "bidi", "idn", "unread", "link", "timestamp", "bytecode", "not-utf8", "unseen"),
}

Traits = frozenset[str]
NO_TRAITS: Traits = frozenset()


class Site(NamedTuple):
    """A span of a document, with the traits that every fact found there inherits."""

    document: Document
    start: int
    end: int
    traits: Traits = NO_TRAITS

    def having(self, *traits: str) -> "Site":
        return self._replace(traits=self.traits.union(traits))


class Fact(msgspec.Struct, eq=False):
    kind: str
    site: Site
    subject: str
    traits: Traits
    inputs: tuple["Trail", ...] = ()
    issuers: tuple[str, ...] | None = None
    addresses: tuple[str, ...] = ()  # In full, where the subject is only their host.

    @property
    def plain_subject(self) -> str:
        """The host, path or name, safe to show, with `*` for each part that is not known."""
        return plain_path(mask_secrets(re.sub(r"\0\d*", "*", self.subject)))


class Trail(msgspec.Struct, frozen=True):
    """The way that a value has come from its source."""

    source: Fact
    steps: tuple[Fact, ...] = ()
    traits: Traits = NO_TRAITS

    def having(self, *traits: str) -> "Trail":
        return Trail(self.source, self.steps, self.traits.union(traits))

    def through(self, step: Fact, *traits: str) -> "Trail":
        steps = self.steps if step in self.steps or len(self.steps) >= 4 else (*self.steps, step)
        return Trail(self.source, steps, self.traits.union(traits))


Trails = tuple[Trail, ...]
_MAX_TRAILS = 16
_TELLING_FIRST = {"secret.read": 1, "decode": 2, "net.fetch": 3, "data.read": 4}


def merge(*groups: Trails) -> Trails:
    """The union. When there are too many to carry, the most telling of each kind of source stay."""
    filled = [group for group in groups if group]
    if len(filled) < 2:
        return filled[0] if filled else ()
    trails = {(trail.source, trail.traits): trail for group in filled for trail in group}
    if len(trails) <= _MAX_TRAILS:
        return tuple(trails.values())
    varied = {(trail.source.kind, trail.source.traits, trail.traits): trail for trail in trails.values()}
    return tuple(sorted(varied.values(), key=lambda trail: _TELLING_FIRST.get(trail.source.kind, 5)))[: 2 * _MAX_TRAILS]
