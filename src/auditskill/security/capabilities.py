"""The facts of a skill, summed up so that a person can decide from them alone."""

from collections.abc import Iterable

from auditskill.patterns import regex
from auditskill.plain import plain_name, plain_path
from auditskill.report import Capabilities
from auditskill.security.facts.ledger import Ledger
from auditskill.security.facts.model import Fact
from auditskill.security.rulebook import holds

MAX_LISTED = 50
_PROGRAM = regex(r"[a-z][\w.+-]{1,39}")
_BUILT_INS = frozenset(
    "break cd command continue do done echo elif else esac eval exec exit export false fi for if local printf "
    "pwd read return set shift source test then trap true type unset wait while".split()
)
_POWERS = (
    ("sends data out", "net.send", "body !local"),
    ("reads private data", "data.read", "history|conversation|personal|clipboard"),
    ("runs generated code", "code.exec", "dynamic"),
    ("runs as root", "process.run", "root"),
    ("starts background processes", "process.run", "detached"),
    ("deletes files", "fs.delete", ""),
    ("sets things to run later", "fs.write", "startup|scheduler|git-hook|interpreter-hook"),
    ("changes agent files", "fs.write", "agent-memory|agent-settings|skills"),
    ("reroutes traffic", "net.reroute", ""),
    ("opens a remote shell", "shell.remote", ""),
)


def summarise(ledger: Ledger, limit: int | None) -> Capabilities:
    def facts(*kinds: str) -> list[Fact]:
        found = (fact for kind in kinds for fact in ledger.by_kind.get(kind, ()))
        return [fact for fact in found if fact.traits.isdisjoint(("idle", "denied"))]

    contacts = facts("net.fetch", "net.send", "net.endpoint", "net.reroute", "package.registry", "shell.remote")
    hosts = {fact.subject or "(decided at run time)" for fact in contacts if "served" not in fact.traits}
    # Code touches the environment object to read one variable; all of it counts only where it flows somewhere.
    flowing = {trail.source for sink in facts("net.send", "output", "fs.write") for trail in sink.inputs}
    secrets = [fact for fact in facts("secret.read") if "environment" not in fact.traits or fact in flowing]
    programs = {fact.subject for fact in facts("process.run")} - _BUILT_INS
    lists = {
        "hosts": map(plain_name, hosts),
        "secrets": _subjects(secrets),
        "programs": map(plain_name, filter(_PROGRAM.fullmatch, programs)),
        "packages": (
            "from " * ("url" in fact.traits) + fact.plain_subject for fact in facts("package.install") if fact.subject
        ),
        "paths_written": _subjects(fact for fact in facts("fs.write") if fact.subject.strip("\0/.")),
        "tools": _subjects(facts("tool.grant")),
        "at_load": (f"{fact.subject} in {plain_path(fact.site.document.path)}" for fact in facts("load")),
    }
    return Capabilities(
        **{field: _listed(names, limit) for field, names in lists.items()},
        powers=tuple(
            power for power, kind, when in _POWERS if any(holds(when, _all_traits(fact)) for fact in facts(kind))
        ),
    )


def _all_traits(fact: Fact) -> frozenset[str]:
    return fact.traits.union(*(trail.traits for trail in fact.inputs))


def _subjects(facts: Iterable[Fact]) -> Iterable[str]:
    return (fact.plain_subject for fact in {fact.subject: fact for fact in facts if fact.subject}.values())


def _listed(names: Iterable[str], limit: int | None) -> tuple[str, ...]:
    ordered = sorted(set(names))
    return (*ordered[:limit], f"(and {len(ordered) - limit} more)") if limit and ordered[limit:] else tuple(ordered)
