import argparse
import hashlib
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from trouble_pi.common.errors import Problem

from .. import build, debian
from ..debian import RELEASES, Release, run
from . import guide, wifi
from .guest import Guest, boot, shown

_TOOLS = ("qemu-system-aarch64", "qemu-aarch64-static", "mmdebstrap", "arch-test", "fdtput")
_RELEASED = "96375e4"
_WITH_COMITUP = ("trixie",)
_MOUNT = "mount -o ro /dev/vdb /mnt; export DEBIAN_FRONTEND=noninteractive"
_INSTALLER = "sh /tmp/trouble-pi/systemd/install"
_CONFIG, _BOOT = "/etc/trouble-pi/config.toml", "/boot/firmware/config.txt"
_TOKEN = "check"
# The guest has no lights to read a pairing code from.
_PAIR = f"""
systemctl stop trouble-pi
runuser -u trouble-pi -- /usr/lib/trouble-pi/bin/python -I - <<'PYTHON'
from trouble_pi.store.database import SYSTEM_DIR, Database
from trouble_pi.store.journal import Journal
from concurrent.futures import ThreadPoolExecutor
journal = Journal(Database(SYSTEM_DIR), ThreadPoolExecutor(1))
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


def show(guest: Guest, key: str) -> str:
    return guest.do(f"systemctl show --value --property={key} trouble-pi")


def curl(path: str, method: str = "GET", port: int = 8080) -> str:
    return f"curl -fsS -X {method} -H 'Authorization: Bearer {_TOKEN}' localhost:{port}/api/{path}"


def game(guest: Guest, port: int = 8080) -> object:
    """The game that the running service has in play."""
    state = json.loads(guest.until(curl("state", port=port)))
    listed = json.loads(guest.do(curl("games", port=port)))["games"]
    return state["pegs"], state["turn"], [(one["commitment"], one["pops"]) for one in listed]


def install(guest: Guest, *answers: str) -> str:
    """By the guide's commands, at a terminal. With no network, the package must be at hand."""
    unpack, install = guide.commands("3. Install it")[3:]
    commands = f"{unpack} && cp -r /mnt/dist /tmp/trouble-pi && {install}"
    return guest.attempt(f"""
        cp /mnt/trouble-pi.tar /home/me; printf '%s\\n' {" ".join(answers)} |
        runuser -l me -c "script -qc '{commands}' /dev/null" """)[1]


def first_install(guest: Guest, release: Release) -> str:
    """Returns what was said."""
    wifi.as_imager_leaves_it(guest)
    # As card 1 it is not the default, like a USB speaker beside HDMI.
    guest.do(f"""
        {_MOUNT}; echo options snd-aloop index=1 >/etc/modprobe.d/speaker.conf
        echo snd-aloop >>/etc/modules; modprobe snd-aloop""")
    comitup = ["yes"] if release.name in _WITH_COMITUP else []
    said = install(guest, "tiles", "gpio", "en", *comitup, "Loopback", "yes")
    no_tools = guest.attempt("command -v gcc || python3 -m pip --version")[0]
    shown(
        "the guide installs it with no compiler, and setup begins",
        no_tools and "Step 1" in said,
        said,
    )
    held = "Stopped at the computer" in said and show(guest, "ActiveState") == "inactive"
    shown(
        "the GPIO build waits for a reboot", held and "core_freq" in guest.do(f"cat {_BOOT}"), said
    )
    return said


def the_package(guest: Guest, release: Release) -> None:
    other = next(name for name in RELEASES if name != release.name)
    status, said = guest.attempt(f"apt-get install -y --allow-downgrades /mnt/dist/{other}/*.deb")
    shown("apt refuses the other release's package", status and "python3" in said, said)
    inside = "/tmp/trouble-pi/deb/check/inside.py /usr/lib/trouble-pi/lib/*/site-packages"
    said = guest.do(f"cd $(mktemp -d); /usr/lib/trouble-pi/bin/python {inside}")
    shown(said, "load" in said)
    path = guest.do("/usr/lib/trouble-pi/bin/python -Ic 'import sys; print(*sys.path)'")
    in_order = re.search("trouble-pi/.* /usr/lib/python3/dist-packages", path)
    shown("Debian's Python packages come after the program's own", in_order, path)


def after_the_reboot(guest: Guest) -> None:
    said = guest.attempt("echo yes | trouble-pi setup")[1]
    resumed = "Step 4" in said and "Step 3" not in said and "spidev0.0 is missing" in said
    running = show(guest, "ActiveState") == "active"
    shown(
        "setup goes on, misses the pins, and leaves the service running", resumed and running, said
    )
    guest.until(f"{_LOG} | grep 'Not playing'")
    guest.do("sleep 40")


def after_a_pulled_plug(guest: Guest) -> None:
    log = guest.attempt("journalctl -b -1 -o cat -u trouble-pi")[1]
    shown("the journal has why the boot before could not play", "Not playing" in log, log)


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
    speaking = guest.attempt("""
        systemctl restart trouble-pi; cd /proc/asound/Loopback
        timeout 60 sh -c 'until grep RUNNING pcm0p/*/status; do sleep .2; done' """)
    shown("it speaks through the speaker that setup chose", not speaking[0], speaking)


