"""From one game to the next: which stage the referee is in, and what moves it to another.

    SettingUp ── a press ──► Playing ── a win ──► Over ── the field is cleared ──► SettingUp

Asking a part anything changes nothing. A part that is waiting on the clock says so in its
`wake_times`, and the earliest of those is the referee's `due`.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from math import inf

from .. import dice
from ..errors import Problem
from ..rules import Move, RulesError
from .advice import Question
from .choices import stepped
from .cues import CueKind
from .events import Left, Resumed, Started, Withdrawn
from .game import Game
from .gestures import Gesture, GestureReader
from .news import Outbox, Played, Signal
from .offers import OFFER_MS, Offer, OfferKind
from .over import Over
from .playing import LoadedDice, Playing, Press
from .reed_watcher import ReedWatcher
from .reeds import Reeds, Shape
from .setting_up import SettingUp
from .settings import Settings
from .starts import check_resumable
from .view import View

Stage = SettingUp | Playing | Over


class DieRolling(Problem):
    """Putting a game aside now would let its history show the roll before the dome does."""


class Referee:
    """Call `sense` with each reading and `tick` at `due`; then read `view` and `collect`."""

    def __init__(
        self,
        now: float,
        settings: Settings,
        *,
        faulty: int = 0,
        new_secret: Callable[[], bytes] = dice.new_secret,
        loaded: LoadedDice | None = None,
        can_shut_down: bool = False,
    ) -> None:
        self.settings = settings
        self.due = now
        """When `tick` next has something to do, if no reading comes first."""
        self._new_secret = new_secret
        self._loaded = deque() if loaded is None else loaded
        self._can_shut_down = can_shut_down
        self._outbox = Outbox()
        self._watcher = ReedWatcher(settings.board, now, faulty)
        self._dome = GestureReader()
        self._next_secret = new_secret()
        self._offer: Offer | None = None
        self._offer_ends = -inf
        self._press_spent = False
        self._touched = now
        self._blind = True
        self._stage: Stage = SettingUp(settings, self._next_secret)
        self.view = self._look()

    @property
    def _reeds(self) -> Reeds:
        return self._watcher.reeds

    def collect(self) -> Outbox:
        taken = Outbox(self._outbox.journal, self._outbox.news)
        self._outbox.journal, self._outbox.news = [], []
        return taken

    # What the sensors say

    def sense(self, now: float, holes: int, dome: bool, saved: bool = True) -> None:
        self._watcher.advance(now)
        if self._blind:
            self._blind = False
            self._watcher.look_afresh(holes)
            self._dome.look_afresh(dome)
        self._outbox.news += self._watcher.sense(holes)
        self._dome.contact = dome
        self.tick(now, saved)

    def lose_sight(self) -> None:
        """The sensors cannot be read: decide nothing until the next reading."""
        self._blind, self.due = True, self._reeds.now

    def tick(self, now: float, saved: bool = True) -> None:
        """`saved` is whether everything collected so far is safely stored."""
        self._watcher.advance(now)
        now = self._reeds.now
        if isinstance(self._stage, Playing):
            self._stage.land(now, saved)
        if not self._blind:
            self._watch()
            if gesture := self._dome.take(now):
                self._touched = now
                self._respond(gesture)
                self._watch()
        before, self.view = self.view, self._look()
        if not isinstance(self._stage, Over) and _new_mistake(before, self.view):
            self._outbox.news.append(Signal.MISTAKE)
        self.due = min([when for when in self._wake_times() if when > now], default=inf)

    def _wake_times(self) -> list[float]:
        return [
            *self._stage.wake_times(self._reeds),
            *self._watcher.wake_times(),
            *self._dome.wake_times(),
            self._offer_ends if self._offer else inf,
            self._dims_at,
        ]

    def _watch(self) -> None:
        stage, reeds = self._stage, self._reeds
        if isinstance(stage, SettingUp):
            stage.observe(reeds)
            if reeds.settled and reeds.fits(shape := stage.shape(reeds)):
                self._rest(shape)
        elif isinstance(stage, Playing):
            if not stage.standing_offer(reeds):
                stage.count_move(reeds)
                if reeds.settled and stage.awaited.in_place(reeds):
                    self._rest(stage.awaited.position)
                    stage.at_rest(reeds)
            if stage.game.over:
                self._stage = Over(stage.game, stage.secret)
        if isinstance(self._stage, Over):
            self._stage.observe(self._reeds)
            if not reeds.field and reeds.settled:
                self._set_up()
        self._review_offer()

    def _rest(self, shape: Shape) -> None:
        self._outbox.news += self._watcher.rest(shape)

    def _respond(self, gesture: Gesture) -> None:
        if gesture == Gesture.DOWN:
            self._press_spent = not self._offer and self._press()
        elif gesture == Gesture.LONG_HOLD:
            self._make_offer(Offer(OfferKind.SHUT_DOWN) if self._can_shut_down else None)
        elif self._press_spent:
            return
        elif gesture == Gesture.HOLD:
            self._make_offer(self._stage.offer(self._reeds))
        elif self._offer:
            self._accept(self._offer)
        elif isinstance(self._stage, SettingUp):
            self._press_in_setup(self._stage)

    def _press(self) -> bool:
        """The dome went down. Returns whether that did anything."""
        stage, press = self._stage, Press.IGNORED
        if isinstance(stage, Playing):
            press = stage.press(self._reeds)
            if press == Press.CONFIRMED:
                self._rest(stage.awaited.position)
        elif isinstance(stage, Over):
            stage.clearing_up, press = True, Press.REFUSED
        if press == Press.REFUSED:
            self._outbox.news.append(Signal.REFUSED)
        return press in (Press.TAKEN, Press.CONFIRMED)

    def _press_in_setup(self, stage: SettingUp) -> None:
        if choice := stage.choice(self._reeds):
            self.configure(stepped(self.settings, choice))
        elif stage.ready(self._reeds):
            self._begin(stage.started(self._reeds))
        else:
            self._outbox.news.append(Signal.REFUSED)

    # Offers

    def _make_offer(self, offer: Offer | None) -> None:
        self._offer, self._offer_ends = offer, self._reeds.now + OFFER_MS
        if offer:
            self._outbox.news.append(Signal.OFFER)

    def _review_offer(self) -> None:
        """An offer lapses with time, unless a press has begun, or when the pegs move."""
        offer, stage, reeds = self._offer, self._stage, self._reeds
        if offer:
            lapsed = self._dome.held_since is None and reeds.now >= self._offer_ends
            if lapsed or (offer.kind != OfferKind.SHUT_DOWN and offer != stage.offer(reeds)):
                offer = None
        self._offer = offer or (stage.standing_offer(reeds) if isinstance(stage, Playing) else None)

    def _accept(self, offer: Offer) -> None:
        self._offer = None
        match offer.kind:
            case OfferKind.SHUT_DOWN:
                self._outbox.news.append(Signal.SHUT_DOWN)
            case OfferKind.LEAVE:
                self.leave()
            case OfferKind.PEGS_ARE_RIGHT:
                self._outbox.news += self._watcher.distrust(offer.suspects)
                if isinstance(self._stage, Playing):
                    self._stage.record(self._reeds.now, *offer.events)

    # Commands. Each takes effect in the view at the next tick, which it makes due.

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self._outbox.news.append(Signal.SETTING)
        if not isinstance(self._stage, Over):
            self._stage.configure(self._reeds.now, settings)
        self._touch()

    def undo(self) -> None:
        if not (isinstance(self._stage, Playing) and self._stage.awaited.can_undo):
            raise RulesError("there is no move to undo: a move is final once the next player pops")
        self._stage.record(self._reeds.now, Withdrawn(undo=True))
        self._touch()

    def leave(self) -> None:
        """Go to `setup`. An unfinished game can be resumed later."""
        if isinstance(self._stage, Playing):
            if self._stage.awaited.rolling:
                raise DieRolling("the die is still rolling; try again when it has landed")
            self._stage.record(self._reeds.now, Left())
        self._set_up()
        self._touch()

    def wake_to(self, secret: bytes, game: Game) -> None:
        """Go on with the game that was in play when the power went."""
        check_resumable(game, self.settings.board)
        self._take_up(game, secret, woken_to=True)

    def resume(self, secret: bytes, game: Game) -> None:
        """Put any game aside, and take up this one with its own players."""
        check_resumable(game, self.settings.board)
        self.leave()
        self._take_up(game, secret).record(self._reeds.now, Resumed())
        self.configure(self.settings.seating(game.seated))

    def begin_at(self, start: Started) -> None:
        """Start from a position whose pegs are already in place."""
        self.leave()
        self._watcher.look_afresh(self._reeds.full)
        self._begin(replace(start, commitment=dice.commitment(self._next_secret)))

    @property
    def question(self) -> Question | None:
        return self._stage.question if isinstance(self._stage, Playing) else None

    def answer(self, question: Question, move: Move) -> None:
        if isinstance(self._stage, Playing):
            self._stage.answer(self._reeds.now, question, move)
        self._touch()

    def _touch(self) -> None:
        self._touched = self.due = self._reeds.now

    def _set_up(self) -> None:
        self._stage, self._offer = SettingUp(self.settings, self._next_secret), None
        self._stage.observe(self._reeds)

    def _begin(self, started: Started) -> None:
        secret, self._next_secret = self._next_secret, self._new_secret()
        game = Game.begin(started)
        self._outbox.journal.append((secret, started))
        self._outbox.news.append(Played(started, game, game))
        self._take_up(game, secret).record(self._reeds.now, self.settings.seated)

    def _take_up(self, game: Game, secret: bytes, woken_to: bool = False) -> Playing:
        now, outbox = self._reeds.now, self._outbox
        self._stage = Playing(
            now, game, secret, self.settings, outbox, self._loaded, woken_to=woken_to
        )
        return self._stage

    # What the players see

    @property
    def _dims_at(self) -> float:
        return max(self._touched, self._reeds.still_since) + self.settings.idle_minutes * 60_000

    def _look(self) -> View:
        reeds = self._reeds
        return View(
            **vars(self._stage.progress(reeds)),
            settings=self.settings,
            full=reeds.full,
            faulty=reeds.faulty,
            offer=self._offer,
            held_since=self._dome.held_since,
            dimmed=reeds.now >= self._dims_at,
            blind=self._blind,
        )


def _new_mistake(before: View, after: View) -> bool:
    return any(
        cue.kind == CueKind.REMOVE and before.cues.get(hole) != cue
        for hole, cue in after.cues.items()
    )
