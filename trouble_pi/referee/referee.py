"""From one game to the next: which stage the referee is in, and what moves it to another.

    SettingUp ── a press ──► Playing ── a win ──► Over ── the field is cleared ──► SettingUp

Asking a part anything changes nothing. A part that is waiting on the clock says so in its
`wake_times`, and the earliest of those is the referee's `due`.
"""

from collections.abc import Callable
from dataclasses import replace
from math import inf

from msgspec import structs

from ..boards import Board
from ..common.errors import Problem, RulesError
from ..game import dice
from ..game.events import Begun, Event, Left, Regrouped, Resumed, TakenBack
from ..game.game import Game
from ..game.news import Played
from ..game.settings import Settings, stepped
from ..rules import Move
from ..view import DomeJudged, Lesson, Offer, OfferKind, Signal, View
from ..words import Message
from .between_games import Over, SettingUp
from .gestures import Gesture, GestureReader
from .lessons import lessons_for
from .offers import Offering
from .playing import Outbox, Playing, Popper, Press
from .reeds import Reeds, ReedWatcher

Stage = SettingUp | Playing | Over

REMINDER_MS = 30_000
_REMINDERS = 2
_SLEEP_MINUTES = 30


class DieRolling(Problem):
    """The game cannot change hands between a stored roll and the showing of its face."""


