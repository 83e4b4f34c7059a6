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


class Target:
    def __init__(self, root: Path, dry: bool) -> None:
        """Under any root but /, files are written but commands are only printed."""
        self.root = root
        self.dry = dry
        self.live = root == Path("/") and not dry

    def _will(self, verb: str, what: object) -> bool:
        print(f"  {'would ' * self.dry}{verb} {what}", flush=True)
        return not self.dry

    def run(self, *words: str | Path, cure: str | None = None) -> None:
        """With no cure, a failure is of no consequence."""
        command = shlex.join(map(str, words))
        print(f"  {'would ' * (not self.live)}run {command}", flush=True)
        if not self.live:
            return
        env = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        env.pop("PYTHONPATH", None)
        try:
            failed = subprocess.run(words, env=env, stdin=subprocess.DEVNULL).returncode != 0
        except OSError:
            failed = True
        if failed and cure:
            raise Problem(f"`{command}` failed. {cure}, then run the installer again.")

    def back_up(self, path: Path) -> None:
        if self._will("back up", path):
            print(f"    as {files.back_up(path)}")

    def write(self, path: Path, text: str) -> None:
        data = text.encode(errors="surrogateescape")
        try:
            old = path.read_bytes()
        except (FileNotFoundError, PermissionError):  # A dry run need not be root's.
            old = None
        if old == data:
            return
        if old is not None:
            self.back_up(path)
        if self._will("write", path):
            files.replace(path.resolve(), data)

    def link(self, path: Path, to: Path) -> None:
        if self._will("link", f"{path} to {to}"):
            path.parent.mkdir(exist_ok=True)
            path.symlink_to(to)

    def remove(self, path: Path) -> None:
        if os.path.lexists(path) and self._will("remove", path):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink()


PROGRAM = Path("/usr/lib/trouble-pi")
_GAMES = "var/lib/trouble-pi"
_NEW_CONFIG = """\
# trouble-pi's configuration. `trouble-pi config` prints every key.
# After a change: sudo systemctl restart trouble-pi

[board]
build = "{}"
"""
# Where the first release's installer put things. Each would hide the package's own.
_OLD_PROGRAM = "opt/trouble-pi"
_OLD_UNIT = "etc/systemd/system/trouble-pi.service"
_OLD_COMMAND = "usr/local/bin/trouble-pi"
_OLD_FILES = (
    _OLD_UNIT,
    "etc/udev/rules.d/70-trouble-pi.rules",
    "etc/polkit-1/rules.d/50-trouble-pi.rules",
    "etc/sysusers.d/trouble-pi.conf",
)
_ENABLED = "etc/systemd/system/multi-user.target.wants/trouble-pi.service"


def configure(target: Target, pico: bool = False) -> None:
    """Safe to do again, as `dpkg-reconfigure trouble-pi` does."""
    root = target.root
    boot_file = boot.find(root)
    settings = start.settings(root)
    if settings is None:
        # A computer with no config.txt is no Raspberry Pi, and has no pins.
        settings = new_settings(pico or boot_file is None)
        target.write(root / start.CONFIG, settings)
    pico = pico or start.on_pico(settings)
    reboot = bool(boot_file and not pico and _set_boot(target, boot_file))
    if remove_first_release(target) and (target.dry or not (root / _OLD_PROGRAM).exists()):
        # A drop-in or a cron job may still name the program there.
        target.link(root / _OLD_PROGRAM, PROGRAM)
    if (root / _GAMES).is_dir():
        target.run("chown", "-R", "trouble-pi:trouble-pi", f"/{_GAMES}")
    steps = ["sudo reboot"] * reboot + ["sudo trouble-pi flash  (once)"] * pico
    print("Nothing was changed. After a real run:" if target.dry else "Next:")
    for step in (*steps, "sudo trouble-pi doctor", "sudo trouble-pi selftest"):
        print(f"  {step}")
    print(f"The board's address is {_address(root, settings)}")


def new_settings(pico: bool) -> str:
    return _NEW_CONFIG.format("pico" if pico else "gpio")


def _set_boot(target: Target, path: Path) -> bool:
    """Whether the board must wait for a reboot."""
    name = pi_models.model(target.root) or ""
    family = pi_models.family(name)
    before = family and boot.read(path, name, family)
    target.write(path, boot.with_block(boot.text_of(path)))
    # Lines for other models make no difference to this one.
    changed = before != (family and boot.read(path, name, family))
    if changed or not (target.root / start.SPI).exists():
        target.write(target.root / start.REBOOT, "")
        return True
    return (target.root / start.REBOOT).exists()


def remove_first_release(target: Target) -> bool:
    """Whether it was there. Its files are kept as backups, in case they were edited."""
    root = target.root
    program, command, enabled = root / _OLD_PROGRAM, root / _OLD_COMMAND, root / _ENABLED
    unit, venv = root / _OLD_UNIT, (program / "pyvenv.cfg").exists()
    # A unit that names the package's program is its owner's, from `systemctl edit --full`.
    old_unit = unit.is_file() and f"/{_OLD_PROGRAM}/" in boot.text_of(unit)
    if program.is_symlink() or not (venv or old_unit):
        return False
    target.run("systemctl", "stop", "trouble-pi")
    for path in (root / name for name in _OLD_FILES):
        # A link there is its owner's mask.
        if path.is_file() and not path.is_symlink():
            target.back_up(path)
            target.remove(path)
    for link, to in ((enabled, _OLD_UNIT), (command, f"{_OLD_PROGRAM}/bin/trouble-pi")):
        if link.is_symlink() and link.readlink() == Path("/", to):
            target.remove(link)
    target.remove(root / "var/cache/trouble-pi")
    if venv:
        target.remove(program)
    return True


def _address(root: Path, settings: str) -> str:
    named = root / "etc/hostname"
    words = re.findall(r"(?m)^[\w-]+", boot.text_of(named)) if named.exists() else []
    port = re.search(r"(?im)^\s*(?:companion\.)?port\s*=\s*\W?(\d+)", settings)
    return f"http://{words[0] if words else 'raspberrypi'}.local:{port[1] if port else 8080}/"


def remove(target: Target) -> None:
    if (target.root / _OLD_PROGRAM).is_symlink():
        target.remove(target.root / _OLD_PROGRAM)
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
