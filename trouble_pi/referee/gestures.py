"""The dome's contact, read as presses and holds."""

from collections.abc import Iterator
from enum import Enum, auto
from math import inf

from ..view import HOLD_MS, LONG_HOLD_MS, DomeFault
from .reeds import PAUSE_MS, Chatter

_STUCK_MS = 20_000
_LOCKOUT_MS = 40
REBOUND_MS = 200
"""This soon after a release, a contact is a press only if it lasts the lockout."""
_MASHING_MS = 350
_MASHED = 3


class Gesture(Enum):
    DOWN = auto()
    SHORT_PRESS = auto()
    HOLD = auto()
    LONG_HOLD = auto()


class GestureReader:
    def __init__(self) -> None:
        self._down = self._contact = False
        self._changed = self._contact_since = -inf
        self._chatter = Chatter()
        self.held_since: float | None = None
        """When the press began; None also for a dome that was already down, or is faulty."""
        self._since_the_pop = -inf
        """How many presses have followed one that popped, with hardly a pause."""

    def look_afresh(self, now: float, contact: bool) -> None:
        self._down = self._contact = contact
        self._contact_since, self.held_since = now, None

    def sense(self, now: float, contact: bool) -> None:
        if contact != self._contact:
            self._contact, self._contact_since = contact, now
            self._chatter.change(now)

    def popped(self) -> None:
        self._since_the_pop = max(self._since_the_pop, 0)

    @property
    def may_pop(self) -> bool:
        """Mashing, like slow chatter, pops only once."""
        return self._since_the_pop < _MASHED

    def fault(self, now: float) -> DomeFault | None:
        if self._chatter.chatters and now < self._chatter.last + PAUSE_MS:
            return DomeFault.CHATTERS
        stuck = self._contact and now >= self._contact_since + _STUCK_MS
        return DomeFault.STUCK if stuck else None

    @property
    def _counts_at(self) -> float:
        # A worn switch can bounce for longer than the devices allow for.
        rebound = self._contact and self._contact_since < self._changed + REBOUND_MS
        return max(self._changed, self._contact_since if rebound else -inf) + _LOCKOUT_MS

    def take(self, now: float) -> Gesture | None:
        if self.fault(now):
            self._down, self.held_since = self._contact, None
        if self._contact == self._down or now < self._counts_at:
            return None
        began, since = self.held_since, self._contact_since
        if self._contact:
            mashed = since < self._changed + _MASHING_MS
            self._since_the_pop = self._since_the_pop + 1 if mashed else -inf
        self._down, self._changed = self._contact, now
        self.held_since = since if self._down else None
        if self._down:
            return Gesture.DOWN
        if began is None:
            return None
        if now - began > LONG_HOLD_MS:
            return Gesture.LONG_HOLD
        # The scan can clip a few milliseconds off a hold of exactly three seconds.
        return Gesture.HOLD if now - began >= HOLD_MS - _LOCKOUT_MS / 2 else Gesture.SHORT_PRESS

    def wake_times(self) -> Iterator[float]:
        if self._contact != self._down:
            yield self._counts_at
        if self._contact:
            yield self._contact_since + _STUCK_MS
        if self._chatter.chatters:
            yield self._chatter.last + PAUSE_MS
