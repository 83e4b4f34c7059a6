"""The editions and a family's own mixes, as the pages offer them."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..referee.settings import Settings
from ..referee.story import rule_names
from ..rules import Rules, RulesError
from ..rules.clashes import Clash
from ..rules.editions import DECLARED, HANDICAPS, switches_for
from ..rules.switches import Switch, Value

SECONDS_A_POP, SECONDS_A_SECOND_DIE = 6, 3
_POPS_TO_SAMPLE = 6_000

CARDS = {
    "classic": "A 6 brings a peg out. Bump the others, and count exactly to get in.",
    "travel": "The classic game, with dots on the die.",
    "hasbro": "A 1 lets everyone else out, and XX earns a turn. Many more bumps.",
    "warp": "Warps throw a peg across the board, and XX earns a turn.",
    "power-die": "Hasbro, with a second die for shields and extra turns.",
    "quick": "For young children. Little waiting, and two pegs in win.",
    "two-dice": "Each die moves a different peg, and two pegs in win.",
    "headache": "Go round and round, capturing. The last colour left wins.",
}


def card(rules: Rules) -> dict[str, Any]:
    """For an edition."""
    title, about = rule_names(rules)[0], CARDS[rules.edition]
    return {"title": title, "about": about, "switches": rules.switches}


def choices(switch: Switch, pegs: int) -> dict[str, str]:
    """The values worth offering, with their labels."""
    if not switch.counts:
        return dict(switch.choices)
    counts = {str(count): str(count) for count in range(1, max(pegs, 3))}
    return dict(list(switch.choices.items())[:1]) | counts


@lru_cache(maxsize=2)
def barred(rules: Rules) -> dict[str, dict[str, str]]:
    """For each switch and handicap, the values that would make no sense now, and why."""
    board, found = rules.board, dict[str, dict[str, str]]()
    for_one = {f"{colour}.{name}": DECLARED[name] for colour in board.colours for name in HANDICAPS}
    for name, switch in (switches_for(board) | for_one).items():
        values: tuple[Value, ...] = tuple(choices(switch, board.pegs)) or switch.values
        for value in values:
            try:
                Rules.of(rules.edition, rules.house_rules | {name: value}, board)
            except RulesError as error:
                why = error.why if isinstance(error, Clash) else str(error)
                found.setdefault(name, {})[str(value).lower()] = why
    return found


def on_offer(settings: Settings) -> dict[str, Any]:
    rules = settings.rules
    resting = (key for key, value in settings.house_rules.items() if rules.switches[key] != value)
    return {
        "rules": str(rules),
        "chosen": settings.chosen,
        "handicaps": dict(rules.handicaps),
        "resting": [DECLARED[key].label for key in resting],
        "mixes": [(name, rule_names(settings.games[name])) for name in settings.mixes],
        "barred": barred(rules),
    }


@lru_cache(maxsize=64)
def usual_minutes(rules: Rules, players: int) -> int:
    """The mean of some games between `tips` players, so that it holds for any board and mix."""
    # A board that nobody asks should not wait for the import.
    from ..lab.match import Match, Tally, tally

    # It is the same game, so two samples must not give it two lengths.
    if rules.edition == "travel":
        return usual_minutes(replace(rules, edition="classic", dots=False), players)
    players = 4 if rules.teams else 2 if rules.two_colours else players
    match, total = Match(rules, ("tips",) * players), Tally(players)
    while total.pops < _POPS_TO_SAMPLE and total.games < 100:
        total.add(tally(match, 1, range(total.games, total.games + players)))
    minutes = total.pops_a_game.value * (SECONDS_A_POP + SECONDS_A_SECOND_DIE * rules.two_dice) / 60
    return max(round(minutes), 1) if minutes < 12.5 else 5 * round(minutes / 5)
