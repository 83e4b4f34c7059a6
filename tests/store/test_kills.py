import json
import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random

import pytest

from trouble_pi.game.events import Popped
from trouble_pi.game.game import Game
from trouble_pi.store import database

KILLS = int(os.environ.get("KILLS", 10))


def stored_pops(folder):
    found = set()
    with database.reading(folder) as archive:
        for summary in archive.summaries():
            start, *events = archive.record(summary.number).events
            game = Game.replay([start])
            for event in events:
                if isinstance(event, Popped):
                    found.add((game.commitment, game.pops, event.die, game.position.pegs))
                game = game.after(event)
    return found


@pytest.mark.long
def test_killing_the_process_loses_no_shown_roll_and_no_move_before_it(tmp_path):
    random, shown = Random(0), []
    command = [sys.executable, Path(__file__).with_name("victim.py"), tmp_path]
    for _ in range(KILLS):
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
            lines = [victim.stdout.readline()]
            time.sleep(random.uniform(0, 0.1))
            victim.kill()
            lines += victim.stdout.readlines()
        shown += [(*row[:3], tuple(row[3])) for row in map(json.loads, lines)]
    print(f"{KILLS} kills, {len(shown)} rolls shown")
    assert len({row[:2] for row in shown}) == len(shown) >= KILLS
    assert set(shown) <= stored_pops(tmp_path)
    assert not list(tmp_path.glob("damaged-*"))
