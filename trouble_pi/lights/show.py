"""Putting a frame together from the view, the running animations and the tune."""

from math import inf
from typing import NamedTuple

from ..referee.events import Entered, Left, Moved, Popped
from ..referee.news import News, Notice, Played
from ..referee.view import View
from . import dome, effects, holes, sound
from .canvas import Canvas, Colour
from .output import Look, for_pixels

FULL_RATE = 60
_BREATHING_RATE = 20
_DIMMED_RATE = 1
_DIMMED_SHARE = 0.15
_ROLL_KEEPS_DOME_MS = 2000


class Frame(NamedTuple):
    pixels: bytes
    """Red, green and blue for each of the 60 holes and then the dome's 37."""
    tone: int
    """Hertz, or 0 for silence."""
    rate: int
    """How many frames a second it takes to keep this moving."""


class Lights:
    def __init__(self, now: float, look: Look) -> None:
        self._look = look
        self._moments = dome.Moments()
        self._effects: list[tuple[float, effects.Effect]] = []
        self._buzzer = sound.Buzzer()
        self._buzzer.play(now, "ready")
        self._code: tuple[float, str] | None = None
        self.warning = False
        """Whether to show that the game is not being saved."""

    def show_code(self, now: float, code: str | None) -> None:
        self._code = (now, code) if code else None

    def hear(self, now: float, news: News, view: View) -> None:
        """Start whatever animation and tune a piece of news calls for."""
        tune, moments = sound.name_for(news), self._moments
        if isinstance(news, Played):
            if isinstance(news.event, Popped):
                moments.shown, moments.missed = now, sound.missed(news)
            elif isinstance(news.event, Moved | Entered | Left):
                moments.shown = -inf
            begun = effects.for_news(news, self._colours(view))
            self._effects += [(now, effect) for effect in begun]
        elif news.kind == "rolling":
            moments.pop(now)
        elif news == Notice("refused") and view.phase == "over" and view.game:
            if self._effects:
                return
            winner, tune = view.game.state.places[0], "win"
            self._effects = [(now, effects.win(winner, self._colours(view)[winner], 4000))]
        if tune:
            self._buzzer.play(now, tune)
        self._drop_finished(now)

    def frame(self, now: float, view: View) -> Frame:
        self._drop_finished(now)
        tone = 0 if view.settings.mute else self._buzzer.tone(now)
        if view.dimmed and not self._code:
            brightness = view.settings.brightness * _DIMMED_SHARE
            return Frame(for_pixels(self._paint(0, view), self._look, brightness), 0, _DIMMED_RATE)
        pixels = for_pixels(self._paint(now, view), self._look, view.settings.brightness)
        moving = self._effects or view.phase == "rolling" or now < self._buzzer.ends
        return Frame(pixels, tone, FULL_RATE if moving else _BREATHING_RATE)

    def _drop_finished(self, now: float) -> None:
        if self._effects:
            self._effects = [(at, one) for at, one in self._effects if now < at + one.lasts_ms]

    def _colours(self, view: View) -> list[Colour]:
        return [self._look.colours[name] for name in view.rules.board.colours]

    def _paint(self, now: float, view: View) -> bytes:
        canvas, colours = Canvas(), self._colours(view)
        holes.paint_ground(canvas, now, view, colours)
        ceiling = holes.CEILING if view.moves else 1.0
        for began, effect in self._effects:
            for hole, colour, level in effect.glows(max(now - began, 0) / effect.lasts_ms):
                canvas.glow(hole, colour, level * ceiling)
        holes.paint_cues(canvas, now, view, colours)
        dome.paint(canvas, now, view, colours, dome.Moments() if view.dimmed else self._moments)
        if self.warning and view.phase != "rolling":
            dome.paint_warning(canvas, now)
        if self._code and now > self._moments.popped + _ROLL_KEEPS_DOME_MS:
            dome.paint_code(canvas, now - self._code[0], self._code[1])
        return bytes(canvas)
