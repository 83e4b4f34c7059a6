"""How many connections there may be, and dropping those that only take up a place."""

import asyncio
import json
import socket
import struct
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from aiohttp import web
from aiohttp.typedefs import Handler

from ..words import Message


class Limit(NamedTuple):
    """How many places there are, and how many of them one address may hold."""

    in_all: int
    each: int

    def met(self, holders: Sequence[str | None], address: str | None) -> int | None:
        """The figure that keeps `address` out, if one does. `holders` has one for each place."""
        if holders.count(address) >= self.each:
            return self.each
        return self.in_all if len(holders) >= self.in_all else None


LIMIT = Limit(in_all=128, each=32)
"""So that a flood cannot use up the files that the store needs. A browser opens six, and feeds."""
PATIENCE_S: float = 28
"""Short of the 30 that are promised, since aiohttp rounds its timers up to a whole second."""
_TURNED_AWAY_S = 5
_SEND_BUFFER = 64 * 1024
_FULL = (
    b"HTTP/1.1 503 Service Unavailable\r\nContent-Type: application/json\r\n"
    b"Connection: close\r\nRetry-After: 30\r\nContent-Length: %d\r\n\r\n%b"
)


def _is_open(transport: asyncio.Transport) -> bool:
    """A transport that has been closed keeps its socket until the peer has taken everything."""
    return bool(transport.get_extra_info("socket").fileno() >= 0)


def untaken(transport: asyncio.Transport) -> int:
    """How many bytes are waiting for the peer: here, and where it will say, in the kernel."""
    waiting = transport.get_write_buffer_size()
    if sys.platform == "linux" and _is_open(transport):
        import fcntl
        import termios

        with suppress(OSError):
            queued = fcntl.ioctl(transport.get_extra_info("socket"), termios.TIOCOUTQ, bytes(4))
            waiting += struct.unpack("i", queued)[0]
    return waiting


def drop(transport: asyncio.Transport) -> None:
    """With a reset, or the kernel would go on offering what it holds."""
    if _is_open(transport):
        with suppress(OSError):
            at_once = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
            transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, at_once
            )
        transport.abort()


@dataclass
class _Peer:
    address: str
    well_at: float
    has_asked: bool = False
    untaken: int = 0


def _admit(
    transport: asyncio.Transport, peer: _Peer, among: dict[asyncio.Transport, _Peer]
) -> bool:
    """Give it a place, if there is one for it once those that have closed are forgotten."""
    for closed in [one for one in among if not _is_open(one)]:
        del among[closed]
    if LIMIT.met([one.address for one in among.values()], peer.address):
        return False
    among[transport] = peer
    return True


class Connections:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._peers: dict[asyncio.Transport, _Peer] = {}
        self._turned_away: dict[asyncio.Transport, _Peer] = {}

    def door(self, handler: Callable[[], asyncio.Protocol]) -> asyncio.Protocol:
        """For a new connection, which goes to a `handler` if there is room."""
        return _Door(lambda transport: self._arrive(transport, handler))

    def _arrive(
        self, transport: asyncio.Transport, handler: Callable[[], asyncio.Protocol]
    ) -> None:
        peer = _Peer(transport.get_extra_info("peername")[0], self._now())
        if not _admit(transport, peer, self._peers):
            self._turn_away(transport, peer)
            return
        # Left to itself, the kernel would hold megabytes for each peer that does not read.
        with suppress(OSError):
            transport.get_extra_info("socket").setsockopt(
                socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER
            )
        transport.set_protocol(protocol := handler())
        protocol.connection_made(transport)

    def _turn_away(self, transport: asyncio.Transport, peer: _Peer) -> None:
        """It stays open a while, since closing on an unread request resets the answer away."""
        body = json.dumps({"error": str(Message("page.refusal.full"))}).encode()
        transport.write(_FULL % (len(body), body))
        with suppress(OSError):
            transport.write_eof()
        if not _admit(transport, peer, self._turned_away):
            transport.close()

    @web.middleware
    async def note_request(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """From then on, aiohttp's keep-alive timer limits the wait for each further request."""
        if request.transport in self._peers:
            self._peers[request.transport].has_asked = True
        return await handler(request)

    def sweep(self) -> None:
        """Call often. Drops whoever has made no request, or takes nothing of what is sent."""
        now = self._now()
        for transport, peer in self._peers.items():
            before, peer.untaken = peer.untaken, untaken(transport)
            if peer.has_asked and (not before or peer.untaken < before):
                peer.well_at = now
            elif now >= peer.well_at + PATIENCE_S:
                drop(transport)
        for transport, peer in self._turned_away.items():
            if now >= peer.well_at + _TURNED_AWAY_S:
                transport.close()

    def drop_all(self) -> None:
        for transport in (*self._peers, *self._turned_away):
            if _is_open(transport):
                transport.abort()


class _Door(asyncio.Protocol):
    """Whoever is left with this protocol is read and ignored."""

    def __init__(self, arrive: Callable[[asyncio.Transport], None]) -> None:
        self._arrive = arrive

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._arrive(transport)
