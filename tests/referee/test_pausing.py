import pytest

from trouble_pi.common.errors import Problem

MOVED = "seat blue tips; position red=T2,T10 blue=T20; dice 3 2 1; pop; move T2 T5"


def test_a_paused_computer_leaves_all_the_time_in_the_world_to_undo(table):
    table(f"{MOVED}; pause on; wait 60000; expect turn blue; expect die 3")
    assert "paused. Press the dome to pop for Blue." in table.state["waiting"]
    table("undo; move T5 T2; move T10 T13; expect pegs red T2,T13")


def test_the_dome_pops_for_a_paused_computer_and_that_ends_undo(table):
    table(f"{MOVED}; pause on; pop; expect die 2")
    with pytest.raises(Problem, match="no move to undo"):
        table("undo")
    table("move T20 T22; pop; move T5 T6; wait 9000; expect turn blue; expect phase pop")


def test_a_computer_that_is_let_go_waits_its_usual_time_first(table):
    table(f"{MOVED}; pause on; wait 9000; pause off; wait 2400; expect phase pop")
    table("pause off; wait 200; expect phase rolling")


@pytest.mark.parametrize("then", ["power off; power on", "position red=T5 blue=T20 turn=blue"])
def test_a_pause_ends_with_its_game_or_a_restart(table, then):
    table(f"{MOVED}; pause on; {then}; wait 4000; expect die 2")


def test_there_is_nobody_to_pause_before_a_game(table):
    with pytest.raises(Problem, match="No game"):
        table("pause on")
