"""The hand of the person at the page. Mouse, touch and keyboard all drive this one.

    empty ── take ──► holding a peg ── put ──► empty

It knows no rules, and touches the board only with a script's `lift` and `place`.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...common.bits import each
from ...common.errors import Problem
from .. import phrases
from ..simulator import Simulator

GESTURES = ("tap", "take", "put")
LIFT_MS = 150
"""For how long a hole is left alone, so that the board is sure to see it empty."""
_BEAT = "wait 60"
"""So that the reeds, and the eye, can tell which of two things came first."""


class Peg(NamedTuple):
    seat: int
    source: int | None
    """Where it came from. None, here and for any other place, is the tray."""


class Landing(NamedTuple):
    """A peg that was put on a rival, and where that one went."""

    peg: Peg
    hole: int
    victim: Peg


class OwnHand:
    def __init__(self, simulator: Simulator, carried: Callable[[], list[int]]) -> None:
        """`carried` gives the pegs that the simulator's hands have in the air."""
        self._sim = simulator
        self._carried = carried
        self.held: Peg | None = None
        self.landing: Landing | None = None
        """Until the next pop, picking that peg up again brings its victim back."""
        self._flying: list[int] = []

    @property
    def in_the_air(self) -> list[int]:
        """Besides the one that is held."""
        return [*self._carried(), *self._flying]

    @property
    def tray(self) -> list[int]:
        """A peg that was taken from it keeps its place there."""
        lifted = [self.held.seat] if self.held and self.held.source is not None else []
        lying = Counter(self._sim.tabletop.off_the_board) - Counter(self.in_the_air + lifted)
        return sorted(lying.elements())

    def let_go(self) -> None:
        self.held = self.landing = None

    def check(self) -> None:
        """Another's `place` may have used the peg that was held."""
        if self.held and self.held.seat not in self._sim.tabletop.off_the_board:
            self.held = None

    def lines(self, gesture: str, words: list[str]) -> Iterator[str]:
        """Each must be carried out before the next is asked for."""
        board, seat = self._sim.view.board, None
        match words:
            case ["back"] if gesture == "put":
                yield from self._put_back()
                return
            case ["tray"]:
                place = None
            case ["tray", colour]:
                place, seat = None, board.seat(colour)
            case [name]:
                place = board.hole(name)
            case _:
                found = phrases.quoted(" ".join(words))
                raise Problem(f"expected a hole or the tray to {gesture}, found {found}")
        if gesture != "take" and self.held and self._has_room(place, self.held.seat):
            yield from self._put(self.held, place)
        elif gesture != "put":
            yield from self._take(place, seat)

    def _has_room(self, place: int | None, seat: int) -> bool:
        """A rival makes room, unless it is in a HOME already."""
        tabletop = self._sim.tabletop
        if place not in tabletop.pegs:
            return True
        return tabletop.pegs[place] != seat and place not in tabletop.board.home_of

    def _take(self, place: int | None, seat: int | None) -> Iterator[str]:
        if place is not None:
            seat = self._sim.tabletop.pegs.get(place)
        if seat is None or (place is None and seat not in self.tray):
            return
        if self.held:
            yield from self._put_back()
            yield _BEAT
        if place is not None:
            yield self._lift(place)
        self.held = Peg(seat, place)
        if (landing := self.landing) and (landing.hole, landing.peg.seat) == (place, seat):
            self.landing = None
            if self._is_there(landing.victim):
                self.held = landing.peg
                yield from self._carry(landing.victim, landing.hole)

    def _put(self, peg: Peg, place: int | None) -> Iterator[str]:
        tabletop = self._sim.tabletop
        if place in tabletop.pegs:
            victim = tabletop.pegs[place]
            home = each(tabletop.board.home_holes[victim])
            room = next((hole for hole in home if hole not in tabletop.pegs), None)
            # A peg that stops on a warp is picked up again to go on, and not to go back.
            onward = any(
                move.via == place and move.from_hole == peg.source for move in self._sim.view.moves
            )
            self.landing = None if onward else Landing(peg, place, Peg(victim, room))
            yield from self._carry(Peg(victim, place), room)
        if place is not None:
            yield self._place(place, peg.seat)
        self.held = None

    def _put_back(self) -> Iterator[str]:
        if peg := self.held:
            yield from self._put(peg, None if peg.source in self._sim.tabletop.pegs else peg.source)

    def _is_there(self, peg: Peg) -> bool:
        if peg.source is None:
            return peg.seat in self.tray
        return self._sim.tabletop.pegs.get(peg.source) == peg.seat

    def _carry(self, peg: Peg, target: int | None) -> Iterator[str]:
        """With the other hand."""
        yield _BEAT
        if peg.source is not None:
            yield self._lift(peg.source)
        self._flying = [peg.seat]
        yield f"wait {LIFT_MS + self._sim.tabletop.bounce_ms}"
        self._flying = []
        if target is not None:
            yield self._place(target, peg.seat)
        yield _BEAT

    def _lift(self, hole: int) -> str:
        return f"lift {self._sim.view.board.names[hole]}"

    def _place(self, hole: int, seat: int) -> str:
        board = self._sim.view.board
        return f"place {board.names[hole]} {board.colours[seat]}"
