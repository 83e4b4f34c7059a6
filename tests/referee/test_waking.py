"""The referee is woken only when it asks to be, so it must ask whenever time alone matters."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.helpers import any_board
from tests.tables import by_name, secrets
from trouble_pi.common.bits import each, mask
from trouble_pi.game import starts
from trouble_pi.game.game import Game
from trouble_pi.game.settings import Settings
from trouble_pi.referee.referee import Referee
from trouble_pi.sim.loaded import LoadedDice

PAUSES_MS = (10, 30, 70, 130, 450, 700, 1300, 3100, 5200)


def seen(referee):
    view = referee.view
    game = view.game and (view.game.position, view.game.pops)
    return view.phase, game, view.cues, view.faulty, view.offer, view.held_since, view.dimmed


def next_change(random, view, holes):
    """A hole to fill or empty, mostly one that the lights are about; or None for the dome."""
    lit = [hole for hole in view.cues if random.random() < 0.8]
    return random.choice([None, *lit[:1] * 3, *lit[-1:] * 3, random.choice([0, *each(holes)])])


@settings(max_examples=8)
@given(any_board, st.integers(0, 2**32))
def test_ticking_only_when_due_misses_nothing_that_ticking_all_the_time_would_see(board, seed):
    random = Random(seed)
    players = ("person", random.choice(["person", "tips"]), "person", "person")
    chosen = Settings(board, players=players[: len(board.seats)], idle_minutes=0.07)
    start = starts.from_position(chosen.rules, *by_name(board, {0: [board.track - 1], 1: [1]}, 0))
    holes, dome, now = mask(Game.replay([start]).laid_out), False, 0
    faulty = random.choice([0, 0b10])
    lazy, busy = pair = [
        Referee(
            0,
            chosen,
            faulty=faulty,
            new_secret=secrets(seed),
            next_pop=LoadedDice([(1, "blank")]).next_pop,
        )
        for _ in range(2)
    ]
    for referee in pair:
        referee.sense(0, holes, dome)
        if seed % 4:
            referee.begin_at(start)
    for _ in range(30):
        hole = next_change(random, busy.view, holes)
        holes, dome = (holes, not dome) if hole is None else (holes ^ 1 << hole, dome)
        for referee in pair:
            referee.sense(now, holes, dome)
        for now in range(now + 10, now + 10 + random.choice(PAUSES_MS), 10):  # noqa: B020
            while lazy.due <= now:
                lazy.tick(lazy.due)
            busy.tick(now)
            assert seen(lazy) == seen(busy)
    assert len(lazy.collect().journal) == len(busy.collect().journal)


def test_a_board_at_rest_asks_for_nothing_until_it_dims():
    referee = Referee(0, Settings(idle_minutes=1))
    referee.sense(0, sum(referee.settings.board.home_holes), False)
    referee.tick(referee.due)
    assert referee.due == 60_000


def test_there_is_a_new_view_only_when_something_has_changed(table):
    view = table("position red=T1 blue=; wait 5000").view
    assert table("set hints off; wait 31000").view is view
    assert table("lift T1; wait 20").view is not view
