"""Leaning, mashing, fidgeting and knocks change nothing for good."""

import pytest

from trouble_pi import events
from trouble_pi.store.summary import summarise

LEAN = "hold 3200;"
FIST = "lift RH;" * 4 + "wait 500;"
THREE = "position red= blue=T9 yellow=T16 turn=blue;"
BUMP = "position red=T6 blue=T9;wait 70000;dice 3;pop;"
KNOCK = "stick T9 open;wait 15;unstick T9;wait 600;"
FREE = "rules hasbro;position red= yellow= green=T8 turn=green;dice 1;"


def amber(table):
    return table.view.board.names[table.view.offer.answers[0]]


def brush(hole, ms=150):
    return f"place {hole} blue;wait {ms};lift {hole};wait 500;"


# Offers that take a peg


@pytest.mark.parametrize("leans", [1, 2, 3])
def test_a_drop_out_lapses_when_play_goes_on_and_with_time(table, leans):
    table(f"{THREE}{FIST}dice 2 4;pop;move T9 T11;" + LEAN * leans + "expect offer drop-out")
    table(f"move T16 T20;expect offer none;dice 2;{LEAN}expect offer drop-out;wait 10000")
    table("expect offer none")
    assert set(table.state["pegs"]) == {"red", "blue", "yellow"}


def test_the_press_that_says_no_pops(table):
    table(f"position red= blue=T9 yellow=T16;{FIST}dice 3 2;{LEAN}expect offer drop-out;pop")
    table("expect offer none;expect moves T9-T11;place RF4 red;wait 1000")
    assert "red" in table.state["pegs"]


@pytest.mark.parametrize(("ms", "stays"), [(150, True), (350, True), (450, False)])
def test_a_peg_must_rest_in_the_amber_hole(gpio, ms, stays):
    gpio(f"{THREE}dice 2;pop;{FIST}{LEAN}{brush('RF4', ms)}")
    assert ("red" in gpio.state["pegs"]) == stays


@pytest.mark.parametrize(("ms", "stays"), [(9700, False), (9900, True)])
def test_the_peg_has_ten_seconds_to_arrive(table, ms, stays):
    table(f"{THREE}dice 2;pop;{FIST}{LEAN}wait {ms};{brush('RF4', 1000)}")
    assert ("red" in table.state["pegs"]) == stays


@pytest.mark.parametrize("source", ["T9", "T16", "YH"])
def test_the_peg_may_come_from_anywhere(table, source):
    table(f"{THREE}dice 2;pop;{FIST}{LEAN}lift {source};wait 2000;place RF4;wait 500")
    table(f"move RF4 {source};move T9 T11;expect turn yellow;expect cue remove none")
    assert "red" not in table.state["pegs"]


def test_only_one_hole_is_amber_and_the_status_names_it(table):
    state = table(f"{THREE}dice 2;pop;{FIST}{LEAN}").state
    lit = [hole for hole, (r, g, b) in state["pixels"].items() if r > g > 0 == b and hole[0] == "R"]
    assert lit == ["RF4"] and "any peg in the amber hole (RF4)" in state["waiting"]


@pytest.mark.parametrize(
    ("lines", "hole"),
    [
        ("position red=RF4,RF3 blue= yellow= turn=blue;dice 6;pop", "RF2"),
        ("faulty RF4;position red= blue= yellow= turn=blue;dice 6;pop", "RF3"),
        ("position red=T26 blue= yellow=;dice 4;pop", "RF4"),
        ("position red=T26 blue= yellow=;dice 5;pop", "GF4"),
        ("rules two-dice;position red=T27,T20 blue= yellow=;dice 1 4;pop", "GF4"),
        ("rules headache;position red= blue= yellow= turn=blue;dice 1;pop", "RF4"),
    ],
)
def test_the_amber_hole_is_empty_in_the_game_and_on_no_moves_way(table, lines, hole):
    table(";".join(f"lift {peg}" for peg in table(lines).state["pegs"]["red"]))
    while table(LEAN).state["offer"] != "drop-out":
        assert table.state["time_ms"] < 30_000
    assert amber(table) == hole


def test_further_holds_light_other_holes_in_case_a_reed_is_dead(table):
    table(f"stick RF4 open;{THREE}dice 2;pop;{FIST}{LEAN}{brush('RF4', 1000)}{LEAN}")
    assert amber(table) == "RF3"
    assert "red" not in table(brush("RF3", 500)).state["pegs"]


def test_a_computer_does_not_pop_an_offer_away(table):
    table(f"seat yellow tips;{THREE}dice 2 1;pop;{FIST}lift T9;press;wait 2500;place T11")
    table("wait 700;release;wait 9000;expect offer drop-out;expect die 2;wait 2500;expect die 1")


