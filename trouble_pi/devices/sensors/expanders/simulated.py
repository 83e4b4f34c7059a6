"""MCP23017s on an I²C bus, register by register, for Adafruit's library to talk to."""

import errno
from collections.abc import Sequence

from ...simulation import Circuit, Contacts
from . import WIDTH

_IODIR, _IPOL, _GPPU, _GPIO, _OLAT, _REGISTERS = 0x00, 0x02, 0x0C, 0x12, 0x14, 0x16
_EVERY = (1 << WIDTH) - 1


class ExpanderCircuit(Circuit):
    """It is also the bus, with the methods of Blinka's `busio.I2C`."""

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
        registers, first = self._registers[address], WIDTH * self._addresses.index(address)
        inputs, inverted, pulled_up, latched = (
            registers[at] | registers[at + 1] << 8 for at in (_IODIR, _IPOL, _GPPU, _OLAT)
        )
        closed, wired = self._contacts.closed >> first, self._contacts.wired >> first
        high = closed | pulled_up & ~wired if self._active_high else pulled_up & ~closed
        return ((high ^ inverted) & inputs | latched & ~inputs) & _EVERY
