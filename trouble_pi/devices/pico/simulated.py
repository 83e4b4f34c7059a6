"""A Pico for the simulator, which runs the real firmware's source, and its USB cable."""

import binascii
import builtins
import errno
import struct
from collections.abc import Callable, Mapping
from functools import cache, partial
from math import inf
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from ...common.errors import Problem
from ...words import Message
from ..sensors.simulated import Wires
from .settings import BUZZER_PIN, DOME_PIN, PIXEL_PIN, Plan

TICKS = 1 << 30
_IN, _OUT, _OPEN_DRAIN, _PULL_UP, _PULL_DOWN = 0, 1, 2, 1, 2
_CTRL_C, _CTRL_D = b"\x03", b"\x04"
_PROMPT = b"\r\n>>> "

Noise = Callable[[bytes], bytes]
"""What becomes of each write on its way."""


class Blocked(BaseException):
    """A read that would wait. On a virtual clock the firmware's turn is taken again instead."""


class Usb:
    """To the driver, this is the computer's list of ports."""

    def __init__(self) -> None:
        self.noise_in: Noise = bytes
        self.noise_out: Noise = bytes
        self.deliver: Callable[[bytes], None] = self._keep
        """Where the Pico's writes go: by default, to whoever has opened the port."""
        self.stalled = False
        """Whether the host's writes time out."""
        self.to_pico = bytearray()
        self.fullest = 0
        """The most that has ever waited in the Pico's input buffer."""
        self.implementation = SimpleNamespace(
            _machine="Raspberry Pi Pico with RP2040", version=(1, 29, 0, "")
        )
        """What MicroPython says of itself."""
        self.name: str | None = None
        self._port: _UsbPort | None = None
        self._arrivals = 0
        self._reading = 0

    def attach(self) -> None:
        """Each time under a new name, as can happen on a real computer."""
        self.detach()
        self.name = f"/dev/ttyACM{self._arrivals}"
        self._arrivals += 1

    def detach(self) -> None:
        self.name = self._port = None

    def picos(self) -> dict[str, str | None]:
        return {self.name: "simulated"} if self.name else {}

    def open(self, name: str) -> "_UsbPort":
        if name != self.name or self._port:
            raise Problem(Message("devices.pico.cannot_open", port=name, error="no such port"))
        self._port = _UsbPort(self)
        return self._port

    def modules(self) -> dict[str, object]:
        """MicroPython's `sys` and `select`, for a program that is starting."""
        self._reading = 0
        stdin = SimpleNamespace(buffer=SimpleNamespace(read=self._read, readline=self._readline))
        stdout = SimpleNamespace(buffer=SimpleNamespace(write=self.say))
        poll = SimpleNamespace(register=lambda *_: None, poll=lambda ms: bool(self.to_pico))
        return {
            "sys": SimpleNamespace(stdin=stdin, stdout=stdout, implementation=self.implementation),
            "select": SimpleNamespace(poll=lambda: poll, POLLIN=1),
        }

    def say(self, data: bytes) -> None:
        """The Pico writes."""
        self.deliver(self.noise_out(data))

    def _keep(self, data: bytes) -> None:
        if self._port:
            self._port.unread += data

    def _read(self, size: int) -> bytes:
        return _take(self.to_pico, size)

    def _readline(self, limit: int) -> bytes:
        self._reading = limit
        if self.blocking:
            raise Blocked
        self._reading = 0
        return self._read(self.to_pico.find(b"\n", 0, limit) + 1 or limit)

    @property
    def blocking(self) -> bool:
        """Whether the Pico is waiting for the end of a line."""
        return len(self.to_pico) < self._reading and b"\n" not in self.to_pico


def _take(buffer: bytearray, size: int) -> bytes:
    data = bytes(buffer[:size])
    del buffer[: len(data)]
    return data


