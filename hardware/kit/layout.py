"""The board that the kit builds, as the controller takes it to be when nothing is configured."""

from dataclasses import dataclass

from trouble_pi import config
from trouble_pi.devices.pico import settings as pico

CONFIG = config.load()
BOARD = CONFIG.board
BOARD_MM = CONFIG.layout.size
SEAT_ANGLES = CONFIG.layout.seat_angles

_HARDWARE, _WIRING = CONFIG.hardware, CONFIG.wiring
ROW_PINS, COLUMN_PINS = (
    tuple(use.number for use in _HARDWARE.sensors.pins if use.key == key)
    for key in ("pins.rows", "pins.columns")
)
DOME_PIN, PIXEL_PIN, BUZZER_PIN = _HARDWARE.dome_pin, _HARDWARE.strip.pin, _HARDWARE.buzzer_pin
PICO_ROW_PINS, PICO_COLUMN_PINS = pico.ROW_PINS, pico.COLUMN_PINS
PICO_DOME_PIN, PICO_PIXEL_PIN, PICO_BUZZER_PIN = pico.DOME_PIN, pico.PIXEL_PIN, pico.BUZZER_PIN
PIXEL_COUNT = _HARDWARE.strip.count


@dataclass(frozen=True)
class Hole:
    name: str
    x: float
    y: float
    row: int
    column: int
    pixel: int


@dataclass(frozen=True)
class DomePixel:
    x: float
    y: float
    pixel: int


HOLES = tuple(
    Hole(name, *place, *divmod(reed, len(COLUMN_PINS)), pixel)
    for name, place, reed, pixel in zip(
        BOARD.names, CONFIG.layout.holes, _WIRING.reeds, _WIRING.pixels, strict=False
    )
)
DOME = tuple(
    DomePixel(*place, pixel)
    for place, pixel in zip(
        CONFIG.die.places(SEAT_ANGLES[0]), _WIRING.pixels[len(HOLES) :], strict=True
    )
)
