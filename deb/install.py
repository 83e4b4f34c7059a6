"""Install this checkout as the board's service, upgrade it, or remove it, all through apt."""

import argparse
import os
import re
import sys
from pathlib import Path

from trouble_pi.common import pi_models
from trouble_pi.common.errors import Problem
from trouble_pi.system import boot, package, start
from trouble_pi.system.package import APT, PROGRAM, Target

from . import build
from .debian import RELEASES, Release

_TOOLS = ("python3-venv", "gcc", "libc6-dev")
_WORK = "var/cache/trouble-pi-build"
_ONLINE = "Check that the Pi is online with the right date and 1 GB free"


def install(target: Target, pico: bool) -> None:
    root = target.root
    name = pi_models.model(root)
    if pi_models.family(name or "") is None:
        raise Problem(
            f"this is {f'a {name}' if name else 'not a Raspberry Pi'}, and the service is for "
            f"{pi_models.SUPPORTED}. For the simulator or a Pico here, use `pip install .`"
        )
    if boot.find(root) is None:
        raise Problem("there is no /boot/firmware/config.txt. Use Raspberry Pi OS.")
    settings = _for_pico(root) if pico else None
    release = _release(root)
    print(f"Installing on a {name}.")
    built = build.find(release, build.OUT)
    # With a package at hand, a Pi that already has what it depends on need not be online.
    target.run(*APT, "update", cure=None if built else _ONLINE)
    try:
        built = built or _build(target, release)
        if settings:
            target.write(root / start.CONFIG, settings)
        # A Pi's clock can be wrong, and so a new build can seem older than the installed one.
        again = ("--reinstall", "--allow-downgrades")
        target.run(*APT, "install", *again, built, cure="Put right what it says")
    finally:
        target.remove(root / _WORK)
    if not target.live:
        # What dpkg would now do, but for the program itself.
        for path, source in build.SYSTEM_FILES.items():
            target.write(root / path, (build.CHECKOUT / "systemd" / source).read_text())
        package.configure(target, pico)


def _for_pico(root: Path) -> str:
    settings = start.settings(root)
    if settings is None:
        return package.new_settings(pico=True)
    if not start.BUILD.search(settings):
        path = root / start.CONFIG
        raise Problem(f'set build = "pico" under [board] in {path}, then run the installer again.')
    return start.BUILD.sub(r"\1pico", settings)


def _release(root: Path) -> Release:
    """A scratch root need not say what it is, and then counts as the newest."""
    described = root / "etc/os-release"
    if not described.exists():
        return max(RELEASES.values(), key=lambda release: release.number)
    named = re.search(r"(?m)^VERSION_CODENAME=\W?(\w+)", boot.text_of(described))
    narrow = (root / "usr/lib/arm-linux-gnueabihf").is_dir()
    wide = (root / "usr/lib/aarch64-linux-gnu").is_dir()
    if not named or named[1] not in RELEASES or (narrow and not wide):
        raise Problem("the package is for 64-bit Raspberry Pi OS, Bookworm or Trixie. Use one.")
    return RELEASES[named[1]]


def _build(target: Target, release: Release) -> Path:
    """Outside the checkout, so that root leaves no files there. The board plays on meanwhile."""
    work = Path("/", _WORK)
    target.run(*APT, "install", "--no-install-recommends", *_TOOLS, cure=_ONLINE)
    # Trixie keeps /tmp in memory, of which a Zero 2 W has little.
    python = ("env", "-C", build.CHECKOUT, "TMPDIR=/var/tmp", sys.executable, "-B")
    where = ("--release", release.name, "--out", work, "--cache", work)
    target.run(*python, "-m", "deb.build", *where, cure=_ONLINE)
    return max((work / release.name).glob("*.deb"), default=work / release.name / "trouble-pi.deb")


def _go_on_to_setup() -> None:
    print("\nGoing on with that now.", flush=True)
    os.environ.pop("PYTHONPATH", None)
    os.execv(PROGRAM / "bin/trouble-pi", ["trouble-pi", "setup"])


def uninstall(target: Target) -> None:
    root = target.root
    packaged = (root / "var/lib/dpkg/info/trouble-pi.list").exists()
    if packaged or not target.live:
        target.run(*APT, "remove", "trouble-pi", cure="Put right what it says")
    if not target.live:
        for path in build.SYSTEM_FILES:
            target.remove(root / path)
    package.remove(target)
    print(
        f"\n{'Nothing was changed' if target.dry else 'Removed'}. The games and the configuration "
        "are kept. To delete those too:\n"
        "  sudo rm -r /var/lib/trouble-pi /etc/trouble-pi && sudo userdel trouble-pi"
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
            first = start.settings(target.root) is None
            install(target, args.pico)
            if first and target.live and sys.stdin.isatty():
                _go_on_to_setup()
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
