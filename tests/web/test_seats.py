"""Invitations, and what their holders can and cannot do."""

import io
import zipfile
from copy import copy

import aiohttp

from tests.web.served import ServedBoard, over_websockets
from trouble_pi.testing import Table

TURN = "position red=T5 blue=T2,T9 turn=blue; dice 3 4"


def guest(host, colour, prefix="/api"):
    invited = copy(host)
    invited.token = host.post(f"{prefix}/invite", {"colour": colour}).json["token"]
    return invited


def table_on_the_feed(served):
    async def first_table(connect):
        async with connect() as feed:
            while True:
                message = await feed.receive()
                if message.type == aiohttp.WSMsgType.TEXT and message.json()["type"] == "table":
                    return message.json()

    return over_websockets(served, first_table)


def wish(phone, do):
    return phone.post("/api/seat", {"do": do, "stamp": table_on_the_feed(phone)["seat"]["stamp"]})


def test_only_a_paired_device_invites_and_only_for_a_colour_of_the_board(board):
    assert board.post("/api/invite", {"colour": "blue"}).status == 401
    assert "not a colour" in board.pair().post("/api/invite", {"colour": "pink"}).json["error"]
    answer = board.post("/api/invite", {"colour": "Blue"}).json
    assert answer["link"] == f"{board.url}/seat#{answer['token']}"
    assert board.get("/api/invitations").json == {"invited": ["blue"], "own": None}


def test_an_invitation_opens_nothing_else(paired):
    phone = guest(paired, "blue")
    changes = ("settings", "undo", "leave", "pause", "join", "invite", "uninvite", "delete-game")
    answers = [phone.post(f"/api/{path}", {"colour": "red"}) for path in changes]
    answers += [phone.get("/api/upkeep/backup"), phone.ask("DELETE", "/api/pairings/0")]
    assert {answer.status for answer in answers} == {401}


def test_it_plays_its_own_colour_and_a_pairing_plays_none(paired):
    red, blue = guest(paired, "red"), guest(paired, "blue")
    paired.do(TURN)
    assert [wish(one, "pop").status for one in (paired, red, blue)] == [401, 409, 200]
    assert wish(red, "pop").json["error"] == "Red must wait for their turn."


def test_nothing_that_the_phone_can_read_has_the_roll_until_it_shows(serve):
    def seen_while_rolling(die):
        host = serve(ServedBoard).pair()
        phone = guest(host, "blue")
        host.do(f"position red=T5 blue=T2,T9 turn=blue; dice {die}")
        seen = [wish(phone, "pop").text]
        host.do("wait 650")
        seen += [table_on_the_feed(phone), phone.get("/api/state").json]
        seen += [phone.get("/api/games/1").json["events"], wish(phone, "T9-T12").text]
        host.do("wait 100")
        assert table_on_the_feed(phone)["state"]["die"] == die
        return seen

    assert seen_while_rolling(3) == seen_while_rolling(6)


def test_a_request_that_is_sent_again_or_without_its_stamp_is_refused(paired):
    phone = guest(paired, "blue")
    paired.do("position red= blue=T27,BF2,BF3,BF4 turn=blue; dice 6 6")
    asked = {"do": "pop", "stamp": table_on_the_feed(phone)["seat"]["stamp"]}
    assert [phone.post("/api/seat", body).status for body in ({"do": "pop"}, asked)] == [400, 200]
    paired.do("wait 800; move T27 T5; expect turn blue")
    assert "too late" in phone.post("/api/seat", asked).json["error"]
    paired.do("expect phase pop")


def test_it_outlasts_a_restart_until_it_is_replaced_or_revoked(serve, tmp_path):
    host = serve(ServedBoard, tmp_path).pair()
    replaced, kept, revoked = (guest(host, colour) for colour in ("blue", "blue", "red"))
    for _ in range(2):
        assert host.post("/api/uninvite", {"colour": "red"}).json == {}
    with zipfile.ZipFile(io.BytesIO(host.backup())) as backup:
        assert b"invitations" not in backup.read("backup.json")
    host.do(TURN)
    host.stop()
    assert not any(kept.token.encode() in file.read_bytes() for file in tmp_path.iterdir())
    serve(ServedBoard, tmp_path, port=host.port).do("wait 500")
    assert [wish(one, "pop").status for one in (replaced, revoked, kept)] == [401, 401, 200]


def test_the_benchs_script_replays_what_a_phone_did(plain_sim):
    phone = guest(plain_sim, "blue", "/api/bench")
    plain_sim.do(TURN)
    wish(phone, "pop")
    plain_sim.do("wait 1000")
    wish(phone, "T9-T12")
    replayed = Table()
    replayed.run(plain_sim.get("/api/bench/script").text.splitlines())
    replayed("expect moves T9-T12").sim.close()
