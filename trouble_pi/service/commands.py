"""Everything that can be asked of the controller from outside its loop."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypedDict

from msgspec import UNSET, Struct, UnsetType, json, structs

from ..boards import Board, is_one_line
from ..common.errors import RulesError
from ..game.events import NAME_LIMIT, Begun
from ..game.game import Game
from ..game.settings import Settings
from ..rules import Rules
from ..rules.switches import Value, edition_named, read_switch, switch_named
from ..store.archive import CHOICE_LIMIT
from ..store.records import Record
from ..words import Message


class BadSetting(RulesError):
    """A value in `ChangeSettings` is wrong, and so nothing was changed."""


class ChangeSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """Those that are given, all or none. These are the ones that the companion may change."""

    edition: str | UnsetType = UNSET
    house_rules: Mapping[str, str | bool | int] | UnsetType = UNSET
    """All of them. An edition alone clears them."""
    first: str | UnsetType | None = UNSET
    players: dict[str, str] | UnsetType = UNSET
    names: dict[str, str] | UnsetType = UNSET
    hints: bool | UnsetType = UNSET
    brightness: int | UnsetType = UNSET
    mute: bool | UnsetType = UNSET
    volume: int | UnsetType = UNSET
    voice: bool | UnsetType = UNSET
    language: str | UnsetType = UNSET
    teach: bool | UnsetType = UNSET
    """Whether every lesson is to be given again, or none."""
    reminders: bool | UnsetType = UNSET
    handicaps: dict[str, str | bool | int | None] | UnsetType = UNSET
    """Only those given, as `{"red.goal": 2}`. None takes one away."""
    mixes: dict[str, str | None] | UnsetType = UNSET
    """Likewise, the rules to keep under each name."""
    own_rules: str | UnsetType = UNSET
    switches: Mapping[str, str | bool | int] | UnsetType = UNSET
    """House rules to change, leaving the others."""
    choose: str | UnsetType = UNSET
    """One of `Settings.games`, as the dome would choose it."""

    def applied_to(self, settings: Settings) -> Settings:
        given: dict[str, Any] = {k: v for k, v in structs.asdict(self).items() if v is not UNSET}
        settings = settings.reprinted(given.pop("board")) if "board" in given else settings
        board = settings.board

        def by_seat(old: Sequence[str], new: Mapping[str, str]) -> tuple[str, ...]:
            changed = {board.seat(colour): value.strip() for colour, value in new.items()}
            return tuple(changed.get(seat, value) for seat, value in enumerate(old))

        try:
            settings = settings.choosing(given.pop("choose")) if "choose" in given else settings
            given |= _rule_changes(settings, given)
            given.pop("switches", None)
            given.pop("teach", None)
            if "every_handicap" in given:
                given["handicaps"] = _read_handicaps(given.pop("every_handicap"), board)
            if given.get("first") is not None:
                given["first"] = board.seat(given["first"])
            for key in given.keys() & {"players", "names"}:
                given[key] = by_seat(getattr(settings, key), given[key])
            return replace(settings, **given)
        except RulesError as error:
            raise BadSetting(*error.args) from None


class Reconfigure(ChangeSettings, frozen=True):
    """Also the settings that otherwise come only from the configuration file."""

    change_mind: bool | UnsetType = UNSET
    idle_minutes: float | UnsetType = UNSET
    board: Board | UnsetType = UNSET
    """Another printing of the same holes."""
    every_handicap: dict[str, Value] | UnsetType = UNSET
    """Even those that the edition has no use for."""


class Pause(Struct, frozen=True, forbid_unknown_fields=True):
    """While they are paused, computers pop only when the dome is pressed."""

    paused: bool


class Undo(Struct, frozen=True):
    move: str | None = None
    """The game's `stamp` just after the move that is meant."""


class Regroup(Struct, frozen=True):
    """A colour drops out, joins or loses a peg. It raises `DieRolling` during a roll."""

    kind: str
    """One of REGROUPINGS."""
    colour: str
    game: str | None = None
    """The commitment of the game that is meant. With it, what is already so is no error."""
    pegs: int | None = None
    """How many the colour plays with until this loss."""

    def is_done(self, game: Game) -> bool:
        seat = game.board.seat(self.colour)
        if self.kind == "lost-peg":
            return self.pegs is not None and game.book.pegs[seat] < self.pegs
        return self.game is not None and (seat in game.book.seats) == (self.kind == "join")


class Leave(Struct, frozen=True):
    """Put a game aside. Like `Resume` and `BeginAt`, it raises `DieRolling` during a roll."""

    game: str | None = None
    """Its commitment, if no other is meant."""


class Distrust(Struct, frozen=True):
    holes: int


class AwaitSaving(Struct, frozen=True):
    told: Future[Message | None]
    """Given None once everything so far is stored, or else why it is not."""


class Resume(Struct, frozen=True):
    """One whose secret is not here goes on as a new game."""

    record: Record


