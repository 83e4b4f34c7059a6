"""The Pico's port and pins, and how its firmware is set up for a board."""

from binascii import crc32
from math import ceil
from typing import NamedTuple

from ...common.errors import Problem
from ...common.keys import Key
from ..pins import PICO_SPARE
from ..pixels import PICO_TIMING_NS
from ..sensors import SensorKind
from ..sensors.kind import PicoScan

PORT_KEY = Key(str, "auto", "The Pico's serial port.", '"auto" or a port\'s name', keeps_case=True)

ROW_PINS, COLUMN_PINS = PICO_SPARE[:8], PICO_SPARE[8:16]
DOME_PIN = 16
PIXEL_PIN = 17
BUZZER_PIN = 18
LINE_PIXELS = 97
"""As many as fit in a line of the protocol."""


class Plan(NamedTuple):
    """What the firmware is flashed with, and so what the driver must expect of it."""

    scan: PicoScan
    version: int = 1
    row_pins: tuple[int, ...] = ROW_PINS
    column_pins: tuple[int, ...] = COLUMN_PINS
    active_high: bool = False
    pixels: int = LINE_PIXELS
    timing_ns: tuple[int, ...] = PICO_TIMING_NS

    @classmethod
    def of(cls, sensors: SensorKind, pixels: int) -> "Plan":
        """Whatever version 1 can serve gets it, so that firmware of any release will do."""
        scan = sensors.pico_scan
        if scan is None:
            raise Problem(
                'sensors.kind must be "matrix" or "pins" for the Pico; or use a Pi\'s pins.'
            )
        if scan.rows + scan.columns > len(PICO_SPARE):
            raise Problem(
                f"the sensors take {scan.rows + scan.columns} pins, and the Pico has "
                f"{len(PICO_SPARE)} for them; list fewer under [pins]."
            )
        if 0 < scan.rows <= 8 and scan.columns <= 8 and pixels <= LINE_PIXELS:
            return cls(scan)
        rows, columns = ROW_PINS[: scan.rows], COLUMN_PINS[: scan.columns if scan.rows else 0]
        others = iter([pin for pin in PICO_SPARE if pin not in (*rows, *columns)])
        rows += tuple(next(others) for _ in range(scan.rows - len(rows)))
        columns += tuple(next(others) for _ in range(scan.columns - len(columns)))
        return cls(scan, 2, rows, columns, sensors.active_high, pixels)

    @property
    def build(self) -> int:
        """A number that tells firmware flashed for one board from that for another."""
        return crc32(
            repr((self.row_pins, self.column_pins, self.active_high, self.pixels)).encode()
        )

    @property
    def contact_bytes(self) -> int:
        """One for each row, for each eight columns."""
        return max(len(self.row_pins), 1) * ceil(len(self.column_pins) / 8)

    @property
    def lines(self) -> tuple[int, ...]:
        """The pins that have something on them, in the order of the sensors' own."""
        return self.row_pins[: self.scan.rows] + self.column_pins[: self.scan.columns]

    def inputs(self, contacts: int) -> int:
        """From a report's bytes to the sensors' inputs."""
        stride, width, closed = max(len(self.row_pins), 1), self.scan.columns, 0
        found = contacts.to_bytes(self.contact_bytes, "little")
        for row in range(max(self.scan.rows, 1)):
            closed |= (
                int.from_bytes(found[row::stride], "little") & (1 << width) - 1
            ) << width * row
        return closed


FIRST = Plan(PicoScan(8, 8))
"""The classic board's."""
