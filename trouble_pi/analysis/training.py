"""The recipe for the shipped networks: one for any rules, and from it one for each edition."""

from collections import deque
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random

from ..players.expert import GENERAL, Expert
from ..players.network import Network
from ..rules import EDITIONS, SWITCHES, Engine, Rules
from .learner import Learner, Lessons
from .selfplay import lessons

UNITS = 64
SHARES = {GENERAL: 40, "classic": 24, "hasbro": 12, "warp": 12, "power-die": 12}
"""Each network's percentage of the games."""
GENERAL_RATE, EDITION_RATE = 0.003, 0.001
ROUND = 16
"""Games between two improvements of the network."""
REMEMBERED = 3 * ROUND

# Turning the board changes nothing for the network, so these are all the ways to sit.
_SEATINGS = {(0, 1): 1, (0, 2): 2, (0, 1, 2): 2, (0, 1, 2, 3): 5}


def train(games: int, seed: int, advance: Callable[[int], None]) -> Iterator[tuple[str, Network]]:
    """Yield each network with its name as it is finished, telling `advance` of every game."""
    dice = Random(seed)
    general = Learner(UNITS, dice.getrandbits(64))
    for name, share in SHARES.items():
        learner = general if name == GENERAL else deepcopy(general)
        _practise(learner, name, games * share // 100, dice, advance)
        yield name, learner.network()


def _practise(
    learner: Learner, name: str, games: int, dice: Random, advance: Callable[[int], None]
) -> None:
    rate = GENERAL_RATE if name == GENERAL else EDITION_RATE
    recent: deque[Lessons] = deque(maxlen=REMEMBERED)
    for played in range(0, games, ROUND):
        network = learner.network()
        for _ in range(min(ROUND, games - played)):
            engine = _seated(_any_rules(dice) if name == GENERAL else Rules.of(name), dice)
            recent.append(Lessons.of(engine, lessons(engine, Expert(engine, network), dice)))
            advance(1)
        learner.study(list(recent), rate * (1 - played / games))


def _any_rules(dice: Random) -> Rules:
    """An edition with about a third of its switches drawn afresh."""
    switches = {
        name: dice.choice(values) for name, values in SWITCHES.items() if dice.random() < 1 / 3
    }
    return Rules.of(dice.choice(list(EDITIONS)), switches)


def _seated(rules: Rules, dice: Random) -> Engine:
    (seats,) = dice.choices(list(_SEATINGS), list(_SEATINGS.values()))
    return Engine(rules, range(4) if rules.two_colours else seats)
