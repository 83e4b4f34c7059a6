from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.rules.helpers import SHIPPED, any_rules
from trouble_pi.boards import HOME
from trouble_pi.common.bits import each
from trouble_pi.rules import NOBODY, Rulebook, Rules
from trouble_pi.rules.switches import SWITCHES, editions_for


def walked_round(book, state, die):
    """Headache's legal moves, from the board's plain description."""
    board, seat = book.rules.board, state.turn
    outer, inner = board.paths or (0, 0)
    stretch = 1 + outer + inner

    def ends(hole, count):
        if not count:
            return {hole}
        at = hole % stretch
        steps = [1] if not board.paths else {0: [1, outer + 1], outer: [inner + 1]}.get(at, [1])
        return {end for step in steps for end in ends((hole + step) % board.track, count - 1)}

    safe = (
        range(0, board.track, stretch)
        if board.paths
        else [*board.xx, *map(board.start, board.seats)]
    )
    out = list(each(state.pegs[seat]))
    barred = {*out, *(hole for hole in each(sum(state.pegs)) if hole in safe)}
    waiting = len(out) + state.captured.count(seat) < board.pegs
    entries = {(seat, HOME, end) for end in ends(board.start(seat), die) - barred if waiting}
    return entries or {(seat, hole, end) for hole in out for end in ends(hole, die) - barred}


def setting(rules, seat, name):
    return dict(rules.handicaps).get(f"{rules.board.colours[seat]}.{name}", getattr(rules, name))


