from math import dist

import magpylib
import numpy as np
import pytest
from kit import layout, plan
from kit.body import magnets

HOLES = [(hole.x, hole.y) for hole in layout.HOLES]


def fields_of(ends):
    middle = tuple(np.mean(ends, axis=0))
    angle = np.degrees(np.arctan2(*np.subtract(*ends)[::-1]))
    own, *others = sorted(HOLES, key=lambda hole: dist(hole, middle))
    return magnets.fields(middle, angle, own, others)


def test_every_reed_as_placed_closes_with_its_peg_and_opens_among_its_neighbours(quadrant, docs):
    reeds = [part for ref, part in quadrant.parts.items() if ref.startswith("SW")]
    assert all(reed.under for reed in reeds)
    found = [
        fields_of([plan.turned(pad.at, plan.quadrant_turn(seat)) for pad in reed.pads])
        for seat in plan.SEATS
        for reed in reeds
    ]
    assert len(found) == len(HOLES)
    weakest, strongest = min(f.peg_in for f in found), max(f.peg_out for f in found)
    assert weakest >= 2 * magnets.PULL_IN_MT
    assert strongest < magnets.DROP_OUT_MT
    assert f"{weakest:.1f} mT" in docs
    assert f"{strongest:.2f} mT" in docs


def test_a_reed_centred_under_its_peg_would_fail():
    x, y = HOLES[0]
    assert fields_of([(x - 7, y), (x + 7, y)]).peg_in < magnets.PULL_IN_MT


def test_a_reed_pointing_up_its_lane_would_fail():
    at = plan.STATIONS[1].at
    ends = [plan.beside(at, (n, 0), layout.SEAT_ANGLES[0]) for n in (0.5, 14.5)]
    assert fields_of(ends).peg_out > magnets.DROP_OUT_MT


@pytest.mark.parametrize("peg", [(0, 0), (3, 19), (-25, 6)])
def test_the_shortcut_agrees_with_sampling_the_field_along_the_reed(peg):
    size = plan.MAGNET_DIAMETER, plan.MAGNET_HEIGHT
    magnet = magpylib.magnet.Cylinder(polarization=(0, 0, 1), dimension=size, position=(*peg, 5))
    sampled = magnet.getB(np.linspace((1, 1, 0), (15, 1, 0), 2000))[:, 0].mean()
    found = magnets.mean_fields(np.array([(1, 1), (15, 1)]), np.array([peg]), 5)
    assert found[0] == pytest.approx(sampled, rel=0.005)


def test_the_trials_shim_halves_the_field():
    shim = 3.5
    for length in (plan.REED_GLASS[0], plan.REED_CUT):
        ends = np.array([(plan.REED_OFFSET + side * length / 2, 0) for side in (-1, 1)])
        seated, raised = (
            magnets.mean_fields(ends, np.zeros((1, 2)), magnets.HEIGHT + lift)[0]
            for lift in (0, shim - plan.PEG_HOVER)
        )
        assert 0.4 < raised / seated <= 0.5
