"""Where everything on the starter is. Height is measured from the floor of the wells."""

from dataclasses import dataclass
from math import copysign

from trouble_pi import config

from ..body.magnets import Mounting
from ..plan import MAGNET_DIAMETER, MAGNET_HEIGHT, REED_OFFSET, Point

CONFIG = config.load(board="starter")
BOARD = CONFIG.board
CURRENT_MA = 400
"""What the guide sets, since the pixels share the Pi's supply."""

CARD = 4.0
SIZE = (256.0, 330.0)
"""Each half fits both A4 and Letter."""
CAP_DIAMETER = 38.0
PEG_HEIGHT = 24.0
"""Two caps, rim to rim."""
CAP_TOP = (0.7, 1.3)
"""The plastic between the magnet and the floor."""
WELL = CAP_DIAMETER + 2
MAGNET = (MAGNET_DIAMETER, MAGNET_HEIGHT)
REED_GLASS = (14.0, 2.0)
LIGHT_OFFSET = 26.0
LIGHT_DIAMETER = 6.0
STRING_PITCH = 100.0
JUMPER = 300.0
BUTTON_AT, BUTTON_HOLE = (46.0, 0.0), 30.0

_TAPE, _SUNK = 0.1, 0.4
_BELOW = MAGNET[1] / 2 + _TAPE + REED_GLASS[1] / 2
MOUNTING = Mounting(
    MAGNET,
    heights=(_BELOW + CAP_TOP[0], _BELOW + CAP_TOP[1] + _SUNK),
    lengths=(10.2, 16.0),
    play=(WELL - CAP_DIAMETER) / 2 + 0.5 + 0.5,
)
"""The play is the cap's in its well, the magnet's in its cap, and the reed's in its slot."""


@dataclass(frozen=True)
class Site:
    name: str
    at: Point
    pin: int
    pixel: int

    @property
    def _outwards(self) -> float:
        return copysign(1, self.at[0])

    @property
    def light(self) -> Point:
        """To one side, so that no peg stands between it and either player."""
        return self.at[0] + self._outwards * LIGHT_OFFSET, self.at[1]

    @property
    def reed(self) -> Point:
        """It lies along x."""
        return self.at[0] - self._outwards * REED_OFFSET, self.at[1]


_PINS = [use.number for use in CONFIG.hardware.sensors.pins]
SITES = tuple(
    Site(name, place, _PINS[reed], pixel)
    for name, place, reed, pixel in zip(
        BOARD.names, CONFIG.layout.holes, CONFIG.wiring.reeds, CONFIG.wiring.pixels, strict=False
    )
)
DIE = dict(
    zip(
        CONFIG.wiring.pixels[BOARD.hole_count :],
        CONFIG.die.places(CONFIG.layout.seat_angles[0]),
        strict=True,
    )
)
LIGHTS = dict(sorted((DIE | {site.pixel: site.light for site in SITES}).items()))
"""Where each pixel that is used goes, by its place on the string."""
