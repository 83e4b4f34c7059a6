"""Follows the copper of five boards and four ribbons, and compares it with the layout."""

from collections import defaultdict
from dataclasses import dataclass
from math import dist

import pytest
from kit import layout, plan
from kit.circuits import parts
from scipy.cluster.hierarchy import DisjointSet

KINDS = {kind.name: kind for kind in vars(parts).values() if isinstance(kind, parts.Kind)}
CONTROLLERS = {
    "Pi": (
        *("J5", "GPIO", layout.ROW_PINS, layout.COLUMN_PINS),
        *(layout.DOME_PIN, layout.PIXEL_PIN, layout.BUZZER_PIN),
    ),
    "Pico": (
        *("J6", "GP", layout.PICO_ROW_PINS, layout.PICO_COLUMN_PINS),
        *(layout.PICO_DOME_PIN, layout.PICO_PIXEL_PIN, layout.PICO_BUZZER_PIN),
    ),
}


@dataclass(frozen=True)
class Pin:
    board: int | str
    ref: str
    name: str


class Kit:
    def __init__(self, hub, quadrant, ribbon=lambda pin: pin):
        self.boards = {"hub": hub, **dict.fromkeys(plan.SEATS, quadrant)}
        self.joined = DisjointSet()
        for key, board in self.boards.items():
            for ref, fitted in board.parts.items():
                for pad in fitted.pads:
                    pin = Pin(key, ref, KINDS[fitted.value].pins[int(pad.number) - 1])
                    self.joined.add(pin)
                    self.joined.add((key, board.island(pad)))
                    self.joined.merge(pin, (key, board.island(pad)))
        for seat in plan.SEATS:
            for n in range(1, 17):
                near, far = hub.parts[f"J{seat + 1}"].pad(n), quadrant.parts["J1"].pad(ribbon(n))
                self.joined.merge(("hub", hub.island(near)), (seat, quadrant.island(far)))

    def kind(self, pin):
        return KINDS[self.boards[pin.board].parts[pin.ref].value]

    def place(self, pin):
        turn = plan.HUB_TURN if pin.board == "hub" else plan.quadrant_turn(pin.board)
        return plan.turned(self.boards[pin.board].parts[pin.ref].at, turn)

    def on(self, pin, kind=None):
        others = (p for p in self.joined.subset(pin) if isinstance(p, Pin) and p != pin)
        return [p for p in others if kind in (None, self.kind(p))]

    def same(self, a, b):
        return self.joined.connected(a, b)

    def across(self, pin):
        (name,) = set(self.kind(pin).pins) - {pin.name}
        return Pin(pin.board, pin.ref, name)

    def through(self, pin, kind):
        (entry,) = self.on(pin, kind)
        return self.across(entry)


def hub_pin(ref, name):
    return Pin("hub", ref, name)


SUPPLY, GROUND = hub_pin("Q1", "S"), hub_pin("J7", "-")


@pytest.fixture(scope="module")
def kit(hub, quadrant):
    return Kit(hub, quadrant)


@pytest.fixture(params=CONTROLLERS)
def pins(request):
    ref, prefix, rows, columns, dome, pixel, buzzer = CONTROLLERS[request.param]
    named = {"rows": rows, "columns": columns, "dome": [dome], "pixel": [pixel], "buzzer": [buzzer]}
    found = {job: [hub_pin(ref, f"{prefix}{n}") for n in numbers] for job, numbers in named.items()}
    return found | {"power": [hub_pin(ref, "3V3"), hub_pin(ref, "GND")]}


def test_each_row_and_column_meet_at_the_reed_of_the_layouts_hole(kit, pins):
    found = defaultdict(list)
    for row, row_pin in enumerate(pins["rows"]):
        for cathode in kit.on(row_pin, parts.DIODE):
            assert cathode.name == "K"
            reed = kit.through(kit.across(cathode), parts.REED)
            (column,) = (n for n, pin in enumerate(pins["columns"]) if kit.same(pin, reed))
            nearest = min(layout.HOLES, key=lambda hole: dist((hole.x, hole.y), kit.place(reed)))
            found[row, column].append(nearest.name)
    assert found == {(hole.row, hole.column): [hole.name] for hole in layout.HOLES}


