"""An arm64 Debian under QEMU, with no network, and a root shell to ask things of."""

import base64
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from trouble_pi.common.errors import Problem

from ..debian import run

_MACHINE = (
    *("qemu-system-aarch64", "-machine", "virt", "-cpu", "cortex-a53", "-m", "512"),
    *("-nodefaults", "-display", "none", "-nic", "none", "-no-reboot"),
    # Its clock counts instructions, so a busy computer cannot make the guest's timeouts run out.
    *("-icount", "shift=0"),
)
_MODEL = "Raspberry Pi Zero 2 W Rev 1.0"
# Emulation is slow, and these only add to it.
_MASKED = ("serial-getty@ttyAMA0", "getty-static", "ldconfig", "e2scrub_reap")
_KERNEL = "root=/dev/vda rw console=ttyAMA0 quiet panic=-1 mitigations=off cryptomgr.notests "
_KERNEL += "rodata=off init_on_alloc=0 nokaslr apparmor=0 audit=0 "
_KERNEL += " ".join(f"systemd.mask={name}.service" for name in _MASKED)
_PATIENCE_S = 1800
_began = time.monotonic()


def shown(what: str, true: object, seen: object = "") -> None:
    if not true:
        raise Problem(f"it is not so that {what}.\n{seen}")
    print(f"{time.monotonic() - _began:5.0f} s  {what}", flush=True)


class Guest:
    def __init__(self, qemu: subprocess.Popen[bytes], line: socket.socket, console: Path) -> None:
        self._qemu, self._line, self._console = qemu, line, console
        self._answers = line.makefile("rb")
        self._answer()

    def _answer(self) -> tuple[int, str]:
        status, _, said = self._answers.readline().partition(b" ")
        if not status:
            raise Problem(f"the guest has stopped. Its console is in {self._console}.")
        return int(status), base64.b64decode(said).decode(errors="replace").strip()

    def send(self, script: str) -> None:
        self._line.sendall(base64.b64encode(script.encode()) + b"\n")

    def attempt(self, script: str) -> tuple[int, str]:
        """A script's exit status and its output. It stops at the first command that fails."""
        self.send(script)
        return self._answer()

    def do(self, script: str) -> str:
        status, said = self.attempt(script)
        if status:
            log = self.attempt("journalctl -b -n 30 -u trouble-pi")[1]
            raise Problem(f"in the guest, this failed:\n{script}\n{said}\n{log}")
        return said

    def until(self, script: str) -> str:
        """Like `do`, for what takes a while to come true."""
        deadline = time.monotonic() + _PATIENCE_S / 3
        while (answer := self.attempt(script))[0] and time.monotonic() < deadline:
            time.sleep(2)
        return self.do(script) if answer[0] else answer[1]

    def ends_with(self, script: str) -> str:
        """Runs a script that stops the guest. Returns its kernel's last words."""
        self.send(script)
        self._qemu.wait(_PATIENCE_S)
        return self._console.read_text(errors="replace").strip().splitlines()[-1]


@contextmanager
def boot(folder: Path, disks: list[Path], options: str = "") -> Iterator[Guest]:
    """Leaving without `ends_with` pulls the plug."""
    console = folder / "console.log"
    with tempfile.TemporaryDirectory() as work, socket.socket(socket.AF_UNIX) as listener:
        tree = f"{work}/model.dtb"
        run(*_MACHINE, "-machine", f"dumpdtb={tree}", stderr=subprocess.DEVNULL)
        run("fdtput", "--type=s", tree, "/", "model", _MODEL)
        listener.bind(f"{work}/line")
        listener.listen()
        listener.settimeout(60)
        command: list[str | Path] = [
            "nice",
            "-n5",
            *_MACHINE,
            "-dtb",
            tree,
            "-serial",
            f"file:{console}",
        ]
        command += ["-kernel", folder / "vmlinuz", "-initrd", folder / "initrd.img"]
        command += ["-append", f"{_KERNEL} {options}"]
        command += ["-device", "virtio-rng-pci", "-device", "virtio-serial-pci"]
        command += ["-chardev", f"socket,id=line,path={work}/line"]
        command += ["-device", "virtserialport,chardev=line,name=check"]
        for disk in disks:
            command += ["-drive", f"file={disk},format=raw,if=virtio,cache=unsafe"]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL) as qemu:
            try:
                with listener.accept()[0] as line:
                    line.settimeout(_PATIENCE_S)
                    yield Guest(qemu, line, console)
            finally:
                qemu.kill()
