"""A Raspberry Pi's files in a scratch folder, and programs that stand in for the system's."""

import os
from pathlib import Path

import pytest

from trouble_pi.system import service

STOCK_CONFIG = """\
#dtparam=i2c_arm=on
#dtparam=spi=on
dtparam=audio=on
dtoverlay=vc4-kms-v3d

[cm4]
otg_mode=1

[pi5]
dtoverlay=nospi10
"""


@pytest.fixture
def make_pi(tmp_path):
    def make(model="Raspberry Pi 4 Model B Rev 1.5"):
        root = tmp_path / "pi"
        for name, content in {
            "proc/device-tree/model": f"{model}\0",
            "boot/firmware/config.txt": STOCK_CONFIG,
            "etc/hostname": "kitchen\n",
            "etc/passwd": "root:x:0:0::/root:/bin/sh\n",
            "etc/group": "root:x:0:\ndialout:x:20:\n",
        }.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(content)
        return root

    return make


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Makes a shell script. These are then the only programs that can be found."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def make(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return make


class Systemd:
    def __init__(self, folder: Path):
        self.state, self.status, self.log = (folder / n for n in ("state", "status", "log"))
        self.refuses = folder / "refuses"
        self.state.write_text("active\n")
        self.status.write_text(f"{service.PLAYING}\n")
        self.log.touch()
        self.script = f"""
            case $2 in
                is-active) read -r word <"{self.state}"; echo "$word"; exit;;
                show) read -r word <"{self.status}"; echo "$word"; exit;;
            esac
            [ -e "{self.refuses}" ] && echo "Access denied" >&2 && exit 1
            echo "$2" >>"{self.log}"
            case $2 in
                stop) echo inactive >"{self.state}";;
                start) echo active >"{self.state}";;
            esac"""

    @property
    def done(self):
        return self.log.read_text().split()


@pytest.fixture
def systemd(tmp_path, program, monkeypatch):
    """An installed, running service."""
    pretend = Systemd(tmp_path)
    program("systemctl", pretend.script)
    monkeypatch.setattr(service, "UNIT_PATH", Path(os.devnull))
    return pretend
