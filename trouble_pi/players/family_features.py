"""What the networks for the family rules and Headache are told besides, in the same way."""

from collections.abc import Sequence
from itertools import accumulate

from ..common.bits import each
from ..rules import Engine, Rules, State
from . import features
from .features import FEATURES, SEATS, TRAINED_ON, Features
from .reach import seat_reach

_COUNTS = TRAINED_ON.pegs + 1
_SHARED = FEATURES + 5
_NEEDS, _SPARE, _IN_PLAY, _MISSED, _BLOCK = accumulate(
    (
        0,
        _COUNTS * _COUNTS,  # pegs that FINISH still needs, and how many of those are in HOME
        TRAINED_ON.track,  # a peg on this hole, behind those that are needed
        _COUNTS * _COUNTS,  # pegs captured, and pegs on the track
        3,  # tries missed
    )
)
ALL_FEATURES = _SHARED + len(SEATS) * _BLOCK


def _switched(rules: Rules) -> tuple[bool, ...]:
    return (
        rules.tries == "three",
        rules.entry == "one-or-six",
        rules.teams,
        rules.two_dice,
        bool(rules.safe_holes),
    )


def family_rules(rules: Rules) -> tuple[object, ...]:
    """Those of them that change what a good move is."""
    return *_switched(rules), *(rules.board.pegs - rules.goal_of(n) for n in rules.board.seats)


def feature_count(rules: Rules) -> int:
    return ALL_FEATURES if any(family_rules(rules)) else FEATURES


def seen_from(seat: int, count: int) -> list[int]:
    """What each of the first `count` features becomes when this seat is put first."""
    turned = [_feature((other - seat) % 4, n) for other in SEATS for n in range(_BLOCK)]
    return [*features.seen_from(seat), *range(FEATURES, _SHARED), *turned][:count]


def _feature(seat: int, offset: int) -> int:
    return _SHARED + seat * _BLOCK + offset


class FamilyFeatures(Features):
    def __init__(self, engine: Engine, racing: tuple[int, ...]) -> None:
        super().__init__(engine, racing)
        self._engine = engine
        self._racing = [seat for player in racing for seat in engine.seats_of[player]]
        self._always = [FEATURES + n for n, on in enumerate(_switched(engine.rules)) if on]
        self._known: dict[tuple[int, int, int], tuple[list[int], int]] = {}

    def __call__(self, state: State, reaching: Sequence[int] = ()) -> list[int]:
        found, reaches, extra = self._always.copy(), [0] * len(SEATS), state.extra
        if len(self._known) > 5000:
            self._known = {}
        known = self._known
        for seat in self._racing:
            key = seat, state.pegs[seat], extra.captured.count(seat)
            if key not in known:
                known[key] = self._of_seat(*key), seat_reach(self._engine, state, seat)
            own, reaches[seat] = known[key]
            found += own
        if extra.missed:
            found.append(_feature(state.turn, _MISSED + extra.missed - 1))
        return super().__call__(state, reaches) + found

    def _of_seat(self, seat: int, pegs: int, captured: int) -> list[int]:
        out = [TRAINED_ON.progress(seat, hole) for hole in each(pegs & TRAINED_ON.track_holes)]
        if self._engine.rules.safe_holes:
            return [_feature(seat, _IN_PLAY + captured * _COUNTS + len(out))]
        needs = max(self._engine.goals[seat] - (pegs.bit_count() - len(out)), 0)
        spare = (_feature(seat, _SPARE + progress) for progress in sorted(out)[::-1][needs:])
        return [_feature(seat, _NEEDS + needs * _COUNTS + max(needs - len(out), 0)), *spare]
