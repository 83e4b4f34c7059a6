"""Everything that can be asked of the controller from outside its loop."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypedDict

from msgspec import UNSET, Struct, UnsetType, structs

from ..referee.events import Regrouping, Started
from ..referee.settings import Settings
from ..rules import Board, RulesError
from ..store.records import Record
from .rule_changes import rule_changes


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
    reminders: bool | UnsetType = UNSET
    handicaps: dict[str, str | bool | int | None] | UnsetType = UNSET
    """Only those given, as `{"red.goal": 2}`. None takes one away."""
    mixes: dict[str, str | None] | UnsetType = UNSET
    """Likewise, the rules to keep under each name."""

    def applied_to(self, settings: Settings) -> Settings:
        given: dict[str, Any] = {k: v for k, v in structs.asdict(self).items() if v is not UNSET}
        board = settings.board

        def by_seat(old: Sequence[str], new: Mapping[str, str]) -> tuple[str, ...]:
            changed = {board.seat(colour): value.strip() for colour, value in new.items()}
            return tuple(changed.get(seat, value) for seat, value in enumerate(old))

        try:
            given |= rule_changes(settings, given)
            if given.get("first") is not None:
                given["first"] = board.seat(given["first"])
            for key in given.keys() & {"players", "names"}:
                given[key] = by_seat(getattr(settings, key), given[key])
            return replace(settings, **given)
        except RulesError as error:
            raise BadSetting(str(error)) from None


class Reconfigure(ChangeSettings, frozen=True):
    """Also the settings that otherwise come only from the configuration file."""

    change_mind: bool | UnsetType = UNSET
    idle_minutes: float | UnsetType = UNSET
    board: Board | UnsetType = UNSET
    """Another printing of the same holes."""


class Undo(Struct, frozen=True):
    pass


class Regroup(Struct, frozen=True):
    """A colour drops out, joins or loses a peg. It raises `DieRolling` during a roll."""

    kind: type[Regrouping]
    colour: str


class Leave(Struct, frozen=True):
    """Put any game aside. Like `Resume` and `BeginAt`, it raises `DieRolling` during a roll."""


class Resume(Struct, frozen=True):
    record: Record


class BeginAt(Struct, frozen=True):
    """Start a game from a position whose pegs are already in place."""

    start: Started


class ShowCode(Struct, frozen=True):
    digits: str | None
    """None takes the code off the dome."""


class PairedDevice(TypedDict):
    hash: str
    device: str
    since: str


class Pair(Struct, frozen=True):
    device: PairedDevice


class Revoke(Struct, frozen=True):
    hash: str


Command = ChangeSettings | Undo | Regroup | Leave | Resume | BeginAt | ShowCode | Pair | Revoke
