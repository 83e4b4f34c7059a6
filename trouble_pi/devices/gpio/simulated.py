"""What stands in for a Pi under the real libraries: mock pins for gpiozero, and Blinka."""

import importlib
import sys
from collections.abc import Callable
from types import ModuleType, SimpleNamespace
from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin, MockPWMPin

from ..hardware import Hardware
from ..pixels.simulated import Receive, Spi
from ..sensors.simulated import Wires

_LIBRARIES = ("neopixel", "adafruit_bus_device", "adafruit_mcp230xx")


class _WiredPin(MockPin):  # type: ignore[misc]
    _state: float

    def __init__(self, factory: Any, info: Any, wires: Wires, line: int = 0) -> None:
        self._wires, self._circuit, self._line = wires, wires.circuit, line
        super().__init__(factory, info)

    def _change_state(self, value: float) -> bool:
        # MockPin would also add to a history that grows without limit.
        changed, self._state = self._state != value, value
        return changed


class _ActiveLowPin(_WiredPin):
    """Reeds and the dome can only pull a pin down, so one that is not pulled up reads low."""

    def _change_state(self, value: float) -> bool:
        self._circuit.drive(self._line, self._function == "output" and not value)
        changed, self._state = self._state != value, value
        return changed

    # Each of these is one call on RPi.GPIO too. The mock's own would take several steps.

    def output_with_state(self, state: bool) -> None:
        self._function = "output"
        self._change_state(state)

    def input_with_pull(self, pull: str) -> None:
        self._function, self._pull = "input", pull
        self._change_state(pull == "up")

    def _get_state(self) -> bool:
        return not self._circuit.active >> self._line & 1 and self._pull == "up"


class _ActiveHighPin(_WiredPin):
    """Its sensor can only pull it up, so it reads high unless it is pulled down."""

    def _get_state(self) -> bool:
        return bool(self._circuit.active >> self._line & 1) or self._pull != "down"


class _DomePin(_WiredPin):
    def _get_state(self) -> bool:
        return not self._wires.dome_closed and self._pull == "up"


class _BuzzerPin(_WiredPin, MockPWMPin):  # type: ignore[misc]
    def _change_state(self, value: float) -> bool:
        self._wires.tone = int(self._frequency or 0) if 0 < value < 1 else 0
        self._wires.duty = value
        return super()._change_state(value)


def factory(hardware: Hardware, wires: Wires) -> Any:
    pins = MockFactory()
    sensor = _ActiveHighPin if hardware.sensors.active_high else _ActiveLowPin
    for line, use in enumerate(hardware.sensors.pins):
        pins.pin(use.number, sensor, wires=wires, line=line)
    pins.pin(hardware.dome_pin, _DomePin, wires=wires)
    pins.pin(hardware.buzzer_pin, _BuzzerPin, wires=wires)
    # The factory refuses to hand out a pin whose support for PWM differs from its default's.
    made = {pin.info.name: pin for pin in pins.pins.values()}
    pins.pin = lambda name: made[name if isinstance(name, str) else f"GPIO{name}"]
    return pins


def _module(name: str, **members: object) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(members)
    return module


def loader(receive: Receive, i2c: object = None) -> Callable[[str], Any]:
    """An `import_module` that leaves no trace on imports. Pixels are written to `receive`."""
    pins = {f"D{number}": number for number in range(28)}
    stand_ins = [
        _module("board", SPI=lambda: Spi(receive), I2C=lambda: i2c, **pins),
        _module("busio", SPI=Spi, I2C=object),
        _module("microcontroller", Pin=int),
        _module("neopixel_write", neopixel_write=lambda _, wire: receive(wire)),
        _module(
            "digitalio",
            DigitalInOut=lambda pin: SimpleNamespace(deinit=lambda: None),
            Direction=SimpleNamespace(OUTPUT="output"),
            Pull=object,
        ),
    ]

    ours = {module.__name__ for module in stand_ins}

    def take_out() -> dict[str, ModuleType]:
        names = [name for name in list(sys.modules) if name in ours or name.startswith(_LIBRARIES)]
        return {name: sys.modules.pop(name) for name in names}

    def load(name: str) -> Any:
        displaced = take_out()
        sys.modules.update({module.__name__: module for module in stand_ins})
        try:
            return importlib.import_module(name)
        finally:
            take_out()
            sys.modules.update(displaced)

    return load
