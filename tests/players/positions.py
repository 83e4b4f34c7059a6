"""Positions to test on: written out by hand, or met in play."""

from random import Random

from trouble_pi.boards import Board
from trouble_pi.lab.generated import random_rules
from trouble_pi.players import chooser, play
from trouble_pi.rules import Rulebook, Rules
from trouble_pi.rules.switches import EDITIONS


def position(rules="classic", **pegs):
    """A rulebook for the colours named, and their pegs with the first of them to pop."""
    parsed = Rules.parse(rules)
    board = parsed.board
    holes = {board.seat(colour): map(board.hole, names.split()) for colour, names in pegs.items()}
    book = Rulebook(parsed, tuple(sorted(holes)))
    return book, book.start(next(iter(holes)), holes)


def move_from(book, popped, source):
    (move,) = (move for move in book.moves(popped) if move.source == source)
    return move


def books(mixes):
    """Every edition, then some random mixes of switches, each with random seats."""
    dice = Random(7)
    rule_sets = [Rules.of(edition) for edition in EDITIONS]
    rule_sets += [random_rules(dice, Board(), 1) for _ in range(mixes)]
    return [
        Rulebook(rules, tuple(sorted(dice.sample(range(4), dice.randint(rules.fewest_colours, 4)))))
        for rules in rule_sets
    ]


def states(book, kinds=("random",) * 4, seed=0):
    """Every state of one game, after the first pop."""
    dice = Random(seed)
    players = book.players
    choosers = {p: chooser(kind, book, dice) for p, kind in zip(players, kinds, strict=False)}
    return [state for state, *_ in play(book, choosers, dice.choice(players), dice)]


def pops(book, seed=0):
    """Each state of a game with a pop, where that has a legal move."""
    dice = Random(seed)
    for state in states(book, seed=seed)[:-1]:
        die = dice.randint(1, 6)
        symbol = dice.choice(book.rules.symbol_die.faces) if book.rules.symbol_die else None
        rolled = (die, dice.randint(1, 6)) if book.rules.two_dice else (die,)
        if book.moves(popped := book.popped(state, rolled, symbol)):
            yield popped
