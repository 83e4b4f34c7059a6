"""Each rule, as a small function. A game's switches pick theirs once, when it starts.

A rule forfeits a pop, proposes moves, bars holes, narrows the choice, earns another pop or ends a
side's race. One that stops a move or earns a pop is its own reason: the catalogue words it under
the function's name.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar

from ..boards import HOME
from ..common.bits import each, mask
from .position import Move, Position
from .switches import Rules

if TYPE_CHECKING:
    from .rulebook import Rulebook

T = TypeVar("T")
TRIES = 3


def _picked(*rules: tuple[T, object]) -> tuple[T, ...]:
    return tuple(rule for rule, is_on in rules if is_on)


# Whether a pop is not played at all, and ends the turn

Forfeit = Callable[[Position], bool]


def third_six(position: Position) -> bool:
    return position.dice == (6,) and position.again == "second_six"


def forfeits(rules: Rules) -> tuple[Forfeit, ...]:
    return _picked((third_six, rules.sixes == "third-forfeits"))


# Where a number could take a peg, with nothing in its way

Proposal = tuple[Move, int]
"""With the holes that the peg would go to sooner: it is made only if all those are barred."""


def proposals(rules: Rules, seat: int, hole: int, die: int) -> Iterator[Proposal]:
    if rules.headache:
        return round_and_round(rules, seat, hole, die)
    if gives_free_entries(rules, (die,)):
        return last_step_on_a_one(rules, seat, hole)
    if hole == HOME:
        return coming_out(rules, seat, die)
    depth = rules.board.progress(seat, hole) + die - rules.board.track + 1
    if depth < 1:
        return along_the_track(rules, seat, hole, die)
    return into_finish(rules, seat, hole, depth)


def why_none_proposed(rules: Rules, seat: int, hole: int, dice: tuple[int, ...]) -> str:
    board, own = rules.board, rules.own[seat]
    if gives_free_entries(rules, dice):
        return "free_entry"
    if hole == HOME:
        return f"entry.{own['entry']}"
    if hole >= board.track and (own["finish"] == "any" or hole == board.finish(seat, board.lane)):
        return "finished"
    return "bounce" if own["finish"] == "bounce" else "exact_finish"


def coming_out(rules: Rules, seat: int, die: int) -> Iterator[Proposal]:
    if die == 6 or (die == 1 and rules.own[seat]["entry"] == "one-or-six"):
        yield Move.on(rules.board, seat, HOME, rules.board.start(seat)), 0


def along_the_track(rules: Rules, seat: int, hole: int, die: int) -> Iterator[Proposal]:
    board = rules.board
    counted = (hole + die) % board.track
    if rules.warp and counted in board.far_ends:
        yield Move.on(board, seat, hole, board.far_ends[counted], via=counted), 0
    else:
        yield Move.on(board, seat, hole, counted), 0


def into_finish(rules: Rules, seat: int, hole: int, depth: int) -> Iterator[Proposal]:
    """To the hole that is counted; or where the count need not be exact, the deepest free one."""
    board, finish = rules.board, rules.own[seat]["finish"]
    if finish == "any" and hole >= board.track:
        return
    if finish == "bounce" and depth > board.lane:
        depth = 2 * board.lane - depth
    depths = [depth] if 1 <= depth <= board.lane else []
    if finish == "any" or (finish == "easy" and depth > board.lane):
        depths += [deep for deep in range(board.lane, 0, -1) if deep != depth]
    ahead = [end for deep in depths if (end := board.finish(seat, deep)) > hole]
    for sooner, end in enumerate(ahead):
        yield Move.on(board, seat, hole, end), mask(ahead[:sooner])


def way_into_finish(rules: Rules, move: Move, dice: tuple[int, ...]) -> list[int]:
    """The holes that such a move is counted along, from where its peg starts."""
    board = rules.board
    route = [(board.start(move.seat) + step) % board.track for step in range(board.track)]
    route += each(board.finish_holes[move.seat])
    first, last = route.index(move.from_hole), route.index(move.to_hole)
    if rules.own[move.seat]["finish"] == "bounce" and last - first not in dice:
        return route[first:] + route[last:-1][::-1]
    return route[first : last + 1]


def gives_free_entries(rules: Rules, dice: tuple[int, ...]) -> bool:
    """Unless it is played as a move."""
    return rules.one == "free-entry" and dice == (1,)


def last_step_on_a_one(rules: Rules, seat: int, hole: int) -> Iterator[Proposal]:
    """The last peg may need a 1, unless it can overshoot the lane. So that one move survives."""
    board, finish = rules.board, rules.own[seat]["finish"]
    needed = finish == "exact" or (finish == "easy" and board.pegs >= 6)
    if needed and hole != HOME and board.progress(seat, hole) == board.track - 1:
        yield from into_finish(rules, seat, hole, 1)


def round_and_round(rules: Rules, seat: int, hole: int, die: int) -> Iterator[Proposal]:
    """By either path, with no FINISH to turn into. From HOME, START counts as 0."""
    board = rules.board
    ways = board.ways(board.start(seat) if hole == HOME else hole, die)
    for end in sorted({way[-1] for way in ways}):
        yield Move.on(board, seat, hole, end), 0


# The holes on which no move of a seat's may end

Bar = Callable[["Rulebook", Position, int], int]


def shield(book: "Rulebook", position: Position, seat: int) -> int:
    own = sum(position.pegs[ally] for ally in book.allies[seat])
    return position.shield & ~own


def own_peg(book: "Rulebook", position: Position, seat: int) -> int:
    return position.pegs[seat]


def other_colour(book: "Rulebook", position: Position, seat: int) -> int:
    return position.pegs[book.rules.partner(seat)]


def partner(book: "Rulebook", position: Position, seat: int) -> int:
    return position.pegs[book.rules.partner(seat)]


def safe_hole(book: "Rulebook", position: Position, seat: int) -> int:
    return sum(position.pegs) & book.rules.safe_holes


def safe_start(book: "Rulebook", position: Position, seat: int) -> int:
    return sum(position.pegs[other] & 1 << book.rules.board.start(other) for other in book.seats)


def never_bumped(book: "Rulebook", position: Position, seat: int) -> int:
    return sum(
        position.pegs[other] for other in book.seats if book.rules.own[other]["never_bumped"]
    )


def bars(rules: Rules) -> tuple[Bar, ...]:
    """Where several are in the way, the first is given as the reason."""
    return _picked(
        (shield, rules.power_die),
        (own_peg, True),
        (other_colour, rules.two_colours),
        (partner, rules.teams),
        (safe_hole, rules.headache),
        (safe_start, rules.safe_start),
        (never_bumped, rules.seats_with("never_bumped")),
    )


# Which of the moves that are left may be chosen

Narrowing = Callable[["Rulebook", Position, list[Move]], list[Move]]


def a_peg_for_each_die(book: "Rulebook", position: Position, moves: list[Move]) -> list[Move]:
    """A move that either die could make is still one move."""
    return [move for move in dict.fromkeys(moves) if not move.leaves & position.moved]


def in_order(book: "Rulebook", position: Position, moves: list[Move]) -> list[Move]:
    def passes_one(move: Move) -> bool:
        inside = position.pegs[move.seat] & book.rules.board.finish_holes[move.seat]
        return any(move.from_hole < hole < move.to_hole for hole in each(inside))

    own = book.rules.own
    return [m for m in moves if own[m.seat]["finish"] != "in-order" or not passes_one(m)]


def must_enter(book: "Rulebook", position: Position, moves: list[Move]) -> list[Move]:
    return [move for move in moves if move.from_hole == HOME] or moves


def clear_start(book: "Rulebook", position: Position, moves: list[Move]) -> list[Move]:
    leaving = (move for move in moves if move.from_hole == book.rules.board.start(move.seat))
    return [move for move in leaving if book.waiting(position, move.seat)] or moves


def must_bump(book: "Rulebook", position: Position, moves: list[Move]) -> list[Move]:
    return [move for move in moves if move.victims] or moves


def narrowings(rules: Rules) -> tuple[Narrowing, ...]:
    """Each narrows what those before it have left."""
    return _picked(
        (a_peg_for_each_die, rules.two_dice),
        (in_order, rules.seats_with("finish", "in-order")),
        (must_enter, rules.must_enter or rules.headache),
        (clear_start, rules.clear_start),
        (must_bump, rules.must_bump),
    )


# Whether a move, or a pop that had none, earns another pop

Bonus = Callable[["Rulebook", Position, Move | None], bool]


def xx(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return move is not None and move.to_hole in book.rules.board.xx


def again_symbol(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return position.symbol == "again"


def red_dot(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return position.symbol == "dot"


def bump(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return move is not None and bool(move.victims)


def capture(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return bump(book, position, move)


def double(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return not position.moved and position.dice[0] == position.dice[1]


def six(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return position.dice[0] == 6 and not (position.again == "six" and book.rules.sixes == "once")


def second_six(book: "Rulebook", position: Position, move: Move | None) -> bool:
    return position.dice == (6,) and position.again == "six"


def another_try(book: "Rulebook", position: Position, move: Move | None) -> bool:
    missed = move is None and not gives_free_entries(book.rules, position.dice)
    return missed and book.tries_left(position) > 1


def bonuses(rules: Rules) -> tuple[Bonus, ...]:
    """They do not stack: the first that holds is the one that was earned."""
    counts_sixes = rules.sixes == "third-forfeits"
    return _picked(
        (second_six, counts_sixes),
        (six, counts_sixes),
        (xx, rules.double_trouble),
        (again_symbol, rules.power_die),
        (red_dot, rules.headache),
        (capture if rules.headache else bump, rules.bump_bonus),
        (double if rules.two_dice else six, not rules.headache),
        (another_try, any(rules.three_tries)),
    )


# Whether a player's side has earned the next place

Ending = Callable[["Rulebook", Position, int], bool]


def goal_reached(book: "Rulebook", position: Position, player: int) -> bool:
    lanes = book.rules.board.finish_holes
    return all(
        (position.pegs[seat] & lanes[seat]).bit_count() >= book.goals[seat]
        for seat in book.allies[player]
    )


def last_one_left(book: "Rulebook", position: Position, player: int) -> bool:
    return book.racing(position) == (player,)


def ending(rules: Rules) -> Ending:
    return last_one_left if rules.headache else goal_reached
