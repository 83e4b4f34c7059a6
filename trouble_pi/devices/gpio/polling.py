"""Sensors of any kind and the dome, scanned over and over and debounced."""

from collections.abc import Callable, Sequence
from math import inf
from typing import Any

from ..debounce import debounce
from ..roles import Reading, next_tick

# Waking up is most of a scan's cost, so this is as slow as a 20 ms response allows.
SCAN_RATE = 80
DIMMED_SCAN_RATE = 20
DEBOUNCE_MS = 3


class PolledSensors:
    """Edge detection fails on kernel 6.6 and later, so nothing here waits for an edge."""

    problem = None

    def __init__(self, scan: Callable[[], int], dome: Any) -> None:
        """`dome` is its pin, which reads low while it is pressed."""
        self.due = -inf
        self._scan = scan
        self._dome = dome
        self._believed: int | None = None
        self._unsure = 0

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        if now < self.due:
            return ()
        seen, before = self._scan() << 1 | (not self._dome.state), self._believed
        believed, self._unsure = debounce(seen, seen if before is None else before, self._unsure)
        self._believed = believed
        rate = DIMMED_SCAN_RATE if dimmed and believed == before else SCAN_RATE
        self.due = now + DEBOUNCE_MS if self._unsure else next_tick(now, rate)
        return () if believed == before else (Reading(now, believed >> 1, bool(believed & 1)),)
