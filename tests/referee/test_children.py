"""Play stops only for what could change the game."""

import pytest

BUMP = "position red=T6 blue=T9,T12;dice 3 2;pop;"


def test_a_short_home_is_cued_faintly_and_never_mentioned(table):
    state = table("position red=T6 blue=T12;lift BH3;wait 2000;expect cue restore BH3").state
    assert state["waiting"] == "Red: press the dome."
    glows = [sum(table("wait 100").state["pixels"]["BH3"]) for _ in range(24)]
    assert 0 < max(glows) <= sum(state["pixels"]["BH1"])


def test_a_short_home_holds_up_no_computer_and_a_lean_blames_no_reed(table):
    table("seat red tips;position red=T6 blue=T12;lift BH;dice 2;wait 2500;expect phase move")
    table("hold 3200;expect offer none;pop;expect faulty none;move T6 T8;expect turn blue")


def test_a_home_peg_drummed_all_through_a_move_does_not_hold_it_up(table):
    drum = "lift BH1;wait 70;place BH1;wait 70;"
    table(f"position red=T6 blue=;dice 2;pop;lift T6;{drum}place T8 red;{drum}expect pegs red T8")


def test_a_home_that_was_short_at_the_pop_hides_no_move(table):
    table("position red=T6 blue=;lift RH;wait 500;dice 6;pop;expect cue destination T0,T12")
    table("place T0;wait 200;expect pegs red T0,T6;wait 900;lift T0;wait 999;expect pegs red T0,T6")


@pytest.mark.parametrize(
    "lines",
    ["lift T12", "lift T6;lift T3", "lift T6;place T7", "move T6 RH4", "lift T6;place BH4 blue"],
    ids=["a rival's", "two pegs", "one astray", "one in HOME", "a HOME with too many"],
)
def test_only_one_peg_of_the_poppers_own_may_be_in_the_hand(table, lines):
    table(f"position red=T3,T6 blue=T12;{lines};wait 700;pop;expect die none")


def test_a_peg_in_the_hand_that_cannot_move_is_asked_for_after_the_pop(table):
    table("position red=T26,T6 blue=;lift T26;wait 500")
    assert table.state["waiting"] == "Red: press the dome."
    assert table("dice 6;pop").state["waiting"] == (
        "Red cannot move that peg: FINISH needs the exact number. "
        "Put a red peg back in the bright hole (T26)."
    )


def test_a_held_peg_coming_home_is_no_bump(table):
    table("position red=T6 blue=T9;lift BH;wait 300;dice 3;pop;lift T6;place BH3 blue;wait 1000")
    table("expect phase move;expect pegs blue T9")


def test_a_bump_counts_when_home_gains_a_peg_though_it_is_still_short(table):
    table("position red=T6 blue=T9;lift BH;wait 300;dice 3;pop;move T9 BH4;move T6 T9")
    table("expect pegs blue none")


def test_a_press_counts_a_bump_in_a_fist_and_the_computer_then_pops(table):
    table("seat blue tips;" + BUMP + "lift T9;wait 200;move T6 T9;wait 5000;expect phase move")
    assert "or just press the dome" in table.state["waiting"]
    table("pop;expect pegs red T9;expect die 3;wait 3500;expect die 2")


def test_a_press_counts_an_entry_whose_victim_is_in_a_fist(table):
    table("position red= blue=T0;dice 6 2;pop;lift T0;wait 200;move RH1 T0;wait 2000;pop")
    table("expect pegs red T0;expect die 2;expect cue owner none")


def test_a_straightened_peg_and_a_home_that_was_already_short_make_no_free_entry(table):
    table("rules hasbro;position red=T7 blue=;lift BH;dice 1 2;pop;move T7 T7;wait 2000;pop")
    table("expect pegs red T7;expect die 2")


@pytest.mark.parametrize(
    "lines",
    ["lift BH;lift T7;pop;place T7 red", "pop;move T7 T7"],
    ids=["a peg held through the pop", "the rival's HOME untouched"],
)
def test_a_peg_put_back_and_a_held_one_coming_home_make_no_free_entry(table, lines):
    table(f"rules hasbro;position red=T7 blue=;dice 1;lift RH3;wait 200;{lines};wait 300")
    table("place RH3 red;wait 500;expect pegs red T7")


def test_a_press_with_the_mover_in_the_hand_and_the_victim_untouched_counts_nothing(table):
    table(BUMP + "lift T6;wait 500;pop;expect phase move;power off;power on;wait 500;pop")
    table("expect pegs blue T9,T12")


def test_an_entry_is_withdrawn_only_when_its_peg_is_back_in_home(table):
    table("position red= blue=;dice 6;pop;move RH1 T0;lift T0;wait 1000;expect pegs red T0")
    table("place RH1;wait 200;expect pegs red none;expect phase move")


def test_a_bump_can_be_put_back_victim_first(table):
    table(BUMP + "move T9 BH4;move T6 T9;lift T9;wait 200;move BH4 T9;place T6 red;wait 200")
    table("expect pegs blue T9,T12;expect phase move")


def test_a_swap_too_quick_to_see_asks_for_a_lift_and_leaves_the_victim_in_home(gpio):
    gpio(BUMP + "lift T6;wait 300;lift T9;wait 1;place T9 red;wait 300;place BH4 blue;wait 1000")
    gpio("expect phase move;expect cue remove none;expect cue bump T9")
    assert "Lift the peg that was just moved (T9), and put it back" in gpio.state["waiting"]
    gpio("move T9 T9;expect pegs red T9")


