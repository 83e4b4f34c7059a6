import argparse
import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
import time
from pathlib import Path

from trouble_pi.common.errors import Problem

from .. import build, debian
from ..debian import RELEASES, Release, run
from .guest import Guest, boot

_TOOLS = ("qemu-system-aarch64", "qemu-aarch64-static", "mmdebstrap", "arch-test", "fdtput")
_MOUNT = "mount -o ro /dev/vdb /mnt; cd /mnt/trouble-pi; export DEBIAN_FRONTEND=noninteractive"
_CONFIG, _BOOT = "/etc/trouble-pi/config.toml", "/boot/firmware/config.txt"
_TOKEN = "check"
# The guest has no lights to read a pairing code from.
_PAIR = f"""
systemctl stop trouble-pi
runuser -u trouble-pi -- /usr/lib/trouble-pi/bin/python -I - <<'PYTHON'
from trouble_pi.common import workers
from trouble_pi.store.database import SYSTEM_DIR, Database
from trouble_pi.store.journal import Journal
journal = Journal(Database(SYSTEM_DIR), workers.thread("journal"))
digest = "{hashlib.sha256(_TOKEN.encode()).hexdigest()}"
journal.keep("pairings", [dict(hash=digest, device="check", since="2026-01-01T00:00:00+00:00")])
journal.close()
PYTHON
systemctl start trouble-pi"""
# Nor has it reeds, so the simulator plays into the service's store.
_PLAY = """
systemctl stop trouble-pi
printf '%s\\n' 'position red=T3 blue=T12 turn=red' 'dice 2' pop 'move T3 T5' |
    runuser -u trouble-pi -- trouble-pi sim --wiring ideal --data-dir /var/lib/trouble-pi --script -
systemctl start trouble-pi"""
_LOG = "journalctl -b -o cat -u trouble-pi"
_began = time.monotonic()


def shown(what: str, true: object, seen: object = "") -> None:
    if not true:
        raise Problem(f"it is not so that {what}.\n{seen}")
    print(f"{time.monotonic() - _began:5.0f} s  {what}", flush=True)


def show(guest: Guest, key: str) -> str:
    return guest.do(f"systemctl show --value --property={key} trouble-pi")


def curl(path: str, method: str = "GET", port: int = 8080) -> str:
    return f"curl -fsS -X {method} -H 'Authorization: Bearer {_TOKEN}' localhost:{port}/api/{path}"


def game(guest: Guest, port: int = 8080) -> object:
    """The game that the running service has in play."""
    state = json.loads(guest.until(curl("state", port=port)))
    listed = json.loads(guest.do(curl("games", port=port)))["games"]
    return state["pegs"], state["turn"], [(one["commitment"], one["pops"]) for one in listed]


def install(guest: Guest, release: Release) -> str:
    return guest.do(f"{_MOUNT}; cd dist/{release.name}; apt-get install -y ./trouble-pi_*.deb")


def first_install(guest: Guest, release: Release) -> None:
    said = install(guest, release)
    tools = guest.attempt("command -v gcc || python3 -m pip --version")
    shown("apt installs the package with no compiler, no pip and no network", tools[0], tools)
    held = "sudo reboot" in said and show(guest, "ActiveState") == "inactive"
    shown(
        "the GPIO build waits for a reboot", held and "core_freq" in guest.do(f"cat {_BOOT}"), said
    )
    other = next(name for name in RELEASES if name != release.name)
    status, said = guest.attempt(f"apt-get install -y --allow-downgrades /mnt/*/dist/{other}/*.deb")
    shown("apt refuses the other release's package", status and "python3" in said, said)
    inside = "/mnt/trouble-pi/deb/check/inside.py /usr/lib/trouble-pi/lib/*/site-packages"
    said = guest.do(f"cd $(mktemp -d); /usr/lib/trouble-pi/bin/python {inside}")
    shown(said, "load" in said)
    path = guest.do("/usr/lib/trouble-pi/bin/python -Ic 'import sys; print(*sys.path)'")
    in_order = re.search("trouble-pi/.* /usr/lib/python3/dist-packages", path)
    shown("Debian's Python packages come after the program's own", in_order, path)


