"""The install guide's own commands, and the project as a Mac or Windows would hand it over."""

import shutil
from pathlib import Path

from ..build import CHECKOUT
from ..debian import run

_APPLE_DOUBLE = b"\0\5\x16\7\0\2\0\0Mac OS X        \0\2\xb0"


def commands(heading: str) -> list[str]:
    """The first block under a heading."""
    section = (CHECKOUT / "docs/install.md").read_text().partition(f"## {heading}\n")[2]
    return section.split("```")[1].removeprefix("sh").strip().splitlines()


def foreign_archive(folder: Path) -> Path:
    """By the guide's first command, with CRLF in all its text and a ._NAME beside each file."""
    copy = folder / "trouble-pi-main"
    listed = run("git", "ls-files", "-zco", "--exclude-standard", "--eol", cwd=CHECKOUT)
    for entry in listed.split("\0")[:-1]:
        line_ends, _, name = entry.partition("\t")
        source, path = CHECKOUT / name, copy / name
        if source.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            data = source.read_bytes()
            path.write_bytes(data.replace(b"\n", b"\r\n") if "w/lf" in line_ends else data)
            path.with_name(f"._{path.name}").write_bytes(_APPLE_DOUBLE)
    run("sh", "-c", commands("3. Install it")[0], cwd=copy)
    archive = (copy / "trouble-pi.tar").rename(folder / "trouble-pi.tar")
    shutil.rmtree(copy)
    return archive
