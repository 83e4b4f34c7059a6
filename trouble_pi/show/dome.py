"""What shows under the dome: the die, whose turn it is, offers and choices."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, inf
from typing import NamedTuple

from ..common.bits import each, mask
from ..game.events import PERSON
from ..game.game import Game, Phase
from ..game.settings import BRIGHTNESS_STEPS, OWN, Choice, Topic, handicap_steps
from ..rules.switches import ANOTHER_TURN
from ..view import HOLD_MS, LONG_HOLD_MS, STALE_MS, CueKind, Offer, OfferKind, View
from .canvas import AMBER, ICE, RED, VIOLET, WHITE, Canvas, Colour, breath, bright, subdued
from .displays import DieDisplay
from .holes import CEILING
from .tumble import Tumble

FACE_MS = 1000
_TURN_MS, _GAP_MS = 700, 120
"""Two dice take turns, with a gap so that a double is seen as two."""
_CROSS_MS = 600
_LEAN_MS = 1500
_TELLS = 0.85
"""The level of what only tells something. Full brightness is for what asks for a press."""
_SYMBOL_INKS = {"shield": ICE, "again": ICE, "dot": RED}
_OFFERS = {
    OfferKind.LEAVE: "house",
    OfferKind.PEGS_ARE_RIGHT: "tick",
    OfferKind.SHUT_DOWN: "power",
    OfferKind.DROP_OUT: "minus",
    OfferKind.JOIN: "newcomer",
    OfferKind.LOST_PEG: "question",
    OfferKind.PASS: "cross",
}


@dataclass
class Moments:
    """When things last happened under the dome."""

    tumble: Tumble | None = None
    shown: float = -inf
    missed: bool = False
    """Whether the face that was shown had no move."""

    @property
    def popped(self) -> float:
        return self.tumble.began if self.tumble else -inf


class Drawing(NamedTuple):
    """A hook's picture."""

    rows: Sequence[str]
    colour: Colour


def _face_ms(view: View) -> int:
    return 2 * _TURN_MS if view.roll and view.roll.second else FACE_MS


def can_spare_the_die(now: float, view: View, moments: Moments) -> bool:
    """Not while it has a roll to show or a question to ask. A fault is painted over anything."""
    shows_until = moments.shown + _face_ms(view) + (_CROSS_MS if moments.missed else 0)
    has_roll = view.phase in (Phase.MOVE, Phase.FREE_ENTRY) or now < shows_until
    asks = view.offer or view.waiting or view.choice or view.to_confirm
    return not (has_roll or asks)


