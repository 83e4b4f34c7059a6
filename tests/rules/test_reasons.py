import pickle

import pytest
from msgspec.structs import replace

from tests.rules.dead_ends import settings
from tests.rules.helpers import Moment
from trouble_pi.rules import Rules, clauses
from trouble_pi.rules.switches import EDITIONS
from trouble_pi.words import catalogue

OTHERS = {"blue": "", "yellow": "", "green": ""}


@pytest.mark.parametrize(
    ("rules", "pegs", "die", "reason"),
    [
        ("classic", {"red": ""}, 3, "entry.six"),
        ("classic", {"red": "RF2 RF3"}, 3, "entry.six"),
        ("entry=one-or-six", {"red": ""}, 3, "entry.one-or-six"),
        ("classic", {"red": "T27"}, 5, "exact_finish"),
        ("classic", {"red": "T27 RF3"}, 3, "own_peg"),
        ("hasbro", {"red": "T5"}, 1, "free_entry"),
        ("teams", {"red": "T5", "yellow": "T8"}, 3, "partner"),
        ("two_colours", {"red": "", "yellow": "T13 YF3 YF4"}, 3, "own_peg"),
        ("two_colours", {"red": "T8", "yellow": "T13"}, 5, "other_colour"),
        ("headache", {"red": "", "blue": "T3"}, 3, "safe_hole"),
        ("safe_start", {"red": "T4", "blue": "T7"}, 3, "safe_start"),
        ("blue.never_bumped", {"red": "T26", "blue": "T0"}, 6, "never_bumped"),
        ("red.entry=one-or-six", {"red": ""}, 3, "entry.one-or-six"),
        ("finish=in-order", {"red": "T27 RF2"}, 4, "in_order"),
    ],
)
def test_the_rule_that_leaves_no_move_gives_the_reason(rules, pegs, die, reason):
    assert Moment(rules, **OTHERS | pegs).why_no_move(die) == reason
    assert f"no_move.{reason}" in catalogue()


def test_the_shield_is_the_reason_only_on_a_rivals_peg():
    rivals = Moment("power-die", red="T5", blue="T8")
    own = Moment("power-die finish=exact", red="T22 T27", blue="")
    rivals.state, own.state = (
        replace(rivals.state, shield=1 << 8),
        replace(own.state, shield=1 << 27),
    )
    assert (rivals.why_no_move(3), own.why_no_move(5)) == ("shield", "own_peg")


@pytest.mark.parametrize(
    ("rules", "die", "symbol", "reason"),
    [
        ("classic", 6, None, "six"),
        ("classic", 2, None, None),
        ("warp", 5, None, "xx"),
        ("bump_bonus", 3, None, "bump"),
        ("power-die", 6, "again", "again_symbol"),
        ("headache", 6, "dot", "red_dot"),
        ("headache bump_bonus", 3, None, "capture"),
    ],
)
def test_the_rule_that_earns_a_pop_gives_the_reason(rules, die, symbol, reason):
    moment = Moment(rules, red="T5 T1 T15 T23" if "headache" in rules else "T5", blue="T8")
    assert moment.play(die, f"T5-T{5 + die}", symbol).state.again == reason


def test_every_rule_that_any_switch_picks_has_its_words():
    for edition in EDITIONS:
        for name, value in settings():
            rules = Rules.fitting(edition, {name: value}, Rules().board)
            stopping = clauses.forfeits(rules) + clauses.bars(rules) + clauses.narrowings(rules)
            needed = {f"no_move.{rule.__name__}" for rule in stopping}
            needed |= {f"again.{bonus.__name__}" for bonus in clauses.bonuses(rules)}
            # A try is earned only by a pop with no move, and then the status counts those left.
            assert needed - catalogue().keys() <= {"again.another_try"}


@pytest.mark.parametrize("edition", ["classic", "headache", "two-dice"])
def test_a_rulebook_sent_to_another_process_is_small_and_plays_alike(edition):
    moment = Moment(edition, red="T2", blue="T8")
    moves, packed = moment.moves(6), pickle.dumps(moment.book)
    moment.book = pickle.loads(packed)
    assert moment.moves(6) == moves and len(packed) < 2000
