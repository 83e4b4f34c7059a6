import pytest

VOUCH = "hold 3200;pop;"
DEAD_T4 = "position red=T1 blue=;stick T4 open;dice 3;pop;move T1 T4;" + VOUCH


def chatter(hole, times, ms=30):
    return f"stick {hole} closed;wait {ms};stick {hole} open;wait {ms};" * times


def test_a_move_onto_a_faulty_reed_needs_a_confirming_press_that_does_not_pop(table):
    table(DEAD_T4 + "position red=T2 blue=;expect cue fault T4;dice 2 5;pop;move T2 T4")
    table("wait 1000;expect phase move;pop;expect pegs red T4;expect die 2;expect turn blue")


def test_a_bump_from_a_faulty_reed_needs_a_confirming_press(table):
    table(DEAD_T4 + "position red=T2 blue=T4;dice 2;pop;expect cue bump T4;move T4 BH4;move T2 T4")
    table("expect phase move;pop;expect pegs blue none")


def test_a_bump_by_a_peg_from_a_faulty_reed_can_be_confirmed_in_any_order(table):
    table(DEAD_T4 + "position red=T4 blue=T6;dice 2;pop;lift T6;move T4 T6;place BH4;wait 900")
    table("expect phase move;expect cue remove none;pop;expect pegs blue none")


def test_lifting_a_peg_that_left_a_faulty_reed_does_not_withdraw_its_move(table):
    table(DEAD_T4 + "dice 2 5;pop;pop;move T4 T9;lift T9;wait 1000;expect pegs red T9")


def test_a_reed_stuck_closed_under_the_moving_peg(table):
    table("position red=T1 blue=;stick T1 closed;dice 3;pop;move T1 T4;" + VOUCH)
    table("expect faulty T1;expect pegs red T4")


def test_a_reed_stuck_closed_under_the_victim(table):
    table("position red=T1 blue=T4;stick T4 closed;dice 3;pop;move T4 BH4;move T1 T4;" + VOUCH)
    table("expect faulty T4;expect pegs blue none")


def test_a_reed_that_disagrees_with_the_position(table):
    table("position red=T1 blue=;stick T20 closed;wait 200;" + VOUCH + "expect faulty T20")
    table("expect die none;dice 2;pop;expect die 2")


def test_a_dead_reed_comes_before_leaving_the_game(table):
    table("position red=T1 blue=;stick T1 open;wait 200;hold 3200;expect offer pegs-are-right")


def test_further_holds_step_through_the_moves_that_fit_and_each_lights_its_own(table):
    table("position red=T1,T10 blue=;dice 3;pop")
    table("".join(chatter(hole, 40) for hole in ("T1", "T4", "T10", "T13")) + "move T10 T13")
    shown = [table("hold 3200").state["waiting"] for _ in range(4)]
    assert ["T10 to T13" in words for words in shown] == [False, True, False, True]
    assert table.view.offer.shows == 1 << 10 | 1 << 13
    table("pop;expect pegs red T1,T13;expect turn blue")


def test_a_dead_reed_in_home_does_not_prevent_a_start(table):
    table("stick BH2 open;wait 200;pop;expect phase setup;" + VOUCH + "expect faulty BH2")
    table("power off;power on;wait 500;expect faulty BH2;pop;expect phase roll-off")
    assert len(table.state["pegs"]) == 4


def test_a_reed_stuck_closed_on_the_track_does_not_prevent_a_start(table):
    table("stick T9 closed;wait 200;" + VOUCH + "pop;expect phase roll-off")


def test_a_move_that_faulty_reeds_hide_completely_takes_a_hold_even_if_it_is_the_only_one(table):
    table("position red=T1 blue=;dice 3;pop;" + chatter("T1", 40) + chatter("T4", 40))
    table("pop;expect pegs red T1;move T1 T4;" + VOUCH + "expect pegs red T4")


def test_a_dead_reed_in_home_needs_no_vouching_during_a_game(table):
    table("position red=T1 blue=T4;stick BH4 open;dice 3 2;pop;move T4 BH4;move T1 T4;pop")
    table("expect faulty none;expect pegs blue none;expect die 2")


