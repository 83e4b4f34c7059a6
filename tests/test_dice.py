import hashlib
import hmac
from collections import Counter
from itertools import pairwise

import pytest

from trouble_pi.game import dice

SECRET = bytes(range(32))
ROLLS = [dice.rolled(SECRET, pop) for pop in range(72_000)]
# Chi-squared values that a fair die passes once in a thousand times, by degrees of freedom.
CRITICAL = {5: 20.52, 35: 66.62}


def fair(outcomes, cells):
    counts, expected = Counter(outcomes), len(outcomes) / cells
    score = sum((n - expected) ** 2 / expected for n in counts.values())
    return len(counts) == cells and score < CRITICAL[cells - 1]


@pytest.mark.parametrize("label", ["die", "symbol", "second", "dot"])
def test_a_face_is_the_first_byte_below_252_of_the_documented_digest(label):
    skipped = 0
    for pop in range(1000):
        digest = hmac.new(SECRET, f"{label}:{pop}".encode(), hashlib.sha256).digest()
        skipped += digest[0] >= 252
        assert dice.rolled(SECRET, pop, label) == next(b for b in digest if b < 252) % 6 + 1
    assert skipped


def test_the_commitment_is_the_sha256_of_a_fresh_32_byte_secret():
    first, second = dice.new_secret(), dice.new_secret()
    assert len(first) == 32
    assert first != second
    assert dice.commitment(first) == hashlib.sha256(first).hexdigest()


def test_every_face_is_as_likely():
    assert fair(ROLLS, 6)


def test_one_pop_says_nothing_of_the_next():
    assert fair(list(pairwise(ROLLS))[::2], 36)
    assert fair(list(pairwise(ROLLS))[1::2], 36)


def test_the_symbol_says_nothing_of_the_number():
    assert fair([(ROLLS[pop], dice.rolled(SECRET, pop, "symbol")) for pop in range(36_000)], 36)


def test_the_pair_test_would_catch_a_die_that_tends_to_flip_over():
    flipped = [(a, 7 - a if n % 25 == 0 else b) for n, (a, b) in enumerate(pairwise(ROLLS))][::2]
    assert fair([b for _, b in flipped], 6)
    assert not fair(flipped, 36)


def test_a_game_rolls_what_its_secret_fixed_roll_off_included(table):
    table("rules power-die first=roll-off")("play")
    secret = bytes.fromhex(table.state["secret"])
    pops = [event for event in table.events if event.kind == "popped"]
    assert dice.commitment(secret) == table.state["commitment"]
    assert [pop.die for pop in pops] == [dice.rolled(secret, n) for n in range(len(pops))]
    faces = table.view.rules.board.symbols
    assert pops[0].symbol is None
    assert pops[-1].symbol == faces[dice.rolled(secret, len(pops) - 1, "symbol") - 1]
