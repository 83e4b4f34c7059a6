"""Whole games played roughly, with a witness who knows what the players really did."""

from collections import Counter
from contextlib import closing
from random import Random

from ..simulator import Simulator
from .rough_players import RoughPlayers
from .slow_disk import SlowDisk
from .witness import Failure

__all__ = ["Failure", "play"]


def play(seed: int, wiring: str) -> Counter[str]:
    """One game, the same for the same seed. Returns what happened in it, or raises Failure."""
    random = Random(seed)
    disk = SlowDisk(random)
    simulator = Simulator(
        wiring=wiring, new_secret=lambda: random.randbytes(32), worker=disk.worker
    )
    disk.clock = lambda: simulator.now
    with closing(simulator):
        players = RoughPlayers(simulator, random)
        players.play_game()
        return players.tally
