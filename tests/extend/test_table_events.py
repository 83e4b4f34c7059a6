"""What hooks are told of hands, mistakes and offers."""

import threading

import pytest

from trouble_pi.events import Lifted, Mended, Mistake, Offered, Placed, Pressed, Turn
from trouble_pi.extend import hooks
from trouble_pi.extend.process import Done
from trouble_pi.testing import Table

POPPED = "position red=T1 blue=T9 green=T20; dice 3; pop"


def during(table, lines, *kinds):
    table.events.clear()
    return [event for event in table(lines).events if not kinds or isinstance(event, kinds)]


@pytest.mark.parametrize("wiring", ["ideal", "gpio", "pico"])
def test_each_touch_is_told_once_however_its_contact_bounces(make_table, wiring):
    table = make_table(wiring)("bounce 3")
    told = during(table, "move RH1 T5; move T5 RH1; pop", Lifted, Placed, Pressed, Mistake)
    assert told == [Lifted("RH1"), Placed("T5"), Lifted("T5"), Placed("RH1"), Pressed()]


@pytest.mark.parametrize("wiring", ["ideal", "pico"])
def test_no_hand_is_seen_in_a_set_position_the_dark_or_a_faulty_reed(make_table, wiring):
    lines = f"{POPPED}; power off; move T9 T10; move T10 T9; power on; wait 2000; faulty T20"
    told = during(make_table(wiring), f"{lines}; move T20 T20", Lifted, Placed, Mistake)
    assert told == []


def test_a_mistake_is_mended_only_once_its_peg_rests_where_it_may(table):
    table(POPPED)
    assert during(table, "move T1 T5; wait 500", Mistake, Mended) == [Mistake(("T5",))]
    assert during(table, "lift T5; wait 5000; place T6; wait 500", Mistake, Mended) == []
    assert during(table, "wait 500", Mistake, Mended) == [Mistake(("T6",))]
    assert during(table, "move T6 T4")[-2:] == [Turn("blue"), Mended()]


@pytest.mark.parametrize("cure", ["move T10 T9", "leave", "position red= blue="])
def test_a_mistake_ends_when_its_peg_is_put_back_or_the_game_is_left(table, cure):
    table(f"{POPPED}; move T9 T10; wait 500")
    assert during(table, f"{cure}; wait 2000", Mistake, Mended) == [Mended()]


@pytest.mark.parametrize(
    "lines",
    [
        "lift T1; wait 100; place T2; wait 200; lift T2; wait 100; place T4",
        "move T1 T4; undo; wait 3000; move T4 T1",
        "drop-out green; wait 3000; move T20 GH",
        "leave; wait 3000; move T1 T2",
    ],
)
def test_counting_and_what_the_companion_leaves_behind_are_no_mistakes(table, lines):
    assert during(table(POPPED), f"{lines}; wait 3000", Mistake, Mended) == []


def test_an_offer_says_what_accepts_it(table):
    table("position red=T1 blue=T9 green=; lift GH; lift GH; lift GH; lift GH; wait 61000")
    assert during(table, "hold 3200", Offered) == [Offered("drop-out", "green", "GF4")]
    table("rules kimble; position red=T1 blue=; dice 3; pop")
    assert during(table, "hold 3200; wait 3000", Offered) == [Offered("pass", None, None)]


def test_an_offer_that_needs_no_hold_is_told_too(table):
    table("position red=T1 blue=T9; power off; move T1 RH; move T9 BH")
    assert during(table, "power on; wait 3000", Offered) == [Offered("leave", None, None)]


def test_each_has_its_hook_and_leaves_the_game_as_it_was(write, capsys):
    kinds = ("lifted", "placed", "pressed", "mistake", "mended", "offered")
    told = "lambda event: print(event.kind, board.game.pegs['red'][-1])"
    hook = write(
        "hooks.py", f"def setup(board):\n    board.when_{' = board.when_'.join(kinds)} = {told}"
    )
    with Table(hooks=[hook]) as table:
        table("rules kimble; position red=T1 blue=; dice 3; pop; move T1 T5; wait 500")
        table("move T5 T1; hold 3200")
    assert set(capsys.readouterr().out.splitlines()) == {f"{kind} T1" for kind in kinds}


def test_fidgeting_crowds_no_move_out_of_a_slow_hooks_queue(table, tmp_path):
    told, ready = [], threading.Event()

    class Slow:
        def __init__(self, hear):
            ready.wait()

        def send(self, name, *parts):
            told.extend(parts[0] if name == "tell" else ())

        def wait(self, seconds):
            return Done()

        def kill(self):
            pass

    game = table(POPPED).game
    slow = hooks.Hooks(tmp_path, game.board, True, Slow, print)
    for n in range(hooks.BACKLOG):
        slow.tell([Turn(str(n))], game)
        for _ in range(5):
            slow.tell([Lifted("T1")], None)
    ready.set()
    assert slow.catch_up(30) and sum(isinstance(one, Turn) for one in told) == hooks.BACKLOG
    slow.close()
