"""Figures on a stand-in for a Zero 2 W: Debian's arm64 Python under QEMU, on the faked kernel."""

import argparse
import shutil
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from deb import build, debian, libraries
from tests.kernel import measure, pico_wires
from tests.kernel.hand import SETTINGS, Hand
from tests.kernel.pi import FakePi, build_kernel, native_python
from tests.tools import need

_RELEASE = debian.RELEASES["bookworm"]
_COMPILE = "import trouble_pi.cli.run, trouble_pi.devices.pico.driver, trouble_pi.web.server"
_A_GAME = """
import time
from trouble_pi.lab.bench import full_store
times = []
for _ in range(2):
    began = time.process_time()
    full_store.played(0, "ideal").close()
    times.append(time.process_time() - began)
print(min(times))
"""


def arm_python(package, cache):
    """The command for it. The libraries are the package's, and the program is the checkout's."""
    root, name = build.arm64_root(_RELEASE, cache), f"python{_RELEASE.python}"
    folder = cache / "zero"
    shutil.rmtree(folder / "usr", ignore_errors=True)
    debian.run("dpkg-deb", "--extract", package, folder)
    site = folder / f"usr/lib/trouble-pi/lib/{name}/site-packages"
    kernel = build_kernel(folder, (libraries.COMPILER, f"--sysroot={root}"))
    settings = ("-E", f"LD_PRELOAD={kernel}", "-E", f"PYTHONPATH={build.CHECKOUT}:{site}")
    settings += ("-U", "PYTHONDONTWRITEBYTECODE", "-E", f"PYTHONPYCACHEPREFIX={folder / 'pyc'}")
    qemu = need("qemu-aarch64-static", "bash .ci/pi")
    return (qemu, "-cpu", "cortex-a53", "-L", root, *settings, root / "usr/bin" / name)


def _seconds_for_a_game(folder, python):
    with closing(FakePi(folder, python, "zero-2-w")) as pi:
        assert pi.python("-c", _A_GAME).wait() == 0, pi.said
        return float(pi.said)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.kernel.zero", description=__doc__)
    built = max((build.OUT / _RELEASE.name).glob("trouble-pi_*.deb"), default=None)
    parser.add_argument("--build", choices=("gpio", "pico"), help="default: each")
    parser.add_argument("--package", type=Path, default=built, help="default: that in dist")
    parser.add_argument("--cache", type=Path, default=build.CACHE, help="default: build/deb")
    args = parser.parse_args()
    if not (args.package and args.package.is_file()):
        sys.exit("There is no package for Bookworm to take the libraries from. Run `make deb`.")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        arm = arm_python(args.package, args.cache.resolve())
        slow = _seconds_for_a_game(scratch / "slow", arm)
        quick = _seconds_for_a_game(scratch / "quick", native_python(scratch))
        print(f"A game takes {slow:.2f} s, against {quick:.2f} s: {slow / quick:.1f} times as long")
        for kind in [args.build] if args.build else ("gpio", "pico"):
            with closing(FakePi(scratch / kind, arm, "zero-2-w", SETTINGS)) as pi:
                assert pi.with_devices(_COMPILE).wait() == 0, pi.said
                if kind == "pico":
                    pico_wires.plug_in(pi)
                hand = (pico_wires.PicoHand if kind == "pico" else Hand)(pi)
                measure.report(kind, measure.game(pi, hand))


if __name__ == "__main__":
    main()
