"""Debian's own packages for another release or processor, unpacked in a folder without root."""

import getpass
import os
import shutil
import subprocess
from pathlib import Path
from typing import Any, NamedTuple

from trouble_pi.common.errors import Problem


class Release(NamedTuple):
    name: str
    number: int
    python: str
    glibc: str


RELEASES = {
    release.name: release
    for release in (Release("bookworm", 12, "3.11", "2.36"), Release("trixie", 13, "3.13", "2.41"))
}
_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"


def run(*words: str | Path, **how: Any) -> str:
    """What the command printed. Its complaints go straight to the terminal."""
    try:
        done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False, **how)
    except FileNotFoundError:
        raise Problem(f"there is no {words[0]}. See docs/install.md for what to install.") from None
    if done.returncode:
        command = " ".join(map(str, words))
        raise Problem(f"{done.stdout}`{command}` failed. Put right what it says, and try again.")
    return str(done.stdout)


def mirror() -> str:
    """Where this computer gets Debian from."""
    if given := os.environ.get("MIRROR"):
        return given
    found = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not found:
        raise Problem("apt knows no Debian mirror. Run `sudo apt update`, or set MIRROR to one.")
    return found[0]


def unpack(release: Release, architecture: str, packages: list[str], folder: Path) -> Path:
    """The root of these packages and all that they need. A folder made earlier is used again."""
    root, apt, listed = folder / "root", folder / "apt", folder / "packages"
    if listed.exists() and listed.read_text().split() == packages:
        return root
    shutil.rmtree(folder, ignore_errors=True)
    for part in ("lists/partial", "archives/partial", "none"):
        (apt / part).mkdir(parents=True)
    (apt / "status").touch()
    source = f"deb [signed-by={_KEYRING}] {mirror()} {release.name} main\n"
    (apt / "sources.list").write_text(source)
    options = {
        "APT::Architecture": architecture,
        "APT::Architectures": architecture,
        "APT::Sandbox::User": getpass.getuser(),
        "Acquire::Languages": "none",
        "Acquire::GzipIndexes": "false",
        "Debug::NoLocking": 1,
        "Dir::Cache": apt,
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": apt / "none",
        "Dir::State": apt,
        "Dir::State::status": apt / "status",
    }
    apt_get = ["apt-get", "-qq", *(f"-o{key}={value}" for key, value in options.items())]
    run(*apt_get, "update", "--error-on=any")
    run(*apt_get, "install", "--download-only", "--no-install-recommends", *packages)
    (root / "usr/lib").mkdir(parents=True)
    for package in apt.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", package, root)
    if not (root / "lib").exists():
        (root / "lib").symlink_to("usr/lib")
    for link in [path for path in root.rglob("*") if path.is_symlink()]:
        if (to := link.readlink()).is_absolute():
            link.unlink()
            link.symlink_to(os.path.relpath(root / to.relative_to("/"), link.parent))
    shutil.rmtree(apt)
    listed.write_text(" ".join(packages))
    return root


def python(release: Release, root: Path) -> list[str | Path]:
    """The command for a root's own Python, on a computer with the same processor."""
    libraries = [path for lib in ("lib", "usr/lib") for path in root.glob(f"{lib}/*-linux-gnu")]
    loader = next(path for folder in libraries for path in folder.glob("ld-linux*"))
    path = ":".join(map(str, libraries))
    return [loader, "--library-path", path, root / f"usr/bin/python{release.python}"]
