"""Leaving, joining and lost pegs."""

import json
from collections import Counter
from contextlib import suppress
from random import Random
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.helpers import any_board
from trouble_pi.common.errors import Problem, RulesError
from trouble_pi.game import starts
from trouble_pi.game.events import (
    REGROUPINGS,
    DroppedOut,
    Ended,
    Moved,
    PegLost,
    PegMissing,
    TakenBack,
)
from trouble_pi.game.export import read as read_export
from trouble_pi.game.game import Game
from trouble_pi.lab.generated import random_rules
from trouble_pi.referee.offers import skipping_entry
from trouble_pi.show import story
from trouble_pi.store import records, summary, verify
from trouble_pi.words import worded

THREE = "position red=T6 blue=T9 yellow=T16"
BLUE_GOES = "lift T9;lift BH;lift BH;lift BH;wait 500;"
GREEN_COMES = "".join(f"place GH{n} green;" for n in (1, 2, 3, 4)) + "wait 500;"
ACCEPT = "hold 3200;pop;"
NO_PEG = "lift RH;wait 500;dice 6 2;pop;hold 3200;expect offer lost-peg;"


def yes(hole):
    return f"place {hole} red;wait 500;lift {hole};wait 200;"


def accept(hole):
    return "hold 3200;" + yes(hole)


def test_a_roll_of_the_leavers_own_is_void(table):
    table(f"{THREE} turn=blue;dice 6 2;pop;{BLUE_GOES}{accept('BF4')}")
    table("expect turn yellow;expect phase pop;expect die none;pop;expect cue destination T18")


def test_another_players_roll_stands_and_the_leavers_peg_is_no_longer_a_victim(table):
    table(f"{THREE};dice 3;pop;{BLUE_GOES}{accept('BF4')}expect cue destination T9")
    table("move T6 T9;expect turn yellow")


def test_a_child_with_no_peg_out_can_leave_though_the_hold_pops(table):
    table("position red=T6 blue= yellow=;dice 2;" + "lift BH;" * 4 + "hold 3200;expect die 2")
    table(f"expect offer drop-out;{yes('BF4')}move T6 T8;expect turn yellow")


@pytest.mark.parametrize("rules", ["classic", "two_colours=true", "headache"])
def test_a_drop_out_that_leaves_one_side_puts_the_game_aside_whole(table, rules):
    pegs = table(f"rules {rules};position red=T1 blue=T9").state["pegs"]
    table("drop-out blue;expect phase setup")
    record = table.sim.journal.ask(lambda archive: archive.record(1)).result()
    assert not record.game.over and not any(one.place for one in summary.summarise(record).players)
    table.sim.take_up(record)
    assert table.state["pegs"] == pegs


def test_after_a_win_it_ends_the_game_with_only_the_places_that_were_earned(table):
    table("rules play_on=true;position red=T27,RF2,RF3,RF4 blue=T9 green=;dice 1;pop;move T27 RF1")
    table("drop-out blue;expect phase over;expect places red")
    record = table.sim.journal.ask(lambda archive: archive.record(1)).result()
    assert verify.check(read_export(json.dumps(records.export(record)))).rolls_checked


@pytest.mark.parametrize("event", [Ended(), PegMissing("red"), TakenBack(colour="blue")], ids=str)
def test_a_record_cannot_end_skip_or_withdraw_what_is_not_there(table, event):
    assert not table("position red=T1 blue=;dice 3;pop").view.game.allows(event)


@pytest.mark.parametrize(
    ("lines", "asked", "words"),
    [
        (THREE, DroppedOut("red"), ""),
        ("position red= blue=", DroppedOut("red"), "end the game with no winner"),
        ("position red=RF3,RF4 blue=", PegLost("red"), ""),
        ("position red=RF2,RF3,RF4 blue=", PegLost("red"), "end the game. Red wins!"),
        ("rules play_on=true;position red=RF2,RF3,RF4 blue= green=", PegLost("red"), "their race"),
    ],
)
def test_the_companion_is_told_first_what_would_end(table, lines, asked, words):
    upshot = worded(story.upshot(table(lines).view.game, asked))
    assert words in upshot and bool(upshot) == bool(words)


def test_with_every_peg_off_the_board_leaving_the_game_comes_first(table):
    lifts = ";".join(f"lift {table.view.board.names[h]}" for h in table(THREE).sim.tabletop.pegs)
    table(f"{lifts};hold 3200;expect offer leave;hold 3200;expect offer drop-out")


