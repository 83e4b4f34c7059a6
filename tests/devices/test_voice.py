"""The real espeak-ng, and stand-ins for one that hangs or is missing."""

import os
import subprocess
import sys
import time
import wave
from array import array
from contextlib import closing

import pytest

from tests.tools import need
from trouble_pi.devices.voice import Voice, command
from trouble_pi.words import LANGUAGES, Message, worded


@pytest.fixture
def espeak():
    need("espeak-ng", "apt install espeak-ng")


def until(done):
    deadline = time.monotonic() + 60
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def phonemes(text):
    return subprocess.check_output(command(text, "en", 100, ["-q", "-x"]), text=True)


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_speaks_each_language_at_the_volume_asked_for(espeak, tmp_path, language):
    def peak(volume):
        path, text = tmp_path / f"{volume}.wav", worded([Message("lesson.six")], language)
        subprocess.run(command(text, language, volume, ["-w", path]), check=True)
        with wave.open(str(path)) as sound:
            return max(array("h", sound.readframes(sound.getnframes())))

    assert 0.15 < peak(25) / peak(100) < 0.35


@pytest.mark.parametrize(
    ("name", "heard"),
    [("--version", "v'3:S@n"), ("<mark/>", "m'A@k"), ("[[Z]]", "z'Ed"), ("XX", "'Eks")],
)
def test_a_name_is_spoken_and_is_never_an_option_or_markup(espeak, name, heard):
    assert heard in phonemes(f"{name} wins!")


@pytest.mark.skipif(sys.platform != "linux", reason="it looks in /proc")
def test_newer_speech_and_closing_end_a_speaker_that_has_hung(tmp_path, monkeypatch):
    hung, pids = tmp_path / "espeak-ng", tmp_path / "pids"
    hung.write_text(f"#!/bin/sh\ntrap '' TERM\necho $$ >> {pids}\nexec sleep 600\n")
    hung.chmod(0o755)
    pids.touch()
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def running():
        return [os.access(f"/proc/{pid}", os.F_OK) for pid in pids.read_text().split()]

    with closing(Voice()) as voice:
        for text, then in (("a", [True]), ("b", [False, True]), ("", [False, False])):
            voice.say(text, "en", 100)
            until(lambda then=then: running() == then)
        voice.say("c", "en", 100)
        until(lambda: running() == [False, False, True])
    until(lambda: not any(running()))


def test_it_is_silent_without_espeak_and_speaks_once_that_is_there(espeak, monkeypatch):
    with closing(Voice(["-q"])) as voice:
        with monkeypatch.context() as without:
            without.setenv("PATH", "")
            voice.say("a", "en", 100)
            time.sleep(0.2)
        assert not voice.begun
        voice.say("b", "en", 100)
        until(lambda: voice.begun)
