"""Checking a change to the rules, the handicaps or the saved mixes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..boards.board import is_one_line
from ..referee.events import NAME_LIMIT
from ..referee.settings import Settings
from ..rules import Rules, RulesError
from ..rules.editions import edition_named, read_switch, switch_named
from ..rules.switches import Value


def rule_changes(settings: Settings, given: Mapping[str, Any]) -> dict[str, Any]:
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
        old = changes.get("house_rules", settings.house_rules)
        resting = {key: value for key, value in old.items() if key not in new}
        changes["house_rules"] = rules.house_rules | resting
        handicaps = dict(rules.handicaps) | handicaps
    if "handicaps" in given or handicaps:
        changes["handicaps"] = _handicaps(settings.handicaps, handicaps, rules)
    if "mixes" in given:
        changes["mixes"] = _mixes(settings, given["mixes"])
    return changes


def _handicaps(
    old: Mapping[str, Value], new: Mapping[str, object], rules: Rules
) -> dict[str, Value]:
    named = [switch_named(key) for key in new]
    if plain := [key for key in named if "." not in key]:
        raise RulesError(f"a handicap is for one colour; write it as red.{plain[0]}")
    added = dict(read_switch(key, value) for key, value in new.items() if value is not None)
    Rules.of(rules.edition, rules.house_rules | added, rules.board)
    return {key: value for key, value in old.items() if key not in named} | added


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
        rules = replace(Rules.parse(text, board), handicaps=())
        if not rules.house_rules:
            raise RulesError(f"that is the {rules.edition} edition as it is; change a rule first")
        if twin := next((old for old in mixes if old != name and mixes[old] == str(rules)), None):
            raise RulesError(f"those rules are already saved as “{twin}”")
        mixes[name] = str(rules)
    return mixes


def _check_name(name: str) -> None:
    if not 0 < len(name) <= NAME_LIMIT or not is_one_line(name):
        raise RulesError(f"a mix needs a name of 1 to {NAME_LIMIT} characters, on one line")
    try:
        edition = edition_named(name.replace(" ", "-"))
    except RulesError:
        return
    raise RulesError(f"{edition} is an edition; give the mix another name")
