"""Run as a process: a pair of hands puts a live board through each thing that is measured."""

import json
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, pairwise
from math import ceil
from pathlib import Path
from random import Random
from typing import ParamSpec, TypeVar

from ...common import workers
from ...config import Config
from ...devices import Devices
from ...devices.voice import Voice
from ...game import starts
from ...game.game import Game, Phase
from ...referee.gestures import REBOUND_MS
from ...referee.reeds import PAUSE_MS
from ...service import Controller, clock, keep_running
from ...service.commands import BeginAt, Leave, Reconfigure
from ...show.lights import FULL_RATE
from ...sim.loaded import LoadedDice
from ...sim.tabletop import Electronics
from ...store.database import Database
from ...store.journal import Journal
from ...view import View
from ...web import start_companion
from ...words import ENGLISH
from .. import bench

P = ParamSpec("P")
T = TypeVar("T")
_BYTE_S, _GAP_S = 10e-6, 280e-6
_LATE_MS = 1.5 * 1000 / FULL_RATE
_MID_GAME = {"red": "T1 T9", "blue": "T12 T18", "yellow": "T20", "green": "T25"}


def write_seconds(wire: bytes | bytearray) -> float:
    """A real chain shows nothing until its last bit has come, and then a gap."""
    return len(wire) * _BYTE_S + _GAP_S


class Disk(ThreadPoolExecutor):
    delay_s = 0.0

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        def slowly() -> T:
            time.sleep(self.delay_s)
            return fn(*args, **kwargs)

        return super().submit(slowly)


