import json
import pickle
import subprocess
import sys
from dataclasses import replace
from unittest import mock

import pytest

from tests.store.test_released_formats import FIXTURES
from tests.tables import board_file
from trouble_pi import Game, Move
from trouble_pi.rules.switches import EDITIONS
from trouble_pi.testing import Table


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


NEARLY = {"red": ["T27", "RF2", "RF3", "RF4"], "blue": ["T9"]}


def test_a_position_takes_a_chosen_roll_and_gives_its_chances():
    game = Game(position=NEARLY, first="red")
    assert 0.9 < game.chances()["red"] < 1 and sum(game.chances().values()) == pytest.approx(1)
    assert game.pop(1) == 1 and game.chances() == {"red": 1, "blue": 0} and not game.over
    game.play(game.moves[0])
    assert game.winner == "red" and game.chances() == {"red": 1, "blue": 0}


def test_the_chances_say_which_move_is_best():
    game = Game(position={"red": "T1, t20", "blue": "T23"})
    game.pop(3)
    trials = {move.target: game.copy() for move in game.moves}
    for move in game.moves:
        trials[move.target].play(move)
    assert trials["T23"].chances() == game.chances() != trials["T4"].chances()
    assert trials["T23"].chances()["red"] > trials["T4"].chances()["red"]


@pytest.mark.parametrize("rules", ["teams=true", "two_colours=true"])
def test_partners_play_and_share_their_chance(rules):
    chances = Game(rules, position={"red": "T20 RF4", "blue": ""}, first="yellow").chances()
    assert chances["red"] == chances["yellow"] > chances["blue"] == chances["green"]


@pytest.mark.parametrize("arguments", [{"board": "starter"}, {"rules": "red.never_bumped=true"}])
def test_chances_that_are_unknown_are_not_guessed(arguments):
    with pytest.raises(ValueError, match="has not learnt this game"):
        Game(**arguments).chances()


@pytest.mark.parametrize("rules", EDITIONS)
def test_a_games_pegs_are_a_position(rules):
    game = until(Game(rules, seed=1), lambda game: game.pops > 30 and not game.moves)
    again = Game(rules, position=game.pegs, first=game.turn)
    assert (again.pegs, again.turn, str(again)) == (game.pegs, game.turn, str(game))


def test_colours_that_the_position_leaves_out_start_in_home():
    game = Game(colours="red blue green", position={"Blue": "T9"}, first="green")
    assert game.pegs["red"] == ("RH",) * 4 and game.turn == "green" and "T9" in game.pegs["blue"]


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"position": {"red": "T1", "blue": "T1"}}, "cannot share T1"),
        ({"position": {"red": "BF1", "blue": ""}}, "cannot be on BF1"),
        ({"position": {"red": "BH", "blue": ""}}, "cannot be on BH1"),
        ({"position": {"red": "T28", "blue": ""}}, "'T28' is not a hole"),
        ({"position": {"red": [3], "blue": []}}, "'3' is not a hole"),
        ({"position": {"red": "RH RH T1 T2 T3", "blue": ""}}, "does not have 5 pegs"),
        ({"position": {"red": "RF1 RF2 RF3 RF4", "blue": ""}}, "already won"),
        ({"position": {"red": "T1"}}, "two colours or more"),
        ({"position": {}}, "two colours or more"),
        ({"position": {"red": "", "RED": "T1", "blue": ""}}, "each named once"),
        ({"position": {"red": "", "RED": "T1"}, "colours": "red blue"}, "each once"),
        ({"position": NEARLY, "first": "green"}, "not playing"),
        ({"position": NEARLY, "colours": "red green"}, "blue is in the position"),
    ],
)
def test_a_position_that_cannot_be_says_why(arguments, why):
    with pytest.raises(ValueError, match=why):
        Game(**arguments)


