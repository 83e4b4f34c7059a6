"""Finding a Raspberry Pi's real pins, and saying what to do when they are not there."""

import importlib
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, chdir
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common.errors import Problem
from ...common.pi_models import PI_5, family, model
from .. import Buzzer, Devices, Pixels
from ..hardware import Hardware
from ..pixels.strip import PixelProblem
from . import INSTALL
from .pi_pixels import PiPixels

_GPIO_CHIPS = (b"raspberrypi,rp1-gpio", b"brcm,bcm2711-gpio", b"brcm,bcm2835-gpio")


def pin_library(hardware: Hardware, name: str) -> str:
    if hardware.pin_library != "auto":
        return hardware.pin_library
    # RPi.GPIO is about ten times quicker a pin, but does not work on a Pi 5.
    return "lgpio" if family(name) == PI_5 else "rpigpio"


def gpio_chip(root: Path = Path("/")) -> int | None:
    """The header's gpiochip, whose number changes from one kernel to the next."""
    for wanted in _GPIO_CHIPS:
        for compatible in sorted(root.glob("sys/bus/gpio/devices/gpiochip*/of_node/compatible")):
            if wanted in compatible.read_bytes():
                return int(compatible.parts[-3].removeprefix("gpiochip"))
    return None


def pause(microseconds: int, since: float) -> None:
    # A sleep this short would last at least 100 µs, and give up the processor.
    until = since + microseconds / 1e6
    while time.perf_counter() < until:
        pass


def open_factory(library: str, root: Path = Path("/")) -> Any:
    """gpiozero would fall back from one factory to another with only a warning, so name it."""
    try:
        if library == "rpigpio":
            return importlib.import_module("gpiozero.pins.rpigpio").RPiGPIOFactory()
        # Importing lgpio makes a pipe in the working directory, which may be read-only. Both its
        # ends are opened at once, and it is never again needed by name.
        with tempfile.TemporaryDirectory(prefix="trouble-pi-") as scratch, chdir(scratch):
            return importlib.import_module("gpiozero.pins.lgpio").LGPIOFactory(gpio_chip(root))
    except ImportError as error:
        raise Problem(f"the pin library {library} is missing ({error}). {INSTALL}") from None
    except Exception as error:
        raise _no_pins(error) from None


def _no_pins(error: Exception) -> Problem:
    return Problem(
        f"cannot use the GPIO pins: {error}. Join the group with `sudo usermod -aG gpio $USER` and "
        "log in again, and stop anything else that uses them. `trouble-pi doctor` checks both."
    )


def _pi(root: Path) -> str:
    """Its model's name."""
    if (name := model(root)) is None:
        raise Problem(
            "this computer is not a Raspberry Pi, so it has no pins for the board. Try "
            '`trouble-pi sim`; or, for a Pico on USB, set build = "pico" under [board] in the '
            "configuration."
        )
    return name


def open_gpio(hardware: Hardware, root: Path = Path("/")) -> Devices:
    name = _pi(root)
    from .header import HEADERS, gpio_devices

    library, load = pin_library(hardware, name), importlib.import_module
    factory = open_factory(library, root)
    try:
        chain = PiPixels(hardware.strip, name, root, load)
    except PixelProblem:
        factory.close()
        raise
    try:
        devices = gpio_devices(hardware, factory, chain.pixels, pause, load, HEADERS[library])
        return replace(devices, swap_pixels=chain.swap)
    except Problem:
        raise
    except Exception as error:
        raise _no_pins(error) from None


def open_buzzer(hardware: Hardware, claims: ExitStack, root: Path = Path("/")) -> Buzzer:
    """Alone, to sound an alarm when the rest cannot be opened."""
    library = pin_library(hardware, _pi(root))
    factory = open_factory(library, root)
    claims.callback(factory.close)
    from .header import HEADERS

    try:
        header = HEADERS[library](factory, claims, pause, importlib.import_module)
        return header.buzzer(hardware.buzzer_pin)
    except Exception as error:
        raise Problem(f"cannot use the buzzer's pin: {error}.") from None


def sound(hardware: Hardware, notes: Iterable[tuple[int, int]], root: Path = Path("/")) -> None:
    """Play hertz and milliseconds to their end."""
    with ExitStack() as claims:
        buzzer = open_buzzer(hardware, claims, root)
        for hertz, length in notes:
            buzzer.sound(hertz)
            time.sleep(length / 1000)


def open_pixels(hardware: Hardware, claims: ExitStack, root: Path = Path("/")) -> Pixels:
    pixels = PiPixels(hardware.strip, _pi(root), root, importlib.import_module).pixels
    claims.callback(pixels.close)
    return pixels
