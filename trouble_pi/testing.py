"""A simulated board to test at, for your code as for ours. See docs/extending.md."""

import os
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Self

from .common.errors import as_value_errors
from .common.workers import Inline
from .config import Config, load
from .events import Event
from .extend import names
from .game import dice
from .game.diagram import diagram
from .game.game import Game
from .show.snapshot import as_json
from .sim import phrases
from .sim.rigs import RIGS
from .sim.script import Script
from .sim.simulator import Simulator
from .view import CueKind, View

__all__ = ["Table"]

File = str | os.PathLike[str]
Pixel = tuple[int, int, int]


def _equipped(config: Config, hooks: File | Iterable[File], seats: Mapping[str, str]) -> Config:
    more = [hooks] if isinstance(hooks, str | os.PathLike) else hooks
    files = names.hooks_files([os.fspath(file) for file in (*config.hooks, *more)], Path())
    settings, given = config.settings, {config.board.seat(one): seats[one] for one in seats}
    own = dict.fromkeys((*settings.own_players, *filter(names.is_own_player, given.values())))
    players = tuple(given.get(seat, kind) for seat, kind in enumerate(settings.players))
    seated = replace(settings, own_players=tuple(own), players=players)
    return replace(config, hooks=files, settings=seated)


class Table(Script):
    """The real controller on the virtual clock. Each command of a script is a method."""

    def __init__(
        self,
        wiring: str = "ideal",
        config: File | Config | None = None,
        data_dir: File | None = None,
        *,
        board: File | None = None,
        hooks: File | Iterable[File] = (),
        seats: Mapping[str, str] | None = None,
        seed: int | None = None,
        isolated: bool = False,
        worker: Callable[[str], Executor] = lambda name: Inline(),
    ) -> None:
        """Hooks and players run in this process, and raise their errors here. If `isolated`, they
        run as on a real board, and their errors only reach the `log`."""
        self.events: list[Event] = []
        """All that hooks have been told."""
        self.tones: list[int] = []
        """The hertz of each note that the buzzer has begun."""
        self.speech: list[str] = []
        """All that the voice has begun to say."""
        self._tone = self._told = 0
        self._utterance: object = None
        # A test repeats itself. But no two stored games may share a secret, and a script's is fair.
        fresh = seed is None and (isolated or data_dir is not None)
        secrets = partial(Random(seed or 0).randbytes, dice.SECRET_BYTES)
        with as_value_errors():
            if not isinstance(config, Config):
                named = None if board is None else os.fspath(board)
                config = load(None if config is None else Path(config), named)
            simulator = Simulator(
                _equipped(config, hooks, seats or {}),
                phrases.one_of(wiring, list(RIGS)),
                None if data_dir is None else Path(data_dir),
                new_secret=dice.new_secret if fresh else secrets,
                worker=worker,
                under_test=not isolated,
                watcher=self._watch,
            )
        super().__init__(simulator, seed or 0)

    def _watch(self, sim: Simulator) -> None:
        controller, tone = sim.controller, sim.electronics.tone
        if tone and tone != self._tone:
            self.tones.append(tone)
        if controller.spoken and controller.speech is not self._utterance:
            self.speech.append(controller.spoken)
        self._tone, self._utterance = tone, controller.speech
        if (recent := controller.publisher.recent) and recent[-1].number > self._told:
            self.events += [event for number, event in recent if number > self._told]
            self._told = recent[-1].number

    def close(self) -> None:
        self.sim.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error:
            self.explain(error)
        self.close()

    def explain(self, error: BaseException) -> None:
        """Have an error show the board, unless it does already."""
        if (note := f"\n{self}") not in getattr(error, "__notes__", ()):
            error.add_note(note)

    def __repr__(self) -> str:
        return f"<Table in phase {self.phase}>"

    def __str__(self) -> str:
        tabletop, state = self.sim.tabletop, as_json(self.view)
        lines = [diagram(tabletop.board, tabletop.pegs), f"{self.phase}: {state['waiting']}"]
        for kind in CueKind:
            if holes := [hole for hole, cue in state["cues"].items() if cue == kind]:
                lines.append(f"{kind}: {' '.join(holes)}")
        return "\n".join(lines)

    # Looking

    @property
    def view(self) -> View:
        """For the project's own tests."""
        return self.sim.view

    @property
    def game(self) -> Game | None:
        """A copy, with dice of its own."""
        return self.view.game.copy() if self.view.game else None

    @property
    def phase(self) -> str:
        return self.view.phase.value

    @property
    def turn(self) -> str | None:
        return None if self.view.turn is None else self.view.board.colours[self.view.turn]

    @property
    def pegs(self) -> dict[str, list[str]]:
        """Where the game has them, wherever hands have put them since."""
        return dict(as_json(self.view)["pegs"])

    @property
    def cues(self) -> dict[str, str]:
        return dict(as_json(self.view)["cues"])

    def cued(self, kind: str) -> set[str]:
        wanted = phrases.one_of(kind, list(CueKind))
        return {hole for hole, cue in self.cues.items() if cue == wanted}

    @property
    def destinations(self) -> set[str]:
        return self.cued(CueKind.DESTINATION)

    @property
    def pixels(self) -> dict[str, Pixel]:
        """Red, green and blue for each hole, after gamma and the brightness."""
        return {hole: tuple(shade) for hole, shade in self.state["pixels"].items()}

    @property
    def dome_pixels(self) -> list[Pixel]:
        return list(map(tuple, self.state["dome_pixels"]))

    @property
    def log(self) -> list[str]:
        return [line.text for line in self.sim.controller.log]
