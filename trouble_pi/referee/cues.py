"""Which holes to light, and why."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from ..bits import each
from ..rules import HOME, Move
from .reeds import Reeds, Shape


class CueKind(StrEnum):
    SOURCE = "source"
    DESTINATION = "destination"
    BUMP = "bump"
    HOME = "home"
    REMOVE = "remove"
    RESTORE = "restore"
    FAULT = "fault"


class Cue(NamedTuple):
    kind: CueKind
    seat: int | None = None
    """Whose peg it is about."""


class Cues:
    """One look at the holes. Moves are marked first; `correct` then flags what is left over."""

    def __init__(self, reeds: Reeds, shape: Shape, owners: Mapping[int, int]) -> None:
        self._reeds = reeds
        self._homes = reeds.board.home_holes
        self._shape = shape
        self._owners = owners
        self._in_play = 0
        self._fewest = list(shape.homes)
        self._most = list(shape.homes)
        self._marks: dict[int, Cue] = {}

    def mark(self, holes: int, kind: CueKind, seat: int | None = None) -> None:
        self._marks.update(dict.fromkeys(each(holes), Cue(kind, seat)))

    def excuse(self, holes: int = 0, borrowed_from: int | None = None) -> None:
        """Let these holes be full or empty, and a HOME be one peg short."""
        self._in_play |= holes
        if borrowed_from is not None:
            self._fewest[borrowed_from] -= 1

    def offer(self, moves: Sequence[Move], together: bool) -> None:
        """Mark moves, narrowed to the one under way unless several can be made together."""
        lifted = [move for move in moves if self._lifted(move)]
        bumping = [move for move in moves if self._victims(move) & self._gone()]
        if together:
            begun = [move for move in moves if move in lifted or move in bumping]
        elif len(lifted) > 1:
            moves, begun = lifted, [move for move in lifted if self._arrived(move)][:1]
        else:
            begun = lifted or bumping
        for move in moves if together else begun or moves:
            self._mark_source(move, move in begun, move in lifted)
            self._mark_landing(move, move in lifted)
        self._mark_bumps(begun)

    def _gone(self) -> int:
        return self._shape.field & ~self._reeds.full & ~self._reeds.faulty

    def _victims(self, move: Move) -> int:
        return move.lands & self._shape.field

    def _arrived(self, move: Move) -> bool:
        target = 1 << move.target & self._reeds.field
        return bool(self._reeds.sighted(target) if target & self._shape.field else target)

    def _lifted(self, move: Move) -> bool:
        if move.source == HOME:
            fewest, most = self._reeds.home_count(move.seat)
            wanted = self._shape.homes[move.seat]
            return most < wanted or (fewest < wanted and self._arrived(move))
        if move.carries & self._reeds.faulty:
            return self._arrived(move)
        return not move.carries & self._reeds.full

    def _mark_source(self, move: Move, begun: bool, lifted: bool) -> None:
        home = self._homes[move.seat]
        if begun and lifted:
            from_home = move.source == HOME
            self.excuse(move.carries, move.seat if from_home else None)
            left = self._latest(home & ~self._reeds.full, 1) if from_home else move.carries
            self.mark(left, CueKind.SOURCE, move.seat)
        elif not lifted:
            pegs = home & self._reeds.full if move.source == HOME else move.carries
            self.mark(pegs, CueKind.SOURCE, move.seat)

    def _mark_landing(self, move: Move, lifted: bool) -> None:
        reeds, target = self._reeds, 1 << move.target
        arrived = lifted and self._arrived(move)
        for hole in each(self._victims(move) & ~self._gone() & ~(target if arrived else 0)):
            self.mark(1 << hole, CueKind.BUMP, self._owners[hole])
        if not target & reeds.field and not target & reeds.faulty & self._shape.field:
            self.mark(target, CueKind.DESTINATION, move.seat)
        if lifted:
            self.excuse(target)

    def _mark_bumps(self, begun: Sequence[Move]) -> None:
        if not begun:
            return
        reeds = self._reeds
        victims = 0
        for move in begun:
            victims |= self._victims(move)
        self.excuse(victims)
        for seat in reeds.board.seats:
            theirs = [1 << hole for hole in each(victims) if self._owners[hole] == seat]
            self._most[seat] += sum(bool(p & reeds.faulty or reeds.sighted(p)) for p in theirs)
            if theirs and reeds.home_count(seat)[0] < self._shape.homes[seat] + len(theirs):
                self.mark(self._homes[seat] & ~reeds.full, CueKind.HOME, seat)

    def _latest(self, holes: int, count: int) -> int:
        """The holes that changed last: in HOME, the ones that a player will think of as wrong."""
        ranked = sorted(each(holes), key=lambda hole: -self._reeds.changed[hole])
        return sum(1 << hole for hole in ranked[: max(count, 0)])

    def correct(self) -> dict[int, Cue]:
        """Flag whatever no move explains, and give every cue."""
        reeds = self._reeds
        for hole in each(self._gone() & ~self._in_play):
            self.mark(1 << hole, CueKind.RESTORE, self._owners[hole])
        stray = reeds.field & ~self._shape.field & ~self._in_play
        for seat in reeds.board.seats:
            fewest, most = reeds.home_count(seat)
            trusted = self._homes[seat] & ~reeds.faulty
            if most < self._fewest[seat]:
                free = trusted & ~reeds.full & ~self._marked(CueKind.SOURCE)
                self.mark(self._latest(free, self._fewest[seat] - most), CueKind.RESTORE, seat)
            elif fewest > self._most[seat]:
                stray |= self._latest(trusted & reeds.full, fewest - self._most[seat])
        self.mark(reeds.stayed(stray), CueKind.REMOVE)
        return dict.fromkeys(each(reeds.faulty), Cue(CueKind.FAULT)) | self._marks

    def _marked(self, kind: CueKind) -> int:
        return sum(1 << hole for hole, cue in self._marks.items() if cue.kind == kind)
