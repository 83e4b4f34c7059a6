"""Every key of the configuration: its type, its default and what it is for."""

from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from ..devices import Hardware, Wiring
from ..lights import Look
from ..referee.settings import PLAYERS, Settings
from ..rules import EDITIONS, Board, Rules
from ..rules.board import HOLE_COUNT
from ..rules.editions import DECLARED, Switch

COMPANION_PORT = 8080


class Key(NamedTuple):
    kind: Any
    default: Any
    about: str
    allowed: str
    """What to write, as the end of a sentence that begins "use"."""


def _choice(default: str, about: str, *choices: str) -> Key:
    listed = ", ".join(f'"{choice}"' for choice in choices)
    return Key(Literal[choices], default, about, f"one of {listed}")


def _flag(default: bool, about: str) -> Key:
    return Key(bool, default, about, "true or false")


def _number(default: float, about: str, low: float, high: float) -> Key:
    kind = Annotated[type(low), Meta(ge=low, le=high)]  # type: ignore[valid-type]
    whole = "a whole number" if isinstance(low, int) else "a number"
    return Key(kind, default, about, f"{whole} from {low:g} to {high:g}")


def _switch(name: str, switch: Switch) -> Key:
    default = getattr(Rules, name)
    if switch.choices:
        return _choice(default, switch.help, *switch.choices)
    return _flag(default, switch.help)


_SETTINGS, _BOARD, _HARDWARE, _LOOK, _WIRING = Settings(), Board(), Hardware(), Look(), Wiring()
_PIN = Annotated[int, Meta(ge=2, le=27)]
_PIXEL = Annotated[int, Meta(ge=0, le=len(_WIRING.pixels) - 1)]
_LINE = Annotated[int, Meta(ge=0, le=7)]

SECTIONS: dict[str, dict[str, Key]] = {
    "rules": {
        "edition": Key(
            str,
            _SETTINGS.edition,
            "The edition. Each switch below follows it unless it is set here.",
            "one of " + ", ".join(f'"{name}"' for name in EDITIONS),
        ),
        **{name: _switch(name, switch) for name, switch in DECLARED.items()},
        "change_mind": _flag(_SETTINGS.change_mind, "A move can be withdrawn until the next pop."),
        "hints": _flag(_SETTINGS.hints, "A double press during a move shows the expert's choice."),
    },
    "seats": {
        colour: _choice(PLAYERS[0], f"Who plays {colour}.", *PLAYERS) for colour in _BOARD.colours
    },
    "board": {
        "build": _choice(_HARDWARE.build, "What scans the board.", "gpio", "pico"),
        "port": Key(str, _HARDWARE.port, "The Pico's serial port.", '"auto" or a port\'s name'),
        "colours": Key(
            list[str], list(_BOARD.colours), "The seats, clockwise from T0.", "a list of colours"
        ),
        "xx": Key(
            list[str], [f"T{n}" for n in _BOARD.xx], "The XX holes.", "a list of track holes"
        ),
        "warps": Key(
            list[tuple[str, str]],
            [[f"T{end}" for end in warp] for warp in _BOARD.warps],
            "The warps.",
            "a list of pairs of track holes",
        ),
        "symbols": Key(
            list[str],
            list(_BOARD.symbols),
            "The power die's faces.",
            'a list of six of "blank", "shield" and "again"',
        ),
    },
    "pins": {
        "library": _choice(
            _HARDWARE.pin_library,
            '"auto" is RPi.GPIO up to the Pi 4, and lgpio on the Pi 5.',
            *("auto", "rpigpio", "lgpio"),
        ),
        **{
            name: Key(list[_PIN], list(pins), about, "a list of eight BCM pins, 2 to 27")
            for name, pins, about in (
                ("rows", _HARDWARE.row_pins, "The rows, towards which the diodes' cathodes point."),
                ("columns", _HARDWARE.column_pins, "The columns."),
            )
        },
        "dome": _number(_HARDWARE.dome_pin, "The dome's switch, to ground.", 2, 27),
        "pixels": _number(_HARDWARE.pixel_pin, "The pixels' data. Only 10 needs no root.", 2, 27),
        "buzzer": _number(_HARDWARE.buzzer_pin, "The buzzer's transistor.", 2, 27),
        "settle_us": _number(_HARDWARE.settle_us, "Microseconds for a column to rise.", 0, 500),
    },
    "pixels": {
        "library": _choice(
            _HARDWARE.pixel_library,
            '"auto" is neopixel up to the Pi 4, and neopixel_spi on the Pi 5.',
            *("auto", "neopixel", "neopixel_spi"),
        ),
        "order": _choice(
            _HARDWARE.pixel_order.lower(),
            "The pixels' colour order; with a w, they are RGBW.",
            *(rgb + w for w in ("", "w") for rgb in ("grb", "rgb", "brg", "bgr", "rbg", "gbr")),
        ),
        "bit0": _number(_HARDWARE.bit0, "neopixel_spi's byte for a 0; some need 128.", 1, 255),
    },
    "colours": {
        name: Key(
            Annotated[str, Meta(pattern=r"^#?[0-9a-f]{6}\Z")],
            "#" + bytes(colour).hex(),
            f"The light for {name}.",
            'six hexadecimal digits in quotes, such as "#ff8000"',
        )
        for name, colour in _LOOK.colours.items()
    },
    "light": {
        "brightness": _number(_SETTINGS.brightness, "Per cent.", 1, 100),
        "current_ma": _number(_LOOK.current_ma, "The pixels' current budget.", 200, 6000),
        "gamma": _number(_LOOK.gamma, "Gamma correction.", 1.0, 3.0),
        "idle_minutes": _number(_SETTINGS.idle_minutes, "Dim after this long.", 0.1, 1440.0),
    },
    "sound": {"mute": _flag(_SETTINGS.mute, "Silence the buzzer.")},
    "companion": {
        "enabled": _flag(True, "Serve the phone companion on the home network."),
        "port": _number(COMPANION_PORT, "Its port.", 1, 65535),
    },
    "wiring": {
        "dome": Key(
            list[_PIXEL],
            list(_WIRING.pixels[HOLE_COUNT:]),
            "Places in the chain: the matrix in reading order from the first seat, then the ring.",
            "a list of 37 numbers from 0 to 96",
        ),
    },
    "wiring.reeds": {
        name.lower(): Key(
            tuple[_LINE, _LINE], list(divmod(reed, 8)), "", "[row, column], each from 0 to 7"
        )
        for name, reed in zip(_BOARD.names, _WIRING.reeds, strict=True)
    },
    "wiring.pixels": {
        name.lower(): Key(_PIXEL, pixel, "", "a place in the chain, from 0 to 96")
        for name, pixel in zip(_BOARD.names, _WIRING.pixels, strict=False)
    },
}
