"""Peers that only take up a place. The server's patience runs on a clock that the test moves."""

import http.client
import socket
import sys
from contextlib import ExitStack, closing, suppress

import pytest
from aiohttp import web

from tests.web.pages import eventually
from tests.web.served import ServedBoard
from trouble_pi.web import connections, feed, server

GET = b"GET /companion HTTP/1.1\r\nHost: localhost\r\n\r\n"
JOIN = (
    b"GET /api/live HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)
PING = b"\x89\xfd\0\0\0\0" + bytes(125)
LARGE = 1 << 20


class OnePlace:
    """A board with room for one connection."""

    def __init__(self, serve, monkeypatch, stack):
        self.now, self._sweeps, self._stack = 0, 0, stack
        peers, new_app = connections.Connections(self._clock), server.new_app
        self._peers = peers

        async def large(_):
            return web.Response(body=bytes(LARGE))

        def with_a_download(*given):
            (app := new_app(*given)).router.add_get("/large", large)
            return app

        monkeypatch.setattr(connections, "LIMIT", 1)
        monkeypatch.setattr(connections, "Connections", lambda _: peers)
        monkeypatch.setattr(server, "new_app", with_a_download)
        monkeypatch.setattr(server, "_POLL_S", 0.005)
        self.board = serve(ServedBoard)

    def _clock(self):
        self._sweeps += 1
        return self.now

    def connect(self, sending):
        link = self._stack.enter_context(socket.socket())
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        link.connect(("127.0.0.1", self.board.port))
        link.settimeout(0.3)
        with suppress(TimeoutError):
            link.sendall(sending)
        link.settimeout(20)
        eventually(lambda: self._peers._peers)
        return link

    def settle(self, link):
        """Until all that can be sent has been. The kernel may put off its answer for 200 ms."""
        link.recv(1, socket.MSG_PEEK)
        self.wait(0)
        seen = None
        while seen != (seen := [peer.untaken for peer in self._peers._peers.values()]):
            self.wait(0, sweeps=60 if any(seen) else 3)

    def wait(self, seconds, sweeps=3):
        self.now += seconds
        sweeps += self._sweeps
        eventually(lambda: self._sweeps > sweeps)

    @property
    def next_caller(self):
        return self.board.get("/api/kit").status


@pytest.fixture
def place(serve, monkeypatch):
    with ExitStack() as stack:
        yield OnePlace(serve, monkeypatch, stack)


@pytest.mark.parametrize(
    "sending",
    [b"", GET[:-4], GET.replace(b"companion", b"large"), GET * 200, JOIN + PING * 3000],
    ids=["silent", "half a request", "a download", "pipelined", "a full WebSocket"],
)
def test_a_peer_that_stalls_loses_its_place_within_30_seconds(place, sending):
    link = place.connect(sending)
    if b"\r\n\r\n" in sending:
        place.settle(link)
    place.wait(20)
    assert place.next_caller == 503
    place.wait(9)
    assert place.next_caller == 200


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells what it has not yet sent")
def test_asking_for_more_is_no_excuse_for_not_reading(place):
    link = place.connect(GET)
    place.settle(link)
    for _ in range(2):
        place.wait(10)
        link.sendall(GET)
    place.wait(9)
    assert place.next_caller == 200


def test_a_page_that_answers_no_ping_is_dropped_though_it_has_not_read(place, monkeypatch):
    monkeypatch.setattr(feed, "_HEARTBEAT_S", 0.2)
    place.connect(JOIN + PING * 1000)
    eventually(lambda: place.next_caller == 200)


def test_a_slow_download_is_left_to_finish(place):
    link, got = place.connect(b"GET /large HTTP/1.0\r\nHost: localhost\r\n\r\n"), b""
    with link.makefile("rb") as reader:
        while more := reader.read(LARGE // 6):
            got += more
            place.wait(20)
    assert len(got.partition(b"\r\n\r\n")[2]) == LARGE


def test_the_caller_past_the_limit_is_told_why_though_its_request_goes_unread(place):
    place.connect(b"")
    with closing(http.client.HTTPConnection("127.0.0.1", place.board.port, timeout=20)) as caller:
        caller.connect()
        place.wait(0)
        caller.request("POST", "/api/undo", bytes(200_000))
        answer = caller.getresponse()
        assert (answer.status, b"too many connections" in answer.read()) == (503, True)


def test_those_who_are_turned_away_cannot_stay_either(place):
    place.connect(b"")
    first, second = place.connect(b""), place.connect(b"")

    def is_closed(link):
        try:
            return not link.send(b" ")
        except ConnectionError:
            return True

    eventually(lambda: is_closed(first))
    assert not is_closed(second)
    place.wait(10)
    eventually(lambda: is_closed(second))
