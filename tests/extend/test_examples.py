"""The files in examples/, as they are and with the real programs that they use."""

import json
import shutil
import socket
import subprocess
import sys
import time
import wave
from pathlib import Path

import pytest

from tests.extend.test_hooks import BUMP
from tests.tools import need
from trouble_pi.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


def source(name):
    return (EXAMPLES / name).read_text()


def test_each_is_tested_here_or_is_a_test():
    names = [path.name.removeprefix("test_") for path in EXAMPLES.glob("*.py")]
    assert [name for name in names if name not in Path(__file__).read_text()] == []


def test_copying_them_out_again_replaces_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["examples"]) == 0
    Path("examples/bumper.py").write_text("mine")
    Path("examples/fanfare.py").unlink()
    assert main(["examples"]) == 0 and "bumper.py is there already" in capsys.readouterr().out
    copied = {path.name: path.read_text() for path in Path("examples").iterdir()}
    assert copied == {p.name: p.read_text() for p in EXAMPLES.glob("*.py")} | {"bumper.py": "mine"}
    assert main(["examples", "examples/bumper.py"]) == 2
    assert "cannot write to examples/bumper.py" in capsys.readouterr().err


def test_the_first_game_has_a_winner():
    said = subprocess.check_output([sys.executable, EXAMPLES / "first_game.py"], text=True)
    assert said in ("red\n", "yellow\n")


@pytest.mark.long
def test_the_bumper_beats_random_on_two_cores(capfd):
    players = f"{EXAMPLES / 'bumper.py'}:choose,random"
    assert (
        main(
            ["odds", "--players", players, "--rules=hasbro", "--games=120", "--jobs", "2", "--json"]
        )
        == 0
    )
    found = json.loads(capfd.readouterr().out)
    assert found["failures"] == {} and found["wins"][0] > 0.55


def test_the_fanfare_plays_for_a_six_and_lights_the_track_for_a_bump(hooked, capfd):
    table = hooked(source("fanfare.py"))(f"{BUMP}; wait 1000")
    assert "red bumped blue!" in capfd.readouterr().err
    assert all(table.state["pixels"][f"T{n}"][0] for n in range(28))
    table("pop; position red=T1 blue=; dice 6; pop")
    assert {523, 659, 784} <= {table("wait 50").state["tone"] for _ in range(16)}


def test_the_speaker_is_sent_the_sound_for_each_event(hooked, write, monkeypatch):
    need("aplay", "install alsa-utils")
    card = write(
        "asound.conf",
        'pcm.!default { type file; slave.pcm { type null }; file "|cat >>heard"; format raw }',
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(card))
    Path("own/sounds").mkdir(parents=True)
    for name in ("popped", "bumped", "won"):
        with wave.open(f"own/sounds/{name}.wav", "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(name.encode() * 200)
    hooked(source("speaker.py"))(BUMP)
    assert Path("heard").read_bytes().replace(b"\0", b"") == b"popped" * 200 + b"bumped" * 200


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def test_a_broker_gets_the_events_once_it_is_up(hooked, port):
    broker = shutil.which("mosquitto", path="/usr/sbin") or need("mosquitto", "install it")
    listen = [need("mosquitto_sub", "install mosquitto-clients"), "-p", str(port), "-v", "-W", "60"]
    table = hooked(source("home_automation.py").replace("1883", str(port)))("position red= blue=")
    assert "ConnectionRefusedError" in table.log[-1]
    with subprocess.Popen([broker, "-p", str(port)], stderr=subprocess.DEVNULL) as running:
        try:
            while subprocess.run([*listen, "-t", "x", "-E"], capture_output=True).returncode:
                assert running.poll() is None
                time.sleep(0.05)
            table(BUMP.partition("; pop")[0])
            command = [*listen, "-t", "trouble/#", "-C", "10"]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as lamp:
                assert lamp.stdout.readline() == 'trouble/turn {"colour": "red"}\n'
                table("pop" + BUMP.partition("; pop")[2])
                heard = dict(line.split(" ", 1) for line in lamp.stdout)
        finally:
            running.kill()
    kinds = ("pressed", "popped", "lifted", "placed", "moved", "bumped", "turn")
    assert list(heard) == [f"trouble/{kind}" for kind in kinds]
    assert json.loads(heard["trouble/bumped"]) == {"colour": "blue", "hole": "T4", "by": "red"}
