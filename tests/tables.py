"""A simulator to test at: `table("lift T3")` runs script lines, and its properties look."""

from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec

from trouble_pi import config
from trouble_pi.sim import hands
from trouble_pi.sim.script import Script, state_of
from trouble_pi.sim.simulator import Simulator
from trouble_pi.store.summary import standings

CLASSIC = config.load(board="classic")
"""The first kit, whose 5×5 die and wiring a table has unless it is given others."""


def configured(lines="", board=None, **settings):
    """A configuration from lines parted by semicolons, with any settings that no file can give."""
    if board is None and "board.file" not in lines:
        board = "classic"
    loaded = config.parse(lines.replace(";", "\n"), board=board)
    return replace(loaded, settings=replace(loaded.settings, **settings))


def secrets(seed):
    random = Random(seed)
    return lambda: random.randbytes(32)


class Table:
    def __init__(self, wiring="ideal", config=None, data_dir=None, seed=0, **options):
        self.sim = Simulator(
            config or CLASSIC, wiring, data_dir, new_secret=secrets(seed), **options
        )
        self.script = Script(self.sim)
        self.script.do("set teach off")
        self.news = []
        self.sim.listeners.append(self.news.append)
        self.random = Random(seed)

    def __call__(self, lines):
        """Lines may also be parted by semicolons."""
        self.script.run(lines.replace(";", "\n").split("\n"))
        return self

    @property
    def state(self):
        return state_of(self.sim)

    @property
    def view(self):
        return self.sim.view

    @property
    def log(self):
        return [line.text for line in self.sim.controller.log]

    def cued(self, kind):
        return {hole for hole, cue in self.state["cues"].items() if cue == kind}

    def play_until(self, done, limit=20_000):
        for _ in range(limit):
            if done(self.view):
                return self
            self.script.run(hands.next_lines(self.sim.tabletop, self.view, self.random))
        raise AssertionError(f"the game is stuck: {self.state['waiting']}")

    def play_to_the_end(self):
        return self.play_until(lambda view: view.phase == "over")


def as_if_fair(summaries):
    """The standings, with the games that were set up for a test counted in."""
    return standings(msgspec.structs.replace(one, loaded=False) for one in summaries)


def glyph(name):
    """The pixels of a classic frame that show a picture to the first seat."""
    return set(CLASSIC.picture(name))


def board_file(name):
    return str(Path(__file__).parent / "boards" / "files" / f"{name}.toml")
