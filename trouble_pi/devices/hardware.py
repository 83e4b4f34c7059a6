"""How a board is built: each back end's settings, and the checks that span them."""

from dataclasses import dataclass

from ..errors import Problem
from ..keys import Keys, Values, all_different, choice
from .pico.settings import PORT_KEY, check_fits
from .pins import SPARE_BESIDE_SPI, SPI_DATA, SPI_TAKES, PinUse, pin_key
from .pixels import Strip
from .sensors import SensorKind

BUILD_KEYS: Keys = {
    "board.build": choice("gpio", "What scans the board.", ("gpio", "pico")),
    "board.port": PORT_KEY,
    "pins.library": choice(
        "auto",
        '"auto" is RPi.GPIO up to the Pi 4, and lgpio on the Pi 5.',
        ("auto", "rpigpio", "lgpio"),
    ),
    "pins.dome": pin_key(3, "The dome's switch, to ground."),
    "pins.buzzer": pin_key(18, "The buzzer's transistor."),
}


@dataclass(frozen=True)
class Hardware:
    sensors: SensorKind
    strip: Strip
    build: str
    port: str
    pin_library: str
    dome_pin: int
    buzzer_pin: int

    @staticmethod
    def keys(sensors: SensorKind) -> Keys:
        return BUILD_KEYS | Strip.keys(on_spi=len(sensors.pins) <= SPARE_BESIDE_SPI)

    @classmethod
    def configured(cls, values: Values, sensors: SensorKind, pixel_count: int) -> "Hardware":
        strip = Strip.configured(values, pixel_count)
        hardware = cls(sensors, strip, *(values[name] for name in BUILD_KEYS))
        uses = hardware.pins
        all_different(
            ((u.key, f"pin {u.number}") for u in uses), "give each signal a pin of its own"
        )
        for number, key, _ in uses:
            if strip.pin == SPI_DATA and number in SPI_TAKES:
                raise Problem(
                    f"{key} has pin {number}, which SPI takes for the pixels; use another."
                )
        if hardware.build == "pico":
            check_fits(sensors, pixel_count)
        return hardware

    @property
    def pins(self) -> list[PinUse]:
        """On the GPIO build."""
        return [
            *self.sensors.pins,
            PinUse(self.dome_pin, "pins.dome", "the dome"),
            PinUse(self.strip.pin, "pins.pixels", "the pixels"),
            PinUse(self.buzzer_pin, "pins.buzzer", "the buzzer"),
        ]
