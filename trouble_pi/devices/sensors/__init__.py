"""The ways in which reeds can be wired to pins: a matrix, a pin for each, or expanders.

A new kind is a subclass of `SensorKind`, named in `SENSORS` at the foot of this file. Its circuit
goes in `simulated.py`, which a real board never loads.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from math import ceil, sqrt
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, all_different, choice, number, within
from ...words import Message
from ..findings import LevelTest, ReedTest
from ..pins import ALWAYS_PULLED_UP, I2C_PINS, PICO_SPARE, PIN, PinUse, for_wiring, spare_pins

if TYPE_CHECKING:
    from ..gpio.header import Header
    from .simulated import Circuit, Contacts

_ACTIVE_KEY = choice(
    "low", "What a sensor's wire does under a peg. A reed to ground is low.", ("low", "high")
)
_ERRATUM_E9 = (
    "On a Pico 2, an active-high sensor needs 8.2 kΩ or less from its pin to ground, or it can "
    "stick high (erratum E9)."
)
_PIN_LIST = "a list of BCM pins, 2 to 27"
_KIT_COLUMNS = (16, 17, 22, 23, 24, 25, 26, 27)

EXPANDER_PINS = 16
EVERY_EXPANDER_PIN = (1 << EXPANDER_PINS) - 1
_ADDRESSES = range(0x20, 0x28)
# Microchip now calls GPA7 and GPB7 outputs only: a change on one during a read can upset the bus.
_SAFE_PINS = [pin for pin in range(EXPANDER_PINS) if pin % 8 != 7]
_SCANS_BETWEEN_REFRESHES = 16


class PartlyRead(Problem):
    """A scan could not read some inputs. It is worth trying again."""

    def __init__(self, why: Message, closed: int) -> None:
        super().__init__(why)
        self.closed = closed
        """Of those that it could."""


class PicoScan(NamedTuple):
    """What the Pico's firmware must scan. With no rows, each column is one input."""

    rows: int
    columns: int
    settle_us: int = 0


class SensorKind(ABC):
    """An instance is one board's settings, and a frozen value. Its inputs are numbered from 0."""

    active_high = False
    on_i2c = False
    dome_pin = 3
    """The default that suits it."""

    @classmethod
    @abstractmethod
    def keys(cls, holes: int) -> Keys:
        """Its keys in the configuration, with defaults that suit so many holes."""

    @classmethod
    @abstractmethod
    def configured(cls, values: Values, holes: int) -> Self:
        """Raises Problem, naming the key, if these values cannot serve so many holes.

        The values are those of its own keys, and `board.build`.
        """

    @property
    @abstractmethod
    def inputs(self) -> int: ...

    @property
    @abstractmethod
    def pins(self) -> Sequence[PinUse]: ...

    @abstractmethod
    def scanner(self, header: "Header") -> Callable[[], int]:
        """Claim the pins, and give what reads the closed inputs once. The caller debounces."""

    @abstractmethod
    def circuit(self, contacts: "Contacts") -> "Circuit":
        """The simulated electronics that `scanner` can be run against."""

    @property
    def reed_test(self) -> type[ReedTest]:
        return ReedTest

    @property
    def pico_scan(self) -> PicoScan | None:
        """None if the Pico cannot read it."""
        return None

    @property
    def grid(self) -> tuple[int, int]:
        """Its inputs as rows and columns. A wiring made for one grid means nothing on another."""
        return 1, self.inputs

    @property
    def spares_read_closed(self) -> bool:
        """Whether an input with nothing wired to it does."""
        return False

    @property
    def caution(self) -> str:
        """What its maker must be told, if anything."""
        return ""

    def usual_reeds(self, holes: int) -> Sequence[int]:
        """Each hole's input, where no file says."""
        return range(holes)

    def reed_key(self) -> Key:
        """How a hole's input is written under `[wiring.reeds]`."""
        return number(0, "Each hole's input.", 0, self.inputs - 1)

    def written(self, reed: int) -> Any:
        return reed

    def reed(self, written: Any) -> int:
        return int(written)

    def describe(self, reed: int) -> str:
        return f"input {reed}"


class _Grid(SensorKind):
    """A kind whose inputs are written as pairs. An input is `row * columns + column`."""

    axes: ClassVar[tuple[str, str]]
    """What the two numbers of a pair are called."""
    about_pairs: ClassVar[str] = ""

    @property
    def inputs(self) -> int:
        rows, columns = self.grid
        return rows * columns

    def reed_key(self) -> Key:
        row, column = (size - 1 for size in self.grid)
        kind = tuple[within(0, row), within(0, column)]  # type: ignore[misc, valid-type]
        first, second = self.axes
        pair = f"[{first}, {second}]"
        allowed = f"{pair}, with {first}s from 0 to {row} and {second}s from 0 to {column}"
        return Key(kind, None, f"Each hole's {pair}.{self.about_pairs}", allowed)

    def written(self, reed: int) -> list[int]:
        return list(divmod(reed, self.grid[1]))

    def reed(self, written: Any) -> int:
        row, column = written
        return int(row * self.grid[1] + column)


