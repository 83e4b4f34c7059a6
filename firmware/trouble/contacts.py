"""Scanning and debouncing the reed matrix and the dome."""

from binascii import hexlify
from time import sleep_us

from machine import Pin

from .debounce import debounce
from .settings import COLUMN_PINS, DOME_PIN, ROW_PINS, SETTLE_US

_NONE = bytes(9)


class Contacts:
    def __init__(self) -> None:
        # Open drain, so that a missing diode cannot short a high row to a low one.
        self._rows = [Pin(number, Pin.OPEN_DRAIN, value=1).value for number in ROW_PINS]
        self._columns = [Pin(number, Pin.IN, Pin.PULL_UP).value for number in COLUMN_PINS]
        self._dome = Pin(DOME_PIN, Pin.IN, Pin.PULL_UP).value
        self.settle_us = SETTLE_US
        self._seen = bytearray(9)
        self._unsure = bytearray(9)
        sleep_us(1000)  # for the pull-ups
        self._scan()
        self._stable = bytearray(self._seen)

    def hex(self) -> str:
        """A byte for each row and then one for the dome; a closed contact is a 1."""
        return hexlify(self._stable).decode()

    def changed(self) -> bool:
        """Scan once. Returns whether any contact is now believed to have changed."""
        self._scan()
        seen, stable, unsure = self._seen, self._stable, self._unsure
        if seen == stable and unsure == _NONE:
            return False
        believed = 0
        for at in range(9):
            before = stable[at]
            stable[at], unsure[at] = debounce(seen[at], before, unsure[at])
            believed |= before ^ stable[at]
        return believed != 0

    def _scan(self) -> None:
        a, b, c, d, e, f, g, h = self._columns
        seen, low = self._seen, self._seen[7]
        for at, row in enumerate(self._rows):
            row(0)
            if low:
                # Columns that the last row pulled down are still rising, and would ghost.
                sleep_us(self.settle_us)
            high = a() | b() << 1 | c() << 2 | d() << 3 | e() << 4 | f() << 5 | g() << 6 | h() << 7
            row(1)
            seen[at] = low = high ^ 0xFF
        seen[8] = self._dome() ^ 1
