"""What can still be believed of a configuration that does not load.

Driving a pin that the maker has used for something else could short it. So the pixels and the
buzzer count as known only if no line that had to be left out could have been about them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from ..boards import file as board_files
from ..boards.file import BoardFile
from ..common import text
from ..common.errors import Problem
from ..common.keyfile import SIZE_LIMIT, KeyFile
from ..common.keys import Key
from ..devices import Hardware
from .file import BOARD_KEY, configured, load
from .keys import host_name

_HEADER = re.compile(r"\s*\[+\s*([a-z][\w.-]*)\s*(?:\]|#|$)", re.IGNORECASE)
_KEY = re.compile(r"\s*([a-z][\w.-]*)", re.IGNORECASE)
_GARBLED = re.compile(r"[\x00-\x08]|[^\x00-\x7f]{8}")
"""As a failing card leaves a file, which could have said anything."""
_PARTS = ("board", "sensors", "die", "pins", "pixels", "wiring")
_SHAPE = ("colours", "colors", "track", "pegs", "paths")
_INPUTS = ("rows", "columns", "holes", "dome")
_NO_OUTPUT = (*_INPUTS, "settle_us", "colours", "colors", "xx", "warps", "symbols")
_ABOUT_OUTPUTS = ("buzzer", "pixels", "pins", "gpio", "build", "pico", "file", "kind")


class Salvaged(NamedTuple):
    hardware: Hardware | None
    """Only its pixels and its buzzer may be used. None if they are in doubt."""
    companion: bool
    companion_port: int
    companion_names: tuple[str, ...]


class _Setting(NamedTuple):
    section: str
    key: str
    typed: str

    @property
    def name(self) -> str:
        return f"{self.section}.{self.key}".strip(".").lower().replace("-", "_")

    @property
    def word(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def toml(self) -> str:
        return f"{self.section}.{self.typed.strip()}".lstrip(".")

    def value(self, key: Key) -> Any:
        return KeyFile("", self.toml, "").get(self.name, key)

    @property
    def uncommented(self) -> str:
        return re.sub("#.*", "", self.typed.lower())

    def casts_doubt_on(self, hardware: Hardware) -> bool:
        if _GARBLED.search(self.uncommented):
            return True
        if self.name.startswith("wiring."):
            return False
        words = re.findall(r"[0-9]+|[a-z_]+", self.uncommented)
        outputs = {str(hardware.buzzer_pin), str(hardware.strip.pin)}
        claims_pins = self.name.startswith("pins.") or _any_like(words, _INPUTS)
        return _any_like(words, _ABOUT_OUTPUTS) or (claims_pins and not outputs.isdisjoint(words))


def salvage(path: Path | None, board: str | None = None) -> Salvaged:
    try:
        settings = _settings(path) if path else []
    except Problem:
        return Salvaged(None, *_companion([]))
    hardware = _outputs(settings, path.parent if path else Path(), board)
    return Salvaged(hardware, *_companion(settings))


def _any_like(words: Iterable[str], known: Sequence[str]) -> bool:
    return any(get_close_matches(word, known, 1, 0.75) for word in set(words))


def _settings(path: Path) -> list[_Setting]:
    """Each by itself, with any lines that it runs on to, so that one mistake spoils only one."""
    section, found = "", list[_Setting]()
    for line in text.plain(text.read(path, SIZE_LIMIT)).split("\n"):
        if header := _HEADER.match(line):
            section, line = header[1], line[header.end() :].lstrip("]")
        if line.partition("#")[0].strip():
            if (key := _KEY.match(line)) or not found or found[-1].section != section:
                found.append(_Setting(section, key[1] if key else "", line))
            else:
                found[-1] = found[-1]._replace(typed=f"{found[-1].typed}\n{line}")
    return found


def _companion(settings: list[_Setting]) -> tuple[bool, int, tuple[str, ...]]:
    usual = load()
    enabled, port, names = True, usual.companion_port, list[str]()
    for one in settings:
        with suppress(Problem):
            says_no = one.name.startswith("companion") and "false" in one.uncommented
            if says_no or _any_like([one.word], ["enabled"]):
                # However it is misspelt, the only reason to write it is to say no.
                enabled &= re.search(r"=\W*true\b", one.uncommented) is not None
            elif one.name == "companion.port":
                port = one.value(usual.keys[one.name])
            elif one.name == "companion.names":
                typed = one.uncommented.partition("=")[2]
                names += filter(None, map(host_name, re.split(r"[\s,;\"'\[\]]+", typed)))
    return enabled, port, tuple(names)


def _attempts(
    settings: list[_Setting], also: Sequence[str] = ()
) -> Iterator[tuple[str, list[_Setting]]]:
    """TOML for how the board is built, and what it leaves out: first whole, then without inputs."""
    parts = [one for one in settings if one.name.partition(".")[0] in _PARTS or one.name in also]
    outputs = [
        one
        for one in parts
        if one.name in also or not (one.word in _NO_OUTPUT or one.name.startswith("wiring."))
    ]
    for used in (parts, outputs):
        kept = set(used)
        yield "\n".join(one.toml for one in used), [one for one in settings if one not in kept]


def _boards(named: str, folder: Path) -> Iterator[tuple[BoardFile, list[_Setting]]]:
    with suppress(Problem):
        yield board_files.load(named, folder), []
    with suppress(Problem, RuntimeError, ValueError):
        for source, left_out in _attempts(_settings(folder / Path(named).expanduser()), _SHAPE):
            with suppress(Problem):
                yield board_files.parse(source, named), left_out


def _outputs(settings: list[_Setting], folder: Path, board: str | None) -> Hardware | None:
    try:
        named = [one.value(BOARD_KEY) for one in settings if one.name == "board.file"]
    except Problem:
        return None
    boards = _boards(board, Path()) if board else _boards([*named, BOARD_KEY.default][0], folder)
    for (chosen, its_own), (source, left_out) in product(boards, _attempts(settings)):
        with suppress(Problem):
            file = KeyFile("", source, "")
            hardware = configured(file, chosen).hardware
            # A Pico's pins are fixed in its firmware, whatever any file says.
            doubts = (one.casts_doubt_on(hardware) for one in (*its_own, *left_out))
            unseen_board = "board.file" in file and not named
            if hardware.build == "pico" or not (unseen_board or any(doubts)):
                return hardware
    return None
