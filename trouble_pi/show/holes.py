"""The light in the holes: faint marks and pegs, a rhythm for each cue, and short animations."""

from collections.abc import Callable, Iterator, Sequence
from colorsys import hsv_to_rgb
from functools import partial
from math import atan2, dist, hypot, pi
from typing import NamedTuple

from ..boards import Board
from ..boards.layout import Layout
from ..common.bits import each, listed
from ..game.events import Begun, Joined, Popped
from ..game.game import Game, Phase
from ..game.news import Played
from ..game.settings import choices_on
from ..rules import Move
from ..view import Cue, CueKind, View
from .canvas import AMBER, ICE, VIOLET, WHITE, Canvas, Colour, breath, pale

CEILING = 0.62
"""Nothing but a destination is brighter than this while there is one."""
_MARK = 0.19
_PEG = 0.32
"""These two are as faint as will show in daylight through a printed window."""
_ROLL_CALL_MS = 800
_POPPING = (Phase.ROLL_OFF, Phase.POP, Phase.ROLLING)
_OF_A_MOVE = (CueKind.SOURCE, CueKind.DESTINATION, CueKind.BUMP, CueKind.WARP)


def paint_ground(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    """What is always there: XX and warp holes, and each peg in its owner's colour."""
    rules, game, homes = view.rules, view.game, view.board.home_holes
    if rules.double_trouble:
        canvas.paint(rules.board.xx, WHITE, _MARK)
    canvas.paint(listed(rules.safe_holes), WHITE, _MARK)
    if rules.warp:
        canvas.paint((end for warp in rules.board.warps for end in warp), ICE, _MARK)
    called, swell = _roll_call(now, view)
    for seat in view.seats:
        pegs = view.full & homes[seat] | (game.position.pegs[seat] if game else 0)
        level = _PEG
        if seat == called:
            pegs |= homes[seat]
            level += 0.25 * swell
        elif game and called is None and _has_the_turn(view, seat):
            level += 0.1 * breath(now, 2000)
        canvas.paint(listed(pegs), colours[seat], level)
    if game is None:
        _paint_choices(canvas, view, colours)
        return
    if game.position.shield:
        (hole,) = listed(game.position.shield)
        shimmer = pale(colours[game.owners[hole]], round(breath(now, 1500) * 8) / 8)
        canvas.paint([hole], shimmer, 0.48)
    for seat, score in zip(game.contenders, game.scores, strict=False):
        bar = ((game.board.start(seat) + step) % game.board.track for step in range(score))
        canvas.paint(bar, colours[seat], 0.45)


def _has_the_turn(view: View, seat: int) -> bool:
    game = view.game
    if game is None or view.phase not in _POPPING:
        return False
    return seat in game.book.movers(game.position)


def _paint_choices(canvas: Canvas, view: View, colours: Sequence[Colour]) -> None:
    for hole, choice in choices_on(view.board).items():
        colour = colours[choice.seat] if choice.topic.by_seat else WHITE
        canvas.paint([hole], colour, 0.55 if choice == view.choice else _MARK)


def _roll_call(now: float, view: View) -> tuple[int | None, float]:
    """Whose missing pegs and HOME are swelling now, and how far."""
    missing = (cue for cue in view.cues.values() if cue.kind == CueKind.RESTORE and not cue.faint)
    owed = sorted({cue.seat or 0 for cue in missing})
    if not owed:
        return None, 0
    slot = int(now // _ROLL_CALL_MS) % max(len(owed), 2)
    return (owed[slot], breath(now, _ROLL_CALL_MS)) if slot < len(owed) else (owed[0], 0)


def paint_cues(canvas: Canvas, now: float, view: View, colours: Sequence[Colour]) -> None:
    called, swell = _roll_call(now, view)
    hinted = _hinted(view)
    for hole, cue in view.cues.items():
        colour, level = _shade(cue, now, colours, swell if cue.seat == called else 0)
        if cue.faint:
            colour, level = _faintly(cue, now, colours)
        if cue.kind == CueKind.SOURCE and not (view.full | view.faulty) >> hole & 1:
            level *= 0.6
        if hinted and cue.kind in _OF_A_MOVE and not hinted >> hole & 1:
            level *= 0.4
        canvas.paint((hole,), colour, level)
    if view.offer:
        canvas.paint(listed(view.offer.lit), AMBER, 0.2 + 0.4 * breath(now, 500))
    if view.waiting and now % 2400 > 1800:
        canvas.paint(listed(view.waiting.lit), VIOLET, 0.45)


def _hinted(view: View) -> int:
    hint = view.game.hint if view.game else None
    return hint.lands | hint.origins(view.board) if hint else 0


def _faintly(cue: Cue, now: float, colours: Sequence[Colour]) -> tuple[Colour, float]:
    if cue.seat is None:
        return WHITE, _PEG if now % 2400 < 520 and now % 2400 % 360 < 160 else 0.0
    return colours[cue.seat], _PEG * breath(now, 2400)


def _shade(cue: Cue, now: float, colours: Sequence[Colour], swell: float) -> tuple[Colour, float]:
    own = WHITE if cue.seat is None else colours[cue.seat]
    match cue.kind:
        case CueKind.DESTINATION:
            return pale(own, 0.62), 1.0
        case CueKind.SOURCE:
            return pale(own, 0.15), 0.42 + (CEILING - 0.42) * breath(now, 1000)
        case CueKind.BUMP:
            return pale(own, 0.25), CEILING if now % 400 < 200 else 0.12
        case CueKind.HOME:
            return pale(own, 0.15), 0.16 + 0.42 * (now % 600) / 600
        case CueKind.REMOVE:
            return WHITE, 0.55 if now % 1200 < 520 and now % 1200 % 360 < 160 else 0.0
        case CueKind.RESTORE:
            return pale(own, 0.3), 0.34 + (CEILING - 0.34) * swell
        case CueKind.WARP:
            return ICE, 0.5
        case CueKind.OWNER:
            return own, 0.3 + (CEILING - 0.3) * breath(now, 1600)
        case CueKind.FAULT:
            return VIOLET, 0.45 if now % 2000 < 150 else _MARK


# Short animations over the holes: a move's trail, a bump, a peg safe in FINISH, a win.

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
        before, after, event, board = played.before, played.after, played.event, self._board
        decided = isinstance(event, Popped) and before.contenders and not after.contenders
        if decided or (isinstance(event, Begun) and not after.contenders):
            lap = self._round_from(board.start(after.position.turn), board.track)
            return [Effect(900, partial(_comet, lap, colours[after.position.turn], 0.6))]
        move = played.move
        if played.gives_a_place:
            seat = move.seat if move else after.position.places[-1]
            return [self.win(seat, colours[seat], WIN_MS if after.over else 3000)]
        if isinstance(event, Joined):
            seat = board.seat(event.colour)
            return [self.beckon(seat, colours[seat])]
        if move is None:
            return []
        bumps = [
            effect
            for seat, hole in played.victims
            for effect in (
                Effect(600, partial(self._shock_wave, hole, pale(colours[move.seat], 0.3))),
                Effect(1700, partial(self._sent_home, seat, hole, colours[seat])),
            )
        ]
        # Anything more on top of a bump would make some holes flash too fast.
        return bumps or self._for_quiet_move(before, move, colours[move.seat])

    def win(self, seat: int, colour: Colour, lasts_ms: float) -> Effect:
        return Effect(lasts_ms, partial(self._celebration, seat, colour, lasts_ms))

    def beckon(self, seat: int, colour: Colour) -> Effect:
        own = self._board.home_holes[seat] | self._board.finish_holes[seat]
        return Effect(1500, partial(_swell, tuple(each(own)), colour))

    def _for_quiet_move(self, game: Game, move: Move, colour: Colour) -> list[Effect]:
        way = game.book.way(game.position, move)
        effects = [Effect(450, partial(_comet, way, colour, 0.55))]
        if move.via is not None:
            effects.append(Effect(700, partial(_swell, (move.via, move.to_hole), ICE)))
        if game.book.rules.double_trouble and move.to_hole in game.board.xx:
            effects.append(Effect(700, partial(_swell, (move.to_hole,), WHITE)))
        if move.from_hole < self._board.track <= move.to_hole:
            lane = tuple(each(self._board.finish_holes[move.seat]))
            effects.append(Effect(900, partial(_swell, lane, colour)))
        return effects

    def _round_from(self, hole: int, count: int) -> list[int]:
        return [(hole + step) % self._board.track for step in range(count)]

    def _shock_wave(self, origin: int, colour: Colour, through: float) -> Iterator[Glow]:
        radius, middle = through * 1.7 * self._reach, self._places[origin]
        for hole, place in enumerate(self._places):
            off = abs(dist(place, middle) - radius) / (0.3 * self._reach)
            yield hole, colour, (1 - off) * (1 - 0.6 * through)

    def _sent_home(self, seat: int, hole: int, colour: Colour, through: float) -> Iterator[Glow]:
        """The bumped peg loses, hole by hole, all the ground that it had made."""
        board = self._board
        back = self._round_from(board.start(seat), board.progress(seat, hole) + 1)[::-1]
        if 0.15 < through < 0.7:
            yield from _comet(back, colour, 1, (through - 0.15) / 0.55)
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
                yield hole, pale(colour, 0.3), fade
            elif elapsed < 2100:
                ripple = elapsed - 500 * hypot(*place) / self._reach
                yield hole, colour, breath(ripple, 800) if 0 < ripple < 1600 else 0
            else:
                turn = self._spiral[hole] + elapsed / 2400
                rise = min(1, (elapsed - 2100) / 400)
                level = (0.45 + 0.5 * breath(turn, 1 / 3)) * rise * fade
                yield hole, _RAINBOW[int(turn * len(_RAINBOW)) % len(_RAINBOW)], level


def _comet(path: Sequence[int], colour: Colour, peak: float, through: float) -> Iterator[Glow]:
    tail = 4
    head = through * (len(path) + tail)
    for index in range(max(0, int(head) - tail), min(len(path), int(head) + 1)):
        behind = head - index
        yield path[index], colour, peak * min(behind, 1 - (behind - 1) / (tail - 1))


def _swell(holes: Sequence[int], colour: Colour, through: float) -> Iterator[Glow]:
    for hole in holes:
        yield hole, colour, breath(through, 1)


# The pairing code: HOMEs light one after another, and each stands for its seat, counted from 1.
#
# It reads alike from every seat and with every die, and it covers neither a roll nor a move.

STEP_MS, _LIT_MS = 1100, 750
OPENING_MS, _ALL_LIT_MS = 2600, 1200
"""Every HOME lights together before each showing."""


def paint_code(canvas: Canvas, elapsed: float, code: str, board: Board) -> None:
    into = elapsed % (OPENING_MS + len(code) * STEP_MS)
    step, through = divmod(into - OPENING_MS, STEP_MS)
    if OPENING_MS - _ALL_LIT_MS - 600 <= into < OPENING_MS - 600:
        canvas.paint(board.home_of, ICE, 0.9)
    elif step >= 0 and through < _LIT_MS:
        canvas.paint(each(board.home_holes[int(code[int(step)]) - 1]), ICE, 0.9)