def walked(book, state, die):
    """The legal moves found the slow way, by walking each peg hole by hole."""
    rules, found = book.rules, set()
    track, pegs, colours = rules.board.track, rules.board.pegs, len(rules.board.colours)
    if rules.edition == "headache":
        return walked_round(book, state, die)
    own = seats = book.rules.seats_of(state.turn)
    if rules.teams:
        own = (state.turn, state.turn ^ 2)
        seats = own[1:] if state.pegs[state.turn] == rules.board.finish_holes[state.turn] else seats
    barred = {hole for seat in own for hole in each(state.pegs[seat] | state.shield)}
    for seat in book.seats:
        safe = each(state.pegs[seat])
        if not setting(rules, seat, "never_bumped"):
            safe = (hole for hole in safe if rules.safe_start and hole == track // colours * seat)
        barred.update(safe)
    far = {a: b for w in rules.board.warps for a, b in (w, w[::-1])} if rules.warp else {}
    for seat in seats:
        lane = [track + pegs * seat + depth for depth in range(pegs)]
        route = [(track // colours * seat + step) % track for step in range(track)] + lane
        out, finish = list(each(state.pegs[seat])), setting(rules, seat, "finish")
        if (
            (die == 6 or (die, setting(rules, seat, "entry")) == (1, "one-or-six"))
            and len(out) < pegs
            and route[0] not in barred
        ):
            found.add((seat, HOME, route[0]))
        for hole in out:
            ahead = route[route.index(hole) + 1 :]
            counted = ahead[die - 1] if die <= len(ahead) else None
            if finish == "bounce":
                there_and_back = ahead + lane[-2::-1]
                counted = next((h for h in there_and_back[die - 1 : die] if h in ahead), None)
            if finish == "in-order" and barred.intersection(lane, ahead[:die]):
                continue
            free = [h for h in ahead if h in lane and h not in barred]
            if hole in lane and finish == "any":
                continue
            if die == 1 and rules.one == "free-entry":
                can_overshoot = finish == "any" or (finish == "easy" and pegs < 6)
                if not can_overshoot and counted == lane[0] and counted in free:
                    found.add((seat, hole, counted))
            elif counted is not None and counted not in lane:
                if not {counted, far.get(counted)} & barred:
                    found.add((seat, hole, far.get(counted, counted)))
            elif counted in free:
                found.add((seat, hole, counted))
            elif free and (finish == "any" or (finish == "easy" and counted is None)):
                found.add((seat, hole, free[-1]))
    return found


def compulsory(book, state, moves):
    """Of those, the ones that the rules of must leave."""
    rules, board = book.rules, book.rules.board
    full = set(each(sum(state.pegs)))

    def comes_out(seat, source, target):
        return rules.must_enter and source == HOME

    def clears(seat, source, target):
        waits = state.pegs[seat].bit_count() < board.pegs
        return rules.clear_start and waits and source == board.start(seat)

    def bumps(seat, source, target):
        ends = {target, board.far_ends.get(target) if rules.warp else None}
        return rules.must_bump and bool(ends & full)

    ranks = {move: (comes_out(*move), clears(*move), bumps(*move)) for move in moves}
    return {move for move in moves if ranks[move] == max(ranks.values())}


def check_step(book, before, after, move):
    out = [hole for pegs in after.pegs for hole in each(pegs)]
    assert len(out) == len(set(out))
    bumped = [seat for seat in book.seats for _ in each(before.pegs[seat] & move.lands)]
    assert move.bumps == tuple(
        book.rules.board.names[h] for h in each(sum(before.pegs) & move.lands)
    )
    board = book.rules.board
    for seat in board.seats:
        entered = move.seat == seat and move.from_hole == HOME
        count = before.pegs[seat].bit_count() + entered - bumped.count(seat)
        if after.turn != NOBODY and book.rules.player(seat) in after.places:
            assert not after.pegs[seat] & board.track_holes
        else:
            assert after.pegs[seat].bit_count() == count
        assert count + after.captured.count(seat) <= board.pegs * (seat in book.seats)
        assert not after.pegs[seat] & ~(board.track_holes | board.finish_holes[seat])
    if book.rules.edition == "headache":
        assert sorted(after.captured) == sorted([*before.captured, *bumped])
    assert book.rules.side(move.seat) not in map(book.rules.side, bumped)
    assert set(each(after.shield)) <= set(out) & set(each(board.track_holes))


def play_a_pop(book, state, random, rolls):
    """`rolls` are the earlier pops since the turn last passed."""
    rules = book.rules
    dice = [random.randint(1, 6) for _ in range(1 + rules.two_dice)]
    symbol = random.choice(rules.symbol_die.faces) if rules.symbol_die else None
    state, moved = book.popped(state, tuple(dice), symbol), None
    rolls.append(dice)
    if rules.sixes == "third-forfeits" and rolls[-3:] == [[6]] * 3:
        after = book.play(state, None)
        assert not book.moves(state) and after.turn != state.turn and after.pegs == state.pegs
        return after
    while True:
        legal = {die: {m for m in walked(book, state, die) if m[1] != moved} for die in dice}
        moves = book.moves(state)
        assert sorted((m.seat, m.from_hole, m.to_hole) for m in moves) == sorted(
            compulsory(book, state, set().union(*legal.values()))
        )
        if moves and rules.may_pass and random.random() < 0.1:
            after = book.passed(state)
            assert after.pegs == state.pegs and after.again != "another_try"
            return after
        move = random.choice(moves) if moves else None
        before, state = state, book.play(state, move)
        if move is None:
            assert state.pegs == before.pegs
            return state
        check_step(book, before, state, move)
        if len(dice) == 1 or moved is not None or state.places != before.places:
            assert not state.moved
            return state
        made, moved = (move.seat, move.from_hole, move.to_hole), move.to_hole
        could = [die for die in dice if made in compulsory(book, before, legal[die])]
        dice = [other for used, other in (dice, dice[::-1]) if used in could]
        if not state.moved:
            unused = (walked(book, replace(state, turn=before.turn), die) for die in dice)
            assert all(source == moved for found in unused for _, source, _ in found)
            return state


def check_a_game(rules, random):
    board = rules.board
    count = random.randint(rules.fewest_colours, len(board.seats))
    book = Rulebook(rules, tuple(sorted(random.sample(board.seats, count))))
    state, rolls = book.start(book.players[0]), []
    for _ in range(20_000):
        popper, state = state.turn, play_a_pop(book, state, random, rolls)
        rolls = rolls if state.turn == popper else []
        while (entries := book.entries(state)) and random.random() < 0.8:
            before, entry = state, random.choice(entries)
            state = book.enter(state, entry)
            check_step(book, before, state, entry)
        if state.turn == NOBODY:
            break
    assert len(state.places) == (len(book.players) - 1 if rules.play_on else 1 + rules.teams)
    for seat in book.seats:
        won = book.place(state, book.rules.player(seat)) == 1
        if rules.edition == "headache":
            assert won == (state.captured.count(seat) < board.pegs)
        elif won:
            goal = setting(rules, seat, "goal")
            needed = board.pegs if goal == "all" else min(int(goal), board.pegs)
            assert (state.pegs[seat] & board.finish_holes[seat]).bit_count() >= needed


@settings(max_examples=200)
@given(any_rules(), st.integers(0, 2**32))
def test_on_any_board_pegs_are_conserved_never_share_a_hole_and_games_end(rules, seed):
    check_a_game(rules, Random(seed))


@pytest.mark.parametrize(
    "board", {board.shape: board for board in SHIPPED}.values(), ids=lambda b: b.title
)
def test_so_it_is_for_each_edition_with_each_switch_on_each_shipped_board(board):
    mixes = dict.fromkeys(
        Rules.fitting(edition, {name: value}, board)
        for edition in editions_for(board)
        for name, switch in SWITCHES.items()
        for value in switch.values
    )
    assert len(mixes) > 4
    for seed, rules in enumerate(mixes):
        check_a_game(rules, Random(seed))
