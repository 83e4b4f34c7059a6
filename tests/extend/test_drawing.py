"""A hook's picture on the die."""

import sys
from contextlib import ExitStack

import pytest

from tests.extend.test_hooks import setting_up
from tests.tables import configured
from trouble_pi.testing import Table

CORNER = "#.... ..... ..... ..... ....."
ALWAYS = "board.when_anything = lambda: board.draw('#', 'purple', None)"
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


STROBE = """
def setup(board):
    board.when_lifted = lambda: board.draw("#", "purple", None)
    board.when_placed = lambda: board.draw(".", "purple", None)
"""


@pytest.mark.parametrize("die", DIES)
@pytest.mark.parametrize("ms", [40, 90, 160])
def test_one_that_flashes_is_slowed_and_spoils_no_roll(write, die, ms):
    config, faces = configured(f"die.kind = '{die}'"), []
    for hooks in ([write("hooks.py", STROBE)], []):
        with Table("gpio", config, hooks=hooks) as table:
            table("position red=T1 blue=; wait 2000")
            lit = []
            for n in range(2 * (1000 // (2 * ms))):
                table.place("GF1", "green") if n % 2 == 0 else table.lift("GF1")
                lit.append(bool(purple(table(f"wait {ms}"))))
            assert bool(hooks) <= sum(b > a for a, b in zip([False, *lit], lit, strict=False)) <= 3
            table.pop(4)
            faces.append(table("wait 20; expect phase move").dome_pixels)
    assert faces[0] == faces[1]


def test_it_keeps_to_the_brightness_and_the_current(drawing):
    table, _ = drawing(
        "board.draw('#', 'white', None); board.light(board.holes, 'white', None)", "matrix8"
    )
    pixels = [*table("set brightness 100; wait 500").pixels.values(), *table.dome_pixels]
    assert all(table.dome_pixels[27]) and len(pixels) + sum(map(sum, pixels)) * 20 / 255 <= 1500
    assert max(max(table("set brightness 2").dome_pixels)) <= 6


def test_a_sleeping_board_shows_it_only_for_a_while(drawing):
    table, _ = drawing("global running; running = board")
    table("wait 1900000")
    sys.modules["makers_code"].running.draw("#", "purple", None)
    assert purple(table("wait 100")) and not purple(table("wait 11000"))


@pytest.mark.parametrize("picture", ["", "## #", "heart", "#" * 9, "# " * 9])
def test_what_is_no_picture_says_so(drawing, picture):
    with pytest.raises(ValueError, match="a picture is 1 to 8 rows"):
        drawing(f"board.draw({picture!r})")


def test_it_reaches_the_board_from_a_process_of_its_own(hooked):
    table = hooked(setting_up(f"board.draw({CORNER!r}, 'purple')"))
    assert purple(table("wait 100")) == [0, 1, 8, 9]
