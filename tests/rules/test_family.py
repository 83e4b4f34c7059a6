import pytest
from msgspec.structs import replace

from tests.rules.helpers import BOARD, Moment
from trouble_pi.boards import Board
from trouble_pi.boards.file import load
from trouble_pi.common.errors import RulesError
from trouble_pi.rules import Rulebook, Rules

ALL_IN = "RF1 RF2 RF3 RF4"


def turns_after(moment, *dice):
    return [moment.play(die).turn for die in dice]


def test_three_tries_are_for_a_player_with_nothing_on_the_track():
    assert turns_after(Moment("tries=three", red="", blue=""), 2, 3, 4, 5, 5, 5) == [
        *("red", "red", "blue", "blue", "blue", "red")
    ]
    assert turns_after(Moment("tries=three", red="RF4", blue=""), 2, 3, 4) == ["red", "red", "blue"]
    assert turns_after(Moment("tries=three", red="T27 RF2 RF3 RF4", blue=""), 5) == ["blue"]


def test_a_move_ends_the_tries():
    assert Moment("tries=three", red="RF1", blue="").play(5).play(1, "RF1-RF2").turn == "blue"


def test_a_free_entry_ends_the_tries():
    assert turns_after(Moment("hasbro tries=three", red="", blue=""), 2, 1) == ["red", "blue"]


def test_a_6_that_is_missed_on_the_last_try_earns_one_pop_and_no_more_tries():
    moment = Moment("power-die tries=three", red="", blue="T0")
    moment.state = replace(moment.state, shield=1)
    assert turns_after(moment, 2, 2, 6, 2) == ["red", "red", "red", "blue"]


def test_a_1_may_bring_a_peg_out_and_earns_nothing():
    moment = Moment("entry=one-or-six", red="T5", blue="")
    assert moment.moves(1) == {"RH-T0", "T5-T6"} and moment.moves(2) == {"T5-T7"}
    assert moment.play(1, "RH-T0").turn == "blue"


@pytest.mark.parametrize(
    ("rules", "starts"),
    [
        ("head_start=on", [1, 0, 1 << 14, 0]),
        ("yellow.head_start=on", [0, 0, 1 << 14, 0]),
        ("quick Yellow.head-start=off", [1, 0, 0, 0]),
    ],
)
def test_a_head_start_is_for_those_who_play(rules, starts):
    assert list(Rulebook(Rules.parse(rules), (0, 2)).start(0).pegs) == starts


@pytest.mark.parametrize(
    ("rules", "wins"),
    [
        ("goal=2", True),
        ("goal=3", False),
        ("red.goal=2", True),
        ("blue.goal=2", False),
        ("goal=2 red.goal=all", False),
    ],
)
def test_the_goal_is_how_many_pegs_win(rules, wins):
    assert bool(Moment(rules, red="T26 RF4", blue="").play(2, "T26-RF1").state.places) == wins


def test_a_goal_is_never_more_than_a_colour_has():
    assert Rulebook(Rules.parse("goal=9"), (0, 1)).goals == (4, 4, 4, 4)
    assert Rulebook(Rules.parse("goal=3"), (0, 1), lost=(1, 1)).goals == (3, 2, 3, 3)


def test_playing_on_a_finishers_track_pegs_go_home_and_stay_there():
    moment = Moment("hasbro goal=1 play_on=on", red="T26 T5", blue="", green="")
    assert moment.play(2, "T26-RF1").pegs("red") == "RF1"
    assert set(moment.play(1).entries) == {"GH-T21"}


def team(rules="", turn="red", **pegs):
    return Moment(f"teams=on {rules}", turn, **dict.fromkeys(BOARD.colours, "") | pegs)


def test_partners_move_their_own_pegs_and_never_land_on_each_other():
    assert team(red="T1 T9", yellow="T4 T20", blue="T12").moves(3) == {"T9-T12"}
    assert set(team("one=free-entry", "blue", yellow="T0").play(1).entries) == {"YH-T14", "GH-T21"}


def test_only_with_every_peg_in_does_a_player_pop_for_their_partner():
    assert team(red=ALL_IN, yellow="T16").moves(6) == {"YH-T14", "T16-T22"}
    assert team("goal=2", red="RF3 RF4", yellow="T16").moves(6) == {"RH-T0"}


def test_a_team_wins_when_both_have_reached_their_goal():
    moment = team("goal=1", red="T27", yellow="T13").play(1, "T27-RF1").play(2)
    assert moment.state.places == () and moment.play(1, "T13-YF1").state.places == (0, 2)
    assert [moment.book.place(moment.state, seat) for seat in range(4)] == [1, None, 1, None]


