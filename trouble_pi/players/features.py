"""What the expert's network is told about a position.

A feature is a number. The first ones describe the rules. Then each seat has a block of its own,
in which holes are counted from its START, so that turning the board only reorders the blocks.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, chain

from ..boards import HOME, Board
from ..common.bits import each
from ..rules import Position, Rulebook, Rules
from .tips import FACES, every_face, reaches, seat_reach

TRAINED_ON = Board()
"""The networks know boards of this shape alone, however they are printed."""
SEATS, _PEGS, _TRACK = TRAINED_ON.seats, TRAINED_ON.pegs, TRAINED_ON.track
_TRACK_HOLES, _EVERY_FACE = TRAINED_ON.track_holes, every_face(TRAINED_ON)

SWITCHED = (
    ("one", "free-entry"),
    ("sixes", "once"),
    ("finish", "exact"),
    ("finish", "easy"),
    ("finish", "any"),
    ("double_trouble", True),
    ("warp", True),
    ("bump_bonus", True),
    ("two_colours", True),
    ("power_die", True),
)
"""The switch settings that change what a good move is."""

_ALSO_KNOWN = ("tries", "entry", "teams", "two_dice")
_KNOWN_FOR_ONE_COLOUR = ("goal", "head_start")

_RACING = len(SWITCHED)
_SHARED = _RACING + len(SEATS) - 1

_STOCKS = [(lane, out) for lane in range(1 << _PEGS) for out in range(_PEGS - lane.bit_count() + 1)]
STRETCH = 2
_STRETCHES = _TRACK // STRETCH
_PEG, _STOCK, _SHIELD, _EXPOSED, _TURN, _EARNED, _ABSENT, _BLOCK = accumulate(
    (
        0,
        _TRACK,  # a peg on this hole
        len(_STOCKS),  # which FINISH holes are full, and how many pegs are on the track
        _STRETCHES,  # the shield, on this stretch of track
        _STRETCHES * 3 * 2,  # a face lets this rival bump here, before or after the peg can flee
        1,
        1,
        1,
    )
)
FEATURES = _SHARED + len(SEATS) * _BLOCK


@lru_cache(maxsize=8)
def nearest_known(rules: Rules) -> Rules:
    """Without the switches and handicaps that no network is told of."""
    known = {
        key: value
        for key, value in rules.switches.items()
        if (key, value) in SWITCHED
        or key in _ALSO_KNOWN
        or key.rpartition(".")[2] in _KNOWN_FOR_ONE_COLOUR
    }
    return Rules.of(rules.edition, Rules().switches | known, rules.board)


def absent(seat: int) -> int:
    """The feature of a seat that is not in the race."""
    return _feature(seat, _ABSENT)


def placing(seat: int) -> range:
    """The features that say where a seat's pegs are: one for each track hole, then its stocks."""
    return range(_feature(seat, _PEG), _feature(seat, _SHIELD))


def in_duel(seat: int, rival: int) -> list[int]:
    """Those of a seat's features that can change in a classic game against one rival.

    After its placing come its pegs exposed on its own turn, the same on the rival's, and its turn.
    """
    exposed = (sorted(set(_exposures(seat, rival, sooner))) for sooner in (False, True))
    return [*placing(seat), *chain(*exposed), _feature(seat, _TURN)]


def _feature(seat: int, offset: int) -> int:
    return _SHARED + seat * _BLOCK + offset


class Features:
    """Describes positions in which these players are still racing."""

    def __init__(self, book: Rulebook, racing: tuple[int, ...]) -> None:
        rules = nearest_known(book.rules)
        seats = [seat for player in racing for seat in book.rules.seats_of(player)]
        always = [n for n, (name, value) in enumerate(SWITCHED) if getattr(rules, name) == value]
        always.append(_RACING + len(racing) - 2)
        always += [absent(seat) for seat in SEATS if seat not in seats]
        self._openings = {
            (turn, earned): always
            + [_feature(seat, _TURN) for seat in book.rules.seats_of(turn)]
            + ([_feature(turn, _EARNED)] if earned and rules.sixes == "once" else [])
            for turn in racing
            for earned in (False, True)
        }
        exposures = {
            (seat, rival, sooner): _exposures(seat, rival, sooner)
            for seat in seats
            for rival in seats
            if book.rules.side(rival) != book.rules.side(seat)
            for sooner in (False, True)
        }

        def wait(seat: int, turn: int) -> int:
            return (book.rules.player(seat) - turn) % 4

        self._seats = {
            turn: [
                (
                    seat,
                    _stocks(seat),
                    _pegs(seat, reaches(book)[seat]),
                    reaches(book)[seat][HOME],
                    [
                        (prey, exposures[prey, seat, wait(seat, turn) < wait(prey, turn)])
                        for prey in seats
                        if book.rules.side(prey) != book.rules.side(seat)
                        if not book.rules.own[prey]["never_bumped"]
                    ],
                )
                for seat in seats
            ]
            for turn in racing
        }

    def __call__(self, position: Position, reaching: Sequence[int] = ()) -> list[int]:
        """The features that hold. One that holds twice over is listed twice.

        `reaching` has each seat's reach, if that is not simply the reach of all its pegs.
        """
        pegs, turn, shield = position.pegs, position.turn, position.shield
        found = self._openings[turn, position.again == "six"].copy()
        bumpable = (pegs[0] | pegs[1] | pegs[2] | pegs[3]) & _TRACK_HOLES & ~shield
        for seat, stocks, lone, entry, preys in self._seats[turn]:
            own = pegs[seat]
            count = own.bit_count()
            found.append(stocks[own & ~_TRACK_HOLES | count])
            reach = entry if count < _PEGS else 0
            left = own & _TRACK_HOLES
            while left:
                peg = left & -left
                left ^= peg
                feature, more = lone[peg]
                found.append(feature)
                reach |= more
            if reaching:
                reach = reaching[seat]
            if own & shield:
                stretch = TRAINED_ON.progress(seat, shield.bit_length() - 1) // STRETCH
                found.append(_feature(seat, _SHIELD + stretch))
            if reach := reach & (bumpable & ~own) * _EVERY_FACE:
                for prey, exposures in preys:
                    hits = reach & (pegs[prey] & _TRACK_HOLES) * _EVERY_FACE
                    while hits:
                        found.append(exposures[hits.bit_length() - 1])
                        hits ^= 1 << hits.bit_length() - 1
        return found


