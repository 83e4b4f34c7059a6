"""These run in real time, but wait for what they expect and assert no durations."""

import os
import re
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from trouble_pi.cli import main
from trouble_pi.store.database import SYSTEM_DIR
from trouble_pi.system.service import Notifier

PATIENCE = 60
INSTALLED = {"STATE_DIRECTORY": str(SYSTEM_DIR)}

# The standby page is kept to loopback, and its waits are cut short.
PRETEND = """
import runpy, sys
from trouble_pi import web
from trouble_pi.cli import standby
web._EVERYWHERE, standby.LOOK_MS, standby.FIRST_WAIT_MS = "127.0.0.1", 50, 200
runpy.run_path(sys.argv.pop(1))
"""


class Running:
    def __init__(self, process, manager):
        self.process, self.manager = process, manager

    def hear(self, wanted):
        """Every message to systemd up to this one."""
        heard, end = [], time.monotonic() + PATIENCE
        while not any(wanted in message for message in heard):
            assert time.monotonic() < end, heard[-3:]
            heard.append(self.manager.recv(4096).decode())
        return heard

    def do(self, word, passes=0):
        """Then let that many quarters of a watchdog period go by, on the board's own clock."""
        self.process.stdin.write(word)
        self.process.stdin.flush()
        self.manager.settimeout(0)
        with suppress(BlockingIOError):
            while passes and self.manager.recv(4096):
                pass
        self.manager.settimeout(PATIENCE)
        for _ in range(passes):
            self.hear("WATCHDOG=1")

    def page(self, port, wanted):
        """What a phone is sent, once it has that status."""
        for _ in range(600):
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as phone:
                phone.settimeout(PATIENCE)
                phone.sendall(b"GET / HTTP/1.0\r\nHost: localhost\r\n\r\n")
                with phone.makefile(encoding="utf-8") as answer:
                    if f" {wanted} " in answer.readline():
                        return answer.read()
            self.hear("WATCHDOG=1")
        raise AssertionError(f"the page never answered {wanted}")

    def end(self, number=signal.SIGTERM):
        if number:
            self.process.send_signal(number)
        out, err = self.process.communicate(timeout=PATIENCE)
        assert "Traceback" not in err, err
        return self.process.returncode, out.splitlines(), err


@pytest.fixture
def start(tmp_path, program):
    program("espeak-ng", f'echo "$@" > "{tmp_path}/said"; exec /bin/sleep 600')

    def start(settings="companion.enabled = false", **env):
        file = tmp_path / "config.toml"
        file.write_text(settings)
        # A socket's path must be short.
        address = stack.enter_context(tempfile.TemporaryDirectory()) + "/notify"
        manager = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        manager.bind(address)
        manager.settimeout(PATIENCE)
        script = Path(__file__).with_name("pretend_pi.py")
        process = subprocess.Popen(
            [
                sys.executable,
                "-c",
                PRETEND,
                script,
                "--config",
                file,
                "--data-dir",
                tmp_path / "games",
            ],
            env=os.environ | {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "400000"} | env,
            text=True,
            **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE),
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        return Running(process, manager)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def test_it_reports_ready_feeds_the_watchdog_serves_the_companion_and_ends_dark(start, port):
    board = start(f"companion.port = {port}")
    assert board.hear("READY=1") == ["READY=1\nSTATUS=Running"]
    assert board.process.stdout.readline() == "lit\n"
    assert "Upkeep" in board.page(port, 200)
    board.do("release", passes=3)
    assert board.end()[:2] == (0, ["dark"])
    board.hear("STOPPING=1")


def test_its_status_names_a_fault_of_the_board(start):
    board = start("companion.enabled = false\nwiring.dead = ['T4']")
    assert "STATUS=Running | a faulty reed is ignored at T4 => " in board.hear("READY=1")[0]


def test_it_speaks_in_its_language_and_a_speaker_that_hangs_holds_up_nothing(start, tmp_path):
    board = start(
        'language = "de"\nsound = {volume = 40, device = "USB"}\ncompanion.enabled = false'
    )
    deadline = time.monotonic() + PATIENCE
    while not (tmp_path / "said").exists() and time.monotonic() < deadline:
        board.hear("WATCHDOG=1")
    board.do("release", passes=3)
    assert board.end()[:2] == (0, ["lit", "dark"])
    assert re.match(
        "-v de -a 40 .* -d USB -- Drück auf die Kuppel", (tmp_path / "said").read_text()
    )


