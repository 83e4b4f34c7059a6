from bisect import bisect_left
from itertools import count, cycle

import aiohttp
import pytest

from tests.tables import configured, glyph
from tests.web.served import ServedBoard, homes_lit, over_websockets
from trouble_pi.service.remembered import PAIRINGS_LIMIT
from trouble_pi.store.schema import checksummed
from trouble_pi.web.pairing import CODE_S, TRIES, Codes
from trouble_pi.web.refusals import Refusal

HOUR_S, DAY_S = 3600, 24 * 3600
PHONE, GUESSER = "phone", "guesser"
OWN_PAGE = {"Trouble-Pi-Page": "1"}


def refused(action, *args):
    with pytest.raises(Refusal) as caught:
        action(*args)
    return caught.value.status


def shows_a_code(board):
    seen = []
    for _ in range(12):
        board.do("wait 300")
        seen += homes_lit(board.sim.board, board.sim.electronics.pixels)
    return bool(seen)


def test_the_code_on_the_board_pairs_once(board):
    code = board.read_code()
    board.token = board.post("/api/pairings", {"code": " ".join(code)}).json["token"]
    assert board.post("/api/settings", {"mute": True}).status == 200
    assert board.post("/api/pairings", {"code": code}).status == 409
    assert not shows_a_code(board)


def test_watchers_see_the_board_as_it_would_be_without_the_code(serve):
    board, twin = (
        serve(ServedBoard, config=configured("light.current_ma = 300")) for _ in range(2)
    )
    board.post("/api/pairing-code")
    for one in (board, twin):
        one.do("wait 3000")
    assert homes_lit(board.sim.board, board.sim.electronics.pixels)
    shown, plain = (one.get("/api/state").json for one in (board, twin))
    assert any(plain["pixels"]["RH1"])
    assert [shown[key] for key in ("pixels", "dome_pixels")] == [
        plain["pixels"],
        plain["dome_pixels"],
    ]

    async def first_frame(connect):
        async for message in await connect():
            if message.type == aiohttp.WSMsgType.BINARY:
                return message.data
        return None

    assert over_websockets(board, first_frame)[:291] == twin.sim.electronics.pixels


def test_five_wrong_codes_lock_that_device_and_leave_the_code_for_another(board):
    guesser, code = board.called_from(2), board.read_code()
    answers = [guesser.post("/api/pairings", {"code": "x"}) for _ in range(TRIES)]
    assert [answer.status for answer in answers] == [403, 403, 403, 403, 429]
    assert "tries left: 1" in answers[-2].text and "wait 1 min" in answers[-1].text
    assert guesser.post("/api/pairings", {"code": code}).status == 429
    assert guesser.post("/api/pairing-code").status == 429
    assert shows_a_code(board)
    assert board.post("/api/pairings", {"code": code}).status == 200


def guesses(codes, now, address):
    """How many wrong codes it gets in before it is locked."""
    for made in range(100):
        try:
            codes.ask(now, address)
        except Refusal:
            return made
        refused(codes.answer, now, address, "x")
    raise AssertionError("it is never locked")


def pairs(codes, now, address):
    codes.ask(now, address)
    codes.answer(now, address, codes.current(now))


def most_in_30_days(times):
    return max(bisect_left(times, at + 30 * DAY_S) - n for n, at in enumerate(times))


def test_each_lock_lasts_twice_as_long_as_the_last():
    codes, now = Codes(), 0
    for lock_s in (60, 120, 240):
        assert guesses(codes, now, PHONE) == TRIES
        assert guesses(codes, now + lock_s - 1, PHONE) == 0
        now += lock_s


def test_one_device_that_guesses_for_a_year_never_locks_another_out():
    codes, times = Codes(), []
    for now in (*range(0, DAY_S, 60), *range(DAY_S, 365 * DAY_S, HOUR_S)):
        times += [now] * guesses(codes, now, GUESSER)
        codes.ask(now, PHONE)
    assert most_in_30_days(times) == 80


def test_any_number_of_devices_get_five_guesses_a_day_in_the_long_run():
    codes, times, devices = Codes(), [], count()
    for now in range(0, 365 * DAY_S, HOUR_S):
        while (made := guesses(codes, now, next(devices))) and len(times) < 5000:
            times += [now] * made
    assert 140 <= most_in_30_days(times) <= 5 * 30
    assert len(codes._wrong) <= 5 * 30


def test_pairing_forgives_its_own_wrong_codes_and_nobody_elses():
    codes = Codes()
    assert guesses(codes, 0, GUESSER) == TRIES
    for _ in range(50):
        codes.ask(1, PHONE)
        assert {refused(codes.answer, 1, PHONE, "x") for _ in range(TRIES - 1)} == {403}
        pairs(codes, 1, PHONE)
    assert guesses(codes, 1, GUESSER) == 0