class TimedRig:
    def __init__(self, config: Config, wiring: str, folder: Path, stack: ExitStack) -> None:
        self.electronics = Electronics(config)
        self.loaded = LoadedDice()
        self.disk = Disk(1)
        self.writes: list[float] = []
        """When each frame reached the pixels."""
        self.first_light = 0.0
        self.simulated_seconds: Callable[[], float] = lambda: self._modelling
        """The time spent on standing in for the matrix, or for a whole Pico."""
        self._modelling = 0.0
        self._through_neopixel = wiring == "gpio"
        self._shows: Callable[[View], bool] | None = None
        self._showing: set[bytes] = set()
        self._shown = threading.Event()
        self._shown_at = 0.0
        chain = self.electronics.chain
        self._receive, chain.receive = chain.receive, self._time_write  # type: ignore[method-assign]
        devices = self._open(config, wiring, stack)
        stack.callback(devices.close)
        # It writes its sound as fast as it can make it, which costs more than playing it.
        self.voice = stack.enter_context(closing(Voice(["--stdout"])))
        devices.say = self.voice.say
        journal = Journal(Database(folder), self.disk)
        self.controller = Controller(
            clock(),
            config,
            devices,
            journal,
            workers.thread("thinker"),
            next_pop=self.loaded.next_pop,
        )
        self.controller.watchers.append(self._note_frame)
        stack.callback(self.controller.close)
        self.controller.step(clock())
        stack.callback(start_companion(self.controller, "127.0.0.1"))

    def _open(self, config: Config, wiring: str, stack: ExitStack) -> Devices:
        if wiring == "pico":
            from .live_pico import LivePico

            pico = LivePico(self.electronics, config)
            stack.callback(pico.close)
            self.simulated_seconds = lambda: pico.cpu_seconds
            return pico.open_devices()
        from ...sim.rigs import on_mock_pins

        circuit = self.electronics.circuit
        drive = circuit.drive

        def timed(line: int, low: bool) -> None:
            began = time.perf_counter()
            drive(line, low)
            self._modelling += time.perf_counter() - began

        circuit.drive = timed  # type: ignore[method-assign]
        return on_mock_pins(
            self.electronics, config.hardware, workers.thread("pixels"), real_time=True
        )

    def run_until(self, done: Callable[[], bool]) -> None:
        def going() -> bool:
            self.electronics.tabletop.now = clock()
            return not done()

        keep_running(self.controller, going)

    def _note_frame(self) -> None:
        if self._shows and self._shows(self.controller.view):
            self._showing.add(self.controller.config.wiring.chain(self.controller.frame.pixels))

    def _time_write(self, wire: bytes | bytearray) -> None:
        # The chain keeps its own time, whenever this thread next gets the interpreter.
        lit = clock() + 1000 * write_seconds(wire)
        time.sleep(write_seconds(wire))
        self._receive(wire)
        self.writes.append(lit)
        colours = self.electronics.chain.colours
        if not self.first_light and any(colours):
            self.first_light = time.time()
        if self._shows and colours in self._showing:
            self._shows, self._shown_at = None, lit
            self._shown.set()
        if self._through_neopixel:
            # rpi_ws281x pads a frame to four colours, and Blinka then sleeps 1 ms for 100 bytes.
            time.sleep(max(len(wire) * _BYTE_S / 3 - _GAP_S, 0) + (len(wire) // 100 + 1) / 1000)

    def ms_to_pixels(self, act: Callable[[], None], shows: Callable[[View], bool]) -> float:
        """From an act to the first write of a frame that was drawn after the referee saw it."""
        self._shown.clear()
        self._showing, self._shows = set(), shows
        began = clock()
        act()
        return self._shown_at - began if self._shown.wait(1) else 1000.0


def _worst_hundredth(samples: list[float]) -> float:
    return sorted(samples)[ceil(0.99 * len(samples)) - 1]


class Session:
    def __init__(self, rig: TimedRig, scale: float) -> None:
        self._rig = rig
        self._controller = rig.controller
        self._top = rig.electronics.tabletop
        self._scale = scale
        self._random = Random(0)
        self._found: dict[str, float] = {}

    def measure(self) -> dict[str, float]:
        sys.stdin.readline()
        self._expert_moves()
        self._latencies()
        self._moves()
        self._position(_MID_GAME, 3)
        self._pop()
        self._processor("waiting", lambda: time.sleep(10 * self._scale))
        for name, flush_s in (("animating", 0.0), ("slow_disk", 0.3)):
            self._rig.disk.delay_s = flush_s
            self._position({"red": "", "yellow": ""})
            self._processor(name, partial(self._animate, name))
        self._controller.submit(Reconfigure(idle_minutes=0.01))
        self._until(lambda view: view.dimmed)
        self._processor("dimmed", lambda: time.sleep(10 * self._scale))
        self._found["spoken"] = self._rig.voice.begun
        return self._found | {"first_light": self._rig.first_light, "memory": bench.megabytes()}

    def restoring(self, file: Path) -> dict[str, float]:
        """As the companion does it, with the dome popped over and over meanwhile."""
        from ...store import backup, restore

        def job() -> float:
            games, began = self._controller.games, clock()
            assert games.folder is not None
            source = backup.of_file(file)
            restore.carry_out(
                games.ask, games.folder, source, restore.plan(games.ask, source), True
            )
            return (clock() - began) / 1000

        sys.stdin.readline()
        self._position({"red": "", "yellow": ""})
        done, pops = workers.aside(Future(), job), list[float]()
        while not (pops and done.done()):
            self._rig.loaded.append((2, "blank"))
            self._pause(REBOUND_MS)
            began = clock()
            self._pop()
            pops.append(clock() - began)
        return {"seconds": done.result(), "pop": max(pops), "memory": bench.megabytes()}

    def _until(self, done: Callable[[View], bool], poll_s: float = 0.02) -> None:
        deadline = clock() + 20_000
        while not done(self._controller.view):
            if clock() > deadline:
                raise TimeoutError(f"the board is stuck in {self._controller.view.phase}")
            time.sleep(poll_s)

    def _pause(self, least_ms: float) -> None:
        """Of no fixed length, so that acts fall anywhere between two scans."""
        time.sleep((least_ms + self._random.uniform(0, 17)) / 1000)

    def _position(self, pegs: dict[str, str], *dice: int, turn: str = "red") -> None:
        submit = self._controller.submit
        submit(Leave()).result()
        start = starts.from_position(self._controller.view.settings.rules, pegs, turn)
        self._top.arrange(Game.replay([start]).laid_out)
        self._until(lambda view: view.full == self._top.steady)
        self._rig.loaded.clear()
        self._rig.loaded.extend((die, "blank") for die in dice)
        submit(BeginAt(start)).result()
        time.sleep(1)

    def _pop(self) -> None:
        self._top.press(True)
        self._until(lambda view: view.phase == Phase.ROLLING)
        self._pause(60)
        self._top.press(False)
        self._until(lambda view: view.phase != Phase.ROLLING)

    def _expert_moves(self) -> None:
        self._position(_MID_GAME, 2, turn="blue")
        self._until(lambda view: bool(view.moves))

    def _latencies(self) -> None:
        self._position(_MID_GAME, 3)
        self._pop()
        self._until(lambda view: bool(self._controller.spoken))
        top, timed = self._top, self._rig.ms_to_pixels
        holes = cycle(list(top.pegs))
        lifts, presses = [], []
        for n in range(ceil(200 * self._scale)):
            if n % 20 == 19:
                # A dome that is pressed for ten seconds on end is taken to be chattering.
                self._pause(PAUSE_MS + 100)
            hole = next(holes)
            # These hands are too quick for the board to speak between them by itself.
            self._rig.voice.say(self._controller.spoken, ENGLISH, 100)
            self._pause(0)
            lifts.append(timed(partial(top.lift, hole), partial(_is_empty, hole)))
            self._pause(40)
            top.place(hole)
            self._pause(20)
            presses.append(timed(partial(top.press, True), lambda view: bool(view.held_since)))
            self._pause(50)
            top.press(False)
            # Any sooner, and the next press would first have to show that it is no bounce.
            self._pause(REBOUND_MS - 40)
        self._found |= {"lift": _worst_hundredth(lifts), "press": _worst_hundredth(presses)}

    def _moves(self) -> None:
        """One peg goes back and forth: the move, and its withdrawal, which is not timed."""
        self._position(_MID_GAME, 3)
        self._pop()
        times = []
        for _ in range(ceil(20 * self._scale)):
            times.append(self._ms_to_count(1, 4, Phase.POP))
            self._ms_to_count(4, 1, Phase.MOVE)
        self._found["move"] = max(times)

    def _ms_to_count(self, source: int, target: int, phase: Phase) -> float:
        self._top.lift(source)
        self._pause(400)
        began = clock()
        self._top.place(target)
        self._until(lambda view: view.phase == phase, 0.001)
        taken = clock() - began
        self._pause(300)
        return taken

    def _animate(self, name: str) -> None:
        """Pop after pop, timing the frames while the die tumbles."""
        gaps: list[float] = []
        for _ in range(ceil(25 * self._scale)):
            self._rig.loaded.append((2, "blank"))
            began = clock()
            self._pop()
            frames = [at for at in self._rig.writes[-80:] if began + 150 < at < began + 690]
            gaps += [later - earlier for earlier, later in pairwise(frames)]
        self._found[f"{name}_fps"] = 1000 * len(gaps) / sum(gaps)
        self._found[f"{name}_late"] = 100 * sum(gap > _LATE_MS for gap in gaps) / len(gaps)

    def _processor(self, name: str, during: Callable[[], None]) -> None:
        def used() -> tuple[float, float, float]:
            hands = time.thread_time()
            return time.perf_counter(), time.process_time() - hands, self._rig.simulated_seconds()

        time.sleep(0.5)
        before = used()
        during()
        elapsed, total, simulated = (b - a for a, b in zip(before, used(), strict=True))
        self._found[f"{name}_cpu"] = 100 * (total - simulated) / elapsed
        self._found[f"{name}_simulated"] = 100 * simulated / elapsed


def _is_empty(hole: int, view: View) -> bool:
    return not view.full >> hole & 1


def main(port: str, wiring: str, scale: str, backup: str = "") -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        rig = TimedRig(bench.config(int(port), folder), wiring, folder, stack)
        session = Session(rig, float(scale))
        job = partial(session.restoring, Path(backup)) if backup else session.measure
        found = workers.thread("hands").submit(job)
        rig.run_until(found.done)
    print(json.dumps(found.result()))


if __name__ == "__main__":
    main(*sys.argv[1:])