def test_a_scan_that_hangs_starves_the_watchdog(start):
    board = start()
    board.hear("WATCHDOG=1")
    board.do("hang")
    board.manager.settimeout(0.6)
    with pytest.raises(TimeoutError):
        for _ in range(50):
            board.manager.recv(4096)


def test_it_is_ready_without_the_pico_and_says_so(start, tmp_path):
    settings = f"companion.enabled = false\nboard.build = 'pico'\nboard.port = '{tmp_path}/none'"
    board = start(settings, NO_PICO="1")
    assert board.hear("Pico")[0].startswith("READY=1")
    board.hear("WATCHDOG=1")
    assert board.end()[0] == 0


def test_letting_go_at_power_on_runs_the_self_test_and_then_the_game(start):
    board = start(HELD="1")
    board.hear("READY=1")
    board.do("press", passes=13)
    board.do("release")
    board.hear("STATUS=In the self-test")
    board.do("release", passes=3)
    board.do("press")
    board.hear("STATUS=Running")
    status, printed, _ = board.end()
    assert status == 0 and "The self-test was left." in printed


@pytest.mark.parametrize(("env", "done"), [(INSTALLED, ["poweroff"]), ({}, [])])
def test_only_the_installed_service_can_shut_the_pi_down(start, systemd, env, done):
    board = start(**env)
    board.hear("READY=1")
    for word, passes in (("press", 9), ("release", 3), ("tap", 6)):
        board.do(word, passes)
    for _ in range(100):
        if systemd.done != done:
            board.hear("WATCHDOG=1")
    assert board.end()[0] == 0 and systemd.done == done


@pytest.mark.parametrize("env", [INSTALLED, {}], ids=["the service", "by hand"])
def test_pixels_that_fail_end_the_process_once_it_has_told_of_them(start, env):
    board = start(**env)
    board.hear("READY=1")
    board.do("break")
    if env:
        board.hear("STATUS=Not playing: writing to the pixels failed")
    status, printed, said = board.end(None)
    assert status == 2 and "trouble-pi doctor" in said
    assert env or "6 beeps" in printed


def test_the_service_says_what_is_wrong_with_its_file_and_plays_once_that_is_mended(
    start, port, tmp_path
):
    good = f"[companion]\nport = {port}\n[seats]\nred = 'expert' # Gran\n"
    first = start(good, **INSTALLED)
    first.hear("READY=1")
    first.end()
    board = start(f"{good}[light]\nbrightness = 300", **INSTALLED)
    (ready,) = board.hear("READY=1")
    assert "STATUS=Not playing: " in ready and "light.brightness cannot be 300" in ready
    page = board.page(port, 503)
    assert "light.brightness cannot be 300" in page and "expert" not in page and "Gran" not in page
    (tmp_path / "config.toml").write_text(good)
    board.hear("STATUS=Running")
    assert "Upkeep" in board.page(port, 200)
    assert board.end()[:2] == (0, ["lit", "dark"])


def test_by_hand_a_bad_file_is_still_an_error(tmp_path, capsys):
    (file := tmp_path / "config.toml").write_text("light.brightness = 300")
    assert main(["run", "--config", str(file)]) == 2
    assert "light.brightness cannot be 300" in capsys.readouterr().err


def test_it_will_not_fight_the_service_for_the_board_or_its_games(systemd, capsys):
    assert main(["run"]) == 2
    assert "systemctl stop trouble-pi" in capsys.readouterr().err
    assert main(["run", "--data-dir", str(SYSTEM_DIR)]) == 2
    assert "service's own" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has abstract sockets")
def test_the_watchdog_is_fed_once_a_second_on_an_abstract_socket_too(monkeypatch):
    name = f"trouble-pi-test-{os.getpid()}"
    monkeypatch.setenv("NOTIFY_SOCKET", f"@{name}")
    monkeypatch.setenv("WATCHDOG_USEC", "15000000")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0{name}")
        notifier = Notifier()
        for now in range(0, 2500, 10):
            notifier.alive(now, "two\nlines")
        notifier.stopping()
        heard = list(iter(lambda: manager.recv(100), b"STOPPING=1"))
    assert heard == [b"READY=1\nSTATUS=two lines", *[b"WATCHDOG=1"] * 3]
