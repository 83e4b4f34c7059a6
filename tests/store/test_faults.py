import shutil
import sqlite3
from contextlib import closing
from itertools import islice
from random import Random

import pytest

from tests.store.cuts import cut_off
from trouble_pi.store import database, schema
from trouble_pi.testing import Table

PLAY = "position red=T1 blue=T9;dice 3 2;pop;move T1 T4;pop"


def summaries(folder):
    with database.reading(folder) as archive:
        return list(archive.summaries())


@pytest.fixture(scope="module")
def two_games(tmp_path_factory):
    """A finished game, then an unfinished one."""
    folder = tmp_path_factory.mktemp("two-games")
    Table(data_dir=folder, seed=0)("play")("set brightness 20;" + PLAY).close()
    return (folder / database.FILE_NAME).read_bytes()


def start_on(make_table, folder, data):
    (folder / database.FILE_NAME).write_bytes(data)
    return make_table(data_dir=folder, seed=9)


@pytest.mark.parametrize("ruined", [16, 100, 4096])
def test_with_its_head_ruined_a_store_is_set_aside_and_everything_is_kept(
    make_table, tmp_path, two_games, ruined
):
    damaged = b"\xff" * ruined + two_games[ruined:]
    table = start_on(make_table, tmp_path, damaged)("expect phase move;expect die 2")
    (aside,) = tmp_path.glob("damaged-*")
    assert aside.read_bytes() == damaged
    assert any(aside.name in line for line in table.log)
    assert [summary.over for summary in summaries(tmp_path)] == [False, True]
    assert table.view.settings.brightness == 20


def test_a_changed_roll_is_noticed_and_the_game_is_kept_up_to_it(make_table, tmp_path, two_games):
    damaged = two_games.replace(b'"die":2,"loaded"', b'"die":6,"loaded"')
    assert damaged != two_games
    start_on(make_table, tmp_path, damaged)("expect pegs red T4;expect phase pop;expect turn blue")
    assert len(list(tmp_path.glob("damaged-*"))) == 1


@pytest.mark.parametrize("seed", range(30))
def test_whatever_the_damage_the_board_starts_and_saves(make_table, tmp_path, two_games, seed):
    random, data = Random(seed), bytearray(two_games)
    if seed % 5 == 0:
        del data[random.randrange(len(data)) :]
    for _ in range(seed % 5 * 2):
        at, size = random.randrange(len(data)), random.choice([1, 8, 512, 4096])
        data[at : at + size] = random.randbytes(size)
    table = start_on(make_table, tmp_path, bytes(data))
    table(
        "position red=T20 blue=;dice 5;pop;power off;power on;wait 500;expect cue destination T25"
    )
    assert table.state["warning"] is None
    listed = table.sim.journal.ask(lambda archive: list(archive.summaries())).result()
    assert listed[0].commitment == table.state["commitment"]


@pytest.mark.parametrize("size", [0, 1, 100, 4096])
def test_a_store_cut_to_nothing_is_not_taken_for_a_new_board(make_table, tmp_path, two_games, size):
    warning = start_on(make_table, tmp_path, two_games[:size])("wait 100").state["warning"]
    assert "Games found in it: 0" in warning and "Restore a backup" in warning


def test_the_log_of_an_empty_store_is_still_read(stored):
    cut_off(stored(PLAY), stored.folder)
    stored.path.write_bytes(b"")
    stored("power on;wait 500;expect pegs red T4;expect die 2")


def test_a_store_ruined_in_the_middle_of_a_game_is_written_again(stored):
    stored(PLAY).path.write_bytes(b"\0" * 9000)
    stored("move T9 T11;power off;power on;wait 500;expect pegs red T4;expect pegs blue T11")


@pytest.mark.parametrize(("at", "value"), [(18, 5), (4100, 6), (8196, 0)])
def test_one_wrong_byte_that_sqlite_accepts_is_still_noticed(
    make_table, tmp_path, two_games, at, value
):
    table = start_on(make_table, tmp_path, two_games[:at] + bytes([value]) + two_games[at + 1 :])
    listed = table.sim.journal.ask(lambda archive: list(islice(archive.summaries(), 9)))
    assert [summary.number for summary in listed.result()] == [2, 1]
    assert table("expect die 2;move T9 T11").state["warning"] is None


def test_a_folder_deleted_during_a_game_is_made_again(stored):
    shutil.rmtree(stored(PLAY).folder)
    stored("move T9 T11;wait 4200;power off;power on;wait 500;expect pegs blue T11")


def test_a_card_that_ruins_everything_is_not_filled_with_files_set_aside(stored):
    for _ in range(9):
        stored("power off").path.write_bytes(b"\0" * 9000)
        stored("power on;wait 500;position red=T1 blue=;wait 2100")
    assert len(list(stored.folder.glob("damaged-*"))) == database.RESCUES_LIMIT
    assert "not being saved" in stored.state["warning"]


def test_another_programs_database_is_set_aside_too(make_table, tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
        db.execute("CREATE TABLE recipes (name)")
    assert make_table(data_dir=tmp_path)(PLAY).state["warning"] is None
    assert b"recipes" in next(tmp_path.glob("damaged-*")).read_bytes()


def test_a_cut_between_a_rescues_two_renames_loses_nothing(make_table, tmp_path, two_games):
    (path := tmp_path / database.FILE_NAME).write_bytes(two_games)
    database.rescue(path)
    shutil.move(path, path.with_suffix(".rescue"))
    make_table(data_dir=tmp_path)("expect die 2")


@pytest.mark.parametrize("state", ["full", "read-only"])
def test_play_goes_on_when_the_disk_refuses_and_saving_resumes_with_a_note(disk, stored, state):
    def amber():
        ring = [stored("wait 100").state["dome_pixels"][31] for _ in range(30)]
        return any(red > green > blue for red, green, blue in ring)

    stored("position red=T1 blue=T9;dice 3 2")
    assert not amber()
    disk.state = state
    stored("pop;move T1 T4;pop;expect die 2")
    assert "not being saved" in stored.state["warning"]
    assert amber()
    disk.state = None
    assert stored("wait 2100").state["warning"] is None
    stored("power off;power on;wait 500;expect pegs red T4;expect die 2")
    assert summaries(stored.folder)[0].gaps == 1


def test_a_folder_that_cannot_be_made_does_not_stop_the_board(make_table, tmp_path):
    (blocker := tmp_path / "in-the-way").touch()
    table = make_table(data_dir=blocker / "games")(PLAY)
    assert "not being saved" in table.state["warning"]
    blocker.unlink()
    table("wait 2100;power off;power on;wait 500;expect die 2")


def test_a_store_from_a_newer_version_is_left_untouched(make_table, tmp_path, two_games):
    newer = two_games[:60] + (99).to_bytes(4) + two_games[64:]
    table = start_on(make_table, tmp_path, newer)("expect phase setup;" + PLAY + ";wait 5000")
    assert "newer trouble-pi" in table.state["warning"]
    table.close()
    assert (tmp_path / database.FILE_NAME).read_bytes() == newer
    assert not list(tmp_path.glob("damaged-*"))


def test_a_later_schema_is_reached_by_migration(make_table, tmp_path, two_games, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, "CREATE TABLE later (x);"))
    start_on(make_table, tmp_path, two_games)("expect die 2").close()
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (len(schema.MIGRATIONS),)
        assert db.execute("SELECT * FROM later").fetchall() == []
