"""The pixel chain, through Adafruit's `neopixel` or `neopixel_spi`."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import ExitStack
from math import inf
from typing import Any

from ...common.errors import Problem
from . import Strip

_REFRESH_MS = 1000


class PixelProblem(Problem):
    """The pixels cannot be driven, so only the buzzer and the log can say so."""


def open_strip(strip: Strip, library: str, load: Callable[[str], Any]) -> Any:
    """The library's own pixel object, dark and known to work. `load` imports a module by name."""
    pins = load("board")
    options = {"auto_write": False, "pixel_order": strip.order, "bpp": len(strip.order)}
    with ExitStack() as on_failure:
        if library == "neopixel_spi":
            opened = load(library).NeoPixel_SPI(pins.SPI(), strip.count, bit0=strip.bit0, **options)
        else:
            opened = load(library).NeoPixel(getattr(pins, f"D{strip.pin}"), strip.count, **options)
            # Its own `deinit` would write again, which crashes after a failure.
            on_failure.callback(opened.pin.deinit)
        opened.show()
        on_failure.pop_all()
    return opened


class StripPixels:
    """Writes the newest frame on a worker, since a write takes milliseconds on a Pi.

    That frees the loop only if the library lets go of the GIL meanwhile: see `gpio/pi_pixels.py`.
    """

    def __init__(self, strip: Any, worker: Executor) -> None:
        self._worker = worker
        self._queued = False
        self._failure: Exception | None = None
        self.take(strip)

    def take(self, strip: Any) -> None:
        """Write to this from now on. It is dark."""
        self._strip = strip
        self._wanted = self._written = bytes(3 * len(strip))
        self._sent_at = -inf

    def release(self) -> None:
        """Go dark, and give the pin back. Nothing may be shown until the next `take`."""
        self._worker.submit(self._release).result()
        self._raise_any_failure()

    def _raise_any_failure(self) -> None:
        if self._failure:
            raise PixelProblem(
                f"writing to the pixels failed: {self._failure}. Run `trouble-pi doctor`."
            )

    def show(self, now: float, chain: bytes) -> None:
        self._raise_any_failure()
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
        chain, strip = self._wanted, self._strip
        changes = int.from_bytes(chain, "little") ^ int.from_bytes(self._written, "little")
        try:
            while changes:
                at = (changes.bit_length() - 1) // 24
                changes &= (1 << 24 * at) - 1
                strip[at] = tuple(chain[3 * at : 3 * at + 3])
            strip.show()
        except Exception as error:
            self._failure = error
        self._written = chain

    def _release(self) -> None:
        try:
            if not self._failure:
                self._strip.deinit()
        except Exception as error:
            self._failure = error

    def close(self) -> None:
        self._worker.submit(self._release)
        self._worker.shutdown()
