"""What installing and removing the package must do that dpkg cannot. Its scripts run this."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from ..common import pi_models
from ..common.errors import Problem
from . import boot, files, start

PROGRAM = Path("/usr/lib/trouble-pi")
APT = ("apt-get", "-y", "-o", "DPkg::Lock::Timeout=600")
_GAMES = "var/lib/trouble-pi"
_NAMES_A_BOARD = re.compile(r"(?im)^\s*(board\.)?file\s*=")
_NEW_CONFIG = """\
# trouble-pi's configuration. `trouble-pi config` prints every key.
# After a change: sudo systemctl restart trouble-pi

[board]
build = "{}"
"""


class Target:
    """The system that is changed. Each change is printed."""

    def __init__(self, root: Path, dry: bool) -> None:
        """Under any root but /, files are written but commands are only printed."""
        self.root = root
        self.dry = dry
        self.live = root == Path("/") and not dry

    def _will(self, verb: str, what: object) -> bool:
        print(f"  would {verb} {what}" if self.dry else f"  {verb} {what}", flush=True)
        return not self.dry

    def run(self, *words: str | Path, cure: str | None = None) -> None:
        """With no cure, a failure is of no consequence."""
        command = shlex.join(map(str, words))
        print(f"  run {command}" if self.live else f"  would run {command}", flush=True)
        if not self.live:
            return
        env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        env.pop("PYTHONPATH", None)
        try:
            failed = subprocess.run(words, env=env, stdin=subprocess.DEVNULL).returncode != 0
        except OSError:
            failed = True
        if failed and cure:
            raise Problem(f"`{command}` failed. {cure}, then try again.")

    def write(self, path: Path, text: str) -> None:
        data = text.encode(errors="surrogateescape")
        try:
            old = path.read_bytes()
        except (FileNotFoundError, PermissionError):  # A dry run need not be root's.
            old = None
        if old == data:
            return
        if old is not None and self._will("back up", path):
            print(f"    as {files.back_up(path)}")
        if self._will("write", path):
            files.replace(path.resolve(), data)

    def remove(self, path: Path) -> None:
        if os.path.lexists(path) and self._will("remove", path):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


def configure(target: Target, pico: bool = False) -> None:
    """Safe to do again, as `dpkg-reconfigure trouble-pi` does."""
    root = target.root
    settings = start.settings(root)
    if settings is None:
        # A computer with no config.txt is no Raspberry Pi, and has no pins.
        settings = new_settings(pico or boot.find(root) is None)
        target.write(root / start.CONFIG, settings)
    pico = pico or start.on_pico(settings)
    reboot = not pico and set_boot(target)
    if (root / _GAMES).is_dir():
        target.run("chown", "-R", "trouble-pi:trouble-pi", f"/{_GAMES}")
    print("Nothing was changed. After a real run:" if target.dry else "Next:")
    if not _NAMES_A_BOARD.search(settings):
        print("  sudo trouble-pi setup")
        return
    if reboot:
        print("  sudo reboot")
    if pico:
        print("  sudo trouble-pi flash")
    print("  sudo trouble-pi doctor")


def new_settings(pico: bool) -> str:
    return _NEW_CONFIG.format("pico" if pico else "gpio")


def set_boot(target: Target) -> bool:
    """For the GPIO build. Returns whether the board must wait for a reboot."""
    if (path := boot.find(target.root)) is None:
        return False
    name = pi_models.model(target.root) or ""
    family = pi_models.family(name)
    before = family and boot.read(path, name, family)
    target.write(path, boot.with_block(boot.text_of(path)))
    # Lines for other models make no difference to this one.
    if before != (family and boot.read(path, name, family)):
        target.write(target.root / start.REBOOT, "")
        return True
    return (target.root / start.REBOOT).exists()


def remove(target: Target) -> None:
    if boot_file := boot.find(target.root):
        target.write(boot_file, boot.without_block(boot.text_of(boot_file)))


def main(action: str, root: Path = Path("/")) -> int:
    step, cure = {
        "configure": (configure, "Put that right, then run: sudo dpkg --configure trouble-pi"),
        "remove": (remove, "Its block in config.txt is left for you to delete."),
    }[action]
    try:
        step(Target(root, dry=False))
    except OSError as error:
        print(f"trouble-pi: {error}. {cure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
