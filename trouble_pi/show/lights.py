"""Putting a frame together from the view, the running animations and the tune."""

from collections.abc import Container, Iterable
from math import inf
from typing import NamedTuple

from ..boards import Board
from ..boards.layout import Layout
from ..game.events import DroppedOut, Entered, Left, Moved, Popped
from ..game.game import Phase
from ..game.news import Played
from ..view import News, Signal, View
from . import dome, holes, sound
from .canvas import VIOLET, Canvas, Colour, Look, breath, for_pixels
from .displays import DieDisplay
from .dome import PlainDomeCanvas
from .holes import paint_code
from .sound import Tune, TunePlayer

FULL_RATE = 60
_BREATHING_RATE = 20
_DIMMED_RATE = 1
_DIMMED_SHARE = 0.15
_AWAKE_MS = 10_000


class Extras:
    """The lights and tunes that a maker's hooks have asked for."""

    def __init__(self) -> None:
        self.tunes = TunePlayer()
        self._holes: dict[int, tuple[Colour, float]] = {}
        self._awake_until = -inf

    def light(
        self, now: float, holes: Iterable[int], colour: Colour | None, ms: float | None
    ) -> None:
        for hole in holes:
            self._holes.pop(hole, None)
            if colour is not None:
                self._holes[hole] = colour, inf if ms is None else now + ms
        self._awake_until = max(self._awake_until, now + min(inf if ms is None else ms, _AWAKE_MS))

    def play(self, now: float, tune: Tune) -> None:
        self.tunes.begin(now, tune)

    def awake(self, now: float) -> bool:
        """Whether a dimmed board should show them in full."""
        return now < max(self._awake_until, self.tunes.ends)

    def paint(self, canvas: Canvas, now: float, level: float, cued: Container[int]) -> None:
        for hole, (colour, until) in self._holes.items():
            if now < until and hole not in cued:
                canvas.paint([hole], colour, level)


class Frame(NamedTuple):
    pixels: bytes
    """Red, green and blue for each hole, and then for each pixel of the die's display."""
    tone: int
    """Hertz, or 0 for silence."""
    rate: int
    """How many frames a second it takes to keep this moving."""
    without_code: bytes | None = None
    """While a pairing code shows, the pixels as they would be without it."""
    facing: int | None = 0
    """The seat that the die's picture is upright for; None if it points at one."""


class Lights:
    def __init__(
        self, now: float, board: Board, layout: Layout, die: DieDisplay, look: Look
    ) -> None:
        self._die = die
        self._turns = [layout.turn(seat) for seat in board.seats]
        self._animations = holes.Effects(board, layout)
        self._look = look
        self._moments = dome.Moments()
        self._effects: list[tuple[float, holes.Effect]] = []
        self._tunes = sound.TunePlayer()
        self._tunes.play(now, "ready")
        self._code: tuple[float, str] | None = None
        self.extras = Extras()
        self.warning = False
        """Whether to show that a game is not being saved, or was not resumed."""

    def show_code(self, now: float, code: str | None) -> None:
        if not (self._code and self._code[1] == code):
            self._code = (now, code) if code else None

    def hear(self, now: float, news: News, view: View) -> None:
        """Start whatever animation and tune a piece of news calls for."""
        tune, moments = sound.name_for(news), self._moments
        if isinstance(news, Played):
            if isinstance(news.event, Popped):
                moments.shown, moments.missed = now, sound.missed(news)
            elif isinstance(news.event, Moved | Entered | Left | DroppedOut):
                moments.shown = -inf
            begun = self._animations.for_news(news, self._colours(view))
            self._effects += [(now, effect) for effect in begun]
        elif news is Signal.ROLLING:
            moments.pop(now)
        elif news is Signal.REMINDER and view.turn is not None:
            seat = view.moves[0].seat if view.moves else view.turn
            self._effects.append((now, self._animations.beckon(seat, self._colours(view)[seat])))
        elif news is Signal.REFUSED and view.game and view.game.over:
            if self._effects:
                return
            winner, tune = view.game.position.places[0], "win"
            again = self._animations.win(winner, self._colours(view)[winner], 4000)
            self._effects = [(now, again)]
        if tune:
            self._tunes.play(now, tune)
        self._drop_finished(now)

    def frame(self, now: float, view: View) -> Frame:
        self._drop_finished(now)
        tunes = self.extras.tunes if now < self.extras.tunes.ends else self._tunes
        tone = 0 if view.settings.mute else tunes.tone(now)
        dimmed = view.dimmed and not self._code and not self.extras.awake(now)
        brightness = view.settings.brightness * (_DIMMED_SHARE if dimmed else 1)
        canvas, die = self._paint(now, view, dimmed)
        pixels = for_pixels(bytes(canvas) + bytes(die), self._look, brightness)
        if dimmed:
            return Frame(pixels, 0, _DIMMED_RATE, facing=die.facing)
        without_code = None
        if self._code:
            # Drawn apart, since the current limit dims every pixel by how much of the code is lit.
            paint_code(canvas, now - self._code[0], self._code[1], view.board)
            without_code, both = pixels, bytes(canvas) + bytes(die)
            pixels = for_pixels(both, self._look, brightness)
        moving = self._effects or view.phase == Phase.ROLLING or now < tunes.ends
        return Frame(
            pixels, tone, FULL_RATE if moving else _BREATHING_RATE, without_code, die.facing
        )

    def _drop_finished(self, now: float) -> None:
        if self._effects:
            self._effects = [(at, one) for at, one in self._effects if now < at + one.lasts_ms]

    def _colours(self, view: View) -> list[Colour]:
        return [self._look.colours[name] for name in view.board.colours]

    def _paint(self, now: float, view: View, still: bool) -> tuple[Canvas, dome.DomeCanvas]:
        clock, now = now, 0 if still else now
        canvas, colours = Canvas(view.board.hole_count), self._colours(view)
        holes.paint_ground(canvas, now, view, colours)
        ceiling = holes.CEILING if view.moves else 1.0
        for began, effect in self._effects:
            for hole, colour, level in effect.glows(max(now - began, 0) / effect.lasts_ms):
                canvas.glow(hole, colour, level * ceiling)
        self.extras.paint(canvas, clock, ceiling, view.cues)
        holes.paint_cues(canvas, now, view, colours)
        if self._die.draws_pictures:
            die = dome.DomeCanvas(self._die, self._turns, colours)
        else:
            die = PlainDomeCanvas(self._die, self._turns, colours, canvas, now, view)
        die.paint_view(now, view, dome.Moments() if view.dimmed else self._moments)
        if self.warning and view.phase != Phase.ROLLING:
            die.paint_warning(now)
        return canvas, die


# The sign that the board cannot play. It needs to know only how long the chain is.

STANDBY_TUNE: Tune = ((660, 300), (440, 500), (0, 400)) * 3
_SWELL_MS = 2000
_SWELLING_MS = 120_000
_GLOW = 0.45


def standby_budget_ma(count: int) -> int:
    """No configuration may allow less."""
    return max(count + 100, 200)


def standby_pixels(elapsed: float, count: int) -> bytes:
    """Every third pixel swells for a while, and then only glows."""
    canvas = Canvas(count)
    canvas.paint(range(0, count, 3), VIOLET, 1)
    full = for_pixels(bytes(canvas), Look(current_ma=standby_budget_ma(count)), 40)
    level = breath(elapsed, _SWELL_MS) if elapsed < _SWELLING_MS else _GLOW
    return bytes(round(part * level**2) for part in full)
