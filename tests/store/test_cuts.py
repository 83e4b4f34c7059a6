"""The power goes in the middle of a write, and what was not synced is lost or spoilt."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from tests.store.cuts import STRACE, Disk, cut_off
from tests.tools import need
from trouble_pi.cli import main
from trouble_pi.common import workers
from trouble_pi.store import database
from trouble_pi.store.journal import Journal
from trouble_pi.testing import Table

LUCKS = [0, 1, *[0.5, 0.9] * int(os.environ.get("CUTS", 1))]
"""A cut is tried with each, at every moment."""
VICTIM = Path(__file__).with_name("victim.py")


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games"


def traced(folder, *command):
    need("strace", "install strace")
    disk, trace = Disk(folder), folder.with_name("trace")
    subprocess.run([*STRACE, trace, sys.executable, *command], check=True, stdout=subprocess.PIPE)
    return disk, disk.follow(trace)


def cuts(folder, *command):
    """Runs a command, and gives a started journal on each disk that a cut could have left."""
    (disk, moments), random = traced(folder, *command), Random(0)
    after, count = folder.with_name("after"), 0
    for _ in moments:
        for files in {tuple(disk.after_a_cut(random, luck).items()): 0 for luck in LUCKS}:
            shutil.rmtree(after, ignore_errors=True)
            after.mkdir()
            for name, data in files:
                (after / name).write_bytes(data)
            with closing(Journal(database.Database(after), workers.Inline())) as journal:
                journal.flush(0)
                assert journal.warning is None
                count += 1
                yield disk, journal
    # The trace has left out no call that changes a file. SQLite's -shm, which it changes through
    # memory and makes afresh at a start, is gone by now.
    real = {path.name: path.read_bytes() for path in folder.iterdir()}
    assert {name: file.now for name, file in disk.names[-1].items()} == real
    print(f"{count} cuts round {disk.syncs} syncs")


def games(journal):
    def read(archive):
        return {name: archive.stored(number).events for name, number in archive.numbers().items()}

    return journal.ask(read).result()


@pytest.mark.long
def test_no_cut_loses_a_shown_roll_or_a_move_before_it_or_damages_the_store(folder):
    whole = None
    for disk, journal in cuts(folder, VICTIM, folder, "90"):
        if whole is None:
            with closing(Journal(database.Database(folder), workers.Inline())) as uncut:
                whole = games(uncut)
        found = games(journal)
        assert not journal.rescues
        assert all(events == whole[name][: len(events)] for name, events in found.items())
        shown = {name: pops + 1 for name, pops, *_ in map(json.loads, disk.said)}
        for name, pops in shown.items():
            assert sum(event["type"] == "pop" for event in found[name]) >= pops
        if journal.found.unfinished:
            assert journal.found.unfinished.commitment == list(found)[-1]
    assert len(shown) > 1 and sum(shown.values()) >= 90


@pytest.mark.long
def test_a_pop_writes_under_25_kb(folder):
    disk, moments = traced(folder, VICTIM, folder, "150")
    assert list(moments) and len(disk.said) == 150
    assert 4096 < disk.blocks * 4096 / 150 < 25_000


@pytest.fixture
def played(folder):
    table = Table(data_dir=folder, seed=0)("position red=T5 green=; position red=T1 blue=T9; pop")
    held = games(table.sim.journal)
    cut_off(table, folder)
    return held


@pytest.mark.long
def test_a_cut_during_a_restore_loses_no_game_and_leaves_none_half_there(folder, played, tmp_path):
    other = Table(data_dir=tmp_path / "other", seed=1)("position red=T2 blue=; leave")
    theirs = games(other("position red=T3 blue=T9; pop").sim.journal)
    other.close()
    assert main(["backup", str(tmp_path / "b.zip"), "--data-dir", str(tmp_path / "other")]) == 0
    (_, live), seen = played, set()
    command = ("-m", "trouble_pi", "restore", tmp_path / "b.zip", "--data-dir", folder)
    for disk, journal in cuts(folder, *command):
        found = games(journal)
        seen.add(len(found))
        assert list(found.items()) == list((played | theirs).items())[: len(found)]
        assert journal.found.unfinished.commitment == live and not journal.rescues
        assert len(found) == 4 or "The restore is done." not in disk.said
    assert seen == {2, 3, 4}


def test_a_cut_during_a_rescue_loses_nothing(folder, played):
    """The last move is only in the log, which has no copy of the ruined first page."""
    Table(data_dir=folder, seed=0).close()
    table = Table(data_dir=folder, seed=1).play_until(lambda at: at.view.game.pops == 2)
    played = games(table.sim.journal)
    cut_off(table, folder)
    path = folder / database.FILE_NAME
    path.write_bytes(b"\xff" * 100 + path.read_bytes()[100:])
    for _, journal in cuts(folder, VICTIM, folder, "0"):
        assert games(journal) == played
        assert list(journal.folder.glob("damaged-*.sqlite"))


def test_a_cut_during_the_migration_of_recent_events_loses_none(folder):
    shutil.copytree(Path(__file__).parent / "fixtures/recent-1", folder, dirs_exist_ok=True)
    seen = set()
    for _, journal in cuts(folder, VICTIM, folder, "0"):
        _, events = games(journal).values()
        assert [event["type"] for event in events[-3:]] == ["pop", "move", "pop"]
        assert not journal.rescues
        seen.add(json.dumps(events))
    assert len(seen) == 1 and not list(folder.glob("recent-*"))
