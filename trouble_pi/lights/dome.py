"""The matrix and ring under the dome: the die, whose turn it is, offers and choices."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil, inf

from ..referee.events import PERSON
from ..referee.gestures import HOLD_MS, LONG_HOLD_MS
from ..referee.playing import ROLL_MS
from ..referee.setting_up import Choice
from ..referee.settings import PLAYERS
from ..referee.view import View
from .canvas import AMBER, ICE, MATRIX, RING, RING_SIZE, WHITE, Canvas, Colour, breath, pale
from .glyphs import glyph

TUMBLES_MS = (60, 115, 180, 260, 355, 465, 590)
"""When the tumbling die turns over: less and less often."""
FACE_MS = 1000
_CROSS_MS = 600
_FLASH_MS = 110
_DIGIT_MS = 1100
_LEAN_MS = 1500
_HURRIED_MS = 1400
_WHOLE_MATRIX = range(MATRIX, RING)
_WHOLE_RING = range(RING, RING + RING_SIZE)
_OFFERS = {"leave": "house", "pegs-are-right": "tick", "shut-down": "power"}


@dataclass
class Moments:
    """When things last happened under the dome."""

    popped: float = -inf
    hurried: bool = False
    """Whether that pop came hard on the heels of another."""
    shown: float = -inf
    missed: bool = False
    """Whether the face that was shown had no move."""

    def pop(self, now: float) -> None:
        self.popped, self.hurried = now, now - self.popped < _HURRIED_MS


def paint(
    canvas: Canvas, now: float, view: View, colours: Sequence[Colour], moments: Moments
) -> None:
    if view.phase == "rolling":
        seat = view.turn or 0
        _tumble(canvas, now - moments.popped, seat, colours[seat], moments.hurried)
        return
    if view.phase == "setup":
        _setup(canvas, now, view, colours)
    elif view.turn is None:
        _winner(canvas, now, view, colours)
    else:
        _pointer(canvas, view.turn, colours[view.turn], 0.7 + 0.3 * breath(now, 2000))
        name, seat, colour, level = _picture(now, view, view.turn, colours, moments)
        canvas.paint(glyph(name, seat), colour, level)
    if view.offer:
        _show(canvas, _OFFERS[view.offer.kind], view.turn or 0, AMBER, 0.5 + 0.4 * breath(now, 800))
    # A press that popped lets the face be seen before the ring begins to fill.
    if view.held_since is not None and max(view.held_since, now - _LEAN_MS) > moments.popped:
        _held(canvas, now - view.held_since)


def paint_code(canvas: Canvas, elapsed: float, code: str) -> None:
    """A pairing code, a digit at a time; the ring fills to say which digit this is."""
    index, into = divmod(elapsed % ((len(code) + 1) * _DIGIT_MS), _DIGIT_MS)
    canvas.paint(range(MATRIX, RING + RING_SIZE), WHITE, 0)
    if index < len(code):
        canvas.paint(_WHOLE_RING[: (int(index) + 1) * RING_SIZE // len(code)], ICE, 0.5)
        canvas.paint(glyph(code[int(index)], 0), ICE, 0.9 if into < _DIGIT_MS - 200 else 0)


def paint_warning(canvas: Canvas, now: float) -> None:
    """The game is not being saved: the ring's spare pixels swell amber."""
    if now % 3000 < 1000:
        for pixel in _WHOLE_RING:
            canvas.glow(pixel, AMBER, 0.45 * breath(now, 1000))


def _show(canvas: Canvas, name: str, seat: int, colour: Colour, level: float) -> None:
    canvas.paint(_WHOLE_MATRIX, WHITE, 0)
    canvas.paint(glyph(name, seat), colour, level)


def _ring(places: Iterable[int]) -> list[int]:
    return [RING + place % RING_SIZE for place in places]


def _pointer(canvas: Canvas, seat: int, colour: Colour, level: float) -> None:
    canvas.paint(_ring((3 * seat - 1, 3 * seat + 1)), colour, level * 0.6)
    canvas.paint(_ring((3 * seat,)), pale(colour, 0.25), level)


