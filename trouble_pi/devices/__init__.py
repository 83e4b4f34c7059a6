"""The GPIO build and the Pico build, behind one small protocol.

Drivers know the matrix and the pixel chain, not the holes: `Wiring` translates.
"""

from .driver import Driver, Reading, next_tick
from .hardware import Hardware
from .wiring import Wiring

__all__ = ["Driver", "Hardware", "Reading", "Wiring", "next_tick", "open_driver"]


def open_driver(hardware: Hardware, current_ma: int) -> Driver:
    """The real board's driver. Raises Problem, with the cure, if it cannot be had here."""
    if hardware.build == "pico":
        from .pico import open_pico

        return open_pico(hardware, current_ma)
    from .pi import open_gpio

    return open_gpio(hardware)
