from random import Random

from hypothesis import strategies as st

from trouble_pi.boards import HOLE_LIMIT, Board
from trouble_pi.boards.file import load, shipped
from trouble_pi.common.bits import each
from trouble_pi.lab.generated import random_board, random_rules
from trouble_pi.rules import Rulebook, Rules

BOARD = Board()

SHIPPED = [load(name).board for name in shipped()]

any_board = st.sampled_from([BOARD, *SHIPPED]) | st.integers(0, 2**32).map(
    lambda seed: random_board(Random(seed), HOLE_LIMIT)
)


@st.composite
def any_rules(draw):
    board, share = draw(any_board), draw(st.sampled_from([0.1, 0.4, 1]))
    return random_rules(Random(draw(st.integers(0, 2**32))), board, share)


class Moment:
    """A position under some rules, spoken of in the board's own names."""

    def __init__(self, rules="classic", turn="red", board=BOARD, **pegs):
        self.board = board
        holes = {
            self.board.seat(c): [self.board.hole(h) for h in held.split()]
            for c, held in pegs.items()
        }
        self.book = Rulebook(Rules.parse(rules, board), tuple(sorted(holes)))
        self.state = self.book.start(self.board.seat(turn), holes)

    def _popped(self, die, symbol=None):
        """With two dice, `pop_two` has popped them already."""
        return self.state if self.state.dice else self.book.popped(self.state, (die,), symbol)

    def moves(self, die=None):
        return {move.name for move in self.book.moves(self._popped(die))}

    def play(self, die=None, text=None, symbol=None):
        popped = self._popped(die, symbol)
        moves = {move.name: move for move in self.book.moves(popped)}
        assert moves or text is None
        self.state = self.book.play(popped, moves[text] if moves else None)
        return self

    def why_no_move(self, die):
        assert not self.moves(die)
        return self.book.why_no_move(self._popped(die))

    def pop_two(self, *dice):
        self.state = self.book.popped(self.state, dice)
        return self

    @property
    def entries(self):
        return {entry.name: entry for entry in self.book.entries(self.state)}

    def enter(self, text):
        self.state = self.book.enter(self.state, self.entries[text])
        return self

    @property
    def turn(self):
        return self.board.colours[self.state.turn] if self.state.turn >= 0 else None

    @property
    def shield(self):
        return " ".join(self.board.names[hole] for hole in each(self.state.shield))

    def pegs(self, colour):
        return " ".join(
            self.board.names[hole] for hole in each(self.state.pegs[self.board.seat(colour)])
        )
