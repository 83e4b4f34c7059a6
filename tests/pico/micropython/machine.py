import os

import world

_ROWS, _COLUMNS, (_DOME, _PIXELS, _BUZZER) = (
    [int(number) for number in some.split()] for some in os.getenv("PINS").split(";")
)
_low_columns = 0


def _row(row):
    def value(high):
        global _low_columns
        _low_columns = 0 if high else world.matrix >> len(_COLUMNS) * row

    return value


class Pin:
    IN, OUT, OPEN_DRAIN, PULL_UP, PULL_DOWN = 0, 1, 2, 1, 2

    def __init__(self, number, mode=None, pull=None, *, value=None):
        self.number = number
        if number in _ROWS:
            self.value = _row(_ROWS.index(number))
        elif number in _COLUMNS and not _ROWS:
            hole, idle = _COLUMNS.index(number), int(pull == Pin.PULL_UP)
            self.value = lambda: world.matrix >> hole & 1 ^ idle
        elif number in _COLUMNS:
            column = _COLUMNS.index(number)
            self.value = lambda: ~_low_columns >> column & 1
        elif number == _DOME:
            self.value = lambda: world.dome ^ 1


class PWM:
    def __init__(self, pin):
        assert pin.number == _BUZZER

    def freq(self, hertz):
        self._hertz = hertz

    def duty_u16(self, duty):
        world.tone = self._hertz if duty else 0


class WDT:
    def __init__(self, *, timeout):
        assert timeout <= 8388

    def feed(self):
        pass


def bitstream(pin, encoding, timing, data):
    assert pin.number == _PIXELS
    world.pixels = bytes(data)


def reset():
    os.system("kill -KILL $PPID")
