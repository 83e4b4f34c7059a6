"""The loop that makes every decision. Each step takes the time as an argument."""

import logging
import socket
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future
from contextlib import suppress
from functools import partial
from math import inf
from typing import assert_never

from msgspec import UNSET

from ..common import workers
from ..common.errors import RulesError
from ..config import Config
from ..devices import Devices, next_tick
from ..extend.hooks import Publisher
from ..extend.onlooker import Onlooker, touches
from ..extend.process import Draw, Failed, Light, NewRunner, Play, Process
from ..game import dice
from ..game.events import REGROUPINGS, Begun, Event, Resumed
from ..game.game import Game, Phase
from ..game.news import Played
from ..referee.playing import Popper
from ..referee.referee import Referee
from ..show import Frame, Lights
from ..show.lights import FULL_RATE
from ..show.speech import Speaker, Utterance
from ..store.journal import Found, Journal
from ..store.records import Record
from ..view import Lesson, News, Signal
from ..words import Message, spoken_in, worded
from . import commands
from .commands import Command, PairedDevice
from .log import Log, LogLine, Said, logger
from .remembered import Remembered
from .stored_games import StoredGames
from .thinker import Thinker

_THINKING_POLL_MS = 10
_FRAME_HELD_MS = 6
_LONGEST_SLEEP_MS = 250


