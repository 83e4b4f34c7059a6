"""Running the script language on a simulator: a public interface, described in docs/scripts.md."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from math import inf
from random import Random
from typing import Any

import msgspec

from ..boards import HOLE_LIMIT, Board, on_track, warp_ends
from ..common import text
from ..common.bits import mask
from ..common.errors import Problem, RulesError
from ..game.events import REGROUPINGS
from ..game.game import Game
from ..game.settings import Settings
from ..game.starts import from_red
from ..rules.switches import Rules, switches_in, words_of
from ..service.commands import Distrust, Pause, Reconfigure, Regroup, Undo, Wish
from ..show.snapshot import as_json, snapshot
from ..show.status import waiting_for
from ..store.records import from_json
from ..words import worded
from . import hands, phrases
from .phrases import Unexpected
from .simulator import Simulator

LINE_LIMIT = 100_000
RECORD_LIMIT = 1_000_000
FILE_LIMIT = 16 * 1024 * 1024
DICE_LIMIT = 100_000
_BOUNCE_LIMIT_MS = 1000
_RELEASE_LIMIT_MS = 60
_PLAY_PATIENCE = 200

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


def state_of(simulator: Simulator) -> dict[str, Any]:
    """The snapshot, with the pixels and tone that reached the simulated board."""
    simulator.draw()
    seen = simulator.electronics
    state = snapshot(simulator.view, seen.pixels, simulator.time_ms)
    warning = worded(simulator.controller.warning, simulator.view.settings.language) or None
    heard = {"tone": seen.tone, "speech": simulator.controller.spoken}
    return state | heard | {"power": simulator.powered, "warning": warning}


class Script:
    """A command is the method `_do_<command>`, given the words that follow it."""

    def __init__(self, simulator: Simulator, reply: Callable[[str], None] = print) -> None:
        self._sim = simulator
        self._reply = reply
        self._whim = Random(0)

    def run(self, lines: Iterable[str]) -> None:
        """Raises Unexpected or Problem, with the line's number."""
        for number, line in enumerate(lines, 1):
            try:
                self.do(line)
            except (Problem, Unexpected) as error:
                raise type(error)(f"line {number}: {error}") from None

    def do(self, line: str) -> None:
        limit = RECORD_LIMIT if line.lstrip()[:6].lower() == "record" else LINE_LIMIT
        code = text.plain(line.partition("#")[0])
        if len(code) > limit or len(line) > RECORD_LIMIT:
            raise Problem(f"the line is over the limit of {limit:,} characters")
        command, *words = code.lower().split() or [""]
        if not command:
            return
        if command not in USAGE:
            near = get_close_matches(command, USAGE, 1) or [f"one of {', '.join(USAGE)}"]
            raise Problem(f"{phrases.quoted(command)} is not a command; try {near[0]}")
        shape = USAGE[command].split()[1:]
        if any(part.endswith("...") for part in shape):
            fits = bool(words)
        else:
            words = " ".join(words).replace(",", " ").split()
            fits = sum("[" not in part for part in shape) <= len(words) <= len(shape)
        if not fits:
            raise Problem(f"expected `{USAGE[command]}`, found {phrases.quoted(code.strip())}")
        try:
            if command in REGROUPINGS:
                self._sim.once_landed(Regroup(command, words[0]))
            else:
                getattr(self, f"_do_{command}")(*words)
        except RulesError as error:
            raise Problem(str(error)) from None
        self._sim.step()

    @property
    def _board(self) -> Board:
        return self._sim.view.board

    @property
    def _settings(self) -> Settings:
        return self._sim.view.settings

    def _configure(self, **changes: Any) -> None:
        self._sim.command(Reconfigure(**changes))

    def _hole(self, word: str, full: bool) -> int:
        meant, pegs = phrases.holes_meant(self._board, word), self._sim.tabletop.pegs
        fitting = [hole for hole in meant if (hole in pegs) == full] or meant
        return fitting[-1] if full else fitting[0]

    # Hands

    def _do_lift(self, hole: str) -> None:
        self._sim.tabletop.lift(self._hole(hole, full=True))

    def _do_place(self, hole: str, colour: str | None = None) -> None:
        seat = None if colour is None else self._board.seat(colour)
        self._sim.tabletop.place(self._hole(hole, full=False), seat)

    def _do_move(self, source: str, target: str) -> None:
        phrases.check_move(self._board, self._sim.tabletop.pegs, source, target)
        self._do_lift(source)
        self._sim.wait(300)
        self._do_place(target)
        self._sim.wait(500)

    def _do_press(self) -> None:
        self._sim.tabletop.press(True)

    def _do_release(self) -> None:
        self._sim.tabletop.press(False)

    def _do_pop(self) -> None:
        sim = self._sim
        self._do_press()
        sim.wait(80)
        self._do_release()
        if sim.powered:
            release_ms = _RELEASE_LIMIT_MS + sim.tabletop.bounce_ms
            sim.wait_until(lambda: sim.view.held_since is None, release_ms)
            sim.let_the_die_land()

    def _do_hold(self, ms: str) -> None:
        length = phrases.number(ms, "milliseconds")
        self._do_press()
        self._sim.wait(length)
        self._do_release()
        self._sim.wait(200)

    def _do_wait(self, ms: str) -> None:
        self._sim.wait(phrases.number(ms, "milliseconds"))

    def _do_play(self, pops: str | None = None) -> None:
        """Until the game is over, or until that many more pops have been made and moved."""
        sim, game = self._sim, self._sim.view.game
        count = inf if pops is None else phrases.number(pops, "pops", DICE_LIMIT)
        until = count + (game.pops if game else 0)
        stuck_for, last = 0, None
        while not (game and (game.over or (game.pops >= until and not game.to_move))):
            if not sim.powered or stuck_for > _PLAY_PATIENCE:
                why = worded(waiting_for(sim.view)) if sim.powered else "The power is off."
                raise Problem(f"play cannot go on. {why}")
            for line in hands.next_lines(sim.tabletop, sim.view, self._whim):
                self.do(line)
            sim.let_the_die_land()
            game = sim.view.game
            pops_now = game.pops if game else None
            stuck_for = stuck_for + 1 if pops_now == last else 0
            last = pops_now

    # The bench

    def _do_seed(self, word: str) -> None:
        seed = int(phrases.number(word, "a seed", 10**12 - 1))
        self._sim.loaded.seeded, self._whim = Random(seed), Random(f"hands {seed}")

    def _do_faulty(self, *words: str) -> None:
        if not (holes := phrases.items(" ".join(words))):
            raise Problem(f"expected `{USAGE['faulty']}`, found no hole")
        self._sim.command(Distrust(mask(map(self._board.hole, holes))))

    def _do_position(self, *words: str) -> None:
        board, given = self._settings.board, phrases.pairs(" ".join(words))
        turn = given.pop("turn", None)
        pegs: dict[int, list[int]] = {}
        for colour, listed in given.items():
            seat = board.seat(colour)
            holes = [phrases.holes_meant(board, word)[0] for word in phrases.items(listed)]
            pegs[seat] = [hole for hole in holes if not board.home_holes[seat] >> hole & 1]
        if not pegs:
            raise Problem(f"expected `{USAGE['position']}`, found no colour")
        self._sim.position(pegs, board.seat(turn) if turn else from_red(board, list(pegs))[0])

    def _do_record(self, *words: str) -> None:
        try:
            listed = msgspec.json.decode(" ".join(words))
        except (msgspec.DecodeError, RecursionError):
            listed = None
        if not isinstance(listed, list):
            raise Problem("expected the list of `events` from an exported game, as JSON")
        events = list(map(from_json, listed))
        game = Game.replay(events)
        if game.over:
            raise Problem("that game is over; leave out its last move")
        if game.board.shape != self._board.shape:
            self._sim.use_board(game.board)
        self._sim.take_up(self._sim.copy_of(events))

    def _do_dice(self, *words: str) -> None:
        loaded, listed = self._sim.loaded, " ".join(words).replace(",", " ").split()
        afresh = listed[:1] == ["none"]
        rolls = list(map(phrases.roll, listed[1:] if afresh else listed))
        if not (rolls or afresh) or len(rolls) + (0 if afresh else len(loaded)) > DICE_LIMIT:
            raise Problem(f"expected rolls such as `6 3 4+shield`, {DICE_LIMIT:,} at most in all")
        if afresh:
            loaded.clear()
        loaded.extend(rolls)

    def _do_stick(self, hole: str, way: str) -> None:
        closed = phrases.one_of(way, ("open", "closed")) == "closed"
        self._sim.tabletop.stick(self._board.hole(hole), closed)

    def _do_unstick(self, hole: str) -> None:
        self._sim.tabletop.stick(self._board.hole(hole), None)

    def _do_bounce(self, ms: str) -> None:
        self._sim.tabletop.bounce_ms = phrases.number(ms, "milliseconds", _BOUNCE_LIMIT_MS)

    def _do_power(self, way: str) -> None:
        if phrases.flag(way):
            self._sim.power_on()
        else:
            self._sim.power_off()

    def _do_unplug(self) -> None:
        self._sim.rig.plug(False)

    def _do_plug(self) -> None:
        self._sim.rig.plug(True)

    # What the companion can do

    def _do_rules(self, *words: str) -> None:
        rules = Rules.parse(" ".join(words), self._settings.board)
        self._configure(
            edition=rules.edition,
            house_rules=rules.house_rules,
            every_handicap=dict(rules.handicaps),
        )

    def _do_mixes(self, *words: str) -> None:
        listed = [] if words == ("none",) else " ".join(words).split("/")
        mixes = {str(number): text for number, text in enumerate(listed, 1)}
        self._configure(mixes=dict.fromkeys(self._settings.mixes))
        self._configure(mixes=mixes)

    def _do_own(self, *words: str) -> None:
        self._configure(own_rules=" ".join(phrases.items(" ".join(words))))

    def _do_handicaps(self, *words: str) -> None:
        listed = [] if words == ("none",) else words_of(" ".join(words))
        self._configure(every_handicap=switches_in(listed))

    def _do_seat(self, colour: str, player: str) -> None:
        kinds = {kind.lower(): kind for kind in self._settings.kinds}
        self._configure(players={colour: kinds[phrases.one_of(player, tuple(kinds))]})

    def _do_set(self, name: str, value: str) -> None:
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
        self._configure(**{name: readers[name](value)})

    def _do_board(self, *words: str) -> None:
        readers: dict[str, Callable[[str], object]] = {
            "colours": lambda listed: tuple(phrases.items(listed)),
            "symbols": lambda listed: tuple(phrases.items(listed)),
            "xx": lambda listed: on_track("xx", phrases.items(listed)),
            "warps": lambda listed: warp_ends(w.partition("-")[::2] for w in phrases.items(listed)),
            "track": lambda word: int(phrases.number(word, "holes", HOLE_LIMIT)),
            "pegs": lambda word: int(phrases.number(word, "pegs", HOLE_LIMIT)),
            "paths": lambda listed: tuple(
                int(phrases.number(word, "holes", HOLE_LIMIT)) for word in phrases.items(listed)
            ),
        }
        changes: dict[str, Any] = {
            name: readers[phrases.one_of(name, list(readers))](value)
            for name, value in phrases.pairs(" ".join(words)).items()
        }
        board = self._settings.board
        size = {
            key: changes[key] for key in ("colours", "track", "pegs", "paths") if key in changes
        }
        bare = replace(board, xx=(), warps=(), **size)
        if bare.shape != board.shape:
            # As in a board file, a new board has no XX holes or warps unless they are given.
            board = replace(bare, title="custom")
        self._sim.use_board(replace(board, **changes))

    def _do_pause(self, way: str) -> None:
        self._sim.command(Pause(phrases.flag(way)))

    def _do_phone(self, colour: str, wish: str) -> None:
        self._sim.command(Wish(colour, wish))

    def _do_undo(self) -> None:
        self._sim.command(Undo())

    def _do_leave(self) -> None:
        self._sim.leave()

    # Looking

    def _do_show(self) -> None:
        self._reply(json.dumps(state_of(self._sim)))

    def _do_expect(self, *words: str) -> None:
        self._sim.step()
        phrases.check(list(words), as_json(self._sim.view), self._board)
