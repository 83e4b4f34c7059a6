"""A game's pops and moves as the rows of a spreadsheet. See docs/games.md."""

import re

from ..game.events import Passed, Popped, TakenBack
from ..game.news import Played, replayed
from .records import Record

COLUMNS = (
    *("game", "started_at", "board", "rules", "pop", "ms", "type", "colour", "name", "kind"),
    *("die", "second", "symbol", "loaded", "from", "to", "bumps", "withdrawn", "place"),
)
Row = dict[str, object]


def as_text(typed: str) -> str:
    """A spreadsheet would run `=1+1` and change `007`. Some also begin a cell at a semicolon."""
    return re.sub(r"""^(?=[\W\d])|(?<=;)(?=[\s"]*[=+@-])""", "'", typed)


def rows(record: Record) -> list[Row]:
    """Without those that it has from a game that it goes on from."""
    found: list[Row] = []
    standing: list[tuple[int, Row]] = []
    """The moves that have not been withdrawn, each with its peg's seat."""
    inherited, end = record.start.inherited, record.game
    about = {"game": record.number, "started_at": record.started_at, "rules": end.rules}
    about["board"] = as_text(end.board.title)
    timed = zip(replayed(record.events), record.times, strict=True)
    for n, (played, ms) in enumerate(timed):
        if isinstance(played.event, TakenBack):
            _, taken_back = standing.pop(played.withdraws(seat for seat, _ in standing))
            taken_back["withdrawn"] = 1
        elif row := _row(played):
            before = played.before
            seat = before.mover(played.move) if played.move else before.position.turn
            row |= about | {"pop": played.after.pops, "ms": ms}
            row |= {"name": as_text(before.names[seat]), "kind": as_text(before.players[seat])}
            row["place"] = end.book.place(end.position, seat)
            if played.move:
                standing.append((played.move.seat, row))
            if n >= inherited:
                found.append(row)
    return found


def _row(played: Played) -> Row | None:
    event, move = played.event, played.move
    if isinstance(event, Popped):
        dice = {"die": event.die, "second": event.second, "symbol": event.symbol}
        return {"type": "pop", "colour": event.colour, "loaded": int(event.loaded), **dice}
    if move:
        kind = "move" if played.before.to_move else "entry"
        ends = {"from": move.source, "to": move.target, "bumps": " ".join(move.bumps)}
        return {"type": kind, "colour": move.colour, "withdrawn": 0, **ends}
    return {"type": "pass", "colour": event.colour} if isinstance(event, Passed) else None
