import pytest

from trouble_pi.game.settings import Settings
from trouble_pi.referee.referee import Referee
from trouble_pi.sim.loaded import LoadedDice
from trouble_pi.view import Signal

CLEARED = "position red=T1 blue=T9;move T1 RH4;move T9 BH4;"


def test_an_offer_lapses_after_five_seconds(table):
    table(CLEARED + "hold 3200;expect offer leave;wait 5000;expect offer none;pop;expect phase pop")


def test_an_offer_lapses_when_the_pegs_move(table):
    table(CLEARED + "hold 3200;move RH4 T1;expect offer none")


@pytest.mark.parametrize(("ms", "offer"), [(2900, "none"), (3000, "leave"), (8100, "none")])
def test_a_hold_is_three_to_eight_seconds(gpio, ms, offer):
    gpio(CLEARED + f"hold {ms};expect offer {offer}")


def test_a_board_with_no_peg_at_all_is_left_before_a_reed_is_blamed(table):
    table("position red=T1 blue=;lift T1;" + "lift RH;" * 3 + "lift BH;" * 4)
    table("hold 3200;expect offer leave")


def test_leaning_again_does_not_accept(table):
    table(CLEARED + "hold 3200;hold 3200;expect phase pop")


def test_the_press_that_accepts_does_nothing_else(table):
    table(CLEARED + "hold 3200;pop;wait 1000;expect phase setup")


def test_a_press_that_popped_makes_no_offer(table):
    table("position red=T1 blue=T9;dice 2;press;wait 1000;lift T9;wait 2500;release;wait 200")
    table("expect offer none")


@pytest.mark.parametrize("allowed", [True, False])
def test_a_long_hold_offers_to_shut_down_only_where_that_is_allowed(allowed):
    table = Referee(0, Settings(), next_pop=LoadedDice().next_pop, can_shut_down=allowed)
    for now, down in ((0, False), (100, True), (8200, False), (9000, True), (9100, False)):
        table.sense(now, table.settings.board.home_holes[0], down)
    assert (Signal.SHUT_DOWN in table.collect().news) == allowed


def test_a_dome_stuck_down_at_boot_does_nothing(gpio):
    gpio("power off;press;power on;wait 4000;release;wait 500;expect phase setup;expect offer none")
    gpio("pop;expect phase roll-off")


def test_the_board_dims_after_ten_idle_minutes_and_any_touch_wakes_it(table):
    def light():
        return sum(map(sum, table.state["pixels"].values()))

    awake = light()
    assert table("wait 599000") and light() == awake
    assert table("wait 1100") and 0 < light() < awake / 2
    assert table("lift RH1;place RH1") and light() == awake
    assert table("wait 2000000").view.dimmed
    assert not table("set hints on;wait 599000").view.dimmed


def test_an_offer_waits_for_a_press_that_began_in_time(table):
    table(CLEARED + "hold 3200;wait 4700;press;wait 400;release;wait 100;expect phase setup")


def test_a_dome_that_is_down_at_power_on_pops_for_nobody(table):
    table("position red=T1 blue=;power off;press;power on;wait 1500;release;wait 1500")
    table("expect die none;expect offer none;dice 3;pop;expect die 3")


def test_a_dome_that_opens_for_a_moment_as_it_closes_is_one_press(table):
    table("press;wait 10;release;wait 10;press;wait 100;release;wait 2000")
    table("expect phase roll-off;expect die none")
