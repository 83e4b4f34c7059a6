"""Peers that only take up a place. The server's patience runs on a clock that the test moves."""

import http.client
import socket
import sys
import threading
from contextlib import ExitStack, closing, suppress

import pytest
from aiohttp import web

from tests.web.pages import eventually
from tests.web.served import ServedBoard
from trouble_pi.web import connections, feed, history, server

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

        monkeypatch.setattr(connections, "LIMIT", connections.Limit(1, 1))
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

    eventually(lambda: is_closed(second))
    assert not is_closed(first)
    place.wait(10)
    eventually(lambda: is_closed(first))


@pytest.fixture
def call():
    with ExitStack() as stack:

        def connect(board, sending=GET):
            link = socket.create_connection(("127.0.0.1", board.port), 20, (board.caller, 0))
            stack.enter_context(link).sendall(sending)
            return link

        yield connect


def status(link):
    return int(link.recv(12, socket.MSG_WAITALL)[-3:])


def test_one_device_cannot_take_every_place_but_four_can(board, call):
    flooder, other = board.called_from(2), board.called_from(3)
    assert [status(call(flooder)) for _ in range(40)] == [200] * 32 + [503] * 8
    assert status(call(other)) == 200
    rest = [status(call(board.called_from(n))) for n in (3, 4, 5, 6) for _ in range(32)]
    assert rest.count(200) == 128 - 33


def test_a_device_that_is_turned_away_often_leaves_room_to_tell_another_why(
    board, call, monkeypatch
):
    monkeypatch.setattr(connections, "LIMIT", connections.Limit(in_all=2, each=1))
    monkeypatch.setattr(connections, "_TURNED_AWAY_S", 1000)
    assert [status(call(board.called_from(n))) for n in (2, 3)] == [200, 200]
    assert {status(call(board.called_from(2), b"")) for _ in range(5)} == {503}
    assert board.post("/api/undo", bytes(2_000_000)).status == 503


def test_a_browser_with_a_dozen_tabs_fits_and_leaves_feeds_for_the_rest(board, call):
    def joins(device):
        """The first byte of a message tells a table from a close."""
        with call(device, JOIN).makefile("rb") as reader:
            while reader.readline().strip():
                pass
            return reader.read(1) == b"\x81"

    laptop = board.called_from(2)
    assert [status(call(laptop)) for _ in range(6)] == [200] * 6
    assert [joins(laptop) for _ in range(13)] == [True] * 12 + [False]
    assert sum(joins(board.called_from(n)) for n in (3, 4) for _ in range(12)) == 32 - 12


def test_one_devices_requests_for_history_leave_room_for_anothers(board, call, monkeypatch):
    asking, go_on, begun = GET.replace(b"companion", b"api/standings"), threading.Event(), []
    monkeypatch.setattr(history, "standings", lambda _: go_on.wait(20))
    met = connections.Limit.met

    def noting(limit, *given):
        begun.extend([limit] if limit is history.WAITING_LIMIT else [])
        return met(limit, *given)

    monkeypatch.setattr(connections.Limit, "met", noting)
    links = [call(board.called_from(2), asking) for _ in range(32)]
    eventually(lambda: len(begun) == 32)
    other = call(board.called_from(3), asking)
    eventually(lambda: len(begun) == 33)
    go_on.set()
    assert sorted(map(status, links)) == [200] * 8 + [503] * 24
    assert status(other) == 200
