"""The Pi's config.txt: what it sets for this model, and the package's block in it."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..common.pi_models import PI_3, PI_4, ZERO_2, Family

_BEGIN, _END = "# trouble-pi: begin", "# trouble-pi: end"
_BLOCK = re.compile(rf"(\r?\n)?{_BEGIN}.*?{_END}[^\n]*\n?", re.DOTALL)
_MODEL_SECTION = re.compile(r"(pi|cm)\d\w*\+?")
# The sections that apply besides a family's own, by a part of the model's name.
_ALSO = {
    "Zero 2": ("pi0", "pi0w"),
    "Plus": ("pi3+",),
    "Pi 400": ("pi400",),
    "Pi 500": ("pi500",),
    "Module 3": ("cm3",),
    "Module 4": ("cm4",),
    "Module 5": ("cm5",),
}


class BootSettings(NamedTuple):
    values: dict[str, str]
    """Plain settings, and each dtparam as `dtparam=NAME`."""
    overlays: list[tuple[str, dict[str, str]]]

    def is_on(self, *parameters: str) -> bool:
        given = [v for key, v in self.values.items() if key.removeprefix("dtparam=") in parameters]
        return bool(given) and given[-1] in ("on", "1", "true", "yes", "y")


def find(root: Path) -> Path | None:
    places = (root / "boot/firmware/config.txt", root / "boot/config.txt")
    return next((path for path in places if path.is_file()), None)


def text_of(path: Path) -> str:
    return path.read_bytes().decode(errors="surrogateescape")


def _lines(path: Path, depth: int = 0) -> Iterator[str]:
    for typed in text_of(path).lstrip("\ufeff").splitlines():
        line = typed.partition("#")[0].strip()
        included = path.parent / line.removeprefix("include ").strip()
        if line.startswith("include ") and depth < 4 and included.is_file():
            yield from _lines(included, depth + 1)
        else:
            yield line.lower()


def read(path: Path, name: str, family: Family) -> BootSettings:
    """What applies to this model. A section for a screen or a pin's level is taken to apply."""
    ours = {family.section, *(s for part, also in _ALSO.items() if part in name for s in also)}
    settings, applies, never = BootSettings({}, []), True, False
    for line in _lines(path):
        key, equals, value = (part.strip() for part in line.partition("="))
        if line.startswith("["):
            section = line.strip("[] ")
            if section in ("all", "none"):
                applies, never = True, section == "none"
            elif _MODEL_SECTION.fullmatch(section):
                applies = section in ours
        elif never or not (applies and equals):
            continue
        elif key == "dtoverlay":
            overlay, _, parameters = value.replace(":", ",", 1).partition(",")
            settings.overlays.append((overlay, _parameters(parameters)))
        elif key == "dtparam":
            for parameter, given in _parameters(value).items():
                settings.values.pop(f"dtparam={parameter}", None)
                settings.values[f"dtparam={parameter}"] = given
                if settings.overlays:
                    settings.overlays[-1][1][parameter] = given
        else:
            settings.values[key] = value
    return settings


def _parameters(listed: str) -> dict[str, str]:
    pairs = (word.partition("=") for word in listed.split(",") if word)
    return {name.strip(): value.strip() or "on" for name, _, value in pairs}


def with_block(text: str) -> str:
    """The block serves every model, so that the card can be moved to another."""
    lines = ["", f"{_BEGIN} (the package rewrites this block)", "[all]", "dtparam=spi=on"]
    for family in (ZERO_2, PI_3, PI_4):
        lines += [f"[{family.section}]", *(f"{key}={to}" for key, to in family.clock.items())]
    lines.append("[all]")
    block = ("\r\n" if "\r\n" in text else "\n").join([*lines, _END, ""])
    return _BLOCK.sub(block, text, 1) if _BLOCK.search(text) else text + block


def without_block(text: str) -> str:
    found = _BLOCK.search(text)
    if found is None:
        return text
    before, after, newline = text[: found.start()], text[found.end() :], found[1] or "\n"
    # What was added below the block applied to every model, and still must.
    return before + (f"{newline}[all]{newline}{after}" if after.strip() else "")
