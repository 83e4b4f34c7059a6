"""The ways of joining real devices to the simulated electronics."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from math import inf

from ..common.errors import Impossible
from ..common.workers import Inline
from ..config import Config
from ..devices import Devices, Hardware, Reading
from ..devices.pixels.strip import StripPixels, open_strip
from .tabletop import Electronics


class Rig:
    """By default, a board with no processor or cable of its own."""

    def __init__(self, electronics: Electronics, config: Config) -> None:
        self._electronics = electronics
        self._config = config

    def power_on(self) -> Devices:
        """Fresh ones, as a controller that has just started would open."""
        raise NotImplementedError

    def power_off(self) -> None:
        self._electronics.chain.go_dark()
        self._electronics.tone = 0

    def run(self, now: float) -> float:
        """Let whatever runs on the board itself catch up. Returns when it next needs to."""
        return inf

    def plug(self, plugged: bool) -> None:
        raise Impossible("only the Pico build has a cable; run with --wiring pico")


def on_mock_pins(
    electronics: Electronics, hardware: Hardware, worker: Executor, real_time: bool = False
) -> Devices:
    from ..devices.gpio import pi, simulated
    from ..devices.gpio.header import gpio_devices

    def pause(microseconds: int, since: float) -> None:
        if real_time:
            pi.pause(microseconds, since)
        electronics.circuit.pause(microseconds)

    strip = hardware.strip
    library = "neopixel" if strip.library == "auto" else strip.library
    load = simulated.loader(electronics.send_pixels, electronics.circuit.i2c)
    pixels = StripPixels(open_strip(strip, library, load), worker)
    return gpio_devices(hardware, simulated.factory(hardware, electronics), pixels, pause, load)


class GpioRig(Rig):
    def power_on(self) -> Devices:
        return on_mock_pins(self._electronics, self._config.hardware, Inline())


class PicoRig(Rig):
    """The real driver and the real firmware, on the virtual clock."""

    def __init__(self, electronics: Electronics, config: Config) -> None:
        from ..devices.pico import firmware
        from ..devices.pico.simulated import Processor

        super().__init__(electronics, config)
        self._on, self._plugged = False, True
        files = firmware.files(config.hardware, config.ring, config.look.current_ma)
        self.pico = Processor(
            files, electronics, config.hardware.pico, lambda: electronics.tabletop.now
        )

    def power_on(self) -> Devices:
        from ..devices.pico.driver import PicoDriver

        self._on = True
        self._supply()
        # The configuration's port is a real board's.
        hardware = replace(self._config.hardware, port="auto")
        return PicoDriver(hardware, self._config.look.current_ma, self.pico.usb, Inline()).devices

    def power_off(self) -> None:
        self._on = False
        self._supply()
        super().power_off()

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


class _Ideal:
    """Sensors, pixels and a buzzer with no electronics in between."""

    due = inf
    problem = None

    def __init__(self, electronics: Electronics) -> None:
        self._electronics = electronics
        self._seen: int | None = None

    def read(self, now: float, dimmed: bool = False) -> Sequence[Reading]:
        tabletop = self._electronics.tabletop
        if tabletop.steady == self._seen:
            return ()
        self._seen = contacts = tabletop.steady
        closed = self._electronics.wiring.inputs(contacts)
        return (Reading(now, closed, bool(contacts >> tabletop.dome)),)

    def show(self, now: float, chain: bytes) -> None:
        self._electronics.chain.colours = chain

    def sound(self, hertz: int, volume: int = 100) -> None:
        self._electronics.tone = hertz


class IdealRig(Rig):
    def power_on(self) -> Devices:
        ideal = _Ideal(self._electronics)
        return Devices(ideal, ideal, ideal, self.power_off)


RIGS: dict[str, type[Rig]] = {"gpio": GpioRig, "pico": PicoRig, "ideal": IdealRig}
"""By the name that `--wiring` takes."""
