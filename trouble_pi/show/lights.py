"""Putting a frame together from the view, the running animations and the tune."""

from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import NamedTuple

from ..boards import Board
from ..boards.layout import Layout
from ..game.events import DroppedOut, Entered, Left, Moved, Popped
from ..game.game import Phase
from ..game.news import Played
from ..view import ROLL_MS, News, Signal, View
from . import dome, holes, sound
from .canvas import VIOLET, Canvas, Colour, FlashGuard, Look, breath, for_pixels, subdued
from .displays import DieDisplay
from .dome import Drawing, PlainDomeCanvas
from .holes import Count, paint_code
from .sound import Tune, TunePlayer
from .tumble import STILL, Tumble

FULL_RATE = 60
_BREATHING_RATE = 20
_DIMMED_RATE = 1
_DIMMED_SHARE = 0.15
_AWAKE_MS = 10_000
_UNDER_THE_DOME = 0.85
"""The level of animations while the next thing to do is to press."""


class Extras:
    """The lights, drawings and tunes that a maker's hooks have asked for."""

    def __init__(self) -> None:
        self.tunes = TunePlayer()
        self._holes: dict[int, tuple[Colour, float, float]] = {}
        """Each one's colour, when it was asked for, and until when."""
        self._drawing: tuple[Drawing | None, float, float] = None, -inf, -inf
        self._awake_until = -inf

    def light(
        self, now: float, holes: Iterable[int], colour: Colour | None, ms: float | None
    ) -> None:
        for hole in holes:
            self._holes.pop(hole, None)
            if colour is not None:
                self._holes[hole] = colour, now, inf if ms is None else now + ms
        self._wake(now, ms)

    def draw(
        self, now: float, rows: Sequence[str], colour: Colour | None, ms: float | None
    ) -> None:
        drawing = Drawing(rows, colour) if colour and rows else None
        self._drawing = drawing, now, inf if ms is None else now + ms
        self._wake(now, ms)

    def _wake(self, now: float, ms: float | None) -> None:
        self._awake_until = max(self._awake_until, now + min(inf if ms is None else ms, _AWAKE_MS))

    def play(self, now: float, tune: Tune) -> None:
        self.tunes.begin(now, tune)

    def awake(self, now: float) -> bool:
        """Whether a dimmed board should show them in full."""
        return now < max(self._awake_until, self.tunes.ends)

    def lit(self, now: float, fresh: bool = False) -> Iterator[tuple[int, Colour]]:
        for hole, (colour, since, until) in self._holes.items():
            if _lasts(now, since, until, fresh):
                yield hole, colour

    def drawing(self, now: float, fresh: bool = False) -> Drawing | None:
        drawing, since, until = self._drawing
        return drawing if _lasts(now, since, until, fresh) else None


