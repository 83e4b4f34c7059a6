"""The keys that say how a board is built. Both a board file and the configuration give them."""

from typing import Any

from ..bits import each, mask
from ..boards import Board
from ..devices import Hardware, Wiring
from ..devices.hardware import BUILD_KEY
from ..devices.pixels import CHAIN_LIMIT
from ..devices.sensors import SENSORS, SensorKind
from ..errors import Problem, RulesError
from ..keyfile import KeyFile
from ..keys import Key, Keys, all_different, choice, number, within
from ..lights.displays import DISPLAYS, DieDisplay

_CURE = "give each its own, or run `trouble-pi calibrate`"
_PLACE = within(0, CHAIN_LIMIT - 1)


def _kind_keys() -> Keys:
    return {
        "sensors.kind": choice(next(iter(SENSORS)), "How the reeds are wired.", SENSORS),
        "die.kind": choice(next(iter(DISPLAYS)), "The pixels under the dome.", DISPLAYS),
        "board.build": BUILD_KEY,
    }


class Parts:
    """What one file makes of them. Where it is silent, what the `earlier` file gave stands."""

    def __init__(self, file: KeyFile, board: Board, earlier: "Parts | None" = None) -> None:
        self._file = file
        self._board = board
        self._inherited = earlier.given if earlier else {}
        self.keys: Keys = {}
        """Which keys there are depends on the board, and on the kinds that are chosen."""
        self.given: dict[str, Any] = {}
        kinds, holes = self._read(_kind_keys()), board.hole_count
        kind, display = SENSORS[kinds["sensors.kind"]], DISPLAYS[kinds["die.kind"]]
        sensors = kind.configured(kinds | self._read(kind.keys(holes)), holes)
        self.die: DieDisplay = display.configured(self._read(display.keys()))
        values = self._read(Hardware.keys(sensors))
        # The earlier wiring goes by hole, not by name, since the colours may be in another order.
        self._inherited = {}
        usual = Wiring.in_order(sensors.usual_reeds(holes), self.die.pixel_count)
        same_reeds = earlier and _arrangement(earlier.hardware.sensors) == _arrangement(sensors)
        reeds = self._reeds(sensors, (earlier.wiring if earlier and same_reeds else usual).reeds)
        same_die = earlier and earlier.die.pixel_count == self.die.pixel_count
        pixels = self._pixels((earlier.wiring if earlier and same_die else usual).pixels)
        dead = self._dead(earlier.wiring.dead if earlier else 0)
        self.wiring: Wiring = Wiring(reeds, pixels, self._length(pixels), dead)
        self.hardware: Hardware = Hardware.configured(values, sensors, self.wiring.length)

    def cure_for(self, name: str) -> str | None:
        """For a key that is unknown only because another kind is chosen."""
        owners = {
            "sensors": [k for k, kind in SENSORS.items() if name in kind.keys(1)],
            "die": [k for k, kind in DISPLAYS.items() if name in kind.keys()],  # noqa: SIM118
        }
        for section, kinds in owners.items():
            if kinds:
                named = " or ".join(f'"{kind}"' for kind in kinds)
                return f"it goes with kind = {named} under [{section}]"
        return None

    def _read(self, declared: Keys) -> dict[str, Any]:
        inherited = self._inherited.keys() & declared.keys()
        keys = declared | {n: declared[n]._replace(default=self._inherited[n]) for n in inherited}
        values = self._file.values(keys)
        self.keys |= keys
        self.given |= {name: value for name, value in values.items() if name in self._file}
        return values

    def _one(self, name: str, key: Key) -> Any:
        return self._read({name: key})[name]

    def _by_hole(self, section: str, key: Key, defaults: list[Any]) -> dict[str, Any]:
        """The values by their keys as a person would write them."""
        names = [f"{section}.{name}" for name in self._board.names]
        keys = {n.lower(): key._replace(default=d) for n, d in zip(names, defaults, strict=False)}
        return dict(zip(names, self._read(keys).values(), strict=True))

    def _reeds(self, sensors: SensorKind, usual: tuple[int, ...]) -> tuple[int, ...]:
        written = [sensors.written(reed) for reed in usual]
        given = self._by_hole("wiring.reeds", sensors.reed_key(), written)
        reeds = {name: sensors.reed(value) for name, value in given.items()}
        all_different(((name, sensors.describe(reed)) for name, reed in reeds.items()), _CURE)
        return tuple(reeds.values())

    def _pixels(self, usual: tuple[int, ...]) -> tuple[int, ...]:
        last, size = CHAIN_LIMIT - 1, self.die.pixel_count
        dome_key = Key(
            list[_PLACE],  # type: ignore[valid-type]
            list(usual[self._board.hole_count :]),
            f"Places in the chain. From the first seat: {self.die.order}.",
            f"a list of {size} numbers from 0 to {last}",
        )
        if len(dome := self._one("wiring.dome", dome_key)) != size:
            raise Problem(f"wiring.dome has {len(dome)} pixels; the dome has {size}.")
        allowed = f"a place in the chain, from 0 to {last}"
        hole_key = Key(_PLACE, 0, "Each hole's place in the chain.", allowed)
        given = self._by_hole("wiring.pixels", hole_key, list(usual))
        uses = [*given.items(), *(("wiring.dome", pixel) for pixel in dome)]
        all_different(((name, f"pixel {pixel}") for name, pixel in uses), _CURE)
        return tuple(pixel for _, pixel in uses)

    def _length(self, pixels: tuple[int, ...]) -> int:
        about = "How many the chain has, unused ones too. `trouble-pi calibrate` tries them all."
        length: int = self._one("pixels.count", number(max(pixels) + 1, about, 1, CHAIN_LIMIT))
        if length <= max(pixels):
            raise Problem(
                f"pixels.count is {length}, and the holes and the die need {max(pixels) + 1}; "
                "raise it, or leave it out."
            )
        return length

    def _dead(self, usual: int) -> int:
        about = "Reeds that `trouble-pi calibrate` found dead. Games go on without them."
        names = [self._board.names[hole] for hole in each(usual)]
        given = self._one("wiring.dead", Key(list[str], names, about, 'a list of holes, as ["T3"]'))
        try:
            return mask(map(self._board.hole, given))
        except RulesError as error:
            raise Problem(f"wiring.dead: {error}.") from None


def _arrangement(sensors: SensorKind) -> object:
    return type(sensors), sensors.grid
