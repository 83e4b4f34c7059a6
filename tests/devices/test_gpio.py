import math
from concurrent.futures import Executor
from contextlib import closing
from random import Random
from types import SimpleNamespace

import pytest

from tests.tables import CLASSIC, configured
from trouble_pi.common.workers import Inline
from trouble_pi.devices import Reading, Wiring
from trouble_pi.devices.gpio.header import PwmBuzzer
from trouble_pi.devices.gpio.simulated import _ActiveLowPin, loader
from trouble_pi.devices.pixels.simulated import Chain
from trouble_pi.devices.pixels.strip import PixelProblem, StripPixels, open_strip
from trouble_pi.sim.rigs import GpioRig
from trouble_pi.sim.tabletop import Electronics

OFFSETS = [0.7 * step for step in range(18)]
MOVE = "position red=T1,T10 blue=T20;dice 4;pop;wait 900;"


def ms_until(table, done):
    began = table.sim.now
    while not done():
        table.sim.wait(0.5)
        assert table.sim.now - began < 1000
    return table.sim.now - began


@pytest.mark.parametrize("offset", OFFSETS)
def test_a_lifted_peg_changes_the_pixels_within_20_ms(gpio, offset):
    gpio(f"bounce 3;{MOVE}wait {offset};lift T10")
    assert ms_until(gpio, lambda: not any(gpio.sim.electronics.pixels[3 * 5 : 3 * 6])) <= 20


@pytest.mark.parametrize("hole", ["T1", "T20", "BH1"])
def test_lifting_any_peg_shows_even_when_there_is_only_one_move(make_table, hole):
    lines = "position red=T1 blue=T20;dice 4;pop;wait 900;{};wait 20"
    still, lifted = (make_table("gpio")(lines.format(act)) for act in ("", f"lift {hole}"))
    before, after = (sum(table.state["pixels"][hole]) for table in (still, lifted))
    assert max(before, after) > 1.8 * min(before, after)


@pytest.mark.parametrize("offset", OFFSETS)
def test_a_press_changes_the_pixels_within_20_ms(gpio, offset):
    gpio(f"bounce 3;position red= blue=;wait {offset};press")
    assert ms_until(gpio, lambda: all(gpio.sim.electronics.pixels[3 * 60 : 3 * 85 : 3])) <= 20


@pytest.mark.parametrize("offset", OFFSETS)
def test_a_finished_move_counts_within_150_ms(gpio, offset):
    gpio(f"bounce 3;{MOVE}lift T1;wait {300 + offset};place T5")
    assert 100 <= ms_until(gpio, lambda: gpio.view.phase == "pop") <= 150


def test_the_die_tumbles_at_60_frames_a_second(gpio):
    chain = gpio("position red= blue=;press;wait 50;release;wait 30").sim.electronics.chain
    frames, writes = set(), chain.writes
    for _ in range(600):
        frames.add(gpio("wait 1").sim.electronics.pixels)
    assert chain.writes - writes == 36 <= len(frames)


@pytest.mark.parametrize("bounce", [3, 12, 35])
def test_a_bouncing_dome_is_one_press(gpio, bounce):
    gpio(f"bounce {bounce};pop;wait 2000;expect phase roll-off;expect die none")


@pytest.fixture
def bare():
    """The sensors and the tabletop, with no controller."""
    seen = Electronics(CLASSIC)
    with closing(GpioRig(seen, CLASSIC).power_on()) as devices:
        yield devices.sensors, seen.tabletop


@pytest.mark.parametrize("offset", OFFSETS)
@pytest.mark.parametrize("contact", ["dome", "reed"])
def test_a_contact_that_closes_for_under_the_debounce_is_never_reported(bare, contact, offset):
    sensors, tabletop = bare
    close = tabletop.press if contact == "dome" else lambda shut: tabletop.stick(5, shut)

    def readings(ms):
        found = []
        for _ in range(int(ms * 10)):
            tabletop.now += 0.1
            found += sensors.read(tabletop.now)
        return found

    assert len(readings(20 + offset)) == 1
    close(True)
    glitch = readings(2.5)
    close(False)
    assert glitch + readings(30) == []
    close(True)
    (reading,) = readings(30)
    assert (reading.dome, reading.closed.bit_count()) == (
        (True, 16) if contact == "dome" else (False, 17)
    )


