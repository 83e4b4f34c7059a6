import sqlite3

import pytest

from trouble_pi.store import schema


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
            if sql == "BEGIN IMMEDIATE":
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
