"""The Pico's port and pins, and how its firmware is set up for a board."""

from binascii import crc32
from math import ceil
from typing import NamedTuple

from ...common.errors import Problem
from ...common.keys import Key
from ..pins import PICO_SPARE
from ..pixels import Strip
from ..sensors import SensorKind

PORT_KEY = Key(str, "auto", "The Pico's serial port.", '"auto" or a port\'s name', keeps_case=True)

ROW_PINS, COLUMN_PINS = PICO_SPARE[:8], PICO_SPARE[8:16]
DOME_PIN = 16
PIXEL_PIN = 17
BUZZER_PIN = 18


class Plan(NamedTuple):
    """What the firmware is flashed with, and so what the driver must expect of it."""

    row_pins: tuple[int, ...]
    """Empty where each sensor has a pin of its own."""
    column_pins: tuple[int, ...]
    active_high: bool
    settle_us: int
    pixels: int
    timing_ns: tuple[int, ...]

    @classmethod
    def of(cls, sensors: SensorKind, strip: Strip) -> "Plan":
        """Raises Problem if the Pico cannot serve this board."""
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
        rows, columns = ROW_PINS[: scan.rows], COLUMN_PINS[: scan.columns if scan.rows else 0]
        others = iter([pin for pin in PICO_SPARE if pin not in (*rows, *columns)])
        rows += tuple(next(others) for _ in range(scan.rows - len(rows)))
        columns += tuple(next(others) for _ in range(scan.columns - len(columns)))
        return cls(rows, columns, sensors.active_high, scan.settle_us, strip.count, strip.timing_ns)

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

    def inputs(self, contacts: bytes) -> int:
        """From a report's bytes to the sensors' inputs."""
        rows, width = max(len(self.row_pins), 1), len(self.column_pins)
        every_column = (1 << width) - 1
        return sum(
            (int.from_bytes(contacts[row::rows], "little") & every_column) << width * row
            for row in range(rows)
        )