def in_its_sandbox(guest: Guest) -> None:
    guest.do(f"sed -i s/gpio/pico/ {_CONFIG}; systemctl restart trouble-pi")
    state = json.loads(guest.until(curl("state")))
    shown("the Pico build is ready, and serves the companion", state["phase"] == "setup", state)
    process = f"/proc/{show(guest, 'MainPID')}"
    facts = guest.do(f"stat -c %U {process}; cat {process}/{{status,timerslack_ns,mounts}}")
    wanted = (r"\Atrouble-pi$", r"^NoNewPrivs:\s1$", r"^Seccomp:\s2$", r"^1$", r" / ext4 ro,")
    confined = all(re.search(pattern, facts, re.MULTILINE) for pattern in wanted)
    shown("it runs as its own user, in its sandbox, with 1 ns of timer slack", confined, facts)
    guest.do(_PAIR)
    found = json.loads(guest.until(curl("upkeep/doctor")))["findings"]
    failed = {one["what"].partition(".")[0] for one in found if one["verdict"] == "fail"}
    shown("doctor, in the sandbox, misses only the Pico", failed == {"No Pico is connected"}, found)


def give_the_games_a_partition(guest: Guest) -> None:
    """By the manual's own commands."""
    manual = (build.CHECKOUT / "docs/install.md").read_text().partition("## A read-only card")[2]
    steps = manual.split("```")[1].removeprefix("sh")
    guest.do(steps.replace("sudo ", "").replace("/dev/sda1", "/dev/vdc"))


def read_only_card(folder: Path, disks: list[Path]) -> None:
    overlay, warning = "overlayroot=tmpfs", "overlay file system"
    with boot(folder, disks, overlay) as guest:
        guest.do(f"touch /forgotten; sync; {_PLAY}")
        before = game(guest)
    with boot(folder, disks, overlay) as guest:
        kept = game(guest) == before and "T5" in str(before)
        log = guest.do(f"test ! -e /forgotten; {_LOG}")
        kept = kept and warning not in log
        shown("with the manual's set-up, a game outlasts the overlay and a pulled plug", kept, log)
        _keep_mounts(guest, folder / "mountinfo-kept.txt")
        guest.do("""
            systemctl stop trouble-pi; umount /var/lib/trouble-pi; rm /etc/systemd/system/*.mount
            systemctl daemon-reload; systemctl start trouble-pi""")
        shown("without it, the service warns", guest.until(f"{_LOG} | grep '{warning}'"))
        _keep_mounts(guest, folder / "mountinfo-overlay.txt")
        guest.do(f'sed -i \'s/"pico"/"gpio"/\' {_CONFIG}; systemctl restart trouble-pi')
        said = show(guest, "StatusText")
        shown("with no SPI device, the GPIO build stops waiting", "Not playing" in said, said)
        guest.do(f"sed -i s/gpio/pico/ {_CONFIG}; systemctl restart trouble-pi")
        guest.until(curl("state"))
        last = guest.ends_with(curl("upkeep/shut-down", "POST"))
        shown("the companion shuts the computer down", "Power down" in last, last)


def _keep_mounts(guest: Guest, path: Path) -> None:
    path.write_text(guest.do(f"cat /proc/{show(guest, 'MainPID')}/mountinfo") + "\n")


