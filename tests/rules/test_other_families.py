"""The rules of those who know the game by other names, and the handicaps."""

import json
from random import Random

import pytest

from tests.rules import dead_ends
from tests.rules.dead_ends import SMALLEST, dead_end, jam, small
from tests.rules.helpers import Moment
from trouble_pi import Game
from trouble_pi.cli import main
from trouble_pi.common.errors import RulesError
from trouble_pi.lab.generated import random_rules
from trouble_pi.rules import Rules, switches
from trouble_pi.rules.switches import HANDICAPS, SWITCHES, written

ALL_THREE = "must_enter clear_start must_bump"
FOUR = {"red": "", "blue": "", "yellow": "", "green": ""}


@pytest.mark.parametrize(
    ("rules", "red", "blue", "die", "moves"),
    [
        (ALL_THREE, "T2", "T8", 6, "RH-T0"),
        (ALL_THREE, "T0 T2", "T8", 6, "T0-T6"),
        (ALL_THREE, "T0 T2 T6", "T8", 6, "T2-T8"),
        (ALL_THREE, "T0 T3 T9 RF4", "T5", 1, "T0-T1 T3-T4 T9-T10"),
        ("must_enter blue.never_bumped", "T2", "T0", 6, "T2-T8"),
        ("safe_start", "T4 T11", "T14", 3, "T4-T7 T11-T14"),
        ("warp blue.never_bumped", "T3 T17 T9", "T20", 3, "T9-T12"),
        ("finish=in-order", "T27 RF3", "", 2, "T27-RF2"),
        ("finish=in-order", "RF1 RF2", "", 2, "RF2-RF4"),
        ("finish=in-order must_bump", "T27 RF1 T4", "", 3, "RF1-RF4 T4-T7"),
        ("finish=bounce", "T27 RF1", "", 5, "T27-RF3 RF1-RF2"),
        ("finish=bounce", "RF2", "", 4, ""),
        ("finish=bounce", "T27 RF3", "", 5, ""),
        ("red.finish=easy", "T27", "", 5, "T27-RF4"),
        ("finish=easy red.finish=exact", "T27", "", 5, ""),
    ],
)
def test_the_legal_moves(rules, red, blue, die, moves):
    assert Moment(rules, red=red, blue=blue).moves(die) == set(moves.split())


def test_a_bounce_is_counted_to_the_end_of_the_lane_and_back():
    moment = Moment("finish=bounce", red="T27", blue="").pop_two(5)
    (move,) = moment.book.moves(moment.state)
    counted = [moment.board.names[hole] for hole in moment.book.way(moment.state, move)]
    assert counted == ["T27", "RF1", "RF2", "RF3", "RF4", "RF3"]


def test_a_third_six_ends_the_turn_whatever_else_would_have_earned_a_pop():
    moment = Moment("sixes=third-forfeits double_trouble power_die", red="T4", blue="")
    moment.play(6, "T4-T10", "blank").play(6, "T10-T16", "again")
    assert (moment.why_no_move(6), moment.play(6, None, "again").turn) == ("third_six", "blue")


def test_sixes_that_cannot_be_used_count_too_and_the_third_leaves_no_try():
    moment = Moment("sixes=third-forfeits tries=three blue.never_bumped", red="", blue="T0")
    assert [moment.play(6).turn for _ in range(3)] == ["red", "red", "blue"]


def test_another_number_between_sixes_begins_the_count_again():
    moment = Moment("sixes=third-forfeits bump_bonus", red="T1", blue="T15")
    assert moment.play(6, "T1-T7").play(6, "T7-T13").play(2, "T13-T15").moves(6)


def test_a_free_entry_cannot_land_on_a_peg_that_is_never_bumped():
    moment = Moment("hasbro red.never_bumped", red="T7", blue="", green="").play(1)
    assert set(moment.entries) == {"GH-T21"}


