from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

from tests.players.measure import shortfalls
from tests.players.positions import position, states
from trouble_pi.cli import main
from trouble_pi.common.bits import mask
from trouble_pi.lab.duel import DuelLearner, tables_for
from trouble_pi.lab.learner import Learner, Lessons, lessons
from trouble_pi.lab.training import FAMILY_SHARES, SHARES
from trouble_pi.players.expert import DUELS, Expert, shipped
from trouble_pi.players.features import FEATURES, seen_from
from trouble_pi.players.network import GAIN, ONE, ZERO, Network
from trouble_pi.rules import Position, Rulebook, Rules


def test_the_packed_integers_give_what_plain_matrices_do():
    network = shipped("general")
    low, high = np.frombuffer(network.weights, np.uint8).astype(int).reshape(2, FEATURES, -1)
    weights = (low + 256 * high - ZERO) / ONE
    book = Rulebook(Rules.of("power-die"), (0, 1, 2, 3))
    for state in states(book)[:-1:5]:
        held = Expert(book).features(state)
        sums = np.array(
            [weights[np.array(seen_from(seat, FEATURES))[held]].sum(0) for seat in range(4)]
        )
        for_and_against = np.maximum(sums, 0).reshape(4, 2, -1).sum(axis=2)
        assert network.scores(held) == pytest.approx(for_and_against @ [GAIN, -GAIN])


def test_a_peg_is_exposed_once_for_each_face_that_bumps_it():
    def repeats(**pegs):
        book, state = position(**pegs)
        return max(Counter(Expert(book).features(state)).values())

    assert repeats(red="T16", blue="T15 T9") == 1
    assert repeats(red="T16", blue="T15 T13 T10") == 3


@pytest.mark.parametrize("rules", ["classic", "two_colours=on"])
def test_study_brings_the_chances_to_the_lesson(rules):
    book, state = position(rules, red="T3", blue="T9", yellow="", green="T1 GF2")
    learner = Learner(8, seed=1)
    wanted = [0.7, 0.3, 0, 0] if book.rules.two_colours else [0.1, 0.2, 0.3, 0.4]
    lesson = Lessons.of(book, [(Expert(book).features(state), wanted)])
    for _ in range(200):
        learner.study([lesson], 0.002)
    assert Expert(book, learner.network()).chances(state) == pytest.approx(wanted, abs=0.01)


def test_the_last_lesson_of_a_game_averages_over_the_die():
    book = Rulebook(Rules(), (0, 2))
    knows_nothing = Network(bytes([0] * 2 * FEATURES + [ZERO >> 8] * 2 * FEATURES))
    _, last = next(lessons(book, Expert(book, knows_nothing), Random(1)))
    assert max(last) == pytest.approx(1 / 6 + 5 / 6 / 2)


@pytest.mark.long
@pytest.mark.parametrize("apart", DUELS)
def test_the_tables_for_two_colours_agree_with_the_engine_and_the_expert(apart):
    book, tables = Rulebook(Rules(), (0, apart)), tables_for(apart)
    expert, learner = Expert(book), DuelLearner(tables, seed=1)
    learner.begin_from(expert.network)
    met = [state for seed in range(4) for state in states(book, seed=seed)[:-1]]
    found, _, _ = learner.next_pop(tables.positions(met))
    for state, by_face in zip(met, found, strict=True):
        for outcomes, row in zip(expert.next_pop(state, "blank").options, by_face, strict=True):
            assert np.allclose(row[~np.isnan(row)], [red for _, (red, *_) in outcomes], atol=1e-5)


def solved_endgame(apart):
    """Red's chance with perfect play, where red has two pegs left to bring in and its rival one."""
    board, tables = Rules().board, tables_for(apart)

    def layouts(seat, left):
        lane = [board.finish(seat, depth) for depth in range(1, 5)]
        free = [*range(board.track), *lane[:left]]
        return [
            mask([*out, *lane[left:]]) for n in range(left + 1) for out in combinations(free, n)
        ]

    def key(positions):
        return positions.layouts @ [1 << 21, 2] + positions.turns

    every = [
        Position(tuple({0: red, apart: rival}.get(seat, 0) for seat in board.seats), turn)
        for red in layouts(0, 2)
        for rival in layouts(apart, 1)
        for turn in (0, apart)
        if not red & rival
    ]
    now = tables.positions(every)
    (legal, after), order = tables.options(now), key(now).argsort()
    leads_to = np.zeros(legal.shape, int)
    leads_to[legal] = order[key(now).searchsorted(key(after), sorter=order)]
    # Red has two moves at most, and its rival one. A lone move stands for both.
    first, second = leads_to[..., 0], np.where(legal[..., 1], leads_to[..., 1], leads_to[..., 0])
    (won, lost), red = tables.finished(now).T, np.full(len(every), 0.5)
    for _ in range(150):
        best = np.maximum(red[first], red[second]).mean(axis=1)
        red = np.where(won, 1, np.where(lost, 0, best))
    return dict(zip(every, red, strict=True))


@pytest.mark.long
@pytest.mark.parametrize("apart", DUELS)
def test_with_two_colours_the_expert_plays_an_endgame_almost_perfectly(apart):
    book, perfect = Rulebook(Rules(), (0, apart)), solved_endgame(apart)
    expert, given_away, errors = Expert(book), [], []
    for state in [state for state in perfect if state.turn == 0 and 0 < perfect[state] < 1][::11]:
        errors.append(abs(expert.chances(state)[0] - perfect[state]))
        for die in range(1, 7):
            popped = book.popped(state, (die,))
            if len(moves := book.moves(popped)) > 1:
                ends = {move: book.play(popped, move) for move in moves}
                worth = {move: perfect[Position(end.pegs, end.turn)] for move, end in ends.items()}
                taken = worth[expert.choose(popped, moves)]
                given_away.append(max(worth.values()) - taken)
    assert np.mean(given_away) < 0.0005
    assert np.mean(errors) < 0.01


def test_a_shortfall_is_summed_for_each_game_even_one_without_a_choice():
    table = ["game,red,yellow,die,moves", *["0,T2 T20,T4,2,T2=0.5 T20=0.6"] * 2]
    table.append("2,T2 T20,T4,2,T2=0.7 T20=0.6")
    assert shortfalls("tips", table) == pytest.approx([0.2, 0, 0])


@pytest.mark.long
def test_a_seed_gives_the_same_weights_and_another_does_not(tmp_path):
    def trained(folder, seed):
        out = tmp_path / folder
        assert main(["train", "--games", "10", "--seed", seed, "--out", str(out)]) == 0
        return {path.stem: Network.unpack(path.read_bytes()).weights for path in out.iterdir()}

    first = trained("first", "1")
    assert first.keys() == SHARES.keys() | FAMILY_SHARES.keys() | set(DUELS.values())
    assert len(set(first.values())) == len(first)
    assert first == trained("again", "1")
    assert first != trained("other", "2")


def test_train_refuses_at_once_what_it_could_not_finish(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["train", "--out", str(tmp_path / "file")]) == 2
    assert "use another --out" in capsys.readouterr().err
    assert main(["train", "--out", str(tmp_path), "--games", "0"]) == 2
    assert "--games must be" in capsys.readouterr().err
    assert main(["train", "--out", str(tmp_path), "--only", "ludo"]) == 2
    assert "--only must be one of family" in capsys.readouterr().err
