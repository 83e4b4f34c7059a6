"""Claiming a Pi's pins through gpiozero, and the devices that are made of them."""

import ctypes
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from math import inf
from typing import Any, NamedTuple

from gpiozero import InputDevice, OutputDevice, PWMOutputDevice

from ...words import Message
from .. import Devices, Reading, duty, next_tick
from ..debounce import debounce
from ..hardware import Hardware
from ..pixels.strip import StripPixels
from ..sensors import PartlyRead

# As slow as a 20 ms response allows on a small Pi. Every frame shares its wake-up with a scan.
SCAN_RATE = 120
DIMMED_SCAN_RATE = 20
DEBOUNCE_MS = 3
_RETRY_MS = 250

_RESTING_HZ = 250
_PR_SET_TIMERSLACK = 29
_MOST_OVERSLEEP_S = 50e-6

Pause = Callable[[int, float], None]
Load = Callable[[str], Any]


class PolledSensors:
    """Sensors of any kind and the dome, scanned over and over and debounced.

    Edge detection fails on kernel 6.6 and later, so nothing here waits for an edge.
    """

    def __init__(self, scan: Callable[[], int], dome: Callable[[], int], half_built: bool) -> None:
        """`dome` reads its pin, which is low while it is pressed."""
        self.problem: Message | None = None
        self._half_built = half_built
        self.due = -inf
        self._scan = scan
        self._dome = dome
        self._believed: int | None = None
        self._unsure = 0

    def confirming(self) -> bool:
        return bool(self._unsure)

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        if now < self.due:
            return ()
        try:
            closed, self.problem = self._scan(), None
        except PartlyRead as partly:
            closed, self.problem = partly.closed, partly.args[0]
            if not self._half_built:
                self._believed, self._unsure, self.due = None, 0, now + _RETRY_MS
                return ()
        seen, before = closed << 1 | (not self._dome()), self._believed
        believed, self._unsure = debounce(seen, seen if before is None else before, self._unsure)
        self._believed = believed
        rate = DIMMED_SCAN_RATE if dimmed and believed == before else SCAN_RATE
        self.due = now + DEBOUNCE_MS if self._unsure else next_tick(now, rate)
        return () if believed == before else (Reading(now, believed >> 1, bool(believed & 1)),)


def sharpen_sleeps() -> float:
    """Take the timer slack from this thread and its offspring. Returns how late they still wake."""

    def usually_lasts(seconds: float) -> float:
        times = []
        for _ in range(15):
            began = time.perf_counter()
            time.sleep(seconds)
            times.append(time.perf_counter() - began)
        # A low one, since a busy moment must not leave every tune sharp.
        return sorted(times)[4]

    ctypes.CDLL(None).prctl(_PR_SET_TIMERSLACK, ctypes.c_ulong(1))
    half_a_cycle = 400e-6
    late = usually_lasts(half_a_cycle) - half_a_cycle - usually_lasts(0)
    return min(max(late, 0), _MOST_OVERSLEEP_S)


