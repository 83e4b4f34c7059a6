"""The simulated Pico in real time, under the real driver with its real thread."""

import os
import select
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

from ...common.errors import Problem
from ...config import Config
from ...devices import Devices
from ...devices.pico import firmware
from ...devices.pico.driver import open_pico
from ...devices.pico.simulated import Processor
from ...service import clock
from ...sim.tabletop import Electronics


class LivePico:
    """Runs in its own thread, at the far end of a pseudo-terminal that pyserial opens."""

    def __init__(self, electronics: Electronics, config: Config) -> None:
        if sys.platform == "win32":
            raise Problem("a Pico in real time needs a pseudo-terminal; use Linux or macOS")
        import tty

        self._config = config
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.port = os.ttyname(self._slave)
        self.cpu_seconds = 0.0
        """What its thread has used, to be taken off the process's total."""
        files = firmware.files(config.hardware, config.ring, config.look.current_ma)
        self._pico = Processor(files, electronics, config.hardware.pico, clock)
        self._going = True
        self._thread = threading.Thread(target=self._run, name="simulated-pico", daemon=True)
        self._thread.start()

    def open_devices(self) -> Devices:
        hardware = replace(self._config.hardware, port=self.port)
        return open_pico(hardware, self._config.look.current_ma)

    def close(self) -> None:
        self._going = False
        self._thread.join()
        os.close(self._master)
        os.close(self._slave)

    def _run(self) -> None:
        pico, usb = self._pico, self._pico.usb
        usb.deliver = self._write
        pico.reset()
        while self._going:
            wait_ms = min(max(pico.run() - clock(), 0), 50)
            if select.select([self._master], [], [], wait_ms / 1000)[0]:
                usb.to_pico += os.read(self._master, 4096)
            self.cpu_seconds = time.thread_time()

    def _write(self, data: bytes) -> None:
        # With nobody reading, a real Pico's writes are lost too.
        with suppress(BlockingIOError):
            os.write(self._master, data)
