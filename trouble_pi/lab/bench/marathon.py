"""Run as a process: game after game on the virtual clock, to see whether memory grows."""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from ...game.game import Phase
from ...sim import hands
from ...sim.script import Script
from ...sim.simulator import Simulator
from ...web import start_companion
from .. import bench


def main(port: str, games: str) -> None:
    random = Random(0)
    peaks: list[float] = []
    # In memory where that can be had: 40,000 flushes to an SD card would only measure the card.
    quick = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with (
        tempfile.TemporaryDirectory(dir=quick) as folder,
        closing(Simulator(bench.config(int(port), Path(folder)), "ideal", Path(folder))) as sim,
    ):
        stop, script = start_companion(sim.controller, "127.0.0.1"), Script(sim)
        sys.stdin.readline()
        while len(peaks) < int(games):
            was_over = sim.view.phase == Phase.OVER
            script.run(hands.next_lines(sim.tabletop, sim.view, random))
            sim.draw()
            if sim.view.phase == Phase.OVER and not was_over:
                peaks.append(bench.megabytes())
        stop()
    print(json.dumps({"early": peaks[len(peaks) // 10], "late": peaks[-1]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
