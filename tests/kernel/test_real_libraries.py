"""`trouble-pi`, unchanged, through the Pi's real libraries."""

import json

import pytest

from tests.kernel.hand import SETTINGS, Hand
from tests.kernel.wires import now
from trouble_pi.cli import main

pytestmark = pytest.mark.long

SPI_HERTZ = {"neopixel": 2_400_000, "neopixel_spi": 6_400_000}


def play(pi):
    hand = Hand(pi)
    pi.start("run", "--data-dir", pi.folder / "games")
    hand.start_game()
    return hand


@pytest.mark.parametrize(
    ("model", "pin_library", "pixel_library"),
    [
        ("zero-2-w", "RPi/_GPIO", "neopixel"),
        ("3-a-plus", "RPi/_GPIO", "neopixel_spi"),
        ("4", "RPi/_GPIO", "neopixel"),
        ("5", "_lgpio", "neopixel_spi"),
    ],
)
def test_turns_are_played_by_the_lights(boot, capsys, model, pin_library, pixel_library):
    pi = boot(model, SETTINGS)
    hand, moved = play(pi), []
    for _ in range(3):
        hand.pop()
        moved.append(hand.move())
    assert pin_library in pi.proc("maps")
    assert pi.stop() == 0

    assert main(["games", "--data-dir", str(pi.folder / "games"), "--export", "1"]) == 0
    events = json.loads(capsys.readouterr().out)["events"]
    stored = [(event["from"], event["to"]) for event in events if event["type"] == "move"]
    assert stored == [(source if source[0] == "T" else source[:2], to) for source, to in moved]
    frames, tones = pi.wires.frames, pi.wires.writes(18)
    assert {frame.hertz for frame in frames} == {SPI_HERTZ[pixel_library]}
    assert not any(frame.held_gil for frame in frames)
    assert sum(write.high for write in tones) > 100
    assert not any(frames[-1].pixels) and not tones[-1].high


@pytest.mark.parametrize("model", ["4", "5"])
def test_a_missing_diode_makes_a_ghost_and_no_short(boot, model):
    pi = boot(model)
    wiring = pi.wires.config.wiring
    corner = [wiring.reeds.index(reed) for reed in (8, 9, 0)]
    pi.wires.missing_diodes = {corner[0]}
    pi.wires.arrange(corner)
    two_scans = "print(devices.sensors.read(0)[0].closed); devices.sensors.read(20)"
    assert pi.with_devices(two_scans).wait() == 0
    assert (int(pi.said), pi.wires.shorts) == (0b11_0000_0011, 0)

    # The same board does tell of a row that is driven high.
    push_pull = """
from gpiozero import LED
from trouble_pi.devices.gpio import pi
factory = pi.open_factory("lgpio")
rows = [LED(4, pin_factory=factory), LED(5, initial_value=True, pin_factory=factory)]
"""
    assert pi.python("-c", push_pull).wait() == 0
    assert pi.wires.shorts


def test_rpi_gpio_plays_its_notes_with_no_timer_slack(boot):
    pi = boot("zero-2-w").with_devices("devices.buzzer.sound(440); time.sleep(60)")
    pi.until(lambda: sum(write.high for write in pi.wires.writes(18)) > 20)
    assert {write.slack_ns for write in pi.wires.writes(18) if write.high} == {1}


def test_lgpio_keeps_its_pwm_running_through_a_rest(boot):
    rest = "devices.buzzer.sound(440); devices.buzzer.sound(0); print('rest'); time.sleep(60)"
    pi = boot("5").with_devices(rest)
    pi.until(lambda: "rest" in pi.said)
    began = now()
    pi.until(lambda: sum(not write.high for write in pi.wires.writes(18, began)) > 50)
    assert not any(write.high for write in pi.wires.writes(18, began)[-20:])


def test_neopixel_on_a_revision_that_it_does_not_know_is_refused_by_run_and_doctor(boot):
    pi = boot("3-a-plus", 'pixels.library = "neopixel"')
    for command, status in (("run", 2), ("doctor", 1)):
        assert pi.start(command, "--data-dir", pi.folder / "games").wait() == status
        assert "does not know its revision" in " ".join(pi.said.split())


def test_either_pixel_library_works_after_the_other_with_no_reboot(boot):
    """In one process, and then in the next."""
    swapping = """
for level in (1, 2, 3):
    devices.pixels.show(0, bytes([level]) * 3 * hardware.strip.count)
    devices.swap_pixels() if level < 3 else devices.close()
"""
    pi = boot("4")
    assert pi.with_devices(swapping).wait() == 0
    pi.settings.write_text('pixels.library = "neopixel_spi"')
    assert pi.with_devices(swapping).wait() == 0
    old, new = SPI_HERTZ.values()
    shown = [(frame.hertz, *set(frame.pixels)) for frame in pi.wires.frames if any(frame.pixels)]
    assert shown == [(old, 1), (new, 2), (old, 3), (new, 1), (old, 2), (new, 3)]


def test_the_self_test_finds_the_library_that_strict_pixels_need(boot):
    pi = boot("zero-2-w")
    hand, pi.wires.longest_zero_ns = Hand(pi), 380
    pi.wires.arrange([])
    pi.start("selftest").until(lambda: "Take every peg off" in pi.said)
    hand.press()
    pi.until(lambda: "What colour" in pi.said)
    assert set(hand.look().pixels) == {255}
    pi.wires.press(True)
    pi.until(lambda: pi.said.count("What colour") == 2)
    assert "neopixel_spi" in pi.said
    red = hand.look().pixels
    assert all(red[0::3]) and not any(red[1::3] + red[2::3])
