"""Headache: pegs go round and round, a captured one is out for good, and the last colour wins."""

from collections.abc import Sequence

from ..boards import HOME
from ..common.errors import RulesError
from .engine import Engine
from .state import State
from .steps import Move, steps_round
from .traits import ANOTHER_TURN


class Headache(Engine, when="headache"):
    def _tabulate(self) -> None:
        if not self._bumps:
            raise RulesError("headache could never end without its captures")
        board = self.rules.board
        self._ways = {
            (seat, source, die): steps_round(board, seat, source, die)
            for seat in self.seats
            for source in (HOME, *range(board.track))
            for die in range(1, 7)
        }

    def racing(self, state: State) -> tuple[int, ...]:
        captured = state.extra.captured
        return tuple(n for n in super().racing(state) if captured.count(n) < self.pegs[n])

    def waiting(self, state: State, seat: int) -> int:
        return super().waiting(state, seat) - state.extra.captured.count(seat)

    def sources(self, state: State, seat: int) -> list[int]:
        """Leaving out the pegs that move only if another's way out is barred."""
        return [HOME] if self.waiting(state, seat) else super().sources(state, seat)

    def lone_moves(self, seat: int, source: int, die: int) -> tuple[Move, ...]:
        return self._ways[seat, source, die]

    def moves(self, state: State, die: int) -> list[Move]:
        seat, found = state.turn, list[Move]()
        barred = state.pegs[seat] | sum(state.pegs) & self.rules.safe_holes
        for source in super().sources(state, seat):
            found += [move for move in self._ways[seat, source, die] if not move.lands & barred]
            if found and source == HOME:
                break
        return found

    def play(self, state: State, die: int, move: Move | None, symbol: str = "blank") -> State:
        again = symbol in ANOTHER_TURN
        if move is not None:
            taken = [seat for seat, _ in self.victims(state, move)]
            pegs = [holes & ~move.lands for holes in state.pegs]
            pegs[move.seat] ^= move.flip
            state = state._replace(pegs=tuple(pegs))
            if taken:
                state = state.having(captured=tuple(sorted((*state.extra.captured, *taken))))
                state, again = self.reviewed(state), again or self._bump_bonus
        return state if again or state.places else state.passed_to(self._next(state))

    def after_loss(self, state: State, seat: int) -> State:
        """If that HOME has a captured peg, it is the one that was lost."""
        captured = list(state.extra.captured)
        if seat in captured:
            captured.remove(seat)
        return state.having(captured=tuple(captured))

    def after_skip(self, state: State, seat: int) -> State:
        """The peg counts as captured."""
        return state.having(captured=tuple(sorted((*state.extra.captured, seat))))

    def reviewed(self, state: State) -> State:
        racing = self.racing(state)
        return self.ended(state._replace(places=racing)) if len(racing) == 1 else state

    def _holes_for(self, seat: int) -> int:
        return self._track

    def _finished(self, pegs: Sequence[int], player: int) -> bool:
        return False
