import pytest

from trouble_pi.common.bits import mask
from trouble_pi.common.errors import Problem
from trouble_pi.game import starts
from trouble_pi.game.game import Game
from trouble_pi.game.settings import Settings
from trouble_pi.referee.referee import Referee
from trouble_pi.sim.loaded import LoadedDice

BUMP = "position red=T6 blue=T9;dice 3 2;pop;"


def test_the_face_and_its_consequences_are_hidden_while_the_die_rolls(table):
    state = table("position red= blue=;dice 3;press;wait 600").state
    assert (state["phase"], state["turn"], state["die"]) == ("rolling", "red", None)
    assert "pops" not in table.log[-1]


def test_with_no_legal_move_the_next_player_can_pop_at_once(table):
    table("position red= blue=;dice 3 6;pop;expect turn blue;pop;expect die 6")


def test_the_cues_and_moves_for_a_six(table):
    state = table("position red=T2 green=T8;dice 6;pop").state
    assert state["cues"] == {
        **dict.fromkeys(["RH1", "RH2", "RH3", "T2"], "source"),
        "T0": "destination",
        "T8": "bump",
    }
    assert state["moves"] == [
        {"from": "RH", "to": "T0", "bumps": []},
        {"from": "T2", "to": "T8", "bumps": ["T8"]},
    ]


def test_a_peg_lifted_from_home_narrows_the_lights_to_its_own_hole(table):
    table("position red=T2 green=;dice 6;pop;lift RH2;wait 50")
    assert table.state["cues"] == {"RH2": "source", "T0": "destination"}


def test_a_bump_is_guided_step_by_step(table):
    table(BUMP + "lift T6;wait 100;expect cue bump T9;expect cue home BH4")
    table("lift T9;wait 100;expect cue bump none;expect cue destination T9")
    table("place T9 red;wait 1000;expect phase move;expect cue home BH4;expect cue remove none")
    table("expect cue bump none;place BH4;wait 150;expect pegs red T9")


@pytest.mark.parametrize(("empty_ms", "pegs"), [(50, "T6"), (60, "T9")])
def test_with_the_mover_still_in_its_hole_the_victims_must_be_empty_for_60_ms(
    table, empty_ms, pegs
):
    table(BUMP + f"lift T9;wait {empty_ms};lift T6;place T9;place BH4;wait 500")
    table(f"expect pegs red {pegs}")


def test_a_sighting_from_before_the_holes_last_rested_does_not_count(table):
    table(BUMP + "move T9 T9;move T6 BH4;wait 700;expect phase move;expect cue bump T9")


def test_shuffling_pegs_within_home_changes_nothing(table):
    table("position red=T1 blue=;move RH1 RH4;wait 1000")
    assert table.state["cues"] == {}
    table("dice 2;pop;expect die 2")


def test_a_wrong_hole_is_flagged_only_after_600_ms(table):
    table("position red=T1 blue=;dice 4;pop;lift T1;place T2;wait 590;expect cue remove none")
    table("wait 20;expect cue remove T2")


def test_all_pegs_in_home_is_not_a_reset(table):
    table("position red=T1 blue=T9;move T1 RH4;move T9 BH4;wait 5000;pop")
    table("expect phase pop;expect pegs red T1;expect cue restore T1,T9;expect cue remove RH4,BH4")


def test_a_spill_during_a_move_lights_every_empty_hole(table):
    table("position red=T1,T10 blue=T9;dice 4;pop;lift T1;lift T10;lift T9;lift RH1;wait 20")
    table("expect cue restore T1,T9,T10,RH1")


def test_a_press_with_the_peg_still_in_the_air_is_not_saved_up(table):
    table("position red=T1 blue=;dice 3 5;pop;lift T1;pop;place T4;wait 2000;expect die 3")


def test_putting_a_bump_back_withdraws_it(table):
    table(BUMP + "move T9 BH4;move T6 T9;move T9 T6;move BH4 T9")
    table("expect phase move;expect die 3;expect pegs blue T9")


def test_the_victim_put_in_the_bumpers_hole_withdraws_nothing(table):
    table(
        BUMP + "move T9 BH4;move T6 T9;move BH4 T6;wait 500;expect phase pop;expect cue remove T6"
    )


def test_the_other_move_may_begin_before_the_first_is_put_back(table):
    table("position red=T1,T10 blue=;dice 4;pop;move T1 T5;move T10 T14;move T5 T1")
    table("expect pegs red T1,T14;expect turn blue")


