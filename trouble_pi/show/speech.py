"""What a voice says, and when: the status, and then the same holes as a hand would find them."""

from collections import deque
from itertools import chain
from math import inf
from typing import NamedTuple

from ..boards import HOME, Board
from ..common.bits import mask
from ..game.events import Begun, Moved, Popped
from ..game.game import Game, Phase
from ..game.news import Played
from ..rules import Move
from ..rules.position import lands_of
from ..view import CueKind, News, Offer, Signal, View
from ..words import Message
from . import story
from .status import waiting_for

_STILL_MS = 300
"""Hands are often half way through something, so it waits for them to pause."""
_PATIENT_MS = 2000
"""For what mostly mends itself: a peg that is only being held, or a Pico that is starting."""
_SENTENCE_MS = 3000
_HOLES_AT_ONCE = 3
_TOLD_AT_ONCE = 2
_OUTDATING = ("full", "held_since", "offer", "blind", "dome_fault")


class Utterance(NamedTuple):
    number: int
    said: tuple[Message, ...]
    """It cuts off the one before, even if it is empty."""


class Speaker:
    """It cannot hear a voice, so it behaves the same with none."""

    def __init__(self, now: float, view: View) -> None:
        self.utterance = Utterance(0, ())
        self.due = now + _PATIENT_MS
        self._view = view
        self._status: list[Message] = []
        self._untold: deque[list[Message]] = deque(maxlen=_TOLD_AT_ONCE)
        self._ends = -inf
        self._stale = False
        """Whether anything but a computer's pop has happened since it last spoke."""

    def see(self, now: float, view: View) -> None:
        was, self._view = self._view, view
        self._stale |= any(getattr(view, part) != getattr(was, part) for part in _OUTDATING)
        urgent = view.cued(CueKind.REMOVE) or view.offer or view.held_back
        holding = view.cued(CueKind.RESTORE) and not urgent
        self.due = now + (_PATIENT_MS if holding or view.blind else _STILL_MS)
        if view.phase == Phase.ROLLING and self._stale:
            self._untold.clear()
            self.due = now

    def hear(self, now: float, news: News) -> None:
        asked_again = news in (Signal.REFUSED, Signal.REMINDER) and now >= self._ends
        if asked_again or news is Signal.SETTING:
            self._status, self._stale = [], True
        elif told := _told(news, self._view.board):
            self._untold.append(told)
            self._stale |= isinstance(news, Played) and not isinstance(news.event, Popped)
        else:
            return
        self.due = min(self.due, now + _STILL_MS)

    def speak(self, now: float) -> bool:
        """Call it at `due`. Returns whether there is a new utterance."""
        if now < self._ends and not self._stale:
            # A computer's pop does not cut off what a person has yet to hear.
            self.due = self._ends
            return False
        self.due, status = inf, _status(self._view)
        if self._view.asking or (status == self._status and not self._untold):
            return False
        taught = [one for one in self._status if one.name.startswith("lesson.")]
        everything = dict.fromkeys(chain(*self._untold, status))
        said = [one for one in everything if one not in taught]
        self._untold.clear()
        self.utterance = Utterance(self.utterance.number + 1, tuple(said))
        self._status, self._stale, self._ends = status, False, now + _SENTENCE_MS * len(said)
        return True


def _told(news: News, board: Board) -> list[Message]:
    """The log's line, less what the status will say and what the player's own hand has done."""
    line = story.line_for(news, board)
    if not isinstance(news, Played):
        return line
    if isinstance(news.event, Begun):
        return line[:1]
    if news.move:
        return line[1:]
    if isinstance(news.event, Popped) and news.after.to_move:
        return []
    if isinstance(news.event, Popped) and news.after.stuck:
        return [Message("story.pop", **line[0].arguments)]
    return line


def _status(view: View) -> list[Message]:
    if view.asleep or view.phase == Phase.ROLLING:
        return []
    if view.offer:
        return _offered(view.board, view.offer, waiting_for(view))
    if view.blind or view.dome_fault or view.choice or view.phase == Phase.OVER:
        return waiting_for(view)
    return waiting_for(view) + _directions(view)


def place(board: Board, hole: int) -> Message:
    """By counting from a START, since a real board has no names printed on it."""
    if hole in board.home_of:
        return Message("place.home", colour=story.colour(board, board.home_of[hole]))
    if hole >= board.track:
        seat, depth = divmod(hole - board.track, board.lane)
        return Message("place.finish", colour=story.colour(board, seat), number=depth + 1)
    seat = max(seat for seat in board.seats if board.start(seat) <= hole)

    def is_inner(one: int) -> bool:
        return bool(board.paths) and one % board.forks.step > board.paths[0]

    passed = range(board.start(seat) + 1, hole + 1)
    number = sum(is_inner(one) == is_inner(hole) for one in passed)
    name = "inner" if is_inner(hole) else "track" if number else "start"
    return Message(f"place.{name}", colour=story.colour(board, seat), number=number)


def _offered(board: Board, offer: Offer, status: list[Message]) -> list[Message]:
    if offer.answers:
        # It is open for only ten seconds, so the hand can be on its way.
        return [Message("voice.amber_hole", hole=place(board, offer.answers[0])), *status]
    targets = (board.hole(event.target) for event in offer.events if isinstance(event, Moved))
    return status + [Message("voice.amber_move", hole=place(board, hole)) for hole in targets]


def _directions(view: View) -> list[Message]:
    """In an order in which they can be done."""
    board, game, lifted = view.board, view.game, view.lifted
    others = [move for move in view.moves if move not in lifted]

    def about(kind: CueKind, name: str, among: int = -1) -> list[Message]:
        holes = [hole for hole in view.cued(kind) if among >> hole & 1][:_HOLES_AT_ONCE]
        colours = (story.colour(board, view.cues[hole].seat or 0) for hole in holes)
        return [
            Message(f"voice.{name}", colour=colour, hole=place(board, hole))
            for colour, hole in zip(colours, holes, strict=True)
        ]

    said = about(CueKind.REMOVE, "take_out")
    said += about(CueKind.BUMP, "take_victim", lands_of(lifted))
    said += about(CueKind.HOME, "put") + about(CueKind.RESTORE, "put")
    said += about(CueKind.OWNER, "should_hold")
    pegs = sum(game.position.pegs if game else ()) & ~mask(view.cued(CueKind.WARP))
    for move in lifted:
        # It may have been put down on a warp, or at the end of its other way, which is no mistake.
        ends = lands_of(one for one in lifted if one.seat == move.seat) & ~(1 << move.to_hole)
        resting = ends & view.full & ~view.faulty & ~pegs
        if resting and move.to_hole in view.cued(CueKind.DESTINATION):
            return [*said, _can_move(board, move, resting.bit_length() - 1)]
    said += about(CueKind.DESTINATION, "can_go", ~lands_of(others) | lands_of(lifted))
    sources = mask(view.cued(CueKind.SOURCE))
    for move in others:
        if game and move.origins(board) & sources and game.hint in (None, move):
            said += open_move(game, move)
    return said


def _can_move(board: Board, move: Move, source: int) -> Message:
    colour, hole = story.colour(board, move.seat), place(board, move.to_hole)
    if source == HOME:
        return Message("voice.can_enter", colour=colour, hole=hole)
    return Message("voice.can_move", colour=colour, source=place(board, source), hole=hole)


def open_move(game: Game, move: Move) -> list[Message]:
    said = [_can_move(game.board, move, move.from_hole)]
    if move.victims:
        said.append(Message(f"voice.{game.book.rules.taking}", victims=story.victims(game, move)))
    return said