class _UsbPort:
    def __init__(self, usb: Usb) -> None:
        self._usb = usb
        self.unread = bytearray()

    def _check(self) -> None:
        if self._usb._port is not self:
            raise OSError(errno.EIO, "the device has gone")

    def read(self, size: int) -> bytes:
        self._check()
        return _take(self.unread, size)

    def write(self, data: bytes) -> int:
        self._check()
        usb = self._usb
        if usb.stalled:
            raise TimeoutError
        usb.to_pico += usb.noise_in(data)
        usb.fullest = max(usb.fullest, len(usb.to_pico))
        return len(data)

    def reset_output_buffer(self) -> None:
        self._check()

    def close(self) -> None:
        if self._usb._port is self:
            self._usb._port = None


class Reset(BaseException):
    """The firmware has called `machine.reset`."""


class Machine:
    """MicroPython's `machine` and `time` on the simulated electronics, from reset to reset."""

    def __init__(self, wires: Wires, plan: Plan, clock: Callable[[], float], ticks: int) -> None:
        self._wires = wires
        self._plan = plan
        self._clock = clock
        self._zero = clock() - ticks
        self._hertz = self._duty = 0
        self.bites_at = inf
        """When the watchdog will reset the processor, unless it is fed."""
        for line in range(len(plan.row_pins)):
            wires.circuit.drive(line, False)
        wires.tone = 0

    def modules(self) -> dict[str, object]:
        pin = partial(self._pin)
        vars(pin).update(IN=_IN, OUT=_OUT, OPEN_DRAIN=_OPEN_DRAIN, PULL_UP=_PULL_UP)
        vars(pin).update(PULL_DOWN=_PULL_DOWN)
        machine = SimpleNamespace(
            Pin=pin, PWM=self._pwm, WDT=self._watchdog, bitstream=self._bitstream, reset=self._reset
        )
        time = SimpleNamespace(
            ticks_ms=lambda: int(self._clock() - self._zero + 1e-6) % TICKS,
            ticks_add=lambda ticks, more: (ticks + more) % TICKS,
            ticks_diff=lambda new, old: (new - old + TICKS // 2) % TICKS - TICKS // 2,
            sleep_us=self._wires.circuit.pause,
        )
        return {"machine": machine, "time": time}

    def tick_began(self, now: float) -> float:
        return self._zero + int(now - self._zero + 1e-6)

    def _pin(self, number: int, mode: int = _IN, pull: int = 0, value: int = 0) -> SimpleNamespace:
        """A pin that is not set up as its wiring needs has no `value` to call."""
        circuit, plan = self._wires.circuit, self._plan
        pin = SimpleNamespace(number=number, mode=mode)
        if number in plan.row_pins and mode == _OPEN_DRAIN:
            line = plan.row_pins.index(number)
            pin.value = lambda high: circuit.drive(line, not high)
            pin.value(value)
        elif number in plan.column_pins and mode == _IN:
            bit = 1 << len(plan.row_pins) + plan.column_pins.index(number)
            if plan.active_high and pull == _PULL_DOWN:
                pin.value = lambda: 1 if circuit.active & bit else 0
            elif not plan.active_high and pull == _PULL_UP:
                pin.value = lambda: 0 if circuit.active & bit else 1
        elif number == DOME_PIN and (mode, pull) == (_IN, _PULL_UP):
            pin.value = lambda: int(not self._wires.dome_closed)
        return pin

    def _bitstream(self, pin: SimpleNamespace, encoding: int, timing: object, data: bytes) -> None:
        if (pin.number, pin.mode) == (PIXEL_PIN, _OUT):
            self._wires.send_pixels(data)

    def _pwm(self, pin: SimpleNamespace) -> SimpleNamespace:
        def freq(hertz: int) -> None:
            if hertz < 8:
                raise ValueError("freq too small")
            self._hertz = hertz
            duty_u16(self._duty)

        def duty_u16(duty: int) -> None:
            self._duty = duty
            if pin.number == BUZZER_PIN:
                self._wires.tone = self._hertz if duty else 0
                self._wires.duty = duty / 0x10000

        return SimpleNamespace(freq=freq, duty_u16=duty_u16)

    def _watchdog(self, timeout: int) -> SimpleNamespace:
        def feed() -> None:
            self.bites_at = self._clock() + timeout

        feed()
        return SimpleNamespace(feed=feed)

    def _reset(self) -> None:
        raise Reset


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
    """Runs the firmware's source in this Python, as a Pico would run it."""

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
