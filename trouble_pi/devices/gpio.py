"""The GPIO build: the Pi scans the matrix and dome itself, and sounds the buzzer."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from math import inf
from time import perf_counter
from typing import Any

from gpiozero import InputDevice, OutputDevice, PWMOutputDevice

from .driver import Reading, next_tick
from .hardware import Hardware
from .pixels import Pixels

# Waking up is most of a scan's cost, so this is as slow as a 20 ms response allows.
SCAN_RATE = 80
DIMMED_SCAN_RATE = 20
DEBOUNCE_MS = 3
_DOME = 1 << 64

Pause = Callable[[int, float], None]
"""Waits until some microseconds have passed since a reading of `perf_counter`."""


class GpioDriver:
    trouble = None

    def __init__(self, hardware: Hardware, factory: Any, pixels: Pixels, pause: Pause) -> None:
        """`factory` is a gpiozero pin factory."""
        self.due = -inf
        self._pixels = pixels
        self._pause = pause
        self._settle_us = hardware.settle_us
        self._stable: int | None = None
        self._unsure = 0
        self._tone = 0
        with ExitStack() as stack:
            stack.callback(factory.close)
            stack.callback(pixels.close)

            # Edge detection fails on kernel 6.6 and later, so these are plain devices, polled.
            # The scan goes straight to their pins, which is several times quicker.
            def claim(kind: Any, number: int, **options: bool) -> Any:
                return stack.enter_context(kind(number, pin_factory=factory, **options)).pin

            self._rows = [claim(OutputDevice, n, initial_value=True) for n in hardware.row_pins]
            columns = [claim(InputDevice, n, pull_up=True) for n in hardware.column_pins]
            bits = [(pin, 1 << column) for column, pin in enumerate(columns)]
            self._columns = [[(pin, bit) for pin, bit in bits if bit & some] for some in range(256)]
            self._dome = claim(InputDevice, hardware.dome_pin, pull_up=True)
            self._buzzer = claim(PWMOutputDevice, hardware.buzzer_pin)
            self._buzzer.frequency = None
            self._release = stack.pop_all()

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        if now < self.due:
            return ()
        contacts, before = self._scan(), self._stable
        # A contact is believed once two scans in a row agree on its change.
        changed = 0 if before is None else contacts ^ before
        self._stable = stable = contacts if before is None else before ^ changed & self._unsure
        self._unsure = changed & ~self._unsure
        rate = DIMMED_SCAN_RATE if dimmed and stable == before else SCAN_RATE
        self.due = now + DEBOUNCE_MS if self._unsure else next_tick(now, rate)
        return () if stable == before else (Reading(now, stable & ~_DOME, stable >= _DOME),)

    def _scan(self) -> int:
        contacts = rising = 0
        released = 0.0
        for index, row in enumerate(self._rows):
            row.state = False
            low = self._low(0xFF ^ rising)
            if rising:
                # Columns that the last row pulled down would ghost, so they are read last.
                self._pause(self._settle_us, released)
                low |= self._low(rising)
            row.state = True
            released = perf_counter()
            contacts |= low << 8 * index
            rising = low
        return contacts if self._dome.state else contacts | _DOME

    def _low(self, columns: int) -> int:
        low = 0
        for pin, bit in self._columns[columns]:
            if not pin.state:
                low |= bit
        return low

    def show(self, now: float, chain: bytes, tone: int) -> None:
        self._pixels.show(now, chain)
        if tone != self._tone:
            self._tone = tone
            # With no frequency there is no PWM thread left running between tunes.
            self._buzzer.frequency = tone or None
            self._buzzer.state = 0.5 if tone else 0

    def close(self) -> None:
        self._release.close()
