"""The pop, on every kind of die, from the press to the face."""

from itertools import pairwise
from random import Random

import pytest
from msgspec import structs

from tests.show.watching import FRAME_MS, flashes_too_fast, grey, look
from tests.tables import configured
from trouble_pi.game.game import Phase
from trouble_pi.show import Lights
from trouble_pi.view import ROLL_MS, Signal

DIES = {
    "panel": "die.kind = 'matrix8'",
    "five": "die.kind = 'matrix5'",
    "jewel": "die.kind = 'jewel'",
    "ring": "die.kind = 'ring'; die.pixels = 16",
    "small ring": "die.kind = 'ring'; die.pixels = 6",
    "stick": "die.kind = 'ring'; die.pixels = 6; die.shape = 'stick'",
}
WALLS = [range(8), range(7, 64, 8), range(56, 64), range(0, 64, 8)]


def pops(table, gaps, rules="classic"):
    """For each pop, every frame until the next: the phase, the die's pixels and the tone."""
    sim, holes, random = table.sim, table.view.board.hole_count, Random(1)
    table(f"rules {rules};position red= blue= yellow= green=;wait 2000")
    for gap in gaps:
        table(f"dice {random.randint(2, 5)};press")
        frames = []
        for n in range(round(gap / FRAME_MS)):
            die = tuple(look(table)[holes:])
            frames.append((table.view.phase, die, sim.electronics.tone))
            sim.wait(FRAME_MS)
            if n == 4:
                table("release")
        assert frames[0][0] == Phase.ROLLING
        yield frames


def tumble_of(frames):
    return [die for phase, die, _ in frames if phase == Phase.ROLLING]


def lit(die):
    return {pixel for pixel, colour in enumerate(die) if any(colour)}


@pytest.mark.parametrize("count", [20, pytest.param(100, marks=pytest.mark.long)])
@pytest.mark.parametrize("rules", ["classic", "travel"])
@pytest.mark.parametrize("kind", DIES)
def test_however_fast_the_pops_come_each_is_lively_safe_and_ends_in_a_whole_face(
    make_table, kind, rules, count
):
    table, random = make_table(config=configured(DIES[kind])), Random(0)
    display, whole, hurried = table.sim.config.die, [], False
    gaps = [random.choice((735, 735, 800, 1000, 1300, 1750, 2400)) for _ in range(count)]
    rolls = [set(display.picture(f"{dots}{n}")) for dots in ("", "dots") for n in range(1, 7)]
    for frames in pops(table, gaps, rules):
        tumble, game = tumble_of(frames), table.view.game
        whole += [die for _, die, _ in frames]
        assert len(set(tumble)) >= 16 and len(tumble) <= ROLL_MS / FRAME_MS + 1
        for die in tumble:
            shades = {colour for colour in die if any(colour)}
            assert not (lit(die) in rolls and len(shades) == 1)
        # Hard on the heels of another pop, every pixel under the die may be out of flashes.
        assert sum(not lit(die) for die in tumble) <= (4 if hurried else 0)
        hurried = len(frames) * FRAME_MS < 1400
        name = f"dots{game.dice[0]}" if rules == "travel" else str(game.dice[0])
        face = [frames[len(tumble)][1][n] for n in display.picture(name, game.popper / 4)]
        assert min(map(grey, face)) > 0.9 * max(map(grey, face)) > 40
    for pixel, colours in enumerate(zip(*whole, strict=True)):
        assert not flashes_too_fast(list(map(grey, colours)), FRAME_MS), pixel


@pytest.fixture
def panel(make_table):
    return make_table(config=configured(board="tiles"))


def test_each_click_falls_on_a_bounce_and_each_bounce_has_its_click(panel):
    def rung(die):
        """The walls that are lit along more of their length than the die could cover."""
        return {wall for wall in WALLS if len(lit(die) & {*wall}) > 5}

    for frames in pops(panel, [2500] * 12):
        tumble = tumble_of(frames)
        tones = [tone for _, _, tone in frames[: len(tumble)]]
        *clicks, landing = (n for n in range(1, len(tones)) if tones[n] and not tones[n - 1])
        struck = [n for n in range(1, len(tumble)) if rung(tumble[n]) - rung(tumble[n - 1])]
        assert struck == clicks and len(clicks) == 4
        assert not any(lit(tumble[landing]) & {*wall} for wall in WALLS)


def test_the_die_comes_to_rest_square_where_the_face_will_be(panel):
    middle = {8 * row + column for row in range(2, 6) for column in range(2, 6)}
    for frames in pops(panel, [2500] * 12):
        assert lit(tumble_of(frames)[-1]) == middle


def test_no_two_pops_of_one_player_are_alike(panel):
    tumbles = [tuple(map(frozenset, map(lit, tumble_of(one)))) for one in pops(panel, [2500] * 24)]
    assert len(set(tumbles)) == len(tumbles)


@pytest.mark.parametrize("kind", DIES)
def test_the_die_spins_on_in_silence_while_a_slow_disk_holds_up_the_face(make_table, kind):
    table = make_table(config=configured(DIES[kind]))("position red= blue=")
    built, view = table.sim.config, structs.replace(table.view, phase=Phase.ROLLING)
    lights = Lights(0, built.board, built.layout, built.die, built.look)
    lights.hear(1000, Signal.ROLLING, view)
    frames = [lights.frame(1000 + n * FRAME_MS, view) for n in range(360)]
    dies = [frame.pixels[3 * built.board.hole_count :] for frame in frames]
    assert all(any(die) and die != later for die, later in pairwise(dies[60::20]))
    assert not any(frame.tone for frame in frames[42:])
    for at in range(0, len(dies[0]), 3):
        assert not flashes_too_fast([grey(die[at : at + 3]) for die in dies], FRAME_MS)
