from dataclasses import replace
from random import Random

import pytest

from tests.pico import old_firmware
from tests.pico.link import Link
from tests.tables import CLASSIC
from trouble_pi.common.workers import Inline
from trouble_pi.devices import open_devices
from trouble_pi.devices.pico.driver import PicoDriver, ReportFollower
from trouble_pi.devices.pico.ports import SerialPorts
from trouble_pi.devices.pico.protocol import ContactReport


def shade(level):
    return bytes([level]) * 291


def losing(prefix, count=1):
    """Noise that loses the next few lines of one kind."""
    left = [prefix] * count
    return lambda data: b"" if left and data.startswith(prefix) and left.pop() else data


def looked_afresh(link):
    return link.seen[-2] is None and link.seen[-1][1:] == link.truth and not link.driver.problem


def test_a_tap_between_two_polls_arrives_with_its_own_times(link):
    began = link.wait(500).now
    link.tap(15, host=False).wait(10)
    assert [reading.dome for reading in link.seen] == [True, False]
    assert [reading.at - began for reading in link.seen] == pytest.approx([6, 21], abs=5)


def test_no_tap_is_missed_while_dimmed(link):
    for _ in range(20):
        link.tap(11, dimmed=True)
    assert [reading.dome for reading in link.wait(60).seen] == [True, False] * 20


