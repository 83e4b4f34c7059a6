"""The kit that makers test with."""

import json
import re
import subprocess
import sys
import threading
import traceback
from pathlib import Path
from random import Random

import pytest

from tests.extend import manual
from tests.extend.test_hooks import BUMP, setting_up
from trouble_pi import events
from trouble_pi.boards import HOLE_LIMIT
from trouble_pi.cli import main
from trouble_pi.extend import hooks
from trouble_pi.game.diagram import diagram
from trouble_pi.lab.generated import random_board
from trouble_pi.sim.script import USAGE
from trouble_pi.store import records
from trouble_pi.testing import Table


def pytest_in(folder):
    command = [sys.executable, "-m", "pytest", "-q", "--color=no"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_the_manuals_files_and_the_examples_pass_in_a_new_folder(tmp_path):
    manual.save(tmp_path)
    assert main(["examples", str(tmp_path / "examples")]) == 0
    assert list(manual.FILES) == ["mybot.py", "hooks.py", "test_mine.py"]
    assert re.search(r"(?m)^6 passed in", pytest_in(tmp_path))


def test_the_manuals_other_programs_run(capsys):
    for source in re.findall(r"```python\n(.*?)```", manual.PAGE, re.S):
        if source not in manual.FILES.values():
            exec(source, {})
    assert "T6 T9 0." in capsys.readouterr().out


FAILING = """
from trouble_pi.testing import Table

def test_fixture(table):
    table.position(red="T6", blue="T9")
    assert table.turn == "blue"

def test_with():
    with Table(board="starter") as table:
        table.position(red="T1", blue="")
        table.pop(2)
        assert table.destinations == set()

def test_hook():
    with Table(hooks="hooks.py") as table:
        table.position(red="", green="")
        table.pop(2)
"""


def test_a_failure_shows_the_board_once_and_a_hooks_own_line(write, tmp_path):
    write("test_failing.py", FAILING)
    write("hooks.py", setting_up("board.when_popped = lambda pop: {}[pop.die]"))
    _, fixture, within, hook = re.split(
        r"_+ test_\w+ _+", pytest_in(tmp_path).split("short test")[0]
    )
    assert fixture.count("0  1  2  3  4  5  R  7") == 1 and "pop: Red" in fixture
    assert within.count("0 R 2") == 1 and "destination: T3" in within
    assert "KeyError: 2" in hook and "hooks.py:3: KeyError" in hook and "green" in hook


def test_another_projects_tests_load_nothing_more(write, tmp_path):
    loaded = "{name for name in sys.modules if 'trouble_pi.' in name}"
    write(
        "test_it.py",
        f"import sys\ndef test_it(): assert {loaded} == {{'trouble_pi.pytest_plugin'}}",
    )
    assert "1 passed" in pytest_in(tmp_path)


def test_without_pytest_an_error_still_shows_the_board():
    with pytest.raises(ZeroDivisionError) as raised, Table() as table:
        table.lift("RH") or 1 / 0
    assert "HOME R R R ." in raised.value.__notes__[0]


ALIKE = [
    ("board xx=T4,T11 warps=", lambda t: t.board(xx=["T4", "T11"], warps=[])),
    ("mixes quick goal=1 / warp teams=true", lambda t: t.mixes("quick goal=1 / warp teams=true")),
    ("own quick goal=3", lambda t: t.own("Quick goal=3")),
    ("rules kimble", lambda t: t.rules("Kimble")),
    ("handicaps red.goal=2", lambda t: t.handicaps("red.goal=2")),
    ("seat yellow tips", lambda t: t.seat("Yellow", "Tips")),
    ("set hints on", lambda t: t.set("hints", True)),
    ("set first none", lambda t: t.set("first", None)),
    ("bounce 3", lambda t: t.bounce(3)),
    ("seed 7", lambda t: t.seed(7)),
    ("position red=T3,T5 blue= turn=red", lambda t: t.position(red=["T3", "T5"], blue=None)),
    ("pause on", lambda t: t.pause(True)),
    ("dice 2 4+shield", lambda t: t.dice(2, "4+Shield")),
    ("pop", lambda t: t.pop()),
    ("move T5 T7", lambda t: t.move("T5", "t7")),
    ("undo", lambda t: t.undo()),
    ("lift T7", lambda t: t.lift("T7")),
    ("wait 300", lambda t: t.wait(300)),
    ("place T5 red", lambda t: t.place("T5", "RED")),
    ("wait 500.5", lambda t: t.wait(500.5)),
    ("phone red pass", lambda t: t.phone("Red", "Pass")),
    ("join green", lambda t: t.join("Green")),
    ("lost-peg green", lambda t: t.lost_peg("Green")),
    ("drop-out green", lambda t: t.drop_out("Green")),
    ("stick T20 closed", lambda t: t.stick("T20", "Closed")),
    ("faulty T20,T21", lambda t: t.faulty("T20", "T21")),
    ("unstick T20", lambda t: t.unstick("T20")),
    ("unplug", lambda t: t.unplug()),
    ("plug", lambda t: t.plug()),
    ("power off", lambda t: t.power(False)),
    ("power on", lambda t: t.power("on")),
    ("play 2", lambda t: t.play(2)),
    ("press", lambda t: t.press()),
    ("release", lambda t: t.release()),
    ("hold 3200", lambda t: t.hold(3200)),
    ("leave", lambda t: t.leave()),
    ("expect phase setup", lambda t: t.expect("Phase setup")),
    ("show", lambda t: t.show()),
]


def test_each_command_of_a_script_is_a_method_that_does_the_same(capsys):
    assert {line.split()[0] for line, _ in ALIKE} | {"record"} == set(USAGE)
    with Table("pico") as scripted, Table("pico") as called:
        for line, method in ALIKE:
            scripted(line), method(called)
            assert (called.view.settings, called.events) == (
                scripted.view.settings,
                scripted.events,
            )
            assert called.state == scripted.state, line
        played = records.export(called.sim.controller.games.record(1).result())["events"]
        scripted(f"record {json.dumps(played)}"), called.record(played)
        assert called.state == scripted.state and called.phase != "setup"
    assert len(set(capsys.readouterr().out.splitlines())) == 1


def test_own_peg_on_start_blocks_the_next_one(table):
    table.position(red="T0", blue="")
    table.pop(6)
    assert table.destinations == {"T6"}


def test_a_chosen_roll_is_for_its_own_press_alone(table):
    table("position red=T1 blue=T9; dice 5; lift T1; place T2; wait 1000")
    table.pop(2)
    table("expect die none; move T2 T1; wait 500").pop(3)
    table("expect die 3; move T1 T4; pop; expect die 5")
    table("rules two-dice; position red=T1 blue=").pop(2, 4)
    assert table.state["dice"] == [2, 4]


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        (lambda table: table.pop(7), "found '7'"),
        (lambda table: table.lift("T3"), "no peg in T3"),
        (lambda table: table.move("RH", "T99"), "'T99' is not a hole"),
        (lambda table: table.wait(-1), "milliseconds"),
        (lambda table: table.position(red="T1", blue="T1"), "cannot share T1"),
        (lambda table: table.position(red="BH1", blue=""), "cannot be on BH1"),
        (lambda table: table.position(red=6, blue=9), "'6' is not a hole"),
        (lambda table: table.position(red="", pink=""), "'pink' is not a colour"),
        (lambda table: table.cued("flash"), "expected source or"),
        (lambda table: table.unplug(), "only the Pico build"),
        (lambda table: table.undo(), "undo"),
        (lambda table: table("wait 0; jump # or; not"), "line 2: 'jump' is not a command"),
        (lambda _: Table(board="nowhere"), "there is no board"),
        (lambda _: Table(wiring="string"), "expected gpio or pico or ideal"),
        (lambda _: Table(config="nowhere.toml"), "cannot read nowhere.toml"),
        (lambda _: Table(hooks=["nowhere.py"]), "cannot read .*nowhere.py"),
        (lambda _: Table(seats={"blue": "nowhere.py:choose"}), "cannot read .*nowhere.py"),
        (lambda _: Table(seats={"blue": "clever"}), "each seat must be one of"),
    ],
)
def test_what_cannot_be_done_says_why_and_changes_nothing(table, wrong, why):
    before = table.state
    with pytest.raises(ValueError, match=why):
        wrong(table)
    assert table.state == before


