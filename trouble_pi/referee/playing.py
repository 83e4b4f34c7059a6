"""One game in progress: when a press pops, and when pegs have made a move."""

from collections import deque
from math import inf

from ..rules import Move
from ..rules.board import mask
from . import cues
from .advice import Question, pause_before_popping
from .events import Event, Hinted, Popped, Withdrawn
from .game import Game
from .news import Notice, Played
from .outbox import Outbox
from .outcomes import Outcome, outcomes, shape_of
from .reeds import Reeds
from .settings import Settings
from .timer import Timer

ROLL_MS = 700
ENTRY_MS = 2000
DOUBLE_PRESS_MS = 600
_SAVE_POLL_MS = 5

LoadedDice = deque[tuple[int, str]]


class Playing:
    def __init__(
        self,
        game: Game,
        secret: bytes,
        settings: Settings,
        reeds: Reeds,
        timer: Timer,
        outbox: Outbox,
        loaded: LoadedDice,
    ) -> None:
        self.secret = secret
        self._settings = settings
        self._reeds = reeds
        self._timer = timer
        self._outbox = outbox
        self._loaded = loaded
        self._rolling: Popped | None = None
        self._popped_at = self._shown_at = timer.now
        self._pressed_at = -inf
        self._press_waiting = False
        self.has_rested = False
        """Whether the holes have agreed with this game since it was taken up."""
        self._take(game)

    def _take(self, game: Game) -> None:
        self.game = game
        self.position = shape_of(game)
        self._changed_at = self._timer.now
        self._returning = game.undone
        self._wants_hint = False
        self._choice = game.moves[0] if len(game.moves) == 1 else None
        self._outcomes: list[Outcome] | None = None

    def configure(self, settings: Settings) -> None:
        unchanged = (self._settings.seated, self.game.seated)
        self._settings = settings
        self._outcomes = None
        if settings.seated not in unchanged and not self.game.over:
            self.record(settings.seated)

    def record(self, *events: Event) -> None:
        for event in events:
            self._outbox.journal.append((self.secret, event))
            self._announce(event)

    def _announce(self, event: Event) -> None:
        before, returning = self.game, self._returning
        self._take(before.apply(event))
        if not isinstance(event, Withdrawn):
            self._returning &= returning
        self._outbox.news.append(Played(event, before, self.game))

    @property
    def rolling(self) -> bool:
        return self._rolling is not None

    @property
    def moves(self) -> tuple[Move, ...]:
        """The moves that the board is waiting for: of a computer's, only the one it chose."""
        game = self.game
        if self._rolling:
            return ()
        if game.to_move and game.is_computer(game.state.turn):
            return (self._choice,) if self._choice else ()
        return game.moves

    @property
    def outcomes(self) -> list[Outcome]:
        if self._rolling:
            return []
        if self._outcomes is None:
            moves = [m for m in self.moves if not (self._returning and m is self.game.last_move)]
            self._outcomes = outcomes(self.game, moves, self._settings.change_mind)
        return self._outcomes

    @property
    def can_undo(self) -> bool:
        return bool(self._settings.change_mind and self.game.before and not self._rolling)

    @property
    def misplaced(self) -> int:
        """After an undone bump, the hole that still holds the bumper's peg."""
        move = self.game.last_move
        if not self._returning or move is None or self._reeds.after_gap:
            return 0
        swapped = mask(self.game.bumps(move)) & 1 << move.target & ~self._reeds.faulty
        return swapped & ~self._reeds.sighted(swapped)

    @property
    def in_place(self) -> bool:
        return self._reeds.fits(self.position) and not self.misplaced

    def cues(self) -> dict[int, cues.Cue]:
        moves = () if self._returning and not self.in_place else self.moves
        found = cues.in_play(self._reeds, self._timer, self.game, moves, self.misplaced)
        if self.to_confirm and self.game.moves:
            return {hole: cue for hole, cue in found.items() if cue.kind != "remove"}
        return found

    def land(self, saved: bool) -> None:
        """Show the face once the die has tumbled and the roll is safely stored."""
        if self._rolling and self._timer.reached(self._popped_at + ROLL_MS):
            if saved:
                roll, self._rolling = self._rolling, None
                self._shown_at = self._timer.now
                self._announce(roll)
            else:
                self._timer.reached(self._timer.now + _SAVE_POLL_MS)

    def watch(self) -> None:
        """Count a move that the pegs have settled into, and pop for whoever is waiting on it."""
        made = self._made(in_doubt=False)
        self._press_waiting &= made is not None
        if not self._reeds.settled:
            return
        if made:
            self.record(*made.events)
        if not self.in_place:
            return
        self._outbox.news += self._reeds.rest(self.position)
        self.has_rested = True
        if self._returning:
            self._returning, self._outcomes = False, None
        waiting, self._press_waiting = self._press_waiting, False
        game = self.game
        if not self._pop_is_due():
            return
        if game.is_computer(game.state.turn):
            quiet_since = max(self._changed_at, self._reeds.still_since)
            if self._timer.reached(quiet_since + pause_before_popping(game)):
                self._pop()
        elif waiting:
            self._pop()

    def _made(self, in_doubt: bool) -> Outcome | None:
        """The one outcome that the holes show, among the certain ones or the doubtful ones."""
        shown = [
            outcome
            for outcome in self.outcomes
            if outcome.shown(self._reeds)
            and outcome.in_doubt(self._reeds, self.position) == in_doubt
        ]
        if len({outcome.shape for outcome in shown}) == 1:
            return shown[-1]
        return None

    @property
    def to_confirm(self) -> Outcome | None:
        """The move that a press would confirm, because a faulty reed hides its end."""
        if not self._reeds.faulty:
            return None
        game = self.game
        # Faulty reeds can hide a computer's entry completely, and play cannot go on without it.
        owed = game.to_move or any(game.is_computer(entry.seat) for entry in self.moves)
        return self._made(in_doubt=True) if owed or not self.in_place else None

    def press(self) -> bool:
        """The dome went down. Returns whether that did anything."""
        game, now = self.game, self._timer.now
        if self._rolling:
            return False
        eager = game.phase == "free-entry" and now < self._shown_at + ENTRY_MS
        if made := self._made(in_doubt=False):
            self._press_waiting = not (eager and made.after.moves)
        elif doubtful := self.to_confirm:
            self.record(*doubtful.events)
            self._outbox.news += self._reeds.rest(self.position)
        elif game.to_move:
            return self._count_towards_hint()
        elif self._pop_is_due() and self.in_place and not eager:
            if game.is_computer(game.state.turn):
                return False
            self._pop()
        else:
            return False
        return True

    def _count_towards_hint(self) -> bool:
        game, now = self.game, self._timer.now
        double, self._pressed_at = now - self._pressed_at <= DOUBLE_PRESS_MS, now
        if double and self._settings.hints and not game.is_computer(game.state.turn):
            self._wants_hint = game.hint is None
        return self._wants_hint

    def _pop_is_due(self) -> bool:
        game = self.game
        if self._rolling or game.over or game.to_move:
            return False
        return not any(game.is_computer(entry.seat) for entry in game.moves)

    def _pop(self) -> None:
        game = self.game
        if self._loaded:
            die, symbol = self._loaded.popleft()
            self._rolling = Popped(game.state.turn, die, symbol if game.uses_symbol else None, True)
        else:
            self._rolling = game.fair_pop(self.secret)
        self._popped_at = self._timer.now
        self._outbox.journal.append((self.secret, self._rolling))
        self._outbox.news.append(Notice("rolling"))
        self._timer.reached(self._popped_at + ROLL_MS)

    @property
    def question(self) -> Question | None:
        game = self.game
        if self._wants_hint:
            return Question.about(game, "expert")
        if game.to_move and not self.moves:
            return Question.about(game, game.seated.players[game.state.turn])
        return None

    def answer(self, question: Question, move: Move) -> None:
        if question != self.question:
            return
        if self._wants_hint:
            self.record(Hinted(move.seat, move.source, move.target))
        else:
            self._choice, self._outcomes = move, None
