"""Showing every reed and the dome as they are, with no game and no questions."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

from rich.columns import Columns
from rich.console import Group
from rich.text import Text

from .. import dice
from ..common.bits import each
from ..config import Config
from ..devices import Devices, Reading
from ..show.canvas import WHITE, Canvas, for_pixels

DOME = "Dome"
_STEP_MS = 50
_CLICK_MS = 30
_CLOSING_HZ, _OPENING_HZ = 1568, 1047


class Contact(NamedTuple):
    name: str
    """A hole's; DOME; or "" for an input that is no hole's."""
    wire: str
    closed: bool
    closings: int
    """How often it has been seen to close. One that was closed from the start has none."""


class Sight(NamedTuple):
    """One moment, safe to read in any thread."""

    contacts: tuple[Contact, ...]
    """Each hole, then any stray input that has closed, then the dome."""
    pixels: bytes
    problem: str | None

    def as_json(self) -> dict[str, object]:
        contacts = [contact._asdict() for contact in self.contacts]
        return {"contacts": contacts, "pixels": list(self.pixels), "problem": self.problem}


class Watch:
    def __init__(self, devices: Devices, config: Config) -> None:
        self._devices = devices
        self._config = config
        self._last: Reading | None = None
        self._closings: Counter[int | None] = Counter()
        """By input; None is the dome."""
        self._strays: set[int] = set()
        self._secret = dice.new_secret()
        self._click = -inf, 0
        self.sight = self._look(None)

    def step(self, now: float, say: Callable[[str], None]) -> float:
        """Returns when there will next be something to do."""
        sensors, config = self._devices.sensors, self._config
        readings = sensors.read(now)
        for reading in readings:
            self._take(reading, say)
        if sensors.problem != self.sight.problem:
            say(sensors.problem or "The board answers again.")
        if readings or sensors.problem != self.sight.problem:
            self.sight = self._look(sensors.problem)
        began, hertz = self._click
        tone = hertz if now < began + _CLICK_MS and not config.settings.mute else 0
        self._devices.output(now, config.wiring.chain(self.sight.pixels), tone)
        return min(sensors.due, now + _STEP_MS)

    def _take(self, reading: Reading, say: Callable[[str], None]) -> None:
        before, self._last = self._last, reading
        reeds = self._config.wiring.reeds
        changed: list[int | None] = [*each(reading.closed ^ (before.closed if before else 0))]
        if not before and self._config.hardware.sensors.spares_read_closed:
            changed = [reed for reed in changed if reed in reeds]
        changed += [None] * (reading.dome != bool(before and before.dome))
        for reed in changed:
            name, wire, closed, _ = self._contact(reed)
            self._closings[reed] += closed and before is not None
            if reed is not None and not name:
                self._strays.add(reed)
            self._click = reading.at, _CLOSING_HZ if closed else _OPENING_HZ
            say(f"{name or 'No hole'} ({wire}): {'closed' if closed else 'open'}")

    def _contact(self, reed: int | None) -> Contact:
        config, last, count = self._config, self._last, self._closings[reed]
        if reed is None:
            return Contact(DOME, config.hardware.dome_wire, bool(last and last.dome), count)
        reeds = config.wiring.reeds
        name = config.board.names[reeds.index(reed)] if reed in reeds else ""
        closed = bool(last and last.closed >> reed & 1)
        return Contact(name, config.hardware.sensors.describe(reed), closed, count)

    def _look(self, problem: str | None) -> Sight:
        config = self._config
        reeds = (*config.wiring.reeds, *sorted(self._strays), None)
        contacts, canvas = tuple(map(self._contact, reeds)), Canvas(len(config.wiring.pixels))
        holes, dome = config.board.hole_count, contacts[-1]
        canvas.paint((hole for hole in range(holes) if contacts[hole].closed), WHITE, 0.8)
        if dome.closed:
            canvas.paint(range(holes, len(config.wiring.pixels)), WHITE, 0.5)
        elif dome.closings:
            canvas.paint(config.picture(str(dice.roll(self._secret, dome.closings))), WHITE, 0.8)
        pixels = for_pixels(bytes(canvas), config.look, config.settings.brightness)
        return Sight(contacts, pixels, problem)


def summary(sight: Sight) -> Iterator[str]:
    named = [contact for contact in sight.contacts if contact.name]
    yield f"Seen to close: {sum(bool(contact.closings) for contact in named)} of {len(named)}."
    for words, closed in (("Never closed", False), ("Closed all the time", True)):
        if names := [c.name for c in named if not c.closings and c.closed == closed]:
            yield f"{words}: {', '.join(names)}."
    if strays := [contact.wire for contact in sight.contacts if not contact.name]:
        yield f"Closed, but no hole's: {'; '.join(strays)}. `trouble-pi calibrate` learns these."


# What `watch` sees, as a grid that redraws itself in a terminal.


_KEY = "● closed   ✓ has closed   · not yet"


class Screen:
    def __init__(self) -> None:
        self.lines: deque[str] = deque(maxlen=6)

    def drawn(self, sight: Sight) -> Group:
        cells = Columns(map(_cell, sight.contacts), equal=True, padding=(0, 2))
        problem = Text(sight.problem or "", "bold yellow")
        return Group(cells, Text(_KEY, "dim"), problem, *map(Text, list(self.lines)))


def _cell(contact: Contact) -> Text:
    mark, style = ("✓", "green") if contact.closings else ("·", "dim")
    if contact.closed:
        mark, style = "●", "bold reverse"
    return Text(f"{mark} {contact.name or '?':<4}", style)
