"""What a self-test can find, and how the board itself tells of it."""

from enum import IntEnum
from typing import NamedTuple


class Code(IntEnum):
    """The digit on the dome, and the number of low beeps."""

    DOME = 0
    DEAD_REED = 1
    STUCK_REED = 2
    PIXELS = 3
    COLOUR_ORDER = 4
    OPEN_LINE = 5
    MISSING_DIODE = 6
    REVERSED_DIODE = 7
    CROSS_TALK = 8
    MISWIRED = 9

    @property
    def beeps(self) -> tuple[tuple[int, int], ...]:
        """Hertz and milliseconds."""
        return ((330, 250), (0, 250)) * self or ((330, 1500),)


class Finding(NamedTuple):
    code: Code
    what: str
    cure: str
    where: tuple[int, ...] = ()
    """The holes, or dome pixels, to light."""
