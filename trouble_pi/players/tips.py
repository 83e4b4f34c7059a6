"""The player who follows the six published tips, and where a seat's pegs could bump."""

from functools import lru_cache

from ..boards import HOME, Board
from ..common.bits import each
from ..rules import Move, Position, Rulebook

FACES = range(1, 7)
NO_MOVE = (None,)
"""The one way to play a pop that has no legal move."""
ENOUGH_OUT = 3
QUEUE = 2
"""START is worth clearing while this many pegs wait in HOME."""


def every_face(board: Board) -> int:
    """A reach is six sets of track holes end to end, one for each face of the die.

    Multiplying a set of holes by this repeats it in all six, so `reach & holes * every_face` has a
    bit for each way of landing on them.
    """
    return sum(1 << board.track * (face - 1) for face in FACES)


@lru_cache(maxsize=8)
def reaches(book: Rulebook) -> tuple[dict[int, int], ...]:
    """For each seat, the reach of a lone peg from HOME and from every track hole."""
    board = book.rules.board
    return tuple(
        {source: _reach(book, seat, source) for source in (HOME, *range(board.track))}
        if seat in book.seats
        else {}
        for seat in board.seats
    )


def _reach(book: Rulebook, seat: int, source: int) -> int:
    return sum(
        (move.lands & book.bumpable) << book.rules.board.track * (face - 1)
        for face in FACES
        for move, _ in book.proposed[seat][face][source]
    )


def seat_reach(book: Rulebook, position: Position, seat: int) -> int:
    """The reach of all of a seat's pegs."""
    reach, lone = 0, reaches(book)[seat]
    for source in book.sources(position, seat):
        reach |= lone[source]
    return reach


class Tips:
    """The tips give no order. Here each one only breaks ties among those before it."""

    def __init__(self, book: Rulebook) -> None:
        self._book = book
        self._board = board = book.rules.board
        self._starts = [board.start(seat) for seat in board.seats]
        self._every_face = every_face(board)
        self._safe = list(each(book.rules.safe_holes))
        self._rivals = {
            player: [
                seat for seat in book.seats if book.rules.side(seat) != book.rules.side(player)
            ]
            for player in book.players
        }

    def choose(self, position: Position, moves: list[Move]) -> Move:
        pegs, board, track = position.pegs, self._board, self._board.track
        rivals = self._rivals[position.turn]
        starts = [self._starts[n] for n in rivals if self._starts[n] not in self._safe]
        reach = 0
        for rival in rivals:
            reach |= seat_reach(self._book, position, rival)

        def exposed(hole: int) -> bool:
            return 0 <= hole < track and bool(reach & self._every_face << hole)

        def merit(move: Move) -> tuple[int, ...]:
            seat, source, target = move.seat, move.from_hole, move.to_hole
            own, spare = pegs[seat], self._is_spare(position, move)
            return (
                source < track <= target,
                len(move.bumps),
                source == HOME and not spare and (own & board.track_holes).bit_count() < ENOUGH_OUT,
                source < track,
                not spare,
                exposed(source) - exposed(target),
                (target in self._safe) - (source in self._safe),
                (source in starts) - (target in starts),
                source == self._starts[seat] and board.pegs - own.bit_count() >= QUEUE,
                (target - self._starts[seat]) % track,
            )

        return max(moves, key=merit)

    def _is_spare(self, position: Position, move: Move) -> bool:
        """Whether enough pegs to reach a smaller goal are ahead of this one."""
        board, seat, source = self._board, move.seat, move.from_hole
        if self._book.goals[seat] == self._book.pegs[seat] or source >= board.track:
            return False
        behind = -1 if source == HOME else board.progress(seat, source)
        ahead = (
            h >= board.track or board.progress(seat, h) > behind for h in each(position.pegs[seat])
        )
        return sum(ahead) >= self._book.goals[seat]
