"""Legal moves, their results and the order of turns."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from ..boards import HOME
from ..common.bits import each, mask
from ..common.errors import RulesError
from .compiling import mypyc_attr
from .editions import Rules
from .state import NOBODY, State
from .steps import Move, Steps

TRIES: Final = 3

# Skips the NamedTuple's Python-level constructor, which would be a quarter of a pop's time.
_new: Final = tuple.__new__


@mypyc_attr(allow_interpreted_subclasses=True)
class Trouble:
    """The game with one die. It is apart from `Engine` so that it can be compiled."""

    def __init__(
        self,
        rules: Rules,
        seats: Iterable[int],
        bumps: bool = True,
        lost: tuple[int, ...] = (),
        midway: bool = False,
    ) -> None:
        """With `bumps=False`, for analysis only, rivals share a hole and nobody is ever sent HOME.

        `lost` has a seat once for each peg that it plays without. `midway` is for a game that has
        begun, in which a team may have lost a player.
        """
        self.rules = rules
        self.lost = lost
        board = rules.board
        self.seats = tuple(sorted(set(seats)))
        if len(self.seats) != 4 and (rules.two_colours or (rules.teams and not midway)):
            switch = "teams" if rules.teams else "two_colours"
            raise RulesError(f"{switch} needs all four colours on the board")
        if len(self.seats) < 2:
            raise RulesError("a game needs at least two colours")
        if not set(self.seats) <= set(board.seats):
            raise RulesError(f"the {board.title} board's seats are 0 to {board.seats[-1]}")
        self.players = (0, 1) if rules.two_colours else self.seats
        self.seats_of = tuple(
            (seat, seat ^ 2) if rules.two_colours else (seat,) for seat in board.seats
        )
        self.pegs = tuple(board.pegs - lost.count(seat) for seat in board.seats)
        """How many each seat plays with."""
        self.goals = tuple(min(rules.goal_of(seat), self.pegs[seat]) for seat in board.seats)
        """How many each seat needs in FINISH."""
        self.bumpable = board.track_holes & ~rules.safe_holes if bumps else 0
        """The holes from which a peg can be sent HOME."""
        self._first_finish = board.track
        self._track = board.track_holes
        self._lanes = board.finish_holes
        self._bumps = bumps
        self._paired = rules.two_colours
        self._partnered = rules.partnered
        self._once = rules.sixes == "once"
        self._free = rules.one == "free-entry"
        self._tries = rules.tries == "three"
        self._bump_bonus = rules.bump_bonus
        self._allies = [
            [other for other in self.seats if self.side(other) == self.side(seat)]
            for seat in board.seats
        ]
        self._after = [
            next((other for other in self.players if other > seat), self.players[0])
            for seat in board.seats
        ]
        self._tabulate()

    def _tabulate(self) -> None:
        rules, board = self.rules, self.rules.board
        self._entry = [
            Move(seat, HOME, start, xx=rules.double_trouble and start in board.xx)
            for seat, start in enumerate(map(board.start, board.seats))
        ]
        self._steps = [
            [Steps(rules, entry, pegs, die) for die in range(7)]
            for entry, pegs in zip(self._entry, self.pegs, strict=True)
        ]

    # Who is who

    def player(self, seat: int) -> int:
        return seat % 2 if self._paired else seat

    def side(self, seat: int) -> int:
        """Those who win together are known by their first seat."""
        return seat % 2 if self._partnered else seat

    def movers(self, state: State, player: int) -> tuple[int, ...]:
        """The seats whose pegs a player's pop moves."""
        all_in = (state.pegs[player] & self._lanes[player]).bit_count() == self.pegs[player]
        return (player ^ 2,) if all_in and self.rules.teams else self.seats_of[player]

    def racing(self, state: State) -> tuple[int, ...]:
        """The players who have neither a place nor an end to their chances."""
        return tuple(player for player in self.players if player not in state.places)

    def place(self, state: State, player: int) -> int | None:
        """From 1. Partners share theirs."""
        sides = list(dict.fromkeys(map(self.side, state.places)))
        return sides.index(self.side(player)) + 1 if player in state.places else None

    # Positions

    def start(self, first: int) -> State:
        begun = enumerate(self.rules.head_starts)
        return State(tuple(start * (seat in self.seats) for seat, start in begun), first)

    def position(self, pegs: Mapping[int, Iterable[int]], turn: int) -> State:
        """A checked position, from each seat's holes outside HOME."""
        board = self.rules.board
        masks, taken = [0] * len(board.seats), 0
        for seat, listed in pegs.items():
            holes = list(listed)
            if seat not in self.seats or len(holes) > board.pegs:
                raise RulesError(f"{board.colours[seat]} does not have {len(holes)} pegs in play")
            for hole in holes:
                if not self._holes_for(seat) >> hole & 1:
                    raise RulesError(
                        f"a {board.colours[seat]} peg cannot be on {board.names[hole]}"
                    )
                if taken >> hole & 1:
                    raise RulesError(f"two pegs cannot share {board.names[hole]}")
                taken |= 1 << hole
            masks[seat] = mask(holes)
        if turn not in self.seats:
            raise RulesError(f"it cannot be {board.colours[turn]}'s turn: they are not playing")
        for player in self.players:
            if self._finished(masks, player):
                raise RulesError(f"{board.colours[player]} has already won in that position")
        return State(tuple(masks), self.player(turn))

    def _holes_for(self, seat: int) -> int:
        return self._track | self._lanes[seat]

    def waiting(self, state: State, seat: int) -> int:
        """How many of a seat's pegs can still come out of HOME."""
        return self.pegs[seat] - state.pegs[seat].bit_count()

    def tries_left(self, state: State) -> int:
        """Of three to get out, for whoever is to pop. It is 0 where a miss is just a miss."""
        if not self._tries or state.turn == NOBODY:
            return 0
        out = any(state.pegs[seat] & self._track for seat in self.movers(state, state.turn))
        return 0 if out else max(TRIES - state.extra.missed, 1)

    # Moves

    def sources(self, state: State, seat: int) -> list[int]:
        """Where a seat's next move could begin: HOME, and the holes of its pegs on the track."""
        return [HOME] * bool(self.waiting(state, seat)) + list(each(state.pegs[seat] & self._track))

    def lone_moves(self, seat: int, source: int, die: int) -> tuple[Move, ...]:
        """What a peg could do with nothing in its way."""
        steps = self._steps[seat][die]
        move = steps.entry if source == HOME else steps.by_hole[source]
        return (move,) if move else ()

    def moves(self, state: State, die: int) -> list[Move]:
        """The legal moves for whoever has popped this number."""
        if self._partnered:
            return self._partners_moves(state, die)
        player = state.turn
        own = state.pegs[player]
        return self._steps[player][die].legal(own, own | state.shield)

    def _partners_moves(self, state: State, die: int) -> list[Move]:
        pegs, player = state.pegs, state.turn
        barred = pegs[player] | pegs[player ^ 2] | state.shield
        seats = self.movers(state, player)
        return [move for n in seats for move in self._steps[n][die].legal(pegs[n], barred)]

    def victims(self, state: State, move: Move) -> list[tuple[int, int]]:
        """The seat and hole of each peg that a legal move sends HOME."""
        if not self._bumps:
            return []
        return [(seat, hole) for seat in self.seats for hole in each(state.pegs[seat] & move.lands)]

    def play(self, state: State, die: int, move: Move | None, symbol: str = "blank") -> State:
        """The state after a pop and one of its legal moves, or None if it had none."""
        pegs, player, earned, shield, _, places = state
        fresh = symbol == "again"
        if move is not None:
            lands = move.lands
            after = list(pegs)
            for holes in pegs:
                if holes & lands and self._bumps:
                    after = _vacated(pegs, lands)
                    fresh = fresh or self._bump_bonus
            after[move.seat] ^= move.flip
            pegs = tuple(after)
            if symbol == "shield" or shield & move.carries:
                shield = 1 << move.target & self._track
            if move.target >= self._first_finish and self._finished(after, player):
                return self._placed(State(pegs, player, False, shield, (), places), player)
            fresh = fresh or move.xx
        elif die == 1 and self._free:
            others = _besides(self.racing(state), player)
            turn = player if fresh else self._next(state)
            return State(pegs, turn, False, shield, others, places)
        elif self._tries and not fresh and (left := self.tries_left(state)):
            six = die == 6 and not (earned and self._once)
            if six or left > 1:
                return State(pegs, player, six, shield, (), places).having(missed=TRIES - left + 1)
        if fresh:
            return _new(State, (pegs, player, False, shield, (), places))
        if die == 6 and not (earned and self._once):
            return _new(State, (pegs, player, True, shield, (), places))
        turn = self._next(state) if places else self._after[player]
        return _new(State, (pegs, turn, False, shield, (), places))

    def entries(self, state: State) -> list[Move]:
        """The free entries that can be made now."""
        found = []
        for player in state.entries:
            allies = self._allies[player]
            barred = state.shield | state.pegs[allies[0]] | state.pegs[allies[-1]]
            found += [
                self._entry[seat]
                for seat in self.seats_of[player]
                if self.waiting(state, seat) and not self._entry[seat].lands & barred
            ]
        return found

    def enter(self, state: State, entry: Move) -> State:
        """The state after one of those free entries."""
        pegs = _vacated(state.pegs, entry.lands if self._bumps else 0)
        pegs[entry.seat] |= entry.flip
        left = _besides(state.entries, self.player(entry.seat))
        return state._replace(pegs=tuple(pegs), entries=left)

    # Leaving and finishing

    def without(self, state: State, player: int) -> State:
        """The state once a player has dropped out. The last side left takes the next place."""
        state = self._cleared(state, player, -1)
        racing = _besides(self.racing(state), player)
        if len(set(map(self.side, racing))) == 1:
            return self.ended(state._replace(places=(*state.places, *racing)))
        return self._passing_over(state, player)

    def after_loss(self, state: State, seat: int) -> State:
        """The state once a seat has lost a peg, from the engine that knows of the loss."""
        return self.reviewed(state)

    def after_skip(self, state: State, seat: int) -> State:
        """The state once a seat has had no peg to make its entry with."""
        return state._replace(entries=_besides(state.entries, self.player(seat)))

    def reviewed(self, state: State) -> State:
        """A side that has lost a peg or a partner may have nothing left to do."""
        done = (player for player in self.racing(state) if self._finished(state.pegs, player))
        return state if (player := next(done, None)) is None else self._placed(state, player)

    def _placed(self, state: State, player: int) -> State:
        side = dict.fromkeys(map(self.player, self._allies[player]))
        state = state._replace(places=(*state.places, *side))
        if self.rules.play_on and len(state.places) < len(self.players) - 1:
            return self._passing_over(self._cleared(state, player, self._track), player)
        return self.ended(state)

    def ended(self, state: State) -> State:
        return state.passed_to(NOBODY)._replace(entries=())

    def _cleared(self, state: State, player: int, holes: int) -> State:
        own = self.seats_of[player]
        pegs = tuple(held & ~holes if n in own else held for n, held in enumerate(state.pegs))
        return state._replace(pegs=pegs, shield=state.shield & sum(pegs))

    def _passing_over(self, state: State, player: int) -> State:
        state = state._replace(entries=_besides(state.entries, player))
        return state.passed_to(self._next(state)) if state.turn == player else state

    def _finished(self, pegs: Sequence[int], player: int) -> bool:
        seats = self._allies[player]
        return all((pegs[n] & self._lanes[n]).bit_count() >= self.goals[n] for n in seats)

    def _next(self, state: State) -> int:
        player, racing = self._after[state.turn], self.racing(state)
        while player not in racing:
            player = self._after[player]
        return player


# A comprehension in `play` would slow every pop, since the names that it uses become cells.


def _vacated(pegs: tuple[int, ...], holes: int) -> list[int]:
    return [held & ~holes for held in pegs]


def _besides(players: tuple[int, ...], player: int) -> tuple[int, ...]:
    return tuple(other for other in players if other != player)
