"""A real MicroPython interpreter behind a pseudo-terminal, standing in for a Pico."""

import os
import select
import shutil
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from tests.tables import CLASSIC
from tests.tools import missing
from trouble_pi.common.workers import Inline
from trouble_pi.devices.pico import firmware, settings
from trouble_pi.devices.pico.driver import PicoDriver
from trouble_pi.devices.pico.ports import SerialPorts

_HERE = Path(__file__).parent
_FAKES = _HERE / "micropython"


def tool(name):
    if sys.platform == "win32":
        pytest.skip("Windows has no pseudo-terminals")
    folders = [_HERE.parents[1] / ".venv-micropython" / "bin", Path(sys.executable).parent]
    found = shutil.which(name, path=os.pathsep.join(map(str, [*folders, *os.get_exec_path()])))
    return found or missing(f"{name} is not installed: bash .ci/pico")


def raw_pty():
    import tty

    master, slave = os.openpty()
    tty.setraw(slave)
    return master, slave


def environment(plan=CLASSIC.hardware.pico, **more):
    others = (settings.DOME_PIN, settings.PIXEL_PIN, settings.BUZZER_PIN)
    pins = ";".join(" ".join(map(str, some)) for some in (plan.row_pins, plan.column_pins, others))
    return {"MICROPYPATH": str(_FAKES), "PINS": pins, **more}


def write_firmware(folder, config):
    (folder / "trouble").mkdir()
    for name, text in firmware.files(config.hardware, config.ring, config.look.current_ma).items():
        (folder / name).write_text(text)


class LockstepRig:
    """A simulator's rig. The interpreter's clock follows the virtual one, through two pipes."""

    def __init__(self, folder, electronics, config):
        self._electronics, self._config = electronics, config
        program = tool("micropython")
        write_firmware(folder, config)
        master, self.slave = raw_pty()
        (their_orders, self._orders), (answers, their_answers) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            [program, "-X", "heapsize=128k", "main.py"],
            cwd=folder,
            stdin=master,
            stdout=master,
            env=environment(config.hardware.pico, CHANNELS=f"{their_orders} {their_answers}"),
            pass_fds=(their_orders, their_answers),
        )
        for theirs in (master, their_orders, their_answers):
            os.close(theirs)
        self._answers = os.fdopen(answers)
        self._hear()

    def power_on(self):
        hardware = replace(self._config.hardware, port=os.ttyname(self.slave))
        return PicoDriver(hardware, self._config.look.current_ma, SerialPorts(), Inline()).devices

    def run(self, now):
        seen = self._electronics
        os.write(self._orders, b"%15d%d%040x" % (now, seen.dome_closed, seen.closed))
        self._hear()
        return inf

    def _hear(self):
        assert select.select([self._answers], [], [], 60)[0], "the firmware hangs"
        answer = self._answers.readline()
        assert answer, "the firmware has stopped"
        tone, _, pixels = answer.partition(" ")
        self._electronics.tone = int(tone)
        if wire := bytes.fromhex(pixels):
            self._electronics.chain.receive(wire)

    def power_off(self):
        self.process.kill()
        self.process.wait()
        self._answers.close()
        os.close(self._orders)
        os.close(self.slave)


class DesktopPico:
    """In real time, with the prompt, Ctrl-C and resets that mpremote needs."""

    def __init__(self, folder, platform="rp2", machine="Pico with RP2040", release="1.29.0"):
        self._command = [tool("micropython"), "-i", str(_FAKES / "boot.py")]
        self._folder = folder
        self._identity = {"PLATFORM": platform, "MACHINE": machine, "RELEASE": release}
        self.port = f"{folder}-port"
        self.boots = 0
        self._going = True
        self._plugged_in = threading.Event()
        self._thread = threading.Thread(target=self._keep_booting)
        self._thread.start()
        self._plugged_in.wait(60)

    def close(self):
        self._going = False
        self._thread.join()

    def _keep_booting(self):
        """A reset takes the port away, as it does on USB."""
        while self._going:
            self.boots += 1
            (self._host, host_end), (ours, theirs) = raw_pty(), raw_pty()
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
            env = environment(**self._identity)
            with subprocess.Popen(self._command, cwd=self._folder, env=env, **streams) as process:
                try:
                    Path(self.port).symlink_to(os.ttyname(host_end))
                    self._plugged_in.set()
                    self._relay(process, ours)
                finally:
                    process.kill()
            Path(self.port).unlink()
            for end in (self._host, host_end, ours, theirs):
                os.close(end)

    def _relay(self, process, pico):
        prompting = False
        while self._going and process.poll() is None:
            ready = select.select([self._host, pico], [], [], 0.02)[0]
            if pico in ready:
                said = os.read(pico, 4096)
                prompting |= b">>>" in said
                os.write(self._host, said)
            if self._host in ready:
                typed = os.read(self._host, 4096)
                if b"\x03" in typed and not prompting:
                    process.send_signal(signal.SIGINT)
                    # The desktop prompt discards whatever was typed before it appeared.
                    while process.poll() is None and not prompting:
                        if select.select([pico], [], [], 0.02)[0]:
                            prompting = b">>>" in os.read(pico, 4096)
                os.write(pico, typed)
