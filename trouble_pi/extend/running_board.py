"""The board, as a maker's hooks see it."""

import inspect
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import TypeVar

from .. import events
from ..boards import Board, Names, names_in
from ..game.game import Game
from .process import NOTES_LIMIT, Draw, Heard, Light, Play

E = TypeVar("E", bound=events.Event)
Hook = Callable[[E], object] | Callable[[], object] | None
"""It is given the event, if it takes an argument."""
Colour = str | tuple[int, int, int] | None
"""A name, "#ff8000", or red, green and blue from 0 to 255. None puts the light out."""


def _hertz(note: str | float) -> int:
    if isinstance(note, str):
        if note == "-":
            return 0
        if not (found := re.fullmatch(r"([A-Ga-g])([#b]?)(\d)", note)):
            raise ValueError(f'{note[:20]!r} is not a note; write "C5", "F#4", or "-" for a rest')
        step = "c.d.ef.g.a.b".index(found[1].lower()) + {"#": 1, "b": -1, "": 0}[found[2]]
        note = 440 * 2 ** (int(found[3]) - 4 + (step - 9) / 12)
    if note and not 50 <= note <= 5000:
        raise ValueError(f"the buzzer plays from 50 to 5,000 Hz, or A1 to D#8; not {note:.0f} Hz")
    return round(note)


def _shade(colour: Colour) -> tuple[int, int, int] | None:
    from colorzero import Color

    if isinstance(colour, str):
        colour = tuple(Color(colour.lower()).rgb_bytes)
    if colour is None:
        return None
    if len(colour) != 3 or not all(0 <= part <= 255 for part in colour):
        raise ValueError("a colour is three numbers from 0 to 255")
    return round(colour[0]), round(colour[1]), round(colour[2])


def _ms(seconds: float | None) -> float | None:
    if seconds is not None and not 0 <= seconds < 1e9:
        raise ValueError("seconds must be a length of time, or None")
    return None if seconds is None else float(seconds) * 1000


def _takes_an_argument(hook: Callable[..., object]) -> bool:
    try:
        inspect.signature(hook).bind(None)
    except TypeError:
        return False
    except ValueError:  # Some built-in functions do not say.
        return True
    return True


class RunningBoard:
    """What `setup(board)` in a hooks file is given. Any thread may use it."""

    when_started: Hook[events.Started] = None
    when_turn: Hook[events.Turn] = None
    when_popped: Hook[events.Popped] = None
    when_moved: Hook[events.Moved] = None
    when_bumped: Hook[events.Bumped] = None
    when_withdrawn: Hook[events.Withdrawn] = None
    when_won: Hook[events.Won] = None
    when_left: Hook[events.Left] = None
    when_lifted: Hook[events.Lifted] = None
    when_placed: Hook[events.Placed] = None
    when_pressed: Hook[events.Pressed] = None
    when_mistake: Hook[events.Mistake] = None
    when_mended: Hook[events.Mended] = None
    when_offered: Hook[events.Offered] = None
    when_anything: Hook[events.Event] = None
    """For every event, after its own hook."""

    def __init__(self, board: Board, simulated: bool, say: Callable[[Heard], None]) -> None:
        self._board = board
        self._simulated = simulated
        self._say = say
        self._game: Game | None = None

    def __setattr__(self, name: str, value: object) -> None:
        """A misspelt hook would otherwise never be called, and nobody would know why."""
        hooks = RunningBoard.__annotations__
        if name in hooks:
            if not (value is None or callable(value)) or inspect.iscoroutinefunction(value):
                raise TypeError(f"{name} must be an ordinary function, with no () after its name")
        elif not name.startswith("_"):
            near = ", ".join(get_close_matches(name, hooks, 1, 0.8) or hooks)
            raise AttributeError(f"the board has no hook {name}; use {near}")
        super().__setattr__(name, value)

    @property
    def simulated(self) -> bool:
        return self._simulated

    @property
    def holes(self) -> tuple[str, ...]:
        """The track in order, then each FINISH, then each HOME."""
        return self._board.names

    @property
    def game(self) -> Game | None:
        """A copy of the game as the latest event left it, with dice of its own."""
        return self._game.copy() if self._game else None

    @property
    def names(self) -> dict[str, str]:
        """Each colour's player, by the name that they gave, or else by the colour."""
        given = self._game.names if self._game else ("",) * len(self._board.colours)
        return {one: name or one for one, name in zip(self._board.colours, given, strict=True)}

    def light(self, holes: Names, colour: Colour = "white", seconds: float | None = 1) -> None:
        """Light a hole, or several. With `seconds=None` it stays. The game's cues show over it."""
        numbers = sorted(set(map(self._board.hole, names_in(holes))))
        self._say(Light(numbers, _shade(colour), _ms(seconds)))

    def draw(
        self, picture: str | Iterable[str], colour: Colour = "white", seconds: float | None = 1
    ) -> None:
        """Show a picture on the die, in place of any other, while the game can spare it.

        It is rows of `#` for lit and `.` for dark, as ".#. ### .#.", and is stretched to fit.
        """
        rows = tuple(picture.split() if isinstance(picture, str) else picture)
        even = len(rows) <= 8 and len(set(map(len, rows))) == 1
        if not (even and all(re.fullmatch("[#.]{1,8}", row) for row in rows)):
            raise ValueError('a picture is 1 to 8 rows of one length, up to 8, as ".#. ### .#."')
        self._say(Draw(rows, _shade(colour), _ms(seconds)))

    def play(self, tune: str | Iterable[str | float], seconds: float = 0.15) -> None:
        """Play notes on the buzzer, each for `seconds`: "C5 E5 - G5", or a list that may also have
        hertz. It returns at once. The tune takes the place of the board's own, unless it is muted.
        """
        notes = tune.replace(",", " ").split() if isinstance(tune, str) else list(tune)
        if len(notes) > NOTES_LIMIT or not 0.01 <= seconds <= 5:
            raise ValueError(f"a tune has up to {NOTES_LIMIT} notes, each of 0.01 to 5 seconds")
        self._say(Play(tuple((_hertz(note), round(seconds * 1000)) for note in notes)))

    def _tell(self, event: events.Event, game: Game | None) -> None:
        if game:
            self._board, self._game = game.board, None if isinstance(event, events.Left) else game
        try:
            self._call(f"when_{event.kind}", event)
        finally:
            self._call("when_anything", event)

    def _call(self, name: str, event: events.Event) -> None:
        hook = getattr(self, name)
        if hook and _takes_an_argument(hook):
            hook(event)
        elif hook:
            hook()
