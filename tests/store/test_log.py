"""SQLite's write-ahead log, and the two files that it puts beside the store."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.store.backups import NEARLY_WON, delete, held
from tests.store.cuts import cut_off
from trouble_pi.store import database
from trouble_pi.testing import Table

PLAY = "position red=T1 blue=T9; dice 3 2; pop"


def list_games(folder):
    command = [sys.executable, "-m", "trouble_pi", "games", "--data-dir", folder]
    return subprocess.check_output(command, text=True)


def alone(path, tmp_path):
    """The games in a copy of the database's own file."""
    shutil.copy(path, tmp_path / "copy.sqlite")
    return held(tmp_path, "copy.sqlite")


def test_a_game_is_in_the_one_file_as_soon_as_it_ends(stored, tmp_path):
    stored(PLAY)
    assert alone(stored.path, tmp_path) == []
    stored(NEARLY_WON)("play")
    assert [game.summary.over for game in alone(stored.path, tmp_path)] == [False, True]


def test_a_stop_leaves_one_plain_file_that_needs_no_others_beside_it(stored):
    stored(PLAY).close()
    assert [path.name for path in stored.folder.glob("games*")] == [database.FILE_NAME]
    assert stored.path.read_bytes()[18:20] == b"\1\1"
    assert held(stored.folder)[0].events[-1]["die"] == 3


def test_a_reader_that_comes_and_goes_leaves_the_board_its_log(stored, make_table):
    assert "unfinished" in list_games(stored(PLAY).folder)
    cut_off(stored("move T1 T4; pop"), stored.folder)
    make_table(data_dir=stored.folder, seed=1)("expect pegs red T4; expect die 2")


def test_a_stop_while_someone_is_reading_disturbs_neither(stored, make_table):
    with database.reading(stored(PLAY).folder) as archive:
        stored.close()
        assert (stored.folder / "games.sqlite-shm").exists()
        make_table(data_dir=stored.folder, seed=1)("move T1 T4; pop")
        assert archive.record(1).game.pops == 2


def test_a_deleted_game_is_at_once_in_no_file(stored):
    secret = held(stored(f"{PLAY}; leave").folder)[0].secret.hex().encode()
    assert any(secret in path.read_bytes() for path in stored.folder.iterdir())
    delete(stored("position red=T2 blue="), held(stored.folder)[0].commitment)
    assert not any(secret in path.read_bytes() for path in stored.folder.iterdir())


def test_a_rescue_takes_the_newest_of_what_is_in_a_log_that_a_reader_keeps_open(stored, make_table):
    record = stored(f"set brightness 20; {PLAY}; leave").sim.controller.games.record(1).result()
    stored.sim.take_up(record)
    cut_off(stored("set brightness 40; move T1 T4; pop"), stored.folder)
    with database.reading(stored.folder):
        rescue = database.rescue(stored.path)
    assert Path(f"{rescue.old_file}-wal").exists() and not rescue.salvaged.cut
    table = make_table(data_dir=stored.folder, seed=1)("expect pegs red T4; expect die 2")
    assert table.view.settings.brightness == 40
    assert table.sim.journal.ask(lambda archive: next(archive.summaries())).result().pops == 2


@pytest.mark.parametrize("room", [0, 20_000])
def test_a_card_with_no_room_for_the_log_can_still_be_read(make_table, tmp_path, room):
    """With 20 kB there is room to enter WAL mode, but not for the -shm file."""
    resource = pytest.importorskip("resource")
    make_table(data_dir=tmp_path)(PLAY).close()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    table = make_table(data_dir=tmp_path, seed=1)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        table("expect die 3; move T1 T4")
        stored = table.sim.controller.games.record(1).result()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not list(tmp_path.glob("*-shm"))
    assert stored.game.pops == 1 and "not being saved" in table.state["warning"]
    table("wait 2100; power off; power on; wait 500; expect pegs red T4")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_what_root_makes_by_reading_belongs_to_the_service():
    with tempfile.TemporaryDirectory() as name:
        cut_off(Table(data_dir=(folder := Path(name)), seed=0)(PLAY), folder)
        (folder / "games.sqlite-shm").unlink()
        for path in folder.iterdir():
            path.chmod(0o600)
            os.chown(path, 4321, 4321)
        with database.reading(folder) as archive:
            assert archive.record(1).game.pops == 1
            made = (folder / "games.sqlite-shm").stat()
            assert (made.st_uid, made.st_mode & 0o77) == (4321, 0)
