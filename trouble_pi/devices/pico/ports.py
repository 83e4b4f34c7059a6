"""Finding the Pico's serial port, opening it, and using it without ever blocking."""

import errno
import os
import sys
from concurrent.futures import Executor, Future
from contextlib import suppress
from typing import Protocol

from ...common.errors import Problem
from ...words import Message

_USB_ID = (0x2E8A, 0x0005)
_WRITE_TIMEOUT_S = 0.5


class Port(Protocol):
    """As much of pyserial's `Serial` as is used."""

    def read(self, size: int, /) -> bytes: ...

    def write(self, data: bytes, /) -> int | None: ...

    def reset_output_buffer(self) -> None: ...

    def close(self) -> None: ...


class Ports(Protocol):
    def picos(self) -> dict[str, str | None]:
        """The ports with MicroPython's USB ID, and the serial number of each."""

    def open(self, name: str) -> Port: ...


class SerialPorts:
    def picos(self) -> dict[str, str | None]:
        from serial.tools.list_ports import comports

        try:
            found = sorted(comports())
        except (OSError, TypeError, ValueError):
            # pyserial trips over a device that goes away while it is being listed.
            return {}
        return {
            port.device: port.serial_number for port in found if (port.vid, port.pid) == _USB_ID
        }

    def open(self, name: str) -> Port:
        from serial import Serial

        try:
            # The lock is taken before anything is set or flushed, so its holder is undisturbed.
            return Serial(name, 115200, timeout=0, write_timeout=_WRITE_TIMEOUT_S, exclusive=True)
        except Exception as error:
            raise Problem(_why_not_opened(name, error)) from None


def _why_not_opened(name: str, error: Exception) -> Message:
    number = getattr(error, "errno", None)
    # On Windows pyserial keeps only the text of the error, and a port in use is "denied".
    denied_on_windows = sys.platform == "win32" and "PermissionError" in str(error)
    if number in (errno.EAGAIN, errno.EBUSY) or denied_on_windows:
        return Message("devices.pico.in_use", port=name)
    if number == errno.EACCES:
        return Message("devices.pico.forbidden", port=name)
    reason = os.strerror(number) if number else str(error)
    return Message("devices.pico.cannot_open", port=name, error=reason)


class Finder:
    """Knows which ports may be the Pico. Its methods can block."""

    def __init__(self, port: str, ports: Ports) -> None:
        self._port = port
        self._ports = ports
        self._serial_number: str | None = None
        self._passed_over = 0

    def names(self) -> list[str]:
        picos = self._ports.picos()
        if self._port.lower() == "auto":
            if not picos:
                raise Problem(Message("devices.pico.not_found"))
            return list(picos)
        # A Pico that is plugged in again can come back under another name.
        self._serial_number = self._serial_number or picos.get(self._port)
        same = [name for name, number in picos.items() if number and number == self._serial_number]
        return same or [self._port]

    def pass_over(self) -> None:
        """The port opened last was not the board's: try any other first."""
        self._passed_over += 1

    def open(self) -> Port:
        names, problems = self.names(), []
        for _ in names:
            try:
                return self._ports.open(names[self._passed_over % len(names)])
            except Problem as problem:
                problems.append(problem)
                self.pass_over()
        raise problems[0]


class Link:
    """An open port. Closing and a write that must wait can stall, so they are done on a worker.

    After an unplug pyserial raises several unrelated exceptions, termios.error among them.
    """

    def __init__(self, port: Port, worker: Executor) -> None:
        self._port = port
        self._worker = worker
        self.broken = False
        self.descriptor: int | None = getattr(port, "fd", None)
        """What `select` can wait on. pyserial has none on Windows."""
        self._writing: Future[None] | None = None

    def receive(self) -> bytes:
        try:
            return self._port.read(4096)
        except Exception:
            self.broken = True
            return b""

    def send(self, data: bytes) -> None:
        if self.descriptor is not None and (self._writing is None or self._writing.done()):
            # pyserial opens it not to block. The worker gets what is left, and meets any error.
            with suppress(OSError):
                data = data[os.write(self.descriptor, data) :]
        if data:
            self._writing = self._worker.submit(self._write, data)

    def close(self) -> None:
        self.descriptor = None
        self._worker.submit(self._close)

    def _write(self, data: bytes) -> None:
        try:
            if not self.broken:
                self._port.write(data)
        except Exception:
            self.broken = True

    def _close(self) -> None:
        # Linux would otherwise wait half a minute for the unsent bytes to drain.
        with suppress(Exception):
            if self.broken:
                self._port.reset_output_buffer()
        with suppress(Exception):
            self._port.close()
