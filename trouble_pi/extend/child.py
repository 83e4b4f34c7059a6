"""The process of a maker's code: it loads the file, and calls it when it is told to."""

import importlib
import importlib.machinery
import importlib.util
import os
import pickle
import random
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any, BinaryIO

import msgspec

from ..boards import Board
from ..events import Event
from ..game.game import Game
from . import names
from .process import Done, Failed, Reply
from .running_board import RunningBoard

_OURS = str(Path(__file__).parents[1])


class _Mistake(Exception):
    """One that needs no traceback."""


def _module(source: str, folder: Path) -> ModuleType:
    path = names.file_of(source, folder)
    sys.path.append(str(path.parent if path else folder))
    if path is None:
        return importlib.import_module(source)
    try:
        path.open().close()
    except OSError as error:
        raise _Mistake(f"cannot read {path}: {error.strerror}") from None
    # Under its own name, a file called random.py would hide Python's.
    loader = importlib.machinery.SourceFileLoader("makers_code", str(path))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _function(source: str, name: str, folder: Path, argument: str) -> Callable[[Any], object]:
    found: Callable[[Any], object] | None = getattr(_module(source, folder), name, None)
    if not callable(found):
        raise _Mistake(f"it needs a function `def {name}({argument}):`")
    return found


def _described(error: BaseException) -> str:
    if isinstance(error, _Mistake):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [one for one in frames if not one.filename.startswith((_OURS, "<"))]
    # The first of their frames is in their own file; a later one may be in some library.
    last = [one for one in theirs if one.filename == theirs[0].filename][-1:]
    where = "".join(f", at line {one.lineno} of {Path(one.filename).name}" for one in last)
    return f"{type(error).__name__}: {error}".removesuffix(": ")[:300] + where


class _Child:
    """Each public method is a message that the board may send."""

    def __init__(self, out: BinaryIO) -> None:
        self._out = out
        self._saying = threading.Lock()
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
            raise _Mistake("it popped or played in the game itself; try moves on `game.copy()`")
        if chosen not in moves:
            raise _Mistake(f"it returned {chosen!r:.100}, which is not one of `game.moves`")
        return moves.index(chosen)

    def load_hooks(self, path: Path, board: Board, simulated: bool) -> None:
        self._board = RunningBoard(board, simulated, self._say)
        _function(str(path), "setup", path.parent, "board")(self._board)

    def tell(self, events: list[Event], game: Game) -> None:
        for event in events:
            with self._reporting():
                self._board._tell(event, game)

    def _obey(self, name: str, *arguments: object) -> None:
        choice = None
        with self._reporting():
            choice = getattr(self, name)(*arguments)
        self._say(Done(choice))

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._say(Failed(_described(error).encode(errors="replace").decode()))

    def _say(self, message: Reply) -> None:
        with self._saying:
            self._out.write(msgspec.json.encode(message) + b"\n")
            self._out.flush()


def main() -> None:
    # The maker's own `print` goes to the log, and their `input` finds nothing.
    board_says, out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout, sys.argv, sys.dont_write_bytecode = sys.stderr, [""], True
    inbox: SimpleQueue[tuple[Any, ...]] = SimpleQueue()

    def listen() -> None:
        """In a thread, so that even code that never returns ends with the board."""
        with suppress(Exception):
            while True:
                inbox.put(pickle.load(board_says))
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    child = _Child(out)
    while True:
        child._obey(*inbox.get())
