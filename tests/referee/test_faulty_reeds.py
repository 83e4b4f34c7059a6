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


def test_two_moves_that_fit_equally_make_no_offer(table):
    table("position red=T1,T2 blue=T4,T5;dice 3;pop;lift T1;lift T2;move T4 BH4;place T4")
    table("hold 3200;expect offer pegs-are-right;move T5 T5;hold 3200;expect offer none")


def test_a_dead_reed_in_home_does_not_prevent_a_start(table):
    table("stick BH2 open;wait 200;pop;expect phase setup;" + VOUCH + "expect faulty BH2")
    table("power off;power on;wait 500;expect faulty BH2;pop;expect phase roll-off")
    assert len(table.state["pegs"]) == 4


def test_a_reed_stuck_closed_on_the_track_does_not_prevent_a_start(table):
    table("stick T9 closed;wait 200;" + VOUCH + "pop;expect phase roll-off")


def test_when_either_empty_home_hole_could_be_dead_both_are_doubted_until_one_works(table):
    table("position red=T1 blue=T4,T9;stick BH4 open;dice 3;pop;move T4 BH4;move T1 T4;" + VOUCH)
    table("expect faulty BH3,BH4;move BH4 BH3;wait 500;expect faulty BH4")


def test_a_reed_that_follows_its_peg_again_is_trusted(table):
    table(DEAD_T4 + "wait 5000;expect faulty T4;unstick T4;wait 500;expect faulty none")


def test_a_reed_that_changes_the_wrong_way_is_not(table):
    table(DEAD_T4 + "position red=T1 blue=;stick T4 closed;wait 5000;expect faulty T4")


@pytest.mark.parametrize("ms", [15, 30, 120])
def test_a_chattering_reed_is_named_once_and_moves_no_peg(gpio, ms):
    gpio("position red=T1 blue=;dice 3;pop;" + chatter("T4", 60, ms) + "expect faulty T4")
    gpio("lift T1;" + chatter("T4", 10, 150) + "expect pegs red T1")
    assert [line for line in gpio.log if "T4" in line] == [
        "The reed under T4 is faulty, and is ignored."
    ]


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
