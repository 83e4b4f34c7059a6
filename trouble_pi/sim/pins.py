"""gpiozero's mock pins, joined to the simulated matrix, dome and buzzer."""

from typing import Any

from gpiozero.pins.mock import MockFactory, MockPin, MockPWMPin

from ..devices import Hardware
from .electronics import Electronics


class _Pin(MockPin):  # type: ignore[misc]
    def __init__(self, factory: Any, info: Any, electronics: Electronics, line: int = 0) -> None:
        self._electronics, self._matrix, self._line = electronics, electronics.matrix, line
        super().__init__(factory, info)

    def _change_state(self, value: float) -> bool:
        # MockPin would also add to a history that grows without limit.
        changed, self._state = self._state != value, value
        return changed

    _state: float


class _Row(_Pin):
    def _change_state(self, value: float) -> bool:
        self._matrix.drive_row(self._line, self._function == "output" and not value)
        return super()._change_state(value)


class _Column(_Pin):
    def _get_state(self) -> bool:
        return not self._matrix.low_columns >> self._line & 1


class _Dome(_Pin):
    def _get_state(self) -> bool:
        return not self._matrix.dome_closed


class _Buzzer(_Pin, MockPWMPin):  # type: ignore[misc]
    def _change_state(self, value: float) -> bool:
        self._electronics.tone = int(self._frequency or 0) if 0 < value < 1 else 0
        return super()._change_state(value)


def factory(hardware: Hardware, electronics: Electronics) -> Any:
    pins = MockFactory()
    for kind, numbers in (
        (_Row, hardware.row_pins),
        (_Column, hardware.column_pins),
        (_Dome, [hardware.dome_pin]),
        (_Buzzer, [hardware.buzzer_pin]),
    ):
        for line, number in enumerate(numbers):
            pins.pin(number, kind, electronics=electronics, line=line)
    # The factory refuses to hand out a pin whose support for PWM differs from its default's.
    made = {pin.info.name: pin for pin in pins.pins.values()}
    pins.pin = lambda name: made[name if isinstance(name, str) else f"GPIO{name}"]
    return pins
