"""The script language, as lines and as methods: a public interface. See docs/scripts.md."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from math import inf
from random import Random
from typing import Any, Self

import msgspec

from ..boards import HOLE_LIMIT, Board, names_in, on_track, warp_ends
from ..common import text
from ..common.bits import mask
from ..common.errors import Impossible, Problem, RulesError
from ..game.events import REGROUPINGS
from ..game.export import from_json
from ..game.game import Game
from ..game.settings import Settings
from ..rules.switches import Rules, switches_in, words_of
from ..service.commands import Distrust, Pause, Reconfigure, Regroup, Undo, Wish
from ..show.snapshot import as_json
from ..show.status import waiting_for
from ..words import worded
from . import hands, phrases
from .phrases import Said, Unexpected, spelt
from .simulator import Simulator

LINE_LIMIT = 100_000
RECORD_LIMIT = 1_000_000
FILE_LIMIT = 16 * 1024 * 1024
DICE_LIMIT = 100_000
_BOUNCE_LIMIT_MS = 1000
_RELEASE_LIMIT_MS = 60
_PLAY_PATIENCE = 200
_ENDLESS = 20_000

USAGE = {
    "rules": "rules EDITION SWITCH=VALUE...",
    "mixes": "mixes RULES / RULES...",
    "own": "own EDITION SWITCH=VALUE...",
    "handicaps": "handicaps COLOUR.SWITCH=VALUE...",
    "position": "position COLOUR=HOLES... turn=COLOUR",
    "dice": "dice ROLL...",
    "seed": "seed NUMBER",
    "play": "play [POPS]",
    "faulty": "faulty HOLE...",
    "lift": "lift HOLE",
    "place": "place HOLE [COLOUR]",
    "move": "move HOLE HOLE",
    "press": "press",
    "release": "release",
    "pop": "pop",
    "hold": "hold MILLISECONDS",
    "wait": "wait MILLISECONDS",
    "stick": "stick HOLE open|closed",
    "unstick": "unstick HOLE",
    "bounce": "bounce MILLISECONDS",
    "power": "power on|off",
    "unplug": "unplug",
    "plug": "plug",
    "show": "show",
    "expect": "expect FIELD VALUE...",
    "seat": "seat COLOUR person|random|tips|expert",
    "set": "set NAME VALUE",
    "board": "board NAME=VALUE...",
    "pause": "pause on|off",
    "phone": "phone COLOUR pop|pass|FROM-TO",
    "undo": "undo",
    "leave": "leave",
    **{name: f"{name} COLOUR" for name in REGROUPINGS},
    "record": "record EVENTS...",
}


class Script:
    """Each command is a method, which takes the command's words or else Python's values."""

    def __init__(self, simulator: Simulator, whim: int = 0) -> None:
        self.sim = simulator
        self.whim = Random(whim)
        """Whence the choices of `play`."""

    def __call__(self, lines: str) -> Self:
        """Here, semicolons part lines too."""
        self.run(re.sub("#.*", "", lines).replace(";", "\n").split("\n"))
        return self

    def run(self, lines: Iterable[str]) -> None:
        """Raises Unexpected or Impossible, with the line's number."""
        for number, line in enumerate(lines, 1):
            try:
                self.do(line)
            except (Problem, Unexpected) as error:
                kind = Unexpected if isinstance(error, Unexpected) else Impossible
                raise kind(f"line {number}: {error}").with_traceback(error.__traceback__) from None

    def do(self, line: str) -> None:
        limit = RECORD_LIMIT if line.lstrip()[:6].lower() == "record" else LINE_LIMIT
        code = text.plain(line.partition("#")[0])
        if len(code) > limit or len(line) > RECORD_LIMIT:
            raise Impossible(f"the line is over the limit of {limit:,} characters")
        command, *words = code.lower().split() or [""]
        if not command:
            return
        if command not in USAGE:
            near = get_close_matches(command, USAGE, 1) or [f"one of {', '.join(USAGE)}"]
            raise Impossible(f"{phrases.quoted(command)} is not a command; try {near[0]}")
        shape = USAGE[command].split()[1:]
        if any(part.endswith("...") for part in shape):
            fits, words = bool(words), [" ".join(words)]
        else:
            words = names_in(" ".join(words))
            fits = sum("[" not in part for part in shape) <= len(words) <= len(shape)
        if not fits:
            raise Impossible(f"expected `{USAGE[command]}`, found {phrases.quoted(code.strip())}")
        method = getattr(self, command.replace("-", "_"))
        try:
            if command in ("position", "board"):
                method(**phrases.pairs(*words))
            else:
                method(*words)
        except RulesError as error:
            raise Impossible(str(error)).with_traceback(error.__traceback__) from None
        self.sim.step()

    @property
    def _board(self) -> Board:
        return self.sim.view.board

    @property
    def _settings(self) -> Settings:
        return self.sim.view.settings

    def _configure(self, **changes: Any) -> None:
        self.sim.command(Reconfigure(**changes))

    def _hole(self, word: str, full: bool) -> int:
        meant, pegs = self._board.holes_meant(word), self.sim.tabletop.pegs
        fitting = [hole for hole in meant if (hole in pegs) == full] or meant
        return fitting[-1] if full else fitting[0]

    # Hands

    def lift(self, hole: str) -> None:
        self.sim.tabletop.lift(self._hole(hole, full=True))
        self.sim.step()

    def place(self, hole: str, colour: str | None = None) -> None:
        seat = None if colour is None else self._board.seat(colour)
        self.sim.tabletop.place(self._hole(hole, full=False), seat)
        self.sim.step()

    def move(self, source: str, target: str) -> None:
        phrases.check_move(self._board, self.sim.tabletop.pegs, source, target)
        self.lift(source)
        self.sim.wait(300)
        self.place(target)
        self.sim.wait(500)

    def press(self) -> None:
        self.sim.tabletop.press(True)
        self.sim.step()

    def release(self) -> None:
        self.sim.tabletop.press(False)
        self.sim.step()

    def pop(self, *rolls: int | str) -> None:
        """Any `rolls` are for this press alone, even if it is refused."""
        sim = self.sim
        with sim.loaded.first(list(map(phrases.roll, phrases.items(rolls)))):
            self.press()
            sim.wait(80)
            self.release()
            if sim.powered:
                release_ms = _RELEASE_LIMIT_MS + sim.tabletop.bounce_ms
                sim.wait_until(lambda: sim.view.held_since is None, release_ms)
                sim.let_the_die_land()

    def hold(self, ms: float | str) -> None:
        length = phrases.number(ms, "milliseconds")
        self.press()
        self.sim.wait(length)
        self.release()
        self.sim.wait(200)

    def wait(self, ms: float | str) -> None:
        self.sim.wait(phrases.number(ms, "milliseconds"))

    def play(self, pops: int | str | None = None) -> None:
        """Until the game is over, or until that many more pops have been made and moved."""
        count = inf if pops is None else phrases.number(pops, "pops", DICE_LIMIT)
        until = count + (self.sim.view.game.pops if self.sim.view.game else 0)
        for _ in self._playing():
            self.sim.let_the_die_land()
            game = self.sim.view.game
            if game and (game.over or (game.pops >= until and not game.to_move)):
                break

    def play_until(self, done: Callable[[Self], object]) -> Self:
        """As `play` does, and on into further games."""
        for done_so_far, _ in enumerate(self._playing()):
            if done(self):
                break
            if done_so_far > _ENDLESS:
                raise Unexpected("that has not come about in many games")
        return self

    def _playing(self) -> Iterator[None]:
        """It stops before each thing that tidy players do."""
        sim, stuck_for, last = self.sim, 0, None
        while True:
            yield
            pops = sim.view.game.pops if sim.view.game else None
            stuck_for, last = stuck_for + 1 if pops == last else 0, pops
            if not sim.powered or stuck_for > _PLAY_PATIENCE:
                why = worded(waiting_for(sim.view)) if sim.powered else "The power is off."
                raise Impossible(f"play cannot go on. {why}")
            for line in hands.next_lines(sim.tabletop, sim.view, self.whim):
                self.do(line)

    # The bench

    def seed(self, number: int | str) -> None:
        seed = int(phrases.number(number, "a seed", 10**12 - 1))
        self.sim.loaded.seeded, self.whim = Random(seed), Random(f"hands {seed}")

    def faulty(self, *holes: Said) -> None:
        if not (named := phrases.items(*holes)):
            raise Impossible(f"expected `{USAGE['faulty']}`, found no hole")
        self.sim.command(Distrust(mask(map(self._board.hole, named))))

    def position(self, /, turn: str | None = None, **pegs: Said) -> None:
        if not pegs:
            raise Impossible(f"expected `{USAGE['position']}`, found no colour")
        self.sim.position({colour: phrases.items(pegs[colour]) for colour in pegs}, turn or None)

    def record(self, events: str | Sequence[Mapping[str, Any]]) -> None:
        try:
            items = msgspec.json.decode(events) if isinstance(events, str) else events
        except (msgspec.DecodeError, RecursionError):
            items = None
        if not isinstance(items, list):
            raise Impossible("expected the list of `events` from an exported game, as JSON")
        stored = list(map(from_json, items))
        game = Game.replay(stored)
        if game.over:
            raise Impossible("that game is over; leave out its last move")
        if game.board.shape != self._board.shape:
            self.sim.use_board(game.board)
        self.sim.take_up(self.sim.copy_of(stored))

    def dice(self, *rolls: Said) -> None:
        loaded, words = self.sim.loaded, names_in(spelt(*rolls))
        afresh = words[:1] == ["none"]
        more = list(map(phrases.roll, words[1:] if afresh else words))
        if not (more or afresh) or len(more) + (0 if afresh else len(loaded)) > DICE_LIMIT:
            raise Impossible(
                f"expected rolls such as `6 3 4+shield`, {DICE_LIMIT:,} at most in all"
            )
        if afresh:
            loaded.clear()
        loaded.extend(more)

    def stick(self, hole: str, way: str) -> None:
        closed = phrases.one_of(way, ("open", "closed")) == "closed"
        self.sim.tabletop.stick(self._board.hole(hole), closed)
        self.sim.step()

    def unstick(self, hole: str) -> None:
        self.sim.tabletop.stick(self._board.hole(hole), None)
        self.sim.step()

    def bounce(self, ms: float | str) -> None:
        self.sim.tabletop.bounce_ms = phrases.number(ms, "milliseconds", _BOUNCE_LIMIT_MS)

    def power(self, on: bool | str) -> None:
        if phrases.flag(on):
            self.sim.power_on()
        else:
            self.sim.power_off()
        self.sim.step()

    def unplug(self) -> None:
        self.sim.rig.plug(False)
        self.sim.step()

    def plug(self) -> None:
        self.sim.rig.plug(True)
        self.sim.step()

    # What the companion can do

    def rules(self, rules: str) -> None:
        parsed = Rules.parse(rules, self._settings.board)
        self._configure(
            edition=parsed.edition,
            house_rules=parsed.house_rules,
            every_handicap=dict(parsed.handicaps),
        )

    def mixes(self, mixes: str) -> None:
        each = [] if mixes == "none" else mixes.split("/")
        self._configure(mixes=dict.fromkeys(self._settings.mixes))
        self._configure(mixes={str(number): rules for number, rules in enumerate(each, 1)})

    def own(self, rules: str) -> None:
        self._configure(own_rules=" ".join(phrases.items(rules)))

    def handicaps(self, switches: str) -> None:
        self._configure(
            every_handicap=switches_in([] if switches == "none" else words_of(switches))
        )

    def seat(self, colour: str, player: str) -> None:
        kinds = {kind.lower(): kind for kind in self._settings.kinds}
        self._configure(players={colour: kinds[phrases.one_of(player, tuple(kinds))]})

    def set(self, name: str, value: Said) -> None:
        readers: dict[str, Callable[[str], object]] = {
            "first": lambda word: None if word == "none" else word,
            "language": str,
            **dict.fromkeys(("brightness", "volume"), phrases.percentage),
            "idle_minutes": lambda word: phrases.number(word, "minutes", 1440),
            **dict.fromkeys(
                ("mute", "voice", "reminders", "teach", "hints", "change_mind"), phrases.flag
            ),
        }
        name = phrases.one_of(name.replace("-", "_"), list(readers))
        self._configure(**{name: readers[name](spelt(value))})

    def board(self, /, **keys: Said) -> None:
        readers: dict[str, Callable[[str], object]] = {
            "colours": lambda words: tuple(phrases.items(words)),
            "symbols": lambda words: tuple(phrases.items(words)),
            "xx": lambda words: on_track("xx", phrases.items(words)),
            "warps": lambda words: warp_ends(w.partition("-")[::2] for w in phrases.items(words)),
            "track": lambda word: int(phrases.number(word, "holes", HOLE_LIMIT)),
            "pegs": lambda word: int(phrases.number(word, "pegs", HOLE_LIMIT)),
            "paths": lambda words: tuple(
                int(phrases.number(word, "holes", HOLE_LIMIT)) for word in phrases.items(words)
            ),
        }
        changes: dict[str, Any] = {
            name: readers[phrases.one_of(name, list(readers))](spelt(value))
            for name, value in keys.items()
        }
        board = self._settings.board
        size = {
            key: changes[key] for key in ("colours", "track", "pegs", "paths") if key in changes
        }
        bare = replace(board, xx=(), warps=(), **size)
        if bare.shape != board.shape:
            # As in a board file, a new board has no XX holes or warps unless they are given.
            board = replace(bare, title="custom")
        self.sim.use_board(replace(board, **changes))

    def pause(self, on: bool | str) -> None:
        self.sim.command(Pause(phrases.flag(on)))

    def phone(self, colour: str, wish: str) -> None:
        self.sim.command(Wish(colour, wish))

    def undo(self) -> None:
        self.sim.command(Undo())

    def leave(self) -> None:
        self.sim.leave()

    def drop_out(self, colour: str) -> None:
        self.sim.once_landed(Regroup("drop-out", colour))

    def join(self, colour: str) -> None:
        self.sim.once_landed(Regroup("join", colour))

    def lost_peg(self, colour: str) -> None:
        self.sim.once_landed(Regroup("lost-peg", colour))

    # Looking

    @property
    def state(self) -> dict[str, Any]:
        """The snapshot, with the pixels and tone that reached the simulated board."""
        self.sim.draw()
        scene = self.sim.scene
        return scene.state(scene.pixels)

    def show(self) -> None:
        print(json.dumps(self.state), flush=True)

    def expect(self, words: str) -> None:
        self.sim.step()
        phrases.check(spelt(words).split(), as_json(self.sim.view), self._board)
