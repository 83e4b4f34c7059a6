"""The first game explains itself, once."""

import pytest

from trouble_pi.words import catalogue

OCCASIONS = {
    "race": "position red=T1 blue=",
    "six": "position red= blue=;dice 6;pop",
    "no_move": "position red= blue=;dice 2;pop",
    "bump": "position red=T1 blue=T3;dice 2;pop",
    "finish": "position red=T27 blue=;dice 2;pop",
    "mistake": "position red=T1 blue=;dice 2;pop;move T1 T5;wait 500",
    "offer": "position red=T1 blue=;move T1 RH;hold 3200",
}


def given(table, lines):
    """In the status, and by the voice."""
    state = table(lines + ";wait 400").state
    lessons = {name[7:]: text for name, text in catalogue().items() if name.startswith("lesson.")}
    return [[n for n in lessons if lessons[n] in state[key]] for key in ("waiting", "speech")]


@pytest.mark.parametrize("lesson", OCCASIONS)
def test_each_is_given_once_even_over_a_power_cut_until_it_is_asked_for_again(table, lesson):
    occasion = OCCASIONS[lesson]
    assert given(table, "set teach on;" + occasion) == [[lesson]] * 2
    assert given(table, occasion) == [[], []]
    assert given(table, "leave;power off;power on;" + occasion) == [[], []]
    assert given(table, "leave;set teach on;" + occasion) == [[lesson]] * 2


def test_the_voice_does_not_say_it_again_when_the_peg_is_lifted(table):
    table("set teach on;" + OCCASIONS["six"] + ";wait 400")
    assert given(table, "lift RH") == [["six"], []]


def test_none_is_given_that_the_rules_make_untrue(table):
    table("set teach on;rules two-dice;position red=T1 blue=;dice 6 2;pop;move T1 T3")
    assert "six" not in table.view.taught