@pytest.mark.parametrize(("pops", "turn"), [(0, "red"), (1, "yellow"), (2, "yellow")])
def test_a_roll_off_goes_on_without_a_leaver(table, pops, turn):
    table("lift GH;" * 4 + "pop;dice 2 6 1;" + "pop;" * pops + f"drop-out blue;expect turn {turn}")
    table("dice 1 1;" + "pop;" * (2 - min(pops, 1)) + "expect phase pop")


def test_a_newcomer_plays_in_their_place_and_a_leaver_may_come_back(table):
    table(f"{THREE} turn=yellow;{GREEN_COMES}dice 1 3;{accept('GF4')}move T16 T17")
    table("expect turn green;drop-out blue;wait 700;expect cue remove T9;move T9 BH4")
    table(accept("BF4"))
    assert table.state["pegs"]["blue"] == ["BH"] * 4


def test_a_lost_peg_is_still_missing_when_its_colour_leaves_and_comes_back(table):
    table(f"{THREE};lost-peg blue;drop-out blue;expect lost blue;lift T9;{accept('BF4')}")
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
    table(f"hold 3200;expect offer lost-peg;{yes('BF4')}wait 3000;expect die 2")


def test_a_computer_that_chose_a_missing_peg_makes_another_move_and_no_turn_is_lost(table):
    table(f"seat red expert;position red=T1,T2,T3 blue=T0;{NO_PEG}{yes('RF4')}")
    (move,) = table("expect phase move;expect pegs blue T0").state["moves"]
    assert move["from"] != "RH"


def test_a_skipped_entry_warns_of_the_magnet_until_the_peg_is_back(make_table, tmp_path):
    table = make_table(data_dir=tmp_path)(f"position red=RF2,RF3,RF4 blue=T9;{NO_PEG}{yes('RF1')}")
    assert "magnet" in table.state["waiting"] and "magnet" in table.log[-1]
    table("expect lost none;expect places none;pop;power off;power on;wait 500")
    assert table.state["missing"] == "red"
    assert table("place RH red;wait 500").state["missing"] is None


def test_a_missing_peg_is_still_needed_to_win_and_any_peg_may_stand_in(table):
    table("position red=RF2,RF3,RF4 blue=T9;" + NO_PEG + yes("RF1") + "dice none")
    table("dice 6;pop;move BH T0;wait 1000;expect pegs red T0,RF2,RF3,RF4;expect places none")


def test_in_headache_a_missing_peg_is_captured_and_the_others_may_move(table):
    table(f"rules headache;position red=T1,T2 blue=;lift RH;{NO_PEG}{yes('RF4')}")
    table("expect captured red;expect moves T1-T7,T2-T8")


@pytest.mark.parametrize(("others", "left"), [("blue= green=", ["blue", "green"]), ("blue=", None)])
def test_in_headache_a_colour_that_misses_its_last_peg_has_dropped_out(table, others, left):
    table(f"board colours=red,blue,green track=18 pegs=1;rules headache;position red= {others}")
    table("lift RH;wait 500;dice 1;pop;hold 3200")
    while table.state["offer"] != "lost-peg":
        table("hold 3200")
    game = table(yes("RF1") + "expect places none").view.game
    assert (game and list(table.state["pegs"])) == left and "magnet" in table.log[-2]


def test_computers_and_hints_play_on_through_every_change(table):
    table("set hints on;seat blue expert;seat green tips;position red=T1,T5 blue=T9 yellow=")
    table(
        "lost-peg blue;lost-peg red;join green;drop-out yellow;dice 3;pop;pop;wait 100;pop;wait 99"
    )
    assert table.view.game.hint
    winner = table("play").state["places"][0]
    assert all("F" in hole for hole in table.state["pegs"][winner])


def test_a_game_starts_short_once_a_peg_has_been_tried_in_the_empty_hole(table):
    table("power off;lift GH2;power on;wait 3500;expect cue source GH1;expect cue restore GH2")
    assert "move another into the empty hole" in table.state["waiting"]
    table("hold 3200;expect offer pegs-are-right;move GH1 GH2;hold 3200;expect offer lost-peg")
    table("pop;pop;expect phase roll-off;expect lost green;expect faulty none")


@pytest.mark.parametrize(
    ("rules", "capped"),
    [
        ("classic", "classic goal=3"),
        ("quick", "quick"),
        ("quick red.goal=all blue.goal=1", "quick blue.goal=1 red.goal=3"),
        ("headache", "headache"),
    ],
)
def test_a_colour_that_starts_short_caps_every_goal_for_that_game_alone(table, rules, capped):
    chosen = table(f"rules {rules}").state["rules"]
    table(f"lift GH2;move GH1 GH2;{ACCEPT}pop;expect lost green")
    assert table.state["rules"] == capped and table("leave").state["rules"] == chosen


