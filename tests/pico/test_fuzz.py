"""Noise in both directions gives no crash and no false peg."""

from random import Random

import pytest

from tests.pico.link import Link
from tests.pico.noise import garbling, odd_lines
from trouble_pi.show import milliamps


def fidget(link, random, times):
    """Returns every state that the contacts were truly in, in order, at a hand's pace."""
    truths = [link.truth]
    for _ in range(times):
        if (hole := random.randrange(70)) >= 60:
            link.tabletop.press(not link.tabletop.pressed)
        elif hole in link.tabletop.pegs:
            link.tabletop.lift(hole)
        else:
            link.tabletop.place(hole, 0)
        truths.append(link.truth)
        link.show(random.randbytes(291), random.choice([0, 440])).wait(random.randrange(60, 100))
        assert milliamps(link.chain.colours) <= 1500
    return truths


def check(link, truths):
    """Readings follow the truth in order, and skip nothing without first reporting trouble."""
    # The same state can come twice, so after a gap there may be several places to be.
    places, gap = {0}, False
    for reading in link.seen:
        if reading is not None:
            onward = range(min(places), len(truths)) if gap else {at + 1 for at in places}
            places = {at for at in onward if truths[at : at + 1] == [reading[1:]]}
            assert places
        gap = reading is None
    assert len(truths) - 1 in places
    assert link.driver.problem is None


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("chance", [0.05, 0.4])
@pytest.mark.parametrize("ways", ["noise_in", "noise_out", "noise_in noise_out"])
def test_garbled_lines_never_make_or_hide_a_peg(ways, chance, seed):
    link, random = Link().connect(), Random(seed)
    for way in ways.split():
        setattr(link.usb, way, garbling(random, chance))
    truths = fidget(link, random, 70)
    link.usb.noise_in = link.usb.noise_out = bytes
    frame = bytes(random.choices(range(30), k=291))
    check(link.show(frame).wait(3500), truths)
    assert link.chain.colours == frame


@pytest.mark.parametrize("seed", range(4))
def test_nonsense_with_sound_checksums_makes_no_peg_and_no_crash(seed):
    link, random = Link().connect(), Random(seed)
    nonsense = odd_lines(random, 100_000)
    link.usb.noise_in = link.usb.noise_out = lambda data: next(nonsense) + data
    truths = fidget(link, random, 80)
    link.usb.noise_in = link.usb.noise_out = bytes
    check(link.wait(3500), truths)


def test_a_game_is_played_through_noise(pico):
    usb = pico.sim.rig.pico.usb
    usb.noise_in = usb.noise_out = garbling(Random(5), 0.02)
    pico("position red=RF4,RF3,T20,T18 blue=BF4,BF3,T2,T0")("play")
    assert pico.state["faulty"] == []