def test_tries_follow_whoever_pops_and_other_handicaps_follow_the_peg():
    pegs = FOUR | {"red": "RF1 RF2 RF3 RF4"}
    assert Moment("teams red.tries=three", **pegs).play(2).turn == "red"
    assert Moment("teams yellow.tries=three", **pegs).play(2).turn == "blue"
    assert Moment("teams yellow.entry=one-or-six", **pegs).moves(1) == {"YH-T14"}
    assert Moment("two_colours yellow.entry=one-or-six", **FOUR).moves(1) == {"YH-T14"}
    assert Moment("two_colours yellow.tries=three", **FOUR).play(2).turn == "red"
    assert Moment("two_colours tries=three red.tries=one", **FOUR).play(2).turn == "blue"


@pytest.mark.parametrize(("die", "turns"), [(1, ["blue"]), (6, ["red", "blue"])])
def test_a_pass_earns_no_further_try_but_a_six_keeps_its_pop(die, turns):
    moment = Moment("quick may_pass", red="", blue="").pop_two(die)
    moment.state = moment.book.passed(moment.state)
    assert [moment.turn, *(moment.play(2).turn for _ in turns[1:])] == turns


@pytest.mark.parametrize("rules", ["kimble", "classic"])
def test_a_program_passes_with_none_where_the_rules_allow_it(rules):
    game = Game(rules + " head_start", seed=1, first="red")
    game.pop()
    pegs = game.pegs
    if rules == "classic":
        with pytest.raises(ValueError, match="None is not a legal move"):
            game.play(None)
    else:
        game.play(None)
    assert (game.pegs, bool(game.moves)) == (pegs, rules == "classic")


def test_the_cross_plays_its_own_edition_unless_told_otherwise():
    assert (Game(board="maedn").rules, Game("quick", board="maedn").rules) == ("maedn", "quick")


# Mixes that nobody could win


@pytest.mark.parametrize(
    ("rules", "board", "why"),
    [
        ("one=free-entry finish=in-order", None, "may need a 1"),
        ("hasbro red.finish=bounce", None, "red.finish=bounce cannot be mixed with one=free-entry"),
        ("hasbro finish=bounce red.finish=any", None, "may need a 1"),
        ("two_dice sixes=third-forfeits", None, "a double earns"),
        ("headache red.never_bumped", None, "cannot lose"),
        ("never_bumped", small(4, 8, 2), "this board: so many pegs"),
    ],
)
def test_a_mix_is_refused_with_its_reason(rules, board, why):
    with pytest.raises(RulesError, match=why):
        Rules.parse(rules, board)


def test_every_colour_may_be_never_bumped_on_the_classic_board():
    assert jam(Rules.parse("hasbro never_bumped safe_start warp teams"), Random(0), 200) is None


def test_the_searches_find_what_is_refused_if_it_is_let_through(monkeypatch):
    monkeypatch.setattr(switches, "_CLASHES", ())
    monkeypatch.setattr(Rules, "_could_jam", False)
    assert dead_end(Rules.parse("one=free-entry finish=in-order", small(2, 4, 2)))
    assert dead_end(Rules.parse("one=free-entry finish=bounce", small(3, 6, 1)))
    assert dead_end(Rules.parse("headache never_bumped", small(2, 4, 1)))
    crowded = Rules.parse("never_bumped", small(4, 16, 4))
    assert any(jam(crowded, Random(seed)) for seed in range(20))


@pytest.mark.long
@pytest.mark.parametrize("seed", range(3))
def test_they_find_nothing_in_the_mixes_that_are_allowed(seed):
    random = Random(seed)
    for _ in range(15):
        rules = random_rules(random, SMALLEST[seed], 0.5)
        assert dead_end(rules) is None, rules
        rules = dead_ends.protecting(random, random.choice(dead_ends.CROWDED))
        assert jam(rules, random) is None, rules


# What a handicap is worth


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name in HANDICAPS for value in SWITCHES[name].values[1:]]
)
def test_a_handicap_wins_the_share_that_the_pages_say(name, value, capsys):
    main(["odds", "--rules", written(f"red.{name}", value), "--games", "800", "--json"])
    share = json.loads(capsys.readouterr().out)["wins"][0]
    assert 100 * share == pytest.approx(SWITCHES[name].handicap[value], abs=5)
