"""The mixes that make no sense. A name here stands for that switch at any but its default."""

from collections.abc import Container

from ..common.errors import RulesError

_NO_FINISH = "nobody goes to FINISH in Headache"
_ANY_POP = "in Headache any pop brings a peg out"
_NOT_A_RACE = "Headache is every colour for itself, until one is left"
_RED_DOT = "Headache's second die is the one with the red dot"
_CLASHES = (
    ("entry", "one", "a 1 cannot both bring your peg out and end your turn"),
    ("teams", "two_colours", "teams are for four players, and two colours each for two"),
    ("teams", "play_on", "when one team has won, the other has nobody to race"),
    ("two_dice", "one", "a 1 on one die cannot end the turn of the other"),
    ("two_dice", "sixes", "with two dice a double earns the pop, not a 6"),
    ("two_dice", "power_die", "two dice move two pegs, and there is one shield"),
    ("one", "headache", _ANY_POP),
    ("entry", "headache", _ANY_POP),
    ("tries", "headache", _ANY_POP),
    ("sixes", "headache", "in Headache a 6 earns nothing"),
    ("finish", "headache", _NO_FINISH),
    ("goal", "headache", _NO_FINISH),
    ("double_trouble", "headache", "in Headache the XX holes are safe holes"),
    ("warp", "headache", "Headache's pegs go round and round, so a warp leads nowhere"),
    ("two_colours", "headache", _NOT_A_RACE),
    ("teams", "headache", _NOT_A_RACE),
    ("play_on", "headache", _NOT_A_RACE),
    ("power_die", "headache", _RED_DOT),
    ("two_dice", "headache", _RED_DOT),
)


def first_clash(chosen: Container[str]) -> tuple[str, str, str] | None:
    """Two of these that cannot go together, and why."""
    return next((clash for clash in _CLASHES if clash[0] in chosen and clash[1] in chosen), None)


class Clash(RulesError):
    def __init__(self, one: str, other: str, why: str) -> None:
        super().__init__(f"{one} cannot be mixed with {other}: {why}")
        self.why = why
