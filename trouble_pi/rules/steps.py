"""Every move that a peg could ever make under some rules, worked out once."""

from ..boards import HOME, Board
from ..common.bits import each, mask
from .compiling import mypyc_attr
from .editions import Rules


@mypyc_attr(allow_interpreted_subclasses=True)
class Move:
    """One peg's move. Each engine holds one object a move, and none is ever changed."""

    __slots__ = ("carries", "flip", "lands", "otherwise", "seat", "source", "target", "via", "xx")

    def __init__(
        self, seat: int, source: int, target: int, via: int | None = None, xx: bool = False
    ) -> None:
        self.seat = seat
        self.source = source
        """The hole that the peg leaves, or HOME."""
        self.target = target
        self.via = via
        """The near end of the warp, if the count ends on one."""
        self.xx = xx
        self.carries = 0 if source == HOME else 1 << source
        self.flip = self.carries | 1 << target
        self.lands = 1 << target | (0 if via is None else 1 << via)
        self.otherwise: Move | None = None
        """What the peg does instead when its own colour is in the way."""

    def __repr__(self) -> str:
        return f"Move(seat={self.seat}, source={self.source}, target={self.target})"


@mypyc_attr(serializable=True)
class Steps:
    """What one number lets one seat's pegs do."""

    def __init__(self, rules: Rules, entry: Move, pegs: int, die: int) -> None:
        """`entry` is the seat's way out of HOME, and `pegs` is how many it plays with."""
        board, seat = rules.board, entry.seat
        self.entry = entry if die == 6 or (die == 1 and rules.entry == "one-or-six") else None
        holes = each(board.track_holes | board.finish_holes[seat]) if die else ()
        self.by_hole = {hole: step(rules, seat, hole, die) for hole in holes}
        self._movable = mask(hole for hole, move in self.by_hole.items() if move)
        self._pegs = pegs

    def legal(self, own: int, barred: int) -> list[Move]:
        """For pegs in the holes `own`, when no move may end on those that are `barred`."""
        found = []
        move = self.entry
        if move is not None and own.bit_count() < self._pegs and not move.lands & barred:
            found.append(move)
        left = own & self._movable
        while left:
            peg = left & -left
            left ^= peg
            move = self.by_hole[peg.bit_length() - 1]
            while move is not None:
                if not move.lands & barred:
                    found.append(move)
                    break
                move = move.otherwise
        return found


def step(rules: Rules, seat: int, source: int, die: int) -> Move | None:
    """Where a count takes a peg from a track hole or its own FINISH, on an empty board."""
    board = rules.board
    inside = source >= board.track
    if inside and rules.finish == "any":
        return None
    already = source - board.finish(seat, 0) if inside else 0
    depth = die + (already if inside else board.progress(seat, source) - board.track + 1)
    if depth < 1:
        move: Move | None = _along_track(rules, seat, source, (source + die) % board.track)
    else:
        move = _into_finish(rules, seat, source, depth, already)
    if die == 1 and rules.one == "free-entry":
        # The last peg may need a 1, unless it can overshoot the lane. So that one move survives.
        needed = rules.finish == "exact" or (rules.finish == "easy" and board.pegs >= 6)
        return move if needed and depth == 1 and not inside else None
    return move


def steps_round(board: Board, seat: int, source: int, die: int) -> tuple[Move, ...]:
    """The same with no FINISH to turn into, by either path. From HOME, START counts as 0."""
    ways = board.ways(board.start(seat) if source == HOME else source, die)
    return tuple(Move(seat, source, end) for end in sorted({way[-1] for way in ways}))


def _along_track(rules: Rules, seat: int, source: int, counted: int) -> Move:
    far_ends = {a: b for warp in rules.board.warps for a, b in (warp, warp[::-1])}
    via = counted if rules.warp and counted in far_ends else None
    target = counted if via is None else far_ends[via]
    return Move(seat, source, target, via, xx=rules.double_trouble and target in rules.board.xx)


def _into_finish(rules: Rules, seat: int, source: int, depth: int, already: int) -> Move | None:
    deepest = rules.board.pegs
    choices = [depth] if depth <= deepest else []
    if rules.finish == "any" or (rules.finish == "easy" and depth > deepest):
        choices += [deep for deep in range(deepest, already, -1) if deep != depth]
    best = None
    for deep in reversed(choices):
        move = Move(seat, source, rules.board.finish(seat, deep))
        move.otherwise, best = best, move
    return best
