"""A pin for each hole, with no diodes. An input is a place in the list of those pins."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, all_different, number
from ..pins import ALWAYS_PULLED_UP, PICO_SPARE, PIN, PinUse, for_wiring, spare_pins
from ..simulation import Circuit, Contacts
from .kind import ACTIVE_KEY, PicoScan, Pins, SensorKind

if TYPE_CHECKING:
    from ..findings import ReedTest


@dataclass(frozen=True)
class OwnPins(SensorKind):
    """The BCM pin of each input, and the level that means a peg."""

    numbers: tuple[int, ...]
    active_high: bool = False
    on_pico: bool = False

    @classmethod
    def keys(cls, holes: int) -> Keys:
        about = "A pin for each hole, in the holes' order."
        usual = spare_pins(holes)[:holes]
        return {
            "pins.holes": Key(list[PIN], usual, about, "a list of BCM pins, 2 to 27"),
            "sensors.active": ACTIVE_KEY,
        }

    @classmethod
    def configured(cls, values: Values, holes: int) -> Self:
        numbers, high = tuple(values["pins.holes"]), values["sensors.active"] == "high"
        on_pico = values["board.build"] == "pico"
        if holes > len(PICO_SPARE):
            raise Problem(
                f'sensors.kind is "pins", which has pins for {len(PICO_SPARE)} holes, and this '
                f'board has {holes}; use "matrix" or "mcp23017".'
            )
        if len(numbers) < holes:
            raise Problem(
                f"pins.holes has {len(numbers)} pins; give one for each of {holes} holes."
            )
        all_different((("pins.holes", f"pin {n}") for n in numbers), "give each hole its own")
        if high and not on_pico and (fixed := set(numbers) & set(ALWAYS_PULLED_UP)):
            raise Problem(
                f"pins.holes has pin {min(fixed)}, which the Pi always pulls up, so it cannot be "
                "active high; use another."
            )
        return cls(numbers, high, on_pico)

    @property
    def inputs(self) -> int:
        return len(self.numbers)

    @property
    def pins(self) -> list[PinUse]:
        return [PinUse(pin, "pins.holes", "a hole's sensor") for pin in self.numbers]

    @property
    def pico_scan(self) -> PicoScan:
        return PicoScan(0, self.inputs)

    def reed_key(self) -> Key:
        return number(0, "Each hole's place in pins.holes, counted from 0.", 0, self.inputs - 1)

    def describe(self, reed: int) -> str:
        return f"GP{PICO_SPARE[reed]}" if self.on_pico else for_wiring(self.numbers[reed])

    def scanner(self, pins: Pins) -> Callable[[], int]:
        active = self.active_high
        lines = [(pins.input(pin, not active), 1 << n) for n, pin in enumerate(self.numbers)]
        return lambda: sum([bit for line, bit in lines if line.state == active])

    def circuit(self, contacts: Contacts) -> Circuit:
        from .simulated import Switches

        return Switches(contacts, self.inputs)

    def reed_test(self, reeds: Sequence[int], names: Sequence[str], pegs: int) -> "ReedTest":
        from ..findings import LevelTest

        return LevelTest(reeds, names, self.describe, self.active_high)