def test_an_empty_board_reads_as_empty_with_the_dome_up(bare):
    sensors, tabletop = bare
    tabletop.arrange({})
    assert sensors.read(0) == (Reading(0, 0, False),)


@pytest.mark.parametrize(("settle_us", "ghosts"), [(30, False), (0, True)])
def test_without_time_for_the_columns_to_rise_the_last_row_ghosts(make_table, settle_us, ghosts):
    table = make_table("gpio", configured(f"pins.settle_us = {settle_us}"))
    assert (table.view.full != table.sim.tabletop.steady) == ghosts


def test_any_crowd_of_pegs_is_read_exactly(gpio):
    random = Random(1)
    for count in range(0, 61, 4):
        gpio.sim.tabletop.arrange(dict.fromkeys(random.sample(range(60), count), 0))
        assert gpio("wait 1100").view.full == gpio.sim.tabletop.steady


@pytest.mark.parametrize("library", ["neopixel", "neopixel_spi"])
@pytest.mark.parametrize("order", ["GRB", "RGB", "BGR", "GRBW", "RGBW"])
def test_what_either_library_writes_decodes_to_the_frame(make_table, library, order):
    table = make_table(
        "gpio", configured(f"pixels.library = '{library}'; pixels.order = '{order}'")
    )
    table(MOVE + "place T3 red;wait 700")
    assert any(table.sim.controller.frame.pixels)
    assert table.sim.electronics.pixels == table.sim.controller.frame.pixels


def test_the_wire_carries_the_configured_order():
    chain = Chain(97, "RGB")
    pixels = StripPixels(
        open_strip(CLASSIC.hardware.strip, "neopixel", loader(chain.receive)), Inline()
    )
    pixels.show(0, bytes([10, 20, 30] * 97))
    assert chain.colours[:3] == bytes([20, 10, 30])


def test_a_board_wired_any_other_way_plays_the_same(make_table):
    random = Random(2)
    wiring = Wiring(tuple(random.sample(range(64), 60)), tuple(random.sample(range(97), 97)), 97)
    matrix = CLASSIC.hardware.sensors
    swapped = configured(f"pins.rows = {[*matrix.columns]}; pins.columns = {[*matrix.rows]}")
    ours, theirs = make_table("gpio"), make_table("gpio", swapped.wired(wiring, "GRB"))
    assert ours(MOVE + "move T1 T5").state == theirs(MOVE + "move T1 T5").state
    assert ours.sim.electronics.chain.colours != theirs.sim.electronics.chain.colours


def test_closing_turns_the_lights_and_buzzer_off():
    seen = Electronics(CLASSIC)
    devices = GpioRig(seen, CLASSIC).power_on()
    devices.output(0, b"\1" * 291, 440)
    assert seen.tone and all(seen.pixels)
    devices.close()
    assert not seen.tone and not any(seen.pixels)


class Strip(list):
    def __init__(self, fails_from):
        super().__init__([None] * 97)
        self.shown, self._fails_from = [], fails_from

    def show(self):
        self.shown.append(self[0])
        if len(self.shown) >= self._fails_from:
            raise RuntimeError("ws2811_render failed")

    deinit = show


def test_a_pixel_library_that_has_failed_is_never_called_again():
    pixels = StripPixels(strip := Strip(fails_from=1), Inline())
    pixels.show(0, b"\1" * 291)
    with pytest.raises(PixelProblem, match="ws2811_render failed"):
        pixels.show(20, b"\2" * 291)
    pixels.close()
    assert len(strip.shown) == 1


