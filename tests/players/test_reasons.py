import pytest
from msgspec.structs import replace

from tests.players.positions import books, move_from, pops, position
from trouble_pi.boards import Board
from trouble_pi.players.reasons import reason
from trouble_pi.rules import Rulebook, Rules


def reason_for(book, state, die, source, symbol=None):
    popped = book.popped(state, (die,), symbol)
    return str(reason(book, popped, move_from(book, popped, source)))


@pytest.mark.parametrize(
    ("rules", "red", "blue", "die", "source", "words"),
    [
        ("classic", "T27 RF2 RF3 RF4", "", 1, "T27", "It wins the game!"),
        ("classic", "T2 T9", "T4", 2, "T2", "It bumps blue's peg HOME."),
        ("warp", "T4", "T6 T20", 2, "T4", "It bumps two of blue's pegs HOME."),
        ("classic", "T2", "", 2, "T2", "It is the only move you have."),
        ("classic", "T2 T26", "", 3, "T26", "It puts a peg safely in FINISH."),
        ("classic", "T2 RF1", "", 3, "RF1", "deeper into FINISH, to make room behind it."),
        ("classic", "T2", "", 6, "RH", "It brings a peg out of HOME."),
        ("hasbro", "T1 T12", "", 2, "T1", "It lands on XX, so you pop again."),
        ("warp", "T4 T9", "", 2, "T4", "It takes the warp, a short cut towards FINISH."),
        ("warp", "T18 T9", "T4", 2, "T18", "It lets your other pegs stay put."),
        ("classic", "T2 T12", "T9", 5, "T12", "away from blue, who could bump it."),
        ("classic", "T0 T12", "", 2, "T0", "It clears your START for the next peg."),
        ("classic", "T2 T12", "T18", 2, "T12", "It chases blue's peg: you might bump it next."),
        ("classic", "T2 T12", "", 2, "T12", "It stops where nobody can bump it with one pop."),
        ("classic", "T2 T12", "T11", 2, "T12", "It moves a peg closer to FINISH."),
        ("classic", "T5 T12", "", 2, "T5", "It moves a peg closer to FINISH."),
        ("headache", "T1 T4 T9 T20", "T6", 2, "T4", "It captures blue's peg."),
        ("headache", "T1 T4 T9 T20", "", 2, "T1", "It puts a peg in a safe hole."),
        ("headache", "T1 T4 T9 T20", "", 2, "T9", "It keeps a peg moving round."),
    ],
)
def test_the_reason_is_the_best_true_thing_to_say(rules, red, blue, die, source, words):
    book, state = position(rules, red=red, blue=blue)
    said = reason_for(book, state, die, source)
    assert said.endswith(words)


def test_a_shield_pop_is_a_reason():
    book, state = position("power-die", red="T2 T12", blue="T11")
    assert "shield" in reason_for(book, state, 2, "T12", "shield")


def test_a_later_place_is_not_called_a_win():
    book, state = position("play_on=on", red="T27 RF2 RF3 RF4", blue="", green="", yellow="")
    state = replace(state, places=(1,))
    said = reason_for(book, state, 1, "T27")
    assert said == "It gets your last peg into FINISH!"


def test_colours_are_named_as_the_board_has_them():
    board = Board(colours=("green", "yellow", "red", "blue"))
    book = Rulebook(Rules.of("warp", board=board), (0, 1, 2))
    state = book.start(0, {0: [4], 1: [6], 2: [20]})
    said = reason_for(book, state, 2, "T4")
    assert said == "It bumps yellow's and red's pegs HOME."


def test_every_move_has_a_short_reason_whose_promise_holds():
    for book in books(10):
        for state in pops(book):
            for move in book.moves(state):
                said = str(reason(book, state, move))
                after = book.play(state, move)
                assert len(said) < 70
                if "pop again" in said:
                    assert after.turn == state.turn
                if "nobody can bump" in said or "away from" in said:
                    assert not any(
                        reply.lands >> move.to_hole & 1
                        for rival in set(book.racing(after)) - {state.turn}
                        for face in range(1, 7)
                        for reply in book.moves(book.popped(after.passed_to(rival), (face,)))
                    )