@pytest.mark.parametrize(
    "start",
    [
        "position red= blue=T9",
        "rules teams=true;position red= blue=T9",
        "rules play_on=true;position red= blue=T9 green=T20,GF2,GF3,GF4 turn=green;"
        "dice 1;pop;move T20 GF1",
    ],
)
def test_nobody_is_offered_a_drop_out_that_would_leave_one_side(table, start):
    table(f"{start};{FIST}dice 2 2")
    assert "drop-out" not in [table(LEAN).state["offer"] for _ in range(4)]


# Entries


@pytest.mark.parametrize("before", ["", "lift RH;", "lift RH;lift RH;"])
@pytest.mark.parametrize("change_mind", ["on", "off"])
def test_a_brush_on_start_is_no_entry_whatever_was_in_the_hand(gpio, before, change_mind):
    gpio(f"set change_mind {change_mind};position red=T5 blue=;{before}wait 300;dice 6;pop")
    gpio(brush("T0", 900) + "expect moves RH-T0,T5-T11;move T5 T11;expect pegs red T11")


@pytest.mark.parametrize(
    ("before", "entry"),
    [
        ("stick RH4 closed", "move RH4 T0"),
        ("wait 1", "move YH T0"),
        (FIST, "place T0 red;wait 500"),
    ],
    ids=["a stuck HOME reed", "a borrowed peg", "a fistful"],
)
@pytest.mark.parametrize("pop", ["position red= yellow=;{};dice 6;pop", FREE + "{};pop"])
def test_an_honest_entry_counts_at_once_and_stands_after_a_second(table, pop, before, entry):
    table(f"{pop.format(before)};{entry};expect pegs red T0")
    table("wait 600;lift T0;wait 1000;expect pegs red T0")


def test_an_entry_that_home_bears_out_stands_at_once(table):
    table(f"{FREE}pop;move RH T0;lift T0;wait 1000;expect pegs red T0")


def test_a_knock_withdraws_no_entry(table):
    table(f"position red= blue=;{FIST}dice 6;pop;place T0;wait 200")
    table("stick T0 open;wait 15;unstick T0;wait 1000")
    assert table.log[-2:] == ["Red pops a 6.", "Red brings a peg out."]


def test_a_false_free_entry_is_withdrawn_from_among_true_ones_and_can_still_be_made(table):
    table(f"{FREE}pop;lift YH;place T0 blue;wait 200;place T14 yellow;wait 200;lift T0;wait 200")
    table("expect pegs yellow T14;expect moves RH-T0;move RH T0;expect pegs red T0")
    assert table.log[-2] == "Red's entry is taken back."
    assert events.Withdrawn("red") in table.events


def test_a_false_free_entry_gives_back_its_victim_and_its_bump(table):
    table(f"rules hasbro;position red= blue= green=T0 turn=green;{FIST}dice 1;pop;move T0 GH")
    table("place T0 blue;wait 200;expect pegs red T0;lift BH;place T7;wait 200;lift T0;wait 200")
    table("expect pegs red none;expect pegs green T0;expect pegs blue T7")
    record = table.sim.journal.ask(lambda archive: archive.record(1)).result()
    assert [player.bumps for player in summarise(record).players] == [0, 0, 0]


def test_with_two_dice_a_false_entry_goes_and_the_true_move_stays(table):
    table("rules two-dice;position red=T5 blue=;dice 6 2;pop;place T0 blue;wait 150")
    table("lift T5;wait 150;place T7 red;wait 150;expect pegs red T0,T7;lift T0;wait 500")
    table("expect pegs red T7;expect moves RH-T0")


@pytest.mark.parametrize("leans", [1, 2, 3])
def test_a_peg_held_since_before_the_pop_is_not_entered_by_leans_and_a_press(table, leans):
    table(f"{FREE}lift RH;wait 300;pop;wait 2000;" + LEAN * leans + "pop")
    table("expect pegs red none;expect faulty none")


# Bumps


@pytest.mark.parametrize("leans", range(5))
@pytest.mark.parametrize(
    "meanwhile",
    ["", KNOCK, "power off;power on;wait 500;", "faulty T9;"],
    ids=["nothing", "a knock", "a power cut", "a faulty reed"],
)
def test_nothing_bumps_a_peg_that_was_never_touched(table, meanwhile, leans):
    table(f"{BUMP}lift T6;wait 400;{meanwhile}" + LEAN * leans + "pop;expect pegs blue T9")


@pytest.mark.parametrize("leans", [2, 3, 4])
def test_in_a_long_game_leans_and_a_press_move_no_peg_that_was_never_touched(table, leans):
    table("position red=T6,T20 blue=T9;wait 70000;dice 3;pop;" + LEAN * leans + "pop")
    table("expect pegs red T6,T20;expect faulty none")


def test_nor_the_peg_that_stands_in_the_way_of_the_one_in_the_hand(table):
    table("rules two-dice;position red=T1,T2 blue=T4;wait 70000;dice 1 3;pop;lift T1;wait 500")
    table(LEAN + "pop;expect pegs red T1,T2")


