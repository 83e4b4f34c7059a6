"""A Wi-Fi network of the Pi's own, from which a phone can give it another. comitup runs it."""

import re
import secrets
from pathlib import Path

from . import boot, files
from .package import APT, Target

SETTINGS = "etc/comitup.conf"
_PORT = 80
# With a shorter password than this, comitup leaves the network open.
_PASSWORD = re.compile(r"(?m)^ap_password *[:=] *(\S.{6,61}\S) *$")
# With two radios, appliance mode would keep the network up, as a way into the home's.
_USUAL = {"ap_name": "trouble-<nnn>", "enable_appliance_mode": "false"}
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def why_not(root: Path, companion_port: int) -> str | None:
    if not any(root.glob("sys/class/net/*/phy80211")):
        return "this computer has no Wi-Fi"
    if "bookworm" in boot.text_of(root / "etc/os-release"):
        # Its python3-networkmanager does not know the loopback device.
        return "Bookworm's comitup cannot start. Trixie's can"
    if companion_port == _PORT:
        return f"comitup needs port {_PORT}, which the companion has"
    return None


def _protect(path: Path, settings: str) -> str:
    password = "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(3))
    lines = [line for line in settings.splitlines() if not line.startswith("ap_password")]
    for key, value in (_USUAL | {"ap_password": password}).items():
        if not any(line.startswith(key) for line in lines):
            lines.append(f"{key}: {value}")
    files.replace(path, "\n".join([*lines, ""]).encode(errors="surrogateescape"))
    path.chmod(0o600)
    return password


def install(target: Target) -> str:
    """Returns the password. That is set first, since comitup starts as soon as it is installed."""
    path = target.root / SETTINGS
    settings = boot.text_of(path) if path.exists() else ""
    known = _PASSWORD.search(settings)
    password = known[1] if known else _protect(path, settings)
    if not (target.root / "usr/sbin/comitup").exists():
        how = ("-qq", "-o", "Dpkg::Options::=--force-confold", "--no-install-recommends")
        target.run(*APT, "-qq", "update")
        target.run(*APT, "install", *how, "comitup", cure="Check that the Pi is online")
    verb = "start" if known else "restart"
    target.run("systemctl", verb, "comitup", cure="Read `journalctl -u comitup`")
    return password
