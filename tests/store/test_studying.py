"""When each event happened, and every game at once."""

import csv
import io
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.store.test_released_formats import FIXTURES
from trouble_pi import Game
from trouble_pi.cli import main
from trouble_pi.service.commands import ChangeSettings, Resume
from trouble_pi.store import database, records
from trouble_pi.store.spreadsheet import as_text

START = "position red=T1,T10 blue=T4; dice 3 2 2; wait 1000; pop; move T4 BH; move T1 T4"


@pytest.fixture
def games(tmp_path, capsysbinary):
    def run(*flags, status=0):
        capsysbinary.readouterr()
        assert main(["games", "--data-dir", str(tmp_path), *flags]) == status
        return capsysbinary.readouterr()

    return run


def times(table, number=1):
    exported = records.export(table.sim.controller.games.record(number).result())
    return [(event["type"], event.get("ms")) for event in exported["events"]]


def rows_of(printed):
    assert printed.out.startswith(b"\xef\xbb\xbfgame,")
    return list(csv.DictReader(io.StringIO(printed.out.decode("utf-8-sig"), newline="")))


def test_each_event_has_its_time_from_the_games_own_start(table):
    table("wait 50000; position red= blue=; wait 7000")(START)
    # A position settles for 200 ms, a roll takes 700, and a peg must rest for 100.
    assert times(table, 2) == [("start", 0), ("seats", 0), ("pop", 1200), ("move", 3100)]


def test_time_stands_still_while_the_board_is_off_or_the_game_put_aside(make_table, tmp_path):
    make_table(data_dir=tmp_path)(
        f"{START}; power off; wait 60000; power on; wait 500; pop"
    ).close()
    table = make_table(data_dir=tmp_path, seed=1)("wait 800; leave; wait 90000")
    table.sim.command(Resume(table.sim.controller.games.record(1).result()))
    table("wait 300; leave")
    later = [("pop", 3600), ("leave", 4600), ("resume", 4600), ("leave", 4900)]
    assert times(table)[4:] == later


def test_a_game_that_an_older_release_began_is_given_no_times(make_table, tmp_path):
    shutil.copy(FIXTURES / "version-1.sqlite", tmp_path / database.FILE_NAME)
    table = make_table(data_dir=tmp_path)("move T1 T3; position red= blue=")
    assert [kind for kind, _ in times(table, 3)][-2:] == ["move", "leave"]
    assert {ms for _, ms in times(table, 3)} == {None} and times(table, 4)[0] == ("start", 0)


def test_times_survive_a_backup_and_never_make_two_copies_differ(make_table, tmp_path, capsys):
    def restored(source, target):
        saved = str(tmp_path / f"for-{target}.zip")
        assert main(["backup", "--data-dir", str(tmp_path / source), saved]) == 0
        assert main(["restore", "--data-dir", str(tmp_path / target), saved]) == 0
        with database.reading(tmp_path / target) as archive:
            return archive.record(1).times

    make_table(data_dir=tmp_path / "quick")(START).close()
    make_table(data_dir=tmp_path / "slow")(f"{START.replace('1000', '9000')}; pop").close()
    assert restored("slow", "new") == restored("slow", "quick") == (0, 0, 9200, 11100, 11500)


@pytest.mark.parametrize("ms", [-1, 1.5, "=1+1", True, 10**30, None, []])
def test_a_time_that_is_no_time_is_dropped(ms):
    start, *rest = json.loads((FIXTURES / "version-1.json").read_text())["events"]
    assert records.Record.of(b"", "", [start | {"ms": ms}, *rest]).items()[0].get("ms") is None


def test_every_game_is_a_line_that_loads_and_an_unfinished_one_has_no_secret(tmp_path, games):
    shutil.copy(FIXTURES / "version-1.sqlite", tmp_path / database.FILE_NAME)
    lines = list(map(json.loads, games("--export", "ALL").out.splitlines()))
    assert lines == [json.loads(games("--export", str(n)).out) for n in (1, 2, 3)]
    assert [Game.load(line).over for line in lines] == [bool(line["secret"]) for line in lines]