class DeleteGame(Struct, frozen=True):
    commitment: str
    told: Future[Message]
    """Given what was done, in words; or a `Problem`."""


class BeginAt(Struct, frozen=True):
    """Start a game from a position whose pegs are already in place."""

    start: Begun


class ShowCode(Struct, frozen=True):
    digits: str | None
    """Each is a seat, counted from 1. None takes the code down."""


class PairedDevice(TypedDict):
    hash: str
    device: str
    since: str


class Pair(Struct, frozen=True):
    device: PairedDevice


class Revoke(Struct, frozen=True):
    hash: str


class Invite(Struct, frozen=True):
    """A colour has one invitation at most, so this ends any other."""

    colour: str
    hash: str | None


class Wish(Struct, frozen=True):
    """What somebody who plays a colour from a phone would like to do on its turn."""

    colour: str
    do: str
    """`pop`, `pass`, or a move such as `T2-T5`."""
    stamp: str | None = None
    """The view's `seat_stamp` as they saw it."""


Command = (
    ChangeSettings
    | Pause
    | Undo
    | Regroup
    | Leave
    | Resume
    | DeleteGame
    | BeginAt
    | Distrust
    | AwaitSaving
    | ShowCode
    | Pair
    | Revoke
    | Invite
    | Wish
)


# Checking a change to the rules, the handicaps or the saved mixes.


def _rule_changes(settings: Settings, given: Mapping[str, Any]) -> dict[str, Any]:
    """Fields of `Settings`, from those of `ChangeSettings`. RulesError says what is wrong."""
    changes: dict[str, Any] = {}
    rules, handicaps = settings.rules, dict(given.get("handicaps", {}))
    if "edition" in given or "house_rules" in given:
        edition, house_rules = given.get("edition", settings.edition), given.get("house_rules")
        rules = Rules.of(edition, house_rules, settings.board)
        changes |= {"edition": rules.edition, "house_rules": rules.house_rules}
        handicaps = dict(rules.handicaps) | handicaps
    if "switches" in given:
        new = dict(read_switch(*pair) for pair in given["switches"].items())
        rules = Rules.of(rules.edition, rules.house_rules | new, settings.board)
        changes["house_rules"] = rules.house_rules
        handicaps = dict(rules.handicaps) | handicaps
    if "handicaps" in given or handicaps:
        changes["handicaps"] = _handicaps(settings.handicaps, handicaps, rules)
    if "mixes" in given:
        changes["mixes"] = _mixes(settings, given["mixes"])
    if given.get("own_rules"):
        changes["own_rules"] = str(
            Rules.parse(given["own_rules"], settings.board).without_handicaps
        )
    return changes


def _read_handicaps(typed: Mapping[str, object], board: Board) -> dict[str, Value]:
    for key in map(switch_named, typed):
        if "." not in key:
            raise RulesError(f"a handicap is for one colour; write it as red.{key}")
        board.seat(key.partition(".")[0])
    return dict(read_switch(key, value) for key, value in typed.items() if value is not None)


def _handicaps(
    old: Mapping[str, Value], new: Mapping[str, object], rules: Rules
) -> dict[str, Value]:
    named = [switch_named(key) for key in new]
    added = _read_handicaps(new, rules.board)
    kept = {key: value for key, value in old.items() if key not in named}
    in_use = Rules.fitting(rules.edition, rules.house_rules | kept, rules.board).handicaps
    Rules.of(rules.edition, rules.house_rules | dict(in_use) | added, rules.board)
    return kept | added


def _mixes(settings: Settings, new: Mapping[str, str | None]) -> dict[str, str]:
    """Names that differ only in their capitals or spaces are one name."""
    mixes, board = dict(settings.mixes), settings.board
    for typed, text in sorted(new.items(), key=lambda pair: pair[1] is not None):
        name = " ".join(typed.split())
        name = next((old for old in mixes if old.casefold() == name.casefold()), name)
        if text is None:
            mixes.pop(name, None)
            continue
        _check_name(name)
        rules = Rules.parse(text, board).without_handicaps
        if not rules.house_rules:
            raise RulesError(Message("refusal.mix_is_edition", edition=_title(rules.edition)))
        if twin := next((old for old in mixes if old != name and mixes[old] == str(rules)), None):
            raise RulesError(Message("refusal.mix_exists", name=twin))
        mixes[name] = str(rules)
        if len(json.encode(mixes)) > CHOICE_LIMIT:
            raise RulesError(Message("refusal.too_many_mixes", limit=len(mixes) - 1))
    return mixes


def _check_name(name: str) -> None:
    if not 0 < len(name) <= NAME_LIMIT or not is_one_line(name):
        raise RulesError(Message("refusal.mix_needs_name", limit=NAME_LIMIT))
    try:
        edition = edition_named(name.replace(" ", "-"))
    except RulesError:
        return
    raise RulesError(Message("refusal.mix_named_as_edition", edition=_title(edition)))


def _title(edition: str) -> Message:
    return Message(f"edition.{edition}.title")
