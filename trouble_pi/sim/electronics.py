"""The whole simulated board, as a driver would find it."""

from ..devices import Wiring
from ..rules import Board
from .chain import Chain
from .matrix import Matrix
from .tabletop import Tabletop


class Electronics:
    def __init__(self, board: Board, wiring: Wiring, pixel_order: str) -> None:
        """`wiring` and `pixel_order` are how it is really built, whatever is configured."""
        self.wiring = wiring
        self.tabletop = Tabletop(board)
        self.matrix = Matrix(self.tabletop, wiring)
        self.chain = Chain(pixel_order)
        self.tone = 0
        """What the buzzer is sounding, in hertz."""

    @property
    def pixels(self) -> bytes:
        """What the eye sees: red, green and blue for the 60 holes and then the dome's 37."""
        return self.wiring.frame(self.chain.colours)