@pytest.mark.parametrize("flags", [("--export", "all"), ("--csv",)])
def test_a_damaged_game_is_named_and_hides_no_other(tmp_path, games, flags):
    shutil.copy(FIXTURES / "version-1.sqlite", path := tmp_path / database.FILE_NAME)
    whole = games(*flags).out.splitlines()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE events SET body = 'x' WHERE game = 2 AND n = 1")
    printed = games(*flags, status=1)
    assert b"game 2 is left out" in printed.err
    kept = [line for line in whole if not line.startswith(b"2,") and b'"number": 2,' not in line]
    assert printed.out.splitlines() == kept != whole


def test_the_spreadsheet_has_each_pop_and_move_and_marks_those_withdrawn(
    make_table, tmp_path, games
):
    table = make_table(data_dir=tmp_path)("rules hasbro may_pass=on goal=1")
    table.sim.command(ChangeSettings(names={"red": "Zoë", "blue": "=1+1"}))
    table("position red=T27,T1 blue=; dice 1 3 3 2; pop; move BH T7; wait 6000; pop; pop")
    table.close()
    rows = rows_of(games("--export", "1", "--csv"))
    assert [(row["type"], row["colour"], row["name"], row["pop"]) for row in rows[:3]] == [
        ("pop", "red", "Zoë", "1"),
        ("entry", "blue", "'=1+1", "1"),
        ("pop", "blue", "'=1+1", "2"),
    ]
    table = make_table(data_dir=tmp_path, seed=1)("rules kimble goal=1")
    table("position red=T27,T1 blue=T4; dice 3 1 2; pop; move T4 BH; move T1 T4; undo")
    table("move T4 T1; move BH T4; move T27 RF3").close()
    rows = [row for row in rows_of(games("--csv")) if row["game"] == "2"]
    keys = ("type", "die", "loaded", "from", "to", "bumps", "withdrawn", "place", "ms")
    assert [",".join(row[key] for key in keys) for row in rows] == [
        "pop,3,1,,,,,1,200",
        "move,,,T1,T4,T4,1,1,2100",
        "move,,,T27,RF3,,0,1,4500",
    ]


@pytest.mark.parametrize("version", range(1, 7))
def test_the_spreadsheet_agrees_with_the_list_of_games(tmp_path, games, version):
    shutil.copy(FIXTURES / f"version-{version}.sqlite", tmp_path / database.FILE_NAME)
    rows = rows_of(games("--export", "all", "--csv"))
    for game in json.loads(games("--json").out):
        own = [row for row in rows if row["game"] == str(game["number"])]
        bumps = sum(len(row["bumps"].split()) for row in own if row["withdrawn"] == "0")
        assert sum(row["type"] == "pop" for row in own) == game["pops"]
        assert bumps == sum(one["bumps"] for one in game["players"] + game["earlier"])
    assert version != 6 or "pass" in {row["type"] for row in rows}


def test_a_game_that_goes_on_from_another_repeats_none_of_its_rows(make_table, tmp_path, games):
    make_table(data_dir=tmp_path / "first")(START).close()
    assert main(["backup", "--data-dir", str(tmp_path / "first"), str(tmp_path / "b.zip")]) == 0
    assert main(["restore", "--data-dir", str(tmp_path), str(tmp_path / "b.zip")]) == 0
    table = make_table(data_dir=tmp_path, seed=1)
    table.sim.command(Resume(table.sim.controller.games.record(1).result()))
    table("move RH T4; move RH T10; wait 500; pop").close()
    found = [(row["game"], row["type"], row["ms"]) for row in rows_of(games("--csv"))]
    assert found == [("1", "pop", "1200"), ("1", "move", "3100"), ("2", "pop", "5200")]


@pytest.mark.parametrize("name", ["=A1", "+1", "-1", "@SUM(1)", " =1", "\t=1", "＝1", "007", "1/2"])
def test_a_name_that_a_spreadsheet_would_run_or_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"


def test_other_names_are_left_alone_unless_a_semicolon_would_begin_a_formula():
    names = ["", "Zoë", "Jo-Ann", "美咲", 'Al, "Bo"', "a;b"]
    assert list(map(as_text, names)) == names
    assert as_text('a;=1;"@x') == """a;'=1;'"@x"""
