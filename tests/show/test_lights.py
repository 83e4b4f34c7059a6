from itertools import combinations, pairwise
from math import atan2, degrees

import pytest

from tests.tables import CLASSIC, configured
from trouble_pi.show import milliamps, sound

COLOURS = ("red", "blue", "yellow", "green")
EVERYONE = "position red=T1 blue=T8 yellow=T15 green=T22 turn={};"
WIN = "position red=T27,RF2,RF3,RF4 blue=T9;dice 1;pop;lift T27;wait 200;place RF1"
BUMP = "position red=T19 blue=T22;dice 3;pop;move T22 BH4;lift T19;wait 200;place T22"


def grey(colour):
    return 0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2]


def film(table, ms, step=20):
    """Every pixel's grey level over time, by hole name or by number under the dome."""
    frames = []
    for _ in range(ms // step):
        state = table(f"wait {step}").state
        frames.append(state["pixels"] | dict(enumerate(state["dome_pixels"])))
    return {pixel: [grey(frame[pixel]) for frame in frames] for pixel in frames[0]}


def rises(levels, least=0.25):
    """The frames at which a pixel has brightened by this share of its peak since its last dip."""
    found, extreme, rising, swing = [], levels[0], False, least * max(levels)
    for at, level in enumerate(levels):
        if not rising and level - extreme > swing:
            found.append(at)
            rising = True
        elif rising and extreme - level > swing:
            rising = False
        extreme = max(extreme, level) if rising else min(extreme, level)
    return found


def picture(table):
    matrix = table.state["dome_pixels"][:25]
    return tuple("".join(".#"[any(p)] for p in matrix[at : at + 5]) for at in range(0, 25, 5))


@pytest.mark.parametrize("seat", range(4))
def test_in_greyscale_the_ring_points_at_whoever_is_to_pop(table, seat):
    levels = film(table(EVERYONE.format(COLOURS[seat])), 100)
    x, y = CLASSIC.die.places(225)[max(range(25, 37), key=lambda n: levels[n][-1])]
    assert round(degrees(atan2(y, x))) % 360 == (225, 135, 45, 315)[seat]


def test_in_greyscale_each_missing_peg_swells_with_its_own_home(table):
    holes = {"T1": "RH1", "T8": "BH1", "T15": "YH1", "T22": "GH1"}
    table(EVERYONE.format("red") + "wait 1000;" + ";".join(f"lift {hole}" for hole in holes))
    levels = film(table, 3200)

    def together(a, b):
        return sum((x - min(a)) / max(a) * (y - min(b)) / max(b) for x, y in zip(a, b, strict=True))

    for hole, home in holes.items():
        scores = {other: together(levels[hole], levels[other]) for other in holes.values()}
        assert scores.pop(home) > 5 * max(scores.values())


@pytest.mark.parametrize("colour", COLOURS)
def test_in_greyscale_every_cue_has_a_rhythm_of_its_own(table, colour):
    seat, rival = COLOURS.index(colour), COLOURS[COLOURS.index(colour) - 1]
    own, second, free, victim, stray, dead = (
        f"T{(7 * seat + n) % 28}" for n in (1, 9, 12, 4, 15, 16)
    )
    table(f"position {colour}={own},{second} {rival}={victim} turn={colour}")
    table(f"stick {dead} closed;wait 200;hold 3200;pop;dice 3;pop;wait 1000")
    levels = film(table, 6000)
    found = {"source": levels[own], "destination": levels[free], "bump": levels[victim]}
    levels = film(table(f"lift {own};move {rival[0]}h1 {stray};wait 1000;lift {victim}"), 6000)
    home = next(iter(table.cued("home")))
    found |= {"remove": levels[stray], "home": levels[home], "fault": levels[dead]}
    table(f"place {victim};place {own} {colour};lift {stray};wait 500")
    (short,) = table.cued("restore")
    found["faint restore"] = film(table, 6000)[short]
    found["restore"] = film(
        table(f"place {short};wait 500;lift {second};lift {own};lift {victim}"), 6000
    )[second]
    table(f"position {colour}={own} {rival}={victim};move {own} {stray};move {victim} {own}")
    found["owner"] = film(table(f"move {stray} {victim};expect cue owner {own},{victim}"), 6000)[
        own
    ]
    beats = {kind: len(rises(levels)) for kind, levels in found.items()}
    duty = {k: sum(x > (max(v) + min(v)) / 2 for x in v) / len(v) for k, v in found.items()}
    dark = {kind: min(levels) == 0 for kind, levels in found.items()}
    for a, b in combinations(found, 2):
        differ = (
            abs(beats[a] - beats[b]) >= 2 or abs(duty[a] - duty[b]) > 0.12 or dark[a] != dark[b]
        )
        assert differ, (a, b, beats, duty)


@pytest.mark.parametrize("colour", COLOURS)
def test_destinations_are_always_the_brightest_holes(table, colour):
    table(f"rules warp;{EVERYONE.format(colour)}dice 6;pop;place RF3 red")
    levels, lit = film(table, 2500), table.cued("destination")
    others = [max(v) for hole, v in levels.items() if isinstance(hole, str) and hole not in lit]
    assert min(min(levels[hole]) for hole in lit) > max(others)


@pytest.mark.parametrize(
    "lines",
    [
        *(f"position red=T1 blue=;wait 999;dice {n};press" for n in range(1, 7)),
        *(f"rules travel;position red=T1 blue=;wait 999;dice {n};press" for n in range(1, 7)),
        "rules power-die;position red= blue=;dice 3+again;press",
        "position red=T19 blue=T22,T3;dice 3;pop;move T3 T4;lift T19",
        "position red=T1,T2 blue=;move T1 T4;move T2 T5;hold 3200",
        BUMP,
        WIN,
    ],
)
def test_nothing_flashes_more_than_three_times_a_second(table, lines):
    for pixel, levels in film(table(lines), 7500 if lines == WIN else 2600, 10).items():
        flashes = rises([0, *levels], 0.1)
        assert all(b - a >= 100 for a, b in zip(flashes, flashes[3:], strict=False)), pixel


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
        flashes = rises([level for part in films for level in part[pixel]], 0.1)
        assert all(b - a >= 100 for a, b in zip(flashes, flashes[3:], strict=False)), pixel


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


@pytest.mark.parametrize("mute", ["on", "off"])
def test_the_buzzer_sounds_unless_muted(gpio, mute):
    gpio(f"set mute {mute};{BUMP}")
    tones = {gpio("wait 20").state["tone"] for _ in range(80)}
    assert tones == {0} if mute == "on" else len(tones) > 10
    assert gpio.state["tone"] == 0


def test_every_tune_is_different():
    assert len(set(sound.TUNES.values())) == len(sound.TUNES)
