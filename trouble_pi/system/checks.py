"""`doctor`'s checks of the way to the board's pins: groups, devices, libraries and config.txt."""

import os
import re
import stat
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from ..common.errors import Problem
from ..common.pi_models import PI_5, family
from ..config import SYSTEM_PATH
from ..devices import Hardware
from ..devices.gpio import INSTALL, pi, pi_pixels
from ..devices.pins import I2C_PINS
from . import boot
from .service import GROUPS, NAME

I2C_CURE = "Run `sudo raspi-config nonint do_i2c 0`, and reboot."
REINSTALL = "Install the package, or run `sudo dpkg-reconfigure trouble-pi` if it is there"
_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")
"""By the unit's ProtectHome and PrivateTmp."""

# Any one of the distributions will do, from this version on.
_NEEDS: dict[str, list[tuple[tuple[str, ...], str]]] = {
    "pico": [(("pyserial",), "3.5"), (("mpremote",), "1.24")],
    "gpio": [(("gpiozero",), "2.0.1.post3"), (("Adafruit-Blinka",), "8"), (("gpiod",), "2.2")],
    "rpigpio": [(("RPi.GPIO", "rpi-lgpio"), "0")],
    "lgpio": [(("lgpio", "adafruit-lgpio"), "0.2")],
    "neopixel": [(("adafruit-circuitpython-neopixel",), "6.3"), (("rpi-ws281x",), "4")],
    "i2c": [(("adafruit-circuitpython-mcp230xx",), "2.5")],
    "neopixel_spi": [(("adafruit-circuitpython-neopixel-spi",), "1")],
}
# The second of each pair installs a module with the same name as the first one's.
_CLASHES = (
    ("RPi.GPIO", "rpi-lgpio"),
    ("lgpio", "adafruit-lgpio"),
    ("Adafruit-Blinka", "board"),
    ("pyserial", "serial"),
)

_I2C = ("i2c_arm", "i2c", "i2c1")
_I2S = (18, 19, 20, 21)
_PARAMETERS = {
    _I2C: ("I²C", I2C_PINS),
    ("i2s",): ("I²S sound", _I2S),
    ("spi",): ("SPI", (7, 8, 9, 11)),
    ("enable_uart", "uart0"): ("the serial port", (14, 15)),
}
# An overlay's pins, and for those that can be moved, the parameter that moves each.
_OVERLAYS: dict[str, dict[int, str]] = {
    "w1-gpio": {4: "gpiopin"},
    "gpio-shutdown": {3: "gpio_pin"},
    "gpio-poweroff": {26: "gpiopin"},
    "gpio-fan": {12: "gpiopin"},
    "gpio-ir-tx": {18: "gpio_pin"},
    "gpio-ir": {18: "gpio_pin"},
    "pps-gpio": {18: "gpiopin"},
    "pwm-2chan": {18: "pin", 19: "pin2"},
    "pwm": {18: "pin"},
    "i2c-gpio": {23: "i2c_gpio_sda", 24: "i2c_gpio_scl"},
    "spi1": dict.fromkeys(_I2S, ""),
    "hifiberry": dict.fromkeys(_I2S, ""),
    "iqaudio": dict.fromkeys(_I2S, ""),
}


@dataclass(frozen=True)
class Computer:
    """What is examined."""

    root: Path
    hardware: Hardware
    model: str | None
    service: str | None
    """The installed service's state, or None if it is not installed."""
    data_dir: Path

    @property
    def gpio_model(self) -> str | None:
        """The model, if the board is on this Pi's own pins."""
        return self.model if self.hardware.build == "gpio" else None


