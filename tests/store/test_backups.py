"""Making a backup, on a good day and on a bad one."""

import errno
import io
import json
import os
import shutil
import time
import zipfile
from concurrent.futures import Future
from pathlib import Path

import pytest

from tests.store.backups import NEARLY_WON, command, from_the_companion, held, spoil
from tests.store.cuts import cut_off
from trouble_pi.cli import main
from trouble_pi.service import stored_games
from trouble_pi.service.commands import ChangeSettings
from trouble_pi.store import backup, database
from trouble_pi.words import worded


def games_in(data):
    found = backup.read(data)
    for number in found.numbers:
        found.check(number)
    return {number: found.game(number).events for number in found.numbers}


def test_a_backup_gives_away_no_unfinished_games_secret_and_no_pairing(original, saved):
    with zipfile.ZipFile(saved) as packed:
        text = "".join(packed.read(name).decode() for name in packed.namelist())
    assert [game.secret.hex() in text for game in held(original)] == [True, False, False]
    assert "Zoë" in text and "first-phone" not in text


def test_a_backup_made_while_the_die_rolls_does_not_tell_its_face(stored):
    stored("position red=T1 blue=T9; press; wait 100; release; expect phase rolling")
    assert held(stored.folder)[0].events[-1]["type"] == "pop"
    with zipfile.ZipFile(io.BytesIO(from_the_companion(stored).zip)) as packed:
        assert b'"pop"' not in packed.read("games/1.json")


def test_a_backup_holds_ordinary_exports_and_even_a_broken_configuration(original, tmp_path):
    (settings := tmp_path / "config.toml").write_text("[board\n")
    assert main(["backup", str(tmp_path), f"--data-dir={original}", f"--config={settings}"]) == 1
    shutil.unpack_archive(next(tmp_path.glob("trouble-pi-*.zip")), out := tmp_path / "out")
    assert (out / "configuration/config.toml").read_text() == "[board\n"
    assert main(["verify", str(out / "games/1.json")]) == 0


def test_a_backup_overwrites_nothing(original, saved, capsys):
    before = saved.read_bytes()
    assert command("backup", saved, original) == 2
    assert "there already" in capsys.readouterr().err and saved.read_bytes() == before


def test_a_backup_is_not_put_where_a_stick_ought_to_be(original, tmp_path, capsys):
    assert command("backup", tmp_path / "stick/b.zip", original) == 2
    assert "no folder" in capsys.readouterr().err and not (tmp_path / "stick").exists()


def test_the_board_file_hooks_and_players_are_copied_and_can_be_unpacked(original, tmp_path):
    written = {
        "etc/config.toml": 'board.file = "ours.toml"\nseats.red = "bots/Zoë.py:choose"\n'
        'hooks.files = ["hooks.py", "../hooks.py"]',
        "etc/ours.toml": "colours = ['red', 'blue']\ntrack = 12\npegs = 2",
        "etc/bots/Zoë.py": "raise SystemExit(1)",
        "etc/hooks.py": "raise SystemExit(2)",
        "hooks.py": "raise SystemExit(3)",
    }
    for name, words in written.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(words)
    flag = f"--config={tmp_path}/etc/../etc/config.toml"
    file = tmp_path / "b.zip"
    assert command("backup", file, original, flag) == 0
    assert file.stat().st_mode & 0o77 == 0
    for status in (0, 2):
        out = tmp_path / "out"
        assert main(["restore", str(file), "--unpack", str(out)]) == status
    copies = (path for path in (out / "configuration").rglob("*") if path.is_file())
    assert sorted(path.read_text() for path in copies) == sorted(written.values())
    assert (out / "configuration/bots/Zoë.py").is_file()


def test_a_hook_that_is_gone_is_named(original, tmp_path, capsys):
    (settings := tmp_path / "config.toml").write_text('hooks.files = ["gone.py"]')
    assert command("backup", tmp_path / "b.zip", original, f"--config={settings}") == 1
    assert f"lacks {tmp_path / 'gone.py'}" in capsys.readouterr().out


