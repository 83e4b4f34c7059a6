import pytest

from tests.rules.helpers import Moment
from trouble_pi.common.errors import RulesError
from trouble_pi.rules import Rules
from trouble_pi.rules.switches import EDITIONS


def test_play_passes_clockwise_over_empty_seats():
    moment = Moment(red="", yellow="", green="")
    assert [moment.play(2).turn for _ in range(3)] == ["yellow", "green", "red"]


def test_a_six_that_cannot_be_used_still_earns_its_pop():
    assert Moment(red="T27 RF2 RF3 RF4", blue="").play(6).turn == "red"


@pytest.mark.parametrize(("sixes", "turn"), [("unlimited", "red"), ("once", "blue")])
def test_a_second_six(sixes, turn):
    moment = Moment(f"sixes={sixes}", red="T1", blue="").play(6, "T1-T7").play(6, "T7-T13")
    assert moment.turn == turn


def test_xx_begins_a_fresh_turn_in_which_a_six_earns_its_pop():
    moment = Moment("hasbro", red="T5", blue="").play(6, "T5-T11").play(6, "T11-T17")
    assert moment.turn == "red"
    assert moment.play(6, "T17-T23").turn == "red"


def test_bonuses_do_not_stack():
    moment = Moment("warp bump_bonus=true", red="T4", blue="T10").play(6, "T4-T10")
    assert moment.play(1, "T10-T11").turn == "blue"


@pytest.mark.parametrize(("bonus", "turn"), [("true", "red"), ("false", "blue")])
def test_a_bump_earns_a_turn_only_by_the_house_rule(bonus, turn):
    assert Moment(f"bump_bonus={bonus}", red="T1", blue="T2").play(1, "T1-T2").turn == turn


def test_again_earns_a_turn_even_with_no_move():
    assert Moment("power-die", red="", blue="").play(3, symbol="again").turn == "red"


def test_a_one_gives_every_other_player_one_entry():
    moment = Moment("hasbro", red="T2", blue="", green="T21").play(1)
    assert (moment.pegs("red"), moment.turn, set(moment.entries)) == ("T2", "blue", {"BH-T7"})
    assert moment.enter("BH-T7").entries == {}


def test_a_peg_bumped_by_an_entry_may_come_straight_out():
    moment = Moment("hasbro", red="", blue="", green="T7 GF2 GF3 GF4").play(1)
    assert set(moment.entries) == {"BH-T7"}
    assert moment.enter("BH-T7").enter("GH-T21").pegs("green") == "T21 GF2 GF3 GF4"


def test_an_entry_that_bumps_earns_no_bonus():
    moment = Moment("hasbro bump_bonus=true", red="T21", blue="", green="").play(1)
    assert moment.enter("GH-T21").turn == "blue"


def test_the_next_pop_closes_the_entries():
    assert Moment("hasbro", red="", blue="", green="").play(1).play(2).entries == {}


def test_with_an_exact_finish_a_one_may_still_enter_it():
    moment = Moment("hasbro finish=exact", red="T27 T5 RF2", blue="")
    assert moment.moves(1) == {"T27-RF1"}
    assert moment.play(1, "T27-RF1").entries == {}


def test_two_colours_must_both_finish():
    pegs = {"red": "T27 RF2 RF3 RF4", "yellow": "T13 YF2 YF3 YF4", "blue": "", "green": ""}
    moment = Moment("two_colours=true", **pegs).play(1, "T27-RF1")
    assert (moment.turn, moment.state.places) == ("blue", ())
    assert moment.play(2).play(1, "T13-YF1").state.places == (0,)


def test_playing_on_skips_the_finished_and_stops_when_one_is_left():
    moment = Moment("play_on=true", red="T27 RF2 RF3 RF4", blue="T5 BF2 BF3 BF4", green="")
    assert moment.play(1, "T27-RF1").play(1, "T5-T6").play(2).turn == "blue"
    assert (moment.play(1, "T6-BF1").turn, moment.state.places) == (None, (0, 1))


@pytest.mark.parametrize(
    ("edition", "switches"),
    [
        ("Kimble", "move unlimited exact roll-off may_pass"),
        ("maedn", "move unlimited exact roll-off head_start must_enter clear_start"),
        ("frustration", "move unlimited exact roll-off"),
        ("travel", "move unlimited exact roll-off dots"),
        ("hasbro", "free-entry once any chosen double_trouble"),
        ("warp", "move unlimited exact roll-off double_trouble warp"),
        ("power_die", "free-entry once any chosen double_trouble power_die"),
        ("quick", "move unlimited easy roll-off three one-or-six head_start 2"),
        ("two_dice", "move unlimited exact roll-off 2 two_dice"),
    ],
)
def test_editions(edition, switches):
    found = [n if v is True else v for n, v in Rules.parse(edition).switches.items() if v]
    assert [word for word in found if word not in ("one", "six", "all")] == switches.split()


@pytest.mark.parametrize("edition", EDITIONS)
def test_rules_read_back_from_their_own_text(edition):
    rules = Rules.parse(f"{edition.upper()} Bump-Bonus = ON, first=chosen")
    assert rules.bump_bonus and Rules.parse("Two_Colors = ON").two_colours
    assert Rules.parse(str(rules)) == rules


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        ("ludo", "use classic"),
        ("finish=soon", "exact or easy"),
        ("classic finish", "exact or easy or any"),
    ],
)
def test_bad_rules_say_what_to_write(text, cure):
    with pytest.raises(RulesError, match=cure):
        Rules.parse(text)
