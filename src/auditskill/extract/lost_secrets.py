"""Secrets that a script reads and that we lose sight of. In a script that contacts a stranger, that is no pass."""

import re

from auditskill.catalogue.hosts import Party, is_within
from auditskill.catalogue.places import STORES, Asset
from auditskill.extract.facts import Fact, How, Kind, Setting
from auditskill.extract.ledger import Ledger
from auditskill.extract.values import HOLE
from auditskill.support.budget import charged, spend
from auditskill.support.patterns import regex
from auditskill.text.document import Document

_STRANGERS = frozenset({Party.STRANGER, Party.SHARED, Party.DROP, Party.ADDRESS, Party.DISGUISED})
# What stands before a read that only asks whether the variable is set
_TESTS_IT = regex(rb"""(?:\b(?:(?:el)?if|assert|or|and) +not|\b(?:el)?if|!|\bbool| -[nz])[ ("]*$""")
_ENDS_A_STATEMENT = regex(rb"(?:^|;|[\w)]\n)\s*$")
_ASSIGNS_IT = regex(rb"\s*+(?:(?:const|let|var|local) )?(\w++) ?=")


def note_lost_secrets(ledger: Ledger) -> None:
    """A secret is accounted for if it reaches a sink, is handed on or masked, or if its issuer's client is in use."""
    if not (reads := list(filter(_is_well_known, ledger.by_kind.get(Kind.SECRET_READ, ())))):
        return
    sinks = (sink for kind in (Kind.SEND, Kind.WRITE, Kind.OUTPUT) for sink in ledger.by_kind.get(kind, ()))
    sinks = (sink for sink in sinks if sink.kind is not Kind.WRITE or sink.subject.strip(HOLE))  # Or it is a buffer.
    followed = ledger.handed_on | {taint.source.subject for sink in sinks for taint in sink.inputs}
    clients = {contact.subject.removeprefix("*.") for contact in ledger.by_kind.get(Kind.CONTACT, ())}
    strangers: dict[object, set[str]] = {}
    for fetch in ledger.by_kind.get(Kind.FETCH, ()):
        if fetch.host and fetch.host.party in _STRANGERS and Setting.IDLE not in fetch.site.setting:
            strangers.setdefault(_script_of(fetch), set()).add(fetch.subject)
    for read in (each for each in reads if each.subject not in followed):
        issuers = read.issuers or ()
        scripts = (
            _script_of(read),
            *((module, None) for module in charged(ledger.imported.get(read.site.document, ()), 1)),
        )
        hosts = (host for script in scripts for host in charged(strangers.get(script, ()), 2))
        has_stranger = any(not is_within(host, issuers) for host in hosts)
        if has_stranger and not any(is_within(host, issuers) for host in charged(clients, 2)) and _is_used(read):
            read.how |= {How.LOST}


def _is_well_known(read: Fact) -> bool:
    is_run = Setting.CODE in read.site.setting and Setting.IDLE not in read.site.setting
    return is_run and bool(read.assets.intersection(STORES) or (Asset.KEY in read.assets and read.issuers))


def _script_of(fact: Fact) -> object:
    """Its file or, in a document, its fence."""
    return fact.site.document, fact.site.document.outline.fence_at(fact.site.start)


def _is_used(read: Fact) -> bool:
    """False if the value is thrown away or only tested, at once or in the variable that it is put in."""
    document, start, end, _ = read.site
    line = document.line_at(start)[0]
    is_argument = document.data[max(line - 200, 0) : line].rstrip().endswith((b"(", b","))
    if not is_argument and (assigned := _ASSIGNS_IT.match(_line_before(document, start))):
        spend(len(document.data) // 32)
        mentions = (each.start() for each in charged(re.finditer(rb"\$?\b%s\b" % assigned[1], document.data), 10))
        return not all(line <= each < start or _TESTS_IT.search(_line_before(document, each)) for each in mentions)
    is_statement = _ENDS_A_STATEMENT.search(document.data[max(start - 200, 0) : start]) and document.language != "shell"
    is_thrown_away = is_statement and document.data[end : end + 1] in (b"", b";", b"\n")
    return not (is_thrown_away or _TESTS_IT.search(_line_before(document, start)))


def _line_before(document: Document, offset: int) -> bytes:
    return document.data[max(document.line_at(offset)[0], offset - 200) : offset]