def _usual_matrix(holes: int) -> tuple[list[int], list[int]]:
    """The kit's pins while they last; beyond that, the squarest matrix, which needs the fewest."""
    columns = max(len(_KIT_COLUMNS), ceil(sqrt(holes)))
    rows = ceil(holes / columns)
    free = [pin for pin in spare_pins(rows + columns) if pin not in _KIT_COLUMNS]
    return free[:rows], [*_KIT_COLUMNS, *free[rows:]][:columns]


@dataclass(frozen=True)
class Matrix(_Grid):
    """Reeds in rows and columns of BCM pins, each behind a diode."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    settle_us: int

    axes = "row", "column"

    @classmethod
    def keys(cls, holes: int) -> Keys:
        rows, columns = _usual_matrix(holes)
        return {
            "pins.rows": Key(
                list[PIN], rows, "The rows, towards which the diodes' cathodes point.", _PIN_LIST
            ),
            "pins.columns": Key(list[PIN], columns, "The columns.", _PIN_LIST),
            "pins.settle_us": number(30, "Microseconds for a column to rise.", 0, 500),
        }

    @classmethod
    def configured(cls, values: Values, holes: int) -> Self:
        rows, columns = values["pins.rows"], values["pins.columns"]
        if len(rows) * len(columns) < holes:
            few_rows = len(rows) < len(_usual_matrix(holes)[0])
            key, short, other = ("rows", rows, columns) if few_rows else ("columns", columns, rows)
            raise Problem(
                f"pins.{key} has {len(short)} pins; the matrix needs "
                f"{ceil(holes / (len(other) or len(_KIT_COLUMNS)))} for {holes} holes."
            )
        return cls(tuple(rows), tuple(columns), values["pins.settle_us"])

    @property
    def grid(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def pins(self) -> list[PinUse]:
        rows = [PinUse(pin, "pins.rows", f"row {n}") for n, pin in enumerate(self.rows)]
        return rows + [PinUse(p, "pins.columns", f"column {n}") for n, p in enumerate(self.columns)]

    @property
    def pico_scan(self) -> PicoScan:
        return PicoScan(*self.grid, self.settle_us)

    def describe(self, reed: int) -> str:
        return "row {}, column {}".format(*self.written(reed))

    def scanner(self, header: "Header") -> Callable[[], int]:
        width, step_us = len(self.columns), ceil(self.settle_us / 3)
        rows = [(*header.open_drain(pin), row * width) for row, pin in enumerate(self.rows)]
        columns = [(header.reader(pin), 1 << column) for column, pin in enumerate(self.columns)]

        def scan() -> int:
            closed = rising = 0
            released = 0.0
            for pull_low, release, first in rows:
                pull_low()
                low = 0
                for read, bit in columns:
                    if not read():
                        low |= bit
                # The last row pulled these down, and they may only be slow to rise. The wait is
                # busy, so it goes in thirds and ends as soon as they have.
                for third in range(3):
                    if not (doubted := low & rising):
                        break
                    header.pause(step_us, released + third * step_us / 1e6)
                    for read, bit in columns:
                        if bit & doubted and read():
                            low ^= bit
                release()
                released = perf_counter()
                closed |= low << first
                rising = low
            return closed

        return scan

    def circuit(self, contacts: "Contacts") -> "Circuit":
        from .simulated import MatrixCircuit

        return MatrixCircuit(contacts, *self.grid)

    @property
    def reed_test(self) -> type[ReedTest]:
        from .matrix_faults import MatrixTest

        return MatrixTest


@dataclass(frozen=True)
class OwnPins(SensorKind):
    """A BCM pin for each hole, with no diodes. An input is a place in the list of those pins."""

    numbers: tuple[int, ...]
    active_high: bool = False
    on_pico: bool = False

    reed_test = LevelTest

    @classmethod
    def keys(cls, holes: int) -> Keys:
        about = "A pin for each hole, in the holes' order."
        usual = spare_pins(holes)[:holes]
        return {
            "pins.holes": Key(list[PIN], usual, about, _PIN_LIST),
            "sensors.active": _ACTIVE_KEY._replace(about=f"{_ACTIVE_KEY.about} {_ERRATUM_E9}"),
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

    @property
    def caution(self) -> str:
        return _ERRATUM_E9 if self.on_pico and self.active_high else ""

    def reed_key(self) -> Key:
        return number(0, "Each hole's place in pins.holes, counted from 0.", 0, self.inputs - 1)

    def describe(self, reed: int) -> str:
        return f"GP{PICO_SPARE[reed]}" if self.on_pico else for_wiring(self.numbers[reed])

    def scanner(self, header: "Header") -> Callable[[], int]:
        active = self.active_high
        lines = [(header.input(pin, not active), 1 << n) for n, pin in enumerate(self.numbers)]
        return lambda: sum([bit for line, bit in lines if line.state == active])

    def circuit(self, contacts: "Contacts") -> "Circuit":
        from .simulated import Switches

        return Switches(contacts, self.inputs)


@dataclass(frozen=True)
class Expanders(_Grid):
    """MCP23017s on I²C, through Adafruit's library."""

    addresses: tuple[int, ...]
    active_high: bool = False

    on_i2c = True
    dome_pin = 4
    reed_test = LevelTest
    axes = "expander", "pin"
    about_pairs = " Pins 0 to 7 are GPA0 to GPA7, and 8 to 15 are GPB's."

    @classmethod
    def keys(cls, holes: int) -> Keys:
        kind = list[within(_ADDRESSES[0], _ADDRESSES[-1])]  # type: ignore[misc, valid-type]
        usual = list(_ADDRESSES[: ceil(holes / len(_SAFE_PINS))])
        allowed = "a list of addresses from 0x20 to 0x27, which are 32 to 39"
        return {
            "sensors.addresses": Key(kind, usual, "The expanders.", allowed),
            "sensors.active": _ACTIVE_KEY,
        }

    @classmethod
    def configured(cls, values: Values, holes: int) -> Self:
        addresses = tuple(values["sensors.addresses"])
        cure = "set each expander's own with its A0, A1 and A2 pins"
        all_different((("sensors.addresses", hex(one)) for one in addresses), cure)
        if EXPANDER_PINS * len(addresses) < holes:
            raise Problem(
                f"sensors.addresses has {len(addresses)}; {holes} holes need "
                f"{ceil(holes / EXPANDER_PINS)} expanders or more."
            )
        return cls(addresses, values["sensors.active"] == "high")

    @property
    def grid(self) -> tuple[int, int]:
        return len(self.addresses), EXPANDER_PINS

    @property
    def pins(self) -> list[PinUse]:
        return [PinUse(pin, "the expanders' I²C", "the expanders") for pin in I2C_PINS]

    @property
    def spares_read_closed(self) -> bool:
        # The chip has pull-ups but no pull-downs.
        return self.active_high

    def usual_reeds(self, holes: int) -> Sequence[int]:
        safe = [reed for reed in range(self.inputs) if reed % EXPANDER_PINS in _SAFE_PINS]
        return safe[:holes] if len(safe) >= holes else range(holes)

    def describe(self, reed: int) -> str:
        chip, pin = self.written(reed)
        return f"expander {self.addresses[chip]:#x}, GP{'AB'[pin // 8]}{pin % 8}"

    def scanner(self, header: "Header") -> Callable[[], int]:
        try:
            library, bus = header.load("adafruit_mcp230xx.mcp23017"), header.load("board").I2C()
        except Exception as error:
            raise Problem(
                f"cannot use I²C for the expanders: {error}. Turn it on with `sudo raspi-config "
                "nonint do_i2c 0`; `trouble-pi doctor` checks the rest."
            ) from None
        idle = 0 if self.active_high else EVERY_EXPANDER_PIN
        chips: dict[int, Any] = {}
        scans = count()

        def scan() -> int:
            """A chip is set up when it first answers, and again after any silence."""
            closed, silent = 0, []
            turn = next(scans) % (_SCANS_BETWEEN_REFRESHES * len(self.addresses))
            for place, address in enumerate(self.addresses):
                try:
                    # A dip in its supply resets a chip unseen, and its inputs then float.
                    if address not in chips or turn == _SCANS_BETWEEN_REFRESHES * place:
                        chips[address] = chips.get(address) or library.MCP23017(bus, address)
                        chips[address].gppu = EVERY_EXPANDER_PIN
                    closed |= (chips[address].gpio ^ idle) << EXPANDER_PINS * place
                except (OSError, ValueError):
                    chips.pop(address, None)
                    silent.append(hex(address))
            if silent:
                why = Message("devices.silent_expanders", count=len(silent), addresses=silent)
                raise PartlyRead(why, closed)
            return closed

        return scan

    def circuit(self, contacts: "Contacts") -> "Circuit":
        from .simulated import ExpanderCircuit

        return ExpanderCircuit(contacts, self.addresses, self.active_high)


SENSORS: dict[str, type[SensorKind]] = {"matrix": Matrix, "pins": OwnPins, "mcp23017": Expanders}
"""By `[sensors] kind`. The first is the default."""
