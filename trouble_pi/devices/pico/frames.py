"""Sending frames a line at a time, since the Pico's input buffer has room for only one."""

from binascii import b2a_base64
from math import inf

from .ports import Link
from .settings import LINE_PIXELS
from .wire import line

_REFRESH_MS = 500
_ACK_POLL_MS = 2
_NUDGE_MS = 12
_PING_MS = 60
_LONGEST_PING_MS = 500


class Frames:
    def __init__(self, link: Link, pixel_order: str) -> None:
        self._link = link
        self._parts = ["RGB".index(letter) for letter in pixel_order[:3]]
        self._number = 0
        self._sent: tuple[bytes, int] | None = None
        self._unsent: list[tuple[str, int, str]] = []
        """The rest of that frame's lines."""
        self._sent_at = -inf
        self._nudge_due = inf
        self._patience: float | None = None
        """How long to wait for the acknowledgement, while one is owed."""

    def hear(self, lines: list[list[str]]) -> None:
        if ["ack", str(self._number)] in lines:
            self._patience = None

    def offer(self, now: float, chain: bytes, tone: int) -> float:
        """Send it if there is room. Returns when to hear the Pico and offer it again."""
        new = bool(self._unsent) or (chain, tone) != self._sent
        if self._patience is None:
            # An unchanged frame tells the Pico that the host lives, and heals an upset pixel.
            if not new and now < self._sent_at + _REFRESH_MS:
                return inf
            if not self._unsent:
                self._sent, self._unsent = (chain, tone), self._lines(chain, tone)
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
        self._link.send(b"\n" * (verb == "ping") + line(verb, self._number, *fields))

    def _lines(self, chain: bytes, tone: int) -> list[tuple[str, int, str]]:
        levels = bytearray(len(chain))
        for place, part in enumerate(self._parts):
            levels[place::3] = chain[part::3]
        size = 3 * LINE_PIXELS
        *fills, last = (
            b2a_base64(levels[at : at + size], newline=False).decode()
            for at in range(0, len(levels), size)
        )
        return [*(("fill", n, text) for n, text in enumerate(fills)), ("frame", tone, last)]
