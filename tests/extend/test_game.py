import subprocess
import sys
from dataclasses import replace

import pytest

from tests.tables import board_file
from trouble_pi import Game, Move
from trouble_pi.rules.switches import EDITIONS


def played(game, choose=lambda game: game.moves[0]):
    log = []
    while not game.over:
        log.append(game.pop())
        while game.moves:
            log.append(choose(game))
            game.play(log[-1])
    return log


def until(game, wanted):
    while not wanted(game):
        game.play(game.moves[-1]) if game.moves else game.pop()
    return game


@pytest.mark.parametrize("rules", [*EDITIONS, "classic teams=true", "classic two_colours=true"])
def test_every_edition_plays_to_a_win(rules):
    game = Game(rules, seed=1)
    assert (game.winner, game.places, game.dice) == (None, (), ())
    played(game, lambda game: game.suggest("tips"))
    assert game.winner == game.places[0] and game.winner in game.colours
    assert (game.turn, game.moves) == (None, ())
    assert len(game.places) == (2 if "true" in rules else 1)


@pytest.mark.parametrize("board", ["starter", "headache", board_file("three")])
def test_another_board_plays_its_own_game(board):
    game = Game(board=board, seed=2)
    assert played(game, Game.suggest) and game.winner in game.colours


def test_a_seed_fixes_the_dice_and_no_seed_does_not():
    first, same, other, fresh, another = (played(Game(seed=n)) for n in (1, 1, 2, None, None))
    assert first == same and other != first != fresh != another


def test_a_move_names_its_peg_and_what_it_bumps():
    game = until(Game("classic", seed=3), lambda game: any(move.bumps for move in game.moves))
    move, before = next(move for move in game.moves if move.bumps), game.pegs
    (victim,) = (colour for colour, holes in before.items() if move.target in holes)
    assert (move.colour, move.bumps) == (game.turn, (move.target,))
    assert move.source in before[move.colour]
    game.play(Move(move.colour, move.source, move.target, move.bumps))
    home = f"{victim[0].upper()}H"
    assert game.pegs[victim].count(home) == before[victim].count(home) + 1
    assert move.target in game.pegs[move.colour]


def test_what_is_not_allowed_raises_and_changes_nothing():
    game = until(Game(seed=1), lambda game: game.moves)
    before, (move, *_) = repr(game), game.moves
    for wrong in (replace(move, target="T27"), replace(move, bumps=("T1",)), None, 0, "T0"):
        with pytest.raises(ValueError, match="not a legal move"):
            game.play(wrong)
    with pytest.raises(ValueError, match="play one of"):
        game.pop()
    with pytest.raises(ValueError, match="not a computer player"):
        game.suggest("evil.py:choose")
    assert repr(game) == before
    until(game, lambda game: game.over)
    for late in (game.pop, game.suggest, lambda: game.play(move)):
        with pytest.raises(ValueError):
            late()


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"rules": "ludo"}, "ludo"),
        ({"rules": "classic finish=soon"}, "finish"),
        ({"colours": ["red"]}, "two colours or more"),
        ({"colours": ["red", "RED"]}, "each named once"),
        ({"colours": ["red", "pink"]}, "not a colour"),
        ({"colours": "red, blue", "first": "green"}, "not playing"),
        ({"rules": "classic teams=true", "colours": "red blue"}, "all four"),
        ({"board": "nowhere.toml"}, "there is no board"),
    ],
)
def test_a_game_that_cannot_be_says_why(arguments, why):
    with pytest.raises(ValueError, match=why):
        Game(**arguments)


def test_a_copy_goes_its_own_way_with_its_own_dice():
    game = until(Game(seed=1, first="blue"), lambda game: game.moves)
    before, copies = repr(game), [game.copy(seed) for seed in (5, 5, 6)]
    first, same, other = (played(until(one, lambda game: not game.moves)) for one in copies)
    assert repr(game) == before
    assert first == same != other and played(until(game, lambda game: not game.moves)) != first


def test_progress_counts_from_a_colours_own_home():
    game = Game()
    holes = ("BH", "bh2", "T7", "T6", "BF1", "BF4")
    assert [game.progress("blue", hole) for hole in holes] == [0, 0, 1, 28, 29, 32]
    with pytest.raises(ValueError, match="cannot be on RF1"):
        game.progress("blue", "RF1")


def test_with_two_dice_the_second_move_has_the_number_that_is_left():
    game = Game("two-dice", seed=4)
    while True:
        dice = until(game, lambda game: game.moves and len(set(game.dice)) == 2).dice
        move = game.moves[0]
        used = game.progress(move.colour, move.target) - game.progress(move.colour, move.source)
        game.play(move)
        if game.moves and move.source[0] == move.target[0] == "T":
            break
    assert {used, *game.dice} == set(dice) and len(game.dice) == 1


def test_importing_the_package_loads_nothing_until_it_is_asked():
    code = "import sys, trouble_pi; print([n for n in sys.modules if 'trouble_pi.' in n])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
