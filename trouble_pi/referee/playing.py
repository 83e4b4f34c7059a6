"""A game in progress: when a press pops, and when pegs have made a move."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import starmap
from math import inf

from ..boards import HOME
from ..common.errors import RulesError
from ..game.events import Entered, Event, Hinted, Moved, PegMissing, Popped, TakenBack
from ..game.game import Game, Phase
from ..game.news import Played
from ..game.settings import Settings
from ..players import HINTER
from ..rules import Move
from ..view import ROLL_MS, Cue, CueKind, News, Offer, Signal, View
from ..words import Message
from . import offers
from .guidance import DOUBT_MS, Guidance
from .offers import Offers
from .outcomes import Awaited, Outcome
from .reeds import Reeds, ReedWatcher

ENTRY_MS = 2000
DOUBLE_PRESS_MS = 600
TRIAL_MS = 1000
_SAVE_POLL_MS = 5
# How long a computer waits before it pops
_BEAT_MS = 1200
_TWO_FACES_MS = 2000
_CHANGE_OF_MIND_MS = 2500
_FREE_ENTRY_MS = 5000

Popper = Callable[[Game, bytes], Popped]
"""From the game and its secret. Only the simulator has any but `Game.fair_pop`."""


@dataclass
class Outbox:
    """Where the referee leaves what it has to say, until the controller collects it."""

    journal: list[tuple[bytes, Event]] = field(default_factory=list)
    """Each event with its game's secret. A pop is here before its face shows."""
    news: list[News] = field(default_factory=list)


class Press(Enum):
    """What came of the dome going down."""

    REFUSED = auto()
    IGNORED = auto()
    TAKEN = auto()
    POPPED = auto()
    """It has, or it will as soon as a move has settled."""
    UNDECIDED = auto()
    """It may be the start of a hold that should not pop. A short press is acted on."""


