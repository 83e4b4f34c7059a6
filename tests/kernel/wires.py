"""The board on the faked Pi's pins. Times are milliseconds of `time.monotonic`."""

import ctypes
import mmap
import re
import struct
import time
from itertools import pairwise
from typing import NamedTuple

from trouble_pi.common.bits import each, mask
from trouble_pi.devices.pixels.simulated import Chain

_PAGE, _WRITES = 4096, 1 << 16
_MOSI, _INPUT, _ALT0 = 10, 0, 4
_TRANSFER = struct.Struct("=QIHH")
_LATCH_MS = 0.28


def now():
    return time.monotonic() * 1000


class _Write(ctypes.Structure):
    _fields_ = (
        ("at", ctypes.c_uint64),
        ("slack", ctypes.c_uint32),
        ("pin", ctypes.c_uint16),
        ("high", ctypes.c_uint16),
    )


class _World(ctypes.Structure):
    """As in kernel.c."""

    _fields_ = (
        ("pulls_down", ctypes.c_uint32 * 28),
        ("grounded", ctypes.c_uint32),
        ("traced", ctypes.c_uint32),
        ("claimed", ctypes.c_uint32),
        ("shorts", ctypes.c_uint32),
        ("written", ctypes.c_uint64),
        ("writes", _Write * _WRITES),
        ("label", ctypes.c_char * 32),
    )


class Write(NamedTuple):
    at: float
    high: bool
    """Whether the pin was then driven high."""
    slack_ns: int
    """The timer slack of the thread that wrote."""


class Frame(NamedTuple):
    began: float
    lit: float
    """When the pixels showed it."""
    ended: float
    hertz: int
    held_gil: bool
    pixels: bytes
    """Red, green and blue for each hole, and then for the die's display."""


class Wires:
    def __init__(self, dev, config, model):
        """`dev` is the folder that will be /dev, and `config` is how the board is built."""
        self.config = config
        self.pegs = set()
        self.missing_diodes = set()
        self.longest_zero_ns = 550
        """The pixels read any longer pulse as a 1. The newest sheets promise only 380."""
        self._frames = []
        self._chain = Chain(config.hardware.strip.count, config.hardware.strip.order)
        (dev / "spidev0.0").touch()
        self._spi = (dev / "spidev0.0").open("rb", buffering=0)
        self._unread = b""
        with (dev / "gpiomem").open("w+b") as file:
            file.truncate(_PAGE + ctypes.sizeof(_World))
            memory = mmap.mmap(file.fileno(), 0)
        self._registers = memoryview(memory)[:_PAGE].cast("I")
        self._world = _World.from_buffer(memory, _PAGE)
        self._world.label = model.chip.encode()
        self._world.traced = mask((config.hardware.buzzer_pin, config.hardware.sensors.rows[0]))
        self._set_function(_MOSI, _ALT0)
        if model.chip == "pinctrl-bcm2835":
            # RPi.GPIO knows the older chips by what their unused registers read as.
            self._registers[60] = int.from_bytes(b"gpio")

    def close(self):
        self._spi.close()

    def _set_function(self, pin, function):
        word, shift = pin // 10, pin % 10 * 3
        self._registers[word] = self._registers[word] & ~(7 << shift) | function << shift

    def free_lines(self):
        """As the kernel does when a process ends."""
        for pin in each(self._world.claimed):
            self._set_function(pin, _INPUT)
        self._world.claimed = 0

    def arrange(self, holes):
        """Have pegs in just these holes."""
        self.pegs, matrix, pulls = set(holes), self.config.hardware.sensors, [0] * 28
        for hole in self.pegs:
            row, column = matrix.written(self.config.wiring.reeds[hole])
            row, column = matrix.rows[row], matrix.columns[column]
            pulls[row] |= 1 << column
            pulls[column] |= (hole in self.missing_diodes) << row
        self._world.pulls_down[:] = pulls

    def press(self, down):
        self._world.grounded = down << self.config.hardware.dome_pin

    @property
    def shorts(self):
        """How often a pin that was driven high has been found joined to a low one."""
        return self._world.shorts

    def writes(self, pin, since=0):
        """The latest writes to the buzzer's pin, or to the first row's."""
        count, found = self._world.written, []
        for number in reversed(range(max(count - _WRITES, 0), count)):
            one = self._world.writes[number % _WRITES]
            if one.at / 1e6 < since:
                break
            if one.pin == pin:
                found.append(Write(one.at / 1e6, bool(one.high), one.slack))
        return found[::-1]

    def scans(self, since=0):
        """When each of the latest began. One is up to three writes to the first row's pin."""
        times = [write.at for write in self.writes(self.config.hardware.sensors.rows[0], since)]
        return [at for before, at in pairwise((since, *times)) if at - before > 1]

    @property
    def frames(self):
        """Every transfer that has reached the pixels."""
        self._unread += self._spi.read()
        while len(self._unread) >= _TRANSFER.size:
            began, hertz, length, held_gil = _TRANSFER.unpack_from(self._unread)
            if len(self._unread) < (end := _TRANSFER.size + length):
                break
            data, self._unread = self._unread[_TRANSFER.size : end], self._unread[end:]
            self._frames.append(self._decode(began / 1e6, hertz, bool(held_gil), data))
        return self._frames

    def _decode(self, began, hertz, held_gil, data):
        """By the length of each pulse, as a pixel does."""
        levels = f"{int.from_bytes(data):0{8 * len(data)}b}"
        longest_zero = int(self.longest_zero_ns * hertz / 1e9)
        bits = "".join("01"[len(pulse) > longest_zero] for pulse in re.findall("1+", levels))
        self._chain.receive(int(bits, 2).to_bytes(len(bits) // 8))
        lit = began + len(levels.rstrip("0")) * 1000 / hertz + _LATCH_MS
        ended = began + len(levels) * 1000 / hertz
        pixels = self.config.wiring.frame(self._chain.colours)
        return Frame(began, lit, ended, hertz, held_gil, pixels)
