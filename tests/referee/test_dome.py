import pytest

from tests.tables import glyph, news_at
from trouble_pi.view import Signal

READY = "position red= blue=;wait 500;dice 2 3 4 5;"


def chatter(ms, half):
    return f"press;wait {half};release;wait {half};" * (ms // half // 2)


@pytest.mark.parametrize(("gap", "contact"), [(10, 10), (45, 15), (150, 30)])
def test_a_brief_contact_just_after_a_release_is_bounce(gpio, gap, contact):
    gpio(READY + f"press;wait 900;release;wait {gap};press;wait {contact};release;wait 1500")
    gpio("expect die 2;pop;expect die 3")


def test_a_real_press_just_after_a_release_pops(gpio):
    gpio(READY + "press;wait 900;release;wait 45;pop;expect die 3")


@pytest.mark.parametrize("half", [15, 30, 60, 150])
def test_a_chattering_dome_pops_once_at_most_and_is_reported_until_it_stops(gpio, half):
    assert "chattering" in gpio(READY + chatter(12_000, half) + "expect die 2").state["waiting"]
    gpio("wait 600;pop;expect die 3")
    assert [line[:24] for line in gpio.log if "dome" in line] == [
        "The dome's switch is cha",
        "The dome is working agai",
    ]


def test_a_child_who_mashes_through_the_roll_does_not_pop_for_the_next(table):
    table(READY + chatter(2500, 90) + "expect die 2;wait 400;pop;expect die 3")


@pytest.mark.parametrize("start", ["press", "power off;press;power on"])
def test_a_dome_that_stays_down_is_reported_and_offers_nothing_when_freed(table, start):
    assert "stuck down" in table(f"{READY}{start};wait 21000").state["waiting"]
    lit = {60 + n for n, (_, _, blue) in enumerate(table.state["dome_pixels"][:25]) if blue}
    assert lit == glyph("attention")
    assert "press the dome" in table("release;wait 200;expect offer none").state["waiting"]


def reminders(table, lines):
    news = news_at(table)
    table(lines)
    return news.count(Signal.REMINDER)


def test_a_forgotten_turn_is_recalled_twice_and_any_touch_starts_the_count_again(table):
    table("position red=T1 blue=")
    waits = (29_000, 2000, 30_000, 200_000)
    assert [reminders(table, f"wait {ms}") for ms in waits] == [0, 1, 1, 0]
    assert reminders(table, "move RH1 RH1;wait 30000") == 1
    assert any(table("wait 300").state["pixels"]["RF2"])


@pytest.mark.parametrize("lines", ["set reminders off;position red= blue=", "wait 1"])
def test_there_is_no_reminder_when_they_are_off_or_between_games(table, lines):
    assert reminders(table, f"{lines};wait 100000") == 0
