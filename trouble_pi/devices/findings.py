"""What a self-test can find, and how it gets there from what one peg closed in each hole.

A kind of sensor with faults of its own, such as the lines and diodes of a matrix, extends
`ReedTest`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, Protocol

from ..common.bits import each, mask

if TYPE_CHECKING:
    from .sensors import SensorKind

Walked = Mapping[int, int]
"""For each hole that was tried, the inputs that one peg in it closed."""
_ENOUGH_SILENT = 8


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


def miswiring(what: str, where: Iterable[int] = ()) -> Finding:
    cure = "Run `trouble-pi calibrate`, which learns the wiring as it is."
    return Finding(Code.MISWIRED, f"Not wired as configured: {what}", cure, tuple(where))


class Maker(Protocol):
    """What a test may ask of whoever is at the board."""

    def lay_out(self, holes: Sequence[int], unseen: bool = False) -> int | None:
        """The closed inputs with pegs in just these holes; None if they decline.

        With `unseen`, a peg is expected to be missed, so they are asked to press when it is in.
        """

    def agrees(self, question: str) -> bool: ...


class ReedTest:
    nothing_seen_cure = "Check the sensors' cable and the peg's magnet."
    dead_cure = "Check its joints, and that it lies off the hole's centre; or replace it."

    def __init__(
        self, sensors: "SensorKind", reeds: Sequence[int], names: Sequence[str], pegs: int
    ) -> None:
        """`reeds` is each hole's input, as configured. `pegs` is how many the maker has."""
        self.sensors = sensors
        self.reeds = reeds
        self.names = names
        self.pegs = pegs
        self.untested: list[str] = []

    def inputs(self, holes: Iterable[int]) -> int:
        return mask(self.reeds[hole] for hole in holes)

    def holes(self, inputs: int) -> tuple[int, ...]:
        return tuple(hole for hole, reed in enumerate(self.reeds) if inputs >> reed & 1)

    def listed(self, holes: Iterable[int]) -> str:
        return ", ".join(self.names[hole] for hole in holes)

    def named(self, hole: int) -> str:
        return f"{self.names[hole]} ({self.sensors.describe(self.reeds[hole])})"

    def seen(self, inputs: int) -> str:
        """Some closed inputs, including any that no hole has."""
        spare = [
            self.sensors.describe(n).replace(",", "") for n in each(inputs) if n not in self.reeds
        ]
        return ", ".join([self.names[hole] for hole in self.holes(inputs)] + spare)

    def stuck(self, closed: int) -> Iterator[Finding]:
        """`closed` is what was read with no peg on the board."""
        cure = "Look for a solder bridge or a stray magnet, or replace the reed."
        for reed in each(closed):
            yield Finding(
                Code.STUCK_REED,
                f"Stuck reed at {self.seen(1 << reed)}: it is closed with no peg in",
                f"{self.sensors.caution} {cure}".strip(),
                self.holes(1 << reed),
            )

    def tried_enough(self, silent: Sequence[int]) -> bool:
        """Whether so many holes that saw nothing show that no other would."""
        return len(silent) >= _ENOUGH_SILENT

    def miswired(self, walked: Walked) -> Finding | None:
        wrong = [hole for hole, seen in walked.items() if seen and not seen & self.inputs([hole])]
        if not wrong:
            return None
        some = "; ".join(f"{self.names[h]} reads as {self.seen(walked[h])}" for h in wrong[:4])
        if len(wrong) > 4:
            some += "; and more"
        return miswiring(some, wrong)

    def examine(self, walked: Walked, maker: Maker, any_stuck: bool) -> Iterator[Finding]:
        """What is wrong with a board that is wired as configured. It may add to `untested`."""
        yield from self.cross_talk(self.extras(walked))
        for hole, seen in walked.items():
            if not seen:
                what = f"Dead reed at {self.named(hole)}"
                yield Finding(Code.DEAD_REED, what, self.dead_cure, (hole,))

    def extras(self, walked: Walked) -> set[tuple[int, int]]:
        """Each hole with each input, other than its own, that its peg closed."""
        return {
            (hole, reed)
            for hole, seen in walked.items()
            if seen & (own := self.inputs([hole]))
            for reed in each(seen ^ own)
        }

    def cross_talk(self, extras: set[tuple[int, int]]) -> Iterator[Finding]:
        for hole in sorted({hole for hole, _ in extras}):
            others = mask(reed for source, reed in extras if source == hole)
            yield Finding(
                Code.CROSS_TALK,
                f"Cross-talk: a peg in {self.names[hole]} also closes {self.seen(others)}",
                "Move that reed further from the hole, or use a weaker magnet.",
                (hole, *self.holes(others)),
            )


class LevelTest(ReedTest):
    """For sensors that each have a wire of their own, which may be active low or high."""

    nothing_seen_cure = (
        "Check the sensors' common wire and the peg's magnet. A Hall switch also needs its supply, "
        "and most feel only one pole: turn the magnet over."
    )

    def stuck(self, closed: int) -> Iterator[Finding]:
        if self.sensors.spares_read_closed:
            closed &= mask(self.reeds)
        if len(self.holes(closed)) < len(self.reeds):
            yield from super().stuck(closed)
            return
        other = "low" if self.sensors.active_high else "high"
        cure = f'Set active = "{other}" under [sensors].'
        yield Finding(Code.STUCK_REED, "Every hole reads as full with no peg in", cure)
