"""The faults that only a matrix has: open, shorted and slow lines, and bad diodes."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...common.bits import mask
from ..findings import Code, Finding, Maker, ReedTest, Walked

Cells = Sequence[tuple[int, int]]
"""Each hole's row and column."""
_ROW, _COLUMN = 0, 1
_LINES = ("row", "column")
_ENOUGH = 3
"""How many holes must agree before a whole line is blamed, where it has so many."""


class Corner(NamedTuple):
    hole: int
    in_row: int
    in_column: int


# One peg cannot test a diode. Think of rows and columns as places, and of each peg as a path
# between its row and its column. A diode is tested when its peg has one neighbour in its row and
# another in its column. If it conducts backwards, a ghost appears at the fourth corner.


def corners(cells: Cells, pegs: Sequence[int], holes: Collection[int]) -> Iterator[Corner]:
    """For each of the holes that has them, its two neighbours among the pegs."""
    for hole in holes:
        in_row, in_column = (
            [peg for peg in pegs if peg != hole and cells[peg][axis] == line]
            for axis, line in enumerate(cells[hole])
        )
        if in_row and in_column:
            yield Corner(hole, in_row[0], in_column[0])


def rounds(cells: Cells, good: Sequence[int], pegs: int) -> Iterator[list[int]]:
    """A few layouts of up to so many pegs, that between them test every diode that can be."""
    untested = {corner.hole for corner in corners(cells, good, good)}
    while untested:
        paths = (_zigzag(cells, good, untested, first, pegs) for first in sorted(untested))
        path = max(paths, key=lambda path: (len(untested.intersection(path[1:-1])), -len(path)))
        untested.difference_update(path[1:-1])
        yield path


def _zigzag(
    cells: Cells, good: Sequence[int], untested: set[int], first: int, pegs: int
) -> list[int]:
    """A path with no loop, since a loop would hide its own ghosts."""
    path, used = [first], set(enumerate(cells[first]))
    ends = [0, 1]  # the axis along which each end of the path goes on
    grew = True
    while grew:
        grew = False
        for end, axis in enumerate(ends):
            line = cells[path[-end]][axis]
            onward = [
                hole
                for hole in good
                if cells[hole][axis] == line and (1 - axis, cells[hole][1 - axis]) not in used
            ]
            if onward and len(path) < max(pegs - 1, len(Corner._fields)):
                hole = max(onward, key=untested.__contains__)
                path.insert(end * len(path), hole)
                used.add((1 - axis, cells[hole][1 - axis]))
                ends[end], grew = 1 - axis, True
    useful = [index for index, hole in enumerate(path[1:-1], start=1) if hole in untested]
    return path[useful[0] - 1 : useful[-1] + 2]


def _enough_of(count: int) -> int:
    return max(2, min(_ENOUGH, count))


