import pytest

from trouble_pi.game import starts
from trouble_pi.game.events import Left, Popped
from trouble_pi.referee.referee import DieRolling
from trouble_pi.service.commands import BadSetting, BeginAt, ChangeSettings, Leave, Resume

ROLLING = "position red=T2 green=; position red=T1 blue=; dice 3; press; wait 100; release"


def test_no_command_puts_a_game_aside_while_its_die_rolls(table):
    sim = table(ROLLING).sim
    other = sim.controller.games.record(1).result()
    start = starts.from_position(sim.view.rules, {"red": "", "blue": ""}, "red")
    for command in (Leave(), Resume(other), BeginAt(start)):
        with pytest.raises(DieRolling):
            sim.command(command)
    table("wait 700; expect die 3; expect pegs red T1")


@pytest.mark.parametrize("line", ["leave", "position red= yellow="])
def test_a_script_lets_the_die_land_first_and_its_clock_does_not_show_it(table, line):
    before = table(ROLLING).state["time_ms"]
    table.events.clear()
    assert table(line).state["time_ms"] == before
    first, second, *_ = table.events
    assert (first, second) == (Popped("red", 3), Left()) and first.loaded


def test_a_hold_offers_nothing_while_a_slow_disk_keeps_the_die_rolling(table, monkeypatch):
    monkeypatch.setattr(type(table.sim.journal), "saved", False)
    table(ROLLING.partition("; ")[2] + "; wait 100; move T1 RH4; hold 3200")
    table("expect phase rolling; expect offer none")


def test_a_command_is_done_only_once_the_view_shows_it(table):
    controller, seen = table.sim.controller, []
    done = controller.submit(ChangeSettings(brightness=20))
    done.add_done_callback(lambda _: seen.append(controller.view.settings.brightness))
    table.sim.step()
    assert seen == [20]


def test_a_command_that_is_cancelled_or_wrong_changes_nothing(table):
    before = table.view.settings
    table.sim.controller.submit(ChangeSettings(mute=True)).cancel()
    with pytest.raises(BadSetting, match="from 1 to 100"):
        table.sim.command(ChangeSettings(mute=True, brightness=0))
    assert table.view.settings is before


def test_the_log_tells_of_play_and_of_faults_in_the_order_that_they_came(make_table):
    table = make_table("pico")("position red=T1 blue=; power off")
    table("power on; wait 1500; dice 3; pop; unplug; wait 900; plug; wait 1500")
    table("stick T4 open; move T1 T4; hold 3200; pop")
    beginnings = (
        "A new game",
        "The last game goes on",
        "Red pops",
        "The link to the Pico",
        "The board is",
    )
    beginnings += ("A reed (T4)", "Red moves")
    assert [line[: len(b)] for line, b in zip(table.log, beginnings, strict=True)] == [*beginnings]
