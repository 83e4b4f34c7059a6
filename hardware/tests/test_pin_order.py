"""Pads against each part's own drawing. docs/build-checks.md says where each one came from.

Places are in millimetres, looking at the top of the part with y upwards.
"""

import numpy as np
import pytest
from kit.circuits import parts

# fmt: off
DRAWINGS = {
    parts.PIXEL: [("VDD", -2.45, 1.65), ("DOUT", -2.45, -1.65),
                  ("VSS", 2.45, -1.65), ("DIN", 2.45, 1.65)],
    parts.DIODE: [("K", -1.65, 0), ("A", 1.65, 0)],
    parts.LAMP: [("K", -0.9, 0), ("A", 0.9, 0)],
    parts.TRANSISTOR: [("B", -0.95, -1), ("E", 0.95, -1), ("C", 0, 1)],
    parts.MOSFET: [("G", -2.29, -4.2), ("D", 0, 2.1), ("S", 2.29, -4.2)],
    parts.SHIFTER: [
        *((pin, -2.5, 3.81 - 1.27 * n)
          for n, pin in enumerate(["1OE", "1A", "1Y", "2OE", "2A", "2Y", "GND"])),
        *((pin, 2.5, -3.81 + 1.27 * n)
          for n, pin in enumerate(["3Y", "3A", "3OE", "4Y", "4A", "4OE", "VCC"]))],
    parts.BULK: [("+", 0, 0), ("-", 5, 0)],
    parts.TERMINAL: [("+", 0, 0), ("-", 5.08, 0)],
    parts.BUZZER: [("1", 0, 0), ("2", 5, 0)],
    parts.REED: [("1", -7.05, 0), ("2", 7.05, 0)],
    parts.SWITCH: [("1", 0, 0), ("1", 6.5, 0), ("2", 0, -4.5), ("2", 6.5, -4.5)],
    **{kind: [(pin, 2.54 * (n % 2), -2.54 * (n // 2)) for n, pin in enumerate(kind.pins)]
       for kind in (parts.PI, parts.RIBBON)},
    parts.PICO: [(pin, 17.78 * (n >= 20), -2.54 * min(n, 39 - n))
                 for n, pin in enumerate(parts.PICO.pins)],
}
# fmt: on
UNPOLARISED = (
    parts.DECOUPLER,
    parts.R_330,
    parts.R_1K,
    parts.R_10K,
    parts.MAIN_FUSE,
    parts.BRANCH_FUSE,
)


def misfit(fitted, drawing):
    """The worst gap between a lead and its pad, once the part is turned to fit. It cannot flip."""
    pads = np.array(
        [complex(-pad.at[0] if fitted.under else pad.at[0], pad.at[1]) for pad in fitted.pads]
    )
    leads = np.array([complex(x, y) for _, x, y in drawing])
    pads, leads = pads - pads.mean(), leads - leads.mean()
    turn = np.exp(1j * np.angle(np.vdot(leads, pads)))
    return np.abs(leads * turn - pads).max()


def test_every_footprint_takes_its_part_pin_for_pin(board):
    kinds = {kind.name: kind for kind in (*DRAWINGS, *UNPOLARISED)}
    for ref, fitted in board.parts.items():
        kind = kinds[fitted.value]
        if kind not in UNPOLARISED:
            names = [kind.pins[int(pad.number) - 1] for pad in fitted.pads]
            assert names == [name for name, _, _ in DRAWINGS[kind]], ref
            assert misfit(fitted, DRAWINGS[kind]) < 0.2, ref


@pytest.mark.parametrize(
    ("ref", "kind"),
    [("LED1", parts.PIXEL), ("Q1", parts.MOSFET), ("J5", parts.PI), ("J6", parts.PICO)],
)
def test_a_mirrored_footprint_would_be_caught(hub, ref, kind):
    mirrored = [(name, -x, y) for name, x, y in DRAWINGS[kind]]
    assert misfit(hub.parts[ref], mirrored) > 1


def test_the_picos_pins_run_in_order_with_a_ground_every_fifth():
    grounds = [n for n, pin in enumerate(parts.PICO.pins, start=1) if pin.endswith("GND")]
    assert grounds == list(range(3, 39, 5))
    gpios = [pin for pin in parts.PICO.pins if pin.startswith("GP")]
    assert gpios == [f"GP{n}" for n in (*range(23), 26, 27, 28)]
    assert [parts.PICO.pad(pin) for pin in ("3V3", "VSYS", "VBUS")] == [["36"], ["39"], ["40"]]