class MatrixTest(ReedTest):
    nothing_seen_cure = (
        "Check the matrix's cable and the peg's magnet. If every diode is reversed, swap rows with "
        "columns under [pins] and run `trouble-pi calibrate`."
    )
    dead_cure = (
        "Check its joints and its diode's, that the diode's band is towards the row, and that the "
        "reed lies off the hole's centre; or replace it."
    )

    @cached_property
    def _cells(self) -> Cells:
        return [self._cell(reed) for reed in self.reeds]

    def _cell(self, reed: int) -> tuple[int, int]:
        return divmod(reed, self.sensors.grid[_COLUMN])

    def _on(self, axis: int, line: int) -> tuple[int, ...]:
        return tuple(hole for hole, cell in enumerate(self._cells) if cell[axis] == line)

    def stuck(self, closed: int) -> Iterator[Finding]:
        rows, columns = self.sensors.grid
        for column in range(columns):
            whole = mask(range(column, rows * columns, columns))
            if rows > 1 and closed & whole == whole:
                closed ^= whole
                yield Finding(
                    Code.STUCK_REED,
                    f"Column {column} is stuck low",
                    "Look for a short from it to ground, and check its pull-up.",
                    self._on(_COLUMN, column),
                )
        yield from super().stuck(closed)

    def tried_enough(self, silent: Sequence[int]) -> bool:
        return all(
            len({self._cells[hole][axis] for hole in silent}) >= min(_ENOUGH, lines)
            for axis, lines in enumerate(self.sensors.grid)
        )

    def examine(self, walked: Walked, maker: Maker, any_stuck: bool) -> Iterator[Finding]:
        opened, extras = list(self._open_lines(walked)), self.extras(walked)
        # With reeds closing unasked, a ghost would prove nothing about a diode.
        muddled = any_stuck or extras or self.pegs < len(Corner._fields)
        good = [] if muddled else [hole for hole, seen in walked.items() if seen]
        yield from opened
        yield from self.cross_talk(extras)
        explained = {hole for finding in opened for hole in finding.where}
        for hole, seen in walked.items():
            if not seen and hole not in explained:
                yield self._silent(maker, hole, good)
        layouts = list(rounds(self._cells, good, self.pegs))
        most = max(map(len, layouts), default=0)
        if layouts and maker.agrees(f"Last, the diodes: a few patterns of up to {most} pegs."):
            for pegs in layouts:
                if (found := self._missing_diodes(maker, pegs)) is None:
                    break
                yield from found
            else:
                return
        # With one row or one column no diode can make a ghost, so there is nothing to test.
        if min(self.sensors.grid) > 1:
            self.untested.append("the diodes")

    def _open_lines(self, walked: Walked) -> Iterator[Finding]:
        for axis, kind in enumerate(_LINES):
            for line in range(self.sensors.grid[axis]):
                holes = self._on(axis, line)
                tried = [walked[hole] for hole in holes if hole in walked]
                if len(tried) >= _enough_of(len(holes)) and not any(tried):
                    yield Finding(
                        Code.OPEN_LINE,
                        f"Open {kind} {line}: none of {self.listed(holes)} is seen",
                        "Check its wire and its joint at the header, and that it touches no other.",
                        holes,
                    )

    def cross_talk(self, extras: set[tuple[int, int]]) -> Iterator[Finding]:
        """Each stray input is explained by the widest cause that fits."""
        extras, rows = set(extras), self.sensors.grid[_ROW]

        def across(axis: int) -> dict[tuple[int, int], tuple[int, int]]:
            """Those that differ only along this axis, with the hole's line and the input's."""
            cells = {(h, reed): (self._cells[h], self._cell(reed)) for h, reed in extras}
            return {
                extra: (own[axis], other[axis])
                for extra, (own, other) in cells.items()
                if own[1 - axis] == other[1 - axis]
            }

        def often(axis: int) -> set[tuple[int, int]]:
            counts = Counter(across(axis).values()).items()
            return {pair for pair, n in counts if n >= _enough_of(len(self._on(axis, pair[0])))}

        for axis, kind in enumerate(_LINES):
            leaks, common = across(axis), often(axis)
            for one, other in sorted(common):
                if one < other and (other, one) in common:
                    extras -= {extra for extra, pair in leaks.items() if {*pair} == {one, other}}
                    yield Finding(
                        Code.CROSS_TALK,
                        f"Cross-talk between {kind}s {one} and {other}: they are joined",
                        "Look for a solder bridge, or bare wires touching.",
                        self._on(axis, one) + self._on(axis, other),
                    )
        needed = max(1, min(_ENOUGH, rows - 1))
        if sum(later == row + 1 for row, later in often(_ROW)) >= needed:
            extras -= {extra for extra, (row, later) in across(_ROW).items() if later > row}
            cure = "Fit the 10 kΩ pull-ups, or raise settle_us under [pins]."
            if rows == 2:
                # A first row that is stuck low then looks just the same.
                cure += " If that is no better, look for a short from row 0 to ground."
            what = "Cross-talk into the next row: the columns rise too slowly"
            yield Finding(Code.CROSS_TALK, what, cure)
        for row, count in sorted(Counter(row for row, _ in often(_ROW)).items()):
            if count >= needed:
                extras -= {extra for extra, pair in across(_ROW).items() if pair[0] == row}
                yield Finding(
                    Code.CROSS_TALK,
                    f"Cross-talk from row {row} into every row: it is stuck low",
                    "Look for a short from it to ground.",
                    self._on(_ROW, row),
                )
        yield from super().cross_talk(extras)

    def _leaks(self, corner: Corner, closed: int) -> bool:
        row, column = self._cells[corner.in_column][_ROW], self._cells[corner.in_row][_COLUMN]
        return bool(closed >> self.sensors.reed((row, column)) & 1)

    def _silent(self, maker: Maker, hole: int, good: Sequence[int]) -> Finding:
        """One peg cannot tell a dead reed from a reversed diode."""
        corner = next(corners(self._cells, good, [hole]), None)
        closed = maker.lay_out(corner, unseen=True) if corner else None
        if closed and closed & self.inputs([hole]):
            return Finding(
                Code.DEAD_REED,
                f"Unreliable reed at {self.named(hole)}: it missed one peg, and saw the next",
                "If the first peg was right in, check the reed's joints, and that peg's magnet.",
                (hole,),
            )
        if corner and closed is not None and self._leaks(corner, closed):
            what = f"Reversed diode at {self.named(hole)}"
            cure = "Turn it round: the band goes towards the row."
            return Finding(Code.REVERSED_DIODE, what, cure, (hole,))
        what = "Dead reed, or reversed diode," if closed is None else "Dead reed"
        return Finding(Code.DEAD_REED, f"{what} at {self.named(hole)}", self.dead_cure, (hole,))

    def _missing_diodes(self, maker: Maker, pegs: Sequence[int]) -> list[Finding] | None:
        """What one layout shows; None if the maker declines."""
        closed = maker.lay_out(pegs)
        if closed is None:
            return None
        wrong, found = closed ^ self.inputs(pegs), []
        for corner in corners(self._cells, pegs, pegs):
            if self._leaks(corner, closed):
                # A stray peg among many looks the same, so try these three alone.
                alone = maker.lay_out(corner)
                if alone is None:
                    return None
                if self._leaks(corner, alone):
                    what = f"Missing diode at {self.named(corner.hole)}: current flows both ways"
                    cure = "Fit one, with its band towards the row, or clear the bridge across it."
                    found.append(Finding(Code.MISSING_DIODE, what, cure, (corner.hole,)))
        if wrong and not found:
            what = f"Cross-talk: with several pegs in, the board misread {self.seen(wrong)}"
            cure = "If the pegs were as lit, nearby magnets are adding up: use weaker ones."
            found.append(Finding(Code.CROSS_TALK, what, cure, self.holes(wrong)))
        return found