@pytest.mark.parametrize("now", [0, 2**33])
def test_a_clock_that_is_not_set_is_no_matter(original, tmp_path, monkeypatch, now):
    monkeypatch.setattr(time, "time", lambda: now)
    assert command("backup", tmp_path / "b.zip", original) == 0


def test_windows_cannot_give_a_file_away(original, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "chown")
    assert command("backup", tmp_path / "b.zip", original) == 0


@pytest.mark.parametrize(
    ("row", "named", "whole"),
    [
        (b'["event",1,3,', "Game 1 was cut short", {2, 3}),
        (b'["game",1,', "Game 1 was lost", {2, 3}),
        (b'["summary",1,', "Games found in it: 3", {1, 2, 3}),
        (b"SQLite", "Games found in it: 3", {1, 2, 3}),
    ],
)
def test_one_changed_byte_costs_no_other_game(original, saved, tmp_path, capsys, row, named, whole):
    spoil(original, row)
    before = {path: path.read_bytes() for path in original.iterdir()}
    file = tmp_path / "b.zip"
    assert command("backup", file, original) == 1
    found, wanted = games_in(file.read_bytes()), games_in(saved.read_bytes())
    assert {number for number in found if found[number] == wanted[number]} == whole
    assert named in capsys.readouterr().out
    assert named in json.loads(zipfile.ZipFile(file).read("backup.json"))["problem"]
    assert backup.read(file.read_bytes()).choices == backup.read(saved.read_bytes()).choices
    assert {path: path.read_bytes() for path in original.iterdir()} == before


def test_blocks_that_the_card_refuses_cost_only_their_own_games(make_table, tmp_path, monkeypatch):
    table = make_table(data_dir=tmp_path)("play")
    table("position red=T1 blue=T9")("play")(NEARLY_WON)("play").close()
    spoil(tmp_path, b"SQLite")

    class Card(io.FileIO):
        def read(self, size):
            if self.tell() == 65536:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    monkeypatch.setattr(Path, "open", lambda path, *_, **__: Card(path))
    made = backup.make(database.Reader.of(tmp_path / database.FILE_NAME), backup.InMemory(), {})
    assert "cut short" in worded(made.missing) and 1 in games_in(made.zip)


@pytest.mark.parametrize("state", ["full", "read-only"])
def test_games_that_a_failing_disk_has_not_taken_are_in_it(disk, make_table, original, state):
    spoil(original, b'["event",1,3,')
    table, disk.state = make_table(data_dir=original, seed=1), state
    table.play_until(lambda at: at.view.game.pops == 4)(NEARLY_WON)("play")
    table("position red=T2 blue=").sim.command(ChangeSettings(volume=7))
    made = from_the_companion(table)
    cut_off(table, original)
    disk.state = None
    assert "Game 1 was cut short" in worded(made.missing) and len(held_now(original)) == 3
    (file := original.with_name("b.zip")).write_bytes(made.zip)
    new = original.with_name("new")
    assert command("restore", file, new) == 0
    restored = [game.summary for game in held(new)]
    assert [game.over for game in restored] == [False, False, False, True, False]
    assert restored[2].pops == 4 and make_table(data_dir=new).view.settings.volume == 7


def held_now(folder):
    return database.visiting(folder / database.FILE_NAME)(lambda archive: archive.numbers())


def test_with_a_disk_that_does_not_answer_it_has_the_games_in_memory(stored, monkeypatch):
    stored("position red=T1 blue=T9; pop")
    monkeypatch.setattr(stored_games, "DISK_PATIENCE_S", 0)
    monkeypatch.setattr(stored.sim.journal, "ask", lambda *_, **__: Future())
    made = from_the_companion(stored)
    assert games_in(made.zip) == {1: held(stored.folder)[0].events}
    assert "lacks stored games" in worded(made.missing)
    monkeypatch.undo()