def test_a_slow_write_drops_frames_and_keeps_the_newest():
    class Busy(Executor):
        def submit(self, job):
            jobs.append(job)

    jobs = []
    pixels = StripPixels(strip := Strip(fails_from=99), Busy())
    for level in (1, 2, 3):
        pixels.show(level, bytes([level]) * 291)
    (job,) = jobs
    job()
    assert strip.shown == [(3, 3, 3)]


def test_an_unchanged_frame_is_sent_again_each_second_and_no_sooner():
    pixels = StripPixels(strip := Strip(fails_from=99), Inline())
    for now in range(0, 2500, 20):
        pixels.show(now, b"\1" * 291)
    assert strip.shown == [(1, 1, 1)] * 3


def test_a_dimmed_board_scans_slowly_until_something_changes(bare):
    sensors, tabletop = bare

    def next_scan(now):
        tabletop.now = now
        sensors.read(now, dimmed=True)
        return sensors.due

    assert [next_scan(0), next_scan(100)] == pytest.approx([1000 / 120, 150])
    tabletop.press(True)
    scans = [next_scan(150), next_scan(153), next_scan(159)]
    assert scans == pytest.approx([153, 150 + 1000 / 120, 200])


def test_a_silent_buzzer_leaves_no_pwm_running():
    pin = SimpleNamespace()
    buzzer = PwmBuzzer(pin)
    buzzer.sound(440)
    assert (pin.frequency, pin.state) == (440, 0.5)
    buzzer.sound(0)
    assert (pin.frequency, pin.state) == (None, 0)


def test_a_pwm_that_oversleeps_is_asked_for_a_shorter_cycle():
    pin = SimpleNamespace()
    PwmBuzzer(pin, oversleep_s=20e-6).sound(1000)
    assert 1 / pin.frequency + 2 * 20e-6 == pytest.approx(1 / 1000)


def test_a_lingering_buzzer_keeps_its_pwm_running_in_silence_and_then_stops_it():
    pin, now, seen = SimpleNamespace(), 0, []
    buzzer = PwmBuzzer(pin, linger_s=60, clock=lambda: now)
    for now, hertz in ((100, 440), (101, 0), (159, 0), (160, 0), (161, 880)):  # noqa: B007
        buzzer.sound(hertz)
        seen.append((pin.frequency, pin.state))
    assert seen == [(440, 0.5), (250, 0), (250, 0), (None, 0), (880, 0.5)]


def test_no_row_is_ever_driven_high_so_no_fault_can_short_two_pins(make_table, monkeypatch):
    driven, change = set(), _ActiveLowPin._change_state

    def noting(pin, level):
        if pin.function == "output":
            driven.add(bool(level))
        return change(pin, level)

    monkeypatch.setattr(_ActiveLowPin, "_change_state", noting)
    make_table("gpio")("wait 100")
    assert driven == {False}


def test_nothing_is_drawn_while_a_change_is_being_confirmed(gpio):
    table = gpio(MOVE + "wait 2000")
    controller, unsure, drawn = table.sim.controller, [], []
    confirming = controller._devices.confirming
    controller.watchers.append(lambda: drawn.append(confirming()))
    for offset in range(25):
        table(f"wait {700 + 2.03 * offset};lift T20")
        for _ in range(15):
            unsure.append(table("wait 1") and confirming())
        table("wait 100;place T20")
    assert any(unsure) and drawn and not any(drawn)


def test_a_reed_that_never_settles_does_not_stop_the_frames(gpio):
    controller, drawn = gpio(MOVE + "wait 2000").sim.controller, []
    controller._devices.confirming = lambda: True
    controller.watchers.append(lambda: drawn.append(controller.now))
    gpio("wait 1000")
    assert len(drawn) >= 19


@pytest.mark.parametrize("wiring", ["gpio", "pico"])
def test_the_volume_reaches_the_buzzer_as_the_strength_of_its_note(make_table, wiring):
    table = make_table(wiring)("wait 1000")
    for volume in (20, 50, 100):
        table(f"set volume {volume};wait 30")
        wires = table.sim.electronics
        assert wires.tone and math.sin(math.pi * wires.duty) == pytest.approx(volume / 100, 0.01)
        table("wait 200")