def test_a_single_spare_peg_is_not_taken_for_a_colour_that_has_lost_three(table):
    table("lift GH;" * 3 + "wait 4000;expect cue source none")


@settings(max_examples=60)
@given(any_board, st.integers(0, 2**32))
def test_whoever_comes_and_goes_pegs_are_conserved_and_the_game_ends(board, seed):
    random = Random(seed)
    rules = random_rules(random, board, 0.6)
    game = Game.replay([starts.new(rules, tuple(board.seats), None, "")])
    for _ in range(100_000):
        if game.over:
            break
        event = random.choice(list(REGROUPINGS.values()))(random.choice(board.colours))
        if random.random() > 0.05 or not game.allows(event):
            moving = game.to_move or (game.moves and random.random() < 0.5)
            event = (
                game.event_for(random.choice(game.moves))
                if moving
                else game.fair_pop(random.randbytes(32))
            )
        game = game.after(event)
        assert game.over or game.position.turn in game.racing
        assert Counter(game.laid_out.values()) == {n: game.book.pegs[n] for n in game.book.seats}
    assert game.over and game.position.places[0] in game.book.seats


@settings(max_examples=60)
@given(any_board, st.integers(0, 2**32))
def test_whoever_drops_out_or_misses_a_peg_only_a_move_gives_a_place(board, seed):
    random = Random(seed)
    game = Game.replay([starts.new(random_rules(random, board, 0.6), tuple(board.seats), None, "")])
    for _ in range(600):
        moving, seat = (
            game.to_move or (game.moves and random.random() < 0.5),
            random.choice(board.seats),
        )
        events = [
            game.event_for(random.choice(game.moves))
            if moving
            else game.fair_pop(random.randbytes(32))
        ]
        with suppress(RulesError):
            if random.random() < 0.01:
                events = [game.event_when_asked(DroppedOut(board.colours[seat]))]
            elif game.allows(PegMissing(board.colours[seat])) and random.random() < 0.5:
                events = skipping_entry(game, seat)
        for event in events:
            before, game = game, game.after(event)
            assert game.position.places == before.position.places or isinstance(event, Moved)
            assert game.book.goals == before.book.goals
        if game.over:
            break
        assert game.position.turn in game.racing and (game.moves or not game.to_move)
        if game.to_move:
            assert game.suggest() in game.moves


def test_a_dead_reed_in_home_is_not_taken_for_a_lost_peg(table):
    table("lift GH2;stick GH2 open;move GH1 GH2;move GH2 GH1;hold 3200;expect offer pegs-are-right")


def test_a_peg_that_is_found_before_the_start_is_played_with(table):
    table(f"lift GH2;move GH1 GH2;{ACCEPT}place GH1 green;wait 200;pop;expect lost none")
    table("expect phase roll-off")


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ("join red", "No game is being played"),
        (f"{THREE};join red", "Red is already playing"),
        (f"{THREE};drop-out green", "Green is not playing"),
        (f"{THREE};lost-peg pink", "pink"),
        ("position red=T1,T2,T3,T4 blue=;lost-peg red", "Red has no peg in HOME"),
        ("position red= blue=;" + "lost-peg red;" * 4, "red's only peg"),
    ],
)
def test_what_cannot_be_is_refused_and_not_stored(table, lines, complaint):
    with pytest.raises(Problem, match=complaint):
        table(lines)
    assert table("power off;power on;wait 300").state["warning"] is None


def test_all_three_resume_export_verify_and_are_summed_up(make_table, tmp_path):
    first = make_table(data_dir=tmp_path)("lift GH;" * 4 + "pop")
    first.play_until(lambda at: at.view.game.pops > 30 and at.phase == "pop")
    before = first("join green;lost-peg green;drop-out blue").state
    first.sim.close()
    table = make_table(data_dir=tmp_path, seed=1)
    assert [table.state[key] for key in ("pegs", "turn", "lost")] == [
        before[key] for key in ("pegs", "turn", "lost")
    ]
    table("play")("wait 1000")
    record = table.sim.journal.ask(lambda archive: archive.record(1)).result()
    exported = records.export(record)
    assert {"type": "join", "colour": "green", "ms": ANY} in exported["events"]
    assert verify.check(read_export(json.dumps(exported))).rolls_checked
    assert [one.colour for one in summary.summarise(record).players] == list(
        table.view.board.colours
    )


def test_moving_ones_only_peg_is_not_taken_for_leaving(table):
    table("board colours=red,blue track=8 pegs=1;position red=T1 blue=;dice 2;pop;lift T1")
    assert table("hold 3200").state["offer"] != "drop-out"
