"""What the service needs of a board."""

from collections.abc import Sequence
from math import floor
from typing import NamedTuple, Protocol


class Reading(NamedTuple):
    at: float
    """When it became true, in milliseconds on the caller's clock; never later than now."""
    matrix: int
    """The closed reeds, as bit `8 * row + column`."""
    dome: bool


class Driver(Protocol):
    @property
    def due(self) -> float:
        """When `read` next has work to do."""

    @property
    def trouble(self) -> str | None:
        """Why the board cannot be seen just now, with the cure; None while it can."""

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        """The debounced changes since the last call, oldest first. It never blocks.

        The first reading, and the first after `trouble`, is given even if nothing has changed.
        While `dimmed`, a driver may look less often.
        """

    def show(self, now: float, chain: bytes, tone: int) -> None:
        """Send red, green and blue for each pixel in chain order, and hertz. It never blocks."""

    def close(self) -> None:
        """Lights off, buzzer silent, devices released."""


def next_tick(now: float, rate: float) -> float:
    """The next multiple of a rate's period, so that scans and frames share their wake-ups."""
    return (floor(now * rate / 1000 + 1e-6) + 1) * 1000 / rate
