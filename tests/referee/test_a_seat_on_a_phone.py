"""What the referee does with a phone's wishes."""

import pytest

from trouble_pi.common.errors import Problem, RulesError
from trouble_pi.service.commands import Wish

TURN = "position red=T5 blue=T2,T9 turn=blue; dice 3 4"
POPPED = f"{TURN}; phone blue pop; wait 800"
ENTRIES = "rules hasbro; position red= blue= green=; dice 1 4; pop"


def test_the_board_tumbles_and_then_lights_only_the_chosen_move(table):
    table(f"{TURN}; phone blue pop; expect phase rolling; wait 800; expect moves T2-T5,T9-T12")
    table("phone blue T9-T12; expect moves T9-T12; expect cue source T9; wait 400")
    assert "Blue has chosen a move on the phone." in table.state["speech"]
    table("move T9 T12; expect turn red")


def test_another_move_is_then_a_mistake_but_the_phone_may_change_its_mind(table):
    table(f"{POPPED}; phone blue T2-T5; move T9 T12; wait 700; expect cue remove T12")
    table("move T12 T9; phone blue t9-t12; move T9 T12; expect turn red")


def test_the_table_can_pop_and_move_for_the_seat(table):
    table(f"{POPPED}; move T9 T12; pop; move T5 T9; dice 2; pop; expect turn blue")
    table("phone blue T12-T14; power off; power on; move T12 T14; expect turn red")


def test_each_of_two_dice_is_chosen_in_its_turn(table):
    table(f"rules two-dice; {POPPED}; phone blue T9-T13; move T9 T13; expect moves T2-T5")


def test_a_phone_passes_and_takes_part_in_a_roll_off(table):
    table(f"rules kimble; {POPPED}; phone blue pass; expect turn red; leave; play 0")
    table("dice none 2 5; pop; expect phase roll-off; phone blue pop; wait 800; expect die 5")


def test_a_pop_waits_for_free_entries_and_wakes_a_dark_board(table):
    table(f"{ENTRIES}; wait 1900000")
    assert table.view.asleep and not table("phone blue pop; expect phase rolling").view.asleep


@pytest.mark.parametrize(
    ("lines", "wish", "why"),
    [
        ("wait 1", "blue pop", "No game"),
        (TURN, "red pop", "Red must wait"),
        (TURN, "green pop", "Green is not playing"),
        (f"seat blue tips; {TURN}", "blue pop", "played by a computer"),
        (TURN, "blue T9-T12", "pop first"),
        (f"{TURN}; phone blue pop", "blue pop", "still rolling"),
        (f"{TURN}; phone blue pop", "blue T9-T12", "still rolling"),
        (f"{TURN}; phone blue pop", "blue T9-T13", "still rolling"),
        (POPPED, "blue pop", "choose a move"),
        (POPPED, "blue T9-T13", "not one of the legal"),
        (POPPED, "blue pass", "not one of the legal"),
        (f"{POPPED}; lift T9; wait 200", "blue T2-T5", "in the middle"),
        (f"{TURN}; lift T5; wait 200", "blue pop", "in the middle"),
        (f"rules kimble; {POPPED}; hold 3200", "blue T9-T12", "in the middle"),
        (f"{POPPED}; press; wait 200", "blue T9-T12", "in the middle"),
        (f"{ENTRIES}; wait 4000", "blue pop", "may still be brought out"),
        (f"seat green tips; {ENTRIES}; wait 9000", "blue pop", "may still be brought out"),
    ],
)
def test_a_wish_that_cannot_be_granted_changes_nothing_and_says_why(table, lines, wish, why):
    before = table(lines).view
    with pytest.raises(Problem, match=why):
        table(f"phone {wish}")
    assert table("wait 0").view == before


def test_a_wish_is_granted_once_even_where_it_would_fit_again(table):
    table("position red= blue=T9,T12 turn=blue; dice 6 6")
    sent = []
    for wish, then in (("pop", "wait 800"), ("T9-T15", "wait 1"), ("T12-T18", "move T12 T18")):
        sent.append(Wish("blue", wish, table.view.seat_stamp))
        table.sim.command(sent[-1])
        before = table(then).view
        for late in sent:
            with pytest.raises(RulesError, match="too late"):
                table.sim.command(late)
        assert table.view == before
