"""What a game is waiting for the pegs to do, and what the reeds show of that."""

from dataclasses import dataclass
from functools import cached_property

from ..bits import mask
from ..rules import Move
from . import cues
from .cues import Cue, CueKind
from .events import Popped
from .game import Game
from .outcomes import Outcome, outcomes
from .reeds import Reeds, Shape


@dataclass(frozen=True, eq=False)
class Awaited:
    """A value, so what it works out never goes stale: any change makes a new one."""

    game: Game
    change_mind: bool
    returning: bool = False
    """Whether the pegs of an undone move have yet to be put back."""
    choice: Move | None = None
    """The move that a computer seat has chosen."""
    rolling: Popped | None = None
    """A pop whose face is not yet shown."""

    @cached_property
    def position(self) -> Shape:
        return Shape.of(self.game)

    @cached_property
    def moves(self) -> tuple[Move, ...]:
        """Of a computer seat's moves, only the one that it chose."""
        game = self.game
        if self.rolling:
            return ()
        if game.to_move and game.is_computer(game.state.turn) and len(game.moves) > 1:
            return (self.choice,) if self.choice else ()
        return game.moves

    @cached_property
    def outcomes(self) -> list[Outcome]:
        if self.rolling:
            return []
        moves = [m for m in self.moves if not (self.returning and m is self.game.last_move)]
        return outcomes(self.game, moves, self.change_mind)

    @cached_property
    def pop_is_due(self) -> bool:
        game = self.game
        if self.rolling or game.over or game.to_move:
            return False
        return not any(game.is_computer(entry.seat) for entry in game.moves)

    @property
    def can_undo(self) -> bool:
        return bool(self.change_mind and self.game.before and not self.rolling)

    def misplaced(self, reeds: Reeds) -> int:
        """After an undone bump, the hole that still holds the bumper's peg."""
        move = self.game.last_move
        if not self.returning or move is None or reeds.after_gap:
            return 0
        swapped = mask(self.game.bumps(move)) & 1 << move.target & ~reeds.faulty
        return swapped & ~reeds.sighted(swapped)

    def in_place(self, reeds: Reeds) -> bool:
        return reeds.fits(self.position) and not self.misplaced(reeds)

    def made(self, reeds: Reeds, in_doubt: bool = False) -> Outcome | None:
        """The one outcome that the holes show, among the certain ones or the doubtful ones."""
        shown = [
            outcome
            for outcome in self.outcomes
            if outcome.shown(reeds) and outcome.in_doubt(reeds, self.position) == in_doubt
        ]
        return shown[-1] if len({outcome.shape for outcome in shown}) == 1 else None

    def to_confirm(self, reeds: Reeds) -> Outcome | None:
        """The move that a press would confirm, because a faulty reed hides its end."""
        if not reeds.faulty:
            return None
        game = self.game
        # Faulty reeds can hide a computer's entry completely, and play cannot go on without it.
        owed = game.to_move or any(game.is_computer(entry.seat) for entry in self.moves)
        return self.made(reeds, in_doubt=True) if owed or not self.in_place(reeds) else None

    def cues(self, reeds: Reeds) -> dict[int, Cue]:
        marks = cues.Cues(reeds, self.position, self.game.owners)
        if not self.returning or self.in_place(reeds):
            marks.offer(self.moves, together=not self.game.to_move)
        marks.mark(self.misplaced(reeds) & reeds.full, CueKind.REMOVE)
        found = marks.correct()
        if self.game.moves and self.to_confirm(reeds):
            return {hole: cue for hole, cue in found.items() if cue.kind != CueKind.REMOVE}
        return found