def test_an_expectation_fails_as_an_assertion_does(table):
    with pytest.raises(AssertionError, match="expected phase pop, found setup"):
        table.expect("phase pop")


def test_every_wiring_has_the_same_events_tones_and_speech():
    heard = []
    for wiring in ("ideal", "gpio", "pico"):
        with Table(wiring) as table:
            table("position red=T1 blue=T4,T20; wait 3000")
            table.tones.clear(), table.speech.clear()
            table("dice 3; pop; wait 3000; lift T4; wait 3000; place BH3; wait 3000; lift T1")
            table("wait 3000; place T4; wait 3000")
            heard.append((table.events, table.tones, table.speech))
    assert heard[0] == heard[1] == heard[2]
    assert heard[0][1].count(988) == 3 and "Red popped a 3" in heard[0][2][0]


def test_what_is_said_again_is_listed_again_even_after_a_power_cut():
    with Table() as table:
        table("set teach off; position red= blue=; wait 2000").speech.clear()
        table("power off; power on; wait 2000; power off; power on; wait 2000")
        assert len(table.speech) == 2 and table.speech[0] == table.speech[1]


def test_a_table_repeats_itself_unless_its_games_are_kept_or_it_is_a_scripts(tmp_path):
    def first_game(**parts):
        with Table(**parts) as table:
            return table("position red= blue=").state["commitment"]

    assert first_game() == first_game() != first_game(seed=1)
    assert first_game(data_dir=tmp_path) != first_game(data_dir=str(tmp_path))
    assert first_game(isolated=True) != first_game(isolated=True)


