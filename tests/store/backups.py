"""Making, changing and restoring backups, as a person or a program would."""

import json
import zipfile
from concurrent.futures import Future
from pathlib import Path

from trouble_pi.cli import main
from trouble_pi.service.commands import DeleteGame, Pair
from trouble_pi.store import backup, database

NEARLY_WON = "position red=T24,RF2,RF3,RF4 blue=T9"
FIXTURES = Path(__file__).parent / "fixtures"


def pair(table, name):
    table.sim.command(Pair({"hash": f"hash-of-{name}", "device": name, "since": "2026-01-01"}))


def command(name, argument, folder, *more):
    return main([name, str(argument), "--data-dir", str(folder), *more])


def held(folder, name=database.FILE_NAME):
    with database.reading(folder, name) as archive:
        return [archive.stored(number) for number in archive.numbers().values()]


def from_the_companion(table):
    games = table.sim.controller.games
    return backup.make(games.reader(), backup.InMemory(**games.held()), {}, games.shown)


def spoil(folder, row):
    """Change one byte of a row, which is given as it begins."""
    data = bytearray((path := folder / database.FILE_NAME).read_bytes())
    data[data.index(row) + len(row) + 3] ^= 1
    path.write_bytes(data)


def delete(table, commitment):
    table.sim.command(DeleteGame(commitment, told := Future()))
    return str(told.result())


def repacked(path, change, top=""):
    with zipfile.ZipFile(path) as packed:
        files = {name: json.loads(packed.read(name)) for name in packed.namelist()}
    change(files)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, value in files.items():
            packed.writestr(top + name, json.dumps(value, indent=1))


def index(**changes):
    return lambda files: files["backup.json"].update(changes)