@pytest.mark.parametrize("lost", [1, 2, 20])
def test_lost_changes_are_sent_again(link, lost):
    link.usb.noise_out = losing(b"change", lost)
    for _ in range((lost + 1) // 2):
        link.tap(10)
    seen = link.wait(300).seen
    assert [reading.dome for reading in seen] == [True, False] * ((lost + 1) // 2)
    assert seen[-1].at - seen[-2].at == pytest.approx(10, abs=4)


def test_losing_more_changes_than_the_pico_keeps_is_a_gap(link):
    link.usb.noise_out = lambda data: b""
    for _ in range(40):
        link.tap(6)
    link.usb.noise_out = bytes
    assert looked_afresh(link.wait(1000))


def test_sequence_numbers_wrap(link):
    link.pico._loop._sequence = 0xFFFD
    link.wait(1000).seen.clear()
    link.usb.noise_out = losing(b"change 65535")
    link.tap(10).tap(10).tap(10).wait(200)
    assert [reading.dome for reading in link.seen] == [True, False] * 3


@pytest.mark.parametrize(("way", "verb"), [("noise_in", b"frame"), ("noise_out", b"ack")])
def test_a_lost_frame_or_acknowledgement_heals(link, way, verb):
    setattr(link.usb, way, losing(verb))
    assert link.show(shade(9)).wait(100).chain.colours == shade(9)
    assert link.show(shade(8)).wait(20).chain.colours == shade(8)
    assert link.seen == []


def test_a_frame_cut_short_hides_no_tap(link):
    link.usb.noise_in = lambda data: data[:200]
    link.show(shade(9)).tap(25)
    assert [reading.dome for reading in link.seen] == [True, False]


def test_a_pico_that_stops_reading_is_not_sent_more_than_its_buffer_holds(link):
    for level in range(58):
        link.show(shade(level)).wait(10, board=False)
    assert 400 < link.usb.fullest <= 512
    assert link.wait(100).chain.colours == shade(57)


def test_a_pause_in_the_picos_scanning_is_a_gap(link):
    assert looked_afresh(link.tap(100, board=False).wait(100))


def test_the_reading_after_a_pause_is_not_the_one_from_before_it(link):
    link.tabletop.lift(44)
    assert looked_afresh(link.wait(700, board=False).wait(100))
    assert len(link.seen) == 2


def test_a_host_that_was_held_up_for_seconds_looks_afresh(link):
    link.wait(2500, host=False).tabletop.lift(44)
    assert looked_afresh(link.wait(100))


def test_a_reset_is_a_gap_and_the_frame_comes_back(link):
    link.show(shade(5)).wait(20).pico.reset()
    link.tabletop.lift(44)
    assert looked_afresh(link.wait(1200))
    assert link.chain.colours == shade(5)


def test_a_stalled_write_is_survived(link):
    link.usb.stalled = True
    assert "cable" in str(link.show(shade(5)).wait(20).driver.problem)
    link.usb.stalled = False
    assert looked_afresh(link.wait(1200))


def test_a_configured_port_is_followed_to_its_new_name():
    link = Link()
    first = link.usb.name
    link.driver = PicoDriver(replace(CLASSIC.hardware, port=first), 1500, link.usb, Inline())
    link.connect().rig.plug(False)
    assert "Plug the Pico in" in str(link.wait(1500).driver.problem)
    link.rig.plug(True)
    assert looked_afresh(link.wait(1200))
    assert link.usb.name != first


def test_another_pico_is_passed_over():
    link, other = Link(), Link()
    other.pico.files = {}
    other.pico.reset()

    class Both:
        def picos(self):
            return other.usb.picos() | link.usb.picos()

        def open(self, name):
            return (link if name == link.usb.name else other).usb.open(name)

    link.driver = PicoDriver(CLASSIC.hardware, 1500, Both(), Inline())
    assert looked_afresh(link.wait(3000))


def test_a_pico_without_firmware_says_to_flash():
    link = Link()
    link.pico.files = {}
    link.pico.reset()
    assert "trouble-pi flash" in str(link.wait(1700).driver.problem)


def test_old_firmware_says_to_flash_again_and_plays_once_that_is_done():
    link = Link()
    new, link.pico.files = link.pico.files, old_firmware.FILES
    link.pico.reset()
    for ms in (100, 3000):
        assert "another release of this program. Flash the Pico again" in str(
            link.wait(ms).driver.problem
        )
    assert link.seen == [None]
    link.pico.files = new
    link.pico.reset()
    assert looked_afresh(link.wait(1200))


@pytest.mark.parametrize("linked", [False, True])
def test_a_stray_ctrl_c_is_survived(linked):
    link = Link().connect() if linked else Link()
    link.usb.to_pico += b"\x03"
    link.wait(1500).seen.clear()
    assert [reading.dome for reading in link.tap(30).seen] == [True, False]


def test_the_pico_build_opens_even_with_no_pico(monkeypatch):
    monkeypatch.setattr(SerialPorts, "picos", lambda _: {})
    devices = open_devices(replace(CLASSIC.hardware, build="pico"), 1500)
    assert devices.sensors.read(0) == []
    devices.close()


def test_sixty_frames_a_second_all_reach_the_pixels(link):
    shown = set()
    for level in range(60):
        shown.add(link.show(shade(level)).wait(16).chain.colours)
    assert shown == set(map(shade, range(60)))


def test_a_lift_is_drawn_within_20_ms_and_a_move_counts_within_150(pico):
    random, sim = Random(0), pico.sim
    for _ in range(12):
        pico(f"position red=T1 blue=T9; dice 3; pop; wait {random.randrange(400, 500)}")
        before, began = sim.view, sim.now
        pico("lift T1")
        sim.wait_until(lambda: sim.view is not before, 20)  # noqa: B023
        frame = sim.controller.frame.pixels
        sim.wait_until(lambda: sim.electronics.pixels == frame, 20)  # noqa: B023
        assert sim.now - began < 20
        pico("wait 300; place T4; wait 150; expect pegs red T4")


def test_the_power_cut_takes_the_pico_too_and_the_cable_stays_out(pico):
    pico("unplug; power off; power on; wait 1500")
    assert "No Pico" in pico.state["warning"]
    pico("plug; wait 1500")
    assert pico.state["warning"] is None
    pico("power off; wait 3000")
    assert not any(pico.sim.electronics.pixels)


def test_a_tone_goes_out_with_its_own_frame_and_not_the_next(link):
    link.show(shade(1)).wait(100).show(shade(2), 440).wait(4, host=False)
    assert (link.chain.colours, link.electronics.tone) == (shade(2), 440)


def test_changes_do_not_fall_behind_when_the_picos_crystal_is_slow():
    def report(verb, sequence, ms):
        return [verb, str(sequence), str(int(ms * 0.9999)), "0" * 18]

    reports = ReportFollower(0, None, ContactReport(0, 0, 0, False), CLASSIC.hardware.pico)
    hour = 3_600_000
    for now in range(1000, hour, 1000):
        reports.take(now, [report("state", 0, now)])
    (change,) = reports.take(hour, [report("change", 1, hour)])
    assert change.at == pytest.approx(hour, abs=2)


@pytest.mark.parametrize("lost", [b"fill", b"frame"])
def test_a_long_frame_that_loses_a_line_is_never_shown_torn(lost):
    link = Link(more="pixels.count = 400").connect()
    shown, receive = [], link.chain.receive
    link.chain.receive = lambda wire: (shown.append(set(wire)), receive(wire))
    link.show(b"\1" * 1200).wait(100)
    link.usb.noise_in = losing(lost)
    link.show(b"\2" * 1200).wait(300)
    assert shown[-1] == {2} and all(len(levels) == 1 for levels in shown)
