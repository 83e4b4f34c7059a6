"""A position and a move, as values. Seats and holes are numbered as in `boards`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from ..boards import HOME, Board
from ..common.bits import each, mask

NOBODY = -1


class Position(Struct, frozen=True, gc=False):
    """All that the rules need in order to go on. A player is known by their first seat."""

    pegs: tuple[int, ...]
    """For each seat, the set of holes that its pegs fill outside HOME."""
    turn: int
    """Who is to pop or to move; NOBODY once the game is over."""
    shield: int = 0
    """The shielded peg's hole, as a set."""
    places: tuple[int, ...] = ()
    captured: tuple[int, ...] = ()
    """A seat once for each peg of its own that is in HOME for good."""
    again: str | None = None
    """The name of the rule that earned this pop; or once a die is `moved`, the next one."""
    missed: int = 0
    """How many of three tries to get out have been used."""
    entries: tuple[int, ...] = ()
    """The players who still have a free entry."""
    dice: tuple[int, ...] = ()
    """The numbers that the move may use. There are none between pops."""
    symbol: str | None = None
    moved: int = 0
    """The hole of the peg that has used one of two dice, as a set."""

    def passed_to(self, player: int) -> "Position":
        """At the beginning of that player's turn."""
        return Position(
            self.pegs, player, self.shield, self.places, self.captured, entries=self.entries
        )


def _internal(default: object = 0) -> Any:
    return field(default=default, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Move:
    """One peg's move. A colour's HOME is written as "RH", "BH" and so on."""

    colour: str
    source: str
    target: str
    bumps: tuple[str, ...] = ()
    """The holes whose pegs it sends HOME."""

    # The same by number, and as sets of holes.
    seat: int = _internal()
    from_hole: int = _internal()
    to_hole: int = _internal()
    via: int | None = _internal(None)
    """The near end of the warp, if the count ends on one."""
    leaves: int = _internal()
    """It is empty for a peg that comes out of HOME."""
    lands: int = _internal()
    """With both ends of a warp."""
    victims: int = _internal()

    @classmethod
    def on(
        cls, board: Board, seat: int, from_hole: int, to_hole: int, via: int | None = None
    ) -> "Move":
        names = board.colours[seat], board.name(from_hole, seat), board.names[to_hole]
        leaves = 0 if from_hole == HOME else 1 << from_hole
        lands = 1 << to_hole if via is None else 1 << to_hole | 1 << via
        return cls(*names, (), seat, from_hole, to_hole, via, leaves, lands)

    @property
    def name(self) -> str:
        """As scripts and phones write it. No two moves of one pop have the same."""
        return f"{self.source}-{self.target}"

    def origins(self, board: Board) -> int:
        """The hole that it starts from, or those in HOME that it could."""
        return self.leaves or board.home_holes[self.seat]


def lands_of(moves: Iterable[Move]) -> int:
    """The holes that any of them lands on."""
    return mask(hole for move in moves for hole in each(move.lands))
