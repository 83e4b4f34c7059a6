from itertools import combinations
from math import dist

import ezdxf
import numpy as np
import pytest
import shapely
import trimesh
from kit import layout, plan
from kit.body import assembly, layers, printed

from trouble_pi.boards import COLOURS

HOLES = [(hole.x, hole.y) for hole in layout.HOLES]
TOUCHING = 0.01  # mm³


def circles(out, sheet, diameter):
    found = ezdxf.readfile(out / f"laser/{sheet}.dxf").modelspace().query("CIRCLE")
    return [c.dxf.center.vec2 for c in found if c.dxf.radius == pytest.approx(diameter / 2)]


def line_up(these, those):
    return len(these) == len(those) and all(min(dist(a, b) for b in these) < 0.02 for a in those)


def on_every_quadrant(places):
    return [plan.turned(at, plan.quadrant_turn(seat)) for seat in plan.SEATS for at in places]


def collisions(pairs):
    found = []
    for a, b in pairs:
        one, two = (np.reshape(body.solid.bounding_box(), (2, 3)) for body in (a, b))
        if (one[0] < two[1]).all() and (two[0] < one[1]).all() and overlap(a, b) > TOUCHING:
            found.append((a.name, b.name))
    return found


def overlap(a, b):
    return (a.solid ^ b.solid).volume()


@pytest.fixture(scope="module")
def fixed(hub, quadrant):
    return assembly.fixed_bodies(hub, quadrant)


@pytest.mark.parametrize("name", printed.all_parts())
def test_each_print_is_one_watertight_solid_that_fits_the_bed(out, name):
    mesh = trimesh.load_mesh(out / f"print/{name}.stl")
    assert mesh.is_volume
    assert sum(shell.volume > 0 for shell in mesh.split()) == 1
    assert mesh.extents.max() <= 220
    assert mesh.bounds[0][2] == 0


@pytest.mark.parametrize("colour", COLOURS)
def test_the_magnet_is_walled_in_and_cannot_turn_over(out, colour):
    pocket, body = sorted(
        trimesh.load_mesh(out / f"print/peg-{colour}.stl").split(), key=lambda m: m.volume
    )
    assert pocket.volume < 0 < body.volume
    width, _, height = pocket.extents
    assert width > plan.MAGNET_DIAMETER > height > plan.MAGNET_HEIGHT
    assert pocket.bounds[0][2] >= 0.79
    assert (plan.PEG_FOOT - width) / 2 >= 1.5


def test_no_two_colours_have_the_same_shape():
    for one, two in combinations(map(printed.peg, plan.SEATS), 2):
        assert ((one - two) + (two - one)).volume() > 0.1 * one.volume()


@pytest.mark.parametrize("sheet", ["cover", "windows"])
def test_peg_holes_are_where_the_layout_says(out, sheet):
    assert line_up(circles(out, sheet, plan.PEG_HOLE), HOLES)


def test_each_window_is_over_a_pixel(out, quadrant):
    pixels = [part.at for ref, part in quadrant.parts.items() if ref.startswith("LED")]
    assert line_up(circles(out, "windows", plan.WINDOW), on_every_quadrant(pixels))


def test_the_power_lamp_shows_through_its_window(out, hub, fixed):
    lamp = plan.turned(hub.parts["D1"].at, plan.HUB_TURN)
    assert line_up(circles(out, "windows", 4), [lamp])
    beam = printed.slab(shapely.Point(lamp).buffer(1.5), 2 - plan.HUB_DROP, 2 * plan.SHEET)
    assert collisions((assembly.Body("beam", "", beam, ""), body) for body in fixed) == []


def test_each_dome_pixel_shines_up_a_well(hub):
    pixels = [part.at for ref, part in hub.parts.items() if ref.startswith("LED")]
    assert line_up(
        [plan.turned(at, plan.HUB_TURN) for at in pixels], [(p.x, p.y) for p in layout.DOME]
    )
    beams = printed.slab(shapely.MultiPoint(pixels).buffer(2.5), -1, 20)
    for carrier in (printed.carrier(), printed.carrier(for_modules=True)):
        assert (carrier ^ beams).volume() < TOUCHING


@pytest.mark.parametrize("sheet", ["cover", "windows", "spacer"])
def test_screws_line_up_through_the_sheets_and_the_boards(out, hub, quadrant, sheet):
    below = [plan.turned(at, plan.HUB_TURN) for at in hub.screws]
    below += on_every_quadrant(quadrant.screws) + circles(out, "base", plan.SCREW_HOLE)
    assert line_up(circles(out, sheet, plan.SCREW_HOLE), below)


@pytest.mark.parametrize("name", layers.sheets())
def test_each_sheet_fits_its_stock_and_has_no_web_too_thin_to_cut(name):
    material = layers.sheets()[name].material
    left, bottom, right, top = material.bounds
    assert max(right - left, top - bottom) <= 295
    edges = [ring for p in shapely.get_parts(material) for ring in (p.exterior, *p.interiors)]
    assert min(a.distance(b) for a, b in combinations(edges, 2)) >= 1.5
    assert len(shapely.get_parts(material)) == (4 if name == "walls" else 1)


def test_nothing_collides_with_a_peg_in_every_hole(fixed):
    bodies = [*fixed, *assembly.dome_bodies(), *assembly.pegs(list(plan.STATIONS))]
    assert collisions(combinations(bodies, 2)) == [("hub J5", "hub J6")]


def test_the_dome_rests_on_its_switches_and_a_press_meets_nothing_else(fixed):
    for depth in (0.05, plan.SWITCH_TRAVEL):
        pressed = assembly.dome_bodies(depth)
        hits = collisions((moving, body) for moving in pressed for body in fixed)
        assert hits == [("carrier", f"hub SW{n}") for n in (1, 2, 3, 4)]


def test_thin_sheets_leave_the_dome_free_and_the_cover_keeps_it_in(fixed):
    def lifted(height):
        return collisions((a, b) for a in assembly.dome_bodies(-height) for b in fixed)

    switch_and_print = 0.3
    assert lifted(2 * plan.SHEET_TOLERANCE + switch_and_print) == []
    assert ("dome", "cover") in lifted(1)


def test_a_peg_hangs_by_its_collar(fixed):
    (peg,) = assembly.pegs([plan.STATIONS[0]])
    pushed = assembly.Body("peg", "", peg.solid.translate((0, 0, -0.1)), "")
    assert collisions((pushed, body) for body in fixed) == [("peg", "cover")]
    assert plan.PEG_HOVER > 3 * plan.SHEET_TOLERANCE
