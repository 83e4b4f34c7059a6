"""Leaving, joining and lost pegs."""

import json
from collections import Counter
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.helpers import any_board
from trouble_pi.errors import Problem
from trouble_pi.referee.events import REGROUPINGS, Started
from trouble_pi.referee.game import Game
from trouble_pi.rules.generated import random_rules
from trouble_pi.store import records, summary, verify

THREE = "position red=T6 blue=T9 yellow=T16"
BLUE_GOES = "lift T9;lift BH;lift BH;lift BH;wait 500;"
GREEN_COMES = "".join(f"place GH{n} green;" for n in (1, 2, 3, 4)) + "wait 500;"
ACCEPT = "hold 3200;pop;"


def test_a_roll_of_the_leavers_own_is_void(table):
    table(f"{THREE} turn=blue;dice 6 2;pop;{BLUE_GOES}{ACCEPT}")
    table("expect turn yellow;expect phase pop;expect die none;pop;expect cue destination T18")


def test_another_players_roll_stands_and_the_leavers_peg_is_no_longer_a_victim(table):
    table(f"{THREE};dice 3;pop;{BLUE_GOES}{ACCEPT}expect cue destination T9;move T6 T9")
    table("expect turn yellow")


def test_a_child_with_no_peg_out_can_leave_though_the_hold_pops(table):
    table("position red=T6 blue= yellow=;dice 2;" + "lift BH;" * 4 + "hold 3200;expect die 2")
    table("expect offer drop-out;pop;move T6 T8;expect turn yellow")


def test_the_last_one_left_wins_and_the_win_is_seen_though_the_track_is_empty(table):
    table(f"position red= blue=T9;{BLUE_GOES}{ACCEPT}wait 3000;expect phase over;expect places red")
    assert table.log[-1] == "Blue drops out. Red wins!" and table.state["secret"]
    table("wait 5000;expect phase setup")


def test_with_two_colours_each_both_go(table):
    table("rules two_colours=true;position red=T1 blue=T9;drop-out green;expect places red")
    assert set(table.state["pegs"]) == {"red", "yellow"}


def test_with_every_peg_off_the_board_leaving_the_game_comes_first(table):
    lifts = ";".join(f"lift {table.view.board.names[h]}" for h in table(THREE).sim.tabletop.pegs)
    table(f"{lifts};hold 3200;expect offer leave;hold 3200;expect offer drop-out")


@pytest.mark.parametrize(("pops", "turn"), [(0, "red"), (1, "yellow"), (2, "yellow")])
def test_a_roll_off_goes_on_without_a_leaver(table, pops, turn):
    table("lift GH;" * 4 + "pop;dice 2 6 1;" + "pop;" * pops + f"drop-out blue;expect turn {turn}")
    table("dice 1 1;" + "pop;" * (2 - min(pops, 1)) + "expect phase pop")


def test_a_newcomer_plays_in_their_place_and_a_leaver_may_come_back(table):
    table(f"{THREE} turn=yellow;{GREEN_COMES}dice 1 3;{ACCEPT}move T16 T17;expect turn green")
    table("drop-out blue;wait 700;expect cue remove T9;move T9 BH4;hold 3200;expect offer join;pop")
    assert table.state["pegs"]["blue"] == ["BH"] * 4


def test_a_lost_peg_is_still_missing_when_its_colour_leaves_and_comes_back(table):
    table(f"{THREE};lost-peg blue;drop-out blue;expect lost blue;lift T9;hold 3200;pop")
    assert table("expect lost blue").state["pegs"]["blue"] == ["BH"] * 3


def test_a_join_leaves_an_undone_move_undone(table):
    table(f"{THREE};dice 2;pop;move T6 T8;undo;join green;wait 1000;expect pegs red T6")


def test_a_lost_peg_is_offered_only_if_home_was_empty_before_the_pop(table):
    table("position red=T26,RF3,RF4 blue=T9;dice 6;pop;lift RH;hold 3200")
    table("expect offer pegs-are-right")


def test_a_colour_with_a_peg_fewer_cannot_bring_it_out_and_the_snapshot_says_so(table):
    table("position red=T1,T2,T3 blue=;lost-peg red;lift RH;dice 6;pop;expect lost red")
    assert table.state["pegs"]["red"] == ["T1", "T2", "T3"] and len(table.state["moves"]) == 3
    assert not table.cued("restore")


def test_losing_the_last_peg_outside_finish_takes_the_place(table):
    table("rules play_on=true;position red=RF1,RF2,RF4 blue= green= turn=blue;lost-peg red")
    table("expect places red;expect turn blue")


