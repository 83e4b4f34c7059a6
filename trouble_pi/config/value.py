"""Everything that the configuration and the board file decide, as one value."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from ..boards import Board
from ..boards.layout import Layout
from ..common.keys import Keys, Values
from ..devices import Hardware, Wiring
from ..referee.settings import Settings
from ..show import Look
from ..show.displays import DieDisplay


@dataclass(frozen=True)
class Config:
    """A board, how it is built, and how it is to be played."""

    settings: Settings
    layout: Layout
    die: DieDisplay
    hardware: Hardware
    wiring: Wiring
    look: Look
    companion: bool
    companion_port: int
    companion_names: tuple[str, ...] = ()
    board_path: Path | None = None
    """The board's file, unless it is a shipped one."""
    keys: Keys = field(default_factory=dict, compare=False, repr=False)
    """Every key that a configuration may have on this board."""
    parts: Values = field(default_factory=dict, compare=False, repr=False)
    """Those that it set to say how the board is built, but for the wiring."""
    path: Path | None = field(default=None, compare=False)
    """The file that it was read from."""
    hooks: tuple[Path, ...] = ()

    @property
    def board(self) -> Board:
        return self.settings.board

    @property
    def folder(self) -> Path:
        """Where the files that it names are looked for."""
        return (self.path.parent if self.path else Path()).absolute()

    @property
    def ring(self) -> list[int]:
        """Where in the chain the die's ring is."""
        return [self.wiring.pixels[self.board.hole_count + pixel] for pixel in self.die.ring]

    def picture(self, name: str) -> list[int]:
        """The pixels of a frame that show a picture to the first seat; or else the whole die."""
        drawn = self.die.picture(name) or range(self.die.pixel_count)
        return [self.board.hole_count + pixel for pixel in drawn]

    def wired(self, wiring: Wiring, pixel_order: str) -> "Config":
        strip = replace(self.hardware.strip, order=pixel_order)
        return replace(self, wiring=wiring, hardware=replace(self.hardware, strip=strip))
