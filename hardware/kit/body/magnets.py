"""The field that each reed sees: the mean, along its length, of the magnets' field along it.

Makers rate reeds in ampere-turns in a test coil, so the thresholds in millitesla are assumptions.
"""

from dataclasses import dataclass
from functools import cache
from itertools import product

import magpylib
import numpy as np
from numpy.typing import NDArray
from scipy.integrate import cumulative_trapezoid

from .. import plan

PULL_IN_MT = 2.0
"""15 AT at 0.1 mT each, and a third more for the cut leads."""
DROP_OUT_MT = 0.5
"""10 AT on the same scale, letting go at 40% of that."""
STRAY_MT = 0.1
"""The Earth's field and the board's own currents, always taken the harmful way."""

REMANENCE_MT = (1280, 1330)
"""Grade N42."""
PLACE_TOLERANCE = 1.0
"""Of the reed against the pegs, both along it and across it."""
TURN_TOLERANCE = 5.0
HEIGHT = (
    plan.MAGNET_HEIGHT / 2 + plan.PEG_FLOOR + plan.PEG_HOVER + plan.PCB + plan.REED_GLASS[1] / 2
)
"""From the magnet's middle down to the reed's axis."""
HEIGHT_TOLERANCE = (-0.8, 1.2)
"""Three sheets, the kerf, the circuit board, the magnet in its pocket, a reed not quite flat."""

_RADII = np.arange(0, 420, 0.05)


@dataclass(frozen=True)
class Mounting:
    magnet: tuple[float, float] = (plan.MAGNET_DIAMETER, plan.MAGNET_HEIGHT)
    heights: tuple[float, ...] = tuple(HEIGHT + rise for rise in HEIGHT_TOLERANCE)
    lengths: tuple[float, ...] = (plan.REED_GLASS[0], plan.REED_CUT)
    """The glass alone and the whole cut wire, as the truth lies between."""
    play: float = PLACE_TOLERANCE


ON_CIRCUIT_BOARDS = Mounting()


@dataclass(frozen=True)
class Fields:
    """The worst of every corner of the tolerances and of every pattern of other pegs, in mT."""

    peg_in: float
    peg_out: float


@cache
def _potential(height: float, size: tuple[float, float]) -> NDArray[np.float64]:
    """The field's integral along any path on the reeds' level depends only on its ends' radii."""
    magnet = magpylib.magnet.Cylinder(polarization=(0, 0, 1), dimension=size)
    places = np.column_stack([_RADII, 0 * _RADII, np.full_like(_RADII, -height)])
    return np.asarray(cumulative_trapezoid(magnet.getB(places)[:, 0], _RADII, initial=0))


def mean_fields(
    ends: NDArray[np.float64],
    pegs: NDArray[np.float64],
    height: float,
    size: tuple[float, float] = ON_CIRCUIT_BOARDS.magnet,
) -> NDArray[np.float64]:
    """What each peg adds along a reed with these two ends, as a share of its remanence."""
    potential = _potential(height, size)
    near, far = (np.interp(np.hypot(*(pegs - end).T), _RADII, potential) for end in ends)
    return np.asarray((far - near) / np.hypot(*(ends[1] - ends[0])))


def fields(
    reed: plan.Point,
    angle: float,
    own: plan.Point,
    others: list[plan.Point],
    mounting: Mounting = ON_CIRCUIT_BOARDS,
) -> Fields:
    pegs = np.array([own, *others])
    peg_in, peg_out = [], []
    sides = (-1, 1)
    for length, height, remanence, along, across, turn in product(
        mounting.lengths, mounting.heights, REMANENCE_MT, sides, sides, sides
    ):
        middle = plan.beside(reed, (along * mounting.play, across * mounting.play), angle)
        heading = angle + turn * TURN_TOLERANCE
        ends = np.array([plan.beside(middle, (end * length / 2, 0), heading) for end in sides])
        shares = remanence * mean_fields(ends, pegs, height, mounting.magnet)
        rest = shares[1:] * np.sign(shares[0])
        helping, opposing = rest[rest > 0].sum(), -rest[rest < 0].sum()
        peg_in.append(abs(shares[0]) - opposing - STRAY_MT)
        peg_out.append(max(helping, opposing) + STRAY_MT)
    return Fields(float(min(peg_in)), float(max(peg_out)))
