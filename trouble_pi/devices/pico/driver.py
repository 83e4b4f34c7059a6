"""The driver: it finds the Pico, keeps the conversation going, and starts again when it fails."""

from binascii import b2a_base64
from collections.abc import Sequence
from concurrent.futures import Executor, Future
from math import inf
from select import select
from typing import NamedTuple

from ...common import workers
from ...common.errors import Problem
from ...words import Message
from .. import Devices, Reading, duty, next_tick, sleep
from ..hardware import Hardware
from .ports import Finder, Link, Port, Ports, SerialPorts
from .protocol import ContactReport, Greeting, LineReader, line
from .settings import Plan

_POLL_RATE = 120
_SLOW_POLL_RATE = 20
_SILENCE_MS = 600
_SEARCH_MS = 1000

_LINE_PIXELS = 97
_REFRESH_MS = 500
_ACK_POLL_MS = 2
_NUDGE_MS = 12
_PING_MS = 60
_LONGEST_PING_MS = 500

_TICKS = 1 << 30
_DRIFT = 0.0005
_ASK_AGAIN_MS = 25
_CONFIRMING_MS = 6


class FrameSender:
    """Sends the newest frame, one acknowledged line at a time."""

    def __init__(self, link: Link, pixel_order: str) -> None:
        self._link = link
        self._parts = ["RGB".index(letter) for letter in pixel_order[:3]]
        self._number = 0
        self._sent: tuple[bytes, int] | None = None
        self._unsent: list[tuple[str, int, str]] = []
        """The rest of that frame's lines."""
        self._sent_at = -inf
        self._nudge_due = inf
        self._volume, self._volume_due = 0, -inf
        self._patience: float | None = None
        """How long to wait for the acknowledgement, while one is owed."""

    def hear(self, lines: list[list[str]]) -> None:
        if ["ack", str(self._number)] in lines:
            self._patience = None

    def offer(self, now: float, chain: bytes, tone: int, volume: int) -> float:
        """Send it if there is room. Returns when to hear the Pico and offer it again."""
        new = bool(self._unsent) or (chain, tone) != self._sent
        if self._patience is None:
            # An unchanged frame tells the Pico that the host lives, and heals an upset pixel.
            if not new and now < self._sent_at + _REFRESH_MS:
                return inf
            if not self._unsent:
                self._sent, self._unsent = (chain, tone), self._lines(chain, tone)
                # It has no acknowledgement, so it is repeated now and then.
                if tone and (volume != self._volume or now >= self._volume_due):
                    self._volume, self._volume_due = volume, now + _REFRESH_MS
                    self._link.send(line("duty", round(duty(volume) * 0x10000)))
            self._patience, self._nudge_due = _PING_MS, now + _NUDGE_MS
            self._send(now, *self._unsent.pop(0))
            return now + _ACK_POLL_MS if self._unsent else self._nudge_due
        if now >= self._nudge_due:
            # If the frame lost its line end, the Pico is waiting for one and is not scanning.
            self._nudge_due = inf
            self._link.send(b"\n")
        if now >= self._sent_at + self._patience:
            # The frame may be lost, or only unread. The answer to a ping shows there is room.
            self._sent, self._patience = None, min(2 * self._patience, _LONGEST_PING_MS)
            self._unsent = []
            self._send(now, "ping")
        return now + _ACK_POLL_MS if new and self._patience == _PING_MS else self._nudge_due

    def _send(self, now: float, verb: str, *fields: object) -> None:
        self._number, self._sent_at = (self._number + 1) & 0xFFFF, now
        # A ping's own line end would be spent on finishing a frame that was cut short.
        start = b"\n" if verb == "ping" else b""
        self._link.send(start + line(verb, self._number, *fields))

    def _lines(self, chain: bytes, tone: int) -> list[tuple[str, int, str]]:
        levels = bytearray(len(chain))
        for place, part in enumerate(self._parts):
            levels[place::3] = chain[part::3]
        size = 3 * _LINE_PIXELS
        *fills, last = (
            b2a_base64(levels[at : at + size], newline=False).decode()
            for at in range(0, len(levels), size)
        )
        return [*(("fill", n, text) for n, text in enumerate(fills)), ("frame", tone, last)]


