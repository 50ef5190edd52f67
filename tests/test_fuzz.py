import random

import pytest
from fuzz import TARGETS, seeds

TOKENS = [*(mark.encode() for mark in "\0\n\"'`\\$({[<|:&#\u200bé\U000e0041"), b"\xff", b"```\n", b"---\n", b"<!--"]


def mutated(data, others, rng):
    for _ in range(rng.randint(1, 4)):
        at, other = rng.randrange(len(data) + 1), rng.choice(others)
        insert = rng.choice([b"", rng.choice(TOKENS), rng.randbytes(1), other[rng.randrange(len(other) + 1) :][:40]])
        data = data[:at] + insert + data[at + rng.choice([0, 1, len(insert), 20]) :]
    return data


@pytest.mark.parametrize("name", TARGETS)
def test_seeded_mutations(name):
    rng, known = random.Random(name), seeds(TARGETS[name])
    for _ in range(300):
        TARGETS[name](mutated(rng.choice(known), known, rng))