@pytest.mark.parametrize(
    ("rules", "dice", "symbol", "why"),
    [
        *(("classic", (die,), None, "from 1 to 6") for die in (0, 7, 2.0, "3", True, None)),
        ("classic", (1, 2), None, "one number, not 2"),
        ("two-dice", (1,), None, "two numbers, not 1"),
        ("two-dice", (1, None), None, "a second die"),
        ("classic", (1,), "shield", "no symbol"),
        ("power-die", (), "shield", "one number, not 0"),
        ("power-die", (1,), "dot", "no die in this game has the symbol dot"),
        ("power-die", (1,), "star", "not 'star'"),
    ],
)
def test_a_roll_that_cannot_be_says_why_and_changes_nothing(rules, dice, symbol, why):
    game = Game(rules, position={"red": "T1", "blue": ""})
    with pytest.raises(ValueError, match=why):
        game.pop(*dice, symbol=symbol)
    assert game.dice == () and game.turn == "red"


def test_two_dice_and_a_symbol_can_be_chosen():
    two, plain, shield = (Game(r, first="red") for r in ("two-dice", "power-die", "power-die"))
    two.pop(1, 2), plain.pop(1), shield.pop(1, symbol="shield")
    assert (two.dice, plain.symbol, shield.symbol) == ((1, 2), "blank", "shield")


def test_it_prints_as_a_board():
    game = Game(board="starter", position={"red": "T2 RF2", "blue": "T7"}, first="blue")
    game.pop(2)
    assert str(game).splitlines() == [
        "0 1 R    red    START T0  HOME . .  FINISH . R",
        "B   3    blue   START T4  HOME B .  FINISH . .",
        "6 5 4",
        "classic, blue to move 2",
    ]


@pytest.mark.parametrize("version", range(1, 7))
def test_an_export_loads_and_steps_to_its_end(version):
    path = FIXTURES / f"version-{version}.json"
    exported, game, steps = json.loads(path.read_text()), Game.load(path), Game.steps(str(path))
    assert game.over and game.pegs == Game.load(exported).pegs == Game.load(path.read_text()).pegs
    assert (
        game.winner == exported["places"][0] == next(e for e, _ in steps if e.kind == "won").colour
    )
    rolls = [event["die"] for event in exported["events"] if event["type"] == "pop"]
    assert [then.dice[0] for event, then in steps if event.kind == "popped"][:9] == rolls[:9]
    assert all(e.target in then.pegs[e.colour] for e, then in steps[:99] if e.kind == "moved")


def test_each_step_can_be_played_on_without_changing_another():
    steps = Game.steps(FIXTURES / "version-1.json")
    (_, started), (_, turned), *_ = steps
    assert played(started) and turned.dice == ()


def test_what_is_no_export_says_why(tmp_path):
    exported = json.loads((FIXTURES / "version-1.json").read_text())
    (tmp_path / "all").write_text(f"{json.dumps(exported)}\n" * 2)
    (tmp_path / "words").write_text("hello")
    for wrong, why in [
        (tmp_path / "all", "has 2 games"),
        (tmp_path / "words", "not JSON"),
        ("nowhere.json", "cannot read nowhere.json"),
        (exported["events"], "not an exported game"),
        (exported | {"version": 99}, "upgrade"),
        (exported | {"events": []}, "must begin with its start"),
        (exported | {"events": [exported["events"][0] | {"pegs": {}}]}, "pegs"),
        (exported | {"events": exported["events"][::2]}, "popped on|not a legal|came when"),
    ]:
        for read in (Game.load, Game.steps):
            with pytest.raises(ValueError, match=why):
                read(wrong)


def test_no_game_that_a_makers_code_is_given_knows_the_coming_rolls(write):
    keep = "os.given.append(game)"
    write("bot.py", f"import os\ndef choose(game):\n    {keep}\n    return game.moves[0]")
    write("hooks.py", "import os\ndef setup(b): b.when_anything = lambda: os.given.append(b.game)")
    with (
        mock.patch("os.given", given := [], create=True),
        Table(hooks="hooks.py", seats={"red": "bot.py:choose"}) as table,
    ):
        table("rules quick; position red=T1,T10 blue=T20; play")
    secret = bytes.fromhex(table.state["secret"])
    assert len(given) > 50 and any(game.to_move for game in given)
    assert not any(secret in pickle.dumps(game) for game in (*given, table.game))
