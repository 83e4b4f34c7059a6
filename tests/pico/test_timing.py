"""The pixels' timing, and the MicroPython that can keep it."""

import pytest

from tests.pico.link import Link
from tests.pico.noise import sealed
from tests.tables import configured
from trouble_pi.common.errors import Problem
from trouble_pi.devices.pico.simulated import Machine

SHORTER = "pixels.timing_ns = [300, 950, 700, 550]"


@pytest.mark.parametrize(
    ("settings", "timing"), [("", (350, 900, 800, 450)), (SHORTER, (300, 950, 700, 550))]
)
def test_the_pixels_are_written_with_the_configured_timing(monkeypatch, settings, timing):
    used = set()
    monkeypatch.setattr(Machine, "_bitstream", lambda _, pin, kind, ns, data: used.add(ns))
    Link(more=settings).connect()
    assert used == {timing}


@pytest.mark.parametrize(
    ("value", "cure"),
    [
        ("[350, 900, 800]", "four whole numbers"),
        ("[0.35, 0.9, 0.8, 0.45]", "four whole numbers"),
        ("350", "four whole numbers"),
        ("[800, 450, 350, 900]", "a 1 must be the longer"),
    ],
)
def test_a_timing_that_cannot_work_is_refused(value, cure):
    with pytest.raises(Problem, match=cure):
        configured(f"pixels.timing_ns = {value}")


def test_a_timing_that_was_changed_and_not_flashed_says_to_flash():
    link = Link(more=SHORTER)
    link.pico.files = Link().pico.files
    link.pico.reset()
    assert "[350, 900, 800, 450]" in str(link.wait(100).driver.problem)
    assert "trouble-pi flash" in str(link.driver.problem)


@pytest.mark.parametrize(
    ("chip", "minor", "plays"), [("RP2350", 24, False), ("RP2350", 25, True), ("RP2040", 24, True)]
)
def test_only_a_pico_2_needs_micropython_1_25(chip, minor, plays):
    link = Link()
    vars(link.usb.implementation).update(_machine=f"Pico with {chip}", version=(1, minor, 0, ""))
    problem = link.wait(100).driver.problem
    assert (
        problem is None if plays else "Pico 2 has MicroPython 1.24, and needs 1.25" in str(problem)
    )


@pytest.mark.parametrize("instead", [b"", sealed(b"about rp2350 1 x"), sealed(b"about")])
def test_a_pico_is_not_trusted_until_it_has_said_what_it_runs(instead):
    link = Link()
    link.usb.noise_out = lambda data: instead if data.startswith(b"about") else data
    assert link.wait(600).seen == []
    link.usb.noise_out = bytes
    assert [reading[1:] for reading in link.wait(300).seen] == [link.truth]
