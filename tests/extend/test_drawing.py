"""A hook's picture on the die."""

import sys
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tests.extend.test_hooks import setting_up
from tests.tables import configured
from trouble_pi.testing import Table

CORNER = "#.... ..... ..... ..... ....."
ALWAYS = "board.when_anything = lambda: board.draw('#', 'purple', None)"
KEEP = "global running; running = board"
DIES = ["matrix5", "matrix8", "jewel", "ring"]


@pytest.fixture
def drawing(write):
    """A table with a hook of one line, and another with none."""
    with ExitStack() as tables:

        def make(line, die="matrix5", wiring="ideal"):
            config, hook = configured(f"die.kind = '{die}'"), write("hooks.py", setting_up(line))
            return [tables.enter_context(Table(wiring, config, hooks=h)) for h in ([hook], [])]

        yield make


def purple(table):
    return [
        n for n, (red, green, blue) in enumerate(table.dome_pixels) if red == blue > 2 and not green
    ]


@pytest.mark.parametrize(
    ("die", "picture", "turn", "lit"),
    [
        ("matrix5", CORNER, "red", [0]),
        ("matrix5", CORNER, "blue", [4]),
        ("matrix5", "#. .#", "red", [0, 1, 5, 6, 12, 13, 14, 17, 18, 19, 22, 23, 24]),
        ("matrix8", CORNER, "red", [0, 1, 8, 9]),
        ("matrix8", ["." * 8, ".#" + "." * 6, *["." * 8] * 6], "red", [9]),
        ("jewel", CORNER, "red", [*range(7)]),
        ("ring", CORNER, "red", [*range(12)]),
    ],
)
def test_it_fits_the_die_faces_the_player_and_lasts_its_time(drawing, die, picture, turn, lit):
    table, plain = drawing(f"board.when_turn = lambda: board.draw({picture!r}, 'purple', 2)", die)
    for one in (table, plain):
        one(f"position red= blue= turn={turn}; wait 1000")
    assert purple(table) == lit
    assert table("wait 3000").dome_pixels == plain("wait 3000").dome_pixels


def test_the_ring_still_points_at_the_player_and_no_colour_takes_it_away(drawing):
    table, _ = drawing("board.draw('#', 'purple', None)")
    table("position red= blue= turn=blue; wait 5000")
    assert purple(table) == [*range(25)] and table.dome_pixels[25 + 3][2] > 0
    table, _ = drawing("board.draw('#', 'purple', None); board.draw('#', None)")
    assert purple(table("wait 100")) == []


@pytest.mark.parametrize("die", DIES)
@pytest.mark.parametrize(
    ("lines", "ms"),
    [
        ("position red=T1 blue=; dice 3; press; wait 80; release", 4000),
        ("position red= blue=; dice 3; press; wait 80; release", 2100),
        ("rules two-dice; position red= blue=; dice 3 4; press; wait 80; release", 2500),
        ("rules hasbro; position red= blue=; dice 1; press; wait 80; release", 4000),
        ("position red=T1 blue=T9; power off; move T1 RH; move T9 BH; power on; wait 2000", 2000),
        ("move RH1 RF1; wait 1000", 1000),
        ("position red= blue=; power off; press; power on; wait 21000", 1000),
    ],
    ids=["a move", "no move", "two dice", "free entries", "an offer", "a choice", "a stuck dome"],
)
def test_it_never_hides_what_the_game_must_show(drawing, die, lines, ms):
    table, _ = drawing(f"board.draw('#', 'purple', None); {ALWAYS}", die, "gpio")
    assert purple(table("wait 1500"))
    table(lines)
    assert not any(purple(table("wait 50")) for _ in range(ms // 50))


def draw(*how):
    """From outside any hook, as a maker's own thread would."""
    sys.modules["makers_code"].running.draw(*how)


@pytest.mark.parametrize("between", [(".",), ("#", None)])
def test_one_that_flashes_is_slowed(drawing, between):
    table, _ = drawing(KEEP, wiring="gpio")
    table("position red= blue=; wait 2000")
    dark = [True]
    for how in [("#", "purple", None), between] * 10:
        draw(*how)
        dark.append(table("wait 50").dome_pixels[0] == (0, 0, 0))
    assert 1 <= sum(before > after for before, after in pairwise(dark)) <= 3


@pytest.mark.parametrize("die", DIES)
@pytest.mark.parametrize("between", [(".",), ("#", None)])
@pytest.mark.parametrize("flashes", [2, 3, 4])
def test_one_that_flashes_just_before_a_pop_spoils_no_face(drawing, die, between, flashes):
    table, plain = drawing(KEEP, die, "gpio")
    table("position red=T1 blue=; wait 1200"), plain("position red=T1 blue=; wait 1200")
    for how in [("#", "white", None), between] * flashes:
        draw(*how)
        table.wait(35), plain.wait(35)
    table.pop(3), plain.pop(3)
    assert table("wait 20").dome_pixels == plain("wait 20").dome_pixels


def test_it_keeps_to_the_brightness_and_the_current(drawing):
    table, _ = drawing(
        "board.draw('#', 'white', None); board.light(board.holes, 'white', None)", "matrix8"
    )
    pixels = [*table("set brightness 100; wait 500").pixels.values(), *table.dome_pixels]
    assert all(table.dome_pixels[27]) and len(pixels) + sum(map(sum, pixels)) * 20 / 255 <= 1500
    assert max(max(table("set brightness 2").dome_pixels)) <= 6


def test_a_sleeping_board_shows_it_only_for_a_while(drawing):
    table, _ = drawing(KEEP)
    table("wait 1900000")
    draw("#", "purple", None)
    assert purple(table("wait 100")) and not purple(table("wait 11000"))
    table("position red=T1 blue=; dice 3; pop; wait 1900000")
    draw("#", "purple", None)
    assert not purple(table("wait 100"))


@pytest.mark.parametrize("picture", ["", "## #", "heart", "#" * 9, "# " * 9])
def test_what_is_no_picture_says_so(drawing, picture):
    with pytest.raises(ValueError, match="a picture is 1 to 8 rows"):
        drawing(f"board.draw({picture!r})")


def test_it_reaches_the_board_from_a_process_of_its_own(hooked):
    table = hooked(setting_up(f"board.draw({CORNER!r}, 'purple')"))
    assert purple(table("wait 100")) == [0, 1, 8, 9]