class ReportFollower:
    """Puts the Pico's reports in order, and on the host's clock."""

    def __init__(self, now: float, link: Link, first: ContactReport, plan: Plan) -> None:
        self._plan = plan
        self._link = link
        self._last = first
        self._last_at = now
        self._newest = 0
        """How many changes the Pico is known to be ahead."""
        self._asked = -inf
        self.heard = now
        """When the host last knew that it had missed nothing."""
        self.confirming = False
        """Whether the Pico has just said that it is looking twice at a change."""
        self._confirmed_by = -inf

    def take(self, now: float, lines: list[list[str]]) -> list[Reading]:
        changes = []
        for verb, *fields in lines:
            if verb in ("unsure", "change"):
                self._confirmed_by = now + _CONFIRMING_MS if verb == "unsure" else -inf
            state = verb in ("change", "state") and ContactReport.parse(fields, self._plan)
            if not state:
                continue
            ahead = (state.sequence - self._last.sequence) & 0xFFFF
            if ahead == (1 if verb == "change" else 0):
                self._follow(state)
                self.heard, self._newest = now, max(self._newest - ahead, 0)
                if ahead:
                    changes.append(Reading(self._last_at, state.closed, state.dome))
            elif ahead < 0x8000:
                self._newest = max(self._newest, ahead)
        self.confirming = now < self._confirmed_by
        if self._newest and now >= self._asked + _ASK_AGAIN_MS:
            self._asked = now
            self._link.send(line("again", self._last.sequence))
        # No report comes from the future, so each prompt one pulls the two clocks together.
        early = max(self._last_at - now, 0)
        self._last_at -= early
        return [change._replace(at=min(change.at - early, now)) for change in changes]

    def _follow(self, state: ContactReport) -> None:
        passed = (state.ticks - self._last.ticks + _TICKS // 2) % _TICKS - _TICKS // 2
        # Reckoning the Pico's clock a little fast keeps a slow crystal from falling behind.
        self._last, self._last_at = state, self._last_at + passed * (1 + _DRIFT)


class _Talk(NamedTuple):
    lines: LineReader
    reports: ReportFollower
    frames: FrameSender


class PicoDriver:
    def __init__(self, hardware: Hardware, current_ma: int, ports: Ports, worker: Executor) -> None:
        """`worker` does whatever can block. It is shut down on `close`."""
        self.devices = Devices(
            self, self, self, self.close, confirming=self._confirming, sleep=self._sleep
        )
        self.due = -inf
        self.problem: Message | None = None
        self._plan = hardware.pico
        self._order = hardware.strip.order
        self._current_ma = current_ma
        self._finder = Finder(hardware.port, ports)
        self._worker = worker
        self._search_due = -inf
        self._opening: Future[Port] | None = None
        self._link: Link | None = None
        self._stage: Greeting | _Talk | None = None
        self._chain, self._hertz, self._volume = bytes(3 * self._plan.pixels), 0, 100
        self._woken_by_data = False

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        if now < self.due:
            return ()
        readings: list[Reading] = []
        try:
            if link := self._link or self._search(now):
                if isinstance(talk := self._stage, _Talk):
                    data = link.receive()
                    readings = self._listen(now, link, talk, talk.lines.feed(data) if data else [])
                else:
                    readings = self._greet(now, link)
        except Problem as problem:
            self._give_up(now, problem.args[0])
        slowly = (dimmed and not readings) or not (self._link or self._opening)
        self.due = next_tick(now, _SLOW_POLL_RATE if slowly or self._woken_by_data else _POLL_RATE)
        self._woken_by_data = False
        # A change is about to be drawn, and its frame should not queue behind a stale one.
        if not readings:
            self._offer(now)
        return readings

    def sound(self, hertz: int, volume: int = 100) -> None:
        """It goes with the next frame."""
        self._hertz, self._volume = hertz, volume

    def show(self, now: float, chain: bytes) -> None:
        self._chain = chain
        self._offer(now)

    def close(self) -> None:
        if self._opening and not self._opening.exception():
            self._link = Link(self._opening.result(), self._worker)
        if self._link:
            if isinstance(self._stage, _Talk):
                self._link.send(b"\n" + line("bye"))
            self._link.close()
        self._link = self._stage = self._opening = None
        self._worker.shutdown()

    def _confirming(self) -> bool:
        return isinstance(self._stage, _Talk) and self._stage.reports.confirming

    def _sleep(self, seconds: float, alarm: int) -> bool:
        port = self._link.descriptor if self._link and isinstance(self._stage, _Talk) else None
        self._woken_by_data = port is not None
        if port is None:
            return sleep(seconds, alarm)
        ready = select((alarm, port), (), (), seconds)[0]
        if port in ready:
            self.due = -inf
        return alarm in ready

    def _offer(self, now: float) -> None:
        if isinstance(self._stage, _Talk):
            due = self._stage.frames.offer(now, self._chain, self._hertz, self._volume)
            self.due = min(self.due, due)

    def _search(self, now: float) -> Link | None:
        if self._opening is None and now >= self._search_due:
            self._opening = self._worker.submit(self._finder.open)
        if self._opening and self._opening.done():
            opened, self._opening = self._opening, None
            self._link = Link(opened.result(), self._worker)
        return self._link

    def _greet(self, now: float, link: Link) -> list[Reading]:
        if not isinstance(greeting := self._stage, Greeting):
            greeting = Greeting(now, link, self._plan, len(self._order), self._current_ma)
            self._stage = greeting
        welcome = greeting.advance(now)
        if welcome is None:
            return []
        first, self.problem = welcome.report, None
        frames = FrameSender(link, self._order)
        self._stage = talk = _Talk(
            greeting.lines, ReportFollower(now, link, first, self._plan), frames
        )
        later = self._listen(now, link, talk, welcome.later)
        return [Reading(later[0].at if later else now, first.closed, first.dome), *later]

    def _listen(self, now: float, link: Link, talk: _Talk, lines: list[list[str]]) -> list[Reading]:
        hung_up = ["waiting"] in lines
        if hung_up:
            lines = lines[: lines.index(["waiting"])]
        readings = talk.reports.take(now, lines)
        talk.frames.hear(lines)
        if link.broken:
            self._give_up(now, Message("devices.pico.broken"))
        elif hung_up or now >= talk.reports.heard + _SILENCE_MS:
            self._stage = None
            self.problem = Message("devices.pico.interrupted")
        return readings

    def _give_up(self, now: float, why: Message) -> None:
        # A port that is kept open makes the Pico come back under another name.
        if self._link:
            if not self._link.broken:
                self._finder.pass_over()
            self._link.close()
        self._link = self._stage = None
        self._search_due = now + _SEARCH_MS
        self.problem = why


def open_pico(hardware: Hardware, current_ma: int) -> Devices:
    """A missing Pico is no failure here: the driver reports it, and keeps looking."""
    return PicoDriver(hardware, current_ma, SerialPorts(), workers.thread("pico")).devices
