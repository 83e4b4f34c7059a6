"""Looking after the board over HTTP."""

import errno
import http.client
import logging
import shutil
import socket
from contextlib import closing

import pytest

from tests.web.pages import eventually
from tests.web.served import ServedBoard, ServedSimulator
from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.devices.pico import protocol
from trouble_pi.store import backup, database, folders
from trouble_pi.store.archive import Archive
from trouble_pi.system import service
from trouble_pi.web import addresses, upkeep

TWO_GAMES = "position red=T2 green=T20; position red=T3 blue=T9"
READS = ("", "/doctor", "/log", "/backup", "/backup.json")
CHANGES = ("/check", "/restore", "/restart", "/shut-down")


@pytest.fixture
def kept(serve, tmp_path):
    """A paired simulator with a game put aside, and another in play."""
    sim = serve(ServedSimulator, tmp_path / "games", "ideal")
    sim.do(TWO_GAMES)
    return sim.pair()


def numbers(served):
    return [game["number"] for game in served.get("/api/games").json["games"]]


def findings(served):
    return {one["topic"]: one for one in served.get("/api/upkeep/doctor").json["findings"]}


def begin_upload(served, length):
    link = http.client.HTTPConnection("127.0.0.1", served.port, timeout=20)
    link.putrequest("POST", "/api/upkeep/check")
    link.putheader("Authorization", f"Bearer {served.token}")
    link.putheader(*(("Content-Length", length) if length else ("Transfer-Encoding", "chunked")))
    link.endheaders()
    return closing(link)


def test_nothing_of_upkeep_can_be_read_or_done_without_pairing(board):
    assert {board.get(f"/api/upkeep{path}").status for path in READS} == {401}
    assert {board.post(f"/api/upkeep{path}", {}).status for path in CHANGES} == {401}
    assert board.post("/api/delete-game", {"game": ""}).status == 401


def test_an_upload_is_refused_before_it_is_read_if_unpaired_or_too_large(board):
    with begin_upload(board, 1000) as link:
        assert link.getresponse().status == 401
    with begin_upload(board.pair(), backup.SIZE_LIMIT + 1) as link:
        answer = link.getresponse()
        assert (answer.status, b"at most 44 MiB" in answer.read()) == (413, True)


def test_an_upload_of_no_stated_length_meets_the_same_limit(paired, monkeypatch):
    monkeypatch.setattr(backup, "SIZE_LIMIT", 0x5000)
    with begin_upload(paired, None) as link:
        link.send(b"5001\r\n" + bytes(0x5001))
        assert link.getresponse().status == 413


def test_an_upload_that_stops_is_given_up_and_one_that_is_cut_off_blocks_nobody(
    paired, monkeypatch
):
    with begin_upload(paired, 1000) as link:
        eventually(lambda: paired.post("/api/upkeep/restore", {"ticket": ""}).status == 503)
        link.sock.shutdown(socket.SHUT_RDWR)
    eventually(lambda: paired.post("/api/upkeep/restore", {"ticket": ""}).status == 409)
    monkeypatch.setattr(upkeep, "connections", type("Hasty", (), {"PATIENCE_S": 0.05}))
    with begin_upload(paired, 1000) as link:
        assert b"stopped arriving" in link.getresponse().read()


@pytest.mark.parametrize(("keep", "volume"), [({}, 9), ({"keep_settings": True}, 50)])
def test_a_deleted_game_comes_back_with_a_restore_that_first_says_what_it_will_do(
    kept, keep, volume
):
    kept.post("/api/settings", {"volume": 9, "mixes": {"Ours": "quick goal=1"}})
    file, (live, old) = kept.backup(), kept.get("/api/games").json["games"]
    kept.post("/api/settings", {"volume": 50, "mixes": {"Ours": None}})
    assert kept.post("/api/delete-game", {"game": live["commitment"]}).status == 409
    assert kept.post("/api/delete-game", {"game": old["commitment"]}).status == 200
    checked = kept.post("/api/upkeep/check", file).json
    assert "2 games" in checked["holds"] and numbers(kept) == [2]
    assert (checked["new"], checked["settings"]) == (1, ["volume"])
    yes = {"ticket": checked["ticket"]} | keep
    assert "New games: 1." in kept.post("/api/upkeep/restore", yes).json["done"]
    assert kept.post("/api/upkeep/restore", yes).status == 409
    assert numbers(kept) == [3, 2] and kept.state["commitment"] == live["commitment"]
    eventually(lambda: kept.sim.view.settings.mixes)
    assert kept.sim.view.settings.volume == volume


