"""Which holes to light, and why."""

from collections.abc import Mapping, Sequence, Set

from ..boards import HOME
from ..common.bits import each, mask
from ..rules import Move
from ..view import Cue, CueKind
from .reeds import Reeds, Shape


def _peg(move: Move) -> tuple[int, int]:
    return move.seat, move.from_hole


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

    def mark(self, holes: int, kind: CueKind, seat: int | None = None, faint: bool = False) -> None:
        self._marks.update(dict.fromkeys(each(holes), Cue(kind, seat, faint)))

    def excuse(self, holes: int = 0, borrowed_from: int | None = None) -> None:
        """Let these holes be full or empty, and a HOME be one peg short."""
        self._in_play |= holes
        if borrowed_from is not None:
            self._fewest[borrowed_from] -= 1

    def ask_out(self, seat: int) -> None:
        """A peg that has yet to leave this HOME for its head start is no mistake."""
        if self._reeds.surplus(self._shape, seat) > 0:
            self._most[seat] += 1
            self.mark(self._homes[seat] & self._reeds.full, CueKind.SOURCE, seat)

    def ask_home(self, seats: Sequence[int]) -> None:
        for seat in seats:
            self.mark(self._homes[seat] & ~self._reeds.full, CueKind.HOME, seat)

    def offer(self, moves: Sequence[Move], at_once: int, held: Set[int]) -> None:
        """Mark moves, narrowed to those under way if there is a limit to how many are `at_once`.

        `held` are the colours of pegs in the hand. A bright hole would invite one that cannot move.
        """
        # With a victim out on each of a peg's ways, no reed could tell which way it then went.
        cleared = [_peg(move) for move in moves if move.victims & self._gone()]
        moves = [move for move in moves if cleared.count(_peg(move)) < 2]
        # Among free entries, a bumped peg can come out again in its own colour's.
        reached = mask(hole for move in moves for hole in each(move.victims))
        ousted = [self._owners[hole] for hole in each(self._reeds.sighted(reached))]
        lifted = [move for move in moves if self._lifted(move, ousted.count(move.seat))]
        bumping = [move for move in moves if move.victims & self._gone()]
        if not at_once:
            begun = [move for move in moves if move in lifted or move in bumping]
        elif len(set(map(_peg, lifted))) > at_once:
            moves, begun = lifted, [move for move in lifted if self._arrived(move)][:1]
        else:
            # A peg with two ways to go has chosen once it is in a hole, or a victim is out.
            chosen = [move for move in lifted if move in bumping or self._arrived(move)]
            open_still = [move for move in lifted if _peg(move) not in map(_peg, chosen)]
            begun = chosen + open_still or bumping
        shown = moves if not at_once else begun or moves
        for move in {_peg(move): move for move in shown}.values():
            self._mark_source(move, move in begun, move in lifted)
        for move in shown:
            if move in lifted or move.seat not in held:
                self._mark_landing(move, move in lifted)
        pegs = list(map(_peg, begun))
        sure = [move for move in begun if move in bumping or pegs.count(_peg(move)) == 1]
        self._mark_bumps(begun, sure, lifted)

    def _gone(self) -> int:
        return self._reeds.amiss(self._shape) & self._shape.field

    def _arrived(self, move: Move) -> bool:
        reeds, target = self._reeds, 1 << move.to_hole & self._reeds.field
        if not target & self._shape.field:
            return bool(target)
        quick = reeds.opened_since_lifting(target, move.origins(reeds.board))
        came_home = reeds.came_home_from(self._owners[move.to_hole], move.to_hole)
        return bool(reeds.sighted(target) or (quick and came_home))

    def _lifted(self, move: Move, ousted: int) -> bool:
        reeds = self._reeds
        if move.from_hole == HOME:
            # A HOME that was short at the pop says nothing of which move is meant.
            fewest, most = reeds.home_count(move.seat)
            wanted = self._shape.homes[move.seat] + ousted
            taken = reeds.gained(move.seat) < ousted and most < wanted
            return taken or (fewest < wanted and self._arrived(move))
        if move.leaves & reeds.faulty:
            return self._arrived(move)
        return not move.leaves & reeds.full

    def _mark_source(self, move: Move, begun: bool, lifted: bool) -> None:
        home = self._homes[move.seat]
        if begun and lifted:
            from_home = move.from_hole == HOME
            self.excuse(move.leaves, move.seat if from_home else None)
            left = self._latest(home & ~self._reeds.full, 1) if from_home else move.leaves
            self.mark(left, CueKind.SOURCE, move.seat)
        elif not lifted:
            pegs = home & self._reeds.full if move.from_hole == HOME else move.leaves
            self.mark(pegs, CueKind.SOURCE, move.seat)

    def _mark_landing(self, move: Move, lifted: bool) -> None:
        reeds, target = self._reeds, 1 << move.to_hole
        arrived = lifted and self._arrived(move)
        waiting = move.victims & ~self._gone() & ~(target if arrived else 0)
        for hole in each(waiting & ~(reeds.sighted(move.lands & ~target) if lifted else 0)):
            self.mark(1 << hole, CueKind.BUMP, self._owners[hole])
        if not target & reeds.field and not target & reeds.faulty & self._shape.field:
            self.mark(target, CueKind.DESTINATION, move.seat)
        if move.via is not None and move.via not in self._marks:
            self.mark(1 << move.via, CueKind.WARP, move.seat)
        if lifted:
            self.excuse(move.lands)

    def _mark_bumps(
        self, begun: Sequence[Move], sure: Sequence[Move], lifted: Sequence[Move]
    ) -> None:
        if not begun:
            return
        reeds = self._reeds
        victims = mask(hole for move in begun for hole in each(move.victims))
        self.excuse(victims)
        # With the mover off the board, a swap too quick to see may have sent its victim HOME.
        may_be_home = reeds.faulty | reeds.sighted(victims) | mask(move.to_hole for move in lifted)
        for seat in reeds.board.seats:
            theirs = [1 << hole for hole in each(victims) if self._owners[hole] == seat]
            self._most[seat] += sum(bool(hole & may_be_home) for hole in theirs)
            coming = sum(any(hole & move.lands for move in sure) for hole in theirs)
            if coming and reeds.home_count(seat)[0] < self._shape.homes[seat] + coming:
                self.mark(self._homes[seat] & ~reeds.full, CueKind.HOME, seat)

    def _latest(self, holes: int, count: int, first: int = 0) -> int:
        """The holes that changed last: in HOME, the ones that a player will think of as wrong."""
        ranked = sorted(each(holes), key=lambda h: (not first >> h & 1, -self._reeds.changed[h]))
        return mask(ranked[: max(count, 0)])

    def correct(
        self, in_a_game: bool = False, wrong: int = 0, intruders: int = 0
    ) -> dict[int, Cue]:
        """Flag what no move explains, and give every cue.

        The `wrong` holes seem to have others' pegs. In HOME, only the `intruders` are told to go.
        """
        reeds, shape = self._reeds, self._shape
        for hole in each(self._gone() & ~self._in_play):
            self.mark(1 << hole, CueKind.RESTORE, self._owners[hole])
        stray = reeds.amiss(shape) & reeds.full & ~self._in_play | wrong & reeds.field
        # A victim stays in HOME until its own hole is free, or the two would change places.
        ousted = {self._owners[hole] for hole in each(wrong & reeds.field & shape.field)}
        for seat in reeds.board.seats:
            (fewest, most), trusted = reeds.home_count(seat), self._homes[seat] & ~reeds.faulty
            if not self._homes[seat] & shape.watched:
                continue
            if most < self._fewest[seat]:
                free = trusted & ~reeds.full & ~self._marked(CueKind.SOURCE, CueKind.HOME)
                short = self._latest(free, self._fewest[seat] - most)
                self.mark(short, CueKind.RESTORE, seat, faint=in_a_game)
            elif fewest > self._most[seat] and seat not in ousted:
                extra = self._latest(trusted & reeds.full, fewest - self._most[seat], wrong)
                if not in_a_game or reeds.gained(seat) > 0 or self._gone() & ~self._in_play:
                    stray |= extra
                else:
                    self.mark(reeds.stayed(extra) & ~mask(self._marks), CueKind.REMOVE, faint=True)
        self.mark(reeds.stayed(stray | intruders), CueKind.REMOVE)
        return dict.fromkeys(each(reeds.faulty), Cue(CueKind.FAULT)) | self._marks

    def _marked(self, *kinds: CueKind) -> int:
        return mask(hole for hole, cue in self._marks.items() if cue.kind in kinds)
