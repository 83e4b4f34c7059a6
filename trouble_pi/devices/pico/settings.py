"""The Pico's port and pins, and which boards its firmware can serve."""

from ...errors import Problem
from ...keys import Key
from ..sensors import SensorKind
from ..sensors.matrix import Matrix

PORT_KEY = Key(str, "auto", "The Pico's serial port.", '"auto" or a port\'s name', keeps_case=True)

ROW_PINS = (0, 1, 2, 3, 4, 5, 6, 7)
COLUMN_PINS = (8, 9, 10, 11, 12, 13, 14, 15)
DOME_PIN = 16
PIXEL_PIN = 17
BUZZER_PIN = 18
FRAME_PIXELS = 97
"""Every frame of the protocol has this many. A shorter chain passes the rest on to nothing."""


def check_fits(sensors: SensorKind, pixels: int) -> Matrix:
    """A smaller matrix takes the first row pins and the first column pins."""
    rows, columns = sensors.grid
    if not isinstance(sensors, Matrix) or rows > len(ROW_PINS) or columns > len(COLUMN_PINS):
        raise Problem(
            f"the Pico scans a matrix of up to {len(ROW_PINS)} rows and {len(COLUMN_PINS)} "
            f"columns, and these sensors are {rows} by {columns}. Use the gpio build."
        )
    if pixels > FRAME_PIXELS:
        raise Problem(
            f"the Pico drives up to {FRAME_PIXELS} pixels, and this board has {pixels} with the "
            "dome's. Use the gpio build."
        )
    return sensors
