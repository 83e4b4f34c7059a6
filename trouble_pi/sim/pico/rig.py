"""The real driver and the real firmware, on the virtual clock."""

from dataclasses import replace

from ...config import Config
from ...devices import Driver
from ...devices.pico import PicoDriver, firmware
from ...workers import Inline
from ..electronics import Electronics
from .processor import Processor


class PicoRig:
    def __init__(self, electronics: Electronics, config: Config) -> None:
        self._electronics = electronics
        self._config = config
        self._on, self._plugged = False, True
        files = firmware.files(config.hardware, config.wiring, config.look.current_ma)
        self.pico = Processor(files, electronics, lambda: electronics.tabletop.now)

    def power_on(self) -> Driver:
        self._on = True
        self._supply()
        # The configuration's port is a real board's.
        hardware = replace(self._config.hardware, port="auto")
        return PicoDriver(hardware, self._config.look.current_ma, self.pico.usb, Inline())

    def power_off(self) -> None:
        self._on = False
        self._supply()
        self._electronics.chain.go_dark()

    def run(self, now: float) -> float:
        return self.pico.run()

    def plug(self, plugged: bool) -> None:
        self._plugged = plugged
        self._supply()

    def _supply(self) -> None:
        """The Pico lives on the cable. The pixels do not, so they hold their last frame."""
        if not (self._on and self._plugged):
            self.pico.power_off()
        elif not self.pico.powered:
            self.pico.reset()