def _tumble(canvas: Canvas, elapsed: float, seat: int, colour: Colour, hurried: bool) -> None:
    """The same for every roll, so that it tells nothing of the result."""
    flash, turn = max(0.0, 1 - elapsed / _FLASH_MS), max(bisect(TUMBLES_MS, elapsed) - 1, 0)
    if hurried:
        # With the last pop's flashes, the full show would make more than three in a second.
        flash, turn = 0, max(turn, 5)
    canvas.paint(range(MATRIX, RING + RING_SIZE), pale(colour, 0.62), 0.85 * flash)
    for pixel in glyph(f"tumble{turn}", seat):
        canvas.glow(pixel, pale(colour, 0.62), 0.85)
    # One lap, slowing to rest at the player; it keeps going while a slow disk holds up the face.
    laps, through = divmod(elapsed / ROLL_MS, 1)
    head = 3 * seat + RING_SIZE * (laps + 1 - (1 - through) ** 1.6)
    for place in range(RING_SIZE):
        behind = (head - place + 1) % RING_SIZE
        canvas.glow(RING + place, colour, min(behind, (4.5 - behind) / 3.5))


def _picture(
    now: float, view: View, turn: int, colours: Sequence[Colour], moments: Moments
) -> tuple[str, int, Colour, float]:
    """What the matrix shows between rolls, whom it faces, and how."""
    roll, since = view.roll, now - moments.shown
    if view.to_confirm and now % 1600 > 800:
        return "tick", turn, AMBER, 0.8
    if roll and (view.phase in ("move", "free-entry") or since < FACE_MS):
        ink = pale(colours[roll.player], 0.62)
        beat = since % 2000 if since < inf else now % 2000
        if roll.symbol in ("shield", "again") and beat > 1200:
            return roll.symbol, roll.player, ICE, 0.7
        return f"dots{roll.die}" if view.rules.dots else str(roll.die), roll.player, ink, 0.85
    if roll and moments.missed and since < FACE_MS + _CROSS_MS:
        again = roll.symbol == "again"
        return "again" if again else "cross", roll.player, ICE if again else WHITE, 0.5
    if not view.in_place:
        return "attention", turn, WHITE, 0.45
    thinking = view.game is not None and view.game.is_computer(turn)
    return "robot" if thinking else "arrow", turn, colours[turn], 0.45 + 0.3 * breath(now, 2000)


def _winner(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    assert view.game is not None
    winner = view.game.state.places[0]
    canvas.paint(glyph("crown", winner), pale(colours[winner], 0.25), 0.6 + 0.2 * breath(now, 2000))
    for place, player in enumerate(view.game.state.places):
        _pointer(canvas, player, colours[player], 1 - 0.25 * place)


def _setup(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    settings = view.settings
    if view.choice:
        _choice(canvas, view, view.choice, colours[view.choice.seat])
        return
    for seat in view.seats:
        chosen = settings.first == seat or (settings.rules.first == "chosen" and seat == view.turn)
        _pointer(canvas, seat, colours[seat], 0.7 + 0.3 * breath(now, 2000) if chosen else 0.45)
        if settings.players[seat] != PERSON:
            canvas.paint(_ring((3 * seat,)), WHITE, 0.6)
    if view.in_place:
        canvas.paint(glyph("play", 0), WHITE, 0.4 + 0.3 * breath(now, 2000))
    else:
        canvas.paint(glyph("house", 0), WHITE, 0.4)


def _choice(canvas: Canvas, view: View, choice: Choice, colour: Colour) -> None:
    """A picture of the setting; the ring is a gauge of its value."""
    settings, seat = view.settings, choice.seat
    match choice.topic:
        case "first":
            name, share = "1", float(settings.first == seat)
        case "player":
            share = PLAYERS.index(settings.players[seat]) / (len(PLAYERS) - 1)
            name = "robot" if share else "person"
        case "edition":
            name, share = settings.rules.edition, 1
        case "brightness":
            name, share = "sun", settings.brightness / 100
        case "sound":
            name, share = "note", not settings.mute
        case "hints":
            name, share = "question", settings.hints
    ink = colour if choice.topic in ("first", "player") else WHITE
    canvas.paint(glyph(name, seat), ink, 0.8 if share or name == "person" else 0.3)
    canvas.paint(_ring(range(3 * seat, 3 * seat + ceil(share * RING_SIZE))), ink, 0.5)


def _held(canvas: Canvas, elapsed: float) -> None:
    """A press lights the ring; a hold fills it, white to three seconds and then amber to eight."""
    for pixel in _WHOLE_RING:
        canvas.glow(pixel, WHITE, 0.25)
    canvas.paint(_WHOLE_RING[: int(RING_SIZE * elapsed / HOLD_MS)], WHITE, 0.6)
    beyond = max(0.0, elapsed - HOLD_MS) / (LONG_HOLD_MS - HOLD_MS)
    canvas.paint(_WHOLE_RING[: int(RING_SIZE * beyond)], AMBER, 0.7)
