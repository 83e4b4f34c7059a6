import pytest

from tests.tables import configured, glyph, news_at
from trouble_pi.common.errors import Problem
from trouble_pi.sim import hands
from trouble_pi.view import Signal

TEAMS = "rules teams=true; position "


def test_a_head_start_is_asked_for_and_is_no_mistake(table):
    news = news_at(table)
    table("rules first=chosen blue.head_start=on; pop; wait 1500; expect cue restore T7")
    table("expect cue source BH; expect cue remove none; dice 3; pop; expect die none")
    assert Signal.MISTAKE not in news and "head start for blue" in table.state["waiting"]
    table("move BH T7; expect cue source none; pop; expect die 3")


def test_those_who_know_may_put_their_pegs_on_start_before_the_press(table):
    table("rules quick first=chosen; move RH T0; move GH T21; wait 1000; expect cue remove none")
    table("pop; wait 500; expect cue restore T7,T14")


def test_without_a_head_start_a_peg_on_start_is_astray(table):
    table("rules blue.head_start=on; move RH T0; wait 500; expect cue remove T0")


def test_the_simulator_carries_a_computers_head_start(table):
    table("rules quick; seat blue tips; pop; wait 300")
    table.run(hands.computers_move(table.sim.tabletop, table.view))
    table("expect cue restore T0,T14,T21")


def test_the_tries_are_counted_down(table):
    table("rules tries=three; position red= blue=T9; dice 2 2 2; expect tries 3; pop; wait 2000")
    assert "Two tries are left" in table("expect tries 2").state["waiting"]
    table("pop; expect tries 1; wait 500; pop; expect tries none")


def test_a_finishers_move_counts_before_its_other_pegs_are_cleared(table):
    table("rules goal=1 play_on=true; position red=T26,T5 blue= green=; dice 2 3; pop")
    table("move T26 RF1; wait 500; expect places red; expect cue remove T5")
    assert "Red has finished" in table.state["waiting"] and table.cued("home")
    table("move T5 RH; expect cue home none; pop; expect die 3")


def test_a_player_who_pops_for_a_computer_partner_chooses_for_themselves(table):
    table(f"seat yellow expert; {TEAMS} red=RF1,RF2,RF3,RF4 blue= yellow=T16,T20; dice 3; pop")
    assert hands.computers_move(table.sim.tabletop, table.view) == []
    table("expect cue destination T19,T23; move T16 T19")
    assert table.log[-1] == "Red moves Yellow's peg (T16 to T19)."


def test_both_partners_win(table):
    table(f"{TEAMS} red=RF1,RF2,RF3,RF4 yellow=T13,YF2,YF3,YF4 blue=; dice 1; pop; move T13 YF1")
    assert table("expect places red,yellow").state["waiting"].startswith("Red and Yellow win!")


def test_teams_need_every_home_filled(table):
    table("rules teams=true; lift GH; lift GH; lift GH; lift GH; wait 500; pop; expect phase setup")


def test_in_teams_nobody_drops_out_alone(table):
    with pytest.raises(Problem, match="their partner can pop for them"):
        table(f"{TEAMS} red=RF1,RF2,RF3,RF4 blue=T9; drop-out yellow")


def capture(table):
    return table("rules headache; position red=T1,T8,T15,T27 blue=T2 green=; dice 1; pop")


def test_a_capture_is_called_one_and_can_be_taken_back(table):
    assert "Capture!" in capture(table)("lift T1; wait 200").state["waiting"]
    table("lift T2; wait 200; place BH; place T2 red; wait 200; expect captured blue")
    assert table.log[-1] == "Red moves a peg (T1 to T2). It captures Blue."
    table("move T2 T1; move BH T2; expect captured none; expect phase move")


def test_leaving_and_joining_again_frees_no_captured_peg(table):
    capture(table)("move T2 BH; move T1 T2; drop-out blue; join blue; expect captured blue")


def test_a_peg_lost_from_among_the_captured_costs_nothing_more(table):
    capture(table)("move T2 BH; move T1 T2; lost-peg blue; expect captured none")
    assert table.view.game.book.waiting(table.view.game.position, 1) == 3


def test_a_colour_that_is_out_may_pack_up(table):
    table("board colours=red,blue,green track=18 pegs=1; rules headache")
    table("position red=T1 blue=T2 green=T9; dice 1 2; pop; move T2 BH; move T1 T2")
    assert table.log[-1].endswith("Blue is out.")
    table("lift BH; wait 1000; expect cue restore none; expect turn green; pop; expect die 2")


def test_on_headaches_own_board_both_paths_are_lit_and_counting_may_pass_one(make_table):
    table = make_table("gpio", configured(board="headache"))
    table("position red= blue=; dice 4; pop; lift RH; wait 200; expect cue destination T6,T7,T10")
    table("place T6; wait 300; lift T6; wait 200; expect cue destination T6,T7,T10")
    table("place T7; wait 200; expect pegs red T7")
    with pytest.raises(Problem, match="no FINISH"):
        table("rules classic")


def lit(table):
    pixels = enumerate(table.state["dome_pixels"][:25], table.view.board.hole_count)
    return {pixel: tuple(shade) for pixel, shade in pixels if any(shade)}


def pictures(table, names, ms):
    """Those that the die shows, one after another."""
    seen = []
    for _ in range(ms // 50):
        shown = next((name for name in names if glyph(name) == set(lit(table))), None)
        seen += [shown] * (seen[-1:] != [shown])
        table("wait 50")
    return seen


def test_two_dice_take_turns_until_one_is_spent(table):
    table("rules two-dice; position red=T1,T10 blue=; dice 2 5; pop")
    assert pictures(table, "25", 1500) == ["2", None, "5", None, "2"]
    assert pictures(table("move T1 T6"), "25", 1500) == ["2"]


def test_a_missed_double_is_seen_twice_before_its_cross(table):
    table("rules two-dice; position red= blue=; dice 3 3; pop")
    assert pictures(table, ["3", "cross", "arrow"], 2500) == [
        "3",
        None,
        "3",
        None,
        "cross",
        "arrow",
    ]


def test_the_red_dot_is_red(table):
    table("rules headache; position red= blue=; dice 3+dot; pop; wait 1500")
    assert set(lit(table)) == glyph("dot")
    assert all(red and not green and not blue for red, green, blue in lit(table).values())


def test_the_die_shows_the_tries_that_are_left(table):
    table("rules tries=three; position red= blue=; dice 2")
    assert set(lit(table)) == glyph("tries3")
    assert set(lit(table("pop; wait 2000"))) == glyph("tries2")


def test_a_die_with_no_pictures_counts_the_tries_on_the_track(make_table):
    table = make_table(config=configured("die.kind = 'jewel'"))
    pixels = table("rules tries=three; position red= blue=; dice 2; pop; wait 2000").state["pixels"]
    assert [any(pixels[f"T{n}"]) for n in (1, 2, 3)] == [True, True, False]


def test_a_peg_with_two_ways_out_is_one_offer_which_comes_round_with_other_holes(make_table):
    table = make_table(config=configured(board="headache"))("position red= blue=")
    table("lift RH;" * 4 + "wait 300; dice 1; pop; hold 3200")
    offers = [table("hold 3200").view.offer for _ in range(3)]
    assert {one.kind for one in offers} == {"lost-peg"} and len({one.lit for one in offers}) == 3
