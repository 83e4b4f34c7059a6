"""Boards and rules of every kind, for the soak, for training and for property tests."""

from random import Random

from ..boards import COLOURS, Board
from ..rules.switches import HANDICAPS, SWITCHES, Rules, editions_for


def random_board(random: Random, most_holes: int) -> Board:
    """Mostly of a size that people would play on, and now and then an extreme one."""
    colours = tuple(random.sample(COLOURS, random.randint(2, 4)))
    seats = len(colours)
    if random.random() < 0.15 and (forked := _forked(random, colours, most_holes)):
        return forked
    pegs = min(random.choice((1, 2, 2, 3, 3, 4, 5, 7)), most_holes // (2 * seats) - 1)
    longest = most_holes // seats - 2 * pegs
    stride = random.randint(2, longest if random.random() < 0.2 else min(longest, 9))
    track = seats * stride
    ends = random.sample([hole for hole in range(track) if hole % stride], min(4, track - seats))
    pairs = zip(ends[::2], ends[1::2], strict=False)
    return Board(
        colours,
        tuple(sorted(random.sample(range(track), random.randint(0, seats)))),
        tuple((near, far) for near, far in pairs if 6 < abs(near - far) < track - 6),
        title="generated",
        track=track,
        pegs=pegs,
    )


def _forked(random: Random, colours: tuple[str, ...], most_holes: int) -> Board | None:
    paths, pegs = (random.randint(1, 4), random.randint(1, 4)), random.randint(1, 4)
    track = len(colours) * random.randint(1, 2) * (1 + sum(paths))
    if track + len(colours) * pegs > most_holes:
        return None
    return Board(colours, (), (), title="generated", track=track, pegs=pegs, paths=paths)


def random_rules(random: Random, board: Board, share: float) -> Rules:
    """Any edition, with about this share of its switches drawn afresh, and perhaps a handicap."""
    names = [name for name in SWITCHES if random.random() < share]
    random.shuffle(names)
    switches = {name: random.choice(SWITCHES[name].values) for name in names}
    for name in HANDICAPS:
        if random.random() < share / 2:
            key = f"{random.choice(board.colours)}.{name}"
            switches[key] = random.choice(SWITCHES[name].values)
    return Rules.fitting(random.choice(editions_for(board)), switches, board)
