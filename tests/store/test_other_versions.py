"""Games stored under other rules, players and boards than this program's."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import trouble_pi
from tests.tables import configured
from trouble_pi.boards import Board
from trouble_pi.cli import main
from trouble_pi.common.errors import RulesError
from trouble_pi.rules import Rules
from trouble_pi.rules.switches import EDITIONS
from trouble_pi.service.commands import ChangeSettings, Resume
from trouble_pi.store import database
from trouble_pi.store.schema import checked_row, checksummed
from trouble_pi.store.summary import standings
from trouble_pi.testing import Table

PLAY = "position red=T1 blue=T9,T20; dice 3 2; pop"
STARTER = configured(board="starter")
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def folder(tmp_path):
    """Game 1 was left, and game 2 is in play with red to move."""
    Table(data_dir=tmp_path, seed=0)(f"position red=T5 green=; {PLAY}").close()
    return tmp_path


def rewrite(folder, n, change):
    """Change game 2's nth event, as another version might have written it."""
    with closing(sqlite3.connect(folder / database.FILE_NAME)) as db, db:
        (body,) = db.execute("SELECT body FROM events WHERE game = 2 AND n = ?", (n,)).fetchone()
        (event,) = checked_row(body.encode(), "event", 2, n)
        change(event)
        row = checksummed("event", 2, n, event)
        db.execute("UPDATE events SET body = ? WHERE game = 2 AND n = ?", (row, n))


@pytest.mark.parametrize(
    "change",
    [
        *(lambda start, name=name: start["switches"].pop(name) for name in Rules().switches),
        lambda start: start.pop("switches"),
        lambda start: start.pop("board"),
        lambda start: start["board"].pop("xx"),
    ],
)
def test_a_missing_switch_or_board_means_the_old_behaviour(make_table, folder, change):
    rewrite(folder, 0, change)
    table = make_table(data_dir=folder, seed=1)("expect phase move; move T1 T4; expect turn blue")
    assert (table.view.board, table.state["rules"]) == (Board(), "classic")
    assert table.state["warning"] is None


def test_a_missing_switch_stays_off_even_if_its_edition_has_since_taken_it_up(
    make_table, folder, monkeypatch
):
    rewrite(folder, 0, lambda start: start["switches"].pop("bump_bonus"))
    monkeypatch.setitem(EDITIONS, "classic", {"bump_bonus": True})
    assert not make_table(data_dir=folder, seed=1).view.game.book.rules.bump_bonus


def test_a_new_rule_touches_two_files_works_everywhere_and_released_games_still_open(tmp_path):
    package = shutil.copytree(Path(trouble_pi.__file__).parent, tmp_path / "trouble_pi")

    def add(file, before, lines):
        source = (package / file).read_text(encoding="utf-8")
        (package / file).write_text(source.replace(before, lines + before, 1), encoding="utf-8")

    add("rules/switches.py", "    handicaps: tuple", "    sacred: bool = _switch()\n")
    add("rules/clauses.py", "def bars(", "def sacred(book, position, seat):\n    return 1 << 5\n")
    add("rules/clauses.py", "        (own_peg, True)", "        (sacred, rules.sacred),\n")
    add("words/en.toml", "two_dice.label", 'sacred = {label = "T5", help = "Keep off T5."}\n')
    add("words/en.toml", "exact_finish =", 'sacred = "T5 is sacred"\n')
    shutil.copy(FIXTURES / "version-1.sqlite", tmp_path / database.FILE_NAME)

    def run(*words, typed=""):
        command, env = [sys.executable, "-m", "trouble_pi", *words], os.environ | {"PYTHONPATH": ""}
        return subprocess.check_output(command, cwd=tmp_path, input=typed, text=True, env=env)

    lines = "expect phase move\nexpect pegs red T1,RF4\n"
    lines += "rules sacred\nposition red=T2 blue=\ndice 3\npop\nshow"
    shown = run("sim", "--wiring", "ideal", "--data-dir", ".", "--script", "-", typed=lines)
    assert json.loads(shown)["rules"] == "classic sacred=true"
    assert json.loads(shown)["waiting"].startswith("Zoë cannot move: T5 is sacred.")
    assert "## Keep off T5.\n# sacred = false" in run("config")
    assert '"sacred": true' in run("games", "--data-dir", ".", "--export", "4")
    assert "258 of 258 rolls" in run("verify", FIXTURES / "version-1.json")


