"""Install this checkout as the board's service, upgrade it, or remove it."""

import argparse
import os
import re
import sys
from pathlib import Path

from .. import pi_models
from ..errors import Problem
from . import boot
from .target import Target

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGES = ("python3-venv", "python3-dev", "gcc", "libc6-dev", "polkitd", "dbus", "avahi-daemon")
_UNIT = "etc/systemd/system/trouble-pi.service"
_FILES = {
    _UNIT: "trouble-pi.service",
    "etc/udev/rules.d/70-trouble-pi.rules": "70-trouble-pi.rules",
    "etc/polkit-1/rules.d/50-trouble-pi.rules": "polkit.rules",
    "etc/sysusers.d/trouble-pi.conf": "sysusers.conf",
}
_PROGRAM = "opt/trouble-pi"
_LINKS = {
    "usr/local/bin/trouble-pi": f"/{_PROGRAM}/bin/trouble-pi",
    "etc/systemd/system/multi-user.target.wants/trouble-pi.service": f"/{_UNIT}",
}
_WHEELS = "var/cache/trouble-pi"
_CONFIG = "etc/trouble-pi/config.toml"
_GAMES = "var/lib/trouble-pi"
_NEW_CONFIG = """\
# trouble-pi's configuration. `trouble-pi config` prints every key.
# After a change: sudo systemctl restart trouble-pi

[board]
build = "gpio"
"""
_BUILD = re.compile(r"(?im)^([ \t]*(?:board\.)?build\s*=\s*\W+)(gpio|pico)")
_ONLINE = "Check that the Pi is online with the right date and 500 MB free"


def install(target: Target, pico: bool) -> None:
    root = target.root
    name = pi_models.model(root)
    family = pi_models.family(name or "")
    if family is None:
        raise Problem(
            f"this is {f'a {name}' if name else 'not a Raspberry Pi'}, and the service is for "
            f"{pi_models.SUPPORTED}. For the simulator or a Pico here, use `pip install .`"
        )
    boot_file = boot.find(root)
    if boot_file is None:
        raise Problem("there is no /boot/firmware/config.txt. Use Raspberry Pi OS.")
    settings = _configuration(root / _CONFIG, pico)
    print(f"Installing on a {name}.\nPackages")
    _packages(target)
    print("The program")
    _program(target)
    print("The service")
    for path, source in _FILES.items():
        target.write(root / path, (CHECKOUT / "systemd" / source).read_bytes())
    target.run("systemd-sysusers", "trouble-pi.conf", cure="Read its message above")
    if settings is not None:
        target.write(root / _CONFIG, settings.encode(errors="surrogateescape"))
    for path, to in _LINKS.items():
        target.link(root / path, to)
    if (root / _GAMES).is_dir():
        target.run("chown", "-R", "trouble-pi:trouble-pi", f"/{_GAMES}")
    target.run("udevadm", "control", "--reload")
    subsystems = ("gpio", "spidev", "i2c-dev", "tty")
    target.run("udevadm", "trigger", *(f"--subsystem-match={name}" for name in subsystems))
    target.run("systemctl", "daemon-reload")
    settings = settings or boot.text_of(root / _CONFIG)
    build = _BUILD.search(settings)
    on_pico, reboot = bool(build and build[2].lower() == "pico"), False
    if not on_pico:
        print("Boot settings")
        edited = boot.with_block(boot.text_of(boot_file), family)
        reboot = target.write(boot_file, edited.encode(errors="surrogateescape"))
        reboot |= not (root / "dev/spidev0.0").exists()
    # On the wrong clock the pixels can all turn full white, so wait for the right one.
    if not reboot:
        target.run("systemctl", "restart", "--no-block", "trouble-pi")
    steps = ["sudo reboot"] * reboot + ["sudo trouble-pi flash  (once)"] * on_pico
    print("\nNothing was changed. After a real run:" if target.dry else "\nInstalled. Next:")
    for step in (*steps, "sudo trouble-pi doctor", "sudo trouble-pi selftest"):
        print(f"  {step}")
    print(f"The board's address is {_address(root, settings)}")


def _configuration(path: Path, pico: bool) -> str | None:
    """What the file must become; None if it stays as it is."""
    if path.exists() and not pico:
        return None
    settings = boot.text_of(path) if path.exists() else _NEW_CONFIG
    if pico and not _BUILD.search(settings):
        raise Problem(f'set build = "pico" under [board] in {path}, then run the installer again.')
    return _BUILD.sub(r"\1pico", settings) if pico else settings


