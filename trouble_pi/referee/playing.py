"""A game in progress: when a press pops, and when pegs have made a move."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from math import inf

from ..rules import Move
from . import offers
from .advice import HINTER, Question, pause_before_popping
from .awaited import Awaited
from .events import Event, Hinted, Popped, Withdrawn
from .game import Game, Phase
from .news import Outbox, Played, Signal
from .offers import Offer
from .reeds import Reeds
from .settings import Settings
from .view import Progress

ROLL_MS = 700
ENTRY_MS = 2000
DOUBLE_PRESS_MS = 600
_SAVE_POLL_MS = 5

LoadedDice = deque[tuple[int, str]]


class Press(Enum):
    """What came of the dome going down."""

    REFUSED = auto()
    IGNORED = auto()
    TAKEN = auto()
    CONFIRMED = auto()
    """It vouched for a move, so the pegs are known to be at rest."""


class Playing:
    def __init__(
        self,
        now: float,
        game: Game,
        secret: bytes,
        settings: Settings,
        outbox: Outbox,
        loaded: LoadedDice,
        *,
        woken_to: bool = False,
    ) -> None:
        """`woken_to` is for the stored game that the board found when it was switched on."""
        self.secret = secret
        self.awaited = Awaited(game, settings.change_mind, game.undone)
        self._settings = settings
        self._outbox = outbox
        self._loaded = loaded
        self._changed_at = self._popped_at = self._shown_at = now
        self._pressed_at = -inf
        self._press_waiting = self._wants_hint = False
        self._just_woken = woken_to

    @property
    def game(self) -> Game:
        return self.awaited.game

    def configure(self, now: float, settings: Settings) -> None:
        unchanged = (self._settings.seated, self.game.seated)
        self._settings = settings
        self.awaited = replace(self.awaited, change_mind=settings.change_mind)
        if settings.seated not in unchanged:
            self.record(now, settings.seated)

    def record(self, now: float, *events: Event) -> None:
        for event in events:
            self._outbox.journal.append((self.secret, event))
            self._apply(now, event)

    def _apply(self, now: float, event: Event) -> None:
        was, after = self.awaited, self.game.apply(event)
        returning = after.undone and (was.returning or isinstance(event, Withdrawn))
        rolling = None if event is was.rolling else was.rolling
        self.awaited = Awaited(after, was.change_mind, returning, rolling=rolling)
        self._changed_at, self._wants_hint = now, False
        self._outbox.news.append(Played(event, was.game, after))

    def land(self, now: float, saved: bool) -> None:
        """Show the face once the die has tumbled and the roll is safely stored."""
        if self.awaited.rolling and saved and now >= self._popped_at + ROLL_MS:
            self._shown_at = now
            self._apply(now, self.awaited.rolling)

    def count_move(self, reeds: Reeds) -> None:
        """Record a move that the pegs have settled into."""
        made = self.awaited.made(reeds)
        self._press_waiting &= made is not None
        if made and reeds.settled:
            self.record(reeds.now, *made.events)

    def at_rest(self, reeds: Reeds) -> None:
        """The holes agree with the game: pop for whoever has been waiting on that."""
        self._just_woken = False
        if self.awaited.returning:
            self.awaited = replace(self.awaited, returning=False)
        waiting, self._press_waiting = self._press_waiting, False
        if self.awaited.pop_is_due:
            computers_turn = self.game.is_computer(self.game.state.turn)
            if reeds.now >= self._computer_pops_at(reeds) if computers_turn else waiting:
                self._pop(reeds.now)

    def _computer_pops_at(self, reeds: Reeds) -> float:
        return max(self._changed_at, reeds.still_since) + pause_before_popping(self.game)

    def press(self, reeds: Reeds) -> Press:
        awaited, game, now = self.awaited, self.game, reeds.now
        if awaited.rolling:
            return Press.IGNORED
        eager = game.phase == Phase.FREE_ENTRY and now < self._shown_at + ENTRY_MS
        if made := awaited.made(reeds):
            self._press_waiting = not (eager and made.after.moves)
            return Press.TAKEN
        if doubtful := awaited.to_confirm(reeds):
            self.record(now, *doubtful.events)
            return Press.CONFIRMED
        if game.to_move:
            return self._count_towards_hint(now)
        if eager or game.is_computer(game.state.turn):
            return Press.REFUSED
        if not (awaited.pop_is_due and awaited.in_place(reeds)):
            return Press.REFUSED
        self._pop(now)
        return Press.TAKEN

    def _count_towards_hint(self, now: float) -> Press:
        game = self.game
        double, self._pressed_at = now - self._pressed_at <= DOUBLE_PRESS_MS, now
        if double and self._settings.hints and not game.is_computer(game.state.turn):
            self._wants_hint = game.hint is None
        return Press.TAKEN if self._wants_hint else Press.REFUSED

    def _pop(self, now: float) -> None:
        game = self.game
        if self._loaded:
            die, symbol = self._loaded.popleft()
            roll = Popped(game.state.turn, die, symbol if game.uses_symbol else None, True)
        else:
            roll = game.fair_pop(self.secret)
        self.awaited, self._popped_at = replace(self.awaited, rolling=roll), now
        self._outbox.journal.append((self.secret, roll))
        self._outbox.news.append(Signal.ROLLING)

    @property
    def question(self) -> Question | None:
        game = self.game
        if self._wants_hint:
            return Question.about(game, HINTER)
        if game.to_move and not self.awaited.moves:
            return Question.about(game, game.seated.players[game.state.turn])
        return None

    def answer(self, now: float, question: Question, move: Move) -> None:
        if question != self.question:
            return
        if self._wants_hint:
            self.record(now, Hinted(move.seat, move.source, move.target))
        else:
            self.awaited = replace(self.awaited, choice=move)

    def offer(self, reeds: Reeds) -> Offer | None:
        awaited = self.awaited
        if awaited.rolling:
            return None
        return offers.during_a_game(reeds, awaited.position, awaited.outcomes)

    def standing_offer(self, reeds: Reeds) -> Offer | None:
        """A stored game that wakes to a cleared board offers to be left, for as long as it is."""
        awaited = self.awaited
        if not self._just_woken or awaited.rolling:
            return None
        # The board only looks cleared if its one peg went onto a faulty reed in the dark.
        if awaited.moves and awaited.to_confirm(reeds):
            return None
        return offers.for_cleared_board(reeds, awaited.position)

    def progress(self, reeds: Reeds) -> Progress:
        awaited, game = self.awaited, self.game
        return Progress(
            Phase.ROLLING if awaited.rolling else game.phase,
            game.commitment,
            game.engine.seats,
            game.state.turn,
            awaited.cues(reeds),
            awaited.in_place(reeds),
            game,
            awaited.moves,
            can_undo=awaited.can_undo,
            to_confirm=awaited.to_confirm(reeds) is not None,
        )

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        awaited = self.awaited
        yield from reeds.wake_times(reeds.unexpected(awaited.position))
        if awaited.rolling:
            lands = self._popped_at + ROLL_MS
            yield lands if reeds.now < lands else reeds.now + _SAVE_POLL_MS
        elif awaited.pop_is_due and self.game.is_computer(self.game.state.turn):
            yield self._computer_pops_at(reeds)
