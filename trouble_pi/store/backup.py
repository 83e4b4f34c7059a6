"""A backup: a zip file of exported games and the family's choices. See docs/games.md."""

import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec

from ..common.errors import Problem
from ..words import Message
from . import records, verify
from .archive import NEWEST, Archive, Stored, Unreadable
from .records import Record
from .summary import Summary, summarise

# Every start loads this file, and few make or read a backup, so zipfile is imported where used.
if TYPE_CHECKING:
    from zipfile import ZipFile

FORMAT, VERSION = "trouble-pi-backup", 1
SIZE_LIMIT = 32 << 20
GAMES_LIMIT = 20_000
_UNPACKED_LIMIT = 1 << 30
_CHOICE_LIMIT = 3000
_INDEX = "backup.json"
_CHOICE = re.compile(r"(settings|mixes)( \d+x\d+x\d+)?")

Ask = Callable[[Callable[[Archive], Any]], Any]
"""Puts one short question to the store, so that a roll never waits long for it."""


class _Index(msgspec.Struct):
    format: str
    version: int
    made_at: str
    games: Annotated[list[int], msgspec.Meta(max_length=GAMES_LIMIT)]
    choices: Annotated[dict[str, dict[str, Any]], msgspec.Meta(max_length=200)]


class _PackedGame(verify.Exported):
    number: Annotated[int, msgspec.Meta(gt=0, lt=NEWEST // 2)]
    started_at: str
    problem: str | None = None
    """Why the release that made the backup could not replay it."""


def is_choice(key: str) -> bool:
    """Whether something kept is the family's. Pairings and faulty reeds are one board's own."""
    return _CHOICE.fullmatch(key) is not None


def file_name() -> str:
    return f"trouble-pi-{datetime.now():%Y-%m-%d-%H%M%S}.zip"


def make(ask: Ask, files: Iterable[Path | None], shown: Callable[[Record], Record]) -> bytes:
    """`files` are copied in for a person to use. `shown` takes off a roll that is still hidden."""
    import zipfile

    made, numbers = io.BytesIO(), []
    with zipfile.ZipFile(made, "w", zipfile.ZIP_DEFLATED) as packed:
        for number in ask(Archive.numbers).values():
            if game := ask(lambda archive: archive.stored(number)):  # noqa: B023
                packed.writestr(f"games/{number}.json", msgspec.json.encode(_export(game, shown)))
                numbers.append(number)
        choices = {key: value for key, value in ask(Archive.kept).items() if is_choice(key)}
        index = _Index(FORMAT, VERSION, records.timestamp(), numbers, choices)
        packed.writestr(_INDEX, msgspec.json.encode(index))
        for path in filter(None, files):
            with suppress(OSError):
                packed.writestr(f"configuration/{path.name}", path.read_bytes())
    if made.tell() > SIZE_LIMIT or len(numbers) > GAMES_LIMIT:
        raise Problem(Message("store.backup.too_many"))
    return made.getvalue()


def _export(game: Stored, shown: Callable[[Record], Record]) -> object:
    try:
        return records.export(shown(game.replayed()))
    except Unreadable as unreadable:
        secret = game.secret.hex() if game.summary and game.summary.over else None
        why = unreadable.summary.problem
        return _PackedGame(
            game.commitment, secret, [], game.events, game.number, game.started_at, why
        )


@dataclass(frozen=True)
class Backup:
    """One that has been checked. Its games stay packed, since a Pi has little memory."""

    _packed: "ZipFile"
    _top: str
    _index: _Index
    _summaries: dict[int, Summary | None] = field(default_factory=dict)

    @property
    def count(self) -> int:
        return len(self._index.games)

    @property
    def made_at(self) -> datetime:
        return datetime.fromisoformat(self._index.made_at).astimezone()

    @property
    def holds(self) -> Message:
        return Message(
            "store.backup.holds", count=self.count, made=f"{self.made_at:%Y-%m-%d %H:%M}"
        )

    def fill(self, archive: Archive) -> None:
        for game in self._games():
            secret, summary = bytes.fromhex(game.secret or ""), self._summaries[game.number]
            archive.put(
                Stored(game.number, game.commitment, secret, game.started_at, game.events, summary)
            )
        archive.keep(self._index.choices)

    def _games(self) -> Iterator[_PackedGame]:
        for number in sorted(self._index.games):
            game = msgspec.convert(
                _member(self._packed, f"{self._top}games/{number}.json"), _PackedGame
            )
            if game.number != number:
                raise verify.Wrong(f"game {number} calls itself game {game.number}")
            yield game

    def _check(self) -> None:
        _ = self.made_at
        for key, value in self._index.choices.items():
            if not is_choice(key) or len(msgspec.json.encode(value)) > _CHOICE_LIMIT:
                raise verify.Wrong(f"{key[:40]!a} is not among the choices that a board keeps")
        commitments = set()
        for game in self._games():
            try:
                if game.commitment in commitments:
                    raise verify.Wrong("it is there twice")
                commitments.add(game.commitment)
                self._summaries[game.number] = _checked(game)
            except verify.Wrong as wrong:
                raise verify.Wrong(f"in game {game.number}, {wrong}") from None


def _checked(game: _PackedGame) -> Summary | None:
    datetime.fromisoformat(game.started_at).astimezone()
    match game.events:
        case [{"commitment": game.commitment}, *_] if re.fullmatch("[0-9a-f]{64}", game.commitment):
            secret = verify.secret_of(game) or b""
        case _:
            raise verify.Wrong("the start does not have the game's commitment")
    if game.problem:
        # This release may be the later one that can replay it. Only a secret can vouch for rolls.
        if not secret or (places := _places(game, secret)) is None:
            return None
        game = msgspec.structs.replace(game, places=places)
    return summarise(Record(secret, game.started_at, verify.check(game).events))


def _places(game: _PackedGame, secret: bytes) -> list[str] | None:
    stored = Stored(game.number, game.commitment, secret, game.started_at, game.events, None)
    try:
        return records.places_of(stored.replayed().game)
    except Unreadable:
        return None


def _member(packed: "ZipFile", name: str) -> Any:
    import zipfile

    try:
        info = packed.getinfo(name)
    except KeyError:
        raise verify.Wrong(f"{name[-40:]} is missing") from None
    deflated = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if info.file_size > verify.SIZE_LIMIT or not deflated:
        raise verify.Wrong(f"{name[-40:]} is too big, or is packed in an unusual way")
    with packed.open(info) as member:
        return msgspec.json.decode(member.read(verify.SIZE_LIMIT + 1))


@contextmanager
def _refusing() -> Iterator[None]:
    import zipfile

    try:
        yield
    except (
        *(verify.Wrong, msgspec.DecodeError, zipfile.BadZipFile, zlib.error),
        *(ValueError, OverflowError, EOFError, RuntimeError, OSError),
    ) as error:
        raise Problem(Message("store.backup.damaged", why=str(error)[:200])) from None


def read(data: bytes) -> Backup:
    """Checks every roll and move of every game."""
    import zipfile

    if len(data) > SIZE_LIMIT:
        raise Problem(Message("store.backup.too_big", limit=SIZE_LIMIT >> 20))
    not_one = Problem(Message("store.backup.not_one"))
    if not data.startswith(b"PK"):
        raise not_one
    with _refusing():
        # Some browsers unpack a download, and packing it again adds a folder and hidden files.
        if data.count(b"PK\x01\x02") > 3 * GAMES_LIMIT:
            raise not_one
        packed = zipfile.ZipFile(io.BytesIO(data))
        found = [name for name in packed.namelist() if name.rpartition("/")[2] == _INDEX]
        match _member(packed, found[0]) if len(found) == 1 else None:
            case {"format": kind, "version": int(version)} as index if kind == FORMAT:
                if version > VERSION:
                    raise Problem(Message("store.backup.too_new"))
            case _:
                raise not_one
        if sum(info.file_size for info in packed.infolist()) > _UNPACKED_LIMIT:
            raise verify.Wrong("it unpacks to more than 1 GiB")
        backup = Backup(packed, found[0].removesuffix(_INDEX), msgspec.convert(index, _Index))
        backup._check()
    return backup
