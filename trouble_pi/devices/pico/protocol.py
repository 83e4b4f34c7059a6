"""The handshake."""

import re
import time
from binascii import crc32
from math import inf
from typing import NamedTuple

from ...common.errors import Problem
from ...common.workers import Inline
from .ports import Finder, Link, Ports, SerialPorts
from .settings import FIRST, Plan

_OLDEST = (1, 21)
# Before this, the RP2350's pulses for the pixels had the wrong lengths.
_OLDEST_ON_A_PICO_2 = (1, 25)


def check_version(chip: str, major: int, minor: int) -> None:
    """`chip` is any text that names the processor."""
    pico_2 = "rp2350" in chip.lower()
    oldest = _OLDEST_ON_A_PICO_2 if pico_2 else _OLDEST
    if (major, minor) < oldest:
        raise Problem(
            f"the Pico{' 2' * pico_2} has MicroPython {major}.{minor}, and needs "
            f"{oldest[0]}.{oldest[1]} or later. Hold BOOTSEL while plugging it in, and copy a "
            "newer .uf2 from micropython.org/download to the drive that appears."
        )


# Checksummed lines, as docs/protocol.md describes them.

_LONGEST = 200
_STATE = re.compile(r"([0-9]{1,5}) ([0-9]{1,19}) ([0-9a-f]+)0([01])")


def _checksum(body: bytes) -> bytes:
    return b" %08x" % crc32(body)


def line(*words: object) -> bytes:
    body = " ".join(map(str, words)).encode()
    return body + _checksum(body) + b"\n"


class Lines:
    """Picks the sound lines out of whatever arrives."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[list[str]]:
        *whole, rest = (self._rest + data).split(b"\n")
        self._rest = rest[:_LONGEST]
        return [
            one[:-9].decode("ascii", "replace").split(" ")
            for one in whole
            if len(one) < _LONGEST and one[-9:] == _checksum(one[:-9])
        ]


class State(NamedTuple):
    sequence: int
    """How many changes the Pico has seen, modulo 65,536."""
    ticks: int
    contacts: int
    dome: bool

    @classmethod
    def parse(cls, fields: list[str], size: int) -> "State | None":
        """`size` is how many bytes the contacts have, without the dome's."""
        found = _STATE.fullmatch(" ".join(fields))
        if found is None or len(found[3]) != 2 * size:
            return None
        contacts = int.from_bytes(bytes.fromhex(found[3]), "little")
        return cls(int(found[1]), int(found[2]), contacts, found[4] == "1")


_REPEAT_MS = 250
_PATIENCE_MS = 1500
_RESTART_FROM_PROMPT = b"\x03\x02\x04"
_FIRST_RELEASE = "older firmware that ignores pixels.timing_ns until `trouble-pi flash` is run"
BROKEN = "the link to the Pico broke. Check its USB cable."


class Welcome(NamedTuple):
    cap_ma: int
    state: State
    later: list[list[str]]
    """The lines that came with it."""


class Greeting:
    def __init__(
        self, now: float, link: Link, plan: Plan, pixel_bytes: int, current_ma: int
    ) -> None:
        self._plan = plan
        self.lines = Lines()
        self._link = link
        # The Pico may still be holding its answer to an earlier greeting.
        self._nonce = str(int(now) & 0xFFFFFF)
        fields = pixel_bytes, current_ma, plan.scan.settle_us
        self._hello = b"\n" + line("hello", plan.version, self._nonce, *fields)
        self._said = -inf
        self._began = now
        self.about: list[str] = []
        """Its chip, MicroPython and pixel timing. The first release's firmware does not say."""
        self._echo: bytes | None = b""

    def advance(self, now: float) -> Welcome | None:
        """Raises Problem if this is no Pico with the right firmware."""
        data = self._link.receive()
        heard, size = self.lines.feed(data), self._plan.contact_bytes
        for at, words in enumerate(heard):
            if words[0] == "about" and len(words) == 8 and all(map(str.isdecimal, words[2:])):
                self.about = words[1:]
            elif words[0] == "pico" and words[2:3] == [self._nonce]:
                self._check(words)
                if self.about:
                    self._check_about(*self.about)
                state = State.parse(words[4 : 7 if self._plan.version > 1 else None], size)
                if state and words[3].isdecimal():
                    return Welcome(int(words[3]), state, heard[at + 1 :])
        if self._link.broken:
            raise Problem(BROKEN)
        if now >= self._began + _PATIENCE_MS:
            raise Problem(
                "the Pico does not answer. Put the firmware on it with `trouble-pi flash`; if "
                "that has been done, unplug it and plug it in again."
            )
        self._leave_prompt(data)
        if now >= self._said + _REPEAT_MS:
            self._said = now
            self._link.send(self._hello)
        return None

    def _check(self, answer: list[str]) -> None:
        version = self._plan.version
        if answer[1] != str(version):
            raise Problem(
                f"the Pico's firmware speaks version {answer[1][:8]!r} of the protocol, and this "
                f"board needs version '{version}'. Run `trouble-pi flash`."
            )
        if version > 1 and answer[7:] != [str(self._plan.build)]:
            raise Problem(
                "the Pico was flashed for other sensors or another number of pixels. Run "
                "`trouble-pi flash`."
            )

    def _check_about(self, chip: str, *numbers: str) -> None:
        major, minor, *timing = map(int, numbers)
        check_version(chip, major, minor)
        if timing != (wanted := list(self._plan.timing_ns)):
            raise Problem(
                f"the Pico was flashed with the pixel timing {timing}, and pixels.timing_ns is "
                f"{wanted}. Run `trouble-pi flash`."
            )

    def _leave_prompt(self, data: bytes) -> None:
        """An echo is MicroPython's idle prompt, where a stray Ctrl-C leaves the Pico."""
        if self._echo is not None:
            self._echo = self._echo[-len(self._hello) :] + data
            if self._hello.strip() in self._echo:
                self._echo = None
                self._link.send(_RESTART_FROM_PROMPT)


def probe(port: str, ports: Ports | None = None, plan: Plan = FIRST) -> str:
    """Shake hands with the Pico on a port, or "auto", and describe it. Raises Problem."""
    ports, problems = ports or SerialPorts(), []
    for name in Finder(port, ports).names():
        try:
            welcome, about = _shake_hands(Link(ports.open(name), Inline()), plan)
        except Problem as problem:
            problems.append(problem)
        else:
            runs = "MicroPython {1}.{2} on an {0}".format(*about) if about else _FIRST_RELEASE
            return (
                f"Pico on {name}: protocol {plan.version}, pixels capped at {welcome.cap_ma} mA, "
                f"{plan.inputs(welcome.state.contacts).bit_count()} reeds closed, {runs}"
            )
    raise problems[0]


def _shake_hands(link: Link, plan: Plan) -> tuple[Welcome, list[str]]:
    try:
        greeting = Greeting(time.monotonic() * 1000, link, plan, 3, 0)
        while not (welcome := greeting.advance(time.monotonic() * 1000)):
            time.sleep(0.01)
        return welcome, greeting.about
    finally:
        link.close()