def test_a_computer_that_must_enter_a_lost_peg_is_no_dead_end(table):
    table("rules hasbro;seat blue tips;position red= blue=T1,T2,T3;lift BH;dice 1 2;pop")
    table("hold 3200;expect offer lost-peg;pop;wait 3000;expect die 2")


def test_computers_and_hints_play_on_through_every_change(table):
    table("set hints on;seat blue expert;seat green tips;position red=T1,T5 blue=T9 yellow=")
    table(
        "lost-peg blue;lost-peg red;join green;drop-out yellow;dice 3;pop;pop;wait 100;pop;wait 99"
    )
    assert table.view.game.hint
    winner = table.play_to_the_end().state["places"][0]
    assert all("F" in hole for hole in table.state["pegs"][winner])


def test_a_game_starts_short_once_a_peg_has_been_tried_in_the_empty_hole(table):
    table("power off;lift GH2;power on;wait 3500;expect cue source GH1;expect cue restore GH2")
    assert "move another into the empty hole" in table.state["waiting"]
    table("hold 3200;expect offer pegs-are-right;move GH1 GH2;hold 3200;expect offer lost-peg")
    table("pop;pop;expect phase roll-off;expect lost green;expect faulty none")


def test_a_single_spare_peg_is_not_taken_for_a_colour_that_has_lost_three(table):
    table("lift GH;" * 3 + "wait 4000;expect cue source none")


@settings(max_examples=60)
@given(any_board, st.integers(0, 2**32))
def test_whoever_comes_and_goes_pegs_are_conserved_and_the_game_ends(board, seed):
    random = Random(seed)
    rules = random_rules(random, board, 0.6)
    game = Game.begin(Started(rules, tuple(board.seats), None, ""))
    for _ in range(100_000):
        if game.over:
            break
        event = random.choice(REGROUPINGS)(random.choice(board.seats))
        if random.random() > 0.05 or not game.allows(event):
            moving = game.to_move or (game.moves and random.random() < 0.5)
            event = (
                game.event_for(random.choice(game.moves))
                if moving
                else game.fair_pop(random.randbytes(32))
            )
        game = game.apply(event)
        assert game.over or game.state.turn in game.racing
        assert Counter(game.laid_out.values()) == {n: game.engine.pegs[n] for n in game.seats}
    assert game.over and game.state.places[0] in game.seats


def test_a_dead_reed_in_home_is_not_taken_for_a_lost_peg(table):
    table("lift GH2;stick GH2 open;move GH1 GH2;move GH2 GH1;hold 3200;expect offer pegs-are-right")


def test_a_peg_that_is_found_before_the_start_is_played_with(table):
    table(f"lift GH2;move GH1 GH2;{ACCEPT}place GH1 green;wait 200;pop;expect lost none")
    table("expect phase roll-off")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("join red", "no game is being played"),
        (f"{THREE};join red", "red is already playing"),
        (f"{THREE};drop-out green", "green is not playing"),
        (f"{THREE};lost-peg pink", "pink"),
        ("position red=T1,T2,T3,T4 blue=;lost-peg red", "red has no peg in HOME"),
        ("position red= blue=;" + "lost-peg red;" * 4, "red's only peg"),
    ],
)
def test_what_cannot_be_is_refused_and_not_stored(table, lines, complaint):
    with pytest.raises(Problem, match=complaint):
        table(lines)
    assert table("power off;power on;wait 300").state["warning"] is None


def test_all_three_resume_export_verify_and_are_summed_up(make_table, tmp_path):
    first = make_table(data_dir=tmp_path)("lift GH;" * 4 + "pop")
    first.play_until(lambda view: view.game.pops > 30 and view.phase == "pop")
    before = first("join green;lost-peg green;drop-out blue").state
    first.sim.close()
    table = make_table(data_dir=tmp_path, seed=1)
    assert [table.state[key] for key in ("pegs", "turn", "lost")] == [
        before[key] for key in ("pegs", "turn", "lost")
    ]
    table.play_to_the_end()("wait 1000")
    record = table.sim.journal.ask(lambda archive: archive.record(1)).result()
    exported = records.export(record)
    assert exported["version"] == 3 and {"type": "join", "colour": "green"} in exported["events"]
    assert verify.check(verify.read(json.dumps(exported))).rolls_checked
    assert [one.colour for one in summary.summarise(record).players] == list(
        table.view.board.colours
    )


def test_moving_ones_only_peg_is_not_taken_for_leaving(table):
    table("board colours=red,blue track=8 pegs=1;position red=T1 blue=;dice 2;pop;lift T1")
    assert table("hold 3200").state["offer"] != "drop-out"
