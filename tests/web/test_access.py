"""Who gets in, and what is refused."""

import json
import socket

import aiohttp
import pytest

from tests.tables import configured
from tests.web.served import ServedBoard, over_websockets
from trouble_pi.web import addresses, feed
from trouble_pi.web.refusals import BODY_LIMIT

COMMANDS = ("settings", "undo", "drop-out", "join", "lost-peg", "leave", "games/1/resume")


@pytest.mark.parametrize(
    ("host", "own"),
    [
        ("localhost:8080", True),
        ("[::1]:8080", True),
        ("192.168.1.20:8080", True),
        ("trouble", True),
        ("Trouble.local.:8080", True),
        ("trouble-2.local", True),
        ("trouble.lan", True),
        ("192.168.1.21:8080", False),
        ("trouble.example", False),
        ("trouble.local.example", False),
        ("localhost.example", False),
        ("other.local", False),
        ("", False),
    ],
)
def test_only_the_boards_own_names_and_addresses_count(monkeypatch, host, own):
    monkeypatch.setattr(socket, "gethostname", lambda: "trouble")
    assert addresses.is_own(host, reached_at="192.168.1.20") == own


def test_a_foreign_host_or_origin_is_refused_on_every_kind_of_route(paired):
    for headers in (
        {"Host": "board.example"},
        {"Origin": "http://board.example"},
        {"Origin": "null"},
    ):
        for path in ("/", "/static/main.js", "/api/state", "/api/games"):
            assert paired.get(path, **headers).status == 403
        assert paired.post("/api/settings", {"mute": True}, **headers).status == 403
    assert not paired.sim.view.settings.mute
    assert paired.get("/api/state", Origin=paired.url).status == 200


def test_the_websocket_refuses_a_foreign_host_or_origin(board):
    async def job(connect):
        for headers in ({"Host": "board.example"}, {"Origin": "http://127.0.0.1:1"}):
            with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
                await connect(headers=headers)
        return await (await connect(origin=board.url)).receive_json()

    assert over_websockets(board, job)["state"]["phase"] == "setup"


def test_anyone_may_watch_but_every_change_needs_pairing(board):
    assert board.get("/api/state").json["phase"] == "setup"
    for command in COMMANDS:
        assert board.post(f"/api/{command}", {}).status == 401
        assert board.post(f"/api/{command}", {}, Authorization="Bearer é").status == 401
    assert board.ask("DELETE", "/api/pairings/0").status == 401


def test_a_real_board_has_no_bench_even_for_the_paired(paired):
    for path in ("", *(f"/{command}" for command in COMMANDS)):
        assert paired.post(f"/api/bench{path}", {"do": ["dice 6"]}).status == 404
    assert {paired.get(f"/api/bench/{path}").status for path in ("script", "live")} == {404}


def test_only_the_shipped_files_are_served_and_they_may_load_nothing_else(board):
    assert board.get("/static/../server.py").status == 404
    script = board.get("/static/main.js")
    assert script.headers["Content-Type"].startswith("text/javascript")
    assert "default-src 'self'" in script.headers["Content-Security-Policy"]


def test_bad_settings_are_refused_with_a_reason_and_change_nothing(paired):
    before = paired.sim.view.settings
    for body, status, reason in [
        (b"", 400, "not the JSON expected"),
        (b"\xff{", 400, "not the JSON expected"),
        (b"[" * 5000, 400, "not the JSON expected"),
        (b" " * (BODY_LIMIT + 1), 413, "8192 bytes"),
        ({"pitch": 3}, 400, "unknown field `pitch`"),
        ({"language": "tlh"}, 400, "language must be one of"),
        ({"brightness": "high"}, 400, "Expected `int`"),
        ({"brightness": 0, "mute": True}, 400, "from 1 to 100"),
        ({"edition": "chess"}, 400, "not an edition"),
        ({"house_rules": {"finish": "soon"}}, 400, "exact or easy or any"),
        ({"first": "pink"}, 400, "not a colour"),
        ({"players": {"red": "cat"}}, 400, "each seat must be"),
        ({"names": {"red": "x" * 25}}, 400, "at most 24"),
        ({"names": {"red": "a\nb"}}, 400, "line breaks"),
    ]:
        answer = paired.post("/api/settings", body)
        assert (answer.status, reason in answer.json["error"]) == (status, True), answer.text
    assert paired.sim.view.settings is before


def test_a_game_number_that_is_no_number_or_no_game_is_refused(board):
    assert board.get("/api/games/7").status == 404
    for path in ("/api/games/-1", f"/api/games/{'9' * 30}/replay", "/api/games?before=x"):
        assert board.get(path).status == 400


def test_a_page_past_the_limit_is_told_why_and_gets_in_when_one_leaves(board):
    async def job(connect):
        pages = [await connect() for _ in range(feed.CLIENT_LIMIT.each)]
        refusal = await (await connect()).receive()
        await pages[0].close()
        return refusal, await (await connect()).receive_json()

    refusal, admitted = over_websockets(board, job)
    assert (refusal.data, "12 pages" in refusal.extra) == (1013, True)
    assert admitted["type"] == "table"


def test_a_message_past_the_limit_closes_the_websocket(board):
    async def job(connect):
        page = await connect()
        await page.send_str("x" * (feed.MESSAGE_LIMIT + 1))
        async for _ in page:
            pass
        return page.close_code

    assert over_websockets(board, job) == aiohttp.WSCloseCode.MESSAGE_TOO_BIG


def test_a_configured_name_is_let_in_and_the_refusal_of_another_says_how(serve):
    board = serve(ServedBoard, config=configured('companion.names = ["trouble.attlocal.net"]'))
    own = "Trouble.attlocal.net.:8080"
    assert board.get("/api/state", Host=own, Origin=f"http://{own}").status == 200
    assert board.get("/api/state", Host=own, Origin=board.url).status == 403
    assert board.get("/api/state", Host="a.trouble.attlocal.net").status == 403
    said = board.get("/api/state", Host="trouble.speedport.ip:8080").json["error"]
    assert 'names = ["trouble.speedport.ip"] under [companion]' in said and board.url in said


def test_a_browser_is_refused_with_a_page_that_repeats_only_a_real_name(board):
    page = board.get("/", Host="trouble.speedport.ip:8080", Accept="text/html,*/*")
    assert (page.status, page.headers["Content-Type"]) == (403, "text/html; charset=utf-8")
    assert f'href="{board.url}/"' in page.text and "trouble.speedport.ip&quot;]" in page.text
    assert "marquee" not in board.get("/", Host="<marquee>", Accept="text/html").text


def test_a_page_that_stops_reading_holds_up_neither_the_board_nor_other_pages(board):
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", board.port))
        stalled.sendall(
            b"GET /api/live HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n"
            b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        assert b" 101 " in stalled.recv(64)

        async def job(connect):
            page = await connect()
            board.do("position red=T1 green=; dice 2; pop; move T1 T3")
            async for message in page:
                if isinstance(message.data, str) and "T1 to T3" in message.data:
                    return json.loads(message.data)["lines"][-1]["text"]
            return None

        assert over_websockets(board, job) == "Red moves a peg (T1 to T3)."
