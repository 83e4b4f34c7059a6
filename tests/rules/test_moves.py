import pytest

from tests.rules.helpers import Moment
from trouble_pi.boards import Board
from trouble_pi.common.errors import RulesError


def test_only_a_six_brings_a_peg_out():
    moment = Moment(red="", blue="")
    assert [moment.moves(die) for die in range(1, 7)] == [set()] * 5 + [{"RH-T0"}]


def test_own_peg_on_start_blocks_the_next_one():
    assert Moment(red="T0", blue="").moves(6) == {"T0-T6"}


def test_a_move_never_ends_on_your_own_peg_but_may_jump_it():
    assert Moment(red="T1 T3", blue="").moves(2) == {"T3-T5"}
    assert Moment(red="T1 T3", blue="").moves(3) == {"T1-T4", "T3-T6"}


@pytest.mark.parametrize(("rules", "hole"), [("classic", "T7"), ("hasbro", "T10")])
def test_start_and_xx_are_not_safe(rules, hole):
    moment = Moment(rules, red="T5", blue=hole).play(int(hole[1:]) - 5, f"T5-{hole}")
    assert moment.pegs("blue") == ""


@pytest.mark.parametrize(
    ("colour", "last", "lane"),
    [("red", "T27", "RF"), ("blue", "T6", "BF"), ("yellow", "T13", "YF"), ("green", "T20", "GF")],
)
def test_finish_is_entered_from_the_hole_before_start(colour, last, lane):
    pegs = {"red": "", "blue": "", colour: last}
    assert Moment(turn=colour, **pegs).moves(2) == {f"{last}-{lane}2"}


@pytest.mark.parametrize(
    ("finish", "pegs", "die", "moves"),
    [
        ("exact", "T27", 5, set()),
        ("exact", "T27 RF2", 2, {"RF2-RF4"}),
        ("exact", "T27 RF1", 3, {"T27-RF3", "RF1-RF4"}),
        ("easy", "T27 RF4", 5, {"T27-RF3"}),
        ("easy", "T27 RF2 RF4", 2, set()),
        ("easy", "RF1 RF4", 5, {"RF1-RF3"}),
        ("easy", "RF3 RF4", 5, set()),
        ("any", "T27 RF2", 2, {"T27-RF4"}),
        ("any", "T27 RF4", 1, {"T27-RF1"}),
        ("any", "T27 RF3 RF4", 5, {"T27-RF2"}),
        ("any", "RF1", 1, set()),
    ],
)
def test_counting_into_finish(finish, pegs, die, moves):
    assert Moment(f"finish={finish}", red=pegs, blue="").moves(die) == moves


def test_a_warp_goes_either_way_and_only_once():
    assert Moment("warp", red="T4 T18", blue="").moves(2) == {"T4-T20", "T18-T6"}


def test_your_own_peg_at_either_end_closes_a_warp():
    assert Moment("warp", red="T4 T20", blue="").moves(2) == {"T20-T22"}
    assert Moment("warp", red="T4 T6", blue="").moves(2) == {"T6-T8"}


def test_a_warp_bumps_at_both_ends():
    moment = Moment("warp", red="T4", blue="T6", green="T20").play(2, "T4-T20")
    assert (moment.pegs("blue"), moment.pegs("green")) == ("", "")


def test_two_colours_move_any_of_eight_pegs_and_never_bump_each_other():
    moment = Moment("two_colours=true", red="T1", yellow="T3", blue="", green="")
    assert moment.moves(2) == {"T3-T5"}
    assert moment.moves(6) == {"RH-T0", "YH-T14", "T1-T7", "T3-T9"}


def test_the_shield_goes_with_its_peg_and_nothing_lands_on_it():
    moment = Moment("power-die", red="T5", blue="T7").play(4, "T5-T9", "shield")
    assert moment.moves(2) == set()
    assert moment.play(2).play(3, "T9-T12").shield == "T12"


def test_the_shield_is_taken_by_the_next_shield_pop_and_given_up_in_finish():
    moment = Moment("power-die", red="T22", blue="T7").play(4, "T22-T26", "shield")
    assert moment.play(2, "T7-T9", "shield").shield == "T9"
    assert moment.play(2, "T26-RF1", "shield").shield == ""


def test_a_shielded_peg_on_start_blocks_a_free_entry():
    moment = Moment("power-die", red="T5", blue="", green="T22").play(2, "T5-T7", "shield")
    assert set(moment.play(2).play(1).entries) == {"RH-T0"}


def test_other_printings_move_the_colours_and_marks():
    board = Board(colours=("green", "red", "blue", "yellow"), xx=(4,))
    assert Moment("hasbro", board=board, red="", green="").moves(6) == {"RH-T7"}
    assert Moment("hasbro", "green", board, red="", green="T1").play(3, "T1-T4").turn == "green"


@pytest.mark.parametrize(
    ("pegs", "complaint"),
    [
        ({"red": "T1", "blue": "T1"}, "cannot share T1"),
        ({"red": "BF1", "blue": ""}, "cannot be on BF1"),
        ({"red": "T1 T2 T3 T4 T5", "blue": ""}, "does not have 5 pegs"),
        ({"red": "RF1 RF2 RF3 RF4", "blue": ""}, "already won"),
        ({"red": ""}, "at least two colours"),
        ({"blue": "", "green": ""}, "not playing"),
    ],
)
def test_an_impossible_position_is_refused(pegs, complaint):
    with pytest.raises(RulesError, match=complaint):
        Moment(**pegs)
