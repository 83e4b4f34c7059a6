"""Finding a Raspberry Pi's real pins and pixels, and saying what to do when they are not there."""

import importlib
import os
import tempfile
import time
from collections.abc import Iterable
from contextlib import ExitStack, chdir, closing
from pathlib import Path
from typing import Any

from ... import workers
from ...errors import Problem
from ...pi_models import PI_5, family, model
from ..hardware import Hardware
from ..pins import SPI_DATA
from ..pixels.strip import PixelProblem, StripPixels, open_strip
from ..roles import Devices

_GPIO_CHIPS = (b"raspberrypi,rp1-gpio", b"brcm,bcm2711-gpio", b"brcm,bcm2835-gpio")
SPI_BUFFER = 4096
INSTALL = 'In the project\'s folder, run `sudo systemd/install`, or `pip install ".[pi]"`.'


def pin_library(hardware: Hardware, name: str) -> str:
    if hardware.pin_library != "auto":
        return hardware.pin_library
    # RPi.GPIO is about ten times quicker a pin, but does not work on a Pi 5.
    return "lgpio" if family(name) == PI_5 else "rpigpio"


def pixel_library(hardware: Hardware, name: str) -> str:
    if hardware.strip.library != "auto":
        return hardware.strip.library
    return "neopixel_spi" if family(name) == PI_5 and hardware.strip.pin == SPI_DATA else "neopixel"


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


def check_spi_buffer(hardware: Hardware, library: str, root: Path = Path("/")) -> None:
    """A frame must go in one write, since the pixels take any gap as its end."""
    strip, setting = hardware.strip, root / "sys/module/spidev/parameters/bufsiz"
    allowed = int(setting.read_text()) if setting.exists() else SPI_BUFFER
    if (needed := strip.spi_bytes(library)) > allowed:
        raise PixelProblem(
            f"{strip.count} pixels need {needed:,} bytes in one SPI write, and the kernel allows "
            f"{allowed:,}. Add spidev.bufsiz=32768 to the line in /boot/firmware/cmdline.txt, and "
            "reboot."
        )


def open_pixels(hardware: Hardware, library: str, root: Path = Path("/")) -> StripPixels:
    check_spi_buffer(hardware, library, root)
    # Blinka cuts a longer write into pieces, whatever the kernel allows.
    os.environ["SPI_BUFSIZE"] = str(max(hardware.strip.spi_bytes(library), SPI_BUFFER))
    # Blinka would otherwise stop at a prompt, offering to run pip.
    os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
    try:
        strip = open_strip(hardware.strip, library, importlib.import_module)
        return StripPixels(strip, workers.thread("pixels"))
    except ImportError as error:
        raise PixelProblem(f"{library} lacks a library ({error}). {INSTALL}") from None
    except Exception as error:
        cure = (
            "Turn SPI on with `sudo raspi-config nonint do_spi 0`, and join the spi and gpio groups"
            if hardware.strip.pin == SPI_DATA
            else "Pixels on any pin but 10 need root"
        )
        raise PixelProblem(
            f"cannot drive the pixels through {library}: {error}. {cure}. "
            "`trouble-pi doctor` checks the rest."
        ) from None


def open_gpio(hardware: Hardware, root: Path = Path("/")) -> Devices:
    name = model(root)
    if name is None:
        raise Problem(
            "this computer is not a Raspberry Pi, so it has no pins for the board. Try "
            '`trouble-pi sim`; or, for a Pico on USB, set build = "pico" under [board] in the '
            "configuration."
        )
    from .header import gpio_devices

    factory = open_factory(pin_library(hardware, name), root)
    try:
        pixels = open_pixels(hardware, pixel_library(hardware, name), root)
    except PixelProblem:
        factory.close()
        raise
    try:
        return gpio_devices(hardware, factory, pixels, pause, importlib.import_module)
    except Problem:
        raise
    except Exception as error:
        raise _no_pins(error) from None


def sound(hardware: Hardware, notes: Iterable[tuple[int, int]], root: Path = Path("/")) -> None:
    """Play hertz and milliseconds on the buzzer alone, for when there can be no pixels."""
    from .header import Header

    factory = open_factory(pin_library(hardware, model(root) or ""), root)
    try:
        with closing(factory), ExitStack() as claims:
            header = Header(factory, claims, pause, importlib.import_module)
            buzzer = header.buzzer(hardware.buzzer_pin)
            for hertz, length in notes:
                buzzer.sound(hertz)
                time.sleep(length / 1000)
    except Exception as error:
        raise _no_pins(error) from None
