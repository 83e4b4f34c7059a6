"""What lasts over a restart besides games: settings, lessons, faulty reeds and phones."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import msgspec

from ..boards import Board
from ..common.bits import each, mask
from ..common.errors import RulesError
from ..game.settings import Settings, seats_before
from ..rules import Rules
from ..rules.switches import EDITIONS, editions_for
from ..store.journal import Journal
from ..view import Lesson
from ..words import Message, worded
from .commands import ChangeSettings, PairedDevice

PAIRINGS_LIMIT = 16
_FAULTY, _WAS_DEAD = "faulty", "configured faulty"
_APART = ("board", "mixes", "own_players")
_CHOSEN = {one.name: one.type for one in fields(Settings) if one.name not in _APART}
_SENSELESS = (
    RulesError,
    msgspec.ValidationError,
    ValueError,
    TypeError,
    LookupError,
    StopIteration,
    RuntimeError,
)


def _plain(settings: Settings) -> dict[str, Any]:
    values = {name: getattr(settings, name) for name in _CHOSEN}
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(values))
    return plain


def _key(name: str, board: Board) -> str:
    """Seats and holes are kept by number, so boards that share a store each have their own."""
    return name if board.shape == Board().shape else f"{name} {'x'.join(map(str, board.shape))}"


def kept_faulty(kept: Mapping[str, Any], board: Board, dead: int) -> int:
    """A change in the configured `dead` reeds counts once, so a mended one stays trusted."""
    faulty, was_dead = (mask(kept.get(_key(name, board), ())) for name in (_FAULTY, _WAS_DEAD))
    return faulty & ~(was_dead & ~dead) | dead & ~was_dead


def _on_an_edition_that_takes_them(settings: Settings) -> Rules | None:
    for edition in editions_for(settings.board):
        with suppress(RulesError):
            return Rules.of(edition, settings.house_rules, settings.board)
    return None


def _with_unused_rules_kept(settings: Settings) -> Settings:
    """A store may have house rules that its edition has no use for. They become a mix."""
    all_used = settings.house_rules.items() <= settings.rules.switches.items()
    if all_used or not (whole := _on_an_edition_that_takes_them(settings)):
        return settings
    settings = replace(settings, house_rules=settings.rules.house_rules, own_rules=str(whole))
    name = worded([Message("store.restore.house_rules")], settings.language)
    # If the mix is refused, they are still among the choices, with no name.
    with suppress(RulesError):
        if name not in settings.mixes:
            return ChangeSettings(mixes={name: str(whole)}).applied_to(settings)
    return settings


class Remembered:
    def __init__(self, journal: Journal, configured: Settings) -> None:
        self._journal = journal
        self._configured = configured
        self._recalled: Settings | None = None
        self._order = {"colours": [configured.board.colours, None]}
        self._settings_key = _key("settings", configured.board)
        # Apart from the other settings, since together they could outgrow a row.
        self._mixes_key = _key("mixes", configured.board)

    def settings(self) -> Settings:
        """A key that has since been edited in the configuration wins over the older choice."""
        settings, base = self._configured, _plain(self._configured)
        kept = dict(self._journal.kept.get(self._settings_key, {}))
        order = kept.pop("colours", None)
        if kept and order is None:
            self._journal.keep(self._settings_key, kept | self._order)
        for name in filter(_CHOSEN.__contains__, kept):
            # One choice that makes no sense to this version must not cost the others.
            with suppress(*_SENSELESS):
                value, overrode = (self._reseated(name, one, order) for one in kept[name])
                if base[name] == overrode:
                    settings = replace(settings, **{name: msgspec.convert(value, _CHOSEN[name])})
        for name, rules in self._journal.kept.get(self._mixes_key, {}).items():
            # An edition may since have taken its name.
            own = f"{name} 2" if name in EDITIONS else name
            with suppress(*_SENSELESS):
                settings = replace(
                    settings, mixes={**settings.mixes, own: msgspec.convert(rules, str)}
                )
        self._recalled = _with_unused_rules_kept(settings)
        return self._recalled

    def _reseated(self, name: str, value: Any, order: Any) -> Any:
        """Seats are kept by number, so each follows its colour if their order has changed since."""
        if order is None or value is None or name not in ("names", "players", "first"):
            return value
        seats = seats_before(order[0], self._configured.board.colours)
        return seats.index(value) if name == "first" else [value[seat] for seat in seats]

    def keep_settings(self, settings: Settings) -> None:
        """Each choice that differs from the configuration, with the value that it overrides."""
        # Nothing was chosen. A restored choice may be waiting for its configuration to be copied.
        if settings is self._recalled:
            return
        self._recalled = None
        chosen, base = _plain(settings.reprinted(self._configured.board)), _plain(self._configured)
        differing = {key: [chosen[key], base[key]] for key in _CHOSEN if chosen[key] != base[key]}
        self._journal.keep(self._settings_key, differing and differing | self._order)
        if settings.mixes or self._mixes_key in self._journal.kept:
            self._journal.keep(self._mixes_key, settings.mixes)

    def faulty(self, dead: int) -> int:
        if self._journal.unread:
            return dead
        kept, board = self._journal.kept, self._configured.board
        faulty, key = kept_faulty(kept, board, dead), _key(_WAS_DEAD, board)
        if dead != mask(kept.get(key, ())):
            self.keep_faulty(faulty)
            self._journal.keep(key, list(each(dead)))
        return faulty

    def keep_faulty(self, holes: int) -> None:
        self._journal.keep(_key(_FAULTY, self._configured.board), list(each(holes)))

    def taught(self) -> frozenset[Lesson]:
        return frozenset(one for one in Lesson if one in self._journal.kept.get("taught", ()))

    def keep_taught(self, lessons: frozenset[Lesson]) -> None:
        self._journal.keep("taught", sorted(map(str, lessons)))

    def pairings(self) -> list[PairedDevice]:
        return list(self._journal.kept.get("pairings", ()))

    def pair(self, device: PairedDevice) -> None:
        self._journal.keep("pairings", [*self.pairings(), device][-PAIRINGS_LIMIT:])

    def revoke(self, digest: str) -> None:
        others = [device for device in self.pairings() if device["hash"] != digest]
        self._journal.keep("pairings", others)

    def invitations(self) -> dict[str, str]:
        """The hash of each invited colour's token."""
        return dict(self._journal.kept.get("invitations", {}))

    def invite(self, colour: str, digest: str | None) -> None:
        every = self.invitations() | {colour: digest}
        self._journal.keep("invitations", {one: known for one, known in every.items() if known})
