"""A board that is left alone goes to sleep."""

import pytest


def lit(table):
    state = table.state
    return any(map(any, [*state["pixels"].values(), *state["dome_pixels"]]))


@pytest.mark.parametrize(
    "lines",
    [
        "wait 0",
        "position red=T1 blue=T9",
        "position red=T1 blue=T4;dice 3;pop;lift T1",
        "position red=T1 blue=;faulty T5;move T1 T9",
        "position red=T27,RF2,RF3,RF4 blue=;dice 1;pop;move T27 RF1",
        "position red=T1 blue=;press",
    ],
)
def test_left_alone_it_is_dark_and_silent_within_the_hour(table, lines):
    assert lit(table(lines + ";wait 1700000"))
    state = table("wait 200000").state
    assert not lit(table) and not state["tone"] and not state["speech"]


@pytest.mark.parametrize("touch", ["pop", "hold 1500", "lift T9;wait 200;place T9"])
def test_any_touch_wakes_it_where_it_was_and_does_not_pop(table, touch):
    table(f"position red=T1 blue=T9;dice 2;wait 3600000;{touch};wait 1000")
    assert lit(table("expect phase pop;expect die none"))
    assert table.state["speech"] == "Red: press the dome."
    table("pop;expect die 2")


def test_the_press_that_wakes_it_starts_no_game_and_takes_no_offer(table):
    table("wait 3600000;pop;expect phase setup;position red=T1 blue=;power off;move T1 RH")
    table("power on;wait 3600000;pop;expect offer leave;pop;expect phase setup")