def _lasts(now: float, since: float, until: float, fresh: bool) -> bool:
    return now < until and not (fresh and now >= since + _AWAKE_MS)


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
        self._guard = FlashGuard(die.pixel_count, dict(die.tumbling(STILL)))
        self._counts: dict[tuple[int, int], Count] = {}
        """By the seat and the hole of each peg that is in the hand."""
        self._followed: View | None = None
        self._next_holes = 0
        self._sounds = sound.Sounds()
        self._sounds.play(now, sound.TUNES["start"])
        self._code: tuple[float, str] | None = None
        self.extras = Extras()
        self.warning = False
        """Whether to show that a game is not being saved, or was not resumed."""

    def show_code(self, now: float, code: str | None) -> None:
        if not (self._code and self._code[1] == code):
            self._code = (now, code) if code else None

    def hear(self, now: float, news: News, view: View) -> None:
        """Start whatever animation and tune a piece of news calls for."""
        moments, sounds = self._moments, self._sounds
        if not (isinstance(news, Played) and isinstance(news.event, Popped)):
            # A peg that was lifted before the face showed is counted only after the pips.
            self._follow(now, view)
        sounds.hear(now, news)
        if isinstance(news, Played):
            if isinstance(news.event, Popped):
                moments.shown, moments.missed = now, sound.missed(news)
            elif isinstance(news.event, Moved | Entered | Left | DroppedOut):
                moments.shown = -inf
            begun = self._animations.for_news(news, self._colours(view))
            self._effects += [(now, effect) for effect in begun]
        elif news is Signal.ROLLING:
            moments.tumble = Tumble(now)
            sounds.pop(now, moments.tumble.bounces)
        elif news is Signal.REMINDER and view.turn is not None:
            seat = view.moves[0].seat if view.moves else view.turn
            self._effects.append((now, self._animations.beckon(seat, self._colours(view)[seat])))
            sounds.play(now, sound.CALLS[view.board.colours[seat]])
        elif news is Signal.REFUSED and view.game and view.game.over and not self._effects:
            winner = view.game.position.places[0]
            self._effects = [(now, self._animations.win(winner, self._colours(view)[winner], 4000))]
            sounds.play(now, sound.TUNES["win"])
        self._drop_finished(now)

    def _is_dimmed(self, now: float, view: View) -> bool:
        return view.dimmed and not self._code and not self.extras.awake(now)

    def tone(self, now: float, view: View) -> tuple[int, float]:
        """The buzzer's hertz, and when its tune ends."""
        self._follow(now, view)
        tunes = self.extras.tunes if view.asleep or now < self.extras.tunes.ends else self._sounds
        silent = view.settings.mute or self._is_dimmed(now, view)
        return 0 if silent else tunes.tone(now), tunes.ends

    def frame(self, now: float, view: View) -> Frame:
        tone, sounds_until = self.tone(now, view)
        self._drop_finished(now)
        dimmed = self._is_dimmed(now, view)
        brightness = view.settings.brightness * (_DIMMED_SHARE if dimmed else 1)
        canvas, die = (
            self._paint_asleep(now, view) if view.asleep else self._paint(now, view, dimmed)
        )
        pixels = for_pixels(bytes(canvas) + bytes(die), self._look, brightness)
        if dimmed:
            return Frame(pixels, 0, _DIMMED_RATE, facing=die.facing)
        without_code = None
        if self._code:
            # Drawn apart, since the current limit dims every pixel by how much of the code is lit.
            paint_code(canvas, now - self._code[0], self._code[1], view)
            without_code, both = pixels, bytes(canvas) + bytes(die)
            pixels = for_pixels(both, self._look, brightness)
        moving = self._effects or view.phase == Phase.ROLLING or now < sounds_until
        return Frame(
            pixels, tone, FULL_RATE if moving else _BREATHING_RATE, without_code, die.facing
        )

    def _follow(self, now: float, view: View) -> None:
        """Count for each peg from when it leaves its hole, however often it is tapped on others."""
        if view is self._followed:
            return
        self._followed, self._next_holes = view, holes.next_holes(view)
        lifted, sounds = view.lifted, self._sounds
        counts = {}
        for peg in dict.fromkeys((move.seat, move.from_hole) for move in lifted):
            assert view.game is not None
            began = self._counts[peg].began if peg in self._counts else max(now, sounds.pips.ends)
            own = [move for move in lifted if (move.seat, move.from_hole) == peg]
            counts[peg] = count = Count.of(began, view.game, own)
            if peg not in self._counts:
                sounds.ticks.begin(began, sound.ticks(count.length, holes.COUNT_MS))
        if self._counts and not counts:
            sounds.ticks.begin(now, ())
        self._counts = counts

    def _drop_finished(self, now: float) -> None:
        if self._effects:
            self._effects = [(at, one) for at, one in self._effects if now < at + one.lasts_ms]

    def _colours(self, view: View) -> list[Colour]:
        return [self._look.colours[name] for name in view.board.colours]

    def _paint_asleep(self, now: float, view: View) -> tuple[Canvas, dome.DomeCanvas]:
        canvas = Canvas(view.board.hole_count)
        for hole, colour in self.extras.lit(now, fresh=True):
            canvas.paint([hole], colour, 1)
        die = dome.DomeCanvas(self._die, self._turns, self._colours(view))
        drawing = self.extras.drawing(now, fresh=True)
        if drawing and dome.can_spare_the_die(now, view, self._moments):
            die.paint_drawing(drawing, view.turn or 0, 1)
        self._guard.steady(die, now)
        return canvas, die

    def _paint(self, now: float, view: View, still: bool) -> tuple[Canvas, dome.DomeCanvas]:
        clock, now = now, 0 if still else now
        canvas, colours = Canvas(view.board.hole_count), self._colours(view)
        holes.paint_ground(canvas, now, view, colours)
        ceiling = holes.CEILING if self._next_holes or view.offer else _UNDER_THE_DOME
        for began, effect in self._effects:
            for hole, colour, level in effect.glows(max(now - began, 0) / effect.lasts_ms):
                canvas.glow(hole, subdued(colour), level * ceiling)
        for hole, colour in self.extras.lit(clock):
            if self._next_holes:
                canvas.paint([hole], subdued(colour), ceiling)
            else:
                canvas.paint([hole], colour, 1)
        holes.paint_cues(canvas, now, view, colours)
        for count in self._counts.values():
            count.paint(canvas, clock, view, colours)
        if self._die.draws_pictures:
            die = dome.DomeCanvas(self._die, self._turns, colours)
        else:
            die = PlainDomeCanvas(self._die, self._turns, colours, canvas, now, view)
        moments = dome.Moments() if view.dimmed else self._moments
        spare = dome.can_spare_the_die(now, view, moments)
        drawing = self.extras.drawing(clock) if spare else None
        die.paint_view(now, view, moments, not self._next_holes, drawing)
        if view.phase == Phase.ROLLING:
            self._guard.steady(die, clock, due=max(clock, moments.popped + ROLL_MS))
            return canvas, die
        if self.warning:
            die.paint_warning(now)
        # A drawing that flashes must not use up the rises of a roll that could come now.
        self._guard.steady(die, clock, due=clock + ROLL_MS if drawing else inf)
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
