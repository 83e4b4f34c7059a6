"""The dome's contact, read as presses and holds."""

from collections.abc import Iterator
from enum import Enum, auto
from math import inf

HOLD_MS = 3000
LONG_HOLD_MS = 8000
_LOCKOUT_MS = 40


class Gesture(Enum):
    DOWN = auto()
    SHORT_PRESS = auto()
    HOLD = auto()
    LONG_HOLD = auto()


class GestureReader:
    def __init__(self) -> None:
        self._down = False
        self._changed = -inf
        self.contact = False
        self.held_since: float | None = None
        """When the press began; None also for a dome that was already down when first seen."""

    def look_afresh(self, contact: bool) -> None:
        self._down = self.contact = contact
        self.held_since = None

    def take(self, now: float) -> Gesture | None:
        # A worn switch can bounce for longer than the devices allow for.
        if self.contact == self._down or now < self._changed + _LOCKOUT_MS:
            return None
        began = self.held_since
        self._down, self._changed = self.contact, now
        self.held_since = now if self._down else None
        if self._down:
            return Gesture.DOWN
        if began is None:
            return None
        if now - began > LONG_HOLD_MS:
            return Gesture.LONG_HOLD
        # The scan can clip a few milliseconds off a hold of exactly three seconds.
        return Gesture.HOLD if now - began >= HOLD_MS - _LOCKOUT_MS / 2 else Gesture.SHORT_PRESS

    def wake_times(self) -> Iterator[float]:
        if self.contact != self._down:
            yield self._changed + _LOCKOUT_MS
