"""Reeds in rows and columns, each behind a diode. An input is `row * columns + column`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, sqrt
from time import perf_counter
from typing import TYPE_CHECKING, Any, Self

from ...common.errors import Problem
from ...common.keys import Key, Keys, Values, number, within
from ..pins import PIN, PinUse, spare_pins
from ..simulation import Circuit, Contacts
from .kind import PicoScan, Pins, SensorKind

if TYPE_CHECKING:
    from ..findings import ReedTest

_COLUMNS = (16, 17, 22, 23, 24, 25, 26, 27)


def _default_pins(holes: int) -> tuple[list[int], list[int]]:
    """The kit's pins while they last; beyond that, the squarest matrix, which needs the fewest."""
    columns = max(len(_COLUMNS), ceil(sqrt(holes)))
    rows = ceil(holes / columns)
    free = [pin for pin in spare_pins(rows + columns) if pin not in _COLUMNS]
    return free[:rows], [*_COLUMNS, *free[rows:]][:columns]


@dataclass(frozen=True)
class Matrix(SensorKind):
    """The BCM pins of its rows and columns."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]
    settle_us: int

    @classmethod
    def keys(cls, holes: int) -> Keys:
        rows, columns = _default_pins(holes)
        allowed = "a list of BCM pins, 2 to 27"
        return {
            "pins.rows": Key(
                list[PIN], rows, "The rows, towards which the diodes' cathodes point.", allowed
            ),
            "pins.columns": Key(list[PIN], columns, "The columns.", allowed),
            "pins.settle_us": number(30, "Microseconds for a column to rise.", 0, 500),
        }

    @classmethod
    def configured(cls, values: Values, holes: int) -> Self:
        rows, columns = values["pins.rows"], values["pins.columns"]
        if len(rows) * len(columns) < holes:
            few_rows = len(rows) < len(_default_pins(holes)[0])
            key, short, other = ("rows", rows, columns) if few_rows else ("columns", columns, rows)
            raise Problem(
                f"pins.{key} has {len(short)} pins; the matrix needs "
                f"{ceil(holes / (len(other) or len(_COLUMNS)))} for {holes} holes."
            )
        return cls(tuple(rows), tuple(columns), values["pins.settle_us"])

    @property
    def grid(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    @property
    def inputs(self) -> int:
        return len(self.rows) * len(self.columns)

    @property
    def pins(self) -> list[PinUse]:
        rows = [PinUse(pin, "pins.rows", f"row {n}") for n, pin in enumerate(self.rows)]
        return rows + [PinUse(p, "pins.columns", f"column {n}") for n, p in enumerate(self.columns)]

    @property
    def pico_scan(self) -> PicoScan:
        return PicoScan(*self.grid, self.settle_us)

    def reed_key(self) -> Key:
        row, column = (count - 1 for count in self.grid)
        kind = tuple[within(0, row), within(0, column)]  # type: ignore[misc, valid-type]
        allowed = f"[row, column], with rows from 0 to {row} and columns from 0 to {column}"
        return Key(kind, None, "Each hole's [row, column].", allowed)

    def written(self, reed: int) -> list[int]:
        return list(divmod(reed, len(self.columns)))

    def reed(self, written: Any) -> int:
        row, column = written
        return int(row * len(self.columns) + column)

    def describe(self, reed: int) -> str:
        return "row {}, column {}".format(*self.written(reed))

    def scanner(self, pins: Pins) -> Callable[[], int]:
        width, step_us = len(self.columns), ceil(self.settle_us / 3)
        rows = [(*pins.open_drain(pin), row * width) for row, pin in enumerate(self.rows)]
        columns = [(pins.reader(pin), 1 << column) for column, pin in enumerate(self.columns)]

        def scan() -> int:
            closed = rising = 0
            released = 0.0
            for pull_low, release, first in rows:
                pull_low()
                low = 0
                for read, bit in columns:
                    if not read():
                        low |= bit
                for third in range(3):
                    # The last row pulled these down, and they may only be slow to rise.
                    if not (doubted := low & rising):
                        break
                    pins.pause(step_us, released + third * step_us / 1e6)
                    for read, bit in columns:
                        if bit & doubted and read():
                            low ^= bit
                release()
                released = perf_counter()
                closed |= low << first
                rising = low
            return closed

        return scan

    def circuit(self, contacts: Contacts) -> Circuit:
        from .simulated import MatrixCircuit

        return MatrixCircuit(contacts, *self.grid)

    def reed_test(self, reeds: Sequence[int], names: Sequence[str], pegs: int) -> "ReedTest":
        from .matrix_faults import MatrixTest

        return MatrixTest(reeds, names, self.describe, self.grid, pegs)
