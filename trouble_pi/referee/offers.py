"""What a hold of the dome offers. Children lean on it, so only a further press accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Literal

from .events import Event, Withdrawn
from .outcomes import Outcome
from .playing import Playing
from .reeds import Reeds, Shape
from .setting_up import SettingUp
from .timer import Timer

OFFER_MS = 5000


@dataclass(frozen=True)
class Offer:
    kind: Literal["leave", "pegs-are-right", "shut-down"]
    suspects: int = 0
    """The reeds to mark faulty: one, or in HOME each that could be the one."""
    events: tuple[Event, ...] = ()


class Offers:
    def __init__(self, reeds: Reeds, timer: Timer, can_shut_down: bool) -> None:
        self._reeds = reeds
        self._timer = timer
        self._can_shut_down = can_shut_down
        self._ends = -inf
        self.open: Offer | None = None
        self.found_at_start: Playing | None = None
        """The stored game that the board woke up to."""

    def make(self, long_hold: bool, scene: Playing | SettingUp) -> None:
        self.open = self._for(long_hold, scene)
        self._ends = self._timer.now + OFFER_MS

    def review(self, scene: Playing | SettingUp, dome_down: bool) -> None:
        """An offer lapses with time, unless a press has begun, or when the pegs move."""
        offer = self.open
        if offer:
            lapsed = not dome_down and self._timer.reached(self._ends)
            if lapsed or offer != self._for(offer.kind == "shut-down", scene):
                offer = None
        self.open = offer or self.standing(scene)

    def standing(self, scene: Playing | SettingUp) -> Offer | None:
        """A stored game that wakes to a cleared board offers to be left, for as long as it is."""
        referee = self.found_at_start
        if referee is None or referee is not scene or referee.has_rested:
            return None
        # The board only looks cleared if its one peg went onto a faulty reed in the dark.
        if referee.moves and referee.to_confirm:
            return None
        return _for_cleared_board(self._reeds, referee.position)

    def _for(self, long_hold: bool, scene: Playing | SettingUp) -> Offer | None:
        reeds = self._reeds
        if long_hold:
            return Offer("shut-down") if self._can_shut_down else None
        if isinstance(scene, SettingUp):
            return _for_one_reed(reeds, scene.nearest_shape)
        if scene.game.over:
            # One reed stuck closed in the field would otherwise keep the table from setting up.
            return Offer("pegs-are-right", reeds.field) if reeds.field.bit_count() == 1 else None
        return _during_a_game(reeds, scene.position, scene.outcomes)


def _during_a_game(reeds: Reeds, position: Shape, outcomes: Sequence[Outcome]) -> Offer | None:
    if reeds.fits(position):
        return None
    near = []
    for outcome in outcomes:
        if not isinstance(outcome.events[0], Withdrawn) and not outcome.stirs:
            wrong = reeds.disagreements(outcome.shape)
            # A victim's reed that is stuck closed agrees with the result, but never opened.
            unsighted = outcome.unsighted(reeds) & reeds.full
            if len(wrong) + unsighted.bit_count() == 1:
                near.append(Offer("pegs-are-right", unsighted or wrong[0], outcome.events))
    if near:
        return near[0] if len(near) == 1 else None
    return _for_one_reed(reeds, position) or _for_cleared_board(reeds, position)


def _for_one_reed(reeds: Reeds, shape: Shape) -> Offer | None:
    wrong = reeds.disagreements(shape)
    return Offer("pegs-are-right", wrong[0]) if len(wrong) == 1 else None


def _for_cleared_board(reeds: Reeds, position: Shape) -> Offer | None:
    return None if reeds.field or reeds.fits(position) else Offer("leave")
