"""Two boards play, delete, back up, are damaged and restore, in any order.

Each has a model: how far it must have every game. Only a deletion, or damage that the board has
owned up to, may lower that.
"""

import base64
import io
import json
import os
import zipfile
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.store.backups import NEARLY_WON, command, delete, from_the_companion, held
from tests.store.cuts import cut_off
from trouble_pi.common.errors import Problem
from trouble_pi.game.export import read as read_export
from trouble_pi.service.commands import ChangeSettings
from trouble_pi.store import backup, database, verify
from trouble_pi.store.archive import Archive
from trouble_pi.store.records import export

SEEDS, STEPS = int(os.environ.get("BACKUP_SEEDS", 6)), 45


class PowerCut(BaseException):
    pass


def play_of(events):
    return [one for one in events if one["type"] in ("pop", "move", "entry", "withdraw")]


def begins(longer, shorter):
    return longer[: len(shorter)] == shorter


def in_backup(data):
    """The games that are whole in it."""
    found, games = backup.read(data), {}
    for number in found.numbers:
        with suppress(verify.Wrong):
            games[found.game(number).commitment] = play_of(found.game(number).events)
    return games


class Home:
    def __init__(self, make_table, folder, seed, shelf, disk):
        self.table, self.folder = make_table(data_dir=folder, seed=seed), folder
        self.random, self.shelf, self.disk = Random(seed), shelf, disk
        self.wanted, self.numbers, self.secrets = {}, {}, {}
        self.seen = Counter()
        self.changed_bytes = 0
        """Since the last rescue. One may be harmless until a rescue has to rely on it."""

    def stored(self):
        return {game.commitment: play_of(game.events) for game in held(self.folder)}

    def check(self):
        self.table("power on; wait 2100")
        games = held(self.folder)
        assert len({game.commitment for game in games}) == len(games)
        assert {game.commitment for game in games} == self.wanted.keys()
        for game in games:
            found, wanted = play_of(game.events), self.wanted[game.commitment]
            # A board that wakes counts a popped move which it finds already made.
            assert begins(found, wanted) and len(found) <= len(wanted) + 1
            assert found == wanted or found[-1]["type"] == "move"
            self.wanted[game.commitment] = found
            assert self.numbers.setdefault(game.number, game.commitment) == game.commitment
            if game.replayed().game.over:
                verify.check(read_export(json.dumps(export(game.replayed()))))
            elif game.secret:
                self.secrets[game.commitment] = game.secret
        live = self.table.view.game
        if live and not live.over:
            (game,) = (one for one in games if one.commitment == live.commitment)
            assert game.replayed().game.stamp == live.stamp

    # At the table

    def _play(self):
        table, view = self.table, self.table.view
        if not view.game or view.game.over or self.random.random() < 0.3:
            table(self.random.choice([NEARLY_WON, "position red=T1,T15 blue=T9"]))
        goal = table.view.game.pops + self.random.randrange(8)
        table.play_until(lambda at: at.view.game.over or at.view.game.pops >= goal)

    def _note_play(self):
        self.table("wait 100")
        for name, events in self.stored().items():
            assert begins(events, self.wanted.get(name, []))
            self.wanted[name] = events

    def play(self):
        self._play()
        self.table.sim.command(ChangeSettings(volume=self.random.randint(1, 100)))
        self._note_play()

    def resume(self):
        if games := [one for one in held(self.folder) if not one.replayed().game.over]:
            record = self.random.choice(games).replayed()
            if record.commitment not in (self.table.view.commitment, self._continues()):
                self.table.sim.take_up(record)
                self._note_play()
                assert self.wanted[self.table.view.commitment] == self.wanted[record.commitment]
                self.seen["went on as a new game"] += not record.secret

    def _continues(self):
        return self.table.view.game and self.table.view.game.continues

    def delete(self):
        if names := [name for name in self.wanted if name != self.table.view.commitment]:
            delete(self.table, name := self.random.choice(names))
            del self.wanted[name]

    # Backing up

    def _shelve(self, data, unfinished):
        with zipfile.ZipFile(io.BytesIO(data)) as packed:
            words = b"".join(map(packed.read, packed.namelist())).decode()
        assert not [name for name in unfinished if self.secrets.get(name, b"none").hex() in words]
        self.shelf.append(data)

    def _unfinished(self):
        return [one.commitment for one in held(self.folder) if not one.replayed().game.over]

    def _by_command(self):
        (file := self.folder.with_name("made.zip")).unlink(missing_ok=True)
        return command("backup", file, self.folder), file

    def back_up(self):
        if self.random.random() < 0.5:
            data = from_the_companion(self.table).zip
        else:
            data = self._by_command()[1].read_bytes()
        assert in_backup(data) == self.wanted
        self._shelve(data, self._unfinished())

    def back_up_as_the_disk_fails(self):
        self.disk.state = self.random.choice(["full", "read-only"])
        self._play()
        self._play()
        records = self.table.sim.journal.held()
        data = from_the_companion(self.table).zip
        cut_off(self.table, self.folder)
        self.disk.state = None
        # A full disk may have had room for a write or two.
        self._note_play()
        unsaved = {one.commitment: play_of(export(one)["events"]) for one in records}
        assert in_backup(data) == self.wanted | unsaved
        self.secrets |= {one.commitment: one.secret for one in records}
        finished = {one.commitment for one in records if one.game.over}
        self._shelve(data, {*self._unfinished(), *unsaved} - finished)
        if self.random.random() < 0.7:
            self.table(self.random.choice(["power on; wait 500", "wait 1"]))
            self._restore(data)

    def damage(self):
        unfinished, before = self._unfinished(), {one.number: one for one in held(self.folder)}
        self.table.close()
        data = bytearray((path := self.folder / database.FILE_NAME).read_bytes())
        rows = [at for at in range(len(data)) if data.startswith(b"<tp ", at)]
        if emptied := not rows or self.random.random() < 0.15:
            data.clear()
            self.numbers = {}
        else:
            data[(at := self.random.choice(rows)) + self.random.randrange(30)] ^= 1
            if b'"highest number"' in path.read_bytes()[at : at + 45]:
                self.numbers = {}
        path.write_bytes(data)
        status, file = self._by_command()
        saved = in_backup(file.read_bytes())
        harmed = [name for name in self.wanted if saved.get(name) != self.wanted[name]]
        assert status == 1 if harmed else status in (0, 1)
        self.changed_bytes += 1
        assert emptied or len(harmed) <= self.changed_bytes
        self._shelve(file.read_bytes(), unfinished)
        # Any rescue must keep as much, and name the same game.
        self.table("power on; wait 500").sim.journal.ask(self._read_everything).result()
        told = [rescue.salvaged for rescue in self.table.sim.journal.rescues]
        named = {before[n].commitment for one in told for n in one.lost + one.cut if n in before}
        assert told if emptied else set(harmed) <= named
        self.changed_bytes = 0 if told else self.changed_bytes
        kept = {name: play for name, play in self.stored().items() if name in named}
        self.wanted = {name: play for name, play in saved.items() if name not in named} | kept
        self.seen["damage"] += bool(harmed)

    def _read_everything(self, archive):
        return archive.kept(), [archive.stored(number) for number in archive.numbers().values()]

    # Restoring

    def _gains(self, data):
        return {
            name: events
            for name, events in in_backup(data).items()
            if begins(events, self.wanted.get(name, [])) and events != self.wanted.get(name)
        }

    def _run_restore(self, data):
        if self.random.random() < 0.5:
            data = json.dumps({"zip": base64.b64encode(data).decode()}).encode()
        (file := self.folder.with_name("given")).write_bytes(data)
        return command("restore", file, self.folder)

    def _restore(self, data):
        gains = self._gains(data)
        self.seen["carried further"] += len(gains.keys() & self.wanted.keys())
        self.seen["added"] += len(gains.keys() - self.wanted.keys())
        assert self._run_restore(data) in (0, 1)
        self.wanted |= gains
        once = database.visiting(self.folder / database.FILE_NAME)(self._read_everything)
        self._run_restore(data)
        assert database.visiting(self.folder / database.FILE_NAME)(self._read_everything) == once

    def restore(self):
        if self.shelf:
            self.table(self.random.choice(["power off", "wait 1"]))
            self._restore(self.random.choice(self.shelf))

    def restore_a_damaged_backup(self):
        if self.shelf:
            data = bytearray(whole := self.random.choice(self.shelf))
            data[self.random.randrange(len(data))] ^= 0x10
            try:
                assert in_backup(data).items() <= in_backup(whole).items()
            except Problem:
                assert self._run_restore(bytes(data)) == 2
            else:
                self._restore(bytes(data))

    def restore_until_the_power_goes(self):
        if not (self.shelf and (gains := self._gains(data := self.random.choice(self.shelf)))):
            return
        left, files, put = [self.random.randrange(len(gains))], {}, Archive._put_events

        def put_events(archive, *given):
            put(archive, *given)
            if not left[0]:
                files.update({path: path.read_bytes() for path in self.folder.iterdir()})
                raise PowerCut
            left[0] -= 1

        count = left[0]
        self.table(self.random.choice(["power off", "wait 1"]))
        with pytest.MonkeyPatch.context() as patch, pytest.raises(PowerCut):
            patch.setattr(Archive, "_put_events", put_events)
            self._run_restore(data)
        self.table("power off")
        for path, content in files.items():
            path.write_bytes(content)
        found = self.table("power on; wait 500") and self.stored()
        taken = {name: events for name, events in gains.items() if found.get(name) == events}
        assert len(taken) == count
        self.wanted |= taken
        self.seen["cuts"] += 1


ACTIONS = {
    Home.play: 5,
    Home.resume: 2,
    Home.delete: 2,
    Home.back_up: 3,
    Home.back_up_as_the_disk_fails: 1,
    Home.damage: 2,
    Home.restore: 3,
    Home.restore_a_damaged_backup: 1,
    Home.restore_until_the_power_goes: 2,
}


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, SEEDS))]
)
def test_no_game_is_lost_doubled_or_shortened_and_no_secret_leaves(
    make_table, tmp_path, disk, monkeypatch, seed
):
    monkeypatch.setattr(database, "RESCUES_LIMIT", STEPS)
    random, shelf = Random(seed), []
    homes = [Home(make_table, tmp_path / str(n), 2 * seed + n, shelf, disk) for n in range(2)]
    for action in random.choices(list(ACTIONS), list(ACTIONS.values()), k=STEPS):
        print(action.__name__, homes.index(home := random.choice(homes)))
        action(home)
        home.check()
    print(sum((home.seen for home in homes), Counter()))
    assert homes[0].seen + homes[1].seen
