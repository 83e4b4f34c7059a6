"""The lines of docs/protocol.md, and the handshake that begins a conversation."""

import re
import time
from binascii import crc32
from contextlib import closing
from math import inf
from typing import NamedTuple

from ...common.errors import Problem
from ...common.workers import Inline
from ...words import Message
from .ports import Finder, Link, SerialPorts
from .settings import Plan

VERSION = 2
_LONGEST_LINE = 200
_REPORT = re.compile(r"([0-9]{1,5}) ([0-9]{1,19}) ([0-9a-f]+)0([01])")
_REPEAT_MS = 250
_PATIENCE_MS = 1500
_RESTART_FROM_PROMPT = b"\x03\x02\x04"


def _checksum(body: bytes) -> bytes:
    return b" %08x" % crc32(body)


def line(*words: object) -> bytes:
    body = " ".join(map(str, words)).encode()
    return body + _checksum(body) + b"\n"


class LineReader:
    """Picks the sound lines out of whatever arrives."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[list[str]]:
        *whole, rest = (self._rest + data).split(b"\n")
        self._rest = rest[:_LONGEST_LINE]
        return [
            one[:-9].decode("ascii", "replace").split(" ")
            for one in whole
            if len(one) < _LONGEST_LINE and one[-9:] == _checksum(one[:-9])
        ]


class ContactReport(NamedTuple):
    sequence: int
    """How many changes the Pico has seen, modulo 65,536."""
    ticks: int
    closed: int
    dome: bool

    @classmethod
    def parse(cls, fields: list[str], plan: Plan) -> "ContactReport | None":
        found = _REPORT.fullmatch(" ".join(fields))
        if found is None or len(found[3]) != 2 * plan.contact_bytes:
            return None
        closed = plan.inputs(bytes.fromhex(found[3]))
        return cls(int(found[1]), int(found[2]), closed, found[4] == "1")


def check_micropython(chip: str, major: int, minor: int) -> None:
    """`chip` is any text that names the processor."""
    # Before 1.25, the RP2350's pulses for the pixels had the wrong lengths.
    model, oldest = ("Pico 2", 25) if "rp2350" in chip.lower() else ("Pico", 21)
    if (major, minor) < (1, oldest):
        versions = {"found": f"{major}.{minor}", "needed": f"1.{oldest}"}
        raise Problem(Message("devices.pico.old_micropython", model=model, **versions))


class Welcome(NamedTuple):
    cap_ma: int
    runs: str
    """Which MicroPython, on which chip."""
    report: ContactReport
    later: list[list[str]]
    """The lines that came with it."""


class Greeting:
    def __init__(
        self, now: float, link: Link, plan: Plan, pixel_bytes: int, current_ma: int
    ) -> None:
        self.lines = LineReader()
        self._plan = plan
        self._link = link
        # The Pico may still be holding its answer to an earlier greeting.
        self._nonce = str(int(now) & 0xFFFFFF)
        fields = VERSION, self._nonce, pixel_bytes, current_ma, plan.settle_us
        self._hello = b"\n" + line("hello", *fields)
        self._said = -inf
        self._began = now
        self._about: list[str] = []
        self._echo: bytes | None = b""

    def advance(self, now: float) -> Welcome | None:
        """Raises Problem if this is no Pico with the right firmware."""
        data = self._link.receive()
        heard = self.lines.feed(data)
        for at, words in enumerate(heard):
            if words[0] == "about" and len(words) == 8 and all(map(str.isdecimal, words[2:])):
                self._about = words[1:]
            elif words[0] == "pico" and words[2:3] == [self._nonce]:
                self._check(words)
                report = ContactReport.parse(words[4:7], self._plan)
                if report and self._about and words[3].isdecimal():
                    runs = "MicroPython {1}.{2} on an {0}".format(*self._about)
                    return Welcome(int(words[3]), runs, report, heard[at + 1 :])
        if self._link.broken:
            raise Problem(Message("devices.pico.broken"))
        if now >= self._began + _PATIENCE_MS:
            raise Problem(Message("devices.pico.no_answer"))
        self._leave_prompt(data)
        if now >= self._said + _REPEAT_MS:
            self._said = now
            self._link.send(self._hello)
        return None

    def _check(self, answer: list[str]) -> None:
        if answer[1] != str(VERSION):
            raise Problem(Message("devices.pico.other_release"))
        if answer[7:] != [str(self._plan.build)]:
            raise Problem(Message("devices.pico.other_board"))
        if self._about:
            major, minor, *timing = map(int, self._about[1:])
            check_micropython(self._about[0], major, minor)
            if timing != (wanted := list(self._plan.timing_ns)):
                timings = {"flashed": str(timing), "configured": str(wanted)}
                raise Problem(Message("devices.pico.other_timing", **timings))

    def _leave_prompt(self, data: bytes) -> None:
        """An echo is MicroPython's idle prompt, where a stray Ctrl-C leaves the Pico."""
        if self._echo is not None:
            self._echo = self._echo[-len(self._hello) :] + data
            if self._hello.strip() in self._echo:
                self._echo = None
                self._link.send(_RESTART_FROM_PROMPT)


def probe(port: str, plan: Plan) -> str:
    """Shake hands with the Pico on a port, or "auto", and describe it. Raises Problem."""
    ports, problems = SerialPorts(), []
    for name in Finder(port, ports).names():
        try:
            with closing(Link(ports.open(name), Inline())) as link:
                greeting = Greeting(time.monotonic() * 1000, link, plan, 3, 0)
                while not (welcome := greeting.advance(time.monotonic() * 1000)):
                    time.sleep(0.01)
        except Problem as problem:
            problems.append(problem)
        else:
            return (
                f"Pico on {name}: protocol {VERSION}, pixels capped at {welcome.cap_ma} mA, "
                f"{welcome.report.closed.bit_count()} reeds closed, {welcome.runs}"
            )
    raise problems[0]
