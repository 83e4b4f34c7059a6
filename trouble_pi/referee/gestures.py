"""The dome's contact, read as presses and holds."""

from math import inf
from typing import Literal

from .timer import Timer

HOLD_MS = 3000
LONG_HOLD_MS = 8000
_LOCKOUT_MS = 40

Gesture = Literal["down", "short", "hold", "long-hold"]


class Dome:
    def __init__(self, timer: Timer) -> None:
        self._timer = timer
        self._down = False
        self._changed = -inf
        self.contact = False
        self.held_since: float | None = None
        """When the press began; None also for a dome that was already down when first seen."""

    def look_afresh(self, contact: bool) -> None:
        self._down = self.contact = contact
        self.held_since = None

    def gesture(self) -> Gesture | None:
        # A worn switch can bounce for longer than the drivers allow for.
        if self.contact == self._down or not self._timer.reached(self._changed + _LOCKOUT_MS):
            return None
        now, began = self._timer.now, self.held_since
        self._down, self._changed = self.contact, now
        self.held_since = now if self._down else None
        if self._down:
            return "down"
        if began is None:
            return None
        if now - began > LONG_HOLD_MS:
            return "long-hold"
        # The scan can clip a few milliseconds off a hold of exactly three seconds.
        return "hold" if now - began >= HOLD_MS - _LOCKOUT_MS / 2 else "short"