def test_asking_for_a_new_code_gives_no_new_tries():
    codes = Codes()
    codes.ask(0, PHONE)
    for _ in range(TRIES - 1):
        refused(codes.answer, 0, PHONE, "x")
    assert guesses(codes, CODE_S, PHONE) == 1


def test_a_code_lapses_and_asking_for_codes_locks_nobody_out():
    codes = Codes()
    for shown in range(3 * TRIES):
        codes.ask(shown * CODE_S, PHONE)
        code = codes.current(shown * CODE_S)
        assert refused(codes.answer, (shown + 1) * CODE_S, PHONE, code) == 409


@pytest.mark.parametrize("place", [0, 40], ids=["before the flood", "after it"])
def test_a_flood_of_askers_cannot_cancel_the_code_that_another_is_reading(board, place):
    tickets = [board.post("/api/pairing-code").json["ticket"] for _ in range(41)]
    del tickets[place]
    for ticket in tickets:
        board.ask("DELETE", f"/api/pairing-code/{ticket}")
    assert shows_a_code(board)


def test_a_code_goes_when_everyone_who_asked_for_it_has_cancelled(board):
    first, second = (board.post("/api/pairing-code").json["ticket"] for _ in range(2))
    for ticket in (first, first, "guess"):
        assert board.ask("DELETE", f"/api/pairing-code/{ticket}").status == 200
    assert shows_a_code(board)
    board.ask("DELETE", f"/api/pairing-code/{second}")
    assert not shows_a_code(board)


def test_a_code_hides_no_roll_and_pops_hide_no_code(board):
    board.do("position red=T2 green=; dice 3; pop")
    board.post("/api/pairing-code")
    for _ in range(10):
        board.do("wait 500")
        pixels = board.sim.electronics.pixels
        assert {n for n in range(60, 85) if any(pixels[3 * n : 3 * n + 3])} == glyph("3")
    board.do("position red= green=; dice" + " 2" * 200)
    code = board.read_code(
        ask=False, meanwhile=cycle(["press; wait 80; release; wait 220", *["wait 300"] * 2])
    )
    assert board.sim.view.game.pops > 3
    assert board.post("/api/pairings", {"code": code}).status == 200


def test_a_code_can_be_read_while_every_peg_in_a_home_pulses(board):
    board.do("position blue= red= turn=blue; dice 6; pop")
    assert board.post("/api/pairings", {"code": board.read_code()}).status == 200


def test_the_cookie_is_renewed_and_counts_only_for_the_boards_own_pages(board):
    board.post("/api/pairing-code")
    given = board.post("/api/pairings", {"code": board.code}, **OWN_PAGE).headers["Set-Cookie"]
    cookie, *rules = given.split("; ")
    assert {"HttpOnly", "SameSite=Strict", f"Max-Age={400 * DAY_S}"} <= set(rules)
    assert board.get("/api/pairings", Cookie=cookie, **OWN_PAGE).headers["Set-Cookie"] == given
    assert board.get("/api/upkeep/log", Cookie=cookie).status == 401
    assert board.post("/api/settings", {}, Cookie=cookie).status == 401
    planted = f"{cookie.partition('=')[0]}=planted"
    among_others = {"Cookie": f'a={{"b": 1}}; {planted}; {cookie}; {planted}'} | OWN_PAGE
    assert board.post("/api/settings", {}, Authorization="Bearer old", **among_others).status == 200
    own = board.get("/api/pairings", **among_others).json["pairings"][0]["id"]
    assert board.ask("DELETE", f"/api/pairings/{own}", **among_others).status == 200
    assert board.post("/api/settings", {}, **among_others).status == 401


def test_devices_are_told_apart_by_name(board):
    for name in ("Mum’s phone", "", "", "Mum’s phone"):
        board.pair(name)
    listed = [one["device"] for one in board.get("/api/pairings").json["pairings"]]
    assert listed == ["Mum’s phone", "Device", "Device 2", "Mum’s phone 2"]
    assert board.post("/api/pairings", {"code": "1", "name": "x" * 25}).status == 400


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
        board.pair("📱" * 24)
    assert len(checksummed("kept", "pairings", board.sim.controller.pairings).encode()) < 3000
    board.do("wait 1")
    assert not board.sim.controller.warning
    assert len(board.get("/api/pairings").json["pairings"]) == PAIRINGS_LIMIT
    board.token = oldest
    assert not board.get("/api/pairings").json["paired"]


def test_a_board_with_two_colours_and_a_plain_die_pairs_by_a_longer_code(serve):
    board = serve(ServedBoard, config=configured(board="starter"))
    assert len(code := board.read_code()) == 13
    assert board.post("/api/pairings", {"code": code}).status == 200
