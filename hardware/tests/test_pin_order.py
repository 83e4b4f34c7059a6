"""Pads against each part's own drawing. docs/checked.md says where each one came from.

Places are in millimetres, looking at the top of the part with y upwards.
"""

import numpy as np
import pytest


def header(pins):
    return [(2.54 * (n % 2), -2.54 * (n // 2)) for n in range(pins)]


def dual_in_line(pins, width):
    return [(width * (n >= pins / 2), -2.54 * min(n, pins - 1 - n)) for n in range(pins)]


DRAWINGS = {
    "WS2812B": [(-2.45, 1.65), (-2.45, -1.65), (2.45, -1.65), (2.45, 1.65)],
    "74AHCT125": dual_in_line(14, 7.62),
    "16-way header": header(16),
    "Pico sockets": dual_in_line(40, 17.78),
    "Dome header": [(2.5 * n, 0) for n in range(6)],
    "9 x 10k": [(2.54 * n, 0) for n in range(10)],
}


def misfit(fitted, drawing):
    """The worst gap between a lead and its pad, once the part is turned to fit. It cannot flip."""
    pads = np.array(
        [complex(-pad.at[0] if fitted.under else pad.at[0], pad.at[1]) for pad in fitted.pads]
    )
    leads = np.array([complex(x, y) for x, y in drawing])
    pads, leads = pads - pads.mean(), leads - leads.mean()
    turn = np.exp(1j * np.angle(np.vdot(leads, pads)))
    return np.abs(leads * turn - pads).max()


def test_every_footprint_of_more_than_two_pads_takes_its_part_pin_for_pin(design):
    for ref, fitted in design.board.parts.items():
        if len(fitted.pads) > 2 and fitted.value != "Pi socket":
            assert misfit(fitted, DRAWINGS[fitted.value]) < 0.2, ref


@pytest.mark.parametrize("ref", ["U1", "J1", "J6"])
def test_a_mirrored_footprint_would_be_caught(hub, ref):
    part = hub.board.parts[ref]
    assert misfit(part, [(-x, y) for x, y in DRAWINGS[part.value]]) > 1


def test_the_hubs_socket_is_over_the_pis_header_with_pin_1_at_the_cards_end(hub):
    socket = hub.board.parts["J5"]
    wanted = [(8.37 + 2.54 * (n // 2), 51.23 + 2.54 * (n % 2)) for n in range(40)]
    assert socket.under and np.allclose([pad.at for pad in socket.pads], wanted, atol=0.01)


def test_the_picos_pins_run_in_order_with_a_ground_every_fifth(hub):
    pins = {int(pin.number): pin.name for pin in hub.schematic.parts["J6"].pins}
    names = [pins[n] for n in range(1, 41)]
    assert [n for n in sorted(pins) if pins[n].endswith("GND")] == list(range(3, 39, 5))
    assert [n for n in names if n.startswith("GP")] == [f"GP{n}" for n in (*range(23), 26, 27, 28)]
    assert [pins[n] for n in (36, 39, 40)] == ["3V3", "VSYS", "VBUS"]
