"""Testing the diodes, which one peg cannot do.

Think of rows and columns as places, and of each peg as a path between its row and its column. A
diode is put to the test when its peg has one neighbour in its row and another in its column. If it
conducts backwards, either the fourth corner of their rectangle appears, or the neighbour in its
column is hidden: which of the two depends on how hard the idle rows are driven.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..lights.canvas import AMBER, WHITE
from ..rules.board import PEGS, SEATS
from .dialogue import FAINT, GREEN, Ask, Dialogue
from .findings import Code, Finding
from .reeds import Grid

_MOST_PEGS = PEGS * len(SEATS)


class Corner(NamedTuple):
    hole: int
    in_row: int
    in_column: int

    def leaks(self, grid: Grid, matrix: int) -> bool:
        ghost = 8 * grid.lines(self.in_column)[0] + grid.lines(self.in_row)[1]
        return bool(matrix >> ghost & 1 or not matrix & grid.matrix([self.in_column]))


def corners(grid: Grid, pegs: Sequence[int], holes: Collection[int]) -> Iterator[Corner]:
    """For each of the holes that has them, its two neighbours among the pegs."""
    for hole in holes:
        in_row, in_column = (
            [peg for peg in pegs if peg != hole and grid.lines(peg)[axis] == line]
            for axis, line in enumerate(grid.lines(hole))
        )
        if in_row and in_column:
            yield Corner(hole, in_row[0], in_column[0])


def rounds(grid: Grid, good: Sequence[int]) -> Iterator[list[int]]:
    """A few layouts that between them test every diode that can be tested."""
    untested = {corner.hole for corner in corners(grid, good, good)}
    while untested:
        paths = (_zigzag(grid, good, untested, first) for first in sorted(untested))
        path = max(paths, key=lambda path: (len(untested.intersection(path[1:-1])), -len(path)))
        untested.difference_update(path[1:-1])
        yield path


def _zigzag(grid: Grid, good: Sequence[int], untested: set[int], first: int) -> list[int]:
    """A path with no loop, since a loop would hide its own ghosts."""
    path, used = [first], set(enumerate(grid.lines(first)))
    ends = [0, 1]  # the axis along which each end of the path goes on
    grew = True
    while grew and len(path) < _MOST_PEGS - 1:
        grew = False
        for end, axis in enumerate(ends):
            line = grid.lines(path[-end])[axis]
            onward = [
                hole
                for hole in good
                if grid.lines(hole)[axis] == line
                and (1 - axis, grid.lines(hole)[1 - axis]) not in used
            ]
            if onward:
                hole = max(onward, key=untested.__contains__)
                path.insert(end * len(path), hole)
                used.add((1 - axis, grid.lines(hole)[1 - axis]))
                ends[end], grew = 1 - axis, True
    useful = [index for index, hole in enumerate(path[1:-1], start=1) if hole in untested]
    return path[useful[0] - 1 : useful[-1] + 2]


def _lay_out(
    dialogue: Dialogue, grid: Grid, pegs: Sequence[int], unseen: bool = False
) -> int | None:
    """The matrix with just these pegs in; None if the maker declines."""
    wanted = grid.matrix(pegs)
    ending = "Then press the dome" if unseen else "If the lights do not move on, press the dome"
    moments = dialogue.ask(Ask.PEGS, f"Have pegs in just {grid.listed(sorted(pegs))}. {ending}.")
    drawn = None
    while True:
        if drawn != (drawn := dialogue.matrix):
            dialogue.show(
                dialogue.at(pegs, WHITE)
                | dialogue.at(grid.holes(drawn & wanted), GREEN)
                | dialogue.at(grid.holes(drawn & ~wanted), AMBER)
            )
        gesture = next(moments)
        if gesture == "hold":
            return None
        if gesture or (dialogue.steady and dialogue.matrix == wanted):
            dialogue.play("move")
            return dialogue.matrix


def silent(dialogue: Dialogue, grid: Grid, hole: int, good: Sequence[int]) -> Finding:
    """One peg cannot tell a dead reed from a reversed diode."""
    corner = next(corners(grid, good, [hole]), None)
    matrix = _lay_out(dialogue, grid, corner, unseen=True) if corner else None
    if matrix and matrix & grid.matrix([hole]):
        return Finding(
            Code.DEAD_REED,
            f"Unreliable reed at {grid.named(hole)}: it missed one peg, and saw the next",
            "If the first peg was right in, check the reed's joints, and that peg's magnet.",
            (hole,),
        )
    if corner and matrix is not None and corner.leaks(grid, matrix):
        return Finding(
            Code.REVERSED_DIODE,
            f"Reversed diode at {grid.named(hole)}",
            "Turn it round: the band goes towards the row.",
            (hole,),
        )
    return Finding(
        Code.DEAD_REED,
        f"Dead reed{', or reversed diode,' * (matrix is None)} at {grid.named(hole)}",
        "Check its joints and its diode's, and that it lies off the hole's centre; or replace it.",
        (hole,),
    )


def wanted(dialogue: Dialogue) -> bool:
    picture = dialogue.at(range(len(dialogue.names)), FAINT) | dialogue.sign("question", WHITE)
    words = (
        "Last, the diodes: a few patterns of up to 15 pegs. Press the dome to go on; hold it to "
        "skip them."
    )
    return dialogue.confirm(Ask.GO_ON, words, lambda _: picture)


def missing(
    dialogue: Dialogue, grid: Grid, pegs: Sequence[int], good: Sequence[int]
) -> list[Finding] | None:
    """What one layout shows; None if the maker declines."""
    matrix = _lay_out(dialogue, grid, pegs)
    if matrix is None:
        return None
    wrong, found = matrix ^ grid.matrix(pegs), []
    # A peg at the end of the path has no neighbour in its row, but can still hide one.
    for corner in corners(grid, [*pegs, *good], pegs):
        if wrong and corner.in_column in pegs and corner.leaks(grid, matrix):
            # A peg forgotten among fifteen looks the same, so try these three alone.
            alone = _lay_out(dialogue, grid, corner)
            if alone is None:
                return None
            if corner.leaks(grid, alone):
                what = f"Missing diode at {grid.named(corner.hole)}: current flows both ways"
                cure = "Fit one, with its band towards the row, or clear the bridge across it."
                found.append(Finding(Code.MISSING_DIODE, what, cure, (corner.hole,)))
    if wrong and not found:
        what = f"Cross-talk: with several pegs in, the board misread {grid.seen(wrong)}"
        cure = "If the pegs were as lit, nearby magnets are adding up: use weaker ones."
        found.append(Finding(Code.CROSS_TALK, what, cure, grid.holes(wrong)))
    return found
