"""The player who follows the six published tips."""

from ..rules import HOME, Engine, Move, State
from .reach import every_face, reaches, seat_reach

ENOUGH_OUT = 3
QUEUE = 2
"""START is worth clearing while this many pegs wait in HOME."""


class Tips:
    """The tips give no order. Here each one only breaks ties among those before it."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._board = board = engine.rules.board
        self._starts = [board.start(seat) for seat in board.seats]
        self._every_face = every_face(board)
        self._reaches = reaches(engine)
        self._rivals = {
            player: [seat for seat in engine.seats if engine.player(seat) != player]
            for player in engine.players
        }

    def choose(self, state: State, die: int, symbol: str, moves: list[Move]) -> Move:
        pegs, board, track = state.pegs, self._board, self._board.track
        rivals = self._rivals[state.turn]
        starts = [self._starts[rival] for rival in rivals]
        reach = 0
        for rival in rivals:
            reach |= seat_reach(board, self._reaches[rival], pegs[rival])

        def exposed(hole: int) -> bool:
            return 0 <= hole < track and bool(reach & self._every_face << hole)

        def merit(move: Move) -> tuple[int, ...]:
            seat, source, target = move.seat, move.source, move.target
            own = pegs[seat]
            return (
                source < track <= target,
                len(self._engine.victims(state, move)),
                source == HOME and (own & board.track_holes).bit_count() < ENOUGH_OUT,
                source < track,
                exposed(source) - exposed(target),
                (source in starts) - (target in starts),
                source == self._starts[seat] and board.pegs - own.bit_count() >= QUEUE,
                (target - self._starts[seat]) % track,
            )

        return max(moves, key=merit)
