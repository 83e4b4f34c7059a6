"""What config.txt does to the pixels' timing, and to the board's pins."""

from collections.abc import Iterator

from ...devices.pins import I2C_PINS
from ...pi_models import PI_5, family
from .. import boot
from .computer import I2C_CURE, REINSTALL, Computer, Result, fail, ok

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


def _settings(computer: Computer) -> boot.Settings | None:
    name, path = computer.gpio_model or "", boot.find(computer.root)
    kind = family(name)
    return boot.read(path, name, kind) if path and kind else None


def boot_settings(computer: Computer) -> Iterator[Result]:
    settings, kind = _settings(computer), family(computer.gpio_model or "")
    if kind is None:
        return
    if settings is None:
        yield fail("there is no /boot/firmware/config.txt", "Use Raspberry Pi OS.")
        return
    if computer.hardware.sensors.on_i2c:
        yield ok("I²C is on") if settings.is_on(*_I2C) else fail("I²C is off", I2C_CURE)
    if computer.hardware.strip.pin == 10:
        wrong = ["SPI is off"] * (not settings.is_on("spi"))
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


def _taken(settings: boot.Settings) -> Iterator[tuple[int, str, str]]:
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


def conflicts(computer: Computer) -> Iterator[Result]:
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
