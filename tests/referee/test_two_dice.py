import pytest

from trouble_pi.sim import hands


@pytest.fixture
def popped(table):
    return table("rules two-dice; position red=T1,T10 blue=T20; dice 2 5; pop")


def test_a_lifted_peg_has_both_its_holes_lit_and_no_others(popped):
    popped("lift T1; wait 300; expect cue destination T3,T6; expect cue restore none")


def test_both_pegs_can_be_in_the_air_at_once(popped):
    popped("lift T1; lift T10; wait 900; expect cue restore none")
    popped("expect cue destination T3,T6,T12,T15; place T6; wait 900")
    popped("expect cue destination T12; expect cue remove none; expect cue restore none")
    popped("place T12; wait 200; expect pegs red T6,T12; expect turn blue")


@pytest.mark.parametrize("change_mind", ["on", "off"])
def test_a_tap_on_the_smaller_dies_hole_does_not_spend_it(popped, change_mind):
    popped(f"set change_mind {change_mind}; lift T1; wait 200; place T3; wait 300; lift T3")
    popped("wait 200; expect cue destination T3,T6; expect cue restore none")
    popped("place T6; wait 200; expect pegs red T6,T10; expect dice_left 2")


def test_a_peg_that_is_still_being_counted_is_not_held_ready_for_the_next_pop(table):
    table("rules two-dice double_trouble=on; position red=T1 blue=; dice 2 5 1 2; pop")
    table("lift T1; wait 200; place T3; wait 300; expect turn red; lift T3; wait 200; pop")
    table("place T6; wait 200; expect pegs red T6; expect dice 2,5")


def test_adding_the_dice_for_one_peg_is_a_mistake(popped):
    popped("move T1 T8; wait 300; expect cue remove T8; expect pegs red T1,T10")


def test_either_move_can_be_taken_back_in_any_order(popped):
    popped("move T1 T6; move T10 T12; move T6 T1; expect pegs red T1,T12; expect dice_left 5")
    popped("move T12 T10; expect dice_left 2,5; expect turn red")


def test_without_a_change_of_mind_a_move_stands(popped):
    popped("set change_mind off; move T1 T6; move T6 T1; wait 300; expect pegs red T6,T10")


def test_undo_takes_back_one_move_at_a_time_once_its_peg_is_back(popped):
    popped("move T1 T6; move T10 T12; undo; wait 1000; expect pegs red T6,T10")
    assert not popped.view.can_undo
    popped("move T12 T10; undo; wait 1000; expect pegs red T1,T10; expect cue restore T1")


def test_of_two_victims_only_the_one_that_is_lifted_is_sent_home(table):
    table("rules two-dice; position red=T1 blue=T3 green=T6; dice 2 5; pop; lift T1; wait 200")
    table("expect cue bump T3,T6; expect cue home none; lift T6; wait 200; expect cue home GH4")
    table("place GH; place T6 red; wait 200; expect pegs blue T3; expect pegs green none")


def test_a_power_cut_between_the_moves_keeps_the_die_that_is_left(make_table, tmp_path):
    table = make_table("gpio", data_dir=tmp_path)
    table("rules two-dice; position red=T1,T10 blue=; dice 2 5; pop; move T1 T6; wait 3000")
    table("power off; power on; wait 500; expect dice_left 2; expect cue destination T12")


def test_a_computer_lights_one_move_and_then_the_other(table):
    table("rules two-dice; seat red expert; position red=T1,T10 blue=; dice 2 5; wait 2500")
    for _ in range(2):
        assert len(table.cued("destination")) == 1
        table.run(hands.computers_move(table.sim.tabletop, table.view))
    table("expect turn blue")


def test_the_roll_off_has_one_die(table):
    table("rules two-dice; dice 2 5; pop; pop; expect dice 2; wait 500; pop; expect dice 5")


def test_the_words_follow_the_dice(popped):
    assert "popped a 2 and a 5" in popped.state["waiting"]
    assert "has the 2 left" in popped("move T1 T6").state["waiting"]
    popped("move T10 T12; dice 3 3; pop; move T20 T23")
    assert popped.state["waiting"].startswith("A double earns another pop.")


@pytest.fixture
def twins(make_table, tmp_path):
    table = make_table(data_dir=tmp_path)
    return table("rules two-dice; position red=T1 blue=T3,T6; dice 2 5; pop; wait 500")


def test_a_bump_of_one_of_two_that_is_made_in_the_dark_must_be_shown(twins):
    twins("power off; move T6 BH; move T1 T6; power on; wait 1500; expect phase move")
    assert "Lift the peg that was just moved" in twins("expect cue remove none").state["waiting"]
    twins("move T6 T6; expect pegs red T6")


def test_of_two_victims_that_were_both_lifted_the_later_is_the_one(twins):
    twins("lift T1; move T3 T3; move T6 BH; place T6 red; wait 200; expect pegs red T6")


def test_a_bump_under_way_is_not_forgotten_when_the_other_move_counts(table):
    table("rules two-dice; position red=T5 blue=T0; dice 6 1; pop; lift T0; wait 200; move RH T0")
    table("move T5 T6; expect dice_left 6; place BH blue; wait 200; expect pegs red T0,T6")


@pytest.mark.parametrize("tap", ["", "place T3; wait 300; lift T3"])
def test_a_child_who_leans_with_a_peg_in_the_air_meets_no_guess_at_its_hole(popped, tap):
    popped(f"lift T1; wait 200; {tap}; hold 3200; expect offer none")
    popped("hold 3200; expect offer pegs-are-right")


def test_a_reed_that_sticks_on_start_is_no_entry_for_the_second_die(table):
    table("rules two-dice; position red=T0 blue=; stick T0 closed; dice 6 6; pop; move T0 T6")
    table("expect pegs red T0; hold 3200; expect offer pegs-are-right; pop; wait 500")
    table("expect faulty T0; expect pegs red T6")
