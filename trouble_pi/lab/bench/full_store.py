"""Run as a process: a start on a store with many games in it. Also fills such a store."""

import json
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from ...game import dice
from ...game.events import Popped
from ...game.game import Phase
from ...sim import hands
from ...sim.script import Script
from ...sim.simulator import Simulator
from ...store.archive import Change
from ...store.database import Database
from .. import bench


def played(seed: int, wiring: str, data_dir: Path | None = None) -> Simulator:
    """A simulator whose four players have played to a win. The caller closes it."""
    random = Random(seed)
    sim = Simulator(wiring=wiring, data_dir=data_dir, new_secret=lambda: random.randbytes(32))
    script = Script(sim)
    while sim.view.phase != Phase.OVER:
        script.run(hands.next_lines(sim.tabletop, sim.view, random))
    return sim


def fill(folder: Path, games: int) -> None:
    """Add copies of one whole game under other secrets, and leave the last one unfinished."""
    with closing(played(0, "ideal")) as sim:
        record = sim.journal.ask(lambda archive: archive.record(1)).result()
    assert record is not None
    # No other secret would give these rolls.
    events = [
        replace(one, loaded=True) if isinstance(one, Popped) else one for one in record.events
    ]
    with closing(Database(folder)) as database:
        for left in range(games, 0, -100):
            changes = []
            for n in range(min(left, 100)):
                secret = dice.new_secret()
                current = dice.commitment(secret)
                kept = events[1:-20] if left - n == 1 else events[1:]
                copy = replace(
                    record, secret=secret, events=(replace(record.start, commitment=current), *kept)
                )
                changes.append(Change(copy, 0, closed=False))
            database.use(lambda archive: archive.write(changes, {"current": current}))  # noqa: B023


def main(folder: str) -> None:
    began = time.perf_counter()
    with closing(Simulator(wiring="ideal", data_dir=Path(folder))) as sim:
        resumed = time.perf_counter() - began
        assert sim.view.game is not None
    print(json.dumps({"seconds": resumed, "memory": bench.megabytes()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
