"""The firmware's loop, and its answers to the host."""

from binascii import a2b_base64
from sys import implementation
from time import ticks_add, ticks_diff, ticks_ms

from machine import WDT, reset

from .contacts import Contacts
from .outputs import DARK, Outputs
from .settings import BUILD, CAP_MA, SETTLE_US, TIMING_NS
from .wire import Wire

_VERSION = 2
_LINE_BYTES = 3 * 97
_LAST_LINE = (len(DARK) - 1) // _LINE_BYTES
_SCAN_MS = 2
_DEBOUNCE_MS = 3
_FRAME_HELD_MS = 8
# Out of step with a host that polls, which sets its clock by the reports that it reads soonest.
_STATE_MS = 102
_BLIND_MS = 50
_SILENCE_MS = 2000
_WATCHDOG_MS = 2000
_WAITING_STEP_MS = 125
_KEPT_CHANGES = 64
_RESENT_AT_ONCE = 8


def _about() -> str:
    chip = "rp2350" if "RP2350" in implementation._machine else "rp2040"
    major, minor = implementation.version[:2]
    return f"about {chip} {major} {minor} " + " ".join(map(str, TIMING_NS))


def _number(word: bytes, least: int, most: int) -> int:
    number = int(word.decode())
    if not least <= number <= most:
        raise ValueError
    return number


