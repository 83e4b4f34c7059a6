"""A backup: a zip file of exported games and the family's choices. See docs/games.md."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from ..common import text
from ..common.errors import Problem
from ..game.export import SIZE_LIMIT as GAME_LIMIT
from ..game.export import Exported
from ..words import Message, worded
from . import records, verify
from .archive import CHOICE_LIMIT, Archive, Stored, Unreadable, is_choice
from .database import Reader, reason
from .records import Record

FORMAT, VERSION = "trouble-pi-backup", 1
ZIP_LIMIT = 32 << 20
SIZE_LIMIT = 44 << 20
"""With room for the same zip file as JSON."""
GAMES_LIMIT = 20_000
_UNPACKED_LIMIT = 1 << 30
_INDEX = "backup.json"


class _Index(msgspec.Struct):
    format: str
    version: int
    made_at: str
    games: Annotated[list[int], msgspec.Meta(max_length=GAMES_LIMIT)]
    choices: Annotated[dict[str, dict[str, Any]], msgspec.Meta(max_length=200)]
    problem: str = ""


class _PackedGame(Exported):
    number: Annotated[int, msgspec.Meta(gt=0, lt=2**31)]
    started_at: str
    problem: str | None = None
    """Why the release that made the backup could not replay it."""


class _AsJson(msgspec.Struct):
    """Chrome will not download a zip file from a page that is not HTTPS."""

    zip: bytes


# Making one


class InMemory(msgspec.Struct):
    """What a running board has in its memory, which a failing disk may lack."""

    games: list[dict[str, Any]] = []
    """As exports."""
    choices: dict[str, dict[str, Any]] = {}


class Made(NamedTuple):
    zip: bytes
    games: int
    missing: list[Message]
    """What could not be read."""


def file_name(suffix: str) -> str:
    return f"trouble-pi-{datetime.now():%Y-%m-%d-%H%M%S}{suffix}"


def make(
    store: Reader,
    held: InMemory,
    files: Mapping[str, Path],
    shown: Callable[[Record], Record] = lambda record: record,
) -> Made:
    """`files` are copied in for a person to use. `shown` takes off a roll that is still hidden."""
    made, missing = io.BytesIO(), []
    index = _Index(FORMAT, VERSION, records.timestamp(), [], {})
    with closing(store), zipfile.ZipFile(made, "w") as packed:

        def write(name: str, data: bytes) -> None:
            # With no date, since a zip file cannot hold that of a Pi whose clock is not set.
            packed.writestr(zipfile.ZipInfo(_printable(name)), data, zipfile.ZIP_DEFLATED)

        def write_game(number: int, export: dict[str, Any]) -> None:
            write(f"games/{number}.json", msgspec.json.encode(export | {"number": number}))
            index.games.append(number)

        numbers, newer = {}, {game["commitment"]: game for game in held.games}
        try:
            numbers, index.choices = store.ask(Archive.numbers), store.ask(Archive.choices)
            for number in (number for name, number in numbers.items() if name not in newer):
                if game := store.ask(partial(Archive.stored, number=number)):
                    write_game(number, _export(game, shown))
        except Problem as problem:
            if not (index.games or newer):
                raise
            missing.append(Message("store.backup.stopped", problem=problem))
        for name, export in newer.items():
            write_game(numbers.get(name) or max([0, *numbers.values(), *index.games]) + 1, export)
        for name, path in files.items():
            try:
                write(f"configuration/{name}", text.read_bytes(path, GAME_LIMIT))
            except Problem:
                missing.append(Message("store.backup.no_file", file=path))
        missing = [*store.harm, *missing]
        index.choices |= held.choices
        index.problem = _printable(worded(missing))
        write(_INDEX, msgspec.json.encode(index))
    if made.tell() > ZIP_LIMIT or len(index.games) > GAMES_LIMIT:
        raise Problem(Message("store.backup.too_many"))
    return Made(made.getvalue(), len(index.games), missing)


def _printable(words: str) -> str:
    """A file's name may hold bytes that UTF-8 cannot."""
    return words.encode(errors="replace").decode()


def _export(game: Stored, shown: Callable[[Record], Record]) -> dict[str, Any]:
    try:
        return records.export(shown(game.replayed()))
    except Unreadable as unreadable:
        secret = game.secret.hex() if game.summary and game.summary.over else None
        why = unreadable.summary.problem
        return msgspec.structs.asdict(
            _PackedGame(game.commitment, secret, [], game.events, game.number, game.started_at, why)
        )


# Reading one


class Backup(NamedTuple):
    """Its games stay packed until they are asked for, since a Pi has little memory."""

    made_at: datetime
    numbers: list[int]
    game: Callable[[int], Stored]
    """This and `check` raise `verify.Wrong` for a game that is damaged."""
    check: Callable[[int], object]
    choices: dict[str, dict[str, Any]]
    harm: Sequence[Message] = ()

    @property
    def holds(self) -> list[Message]:
        made = f"{self.made_at:%Y-%m-%d %H:%M}"
        return [Message("store.backup.holds", count=len(self.numbers), made=made), *self.harm]


def of_file(path: Path) -> Backup:
    """It may be a store's own file, even a damaged one, which unlike a backup has every secret."""
    with suppress(OSError), path.open("rb") as file:
        if path.suffix == ".sqlite" or file.read(16) == b"SQLite format 3\0":
            return _of_store(path)
    return read(text.read_bytes(path, SIZE_LIMIT))


