"""One game as a value: events go in, and each is checked against the rules."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, reduce

from .. import dice
from ..common.bits import each
from ..rules import HOME, NOBODY, Board, Engine, Move, Rules, RulesError, State, engine_for
from ..rules.traits import SymbolDie
from .events import (
    PERSON,
    DroppedOut,
    Ended,
    Entered,
    Event,
    Hinted,
    Joined,
    Moved,
    PegLost,
    PegMissing,
    Popped,
    Seated,
    Started,
    Withdrawn,
)


class Phase(StrEnum):
    SETUP = "setup"
    ROLL_OFF = "roll-off"
    POP = "pop"
    ROLLING = "rolling"
    MOVE = "move"
    FREE_ENTRY = "free-entry"
    OVER = "over"


def from_red(board: Board, players: Sequence[int]) -> tuple[int, ...]:
    """Players in clockwise order, beginning at red's seat, or on a board without red at T0's."""
    first = board.seat("red") if "red" in board.colours else 0
    return tuple(sorted(players, key=lambda player: (player < first, player)))


@dataclass(frozen=True, eq=False)
class Game:
    engine: Engine
    commitment: str
    state: State
    seated: Seated
    pops: int = 0
    roll: Popped | None = None
    """The last pop."""
    to_move: bool = False
    passed: bool = False
    """Whether the last pop had no move, and nothing has changed since."""
    contenders: tuple[int, ...] = ()
    """Who is still in the roll-off."""
    scores: tuple[int, ...] = ()
    """What they have popped in this round of it."""
    last_move: Move | None = None
    """The last move made on this pop, even if it was then withdrawn."""
    made: Move | None = None
    """The last that still stands."""
    before: "Game | None" = None
    """The game before that move, while the move can be withdrawn."""
    entered: tuple[Move, ...] = ()
    """The free entries that have been made on this pop, while they can be withdrawn."""
    before_entries: State | None = None
    skipped: tuple[int, ...] = ()
    """The seats that have no peg to bring out for the move that is due."""
    missing: int | None = None
    """The seat whose peg was last said to be missing."""
    swept: int = 0
    """The holes whose pegs have just been sent HOME because their own player has finished."""
    undone: bool = False
    hint: Move | None = None
    quit: tuple[int, ...] = ()
    """The seats that ended an old game by dropping out. The engine needs two, so keeps them."""

    @classmethod
    def begin(cls, started: Started) -> "Game":
        engine = engine_for(started.rules, started.seats)
        contenders = from_red(started.rules.board, engine.players) if started.first is None else ()
        state = engine.position(
            {seat: each(holes) for seat, holes in enumerate(started.pegs) if holes},
            contenders[0] if started.first is None else started.first,
        )
        seated = Seated(("",) * len(state.pegs), (PERSON,) * len(state.pegs))
        return cls(engine, started.commitment, state, seated, contenders=contenders)

    @classmethod
    def replay(cls, events: Sequence[Event]) -> "Game":
        if not events or not isinstance(events[0], Started):
            raise RulesError("a game must begin with its start")
        return reduce(cls.apply, events[1:], cls.begin(events[0]))

    @property
    def rules(self) -> Rules:
        return self.engine.rules

    @property
    def board(self) -> Board:
        return self.engine.rules.board

    @cached_property
    def seats(self) -> tuple[int, ...]:
        """Those in the game, whether or not they have finished."""
        return tuple(seat for seat in self.engine.seats if seat not in self.quit)

    @cached_property
    def racing(self) -> tuple[int, ...]:
        players = self.engine.racing(self.state)
        return tuple(seat for seat in self.seats if self.engine.player(seat) in players)

    @property
    def winners(self) -> list[int]:
        return [one for one in self.state.places if self.engine.place(self.state, one) == 1]

    def at_home(self, seat: int) -> int:
        """How many pegs belong in a HOME."""
        return (
            self.engine.pegs[seat] - self.state.pegs[seat].bit_count() if seat in self.seats else 0
        )

    @property
    def over(self) -> bool:
        return self.state.turn == NOBODY

    @property
    def phase(self) -> Phase:
        """Any but SETUP and ROLLING, which only the referee knows of."""
        if self.over:
            return Phase.OVER
        if self.contenders:
            return Phase.ROLL_OFF
        if self.to_move:
            return Phase.MOVE
        return Phase.FREE_ENTRY if self.moves else Phase.POP

    @cached_property
    def engine_for_move(self) -> Engine:
        """The one that knows the legal moves: in it, a skipped seat has no peg waiting."""
        absent = [n for n in self.skipped for _ in range(self.engine.waiting(self.state, n))]
        return self._engine_for(self.seats, *absent) if absent else self.engine

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """The popped number's legal moves, or the free entries that are open."""
        if self.to_move and self.roll:
            return tuple(self.engine_for_move.moves(self.state, self.roll.die))
        return tuple(self.engine.entries(self.state))

    @cached_property
    def owners(self) -> dict[int, int]:
        """The seat whose peg is in each full hole outside HOME."""
        return {hole: seat for seat in self.engine.seats for hole in each(self.state.pegs[seat])}

    @property
    def laid_out(self) -> dict[int, int]:
        """The seat of the peg in every full hole, with each HOME filled from its first."""
        pegs, board = dict(self.owners), self.board
        for seat in self.seats:
            pegs |= dict.fromkeys(list(each(board.home_holes[seat]))[: self.at_home(seat)], seat)
        return pegs

    @property
    def dice_left(self) -> tuple[int, ...]:
        """The numbers that the move which is due may use."""
        return (self.state.extra.dice or self.roll.dice) if self.to_move and self.roll else ()

    @property
    def tries_left(self) -> int:
        due = not (self.to_move or self.contenders)
        return self.engine.tries_left(self.state) if due else 0

    @property
    def head_starts(self) -> int:
        """The STARTs that have been given a peg, until the first pop."""
        given = zip(self.rules.head_starts, self.state.pegs, strict=True)
        return 0 if self.pops else sum(start & pegs for start, pegs in given)

    @property
    def stamp(self) -> str:
        """Names this moment of this game, for a command that is meant for no other."""
        return "-".join(map(str, (self.commitment[:16], self.pops, *self.state.pegs)))

    def same_pop(self, stamp: str) -> bool:
        """Whether a `stamp` is of this game and this pop, wherever the pegs then were."""
        return stamp.split("-")[:2] == self.stamp.split("-")[:2]

    def mover(self, move: Move) -> int:
        """Who makes one of `moves`. The peg may be their partner's."""
        return self.state.turn if self.to_move else self.engine.player(move.seat)

    def is_computer(self, seat: int) -> bool:
        return self.seated.players[self.engine.player(seat)] != PERSON

    def bumps(self, move: Move) -> tuple[int, ...]:
        return tuple(sorted(hole for _, hole in self.engine.victims(self.state, move)))

    def way(self, move: Move) -> list[int]:
        """The holes that one of `moves` is counted along, from where its peg starts."""
        board = self.board
        if move.source >= board.track:
            return list(range(move.source, move.target + 1))
        if move.target >= board.track:
            steps = range(board.track - board.progress(move.seat, move.source))
            to_lane = [(move.source + step) % board.track for step in steps]
            return [*to_lane, *range(board.finish(move.seat, 1), move.target + 1)]
        home = each(board.home_holes[move.seat]) if move.source == HOME else ()
        first = board.start(move.seat) if move.source == HOME else move.source
        last = move.target if move.via is None else move.via
        ways = (way for die in self.dice_left for way in board.ways(first, die))
        return [*home, first, *next((way for way in ways if way[-1] == last != first), ())]

    def withdrawing(self, move: Move) -> list[Withdrawn]:
        """The events that take back a move of this pop, with any made since. None if it stands."""
        if move in self.entered:
            withdrawn = Withdrawn(seat=move.seat)
            return [withdrawn] if self.allows(withdrawn) else []
        game, events = self, []
        while game.before:
            events.append(Withdrawn())
            if game.made is move:
                return events
            game = game.before
        return []

    def event_for(self, move: Move) -> Moved | Entered:
        """The event that makes one of `moves`."""
        if self.to_move:
            return Moved(move.seat, move.source, move.target, self.bumps(move))
        return Entered(move.seat, self.bumps(move))

    def apply(self, event: Event) -> "Game":
        """The game after an event. RulesError says why the event is impossible."""
        match event:
            case Started():
                raise RulesError("the game has already started")
            case Seated():
                return replace(self, seated=event, before=self.before and self.before.apply(event))
            case Popped():
                return self._pop(event)
            case Moved():
                return self._move(self._legal(event, event.source, event.target))
            case Entered():
                return self._enter(self._legal(event, HOME, self.board.start(event.seat)))
            case Hinted():
                return replace(self, hint=self._legal(event, event.source, event.target))
            case Withdrawn(seat=int(seat)):
                return self._withdraw_entry(seat)
            case Withdrawn():
                if self.before is None:
                    raise RulesError("there is no move that can be withdrawn")
                return replace(self.before, last_move=self.made, undone=event.undo)
            case DroppedOut(seat):
                return self._drop_out(self._racing(seat))
            case Joined(seat):
                return self._join(seat)
            case PegLost(seat):
                return self._lose_peg(self._racing(seat))
            case PegMissing(seat):
                return self._skip_entry(self._racing(seat))
            case Ended():
                if self.over or not self.state.places:
                    raise RulesError("only a race for the later places can be ended")
                return self._regrouped(self.engine, self.engine.ended(self.state))
            case _:
                return self

    def allows(self, event: Event) -> bool:
        try:
            self.apply(event)
        except RulesError:
            return False
        return True

    def _legal(self, event: Moved | Entered | Hinted, source: int, target: int) -> Move:
        board = self.board
        text = f"{board.colours[event.seat]} {board.name(source, event.seat)}"
        text += f" to {board.names[target]}"
        due = Phase.FREE_ENTRY if isinstance(event, Entered) else Phase.MOVE
        if self.phase != due:
            raise RulesError(f"{text} came when no {due.replace('-', ' ')} was due")
        for move in self.moves:
            if (move.seat, move.source, move.target) == (event.seat, source, target):
                if not isinstance(event, Hinted) and tuple(sorted(event.bumps)) != self.bumps(move):
                    bumped = " and ".join(board.names[hole] for hole in self.bumps(move))
                    raise RulesError(f"{text} bumps {bumped or 'nobody'}")
                return move
        raise RulesError(f"{text} is not a legal move")

    def _pop(self, roll: Popped) -> "Game":
        colours = self.board.colours
        if self.over or self.to_move:
            reason = "the game was over" if self.over else "a move was due"
            raise RulesError(f"{colours[roll.player]} popped when {reason}")
        if roll.player != self.state.turn:
            raise RulesError(f"{colours[roll.player]} popped on {colours[self.state.turn]}'s turn")
        self._check_dice(roll)
        state = self.state._replace(entries=())
        if roll.second:
            state = state.having(dice=roll.dice)
        pops = self.pops + 1
        game = Game(
            self.engine, self.commitment, state, self.seated, pops, roll, missing=self.missing
        )
        if self.contenders:
            return game._roll_off(self.contenders, (*self.scores, roll.die))
        if self.engine.moves(state, roll.die):
            return replace(game, to_move=True)
        state = self.engine.play(state, roll.die, None, roll.symbol or "blank")
        return replace(game, state=state, passed=True)

    @property
    def _symbol_die(self) -> SymbolDie | None:
        return None if self.contenders else self.rules.symbol_die

    @property
    def dice_a_pop(self) -> int:
        return 2 if self.rules.two_dice and not self.contenders else 1

    def _check_dice(self, roll: Popped) -> None:
        die = self._symbol_die
        if (roll.symbol is None) != (die is None):
            raise RulesError(f"this pop should have {'a' if die else 'no'} symbol")
        if die and roll.symbol and die.nearest(roll.symbol) != roll.symbol:
            raise RulesError(f"no die in this game has the symbol {roll.symbol}")
        if len(roll.dice) != self.dice_a_pop:
            raise RulesError(f"this pop should have {'no' if roll.second else 'a'} second die")

    def fair_pop(self, secret: bytes) -> Popped:
        """The next pop, as the secret fixed it."""
        die, pop = self._symbol_die, self.pops
        return Popped(
            self.state.turn,
            dice.roll(secret, pop),
            die.faces[dice.extra_face(secret, die.stream, pop) - 1] if die else None,
            second=dice.extra_face(secret, "second", pop) if self.dice_a_pop == 2 else None,
        )

    def loaded_pop(self, secret: bytes, rolls: Sequence[tuple[int, str]]) -> Popped:
        """The next pop, with these numbers and symbols. A second die that has none is fair."""
        (first, symbol), *more = rolls
        die, fair = self._symbol_die, self.fair_pop(secret)
        second = more[0][0] if more else fair.second
        return Popped(fair.player, first, die.nearest(symbol) if die else None, True, second)

    def _roll_off(self, contenders: tuple[int, ...], scores: tuple[int, ...]) -> "Game":
        if len(scores) == len(contenders):
            best = max(scores)
            contenders = tuple(p for p, s in zip(contenders, scores, strict=True) if s == best)
            scores = ()
        if len(contenders) == 1:
            state = self.state._replace(turn=contenders[0])
            return replace(self, state=state, contenders=(), scores=())
        state = self.state._replace(turn=contenders[len(scores)])
        return replace(self, state=state, contenders=contenders, scores=scores)

    def _move(self, move: Move) -> "Game":
        assert self.roll is not None
        state = self.engine.play(self.state, self.roll.die, move, self.roll.symbol or "blank")
        final = self.engine.racing(state) != self.engine.racing(self.state)
        return replace(
            self,
            state=state,
            to_move=bool(state.extra.moved),
            last_move=move,
            made=move,
            before=None if final else self,
            swept=sum(self.state.pegs) & ~(move.carries | move.lands | sum(state.pegs)),
            skipped=(),
            undone=False,
            hint=None,
        )

    def _enter(self, entry: Move) -> "Game":
        return replace(
            self,
            state=self.engine.enter(self.state, entry),
            last_move=entry,
            passed=False,
            entered=(*self.entered, entry),
            before_entries=self.before_entries if self.entered else self.state,
        )

    def _withdraw_entry(self, seat: int) -> "Game":
        """The others are made again, so one that relied on its bump makes this impossible."""
        others = [entry for entry in self.entered if entry.seat != seat]
        if self.before_entries is None or len(others) == len(self.entered):
            raise RulesError(f"{self.board.colours[seat]} has no free entry to withdraw")
        game = replace(self, state=self.before_entries, entered=(), last_move=None)
        for entry in others:
            game = game.apply(game.event_for(entry))
        return game

    def _racing(self, seat: int) -> int:
        colour = self.board.colours[seat]
        if self.over:
            raise RulesError("the game is over")
        if seat not in self.racing:
            done = "has finished" if self.engine.player(seat) in self.state.places else "is out"
            raise RulesError(f"{colour} {done if seat in self.seats else 'is not playing'}")
        return seat

    def _drop_out(self, seat: int) -> "Game":
        player = self.engine.player(seat)
        own, state = self.engine.seats_of[player], self.engine.without(self.state, player)
        if state.turn == NOBODY:
            return replace(self._regrouped(self.engine, state), quit=own, contenders=(), scores=())
        others = tuple(other for other in self.seats if other not in own)
        engine = self._engine_for(others)
        game = self._regrouped(engine, engine.reviewed(state))
        if player not in self.contenders:
            return game
        at = self.contenders.index(player)
        contenders, scores = self.contenders, self.scores
        return game._roll_off(
            contenders[:at] + contenders[at + 1 :], scores[:at] + scores[at + 1 :]
        )

    def _join(self, seat: int) -> "Game":
        if self.over or seat in self.seats:
            playing = f"{self.board.colours[seat]} is already playing"
            raise RulesError("the game is over" if self.over else playing)
        return self._regrouped(self._engine_for((*self.seats, seat)), self.state)

    def _lose_peg(self, seat: int) -> "Game":
        colour = self.board.colours[seat]
        if not self.at_home(seat):
            raise RulesError(f"{colour} has no peg in HOME to do without")
        if self.engine.pegs[seat] == 1:
            raise RulesError(f"that is {colour}'s only peg; {colour} can drop out")
        engine = self._engine_for(self.seats, seat)
        return self._regrouped(engine, engine.after_loss(self.state, seat))._missed_if_stuck()

    def needs_its_entry(self, seat: int) -> bool:
        """Whether a colour would be out of the race without the peg that it has to bring out."""
        engine = self.engine
        return engine.player(seat) not in engine.racing(engine.after_skip(self.state, seat))

    def _skip_entry(self, seat: int) -> "Game":
        if not any((move.seat, move.source) == (seat, HOME) for move in self.moves):
            raise RulesError(f"{self.board.colours[seat]} has no entry to skip")
        game = replace(self, skipped=tuple({*self.skipped, seat}), missing=seat)
        # Only a move may put a colour out, so its last peg never counts as captured.
        state = (
            self.state if self.needs_its_entry(seat) else self.engine.after_skip(self.state, seat)
        )
        return game._regrouped(self.engine, state)._missed_if_stuck()

    def _missed_if_stuck(self) -> "Game":
        if not (self.to_move and self.roll) or self.moves:
            return self
        state = self.engine.play(self.state, self.roll.die, None, self.roll.symbol or "blank")
        return replace(self, state=state, to_move=False)

    def _engine_for(self, seats: Sequence[int], *lost: int) -> Engine:
        return engine_for(self.rules, tuple(sorted(seats)), self.engine.lost + lost, midway=True)

    def _regrouped(self, engine: Engine, state: State) -> "Game":
        """The last move is final now, and a roll is void if its player has gone."""
        to_move = self.to_move and state.turn == self.state.turn
        roll = self.roll if to_move == self.to_move else None
        game = replace(
            self, engine=engine, state=state, to_move=to_move, roll=roll, before=None, hint=None
        )
        # An undone move may still be lying on the board, and each engine has moves of its own.
        undone = self.last_move if self.undone else None
        same = (m for m in game.moves if undone and (m.seat, m.flip) == (undone.seat, undone.flip))
        last = next(same, None)
        return replace(game, last_move=last, undone=last is not None, passed=False, entered=())