def test_several_reeds_are_blamed_only_once_each_has_been_silent_for_a_minute(table):
    table("position red=T1,T2 blue=T3 turn=blue;stick T1 open;stick T2 open;wait 50000")
    table("hold 3200;expect offer none;wait 8000;" + VOUCH + "expect faulty T1,T2")


def test_a_move_that_would_blame_two_good_looking_reeds_takes_a_second_hold(table):
    table("position red=T1 blue=;stick T1 closed;stick T4 open;dice 3;pop;move T1 T4;wait 60000")
    table("hold 3200;expect offer none;wait 5100;hold 3200;expect offer none")
    table(VOUCH + "expect pegs red T4;expect faulty T1,T4")


def test_a_free_entry_onto_a_dead_reed_is_not_lost_to_the_hold_that_vouches_for_it(table):
    table("rules hasbro;position red= blue=;stick T7 open;dice 1;pop;move BH1 T7;wait 2000")
    table(VOUCH + "expect pegs blue T7;expect die 1")


def test_a_move_taken_back_onto_a_faulty_reed_takes_a_hold_since_a_press_pops(table):
    table(DEAD_T4 + "dice 2 6;pop;pop;move T4 T10;move T10 T4;" + VOUCH + "expect pegs red T4")
    table("expect phase move;move T4 T10;lift T10;dice 1;pop;expect die 1;expect pegs red T10")


def test_two_reeds_stuck_closed_after_a_win_do_not_keep_the_board_from_setting_up(table):
    table("position red=T27,RF2,RF3,RF4 blue=;stick RF3 closed;stick RF4 closed;dice 1;pop")
    table("move T27 RF1;" + "".join(f"move RF{n} RH;" for n in (1, 2, 3, 4)) + "wait 60000")
    table(VOUCH + "wait 200;pop;expect phase roll-off")


@pytest.mark.parametrize(("out", "back"), [(50, 50), (70, 130), (200, 100)])
@pytest.mark.parametrize("hole", ["T1", "RH1"])
def test_a_peg_drummed_in_its_hole_is_not_chatter(gpio, hole, out, back):
    drum = f"lift {hole};wait {out};place {hole};wait {back};"
    gpio("bounce 3;position red=T1 blue=;" + drum * (5000 // (out + back)) + "expect faulty none")


def test_a_reed_that_follows_its_peg_again_is_trusted(table):
    table(DEAD_T4 + "wait 5000;expect faulty T4;unstick T4;wait 500;expect faulty none")


def test_a_reed_that_changes_the_wrong_way_is_not(table):
    table(DEAD_T4 + "position red=T1 blue=;stick T4 closed;wait 5000;expect faulty T4")


@pytest.mark.parametrize("ms", [15, 30, 120])
def test_a_chattering_reed_is_named_once_and_moves_no_peg(gpio, ms):
    gpio("position red=T1 blue=;dice 3;pop;" + chatter("T4", 60, ms) + "expect faulty T4")
    gpio("lift T1;" + chatter("T4", 10, 150) + "expect pegs red T1")
    assert [line for line in gpio.log if "T4" in line] == ["A reed (T4) is faulty, and is ignored."]


def test_a_chattering_reed_does_not_hold_up_other_moves(gpio):
    gpio("position red=T1 blue=;dice 3;pop;" + chatter("T20", 30))
    gpio("lift T1;wait 100;place T4;" + chatter("T20", 3) + "expect pegs red T4")


def test_long_bounces_and_busy_hands_are_not_chatter(gpio):
    gpio("bounce 30;position red=T1 blue=;dice 3;pop;" + "move T1 T4;move T4 T1;" * 8)
    gpio("expect faulty none;expect pegs red T1")


def test_a_faulty_reed_must_agree_for_a_while_before_it_is_trusted_again(table):
    table(DEAD_T4 + "wait 2000;unstick T4;wait 300;expect faulty T4;wait 200;expect faulty none")


def test_a_press_does_not_guess_between_two_moves_that_faulty_reeds_hide(table):
    table("position red=T1,T10 blue=;dice 3;pop")
    table("".join(chatter(hole, 40) for hole in ("T1", "T4", "T10", "T13")))
    table("expect faulty T1,T4,T10,T13;move T1 T4;pop;expect phase move;expect pegs red T1,T10")
