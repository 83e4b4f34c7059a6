"""From checked values to the objects that use them, with the checks that span several keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..boards.layout import Layout
from ..devices import Hardware, Wiring
from ..errors import Problem
from ..layout import HOLES
from ..lights import Look
from ..lights.displays import DISPLAYS
from ..referee.settings import Settings
from ..rules import SWITCHES, Board, RulesError
from ..rules.board import HOLE_COUNT
from .keys import COMPANION_PORT, SECTIONS

_SPI_PINS = (7, 8, 9, 11)
_PIXEL_PINS = (10, 12, 13, 18, 19, 21)


@dataclass(frozen=True)
class Config:
    settings: Settings = field(default_factory=Settings)
    look: Look = field(default_factory=Look)
    hardware: Hardware = field(default_factory=Hardware)
    wiring: Wiring = field(default_factory=Wiring)
    companion: bool = True
    companion_port: int = COMPANION_PORT
    layout = Layout.of(Board(), [(hole.x, hole.y) for hole in HOLES])
    die = DISPLAYS["matrix5"]

    @property
    def board(self) -> Board:
        return self.settings.board


def build(given: Mapping[str, Any]) -> Config:
    """`given` has the keys that the file set, as `section.key`."""
    defaults = {f"{s}.{n}": key.default for s, keys in SECTIONS.items() for n, key in keys.items()}
    values = {**defaults, **given}
    settings = _settings(values, given)
    colours = {
        name: tuple(bytes.fromhex(values[f"colours.{name}"].lstrip("#")))
        for name in SECTIONS["colours"]
    }
    return Config(
        settings,
        Look(
            {name: (r, g, b) for name, (r, g, b) in colours.items()},
            values["light.gamma"],
            values["light.current_ma"],
        ),
        _hardware(values),
        _wiring(settings.board, values["wiring.dome"], given),
        values["companion.enabled"],
        values["companion.port"],
    )


def _settings(values: Mapping[str, Any], given: Mapping[str, Any]) -> Settings:
    def holes(key: str, names: Iterable[str]) -> Any:
        try:
            return tuple(Board().hole(name) for name in names)
        except RulesError as error:
            raise Problem(f"board.{key}: {error}.") from None

    xx = holes("xx", values["board.xx"])
    warps = tuple(holes("warps", warp) for warp in values["board.warps"])
    try:
        board = Board(tuple(values["board.colours"]), xx, warps, tuple(values["board.symbols"]))
    except RulesError as error:
        raise Problem(f"board.{error}.") from None
    try:
        return Settings(
            board=board,
            edition=values["rules.edition"],
            house_rules={s: given[f"rules.{s}"] for s in SWITCHES if f"rules.{s}" in given},
            players=tuple(values[f"seats.{colour}"] for colour in board.colours),
            hints=values["rules.hints"],
            change_mind=values["rules.change_mind"],
            brightness=values["light.brightness"],
            mute=values["sound.mute"],
            idle_minutes=values["light.idle_minutes"],
        )
    except RulesError as error:
        raise Problem(f"rules.edition: {error}.") from None


def _all_different(uses: Iterable[tuple[str, str]], cure: str) -> None:
    users: dict[str, str] = {}
    for key, thing in uses:
        if thing in users:
            who = f"{key} has" if users[thing] == key else f"{users[thing]} and {key} both have"
            raise Problem(f"{who} {thing}{' twice' * (users[thing] == key)}; {cure}.")
        users[thing] = key


def _hardware(values: Mapping[str, Any]) -> Hardware:
    for key in ("pins.rows", "pins.columns"):
        if len(values[key]) != 8:
            raise Problem(f"{key} has {len(values[key])} pins; the matrix needs 8.")
    pins = [(key, pin) for key in ("pins.rows", "pins.columns") for pin in values[key]]
    pins += [(key, values[key]) for key in ("pins.dome", "pins.pixels", "pins.buzzer")]
    _all_different(((key, f"pin {pin}") for key, pin in pins), "give each signal a pin of its own")
    data = values["pins.pixels"]
    if data != 10 and values["pixels.library"] == "neopixel_spi":
        raise Problem(f"pins.pixels is {data}, but neopixel_spi can only use pin 10.")
    if data not in _PIXEL_PINS:
        raise Problem(
            f"pins.pixels is {data}; pixels need pin 10, or 12, 13, 18, 19 or 21 as root."
        )
    for key, pin in pins:
        if data == 10 and pin in _SPI_PINS:
            raise Problem(f"{key} has pin {pin}, which SPI takes for the pixels; use another.")
    return Hardware(
        build=values["board.build"],
        port=values["board.port"],
        pin_library=values["pins.library"],
        settle_us=values["pins.settle_us"],
        row_pins=tuple(values["pins.rows"]),
        column_pins=tuple(values["pins.columns"]),
        dome_pin=values["pins.dome"],
        pixel_pin=data,
        buzzer_pin=values["pins.buzzer"],
        pixel_library=values["pixels.library"],
        pixel_order=values["pixels.order"].upper(),
        bit0=values["pixels.bit0"],
    )


def _wiring(board: Board, dome: list[int], given: Mapping[str, Any]) -> Wiring:
    """Holes go by this board's names, and one that is left out keeps the kit's wiring."""
    kit = Wiring()
    if len(dome) != len(kit.pixels) - HOLE_COUNT:
        raise Problem(f"wiring.dome has {len(dome)} pixels; the dome has 37.")
    reeds, pixels = [], []
    for hole, name in enumerate(board.names):
        row, column = given.get(f"wiring.reeds.{name.lower()}", divmod(kit.reeds[hole], 8))
        reeds.append((f"wiring.reeds.{name}", 8 * row + column))
        pixel = given.get(f"wiring.pixels.{name.lower()}", kit.pixels[hole])
        pixels.append((f"wiring.pixels.{name}", pixel))
    pixels += [("wiring.dome", pixel) for pixel in dome]
    cure = "give each its own, or run `trouble-pi calibrate`"
    _all_different(((key, f"row {r // 8}, column {r % 8}") for key, r in reeds), cure)
    _all_different(((key, f"pixel {pixel}") for key, pixel in pixels), cure)
    return Wiring(tuple(reed for _, reed in reeds), tuple(pixel for _, pixel in pixels))
