"""The published odds of the classic game, beside this engine's."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from statistics import mean
from typing import NamedTuple

from ..players.reach import FACES, NO_MOVE
from ..rules import Engine, Rules, State
from .match import Estimate, Match, Tally

_FOUR_TIPS = ("tips",) * 4
MATCHES = (
    Match(Rules(), _FOUR_TIPS),
    Match(Rules(), ("tips", "tips")),
    Match(Rules(), ("tips", "random", "random", "random")),
    Match(Rules(), _FOUR_TIPS, bumps=False),
    Match(Rules.parse("classic finish=easy"), _FOUR_TIPS),
)

_CHASER = 14
"""Red's hole for the odds of a hit: far from its START, with twelve holes of track ahead."""


class Row(NamedTuple):
    question: str
    published: str
    ours: Estimate | Fraction
    is_share: bool = False


def rows(tallies: Sequence[Tally]) -> list[Row]:
    """The whole table, from the tallies of MATCHES."""
    four, two, against_random, unbumped, easy = tallies
    return [
        *exact_rows(),
        Row("Four players: turns each", "about 54", four.turns_each),
        Row("Four players: bumps", "about 16", four.bumps),
        Row("Two players: turns each", "about 45", two.turns_each),
        Row("The first of four players wins", "26%", four.first_wins, True),
        Row("The tips against three random players", "38%", against_random.wins[0], True),
        Row("Turns saved with no bumps", "about 20", four.turns_each.less(unbumped.turns_each)),
        Row("Turns saved by finish=easy", "about 3", four.turns_each.less(easy.turns_each)),
    ]


def exact_rows() -> list[Row]:
    engine = Engine(Rules(), (0, 1))
    out = Fraction(sum(bool(engine.moves(engine.start(0), face)) for face in FACES), len(FACES))
    found = [
        Row("No peg out after 3 turns", "58%", (1 - out) ** 3, True),
        Row("No peg out after 6 turns", "33%", (1 - out) ** 6, True),
        Row("Turns to the first peg out", "6", 1 / out),
    ]
    finished = [engine.rules.board.finish(0, depth) for depth in (2, 3, 4)]
    for nearest, published in ((1, "1 in 6"), (7, "1 in 36")):
        for case, others in (("last peg", finished), ("three in HOME", [])):
            question = f"Hit from {nearest}-{nearest + 5} behind, {case}"
            chances = (
                _hit(engine, engine.position({0: [_CHASER, *others], 1: [_CHASER + gap]}, 0))
                for gap in range(nearest, nearest + 6)
            )
            found.append(Row(question, published, mean(chances), True))
    return found


def _hit(engine: Engine, position: State) -> Fraction:
    """The chance of a bump before the turn ends, for a player who wants nothing else."""

    @cache
    def chance(state: State) -> Fraction:
        if state.turn != position.turn:
            return Fraction(0)
        outcomes = []
        for face in FACES:
            moves = engine.moves(state, face)
            if any(engine.victims(state, move) for move in moves):
                outcomes.append(Fraction(1))
                continue
            afters = [engine.play(state, face, move) for move in moves or NO_MOVE]
            # A 6 that cannot be played only leads to the same pop again, so it is left out.
            if afters != [state]:
                outcomes.append(max(map(chance, afters)))
        return mean(outcomes)

    return chance(position)
