"""Simulated hands. They speak the script language, so whatever they do can be replayed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import reduce
from random import Random

from ..common.bits import each, mask
from ..game.game import Game, Phase
from ..referee.reeds import Shape
from ..rules import Move
from ..view import OfferKind, View
from .tabletop import Tabletop

Carry = tuple[int | None, int | None, int]
"""From a hole or the hand, to a hole or the hand, a peg of this seat."""

_PRESS = ["press", "wait 80", "release", "wait 720"]
_VOUCH = ["press", "wait 3200", "release", "wait 200"]
"""The pegs are right and a reed is not: hold the dome, for the offer that says so."""


def carries(tabletop: Tabletop, game: Game) -> list[Carry]:
    """What to carry where, in order, to lay out a game's position."""
    return _carries(tabletop, game.owners, {seat: game.book.pegs[seat] for seat in game.book.seats})


def carries_home(tabletop: Tabletop, seats: Iterable[int]) -> list[Carry]:
    return _carries(tabletop, {}, dict.fromkeys(sorted(seats), tabletop.board.pegs))


def _carries(
    tabletop: Tabletop, wanted: Mapping[int, int], seats: Mapping[int, int]
) -> list[Carry]:
    """To have these pegs out, and in HOME the rest of the number that each seat has."""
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
        while (extra := list(pegs.values()).count(seat) - seats[seat]) != 0:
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


def game_in_play(view: View) -> Game | None:
    return view.game if view.game and not view.game.over else None


def due_from_a_computer(game: Game, view: View) -> Move | None:
    return next((move for move in view.moves if game.is_computer(game.mover(move))), None)


def computers_move(tabletop: Tabletop, view: View) -> list[str]:
    """Carry a computer seat's pegs for it, from wherever they are, if the board waits for that."""
    game = view.game
    if game is None or view.offer:
        return []
    owed = [(h, game.owners[h]) for h in each(game.head_starts) if game.is_computer(game.owners[h])]
    if owed and (plan := [carry for carry in carries(tabletop, game) if carry[1:] in owed]):
        return lines_for(plan, view)
    move = due_from_a_computer(game, view)
    if move is None:
        return []
    own = {move.seat, *(game.owners[hole] for hole in each(move.victims))}
    plan = carries(tabletop, game.making(move))
    # Other colours' pegs are left to whoever moved them, and may be in the way.
    if any(
        source is not None and seat not in own and seat in game.racing for source, _, seat in plan
    ):
        return []
    plan = [carry for carry in plan if carry[2] in own]
    return ["wait 600", *lines_for(plan, view)] if plan else []


def is_true(tabletop: Tabletop, view: View) -> bool:
    """Whether the open offer is a repair that has the pegs where they really are."""
    offer, game = view.offer, view.game
    if offer is None or game is None or game.over:
        return bool(offer and offer.suspects & mask(tabletop.stuck))
    if offer.kind != OfferKind.PEGS_ARE_RIGHT:
        return False
    after = reduce(Game.after, offer.events, game)
    watched = Shape.of(game).watched & game.board.field
    return all(tabletop.pegs.get(hole) == after.owners.get(hole) for hole in each(watched))


def next_lines(tabletop: Tabletop, view: View, random: Random) -> list[str]:
    """The next thing that tidy players would do, whatever state the pegs are in."""
    game, board = view.game, view.board
    if tabletop.pressed:
        return ["release", "wait 200"]
    if view.phase == Phase.ROLLING or view.blind:
        return ["wait 100"]
    if view.offer and view.offer.kind != OfferKind.SHUT_DOWN and not view.offer.answers:
        return _PRESS if view.offer.kind == OfferKind.LEAVE or is_true(tabletop, view) else _VOUCH
    if view.to_confirm:
        return _PRESS
    if game is None or game.over:
        seats = {*view.seats, *(n for hole, n in tabletop.pegs.items() if board.field >> hole & 1)}
        enough = len(seats) >= view.rules.fewest_colours
        plan = carries_home(tabletop, seats if enough else board.seats)
    else:
        plan = carries(tabletop, game)
        results = (game.making(move) for move in view.moves)
        if tabletop.stuck and any(not carries(tabletop, done) for done in results):
            return _VOUCH
    if plan:
        return lines_for(plan, view)
    if game and view.moves and (view.in_place or (game.to_move and tabletop.stuck)):
        return lines_for(carries(tabletop, game.making(random.choice(view.moves))), view)
    if not view.in_place or view.phase == Phase.OVER:
        return _VOUCH if tabletop.stuck else ["wait 200"]
    return ["wait 200"] if game and game.is_computer(game.position.turn) else _PRESS
