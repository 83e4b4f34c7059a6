"""A process for a maker's code, so that nothing that it does can hold up the board.

A thread would not do: one long calculation keeps Python's lock, and a crash takes everything.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Annotated, Protocol

import msgspec
from msgspec import Meta, Struct

LINE_LIMIT = 16_384
NOTES_LIMIT = 200
_Level = Annotated[int, Meta(ge=0, le=255)]
_Colour = tuple[_Level, _Level, _Level] | None
_Note = tuple[Annotated[int, Meta(ge=0, le=5000)], Annotated[int, Meta(ge=10, le=5000)]]


class Done(Struct, tag=True):
    """It has loaded, or dealt with what it was last sent."""

    choice: int | None = None
    """Which of the legal moves a player chose."""


class Failed(Struct, tag=True):
    why: str


class Light(Struct, tag=True):
    holes: list[Annotated[int, Meta(ge=0)]]
    colour: _Colour
    lasts_ms: Annotated[float, Meta(ge=0)] | None


class Draw(Struct, tag=True):
    rows: Annotated[tuple[Annotated[str, Meta(pattern="^[#.]{1,8}$")], ...], Meta(max_length=8)]
    colour: _Colour
    lasts_ms: Annotated[float, Meta(ge=0)] | None


class Play(Struct, tag=True):
    notes: Annotated[tuple[_Note, ...], Meta(max_length=NOTES_LIMIT)]
    """Hertz and milliseconds."""


Heard = Failed | Light | Draw | Play
Reply = Done | Heard

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__package__}.child import main; main()"
_DECODER = msgspec.json.Decoder(Reply)


class ProcessEnded(Exception):
    """The process has gone, or could not be started."""


class Runner(Protocol):
    """Where a maker's code is run: a `Process`, unless it is under test."""

    def send(self, *message: object) -> None: ...

    def wait(self, seconds: float | None) -> Done | None: ...

    def kill(self) -> None: ...


NewRunner = Callable[[Callable[[Heard], None]], Runner]


class Process:
    def __init__(self, hear: Callable[[Heard], None]) -> None:
        """`hear` is called in a thread of this object's own."""
        self._hear = hear
        self._answers: SimpleQueue[Done | None] = SimpleQueue()
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
        except OSError as error:
            raise ProcessEnded(f"could not be started ({error.strerror})") from None
        with suppress(OSError, AttributeError):
            os.setpriority(os.PRIO_PROCESS, self._process.pid, os.nice(0) + 10)
        threading.Thread(target=self._listen, name="maker's code", daemon=True).start()

    def send(self, *message: object) -> None:
        """`wait` for each before sending the next, or this may block."""
        assert self._process.stdin is not None
        with suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def wait(self, seconds: float | None) -> Done | None:
        """None if that time has passed first."""
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            return None
        if answer is None:
            self._answers.put(None)
            raise ProcessEnded(f"ended its own process (status {self._process.returncode})")
        return answer

    def kill(self) -> None:
        """With any programs that it has started."""
        # Once it has ended, its number may become another's.
        if self._process.returncode is None:
            self._kill_all()

    def _kill_all(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def _listen(self) -> None:
        with suppress(OSError, msgspec.DecodeError), self._process as process:
            try:
                assert process.stdout is not None
                while line := process.stdout.readline(LINE_LIMIT):
                    if isinstance(message := _DECODER.decode(line), Done):
                        self._answers.put(message)
                    else:
                        self._hear(message)
                        # So that one that never stops talking waits on its pipe.
                        time.sleep(0.001)
                with suppress(subprocess.TimeoutExpired):
                    process.wait(0.5)
            finally:
                self._kill_all()
        self._process.wait()
        self._answers.put(None)