@pytest.mark.parametrize("hands", ["lift T2;lift T6", "lift T6;lift T2"])
@pytest.mark.parametrize("placings", ["place T6 red;place BH4 blue", "place BH4 blue;place T6 red"])
def test_a_miscounted_bump_is_seen_in_any_order(table, hands, placings):
    steps = f"{hands};{placings}".replace(";", ";wait 200;")
    table(f"position red=T2 blue=T6;dice 3;pop;{steps};wait 1000;expect cue remove T6")
    assert table.state["waiting"].startswith("The blinking hole (T6) should hold a blue peg.")


def test_a_shielded_peg_that_an_entry_bumps_is_given_its_hole_back(table):
    table("rules power-die;position red=T3 blue=T26 turn=blue;dice 2+shield 6;pop;move T26 T0;pop")
    table("move T0 BH4;move RH1 T0;wait 700;expect cue remove T0")
    table("move T0 RH1;expect cue restore T0;expect cue remove BH4")


SWAPPED = "position red=T2 blue=T9;move T2 T3;move T9 T2;move T3 T9;"


def test_swapped_colours_swell_for_a_while_and_are_named(table):
    words = table(SWAPPED + "expect cue owner T2,T9").state["waiting"]
    assert "(T2) should hold a red peg. A blinking hole (T9) should hold a blue" in words
    table("wait 10000;expect cue owner none")


def test_a_doubt_refuses_no_pop_and_outlasts_it(table):
    table(SWAPPED + "dice 1;pop;expect phase move;expect cue owner T9;move T2 T3;expect turn blue")
    table("wait 10000;expect cue owner none")


def test_a_computer_waits_while_colours_are_in_doubt(table):
    table("seat red tips;" + SWAPPED + "wait 9000;expect die none;wait 3000;expect phase move")


def test_a_peg_that_cannot_move_is_not_invited_by_a_bright_hole(table):
    table("position red=T2 blue=;dice 3;pop;lift RH1;wait 100;expect cue destination none")
    table("expect cue source T2;lift T2;wait 100;expect cue destination T5")


def test_the_wrong_peg_of_the_right_colour_on_a_victims_hole_is_told_to_go(table):
    table("position red=T2,T8 blue=T5;dice 3;pop;move T5 BH4;move T8 T5;wait 700")
    table("expect cue remove T5")


def test_a_bump_that_a_press_counts_casts_no_doubt_on_the_colours(table):
    table(BUMP + "lift T6;wait 200;lift T9;wait 200;place T9 red;wait 500;pop;expect pegs red T9")
    table("expect cue owner none")


def test_a_mover_dropped_in_its_victims_home_is_told_to_go_after_a_pause(table):
    table(BUMP + "move T6 BH4;lift T9;wait 1500;expect cue remove none;wait 600")
    table("expect cue remove BH4")


def test_a_victim_put_in_the_wrong_home_is_told_to_go_and_the_bumper_is_left_alone(table):
    table("position red=T6 blue=T9 yellow=T20;dice 3;pop;move T9 YH4;move T6 T9;wait 700")
    table("expect cue remove YH4")


def test_the_poppers_peg_that_an_entry_is_bumping_is_not_in_their_hand(table):
    table("rules hasbro;position red=T7 blue= yellow= turn=yellow;dice 1;pop;wait 2000")
    table("lift T7;lift BH1;wait 300;pop;expect phase free-entry;expect cue restore none")


def test_a_warps_near_end_is_lit_and_the_words_say_where_it_leads(table):
    table("rules warp;position red=T3 blue=;dice 3;pop;expect cue warp T6")
    assert "warp carries it on (T6 to T20)." in table.state["waiting"]


def test_a_peg_may_rest_on_a_warp_whose_victim_it_has_sent_home(table):
    table("rules warp;position red=T3 blue=T6;dice 3;pop;move T6 BH4;move T3 T6;wait 1000")
    table("expect cue remove none;expect cue bump none;expect cue destination T20")


@pytest.mark.parametrize(("source", "red"), [("T25", "T25"), ("RH1", "")])
def test_an_undone_bump_is_guided_back_after_a_power_cut(table, source, red):
    table(f"position red={red} blue={'T26' if red else 'T0'};dice {1 if red else 6};pop")
    hole = "T26" if red else "T0"
    table(f"move {hole} BH4;move {source} {hole};undo;power off;power on;wait 1000")
    table(f"expect cue remove {hole};expect pegs blue {hole}")


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("position red= blue=;dice 3;pop", "Red cannot move: a 6 is needed to come out."),
        ("position red=T26,RF1,RF3,RF4 blue=;dice 5;pop", "their own peg is in the way"),
        ("position red=T27,RF2,RF3,RF4 blue=;dice 6;pop", "FINISH needs the exact number"),
        (
            "rules power-die;position red=T1 blue=T2 turn=blue;dice 2+shield 3;pop;move T2 T4;pop",
            "the shielded peg is in the way",
        ),
        ("rules warp;position red=T1 blue=;dice 2;pop;move T1 T3", "XX earns another turn. Red:"),
        ("position red=T1 blue=;dice 6;pop;move T1 T7", "A 6 earns another pop. Red:"),
        ("rules hasbro;position red=T7 blue=;dice 1;pop", "Blue's entry bumps Red."),
        ("position red= blue=;lift RH;lift RH;lift RH;lift RH;dice 6;pop", "If that peg is lost"),
    ],
)
def test_the_words_say_why(table, lines, words):
    assert words in table(lines).state["waiting"]


def test_a_peg_spilt_in_the_dark_is_no_sighting_for_a_later_entry(make_table, tmp_path):
    table = make_table(data_dir=tmp_path)
    table("rules hasbro;position red=T7 blue= green= turn=green;dice 1;pop;wait 3000;power off")
    table("lift BH;lift T7;power on;wait 500;place T7;wait 500;move RH T0;expect pegs red T0,T7")