def upgrade(guest: Guest, release: Release) -> None:
    drop_in = "/etc/systemd/system/trouble-pi.service.d"
    guest.do(f"""
        {_MOUNT}
        printf '[companion]\\nport = 80\\n' >>{_CONFIG}
        mkdir {drop_in}; printf '[Service]\\nNice=-3\\n' >{drop_in}/override.conf
        systemctl daemon-reload; {_PLAY}""")
    before, settings = game(guest, 80), guest.do(f"cat {_CONFIG}")
    shown("a game is in progress", "T5" in str(before), before)

    def kept() -> bool:
        same = game(guest, 80) == before and guest.do(f"cat {_CONFIG}") == settings
        enabled = show(guest, "UnitFileState") == "enabled"
        return same and enabled and show(guest, "Nice") == "-3"

    pid = show(guest, "MainPID")
    said = guest.do("/mnt/trouble-pi/systemd/install")
    again = kept() and show(guest, "MainPID") != pid
    shown(
        "systemd/install upgrades it, and keeps the game, the settings and a drop-in", again, said
    )

    said = guest.do("/mnt/trouble-pi/systemd/install --uninstall")
    left = guest.attempt("ls -d /usr/lib/trouble-pi /usr/bin/trouble-pi 2>&-")[1]
    gone = not left and show(guest, "ActiveState") == "inactive"
    shown("removing it stops the service and leaves no program", gone, said + left)
    said = guest.do(f"apt-get install -y /mnt/trouble-pi/dist/{release.name}/*.deb")
    shown("installed again, it goes on with the game", kept(), said)
    said = guest.do("apt-get purge -y trouble-pi")
    units = guest.do("ls /etc/systemd/system/multi-user.target.wants")
    purged = guest.attempt("test -e /etc/trouble-pi")[0] and "trouble-pi" not in units
    games = guest.do("ls /var/lib/trouble-pi")
    shown("purging deletes the settings, and keeps the games", purged and games, said)


def _share(folder: Path) -> Path:
    """A disk with the checkout and its packages, as a user would copy them to the Pi."""
    disk = folder / "share.img"
    disk.unlink(missing_ok=True)
    names = (*build.SOURCES, "pyproject.toml", "deb", "dist")
    there = [name for name in names if "/" not in name and (build.CHECKOUT / name).exists()]
    with tempfile.TemporaryDirectory() as share:
        Path(share, "trouble-pi").mkdir()
        run("cp", "-r", *there, f"{share}/trouble-pi", cwd=build.CHECKOUT)
        run("mke2fs", "-q", "-t", "ext4", "-d", share, disk, "300M")
    return disk


def check(release: Release) -> None:
    folder = build.CACHE / f"guest-{release.name}"
    folder.mkdir(parents=True, exist_ok=True)
    card, share, stick = folder / "card.img", _share(folder), folder / "stick.img"
    if not (folder / "plain.img").exists():
        print("Making the guest's disk, once", flush=True)
        run("nice", Path(__file__).with_name("make-disks"), release.name, debian.mirror(), folder)
    run("cp", "--sparse=always", folder / "plain.img", card)
    stick.write_bytes(b"")
    os.truncate(stick, 64 << 20)
    disks = [card, share, stick]
    with boot(folder, disks) as guest:
        first_install(guest, release)
        in_its_sandbox(guest)
        give_the_games_a_partition(guest)
        guest.until(curl("state"))
        last = guest.ends_with(curl("upkeep/restart", "POST"))
        shown("the companion restarts the computer", "Restarting system" in last, last)
    read_only_card(folder, disks)
    with boot(folder, disks) as guest:
        upgrade(guest, release)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m deb.check", description="Try the package on Debian under QEMU."
    )
    parser.add_argument("--release", choices=RELEASES, default="bookworm")
    release = RELEASES[parser.parse_args().release]
    os.umask(0o022)
    try:
        if os.geteuid() != 0:
            raise Problem("making the guest's disk needs root. Run this with sudo.")
        if absent := [tool for tool in _TOOLS if not shutil.which(tool)]:
            raise Problem(f"there is no {absent[0]}. See docs/install.md for what to install.")
        for each in RELEASES.values():
            if not build.find(each):
                print(f"Built {build.build(each).name}", flush=True)
        check(release)
    except (Problem, OSError) as problem:
        print(f"deb-check: {problem}", file=sys.stderr)
        return 1
    print("All of that holds.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
