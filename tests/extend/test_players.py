import json
from pathlib import Path

import pytest

from tests.store.backups import index, repacked
from trouble_pi import config
from trouble_pi.cli import main
from trouble_pi.common.errors import Problem
from trouble_pi.extend import own_player
from trouble_pi.service.commands import BadSetting, ChangeSettings

LAST = "def choose(game): return min(game.moves, key=lambda move: int(move.source[1:]))"
CHOICE = "position red=T1,T20 blue=T9; dice 2; wait 3000"
SEAT = "[seats];red = 'MyBot.py:choose'"
TRAP = "open('ran', 'w')\ndef choose(game): return game.moves[0]"
FAILING = {
    "1 / 0": "ZeroDivisionError: division by zero, at line 3 of MyBot.py",
    "return None": "it returned None, which is not one of `game.moves`",
    "return Move('red', 'T1', 'RF4')": "which is not one of `game.moves`",
    "game.play(move := game.moves[0]); return move": "try moves on `game.copy()`",
    "game.moves = []": "AttributeError",
    "return input()": "EOFError",
    "raise SystemExit": "SystemExit",
    "os._exit(3)": "it ended its own process (status 3)",
    "return 10**10**10": "it took more than 0.5 seconds",
}


def failing(body):
    return f"import os; from trouble_pi import Move\ndef choose(game):\n    {body}\n"


def odds(capfd, players, *more):
    status = main(["odds", "--players", players, "--games", "6", "--jobs", "1", "--json", *more])
    out, err = capfd.readouterr()
    return json.loads(out) if status == 0 else status, err


def test_a_seat_is_played_by_the_function_that_the_configuration_names(configured_table, write):
    write("own/MyBot.py", LAST)
    table = configured_table(SEAT)(CHOICE)
    assert table.cued("destination") == {"T3"}
    assert table("power off; power on; wait 500").cued("destination") == {"T3"}
    assert table("seat red tips; wait 100; seat red mybot.py:CHOOSE").view.game.is_computer(0)


@pytest.mark.parametrize(("body", "why"), FAILING.items())
def test_one_that_fails_stalls_or_cheats_is_reported_and_tips_moves(
    configured_table, write, monkeypatch, body, why
):
    monkeypatch.setattr(own_player, "CHOICE_S", 0.5 if "10**" in body else 30)
    write("own/MyBot.py", failing(body))
    table = configured_table(SEAT)(CHOICE)
    assert table.cued("destination") == {"T22"}
    (line,) = (line for line in table.log if "MyBot.py:choose failed, so tips" in line)
    assert why in line


@pytest.mark.parametrize(
    ("source", "why"),
    [(None, "No such file"), ("def choose(:", "SyntaxError"), ("x = 1", "`def choose(game):`")],
)
def test_one_that_does_not_load_is_reported_at_once(configured_table, write, capfd, source, why):
    if source:
        write("own/MyBot.py", source)
    table = configured_table(SEAT)
    assert "did not load" in table.log[0] and why in table.log[0]
    assert table(CHOICE).cued("destination") == {"T22"}
    status, said = odds(capfd, "own/MyBot.py:choose,tips")
    assert status == 2 and why in said


def test_nothing_in_a_players_process_tells_of_a_coming_roll(configured_table, write):
    write(
        "own/MyBot.py",
        """
        import gc

        def choose(game):
            held = [it for one in gc.get_objects() for it in gc.get_referents(one)]
            found = {it.hex() for it in held if isinstance(it, bytes) and len(it) == 32}
            open("found", "w").write(" ".join(found))
            return game.moves[0]
        """,
    )
    table = configured_table(SEAT)(CHOICE)
    secret = table.sim.controller.games.record(1).result().secret
    found = Path("found").read_text()
    assert found and secret.hex() not in found


@pytest.mark.long
def test_odds_takes_a_file_or_a_package_and_repeats_itself(write, capfd):
    write("my bots/Whim.py", "import random\ndef pick(game): return random.choice(game.moves)")
    write("bots/__init__.py", "def Tips(game):\n    print('hm')\n    return game.suggest('tips')")
    for rules in ("two-dice", "power-die", "headache"):
        ours, said = odds(capfd, "bots:Tips TIPS", "--rules", rules)
        assert "hm" in said and ours["failures"] == {} and ours["played_as"][0] == "bots:Tips"
        assert ours["lengths"] == odds(capfd, "tips,tips", "--rules", rules)[0]["lengths"]
    first, again = (odds(capfd, "my bots/Whim.py:pick, tips", "--no-bumps")[0] for _ in range(2))
    assert first["lengths"] == again["lengths"] and first["failures"] == {}


def test_a_player_that_looks_ahead_sees_the_same_dice_when_it_is_asked_the_same(
    configured_table, write
):
    write(
        "own/MyBot.py",
        """
        def choose(game):
            copies = [game.copy() for _ in range(20)]
            rolls = [one.play(one.moves[0]) or one.pop() for one in copies]
            print(*rolls, file=open("rolls", "a"))
            return game.moves[0]
        """,
    )
    configured_table(SEAT)(CHOICE)("power off; power on; wait 500")
    first, again = Path("rolls").read_text().splitlines()
    assert first == again and len(set(first.split())) > 1


def test_odds_counts_failures_and_gives_up_on_a_player_that_keeps_crashing(write, capfd):
    write("MyBot.py", failing("print('asked'); os._exit(1)"))
    found, said = odds(capfd, "MyBot.py:choose,tips")
    count = found["failures"]["MyBot.py:choose"]["count"]
    assert f"failed {count} times, and tips moved for it. The first time: it ended" in said
    assert said.count("asked") == own_player.STRIKES < count
    assert found["lengths"] == odds(capfd, "tips,tips")[0]["lengths"]


@pytest.mark.parametrize("typed", ["mybot.py", "mybot.py:", ":choose", "a b:c", "x" * 120 + ":y"])
def test_a_name_that_is_no_player_is_refused_with_an_example(typed):
    with pytest.raises(Problem, match=r"seats\.red (cannot be.*mybot\.py:choose|is over)"):
        config.parse(f'[seats]\nred = "{typed}"')


def test_no_page_script_stored_game_backup_or_board_file_can_name_code(
    configured_table, write, tmp_path
):
    for name in ("own/MyBot.py", "MyBot.py"):
        write(name, TRAP)
    games = tmp_path / "games"
    configured_table(SEAT, data_dir=games)("position red=T1,T20 blue=T9").close()
    (tmp_path / "ran").unlink()
    assert main(["backup", "b.zip", f"--data-dir={games}"]) == 0
    chosen = {"players": [["MyBot.py:choose"] * 4, ["person"] * 4]}
    chosen["own_players"] = [["MyBot.py:choose"], []]
    repacked(tmp_path / "b.zip", index(choices={"settings": dict(reversed(chosen.items()))}))
    assert main(["restore", "b.zip", f"--data-dir={games}"]) == 0

    table = configured_table("", data_dir=games, seed=1)("dice 2; wait 3000")
    assert table.cued("destination") == {"T22"} and table.view.settings.players == ("person",) * 4
    with pytest.raises(BadSetting):
        table.sim.command(ChangeSettings(players={"red": "MyBot.py:choose"}))
    with pytest.raises(Problem):
        table("seat red MyBot.py:choose")
    for lines in (SEAT, "[hooks];files = ['MyBot.py']"):
        board = write("b.toml", "colours = ['red', 'blue']\ntrack = 8\n" + lines.replace(";", "\n"))
        with pytest.raises(Problem, match="not a setting"):
            config.load(board=str(board))
    assert not (tmp_path / "ran").exists()
