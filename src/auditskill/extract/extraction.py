"""Every text of a skill passes once through every extractor."""

from typing import TYPE_CHECKING, NamedTuple

from auditskill.extract.characters import read_characters, read_encoded
from auditskill.extract.code import blocks, clients, commands_in_text, tasks, unparsed
from auditskill.extract.code.languages import reader_of
from auditskill.extract.code.machine import Machine
from auditskill.extract.config import read_config
from auditskill.extract.declarations import read_declarations
from auditskill.extract.defaults import read_default_addresses, read_stated_needs
from auditskill.extract.dependencies import read_dependencies
from auditskill.extract.executed_data import note_what_is_run
from auditskill.extract.facts import Kind, Site
from auditskill.extract.ledger import Ledger
from auditskill.extract.lost_secrets import note_lost_secrets
from auditskill.extract.notebooks import read_notebook
from auditskill.extract.pattern_matches import read_sayings, read_texts
from auditskill.extract.prose.orders import WorthReading, read_orders
from auditskill.extract.prose.rare_things import read_rare_things
from auditskill.extract.prose.scorer import Scorer
from auditskill.extract.settings.walker import Owner
from auditskill.load.model import TOOL_LISTING, Skill
from auditskill.load.places import component_at
from auditskill.support.budget import TOO_MUCH, OutOfWorkError
from auditskill.support.patterns import PatternSet
from auditskill.text.document import Document
from auditskill.text.manifest import Manifest
from auditskill.text.model import Flaw, Reading
from auditskill.text.reach import Reaches

if TYPE_CHECKING:
    from auditskill.extract.prose.clause_finder import ClauseFinder


class Questions(NamedTuple):
    """What the rules and the policy want looked for, beside the facts that every audit finds."""

    trusted_hosts: frozenset[str]
    commands: PatternSet
    texts: PatternSet
    sayings: PatternSet
    scorer: Scorer | None
    clauses: "ClauseFinder | None"


class Facts(NamedTuple):
    ledger: Ledger
    for_packs: Ledger  # Facts found by the clauses of rule packs. Built-in rules do not see them.
    worth_reading: list[WorthReading]
    functions: set[str]
    reaches: Reaches


def extract(skill: Skill, reading: Reading, manifest: Manifest, questions: Questions) -> Facts:
    ledger = Ledger(questions.trusted_hosts)
    machine = Machine(ledger, reading, questions.commands, reader_of)
    worth_reading: list[WorthReading] = []
    for_packs = Ledger(questions.trusted_hosts)
    for unreadable in reading.unreadable:
        ledger.leave_unread(*unreadable)
    for place in reading.misencoded:
        ledger.flaw(Flaw.NOT_UTF8, Site(*place))
    try:
        read_declarations(ledger, skill, manifest)
        _read_code(reading, machine, _agents_settings(skill, reading, manifest), skill.entry)
        _read_texts(reading, questions, machine, for_packs, worth_reading, manifest.document)
    except OutOfWorkError:  # What was found up to here still counts.
        ledger.leave_unread(manifest.document.path, TOO_MUCH)
    at_load = (fact.site.document.path for fact in ledger.by_kind.get(Kind.LOAD, ()))
    return Facts(ledger, for_packs, worth_reading, machine.functions, Reaches(skill, reading, at_load))


def _agents_settings(skill: Skill, reading: Reading, manifest: Manifest) -> dict[Document, Owner]:
    """The files that an agent obeys as settings. A skill or a plugin may be a whole repository, with its own."""
    if skill.component in ("settings", "mcp", "marketplace") and skill.entry != TOOL_LISTING:
        return {manifest.document: "user" if skill.is_users else "project"}
    hidden = (document for path, document in reading.files.items() if path.startswith(".") and skill.is_unit)
    return {each: "project" for each in hidden if component_at(f"/{each.path}") == ("settings", "/", "")}


def _read_code(reading: Reading, machine: Machine, settings: dict[Document, Owner], entry: str) -> None:
    ledger = machine.ledger
    for payload in reading.payloads:
        read_encoded(ledger, payload)
    read_dependencies(ledger, reading.documents)
    for document in reading.documents:
        read_config(machine, document, settings.get(document), entry)
        blocks.read_blocks(machine, document)
        tasks.read_tasks(machine, document)
        unparsed.read_unparsed(ledger, document)
        commands_in_text.read_spans(machine, document)
        if document.path.lower().endswith(".ipynb") and not document.origin:
            read_notebook(machine, document)


def _read_texts(
    reading: Reading,
    questions: Questions,
    machine: Machine,
    for_packs: Ledger,
    worth_reading: list[WorthReading],
    entry: Document,
) -> None:
    """The second pass, which needs to know the commands that the first one read."""
    ledger = machine.ledger
    for document in reading.documents:
        commands_in_text.read_commands_in_text(machine, document)
        clients.read_imports(machine, document)
        read_characters(ledger, document)
        read_texts(machine, document, questions.texts)
        read_sayings(machine, document, questions.sayings)
        read_rare_things(ledger, document)
        if questions.scorer:
            worth_reading.extend(read_orders(ledger, document, questions.scorer, is_entry=document is entry))
        if questions.clauses:
            questions.clauses.read(for_packs, document)
    commands_in_text.read_assembled(machine)
    read_stated_needs(ledger, entry)
    read_default_addresses(ledger, reading.documents)
    ledger.follow_files()
    note_lost_secrets(ledger)
    note_what_is_run(ledger, reading)