def test_an_unknown_players_name_is_only_text_and_tips_moves_for_it(make_table, folder, capsys):
    rewrite(folder, 1, lambda seats: seats["players"].update(blue="os:abort"))
    table = make_table(data_dir=folder, seed=1)("move T1 T4; dice 2; wait 4000")
    assert len(table.state["moves"]) == 1 < len(table.view.game.moves)
    assert any("“os:abort”" in line and "tips" in line for line in table.log)
    assert main(["games", "--data-dir", str(folder)]) == 0
    assert "blue (computer, os:abort)" in capsys.readouterr().out
    table("leave").sim.command(Resume(table.sim.controller.games.record(2).result()))
    assert (
        len(table("wait 1000").state["moves"]) == 1 and table.view.settings.players[1] == "person"
    )


def test_a_remembered_choice_that_is_unknown_here_costs_no_other(make_table, tmp_path):
    table = make_table(data_dir=tmp_path)("set brightness 20; seat blue tips")
    kept = json.loads(json.dumps(table.sim.journal.kept["settings"]).replace("tips", "wizard"))
    table.sim.journal.keep("settings", kept)
    table.close()
    settings = make_table(data_dir=tmp_path).view.settings
    assert (settings.brightness, settings.players[1]) == (20, "person")


@pytest.mark.parametrize(
    ("n", "change", "why"),
    [
        (0, lambda start: start["switches"].update(jump=True), "'jump' is not a switch"),
        (0, lambda start: start.update(edition="ludo"), "'ludo' is not an edition"),
        (2, lambda pop: pop.update(type="juggle"), "'juggle' is not a type of event"),
    ],
)
def test_a_game_that_cannot_be_replayed_is_reported_kept_and_hides_no_other(
    make_table, folder, capsys, n, change, why
):
    rewrite(folder, n, change)
    table = make_table(data_dir=folder, seed=1)("wait 5000; expect phase setup")
    for said in (table.state["warning"], table.log[0]):
        assert "could not be resumed" in said and why in said and "game 2" in said
    ring = [table("wait 100").state["dome_pixels"][29] for _ in range(30)]
    assert any(red > green > blue for red, green, blue in ring)
    assert table("pop; expect phase roll-off").state["warning"] is None
    listed = table.sim.controller.games.summaries(9, 9).result()
    assert [(game.number, bool(game.problem)) for game in listed] == [
        (3, False),
        (2, True),
        (1, False),
    ]
    assert len(standings(listed).players) == 4
    assert main(["games", "--data-dir", str(folder)]) == 0
    assert why in capsys.readouterr().out and not list(folder.glob("damaged-*"))


def test_a_game_on_another_board_is_reported_and_goes_on_when_that_board_is_back(
    make_table, folder
):
    table = make_table(config=STARTER, data_dir=folder, seed=1)("expect phase setup")
    assert "needs the classic board (4 colours, a track of 28" in table.state["warning"]
    with pytest.raises(RulesError, match="needs the classic board"):
        table.sim.command(Resume(table.sim.controller.games.record(1).result()))
    table.close()
    make_table(data_dir=folder, seed=2)("expect phase move; expect die 3; expect pegs red T1")


def test_a_game_that_damage_took_whole_is_reported(make_table, folder):
    path = folder / database.FILE_NAME
    path.write_bytes(path.read_bytes().replace(b'["event",2,0,', b'["event",2,9,'))
    assert "could not be resumed" in make_table(data_dir=folder, seed=1).state["warning"]


def test_boards_that_share_a_store_keep_their_own_names_and_faulty_reeds(make_table, tmp_path):
    def visit(config, name=None, stuck=None):
        table = make_table(config=config, data_dir=tmp_path)
        if name:
            table.sim.command(ChangeSettings(names={"blue": name}))
            table(f"stick {stuck} closed; wait 200; hold 3200; pop; expect faulty {stuck}")
        found = table.view.settings.names[1], table.state["faulty"]
        table.close()
        return found

    visit(None, "Mum", "T20")
    assert visit(STARTER) == ("", [])
    visit(STARTER, "Dad", "T6")
    assert (visit(None), visit(STARTER)) == (("Mum", ["T20"]), ("Dad", ["T6"]))


def test_a_game_replays_and_verifies_without_its_board_file(make_table, tmp_path, capsys):
    (file := tmp_path / "ours.toml").write_text('colours = ["green", "blue"]\ntrack = 6\npegs = 3')
    table = make_table(config=configured(board=str(file)), data_dir=tmp_path)("play")
    table("position green=T4 blue=; dice 2; pop").close()
    file.unlink()

    def export(number):
        assert main(["games", "--data-dir", str(tmp_path), "--export", str(number)]) == 0
        return capsys.readouterr().out

    (path := tmp_path / "game.json").write_text(export(1))
    assert json.loads(path.read_text())["version"] == 6
    events = json.dumps(json.loads(export(2))["events"])
    assert main(["verify", str(path)]) == 0
    make_table("gpio")(f"record {events}; expect cue destination GF1")
