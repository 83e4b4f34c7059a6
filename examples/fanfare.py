"""Hooks that need nothing but the board: a tune for a six, and lights for a bump.

Try them with `trouble-pi sim --hooks examples/fanfare.py`.
"""

from trouble_pi import RunningBoard
from trouble_pi.events import Bumped, Popped


def setup(board: RunningBoard) -> None:
    track = [hole for hole in board.holes if hole.startswith("T")]

    def popped(pop: Popped) -> None:
        if pop.die == 6:
            board.play("G4 C5 E5 G5 - E5 G5 G5", seconds=0.1)

    def bumped(bump: Bumped) -> None:
        print(f"{board.names[bump.by]} bumped {board.names[bump.colour]}!")
        board.light(track, bump.by, seconds=1.5)
        board.draw(".#.#. .#.#. ..... .###. #...#", bump.colour, seconds=1.5)

    board.when_popped = popped
    board.when_bumped = bumped
