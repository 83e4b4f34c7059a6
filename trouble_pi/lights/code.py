"""The pairing code: HOMEs light one after another, and each stands for its seat, counted from 1.

It reads alike from every seat and with every kind of die, and it covers neither a roll nor a move.
"""

from ..bits import each
from ..boards import Board
from .canvas import ICE, Canvas

STEP_MS, _LIT_MS = 1100, 750
OPENING_MS, _ALL_LIT_MS = 2600, 1200
"""Every HOME lights together before each showing."""


def paint_code(canvas: Canvas, elapsed: float, code: str, board: Board) -> None:
    into = elapsed % (OPENING_MS + len(code) * STEP_MS)
    step, through = divmod(into - OPENING_MS, STEP_MS)
    if OPENING_MS - _ALL_LIT_MS - 600 <= into < OPENING_MS - 600:
        canvas.paint(board.home_of, ICE, 0.9)
    elif step >= 0 and through < _LIT_MS:
        canvas.paint(each(board.home_holes[int(code[int(step)]) - 1]), ICE, 0.9)
