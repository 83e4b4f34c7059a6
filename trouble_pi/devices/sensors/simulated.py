"""The simulator's electronics between the reeds and the pins, for each kind of sensor."""

import errno
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Protocol

from ...common.bits import each, mask
from . import EVERY_EXPANDER_PIN, EXPANDER_PINS

RISE_US = 20
"""How long a released column stays low, on the Pi's weak internal pull-ups."""
_IODIR, _IPOL, _GPPU, _GPIO, _OLAT, _REGISTERS = 0x00, 0x02, 0x0C, 0x12, 0x14, 0x16


class Contacts(Protocol):
    """The reeds of a simulated board."""

    @property
    def closed(self) -> int:
        """The inputs whose reeds are closed at this instant, bounce and all."""

    @property
    def wired(self) -> int:
        """The inputs that have a reed at all."""

    @property
    def now(self) -> float: ...


class Circuit:
    """What lies between the reeds and the pins. Its lines are its sensors' `pins`, in order."""

    active = 0
    """The lines that it is pulling to their active level, one bit each."""
    i2c: object = None
    """What Blinka's `board.I2C()` gives, if it has a bus."""
    faults: Mapping[str, Sequence[tuple[str, int]]] = {}
    """The faults that can be planted. Each value of one has a name and a highest number.

    A value named HOLE is typed as a hole's name, and planted as that hole's input.
    """

    def drive(self, line: int, low: bool) -> None:
        """A pin has been driven low, or let go."""

    def pause(self, microseconds: int) -> None:
        """Time too short for the clock to show passes within a scan."""

    def plant(self, fault: str, values: Sequence[int]) -> None:
        """One of its `faults`."""


class Wires(Protocol):
    """A whole simulated board, as a Pi's or a Pico's pins meet it."""

    circuit: Circuit
    tone: int
    """What the buzzer is sounding, in hertz."""
    duty: float

    @property
    def dome_closed(self) -> bool: ...

    def send_pixels(self, wire: bytes | bytearray) -> None: ...


class Switches(Circuit):
    """A switch on each pin."""

    def __init__(self, contacts: Contacts, count: int) -> None:
        self._contacts = contacts
        self._every = (1 << count) - 1
        self._inverted = 0
        self.faults = {"inverted": []}

    @property
    def active(self) -> int:  # type: ignore[override]
        return self._contacts.closed ^ self._inverted

    def plant(self, fault: str, values: Sequence[int]) -> None:
        self._inverted = self._every


class MatrixCircuit(Circuit):
    """Which columns are pulled low when some rows are. Its lines are the rows, then the columns."""

    def __init__(self, contacts: Contacts, rows: int, columns: int) -> None:
        self._contacts = contacts
        self._rows, self._columns = rows, columns
        self._every = (1 << columns) - 1
        self._low_rows = 0
        self._pulled = self._rising = 0
        self._risen_us = 0
        self._last_row, self._swept_at = rows, 0.0
        self._planted: dict[str, set[tuple[int, ...]]] = defaultdict(set)
        self.active = 0
        hole, row, column = ("HOLE", 0), ("ROW", rows - 1), ("COLUMN", columns - 1)
        self.faults = {
            "missing-diode": [hole],
            "reversed-diode": [hole],
            "open-row": [row],
            "open-column": [column],
            "grounded-row": [row],
            "grounded-column": [column],
            "joined-rows": [row, row],
            "joined-columns": [column, column],
        }

    def plant(self, fault: str, values: Sequence[int]) -> None:
        self._planted[fault].add(tuple(values))

    def drive(self, line: int, low: bool) -> None:
        if line >= self._rows:
            return
        if low:
            if line <= self._last_row:
                self._begin_sweep()
            self._last_row = line
            rows = self._low_rows | 1 << line
        else:
            rows = self._low_rows & ~(1 << line)
        self._low_rows, pulled = rows, 0
        if self._planted:
            pulled = self._pull_with_faults() << self._rows
        else:
            # The diodes let a low row pull only the columns of its own closed reeds.
            while rows:
                row = rows.bit_length() - 1
                rows ^= 1 << row
                pulled |= (self._contacts.closed >> self._columns * row & self._every) << self._rows
        if released := self._pulled & ~pulled:
            self._rising, self._risen_us = self._rising | released, 0
        self._pulled, self.active = pulled, pulled | self._rising

    def _begin_sweep(self) -> None:
        """Within a sweep of the rows only `pause` passes time. Between sweeps the clock does."""
        now = self._contacts.now
        if now >= self._swept_at + 1:
            self._rising = 0
        self._swept_at = now

    def pause(self, microseconds: int) -> None:
        self._risen_us += microseconds
        if self._risen_us >= RISE_US:
            self._rising, self.active = 0, self._pulled

    def _pull_with_faults(self) -> int:
        """Follow the low level through every path that conducts."""

        def at(fault: str) -> set[int]:
            return {values[0] for values in self._planted[fault]}

        def joined(fault: str, lines: set[int]) -> set[int]:
            return {line for pair in self._planted[fault] if lines & {*pair} for line in pair}

        reeds, turned = set(each(self._contacts.closed)), at("reversed-diode")
        forwards = [divmod(reed, self._columns) for reed in reeds - turned]
        backwards = [divmod(reed, self._columns) for reed in reeds & (at("missing-diode") | turned)]
        rows = set(each(self._low_rows)) - at("open-row") | at("grounded-row")
        columns = at("grounded-column")
        found = -1
        while found < (found := len(rows) + len(columns)):
            rows |= joined("joined-rows", rows)
            columns |= {column for row, column in forwards if row in rows}
            columns |= joined("joined-columns", columns)
            rows |= {row for row, column in backwards if column in columns}
        return mask(columns - at("open-column"))


