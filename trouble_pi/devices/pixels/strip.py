"""The pixel chain, through Adafruit's `neopixel` or `neopixel_spi`."""

from collections.abc import Callable
from concurrent.futures import Executor
from math import inf
from typing import Any

from ...errors import Problem
from . import Strip

_REFRESH_MS = 1000


class PixelProblem(Problem):
    """The pixels cannot be driven, so only the buzzer and the log can say so."""


def open_strip(strip: Strip, library: str, load: Callable[[str], Any]) -> Any:
    """The library's own pixel object. `load` imports a module by name."""
    pins = load("board")
    options = {"auto_write": False, "pixel_order": strip.order, "bpp": len(strip.order)}
    if library == "neopixel_spi":
        return load(library).NeoPixel_SPI(pins.SPI(), strip.count, bit0=strip.bit0, **options)
    return load(library).NeoPixel(getattr(pins, f"D{strip.pin}"), strip.count, **options)


class StripPixels:
    """Writes the newest frame on a worker, since a write sleeps for milliseconds on a Pi."""

    def __init__(self, strip: Any, worker: Executor) -> None:
        self._strip = strip
        self._worker = worker
        self._wanted = bytes(3 * len(strip))
        self._written = [(0, 0, 0)] * len(strip)
        self._sent_at = -inf
        self._queued = False
        self._failure: Exception | None = None
        strip.show()

    def show(self, now: float, chain: bytes) -> None:
        if self._failure:
            raise PixelProblem(
                f"writing to the pixels failed: {self._failure}. Run `trouble-pi doctor`."
            )
        # An unchanged frame is still sent now and then, to heal a pixel upset by noise.
        if chain != self._wanted or now >= self._sent_at + _REFRESH_MS:
            self._sent_at = now
            self._send(chain)

    def _send(self, chain: bytes) -> None:
        self._wanted = chain
        if not self._queued:
            self._queued = True
            self._worker.submit(self._write)

    def _write(self) -> None:
        self._queued = False
        # rpi_ws281x can crash the process if it is used again after a failure.
        if self._failure:
            return
        chain, before, strip = self._wanted, self._written, self._strip
        colours = list(zip(chain[0::3], chain[1::3], chain[2::3], strict=True))
        try:
            for at, colour in enumerate(colours):
                if colour != before[at]:
                    strip[at] = colour
            strip.show()
        except Exception as error:
            self._failure = error
        self._written = colours

    def close(self) -> None:
        self._send(bytes(len(self._wanted)))
        self._worker.shutdown()
