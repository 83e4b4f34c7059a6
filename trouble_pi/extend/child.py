"""The process of a maker's code: it loads the file, and calls it when it is told to."""

import importlib
import os
import pickle
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any

import msgspec

from ..boards import Board
from ..events import Event
from ..game.game import Game
from . import names
from .process import Done, Failed, Heard, Reply
from .running_board import RunningBoard

_OURS = str(Path(__file__).parents[1])


class BadCode(ValueError):
    """One that needs no traceback."""


def _module(source: str, folder: Path) -> ModuleType:
    path = names.file_of(source, folder)
    if (beside := str(path.parent if path else folder)) not in sys.path:
        sys.path.append(beside)
    if path is None:
        return importlib.import_module(source)
    try:
        code = path.read_bytes()
    except OSError as error:
        raise BadCode(f"cannot read {path}: {error.strerror}") from None
    # Under its own name, a file called random.py would hide Python's.
    spec = ModuleSpec("makers_code", SourceFileLoader("makers_code", str(path)))
    module = sys.modules[spec.name] = module_from_spec(spec)
    module.__file__ = str(path)
    exec(compile(code, path, "exec"), vars(module))
    return module


def _function(source: str, name: str, folder: Path, argument: str) -> Callable[[Any], object]:
    found: Callable[[Any], object] | None = getattr(_module(source, folder), name, None)
    if not callable(found):
        raise BadCode(f"it needs a function `def {name}({argument}):`")
    return found


def _described(error: BaseException) -> str:
    if isinstance(error, BadCode):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [one for one in frames if not one.filename.startswith((_OURS, "<"))]
    # The first of their frames is in their own file; a later one may be in some library.
    last = [one for one in theirs if one.filename == theirs[0].filename][-1:]
    where = "".join(f", at line {one.lineno} of {Path(one.filename).name}" for one in last)
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:300] + where


class _Child:
    """Each public method is a message that the board may send."""

    def __init__(self, say: Callable[[Heard], None], fail: Callable[[BaseException], None]) -> None:
        self._say = say
        self._fail = fail
        self._choose: Callable[[Game], object]
        self._board: RunningBoard

    def load_player(self, name: str, folder: Path) -> None:
        source, _, function = name.rpartition(":")
        self._choose = _function(source, function, folder, "game")

    def choose(self, sent: Game, seed: int) -> int:
        random.seed(seed)
        game = sent.copy(seed)
        moves, chosen = game.moves, self._choose(game)
        if game.position is not sent.position:
            raise BadCode("it popped or played in the game itself; try moves on `game.copy()`")
        if chosen not in moves:
            raise BadCode(f"it returned {chosen!r:.100}, which is not one of `game.moves`")
        return moves.index(chosen)

    def load_hooks(self, path: Path, board: Board, simulated: bool) -> None:
        self._board = RunningBoard(board, simulated, self._say)
        _function(str(path), "setup", path.parent, "board")(self._board)

    def tell(self, events: list[Event], game: Game | None) -> None:
        for event in events:
            with self._reporting():
                self._board._tell(event, game)

    def _obey(self, name: str, *arguments: object) -> Done:
        choice = None
        with self._reporting():
            choice = getattr(self, name)(*arguments)
        return Done(choice)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._fail(error)


class UnderTest:
    """In place of a process: the code runs in its tester's, which is given whatever it raises."""

    def __init__(self, raised: list[BaseException], hear: Callable[[Heard], None]) -> None:
        self._child = _Child(hear, raised.append)
        self._done = Done()

    def send(self, *message: Any) -> None:
        self._done = self._child._obey(*message)

    def wait(self, seconds: float | None) -> Done:
        return self._done

    def kill(self) -> None:
        """There is nothing that could be."""


def main() -> None:
    # The maker's own `print` goes to the log, and their `input` finds nothing.
    board_says, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv, sys.dont_write_bytecode = sys.stderr, [""], True
    inbox: SimpleQueue[tuple[Any, ...]] = SimpleQueue()
    saying = threading.Lock()

    def listen() -> None:
        """In a thread, so that even code that never returns ends with the board."""
        with suppress(Exception):
            while True:
                inbox.put(pickle.load(board_says))
        os._exit(0)

    def say(message: Reply) -> None:
        with saying:
            out.write(msgspec.json.encode(message) + b"\n")
            out.flush()

    def fail(error: BaseException) -> None:
        say(Failed(_described(error).encode(errors="replace").decode()))

    threading.Thread(target=listen, daemon=True).start()
    child = _Child(say, fail)
    while True:
        say(child._obey(*inbox.get()))