class PwmBuzzer:
    def __init__(
        self,
        pin: Any,
        oversleep_s: float = 0,
        linger_s: float = 0,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        """Each half of a cycle lasts `oversleep_s` longer than it is asked to.

        The PWM runs on in silence for `linger_s` after a note. Stopped, it costs nothing.
        """
        self._pin = pin
        self._oversleep_s = oversleep_s
        self._linger_s = linger_s
        self._clock = clock
        self._stop_at = clock() + linger_s
        self._playing: tuple[int, int, bool] | None = None
        self.sound(0)

    def sound(self, hertz: int, volume: int = 100) -> None:
        now, pin = self._clock(), self._pin
        if hertz:
            self._stop_at = now + self._linger_s
        lingering = not hertz and now < self._stop_at
        if self._playing == (hertz, volume, lingering):
            return
        self._playing = hertz, volume, lingering
        # In these orders the resting frequency is never heard.
        if hertz:
            pin.frequency, pin.state = hertz / (1 - 2 * self._oversleep_s * hertz), duty(volume)
        else:
            pin.state, pin.frequency = 0, _RESTING_HZ if lingering else None


class OpenDrain(NamedTuple):
    """A pin that is never driven high, so that no fault can short it to a low one."""

    pull_low: Callable[[], object]
    release: Callable[[], object]
    """Leaves it to a weak pull-up, as it is at first."""


class Header:
    """Hands out gpiozero's pins, each with a `state`. They are far quicker than its devices."""

    def __init__(self, factory: Any, claims: ExitStack, pause: Pause, load: Load) -> None:
        """`factory` is a gpiozero pin factory. Closing `claims` releases every pin.

        `pause` waits until so many microseconds after a reading of `time.perf_counter`. `load`
        imports Blinka's `board`, or a library for the pins.
        """
        self._factory = factory
        self._claims = claims
        self.pause, self.load = pause, load

    def _claim(self, kind: Any, number: int, **options: bool) -> Any:
        return self._claims.enter_context(kind(number, pin_factory=self._factory, **options)).pin

    def output(self, number: int) -> Any:
        return self._claim(OutputDevice, number, initial_value=True)

    def input(self, number: int, pull_up: bool = True) -> Any:
        return self._claim(InputDevice, number, pull_up=pull_up)

    def reader(self, number: int) -> Callable[[], int]:
        """The quickest way to read an input that is pulled up."""
        read: Callable[[], int] = self.input(number)._get_state
        return read

    def open_drain(self, number: int) -> OpenDrain:
        pin = self.input(number)
        return OpenDrain(partial(pin.output_with_state, False), partial(pin.input_with_pull, "up"))

    def buzzer(self, number: int) -> PwmBuzzer:
        return PwmBuzzer(self._claim(PWMOutputDevice, number))


class RpiGpioHeader(Header):
    def reader(self, number: int) -> Callable[[], int]:
        self.input(number)
        return partial(self.load("RPi.GPIO").input, number)

    def buzzer(self, number: int) -> PwmBuzzer:
        # Its PWM sleeps twice a cycle and never catches up, so every late waking flattens a note.
        # rpi-lgpio, which takes its name, keeps time.
        oversleep_s = 0 if hasattr(self.load("RPi.GPIO"), "lgpio") else sharpen_sleeps()
        return PwmBuzzer(self._claim(PWMOutputDevice, number), oversleep_s)


class LgpioHeader(Header):
    """gpiozero would give a line back and ask for it again at each change of direction."""

    @cached_property
    def _chip(self) -> int:
        lgpio = self.load("lgpio")
        chip: int = lgpio.gpiochip_open(self._factory.chip)
        self._claims.callback(lgpio.gpiochip_close, chip)
        return chip

    def open_drain(self, number: int) -> OpenDrain:
        lgpio = self.load("lgpio")
        lgpio.gpio_claim_output(self._chip, number, 1, lgpio.SET_OPEN_DRAIN | lgpio.SET_PULL_UP)
        write = partial(lgpio.gpio_write, self._chip, number)
        return OpenDrain(partial(write, 0), partial(write, 1))

    def buzzer(self, number: int) -> PwmBuzzer:
        # With no PWM running, lgpio looks for work only every 20 ms, which is a whole click.
        return PwmBuzzer(self._claim(PWMOutputDevice, number), linger_s=60)


HEADERS = {"rpigpio": RpiGpioHeader, "lgpio": LgpioHeader}


def gpio_devices(
    hardware: Hardware,
    factory: Any,
    pixels: StripPixels,
    pause: Pause,
    load: Load,
    kind: type[Header] = Header,
) -> Devices:
    """The factory and the pixels are closed with the rest, also if this fails."""
    with ExitStack() as claims:
        claims.callback(factory.close)
        claims.callback(pixels.close)
        header = kind(factory, claims, pause, load)
        scan, dome = hardware.sensors.scanner(header), header.reader(hardware.dome_pin)
        sensors = PolledSensors(scan, dome, hardware.half_built)
        buzzer = header.buzzer(hardware.buzzer_pin)
        close = claims.pop_all().close
        return Devices(sensors, pixels, buzzer, close, confirming=sensors.confirming)