class Playing:
    def __init__(
        self,
        game: Game,
        secret: bytes,
        settings: Settings,
        watcher: ReedWatcher,
        outbox: Outbox,
        next_pop: Popper,
        *,
        woken_to: bool = False,
    ) -> None:
        """`woken_to` is for the stored game that the board found when it was switched on."""
        self.secret = secret
        self.awaited = Awaited(game, settings.change_mind, game.undone)
        self._settings = settings
        self._watcher = watcher
        self._outbox = outbox
        self._next_pop = next_pop
        self._guidance = Guidance(self.awaited, watcher.reeds)
        self.changed_at = self._popped_at = self._shown_at = watcher.reeds.now
        self._pressed_at = -inf
        self._press_waiting = self._wants_hint = False
        self._just_woken = woken_to
        self._on_trial: dict[Move, float] = {}
        """Entries that HOME did not bear out, and until when each one's peg must stay."""
        self.missing = game.missing
        self.paused = False
        self._granted = 0

    @property
    def game(self) -> Game:
        return self.awaited.game

    @property
    def _reeds(self) -> Reeds:
        return self._watcher.reeds

    def configure(self, settings: Settings, reseat: bool) -> None:
        """Only what has changed reaches the game, whose players may not be the settings'."""
        seated = settings.reseating(self.game, self._settings)
        self._settings = settings
        self.awaited = replace(self.awaited, change_mind=settings.change_mind)
        if reseat and seated:
            players, changed_at = self.game.players, self.changed_at
            self.record(seated)
            if self.game.players == players:
                # A new name is no reason for a computer to wait longer.
                self.changed_at = changed_at

    def record(self, *events: Event) -> None:
        """RulesError says why one is impossible, before it is stored."""
        for event in events:
            self._apply(event)
            self._outbox.journal.append((self.secret, event))
        if any(isinstance(event, Moved | Entered | TakenBack) for event in events):
            self._guidance.moved(self.awaited)

    def _apply(self, event: Event) -> None:
        was, after = self.awaited, self.game.after(event)
        returning = after.undone and (was.returning or isinstance(event, TakenBack))
        rolling = None if event is was.rolling else was.rolling
        self.awaited = Awaited(after, was.change_mind, returning, rolling=rolling)
        self.changed_at, self._wants_hint = self._reeds.now, False
        self._outbox.news.append(played := Played(event, was.game, after))
        board, move = after.board, played.move
        if move and (isinstance(event, Entered) or after.to_move):
            # Other entries, or the other die's move, may be half way through.
            homes = sum({board.home_holes[seat] for seat, _ in played.victims})
            self._watcher.forget(homes | move.origins(board) | move.lands)
        elif isinstance(event, TakenBack) and event.colour:
            self._watcher.forget(1 << board.start(board.seat(event.colour)))
        elif isinstance(event, Moved | TakenBack):
            self._watcher.forget()
        elif isinstance(event, PegMissing):
            self.missing = after.missing

    def land(self, saved: bool) -> None:
        """Show the face once the die has tumbled and the roll is safely stored."""
        if self.awaited.rolling and saved and self._reeds.now >= self._popped_at + ROLL_MS:
            self._shown_at = self._reeds.now
            self._apply(self.awaited.rolling)

    def observe(self, computers_wait: bool) -> None:
        """Count a move that the pegs have settled into, and pop for whoever was waiting on that."""
        self._guidance.follow(self.awaited, self._reeds)
        if self.standing_offer(self._reeds):
            return
        for entry, until in self._on_trial.items():
            if self._reeds.emptied_before(entry.to_hole, until):
                self.record(*self.game.taking_back(entry))
        made = self.awaited.made(self._reeds)
        self._press_waiting &= made is not None
        if self._reeds.settled(self._reeds.board.field & self.awaited.shape.watched):
            if made:
                self._count(made)
            if self.awaited.in_place(self._reeds):
                faulty = self._reeds.faulty
                self._at_rest(computers_wait)
                if self._reeds.faulty != faulty:
                    # A reed that is believed again may show a move that was waiting for a press.
                    self.observe(computers_wait)

    def _count(self, made: Outcome) -> None:
        reeds = self._reeds
        for entry in made.doubtful_entries(reeds):
            self._on_trial[entry] = reeds.changed[entry.to_hole] + TRIAL_MS
        self.record(*made.events)

    def _at_rest(self, computers_wait: bool) -> None:
        self._just_woken = False
        if self.missing is not None and self._reeds.homes_fit(self.awaited.shape):
            self.missing = None
        if self.awaited.returning:
            self.awaited = replace(self.awaited, returning=False)
        awaited, reeds = self.awaited, self._reeds
        if reeds.after_gap:
            # A peg that HOME lacks may have been gone all along, and a lean must not enter it. But
            # play waits for an entry that is owed, and one that bumps needs a sighting anyway.
            kept = (move for move in awaited.moves if move.victims or move in awaited.owed)
            entering = {move.seat for move in kept if move.from_hole == HOME}
            short = (n for n in reeds.board.seats if reeds.gained(n) < 0 and n not in entering)
            self._watcher.forget(sum(reeds.board.home_holes[seat] for seat in short))
        self._outbox.news += self._watcher.rest(awaited.shape, awaited.unseen_swaps)
        self._guidance.at_rest(awaited, self._reeds)
        waiting, self._press_waiting = self._press_waiting, False
        if awaited.pop_is_due:
            if self._pops_by_itself:
                waiting = not computers_wait and self._reeds.now >= self._computer_pops_at
            if waiting:
                self._pop()

    def pause(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused, self.changed_at = paused, self._reeds.now

    @property
    def _pops_by_itself(self) -> bool:
        return self.game.is_computer(self.game.position.turn) and not self.paused

    @property
    def _computer_pops_at(self) -> float:
        """The holes must rest first, since the pop closes people's options."""
        reeds, awaited, game = self._reeds, self.awaited, self.game
        pause = _BEAT_MS
        if self._guidance.wrong(awaited, reeds):
            pause = DOUBT_MS
        elif game.moves:
            pause = _FREE_ENTRY_MS
        elif game.stuck and len(game.stuck.dice) == 2:
            pause = _TWO_FACES_MS
        elif game.before and not game.popped_by_computer:
            pause = _CHANGE_OF_MIND_MS
        quiet = reeds.quiet_since(reeds.board.field & awaited.shape.watched)
        return max(self.changed_at, quiet) + pause

    def press(self, may_pop: bool, released: bool = False) -> Press:
        awaited, reeds = self.awaited, self._reeds
        if awaited.rolling:
            return Press.IGNORED
        eager = self.game.phase == Phase.FREE_ENTRY and reeds.now < self._shown_at + ENTRY_MS
        if made := awaited.made(reeds):
            self._press_waiting = may_pop and not (eager and made.after.moves)
            return Press.POPPED if self._press_waiting else Press.TAKEN
        doubtful, bump = awaited.to_confirm(reeds), awaited.made_but_for_home(reeds)
        if not released and (doubtful or bump or awaited.in_hand(reeds) or awaited.entering(reeds)):
            return Press.UNDECIDED
        if counted := doubtful or bump:
            self._count(counted)
            pops = may_pop and not doubtful and not (eager and self.game.moves) and self._can_pop()
            return self._pop() if pops else Press.TAKEN
        if self.game.to_move:
            return self._count_towards_hint()
        if eager or not self._can_pop():
            return Press.REFUSED
        return self._pop() if may_pop else Press.IGNORED

    def _can_pop(self) -> bool:
        awaited, reeds = self.awaited, self._reeds
        if not awaited.pop_is_due or self._pops_by_itself:
            return False
        return awaited.lets_pop(reeds)

    def _count_towards_hint(self) -> Press:
        game, now = self.game, self._reeds.now
        double, self._pressed_at = now - self._pressed_at <= DOUBLE_PRESS_MS, now
        theirs_to_choose = not (game.is_computer(game.position.turn) or self.awaited.choice)
        if double and self._settings.hints and theirs_to_choose:
            self._wants_hint = game.hint is None
        return Press.TAKEN if self._wants_hint else Press.REFUSED

    def _pop(self) -> Press:
        roll = self._next_pop(self.game, self.secret)
        self._just_woken, self._on_trial = False, {}
        self._watcher.popped(self._reeds.amiss(self.awaited.shape))
        self._guidance.popped(self.awaited, self._reeds)
        self.awaited, self._popped_at = replace(self.awaited, rolling=roll), self._reeds.now
        self._outbox.journal.append((self.secret, roll))
        self._outbox.news.append(Signal.ROLLING)
        return Press.POPPED

    @property
    def _asking(self) -> str | None:
        if self._wants_hint:
            return HINTER
        if self.game.to_move and not self.awaited.moves:
            return self.game.players[self.game.position.turn]
        return None

    def answer(self, game: Game, move: Move) -> None:
        if game is not self.game or not self._asking:
            return
        if self._wants_hint:
            self.record(Hinted(move.colour, move.source, move.target))
        else:
            self.awaited = replace(self.awaited, choice=move)

    @property
    def _seat_stamp(self) -> str:
        """A wish is for one moment, and granting it ends that moment."""
        return f"{self.game.stamp}-{self._granted}"

    def grant(self, colour: str, wish: str, stamp: str | None, busy: bool) -> None:
        """RulesError says why not."""
        game = self.game
        game.check_turn(colour)
        wish = wish.upper() if "-" in wish else wish.lower()
        if why := self._why_not(wish, stamp, busy):
            raise RulesError(Message(f"refusal.{why}"))
        self._granted += 1
        if wish == "pop":
            self._pop()
        elif wish == "pass" and game.passing:
            self.record(game.passing)
        else:
            choice = next(move for move in game.moves if move.name == wish)
            self.awaited = replace(self.awaited, choice=choice)
            self._outbox.news.append(Signal.REMINDER)

    def _why_not(self, wish: str, stamp: str | None, busy: bool) -> str | None:
        awaited, game, reeds = self.awaited, self.game, self._reeds
        if awaited.rolling:
            return "rolling"
        if stamp not in (None, self._seat_stamp):
            return "too_late"
        if game.to_move == (wish == "pop"):
            return "move_first" if game.to_move else "pop_first"
        open_to_it = [move.name for move in game.moves] + (["pass"] if game.passing else [])
        if game.to_move and wish not in open_to_it:
            return "no_such_move"
        unfinished = awaited.made(reeds) or awaited.made_but_for_home(reeds)
        if busy or unfinished or awaited.to_confirm(reeds) or not awaited.in_place(reeds):
            return "table_is_busy"
        # A pop closes the free entries, and a phone cannot see hands reaching for them.
        if game.phase == Phase.FREE_ENTRY and (awaited.owed or reeds.now < self._computer_pops_at):
            return "entries_first"
        return None

    def offers(self, reeds: Reeds) -> Offers:
        if self.awaited.rolling:
            return Offers()
        return offers.during_a_game(reeds, self.awaited, self._popped_at)

    def standing_offer(self, reeds: Reeds) -> Offer | None:
        """A stored game that wakes to a cleared board offers to be left, for as long as it is."""
        awaited = self.awaited
        if not self._just_woken or awaited.rolling:
            return None
        # The board only looks cleared if its one peg went onto a faulty reed in the dark.
        if awaited.moves and awaited.to_confirm(reeds):
            return None
        return offers.on_waking(reeds, awaited.shape)

    def look(self, reeds: Reeds, settings: Settings) -> View:
        awaited, game = self.awaited, self.game
        cues = self._guidance.cues(awaited, reeds)
        return View(
            settings=settings,
            phase=Phase.ROLLING if awaited.rolling else game.phase,
            commitment=game.commitment,
            seats=game.book.seats,
            turn=game.position.turn,
            cues=cues,
            in_place=awaited.lets_pop(reeds),
            game=game,
            moves=awaited.moves,
            asking=self._asking,
            seat_stamp=self._seat_stamp,
            chosen=None if game.popped_by_computer else awaited.choice,
            can_undo=awaited.can_undo and not game.popped_by_computer,
            paused=self.paused,
            returning=awaited.returning,
            to_confirm=awaited.to_confirm(reeds) is not None,
            victim_in_hand=bool(awaited.made_but_for_home(reeds)) and not awaited.made(reeds),
            to_lift=awaited.to_lift(reeds),
            held_back=self._held_back(reeds, cues),
            missing=self.missing,
            lost=game.book.lost,
        )

    def _held_back(self, reeds: Reeds, cues: Mapping[int, Cue]) -> tuple[int, str] | None:
        """Not for a HOME peg that was in a hand already, nor for more than a peg and its victim."""
        lifted = [
            (cue.seat, HOME if hole in reeds.board.home_of else hole)
            for hole, cue in cues.items()
            if cue.kind == CueKind.RESTORE and cue.seat is not None
            if hole not in reeds.board.home_of or reeds.gained(cue.seat) < 0
        ]
        if self.awaited.rolling or len(set(lifted)) > 2:
            return None
        return next(filter(None, starmap(self.game.holding_back, lifted)), None)

    def wake_times(self, reeds: Reeds) -> Iterator[float]:
        awaited = self.awaited
        yield from self._guidance.wake_times(awaited, reeds)
        if awaited.rolling:
            lands = self._popped_at + ROLL_MS
            yield lands if reeds.now < lands else reeds.now + _SAVE_POLL_MS
        elif awaited.pop_is_due and self._pops_by_itself:
            yield self._computer_pops_at
