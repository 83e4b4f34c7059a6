import os
import tempfile
from contextlib import closing, nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from Adafruit_PureIO import spi

from tests.tables import CLASSIC, configured
from trouble_pi import config
from trouble_pi.cli import main, selftest
from trouble_pi.common import workers
from trouble_pi.common.errors import Problem
from trouble_pi.devices.gpio import header, pi, pi_pixels
from trouble_pi.devices.gpio.simulated import factory as mock_pins
from trouble_pi.devices.gpio.simulated import loader
from trouble_pi.devices.pixels.simulated import Spi
from trouble_pi.devices.pixels.strip import PixelProblem
from trouble_pi.sim.maker import FaultyBoard

PI_5 = "Raspberry Pi 5 Model B Rev 1.0"


@pytest.fixture
def libraries(monkeypatch):
    """The Pi's libraries on the simulated electronics. Put errors in `broken`, by module."""
    table = FaultyBoard(CLASSIC, "gpio", [], print)
    electronics = table.electronics
    seen = SimpleNamespace(electronics=electronics, loaded=[], broken={}, chips=[])
    seen.table, seen.send_pixels = table, electronics.send_pixels
    load = loader(lambda wire: seen.send_pixels(wire))
    lines = [use.number for use in CLASSIC.hardware.sensors.pins]
    lgpio = SimpleNamespace(
        SET_OPEN_DRAIN=8,
        SET_PULL_UP=32,
        **dict.fromkeys(("gpiochip_open", "gpiochip_close", "gpio_claim_output"), lambda *_: 0),
        gpio_write=lambda _, pin, high: electronics.circuit.drive(lines.index(pin), not high),
    )

    rpi_gpio = SimpleNamespace()

    def factory(*chip):
        seen.chips += chip
        pins = mock_pins(CLASSIC.hardware, electronics)
        pins.chip, rpi_gpio.input = 0, lambda number: pins.pin(number).state
        return pins

    def import_module(name):
        if name in ("lgpio", "RPi.GPIO"):
            return lgpio if name == "lgpio" else rpi_gpio
        seen.loaded.append(name)
        if name in seen.broken:
            raise seen.broken[name]
        if name == "gpiozero.pins.lgpio":
            os.mkfifo(".lgd-nfy0")
        if name.startswith("gpiozero"):
            return SimpleNamespace(RPiGPIOFactory=factory, LGPIOFactory=factory)
        return load(name)

    for module in (pi, pi):
        monkeypatch.setattr(module, "importlib", SimpleNamespace(import_module=import_module))
    monkeypatch.setattr(pi, "pause", lambda us, since: electronics.circuit.pause(us))
    monkeypatch.setattr(pi_pixels, "refuses_this_pi", lambda: False)
    monkeypatch.setattr(header, "sharpen_sleeps", lambda: 0)
    monkeypatch.setenv("SPI_BUFSIZE", "4096")
    monkeypatch.setenv("BLINKA_SKIP_DEPENDENCY_CHECK", "")
    return seen


@pytest.mark.parametrize(
    ("model", "pin_library", "pixel_library"),
    [
        ("Raspberry Pi Zero 2 W Rev 1.0", "rpigpio", "neopixel"),
        ("Raspberry Pi 3 Model B Plus Rev 1.3", "rpigpio", "neopixel"),
        ("Raspberry Pi 4 Model B Rev 1.5", "rpigpio", "neopixel"),
        (PI_5, "lgpio", "neopixel_spi"),
        ("Raspberry Pi 500 Rev 1.0", "lgpio", "neopixel_spi"),
    ],
)
def test_each_model_gets_its_own_libraries(make_pi, libraries, model, pin_library, pixel_library):
    devices = pi.open_gpio(CLASSIC.hardware, make_pi(model))
    (reading,) = devices.sensors.read(0)
    devices.close()
    assert libraries.loaded == [f"gpiozero.pins.{pin_library}", "board", pixel_library]
    assert reading.closed.bit_count() == 16 and libraries.electronics.chain.writes


def test_lgpio_opens_the_headers_chip_and_leaves_no_litter(make_pi, libraries, monkeypatch):
    root = make_pi(PI_5)
    for number, kind in ((0, "brcm,brcmstb-gpio"), (15, "raspberrypi,rp1-gpio")):
        node = root / f"sys/bus/gpio/devices/gpiochip{number}/of_node"
        node.mkdir(parents=True)
        (node / "compatible").write_text(f"{kind}\0")
    (here := root / "here").mkdir()
    monkeypatch.chdir(here)
    monkeypatch.setattr(tempfile, "tempdir", str(here))
    pi.open_gpio(CLASSIC.hardware, root).close()
    assert libraries.chips == [15] and Path.cwd() == here and not list(here.iterdir())


@pytest.mark.parametrize(
    ("module", "error", "kind", "cure"),
    [
        ("gpiozero.pins.rpigpio", ImportError("No module named 'RPi'"), Problem, "pip install"),
        ("gpiozero.pins.rpigpio", RuntimeError("No access to /dev/mem"), Problem, "usermod"),
        ("board", ImportError("No module named 'gpiod'"), PixelProblem, "pip install"),
        ("neopixel", RuntimeError("ws2811_init failed"), PixelProblem, "Turn SPI on"),
    ],
)
def test_what_cannot_be_opened_is_named_with_its_cure(
    make_pi, libraries, module, error, kind, cure
):
    libraries.broken[module] = error
    with pytest.raises(Problem, match=cure) as raised:
        pi.open_gpio(CLASSIC.hardware, make_pi())
    assert raised.type is kind and str(error) in str(raised.value)


