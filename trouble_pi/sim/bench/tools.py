"""What can be done at the bench. Each thing is a script line, so that it can be replayed."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from itertools import islice, starmap
from math import inf
from random import Random
from typing import Any

from ...common.bits import each
from ...common.errors import Problem
from ...game.game import Phase
from ...game.news import Played
from ...game.settings import Settings
from ...referee.referee import check_resumable
from ...service.commands import Command, Leave, Regroup, Resume, Undo
from ...show.status import waiting_for
from ...show.story import line_for
from ...store.records import Record
from ...view import News, Signal
from ...web.describe import pegs
from ...words import worded
from .. import phrases
from ..hands import game_in_play
from ..script import USAGE, Script
from ..simulator import Simulator
from .autoplay import Autoplay, remark, wrong_colours
from .recording import Recording, changed_lines, record_line, written_roll

TIMED = ("wait", "move", "pop")
LONGEST_MS = 20_000
"""Of a hold, and of all the waits in one request."""
_PRESS_MS, _RELEASE_MS, _LIFT_MS = 80, 60, 150
_POLL_MS = 10
_ROLL_POLLS = 1000
_TOUCHES = ("lift", "place", "press", "release")
_TOOLS = ("dice", "position", "stick", "unstick", "bounce", "power", "unplug", "plug")
_BY_HAND = ("hold", "spill", "tidy", "sit", "auto")
_DICE_SHOWN = 40
_EVENT_LINES = 60


class Pacing:
    """A request's lines in real time, each no quicker than the board can see a hand."""

    def __init__(self, simulator: Simulator, do: Callable[[list[str]], None]) -> None:
        """`do` carries out the words of a line that takes no time."""
        self._sim = simulator
        self._do = do
        self._refusals = 0
        self.requests: list[tuple[float, Iterator[float], Future[None]]] = []
        """Each with when it can go on, and the pauses that it has yet to make."""
        simulator.listeners.append(self._hear)

    def _hear(self, news: object) -> None:
        self._refusals += news is Signal.REFUSED

    def begin(self, lines: Sequence[str], done: Future[None]) -> None:
        if done.set_running_or_notify_cancel():
            self.requests.append((-inf, self._pauses(lines), done))

    def go_on(self, before_replying: Callable[[], None]) -> None:
        requests, self.requests = self.requests, []
        for due, pauses, done in requests:
            failure = None
            try:
                if self._sim.now >= due:
                    due = next((self._sim.now + ms for ms in pauses if ms > 0), inf)
            except Exception as error:
                due, failure = inf, error
            if due < inf:
                self.requests.append((due, pauses, done))
                continue
            before_replying()
            done.set_exception(failure) if failure else done.set_result(None)

    def _pauses(self, lines: Sequence[str]) -> Iterator[float]:
        waited = 0.0
        for line in lines:
            typed = line.partition("#")[0].split()
            match [word.lower() for word in typed]:
                case ["wait", ms]:
                    waited += (pause := phrases.number(ms, "milliseconds", LONGEST_MS - waited))
                    yield pause
                case ["move", _, target]:
                    phrases.holes_meant(self._sim.view.board, target)
                    self._do(["lift", typed[1]])
                    colour = self._sim.view.board.colours[self._sim.tabletop.hand[-1]]
                    yield 300
                    self._do(["place", typed[2], colour])
                    yield 500
                case ["pop"]:
                    yield from self._pop()
                case ["press"]:
                    yield from self._press()
                case ["release"]:
                    yield from self._release()
                case ["place", hole, *_]:
                    holes = phrases.holes_meant(self._sim.view.board, hole)
                    yield max(self._until(one, _LIFT_MS) for one in holes)
                    self._do(["place", *typed[1:]])
                case words:
                    self._do([*words[:1], *typed[1:]])

    def _until(self, contact: int, ms: float) -> float:
        """How long until a contact has been as it is for this long, and has stopped bouncing."""
        tabletop = self._sim.tabletop
        return tabletop.changed_at.get(contact, -inf) + ms + tabletop.bounce_ms - tabletop.now

    def _press(self) -> Iterator[float]:
        tabletop = self._sim.tabletop
        yield 0 if tabletop.pressed else self._until(tabletop.dome, _RELEASE_MS)
        if tabletop.pressed:
            raise Problem("the dome is already down; release it first")
        self._do(["press"])

    def _release(self) -> Iterator[float]:
        tabletop = self._sim.tabletop
        if tabletop.pressed:
            yield self._until(tabletop.dome, _PRESS_MS)
            self._do(["release"])
            yield self._until(tabletop.dome, _RELEASE_MS)

    def _pop(self) -> Iterator[float]:
        yield from self._landing()
        sim, refusals = self._sim, self._refusals
        if not sim.powered or sim.view.blind or sim.view.dome_fault:
            raise Problem(
                worded(waiting_for(sim.view)) if sim.powered else "the board is switched off"
            )
        yield from self._press()
        yield from self._release()
        yield from self._landing()
        if self._refusals > refusals:
            raise Problem(f"the board refused that press. {worded(waiting_for(sim.view))}")

    def _landing(self) -> Iterator[float]:
        for _ in range(_ROLL_POLLS):
            if self._sim.powered and self._sim.view.phase == Phase.ROLLING:
                yield _POLL_MS