def give_the_games_a_partition(guest: Guest) -> None:
    """By the manual's own commands."""
    steps = "\n".join(guide.commands("A read-only card"))
    guest.do(steps.replace("/dev/sda1", "/dev/vdc"))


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
        {_MOUNT}; apt-get install -y /mnt/released/*.deb
        sed -i s/gpio/pico/ {_CONFIG}; printf '# Ours\\n[companion]\\nport = 80\\n' >>{_CONFIG}
        mkdir {drop_in}; printf '[Service]\\nNice=-3\\n' >{drop_in}/override.conf
        systemctl daemon-reload; {_PLAY}; {_PAIR}""")
    before, typed, pid = game(guest, 80), guest.do(f"cat {_CONFIG}"), show(guest, "MainPID")
    shown(f"a game is in progress on {_RELEASED}", "T5" in str(before), before)
    said = install(guest)
    shown("upgraded by the guide, it asks which board it is", "Not playing" in said, said)
    again = guest.do(f"cat {_CONFIG}") == typed and show(guest, "MainPID") != pid
    shown("the upgrade restarted the service, and left its settings alone", again, said)
    said = guest.attempt("printf '%s\\n' classic '' '' '' | trouble-pi setup")[1]
    settings = guest.do(f"cat {_CONFIG}")

    def kept() -> bool:
        same = game(guest, 80) == before and guest.do(f"cat {_CONFIG}") == settings
        enabled = show(guest, "UnitFileState") == "enabled"
        return same and enabled and "# Ours" in settings and show(guest, "Nice") == "-3"

    shown("after setup it has the game, the pairing, the settings and a drop-in", kept(), said)
    said = guest.do(f"{_INSTALLER} --uninstall")
    left = guest.attempt("ls -d /usr/lib/trouble-pi /usr/bin/trouble-pi 2>&-")[1]
    gone = not left and show(guest, "ActiveState") == "inactive"
    shown("removing it stops the service and leaves no program", gone, said + left)
    said = guest.do(f"apt-get install -y /mnt/dist/{release.name}/*.deb")
    shown("installed again, it goes on with the game", kept(), said)
    said = guest.do("apt-get purge -y trouble-pi")
    units = guest.do("ls /etc/systemd/system/multi-user.target.wants")
    purged = guest.attempt("test -e /etc/trouble-pi")[0] and "trouble-pi" not in units
    games = guest.do("ls /var/lib/trouble-pi")
    shown("purging deletes the settings, and keeps the games", purged and games, said)


def _released(release: Release) -> Path:
    """The folder with its package."""
    checkout = build.CACHE / _RELEASED
    if not any(checkout.glob(f"dist/{release.name}/*.deb")):
        checkout.mkdir(exist_ok=True)
        run("sh", "-c", f'git archive {_RELEASED} | tar -xC "$0"', checkout, cwd=build.CHECKOUT)
        run(sys.executable, "-m", "deb.build", "--release", release.name, cwd=checkout)
    return checkout / "dist" / release.name


def _share(release: Release, disk: Path) -> Path:
    """A disk with what a maker would copy to the Pi, and the packages."""
    disk.unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as share:
        guide.foreign_archive(Path(share))
        shutil.copytree(build.OUT, Path(share, "dist"))
        shutil.copytree(_released(release), Path(share, "released"))
        run("mke2fs", "-q", "-t", "ext4", "-d", share, disk, "300M")
    return disk


def check(release: Release) -> None:
    folder = build.CACHE / f"guest-{release.name}"
    folder.mkdir(parents=True, exist_ok=True)
    card, stick = folder / "card.img", folder / "stick.img"
    if not (folder / "plain.img").exists():
        print("Making the guest's disk, once", flush=True)
        run("nice", Path(__file__).with_name("make-disks"), release.name, debian.mirror(), folder)
    stick.write_bytes(b"")
    os.truncate(stick, 64 << 20)
    disks = [card, _share(release, folder / "share.img"), stick]
    run("cp", "--sparse=always", folder / "plain.img", card)
    with boot(folder, disks) as guest:
        said = first_install(guest, release)
        password = wifi.with_comitup(guest, said) if release.name in _WITH_COMITUP else None
        the_package(guest, release)
        guest.ends_with("reboot")
    with boot(folder, disks) as guest:
        after_the_reboot(guest)
    with boot(folder, disks) as guest:
        after_a_pulled_plug(guest)
        in_its_sandbox(guest)
        if password:
            wifi.in_another_house(guest, password)
        give_the_games_a_partition(guest)
        guest.until(curl("state"))
        last = guest.ends_with(curl("upkeep/restart", "POST"))
        shown("the companion restarts the computer", "Restarting system" in last, last)
    read_only_card(folder, disks)
    run("cp", "--sparse=always", folder / "plain.img", card)
    with boot(folder, disks) as guest:
        upgrade(guest, release)


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m deb.check", description="Try the package on Debian under QEMU."
    )
    parser.add_argument("--release", choices=RELEASES, default="trixie")
    release = RELEASES[parser.parse_args().release]
    os.umask(0o022)
    try:
        if os.geteuid() != 0:
            raise Problem("making the guest's disk needs root. Run this with sudo.")
        if absent := [tool for tool in _TOOLS if not shutil.which(tool)]:
            raise Problem(f"there is no {absent[0]}. See docs/checked.md for what to install.")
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