class Observation(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    what: str
    cure: str = ""


def ok(what: str) -> Observation:
    return Observation("ok", what)


def note(what: str, cure: str) -> Observation:
    return Observation("note", what, cure)


def fail(what: str, cure: str) -> Observation:
    return Observation("FAIL", what, cure)


def ids(root: Path, table: str) -> dict[str, int]:
    """The numbers of the names in /etc/passwd or /etc/group."""
    lines = (root / "etc" / table).read_text(errors="replace").splitlines()
    rows = (line.split(":") for line in lines)
    return {row[0]: int(row[2]) for row in rows if len(row) > 2 and row[2].isdecimal()}


def groups(computer: Computer) -> Iterator[Observation]:
    on_pico = computer.hardware.build == "pico"
    if sys.platform != "linux" or not (on_pico or computer.model):
        return
    known = ids(computer.root, "group")
    if computer.service:
        absent = [f"the group {name}" for name in GROUPS if name not in known]
        if NAME not in ids(computer.root, "passwd"):
            absent.append(f"the user {NAME}")
        if absent:
            yield fail(f"the service lacks {' and '.join(absent)}", REINSTALL)
        else:
            yield ok(f"the service runs as {NAME}, in {', '.join(GROUPS)}")
        return
    for_pins = ["gpio", "spi", "i2c"] if computer.hardware.sensors.on_i2c else ["gpio", "spi"]
    # Arch and its like call the serial ports' group uucp.
    serial = "uucp" if "dialout" not in known and "uucp" in known else "dialout"
    wanted = [serial] if on_pico else for_pins
    outside = [name for name in wanted if known.get(name) not in (*os.getgroups(), os.getegid())]
    if os.geteuid() == 0:
        yield ok("root needs none")
    elif outside:
        cure = f"Run `sudo usermod -aG {','.join(outside)} $USER`, and log in again."
        yield fail(f"you are not in {' or '.join(outside)}", cure)
    else:
        yield ok(f"you are in {' and '.join(wanted)}")


def devices(computer: Computer) -> Iterator[Observation]:
    name, hardware, root = computer.gpio_model, computer.hardware, computer.root
    if name is None:
        return
    chip, pi_5 = pi.gpio_chip(root), family(name) == PI_5
    pixels = pi_pixels.libraries(hardware.strip, name)[0]
    wanted = {f"/dev/gpiochip{chip or 0}": "gpio"}
    if not pi_5 and (pi.pin_library(hardware, name) == "rpigpio" or pixels == "neopixel"):
        wanted["/dev/gpiomem"] = "gpio"
    if pi_5 and pixels == "neopixel":
        wanted["/dev/pio0"] = "gpio"
    elif hardware.strip.pin == 10:
        wanted["/dev/spidev0.0"] = "spi"
    elif computer.service or os.geteuid() != 0:
        what = f"pixels on pin {hardware.strip.pin} need root"
        yield fail(what, "Move their wire to GPIO 10, and remove pixels from [pins].")
    if hardware.sensors.on_i2c:
        wanted["/dev/i2c-1"] = "i2c"
    known, failures = ids(root, "group"), []
    try:
        pi_pixels.check(hardware.strip, pixels, name, root)
    except Problem as problem:
        failures.append(fail(str(problem), ""))
    for device, group in wanted.items():
        path = root / device[1:]
        if not path.exists():
            cure = "Mend any boot setting named below, then run: sudo reboot"
            failures.append(fail(f"{device} is missing", I2C_CURE if group == "i2c" else cure))
        elif not _open_to(path, known.get(group)) and (computer.service or os.geteuid() != 0):
            failures.append(fail(f"{device} is closed to the {group} group", REINSTALL))
    yield from failures or [ok(", ".join(wanted))]


def _open_to(path: Path, group: int | None) -> bool:
    status = path.stat()
    allowed = status.st_mode >> 3 if status.st_gid == group else status.st_mode
    return allowed & 0o6 == 0o6


def readable(path: Path) -> Iterator[Observation]:
    """Whether the service, in its sandbox, can read this file."""
    if any(path.resolve().is_relative_to(folder) for folder in _HIDDEN):
        cure = f"Move it to {SYSTEM_PATH.parent}, and name it there as file under [board]."
        yield fail(f"the service cannot see {path}", cure)
    elif not path.stat().st_mode & stat.S_IROTH and NAME not in _owners(path):
        yield fail(f"the service may not read {path}", f"Run: sudo chmod 644 {path}")


def _owners(path: Path) -> tuple[str, ...]:
    try:
        return path.owner(), path.group()
    except KeyError:
        return ()


def version(distribution: str) -> str | None:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:
        return None


def _place(distribution: str) -> int:
    """Where on the import path its folder is."""
    holds = (any(metadata.distributions(name=distribution, path=[one])) for one in sys.path)
    return next((place for place, there in enumerate(holds) if there), len(sys.path))


def _in_use(distribution: str) -> str | None:
    """Its version, unless a rival in an earlier folder hides it, as ours do the system's."""
    rivals = (one for pair in _CLASHES if distribution in pair for one in pair)
    hidden = any(_place(one) < _place(distribution) for one in rivals)
    return None if hidden else version(distribution)


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", release)]


def libraries(computer: Computer) -> Iterator[Observation]:
    """Judged by their records, since importing one can crash, or seize the pins."""
    hardware, name = computer.hardware, computer.gpio_model
    uses = ["pico"] if hardware.build == "pico" else []
    failures = []
    if name:
        pixels = pi_pixels.libraries(hardware.strip, name)[0]
        uses = ["gpio", pi.pin_library(hardware, name), pixels]
        if hardware.sensors.on_i2c:
            uses.append("i2c")
    if name and family(name) == PI_5:
        if "rpigpio" in uses and not _in_use("rpi-lgpio"):
            cure = 'Set library = "auto" under [pins].'
            failures.append(fail("RPi.GPIO does not work on a Pi 5", cure))
        if "neopixel" in uses:
            uses.remove("neopixel")
            if not version("Adafruit-Blinka-Raspberry-Pi5-Neopixel"):
                what = "on a Pi 5, neopixel needs Adafruit-Blinka-Raspberry-Pi5-Neopixel"
                cure = 'Put the pixels on GPIO 10, and set library = "auto" under [pixels].'
                failures.append(fail(what, cure))
    found = []
    for choices, least in (need for use in uses for need in _NEEDS[use]):
        there = [(choice, release) for choice in choices if (release := _in_use(choice))]
        found += [" ".join(pair) for pair in there]
        if not there:
            failures.append(fail(f"{choices[0]} is missing", INSTALL))
        elif all(_numbers(release) < _numbers(least) for _, release in there):
            failures.append(fail(f"{' '.join(there[0])} is older than {least}", INSTALL))
    for ours, other in _CLASHES:
        if _in_use(ours) and _in_use(other):
            cure = f"Run `pip uninstall {ours} {other}`. {INSTALL}"
            failures.append(fail(f"{ours} and {other} overwrite each other's files", cure))
    yield from failures or ([ok(", ".join(found))] if found else [])


def _settings(computer: Computer) -> boot.BootSettings | None:
    name, path = computer.gpio_model or "", boot.find(computer.root)
    kind = family(name)
    return boot.read(path, name, kind) if path and kind else None


def boot_settings(computer: Computer) -> Iterator[Observation]:
    settings, kind = _settings(computer), family(computer.gpio_model or "")
    if kind is None:
        return
    if settings is None:
        yield fail("there is no /boot/firmware/config.txt", "Use Raspberry Pi OS.")
        return
    if computer.hardware.sensors.on_i2c:
        yield ok("I²C is on") if settings.is_on(*_I2C) else fail("I²C is off", I2C_CURE)
    if computer.hardware.strip.pin == 10:
        wrong = [] if settings.is_on("spi") else ["SPI is off"]
        wrong += [
            f"{key} is {settings.values.get(key, 'not set')}, and the pixels need {value}"
            for key, value in kind.clock.items()
            if settings.values.get(key) != value
        ]
        cure = f"{REINSTALL}. Remove any later line in config.txt that undoes it, and reboot."
        right = ", ".join(["SPI is on", *(f"{key}={value}" for key, value in kind.clock.items())])
        yield from [fail(what, cure) for what in wrong] or [ok(right)]
    elif computer.hardware.strip.pin != 21 and kind != PI_5 and settings.is_on("audio"):
        what = f"analogue sound takes the PWM that pixels on pin {computer.hardware.strip.pin} need"
        yield fail(what, "Set dtparam=audio=off in config.txt, and reboot.")


def _taken(settings: boot.BootSettings) -> Iterator[tuple[int, str, str]]:
    """Each pin that the kernel will take, what for, and the line that says so."""
    for names, (purpose, pins) in _PARAMETERS.items():
        if settings.is_on(*names):
            line = names[0] if names[0] == "enable_uart" else f"dtparam={names[0]}"
            yield from ((pin, purpose, line) for pin in pins)
    for overlay, parameters in settings.overlays:
        kind = next((name for name in _OVERLAYS if f"{overlay}-".startswith(f"{name}-")), "")
        for usual, parameter in _OVERLAYS.get(kind, {}).items():
            moved = parameters.get(parameter, "")
            yield int(moved) if moved.isdecimal() else usual, overlay, f"dtoverlay={overlay}"


def conflicts(computer: Computer) -> Iterator[Observation]:
    settings, hardware = _settings(computer), computer.hardware
    if settings is None:
        return
    ours = {use.number: use.purpose for use in hardware.pins}
    failures = [
        fail(
            f"pin {pin} is for {ours[pin]}, but {purpose} takes it",
            f"Remove the {line} line from config.txt, and reboot.",
        )
        for pin, purpose, line in _taken(settings)
        if pin in ours and not (purpose == "I²C" and hardware.sensors.on_i2c)
    ]
    yield from failures or [ok("no known setting in config.txt takes the board's pins")]
