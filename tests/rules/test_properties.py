from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rules.helpers import any_rules
from trouble_pi.bits import each
from trouble_pi.rules import HOME, NOBODY, Engine


def walked(engine, state, die):
    """The legal moves found the slow way, by walking each peg hole by hole."""
    rules, found = engine.rules, set()
    track, pegs, colours = rules.board.track, rules.board.pegs, len(rules.board.colours)
    seats = engine.seats_of[state.turn]
    barred = {hole for seat in seats for hole in each(state.pegs[seat] | state.shield)}
    far = {a: b for w in rules.board.warps for a, b in (w, w[::-1])} if rules.warp else {}
    for seat in seats:
        lane = [track + pegs * seat + depth for depth in range(pegs)]
        route = [(track // colours * seat + step) % track for step in range(track)] + lane
        out = list(each(state.pegs[seat]))
        if die == 6 and len(out) < pegs and route[0] not in barred:
            found.add((seat, HOME, route[0]))
        for hole in out:
            ahead = route[route.index(hole) + 1 :]
            counted = ahead[die - 1] if die <= len(ahead) else None
            free = [h for h in ahead if h in lane and h not in barred]
            if hole in lane and rules.finish == "any":
                continue
            if die == 1 and rules.one == "free-entry":
                can_overshoot = rules.finish == "any" or (rules.finish == "easy" and pegs < 6)
                if not can_overshoot and counted == lane[0] and counted in free:
                    found.add((seat, hole, counted))
            elif counted is not None and counted not in lane:
                if not {counted, far.get(counted)} & barred:
                    found.add((seat, hole, far.get(counted, counted)))
            elif counted in free:
                found.add((seat, hole, counted))
            elif free and (rules.finish == "any" or (rules.finish == "easy" and counted is None)):
                found.add((seat, hole, free[-1]))
    return found


def check_step(engine, before, after, move):
    out = [hole for pegs in after.pegs for hole in each(pegs)]
    assert len(out) == len(set(out))
    bumped = [seat for seat, _ in engine.victims(before, move)]
    board = engine.rules.board
    for seat in board.seats:
        entered = move.seat == seat and move.source == HOME
        count = before.pegs[seat].bit_count() + entered - bumped.count(seat)
        assert after.pegs[seat].bit_count() == count <= (board.pegs if seat in engine.seats else 0)
        assert not after.pegs[seat] & ~(board.track_holes | board.finish_holes[seat])
    assert not set(bumped) & set(engine.seats_of[engine.player(move.seat)])
    assert set(each(after.shield)) <= set(out) & set(each(board.track_holes))


@settings(max_examples=300)
@given(any_rules(), st.integers(0, 2**32))
def test_on_any_board_pegs_are_conserved_never_share_a_hole_and_games_end(rules, seed):
    board, random = rules.board, Random(seed)
    count = random.randint(rules.fewest_colours, len(board.seats))
    engine = Engine(rules, random.sample(board.seats, count))
    state = engine.start(engine.players[0])
    for _ in range(10_000):
        die = random.randint(1, 6)
        symbol = random.choice(rules.board.symbols) if rules.power_die else "blank"
        moves = engine.moves(state, die)
        assert {(m.seat, m.source, m.target) for m in moves} == walked(engine, state, die)
        move = random.choice(moves) if moves else None
        before, state = state, engine.play(state, die, move, symbol)
        if move:
            check_step(engine, before, state, move)
        else:
            assert state.pegs == before.pegs
        while (entries := engine.entries(state)) and random.random() < 0.8:
            before, entry = state, random.choice(entries)
            state = engine.enter(state, entry)
            check_step(engine, before, state, entry)
        if state.turn == NOBODY:
            break
    assert len(state.places) == (len(engine.players) - 1 if rules.play_on else 1)
    for seat in engine.seats_of[state.places[0]]:
        assert state.pegs[seat] == board.finish_holes[seat]
