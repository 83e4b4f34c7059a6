"""Settings that last over a restart, on top of the configuration file's."""

from dataclasses import fields, replace
from typing import Any

import msgspec

from ..referee.settings import Settings
from ..rules import RulesError

_CHOSEN = [field.name for field in fields(Settings) if field.name != "board"]


def _plain(settings: Settings) -> dict[str, Any]:
    values = {name: getattr(settings, name) for name in _CHOSEN}
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(values))
    return plain


def to_keep(settings: Settings, configured: Settings) -> dict[str, Any]:
    """Each choice that differs from the configuration, with the value that it overrides."""
    chosen, base = _plain(settings), _plain(configured)
    return {name: [chosen[name], base[name]] for name in _CHOSEN if chosen[name] != base[name]}


def restore(kept: dict[str, Any], configured: Settings) -> Settings:
    """A key that has since been edited in the configuration wins over the older choice."""
    base = _plain(configured)
    chosen = {
        name: tuple(value) if isinstance(value, list) else value
        for name, (value, overrode) in kept.items()
        if name in base and base[name] == overrode
    }
    try:
        return replace(configured, **chosen)  # type: ignore[arg-type]
    except RulesError:
        return configured
