"""What the companion can do, and what it may know."""

import json
import logging
import re
import socket
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.tables import CLASSIC
from tests.web.served import ServedBoard
from trouble_pi import web
from trouble_pi.testing import Table
from trouble_pi.web import addresses, history

READS = ("state", "kit", "games", "games/1", "games/1/replay", "standings", "pairings")


def test_the_state_is_the_scripts_snapshot(board):
    board.do("position red=T2 green=T8; dice 6; pop")
    served, shown = board.get("/api/state").json, board.table.state
    assert served | {"time_ms": 0} == shown | {"time_ms": 0}
    assert served["moves"][1] == {"from": "T2", "to": "T8", "bumps": ["T8"]}


def test_no_route_tells_a_roll_before_the_dome_does_nor_the_secret(board):
    board.do("position red=T2 green=T8")
    before = {path: board.get(f"/api/{path}").json for path in READS[1:]}
    board.do("press; wait 80; release; wait 300")
    stored = board.sim.journal.ask(lambda archive: archive.record(1)).result()
    assert stored.events[-1].die, "the roll is already on disk"
    assert {path: board.get(f"/api/{path}").json for path in READS[1:]} == before
    assert board.get("/api/state").json["die"] is None
    board.do("wait 400")
    assert board.get("/api/games/1").json["events"][-1]["die"] == stored.events[-1].die
    assert not any(stored.secret.hex() in board.get(f"/api/{path}").text for path in READS)


def test_a_new_game_waits_for_the_die_to_land(paired):
    paired.do("position red=T2 green=T8; dice 3; press; wait 80; release")
    with ThreadPoolExecutor() as pool:
        leaving = pool.submit(paired.post, "/api/leave")
        with pytest.raises(TimeoutError):
            leaving.result(0.3)
        paired.do("wait 720")
        assert leaving.result().status == 200
    assert "Red pops a 3." in paired.table.log
    assert paired.get("/api/state").json["phase"] == "setup"


def test_a_colour_joins_loses_a_peg_and_drops_out_and_the_replay_says_so(paired):
    paired.do("position red=T2 green=T8")
    for kind, colour in (("join", "Blue"), ("lost-peg", "blue"), ("drop-out", "green")):
        assert paired.post(f"/api/{kind}", {"colour": colour}).status == 200
    state = paired.get("/api/state").json
    assert (state["lost"], state["pegs"]["blue"], len(state["pegs"])) == (["blue"], ["BH"] * 3, 2)
    for _ in range(3):
        # A replay has what is stored, and each flush waits for the one before it.
        paired.sim.journal.ask(lambda _: None).result()
        paired.do("wait 100")
    moments = paired.get("/api/games/1/replay").json["moments"]
    assert [len(moment["pegs"]) for moment in moments] == [8, 12, 11, 7]
    assert moments[-1]["line"] == "Green drops out."


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ({"colour": "red"}, 409, "already playing"),
        ({"colour": "pink"}, 409, "pink"),
        ({}, 400, "colour"),
    ],
)
def test_a_join_that_cannot_be_is_refused_with_the_cause(paired, body, status, words):
    paired.do("position red=T2 green=T8")
    refusal = paired.post("/api/join", body)
    assert (refusal.status, words in refusal.json["error"]) == (status, True)


def test_undo_withdraws_the_move_until_the_next_pop(paired):
    paired.do("position red=T2 green=T20; dice 3 1; pop; move T2 T5")
    assert paired.post("/api/undo").status == 200
    paired.do("wait 700; expect die 3; expect cue restore T2; expect cue remove T5")
    paired.do("move T5 T2; move T2 T5; pop")
    refusal = paired.post("/api/undo")
    assert (refusal.status, "no move to undo" in refusal.json["error"]) == (409, True)


def test_a_new_edition_drops_the_house_rules_and_other_settings_stay(paired):
    paired.post("/api/settings", {"house_rules": {"finish": "easy"}, "first": "green"})
    paired.post("/api/settings", {"players": {"blue": "tips"}, "hints": True})
    assert str(paired.sim.view.rules) == "classic finish=easy"
    paired.post("/api/settings", {"edition": "warp"})
    settings = paired.sim.view.settings
    assert str(settings.rules) == "warp"
    assert (settings.first, settings.players[1], settings.hints) == (3, "tips", True)


def test_a_game_put_aside_can_be_resumed_and_a_finished_one_cannot(paired):
    paired.do("position red=T2 green=T20; dice 3; pop")
    paired.do("position red=T27,RF2,RF3,RF4 green=; dice 1; pop; move T27 RF1; expect phase over")
    assert paired.post("/api/games/1/resume").status == 200
    paired.do("wait 700; expect die 3; expect pegs red T2; expect pegs green T20")
    assert paired.post("/api/games/2/resume").status == 409
    paired.do("expect phase move")