def _packages(target: Target) -> None:
    status = target.root / "var/lib/dpkg/status"
    listed = boot.text_of(status) if status.exists() else ""
    there = re.findall(r"(?m)^Package: (\S+)\n(?:.+\n)*?Status: \w+ ok installed", listed)
    if missing := [package for package in PACKAGES if package not in there]:
        apt = ("apt-get", "-o", "DPkg::Lock::Timeout=600")
        target.run(*apt, "update", cure=_ONLINE)
        target.run(*apt, "install", "-y", "--no-install-recommends", *missing, cure=_ONLINE)


def _program(target: Target) -> None:
    """All that can well go wrong is done before a working board is touched."""
    venv, wheels = (sys.executable, "-m", "venv"), f"/{_WHEELS}"
    pip = (f"/{_PROGRAM}/bin/python", "-m", "pip", "--no-cache-dir", "--disable-pip-version-check")
    target.remove(target.root / _WHEELS)
    target.run(*venv, f"/{_PROGRAM}", cure="Free some space")
    # Without --use-pep517, Bookworm's pip cannot build RPi.GPIO or rpi-ws281x in a new venv.
    build = ("wheel", "--prefer-binary", "--use-pep517", "-w", wheels, f"{CHECKOUT}[pi]")
    target.run(*pip, *build, cure=f"{_ONLINE}, and that its system is the 64-bit one")
    if (target.root / _UNIT).exists():
        target.run("systemctl", "stop", "trouble-pi")
    target.run(*venv, "--clear", f"/{_PROGRAM}", cure="Free some space")
    offline = ("install", "--quiet", "--no-index", "--find-links", wheels, "trouble-pi[pi]")
    target.run(*pip, *offline, cure="Free some space")
    target.remove(target.root / _WHEELS)


def _address(root: Path, settings: str) -> str:
    named = root / "etc/hostname"
    words = re.findall(r"(?m)^[\w-]+", boot.text_of(named)) if named.exists() else []
    port = re.search(r"(?im)^\s*(?:companion\.)?port\s*=\s*\W?(\d+)", settings)
    return f"http://{words[0] if words else 'raspberrypi'}.local:{port[1] if port else 8080}/"


def uninstall(target: Target) -> None:
    root = target.root
    print("Removing the service and the program")
    if (root / _UNIT).exists():
        target.run("systemctl", "stop", "trouble-pi")
    for path in (*_LINKS, *_FILES, _PROGRAM, _WHEELS):
        target.remove(root / path)
    if boot_file := boot.find(root):
        edited = boot.without_block(boot.text_of(boot_file))
        target.write(boot_file, edited.encode(errors="surrogateescape"))
    target.run("systemctl", "daemon-reload")
    target.run("udevadm", "control", "--reload")
    print(
        f"\n{'Nothing was changed' if target.dry else 'Removed'}. The games and the configuration "
        "are kept. To delete those too:\n"
        f"  sudo rm -r /{_GAMES} /{Path(_CONFIG).parent} && sudo userdel trouble-pi"
    )


def main() -> int:
    parser = argparse.ArgumentParser(prog="systemd/install", description=__doc__)
    choice = parser.add_mutually_exclusive_group().add_argument
    choice("--pico", action="store_true", help="the board is the Pico build")
    choice("--uninstall", action="store_true", help="remove all but the games and configuration")
    add = parser.add_argument
    add("--dry-run", action="store_true", help="print the changes, and make none")
    add("--root", default="/", metavar="DIR", help="write the files under DIR, and run no command")
    args = parser.parse_args()
    target = Target(Path(args.root).resolve(), args.dry_run)
    os.umask(0o022)
    try:
        # An unset shell variable must not turn a trial into the real thing.
        if not args.root or not target.root.is_dir():
            raise Problem(f"--root {args.root!r} is not a folder.")
        if target.live and os.geteuid() != 0:
            raise Problem("this needs root. Run it with sudo, or try --dry-run first.")
        if args.uninstall:
            uninstall(target)
        else:
            install(target, args.pico)
    except Problem as problem:
        print(f"install: {problem}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"install: {error}. Put that right, then run the installer again.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("\ninstall: interrupted. It is safe to run it again.", file=sys.stderr)
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
