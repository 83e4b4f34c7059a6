"""Rolls that the simulator has set, in place of the fair die's."""

from collections import deque
from random import Random

from .events import Popped
from .game import Game


class LoadedDice(deque[tuple[int, str]]):
    """Each is a number and a symbol."""

    seeded: Random | None = None
    """Where more come from when these run out."""

    def next_pop(self, game: Game, secret: bytes) -> Popped:
        rolls = [self.popleft() for _ in range(min(game.dice_a_pop, len(self)))]
        faces = game.rules.symbol_die.faces if game.rules.symbol_die else ("blank",)
        while self.seeded and len(rolls) < game.dice_a_pop:
            # Only `random` itself is promised to stay the same from one Python to the next.
            die, face = self.seeded.random(), self.seeded.random()
            rolls.append((int(6 * die) + 1, faces[int(len(faces) * face)]))
        return game.loaded_pop(secret, rolls) if rolls else game.fair_pop(secret)
