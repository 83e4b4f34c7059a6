"""Whole games played roughly, with a witness who knows what the players really did."""

from collections import Counter
from contextlib import closing
from dataclasses import replace
from random import Random

from ...boards import HOLE_LIMIT
from ...boards.generated import random_board
from ...config import Config, for_board
from ...rules.editions import editions_for
from ..simulator import Simulator
from .rough_players import RoughPlayers
from .slow_disk import SlowDisk
from .witness import Failure

__all__ = ["Failure", "play"]


def play(seed: int, wiring: str, config: Config, generated: bool = False) -> Counter[str]:
    """One game, the same for the same seed. Returns what happened in it, or raises Failure.

    With `generated`, it is on a board made from the seed. Unless `config` chooses the rules
    they are drawn from the seed too, and every seat is a person's.
    """
    random, chosen = Random(seed), config.settings
    if generated:
        config = for_board(random_board(random, HOLE_LIMIT))
    editions = editions_for(config.board)
    edition = chosen.edition if chosen.edition in editions else editions[0]
    settings = replace(chosen, board=config.board, edition=edition, players=(), names=())
    disk = SlowDisk(random)
    simulator = Simulator(
        replace(config, settings=settings),
        wiring,
        new_secret=lambda: random.randbytes(32),
        worker=disk.worker,
    )
    disk.clock = lambda: simulator.now
    with closing(simulator):
        players = RoughPlayers(simulator, random)
        players.play_game()
        return players.tally
