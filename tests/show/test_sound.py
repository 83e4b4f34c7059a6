from itertools import groupby

import pytest

from tests.show.watching import FRAME_MS, listen, notes
from trouble_pi.show import sound

COLOURS = ("red", "blue", "yellow", "green")


def notes_of(tune):
    return notes(hertz for hertz, _ in tune)


@pytest.mark.parametrize("die", range(1, 7))
def test_a_roll_is_that_many_even_pips_slow_enough_to_count(gpio, die):
    gpio(f"position red=T1 blue=;dice {die};press;wait 80;release;wait 630")
    runs = [(hertz, len(list(run)) * FRAME_MS) for hertz, run in groupby(listen(gpio, 2500))]
    assert len(notes_of(runs)) == die and len(set(notes_of(runs))) == 1
    assert all(ms > 80 for _, ms in runs[1:])


def test_two_dice_are_two_groups(table):
    heard = notes(listen(table("rules two-dice;position red=T1 blue=;dice 3 2;pop"), 2500))
    assert [len(list(group)) for _, group in groupby(heard)] == [3, 2]


def test_no_move_is_the_pips_then_a_tail_then_the_next_colours_call(table):
    heard = notes(listen(table("position red= blue=;dice 4;pop"), 2500))
    assert heard == notes_of(sound.pips([4]) + sound.TUNES["no-move"] + sound.CALLS["blue"])


@pytest.mark.parametrize(
    "acts",
    [("lift T1", "place T6"), ("press", "release"), ("lift T9", "place T10"), ("set hints on",)],
)
def test_no_hand_cuts_the_pips_short(table, acts):
    table("position red=T1 blue=T9;dice 5;pop")
    tones = [tone for act in acts for tone in listen(table, 100) + listen(table(act), 50)]
    assert notes(tones + listen(table, 2000))[:5] == notes_of(sound.pips([5]))


def test_a_new_pop_does(table):
    tones = listen(table("position red= blue=;dice 5;pop;wait 300;press"), 650)
    assert len(notes(tones)) == 6 and not set(tones) & set(notes_of(sound.pips([5])))


@pytest.mark.parametrize("seat", range(4))
def test_a_colour_is_called_when_its_turn_comes_and_when_it_is_forgotten(table, seat):
    mover, call = COLOURS[seat - 1], notes_of(sound.CALLS[COLOURS[seat]])
    table(f"position red=T1 blue=T8 yellow=T15 green=T22 turn={mover};dice 2;pop;wait 1000")
    (move,) = table.view.moves
    table(f"lift {move.source};wait 900;place {move.target};wait 101")
    assert notes(listen(table, 1500)) == notes_of(sound.TUNES["move"]) + call
    assert notes(listen(table("wait 28000"), 1500)) == call


def test_another_turn_is_the_same_colours_call(table):
    table("position red=T1 blue=;dice 6;pop;wait 1500;lift T1;wait 1700;place T7")
    assert notes(listen(table, 1500))[2:] == notes_of(sound.CALLS["red"])


def test_a_mistake_during_the_count_is_still_heard(table):
    table("position red=T1 blue=;dice 6;pop;wait 1500;lift T1;wait 100;place T9")
    assert notes(listen(table, 2500))[6:] == notes_of(sound.TUNES["mistake"])


@pytest.mark.parametrize("mute", ["on", "off"])
def test_the_buzzer_sounds_unless_muted(gpio, mute):
    gpio(f"set mute {mute};position red=T19 blue=T22;dice 3;pop;move T22 BH4;move T19 T22")
    tones = listen(gpio, 2500)
    assert not any(tones) if mute == "on" else len(set(tones)) > 10
    assert tones[-1] == 0


def test_every_tune_is_different_and_no_note_is_too_short_for_a_frame():
    tunes = [*sound.TUNES.values(), *sound.CALLS.values()]
    assert len(set(tunes)) == len(tunes)
    assert min(ms for tune in tunes for _, ms in tune) > 2 * FRAME_MS
