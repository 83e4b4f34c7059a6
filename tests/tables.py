"""Configurations and boards for the tests' tables."""

from dataclasses import replace
from pathlib import Path
from random import Random

import msgspec

from trouble_pi import config
from trouble_pi.sim.rigs import RIGS
from trouble_pi.store.summary import standings

CLASSIC = config.load(board="classic")
"""The first kit, whose 5×5 die and wiring many tests know."""


def configured(lines="", board=None, **settings):
    """A configuration from lines parted by semicolons, with any settings that no file can give."""
    if board is None and "board.file" not in lines:
        board = "classic"
    loaded = config.parse(lines.replace(";", "\n"), board=board)
    return replace(loaded, settings=replace(loaded.settings, **settings))


def played_on(table, learnt, wiring):
    """With the simulated board as it is, and the controller told only what was learnt."""
    sim = table.sim
    sim.power_off()
    sim.config, sim.rig = learnt, RIGS[wiring](sim.electronics, learnt)
    sim.power_on()
    sim.settle()
    return table


def secrets(seed):
    random = Random(seed)
    return lambda: random.randbytes(32)


def by_name(board, pegs, turn):
    """A position's pegs and turn, from the numbers of its seats and holes."""
    named = {board.colours[seat]: [board.names[hole] for hole in pegs[seat]] for seat in pegs}
    return named, board.colours[turn]


def news_at(table):
    """A list that gains all that the referee says from now on."""
    news = []
    table.sim.listeners.append(news.append)
    return news


def as_if_fair(summaries):
    """The standings, with the games that were set up for a test counted in."""
    return standings(msgspec.structs.replace(one, loaded=False) for one in summaries)


def glyph(name):
    """The pixels of a classic frame that show a picture to the first seat."""
    return set(CLASSIC.picture(name))


def board_file(name):
    return str(Path(__file__).parent / "boards" / "files" / f"{name}.toml")