class DomeCanvas(Canvas):
    """One frame of the die's display."""

    def __init__(
        self, display: DieDisplay, turns: Sequence[float], colours: Sequence[Colour]
    ) -> None:
        """`turns` is how far round the board each seat is."""
        super().__init__(display.pixel_count)
        self._display = display
        self._ring = display.ring
        self._turns = turns
        self._colours = colours
        self._drawn: Sequence[int] = ()
        self.facing: int | None = 0
        """The seat that the picture is upright for; None if it points at one."""

    def paint_view(
        self, now: float, view: View, moments: Moments, leads: bool, drawing: Drawing | None
    ) -> None:
        """Unless the dome `leads`, the next thing to do is in the holes."""
        if view.phase == Phase.ROLLING:
            self._tumble(now, moments.tumble or Tumble(0), view.turn or 0)
            return
        asking = 1 if leads and not view.offer else CEILING
        if drawing:
            self.paint_drawing(drawing, view.turn or 0, asking)
            if view.game and view.turn is not None:
                self._pointer(view.turn, _TELLS * asking)
        elif view.game is None:
            self._setup(view, asking)
        elif view.turn is None:
            self._winner(view.game, asking)
        else:
            self._pointer(view.turn, self._breathing(now) * (_TELLS if leads else CEILING))
            self._picture(*self._between_rolls(now, view, view.turn, moments, asking))
        if view.offer:
            self._offer(now, view.offer, view.turn or 0)
        elif view.waiting:
            self._wait(now, min(1 - (view.waiting.ripe_at - now) / STALE_MS, 1), view.turn or 0)
        if view.dome_fault:
            self.paint(range(self._display.pixel_count), WHITE, 0)
            self._picture("attention", 0, VIOLET, 0.7)
            self._warn(VIOLET, 0.45 * breath(now, 2000))
        # A press that popped lets the face be seen before the ring begins to fill.
        if view.held_since is not None and max(view.held_since, now - _LEAN_MS) > moments.popped:
            self._held(now - view.held_since)

    def paint_drawing(self, drawing: Drawing, seat: int, level: float) -> None:
        self.facing = seat
        self.paint(
            self._display.drawn(drawing.rows, self._turns[seat]), subdued(drawing.colour), level
        )

    def paint_warning(self, now: float) -> None:
        """A game is not being saved, or was not resumed: the ring's spare pixels swell amber."""
        if now % 3000 < 1000:
            self._warn(AMBER, 0.45 * breath(now, 1000))

    def _offer(self, now: float, offer: Offer, turn: int) -> None:
        self.paint(self._drawn, WHITE, 0)
        facing = turn if offer.seat is None else offer.seat
        level = CEILING if offer.answers else 0.6 + 0.4 * breath(now, 800)
        self._picture(_OFFERS[offer.kind], facing, AMBER, level)

    def _wait(self, now: float, share: float, turn: int) -> None:
        """The ring fills as the minute passes. An hourglass takes turns with the usual picture."""
        self.paint(self._ring[: max(int(share * len(self._ring)), 1)], VIOLET, 0.45)
        if now % 2400 > 1200:
            self.paint(self._drawn, WHITE, 0)
            self._picture("hourglass", turn, WHITE, _TELLS)

    def _warn(self, colour: Colour, level: float) -> None:
        for pixel in self._ring:
            self.glow(pixel, colour, level)

    def _mark_computer(self, seat: int) -> None:
        self.paint(self._arc(seat, (0,)), WHITE, 0.45)

    def _picture(self, name: str, seat: int, colour: Colour, level: float) -> None:
        self._drawn = self._display.picture(name, self._turns[seat])
        self.facing = None if name.startswith(("arrow", "tries")) else seat
        self.paint(self._drawn, subdued(colour), level)

    def _arc(self, seat: int, steps: Iterable[int]) -> list[int]:
        """The ring's pixels at these steps clockwise from a seat."""
        ring, place = self._ring, round(self._turns[seat] * len(self._ring))
        return [ring[(place + step) % len(ring)] for step in steps]

    def _breathing(self, now: float) -> float:
        return 0.7 + 0.3 * breath(now, 2000)

    def _pointer(self, seat: int, level: float) -> None:
        before, own, after = self._arc(seat, (-1, 0, 1))
        self.paint((before, after), subdued(self._colours[seat]), level * 0.8)
        self.paint((own,), bright(self._colours[seat]), level)

    def _tumble(self, now: float, tumble: Tumble, seat: int) -> None:
        """As bright as the face will be, so that the face costs it no flash."""
        self.facing, colour = seat, self._colours[seat]
        self.shade(self._display.tumbling(tumble.pose(now)), bright(colour), _TELLS)
        if self._display.draws_pictures:
            wall, level = tumble.struck(now)
            size = len(self._ring)
            for place in range(ceil((wall - 0.13) * size), ceil((wall + 0.13) * size)):
                self.glow(self._ring[place % size], subdued(colour), 0.6 * level)

    def _between_rolls(
        self, now: float, view: View, turn: int, moments: Moments, asking: float
    ) -> tuple[str, int, Colour, float]:
        """The picture, whom it faces, and how it is lit."""
        roll, since = view.roll, now - moments.shown
        if view.to_confirm and now % 1600 > 800:
            return "tick", turn, AMBER, 1
        game, face_ms = view.game, _face_ms(view)
        assert game is not None
        popper = game.popper or 0
        if roll and (view.phase in (Phase.MOVE, Phase.FREE_ENTRY) or since < face_ms):
            level = CEILING if view.offer or view.lifted else _TELLS
            return self._face(since if since < inf else now, game, popper, level)
        if roll and moments.missed and since < face_ms + _CROSS_MS:
            if roll.symbol in ANOTHER_TURN:
                return roll.symbol, popper, _SYMBOL_INKS[roll.symbol], _TELLS
            return "cross", popper, WHITE, _TELLS
        name = f"tries{game.tries_left}" if game.tries_left else "arrow"
        if game.is_computer(turn) and not view.paused:
            name, asking = "robot", min(asking, _TELLS)
        return name, turn, bright(self._colours[turn]), asking

    def _face(
        self, elapsed: float, game: Game, popper: int, level: float
    ) -> tuple[str, int, Colour, float]:
        """A symbol takes turns with the number, and so does a second die, which is white."""
        numbers, symbol = game.dice, game.symbol
        if symbol in _SYMBOL_INKS and elapsed % 2000 > 1200:
            return symbol, popper, _SYMBOL_INKS[symbol], level
        which, into = divmod(elapsed % (len(numbers) * _TURN_MS), _TURN_MS)
        number, dark = numbers[int(which)], len(numbers) > 1 and into > _TURN_MS - _GAP_MS
        name = f"dots{number}" if game.book.rules.dots else str(number)
        return name, popper, WHITE if which else bright(self._colours[popper]), 0 if dark else level

    def _winner(self, game: Game, asking: float) -> None:
        places = game.position.places
        self._picture("crown", places[0], bright(self._colours[places[0]]), asking)
        for player in places:
            place = game.book.place(game.position, player) or 1
            self._pointer(player, asking * (1 - 0.2 * place))

    def _setup(self, view: View, asking: float) -> None:
        settings = view.settings
        if view.choice:
            self._choice(view, view.choice)
            return
        for seat in view.seats:
            by_rule = settings.rules.first == "chosen" and seat == view.turn
            chosen = settings.first == seat or by_rule
            self._pointer(seat, _TELLS if chosen else 0.45)
            if settings.players[seat] != PERSON:
                self._mark_computer(seat)
        self._picture("play", 0, WHITE, asking if view.in_place else CEILING)

    def _choice(self, view: View, choice: Choice) -> None:
        """A picture of the setting; the ring is a gauge of its value."""
        settings, seat = view.settings, choice.seat
        match choice.topic:
            case Topic.FIRST:
                name, share = "1", float(settings.first == seat)
            case Topic.PLAYER:
                share = settings.kinds.index(settings.players[seat]) / (len(settings.kinds) - 1)
                name = "robot" if share else "person"
            case Topic.EDITION:
                mixes = {mix: str(number) for number, mix in enumerate([*settings.mixes, OWN], 1)}
                name, share = mixes.get(settings.chosen, settings.chosen), 0
            case Topic.HANDICAP:
                steps, step = handicap_steps(settings.rules, seat)
                name, share = "stairs", step / max(len(steps) - 1, 1)
            case Topic.BRIGHTNESS:
                name, share = "sun", settings.brightness / 100
            case Topic.SOUND:
                name, share = "note", not settings.mute
            case Topic.HINTS:
                name, share = "question", settings.hints
        ink = self._colours[seat] if choice.topic.by_seat else WHITE
        is_off = not share and choice.topic not in (Topic.PLAYER, Topic.EDITION)
        self._picture(name, seat, ink, 0.35 if is_off else 0.8)
        self.paint(self._arc(seat, range(ceil(share * len(self._ring)))), ink, 0.5)

    def _held(self, elapsed: float) -> None:
        """A press lights the ring; a hold fills it, white to three seconds, then amber to eight."""
        ring = self._ring
        for pixel in ring:
            self.glow(pixel, WHITE, 0.25)
        self.paint(ring[: int(len(ring) * elapsed / HOLD_MS)], WHITE, 0.55)
        beyond = max(0.0, elapsed - HOLD_MS) / (LONG_HOLD_MS - HOLD_MS)
        self.paint(ring[: int(len(ring) * beyond)], AMBER, 0.7)


