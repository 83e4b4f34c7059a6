"""The rules that a game has picked, applied: legal moves, their results and the order of turns."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from ..boards import HOME
from ..common.bits import each
from ..common.errors import RulesError
from . import clauses
from .clauses import TRIES, Proposal
from .position import NOBODY, Move, Position, lands_of
from .switches import Rules

_Table = dict[int, dict[int, tuple[Proposal, ...]]]
"""What is proposed for one seat: by the number, and then by the peg's hole."""


@lru_cache(maxsize=16)
def _table(rules: Rules, seat: int) -> _Table:
    holes = (HOME, *each(rules.holes_for(seat)))
    return {
        die: {hole: tuple(clauses.proposals(rules, seat, hole, die)) for hole in holes}
        for die in range(1, 7)
    }


class Rulebook:
    """For one set of seats. A pop is `popped`, and then `play` for as long as dice are left."""

    def __init__(
        self, rules: Rules, seats: tuple[int, ...], lost: tuple[int, ...] = (), bumps: bool = True
    ) -> None:
        """`lost` has a seat once for each peg that it plays without.

        With `bumps=False`, for analysis only, rivals share a hole and nobody is ever sent HOME.
        """
        if rules.headache and not bumps:
            raise RulesError("headache could never end without its captures")
        board = rules.board
        self.rules, self.seats, self.lost, self._bumps = rules, seats, lost, bumps
        self.players = tuple(sorted(set(map(rules.player, seats))))
        self.allies = [
            [other for other in seats if rules.side(other) == rules.side(seat)]
            for seat in board.seats
        ]
        """For each seat, those in the game that are on its side, itself among them."""
        self.pegs = tuple(board.pegs - lost.count(seat) for seat in board.seats)
        """How many each seat plays with."""
        self.goals = tuple(min(rules.goal_of(seat), self.pegs[seat]) for seat in board.seats)
        """How many each seat needs in FINISH."""
        self.bumpable = board.track_holes & ~rules.safe_holes if bumps else 0
        """The holes from which a peg can be sent HOME."""
        self.proposed = {seat: _table(rules, seat) for seat in seats}
        self._forfeits = clauses.forfeits(rules)
        self._bars = clauses.bars(rules)
        self._narrowings = clauses.narrowings(rules)
        self._bonuses = clauses.bonuses(rules)
        self._has_finished = clauses.ending(rules)
        self._seats_of = [rules.seats_of(seat) for seat in board.seats]
        self._left_of = [
            next((other for other in self.players if other > seat), self.players[0])
            for seat in board.seats
        ]
        self._bumping: dict[tuple[Move, int], Move] = {}

    def __reduce__(self) -> tuple[object, ...]:
        """The tables are large, so another process builds its own."""
        return rulebook, (self.rules, self.seats, self.lost, self._bumps)

    # Beginning

    def start(self, first: int, pegs: Mapping[int, Iterable[int]] | None = None) -> Position:
        """With any head starts; or else with each seat's `pegs` in these holes outside HOME."""
        rules, board = self.rules, self.rules.board
        if rules.partnered and len(self.seats) != 4:
            switch = "teams" if rules.teams else "two_colours"
            raise RulesError(f"{switch} needs all four colours on the board")
        if len(self.seats) < 2:
            raise RulesError("a game needs at least two colours")
        if first not in self.seats:
            raise RulesError(f"it cannot be {board.colours[first]}'s turn: they are not playing")
        if pegs is None:
            pegs = {seat: each(rules.head_starts[seat]) for seat in self.seats}
        held = [0 for _ in board.seats]
        for seat, holes in pegs.items():
            colour, holes = board.colours[seat], list(holes)
            if seat not in self.seats or len(holes) > board.pegs:
                raise RulesError(f"{colour} does not have {len(holes)} pegs in play")
            for hole in holes:
                if not rules.holes_for(seat) >> hole & 1:
                    raise RulesError(f"a {colour} peg cannot be on {board.names[hole]}")
                if sum(held) >> hole & 1:
                    raise RulesError(f"two pegs cannot share {board.names[hole]}")
                held[seat] |= 1 << hole
        position = Position(tuple(held), rules.player(first))
        for player in self.players:
            if self._has_finished(self, position, player):
                raise RulesError(f"{board.colours[player]} has already won in that position")
        return position

    # How a position stands

    def racing(self, position: Position) -> tuple[int, ...]:
        """The players who have neither a place nor an end to their chances."""
        out = [n for n in position.captured if position.captured.count(n) >= self.pegs[n]]
        return tuple(n for n in self.players if n not in position.places and n not in out)

    def place(self, position: Position, player: int) -> int | None:
        """From 1. Partners share theirs."""
        sides = list(dict.fromkeys(map(self.rules.side, position.places)))
        return sides.index(self.rules.side(player)) + 1 if player in position.places else None

    def movers(self, position: Position) -> tuple[int, ...]:
        """The seats whose pegs the pop moves. With every peg in, a player moves their partner's."""
        rules, player = self.rules, position.turn
        if rules.teams and rules.partner(player) in self.seats:
            finished = position.pegs[player] & rules.board.finish_holes[player]
            if finished.bit_count() == self.pegs[player]:
                return (rules.partner(player),)
        return self._seats_of[player]

    def waiting(self, position: Position, seat: int) -> int:
        """How many of a seat's pegs can still come out of HOME."""
        return self.pegs[seat] - position.pegs[seat].bit_count() - position.captured.count(seat)

    def tries_left(self, position: Position) -> int:
        """Of three to get out, for whoever is to pop. It is 0 where a miss is just a miss."""
        turn = position.turn
        if turn == NOBODY or not self.rules.three_tries[turn] or self._on_the_track(position):
            return 0
        return max(TRIES - position.missed, 1)

    def sources(self, position: Position, seat: int) -> list[int]:
        """Where a seat's next move could begin, outside FINISH."""
        holes = list(each(position.pegs[seat] & self.rules.board.track_holes))
        if not self.waiting(position, seat):
            return holes
        return [HOME] if self.rules.headache else [HOME, *holes]

    def _on_the_track(self, position: Position) -> bool:
        track = self.rules.board.track_holes
        return any(position.pegs[seat] & track for seat in self.movers(position))

    # Legal moves

    def popped(
        self, position: Position, dice: tuple[int, ...], symbol: str | None = None
    ) -> Position:
        """Free entries close as the next player pops."""
        return replace(position, dice=dice, symbol=symbol, entries=())

    def moves(self, position: Position) -> list[Move]:
        """For the dice that are left."""
        if self._forfeits and self._forfeit(position):
            return []
        found = self._unbarred(position)
        for narrow in self._narrowings:
            found = narrow(self, position, found)
        return found

    def _forfeit(self, position: Position) -> str | None:
        return next((rule.__name__ for rule in self._forfeits if rule(position)), None)

    def _unbarred(self, position: Position) -> list[Move]:
        found: list[Move] = []
        for die in position.dice:
            for seat in self.movers(position):
                proposed, left = self.proposed[seat][die], position.pegs[seat]
                tried = proposed[HOME]
                if tried and not self.waiting(position, seat):
                    tried = ()
                while left:  # This is `each`, which would take a quarter of a pop's time.
                    peg = left & -left
                    left ^= peg
                    tried += proposed[peg.bit_length() - 1]
                if tried:
                    found += self._allowed(position, seat, tried)
        return found

    def entries(self, position: Position) -> list[Move]:
        """The free entries that can be made now."""
        return [
            move
            for player in position.entries
            for seat in self._seats_of[player]
            if self.waiting(position, seat)
            for move in self._allowed(position, seat, self.proposed[seat][6][HOME])
        ]

    def _allowed(self, position: Position, seat: int, tried: Iterable[Proposal]) -> list[Move]:
        barred = 0
        for bar in self._bars:
            barred |= bar(self, position, seat)
        found, prey = [], sum(position.pegs) & self.bumpable
        for move, if_barred in tried:
            if barred & (move.lands | if_barred) == if_barred:
                found.append(self._with_victims(move, prey) if move.lands & prey else move)
        return found

    def _with_victims(self, move: Move, prey: int) -> Move:
        key = move, victims = move, move.lands & prey
        if key not in self._bumping:
            bumps = tuple(self.rules.board.names[hole] for hole in each(victims))
            self._bumping[key] = dataclasses.replace(move, bumps=bumps, victims=victims)
        return self._bumping[key]

    def holding_back(self, position: Position, seat: int, hole: int) -> str | None:
        """The name of the rule that leaves this peg of the popper's with no move, if one does."""

        def has_one(moves: list[Move]) -> bool:
            return any((move.seat, move.from_hole) == (seat, hole) for move in moves)

        if forfeit := self._forfeit(position):
            return forfeit
        if has_one(moves := self._unbarred(position)):
            for narrow in self._narrowings:
                if not has_one(moves := narrow(self, position, moves)):
                    return narrow.__name__
            return None
        landings = self._landings(position, seat, hole)
        for bar in self._bars:
            if bar(self, position, seat) & landings:
                return bar.__name__
        return clauses.why_none_proposed(self.rules, seat, hole, position.dice)

    def _landings(self, position: Position, seat: int, hole: int) -> int:
        return lands_of(move for die in position.dice for move, _ in self.proposed[seat][die][hole])

    def why_no_move(self, position: Position) -> str | None:
        """For a pop with none: what holds back the peg that a player would think of first."""

        def rank(peg: tuple[int, int]) -> tuple[bool, ...]:
            _, hole = peg
            return hole >= self.rules.board.track, not self._landings(position, *peg), hole == HOME

        seats = self.movers(position)
        pegs = [(seat, hole) for seat in seats for hole in each(position.pegs[seat])]
        pegs += [(seat, HOME) for seat in seats if self.waiting(position, seat)]
        return self.holding_back(position, *min(pegs, key=rank))

    def way(self, position: Position, move: Move) -> list[int]:
        """The holes that a legal move is counted along, from where its peg starts."""
        board, seat, first = self.rules.board, move.seat, move.from_hole
        if move.to_hole >= board.track:
            return clauses.way_into_finish(self.rules, move, position.dice)
        home = []
        if first == HOME:
            home, first = list(each(board.home_holes[seat])), board.start(seat)
        last = move.to_hole if move.via is None else move.via
        ways = (way for die in position.dice for way in board.ways(first, die))
        return [*home, first, *next((way for way in ways if way[-1] == last != first), ())]

    # What they lead to

    def play(self, position: Position, move: Move | None) -> Position:
        """After one of a pop's legal moves, or None if it has none."""
        if self._forfeits and self._forfeit(position):
            return self._missed(position, None)
        again = position.again if position.moved else None
        for bonus in self._bonuses:
            if bonus(self, position, move):
                again = bonus.__name__
                break
        if move is None:
            return self._missed(position, again)
        after = self._moving(position, move, again)
        may_finish = move.victims or move.to_hole >= self.rules.board.track
        if may_finish and self._has_finished(self, after, position.turn):
            return self._placed(after, position.turn)
        if len(position.dice) == 2 and not position.moved:
            halfway = replace(after, dice=self._dice_left(position, move), moved=1 << move.to_hole)
            if self.moves(halfway):
                return halfway
        return after if again else replace(after, turn=self._next(after))

    def passed(self, position: Position) -> Position:
        """It counts as a pop with no move, on the last of any tries."""
        return self.play(replace(position, missed=TRIES), None)

    def _moving(self, position: Position, move: Move, again: str | None) -> Position:
        """With the pegs where it leaves them, and the turn not yet passed."""
        pegs, shield, captured = list(position.pegs), position.shield, position.captured
        if move.victims:
            for seat, holes in enumerate(pegs):
                pegs[seat] &= ~move.victims
                if holes & move.victims and self.rules.headache:
                    captured = tuple(sorted((*captured, seat)))
        pegs[move.seat] ^= move.leaves | 1 << move.to_hole
        if position.symbol == "shield" or shield & move.leaves:
            shield = 1 << move.to_hole & self.rules.board.track_holes
        return Position(tuple(pegs), position.turn, shield, position.places, captured, again)

    def _missed(self, position: Position, again: str | None) -> Position:
        missed = 0
        entries: tuple[int, ...] = ()
        if clauses.gives_free_entries(self.rules, position.dice):
            entries = _besides(self.racing(position), position.turn)
        elif again and position.symbol != "again" and (left := self.tries_left(position)):
            missed = TRIES - left + 1
        turn = position.turn if again else self._next(position)
        pegs, places, captured = position.pegs, position.places, position.captured
        return Position(pegs, turn, position.shield, places, captured, again, missed, entries)

    def _dice_left(self, position: Position, move: Move) -> tuple[int, ...]:
        """A move that either die could have made leaves the choice between them open."""
        orders = position.dice, position.dice[::-1]
        left = {
            other for used, other in orders if move in self.moves(self.popped(position, (used,)))
        }
        return tuple(sorted(left))

    def enter(self, position: Position, entry: Move) -> Position:
        """After one of the free entries."""
        left = _besides(position.entries, self.rules.player(entry.seat))
        return replace(position, pegs=self._moving(position, entry, None).pegs, entries=left)

    def _next(self, position: Position) -> int:
        player = self._left_of[position.turn]
        if position.places or position.captured:
            racing = self.racing(position)
            while player not in racing:
                player = self._left_of[player]
        return player

    # Finishing, leaving and missing pegs

    def reviewed(self, position: Position) -> Position:
        """A side that has lost a peg or a partner may have nothing left to do."""
        for player in self.racing(position):
            if self._has_finished(self, position, player):
                return self._placed(position, player)
        return position

    def _placed(self, position: Position, player: int) -> Position:
        side = dict.fromkeys(map(self.rules.player, self.allies[player]))
        position = replace(position, places=(*position.places, *side))
        if self.rules.play_on and len(position.places) < len(self.players) - 1:
            return self._retired(position, player, self.rules.board.track_holes)
        return self.ended(position)

    def without(self, position: Position, player: int) -> Position:
        """Once a player has dropped out. The last side left takes the next place."""
        position = self._retired(position, player, self.rules.board.field)
        racing = _besides(self.racing(position), player)
        if len(set(map(self.rules.side, racing))) == 1:
            return self.ended(replace(position, places=(*position.places, *racing)))
        return position

    def _retired(self, position: Position, player: int, holes: int) -> Position:
        """Their pegs in these holes go HOME, and they have no more turns."""
        own = self._seats_of[player]
        pegs = tuple(held & ~holes if n in own else held for n, held in enumerate(position.pegs))
        entries = _besides(position.entries, player)
        position = replace(position, pegs=pegs, shield=position.shield & sum(pegs), entries=entries)
        return position.passed_to(self._next(position)) if position.turn == player else position

    def ended(self, position: Position) -> Position:
        return replace(position.passed_to(NOBODY), entries=())

    def after_loss(self, position: Position, seat: int) -> Position:
        """Ask the rulebook that knows of the loss. A captured peg is the first to be lost."""
        captured = list(position.captured)
        if seat in captured:
            captured.remove(seat)
        return self.reviewed(replace(position, captured=tuple(captured)))

    def after_skip(self, position: Position, seat: int) -> Position:
        """Once a seat has had no peg to make its entry with. In Headache that peg is captured."""
        if self.rules.headache:
            return replace(position, captured=tuple(sorted((*position.captured, seat))))
        return replace(position, entries=_besides(position.entries, self.rules.player(seat)))


@lru_cache(maxsize=8)
def rulebook(
    rules: Rules, seats: tuple[int, ...], lost: tuple[int, ...] = (), bumps: bool = True
) -> Rulebook:
    """A shared one. Its seats must be in order."""
    return Rulebook(rules, seats, lost, bumps)


def _besides(players: tuple[int, ...], player: int) -> tuple[int, ...]:
    return tuple(other for other in players if other != player)
