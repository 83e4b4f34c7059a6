"""The player who follows the six published tips."""

from ..common.bits import each
from ..rules import HOME, Engine, Move, State
from .reach import every_face, seat_reach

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
        self._safe = list(each(engine.rules.safe_holes))
        self._rivals = {
            player: [seat for seat in engine.seats if engine.side(seat) != engine.side(player)]
            for player in engine.players
        }

    def choose(self, state: State, die: int, symbol: str, moves: list[Move]) -> Move:
        pegs, board, track = state.pegs, self._board, self._board.track
        rivals = self._rivals[state.turn]
        starts = [self._starts[n] for n in rivals if self._starts[n] not in self._safe]
        reach = 0
        for rival in rivals:
            reach |= seat_reach(self._engine, state, rival)

        def exposed(hole: int) -> bool:
            return 0 <= hole < track and bool(reach & self._every_face << hole)

        def merit(move: Move) -> tuple[int, ...]:
            seat, source, target = move.seat, move.source, move.target
            own, spare = pegs[seat], self._is_spare(state, move)
            return (
                source < track <= target,
                len(self._engine.victims(state, move)),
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

    def _is_spare(self, state: State, move: Move) -> bool:
        """Whether enough pegs to reach a smaller goal are ahead of this one."""
        board, seat, source = self._board, move.seat, move.source
        if self._engine.goals[seat] == self._engine.pegs[seat] or source >= board.track:
            return False
        behind = -1 if source == HOME else board.progress(seat, source)
        ahead = (
            h >= board.track or board.progress(seat, h) > behind for h in each(state.pegs[seat])
        )
        return sum(ahead) >= self._engine.goals[seat]