class Tools:
    def __init__(self, simulator: Simulator, random: Random) -> None:
        self._sim = simulator
        self._script = Script(simulator)
        self.hands = Autoplay(simulator, self._do, random)
        unfinished = simulator.journal.found.unfinished if simulator.view.game else None
        self.recording = Recording(simulator.wiring, simulator.view, unfinished)
        self._positioned: tuple[object, ...] = ()
        self._dice_in_use = False
        """Whether the present game has drawn on the loaded dice."""
        self._plugged = True
        self._events: deque[tuple[int, str]] = deque(maxlen=_EVENT_LINES)
        simulator.tabletop.spares = False
        simulator.listeners.append(self._hear)

    def obey(self, command: Command) -> None:
        """Carry out a page's command, and write down the script lines that would do the same."""
        sim, before = self._sim, self._sim.view
        self._need_power()
        if isinstance(command, Resume):
            self._resume(sim.journal.latest(command.record))
            return
        sim.command(command)
        self._note(*changed_lines(before.settings, sim.view.settings))
        if sim.view.game is before.game:
            return
        if isinstance(command, Undo):
            self._note("undo")
        elif isinstance(command, Regroup):
            self._note(f"{command.kind} {command.colour.strip()}")
            self.hands.stop()
        elif isinstance(command, Leave):
            self._note("leave")
            self._game_changed()

    def _need_power(self) -> None:
        if not self._sim.powered:
            raise Problem("the board is switched off; switch it on at the bench")

    def _game_changed(self) -> None:
        self.hands.play(False)
        self.hands.stop()
        self._sim.loaded.clear()

    def _resume(self, record: Record) -> None:
        check_resumable(record.game, self._sim.board)
        if self._sim.view.commitment != record.game.commitment:
            self._sim.command(Leave())
            self._sim.take_up(record)
            self.recording.add(record_line(record))
            self._game_changed()

    def act(self, line: list[str]) -> None:
        """Carry out a line that takes no time."""
        command = phrases.one_of(line[0] if line else "", (*_TOUCHES, *TIMED, *_TOOLS, *_BY_HAND))
        if command in TIMED:
            raise Problem(f"expected `{USAGE[command]}`, found {phrases.quoted(' '.join(line))}")
        if command in _BY_HAND:
            self._ask_the_hands(command, line[1:])
        elif command == "position":
            self._set_position(line)
        else:
            if command == "power":
                self._finish_saving()
            self._do(" ".join(line))
            if command in ("lift", "place"):
                self.hands.look_again()
            elif command in ("unplug", "plug"):
                self._plugged = command == "plug"
            elif command == "dice":
                self._dice_in_use = False
            elif command == "power" and self._sim.powered:
                # These come from the configuration file, which a replay does not have.
                self.recording.add(*self._configured_lines())

    def _ask_the_hands(self, command: str, words: list[str]) -> None:
        hands, rest, view = self.hands, " ".join(words).lower(), self._sim.view
        if command == "auto":
            hands.play(rest == "finish" or phrases.flag(rest), after_a_win=rest != "finish")
        elif command == "hold":
            hands.hold(round(phrases.number(rest, "milliseconds", LONGEST_MS)))
        elif command == "tidy":
            hands.tidy()
        elif command == "spill":
            hands.stop()
            for hole in list(self._sim.tabletop.pegs):
                self._do(f"lift {view.board.names[hole]}")
        elif game_in_play(view):
            raise Problem("a game has begun; let a colour join or leave it instead")
        else:
            colour, _, way = rest.partition(" ")
            seat, sits = view.board.seat(colour), phrases.one_of(way, ("in", "out")) == "in"
            hands.tidy(hands.seats | {seat} if sits else hands.seats - {seat})

    def _set_position(self, line: list[str]) -> None:
        """Asked for twice, it is still one game."""
        sim = self._sim

        def asked() -> tuple[object, ...]:
            return line, sim.view.game and sim.view.game.stamp, sim.view.phase, sim.view.settings

        self._need_power()
        if self._positioned == asked() and sim.view.in_place:
            return
        self._finish_saving()
        self._do(" ".join(line))
        self.hands.stop()
        self._positioned = asked()
        if self._dice_in_use:
            self._dice_in_use = False
            sim.loaded.clear()

    def _configured_lines(self) -> list[str]:
        settings = self._sim.view.settings
        plain = Settings(settings.board)
        configured = replace(
            plain, change_mind=settings.change_mind, idle_minutes=settings.idle_minutes
        )
        return changed_lines(plain, configured)

    def _finish_saving(self) -> None:
        """In a script a flush takes no time, so a cut or a roll must find the same stored here."""
        while self._sim.powered and not self._sim.journal.saved:
            self._sim.journal.ask(lambda _: None).exception()
            self._sim.journal.flush(self._sim.now)

    def _do(self, line: str) -> None:
        self._script.do(line)
        if line.startswith("dice"):
            self._log("The dice are loaded." if self._sim.loaded else "The dice are fair.")
        else:
            self._note(line)
        self.recording.look(self._sim.view)

    def _note(self, *lines: str) -> None:
        self.recording.add(*lines)
        for line in lines:
            self._log(f"> {line}")

    def _log(self, text: str) -> None:
        self._events.append((self._sim.time_ms, text))

    def _hear(self, news: News) -> None:
        self.recording.hear(news, self._sim.view)
        self._dice_in_use |= news is Signal.ROLLING
        if isinstance(news, Played) and news.after.over:
            self._sim.loaded.clear()
        if line := line_for(news, self._sim.view.board):
            self._log(worded(line))

    def describe(self) -> dict[str, Any]:
        sim, tabletop = self._sim, self._sim.tabletop
        board, wrong = sim.view.board, wrong_colours(tabletop, sim.view)
        said = remark(tabletop, sim.view, wrong, self.hands.for_computer)
        return {
            "pegs": pegs(board, tabletop.pegs),
            "hand": [board.colours[seat] for seat in tabletop.off_the_board],
            "carried": [board.colours[seat] for seat in self.hands.carried],
            "seats": [board.colours[seat] for seat in sorted(self.hands.seats)],
            "wrong": [board.names[hole] for hole in wrong],
            "remark": said and worded([said]),
            "plain": said and worded([said], holes=False),
            "pressed": tabletop.pressed,
            "stuck": {board.names[hole]: closed for hole, closed in tabletop.stuck.items()},
            "grid": sim.config.hardware.sensors.grid,
            "reeds": sim.electronics.wiring.reeds,
            "closed": list(each(sim.electronics.closed)),
            "bounce_ms": tabletop.bounce_ms,
            "loaded": len(sim.loaded),
            "dice": list(starmap(written_roll, islice(sim.loaded, _DICE_SHOWN))),
            "wiring": sim.wiring,
            "plugged": self._plugged,
            "auto": self.hands.playing,
            "events": tuple(self._events),
        }
