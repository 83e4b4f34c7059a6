"""Sensors, pixels and a buzzer: three small roles, and the back ends that fill them.

Devices know their inputs and the pixel chain, not the holes: `Wiring` translates.
"""

from .hardware import Hardware
from .roles import Buzzer, Devices, Pixels, Reading, Sensors, next_tick
from .wiring import Wiring

__all__ = [
    "Buzzer",
    "Devices",
    "Hardware",
    "Pixels",
    "Reading",
    "Sensors",
    "Wiring",
    "next_tick",
    "open_devices",
]


def open_devices(hardware: Hardware, current_ma: int) -> Devices:
    """A real board's. Raises Problem, with the cure, if they cannot be had here."""
    if hardware.build == "pico":
        from .pico.driver import open_pico

        return open_pico(hardware, current_ma)
    from .gpio.pi import open_gpio

    return open_gpio(hardware)
