from itertools import pairwise
from math import atan2, degrees

import pytest

from tests.show.watching import film, flashes_too_fast, rises
from tests.tables import CLASSIC, configured
from trouble_pi.show import Lights, milliamps

COLOURS = ("red", "blue", "yellow", "green")
EVERYONE = "position red=T1 blue=T8 yellow=T15 green=T22 turn={};"
WIN = "position red=T27,RF2,RF3,RF4 blue=T9;dice 1;pop;lift T27;wait 200;place RF1"
BUMP = "position red=T19 blue=T22;dice 3;pop;move T22 BH4;lift T19;wait 200;place T22"


def picture(table):
    matrix = table.state["dome_pixels"][:25]
    return tuple("".join(".#"[any(p)] for p in matrix[at : at + 5]) for at in range(0, 25, 5))


@pytest.mark.parametrize("seat", range(4))
def test_in_greyscale_the_ring_points_at_whoever_is_to_pop(table, seat):
    levels = film(table(EVERYONE.format(COLOURS[seat])), 100)
    x, y = CLASSIC.die.places(225)[max(range(25, 37), key=lambda n: levels[n][-1])]
    assert round(degrees(atan2(y, x))) % 360 == (225, 135, 45, 315)[seat]


def test_in_greyscale_each_missing_peg_brightens_with_its_own_home(table):
    holes = {"T1": "RH1", "T8": "BH1", "T15": "YH1", "T22": "GH1"}
    table(EVERYONE.format("red") + "wait 1000;" + ";".join(f"lift {hole}" for hole in holes))
    levels = film(table, 3200)

    def raised(hole):
        return [level > min(levels[hole]) for level in levels[hole]]

    for hole, home in holes.items():
        assert [other for other in holes.values() if raised(other) == raised(hole)] == [home]


def look_of(levels):
    """Which of the four words a hole says, over six seconds and without its colour."""
    beats, shades = len(rises([*levels, *levels])) / 12, len(set(levels))
    if shades == 1:
        return "bright"
    if shades > 10:
        return "pulsing"
    lit = levels.count(max(levels)) / len(levels)
    return "flashing" if beats > 2.3 and lit > 0.45 else "blinks" if lit < 0.35 else None


@pytest.mark.parametrize("colour", COLOURS)
def test_in_greyscale_the_cues_have_four_looks(table, colour):
    seat, rival = COLOURS.index(colour), COLOURS[COLOURS.index(colour) - 1]
    own, second, free, victim, stray = (f"T{(7 * seat + n) % 28}" for n in (1, 9, 12, 4, 15))
    position = f"position {colour}={own},{second} {rival}={victim} turn={colour};"

    def looks(lines, *holes):
        levels = film(table(lines), 6000)
        return [look_of(levels[hole]) for hole in holes]

    opened = looks(position + "dice 3;pop;wait 1000", own, free, victim)
    assert opened == ["pulsing", "bright", "flashing"]
    home = f"{rival[0].upper()}H4"
    assert looks(f"lift {victim};wait 100;expect cue home {home}", home) == ["bright"]
    astray = f"{position}move {own} {stray};wait 500;expect cue restore {own}"
    assert looks(astray, own, stray) == ["bright", "blinks"]
    swapped = f"move {victim} {own};move {stray} {victim};expect cue owner {own},{victim}"
    assert looks(swapped, own) == ["blinks"]


@pytest.mark.parametrize("board", ["tiles", "starter"])
def test_no_hole_pulses_while_the_board_waits_for_a_pop(make_table, board):
    table = make_table(config=configured(board=board))
    levels = film(table("position red=T1,RF2 blue=T5;lift BH;wait 2000"), 2400)
    assert all(len(set(levels[hole])) == 1 for hole in table.view.board.names)


@pytest.mark.parametrize(
    "lines",
    [
        *(f"position red=T1 blue=;wait 999;dice {n};press" for n in range(1, 7)),
        *(f"rules travel;position red=T1 blue=;wait 999;dice {n};press" for n in range(1, 7)),
        "rules power-die;position red= blue=;dice 3+again;press",
        "position red=T19 blue=T22,T3;dice 3;pop;move T3 T4;lift T19",
        "position red=T1,T2 blue=;move T1 T4;move T2 T5;hold 3200",
        "position red=T1 blue=T3;dice 6;pop;lift T1",
        BUMP,
        WIN,
    ],
)
def test_nothing_flashes_more_than_three_times_a_second(table, lines):
    for pixel, levels in film(table(lines), 7500 if lines == WIN else 2600, 10).items():
        assert not flashes_too_fast([0, *levels], 10), pixel


@pytest.mark.parametrize("gap", [710, 800, 950, 1150, 1390, 1410, 1700])
@pytest.mark.parametrize("rules", ["classic", "travel"])
@pytest.mark.parametrize("others", ["yellow=", "blue= yellow= green="])
def test_nor_when_players_pop_as_fast_as_they_can(table, others, rules, gap):
    table(f"rules {rules};position red= {others};wait 1000;dice 2 5 4 3 1")
    films = [
        film(table(act), ms, 10)
        for _ in range(5)
        for act, ms in (("press", 80), ("release", gap - 80))
    ]
    for pixel in range(37):
        assert not flashes_too_fast([level for part in films for level in part[pixel]], 10), pixel