class Controller:
    """Another thread may `submit` commands, ask `games`, and read whatever is public."""

    def __init__(
        self,
        now: float,
        config: Config,
        devices: Devices,
        journal: Journal,
        thinker: Executor,
        *,
        new_secret: Callable[[], bytes] = dice.new_secret,
        next_pop: Popper = Game.fair_pop,
        shut_down: Callable[[], None] | None = None,
        listeners: list[Callable[[News], None]] | None = None,
        draws: bool = True,
        simulated: bool = False,
        runner: NewRunner = Process,
    ) -> None:
        """`shut_down` powers the Pi off, where that is allowed. Without `draws`, call `draw`."""
        self.config = config
        self.now = now
        self.games = StoredGames(journal, lambda: self.view)
        self.listeners = [] if listeners is None else listeners
        self.watchers: list[Callable[[], None]] = []
        """Called in the loop after each frame is drawn. They must not block."""
        self.wake_up: Callable[[], None] = lambda: None
        """Whoever sleeps between steps sets this."""
        self.sleep = devices.sleep
        self._journal = journal
        self._remembered = Remembered(journal, config.settings)
        self._referee = Referee(
            now,
            self._remembered.settings(),
            faulty=self._remembered.faulty(config.wiring.dead),
            taught=self._remembered.taught(),
            new_secret=new_secret,
            next_pop=next_pop,
            can_shut_down=shut_down is not None,
        )
        self._lights = Lights(now, config.board, config.layout, config.die, config.look)
        self._log = Log(journal)
        self._new_secret = new_secret
        self._devices = devices
        self._thinker = Thinker(thinker, config.settings.own_players, config.folder, runner)
        self._shut_down = shut_down
        self._draws = draws
        self._commands: deque[tuple[Command, Future[None]]] = deque()
        self._frame_due = now
        self.publisher = Publisher(config.hooks, config.board, simulated, runner)
        self._onlooker = Onlooker()
        self.view = self._referee.view
        self._speaker = Speaker(now, self.view)
        self.spoken = ""
        """What the board's own voice was last given to say."""
        self.frame = Frame(bytes(3 * len(config.wiring.pixels)), 0, 1)
        self._go_on_with(journal.found)
        self._log.check_the_disk()

    @property
    def log(self) -> tuple[LogLine, ...]:
        return self._log.lines

    @property
    def speech(self) -> Utterance:
        """For any voice, even if the board's own is off."""
        return self._speaker.utterance

    @property
    def warning(self) -> Said:
        return self._log.warning

    @property
    def writes(self) -> int:
        """It grows as play and settings are stored, but not when a game is deleted."""
        return self._journal.writes

    @property
    def pairings(self) -> list[PairedDevice]:
        return self._remembered.pairings()

    @property
    def invitations(self) -> dict[str, str]:
        return self._remembered.invitations()

    def submit(self, command: Command) -> Future[None]:
        """Have the loop carry out a command at its next step. It is done once `view` shows it."""
        future: Future[None] = Future()
        self._commands.append((command, future))
        self.wake_up()
        return future

    def step(self, now: float) -> float:
        """Read, decide, store and draw. Returns when there will next be something to do."""
        self.now = now
        referee, journal, seen = self._referee, self._journal, self.view
        sensors = self._devices.sensors
        if now >= journal.due or journal.waiting or seen.phase is Phase.ROLLING:
            journal.flush(now)
        while journal.found_since:
            self._catch_up(journal.found_since.pop(0))
        for reading in (sensed := sensors.read(now, seen.dimmed)):
            holes = self.config.wiring.holes(reading.closed)
            referee.sense(reading.at, holes, reading.dome, journal.saved)
            self._pass_on()
        if sensors.problem and not referee.view.blind:
            referee.lose_sight()
        while self._commands:
            command, future = self._commands.popleft()
            # The referee's clock stands still between ticks, and a command must not see it stale.
            self._tick()
            workers.fulfil(future, partial(self._obey, command))
        if now >= referee.due:
            self._tick()
        if self._thinker.thought or self.view is not seen:
            self._consult()
        if self.publisher.heard or self._thinker.failures:
            self._hear_makers()
        frame = self._frame_due
        if not self._draws:
            self._warn()
            frame = self._sound()
        elif now >= frame:
            if self._devices.confirming() and not sensed and now < frame + _FRAME_HELD_MS:
                # The frame that shows the change would have to wait for this one to be written.
                frame += _FRAME_HELD_MS
            else:
                self._warn()
                self.draw()
                frame = self._frame_due
        if now >= self._speaker.due and self._speaker.speak(now):
            self._say()
        thinking = now + _THINKING_POLL_MS if self._thinker.thought else inf
        return max(
            now, min(sensors.due, referee.due, journal.due, self._speaker.due, frame, thinking)
        )

    def draw(self) -> None:
        self.frame = frame = self._lights.frame(self.now, self.view)
        chain = self.config.wiring.chain(frame.pixels)
        self._devices.output(self.now, chain, frame.tone, self.view.settings.volume)
        self._frame_due = next_tick(self.now, frame.rate)
        _call_each(self.watchers)

    def _sound(self) -> float:
        """The buzzer alone, where no frames are drawn. Returns when it is next due."""
        tone, until = self._lights.tone(self.now, self.view)
        self._devices.buzzer.sound(tone, self.view.settings.volume)
        return next_tick(self.now, FULL_RATE) if self.now < until else inf

    def _say(self) -> None:
        settings = self.view.settings
        language, heard = spoken_in(settings.language), settings.voice and not settings.mute
        self.spoken = worded(self.speech.said, language, holes=False) if heard else ""
        self._devices.say(self.spoken, language, settings.volume)
        _call_each(self.watchers)

    def close(self, tidily: bool = True) -> None:
        """Store everything; or, to stand for a power cut, nothing more."""
        self._thinker.close()
        self._journal.close(tidily)
        self.publisher.close(tidily)

    def _go_on_with(self, found: Found) -> None:
        why, record = found.why_not_resumed, found.unfinished
        if record:
            try:
                if self.view.game:
                    raise RulesError(Message("refusal.another_had_begun"))
                self._referee.wake_to(record.secret, record.game)
            except RulesError as error:
                why = [error.args[0], Message("notice.kept_as", number=record.number)]
            else:
                self._journal.adopt(self.now, record)
                self._log.retell(record.events)
                self._log.write([Message("notice.found")], logging.INFO)
                self._publish(Played(Resumed(), record.game, record.game))
        if not found.restored:
            self._log.not_resumed(why)

    def _catch_up(self, found: Found) -> None:
        """With a store that could not be read at the start, or has been restored."""
        if found.overtaken and self._journal.give_way(found.overtaken):
            self._referee.put_aside()
            self._tick()
        elif found.restored:
            found = found._replace(unfinished=None)
        self._referee.configure(self._remembered.settings(), reseat=False)
        self._referee.distrust(self._remembered.faulty(self.config.wiring.dead))
        self._referee.count_as_taught(self.view.taught | self._remembered.taught())
        self._go_on_with(found)
        self._tick()

    def _obey(self, command: Command) -> None:
        referee = self._referee
        match command:
            case commands.ChangeSettings():
                referee.configure(command.applied_to(referee.settings))
                if command.teach is not UNSET:
                    referee.count_as_taught(frozenset(() if command.teach else Lesson))
            case commands.Pause(paused):
                referee.pause(paused)
            case commands.Undo(move):
                self._undo(move)
            case commands.Regroup():
                self._regroup(command)
            case commands.Leave(game):
                if game in (None, self.view.commitment):
                    referee.leave()
            case commands.Distrust(holes):
                referee.distrust(holes)
            case commands.AwaitSaving(told):
                self._journal.waiting.append(told)
            case commands.Resume(record):
                self._resume(self._journal.latest(record))
            case commands.DeleteGame(commitment, told):
                self.games.delete(commitment, told)
            case commands.BeginAt(start):
                referee.begin_at(start)
            case commands.ShowCode(digits):
                self._lights.show_code(self.now, digits)
                self.draw()
            case commands.Pair(device):
                self._remembered.pair(device)
            case commands.Revoke(digest):
                self._remembered.revoke(digest)
            case commands.Invite(colour, digest):
                self._remembered.invite(colour, digest)
            case commands.Wish(colour, wish, stamp):
                referee.grant(colour, wish, stamp)
            case _:
                assert_never(command)
        self._tick()

    def _undo(self, move: str | None) -> None:
        game = self.view.game
        if move is None or (game and game.stamp == move):
            self._referee.undo()
        elif not (game and game.undone and game.is_of_this_pop(move)):
            raise RulesError(Message("refusal.too_late_to_undo"))

    def _regroup(self, command: commands.Regroup) -> None:
        view = self.view
        if command.game not in (None, view.commitment):
            raise RulesError(Message("refusal.other_game"))
        if not (view.game and command.is_done(view.game)):
            self._referee.regroup(REGROUPINGS[command.kind](command.colour.lower()))

    def _resume(self, record: Record) -> None:
        game = self.view.game
        if game and record.commitment in (game.commitment, game.continues):
            return
        if not record.secret:
            record = record.continued(self._new_secret())
        self._referee.resume(record.secret, record.game)
        self._journal.adopt(self.now, record)
        self._referee.tick(self.now, self._journal.saved)
        self._pass_on(retelling=record.events)

    def _tick(self) -> None:
        self._referee.tick(self.now, self._journal.saved)
        self._pass_on()

    def _pass_on(self, retelling: Sequence[Event] = ()) -> None:
        """Hand what the referee has said to the store, the lights and the log."""
        outbox, before, view = self._referee.collect(), self.view, self._referee.view
        for secret, event in outbox.journal:
            self._journal.append(self.now, secret, event)
        if view is not before:
            self.publisher.publish(touches(before, view))
            if view.faulty != before.faulty:
                self._remembered.keep_faulty(view.faulty)
            if view.settings is not before.settings:
                self._remembered.keep_settings(view.settings)
            if view.taught != before.taught:
                self._remembered.keep_taught(view.taught)
            self.view, self._frame_due = view, self.now
            self._speaker.see(self.now, view)
        self._journal.flush(self.now)
        for news in outbox.news:
            if isinstance(news, Played) and isinstance(news.event, Resumed):
                self._log.retell(retelling)
            self._act_on(news)
        if view is not before:
            self.publisher.publish(self._onlooker.see(before, view))

    def _publish(self, played: Played) -> None:
        self.publisher.publish(played.for_hooks(), played.after)

    def _act_on(self, news: News) -> None:
        self._lights.hear(self.now, news, self.view)
        self._frame_due = self.now
        self._speaker.hear(self.now, news)
        self._log.hear(news, self.view.board)
        _call_each(self.listeners, news)
        if news is Signal.SHUT_DOWN and self._shut_down:
            self._shut_down()
        elif isinstance(news, Played):
            self._publish(news)
            if isinstance(news.event, Begun | Resumed):
                self._log.game_begins()

    def _consult(self) -> None:
        """Put the referee's question to a computer player, and bring back the answer."""
        for note in self._thinker.stand_ins(self.view):
            self._log.write([note])
        if answered := self._thinker.consider(self.view):
            self._referee.answer(*answered)

    def _hear_makers(self) -> None:
        while self._thinker.failures:
            self._log.code_failed(self._thinker.failures.popleft())
        for _ in range(len(self.publisher.heard)):
            match self.publisher.heard.popleft():
                case Failed(words):
                    self._log.code_failed(words)
                case Light(holes, colour, ms):
                    real = filter(range(self.view.board.hole_count).__contains__, holes)
                    self._lights.extras.light(self.now, real, colour, ms)
                case Draw(rows, colour, ms):
                    self._lights.extras.draw(self.now, rows, colour, ms)
                case Play(notes):
                    self._lights.extras.play(self.now, notes)
        self._frame_due = min(self._frame_due, next_tick(self.now, FULL_RATE))

    def _warn(self) -> None:
        self._log.review(self._devices.sensors.problem)
        self._lights.warning = self._log.amber


def _call_each(callers: Sequence[Callable[..., None]], *arguments: object) -> None:
    for one in callers:
        try:
            one(*arguments)
        except Exception:
            logger.exception("A listener failed. Play goes on.")


# Running a controller in real time.


def clock() -> float:
    """Milliseconds. A Pi's wall clock jumps at boot, so this is a monotonic one."""
    return time.perf_counter() * 1000


def keep_running(controller: Controller, going: Callable[[], bool]) -> None:
    """Step the controller for as long as `going`, which is asked on every pass."""
    # A busy thread beside this one may otherwise keep the interpreter for 5 ms at a time.
    sys.setswitchinterval(0.001)
    bell, alarm = socket.socketpair()

    def ring() -> None:
        # It is either full of rings already, or closed since the loop has ended.
        with suppress(OSError):
            bell.send(b"!")

    with bell, alarm:
        bell.setblocking(False)
        controller.wake_up, listening = ring, alarm.fileno()
        while going():
            wait_ms = controller.step(clock()) - clock()
            if controller.sleep(min(max(wait_ms, 0), _LONGEST_SLEEP_MS) / 1000, listening):
                alarm.recv(4096)
