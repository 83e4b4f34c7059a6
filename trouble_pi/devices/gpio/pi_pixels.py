"""Choosing and opening a pixel library on a real Raspberry Pi."""

import ctypes
import importlib
import logging
import mmap
import os
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...common import workers
from ...common.pi_models import PI_5, family
from ..pins import SPI_DATA
from ..pixels import Strip
from ..pixels.strip import PixelProblem, StripPixels, open_strip
from . import INSTALL

logger = logging.getLogger(__name__)

SPI_BUFFER = 4096
_ALT0 = 0b100
_MODULE = "_rpi_ws281x"


def _function(name: str) -> Any:
    """One of rpi_ws281x's. None if the library is missing, or was built without it."""
    try:
        spec = find_spec(_MODULE)
        return getattr(ctypes.CDLL(spec.origin), name) if spec else None
    except (OSError, AttributeError):
        return None


def refuses_this_pi() -> bool:
    """rpi_ws281x has a fixed list of revisions. Asking touches no pin, and is always safe."""
    if detect := _function("rpi_hw_detect"):
        detect.restype = ctypes.c_void_p
        return detect() is None
    return False


def release_gil_while_writing() -> None:
    """rpi_ws281x's binding stops every thread for 4 ms a frame of 97 pixels. ctypes does not."""
    if render := _function("ws2811_render"):
        binding: Any = importlib.import_module(_MODULE)
        binding.ws2811_render = lambda strip: render(ctypes.c_void_p(int(strip)))


def libraries(strip: Strip, model: str) -> list[str]:
    """The one to use, and then the other if it is worth trying."""
    if strip.pin != SPI_DATA:
        return ["neopixel"]
    usual = ["neopixel", "neopixel_spi"]
    if family(model) == PI_5 or refuses_this_pi():
        usual.remove("neopixel")
    return usual if strip.library == "auto" else list(dict.fromkeys((strip.library, *usual)))


def check(strip: Strip, library: str, model: str, root: Path) -> None:
    """Raises PixelProblem for what can be known without touching a pin."""
    if library == "neopixel" and family(model) != PI_5 and refuses_this_pi():
        cure = 'Set library = "auto" under [pixels]'
        if strip.pin != SPI_DATA:
            cure = f"Move the pixels' wire to GPIO 10, and remove pixels from [pins]. {cure}"
        raise PixelProblem(
            f"neopixel cannot run on this {model}, since rpi-ws281x does not know its revision. "
            f"{cure}, which chooses neopixel_spi."
        )
    # A frame must go in one write, since the pixels take any gap as its end.
    setting = root / "sys/module/spidev/parameters/bufsiz"
    allowed = int(setting.read_text()) if setting.exists() else SPI_BUFFER
    if (needed := strip.spi_bytes(library)) > allowed:
        raise PixelProblem(
            f"{strip.count} pixels need {needed:,} bytes in one SPI write, and the kernel allows "
            f"{allowed:,}. Add spidev.bufsiz=32768 to the line in /boot/firmware/cmdline.txt, and "
            "reboot."
        )


def _give_pin_to_spi(root: Path) -> None:
    """`neopixel` claims the data pin, and the kernel then leaves it an input until a reboot."""
    word, shift = SPI_DATA // 10, SPI_DATA % 10 * 3
    with (
        suppress(OSError),
        (root / "dev/gpiomem").open("r+b", buffering=0) as device,
        mmap.mmap(device.fileno(), mmap.PAGESIZE) as memory,
        memoryview(memory).cast("I") as functions,
    ):
        functions[word] = functions[word] & ~(0b111 << shift) | _ALT0 << shift


class PiPixels:
    def __init__(self, strip: Strip, model: str, root: Path, load: Callable[[str], Any]) -> None:
        """Raises PixelProblem, with the cure."""
        self._strip, self._model, self._root, self._load = strip, model, root, load
        self._libraries = libraries(strip, model)
        self.pixels = StripPixels(self._open(self._libraries[0]), workers.thread("pixels"))

    def swap(self) -> str | None:
        """Go over to the other library, and name it; or stay, if there is none that works."""
        if len(self._libraries) == 1:
            return None
        self.pixels.release()
        self._libraries.reverse()
        try:
            self.pixels.take(self._open(self._libraries[0]))
        except PixelProblem as problem:
            # rpi_ws281x crashes the process if it is started again after a failure.
            logger.warning("%s could not be tried: %s", self._libraries.pop(0), problem)
            self.pixels.take(self._open(self._libraries[0]))
            return None
        return self._libraries[0]

    def _open(self, library: str) -> Any:
        strip = self._strip
        check(strip, library, self._model, self._root)
        # Blinka cuts a longer write into pieces, whatever the kernel allows.
        os.environ["SPI_BUFSIZE"] = str(max(strip.spi_bytes(library), SPI_BUFFER))
        # Blinka would otherwise stop at a prompt, offering to run pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        try:
            if library == "neopixel":
                release_gil_while_writing()
            elif family(self._model) != PI_5:
                _give_pin_to_spi(self._root)
            return open_strip(strip, library, self._load)
        except ImportError as error:
            raise PixelProblem(f"{library} lacks a library ({error}). {INSTALL}") from None
        except Exception as error:
            cure = (
                "Turn SPI on with `sudo raspi-config nonint do_spi 0`, and join the spi and gpio "
                "groups"
                if strip.pin == SPI_DATA
                else "Pixels on any pin but 10 need root"
            )
            raise PixelProblem(
                f"cannot drive the pixels through {library}: {error}. {cure}. "
                "`trouble-pi doctor` checks the rest."
            ) from None
