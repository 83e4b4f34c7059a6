"""The first game explains itself: which lessons a moment is the occasion for."""

from ..game.game import Phase
from ..view import CueKind, Lesson, View


def lessons_for(view: View) -> list[Lesson]:
    """Only those that are true of the rules in play."""
    game, board = view.game, view.board
    if view.offer:
        return [Lesson.OFFER]
    if game is None or game.over or view.phase == Phase.ROLLING:
        return []
    if view.cued(CueKind.REMOVE) and not (view.returning or game.swept):
        return [Lesson.MISTAKE]
    moves = view.moves or ([game.made] if game.made else [])
    six = bool(board.lane) and not view.rules.two_dice and game.position.dice == (6,)
    fits = {
        Lesson.RACE: bool(board.lane) and not game.pops,
        Lesson.SIX: six,
        Lesson.NO_MOVE: game.stuck is not None,
        Lesson.BUMP: any(move.victims for move in moves),
        Lesson.FINISH: any(move.to_hole >= board.track for move in moves),
    }
    return [lesson for lesson in fits if fits[lesson]]
