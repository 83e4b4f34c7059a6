"""Rolls that the simulator has set, in place of the fair die's."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from ..game.events import Popped
from ..game.game import Game


class LoadedDice(deque[tuple[int, str]]):
    """Each is a number and a symbol."""

    seeded: Random | None = None
    """Where more come from when these run out."""

    @contextmanager
    def first(self, rolls: Sequence[tuple[int, str]]) -> Iterator[None]:
        """For a while, these come before any that are waiting."""
        waiting = len(self)
        self.extendleft(reversed(rolls))
        try:
            yield
        finally:
            while rolls and len(self) > waiting:
                self.popleft()

    def next_pop(self, game: Game, secret: bytes) -> Popped:
        """A second die that has none is fair."""
        fair, die = game.fair_pop(secret), game.book.rules.symbol_die
        rolls = [self.popleft() for _ in range(min(game.dice_a_pop, len(self)))]
        faces = die.faces if die else ("blank",)
        while self.seeded and len(rolls) < game.dice_a_pop:
            # Only `random` itself is promised to stay the same from one Python to the next.
            number, face = self.seeded.random(), self.seeded.random()
            rolls.append((int(6 * number) + 1, faces[int(len(faces) * face)]))
        if not rolls:
            return fair
        (first, symbol), *more = rolls
        second = more[0][0] if more else fair.second
        shown = game.symbol_die.nearest(symbol) if game.symbol_die else None
        return Popped(fair.colour, first, second, shown, loaded=True)