def _of_store(path: Path) -> Backup:
    with closing(Reader.of(path)) as store:
        games = {
            number: zlib.compress(msgspec.json.encode(game))
            for number in store.ask(Archive.numbers).values()
            if (game := store.ask(partial(Archive.stored, number=number)))
        }
        choices = store.ask(Archive.choices)
    if store.harm and not games:
        raise Problem(Message("store.backup.not_one"))

    def unpacked(number: int) -> Stored:
        return msgspec.json.decode(zlib.decompress(games[number]), type=Stored)

    changed = datetime.fromtimestamp(path.stat().st_mtime).astimezone()
    return Backup(changed, list(games), unpacked, lambda _: None, choices, store.harm)


def read(data: bytes) -> Backup:
    with _refusing():
        packed = _Packed(data)
        match packed.json(_INDEX):
            case {"format": kind, "version": int(version)} as found if kind == FORMAT:
                if version > VERSION:
                    raise Problem(Message("store.backup.too_new"))
            case _:
                raise Problem(Message("store.backup.not_one"))
        index = msgspec.convert(found, _Index)
        for key, value in index.choices.items():
            if not is_choice(key) or len(msgspec.json.encode(value)) > CHOICE_LIMIT:
                raise verify.Wrong(f"{key[:40]!a} is not among the choices that a board keeps")
        made_at = datetime.fromisoformat(index.made_at).astimezone()
    return Backup(made_at, sorted(set(index.games)), packed.game, packed.check, index.choices)


def unpack(data: bytes, folder: Path) -> None:
    if folder.exists():
        raise Problem(f"{folder} is there already. Name a new folder.")
    with _refusing():
        packed = _Packed(data)
        try:
            packed.zip.extractall(folder)
        except OSError as error:
            raise Problem(f"cannot write to {folder}: {reason(error)}.") from None


class _Packed:
    """The zip file, as it is or as JSON, however it has been unpacked and packed again."""

    def __init__(self, data: bytes) -> None:
        if len(data) > SIZE_LIMIT:
            raise Problem(Message("store.backup.too_big", limit=SIZE_LIMIT >> 20))
        not_one = Problem(Message("store.backup.not_one"))
        if not zipfile.is_zipfile(io.BytesIO(data)):
            try:
                data = _decoded(data, _AsJson).zip
            except (ValueError, msgspec.DecodeError):
                raise not_one from None
        if data.count(b"PK\x01\x02") > 3 * GAMES_LIMIT:
            raise not_one
        self.zip = zipfile.ZipFile(io.BytesIO(data))
        for info in self.zip.infolist():
            info.filename = info.filename.replace("\\", "/")
        members = {info.filename: info for info in self.zip.infolist()}
        tops = [name.removesuffix(_INDEX) for name in members if f"/{name}".endswith(f"/{_INDEX}")]
        if len(tops) != 1:
            raise not_one
        if sum(info.file_size for info in members.values()) > _UNPACKED_LIMIT:
            raise verify.Wrong("it unpacks to more than 1 GiB")
        self._members = {name.removeprefix(tops[0]): info for name, info in members.items()}

    def json(self, name: str) -> Any:
        if (info := self._members.get(name)) is None:
            raise verify.Wrong(f"{name} is missing")
        deflated = info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if info.file_size > GAME_LIMIT or not deflated:
            raise verify.Wrong(f"{name} is too big, or is packed in an unusual way")
        with self.zip.open(info) as member:
            return _decoded(member.read(GAME_LIMIT + 1), Any)

    def _exported(self, number: int) -> _PackedGame:
        with _as_wrong():
            game = msgspec.convert(self.json(f"games/{number}.json"), _PackedGame)
            datetime.fromisoformat(game.started_at).astimezone()
        if game.number != number:
            raise verify.Wrong(f"it calls itself game {game.number}")
        match game.events:
            case [{"commitment": game.commitment}, *_]:
                if re.fullmatch("[0-9a-f]{64}", game.commitment):
                    return game
        raise verify.Wrong("the start does not have the game's commitment")

    def game(self, number: int) -> Stored:
        return _stored(self._exported(number))

    def check(self, number: int) -> None:
        """Every roll and move."""
        game = self._exported(number)
        if game.problem:
            # This release may be the later one that can replay it.
            try:
                replayed = _stored(game).replayed().game
            except Unreadable:
                return
            if replayed.over and not game.secret:
                return
            game.places = records.places_of(replayed)
        verify.check(game)


def _decoded(data: bytes, shape: Any) -> Any:
    return msgspec.json.decode(data.decode(json.detect_encoding(data)), type=shape)


def _stored(game: _PackedGame) -> Stored:
    secret = verify.secret_of(game) or b""
    return Stored(game.number, game.commitment, secret, game.started_at, game.events, None)


@contextmanager
def _as_wrong() -> Iterator[None]:
    try:
        yield
    except (
        *(msgspec.DecodeError, zipfile.BadZipFile, zlib.error),
        *(ValueError, OverflowError, EOFError, RuntimeError, OSError),
    ) as error:
        raise verify.Wrong(str(error)[:200]) from None


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        with _as_wrong():
            yield
    except verify.Wrong as wrong:
        raise Problem(Message("store.backup.damaged", why=str(wrong))) from None
