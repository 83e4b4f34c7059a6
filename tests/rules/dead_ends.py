"""Searching for positions from which a game can never end.

    python -m tests.rules.dead_ends SECONDS

tries every pair of rules on the smallest boards, and then random mixes for that long.
"""

import sys
import time
from collections import Counter, defaultdict
from itertools import combinations, combinations_with_replacement, product
from random import Random

from msgspec.structs import replace

from trouble_pi.boards import COLOURS, Board
from trouble_pi.common.bits import each, mask
from trouble_pi.common.errors import RulesError
from trouble_pi.lab.generated import random_rules
from trouble_pi.rules import NOBODY, Rulebook, Rules
from trouble_pi.rules.switches import HANDICAPS, SWITCHES


def small(colours, track, pegs, warps=()):
    return Board(COLOURS[:colours], (1,), warps, title="small", track=track, pegs=pegs)


SMALLEST = [small(2, 4, 2), small(2, 14, 1, ((2, 9),)), small(3, 6, 1)]
LARGER = [small(2, 4, 3), small(2, 8, 2), small(4, 8, 1)]
CROWDED = [
    *(small(2, track, pegs) for track in (8, 10, 12) for pegs in (3, 4, 6)),
    *(small(3, track, pegs) for track in (6, 9, 12) for pegs in (2, 3, 4)),
    *(small(4, track, pegs) for track in (8, 12, 16) for pegs in (2, 3, 4)),
    small(4, 16, 3, ((1, 9), (3, 11), (6, 14))),
    Board(),
]


def onward(book, position):
    """Where one entry, one pop or one move leads. Nobody passes, since a computer would not."""
    if position.dice:
        return [book.play(position, move) for move in book.moves(position) or [None]]
    rules = book.rules
    rolls = combinations_with_replacement(range(1, 7), 1 + rules.two_dice)
    symbols = set(rules.symbol_die.faces) if rules.symbol_die else [None]
    popped = (book.popped(position, dice, symbol) for dice, symbol in product(rolls, symbols))
    entered = [book.enter(position, entry) for entry in book.entries(position)]
    return entered + [after for one in popped for after in onward(book, one)]


def dead_end(rules):
    """A position that play can reach and never win from, if there is one among all of them."""
    book = Rulebook(rules, tuple(rules.board.seats))
    reached = [book.start(player) for player in book.players]
    seen, sources = set(reached), defaultdict(list)
    for position in reached:
        following = onward(book, position) if position.turn != NOBODY else []
        for after in following:
            sources[after].append(position)
        if rules.may_pass and position.turn != NOBODY:
            dice = position.dice or (2, 3)[: 1 + rules.two_dice]
            following.append(book.passed(replace(position, dice=dice)))
        reached += (fresh := set(following) - seen)
        seen |= fresh
    ending = [position for position in reached if position.turn == NOBODY]
    seen -= set(ending)
    for position in ending:
        ending += (fresh := seen.intersection(sources[position]))
        seen -= fresh
    return next((position for position in reached if position in seen), None)


def jam(rules, random, steps=400):
    """For boards too large for that: pegs are shifted about until no pop gives anyone a move."""
    board = rules.board
    book = Rulebook(rules, tuple(board.seats))
    begun = book.start(0, {})
    for seat in board.seats:
        most = random.choice([0, 0, book.goals[seat] - 1]) if rules.is_a_race else 0
        inside = mask(random.sample(list(each(board.finish_holes[seat])), most))
        begun = replace(begun, pegs=(*begun.pegs[:seat], inside, *begun.pegs[seat + 1 :]))

    def laid(places):
        """The first are the track's, each with a seat or None. The rest are off it."""
        pegs = list(begun.pegs)
        for hole, seat in enumerate(places[: board.track]):
            if seat is not None:
                pegs[seat] |= 1 << hole
        return replace(begun, pegs=tuple(pegs))

    def freedom(position):
        pops = product(book.players, range(1, 7))
        popped = (book.popped(position.passed_to(player), (die,)) for player, die in pops)
        return sum(len(book.moves(one)) for one in popped)

    places = [seat for seat in board.seats for _ in range(book.waiting(begun, seat))]
    places += [None] * max(board.track - len(places), 0)
    random.shuffle(places)
    least = freedom(laid(places))
    for _ in range(steps):
        trial, (one, other) = places.copy(), random.sample(range(len(places)), 2)
        trial[one], trial[other] = trial[other], trial[one]
        if not (left := freedom(laid(trial))):
            return laid(trial)
        if left <= least + random.expovariate(2):
            places, least = trial, left
    return None


def settings():
    """Each that differs from `classic` in play, for everyone and for red."""
    names = [name for name in SWITCHES if name not in ("first", "dots")]
    plain = [(name, value) for name in names for value in SWITCHES[name].values[1:]]
    return plain + [(f"red.{name}", value) for name, value in plain if name in HANDICAPS]


def pairs(board):
    """Every mix of two of them that is not refused."""
    for edition, pair in product(("classic", "headache"), combinations(settings(), 2)):
        try:
            yield Rules.of(edition, dict(pair), board)
        except RulesError:
            continue


def protecting(random, board):
    """Any mix, with as many colours never bumped as it lets have that."""
    rules = random_rules(random, board, 0.4)
    colours = random.sample(board.colours, len(board.colours))
    safe = {f"{colour}.never_bumped": True for colour in colours}
    return Rules.fitting(rules.edition, rules.house_rules | safe, board)


def main(seconds):
    tally, random = Counter(), Random(0)

    def note(search, rules, position):
        tally[search] += 1
        if position:
            tally["found"] += 1
            print(
                rules.board.shape, rules, [list(each(pegs)) for pegs in position.pegs], flush=True
            )

    for board in SMALLEST:
        for rules in set(pairs(board)):
            note("pairs", rules, dead_end(rules))
    ends = time.monotonic() + seconds
    while time.monotonic() < ends:
        rules = random_rules(random, random.choice(3 * SMALLEST + LARGER), random.random())
        note("random mixes", rules, dead_end(rules))
        for rules in (protecting(random, random.choice(CROWDED)) for _ in range(5)):
            note("crowded boards", rules, jam(rules, random, 1000))
    print(dict(tally))
    return bool(tally["found"])


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
