"""Games that the expert plays against itself, and what each position should teach it."""

from collections.abc import Iterator
from random import Random

from ..players.expert import Chances, Expert
from ..players.features import SEATS
from ..players.reach import FACES
from ..rules import Engine

TRACE = 0.9
"""The λ of TD(λ): how much of a later position's error counts against this one."""
EXPLORING = 0.1


def lessons(engine: Engine, expert: Expert, dice: Random) -> Iterator[tuple[list[int], Chances]]:
    """Play one game. Yield each position's features, with better chances than the expert gave.

    A position's error is measured against the average over all six faces, not just the face that
    came up. That takes the luck out of the lesson, so far fewer games are needed.
    """
    state = engine.start(dice.choice(engine.players))
    guess, symbol_die = expert.chances(state), engine.rules.symbol_die
    history = []
    while not state.places:
        symbol = dice.choice(symbol_die.faces) if symbol_die else "blank"
        seconds = dice.sample(FACES, len(FACES)) if engine.rules.two_dice else ()
        options, best, average = expert.next_pop(state, symbol, seconds)
        face = dice.randrange(6)
        taken = dice.choice(options[face]) if dice.random() < EXPLORING else best[face]
        history.append((state, guess, average, TRACE if taken is best[face] else 0.0))
        state, guess = taken
    error = [0.0] * len(SEATS)
    for state, guess, average, trace in reversed(history):
        better = [share + trace * later for share, later in zip(average, error, strict=True)]
        error = [new - old for new, old in zip(better, guess, strict=True)]
        yield expert.features(state), better
