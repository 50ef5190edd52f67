"""Tells which clauses a sentence could match, for the price of a few dictionary look-ups a word.

Each clause owns one bit in each of four planes, and each plane stands for one of its slots. A word maps to the bits
of every slot that it could fill, so a clause is worth trying where all four of its bits are set.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

from auditskill.security.facts.prose.clauses import GRAMMAR, Clause
from auditskill.security.facts.prose.lexicon import english, stem
from auditskill.security.facts.prose.tokens import entity_signs

_PLANES = 4
_NEGATIONS = ("never", "not", "never_after")
_MARKS = frozenset({"stop", "comma"})
_FREQUENT = GRAMMAR | {"and", "breaker", "pronoun", "be", "when"}  # The first to go when the planes run out.
_TO_WORDS = bytes(ord(chr(byte).lower()) if byte < 128 and chr(byte).isalnum() else 32 for byte in range(256))
_WITHIN_WORDS = b"'*" + "’".encode()


class _KnownStems(dict[bytes, str]):
    """Words that no clause asks for map to nothing. Dropping them only brings others closer, which loses no pair."""

    def __init__(self, known: set[str]) -> None:
        self.known = known

    def __missing__(self, word: bytes) -> str:
        if len(self) > 100_000:
            self.clear()
        if len(word) > 24:
            return ""
        found = stem(word.decode())
        return self.setdefault(word, found if found in self.known else "")


class Gate:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._width = len(clauses)
        self._half = 2 * self._width
        self._of_concept: dict[str, int] = defaultdict(int)
        self.always = 0
        for index, clause in enumerate(clauses):
            wanted = [*clause.needs, *(slot.concepts for slot in clause.slots), *[_NEGATIONS] * clause.negated]
            wanted = sorted((choice for choice in wanted if _MARKS.isdisjoint(choice)), key=_FREQUENT.issuperset)
            for plane in range(_PLANES):
                bit = 1 << (plane * self._width + index)
                if plane >= len(wanted):
                    self.always |= bit
                else:
                    for concept in wanted[plane]:
                        self._of_concept[concept] |= bit
        self._of_word = {word: bits for word, concepts in english().words.items() if (bits := self.bits_of(concepts))}
        self._of_pair = {pair: bits for pair, concepts in english().pairs.items() if (bits := self.bits_of(concepts))}
        self._stem = _KnownStems(set(self._of_word).union(*self._of_pair)).__getitem__

    def bits_of(self, concepts: Iterable[str]) -> int:
        return reduce(or_, map(self._of_concept.__getitem__, concepts), 0)

    def open_clauses(self, sentence: bytes, bits: int, entities: int) -> list[int]:
        """`bits` are those that the sentence has apart from its English words, `entities` those that it may have."""
        previous, of_word, of_pair = "", self._of_word, self._of_pair
        for word in filter(None, map(self._stem, sentence.translate(_TO_WORDS, _WITHIN_WORDS).split())):
            if word in of_word:
                bits |= of_word[word]
            if (previous, word) in of_pair:
                bits |= of_pair[previous, word]
            previous = word
        possible = bits | entities
        possible &= possible >> self._half
        if not possible & possible >> self._width:
            return []
        bits |= self.bits_of(entity_signs(sentence))
        bits &= bits >> self._half
        bits, indexes = bits & bits >> self._width, []
        while bits:
            indexes.append(index := bits.bit_length() - 1)
            bits ^= 1 << index
        return indexes