def test_changing_your_mind_can_be_turned_off(table):
    table("set change_mind off;position red=T1 blue=;dice 4;pop;move T1 T5;move T5 T1")
    table("expect pegs red T5;expect cue restore T5")
    with pytest.raises(Problem, match="no move to undo"):
        table("undo")


@pytest.mark.parametrize(
    "lines",
    [
        "rules play_on=true;position red=T27,RF2,RF3,RF4 blue= green=;dice 1;pop;move T27 RF1",
        "rules hasbro;position red= blue=;dice 1;pop;move BH1 T7",
        "position red=T1 blue=;dice 4 2;pop;move T1 T5;press;wait 100",
    ],
    ids=["a winning move", "a free entry", "a move once the next die is rolling"],
)
def test_what_is_final(table, lines):
    table(lines)
    with pytest.raises(Problem, match="no move to undo"):
        table("undo")


def test_undo_guides_the_peg_back_and_does_not_count_the_move_again(table):
    table("position red=T1 blue=;dice 4;pop;move T1 T5;undo;wait 1000;expect pegs red T1")
    table("expect cue restore T1;expect cue remove T5;move T5 T1;expect cue destination T5")
    table("move T1 T5;expect pegs red T5")


def test_undoing_a_bump_takes_the_bumper_out_of_the_victims_hole(table):
    table(BUMP + "move T9 BH4;move T6 T9;undo;wait 700;expect cue remove T9")
    table("move T9 T6;expect cue restore T9;expect cue remove BH4")
    table("move BH4 T9;expect cue bump T9;expect cue remove none")


def test_entries_that_leave_the_holes_unchanged_count_if_both_homes_were_seen_to_change(table):
    table("rules hasbro;position red=T2 blue=T21 green=T7;dice 1;pop")
    table("lift BH1;lift GH1;lift T7;lift T21;wait 300")
    table("place BH1 blue;place GH1 green;place T7 blue;place T21 green;wait 300")
    table("expect pegs blue T7;expect pegs green T21;expect phase pop")


def test_a_bumped_peg_may_go_straight_to_its_own_start(table):
    table("rules hasbro;position red= blue= green=T7;dice 1;pop")
    table("lift T7;lift BH1;wait 200;place T7;place T21;wait 200")
    table("expect pegs blue T7;expect pegs green T21")


def test_once_every_entry_is_made_the_next_player_need_not_wait(table):
    table("rules hasbro;position red= blue=;dice 1 4;pop;move BH1 T7;pop;expect die 4")


def test_places_are_kept_while_the_others_play_on(table):
    table("rules play_on=true")("play")
    assert len(set(table.state["places"])) == 3


@pytest.mark.long
@pytest.mark.parametrize("wiring", ["ideal", "gpio"])
def test_a_whole_game_from_sixteen_pegs_to_a_winner(make_table, wiring):
    table = make_table(wiring)("bounce 2")("play")
    (winner,) = table.state["places"]
    assert sorted(table.state["pegs"][winner]) == [f"{winner[0].upper()}F{n}" for n in (1, 2, 3, 4)]
    assert table.sim.tabletop.pegs.items() >= table.view.game.owners.items()


def test_homes_that_only_flicker_do_not_make_entries_that_leave_the_holes_unchanged(table):
    table("rules hasbro;position red=T2 blue=T21 green=T7;dice 1;pop;lift T7;lift T21;wait 300")
    table("lift BH1;lift GH1;wait 20;place BH1 blue;place GH1 green")
    table("place T7 green;place T21 blue;wait 300")
    table("expect pegs blue T21;expect pegs green T7;expect phase free-entry")


def test_a_press_made_over_a_peg_that_did_not_stay_pops_for_nobody(table):
    table("position red=T1 blue=T9;dice 3 5;pop;lift T1;place T4;press;wait 45;release;lift T4")
    table("wait 1000;place T4;wait 1500;expect phase pop;expect turn blue;expect die 3")


def test_nothing_counts_while_the_sensors_cannot_be_read():
    start = starts.from_position(Settings().rules, {"red": "T1", "blue": ""}, "red")
    holes = mask(Game.replay([start]).laid_out)
    referee = Referee(0, Settings(), next_pop=LoadedDice([(3, "blank")]).next_pop)
    referee.sense(0, holes, False)
    referee.begin_at(start)
    for now, dome in ((200, True), (300, False), (1000, False)):
        referee.sense(now, holes, dome)
    moved = holes ^ mask([1, 4])
    referee.sense(2000, moved, False)
    referee.lose_sight()
    referee.tick(3000)
    assert referee.view.phase == "move"
    referee.sense(3000, moved, False)
    referee.tick(3100)
    assert referee.view.phase == "pop"
