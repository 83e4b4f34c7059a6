"""The one game that the referee, replays, `verify`, the players and users all play through."""

import os
import random
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from enum import StrEnum
from functools import lru_cache
from typing import Self

from msgspec.structs import replace

from ..boards import HOME, Board, Names, names_in
from ..boards import file as board_files
from ..common.bits import each
from ..common.errors import RulesError, as_value_errors
from ..players import KINDS, can_judge, chances, choose
from ..rules import NOBODY, Move, Position, Rulebook, Rules, rulebook
from ..rules.switches import SymbolDie
from ..words import Message
from . import starts
from .diagram import diagram
from .dice import new_secret, rolled, seeded_secret
from .events import (
    PERSON,
    Begun,
    DroppedOut,
    Ended,
    Entered,
    Event,
    Hinted,
    Joined,
    Left,
    Moved,
    Passed,
    PegLost,
    PegMissing,
    Popped,
    Regrouped,
    Seated,
    TakenBack,
)
from .export import Export, events_in


class Phase(StrEnum):
    SETUP = "setup"
    ROLL_OFF = "roll-off"
    POP = "pop"
    ROLLING = "rolling"
    MOVE = "move"
    FREE_ENTRY = "free-entry"
    OVER = "over"


class Game:
    """Call `pop`, and then `play` one of `moves` for as long as there are any.

    Whatever the rules do not allow raises ValueError, and changes nothing.

    docs/extending.md lists what is public. The rest of this program shares its games between
    threads, so it never changes one: it asks for the game `after` an event.
    """

    book: Rulebook
    position: Position
    names: tuple[str, ...]
    players: tuple[str, ...]
    """By seat, like `names`: PERSON, or a computer player."""
    commitment = ""
    continues: str | None = None
    pops = 0
    roll: Popped | None = None
    """The last pop."""
    contenders: tuple[int, ...] = ()
    """Who is still in the roll-off."""
    scores: tuple[int, ...] = ()
    """What they have popped in this round of it."""
    missing: int | None = None
    """The seat whose peg was last said to be missing."""
    _secret: bytes | None = None

    # Since the last pop
    stuck: Position | None = None
    """As it was popped, if it had no move and nothing has changed since."""
    last_move: Move | None = None
    """Even if it was then withdrawn."""
    made: Move | None = None
    """The last move that still stands."""
    before: "Game | None" = None
    """The game before that move, while the move can be withdrawn."""
    entered: tuple[Move, ...] = ()
    """The free entries that have been made, while they can be withdrawn."""
    skipped: tuple[int, ...] = ()
    """The seats that have no peg to bring out."""
    swept = 0
    """The holes whose pegs have just been sent HOME because their own player has finished."""
    undone = False
    hint: Move | None = None

    def __init__(
        self,
        rules: str = "",
        colours: Names | None = None,
        seed: int | None = None,
        *,
        board: str | os.PathLike[str] = "classic",
        first: str | None = None,
        position: Mapping[str, Names] | None = None,
    ) -> None:
        """`rules` is an edition and any switches, as "classic finish=easy". `board` is a shipped
        board's name or a board file. The same `seed` gives the same dice. `position` has the holes
        of each colour's pegs, as `pegs` does; the rest are in HOME."""
        with as_value_errors():
            chosen = board_files.load(os.fspath(board)).board
        everyone = chosen.colours if position is None else position
        named = everyone if colours is None else colours
        seats = sorted(map(chosen.seat, names_in(named)))
        begins, playing = None if first is None else chosen.seat(first), Rules.parse(rules, chosen)
        if len(set(seats)) != len(seats) or len(seats) < 2:
            raise ValueError("a game needs two colours or more, each named once")
        if position is None:
            if begins not in (None, *seats):
                raise ValueError(f"{first} cannot go first, since that colour is not playing")
            self._begin(starts.new(playing, seats, begins, ""))
        elif absent := [colour for colour in position if chosen.seat(colour) not in seats]:
            raise ValueError(f"{absent[0]} is in the position, but not among the colours")
        else:
            at_home = set(seats).difference(map(chosen.seat, position))
            pegs = {**position, **{chosen.colours[seat]: "" for seat in at_home}}
            self._begin(starts.from_position(playing, pegs, first))
        self._secret = None if seed is None else seeded_secret(seed)

    @classmethod
    def load(cls, export: Export) -> Self:
        """An exported game as it ended, from its file, or from its JSON as text or decoded."""
        return cls.replay(events_in(export))

    @classmethod
    def steps(cls, export: Export) -> list[tuple[Event, "Game"]]:
        """Each event of an export as a hook is told of it, with the game as it then stood."""
        from .news import replayed

        news = replayed(events_in(export))
        return [(event, copy(played.after)) for played in news for event in played.for_hooks()]

    @classmethod
    def replay(cls, events: Sequence[Event]) -> Self:
        if not events or not isinstance(events[0], Begun):
            raise RulesError("a game must begin with its start")
        game = cls.__new__(cls)
        game._begin(events[0])
        for event in events[1:]:
            game.apply(event)
        return game

    @classmethod
    def at(cls, book: Rulebook, position: Position) -> Self:
        """With no past."""
        game = cls.__new__(cls)
        game._take_up(book, position)
        return game

    def _begin(self, begun: Begun) -> None:
        book = rulebook(begun.rules, begun.seats)
        if begun.first is None:
            self.contenders = starts.from_red(begun.rules.board, book.players)
        first = self.contenders[0] if begun.first is None else begun.first
        pegs = {seat: each(holes) for seat, holes in enumerate(begun.pegs) if holes}
        self._take_up(book, book.start(first, pegs))
        self.commitment, self.continues = begun.commitment, begun.continues

    def _take_up(self, book: Rulebook, position: Position) -> None:
        self.book = book
        self.names, self.players = ("",) * len(position.pegs), (PERSON,) * len(position.pegs)
        self._go_to(position)

    def __repr__(self) -> str:
        return f"<Game of {self.rules}, {self._standing}: {self.pegs}>"

    def __str__(self) -> str:
        return f"{diagram(self.board, self.laid_out)}\n{self.rules}, {self._standing}"

    @property
    def _standing(self) -> str:
        if self.over:
            return f"won by {self.winner}"
        dice = " or ".join(map(str, self.position.dice))
        return f"{self.turn} to move {dice}" if dice else f"{self.turn} to pop"

    # By name, for everyone

    @property
    def rules(self) -> str:
        return str(self.book.rules)

    @property
    def colours(self) -> tuple[str, ...]:
        """Those that are playing, clockwise."""
        return tuple(self.board.colours[seat] for seat in self.book.seats)

    @property
    def turn(self) -> str | None:
        """Who is to move if a popped move is due, or else to pop. None once it is over."""
        return None if self.over else self.board.colours[self.position.turn]

    @property
    def dice(self) -> tuple[int, ...]:
        """The numbers that the move may use, if one is due; or else the last pop's."""
        return self.position.dice or (self.roll.dice if self.roll else ())

    @property
    def symbol(self) -> str | None:
        """The last pop's face of the power die, or Headache's dot."""
        return self.roll.symbol if self.roll else self.position.symbol

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves for the pop; or any free entries, which another `pop` passes up."""
        return self._moves

    @property
    def pegs(self) -> dict[str, tuple[str, ...]]:
        """Where each colour's pegs are, such as `{"red": ("RH", "RH", "T3", "RF1")}`."""
        board, found = self.board, {}
        for seat in self.book.seats:
            holes = [HOME] * self.at_home(seat) + list(each(self.position.pegs[seat]))
            found[board.colours[seat]] = tuple(board.name(hole, seat) for hole in holes)
        return found

    @property
    def over(self) -> bool:
        return self.position.turn == NOBODY

    @property
    def winner(self) -> str | None:
        return next(iter(self.places), None)

    @property
    def places(self) -> tuple[str, ...]:
        """The colours that have finished, the winner first. Partners are side by side."""
        return self.colours_of(self.position.places)

    def progress(self, colour: str, hole: str) -> int:
        """How far a peg of that colour has come: 0 in HOME, 1 on START, and on through FINISH."""
        board, seat = self.board, self.board.seat(colour)
        if hole.upper() == board.name(HOME, seat) or board.home_of.get(board.hole(hole)) == seat:
            return 0
        if not (board.track_holes | board.finish_holes[seat]) >> board.hole(hole) & 1:
            raise ValueError(f"a {colour} peg cannot be on {hole}")
        return board.progress(seat, board.hole(hole)) + 1

    def suggest(self, player: str = "expert") -> Move:
        """The one of `moves` that "random", "tips" or "expert" would choose."""
        if player not in KINDS:
            raise ValueError(f"{player[:20]!r} is not a computer player; use {', '.join(KINDS)}")
        if not self.moves:
            raise ValueError("there is no move to choose")
        if not self.to_move:
            return self.moves[0]
        return choose(player, self._book_for_move, self.position, self.whim)

    def chances(self) -> dict[str, float]:
        """Each colour's chance of winning, as the expert judges it, with any pop played well."""
        game = self
        while game.to_move:
            game = game.making(game.suggest())
        if not (shares := game.shares):
            raise ValueError(
                "the expert has not learnt this game: it needs the classic holes, every peg, and "
                "no handicap but `goal` and `head_start`"
            )
        player = self.book.rules.player
        return {self.board.colours[seat]: shares[player(seat)] for seat in self.book.seats}

    def pop(self, *dice: int, symbol: str | None = None) -> int:
        """Pop for whoever's turn it is, and give the number. The first pops may be a roll-off.

        The roll is fair, unless it is chosen: a number for each die, and any symbol but "blank".
        """
        if self.over or self.to_move:
            raise ValueError("the game is over" if self.over else "play one of `moves` first")
        roll = self.fair_pop(self._secret or new_secret())
        if dice or symbol:
            if len(dice) != self.dice_a_pop:
                needed = "two numbers" if self.dice_a_pop == 2 else "one number"
                raise ValueError(f"this pop takes {needed}, not {len(dice)}")
            face = symbol or (self.symbol_die and self.symbol_die.nearest("blank"))
            roll = Popped(roll.colour, dice[0], dice[1] if dice[1:] else None, face, loaded=True)
        self.apply(roll)
        return roll.die

    def play(self, move: Move | None) -> None:
        """None passes, where the rules allow that."""
        if move is None and self.passing:
            self.apply(self.passing)
            return
        if move is None or move not in self.moves:
            now = "use one of `moves`" if self.moves else "there is none to make"
            raise ValueError(f"{move!r:.200} is not a legal move; {now}")
        self.apply(self.event_for(move))

    def copy(self, seed: int | None = None) -> Self:
        """The same position, to try things on. It has dice of its own."""
        game = copy(self)
        # From `random`, which is seeded for a player, so that one that looks ahead repeats itself.
        game._secret = seeded_secret(random.getrandbits(128) if seed is None else seed)
        return game

    # By number, for this program

    @property
    def board(self) -> Board:
        return self.book.rules.board

    @property
    def to_move(self) -> bool:
        return bool(self.position.dice)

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

    @property
    def racing(self) -> tuple[int, ...]:
        """The seats that have neither a place nor an end to their chances."""
        players = self.book.racing(self.position)
        return tuple(seat for seat in self.book.seats if self.book.rules.player(seat) in players)

    @property
    def shares(self) -> dict[int, float]:
        """Each player's chance of winning, whatever has just been popped; empty if unknown."""
        book = self.book
        if book.lost and not self.over:
            # The expert has never seen a colour play short.
            return {}
        if self.contenders and can_judge(book.rules):
            return dict.fromkeys(book.players, 1 / len(set(map(book.rules.side, book.players))))
        return chances(book, self.position)

    @property
    def winners(self) -> list[int]:
        return [one for one in self.position.places if self.book.place(self.position, one) == 1]

    def colours_of(self, players: Iterable[int]) -> tuple[str, ...]:
        seats = (seat for player in players for seat in self.book.rules.seats_of(player))
        return tuple(self.board.colours[seat] for seat in seats)

    def at_home(self, seat: int) -> int:
        """How many pegs belong in a HOME."""
        if seat not in self.book.seats:
            return 0
        return self.book.pegs[seat] - self.position.pegs[seat].bit_count()

    @property
    def owners(self) -> Mapping[int, int]:
        """The seat whose peg is in each full hole outside HOME."""
        return _owners(self.position.pegs)

    @property
    def laid_out(self) -> dict[int, int]:
        """The seat of the peg in every full hole, with each HOME filled from its first."""
        pegs, homes = dict(self.owners), self.board.home_holes
        for seat in self.book.seats:
            pegs |= dict.fromkeys(list(each(homes[seat]))[: self.at_home(seat)], seat)
        return pegs

    @property
    def tries_left(self) -> int:
        return 0 if self.to_move or self.contenders else self.book.tries_left(self.position)

    @property
    def head_starts(self) -> int:
        """The STARTs that have been given a peg, until the first pop."""
        given = zip(self.book.rules.head_starts, self.position.pegs, strict=True)
        return 0 if self.pops else sum(start & pegs for start, pegs in given)

    @property
    def stamp(self) -> str:
        """Names this moment of this game, for a command that is meant for no other."""
        return "-".join(map(str, (self.commitment[:16], self.pops, *self.position.pegs)))

    def is_of_this_pop(self, stamp: str) -> bool:
        """Whether a `stamp` is, wherever the pegs then were."""
        return stamp.split("-")[:2] == self.stamp.split("-")[:2]

    @property
    def whim(self) -> int:
        """A computer player's seed, so that it chooses alike after an undo or a power cut."""
        return sum(self.position.pegs) * 1009 + self.pops

    def mover(self, move: Move) -> int:
        """Who makes one of `moves`. The peg may be their partner's."""
        return self.position.turn if self.to_move else self.book.rules.player(move.seat)

    def is_computer(self, seat: int) -> bool:
        return self.players[self.book.rules.player(seat)] != PERSON

    @property
    def popper(self) -> int | None:
        """Who made the last pop."""
        return self.board.seat(self.roll.colour) if self.roll else None

    @property
    def popped_by_computer(self) -> bool:
        return self.popper is not None and self.is_computer(self.popper)

    def holding_back(self, seat: int, hole: int) -> tuple[int, str] | None:
        """The player who has the use of the last pop but not for this peg, and the rule's name."""
        book, popped = self._book_for_move, self.position if self.to_move else self.stuck
        if hole == HOME and (player := book.rules.player(seat)) in self.position.entries:
            popped = book.popped(self.position.passed_to(player), (6,))
        if popped is None or seat not in book.movers(popped):
            return None
        if hole == HOME and not book.waiting(popped, seat):
            return None
        rule = book.holding_back(popped, seat, hole)
        return (popped.turn, rule) if rule else None

    def needs_its_entry(self, seat: int) -> bool:
        """Whether a colour would be out of the race without the peg that it has to bring out."""
        book = self.book
        return book.rules.player(seat) not in book.racing(book.after_skip(self.position, seat))

    # The events that could come next

    @property
    def dice_a_pop(self) -> int:
        return 2 if self.book.rules.two_dice and not self.contenders else 1

    @property
    def symbol_die(self) -> SymbolDie | None:
        return None if self.contenders else self.book.rules.symbol_die

    def fair_pop(self, secret: bytes) -> Popped:
        """The next pop, as the secret fixed it."""
        die, pop = self.symbol_die, self.pops
        return Popped(
            self.board.colours[self.position.turn],
            rolled(secret, pop),
            rolled(secret, pop, "second") if self.dice_a_pop == 2 else None,
            die.faces[rolled(secret, pop, die.stream) - 1] if die else None,
        )

    def event_for(self, move: Move) -> Moved | Entered:
        """The event that makes a peg's move, with whatever that would bump now."""
        move = self._legal(move.colour, move.source, move.target, self.phase)
        if self.to_move:
            return Moved(move.colour, move.source, move.target, move.bumps)
        return Entered(move.colour, move.bumps)

    @property
    def passing(self) -> Passed | None:
        """If the move that is due can be passed up."""
        allowed = self.to_move and self.book.rules.may_pass
        return Passed(self.board.colours[self.position.turn]) if allowed else None

    def taking_back(self, entry: Move) -> list[TakenBack]:
        """The events that withdraw an entry of this pop, with any move since; none if it stands."""
        if self.entered:
            event = TakenBack(colour=entry.colour)
            return [event] if self.allows(event) else []
        game, events = self, []
        while game.before:
            events.append(TakenBack())
            if game.made == entry:
                return events
            game = game.before
        return []

    def event_when_asked(self, asked: Regrouped) -> Event:
        """What a change in who plays comes to, since dropping out gives nobody a place."""
        after = self.after(asked)
        if not isinstance(asked, DroppedOut):
            return asked
        if self.book.rules.teams:
            raise RulesError(Message("refusal.drop_out_of_team"))
        if not after.over:
            return asked
        return Ended() if self.position.places else Left()

    # Applying one

    def allows(self, event: Event) -> bool:
        try:
            self.after(event)
        except RulesError:
            return False
        return True

    def after(self, event: Event) -> Self:
        game = copy(self)
        game.apply(event)
        return game

    def making(self, move: Move) -> Self:
        return self.after(self.event_for(move))

    def apply(self, event: Event) -> None:
        """RulesError says why the event is impossible."""
        match event:
            case Popped():
                self._pop(event)
            case Moved(colour, source, target, bumps):
                self._move(self._legal(colour, source, target, Phase.MOVE, bumps))
            case Entered(colour, bumps):
                board, seat = self.board, self.board.seat(colour)
                home, start = board.name(HOME, seat), board.names[board.start(seat)]
                self._enter(self._legal(colour, home, start, Phase.FREE_ENTRY, bumps))
            case Passed(colour):
                self._pass(self.board.seat(colour))
            case Hinted(colour, source, target):
                self.hint = self._legal(colour, source, target, Phase.MOVE)
            case TakenBack(undo, None):
                self._withdraw(undo)
            case TakenBack(_, str(colour)):
                self._withdraw_entry(self.board.seat(colour))
            case Seated(names, players):
                self.names = tuple(names.get(colour, "") for colour in self.board.colours)
                self.players = tuple(players.get(colour, PERSON) for colour in self.board.colours)
                self.before = self.before and self.before.after(event)
            case DroppedOut(colour):
                self._drop_out(self._racing_seat(colour))
            case Joined(colour):
                self._join(self.board.seat(colour))
            case PegLost(colour):
                self._lose_peg(self._racing_seat(colour))
            case PegMissing(colour):
                self._skip_entry(self._racing_seat(colour))
            case Ended():
                if self.over or not self.position.places:
                    raise RulesError("only a race for the later places can be ended")
                self._regroup(self.book.ended(self.position))
            case Begun():
                raise RulesError("the game has already started")

    def _go_to(self, position: Position) -> None:
        self.position = position
        found = self._book_for_move.moves(position) if self.to_move else self.book.entries(position)
        self._moves = tuple(found)

    @property
    def _book_for_move(self) -> Rulebook:
        """In it, a seat whose entry was skipped has no peg waiting."""
        book = self.book
        absent = [n for n in self.skipped for _ in range(book.waiting(self.position, n))]
        return rulebook(book.rules, book.seats, (*book.lost, *absent)) if absent else book

    def _legal(
        self, colour: str, source: str, target: str, due: Phase, bumps: Sequence[str] | None = None
    ) -> Move:
        ends = colour.lower(), source.upper(), target.upper()
        text = "{} {:.20} to {:.20}".format(self.board.colours[self.board.seat(colour)], *ends[1:])
        if self.phase != due:
            raise RulesError(f"{text} came when no {due.replace('-', ' ')} was due")
        for move in self.moves:
            if (move.colour, move.source, move.target) == ends:
                if bumps is not None and sorted(map(str.upper, bumps)) != sorted(move.bumps):
                    raise RulesError(f"{text} bumps {' and '.join(move.bumps) or 'nobody'}")
                return move
        raise RulesError(f"{text} is not a legal move")

    def _pop(self, roll: Popped) -> None:
        seat, die = self.board.seat(roll.colour), self.symbol_die
        if self.over or self.to_move:
            reason = "the game was over" if self.over else "a move was due"
            raise RulesError(f"{roll.colour} popped when {reason}")
        if seat != self.position.turn:
            raise RulesError(f"{roll.colour} popped on {self.turn}'s turn")
        if (roll.symbol is None) != (die is None):
            raise RulesError(f"this pop should have {'a' if die else 'no'} symbol")
        if die and roll.symbol and die.nearest(roll.symbol) != roll.symbol:
            raise RulesError(f"no die in this game has the symbol {roll.symbol}")
        if len(roll.dice) != self.dice_a_pop:
            raise RulesError(f"this pop should have {'no' if roll.second else 'a'} second die")
        self.pops, self.roll = self.pops + 1, roll
        self.stuck = self.last_move = self.made = self.before = self.hint = None
        self.entered, self.skipped, self.swept, self.undone = (), (), 0, False
        if self.contenders:
            self._roll_off(self.contenders, (*self.scores, roll.die))
            return
        self._go_to(self.book.popped(self.position, roll.dice, roll.symbol))
        if not self.moves:
            self.stuck = self.position
            self._miss_if_stuck()

    def _roll_off(self, contenders: tuple[int, ...], scores: tuple[int, ...]) -> None:
        if len(scores) == len(contenders):
            best = max(scores)
            contenders = tuple(p for p, s in zip(contenders, scores, strict=True) if s == best)
            scores = ()
        if len(contenders) == 1:
            turn, contenders, scores = contenders[0], (), ()
        else:
            turn = contenders[len(scores)]
        self.contenders, self.scores = contenders, scores
        self._go_to(replace(self.position, turn=turn))

    def _miss_if_stuck(self) -> None:
        if self.to_move and not self.moves:
            self._go_to(self.book.play(self.position, None))

    def _move(self, move: Move) -> None:
        before = copy(self)
        self.last_move = self.made = move
        self.skipped, self.undone, self.hint = (), False, None
        self._go_to(self.book.play(self.position, move))
        final = self.book.racing(self.position) != self.book.racing(before.position)
        self.before = None if final else before
        explained = move.leaves | move.lands | sum(self.position.pegs)
        self.swept = sum(before.position.pegs) & ~explained

    def _pass(self, seat: int) -> None:
        """It is final, and so is the move of another die before it."""
        if not self.passing or seat != self.position.turn:
            raise RulesError(f"{self.board.colours[seat]} passed when that was not allowed")
        self.last_move = self.made = self.before = self.hint = None
        self.skipped, self.undone = (), False
        self._go_to(self.book.passed(self.position))

    def _enter(self, entry: Move) -> None:
        if not self.entered:
            self._before_entries = self.position
        self.last_move, self.entered, self.stuck = entry, (*self.entered, entry), None
        self._go_to(self.book.enter(self.position, entry))

    def _withdraw(self, undo: bool) -> None:
        if self.before is None:
            raise RulesError("there is no move that can be withdrawn")
        self.__dict__ = vars(self.before) | {"last_move": self.made, "undone": undo}

    def _withdraw_entry(self, seat: int) -> None:
        """The others are made again, so one that relied on its bump makes this impossible."""
        others = [entry for entry in self.entered if entry.seat != seat]
        if len(others) == len(self.entered):
            raise RulesError(f"{self.board.colours[seat]} has no free entry to withdraw")
        game = copy(self)
        game.entered, game.last_move = (), None
        game._go_to(self._before_entries)
        for entry in others:
            game.apply(game.event_for(entry))
        self.__dict__ = vars(game)

    def check_turn(self, colour: str) -> None:
        """RulesError says why a person cannot play for that colour now."""
        seat = self._racing_seat(colour)
        if self.is_computer(seat):
            raise self._refusal("is_a_computer", seat)
        if self.book.rules.player(seat) != self.position.turn:
            raise self._refusal("out_of_turn", seat)

    def _racing_seat(self, colour: str) -> int:
        seat = self.board.seat(colour)
        if self.over:
            raise RulesError(Message("refusal.over"))
        if seat not in self.book.seats:
            raise self._refusal("not_playing", seat)
        if seat not in self.racing:
            placed = self.book.rules.player(seat) in self.position.places
            raise self._refusal("has_finished" if placed else "is_out", seat)
        return seat

    def _refusal(self, why: str, seat: int) -> RulesError:
        name = self.board.colours[seat]
        who, colour = Message(f"player.{name}"), Message(f"colour.{name}")
        return RulesError(Message(f"refusal.{why}", who=who, colour=colour))

    def _drop_out(self, seat: int) -> None:
        rules, player = self.book.rules, self.book.rules.player(seat)
        position = self.book.without(self.position, player)
        others = tuple(other for other in self.book.seats if rules.player(other) != player)
        self.book = rulebook(rules, others, self.book.lost)
        self._regroup(position if position.turn == NOBODY else self.book.reviewed(position))
        if self.over:
            self.contenders, self.scores = (), ()
        elif player in self.contenders:
            at, contenders, scores = self.contenders.index(player), self.contenders, self.scores
            self._roll_off(contenders[:at] + contenders[at + 1 :], scores[:at] + scores[at + 1 :])

    def _join(self, seat: int) -> None:
        book = self.book
        if self.over:
            raise RulesError(Message("refusal.over"))
        if seat in book.seats:
            raise self._refusal("already_playing", seat)
        self.book = rulebook(book.rules, tuple(sorted((*book.seats, seat))), book.lost)
        self._regroup(self.position)

    def _lose_peg(self, seat: int) -> None:
        book = self.book
        if not self.at_home(seat):
            raise self._refusal("no_peg_in_home", seat)
        if book.pegs[seat] == 1:
            raise self._refusal("only_peg", seat)
        self.book = rulebook(book.rules, book.seats, (*book.lost, seat))
        self._regroup(self.book.after_loss(self.position, seat))

    def _skip_entry(self, seat: int) -> None:
        if not any((move.seat, move.from_hole) == (seat, HOME) for move in self.moves):
            raise RulesError(f"{self.board.colours[seat]} has no entry to skip")
        self.skipped, self.missing = tuple({*self.skipped, seat}), seat
        # Only a move may put a colour out, so its last peg never counts as captured.
        last = self.needs_its_entry(seat)
        self._regroup(self.position if last else self.book.after_skip(self.position, seat))

    def _regroup(self, position: Position) -> None:
        """The last move is final now, and a roll is void if its player has gone."""
        if self.to_move and not position.dice:
            self.roll = None
        self.before, self.hint, self.stuck, self.entered = None, None, None, ()
        self._go_to(position)
        # An undone move may still be lying on the board.
        lying = self.last_move if self.undone else None
        ways = {(move.source, move.target): move for move in self.moves}
        self.last_move = ways.get((lying.source, lying.target)) if lying else None
        self.undone = self.last_move is not None
        self._miss_if_stuck()


@lru_cache(maxsize=32)
def _owners(pegs: tuple[int, ...]) -> dict[int, int]:
    return {hole: seat for seat, holes in enumerate(pegs) for hole in each(holes)}
