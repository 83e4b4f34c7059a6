"""The holes on a lifted peg's way light one after another, with a tick each."""

import pytest

from tests.show.watching import FRAME_MS, film, grey, listen, look, notes
from tests.tables import configured
from trouble_pi.show import sound

TICKS = {hertz for hertz, _ in sound.ticks(6, 100) if hertz}


def counted(table, ms=1800):
    """The holes that light up at each tick."""
    names, found, tone = table.view.board.names, [], 0
    before = look(table)
    for _ in range(round(ms / FRAME_MS)):
        table.sim.wait(FRAME_MS)
        seen, was, tone = look(table), tone, table.sim.electronics.tone
        risen = [
            name
            for hole, name in enumerate(names)
            if grey(seen[hole]) > grey(before[hole]) and table.state["cues"].get(name) != "bump"
        ]
        if tone and not was:
            found.append(",".join(risen))
        else:
            assert not risen
        before = seen
    return found


@pytest.mark.parametrize(
    ("lines", "lift", "steps"),
    [
        ("position red=T1,T12 blue=;dice 4", "T1", ["T2", "T3", "T4", ""]),
        ("position red=T1 blue=;dice 1", "T1", [""]),
        ("position red=T9 blue=;dice 6", "RH1", [""]),
        ("position red=T26 blue=;dice 4", "T26", ["T27", "RF1", "RF2", ""]),
        ("position red=RF1 blue=;dice 2", "RF1", ["RF2", ""]),
        ("position red= blue=T26 turn=blue;dice 3", "T26", ["T27", "T0", ""]),
        ("position red=T1,T2 blue= yellow=T3;dice 3", "T1", ["T2", "T3", ""]),
        ("position red=T1 blue=T4;dice 3", "T1", ["T2", "T3", ""]),
        ("rules warp;position red=T3 blue=;dice 3", "T3", ["T4", "T5", "T6"]),
        ("rules two-dice;position red=T1,T12 blue=;dice 2 4", "T1", ["T2", "", "T4", ""]),
        ("rules hasbro;position red=T1 blue=;dice 1", "BH1", [""]),
        ("seat red tips;position red=T1 blue=;dice 3;wait 1300", "T1", ["T2", "T3", ""]),
    ],
)
def test_each_hole_on_the_way_lights_with_a_tick(table, lines, lift, steps):
    """The destination is lit already, so its own tick lights nothing."""
    assert counted(table(f"{lines};pop;wait 2500;lift {lift}")) == steps


@pytest.mark.parametrize("die", range(1, 7))
def test_both_ways_of_a_fork_are_counted_at_once(make_table, die):
    table = make_table(config=configured(board="headache"))
    board = table.view.board
    fork = next(hole for hole in range(board.track) if len(board.onward[hole]) > 1)
    pegs = ",".join(board.names[(fork - back) % board.track] for back in range(board.pegs))
    table(f"position red={pegs} blue=;dice {die};pop;wait 2500;lift {board.names[fork]}")
    steps = [set(step.split(",")) for step in counted(table)]
    assert len(steps) == die
    for way in board.ways(fork, die):
        for n, hole in enumerate(way, 1):
            assert board.names[hole] in table.cued("destination").union(*steps[:n])


def test_from_a_headache_home_start_is_lit_but_not_counted(make_table):
    table = make_table(config=configured(board="headache"))
    assert len(counted(table("position red= blue=;dice 3;pop;wait 2500;lift RH1"))) == 3
    assert any(table.state["pixels"]["T0"])


@pytest.mark.parametrize("colour", ["red", "blue", "yellow", "green"])
def test_the_way_is_dimmer_than_the_destination_and_brighter_than_the_rest(table, colour):
    first = 7 * ["red", "blue", "yellow", "green"].index(colour) + 1
    pegs = {"red": "T0", "blue": "T7", "yellow": "T14", "green": "T21"} | {colour: f"T{first}"}
    position = " ".join(f"{name}={hole}" for name, hole in pegs.items())
    table(f"rules warp;position {position} turn={colour};dice 4;pop;wait 1000;lift T{first}")
    at_once = table.state["pixels"][f"T{first + 4}"]
    levels = film(table("wait 1500"), 3000, 50)
    destination = levels.pop(f"T{first + 4}")
    way = [level for step in (1, 2, 3) for level in levels.pop(f"T{first + step}")]
    assert {grey(at_once)} == set(destination)
    assert min(destination) > 2 * max(way) and min(way) > 1.5 * max(map(max, levels.values()))


def test_it_stays_dimmer_while_a_peg_in_the_wrong_hole_comes_first(table):
    table("position red=T1 blue=;dice 3;pop;wait 1000;move T1 T5;wait 1000")
    levels = {hole: max(seen) for hole, seen in film(table, 1000).items()}
    assert levels["T5"] > levels["T4"] > levels["T3"] > 0


def test_tapping_each_hole_does_not_start_the_count_again(table):
    tones = listen(table("position red=T1 blue=;dice 5;pop;wait 1500;lift T1"), 200)
    for hole in ("T2", "T3", "T4", "T5"):
        tones += listen(table(f"place {hole}"), 250) + listen(table(f"lift {hole}"), 200)
    assert len(notes(tones)) == len(set(notes(tones))) == 5
    assert all(any(table.state["pixels"][f"T{n}"]) for n in range(2, 6))


def test_putting_the_peg_back_ends_the_count_and_the_next_lift_begins_afresh(table):
    table("position red=T1 blue=;dice 5;pop;wait 1500;lift T1;wait 600;place T1")
    assert not any(listen(table, 1000)) and not any(table.state["pixels"]["T2"])
    assert counted(table("lift T1")) == ["T2", "T3", "T4", "T5", ""]


@pytest.mark.parametrize("lines", ["pop;wait 150;lift T1", "lift T1;press;wait 80;release"])
def test_the_count_waits_for_the_pips_of_the_roll(gpio, lines):
    gpio(f"position red=T1 blue=;wait 1500;dice 4;{lines}")
    gpio.sim.wait_until(lambda: gpio.view.phase == "move", 1000)
    heard = notes(listen(gpio, 2500))
    assert len(heard) >= 7 and [hertz in TICKS for hertz in heard[-5:]] == [False] + [True] * 4