class Loop:
    def __init__(self) -> None:
        self._outputs = Outputs()
        self._contacts = Contacts()
        self._wire = Wire()
        self._watchdog: WDT | None = None
        self._linked = False
        self._asked = (0, 0)  # the host's bytes a pixel and current budget
        self._sequence = 0
        self._changes: list[str] = []
        self._levels = bytearray(DARK)
        self._frame: tuple[bytes, int] | None = None  # levels and a tone, yet to be shown
        self._unsure = self._unanswered = False
        self._scan_ms = _SCAN_MS
        self._waiting_step = 0
        self._scanned = self._stated = self._heard = self._framed = self._waiting_due = ticks_ms()

    def turn(self) -> int:
        """Do what is due. Returns the milliseconds until the next scan."""
        if self._watchdog:
            self._watchdog.feed()
        now = ticks_ms()
        if ticks_diff(now, self._scanned) >= self._scan_ms:
            self._scan(now)
        words = self._wire.receive(self._linked)
        if words:
            try:  # noqa: SIM105 (MicroPython has no contextlib)
                self._obey(words[0], words[1:], now)
            except ValueError:
                pass
        # A write would hold up the second look at a change, and then the frame that answers it.
        stale = self._unsure or self._unanswered
        if self._frame and (not stale or ticks_diff(now, self._framed) >= _FRAME_HELD_MS):
            self._outputs.show(*self._frame)
            self._frame = None
        if self._linked and ticks_diff(now, self._heard) >= _SILENCE_MS:
            self._hang_up()
        if self._linked and ticks_diff(now, self._stated) >= _STATE_MS:
            self._stated = now
            self._wire.send("state " + self._state(now))
        if self._waiting_due is not None and ticks_diff(now, self._waiting_due) >= 0:
            self._waiting_due = ticks_add(now, _WAITING_STEP_MS)
            self._waiting_step += 1
            self._outputs.show_waiting(self._waiting_step)
        return max(self._scan_ms - ticks_diff(ticks_ms(), self._scanned), 0)

    def rest(self, ms: int) -> None:
        self._wire.wait(ms)

    def stop(self) -> None:
        self._outputs.show(DARK, 0)
        # The watchdog cannot be stopped, and would bite in the middle of an upload.
        if self._watchdog:
            reset()

    def _scan(self, now: int) -> None:
        if ticks_diff(now, self._scanned) > _BLIND_MS:
            # A whole lift could have come and gone, so the host must look afresh. This extra
            # scan gets the debouncing done before it does.
            if self._linked:
                self._hang_up()
            self._look(now)
        self._scanned = now
        self._look(now)
        was_unsure, self._unsure = self._unsure, self._contacts.unsure()
        self._scan_ms = _DEBOUNCE_MS if self._unsure else _SCAN_MS
        if self._linked and self._unsure and not was_unsure:
            self._wire.send("unsure")

    def _look(self, now: int) -> None:
        if self._contacts.changed():
            self._sequence = (self._sequence + 1) & 0xFFFF
            self._changes.append("change " + self._state(now))
            if len(self._changes) > _KEPT_CHANGES:
                self._changes.pop(0)
            if self._linked:
                self._wire.send(self._changes[-1])
                self._unanswered = True

    def _state(self, now: int) -> str:
        return f"{self._sequence} {now} {self._contacts.hex()}"

    def _hang_up(self) -> None:
        self._linked = False
        self._wire.send("waiting")

    def _obey(self, verb: bytes, fields: list[bytes], now: int) -> None:
        """Raises ValueError, having done nothing, if a field is missing or out of range."""
        if verb == b"hello":
            self._greet(fields, now)
        elif not self._linked:
            # Answering anything at all could set up an endless exchange with a port that echoes.
            if verb in (b"frame", b"fill", b"ping", b"again"):
                self._hang_up()
        elif verb == b"frame":
            self._show(fields, now)
        elif verb == b"fill":
            number, line, text = fields
            self._fill(number, _number(line, 0, _LAST_LINE - 1), text, now)
        elif verb == b"duty":
            (duty,) = fields
            self._outputs.duty = _number(duty, 0, 0x8000)
        elif verb == b"ping":
            (number,) = fields
            self._acknowledge(number, now)
        elif verb == b"again":
            (last,) = fields
            missed = (self._sequence - _number(last, 0, 0xFFFF)) & 0xFFFF
            if 0 < missed <= len(self._changes):
                for change in self._changes[-missed:][:_RESENT_AT_ONCE]:
                    self._wire.send(change)
        elif verb == b"bye":
            self._linked, self._waiting_due, self._frame = False, None, None
            self._outputs.show(DARK, 0)

    def _greet(self, fields: list[bytes], now: int) -> None:
        version, nonce = fields[:2]
        answer = f"pico {_VERSION} {_number(nonce, 0, 0xFFFFFF)}"
        lines = []
        if _number(version, 0, 0xFFFF) == _VERSION:
            pixel_bytes, budget_ma, settle_us = fields[2:]
            asked = _number(pixel_bytes, 3, 4), _number(budget_ma, 0, 100_000)
            self._contacts.settle_us = max(_number(settle_us, 0, 500), SETTLE_US)
            self._asked, self._linked, self._heard, self._stated = asked, True, now, now
            self._watchdog = self._watchdog or WDT(timeout=_WATCHDOG_MS)
            answer += f" {CAP_MA} {self._state(now)} {BUILD}"
            lines.append(_about())
        lines.append(answer)
        # The line end finishes whatever a reset or the REPL left half said.
        self._wire.end_line()
        for text in lines:
            self._wire.send(text)

    def _acknowledge(self, number: bytes, now: int) -> None:
        self._wire.send(f"ack {_number(number, 0, 0xFFFF)}")
        self._heard = now

    def _fill(self, number: bytes, line: int, text: bytes, now: int) -> None:
        levels, at = a2b_base64(text), line * _LINE_BYTES
        if len(levels) != min(_LINE_BYTES, len(DARK) - at):
            raise ValueError
        self._acknowledge(number, now)
        self._levels[at : at + len(levels)] = levels

    def _show(self, fields: list[bytes], now: int) -> None:
        number, hertz, text = fields
        tone = _number(hertz, 0, 20_000)
        if 0 < tone < 20:
            raise ValueError
        self._fill(number, _LAST_LINE, text, now)
        self._waiting_due = ticks_add(now, _SILENCE_MS)
        self._outputs.pixel_bytes, self._outputs.budget_ma = self._asked
        if not self._frame:
            self._framed = now
        self._frame = bytes(self._levels), tone
        if not (self._unsure or self._unanswered):
            # Nothing can be seen during the write, so look just before it.
            self._scan(ticks_ms())
        self._unanswered = False


def run() -> None:
    loop = Loop()
    try:
        while True:
            loop.rest(loop.turn())
    finally:
        loop.stop()
