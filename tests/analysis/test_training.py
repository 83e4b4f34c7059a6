from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.players.positions import position, states
from trouble_pi.analysis.learner import Learner, Lessons
from trouble_pi.analysis.selfplay import lessons
from trouble_pi.analysis.training import FAMILY_SHARES, SHARES
from trouble_pi.cli import main
from trouble_pi.players.expert import Expert, shipped
from trouble_pi.players.features import FEATURES, seen_from
from trouble_pi.players.network import GAIN, ONE, ZERO, Network
from trouble_pi.rules import Engine, Rules


def test_the_packed_integers_give_what_plain_matrices_do():
    network = shipped("general")
    low, high = np.frombuffer(network.weights, np.uint8).astype(int).reshape(2, FEATURES, -1)
    weights = (low + 256 * high - ZERO) / ONE
    engine = Engine(Rules.of("power-die"), range(4))
    for state in states(engine)[:-1:5]:
        held = Expert(engine).features(state)
        sums = np.array([weights[np.array(seen_from(seat))[held]].sum(0) for seat in range(4)])
        for_and_against = np.maximum(sums, 0).reshape(4, 2, -1).sum(axis=2)
        assert network.scores(held) == pytest.approx(for_and_against @ [GAIN, -GAIN])


def test_a_peg_is_exposed_once_for_each_face_that_bumps_it():
    def repeats(**pegs):
        engine, state = position(**pegs)
        return max(Counter(Expert(engine).features(state)).values())

    assert repeats(red="T16", blue="T15 T9") == 1
    assert repeats(red="T16", blue="T15 T13 T10") == 3


@pytest.mark.parametrize("rules", ["classic", "two_colours=on"])
def test_study_brings_the_chances_to_the_lesson(rules):
    engine, state = position(rules, red="T3", blue="T9", yellow="", green="T1 GF2")
    learner = Learner(8, seed=1)
    wanted = [0.7, 0.3, 0, 0] if engine.rules.two_colours else [0.1, 0.2, 0.3, 0.4]
    lesson = Lessons.of(engine, [(Expert(engine).features(state), wanted)])
    for _ in range(200):
        learner.study([lesson], 0.002)
    assert Expert(engine, learner.network()).chances(state) == pytest.approx(wanted, abs=0.01)


def test_the_last_lesson_of_a_game_averages_over_the_die():
    engine = Engine(Rules(), (0, 2))
    knows_nothing = Network(bytes([0] * 2 * FEATURES + [ZERO >> 8] * 2 * FEATURES))
    _, last = next(lessons(engine, Expert(engine, knows_nothing), Random(1)))
    assert max(last) == pytest.approx(1 / 6 + 5 / 6 / 2)


def test_a_seed_gives_the_same_weights_and_another_does_not(tmp_path):
    def trained(folder, seed):
        out = tmp_path / folder
        assert main(["train", "--games", "10", "--seed", seed, "--out", str(out)]) == 0
        return {path.stem: Network.unpack(path.read_bytes()).weights for path in out.iterdir()}

    first = trained("first", "1")
    assert first.keys() == SHARES.keys() | FAMILY_SHARES.keys()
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
