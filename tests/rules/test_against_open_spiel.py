"""`maedn head_start=false`, pop for pop beside OpenSpiel's own program for that game."""

from collections import Counter
from importlib import import_module
from importlib.util import find_spec
from random import Random

import pytest

from tests.tools import missing
from trouble_pi import Game

NO_MOVE, ENTRY, FROM_START = 0, 1, 2
HOLES = 56
"""The track and each FINISH, which its observation lists in our order, with a flag a colour."""


def pegs_of(state):
    flags = state.observation_tensor(0)
    return tuple(sum(int(flags[4 * h + seat]) << h for h in range(HOLES)) for seat in range(4))


def action_for(game, move):
    progress = game.progress(move.colour, move.source)
    return FROM_START + progress - 1 if progress else ENTRY


@pytest.mark.long
def test_the_legal_moves_and_the_position_agree_for_50_000_pops():
    if not find_spec("pyspiel"):
        missing("OpenSpiel is not installed: pip install open_spiel")
    theirs = import_module("pyspiel").load_game("maedn", {"players": 4})
    random, seen = Random(0), Counter()
    while seen["pops"] < 50_000:
        state = theirs.new_initial_state()
        game = Game("maedn head_start=false", seed=seen["games"], board="maedn", first="red")
        while not game.over:
            popper = game.turn
            state.apply_action(game.pop() - 1)
            moves = {action_for(game, move): move for move in game.moves}
            assert game.colours[state.current_player()] == popper
            assert state.legal_actions() == (sorted(moves) or [NO_MOVE])
            action = random.choice(state.legal_actions())
            state.apply_action(action)
            if moves:
                game.play(moves[action])
            assert (pegs_of(state), state.is_terminal()) == (game.position.pegs, game.over)
            seen.update(pops=1, bumps=len(moves[action].bumps) if moves else 0)
        assert state.returns()[game.colours.index(game.winner)] > 0
        seen.update(games=1)
    assert seen["games"] > 50 and seen["bumps"] > 1000