def test_a_finished_game_is_replayed_with_chances_and_counted(serve, tmp_path):
    table = Table(data_dir=tmp_path, seed=0)("play")
    winner, pegs = table.state["places"][0], table.state["pegs"]
    table.sim.close()
    board = serve(ServedBoard, tmp_path)
    moments = board.get("/api/games/1/replay").json["moments"]
    assert [moment["line"] for moment in moments][-150:] == table.log[-150:]
    assert all(sum(moment["chances"].values()) == pytest.approx(1, abs=0.01) for moment in moments)
    assert moments[-1]["chances"][winner] == 1
    assert all(moments[-1]["pegs"][hole] == winner for hole in pegs[winner])
    assert board.get("/api/games/1").json["secret"] == table.state["secret"]
    rows = {row["name"].lower(): row for row in board.get("/api/standings").json["players"]}
    assert (rows[winner]["wins"], rows[winner]["expected_wins"]) == (1, 0.25)


def test_games_come_a_page_at_a_time_and_the_totals_take_in_every_page(board, monkeypatch):
    monkeypatch.setattr(history, "_TOTALS_PAGE", 5)
    for _ in range(12):
        board.do("leave; wait 500; pop; wait 500; pop")
    first, second = board.get("/api/games").json, board.get("/api/games?before=3").json
    assert [game["number"] for game in first["games"] + second["games"]] == [*range(12, 0, -1)]
    assert (first["more"], second["more"]) == (True, False)
    assert sum(sum(row["rolls"]) for row in board.get("/api/standings").json["players"]) == 12


def logged(caplog, pattern):
    for _ in range(2000):
        if found := re.search(pattern, caplog.text):
            return found
        time.sleep(0.01)
    raise AssertionError(f"{pattern} is not in the log: {caplog.text}")


def test_the_invitation_has_the_boards_address_its_name_and_a_qr_code(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Trouble.lan")
    monkeypatch.setattr(addresses, "_network_addresses", lambda: ["192.168.1.20"])
    words, *code = addresses.invitation(8080).splitlines()
    assert words.endswith("http://192.168.1.20:8080/ and http://trouble.local:8080/")
    assert len(code) > 12
    assert set("".join(code)) == set(" ▀▄█")


def test_the_address_is_logged_when_it_comes_and_whenever_it_changes(monkeypatch, caplog):
    moments = [[], [], ["192.168.1.20"], ["192.168.1.20"], ["10.41.0.1"]]
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(addresses, "_network_addresses", lambda: moments[0])
    stopping = SimpleNamespace(wait=lambda _: moments.pop(0) == ["10.41.0.1"])
    with caplog.at_level("INFO"):
        addresses.announce(8080, stopping)
    none, first, second = caplog.messages
    assert "no address" in none and "192.168.1.20:8080" in first and "10.41.0.1:8080" in second


def test_the_companion_starts_beside_a_board_and_stopping_ends_its_thread(make_table, caplog):
    with addresses.listen("127.0.0.1", 0) as spare:
        port = spare.getsockname()[1]
    caplog.set_level(logging.INFO)
    controller = make_table(config=replace(CLASSIC, companion_port=port)).sim.controller
    with mock.patch.object(web, "_EVERYWHERE", "127.0.0.1"):
        stop = web.start_companion(controller, "127.0.0.1")
        logged(caplog, rf"The companion is at .*\.local:{port}/\n█")
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/api/kit") as answer:
        assert json.load(answer)["simulator"] is False
    stop()
    assert "companion" not in [thread.name for thread in threading.enumerate()]
    assert controller.watchers == []


def test_a_taken_port_is_only_logged(make_table, caplog):
    with addresses.listen("127.0.0.1", 0) as taken:
        table = make_table(config=replace(CLASSIC, companion_port=taken.getsockname()[1]))
        stop = web.start_companion(table.sim.controller, "127.0.0.1")
        logged(caplog, "No companion: cannot listen on port .* Set companion.port")
    table("pop; expect phase roll-off")
    stop()


def test_the_settings_are_read_with_no_token_in_the_form_that_changes_them(board):
    board.do("rules quick goal=1 red.head_start=off; seat blue tips; set first green; set volume 7")
    read = board.get("/api/settings").json
    assert (read["volume"], read["first"], read["players"]["blue"]) == (7, "green", "tips")
    board.do("rules classic; seat blue person; set first none; set volume 50")
    assert board.pair().post("/api/settings", read).status == 200
    assert board.get("/api/settings").json == read