class ExpanderCircuit(Circuit):
    """MCP23017s, register by register. It is also their bus, with the methods of `busio.I2C`."""

    def __init__(self, contacts: Contacts, addresses: Sequence[int], active_high: bool) -> None:
        self.i2c = self
        self.faults = {"inverted": [], "missing-expander": [("EXPANDER", len(addresses) - 1)]}
        self.missing: set[int] = set()
        """The addresses that do not answer."""
        self._contacts = contacts
        self._addresses = addresses
        self._active_high = active_high
        self._registers: dict[int, bytearray] = {}
        for address in addresses:
            self.reset(address)

    def reset(self, address: int) -> None:
        self._registers[address] = bytearray(b"\xff\xff".ljust(_REGISTERS, b"\0"))

    def plant(self, fault: str, values: Sequence[int]) -> None:
        if fault == "inverted":
            self._active_high = not self._active_high
        else:
            self.missing.add(self._addresses[values[0]])

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        pass

    def _chip(self, address: int) -> bytearray:
        if address in self.missing or address not in self._registers:
            raise OSError(errno.EIO, "Input/output error")
        return self._registers[address]

    def writeto(self, address: int, data: bytes, *, start: int = 0, end: int | None = None) -> None:
        registers, data = self._chip(address), data[start:end]
        if data:
            registers[data[0] : data[0] + len(data) - 1] = data[1:]

    def readfrom_into(self, address: int, into: bytearray) -> None:
        into[:] = self._chip(address)[: len(into)]

    def writeto_then_readfrom(self, address: int, out: bytes, into: bytearray, **ends: int) -> None:
        registers, first = self._chip(address), out[ends["out_start"]]
        registers[_GPIO:_OLAT] = self._levels(address).to_bytes(2, "little")
        start, end = ends["in_start"], ends["in_end"]
        into[start:end] = registers[first : first + end - start]

    def _levels(self, address: int) -> int:
        """A pin that nothing holds high reads low, which is the worst that floating can do."""
        registers, first = self._registers[address], EXPANDER_PINS * self._addresses.index(address)
        inputs, inverted, pulled_up, latched = (
            registers[at] | registers[at + 1] << 8 for at in (_IODIR, _IPOL, _GPPU, _OLAT)
        )
        closed, wired = self._contacts.closed >> first, self._contacts.wired >> first
        high = closed | pulled_up & ~wired if self._active_high else pulled_up & ~closed
        return ((high ^ inverted) & inputs | latched & ~inputs) & EVERY_EXPANDER_PIN
