from types import SimpleNamespace

import pytest
import shapely
from kit import layout, plan
from kit.circuits import power
from kit.copper.readback import Pad


def carries(board, start, end, layer, amps, reach=0.3):
    """Whether copper nowhere narrower than the current needs runs between two pads."""
    half = power.track_width(amps) / 2
    cores = shapely.get_parts(board.copper(start, layer).buffer(-half))
    return any(
        max(core.distance(start.outline), core.distance(end.outline)) < reach + half
        for core in cores
    )


def test_the_main_fuse_holds_the_softwares_budget_and_trips_below_every_rating():
    fuse = power.MAIN_FUSE
    assert fuse.holds * power.WARM >= power.SOFTWARE_BUDGET_AMPS + power.OTHER_AMPS
    assert fuse.trips < min(power.SUPPLY_AMPS, power.JACK_AMPS, power.TERMINAL_AMPS)
    assert fuse.trips < layout.PIXEL_COUNT * power.PIXEL_AMPS


def test_a_branch_fuse_holds_a_white_quadrant_and_trips_below_its_ribbons_rating():
    fuse = power.BRANCH_FUSE
    assert fuse.holds * power.WARM >= len(plan.QUADRANT) * power.PIXEL_AMPS
    assert fuse.trips <= 2 * power.RIBBON_WIRE_AMPS


def test_the_inlets_tracks_carry_what_trips_the_main_fuse(hub):
    part, amps = hub.parts, power.MAIN_FUSE.trips
    assert carries(hub, part["J7"].pad(1), part["F5"].pad(1), 0, amps)
    assert carries(hub, part["F5"].pad(2), part["Q1"].pad(2), 0, amps)
    assert not carries(hub, part["F5"].pad(2), part["Q1"].pad(2), 0, 4 * amps)


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_each_branchs_tracks_carry_what_trips_its_fuse(hub, n):
    part, amps = hub.parts, power.BRANCH_FUSE.trips
    fuse, header = part[f"F{n}"], part[f"J{n}"]
    assert carries(hub, part["Q1"].pad(3), fuse.pad(1), 0, power.MAIN_FUSE.trips, reach=2.5)
    assert carries(hub, part["Q1"].pad(3), fuse.pad(1), 0, amps)
    for supply, ground in ((2, 1), (15, 16)):
        assert carries(hub, fuse.pad(2), header.pad(supply), 0, amps)
        assert carries(hub, part["J7"].pad(2), header.pad(ground), 1, amps)


def test_a_quadrants_supply_reaches_its_lane_on_wide_tracks(quadrant):
    header, pixel = quadrant.parts["J1"], quadrant.parts["LED1"]
    for supply, ground in ((2, 1), (15, 16)):
        assert carries(quadrant, header.pad(supply), pixel.pad(1), 0, power.BRANCH_FUSE.trips, 9)
        assert carries(quadrant, header.pad(ground), pixel.pad(3), 1, power.BRANCH_FUSE.trips, 9)


def test_the_last_pixel_has_its_voltage_until_the_fuse_trips(hub, quadrant, docs):
    drop = power.worst_drop_after_inlet(hub, quadrant)
    assert power.least_pixel_volts(power.MAIN_FUSE.trips, drop) >= power.PIXEL_LEAST_VOLTS
    for amps in (power.SOFTWARE_BUDGET_AMPS + power.OTHER_AMPS, power.MAIN_FUSE.trips):
        assert f"{power.least_pixel_volts(amps, drop):.2f} V" in docs


def test_the_mesh_gives_a_plain_strip_its_resistance():
    strip = shapely.box(0.1, 0.1, 100.1, 2.1)
    board = SimpleNamespace(
        outline=shapely.box(0, 0, 101, 3),
        plated_holes=[(1, 1)],
        copper=lambda pad, layer: shapely.Polygon() if layer else strip,
    )
    start, end = (Pad("1", (x, 1), strip, (0,)) for x in (0.2, 100))
    assert power.drops(board, [start], [(end, 2)]) == pytest.approx([2 * 50 * 0.0006], rel=0.03)
