import re
from pathlib import Path

import pytest
from msgspec.structs import replace

import trouble_pi
from tests.rules.helpers import Moment
from trouble_pi.boards.file import load
from trouble_pi.common.errors import RulesError

OWN = load("headache").board
FOUR = "T1 T8 T15 T27"


def game(**pegs):
    return Moment("headache", **{"blue": ""} | pegs)


def test_any_pop_must_bring_a_peg_out_counting_from_start():
    assert game(red="T9").moves(4) == {"RH-T4"}
    assert game(red="", blue="", turn="blue").moves(1) == {"BH-T8"}


@pytest.mark.parametrize(("red", "blue"), [("T9 T3", ""), ("T9", "T3")])
def test_if_that_landing_is_barred_another_peg_moves(red, blue):
    assert "T9-T12" in game(red=red, blue=blue).moves(3)
    assert game(red="", blue="T3").moves(3) == set()


def test_pegs_go_round_and_round_and_never_into_finish():
    assert "T27-T2" in game(red=FOUR).moves(3)
    with pytest.raises(RulesError, match="cannot be on RF1"):
        game(red="RF1")


def test_a_captured_peg_never_comes_out_again():
    moment = game(red=FOUR, blue="T2 T11 T12 T20").play(1, "T1-T2")
    assert moment.moves(6) == {"T11-T17", "T12-T18", "T20-T26"}


def test_a_6_earns_nothing_and_the_red_dot_another_turn():
    assert game(red="").play(6, "RH-T6").turn == "blue"
    assert game(red="").play(2, "RH-T2", "dot").turn == "red"
    assert game(red="", blue="T3").play(3, None, "dot").turn == "red"


def test_a_colour_with_no_peg_is_passed_over_and_the_last_one_wins():
    moment = game(red="T1", blue="T2", green="T4")
    moment.state = replace(moment.state, captured=(0, 0, 0, 1, 1, 1, 3, 3, 3))
    assert moment.play(1, "T1-T2").turn == "green"
    assert moment.play(1, "T4-T5").play(3, "T2-T5").state.places == (0,)


def test_its_own_board_has_48_spaces_eight_of_them_safe_and_fills_a_matrix():
    rules = Moment("", board=OWN, red="", blue="").book.rules
    safe = [hole for hole in range(OWN.track) if rules.safe_holes >> hole & 1]
    assert (rules.edition, OWN.track, OWN.hole_count, len(safe)) == ("headache", 48, 64, 8)
    assert safe[::2] == [OWN.start(seat) for seat in OWN.seats]


@pytest.mark.parametrize(
    ("die", "ends"),
    [(1, "T1 T4"), (2, "T2 T5"), (3, "T3 T6"), (4, "T6 T7 T10"), (6, "T8 T11 T9 T12")],
)
def test_a_peg_may_take_either_path_at_a_safe_hole_also_in_passing(die, ends):
    assert game(board=OWN, red="").moves(die) == {f"RH-{end}" for end in ends.split()}


def test_nothing_outside_the_rules_asks_whether_it_is_headache():
    package = Path(trouble_pi.__file__).parent
    sources = [f for f in package.rglob("*.[pj][ys]") if f.parent.name != "rules"]
    asking = re.compile(r"""\.headache\b|[=!]=+ ["']headache|Headache\)""")
    assert len(sources) > 100
    assert [file.name for file in sources if asking.search(file.read_text(encoding="utf-8"))] == []
