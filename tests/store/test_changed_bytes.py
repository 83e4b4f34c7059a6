"""No single changed byte may lose a game silently. `BYTES=2000` makes a longer search."""

import os
import shutil
from contextlib import closing
from random import Random

import pytest

from tests.store.cuts import cut_off
from trouble_pi.common import workers
from trouble_pi.store import database, folders, schema
from trouble_pi.store.journal import Journal
from trouble_pi.testing import Table

PAGE = 4096
LOG = f"{database.FILE_NAME}-wal"


@pytest.fixture(scope="module", params=["stopped", "cut off", "cut off soon after a start"])
def three_games(request, tmp_path_factory):
    """One finished, one left and one in play, with enough rows for tables of several pages."""
    folder = tmp_path_factory.mktemp("three-games")
    table = Table(data_dir=folder, seed=0)("set brightness 20; position red=T20,RF2,RF3,RF4 blue=")
    table("play")
    for pops in (20, 140):
        table("position red=T1 blue=T9 green=").play_until(lambda at: at.view.game.pops == pops)  # noqa: B023
    if request.param != "cut off":
        table.close()
    if request.param == "cut off soon after a start":
        # So short a log has no copy of the first page to stand in for a changed one.
        table = Table(data_dir=folder, seed=1).play_until(lambda at: at.view.game.pops == 141)
    if request.param != "stopped":
        cut_off(table, folder)
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def reopen(tmp_path, three_games, monkeypatch):
    """Start on the store with one byte changed, and say what is in it and what was reported."""
    connect = schema.connect

    def unsynced(path):
        (db := connect(path)).execute("PRAGMA synchronous=OFF")
        return db

    monkeypatch.setattr(schema, "connect", unsynced)
    monkeypatch.setattr(folders, "sync", lambda folder: None)

    def everything(archive):
        return [(one, archive.stored(one.number)) for one in archive.summaries()], archive.kept()

    def reopen(name=None, at=0, value=0):
        shutil.rmtree(folder := tmp_path / "store", ignore_errors=True)
        folder.mkdir()
        for each, data in three_games.items():
            changed = data[:at] + bytes([value]) + data[at + 1 :]
            (folder / each).write_bytes(changed if each == name else data)
        with closing(Journal(database.Database(folder), workers.Inline())) as journal:
            journal.flush(0)
            found = journal.ask(everything)
            return None if journal.warning else found.result(), journal

    return reopen


def places(data):
    """The file's header and every page's, where SQLite's own counts are, and some other bytes."""
    pages, more = range(0, len(data), PAGE), int(os.environ.get("BYTES", 0))
    heads = [page + at for page in pages for at in (range(16) if more else (4, 8, 11))]
    first = [at for at in range(PAGE) if data[at] or at < 120] if more else [*range(16, 72, 3), 104]
    used = [at for at, byte in enumerate(data) if byte]
    return sorted({*first, *heads, *Random(0).sample(used, more or 30)})


@pytest.mark.long
def test_a_changed_byte_changes_nothing_or_is_reported_with_what_it_cost(reopen, three_games):
    (games, kept), journal = reopen()
    assert len(games) == 3 and not journal.rescues
    data, tried = three_games[database.FILE_NAME], {"harmless": 0, "rescued": 0, "refused": 0}
    for at in places(data):
        for value in {0, (data[at] - 1) % 256, data[at] ^ 0x81} - {data[at]}:
            found, journal = reopen(database.FILE_NAME, at, value)
            where = f"byte {at} = {value}"
            if found is None:
                # Only a version number that is now too high, and the file is left as it is.
                assert at in range(60, 64) and "newer" in str(journal.warning), where
            elif not journal.rescues:
                assert found == (games, kept), where
            else:
                ((_, (_, lost, cut)),) = journal.rescues
                whole = {game.number: game.events for _, game in found[0]}
                harmed = [game.number for _, game in games if whole.get(game.number) != game.events]
                assert sorted(harmed) == sorted(lost + cut) and len(harmed) <= 1, where
            tried["refused" if not found else "rescued" if journal.rescues else "harmless"] += 1
    print(tried)


@pytest.mark.parametrize("three_games", ["stopped"], indirect=True)
@pytest.mark.parametrize("at", [4100, 4104])
def test_games_that_sqlite_would_skip_are_all_rescued(reopen, at):
    (games, _), _ = reopen()
    (found, _), journal = reopen(database.FILE_NAME, at, 0)
    assert found == games and len(journal.rescues) == 1


@pytest.mark.parametrize("three_games", ["cut off"], indirect=True)
def test_a_changed_byte_in_the_log_can_only_take_the_game_in_play_back(reopen, three_games):
    ([(_, whole), *earlier], _), _ = reopen()
    log, lengths = three_games[LOG], set()
    for at in (0, 20, 40, *Random(0).sample(range(len(log)), 40)):
        (games, _), _ = reopen(LOG, at, log[at] ^ 0x81)
        assert games[-2:] == earlier
        events = games[0][1].events if len(games) == 3 else []
        assert events == whole.events[: len(events)]
        lengths.add(len(events))
    assert len(lengths) > 10


@pytest.mark.parametrize("three_games", ["stopped"], indirect=True)
def test_a_game_that_lost_only_its_last_event_is_named(reopen, three_games):
    ([(_, game), *_], _), _ = reopen()
    at = three_games[database.FILE_NAME].index(b'["event",3,%d,' % (len(game.events) - 1))
    _, journal = reopen(database.FILE_NAME, at + 20, 1)
    assert [rescue.salvaged.cut for rescue in journal.rescues] == [[3]]


def test_a_game_that_damage_cut_short_is_named_until_a_game_begins(
    make_table, tmp_path, three_games
):
    for name, data in three_games.items():
        (tmp_path / name).write_bytes(data.replace(b'["event",2,7,', b'["event",2,8,'))
    table = make_table(data_dir=tmp_path, seed=5)
    assert table.sim.controller.games.record(2).result().game.pops < 7
    assert "Game 2 was cut short" in table("wait 100").state["warning"]
    assert table("position red= blue=").state["warning"] is None
