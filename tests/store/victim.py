"""A process for test_kills.py: it plays on a real disk, and prints each roll as its face shows."""

import json
import sys
from math import inf
from pathlib import Path
from random import Random

from trouble_pi import workers
from trouble_pi.referee.events import Popped
from trouble_pi.referee.news import Played
from trouble_pi.sim import hands
from trouble_pi.sim.script import Script
from trouble_pi.sim.simulator import Simulator
from trouble_pi.store import journal


def announce(news):
    if isinstance(news, Played) and isinstance(news.event, Popped):
        game = news.before
        print(json.dumps([game.commitment, game.pops, news.event.die, game.state.pegs]), flush=True)


if __name__ == "__main__":
    # The virtual clock would race past the journal's patience while a real flush is running.
    journal.STALL_MS = inf
    sim = Simulator(wiring="ideal", data_dir=Path(sys.argv[1]), worker=workers.thread)
    sim.listeners.append(announce)
    script, random = Script(sim), Random()
    for _ in range(100_000):
        script.run(hands.next_lines(sim.tabletop, sim.view, random))
