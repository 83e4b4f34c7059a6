"""The light in the holes: faint marks and pegs, the cues, the count, and short animations.

The cues have four looks. Pulsing: lift this peg. Bright: put a peg here. Flashing: bump this peg.
White blinks: wrong hole. Those that are the next thing to do all peak equally high.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from colorsys import hsv_to_rgb
from functools import partial
from math import atan2, dist, hypot, pi
from typing import NamedTuple

from ..boards import HOME, Board
from ..boards.layout import Layout
from ..common.bits import each, listed, mask
from ..game.events import Joined
from ..game.game import Game
from ..game.news import Played
from ..game.settings import choices_on
from ..rules import Move
from ..rules.position import lands_of
from ..view import Cue, CueKind, View
from .canvas import AMBER, ICE, VIOLET, WHITE, Canvas, Colour, breath, bright

CEILING = 0.5
"""The level of all else in the holes, while the next thing to do is in one of them."""
_COUNTED = 0.63
_MARK = 0.19
_PEG = 0.32
"""These two are as faint as will show in daylight through a printed window."""
_ROLL_CALL_MS = 800


def paint_ground(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    """What is always there: XX and warp holes, and each peg in its owner's colour."""
    rules, game, homes = view.rules, view.game, view.board.home_holes
    if rules.double_trouble:
        canvas.paint(rules.board.xx, WHITE, _MARK)
    canvas.paint(listed(rules.safe_holes), WHITE, _MARK)
    if rules.warp:
        canvas.paint((end for warp in rules.board.warps for end in warp), ICE, _MARK)
    called = _roll_call(now, view)
    for seat in view.seats:
        pegs = view.full & homes[seat] | (game.position.pegs[seat] if game else 0)
        canvas.paint(listed(pegs), colours[seat], _PEG)
        if seat == called:
            canvas.paint(listed(homes[seat]), bright(colours[seat]), CEILING)
    if game is None:
        _paint_choices(canvas, view, colours)
        return
    canvas.paint(listed(game.position.shield), bright(ICE), CEILING)
    for seat, score in zip(game.contenders, game.scores, strict=False):
        bar = ((game.board.start(seat) + step) % game.board.track for step in range(score))
        canvas.paint(bar, bright(colours[seat]), CEILING)


def _paint_choices(canvas: Canvas, view: View, colours: Sequence[Colour]) -> None:
    for hole, choice in choices_on(view.board).items():
        colour = colours[choice.seat] if choice.topic.by_seat else WHITE
        canvas.paint([hole], colour, 0.45 if choice == view.choice else _MARK)


