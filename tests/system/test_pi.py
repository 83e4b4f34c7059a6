import os
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest
from Adafruit_PureIO import spi

from tests.tables import CLASSIC, configured
from trouble_pi.devices.gpio import pi
from trouble_pi.devices.gpio.simulated.blinka import loader
from trouble_pi.devices.gpio.simulated.pins import factory as mock_pins
from trouble_pi.devices.pixels.simulated import Spi
from trouble_pi.devices.pixels.strip import PixelProblem
from trouble_pi.errors import Problem
from trouble_pi.sim.electronics import Electronics

PI_5 = "Raspberry Pi 5 Model B Rev 1.0"


@pytest.fixture
def libraries(monkeypatch):
    """The Pi's libraries on the simulated electronics. Put errors in `broken`, by module."""
    electronics = Electronics(CLASSIC)
    seen = SimpleNamespace(electronics=electronics, loaded=[], broken={}, chips=[])
    load = loader(electronics.send_pixels)

    def factory(*chip):
        seen.chips += chip
        return mock_pins(CLASSIC.hardware, electronics)

    def import_module(name):
        seen.loaded.append(name)
        if name in seen.broken:
            raise seen.broken[name]
        if name == "gpiozero.pins.lgpio":
            os.mkfifo(".lgd-nfy0")
        if name.startswith("gpiozero"):
            return SimpleNamespace(RPiGPIOFactory=factory, LGPIOFactory=factory)
        return load(name)

    monkeypatch.setattr(pi, "importlib", SimpleNamespace(import_module=import_module))
    monkeypatch.setattr(pi, "pause", lambda us, since: electronics.circuit.pause(us))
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
        ("gpiozero.pins.rpigpio", ImportError("No module named 'RPi'"), Problem, "systemd/install"),
        ("gpiozero.pins.rpigpio", RuntimeError("No access to /dev/mem"), Problem, "usermod"),
        ("board", ImportError("No module named 'gpiod'"), PixelProblem, "systemd/install"),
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
