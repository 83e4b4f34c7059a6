"""Simulated hands. They speak the script language, so whatever they do can be replayed."""

from collections import Counter
from collections.abc import Mapping
from random import Random

from ..bits import each
from ..referee.game import Game, Phase
from ..referee.offers import OfferKind
from ..referee.view import View
from ..rules import Move
from .tabletop import Tabletop

Carry = tuple[int | None, int | None, int]
"""From a hole or the hand, to a hole or the hand, a peg of this seat."""

_PRESS = ["press", "wait 80", "release", "wait 720"]
_VOUCH = ["press", "wait 3200", "release", "wait 200"]
"""The pegs are right and a reed is not: hold the dome, for the offer that says so."""


def carries(tabletop: Tabletop, wanted: Mapping[int, int], seats: tuple[int, ...]) -> list[Carry]:
    """What to carry where, in order, to have these pegs out and the seats' others in HOME."""
    pegs, plan, homes = dict(tabletop.pegs), [], tabletop.board.home_holes
    spare = Counter(tabletop.hand)

    def belongs(hole: int) -> bool:
        in_home = pegs[hole] in seats and bool(homes[pegs[hole]] >> hole & 1)
        return in_home or wanted.get(hole) == pegs[hole]

    def lacking(seat: int) -> list[int]:
        return [hole for hole, owner in wanted.items() if owner == seat and pegs.get(hole) != seat]

    def carry(source: int | None, target: int | None, seat: int) -> None:
        if source is None:
            spare[seat] -= 1
        else:
            del pegs[source]
        if target is None:
            spare[seat] += 1
        else:
            pegs[target] = seat
        plan.append((source, target, seat))

    def room_for(seat: int) -> int | None:
        home = [hole for hole in each(homes[seat]) if seat in seats and not lacking(seat)]
        return next((hole for hole in lacking(seat) or home if hole not in pegs), None)

    while wrong := [hole for hole in pegs if not belongs(hole)]:
        hole = next((hole for hole in wrong if room_for(pegs[hole]) is not None), wrong[0])
        carry(hole, room_for(pegs[hole]), pegs[hole])
    for seat in seats:
        home = list(each(homes[seat]))
        for hole in lacking(seat):
            waiting = [full for full in home if full in pegs]
            carry(waiting[-1] if waiting and spare[seat] <= 0 else None, hole, seat)
        while (extra := list(pegs.values()).count(seat) - tabletop.board.pegs) != 0:
            if extra > 0:
                carry(max(hole for hole in home if hole in pegs), None, seat)
            else:
                carry(None, room_for(seat), seat)
    return plan


def lines_for(plan: list[Carry], view: View) -> list[str]:
    board, lines = view.board, []
    for source, target, seat in plan:
        if source is not None:
            lines += [f"lift {board.names[source]}", "wait 300"]
        if target is not None:
            lines += [f"place {board.names[target]} {board.colours[seat]}", "wait 200"]
    return [*lines, "wait 300"]


def making(tabletop: Tabletop, view: View, game: Game, move: Move) -> list[str]:
    after = game.apply(game.event_for(move))
    return lines_for(carries(tabletop, after.owners, view.seats), view)


def computers_move(tabletop: Tabletop, view: View) -> list[str]:
    """Carry a computer seat's peg for it, if that is what the board is waiting for."""
    game = view.game
    moves = [move for move in view.moves if game and game.is_computer(move.seat)]
    if game is None or not moves or not view.in_place:
        return []
    return ["wait 600", *making(tabletop, view, game, moves[0])]


def next_lines(tabletop: Tabletop, view: View, random: Random) -> list[str]:
    """The next thing that tidy players would do, whatever state the pegs are in."""
    game, board = view.game, view.board
    if tabletop.pressed:
        return ["release", "wait 200"]
    if view.phase == Phase.ROLLING or view.blind:
        return ["wait 100"]
    if view.to_confirm or (view.offer and view.offer.kind != OfferKind.SHUT_DOWN):
        return _PRESS
    if game is None or game.over:
        seats = {*view.seats, *(n for hole, n in tabletop.pegs.items() if board.field >> hole & 1)}
        enough = len(seats) >= view.rules.fewest_colours
        plan = carries(tabletop, {}, tuple(sorted(seats) if enough else board.seats))
    else:
        plan = carries(tabletop, game.owners, view.seats)
        results = (game.apply(game.event_for(move)).owners for move in view.moves)
        if tabletop.stuck and any(not carries(tabletop, done, view.seats) for done in results):
            return _VOUCH
    if plan:
        return lines_for(plan, view)
    if game and view.moves and (view.in_place or (game.to_move and tabletop.stuck)):
        return making(tabletop, view, game, random.choice(view.moves))
    if not view.in_place or view.phase == Phase.OVER:
        return _VOUCH if tabletop.stuck else ["wait 200"]
    return ["wait 200"] if game and game.is_computer(game.state.turn) else _PRESS
