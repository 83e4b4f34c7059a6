import shutil
import sqlite3

import pytest

from tests.store.backups import NEARLY_WON, command, pair
from trouble_pi.service.commands import ChangeSettings
from trouble_pi.store import schema
from trouble_pi.testing import Table


@pytest.fixture
def stored(make_table, tmp_path):
    """A table whose games are on disk, in `stored.folder`."""
    table = make_table(data_dir=tmp_path / "games")
    table.folder = tmp_path / "games"
    table.path = table.folder / "games.sqlite"
    return table


@pytest.fixture
def disk(monkeypatch):
    """Set `disk.state` to "full" or "read-only", and every write is refused."""

    class Disk:
        state = None

    class Connection(sqlite3.Connection):
        def execute(self, sql, *values):
            on_disk = (
                sql == "BEGIN IMMEDIATE" and super().execute("PRAGMA database_list").fetchone()[2]
            )
            if on_disk:
                super().execute(f"PRAGMA query_only={Disk.state == 'read-only'}")
                if Disk.state == "full":
                    super().execute("PRAGMA max_page_count=1")
                    super().execute("CREATE TABLE filler (x)")
            return super().execute(sql, *values)

    connect = sqlite3.connect
    monkeypatch.setattr(
        schema.sqlite3, "connect", lambda *a, **k: connect(*a, factory=Connection, **k)
    )
    return Disk


@pytest.fixture(scope="module")
def _original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original")
    table = Table(data_dir=folder, seed=0)
    table.sim.command(
        ChangeSettings(names={"red": "Zoë"}, brightness=20, mixes={"Ours": "quick goal=1"})
    )
    pair(table, "first-phone")
    table(NEARLY_WON)("play")("position red=T5 green=; position red=T1 blue=T9; pop")
    table.close()
    return folder


@pytest.fixture
def original(_original, tmp_path):
    """Game 1 is over, 2 was left, and 3 is in play."""
    return shutil.copytree(_original, tmp_path / "original")


@pytest.fixture
def saved(original, tmp_path):
    assert command("backup", tmp_path / "saved.zip", original) == 0
    return tmp_path / "saved.zip"
