"""`trouble-pi run` as a real process, in real time, with the simulated electronics for pins.

It takes `press`, `release`, `tap`, `hang` and `break` on its input, and prints what the board does.
"""

import atexit
import os
import sys
import threading
import time
from functools import partial
from pathlib import Path

from trouble_pi import config, web
from trouble_pi.cli import main, run
from trouble_pi.common import workers
from trouble_pi.devices.gpio import pi
from trouble_pi.referee import gestures
from trouble_pi.service import clock
from trouble_pi.sim.rigs import on_mock_pins
from trouble_pi.sim.tabletop import Electronics
from trouble_pi.system import service

electronics = Electronics(config.load())
electronics.tabletop.press("HELD" in os.environ)
hung = threading.Event()
tap = []


def open_devices(hardware, current_ma):
    devices = on_mock_pins(electronics, hardware, workers.thread("pixels"))
    sensors, read = devices.sensors, devices.sensors.read

    def read_in_real_time(now, dimmed=False):
        while hung.is_set():
            time.sleep(0.1)
        electronics.tabletop.now = clock()
        if tap and now >= sensors.due:
            electronics.tabletop.press(tap.pop())
        return read(now, dimmed)

    sensors.read = read_in_real_time
    return devices


def obey():
    while word := os.read(0, 100).decode().strip():
        if word == "hang":
            hung.set()
        elif word == "tap":
            # Counted in scans, so that a busy computer does not stretch it into a hold.
            tap.extend([False, *[True] * 8])
        elif word == "break":
            electronics.chain.order = None
        else:
            electronics.tabletop.press(word == "press")


def tell(line):
    os.write(1, f"{line}\n".encode())


def watch():
    while not any(electronics.pixels):
        time.sleep(0.01)
    tell("lit")


if "NO_PICO" not in os.environ:
    run.open_devices = open_devices
web.start_companion = partial(web.start_companion, host="127.0.0.1")
pi.sound = lambda hardware, notes: tell(f"{sum(hertz > 0 for hertz, _ in notes)} beeps")
service.UNIT_PATH = Path(os.environ.get("UNIT", "no-such-unit"))
gestures.HOLD_MS, gestures.LONG_HOLD_MS = 500, 600
atexit.register(lambda: tell("left lit" if any(electronics.pixels) else "dark"))
for job in (obey, watch):
    threading.Thread(target=job, daemon=True).start()
sys.exit(main(["run", *sys.argv[1:]]))