class Referee:
    """Call `sense` with each reading and `tick` at `due`; then read `view` and `collect`."""

    def __init__(
        self,
        now: float,
        settings: Settings,
        *,
        faulty: int = 0,
        taught: frozenset[Lesson] = frozenset(),
        new_secret: Callable[[], bytes] = dice.new_secret,
        next_pop: Popper = Game.fair_pop,
        can_shut_down: bool = False,
    ) -> None:
        self.settings = settings
        self.due = now
        """When `tick` next has something to do, if no reading comes first."""
        self._new_secret = new_secret
        self._next_pop = next_pop
        self._can_shut_down = can_shut_down
        self._outbox = Outbox()
        self._watcher = ReedWatcher(settings.board, now, faulty)
        self._dome = GestureReader()
        self._next_secret = new_secret()
        self._offering = Offering()
        self._offered_in: Game | None = None
        self._pressed = Press.IGNORED
        self._touched = self._reminded_at = now
        self._blind = True
        self._taught = taught
        self._lessons: tuple[Lesson, ...] = ()
        self._stage: Stage = SettingUp(settings, self._next_secret)
        self.view = self._look()

    @property
    def _reeds(self) -> Reeds:
        stage, reeds = self._stage, self._watcher.reeds
        return stage.as_seen(reeds) if isinstance(stage, SettingUp) and reeds.field else reeds

    def collect(self) -> Outbox:
        taken = Outbox(self._outbox.journal, self._outbox.news)
        self._outbox.journal, self._outbox.news = [], []
        return taken

    # What the sensors say

    def sense(self, now: float, holes: int, dome: bool, saved: bool = True) -> None:
        self._watcher.advance(now)
        if self._blind:
            self._blind = False
            self._look_afresh(holes)
            self._dome.look_afresh(now, dome)
        self._outbox.news += self._watcher.sense(holes)
        self._dome.sense(self._reeds.now, dome)
        self.tick(now, saved)

    def _look_afresh(self, holes: int) -> None:
        self._watcher.look_afresh(holes)
        if isinstance(self._stage, Playing):
            self._watcher.suppose_homes_were(self._stage.awaited.shape)

    def lose_sight(self) -> None:
        """The sensors cannot be read: decide nothing until the next reading."""
        self._blind, self.due = True, self._reeds.now

    def tick(self, now: float, saved: bool = True) -> None:
        """`saved` is whether everything collected so far is safely stored."""
        self._watcher.advance(now)
        now = self._reeds.now
        if isinstance(self._stage, Playing):
            self._stage.land(saved)
        if not self._blind:
            self._watch()
            if gesture := self._dome.take(now):
                self._touched = now
                self._respond(gesture)
                self._watch()
        before = self.view
        if (view := self._look()) != before:
            self.view = self._teaching(view)
        if self.view.dome_fault != before.dome_fault:
            self._outbox.news.append(DomeJudged(self.view.dome_fault))
        if now >= self._reminds_at:
            self._reminded_at = now
            self._outbox.news.append(Signal.REMINDER)
        if view.strays_since(before) and not (isinstance(self._stage, Over) or view.returning):
            self._outbox.news.append(Signal.MISTAKE)
        self.due = min([when for when in self._wake_times() if when > now], default=inf)

    def _teaching(self, view: View) -> View:
        """A lesson stays for as long as it fits, and then never comes again."""
        spent = self._taught.difference(self._lessons)
        self._lessons = tuple(one for one in lessons_for(view) if one not in spent)
        self._taught = self._taught.union(self._lessons)
        return structs.replace(view, lessons=self._lessons, taught=self._taught)

    def _wake_times(self) -> list[float]:
        return [
            *self._stage.wake_times(self._reeds),
            *self._watcher.wake_times(),
            *self._dome.wake_times(),
            *self._offering.wake_times(self._reeds),
            self._dims_at,
            self._sleeps_at,
            self._reminds_at,
        ]

    def _watch(self) -> None:
        self._review_offer()
        if isinstance(self._stage, Playing):
            self._stage.observe(computers_wait=self._offering.open is not None)
            self._end_if_won()
        stage, reeds = self._stage, self._reeds
        if isinstance(stage, SettingUp):
            stage.observe(reeds)
            if reeds.settled() and stage.in_place(reeds):
                self._outbox.news += self._watcher.rest(stage.shape(reeds))
        elif isinstance(stage, Over):
            stage.observe(reeds)
            if stage.cleared(reeds):
                self._set_up()
        self._review_offer()

    def _end_if_won(self) -> None:
        if isinstance(stage := self._stage, Playing) and stage.game.over:
            self._stage = Over(stage.game, stage.secret, self._reeds, stage.missing)

    def _respond(self, gesture: Gesture) -> None:
        offering, spent = self._offering, self._pressed in (Press.TAKEN, Press.POPPED)
        now = self._reeds.now
        if gesture == Gesture.DOWN and self.view.asleep:
            # Nobody could see whose turn it was, so it only wakes the board.
            self._pressed = Press.TAKEN
        elif gesture == Gesture.DOWN:
            offering.press_begins(now)
            self._pressed = Press.UNDECIDED if offering.open else self._press()
        elif gesture == Gesture.LONG_HOLD:
            self._make_offer(Offer(OfferKind.SHUT_DOWN) if self._can_shut_down else None)
        elif gesture == Gesture.HOLD:
            self._make_offer(offering.next_of(now, self._stage.offers(self._reeds), spent))
        elif spent:
            return
        elif (offer := offering.take()) and not offer.answers:
            self._accept(offer)
        elif isinstance(self._stage, SettingUp):
            self._press_in_setup(self._stage)
        elif self._pressed == Press.UNDECIDED:
            self._press(released=True)

    def _press(self, released: bool = False) -> Press:
        stage, press = self._stage, Press.IGNORED
        if isinstance(stage, Playing):
            press = stage.press(self._dome.may_pop, released)
        elif isinstance(stage, Over):
            stage.clearing_up, press = True, Press.REFUSED
        if press == Press.POPPED:
            self._dome.popped()
        elif press == Press.REFUSED:
            self._outbox.news.append(Signal.REFUSED)
        return press

    def _press_in_setup(self, stage: SettingUp) -> None:
        if choice := stage.choice(self._reeds):
            self.configure(stepped(self.settings, choice))
        elif stage.ready(self._reeds):
            reeds = self._reeds
            self._begin(stage.started(reeds)).record(*stage.lost_pegs(reeds))
        else:
            self._outbox.news.append(Signal.REFUSED)

    # Offers

    def _make_offer(self, offer: Offer | None) -> None:
        self._offering.make(self._reeds.now, offer)
        self._offered_in = self._game
        if self._offering.open:
            self._outbox.news.append(Signal.OFFER)

    @property
    def _game(self) -> Game | None:
        return self._stage.game if isinstance(self._stage, Playing) else None

    def _fits(self, offer: Offer) -> bool:
        """The peg that says yes may come from anywhere, so only play spoils such an offer."""
        if offer.answers:
            return self._game is self._offered_in
        return offer.kind == OfferKind.SHUT_DOWN or self._stage.offers(self._reeds).fits(offer)

    def _review_offer(self) -> None:
        offering, stage, reeds = self._offering, self._stage, self._reeds
        offering.review(reeds, self._dome.held_since is not None, self._fits)
        if reeds.now >= offering.answered_at(reeds) and (offer := offering.take()):
            self._accept(offer)
        elif not offering.open and isinstance(stage, Playing):
            offering.open = stage.standing_offer(reeds)

    def _accept(self, offer: Offer) -> None:
        stage = self._stage
        self._outbox.news += self._watcher.distrust(offer.suspects)
        if offer.kind == OfferKind.SHUT_DOWN:
            self._outbox.news.append(Signal.SHUT_DOWN)
        elif offer.kind == OfferKind.LEAVE:
            self.leave()
        elif isinstance(stage, Playing):
            self._record(stage, *offer.events)
        elif isinstance(stage, SettingUp) and offer.seat is not None:
            stage.play_short(self._reeds, offer.seat)
            self._outbox.news.append(Signal.SETTING)

    def _record(self, stage: Playing, *events: Event) -> None:
        stage.record(*events)
        self._end_if_won()
        if Left() in events:
            self.put_aside()

    # Commands. Each takes effect in the view at the next tick, which it makes due.

    def configure(self, settings: Settings, reseat: bool = True) -> None:
        """Without `reseat`, a game in play keeps its names and players."""
        self.settings = settings
        self._outbox.news.append(Signal.SETTING)
        if isinstance(self._stage, Playing):
            self._stage.configure(settings, reseat)
        elif isinstance(self._stage, SettingUp):
            self._stage.configure(settings)
        self._touch()

    def count_as_taught(self, lessons: frozenset[Lesson]) -> None:
        self._taught, self._lessons = lessons, ()
        self._touch()

    def undo(self) -> None:
        if not (isinstance(self._stage, Playing) and self._stage.awaited.can_undo):
            raise RulesError(Message("refusal.nothing_to_undo"))
        self._stage.record(TakenBack(undo=True))
        self._touch()

    def _playing(self) -> Playing:
        if not isinstance(self._stage, Playing):
            raise RulesError(Message("refusal.no_game"))
        return self._stage

    def pause(self, paused: bool) -> None:
        self._playing().pause(paused)
        self._touch()

    def grant(self, colour: str, wish: str, stamp: str | None) -> None:
        """For a seat on a phone. Whatever the table is in the middle of comes first."""
        busy = self._blind or self._offering.open is not None or self._dome.held_since is not None
        self._playing().grant(colour, wish, stamp, busy)
        self._touch()

    def regroup(self, event: Regrouped) -> None:
        stage = self._landed(self._playing())
        self._record(stage, stage.game.event_when_asked(event))
        self._touch()

    def leave(self) -> None:
        """Go to `setup`. An unfinished game can be resumed later."""
        if isinstance(self._stage, Playing):
            self._landed(self._stage).record(Left())
        self.put_aside()

    def put_aside(self) -> None:
        """As `leave` does, but with no word to the store."""
        # The release of a press that began in the old game must not start a new one.
        self._pressed = Press.TAKEN
        self._set_up()
        self._touch()

    def distrust(self, holes: int) -> None:
        self._outbox.news += self._watcher.distrust(holes & ~self._reeds.faulty)
        self._touch()

    def _landed(self, stage: Playing) -> Playing:
        if stage.awaited.rolling:
            raise DieRolling(Message("refusal.rolling"))
        return stage

    def wake_to(self, secret: bytes, game: Game) -> None:
        """Go on with the game that was in play when the power went."""
        check_resumable(game, self.settings.board)
        self._take_up(game, secret, woken_to=True)
        if not self._blind:
            self._look_afresh(self._watcher.reeds.full)

    def resume(self, secret: bytes, game: Game) -> None:
        """Put any game aside, and take up this one with its own players."""
        check_resumable(game, self.settings.board)
        self.leave()
        self._take_up(game, secret).record(Resumed())

    def begin_at(self, start: Begun) -> None:
        """Start from a position whose pegs are already in place."""
        self.leave()
        self._watcher.look_afresh(self._watcher.reeds.full)
        self._begin(replace(start, commitment=dice.commitment(self._next_secret)))

    def answer(self, game: Game, move: Move) -> None:
        """With the move that the view was `asking` for in that game."""
        if isinstance(self._stage, Playing):
            self._stage.answer(game, move)
        self._touch()

    def _touch(self) -> None:
        self._touched = self.due = self._reeds.now

    def _set_up(self) -> None:
        self._stage, self._offering = SettingUp(self.settings, self._next_secret), Offering()
        self._stage.observe(self._reeds)

    def _begin(self, started: Begun) -> Playing:
        secret, self._next_secret = self._next_secret, self._new_secret()
        game = Game.replay([started])
        self._outbox.journal.append((secret, started))
        self._outbox.news.append(Played(started, game, game))
        (stage := self._take_up(game, secret)).record(self.settings.seated)
        return stage

    def _take_up(self, game: Game, secret: bytes, woken_to: bool = False) -> Playing:
        self._watcher.forget()
        self._stage = Playing(
            game,
            secret,
            self.settings,
            self._watcher,
            self._outbox,
            self._next_pop,
            woken_to=woken_to,
        )
        return self._stage

    # What the players see

    def _idle_for(self, minutes: float) -> float:
        return max(self._touched, self._reeds.still_since) + minutes * 60_000

    @property
    def _dims_at(self) -> float:
        return self._idle_for(self.settings.idle_minutes)

    @property
    def _sleeps_at(self) -> float:
        return self._idle_for(max(self.settings.idle_minutes, _SLEEP_MINUTES))

    @property
    def _reminds_at(self) -> float:
        if not (isinstance(self._stage, Playing) and self.settings.reminders) or self._blind:
            return inf
        since = max(self._touched, self._reeds.still_since, self._stage.changed_at)
        given = round(max(self._reminded_at - since, 0)) // REMINDER_MS
        when = since + (given + 1) * REMINDER_MS
        return when if given < _REMINDERS and when < self._dims_at else inf

    def _look(self) -> View:
        reeds, waiting = self._reeds, self._offering.waiting
        return structs.replace(
            self._stage.look(reeds, self.settings),
            full=self._watcher.reeds.full,
            faulty=reeds.faulty,
            offer=self._offering.open,
            waiting=waiting,
            waited=waiting is not None and reeds.now >= waiting.ripe_at,
            held_since=self._dome.held_since,
            dome_fault=self._dome.fault(reeds.now),
            dimmed=reeds.now >= self._dims_at,
            asleep=reeds.now >= self._sleeps_at,
            blind=self._blind,
            lessons=self._lessons,
            taught=self._taught,
        )


def check_resumable(game: Game, here: Board) -> None:
    needed = game.board
    if game.over:
        raise RulesError(Message("refusal.resume_over"))
    if needed.shape != here.shape:
        boards = {"needed": needed.title, "here": here.title}
        sizes = {"needed_size": needed.summary, "size": here.summary}
        raise RulesError(Message("refusal.other_board", **boards, **sizes))
