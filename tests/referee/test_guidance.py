"""At any table, the lights lead to the right board, and the dome leads back to play."""

from contextlib import closing
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.helpers import any_board
from tests.tables import by_name
from trouble_pi import config
from trouble_pi.common.bits import each
from trouble_pi.lab.soak.mishaps import obey
from trouble_pi.lab.soak.rough_players import RoughPlayers
from trouble_pi.referee.reeds import Shape
from trouble_pi.rules.switches import editions_for
from trouble_pi.sim import hands
from trouble_pi.testing import Table

SEEDS = st.integers(0, 2**32)


def crowded(board, random):
    """A table part of the way through a turn, on a board where most moves bump or are blocked."""
    table = Table(config=config.for_board(board), seed=random.randrange(2**32))
    table(f"rules {random.choice(editions_for(board))}")
    seats = random.sample(board.seats, random.randint(2, len(board.seats)))
    out = min(board.pegs, 3, board.track // 4)
    holes = random.sample(range(board.track), out * len(seats))
    pegs = {seat: holes[out * n :][: random.randint(0, out)] for n, seat in enumerate(seats)}
    table.sim.position(*by_name(board, pegs, seats[0]))
    for _ in range(random.randrange(5)):
        if not table.view.game.over:
            table.run(hands.next_lines(table.sim.tabletop, table.view, random))
    return table


def wrong_colours(table):
    game, pegs = table.view.game, table.sim.tabletop.pegs
    watched = Shape.of(game).watched
    astray = [h for h in each(watched & game.board.field) if pegs.get(h) != game.owners.get(h)]
    homes = ((n, h) for n in game.racing for h in each(game.board.home_holes[n]))
    return [game.board.names[h] for h in astray + [h for n, h in homes if pegs.get(h, n) != n]]


def empty(table, holes):
    return [hole for hole in each(holes) if hole not in table.sim.tabletop.pegs]


def carry(table, *steps):
    for hole, seat in steps:
        top = table.sim.tabletop
        top.lift(hole) if seat is None else top.place(hole, seat)
        table.sim.wait(250)


def a_peg_in_a_wrong_hole(table, random):
    pegs, watched = table.sim.tabletop.pegs, Shape.of(table.view.game).watched
    hole = random.choice([hole for hole in sorted(pegs) if watched >> hole & 1])
    carry(table, (hole, None), (random.choice([hole, *empty(table, watched)]), pegs[hole]))


def a_bump_of_any_peg(table, random):
    """Miscounted, forbidden or right, and in any order."""
    pegs, board, game = dict(table.sim.tabletop.pegs), table.view.board, table.view.game
    movers = [hole for hole in sorted(pegs) if pegs[hole] in game.racing]
    source = random.choice(movers)
    if victims := [h for h in movers if h < board.track and pegs[h] != pegs[source]]:
        victim = random.choice(victims)
        if homes := empty(table, board.home_holes[pegs[victim]]):
            lifts = random.sample([(source, None), (victim, None)], 2)
            placings = random.sample([(victim, pegs[source]), (homes[0], pegs[victim])], 2)
            carry(table, *lifts, *placings)


def a_spill(table, random):
    pegs = [
        h for h, seat in sorted(table.sim.tabletop.pegs.items()) if seat in table.view.game.racing
    ]
    carry(table, *((hole, None) for hole in random.sample(pegs, random.randint(1, len(pegs)))))


def an_undo_and_a_power_cut(table, random):
    if table.view.can_undo:
        table("undo;power off;power on")


MISTAKES = [a_peg_in_a_wrong_hole, a_bump_of_any_peg, a_spill, an_undo_and_a_power_cut]


@settings(max_examples=150)
@given(any_board, SEEDS, st.sampled_from(MISTAKES))
def test_a_child_who_obeys_the_lights_ends_with_every_colour_in_its_place(board, seed, mistake):
    random = Random(seed)
    with closing((table := crowded(board, random)).sim):
        if not table.view.game.over:
            mistake(table, random)
            obeyed = obey(table.sim, random)
        if table.view.game and not table.view.game.over:
            assert (obeyed, wrong_colours(table), table.sim.tabletop.hand) == (True, [], [])


def test_with_a_victim_lifted_on_each_path_one_must_go_back_before_the_move(make_table):
    table = make_table(config=config.load(board="headache"))
    table("position red=T5,T20,T21,T22 blue=T8,T11; dice 3; pop; expect cue bump T8,T11")
    table("lift T8; lift T11; lift T5; wait 300; expect cue restore T5,T8,T11")
    table("place T11 blue; wait 300; expect cue destination T8; expect cue restore none")


def break_any_reeds(table, random):
    holes, closed = table.view.board.hole_count, random.choice([0, 0.3, 1])
    for hole in random.sample(range(holes), min(random.choice([1, 2, 3, 8, holes]), holes)):
        table.sim.tabletop.stick(hole, random.random() < closed)
    table(random.choice(["wait 300", "wait 300;power off;power on;wait 300"]))


@settings(max_examples=50)
@given(any_board, SEEDS)
def test_with_any_reeds_failed_the_same_game_goes_on_by_the_dome_alone(board, seed):
    random = Random(seed)
    with closing((table := crowded(board, random)).sim):
        commitment, game = table.view.commitment, table.view.game
        break_any_reeds(table, random)
        # Reeds that fail in the very shape of a move have made it, and the pegs must follow.
        if (
            table.view.game
            and table.view.game.position.pegs == game.position.pegs
            and not game.over
        ):
            family = RoughPlayers(table.sim, random)
            family.witness.meant = {game.position.pegs}
            family.conclude(game)
            while (now := table.view.game) and not now.over and now.pops < game.pops + 5:
                family.take_turn()
            assert not now or (now.commitment == commitment and wrong_colours(table) == [])


def win_at_once(table):
    """With the other colours' pegs left where they were."""
    board, owners = table.view.board, table.view.game.owners
    if not board.lane:
        return table("play")
    last = (board.start(0) - 1) % board.track
    others = {
        seat: [h for h, n in owners.items() if n == seat and h != last and h < board.track]
        for seat in board.seats
    }
    table("rules goal=1").sim.position(*by_name(board, others | {0: [last]}, 0))
    return table("dice 1;pop;play")


@pytest.mark.long
@settings(max_examples=60)
@given(any_board, SEEDS, st.booleans())
def test_with_any_reeds_failed_the_dome_alone_starts_a_game(board, seed, after_a_win):
    random = Random(seed)
    with closing((table := crowded(board, random)).sim):
        if after_a_win:
            assert win_at_once(table).view.game.over
        else:
            table("leave")
        break_any_reeds(table, random)
        table("wait 61000")
        for holds in (1, 1, 2, 1, 2, 2, 2, 2):
            if table.view.phase == "setup" and table.view.in_place:
                break
            table("hold 3200;" * holds + "pop;wait 500")
        assert table("pop").view.phase in ("roll-off", "pop"), table.state["waiting"]