@pytest.mark.parametrize(
    ("settings", "cure"),
    [("pixels.library = 'neopixel'", 'library = "auto"'), ("pins.pixels = 18", "wire to GPIO 10")],
)
def test_neopixel_is_never_started_on_a_revision_that_it_does_not_know(
    make_pi, libraries, monkeypatch, settings, cure
):
    monkeypatch.setattr(pi_pixels, "refuses_this_pi", lambda: True)
    hardware = configured(f"pins.buzzer = 14; {settings}").hardware
    with pytest.raises(PixelProblem, match=f"does not know its revision.*{cure}"):
        pi.open_gpio(hardware, make_pi())
    assert "neopixel" not in libraries.loaded


@pytest.fixture
def diagnose(make_pi, libraries, monkeypatch, tmp_path):
    """Runs a command on pixels that turn white under every library but those that `suit` them."""

    def run(command, suit, model="Raspberry Pi 4 Model B Rev 1.5"):
        def send(wire):
            suited = [name for name in libraries.loaded if "neopixel" in name][-1] in suit
            libraries.electronics.send_pixels(wire if suited else b"\xff" * len(wire))

        root, libraries.send_pixels = make_pi(model), send
        monkeypatch.setattr(workers, "thread", lambda name: workers.Inline())
        monkeypatch.setattr(selftest, "open_devices", lambda built, _: pi.open_gpio(built, root))
        monkeypatch.setattr(selftest, "TerminalPrompter", lambda: libraries.table)
        monkeypatch.setattr(selftest.service, "paused", nullcontext)
        (tmp_path / "config.toml").write_text('board.file = "classic"\n')
        status = main([command, "--config", str(tmp_path / "config.toml")])
        return status, [name for name in libraries.loaded if "neopixel" in name]

    return run


def test_the_self_test_goes_on_with_the_other_library_and_says_to_set_it(diagnose, capsys):
    assert diagnose("selftest", ["neopixel_spi"]) == (1, ["neopixel", "neopixel_spi"])
    said = capsys.readouterr().out
    assert 'Set library = "neopixel_spi"' in said
    assert said.count("Fault ") == 1 and "Not tested" not in said


def test_calibrating_saves_the_library_that_works(diagnose, tmp_path):
    assert diagnose("calibrate", ["neopixel_spi"])[0] == 0
    assert config.load(tmp_path / "config.toml").hardware.strip.library == "neopixel_spi"


@pytest.mark.parametrize(
    ("model", "tried"),
    [("Raspberry Pi 4", ["neopixel", "neopixel_spi", "neopixel"]), (PI_5, ["neopixel_spi"])],
)
def test_where_no_library_helps_the_first_is_kept(diagnose, capsys, model, tried):
    assert diagnose("selftest", [], model) == (1, tried)
    assert "Set library" not in capsys.readouterr().out


def test_a_library_that_fails_when_it_is_tried_is_not_tried_again(make_pi, libraries):
    libraries.broken["neopixel"] = RuntimeError("ws2811_init failed")
    hardware = configured("pixels.library = 'neopixel_spi'").hardware
    with closing(pi.open_gpio(hardware, make_pi())) as devices:
        assert [devices.swap_pixels(), devices.swap_pixels()] == [None, None]
    assert libraries.loaded.count("neopixel") == 1 and libraries.loaded[-1] == "neopixel_spi"


def test_a_laptop_is_pointed_to_the_simulator(tmp_path):
    with pytest.raises(Problem, match="trouble-pi sim"):
        pi.open_gpio(CLASSIC.hardware, tmp_path)


def test_the_buzzer_can_sound_with_no_pixels(make_pi, libraries, monkeypatch):
    heard = []
    listen = SimpleNamespace(sleep=lambda s: heard.append((libraries.electronics.tone, s * 1000)))
    monkeypatch.setattr(pi, "time", listen)
    notes = [(330, 250), (0, 250), (440, 500)]
    pi.sound(CLASSIC.hardware, notes, make_pi())
    assert heard == notes and libraries.electronics.tone == 0


@pytest.mark.parametrize("order", ["grb", "grbw"])
def test_blinka_sends_the_longest_chain_in_one_write(make_pi, libraries, monkeypatch, order):
    hardware, root = (
        configured(f"pixels.count = 512; pixels.order = '{order}'").hardware,
        make_pi(PI_5),
    )
    with pytest.raises(Problem, match=r"spidev\.bufsiz=32768"):
        pi.open_gpio(hardware, root)
    (setting := root / "sys/module/spidev/parameters/bufsiz").parent.mkdir(parents=True)
    setting.write_text("32768\n")
    frames, writes = [], []
    monkeypatch.setattr(Spi, "write", lambda _, data: frames.append(data))
    pi.open_gpio(hardware, root).close()
    assert len(frames[0]) == hardware.strip.spi_bytes("neopixel_spi")
    monkeypatch.setattr(spi, "ioctl", lambda *call: writes.append(call))
    bus = spi.SPI(os.devnull)
    bus.writebytes(frames[0])
    os.close(bus.handle)
    assert len(writes) == 1


def test_expanders_with_i2c_off_say_how_to_turn_it_on(make_pi, libraries):
    libraries.broken["adafruit_mcp230xx.mcp23017"] = ValueError("No Hardware I2C on (scl,sda)")
    with pytest.raises(Problem, match=r"^cannot use I²C.*No Hardware I2C.*do_i2c 0"):
        pi.open_gpio(configured("sensors.kind = 'mcp23017'").hardware, make_pi(PI_5))
