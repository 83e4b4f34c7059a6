"""A program written against the released `rules`, `dice` and `players` must go on working."""

from dataclasses import replace

import pytest

from trouble_pi import dice, players, rules


def test_the_public_names_are_the_released_ones():
    assert sorted(rules.__all__) == [
        *("Board", "EDITIONS", "Engine", "HOME", "Move", "NOBODY", "Rules", "RulesError"),
        *("SWITCHES", "State", "engine_for"),
    ]
    assert players.__all__ == ["KINDS", "chances", "choose", "reason"]
    assert len(dice.new_secret()) == dice.SECRET_BYTES


def test_boards_and_rules_take_their_arguments_in_the_released_order():
    board = rules.Board(("green", "red", "blue", "yellow"), (4,), ((2, 16),), ("again",) * 6)
    assert (board.name(rules.HOME, 1), board.hole("gf1"), board.seat("Red")) == ("RH", 28, 1)
    assert replace(board, xx=()).names[44] == "GH1"
    made = rules.Rules("warp", "move", "once", "easy", "chosen", *[True] * 7, board)
    assert (made.sixes, made.dots, made.board) == ("once", True, board)
    assert (
        made == rules.Rules.parse(str(made), board) == rules.Rules.of("warp", made.switches, board)
    )
    assert rules.SWITCHES["finish"] == ("exact", "easy", "any")
    assert rules.SWITCHES["warp"] == (False, True)
    assert rules.EDITIONS["travel"] == {"dots": True}
    with pytest.raises(ValueError, match="not a hole"):
        board.hole("T28")


def test_a_game_played_through_the_released_names_is_the_released_game():
    secret, engine = bytes(range(32)), rules.engine_for(rules.Rules.of("power-die"), (0, 1, 3))
    state, pops = rules.State((0, 0, 0, 0), 0), 0
    while state.turn != rules.NOBODY:
        die = dice.roll(secret, pops)
        symbol = engine.rules.board.symbols[dice.symbol_face(secret, pops) - 1]
        kind, move = players.KINDS[state.turn % 3 if state.turn < 3 else 2], None
        if engine.moves(state, die):
            move = players.choose(kind, engine, state, die, symbol, pops)
            said = players.reason(engine, state, die, symbol, move)
        state, pops = engine.play(state, die, move, symbol), pops + 1
        while entries := engine.entries(state):
            state = engine.enter(state, entries[0])
    assert (pops, state.pegs, said) == (
        157,
        (8388864, 42949673104, 0, 16492674416640),
        "It wins the game!",
    )
    assert players.chances(engine, state)[state.places[0]] == 1
