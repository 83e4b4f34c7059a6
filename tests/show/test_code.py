"""The pairing code, over a game that goes on."""

import pytest

from tests.show.watching import grey
from tests.tables import configured
from trouble_pi.common.bits import listed
from trouble_pi.show import Lights

SIX = "position red= blue= turn=blue; dice 6; pop"


def frames(table, code):
    """Through one whole showing, each hole's colour with the code and without it."""
    built, view = table.sim.config, table.view
    lights = Lights(0, built.board, built.layout, built.die, built.look)
    lights.show_code(0, code)
    for now in range(0, 8000, 100):
        frame = lights.frame(now, view)
        yield {
            hole: [pixels[3 * hole : 3 * hole + 3] for pixels in (frame.pixels, frame.without_code)]
            for hole in range(view.board.hole_count)
        }


@pytest.mark.parametrize(
    ("board", "lines"),
    [
        ("classic", SIX),
        ("starter", SIX),
        ("headache", "position red= blue= turn=blue; dice 6; pop"),
        ("classic", "position red=T1 blue=T4; dice 3; pop; lift T4; wait 200; move T1 T4"),
        ("classic", "position red=T1 blue=T9; move T9 BH4; wait 2000"),
    ],
    ids=["a six", "two pegs", "no FINISH", "a bump", "a mistake"],
)
def test_a_code_covers_no_cue_and_is_as_large_as_ever_but_never_the_brightest(
    make_table, board, lines
):
    table = make_table(config=configured(board=board))(f"{lines}; wait 1000")
    cues, board = table.view.cues, table.view.board
    assert any(hole in board.home_of and not cue.faint for hole, cue in cues.items())
    film = list(frames(table, "2121"))
    coded = [{hole for hole, (shown, plain) in one.items() if shown != plain} for one in film]
    assert not any(holes & cues.keys() for holes in coded)
    assert set(map(len, coded)) == {0, len(listed(board.home_holes[0])), len(board.home_of)}
    brightest = max(grey(one[hole][0]) for one in film for hole in cues)
    assert all(grey(one[hole][0]) < brightest for one in film for hole in one.keys() - cues.keys())
