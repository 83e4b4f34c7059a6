"""Positions to test on: written out by hand, or met in play."""

from random import Random

from trouble_pi.lab.generated import random_rules
from trouble_pi.players.games import chooser, play
from trouble_pi.rules import EDITIONS, Board, Engine, Rules


def position(rules="classic", **pegs):
    """An engine for the colours named, and their pegs with the first of them to pop."""
    parsed = Rules.parse(rules)
    board = parsed.board
    holes = {board.seat(colour): map(board.hole, names.split()) for colour, names in pegs.items()}
    engine = Engine(parsed, holes)
    return engine, engine.position(holes, next(iter(holes)))


def move_from(engine, state, die, source):
    name = engine.rules.board.name
    (move,) = (m for m in engine.moves(state, die) if name(m.source, m.seat) == source)
    return move


def engines(mixes):
    """Every edition, then some random mixes of switches, each with random seats."""
    dice = Random(7)
    rule_sets = [Rules.of(edition) for edition in EDITIONS]
    rule_sets += [random_rules(dice, Board(), 1) for _ in range(mixes)]
    return [
        Engine(rules, dice.sample(range(4), dice.randint(rules.fewest_colours, 4)))
        for rules in rule_sets
    ]


def states(engine, kinds=("random",) * 4, seed=0):
    """Every state of one game, after the first pop."""
    dice = Random(seed)
    players = engine.players
    choosers = {p: chooser(kind, engine, dice) for p, kind in zip(players, kinds, strict=False)}
    return [state for state, *_ in play(engine, choosers, dice.choice(players), dice)]


def pops(engine, seed=0):
    """For each state of a game, a number and a symbol that give a legal move."""
    dice = Random(seed)
    for state in states(engine, seed=seed)[:-1]:
        die = dice.randint(1, 6)
        symbol = dice.choice(engine.rules.symbol_die.faces) if engine.rules.symbol_die else "blank"
        if engine.rules.two_dice:
            state = state.having(dice=(die, dice.randint(1, 6)))
        if engine.moves(state, die):
            yield state, die, symbol