def test_the_command_gets_the_games_that_are_only_in_the_boards_memory(kept, tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EROFS, "Read-only file system")

    def games_in_a_backup(name, folder):
        main(["backup", str(tmp_path / name), f"--data-dir={folder}", f"--config={file}"])
        return backup.read((tmp_path / name).read_bytes()).numbers

    (file := tmp_path / "config.toml").write_text(f"companion.port = {kept.port}")
    monkeypatch.setattr(Archive, "write", refuse)
    kept.do("position red=T4 blue=; wait 100")
    assert games_in_a_backup("a.zip", tmp_path / "games") == [1, 2, 3]
    other = shutil.copytree(tmp_path / "games", tmp_path / "other")
    assert games_in_a_backup("b.zip", other) == [1, 2]


def test_a_file_that_is_no_backup_is_refused_however_much_larger_than_other_requests(paired):
    answer = paired.post("/api/upkeep/check", bytes(500_000))
    assert (answer.status, "not a backup" in answer.json["error"]) == (400, True)


def test_a_checked_backup_is_not_held_for_ever(kept, monkeypatch):
    monkeypatch.setattr(upkeep, "CONFIRM_S", 0)
    ticket = kept.post("/api/upkeep/check", kept.backup()).json["ticket"]
    assert "choose the file again" in kept.post("/api/upkeep/restore", {"ticket": ticket}).text


def test_resuming_by_a_number_that_is_another_games_is_refused(kept):
    playing = kept.state["commitment"]
    assert kept.post("/api/games/1/resume", {"game": playing}).status == 409
    assert kept.state["commitment"] == playing


def test_it_follows_the_simulators_power_switch(kept):
    assert set(findings(kept)) == {"configuration", "board", "store"}
    kept.do("power off")
    assert "off" in kept.get("/api/upkeep/backup").json["error"]
    assert "off" in findings(kept)["store"]["what"]
    kept.do("power on")
    assert backup.read(kept.backup()).numbers == [1, 2]
    assert findings(kept)["store"]["what"].endswith(": 2")


def test_doctor_opens_neither_the_store_nor_the_picos_port_and_holds_nobody_up(
    serve, tmp_path, monkeypatch
):
    board = serve(ServedBoard, tmp_path, config.parse("board.build = 'pico'")).pair()
    board.do("position red=T2 blue=")
    monkeypatch.delattr(database, "reading")
    monkeypatch.delattr(protocol, "probe")
    meanwhile = []

    def why_lost(_):
        meanwhile.append(board.get("/api/state").status)
        return "Games will be lost."

    monkeypatch.setattr(folders, "why_lost", why_lost)
    found = board.get("/api/upkeep/doctor").json["findings"]
    lost, games = (one for one in found if one["topic"] == "store")
    assert (lost["verdict"], "A read-only card" in lost["cure"]) == ("fail", True)
    assert games["what"].endswith(": 1") and meanwhile == [200]


def test_doctor_tells_of_a_file_that_has_been_changed_or_broken_since_the_start(serve, tmp_path):
    (file := tmp_path / "config.toml").write_text("")
    board = serve(ServedBoard, config=config.load(file)).pair()
    for source, verdict in (("# same", "ok"), ("light.gamma = 2.0", "note"), ("gamma", "fail")):
        file.write_text(source)
        assert findings(board)["configuration"]["verdict"] == verdict


def test_the_log_keeps_the_newest_lines_short_and_without_the_qr_code(paired, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    service.start(logging.root.level)
    for text in (*range(300), addresses.invitation(8080), "x" * 9000 + "\udc80cause"):
        logging.getLogger("trouble_pi").warning("%s", text)
    *numbered, invitation, long = (
        one["text"] for one in paired.get("/api/upkeep/log").json["lines"]
    )
    assert numbered == [str(number) for number in range(102, 300)]
    assert invitation.endswith(":8080/") and len(long) < 2000 and long.endswith("cause")


def test_only_the_installed_service_restarts_or_shuts_down(serve, systemctl, monkeypatch):
    others = [serve(ServedSimulator, wiring="ideal").pair()]
    installed = serve(ServedBoard).pair()
    monkeypatch.delenv("STATE_DIRECTORY")
    for other in (*others, serve(ServedBoard).pair()):
        assert not other.get("/api/upkeep").json["installed"]
        assert {other.post(f"/api/upkeep{path}").status for path in CHANGES[-2:]} == {409}
    assert systemctl.asked == []
    assert {installed.post(f"/api/upkeep{path}").status for path in CHANGES[-2:]} == {200}
    assert systemctl.asked == ["reboot", "poweroff"]


def test_being_stopped_by_the_shutdown_is_no_refusal_but_polkits_no_is(serve, systemctl):
    board = serve(ServedBoard).pair()
    systemctl.then("kill $$")
    assert board.post("/api/upkeep/shut-down").status == 200
    systemctl.then("echo Access denied >&2; exit 1")
    answer = board.post("/api/upkeep/restart")
    assert (answer.status, "would not restart (Access denied)" in answer.text) == (409, True)
