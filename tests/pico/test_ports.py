"""pyserial itself and the driver's own thread, on pseudo-terminals."""

import os
import sys
import time
from contextlib import closing, suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from tests.pico.desktop import raw_pty
from tests.tables import CLASSIC
from trouble_pi.common import workers
from trouble_pi.common.errors import Problem
from trouble_pi.devices.pico.driver import open_pico
from trouble_pi.devices.pico.ports import Link, SerialPorts
from trouble_pi.devices.pico.protocol import probe
from trouble_pi.lab.bench.live_pico import LivePico
from trouble_pi.service import clock
from trouble_pi.sim.tabletop import Electronics

PLAN = CLASSIC.hardware.pico
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no pseudo-terminals")


@pytest.fixture(autouse=True)
def listed(monkeypatch):
    """The computer's ports, so that no test finds a real Pico."""
    ports = []
    monkeypatch.setattr(list_ports, "comports", lambda: ports)

    def add(name, vid=0x2E8A, pid=0x0005):
        ports.append(ListPortInfo(name))
        ports[-1].vid, ports[-1].pid = vid, pid

    return add


@pytest.fixture
def live():
    electronics = Electronics(CLASSIC)
    pico = LivePico(electronics, CLASSIC)
    yield SimpleNamespace(pico=pico, electronics=electronics)
    with suppress(OSError):
        pico.close()


def read_until(driver, done):
    readings, deadline = [], time.monotonic() + 30
    while not done(readings):
        assert time.monotonic() < deadline, driver.problem
        readings += driver.read(clock())
        time.sleep(0.002)
    return readings


def test_only_micropythons_usb_id_is_tried(live, listed, tmp_path):
    listed(str(tmp_path / "modem"), vid=0x12D1)
    listed(str(tmp_path / "debug-probe"), pid=0x000C)
    with pytest.raises(Problem, match="No Pico is connected"):
        probe("auto", PLAN)
    listed(live.pico.port)
    assert probe("auto", PLAN).startswith(f"Pico on {live.pico.port}: ")
    assert "16 reeds closed" in probe("auto", PLAN)


def test_a_probe_is_refused_a_port_that_the_driver_holds(live):
    with closing(live.pico.open_devices().sensors) as driver:
        read_until(driver, bool)
        with pytest.raises(Problem, match="Another program is using"):
            probe(live.pico.port, PLAN)
        live.electronics.tabletop.press(True)
        read_until(driver, lambda readings: readings and readings[-1].dome)


def test_the_far_end_vanishing_is_trouble_and_no_crash(live):
    with closing(live.pico.open_devices().sensors) as driver:
        read_until(driver, bool)
        live.pico.close()
        read_until(driver, lambda _: "cable" in str(driver.problem))


@pytest.mark.parametrize("name", ["missing", "file", ".", "nul\0"])
def test_what_is_no_serial_port_is_named_and_left_alone(tmp_path, name):
    (tmp_path / "file").write_text("mine")
    port = f"{tmp_path}/{name}"
    with pytest.raises(Problem, match="as a serial port"):
        probe(port, PLAN)
    with closing(open_pico(replace(CLASSIC.hardware, port=port), 1500).sensors) as driver:
        read_until(driver, lambda _: "as a serial port" in str(driver.problem))
    assert (tmp_path / "file").read_text() == "mine"


def test_a_write_that_nobody_reads_breaks_the_link_and_not_the_caller():
    master, slave = raw_pty()
    worker = workers.thread("pico")
    link = Link(SerialPorts().open(os.ttyname(slave)), worker)
    link.send(bytes(1_000_000))
    link.close()
    worker.shutdown()
    assert link.broken
    SerialPorts().open(os.ttyname(slave)).close()
    os.close(master)
    os.close(slave)
