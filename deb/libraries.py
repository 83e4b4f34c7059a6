"""The Python libraries that go in the package, as arm64 builds."""

import os
import re
import shutil
import sys
import zipfile
from importlib import metadata
from pathlib import Path

from trouble_pi.common.errors import Problem

from .debian import Release, run

COMPILER = "aarch64-linux-gnu-gcc"
"""The cross compiler's name, and that of an arm64 computer's own gcc."""
_COMPILED = ("rpi-gpio", "rpi-ws281x")
"""These publish no wheels."""


def _uv(cache: Path, *words: str | Path) -> str:
    """pip cannot choose libraries for another computer, and uv can."""
    uv = cache / "tools/bin/uv"
    if not uv.exists():
        run(sys.executable, "-m", "venv", cache / "tools")
        run(cache / "tools/bin/python", "-m", "pip", "install", "--quiet", "uv")
    common = ("--quiet", "--cache-dir", cache / "uv", "--python", cache / "tools/bin/python")
    return run(uv, *words, *common)


def _for_pi(release: Release) -> list[str]:
    sources = (f"--no-binary={name}" for name in (*_COMPILED, "trouble-pi"))
    platform = "--python-platform=aarch64-manylinux_2_36"
    return [f"--python-version={release.python}", platform, "--only-binary=:all:", *sources]


def _pins(checkout: Path, release: Release, cache: Path) -> list[str]:
    """NAME==VERSION for all that the project and its `pi` extra need."""
    project = (checkout / "pyproject.toml", "--extra", "pi", "--no-annotate", "--no-header")
    return _uv(cache, "pip", "compile", *project, *_for_pi(release)).split()


def _is_source(pin: str) -> bool:
    return pin.partition("==")[0] in _COMPILED


def install(checkout: Path, release: Release, root: Path, site: Path, cache: Path) -> None:
    """`root` holds the release's arm64 headers."""
    # colorzero asks for setuptools, and never imports it.
    wanted = [pin for pin in _pins(checkout, release, cache) if not pin.startswith("setuptools==")]
    wheels = [pin for pin in wanted if not _is_source(pin)]
    target = ("--target", site, "--no-deps", "--link-mode=copy", "--refresh-package=trouble-pi")
    _uv(cache, "pip", "install", *_for_pi(release), *target, *wheels, checkout)
    for pin in filter(_is_source, wanted):
        with zipfile.ZipFile(_compiled(pin, release, root, cache)) as wheel:
            wheel.extractall(site)
    # These name folders on this computer, or are Blinka's programs for parts that no board has.
    shutil.rmtree(site / "bin")
    for pattern in (".lock", "*/direct_url.json", "*/uv_*.json", "**/libgpiod_pulsein*"):
        for path in list(site.glob(pattern)):
            path.unlink()


def _compiled(pin: str, release: Release, root: Path, cache: Path) -> Path:
    """The wheel of a library written in C, built against the release's own headers and libc."""
    folder = cache / f"wheels-{release.name}" / pin
    if not any(folder.glob("*.whl")):
        tag = release.python.replace(".", "")
        headers = (f"/python{release.python}", "/aarch64-linux-gnu", "")
        compiler = f"{COMPILER} --sysroot={root} -B{root}/usr/lib/aarch64-linux-gnu"
        env = os.environ | {
            "CC": compiler,
            "LDSHARED": f"{compiler} -shared -s",
            "CFLAGS": " ".join(["-O2", *(f"-I{root}/usr/include{part}" for part in headers)]),
            "SETUPTOOLS_EXT_SUFFIX": f".cpython-{tag}-aarch64-linux-gnu.so",
            "_PYTHON_HOST_PLATFORM": "linux-aarch64",
        }
        pip = (cache / "tools/bin/python", "-m", "pip", "wheel", "--quiet", "--no-cache-dir")
        # Without --use-pep517, Bookworm's pip cannot build these in a new venv.
        how = ("--use-pep517", "--no-deps", f"--no-binary={pin.partition('==')[0]}")
        run(*pip, *how, "--wheel-dir", folder, pin, env=env)
    return next(folder.glob("*.whl"))


def licences(site: Path, prefix: Path) -> str:
    """Each library's version and licence, and where its licence text is once it is at `prefix`."""
    entries = []
    for record in sorted(site.glob("*.dist-info"), key=lambda path: path.name.lower()):
        about = metadata.Distribution.at(record).metadata
        classes = [c.split(" :: ")[-1] for c in about.get_all("Classifier", []) if "License" in c]
        named = about.get_all("License-Expression") or classes or about.get_all("License") or []
        texts = sorted(
            str(prefix / path.relative_to(site))
            for path in record.rglob("*")
            if path.is_file() and re.match("(?i)licen[cs]e|copying|notice", path.name)
        )
        if not (named or texts):
            raise Problem(f"{record.name} names no licence, so it cannot go in the package.")
        licence = ", ".join(name.partition("\n")[0] for name in named) or "see its text"
        # pyserial's wheel has no text of its own, only a notice at the top of each file.
        texts = texts or ["/usr/share/common-licenses/BSD"] * licence.startswith("BSD")
        entries.append("\n  ".join([f"{about['Name']} {about['Version']}: {licence}", *texts]))
    return "\n".join(entries) + "\n"
