import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.players.positions import books, pops, position
from trouble_pi.lab.match import Match, tally
from trouble_pi.players import KINDS, choose
from trouble_pi.players.expert import Expert, network_for, network_name
from trouble_pi.rules import Rulebook, Rules


def chosen(kind, die, rules="classic", seed=0, **pegs):
    book, state = position(rules, **pegs)
    return choose(kind, book, book.popped(state, (die,)), seed).source


@pytest.mark.parametrize("kind", KINDS)
def test_every_player_makes_legal_moves_under_any_rules(kind):
    for book in books(10):
        for seed, popped in enumerate(pops(book)):
            assert choose(kind, book, popped, seed) in book.moves(popped)


@pytest.mark.parametrize("kind", KINDS)
def test_the_same_question_gets_the_same_move_from_any_thread(kind):
    book = Rulebook(Rules.parse("power-die play_on=true"), (0, 1, 2, 3))
    questions = list(pops(book))
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(lambda pop: choose(kind, book, pop, 5), questions))
    assert together == [choose(kind, book, pop, 5) for pop in questions]


def test_random_may_take_any_move():
    sources = {chosen("random", 6, seed=seed, red="T2 T9", blue="") for seed in range(30)}
    assert sources == {"RH", "T2", "T9"}


@pytest.mark.parametrize(
    ("die", "red", "blue", "source"),
    [
        pytest.param(2, "T2 T20", "T4", "T2", id="bump when you can"),
        pytest.param(3, "T2 T26", "T5", "T26", id="take FINISH when the number fits"),
        pytest.param(2, "T0 T16", "", "T0", id="keep your START clear"),
        pytest.param(3, "T2 T16", "T17", "T2", id="avoid stopping just ahead of an opponent"),
        pytest.param(2, "T1 T5", "BF1 BF2 BF3 T20", "T1", id="stay off other STARTs"),
        pytest.param(6, "T2 T16", "", "RH", id="keep two or three pegs out"),
        pytest.param(6, "T2 T9 T16", "", "T16", id="and not four"),
        pytest.param(5, "T10 T20", "T8", "T10", id="run from an opponent"),
        pytest.param(1, "T10 RF1", "", "T10", id="a peg in FINISH can wait"),
    ],
)
def test_tips_follows_the_tip(die, red, blue, source):
    assert chosen("tips", die, red=red, blue=blue) == source


@pytest.mark.parametrize("rules", ["classic", "hasbro", "warp", "power-die", "bump_bonus=on"])
def test_expert_bumps_a_peg_that_is_about_to_win(rules):
    assert chosen("expert", 2, rules, red="T3 T16", blue="T5 BF2 BF3 BF4") == "T3"


def test_expert_takes_the_win():
    assert chosen("expert", 1, "finish=easy", red="T27 RF2 RF3 RF4", blue="T1") == "T27"


@pytest.mark.parametrize(
    ("rules", "name"),
    [
        ("travel", "classic"),
        ("hasbro play_on=true first=roll-off", "hasbro"),
        ("hasbro power_die=true", "power-die"),
        ("classic finish=easy", "general"),
        ("classic head_start=on goal=4", "classic"),
        ("quick head_start=off", "quick"),
        ("quick red.goal=1", "handicap"),
        ("quick teams=on", "family"),
        ("headache bump_bonus=on", "headache"),
    ],
)
def test_expert_picks_its_network_by_how_the_rules_play(rules, name):
    assert network_name(Rules.parse(rules)) == name


@pytest.mark.parametrize(
    ("rules", "seats", "name"),
    [
        ("classic", (1, 3), "opposite"),
        ("travel head_start=on", (0, 2), "opposite"),
        ("classic", (1, 2), "adjacent"),
        ("classic", (0, 3), "adjacent"),
        ("classic", (0, 1, 2), "classic"),
        ("hasbro", (0, 2), "hasbro"),
        ("classic two_colours=on", (0, 1, 2, 3), "general"),
    ],
)
def test_only_two_colours_at_the_classic_game_have_networks_for_their_seats(rules, seats, name):
    assert network_for(Rulebook(Rules.parse(rules), seats)) == name


@pytest.mark.parametrize(
    ("rules", "games"),
    [
        *[("classic", 300), ("hasbro", 80), ("warp", 200), ("power-die", 80)],
        *[("two_colours=on", 60), ("quick", 200), ("two-dice", 200), ("headache", 80)],
        ("teams=on tries=three", 60),
        ("maedn must_bump safe_start finish=in-order sixes=third-forfeits", 300),
        ("never_bumped finish=bounce", 400),
    ],
)
@pytest.mark.long
def test_every_shipped_network_beats_a_random_player(rules, games):
    parsed = Rules.parse(rules)
    match = Match(parsed, ("expert", "random") * (1 + parsed.teams))
    assert tally(match, 1, range(games)).wins[0].low > 0.53


@pytest.mark.parametrize("kind", ["tips", "expert"])
def test_with_two_dice_a_player_finds_the_bump_on_the_second_die(kind):
    book, state = position("two-dice", red="T1 T16", blue="T6 BF4")
    state = book.popped(state, (2, 5))
    while state.turn == 0:
        state = book.play(state, choose(kind, book, state, 0))
    assert state.pegs[1].bit_count() == 1


def test_with_a_smaller_goal_tips_runs_the_pegs_that_count():
    assert chosen("tips", 6, "goal=1", red="T2 T16", blue="") == "T16"
    assert chosen("tips", 6, "goal=3", red="T2 T16", blue="") == "RH"


def test_in_headache_tips_makes_for_a_safe_hole():
    assert chosen("tips", 2, "headache", red="T1 T4 T20 T23", blue="") == "T1"


def test_playing_loads_no_heavy_library():
    program = (
        "import sys; from trouble_pi import players, rules;"
        "book = rules.Rulebook(rules.Rules(), (0, 1)); players.chances(book, book.start(0));"
        "print(*{'numpy', 'rich', 'multiprocessing', 'trouble_pi.game.dice'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []


def test_the_expert_sees_no_danger_to_a_peg_that_is_never_bumped():
    def features(rules):
        book, state = position(rules, red="T5", blue="T2")
        return set(Expert(book).features(state))

    assert features("red.never_bumped") < features("classic")
    assert features("blue.never_bumped") == features("classic")