def _stocks(seat: int) -> dict[int, int]:
    """Keyed by a seat's full FINISH holes, with its count of pegs out of HOME in the low bits."""
    return {
        lane << TRAINED_ON.finish(seat, 1) | lane.bit_count() + out: _feature(seat, _STOCK + n)
        for n, (lane, out) in enumerate(_STOCKS)
    }


def _pegs(seat: int, lone: dict[int, int]) -> dict[int, tuple[int, int]]:
    return {
        1 << hole: (_feature(seat, _PEG + TRAINED_ON.progress(seat, hole)), lone[hole])
        for hole in range(_TRACK)
    }


def _exposures(seat: int, rival: int, sooner: bool) -> list[int]:
    """For each bit of a rival's reach, the feature of this seat's peg standing there."""
    first = _feature(seat, _EXPOSED + (((rival - seat) % 4 - 1) * 2 + sooner) * _STRETCHES)
    return [first + TRAINED_ON.progress(seat, hole) // STRETCH for hole in range(_TRACK)] * len(
        FACES
    )


# The networks for the family rules and Headache are told more, in the same way.

_COUNTS = TRAINED_ON.pegs + 1
_FAMILY_SHARED = FEATURES + 5
_NEEDS, _SPARE, _IN_PLAY, _MISSED, _FAMILY_BLOCK = accumulate(
    (
        0,
        _COUNTS * _COUNTS,  # pegs that FINISH still needs, and how many of those are in HOME
        TRAINED_ON.track,  # a peg on this hole, behind those that are needed
        _COUNTS * _COUNTS,  # pegs captured, and pegs on the track
        3,  # tries missed
    )
)
ALL_FEATURES = _FAMILY_SHARED + len(SEATS) * _FAMILY_BLOCK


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
    plain = [_feature((other - seat) % 4, n) for other in SEATS for n in range(_BLOCK)]
    family = [
        _family_feature((other - seat) % 4, n) for other in SEATS for n in range(_FAMILY_BLOCK)
    ]
    return [*range(_SHARED), *plain, *range(FEATURES, _FAMILY_SHARED), *family][:count]


def _family_feature(seat: int, offset: int) -> int:
    return _FAMILY_SHARED + seat * _FAMILY_BLOCK + offset


class FamilyFeatures(Features):
    def __init__(self, book: Rulebook, racing: tuple[int, ...]) -> None:
        super().__init__(book, racing)
        self._book = book
        self._racing = [seat for player in racing for seat in book.rules.seats_of(player)]
        self._always = [FEATURES + n for n, on in enumerate(_switched(book.rules)) if on]
        self._known: dict[tuple[int, int, int], tuple[list[int], int]] = {}

    def __call__(self, position: Position, reaching: Sequence[int] = ()) -> list[int]:
        found, reaches = self._always.copy(), [0] * len(SEATS)
        if len(self._known) > 5000:
            self._known = {}
        known = self._known
        for seat in self._racing:
            key = seat, position.pegs[seat], position.captured.count(seat)
            if key not in known:
                known[key] = self._of_seat(*key), seat_reach(self._book, position, seat)
            own, reaches[seat] = known[key]
            found += own
        if position.missed:
            found.append(_family_feature(position.turn, _MISSED + position.missed - 1))
        return super().__call__(position, reaches) + found

    def _of_seat(self, seat: int, pegs: int, captured: int) -> list[int]:
        out = [TRAINED_ON.progress(seat, hole) for hole in each(pegs & TRAINED_ON.track_holes)]
        if self._book.rules.safe_holes:
            return [_family_feature(seat, _IN_PLAY + captured * _COUNTS + len(out))]
        needs = max(self._book.goals[seat] - (pegs.bit_count() - len(out)), 0)
        spare = (_family_feature(seat, _SPARE + progress) for progress in sorted(out)[::-1][needs:])
        return [_family_feature(seat, _NEEDS + needs * _COUNTS + max(needs - len(out), 0)), *spare]
