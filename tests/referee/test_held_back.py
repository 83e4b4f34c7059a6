"""A peg that a rule holds back, and passing."""

import json
from unittest.mock import ANY

import pytest

from trouble_pi.game.export import read as read_export
from trouble_pi.store import records, verify
from trouble_pi.words import LANGUAGES, Message, worded

HELD_BACK = {
    "must_enter": "rules maedn; position red=T2 blue=; dice 6; pop; lift T2",
    "clear_start": "rules maedn; position red=T0,T9 blue=; dice 3; pop; lift T9",
    "must_bump": "rules must_bump; position red=T2 blue=T8; dice 6; pop; lift RH",
    "safe_start": "rules safe_start; position red=T4,T9 blue=T7; dice 3; pop; lift T4; lift T7",
    "never_bumped": "rules blue.never_bumped; position red=T2 blue=T5; dice 3; pop; lift T2",
    "in_order": "rules finish=in-order; position red=T27,RF1 blue=; dice 2; pop; move T27 RF2",
    "bounce": "rules finish=bounce; position red=T2,RF3 blue=; dice 3; pop; lift RF3",
    "third_six": "rules sixes=third-forfeits; position red=T1 blue=; dice 6 6 6; "
    "pop; move T1 T7; pop; move T7 T13; pop; lift T13",
    "finished": "rules hasbro; position red=T2,RF1 blue=; dice 2; pop; lift RF1",
    "own_peg": "position red=T2,T5 blue=; dice 3; pop; lift T2",
    "entry.six": "position red=T2 blue=; dice 3; pop; lift RH",
}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("rule", HELD_BACK)
def test_the_status_and_the_voice_give_the_rules_reason(table, rule, language):
    state = table(f"set language {language}; {HELD_BACK[rule]}; wait 700").state
    why = Message("status.held_back", who=Message("player.red"), why=Message(f"no_move.{rule}"))
    assert state["waiting"].startswith(worded([why], language))
    assert worded([why], language) in state["speech"]


@pytest.mark.parametrize(
    "lines",
    [
        "position red=T2 blue=; lift RH; wait 500; dice 3; pop",
        "position red=T2 blue=T9; dice 3; pop; lift T9",
        "position red=T2,T5 blue=; dice 3; pop; lift T5",
        "position red=T2,T5 blue=; dice 3; pop; lift T2; wait 500; place T2",
        "position red=T2,T5 blue=T9,T11; dice 3; pop; lift T2; lift T9; lift T11",
        "seat red tips; position red=T2,T9 blue=T5; dice 3; wait 2500; lift T9",
    ],
    ids=["held already", "a rival's", "a legal one", "put back", "a spill", "not the choice"],
)
def test_no_reason_is_given_for_other_lifted_pegs(table, lines):
    assert "cannot move" not in table(f"{lines}; wait 700; expect phase move").state["waiting"]


def test_a_free_entry_that_is_barred_has_its_reason_too(table):
    table("rules hasbro red.never_bumped; position red=T7 blue= green=; dice 1; pop; lift BH")
    reason = "Blue cannot move that peg: the peg in the way can never be bumped."
    assert table("wait 700").state["waiting"].startswith(reason)
    assert "cannot" not in table("place BH; lift GH; wait 700").state["waiting"]


def test_the_reason_for_a_pop_with_no_move_is_not_given_twice(table):
    waiting = table("position red= blue=; dice 3; pop; lift RH; wait 700").state["waiting"]
    assert waiting == "Red cannot move: a 6 is needed to come out. Blue: press the dome."


def test_the_second_six_warns_of_the_third(table):
    table("rules sixes=third-forfeits; position red=T1 blue=; dice 6 6; pop; move T1 T7; pop")
    assert "a third 6 would end the turn" in table("move T7 T13").state["waiting"]


# Passing

POPPED = "rules kimble; position red=T4 blue=T9; dice 3; pop"


def test_a_pass_is_told_outlasts_a_power_cut_and_pops_for_nobody(table):
    table(f"{POPPED}; hold 3200; expect offer pass; pop; wait 1000")
    assert table.log[-1] == "Red passes." and table.view.game.pops == 1
    table("power off; power on; expect turn blue; expect phase pop; expect pegs red T4")


@pytest.mark.parametrize(
    "lines",
    [
        "rules classic; position red=T4 blue=; dice 3; pop; hold 3200",
        "rules kimble; position red=T4 blue=; dice 3; hold 3200",
        "rules kimble; seat red tips; position red=T4 blue=; dice 3; wait 2500; hold 3200",
        "rules kimble; position red= blue=; dice 6; pop; lift RH; hold 3200",
        f"{POPPED}; lift T4; hold 3200",
        f"{POPPED}; hold 3200; wait 5100",
        f"{POPPED}; phone red T4-T7; hold 3200",
    ],
    ids=["no such rule", "popping", "computer", "entering", "moving", "lapsed", "chosen"],
)
def test_when_no_pass_is_offered(table, lines):
    assert table(f"{lines}; expect phase move").state["offer"] != "pass"


def test_making_the_move_ends_the_offer_to_pass(table):
    table(f"{POPPED}; hold 3200; move T4 T7; expect offer none; dice 2; pop; expect moves T9-T11")


def test_with_two_dice_a_pass_gives_up_the_die_that_is_left_and_the_first_move_stands(table):
    table("rules two-dice may_pass; position red=T1,T10 blue=; dice 2 3; pop; move T1 T3")
    table("hold 3200; pop; expect turn blue; move T3 T1; expect pegs red T3,T10")


def test_verify_takes_a_pass_only_where_the_rules_allow_it(table):
    table(f"{POPPED}; hold 3200; pop; wait 500")
    exported = records.export(table.sim.controller.games.record(1).result())
    assert exported["events"][-1] == {"type": "pass", "colour": "red", "ms": ANY}
    assert verify.check(read_export(json.dumps(exported))).game.turn == "blue"
    exported["events"][0]["switches"]["may_pass"] = False
    with pytest.raises(verify.Wrong, match="red passed when that was not allowed"):
        verify.check(read_export(json.dumps(exported)))