def _roll_call(now: float, view: View) -> int | None:
    """The colours that have pegs missing take turns to light their HOME and those pegs' holes."""
    missing = (cue for cue in view.cues.values() if cue.kind == CueKind.RESTORE and not cue.faint)
    owed = sorted({cue.seat or 0 for cue in missing})
    return owed[int(now // _ROLL_CALL_MS) % len(owed)] if owed else None


def next_holes(view: View) -> int:
    """Where the next thing to do is. If it is in no hole, it is at the dome."""
    if view.offer:
        return view.offer.lit if view.offer.answers else 0
    if not view.cues:
        return 0
    cued: defaultdict[CueKind, int] = defaultdict(int)
    for hole, cue in view.cues.items():
        if not cue.faint:
            cued[cue.kind] |= 1 << hole
    pegs, homes = cued[CueKind.SOURCE] & (view.full | view.faulty), cued[CueKind.HOME]
    if wrong := cued[CueKind.REMOVE] | cued[CueKind.RESTORE]:
        return wrong if view.moves else wrong | homes | pegs
    landings = cued[CueKind.DESTINATION] | cued[CueKind.BUMP]
    if pegs != cued[CueKind.SOURCE]:
        return landings & lands_of(view.lifted) or homes or landings | pegs
    hint = view.game.hint if view.game else None
    hinted = hint.lands | hint.origins(view.board) if hint else 0
    return homes or (landings | pegs) & hinted or landings | pegs


def paint_cues(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    called, leading = _roll_call(now, view), next_holes(view)
    for hole, cue in view.cues.items():
        if cue.kind == CueKind.SOURCE and not (view.full | view.faulty) >> hole & 1:
            colour, level = colours[cue.seat or 0], _PEG
        elif cue.faint:
            colour, level = _faintly(cue, now, colours, hole in view.board.home_of)
        else:
            colour, level = _shade(_for_bumper(cue, hole, view), now, colours, cue.seat == called)
            if not leading >> hole & 1:
                level = min(level, CEILING)
        canvas.paint((hole,), colour, level)
    if view.offer:
        canvas.paint(listed(view.offer.lit), AMBER, 1 if view.offer.answers else 0.6)
    if view.waiting and now % 2400 > 1800:
        canvas.paint(listed(view.waiting.lit), VIOLET, 0.45)


def _for_bumper(cue: Cue, hole: int, view: View) -> Cue:
    """A bump flashes as the destination that it is: in the colour of the peg that would land."""
    if cue.kind != CueKind.BUMP:
        return cue
    seat = next((move.seat for move in view.moves if move.victims >> hole & 1), cue.seat)
    return Cue(cue.kind, seat)


def _blinking(now: float) -> bool:
    return now % 1000 < 520 and now % 1000 % 360 < 160


def _faintly(cue: Cue, now: float, colours: Sequence[Colour], home: bool) -> tuple[Colour, float]:
    """The same look as the cue has when it holds up play."""
    if cue.seat is None:
        return WHITE, _PEG if _blinking(now) else 0
    # In HOME it is fainter than a peg's glow, so that lifting the peg is seen to be noticed.
    return (colours[cue.seat], 0.7 * _PEG) if home else (bright(colours[cue.seat]), _COUNTED)


def _shade(cue: Cue, now: float, colours: Sequence[Colour], called: bool) -> tuple[Colour, float]:
    own = WHITE if cue.seat is None else colours[cue.seat]
    match cue.kind:
        case CueKind.SOURCE:
            return bright(own), 0.4 + 0.6 * breath(now, 1000)
        case CueKind.DESTINATION | CueKind.HOME:
            return bright(own), 1
        case CueKind.RESTORE:
            return bright(own), 1 if called else _COUNTED
        case CueKind.BUMP:
            return bright(own), 1 if now % 400 < 200 else 0.15
        case CueKind.REMOVE:
            return bright(WHITE), 1 if _blinking(now) else 0
        case CueKind.OWNER:
            return (bright(WHITE), 1) if _blinking(now) else (own, _PEG)
        case CueKind.WARP:
            return bright(ICE), CEILING
        case CueKind.FAULT:
            return VIOLET, 0.45 if now % 2000 < 150 else _MARK


# The count: the holes on a lifted peg's way light one after another.

COUNT_MS = 240


class Count(NamedTuple):
    """Of one lifted peg. It has several ways at a fork, or with two dice."""

    began: float
    seat: int
    steps: list[tuple[int, int]]
    """Each number that is said, with a hole that it is said at."""

    @classmethod
    def of(cls, began: float, game: Game, moves: Sequence[Move]) -> "Count":
        steps: list[tuple[int, int]] = []
        for move in moves:
            way = game.book.way(game.position, move)
            if move.from_hole == HOME:
                way = [hole for hole in way if hole not in game.board.home_of]
            # Coming out onto START is one step. A peg that goes on from there counts START as 0.
            steps += enumerate(way, 1 if len(way) == 1 else 0)
        return cls(began, moves[0].seat, steps)

    @property
    def length(self) -> int:
        return max(step for step, _ in self.steps)

    def paint(self, canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
        """Over other pegs' glow, but not over what a cue asks for."""
        # While a mistake comes first, the destination is dimmed, and its way must be dimmer.
        mistaken = view.cued(CueKind.REMOVE) or view.cued(CueKind.RESTORE)
        level = _COUNTED * CEILING if mistaken else _COUNTED
        for step, hole in self.steps:
            cue = view.cues.get(hole)
            if now < self.began + step * COUNT_MS:
                continue
            if cue is None or cue.kind == CueKind.FAULT:
                canvas.paint((hole,), bright(colours[self.seat]), level)
            elif cue.kind == CueKind.WARP:
                canvas.paint((hole,), bright(ICE), level)


# Short animations over the holes: a bump, a peg safe in FINISH, a win.

WIN_MS = 7000

Glow = tuple[int, Colour, float]

_RAINBOW: list[Colour] = [
    (round(255 * r), round(255 * g), round(255 * b))
    for r, g, b in (hsv_to_rgb(step / 24, 1, 1) for step in range(24))
]


class Effect(NamedTuple):
    lasts_ms: float
    glows: Callable[[float], Iterator[Glow]]
    """The holes that it lights, given how far through it is, from 0 to 1."""


class Effects:
    """The animations for one board."""

    def __init__(self, board: Board, layout: Layout) -> None:
        self._board = board
        self._places = layout.holes
        self._reach = reach = max(hypot(*place) for place in layout.holes)
        self._spiral = [atan2(y, x) / (2 * pi) + hypot(x, y) / reach / 2 for x, y in layout.holes]

    def for_news(self, played: Played, colours: Sequence[Colour]) -> list[Effect]:
        after, event, board, move = played.after, played.event, self._board, played.move
        if played.gives_a_place:
            seat = move.seat if move else after.position.places[-1]
            return [self.win(seat, colours[seat], WIN_MS if after.over else 3000)]
        if isinstance(event, Joined):
            seat = board.seat(event.colour)
            return [self.beckon(seat, colours[seat])]
        if move is None:
            return []
        if move.from_hole < board.track <= move.to_hole:
            lane = tuple(each(board.finish_holes[move.seat]))
            return [Effect(900, partial(_swell, lane, colours[move.seat]))]
        return [
            effect
            for seat, hole in played.victims
            for effect in (
                Effect(600, partial(self._shock_wave, hole, bright(colours[move.seat]))),
                Effect(1700, partial(self._sent_home, seat, hole, colours[seat])),
            )
        ]

    def win(self, seat: int, colour: Colour, lasts_ms: float) -> Effect:
        return Effect(lasts_ms, partial(self._celebration, seat, colour, lasts_ms))

    def beckon(self, seat: int, colour: Colour) -> Effect:
        own = self._board.home_holes[seat] | self._board.finish_holes[seat]
        return Effect(1500, partial(_swell, tuple(each(own)), colour))

    def _shock_wave(self, origin: int, colour: Colour, through: float) -> Iterator[Glow]:
        radius, middle = through * 1.7 * self._reach, self._places[origin]
        for hole, place in enumerate(self._places):
            off = abs(dist(place, middle) - radius) / (0.3 * self._reach)
            yield hole, colour, (1 - off) * (1 - 0.6 * through)

    def _sent_home(self, seat: int, hole: int, colour: Colour, through: float) -> Iterator[Glow]:
        """The bumped peg loses, hole by hole, all the ground that it had made."""
        board = self._board
        back = [(hole - step) % board.track for step in range(board.progress(seat, hole) + 1)]
        if 0.15 < through < 0.7:
            yield from _comet(back, colour, (through - 0.15) / 0.55)
        if through > 0.6:
            yield from _swell(tuple(each(board.home_holes[seat])), colour, (through - 0.6) / 0.4)

    def _celebration(
        self, seat: int, colour: Colour, lasts_ms: float, through: float
    ) -> Iterator[Glow]:
        """Ripples in the winner's colour, then a whirling rainbow round their shining lane."""
        elapsed, lane = through * lasts_ms, self._board.finish_holes[seat]
        fade = min(1, (lasts_ms - elapsed) / 800)
        for hole, place in enumerate(self._places):
            if lane >> hole & 1:
                yield hole, bright(colour), fade
            elif elapsed < 2100:
                ripple = elapsed - 500 * hypot(*place) / self._reach
                yield hole, colour, breath(ripple, 800) if 0 < ripple < 1600 else 0
            else:
                turn = self._spiral[hole] + elapsed / 2400
                rise = min(1, (elapsed - 2100) / 400)
                level = (0.45 + 0.5 * breath(turn, 1 / 3)) * rise * fade
                yield hole, _RAINBOW[int(turn * len(_RAINBOW)) % len(_RAINBOW)], level


def _comet(path: Sequence[int], colour: Colour, through: float) -> Iterator[Glow]:
    tail = 4
    head = through * (len(path) + tail)
    for index in range(max(0, int(head) - tail), min(len(path), int(head) + 1)):
        behind = head - index
        yield path[index], colour, min(behind, 1 - (behind - 1) / (tail - 1))


def _swell(holes: Sequence[int], colour: Colour, through: float) -> Iterator[Glow]:
    for hole in holes:
        yield hole, colour, breath(through, 1)


# The pairing code: HOMEs light one after another, and each stands for its seat, counted from 1.
#
# It reads alike from every seat and with every die, and it covers neither a roll nor a cue.

STEP_MS, _LIT_MS = 1100, 750
OPENING_MS, _ALL_LIT_MS = 2600, 1200
"""Every HOME lights together before each showing."""
_CODE = 0.7
"""Well above a peg's glow, and below the next thing to do."""


def paint_code(canvas: Canvas, elapsed: float, code: str, view: View) -> None:
    into = elapsed % (OPENING_MS + len(code) * STEP_MS)
    step, through = divmod(into - OPENING_MS, STEP_MS)
    if OPENING_MS - _ALL_LIT_MS - 600 <= into < OPENING_MS - 600:
        for seat in view.board.seats:
            canvas.paint(_code_holes(seat, view), ICE, _CODE)
    elif step >= 0 and through < _LIT_MS:
        canvas.paint(_code_holes(int(code[int(step)]) - 1, view), ICE, _CODE)


def _code_holes(seat: int, view: View) -> list[int]:
    """Its HOME. For each hole there that the game needs, one in FINISH, or else after START."""
    board = view.board
    needed = mask(hole for hole, cue in view.cues.items() if not cue.faint)
    needed |= (view.offer.lit if view.offer else 0) | (view.waiting.lit if view.waiting else 0)
    home = listed(board.home_holes[seat])
    track = ((board.start(seat) + step) % board.track for step in range(board.track))
    nearest = (*home, *listed(board.finish_holes[seat]), *track)
    return [hole for hole in nearest if not needed >> hole & 1][: len(home)]
