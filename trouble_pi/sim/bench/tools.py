"""What can be done at the bench. Each thing is a script line, so that it can be replayed."""

from collections import deque
from dataclasses import replace
from itertools import islice, starmap
from random import Random
from typing import Any

from ...common.bits import each
from ...common.errors import Problem
from ...game.news import Played
from ...game.settings import Settings
from ...referee.referee import check_resumable
from ...service.commands import ChangeSettings, Command, Leave, Pause, Regroup, Resume, Undo, Wish
from ...show.story import line_for
from ...store.records import Record
from ...view import News, Signal
from ...web.describe import pegs
from ...words import Message, worded
from .. import phrases
from ..hands import game_in_play
from ..script import USAGE, Script
from ..simulator import Simulator
from .autoplay import Autoplay, remark, wrong_colours
from .own_hand import OwnHand
from .recording import ON, Recording, changed_lines, lines_for_change, record_line, written_roll

_TIMED = ("wait", "move", "pop")
LONGEST_MS = 20_000
"""Of a hold, and of all the waits in one request."""
_TOUCHES = ("lift", "place", "press", "release")
_TOOLS = ("dice", "position", "stick", "unstick", "bounce", "power", "unplug", "plug")
_BY_HAND = ("hold", "spill", "tidy", "sit", "auto")
_DICE_SHOWN = 40
_EVENT_LINES = 60


class Tools:
    def __init__(self, simulator: Simulator, random: Random) -> None:
        self._sim = simulator
        self._script = Script(simulator)
        self.hands = Autoplay(simulator, self._do, random, lambda: bool(self.own_hand.held))
        self.own_hand: OwnHand = OwnHand(simulator, lambda: self.hands.carried)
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
        if isinstance(command, ChangeSettings):
            self._note(*lines_for_change(command, before.settings, sim.view.settings))
        elif isinstance(command, Pause):
            self._note(f"pause {ON[command.paused]}")
        elif isinstance(command, Wish):
            self._note(f"phone {command.colour} {command.do}")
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
            raise Problem(Message("simulator.switched_off"))

    def _game_changed(self) -> None:
        self.hands.play(False)
        self.hands.stop()
        self.own_hand.let_go()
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
        command = phrases.one_of(line[0] if line else "", (*_TOUCHES, *_TIMED, *_TOOLS, *_BY_HAND))
        if command in _TIMED:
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
            raise Problem(Message("simulator.game_begun"))
        else:
            colour, _, way = rest.partition(" ")
            seat, sits = view.board.seat(colour), phrases.one_of(way, ("in", "out")) == "in"
            hands.tidy(hands.seats | {seat} if sits else hands.seats - {seat})
        if command != "hold" and (command != "auto" or hands.playing):
            self.own_hand.let_go()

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
        self.own_hand.let_go()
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
        self.own_hand.check()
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
        over = isinstance(news, Played) and news.after.over
        if over:
            self._sim.loaded.clear()
        if over or news is Signal.ROLLING:
            self.own_hand.landing = None
        if line := line_for(news, self._sim.view.board):
            self._log(worded(line))

    def describe(self) -> dict[str, Any]:
        sim, tabletop = self._sim, self._sim.tabletop
        board, wrong = sim.view.board, wrong_colours(tabletop, sim.view)
        held, source = self.own_hand.held or (None, None)
        return {
            "pegs": pegs(board, tabletop.pegs),
            "hand": [board.colours[seat] for seat in tabletop.off_the_board],
            "held": None if held is None else board.colours[held],
            "held_from": None if source is None else board.names[source],
            "carried": [board.colours[seat] for seat in self.own_hand.in_the_air],
            "tray": [board.colours[seat] for seat in self.own_hand.tray],
            "seats": [board.colours[seat] for seat in sorted(self.hands.seats)],
            "wrong": [board.names[hole] for hole in wrong],
            "remark": remark(tabletop, sim.view, wrong, self.hands.for_computer, held is not None),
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