@pytest.mark.parametrize("line", ["board.when_moved = lambda: {}['x']", "{}['x']"])
def test_a_hooks_error_is_raised_as_it_is(write, tmp_path, line):
    hook = write("hooks.py", setting_up(line))
    with pytest.raises(KeyError) as raised, Table(hooks=hook, data_dir=tmp_path) as table:
        table(BUMP)
    last = traceback.extract_tb(raised.tb)[-1]
    assert (Path(last.filename), last.lineno) == (hook, 3)
    Table(data_dir=tmp_path).close()


def test_a_hooks_wrong_hole_keeps_its_line_and_the_table_can_go_on(write):
    hook = write("hooks.py", setting_up("board.when_popped = lambda: board.light('T99')"))
    with Table(hooks=[hook]) as table:
        with pytest.raises(ValueError, match="'T99' is not a hole") as raised:
            table("position red=T1 blue=; dice 3; pop")
        assert str(hook) in [frame.filename for frame in traceback.extract_tb(raised.tb)]
        table("move T1 T4; expect turn blue")


def test_the_last_thing_that_a_test_does_still_reaches_its_hook(write):
    hook = write("hooks.py", setting_up("board.when_lifted = lambda: 1 / 0"))
    with Table(hooks=[hook]) as table, pytest.raises(ZeroDivisionError):
        table.lift("RH")


def test_a_hook_that_never_returns_fails_the_test(write, monkeypatch):
    hook = write("hooks.py", setting_up("board.when_popped = lambda: os.let_go.wait()"))
    monkeypatch.setattr("os.let_go", let_go := threading.Event(), raising=False)
    with Table(hooks=[hook]) as table:
        table.position(red="", blue="")
        monkeypatch.setattr(hooks, "SLOW_S", 0.5)
        with pytest.raises(TimeoutError, match=r"hooks\.py has been busy"):
            table.pop()
        let_go.set()


def test_a_hooks_own_thread_cannot_keep_the_tests_from_ending(write):
    hook = write("hooks.py", setting_up("assert __import__('threading').Thread().daemon"))
    with Table(hooks=[hook]) as table:
        assert table.log == []


@pytest.mark.parametrize(
    ("body", "error", "why"),
    [
        ("1 / 0", ZeroDivisionError, "division"),
        ("return 'T4'", ValueError, "not one of `game.moves`"),
        ("game.play(game.moves[0])", ValueError, "in the game itself"),
    ],
)
def test_a_players_error_fails_the_test(write, body, error, why):
    write("bot.py", f"def choose(game):\n    {body}\n")
    with Table(seats={"red": "bot.py:choose"}) as table, pytest.raises(error, match=why):
        table("dice 3; position red=T1,T10 blue=; wait 4000")


def test_a_player_is_seated_and_plays_a_whole_game(write):
    write("bot.py", "def choose(game):\n    print('asked')\n    return game.moves[-1]\n")
    with Table(board="starter", seats={"Blue": "bot.py:choose", "red": "tips"}) as table:
        table.play()
        assert isinstance(table.events[-1], events.Won) and table.game.over
        assert table.view.game.players == ("tips", "bot.py:choose")


def test_waiting_for_what_never_comes_fails(table, monkeypatch):
    monkeypatch.setattr("trouble_pi.sim.script._ENDLESS", 50)
    with pytest.raises(AssertionError, match="has not come about"):
        table.play_until(lambda _: False)


@pytest.mark.parametrize("seed", range(30))
def test_the_drawing_of_any_board_has_each_hole_once(seed):
    board = random_board(Random(seed), HOLE_LIMIT)
    empty = diagram(board, {})
    assert sorted(map(int, re.findall(r"\b\d+", empty))) == [*range(board.track)]
    assert empty.count(".") == board.hole_count - board.track
    letter = board.colours[0][0].upper()
    full = diagram(board, dict.fromkeys(range(board.hole_count), 0))
    assert len(re.findall(rf"\b{letter}\b", full)) == board.hole_count
