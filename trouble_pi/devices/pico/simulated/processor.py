"""The firmware's source, run by this Python as a Pico would run it."""

import binascii
import builtins
import struct
from collections.abc import Callable, Mapping
from functools import cache
from math import inf
from types import CodeType, ModuleType
from typing import Any

from ...simulation import Wires
from ..settings import Plan
from .machine import Machine, Reset
from .usb import Blocked, Usb

_CTRL_C, _CTRL_D = b"\x03", b"\x04"
_PROMPT = b"\r\n>>> "


@cache
def _compiled(source: str, path: str) -> CodeType:
    return compile(source, f"firmware/{path}", "exec")


def _load(name: str, files: Mapping[str, str], given: dict[str, object]) -> Any:
    """One of the firmware's modules, which can import only each other and what is `given`."""

    def importer(wanted: str, _globals: Any, _locals: Any, names: Any, level: int) -> object:
        return _load(wanted, files, given) if level else given[wanted]

    path = f"trouble/{name}.py"
    if path not in given:
        given[path] = module = ModuleType(name)
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": importer}
        exec(_compiled(files[path], path), vars(module))
    return given[path]


class Processor:
    def __init__(
        self,
        files: Mapping[str, str],
        wires: Wires,
        plan: Plan,
        clock: Callable[[], float],
    ) -> None:
        """With no `files` it is a Pico that has only MicroPython. `plan` is how it is wired."""
        self.files = files
        self.usb = Usb()
        self.first_tick = 0
        self.resets = 0
        self._wires = wires
        self._plan = plan
        self._clock = clock
        self._machine: Machine | None = None
        self._loop: Any = None
        self._due = inf

    @property
    def powered(self) -> bool:
        return self._machine is not None

    def reset(self) -> None:
        """Also powers it on."""
        self.resets += 1
        self._machine = Machine(self._wires, self._plan, self._clock, self.first_tick)
        self.usb.to_pico.clear()
        self.usb.attach()
        self._start(self._machine)

    def power_off(self) -> None:
        self._machine = self._loop = None
        self._wires.tone = 0
        self.usb.detach()

    def _start(self, machine: Machine) -> None:
        self._loop, self._due = None, self._clock()
        if self.files:
            given = {"binascii": binascii, "struct": struct}
            modules = given | machine.modules() | self.usb.modules()
            self._loop = _load("loop", self.files, modules).Loop()

    def run(self) -> float:
        """Do all that is due by now. Returns when there will be more, if the host is silent."""
        machine, now = self._machine, self._clock()
        if machine is None:
            return inf
        try:
            if now >= machine.bites_at:
                raise Reset
            self._catch_up(machine, now)
        except Reset:
            self.reset()
            return now
        except Blocked:
            return machine.bites_at
        return self._due if self._loop else machine.bites_at

    def _catch_up(self, machine: Machine, now: float) -> None:
        unread = self.usb.to_pico
        if _CTRL_C in unread:
            del unread[: unread.rindex(_CTRL_C) + 1]
            loop, self._loop = self._loop, None
            if loop:
                loop.stop()
            self.usb.say(_PROMPT)
        if self._loop is None and unread:
            typed = bytes(unread)
            unread.clear()
            self.usb.say(typed.replace(b"\n", b""))
            if _CTRL_D in typed:
                self._start(machine)
        if self._loop and self.usb.blocking:
            raise Blocked
        while self._loop and (unread or now >= self._due):
            rest = self._loop.turn()
            self._due = machine.tick_began(now) + rest
