import pytest

from tests.players.measure import calibration
from tests.players.positions import books, position, states
from trouble_pi.players import can_judge, chances
from trouble_pi.rules import Rulebook, Rules


def test_chances_sum_to_one_and_end_certain_under_any_rules():
    for book in (book for book in books(20) if can_judge(book.rules)):
        for state in states(book):
            shares = chances(book, state)
            assert tuple(shares) == book.players
            assert sum(shares.values()) == pytest.approx(1 + book.rules.teams)
            if state.places:
                assert shares[state.places[0]] == 1
            else:
                assert tuple(player for player in shares if shares[player]) == book.racing(state)


def test_everyone_starts_about_level():
    for book in books(20):
        # With captures, three colours on a board for four are not level: one has nobody behind it.
        if book.rules.headache and len(book.seats) == 3:
            continue
        level = (1 + book.rules.teams) / len(book.players)
        # The fewer pegs it takes to win, the more it is worth to pop first.
        margin = 0.04 if min(book.goals) == 4 else 0.09
        for share in chances(book, book.start(book.players[0])).values():
            assert book.rules.handicaps or share == pytest.approx(level, abs=margin)


def test_a_handicap_shows_in_the_chances():
    book = Rulebook(Rules.parse("blue.goal=2"), (0, 1, 2, 3))
    assert chances(book, book.start(0))[1] > 0.5


@pytest.mark.parametrize("own", ["tries=three", "entry=one-or-six", "finish=any"])
def test_no_chances_are_given_where_a_network_is_blind_to_a_colours_handicap(own):
    for_one, for_all = (Rulebook(Rules.parse(text), (0, 1)) for text in (f"blue.{own}", own))
    assert chances(for_one, for_one.start(0)) == {} != chances(for_all, for_all.start(0))


@pytest.mark.parametrize("rules", ["never_bumped", "blue.never_bumped"])
def test_nor_where_pegs_are_never_bumped(rules):
    book = Rulebook(Rules.parse(rules), (0, 1))
    assert chances(book, book.start(0)) == {}


def test_turning_the_board_turns_the_chances():
    red = chances(*position(red="T3 RF4", blue="T5 T9", green=""))
    blue = chances(*position(blue="T10 BF4", yellow="T12 T16", red=""))
    assert [red[0], red[1], red[3]] == pytest.approx([blue[1], blue[2], blue[0]])


@pytest.mark.parametrize(
    ("first", "turned"),
    [
        ({"red": "T3 RF4", "blue": "T5 T9"}, {"green": "T24 GF4", "red": "T26 T2"}),
        ({"red": "T3 RF4", "yellow": "T1 T9"}, {"green": "T24 GF4", "blue": "T22 T2"}),
    ],
)
def test_so_it_does_with_two_colours(first, turned):
    assert chances(*position(**first))[0] == pytest.approx(chances(*position(**turned))[3])


def test_a_race_for_the_last_hole_is_as_the_die_makes_it():
    # Each needs one number in six, so whoever pops first wins 6 times in 11, 6s aside.
    shares = chances(*position(red="T26 RF2 RF3 RF4", yellow="T12 YF2 YF3 YF4"))
    assert shares[0] == pytest.approx(6 / 11, abs=0.05)


def test_free_entries_count_as_taken():
    book, state = position("hasbro", red="T7", blue="")
    offered = book.play(book.popped(state, (1,)), None)
    taken = book.enter(offered, *book.entries(offered))
    assert chances(book, offered) == chances(book, taken)


def test_likelier_winners_win_more_often():
    tenths = calibration(Rulebook(Rules(), (0, 1, 2, 3)), ("expert",) * 4, 150)
    for tenth in tenths[:4]:
        assert tenth.won / tenth.cases == pytest.approx(tenth.said / tenth.cases, abs=0.05)
