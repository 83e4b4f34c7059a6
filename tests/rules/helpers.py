from random import Random

from hypothesis import strategies as st

from trouble_pi.bits import each
from trouble_pi.boards import HOLE_LIMIT
from trouble_pi.boards.generated import random_board
from trouble_pi.rules import Board, Engine, Rules
from trouble_pi.rules.editions import switches_for

BOARD = Board()

any_board = st.just(BOARD) | st.integers(0, 2**32).map(
    lambda seed: random_board(Random(seed), HOLE_LIMIT)
)


@st.composite
def any_rules(draw):
    board = draw(any_board)
    switches = {n: draw(st.sampled_from(one.values)) for n, one in switches_for(board).items()}
    return Rules.of("classic", switches, board)


class Moment:
    """A position under some rules, spoken of in the board's own names."""

    def __init__(self, rules="classic", turn="red", **pegs):
        holes = {BOARD.seat(c): [BOARD.hole(h) for h in held.split()] for c, held in pegs.items()}
        self.engine = Engine(Rules.parse(rules), holes)
        self.state = self.engine.position(holes, BOARD.seat(turn))

    @staticmethod
    def text(move):
        return f"{BOARD.name(move.source, move.seat)}-{BOARD.names[move.target]}"

    def moves(self, die):
        return {self.text(move) for move in self.engine.moves(self.state, die)}

    def play(self, die, text=None, symbol="blank"):
        moves = {self.text(move): move for move in self.engine.moves(self.state, die)}
        move = moves[text] if moves else None
        assert moves or text is None
        self.state = self.engine.play(self.state, die, move, symbol)
        return self

    @property
    def entries(self):
        return {self.text(entry): entry for entry in self.engine.entries(self.state)}

    def enter(self, text):
        self.state = self.engine.enter(self.state, self.entries[text])
        return self

    @property
    def turn(self):
        return BOARD.colours[self.state.turn] if self.state.turn >= 0 else None

    @property
    def shield(self):
        return " ".join(BOARD.names[hole] for hole in each(self.state.shield))

    def pegs(self, colour):
        return " ".join(BOARD.names[hole] for hole in each(self.state.pegs[BOARD.seat(colour)]))
