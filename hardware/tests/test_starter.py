"""The starter against what a build must meet, and against the controller's own settings."""

import csv
from dataclasses import replace
from itertools import combinations, pairwise
from math import dist

import pytest
from kit import requirements
from kit.body import magnets
from kit.circuits.parts import PI
from kit.requirements import Peg
from kit.starter import bom, plan, sheet, wiring

from trouble_pi.lights import holes
from trouble_pi.lights.canvas import WHITE, Canvas
from trouble_pi.lights.output import for_pixels
from trouble_pi.referee.cues import Cue, CueKind

CAP = Peg(plan.CAP_DIAMETER, plan.PEG_HEIGHT)
WELLS = [site.at for site in plan.SITES]
# A quarter of a WS2812B's 0.4, 0.7 and 0.2 cd, since strings run at about 5 mA a colour.
CANDELA, REFLECTANCE = (0.1, 0.175, 0.05), 0.5
CLEAR = 0.25


@pytest.fixture(scope="module")
def page(out):
    return (out.parents[1] / "docs/starter.md").read_text("utf-8")


def fields(mounting=plan.MOUNTING):
    others = {site: [at for at in WELLS if at != site.at] for site in plan.SITES}
    return [magnets.fields(site.reed, 0, site.at, rest, mounting) for site, rest in others.items()]


def test_every_reed_closes_with_twice_its_pull_in_and_opens_among_its_neighbours(page):
    found = fields()
    weakest, strongest = min(f.peg_in for f in found), max(f.peg_out for f in found)
    assert weakest >= 2 * magnets.PULL_IN_MT and strongest < magnets.DROP_OUT_MT
    assert f"{weakest:.1f} mT" in page and f"{strongest:.2f} mT" in page


def test_caps_on_a_flat_sheet_with_no_wells_would_fail():
    assert min(f.peg_in for f in fields(replace(plan.MOUNTING, play=5))) < magnets.PULL_IN_MT


def field_in_a_swap(lift):
    """The victim this far up, and the other cap touching it on the reed's side."""
    site, heights = plan.SITES[0], plan.MOUNTING.heights

    def from_cap(at, up):
        raised = replace(plan.MOUNTING, heights=tuple(height + up for height in heights))
        return magnets.fields(site.reed, 0, site.at, [at], raised).peg_out

    beside = (site.at[0] + plan.CAP_DIAMETER, site.at[1])
    assert site.reed[0] > site.at[0]
    return from_cap(site.at, lift) + from_cap(beside, plan.CARD) - magnets.STRAY_MT


def test_a_reed_opens_before_the_next_cap_can_slide_under_the_last(page):
    field = field_in_a_swap(plan.CARD + plan.PEG_HEIGHT)
    assert field < magnets.DROP_OUT_MT and f"{field:.2f} mT" in page
    assert field_in_a_swap(plan.CARD + 3) > magnets.DROP_OUT_MT


def test_a_milk_cap_is_too_big_to_swallow_and_a_soda_cap_is_not(page):
    assert requirements.too_big_to_swallow(CAP)
    assert not requirements.too_big_to_swallow(Peg(30, 15))
    bare = requirements.flux_index(plan.MAGNET)
    assert bare > requirements.FLUX_INDEX_LIMIT and f"flux index is {bare:.0f}" in page


def least_in_sight(lights):
    seats = plan.CONFIG.layout.seat_angles
    size = plan.LIGHT_DIAMETER, plan.CARD
    return min(
        requirements.in_sight(at, *size, seat, CAP, WELLS) for at in lights for seat in seats
    )


def test_every_light_is_in_sight_from_both_seats_with_every_well_full(page):
    least = least_in_sight(plan.LIGHTS.values())
    assert least >= requirements.LEAST_IN_SIGHT and f"{least:.0%}" in page


def test_lights_behind_their_pegs_would_fail():
    assert least_in_sight([(x, y + plan.LIGHT_OFFSET) for x, y in WELLS]) < 0.1


def contrast(colour, level, candela=CANDELA):
    (canvas := Canvas(1)).paint([0], colour, level)
    sent = for_pixels(bytes(canvas), plan.CONFIG.look, plan.CONFIG.settings.brightness)
    return requirements.daylight_contrast(sent, candela, plan.LIGHT_DIAMETER, REFLECTANCE)


def test_every_cue_and_glow_stands_clear_in_daylight(page):
    colours = [plan.CONFIG.look.colours[name] for name in plan.BOARD.colours]
    cues = min(
        max(contrast(*holes._shade(Cue(kind, seat), now, colours, 1)) for now in range(0, 2000, 20))
        for kind in CueKind
        for seat in plan.BOARD.seats
    )
    glow = min(contrast(colour, holes._PEG) for colour in colours)
    assert min(cues, glow, contrast(WHITE, holes._MARK)) >= CLEAR
    assert f"{cues:.0%}" in page and f"{glow:.0%}" in page


