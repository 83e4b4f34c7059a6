"""Trouble with two dice. A pop is `state.having(dice=(2, 5))`, and then up to two moves."""

from .engine import Engine
from .state import State
from .steps import Move

_POPS_AGAIN, _DOES_NOT = 6, 2
"""Numbers that have those effects on the turn in the game with one die, and no others."""


class TwoDice(Engine, when="two_dice"):
    def moves(self, state: State, die: int) -> list[Move]:
        """For each number that is left; for `die` alone if the state has been told of none."""
        extra, found = state.extra, dict[tuple[int, int], Move]()
        for number in extra.dice or (die,):
            for move in Engine.moves(self, state, number):
                if not move.carries & extra.moved:
                    found.setdefault((move.seat, move.flip), move)
        return list(found.values())

    def play(self, state: State, die: int, move: Move | None, symbol: str = "blank") -> State:
        """If the other die can be used, the state keeps it, and has `extra.moved`."""
        dice, first = state.extra.dice, not state.extra.moved
        again = state.extra.again or (first and len(dice) == 2 and dice[0] == dice[1])
        after = super().play(state, _POPS_AGAIN if again else _DOES_NOT, move)
        if move is None or not first or len(dice) != 2 or after.places != state.places:
            return after
        # A move that either die could have made leaves the choice between them open.
        left = {other for used, other in (dice, dice[::-1]) if self._makes(state, used, move)}
        halfway = after.passed_to(state.turn).having(
            dice=tuple(sorted(left)), moved=1 << move.target, again=after.turn == state.turn
        )
        return halfway if self.moves(halfway, die) else after

    def _makes(self, state: State, die: int, move: Move) -> bool:
        same = ((one.seat, one.flip) for one in Engine.moves(self, state, die))
        return (move.seat, move.flip) in same
