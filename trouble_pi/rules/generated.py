"""Rules of every kind that makes sense, for the soak, for training and for property tests."""

from random import Random

from ..boards import Board
from .editions import DECLARED, HANDICAPS, Rules, editions_for


def random_rules(random: Random, board: Board, share: float) -> Rules:
    """Any edition, with about this share of its switches drawn afresh, and perhaps a handicap."""
    names = [name for name in DECLARED if random.random() < share]
    random.shuffle(names)
    switches = {name: random.choice(DECLARED[name].values) for name in names}
    for name in HANDICAPS:
        if random.random() < share / 2:
            key = f"{random.choice(board.colours)}.{name}"
            switches[key] = random.choice(DECLARED[name].values)
    return Rules.fitting(random.choice(editions_for(board)), switches, board)