def test_after_a_knock_the_victim_still_flashes(table):
    table(f"{BUMP}lift T6;wait 400;{KNOCK}expect cue bump T9")


@pytest.mark.parametrize("jolted", [["T7"], ["T7", "GH1"]])
@pytest.mark.parametrize(
    ("start", "die", "mover", "hands"),
    [
        ("rules hasbro;position red=T5 blue= green=T7", 1, "BH1", "place GH1;wait 700;lift BH1"),
        ("position red=T5 blue= green=T7", 2, "T5", "lift T5;wait 300;place GH1"),
    ],
    ids=["a free entry", "a move"],
)
def test_a_peg_put_down_in_home_before_a_knock_is_no_victim(
    table, start, die, mover, hands, jolted
):
    table(f"{start};lift RH1;lift GH1;wait 1000;dice {die};pop;wait 1000;{hands};wait 300")
    table(";".join(f"stick {hole} open" for hole in jolted) + ";wait 20")
    table(";".join(f"unstick {hole}" for hole in jolted) + ";wait 500;expect pegs green T7")
    table(f"place {mover};wait 500;pop;expect pegs green T7")


def test_a_victim_whose_reed_is_stuck_and_who_stays_in_a_fist_is_bumped_after_a_minute(table):
    table(f"{BUMP}stick T9 closed;lift T9;move T6 T9;{LEAN}{LEAN}expect offer none")
    assert "winks violet (T6 and T9)" in table.state["waiting"]
    table(f"wait 60000;{LEAN}pop;expect pegs blue none;expect faulty T9")


def test_a_bump_on_a_mended_reed_counts_as_soon_as_the_reed_is_believed(table):
    table("position yellow=T9 blue=T14 turn=yellow;faulty T14;dice 6;pop;lift YH;wait 300")
    table("lift T14;wait 300;place T14 yellow;wait 200;place BH blue;wait 210")
    table("expect faulty none;expect pegs blue none")


def test_after_a_power_cut_a_lean_makes_no_free_entry_for_a_lost_peg(table):
    table("rules hasbro;position red=T3,T4,T5 blue=T9 turn=blue;lift RH;wait 1000;dice 1 2;pop")
    table(f"power off;power on;wait 3000;{LEAN}pop;expect pegs red T3,T4,T5;expect faulty none")


def test_a_free_entry_that_bumps_through_a_power_cut_is_borne_out_by_its_home(table):
    table("rules hasbro;position red=T7 blue= turn=red;dice 1;pop;power off")
    table("move T7 RH;move BH T7;power on;wait 300;lift T7;wait 200;place T7;wait 200")
    table("lift T7;wait 200;expect pegs blue T7")


def test_a_quick_swap_from_a_fistful_asks_for_a_lift(table):
    table(f"position red= blue=T0;{FIST}dice 6;pop;lift T0;wait 30;place T0 red;place BH;wait 500")
    assert "too quick to see" in table.state["waiting"]
    table("move T0 T0;expect pegs red T0")


def test_a_home_that_was_short_through_a_power_cut_still_shows_its_victim_arrive(table):
    table(f"{BUMP}lift BH;power off;power on;wait 1000;lift T6;wait 300")
    table("lift T9;wait 30;place T9 red;place BH blue;wait 500;expect pegs red T9")


def test_a_lean_and_a_press_do_not_choose_between_a_pegs_bump_and_its_other_move(table):
    table("rules two-dice;position red=T6 blue=T9;wait 70000;dice 3 4;pop;lift T6;wait 500")
    table(LEAN + "pop;expect pegs red T6;expect faulty none")


# Putting a game aside


@pytest.mark.parametrize("leans", [1, 2, 3])
@pytest.mark.parametrize(
    "hands",
    [
        "position red=T6 blue=T9;lift T6;lift T9",
        "position red=T6 blue=T9;dice 3;pop;lift T6;lift T9",
        "position red=T6 blue=;lift T6;lift RH;lift RH;lift RH",
        "position red= blue=;dice 6;pop;lift BH",
    ],
)
def test_pegs_in_hands_are_not_a_board_that_has_been_cleared(table, hands, leans):
    assert table(f"{hands};wait 500;" + LEAN * leans + "pop").view.game


def test_nor_are_they_when_the_power_comes_back(table):
    table(f"{BUMP}lift T6;lift T9;power off;power on;wait 500;expect offer none")


def test_pegs_that_stay_off_the_track_for_a_minute_have_been_cleared(table):
    table(f"position red=T6 blue=T9;lift T6;lift T9;{LEAN}")
    assert "Leave the pegs alone for a minute" in table.state["waiting"]
    table(f"wait 60000;{LEAN}expect offer pegs-are-right;{LEAN}expect offer leave")
    table("pop;expect phase setup")
