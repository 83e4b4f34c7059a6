"""Build the arm64 package for each release of Raspberry Pi OS."""

import argparse
import gzip
import hashlib
import os
import re
import shutil
import sys
import tempfile
import time
from email.utils import formatdate
from pathlib import Path
from string import Template

from trouble_pi import __version__
from trouble_pi.common.errors import Problem
from trouble_pi.system.package import PROGRAM

from . import debian, libraries
from .debian import RELEASES, Release, run

CHECKOUT = Path(__file__).resolve().parents[1]
CACHE, OUT = CHECKOUT / "build/deb", CHECKOUT / "dist"
SYSTEM_FILES = {
    "usr/lib/systemd/system/trouble-pi.service": "trouble-pi.service",
    "usr/lib/udev/rules.d/70-trouble-pi.rules": "70-trouble-pi.rules",
    "usr/lib/sysusers.d/trouble-pi.conf": "sysusers.conf",
    "usr/share/polkit-1/rules.d/50-trouble-pi.rules": "polkit.rules",
    "usr/lib/systemd/journald.conf.d/75-trouble-pi.conf": "journald.conf",
}
SOURCES = ("trouble_pi", "firmware", "systemd", "examples", "deb/package")
# macOS puts a ._NAME beside each file in an archive.
_NOT_HIDDEN = "[!.]*"
_MAINTAINER = "The trouble-pi developers <trouble-pi@example.invalid>"


def fingerprint(checkout: Path = CHECKOUT) -> str:
    """Of what goes into a package, and of the code that puts it there."""
    paths = [path for folder in SOURCES for path in (checkout / folder).rglob(_NOT_HIDDEN)]
    paths += [*checkout.glob(f"deb/{_NOT_HIDDEN}.py"), *checkout.glob("pyproject.toml")]
    digest = hashlib.sha256()
    for path in sorted(paths):
        if path.is_file() and path.suffix != ".pyc":
            content = path.read_bytes().replace(b"\r\n", b"\n")
            digest.update(bytes(path.relative_to(checkout)) + b"\0" + content)
    return digest.hexdigest()[:8]


def find(release: Release, out: Path = OUT) -> Path | None:
    """A package that was built from the checkout as it is now."""
    return max((out / release.name).glob(f"trouble-pi_*.{fingerprint()}~*.deb"), default=None)


def arm64_root(release: Release, cache: Path) -> Path:
    python = f"python{release.python}"
    packages = [python, f"lib{python}-dev", "libc6-dev", "libstdc++6"]
    return debian.unpack(release, "arm64", packages, cache / f"{release.name}-arm64")


def _python(release: Release, cache: Path) -> list[str | Path]:
    """Byte code is the same on every processor, but only its own version of Python writes it."""
    if release.python == "{}.{}".format(*sys.version_info):
        return [sys.executable]
    ours = run("dpkg", "--print-architecture").strip()
    if ours == "arm64":
        return debian.python(release, arm64_root(release, cache))
    folder = cache / f"{release.name}-{ours}"
    return debian.python(release, debian.unpack(release, ours, [f"python{release.python}"], folder))


def _write(path: Path, data: str | bytes, mode: int = 0o644) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    path.chmod(mode)


def _program(release: Release, tree: Path, cache: Path, now: int) -> str:
    """A virtual environment, so that the programs which it starts find its libraries too.

    Returns the libraries' licences.
    """
    inside = PROGRAM / f"lib/python{release.python}/site-packages"
    program, site = tree / PROGRAM.relative_to("/"), tree / inside.relative_to("/")
    libraries.install(CHECKOUT, release, arm64_root(release, cache), site, cache)
    for path in site.rglob("*"):
        path.chmod(0o755 if path.is_dir() else 0o644)
        # Byte code holds its source's time, and dpkg-deb changes any time later than this.
        os.utime(path, (now, now))
    compile_all = ("-m", "compileall", "-q", "--invalidation-mode=timestamp", "-d", inside, site)
    run(*_python(release, cache), "-I", *compile_all)
    _write(program / "pyvenv.cfg", "home = /usr/bin\ninclude-system-site-packages = true\n")
    _write(program / "bin/trouble-pi", (CHECKOUT / "deb/package/trouble-pi").read_text(), 0o755)
    (program / "bin/python").symlink_to(f"../../../bin/python{release.python}")
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/trouble-pi").symlink_to("../lib/trouble-pi/bin/trouble-pi")
    return libraries.licences(site, inside)


