"""How a board is built: each back end's settings, and the checks that span them."""

from dataclasses import dataclass

from ..common.errors import Problem
from ..common.keys import Keys, Values, all_different, choice
from .pico.settings import DOME_PIN, PORT_KEY, Plan
from .pins import SPARE_BESIDE_SPI, SPI_DATA, SPI_TAKES, PinUse, for_wiring, pin_key
from .pixels import Strip
from .sensors import SensorKind

BUILD_KEY = choice("gpio", "What scans the board.", ("gpio", "pico"))
_KEYS: Keys = {
    "board.build": BUILD_KEY,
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
    """What a build must open: its sensors, its chain and its pins."""

    sensors: SensorKind
    strip: Strip
    build: str
    port: str
    pin_library: str
    dome_pin: int
    buzzer_pin: int
    half_built: bool = False
    """Whether to go on reading the sensors that answer while others do not."""

    @staticmethod
    def keys(sensors: SensorKind) -> Keys:
        dome = _KEYS["pins.dome"]._replace(default=sensors.dome_pin)
        on_spi = len(sensors.pins) <= len(SPARE_BESIDE_SPI)
        return _KEYS | {"pins.dome": dome} | Strip.keys(on_spi)

    @classmethod
    def configured(cls, values: Values, sensors: SensorKind, pixel_count: int) -> "Hardware":
        strip = Strip.configured(values, pixel_count)
        hardware = cls(sensors, strip, *(values[name] for name in _KEYS))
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
            Plan.of(sensors, strip)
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

    @property
    def pico(self) -> Plan:
        """Raises Problem if the Pico cannot serve this board."""
        return Plan.of(self.sensors, self.strip)

    @property
    def dome_wire(self) -> str:
        return f"GP{DOME_PIN}" if self.build == "pico" else for_wiring(self.dome_pin)