def test_the_tumble_tells_nothing_of_the_result(make_table):
    def tumble(die):
        table = make_table()(f"position red=T1 blue=;dice {die};press")
        states = [table("wait 23").state for _ in range(30)]
        return [(state["pixels"], state["dome_pixels"], state["tone"]) for state in states]

    assert all(tumble(die) == tumble(6) for die in range(1, 6))


def test_the_numeral_is_turned_towards_the_player(table):
    faces = [picture(table(EVERYONE.format(colour) + "dice 4;pop")) for colour in COLOURS]
    assert faces[0] == (".#.#.", ".#.#.", ".###.", "...#.", "...#.")
    for face, following in pairwise(faces):
        assert following == tuple("".join(column) for column in zip(*face[::-1], strict=True))


@pytest.mark.parametrize("die", range(1, 7))
def test_the_travel_die_shows_as_many_dots_as_it_rolled(table, die):
    table(f"rules travel;position red=T1 blue=;dice {die};pop")
    assert "".join(picture(table)).count("#") == die


def test_the_symbol_takes_turns_with_the_numeral_and_the_shielded_peg_shines(table):
    table("rules power-die;position red=T1,T12 blue=;dice 4+shield;pop")
    assert picture(table) != picture(table("wait 1400")) == (*["#####"] * 3, ".###.", "..#..")
    levels = film(table("move T1 T5;wait 1000"), 1500)
    assert min(levels["T5"]) > 2 * max(levels["T12"])


def test_pegs_glow_in_their_owners_colour_and_marks_show_only_in_their_editions(table):
    pixels = table("position red=T1 blue=T9 turn=blue;wait 1000").state["pixels"]
    assert max(pixels["T1"]) == pixels["T1"][0] > 0
    assert max(pixels["T9"]) == pixels["T9"][2] > 0
    assert pixels["T3"] == pixels["T6"] == [0, 0, 0]
    pixels = table("rules warp;set brightness 1;position red= blue=;wait 1000").state["pixels"]
    assert any(pixels["T3"]) and any(pixels["T6"])


@pytest.mark.parametrize("lines", [BUMP, WIN])
def test_a_bump_and_a_win_sweep_the_whole_board(table, lines):
    levels = film(table(lines), 2000)
    assert sum(max(levels[f"T{n}"]) > 5 for n in range(28)) > 20


@pytest.mark.parametrize("budget", [200, 600, 1500])
def test_the_current_budget_holds_through_a_win(make_table, budget):
    table = make_table(config=configured(f"light.current_ma = {budget}"))
    table(f"set brightness 100;{WIN}")
    drawn = [table("wait 50").state and milliamps(table.sim.electronics.pixels) for _ in range(90)]
    assert 0.8 * budget < max(drawn) <= budget


@pytest.mark.parametrize("board", ["tiles", "starter"])
@pytest.mark.parametrize(
    "lines",
    [
        "wait 1",
        "position red=T1 blue=T4;faulty T6;dice 3;pop;lift T1",
        "position red=T1 blue=T4;move T4 T5;press",
    ],
)
def test_a_board_that_is_asleep_is_dark_and_silent_until_it_is_touched(make_table, board, lines):
    table = make_table(config=configured(board=board))(f"{lines};wait 3600000")
    for _ in range(30):
        assert not table("wait 110").state["tone"] and not any(table.sim.electronics.pixels)
    assert table("lift RH1;wait 50").state and any(table.sim.electronics.pixels)


def test_only_a_code_or_what_a_hook_has_just_asked_for_shows_on_a_sleeping_board(table):
    view, built = table("position red=T1 blue=T9;wait 3600000").view, table.sim.config
    lights = Lights(0, built.board, built.layout, built.die, built.look)
    lights.warning = True

    def seen(now):
        frame = lights.frame(now, view)
        return {n // 3 for n, part in enumerate(frame.pixels) if part}, frame.tone

    lights.extras.light(0, [3], (255, 255, 255), None)
    assert seen(100) == ({3}, 0) and seen(60_500) == (set(), 0)
    lights.extras.light(61_000, [4], (255, 255, 255), None)
    assert seen(61_000) == ({4}, 0)
    lights.extras.play(80_000, ((440, 500),))
    assert seen(80_100) == (set(), 440)
    lights.show_code(90_000, "1234")
    assert seen(91_000) == (set(built.board.home_of), 0)


def test_a_press_that_does_nothing_is_seen_at_once_even_when_muted(table):
    def ring():
        return sum(map(any, table.state["dome_pixels"][25:]))

    table("set mute on;position red=T1 blue=;dice 2;pop;wait 2000")
    assert ring() == 3
    table("press;wait 1")
    assert ring() == 12


def test_a_home_hole_dims_as_its_peg_is_lifted_in_play(table):
    before = max(table("position red=T1 blue=;wait 2000").state["pixels"]["BH1"])
    assert 0 < max(table("lift BH1;wait 1").state["pixels"]["BH1"]) < 0.75 * before
