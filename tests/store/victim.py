"""A process that plays on a real disk, and prints each roll as its face shows.

With a number of pops, it plays that many in one thread, beginning a new game half way.
"""

import json
import sys
from math import inf
from pathlib import Path
from random import Random

from trouble_pi.common import workers
from trouble_pi.game.events import Popped
from trouble_pi.game.news import Played
from trouble_pi.sim import hands
from trouble_pi.sim.script import Script
from trouble_pi.sim.simulator import Simulator
from trouble_pi.store import journal

shown = []


def announce(news):
    if isinstance(news, Played) and isinstance(news.event, Popped):
        game = news.before
        shown.append([game.commitment, game.pops, news.event.die, game.position.pegs])
        print(json.dumps(shown[-1]) + "\n", end="", flush=True)


def play(sim, pops, random):
    sim.listeners[:] = [announce]
    script = Script(sim)
    while len(shown) < pops:
        script.run(hands.next_lines(sim.tabletop, sim.view, random))


if __name__ == "__main__":
    folder, *pops = sys.argv[1:]
    if pops:
        random = Random(0)
        sim = Simulator(
            wiring="ideal", data_dir=Path(folder), new_secret=lambda: random.randbytes(32)
        )
        if int(pops[0]):
            play(sim, int(pops[0]) // 2, random)
            sim.position({"red": "T1 T9", "blue": "T5 T12"}, "red")
            play(sim, int(pops[0]), random)
        sim.close()
    else:
        # The virtual clock would race past the journal's patience while a real flush is running.
        journal.STALL_MS = inf
        play(
            Simulator(wiring="ideal", data_dir=Path(folder), worker=workers.thread),
            50_000,
            Random(),
        )