# The dome's messages on a die that can only count: what it cannot draw goes on the holes.


_LAP_MS = 1500
_ON_HOLES = 0.5
"""Of a picture's level, to stay fainter than the cues."""
_INVITING = ("play", "arrow", "robot", "crown", "tick", "house", "power", "question", "cross")
"""Pictures that mean that a press will do something, unless they are dim."""


class PlainDomeCanvas(DomeCanvas):
    def __init__(
        self,
        display: DieDisplay,
        turns: Sequence[float],
        colours: Sequence[Colour],
        holes: Canvas,
        now: float,
        view: View,
    ) -> None:
        super().__init__(display, turns, colours)
        self._holes, self._now, self._view = holes, now, view

    def _on_holes(self, holes: int, colour: Colour, level: float) -> None:
        """Behind any cue, which matters more."""
        for hole in each(holes):
            if hole not in self._view.cues:
                self._holes.glow(hole, subdued(colour), level)

    def _picture(self, name: str, seat: int, colour: Colour, level: float) -> None:
        view, board = self._view, self._view.board
        if name == "cross" and view.roll and not view.offer:
            name, colour, level = str(view.roll.dice[-1]), WHITE, 0.4
        super()._picture(name, seat, colour, level)
        if name.startswith("tries"):
            counted = board.ways(board.start(seat), int(name[-1]))[0]
            self._on_holes(mask(counted), colour, _ON_HOLES * level)
            name = "arrow"
        if name in _INVITING and level > CEILING:
            # It never rests, so it cannot be taken for a 1.
            self._drawn = [self._ring[int(self._now / _LAP_MS * len(self._ring)) % len(self._ring)]]
            self.paint(self._drawn, subdued(WHITE if name == "robot" else colour), level)
        if name in ANOTHER_TURN:
            self._on_holes(board.track_holes, colour, _ON_HOLES * level)
        elif name == "shield":
            self._on_holes(board.home_holes[seat] | board.finish_holes[seat], colour, 0.5)
        elif name in ("tick", "power", "house", "cross"):
            # An offer, or a move to confirm. It is brief, and must show over the cues.
            movable = mask(view.cued(CueKind.SOURCE))
            holes = {"house": sum(board.home_holes), "power": board.track_holes, "cross": movable}
            self._holes.paint(
                each(holes.get(name, 0 if view.offer else view.faulty)), AMBER, 0.7 * level
            )

    def _offer(self, now: float, offer: Offer, turn: int) -> None:
        """One that a peg accepts shows only in its hole, since a press would say no."""
        if not offer.answers:
            super()._offer(now, offer, turn)

    def _wait(self, now: float, share: float, turn: int) -> None:
        """The track fills as the minute passes, since the die's lights would look like a roll."""
        filled = max(int(share * self._view.board.track), 1)
        self._on_holes((1 << filled) - 1, VIOLET, 0.3)

    def _breathing(self, now: float) -> float:
        """Not at all: in the holes, that would ask for a peg to be lifted."""
        return 1

    def _pointer(self, seat: int, level: float) -> None:
        view = self._view
        # While a move is lit, its cues say whose it is, and nothing should compete with them.
        if not (view.game and view.game.to_move):
            own = view.board.finish_holes[seat] or view.board.home_holes[seat]
            self._on_holes(own, self._colours[seat], 0.7 * level)

    def _mark_computer(self, seat: int) -> None:
        self._on_holes(1 << self._view.board.start(seat), WHITE, 0.35)

    def _choice(self, view: View, choice: Choice) -> None:
        """The value as a number, along the track and up to six on the die. On is six; off, none."""
        settings, seat = view.settings, choice.seat
        number = {
            Topic.FIRST: 6 if settings.first == seat else 0,
            Topic.PLAYER: settings.kinds.index(settings.players[seat]) + 1,
            Topic.EDITION: list(settings.games).index(settings.chosen) + 1,
            Topic.HANDICAP: handicap_steps(settings.rules, seat)[1],
            Topic.BRIGHTNESS: ceil(settings.brightness / 100 * len(BRIGHTNESS_STEPS)),
            Topic.SOUND: 0 if settings.mute else 6,
            Topic.HINTS: 6 if settings.hints else 0,
        }[choice.topic]
        ink = self._colours[seat] if choice.topic.by_seat else WHITE
        self._picture(str(number), seat, ink, 0.8)
        self._on_holes((1 << min(number, view.board.hole_count)) - 1, ink, 0.65)

    def _warn(self, colour: Colour, level: float) -> None:
        board = self._view.board
        self._on_holes(mask(map(board.start, board.seats)), colour, level)
