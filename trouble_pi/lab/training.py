"""The recipe for the shipped networks: one for any rules, and from it one for each edition.

The networks for the family rules are made in the same way, beginning from the first of those.
The two for a classic game of two colours begin from nothing, and play far more games.
"""

from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random

from ..players.expert import DUELS, FAMILY, GENERAL, HANDICAP, Expert, network_name, shipped
from ..players.features import ALL_FEATURES, TRAINED_ON, family_rules, nearest_known
from ..players.network import UNITS, Network
from ..rules import Rulebook, Rules
from ..rules.switches import EDITIONS, SWITCHES
from .duel import self_taught
from .generated import random_rules
from .learner import Learner, Lessons, lessons

SHARES = {GENERAL: 40, "classic": 24, "hasbro": 12, "warp": 12, "power-die": 12}
"""Each network's games, as a percentage of those asked for."""
FAMILY_SHARES = {
    FAMILY: (GENERAL, 48),
    "headache": (GENERAL, 24),
    "quick": (FAMILY, 24),
    "two-dice": (FAMILY, 12),
    HANDICAP: (FAMILY, 16),
}
"""Likewise, after the network that each begins from."""
DUEL_SHARE = 800
"""Likewise, for each of DUELS."""
SEPARATE = {name: share for name, (_, share) in FAMILY_SHARES.items()}
"""The shares of those that have dice of their own, and so can be made without the others."""
SEPARATE |= dict.fromkeys(DUELS.values(), DUEL_SHARE)
GENERAL_RATE, EDITION_RATE = 0.003, 0.001
ROUND = 16
"""Games between two improvements of the network."""
REMEMBERED = 3 * ROUND

_PLAIN_EDITIONS, _PLAIN_SWITCHES = list(EDITIONS)[:5], list(SWITCHES)[:11]
"""Those that come before the family rules."""
# Turning the board changes nothing for the network, so these are all the ways to sit.
_SEATINGS = {(0, 1): 1, (0, 2): 2, (0, 1, 2): 2, (0, 1, 2, 3): 5}


def games_in_all(games: int, only: str | None) -> int:
    share = SEPARATE[only] if only else sum((SHARES | SEPARATE).values())
    return games * share // 100


def train(
    games: int, seed: int, only: str | None, advance: Callable[[int], None]
) -> Iterator[tuple[str, Network]]:
    """Yield each network with its name as it is finished, telling `advance` of every game."""
    made: dict[str, Network] = {}
    if only is None:
        dice = Random(seed)
        general = Learner(UNITS, dice.getrandbits(64))
        for name, share in SHARES.items():
            learner = general if name == GENERAL else deepcopy(general)
            made[name] = _practise(learner, name, games * share // 100, dice, advance)
            yield name, made[name]
    for name, (parent, share) in FAMILY_SHARES.items():
        if only in (None, name):
            dice = Random(f"{seed} {name}")
            learner = Learner(UNITS, dice.getrandbits(64), ALL_FEATURES)
            learner.begin_from(shipped(parent) if only else made[parent])
            made[name] = _practise(learner, name, games * share // 100, dice, advance)
            yield name, made[name]
    for apart, name in DUELS.items():
        if only in (None, name):
            dice = Random(f"{seed} {name}")
            yield name, self_taught(apart, games * DUEL_SHARE // 100, dice.getrandbits(64), advance)


def _practise(
    learner: Learner, name: str, games: int, dice: Random, advance: Callable[[int], None]
) -> Network:
    rate = GENERAL_RATE if name in (GENERAL, "headache") else EDITION_RATE
    recent: deque[Lessons] = deque(maxlen=REMEMBERED)
    for played in range(0, games, ROUND):
        network = learner.network()
        for _ in range(min(ROUND, games - played)):
            book = _seated(_rules_for(name, dice), dice)
            recent.append(Lessons.of(book, lessons(book, Expert(book, network), dice)))
            advance(1)
        learner.study(list(recent), rate * (1 - played / games))
    return learner.network()


def _rules_for(name: str, dice: Random) -> Rules:
    """For the general networks, an edition with some of its switches drawn afresh."""
    if name == GENERAL:
        switches = {
            n: dice.choice(SWITCHES[n].values) for n in _PLAIN_SWITCHES if dice.random() < 1 / 3
        }
        return nearest_known(Rules.fitting(dice.choice(_PLAIN_EDITIONS), switches, TRAINED_ON))
    while name == FAMILY:
        rules = nearest_known(random_rules(dice, TRAINED_ON, 1 / 3))
        # Families add a rule or two to the classic game more often than to any other.
        if dice.random() < 0.4:
            rules = Rules.fitting("classic", rules.house_rules, TRAINED_ON)
        if any(family_rules(rules)) and not rules.safe_holes:
            return rules
    while name == HANDICAP:
        common = _rules_for(dice.choice(("classic", "classic", "quick", FAMILY)), dice)
        helped = dice.sample(TRAINED_ON.colours, dice.randint(1, 2))
        goals = {f"{colour}.goal": dice.choice(SWITCHES["goal"].values) for colour in helped}
        rules = Rules.of(common.edition, common.switches | goals)
        if network_name(rules) == HANDICAP:
            return rules
    return Rules.of(name)


def _seated(rules: Rules, dice: Random) -> Rulebook:
    (seats,) = dice.choices(list(_SEATINGS), list(_SEATINGS.values()))
    return Rulebook(rules, (0, 1, 2, 3) if rules.partnered else seats)
