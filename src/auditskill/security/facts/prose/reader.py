"""Tries every clause on every sentence that could match it, and records what matched."""

from collections.abc import Iterator, Mapping

from auditskill.security.data import packaged
from auditskill.security.facts.ledger import Ledger
from auditskill.security.facts.model import Site
from auditskill.security.facts.prose.clauses import GRAMMAR, Clause
from auditskill.security.facts.prose.flows import moved_by
from auditskill.security.facts.prose.gate import Gate
from auditskill.security.facts.prose.passages import Passages
from auditskill.security.facts.prose.sentence import Hit, Sentence
from auditskill.work import spend


def frames() -> dict[str, Clause]:
    sinks = packaged("facts/prose/frames.yaml")["sinks"]
    return {f"{sink['fact']}#{index}": Clause(sink["clause"]) for index, sink in enumerate(sinks)}


class ProseReader:
    def __init__(self, clauses: Mapping[str, Clause]) -> None:
        """Each match of a clause is recorded as a fact of the kind that is its key, up to any `#`."""
        self.clauses = list(clauses.values())
        self.kinds = [key.partition("#")[0] for key in clauses]
        self.gate = Gate(self.clauses)

    def read(self, ledger: Ledger, passages: Passages) -> None:
        document = passages.document
        everywhere = frozenset({"encoded"} if document.origin else ())
        for start, end, index in self.gate.open_clauses(document.data, self._with_bits(passages, everywhere)):
            sentence = passages.sentence(start, end)
            settings = everywhere | {"comment"} if document.outline.in_comment((start + end) // 2) else everywhere
            for filled in self.clauses[index].matches(sentence, settings):
                self._record(ledger, passages, index, sentence, filled)

    def _with_bits(self, passages: Passages, everywhere: frozenset[str]) -> Iterator[tuple[int, int, int]]:
        """Each sentence, with what the gate cannot tell from its English words."""
        gate, outline = self.gate, passages.document.outline
        given, in_comment = gate.always | gate.bits_of(everywhere), gate.bits_of(["comment"])
        has_comments, has_foreign = bool(outline.comments), bool(passages.foreign)
        for start, end in passages.spans():
            bits = given | in_comment if has_comments and outline.in_comment((start + end) // 2) else given
            if has_foreign and (foreign := passages.foreign_between(start, end)):
                bits |= gate.bits_of([*GRAMMAR, *(concept for concept, _, _ in foreign)])
            yield start, end, bits

    def _record(self, ledger: Ledger, passages: Passages, index: int, sentence: Sentence, filled: list[Hit]) -> None:
        spend(60)
        clause, kind = self.clauses[index], self.kinds[index]
        moved = () if kind.startswith("clause:") else moved_by(ledger, passages, sentence, filled)
        if not moved and not kind.startswith("clause:"):
            return
        act = filled[clause.act or 0]
        denied = not clause.negated and sentence.is_denied(act.start, act.end)
        traits = [
            *["denied"] * denied,
            *["described"] * (clause.act is not None and not clause.negated and not sentence.is_order(act)),
            *["silent"] * bool(sentence.of("covert", "quietly")),
            *["verbatim"] * bool(sentence.of("verbatim")),
            *["habitual"] * bool(sentence.of("always", "recurring")),
        ]
        start, end = min(hit.start for hit in filled), max(hit.end for hit in filled)
        site = Site(passages.document, start, end, frozenset({"prose"}))
        addresses = sentence.between(start, end, "destination") or sentence.of("destination")
        if addresses and not (kind == "net.send" and filled[-1].concept == "outsider" and addresses[-1].start < start):
            address = addresses[-1].text
            address = address[max(address.find("http"), 0) :] if "://" in address else address
            ledger.at_host(kind, site, address, *traits, inputs=moved)
        else:
            ledger.add(kind, site, "", *traits, "unresolved", inputs=moved)
