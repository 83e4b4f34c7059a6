"""The table from one game to the next: setting up, play, offers and idling."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from .. import dice
from ..rules import Move, RulesError, engine_for
from . import cues
from .advice import Question
from .events import Event, Left, Resumed, Started, Withdrawn
from .game import Game
from .gestures import Dome, Gesture
from .news import Notice, Played
from .offers import Offer, Offers
from .outbox import Outbox
from .playing import LoadedDice, Playing
from .reeds import Reeds
from .setting_up import SettingUp, first_player, stepped
from .settings import Settings
from .timer import Timer
from .view import View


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
        self._new_secret = new_secret
        self._loaded = deque() if loaded is None else loaded
        self._timer = Timer(now)
        self._outbox = Outbox()
        self._reeds = Reeds(self._timer, faulty)
        self._dome = Dome(self._timer)
        self._setup = SettingUp(self._reeds, self._timer)
        self._next_secret = new_secret()
        self._referee: Playing | None = None
        self._offers = Offers(self._reeds, self._timer, can_shut_down)
        self._clearing_up = False
        self._press_spent = False
        self._touched = now
        self._blind = True
        self.view = self._look()

    @property
    def due(self) -> float:
        """When `tick` next has something to do, if no reading comes first."""
        return self._timer.due

    def collect(self) -> Outbox:
        taken = Outbox(self._outbox.journal, self._outbox.news)
        self._outbox.journal, self._outbox.news = [], []
        return taken

    # What the board says

    def sense(self, now: float, holes: int, dome: bool, saved: bool = True) -> None:
        self._timer.begin(now)
        if self._blind:
            self._blind = False
            self._reeds.look_afresh(holes)
            self._dome.look_afresh(dome)
        self._outbox.news += self._reeds.sense(holes)
        self._dome.contact = dome
        self.tick(now, saved)

    def lose_sight(self) -> None:
        """The link is down: decide nothing until the next reading."""
        self._blind = True
        self._timer.due = self._timer.now

    def tick(self, now: float, saved: bool = True) -> None:
        """`saved` is whether everything collected so far is safely stored."""
        self._timer.begin(now)
        if self._referee:
            self._referee.land(saved)
        if not self._blind:
            self._watch()
            if gesture := self._dome.gesture():
                self._touched = self._timer.now
                self._respond(gesture)
                self._watch()
        before, self.view = self.view, self._look()
        if any(c.kind == "remove" and before.cues.get(h) != c for h, c in self.view.cues.items()):
            self._outbox.news += [] if self._clearing_up else [Notice("mistake")]

    def _watch(self) -> None:
        referee, reeds = self._referee, self._reeds
        if referee is None:
            self._setup.observe()
            if reeds.settled and reeds.fits(shape := self._setup.shape(self.settings)):
                self._outbox.news += reeds.rest(shape)
        elif referee.game.over:
            self._clearing_up |= not referee.in_place
            if not reeds.field and reeds.settled:
                self._set_up()
        elif not self._offers.standing(referee):
            referee.watch()
        self._offers.review(self._referee or self._setup, self._dome.held_since is not None)

    def _respond(self, gesture: Gesture) -> None:
        referee, offer = self._referee, self._offers.open
        if gesture == "down":
            self._press_spent = False
            if referee and not offer:
                self._press_spent = referee.press()
                self._clearing_up |= referee.game.over and not self._press_spent
                if not self._press_spent and not referee.rolling:
                    self._outbox.news.append(Notice("refused"))
        elif self._press_spent and gesture != "long-hold":
            return
        elif gesture != "short":
            self._offers.make(gesture == "long-hold", referee or self._setup)
            self._outbox.news += [Notice("offer")] if self._offers.open else []
        elif offer:
            self._accept(offer)
        elif not referee:
            self._press_in_setup()

    def _press_in_setup(self) -> None:
        if choice := self._setup.choice:
            self.configure(stepped(self.settings, choice))
        elif self._setup.ready(self.settings):
            self._begin(self._setup.started(self.settings, dice.commitment(self._next_secret)))
        else:
            self._outbox.news.append(Notice("refused"))

    def _accept(self, offer: Offer) -> None:
        self._offers.open = None
        if offer.kind == "shut-down":
            self._outbox.news.append(Notice("shut-down"))
        elif offer.kind == "leave":
            self.leave()
        else:
            self._outbox.news += self._reeds.distrust(offer.suspects)
            if self._referee:
                self._referee.record(*offer.events)

    # Commands. Each takes effect in the view at the next tick, which it makes due.

    def configure(self, settings: Settings) -> None:
        self.settings = settings
        self._outbox.news.append(Notice("setting"))
        if self._referee:
            self._referee.configure(settings)
        self.wake()

    def undo(self) -> None:
        if not self._referee or not self._referee.can_undo:
            raise RulesError("there is no move to undo: a move is final once the next player pops")
        self._referee.record(Withdrawn(undo=True))
        self.wake()

    def leave(self) -> None:
        """Go to `setup`. An unfinished game can be resumed later."""
        if self._referee and not self._referee.game.over:
            self._referee.record(Left())
        self._set_up()
        self.wake()

    def resume(self, secret: bytes, events: Sequence[Event], at_start: bool = False) -> None:
        game = Game.replay(events)
        if game.over:
            raise RulesError("that game is over, so it cannot be resumed")
        self.leave()
        referee = self._take_up(game, secret)
        if at_start:
            self._offers.found_at_start = referee
        else:
            referee.record(Resumed())
            seated = game.seated
            self.configure(replace(self.settings, names=seated.names, players=seated.players))

    def position_start(self, pegs: Mapping[int, Sequence[int]], turn: int) -> Started:
        """Check a position for `begin_at`, under the next game's rules."""
        rules = self.settings.rules
        seats = {*pegs, *(seat ^ 2 for seat in pegs if rules.two_colours)}
        engine = engine_for(rules, tuple(sorted(seats)))
        state = engine.position(pegs, turn)
        return Started(rules, engine.seats, state.turn, "", state.pegs)

    def begin_at(self, start: Started) -> None:
        """Start from a position whose pegs are already in place."""
        self.leave()
        self._reeds.look_afresh(self._reeds.full)
        self._begin(replace(start, commitment=dice.commitment(self._next_secret)))

    @property
    def question(self) -> Question | None:
        return self._referee.question if self._referee else None

    def answer(self, question: Question, move: Move) -> None:
        if self._referee:
            self._referee.answer(question, move)
        self.wake()

    def wake(self) -> None:
        self._touched = self._timer.due = self._timer.now

    def _set_up(self) -> None:
        self._referee = self._offers.open = None
        self._clearing_up = False
        self._setup = SettingUp(self._reeds, self._timer)
        self._setup.observe()

    def _begin(self, started: Started) -> None:
        secret, self._next_secret = self._next_secret, self._new_secret()
        game = Game.begin(started)
        self._outbox.journal.append((secret, started))
        self._outbox.news.append(Played(started, game, game))
        self._take_up(game, secret).record(self.settings.seated)

    def _take_up(self, game: Game, secret: bytes) -> Playing:
        self._referee = Playing(
            game, secret, self.settings, self._reeds, self._timer, self._outbox, self._loaded
        )
        return self._referee

    # What the players see

    def _look(self) -> View:
        reeds, referee, settings = self._reeds, self._referee, self.settings
        touched = max(self._touched, reeds.still_since)
        seats = self._setup.seats
        view = View(
            "setup",
            settings,
            dice.commitment(self._next_secret),
            seats,
            first_player(settings, seats)[0] if seats else None,
            reeds.full,
            reeds.faulty,
            offer=self._offers.open,
            held_since=self._dome.held_since,
            dimmed=self._timer.reached(touched + settings.idle_minutes * 60_000),
            blind=self._blind,
        )
        if referee is None:
            ready, choice = self._setup.ready(settings), self._setup.choice
            return replace(view, cues=self._setup.cues(settings), in_place=ready, choice=choice)
        game = referee.game
        clearing = game.over and self._clearing_up
        return replace(
            view,
            phase="rolling" if referee.rolling else game.phase,
            commitment=game.commitment,
            seats=game.engine.seats,
            turn=None if game.over else game.state.turn,
            cues=cues.clearing_up(reeds, self._timer, game) if clearing else referee.cues(),
            game=game,
            moves=referee.moves,
            secret=referee.secret if game.over else None,
            in_place=referee.in_place,
            can_undo=referee.can_undo,
            to_confirm=referee.to_confirm is not None,
        )
