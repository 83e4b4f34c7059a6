import asyncio

import aiohttp
import pytest

from tests.tables import configured
from tests.web.served import ServedBoard, digit_on_dome
from trouble_pi.service.remembered import PAIRINGS_LIMIT
from trouble_pi.web.pairing import CODE_S, TRIES, Codes
from trouble_pi.web.refusals import Refusal


def refused(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return caught.value.status


def test_the_code_on_the_dome_pairs_once(board):
    code = board.read_code()
    board.token = board.post("/api/pairings", {"code": " ".join(code)}).json["token"]
    assert board.post("/api/settings", {"mute": True}).status == 200
    assert board.post("/api/pairings", {"code": code}).status == 409
    board.do("wait 1500")
    assert digit_on_dome(board.sim.electronics.pixels) is None


def test_watchers_cannot_read_the_code_off_their_own_page(board):
    board.post("/api/pairing-code")
    board.do("wait 400")
    assert digit_on_dome(board.sim.electronics.pixels)
    state = board.get("/api/state").json
    assert not any(map(any, [*state["dome_pixels"], *state["pixels"].values()]))

    async def first_frame():
        async with aiohttp.ClientSession() as client:
            async for message in await client.ws_connect(f"{board.url}/api/live"):
                if message.type == aiohttp.WSMsgType.BINARY:
                    return message.data
        return None

    assert asyncio.run(first_frame())[:291] == bytes(291)


def test_five_wrong_codes_lock_pairing_and_take_the_code_off_the_dome(board):
    code = board.read_code()
    answers = [board.post("/api/pairings", {"code": "x"}).status for _ in range(TRIES)]
    assert answers == [403, 403, 403, 403, 429]
    assert board.post("/api/pairings", {"code": code}).status == 429
    assert board.post("/api/pairing-code").status == 429
    board.do("wait 2200")
    assert digit_on_dome(board.sim.electronics.pixels) is None


def test_each_lock_lasts_twice_as_long_as_the_last():
    codes, now = Codes(), 0
    for lock_s in (60, 120, 240):
        codes.ask(now)
        assert [refused(codes.answer, now, "x") for _ in range(TRIES)][-1] == 429
        assert refused(codes.ask, now + lock_s - 1) == 429
        now += lock_s


def test_asking_for_a_new_code_gives_no_new_tries():
    codes = Codes()
    codes.ask(0)
    for _ in range(TRIES - 1):
        refused(codes.answer, 0, "x")
    codes.ask(CODE_S)
    assert refused(codes.answer, CODE_S, "x") == 429


def test_a_code_lapses_and_unanswered_codes_cannot_cover_the_die_for_ever():
    codes = Codes()
    for shown in range(TRIES):
        codes.ask(shown * CODE_S)
        code = codes.current(shown * CODE_S)
        assert refused(codes.answer, (shown + 1) * CODE_S, code) == 409
    assert refused(codes.ask, TRIES * CODE_S) == 429


def test_a_revoked_device_can_change_nothing(paired):
    lost = paired.token
    pairings = paired.pair().get("/api/pairings").json["pairings"]
    assert [one["own"] for one in pairings] == [False, True]
    assert paired.ask("DELETE", f"/api/pairings/{pairings[0]['id']}").status == 200
    assert paired.post("/api/settings", {}).status == 200
    paired.token = lost
    assert paired.post("/api/settings", {}).status == 401
    assert paired.get("/api/pairings").json == {"paired": False, "pairings": []}


def test_pairings_and_settings_last_over_a_restart_and_no_token_is_stored(serve, tmp_path):
    first = serve(ServedBoard, tmp_path).pair()
    first.post("/api/settings", {"names": {"red": "Zoë"}, "edition": "Hasbro", "brightness": 35})
    first.stop()
    assert not any(first.token.encode() in file.read_bytes() for file in tmp_path.iterdir())
    second = serve(ServedBoard, tmp_path)
    second.token = first.token
    assert second.get("/api/pairings").json["paired"]
    settings = second.sim.view.settings
    assert (settings.names[0], settings.edition, settings.brightness) == ("Zoë", "hasbro", 35)


def test_past_the_limit_the_oldest_pairing_goes(serve, tmp_path):
    board = serve(ServedBoard, tmp_path).pair()
    oldest = board.token
    for _ in range(PAIRINGS_LIMIT):
        board.pair()
    board.do("wait 1")
    assert board.sim.controller.warning is None
    assert len(board.get("/api/pairings").json["pairings"]) == PAIRINGS_LIMIT
    board.token = oldest
    assert not board.get("/api/pairings").json["paired"]


def test_a_die_with_no_numerals_pairs_by_six_rolls(serve):
    board = serve(ServedBoard, config=configured(board="starter"))
    assert board.post("/api/pairing-code").json["digits"] == 6
    code = ""
    for ms in (400, *[1100] * 5):
        board.do(f"wait {ms}")
        code += str(sum(map(bool, board.sim.electronics.pixels[3 * 16 + 2 :: 3])))
    assert board.post("/api/pairings", {"code": code}).status == 200
