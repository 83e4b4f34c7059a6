"""All that the rest of the program needs to know of how Trouble and Headache differ."""

from typing import NamedTuple

from ..boards import SYMBOLS

DOT = "dot"
ANOTHER_TURN = ("again", DOT)
EVERY_SYMBOL = (*SYMBOLS, DOT)


class SymbolDie(NamedTuple):
    """A die that pops beside the number."""

    stream: str
    """Its name in `dice.extra_face`."""
    faces: tuple[str, ...]
    again: str
    """Its symbol for another turn."""
    others: tuple[str, ...] = ()
    """The rest that such a die can have, besides the blank."""

    def nearest(self, symbol: str) -> str:
        """What it shows when it is loaded with any die's symbol."""
        return (
            self.again if symbol in ANOTHER_TURN else symbol if symbol in self.others else "blank"
        )


RED_DOT_DIE = SymbolDie(DOT, (DOT, *["blank"] * 5), DOT)


class Terms(NamedTuple):
    """A game's own words."""

    bump: str
    bumps: str
    """With a place for whom."""
    onward: str
    """What can be said for any move forwards."""


TROUBLE = Terms("bump", "bumps {} HOME", "It moves a peg closer to FINISH.")
HEADACHE = Terms("capture", "captures {}", "It keeps a peg moving round.")