def two(rules="", **pegs):
    return Moment(f"two_dice=on {rules}", **{"blue": ""} | pegs)


def test_two_dice_move_two_pegs_in_either_order():
    moment = two(red="T1 T10").pop_two(2, 5)
    assert moment.moves(2) == {"T1-T3", "T1-T6", "T10-T12", "T10-T15"}
    assert moment.play(2, "T10-T12").moves(2) == {"T1-T6"}
    assert moment.play(2, "T1-T6").turn == "blue"


def test_a_die_that_no_other_peg_can_use_is_lost():
    assert two(red="T1").pop_two(2, 5).play(2, "T1-T3").turn == "blue"
    assert two(red="").pop_two(3, 6).play(3, "RH-T0").turn == "blue"


def test_one_die_can_clear_start_for_the_other():
    moment = two(red="T0").pop_two(6, 3)
    assert moment.play(6, "T0-T3").moves(6) == {"RH-T0"}


def test_only_a_double_earns_a_pop_and_it_does_even_when_missed():
    assert two(red="T1").pop_two(4, 4).play(4, "T1-T5").turn == "red"
    assert two(red="T1 T2").pop_two(4, 4).play(4, "T1-T5").play(4, "T2-T6").turn == "red"
    assert two(red="").pop_two(4, 4).play(4).turn == "red"
    assert two(red="").pop_two(6, 5).play(6, "RH-T0").turn == "blue"


def test_a_bonus_from_the_first_move_waits_for_the_second():
    moment = two("double_trouble=on", red="T1 T11").pop_two(2, 5).play(2, "T1-T3")
    assert moment.moves(2) == {"T11-T16"} and moment.play(2, "T11-T16").turn == "red"
    assert moment.pop_two(1, 1).moves() == {"T3-T4", "T16-T17"}


def test_a_move_that_either_die_makes_leaves_either_for_the_next():
    moment = two("finish=easy", red="T27 T1").pop_two(4, 5)
    assert moment.play(4, "T27-RF4").moves(4) == {"T1-T5", "T1-T6"}


@pytest.mark.parametrize(
    ("rules", "named"),
    [
        ("hasbro entry=one-or-six", "entry=one-or-six cannot be mixed with one=free-entry"),
        ("quick one=free-entry", "entry=one-or-six cannot be mixed with one=free-entry"),
        ("teams=on two_colours=on", "teams=true cannot be mixed with two_colours=true"),
        ("two-dice sixes=once", "two_dice=true cannot be mixed with sixes=once"),
        ("two-dice power_die=on", "two_dice=true cannot be mixed with power_die=true"),
        ("headache red.goal=1", "red.goal=1 cannot be mixed with the headache edition"),
        ("headache two_dice=on", "two_dice=true cannot be mixed with the headache edition"),
        ("goal=0", "goal cannot be '0'"),
        ("goal=true", "goal cannot be 'true'"),
        ("red.warp=on", "warp cannot be set for one colour"),
        ("pink.goal=1", "'pink.goal' is not a switch"),
    ],
)
def test_a_mix_that_makes_no_sense_is_refused_by_name(rules, named):
    with pytest.raises(RulesError, match=named):
        Rules.parse(rules)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("classic head_start goal=2", "classic head_start=true goal=2"),
        ("teams", "classic teams=true"),
        ("red.head-start", "classic red.head_start=true"),
        ("classic two_dice", "classic two_dice=true"),
        ("two_dice", "two-dice"),
        ("warp", "warp"),
    ],
)
def test_a_switch_that_stands_alone_is_on(typed, meant):
    assert Rules.parse(typed) == Rules.parse(meant)


def test_rules_that_a_board_or_its_seats_cannot_play_are_refused():
    for make, named in (
        (lambda: Rules.parse("teams=on", load("starter").board), "teams needs 4 colours"),
        (lambda: Rules.parse("green.goal=1", load("starter").board), "not a colour of this board"),
        (lambda: Rules.parse("quick", load("headache").board), "has no FINISH"),
        (lambda: Rules.of("headache", {}, Board(("red", "blue"), (1, 3), (), track=4)), "safe"),
        (lambda: Rulebook(Rules.parse("teams=on"), (0, 1, 2)).start(0), "teams needs all four"),
        (lambda: Rules(one="free-entry", two_dice=True), "cannot be mixed"),
    ):
        with pytest.raises(RulesError, match=named):
            make()


def test_rules_with_handicaps_read_back_as_they_are_written():
    rules = Rules.parse("quick green.goal=1 teams=on blue.head_start=off red.goal=2")
    assert str(rules) == "quick teams=true blue.head_start=false green.goal=1"
    assert rules == Rules.parse(str(rules)) == Rules.of("quick", rules.switches)
