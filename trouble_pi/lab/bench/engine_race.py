"""Pops a second in random four-player games: ours, and two kindred engines if installed."""

import importlib
import time
from collections.abc import Callable, Iterator
from random import Random
from statistics import median

from ...rules import NOBODY, Rulebook, Rules
from . import Row

Play = Callable[[Callable[[], float]], int]
"""Plays one game with this source of chance, and returns its pops."""
_ROUNDS = 5


def _ours() -> Play:
    book = Rulebook(Rules(), (0, 1, 2, 3))

    def play(random: Callable[[], float]) -> int:
        position, pops = book.start(0), 0
        while position.turn != NOBODY:
            position = book.popped(position, (int(random() * 6) + 1,))
            moves = book.moves(position)
            position = book.play(position, moves[int(random() * len(moves))] if moves else None)
            pops += 1
        return pops

    return play


def _open_spiel() -> Play:
    game = importlib.import_module("pyspiel").load_game("maedn", {"players": 4})

    def play(random: Callable[[], float]) -> int:
        state, pops = game.new_initial_state(), 0
        while not state.is_terminal():
            state.apply_action(int(random() * 6))
            moves = state.legal_actions()
            state.apply_action(moves[int(random() * len(moves))])
            pops += 1
        return pops

    return play


def _ludopy() -> Play:
    ludopy = importlib.import_module("ludopy")

    def play(random: Callable[[], float]) -> int:
        game, pops, won = ludopy.Game(), 0, False
        while not won:
            moves = game.get_observation()[0][1]
            move = moves[int(random() * len(moves))] if len(moves) else -1
            won = game.answer_observation(move)[-1]
            pops += 1
        return pops

    return play


def _rate(play: Play, seconds: float) -> float:
    random, pops, began = Random(0).random, 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        pops += play(random)
    return pops / spent


def measure(scale: float) -> Iterator[Row]:
    """The engines take turns, so that they meet the same conditions; each gives its median."""
    engines = {"trouble-pi": _ours()}
    for name, load in (("OpenSpiel maedn", _open_spiel), ("LUDOpy", _ludopy)):
        try:
            engines[name] = load()
        except ImportError:
            continue
    rounds = [{name: _rate(play, scale) for name, play in engines.items()} for _ in range(_ROUNDS)]
    rates = {name: median(one[name] for one in rounds) for name in engines}
    ours = rates.pop("trouble-pi")
    yield Row("Random play, one core", ours, "pops/s")
    for name, rate in rates.items():
        yield Row(name, rate, "pops/s")
        yield Row(
            f"Ours over {name}", ours / rate, "times", least=0.6 if "OpenSpiel" in name else None
        )
