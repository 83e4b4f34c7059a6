"""Claiming a Pi's pins through gpiozero, and the devices that are made of them."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from gpiozero import InputDevice, OutputDevice, PWMOutputDevice

from ..hardware import Hardware
from ..pixels.strip import StripPixels
from ..roles import Devices
from .polling import PolledSensors

Pause = Callable[[int, float], None]
Load = Callable[[str], Any]


class Header:
    """It hands out the devices' own pins, since going straight to one is several times quicker."""

    def __init__(self, factory: Any, claims: ExitStack, pause: Pause, load: Load) -> None:
        """`factory` is a gpiozero pin factory. Closing `claims` releases every pin."""
        self._factory = factory
        self._claims = claims
        self.pause, self.load = pause, load

    def _claim(self, kind: Any, number: int, **options: bool) -> Any:
        return self._claims.enter_context(kind(number, pin_factory=self._factory, **options)).pin

    def output(self, number: int) -> Any:
        return self._claim(OutputDevice, number, initial_value=True)

    def input(self, number: int, pull_up: bool = True) -> Any:
        return self._claim(InputDevice, number, pull_up=pull_up)

    def buzzer(self, number: int) -> "PwmBuzzer":
        return PwmBuzzer(self._claim(PWMOutputDevice, number))


class PwmBuzzer:
    def __init__(self, pin: Any) -> None:
        self._pin = pin
        self._hertz = 0
        pin.frequency = None

    def sound(self, hertz: int) -> None:
        if hertz != self._hertz:
            self._hertz = hertz
            # With no frequency there is no PWM thread left running between tunes.
            self._pin.frequency = hertz or None
            self._pin.state = 0.5 if hertz else 0


def gpio_devices(
    hardware: Hardware, factory: Any, pixels: StripPixels, pause: Pause, load: Load
) -> Devices:
    """The factory and the pixels are closed with the rest, also if this fails."""
    with ExitStack() as claims:
        claims.callback(factory.close)
        claims.callback(pixels.close)
        header = Header(factory, claims, pause, load)
        scan, dome = hardware.sensors.scanner(header), header.input(hardware.dome_pin)
        sensors = PolledSensors(scan, dome, hardware.half_built)
        return Devices(sensors, pixels, header.buzzer(hardware.buzzer_pin), claims.pop_all().close)
