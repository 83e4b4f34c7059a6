"""Another program has the store locked when the board starts."""

import sqlite3
from contextlib import closing

import pytest

from tests.tables import configured
from trouble_pi.service.commands import ChangeSettings, Pair
from trouble_pi.store import database, schema
from trouble_pi.testing import Table


def device(name):
    return {"hash": name, "device": name, "since": "2026-01-01"}


@pytest.fixture
def holder(tmp_path, monkeypatch):
    """It holds a store in which red has popped a 3."""
    table = Table(data_dir=tmp_path, seed=0)
    table.sim.command(ChangeSettings(names={"red": "Mum"}, brightness=20))
    table.sim.command(Pair(device("old")))
    table("position red=T1 blue=T9; dice 3; pop").close()
    # SQLite waits for a lock in real time.
    monkeypatch.setattr(schema, "PATIENCE_S", 0)
    holder = sqlite3.connect(tmp_path / database.FILE_NAME, isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    yield holder
    holder.close()


def test_the_game_goes_on_when_the_other_program_lets_go(make_table, tmp_path, holder):
    table = make_table(data_dir=tmp_path, seed=1)("wait 5000; expect phase setup")
    assert "another program is holding" in table.state["warning"]
    holder.close()
    table("wait 2100; expect phase move; expect die 3; expect pegs red T1")
    assert table.state["warning"] is None
    assert (table.view.settings.brightness, table.view.game.names[0]) == (20, "Mum")


def test_a_move_made_meanwhile_counts(make_table, tmp_path, holder):
    table = make_table(data_dir=tmp_path, seed=1)
    table.sim.tabletop.arrange(Table()("position red=T4 blue=T9").view.game.laid_out)
    table("wait 1000")
    holder.close()
    table("wait 3000; expect pegs red T4; expect turn blue")


def test_a_bump_made_meanwhile_counts(make_table, tmp_path, holder):
    holder.close()
    Table(data_dir=tmp_path, seed=2)("position red=T6 blue=T9; dice 3; pop").close()
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as holder:
        holder.execute("BEGIN EXCLUSIVE")
        table = make_table(data_dir=tmp_path, seed=1)
        table.sim.tabletop.arrange(Table()("position red=T9 blue=").view.game.laid_out)
        table("wait 1000")
    table("wait 3000; expect pegs red T9; expect turn blue")


def test_choices_and_pairings_made_meanwhile_join_the_stored_ones(make_table, tmp_path, holder):
    table = make_table(config=configured("[wiring];dead = ['T20']"), data_dir=tmp_path, seed=1)
    table.sim.command(ChangeSettings(mute=True))
    table.sim.command(Pair(device("new")))
    holder.close()
    for lines in ("wait 2100", "power off; power on; wait 500"):
        settings = table(lines)("expect faulty T20").view.settings
        assert (settings.mute, settings.brightness, settings.names[0]) == (True, 20, "Mum")
        assert [one["device"] for one in table.sim.controller.pairings] == ["old", "new"]


def test_a_game_begun_meanwhile_goes_on_and_the_old_one_is_kept(make_table, tmp_path, holder):
    table = make_table(data_dir=tmp_path, seed=1)("position red=T20 green=; dice 5; pop")
    holder.close()
    table("wait 2100; expect pegs red T20")
    assert "Another game had begun" in table.state["warning"]
    assert "kept as game 1" in table.state["warning"]
    table("power off; power on; wait 500; expect pegs red T20; expect die 5")
    listed = table.sim.controller.games.summaries(9, 9).result()
    assert [(game.number, game.resumable) for game in listed] == [(2, True), (1, True)]