def _documents(tree: Path, licences: str, version: str, now: int) -> None:
    folder = tree / "usr/share/doc/trouble-pi"
    ours = (CHECKOUT / "LICENSE").read_text()
    others = "The package holds these, unchanged. Their sources are in the Python Package Index."
    _write(folder / "copyright", f"{ours}\n{others}\n\n{licences}")
    for path in (CHECKOUT / "examples").rglob(_NOT_HIDDEN):
        if path.is_file() and path.suffix != ".pyc":
            _write(folder / path.relative_to(CHECKOUT), path.read_text())
    change = f"trouble-pi ({version}) unstable; urgency=medium\n\n  * Built from a checkout.\n\n"
    change += f" -- {_MAINTAINER}  {formatdate(now, localtime=True)}\n"
    _write(folder / "changelog.gz", gzip.compress(change.encode(), mtime=0))


def _control(release: Release, tree: Path, version: str) -> None:
    files = sorted(path for path in tree.rglob("*") if path.is_file() and not path.is_symlink())
    sums = (f"{hashlib.md5(p.read_bytes()).hexdigest()}  {p.relative_to(tree)}\n" for p in files)
    _write(tree / "DEBIAN/md5sums", "".join(sums))
    control = Template((CHECKOUT / "deb/package/control").read_text()).substitute(
        release._asdict(),
        title=release.name.title(),
        version=version,
        maintainer=_MAINTAINER,
        next_python=f"3.{int(release.python[2:]) + 1}",
        size=sum(path.stat().st_size // 1024 + 1 for path in files),
    )
    _write(tree / "DEBIAN/control", control)
    for script in ("postinst", "prerm", "postrm"):
        _write(tree / "DEBIAN" / script, (CHECKOUT / "deb/package" / script).read_text(), 0o755)


def build(release: Release, out: Path = OUT, cache: Path = CACHE) -> Path:
    if not shutil.which(libraries.COMPILER):
        raise Problem("there is no compiler for arm64. See docs/install.md for what to install.")
    if re.search(r"\s", str(cache)):
        raise Problem(f"a compiler's options cannot hold the space in {cache}. Give --cache.")
    now = int(time.time())
    # Each build is newer than the last, so apt always takes it as an upgrade.
    stamp = time.strftime("%Y%m%d.%H%M%S", time.gmtime(now))
    version = f"{__version__}+{stamp}.{fingerprint()}~deb{release.number}"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as work:
        tree, made = Path(work, "tree"), Path(work, f"trouble-pi_{version}_arm64.deb")
        _documents(tree, _program(release, tree, cache, now), version, now)
        for path, source in SYSTEM_FILES.items():
            _write(tree / path, (CHECKOUT / "systemd" / source).read_text())
        _control(release, tree, version)
        # A higher level needs more memory than a Zero 2 W has to spare.
        pack = ("dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build", tree, made)
        run(*pack, env=os.environ | {"SOURCE_DATE_EPOCH": str(now)})
        # One package to a folder, so that trouble-pi_*.deb means just one.
        folder = out / release.name
        folder.mkdir(parents=True, exist_ok=True)
        for old in list(folder.glob("trouble-pi_*.deb")):
            old.unlink()
        return Path(shutil.move(made, folder))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m deb.build", description=__doc__)
    add = parser.add_argument
    add("--release", choices=RELEASES, help="default: each")
    add("--out", type=Path, default=OUT, metavar="DIR", help="default: dist")
    add("--cache", type=Path, default=CACHE, metavar="DIR", help="default: build/deb")
    args = parser.parse_args()
    os.umask(0o022)
    try:
        for name in [args.release] if args.release else RELEASES:
            print(f"Building for {name.title()}", flush=True)
            print(f"  {build(RELEASES[name], args.out, args.cache.resolve())}")
    except (Problem, OSError) as problem:
        print(f"deb: {problem}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