def test_the_pixel_chain_runs_in_the_layouts_order(kit, pins):
    (gate,) = kit.on(*pins["pixel"], parts.SHIFTER)
    assert gate.name == "1A"
    assert kit.same(hub_pin("U1", "1OE"), GROUND)
    assert kit.same(hub_pin("U1", "VCC"), SUPPLY)
    data, order = kit.through(hub_pin("U1", "1Y"), parts.R_330), []
    while following := kit.on(data, parts.PIXEL):
        (pixel,) = following
        assert pixel.name == "DIN"
        lit = min((*layout.HOLES, *layout.DOME), key=lambda p: dist((p.x, p.y), kit.place(pixel)))
        order.append(lit.pixel)
        data = Pin(pixel.board, pixel.ref, "DOUT")
    assert order == list(range(layout.PIXEL_COUNT))


def test_columns_and_the_dome_are_pulled_up_to_the_controllers_own_supply(kit, pins):
    for pin in (*pins["columns"], *pins["dome"]):
        assert kit.same(kit.through(pin, parts.R_10K), pins["power"][0])


def test_each_dome_switch_grounds_the_dome_pin(kit, pins):
    switches = kit.on(*pins["dome"], parts.SWITCH)
    assert [kit.same(kit.across(switch), GROUND) for switch in switches] == [True] * 4


def test_the_buzzer_pin_drives_the_piezo_through_the_transistor(kit, pins):
    assert kit.same(kit.through(*pins["buzzer"], parts.R_1K), hub_pin("Q2", "B"))
    assert kit.same(hub_pin("Q2", "E"), GROUND)
    for kind in (parts.BUZZER, parts.R_1K):
        assert kit.same(kit.through(hub_pin("Q2", "C"), kind), SUPPLY)


def test_every_other_controller_pin_is_left_alone_and_so_no_supplies_meet(kit, pins):
    used = [pin for group in pins.values() for pin in group]
    every = [hub_pin(used[0].ref, name) for name in kit.kind(used[0]).pins]
    assert {pin for pin in every if kit.on(pin)} == set(used)
    assert len({kit.joined[pin] for pin in (*used, SUPPLY)}) == len(used) + 1
    assert kit.same(pins["power"][1], GROUND)


def test_a_pi_and_a_pico_cannot_both_be_plugged_in(hub):
    header, pico = hub.parts["J5"], hub.parts["J6"]
    assert header.under == pico.under
    assert all(pico.body.contains(pad.outline) for pad in header.pads)
    assert not any(header.body.intersects(pad.outline.buffer(0.5)) for pad in pico.pads)


def test_power_passes_the_fuse_and_then_the_reverse_protection(kit):
    (fuse,) = kit.on(hub_pin("J7", "+"))
    assert kit.kind(fuse) is parts.MAIN_FUSE
    assert kit.on(kit.across(fuse)) == [hub_pin("Q1", "D")]
    assert kit.same(kit.through(hub_pin("Q1", "G"), parts.R_10K), GROUND)
    assert kit.same(hub_pin("C39", "+"), SUPPLY)
    assert kit.same(hub_pin("C39", "-"), GROUND)
    assert kit.same(kit.through(hub_pin("D1", "A"), parts.R_330), SUPPLY)
    assert kit.same(hub_pin("D1", "K"), GROUND)


@pytest.mark.parametrize("ribbon", [lambda n: n, lambda n: 17 - n], ids=["straight", "reversed"])
def test_every_pixel_has_power_the_right_way_round_and_a_capacitor(hub, quadrant, ribbon):
    kit = Kit(hub, quadrant, ribbon)
    grounded = kit.on(GROUND, parts.PIXEL)
    assert [pin.name for pin in grounded] == ["VSS"] * layout.PIXEL_COUNT
    for pin in grounded:
        vdd = Pin(pin.board, pin.ref, "VDD")
        assert kit.same(vdd if pin.board == "hub" else kit.through(vdd, parts.BRANCH_FUSE), SUPPLY)
        near = [c for c in kit.on(vdd, parts.DECOUPLER) if dist(kit.place(c), kit.place(vdd)) < 4]
        assert any(kit.same(kit.across(capacitor), GROUND) for capacitor in near)
