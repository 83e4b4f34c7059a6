"""How a board is built."""

from dataclasses import dataclass

from .. import layout


@dataclass(frozen=True)
class Hardware:
    build: str = "gpio"
    port: str = "auto"
    pin_library: str = "auto"
    settle_us: int = 30
    row_pins: tuple[int, ...] = layout.ROW_PINS
    column_pins: tuple[int, ...] = layout.COLUMN_PINS
    dome_pin: int = layout.DOME_PIN
    pixel_pin: int = layout.PIXEL_PIN
    buzzer_pin: int = layout.BUZZER_PIN
    pixel_library: str = "auto"
    pixel_order: str = "GRB"
    bit0: int = 0xC0
