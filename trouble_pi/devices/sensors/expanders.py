"""MCP23017 expanders on I²C, through Adafruit's library. An input is `16 * expander + pin`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from math import ceil
from typing import TYPE_CHECKING, Any, Self

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, all_different, within
from ..pins import I2C_PINS, PinUse
from ..simulation import Circuit, Contacts
from .kind import ACTIVE_KEY, PartlyRead, Pins, SensorKind

if TYPE_CHECKING:
    from ..findings import ReedTest

WIDTH = 16
_ADDRESSES = range(0x20, 0x28)
_EVERY = (1 << WIDTH) - 1
# Microchip now calls GPA7 and GPB7 outputs only: a change on one during a read can upset the bus.
_SAFE = [pin for pin in range(WIDTH) if pin % 8 != 7]
_SCANS_BETWEEN_REFRESHES = 16


@dataclass(frozen=True)
class Expanders(SensorKind):
    """Their addresses, and the level that means a peg."""

    addresses: tuple[int, ...]
    active_high: bool = False

    on_i2c = True
    dome_pin = 4

    @classmethod
    def keys(cls, holes: int) -> Keys:
        kind = list[within(_ADDRESSES[0], _ADDRESSES[-1])]  # type: ignore[misc, valid-type]
        usual = list(_ADDRESSES[: ceil(holes / len(_SAFE))])
        allowed = "a list of addresses from 0x20 to 0x27, which are 32 to 39"
        return {
            "sensors.addresses": Key(kind, usual, "The expanders.", allowed),
            "sensors.active": ACTIVE_KEY,
        }

    @classmethod
    def configured(cls, values: Values, holes: int) -> Self:
        addresses = tuple(values["sensors.addresses"])
        cure = "set each expander's own with its A0, A1 and A2 pins"
        all_different((("sensors.addresses", hex(one)) for one in addresses), cure)
        if WIDTH * len(addresses) < holes:
            raise Problem(
                f"sensors.addresses has {len(addresses)}; {holes} holes need "
                f"{ceil(holes / WIDTH)} expanders or more."
            )
        return cls(addresses, values["sensors.active"] == "high")

    @property
    def grid(self) -> tuple[int, int]:
        return len(self.addresses), WIDTH

    @property
    def inputs(self) -> int:
        return WIDTH * len(self.addresses)

    @property
    def pins(self) -> list[PinUse]:
        return [PinUse(pin, "the expanders' I²C", "the expanders") for pin in I2C_PINS]

    @property
    def spares_read_closed(self) -> bool:
        # The chip has pull-ups but no pull-downs.
        return self.active_high

    def usual_reeds(self, holes: int) -> Sequence[int]:
        safe = [reed for reed in range(self.inputs) if reed % WIDTH in _SAFE]
        return safe[:holes] if len(safe) >= holes else range(holes)

    def reed_key(self) -> Key:
        last = len(self.addresses) - 1
        kind = tuple[within(0, last), within(0, WIDTH - 1)]  # type: ignore[misc, valid-type]
        about = "Each hole's [expander, pin]. Pins 0 to 7 are GPA0 to GPA7, and 8 to 15 are GPB's."
        return Key(kind, None, about, f"[expander, pin], from [0, 0] to [{last}, {WIDTH - 1}]")

    def written(self, reed: int) -> list[int]:
        return list(divmod(reed, WIDTH))

    def reed(self, written: Any) -> int:
        return int(WIDTH * written[0] + written[1])

    def describe(self, reed: int) -> str:
        chip, pin = divmod(reed, WIDTH)
        return f"expander {self.addresses[chip]:#x}, GP{'AB'[pin // 8]}{pin % 8}"

    def scanner(self, pins: Pins) -> Callable[[], int]:
        try:
            library, bus = pins.load("adafruit_mcp230xx.mcp23017"), pins.load("board").I2C()
        except Exception as error:
            raise Problem(
                f"cannot use I²C for the expanders: {error}. Turn it on with `sudo raspi-config "
                "nonint do_i2c 0`; `trouble-pi doctor` checks the rest."
            ) from None
        return _Bus(self, lambda address: library.MCP23017(bus, address)).scan

    def circuit(self, contacts: Contacts) -> Circuit:
        from .simulated import ExpanderCircuit

        return ExpanderCircuit(contacts, self.addresses, self.active_high)

    def reed_test(self, reeds: Sequence[int], names: Sequence[str], pegs: int) -> "ReedTest":
        from ..findings import LevelTest

        return LevelTest(reeds, names, self.describe, self.active_high, self.spares_read_closed)


class _Bus:
    """It sets each chip up when it first answers, and again after any silence."""

    def __init__(self, settings: Expanders, connect: Callable[[int], Any]) -> None:
        self._addresses = settings.addresses
        self._idle = 0 if settings.active_high else _EVERY
        self._connect = connect
        self._chips: dict[int, Any] = {}
        self._to_refresh = cycle(self._refreshes())

    def _refreshes(self) -> Iterator[int | None]:
        for address in self._addresses:
            yield address
            yield from [None] * (_SCANS_BETWEEN_REFRESHES - 1)

    def scan(self) -> int:
        closed, silent, refreshing = 0, [], next(self._to_refresh)
        for place, address in enumerate(self._addresses):
            try:
                # A dip in its supply resets a chip unseen, and its inputs then float.
                if address == refreshing or address not in self._chips:
                    self._chips[address] = self._chips.get(address) or self._connect(address)
                    self._chips[address].gppu = _EVERY
                closed |= (self._chips[address].gpio ^ self._idle) << WIDTH * place
            except (OSError, ValueError):
                self._chips.pop(address, None)
                silent.append(hex(address))
        if silent:
            raise PartlyRead(
                f"No answer from the expander at {' or '.join(silent)}. Check its power, SDA and "
                "SCL, that RESET is at 3.3 V, and its address pins.",
                closed,
            )
        return closed