def test_pixels_under_the_paper_would_fail():
    through_paper = [0.2 * full for full in CANDELA]
    assert contrast(plan.CONFIG.look.colours["blue"], holes._PEG, through_paper) < CLEAR


def test_nothing_that_is_cut_out_meets_anything_else():
    cuts = [sheet.square(at, plan.WELL) for at in WELLS]
    cuts += [sheet.disc(at, plan.LIGHT_DIAMETER / 2) for at in plan.LIGHTS.values()]
    cuts.append(sheet.disc(plan.BUTTON_AT, plan.BUTTON_HOLE / 2))
    assert min(one.distance(other) for one, other in combinations(cuts, 2)) >= 2.9
    assert all(sheet.square((0, 0), *plan.SIZE).contains(cut) for cut in cuts)


def test_the_string_reaches_from_each_light_to_the_next_and_the_jumpers_reach_the_reeds():
    through_the_card = 4 * plan.CARD
    for (pixel, at), (later, to) in pairwise(plan.LIGHTS.items()):
        assert dist(at, to) + through_the_card <= (later - pixel) * plan.STRING_PITCH
    assert max(dist(site.reed, (0, 0)) for site in plan.SITES) + 100 < plan.JUMPER


def strip_of(end):
    """What a breadboard joins: a rail, or half a column."""
    if " " in end:
        return end
    return end[0] if end[0] in "+-" else f"{'lower' if end[0] <= 'e' else 'upper'} {end[1:]}"


def nets(leads):
    """Sets of what is joined: the Pi's pins by name, the chip's by number, and parts' legs."""
    joined = [{strip_of(wiring.chip_hole(pin)), f"chip {pin}"} for pin in range(1, 15)]
    joined += [{f"pi {n}", name} for n, name in enumerate(PI.pins, 1)]
    for lead in leads:
        start, end = strip_of(lead.start), strip_of(lead.end)
        legs = [{start, f"{lead.part} 1"}, {end, f"{lead.part} 2"}]
        joined += legs if lead.part else [{start, end}]
    merged = []
    for one in joined:
        touching = [net for net in merged if net & one]
        merged = [net for net in merged if not net & one] + [one.union(*touching)]
    inner = ("pi ", "lower", "upper", "+", "-")
    named = (frozenset(name for name in net if not name.startswith(inner)) for net in merged)
    return {net for net in named if len(net) > 1}


def wanted():
    hardware, names = plan.CONFIG.hardware, plan.BOARD.names
    pins = [hardware.sensors.pins[reed].number for reed in plan.CONFIG.wiring.reeds]
    ground = ["GND", "chip 1", "chip 7", "string ground", "piezo 2", "button 2"]
    found = [
        ["5V", "chip 14", "string 5 V"],
        ground + [f"{name} 2" for name in names],
        [f"GPIO{hardware.strip.pin}", "chip 2"],
        ["chip 3", "330 Ω 1"],
        ["330 Ω 2", "string data"],
        [f"GPIO{hardware.buzzer_pin}", "1 kΩ 1"],
        ["1 kΩ 2", "piezo 1"],
        [f"GPIO{hardware.dome_pin}", "button 1"],
        *([f"GPIO{pin}", f"{name} 1"] for name, pin in zip(names, pins, strict=True)),
    ]
    return set(map(frozenset, found))


def test_the_leads_in_the_pictures_make_the_circuit_that_the_controller_expects():
    leads = wiring.leads()
    assert nets(leads) == wanted()
    ends = [end for lead in leads for end in (lead.start, lead.end)]
    ends += map(wiring.chip_hole, range(1, 15))
    assert len(set(ends)) == len(ends)


def test_a_lead_one_column_out_would_fail():
    leads = [replace(one, start="e17") if one.start == "e16" else one for one in wiring.leads()]
    assert nets(leads) != wanted()


def test_the_order_is_under_25_dollars_and_says_how_each_price_is_known(out, page):
    with (out / "starter/bom.csv").open(encoding="utf-8") as file:
        *lines, total = csv.DictReader(file)
    assert sum(float(line["USD"]) for line in lines) == float(total["USD"]) == bom.total() < 25
    assert all(line["Price is"] in ("sourced", "estimated") for line in lines)
    assert all(int(line["Buy"]) >= int(line["Needed"]) for line in lines)
    assert f"US${bom.total():.2f}" in page and f"current_ma = {plan.CURRENT_MA}" in page
