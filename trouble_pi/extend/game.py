"""A game in the game's own words, for programs."""

import hashlib
import os
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from .. import dice, players
from ..boards import file as board_files
from ..common.bits import each
from ..common.errors import Problem
from ..players.games import check_kind
from ..referee import game as referee
from ..referee import starts
from ..referee.advice import Question
from ..rules import HOME, Rules


@dataclass(frozen=True)
class Move:
    """One peg's move. A colour's HOME is written as "RH", "BH" and so on."""

    colour: str
    source: str
    target: str
    bumps: tuple[str, ...] = ()
    """The holes whose pegs it sends HOME."""


def moves_of(game: referee.Game) -> tuple[Move, ...]:
    """In the order of the referee's own."""
    board = game.board
    return tuple(
        Move(
            board.colours[move.seat],
            board.name(move.source, move.seat),
            board.names[move.target],
            tuple(board.names[hole] for hole in game.bumps(move)),
        )
        for move in game.moves
    )


def colours_of(game: referee.Game, players: Iterable[int]) -> tuple[str, ...]:
    return tuple(game.board.colours[seat] for one in players for seat in game.engine.seats_of[one])


def _secret(seed: int | None) -> bytes:
    return dice.new_secret() if seed is None else hashlib.sha256(str(seed).encode()).digest()


class Game:
    """Call `pop`, and then `play` one of `moves` for as long as there are any.

    Whatever the rules do not allow raises ValueError, and changes nothing.
    """

    __slots__ = ("_game", "_secret")

    def __init__(
        self,
        rules: str = "",
        colours: Iterable[str] | None = None,
        seed: int | None = None,
        *,
        board: str | os.PathLike[str] = board_files.DEFAULT,
        first: str | None = None,
    ) -> None:
        """`rules` is an edition and any switches, as "classic finish=easy". `board` is a shipped
        board's name or a board file. The same `seed` gives the same dice."""
        try:
            chosen = board_files.load(os.fspath(board)).board
        except Problem as problem:
            raise ValueError(str(problem)) from None
        named = colours.replace(",", " ").split() if isinstance(colours, str) else colours
        seats = sorted(map(chosen.seat, chosen.colours if named is None else named))
        begins = None if first is None else chosen.seat(first)
        if len(set(seats)) != len(seats) or len(seats) < 2:
            raise ValueError("a game needs two colours or more, each named once")
        if begins not in (None, *seats):
            raise ValueError(f"{first} cannot go first, since that colour is not playing")
        self._game = referee.Game.begin(starts.new(Rules.parse(rules, chosen), seats, begins, ""))
        self._secret = _secret(seed)

    @classmethod
    def _at(cls, game: referee.Game, seed: int | None = None) -> Self:
        made = cls.__new__(cls)
        made._game, made._secret = game, _secret(seed)
        return made

    def __repr__(self) -> str:
        standing = f"won by {self.winner}" if self.over else f"{self.turn}'s turn"
        return f"<Game of {self.rules}, {standing}: {self.pegs}>"

    # How it stands

    @property
    def rules(self) -> str:
        return str(self._game.rules)

    @property
    def colours(self) -> tuple[str, ...]:
        """Those that are playing, clockwise."""
        return tuple(self._game.board.colours[seat] for seat in self._game.seats)

    @property
    def turn(self) -> str | None:
        """Who is to move if a popped move is due, or else to pop. None once it is over."""
        return None if self.over else self._game.board.colours[self._game.state.turn]

    @property
    def dice(self) -> tuple[int, ...]:
        """The numbers that the move may use, if one is due; or else the last pop's."""
        return self._game.dice_left or (self._game.roll.dice if self._game.roll else ())

    @property
    def symbol(self) -> str | None:
        """The last pop's face of the power die, or Headache's dot."""
        return self._game.roll.symbol if self._game.roll else None

    @property
    def moves(self) -> tuple[Move, ...]:
        """The legal moves for the pop; or any free entries, which another `pop` passes up."""
        return moves_of(self._game)

    @property
    def pegs(self) -> dict[str, tuple[str, ...]]:
        """Where each colour's pegs are, such as `{"red": ("RH", "RH", "T3", "RF1")}`."""
        game, board = self._game, self._game.board
        return {
            board.colours[seat]: (board.name(HOME, seat),) * game.at_home(seat)
            + tuple(board.names[hole] for hole in each(game.state.pegs[seat]))
            for seat in game.seats
        }

    @property
    def over(self) -> bool:
        return self._game.over

    @property
    def winner(self) -> str | None:
        return next(iter(self.places), None)

    @property
    def places(self) -> tuple[str, ...]:
        """The colours that have finished, the winner first. Partners are side by side."""
        return colours_of(self._game, self._game.state.places)

    def progress(self, colour: str, hole: str) -> int:
        """How far a peg of that colour has come: 0 in HOME, 1 on START, and on through FINISH."""
        board = self._game.board
        seat = board.seat(colour)
        if hole.upper() == board.name(HOME, seat):
            return 0
        number = board.hole(hole)
        if number < board.track:
            return board.progress(seat, number) + 1
        if board.finish_holes[seat] >> number & 1:
            return board.track + number - board.finish(seat, 0)
        if board.home_of.get(number) == seat:
            return 0
        raise ValueError(f"a {colour} peg cannot be on {hole}")

    def suggest(self, player: str = "expert") -> Move:
        """The one of `moves` that "random", "tips" or "expert" would choose."""
        try:
            check_kind(player)
        except Problem as problem:
            raise ValueError(str(problem)) from None
        game = self._game
        if not game.moves:
            raise ValueError("there is no move to choose")
        chosen = players.choose(*Question.about(game, player)) if game.to_move else game.moves[0]
        return self.moves[game.moves.index(chosen)]

    # Playing

    def pop(self) -> int:
        """Pop for whoever's turn it is, and give the number. The first pops may be a roll-off."""
        if self.over or self._game.to_move:
            raise ValueError("the game is over" if self.over else "play one of `moves` first")
        roll = self._game.fair_pop(self._secret)
        self._game = self._game.apply(roll)
        return roll.die

    def play(self, move: Move) -> None:
        moves, game = self.moves, self._game
        if move not in moves:
            now = "use one of `moves`" if moves else "there is none to make"
            raise ValueError(f"{move!r:.200} is not a legal move; {now}")
        self._game = game.apply(game.event_for(game.moves[moves.index(move)]))

    def copy(self, seed: int | None = None) -> Self:
        """The same position, to try things on. It has dice of its own."""
        # From `random`, which is seeded for a player, so that one that looks ahead repeats itself.
        return self._at(self._game, random.getrandbits(128) if seed is None else seed)
