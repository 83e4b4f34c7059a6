"""The keys that say how a board is built. Both a board file and the configuration give them."""

from typing import Any

from ..boards import Board
from ..devices import Hardware, Wiring
from ..devices.sensors import SENSORS, SensorKind
from ..errors import Problem
from ..keyfile import KeyFile
from ..keys import Key, Keys, all_different, choice, within
from ..lights.displays import DISPLAYS

_CURE = "give each its own, or run `trouble-pi calibrate`"


class Parts:
    """What one file makes of them. Where it is silent, the `earlier` file's values stand."""

    def __init__(self, file: KeyFile, board: Board, earlier: "Parts | None" = None) -> None:
        self._file = file
        self._inherited = earlier.values if earlier else {}
        self.keys: Keys = {}
        """Which keys there are depends on the board, and on the kinds that are chosen."""
        self.values: dict[str, Any] = {}
        kinds = self._read(
            {
                "sensors.kind": choice(next(iter(SENSORS)), "How the reeds are wired.", SENSORS),
                "die.kind": choice(next(iter(DISPLAYS)), "The pixels under the dome.", DISPLAYS),
            }
        )
        kind, holes = SENSORS[kinds["sensors.kind"]], board.hole_count
        self.die = DISPLAYS[kinds["die.kind"]]
        sensors = kind.configured(self._read(kind.keys(holes)), holes)
        count = holes + self.die.pixel_count
        self.hardware = Hardware.configured(self._read(Hardware.keys(sensors)), sensors, count)
        # The earlier wiring goes by hole, not by name, since the colours may be in another order.
        self._inherited, usual = {}, Wiring.in_order(holes, self.die.pixel_count)
        same_reeds = earlier and _arrangement(earlier.hardware.sensors) == _arrangement(sensors)
        self.wiring: Wiring = Wiring(
            self._reeds(board, (earlier.wiring if earlier and same_reeds else usual).reeds),
            self._pixels(
                board, (earlier.wiring if earlier and earlier.die is self.die else usual).pixels
            ),
        )

    def _read(self, declared: Keys) -> dict[str, Any]:
        keys = {
            name: key._replace(default=self._inherited.get(name, key.default))
            for name, key in declared.items()
        }
        values = self._file.values(keys)
        self.keys |= keys
        self.values |= values
        return values

    def _by_hole(self, section: str, board: Board, key: Key, defaults: list[Any]) -> dict[str, Any]:
        """The values by their keys as a person would write them."""
        names = [f"{section}.{name}" for name in board.names]
        keys = {n.lower(): key._replace(default=d) for n, d in zip(names, defaults, strict=False)}
        return dict(zip(names, self._read(keys).values(), strict=True))

    def _reeds(self, board: Board, usual: tuple[int, ...]) -> tuple[int, ...]:
        sensors = self.hardware.sensors
        written = [sensors.written(reed) for reed in usual]
        given = self._by_hole("wiring.reeds", board, sensors.reed_key(), written)
        reeds = {name: sensors.reed(value) for name, value in given.items()}
        all_different(((name, sensors.describe(reed)) for name, reed in reeds.items()), _CURE)
        return tuple(reeds.values())

    def _pixels(self, board: Board, usual: tuple[int, ...]) -> tuple[int, ...]:
        last, size = len(usual) - 1, self.die.pixel_count
        place = within(0, last)
        dome_key = Key(
            list[place],  # type: ignore[valid-type]
            list(usual[board.hole_count :]),
            f"Places in the chain: {self.die.order}.",
            f"a list of {size} numbers from 0 to {last}",
        )
        (dome,) = self._read({"wiring.dome": dome_key}).values()
        if len(dome) != size:
            raise Problem(f"wiring.dome has {len(dome)} pixels; the dome has {size}.")
        about, allowed = (
            "Each hole's place in the chain.",
            f"a place in the chain, from 0 to {last}",
        )
        given = self._by_hole("wiring.pixels", board, Key(place, 0, about, allowed), list(usual))
        uses = [*given.items(), *(("wiring.dome", pixel) for pixel in dome)]
        all_different(((name, f"pixel {pixel}") for name, pixel in uses), _CURE)
        return tuple(pixel for _, pixel in uses)


def _arrangement(sensors: SensorKind) -> object:
    return type(sensors), sensors.grid
