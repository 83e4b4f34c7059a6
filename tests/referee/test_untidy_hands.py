"""The table never records a move that was not made, and never misses one that was."""

from math import inf
from random import Random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.rules.helpers import any_board
from tests.tables import CLASSIC, by_name, secrets
from trouble_pi import config
from trouble_pi.boards import Board
from trouble_pi.cli import main
from trouble_pi.game.events import Left
from trouble_pi.lab import soak
from trouble_pi.lab.soak import mishaps
from trouble_pi.lab.soak.rough_players import RoughPlayers
from trouble_pi.referee import playing, reeds
from trouble_pi.referee.offers import Offering
from trouble_pi.referee.outcomes import Outcome
from trouble_pi.sim.simulator import Simulator
from trouble_pi.store.journal import Journal
from trouble_pi.testing import Table


class UntidyTable(RuleBasedStateMachine):
    @initialize(
        seed=st.integers(0, 2**32),
        wiring=st.sampled_from(["gpio", "ideal", "ideal"]),
        board=any_board,
    )
    def sit_down(self, seed, wiring, board):
        self.sim = Simulator(config.for_board(board), wiring, new_secret=secrets(seed))
        self.family = RoughPlayers(self.sim, Random(seed))
        self.family.set_up()
        # A crowded board, where most moves bump or block.
        seats, out = self.family.game.book.seats, min(board.pegs, 3, board.track // 4)
        holes = Random(seed).sample(range(board.track), out * len(board.seats))
        self.family.witness.asked_for = Left()
        pegs = {seat: holes[out * seat :][:out] for seat in seats}
        self.sim.position(*by_name(board, pegs, seats[0]))
        self.family.witness.asked_for = None

    def playing(self):
        return not self.family.game.over

    @precondition(playing)
    @rule(die=st.integers(1, 6))
    def take_a_turn(self, die):
        self.sim.loaded.append((die, "blank"))
        for _ in range(2):
            if self.playing():
                self.family.take_turn()

    @precondition(playing)
    @rule(mishap=st.sampled_from([mishaps.blunder, mishaps.spill]))
    def make_a_mess(self, mishap):
        game = self.family.game
        self.family.witness.meant = {game.position.pegs}
        mishap(self.family, game)
        self.family.conclude(game)

    @rule(ms=st.integers(0, 8))
    def wear_the_contacts(self, ms):
        self.sim.tabletop.bounce_ms = ms

    @invariant()
    def the_game_has_each_peg_where_it_really_is(self):
        field = self.sim.board.field
        real = {hole: seat for hole, seat in self.sim.tabletop.pegs.items() if field >> hole & 1}
        assert self.family.game.owners == real


TestUntidyTable = UntidyTable.TestCase
TestUntidyTable.settings = settings(max_examples=20, stateful_step_count=25)


@pytest.mark.parametrize(
    ("board", "wiring", "games"),
    [
        ("classic", "ideal", 2),
        ("classic", "gpio", 1),
        ("starter", "pico", 3),
        ("random", "ideal", 2),
        ("random", "gpio", 1),
    ],
)
@pytest.mark.long
def test_a_small_soak(capsys, board, wiring, games):
    assert main(["soak", "--games", str(games), "--wiring", wiring, "--board", board]) == 0
    report = capsys.readouterr().out
    assert f" {games}  games" in report
    assert "power cuts" in report


def test_a_child_who_finds_no_hole_to_say_yes_in_puts_the_pegs_back():
    board = Board(("red", "blue", "yellow"), (), (), track=9, pegs=3, paths=(1, 1))
    table = Table(config=config.for_board(board))("position red=T1,T2 blue=T4,T5 yellow=T7,T8")
    family, pegs = RoughPlayers(table.sim, Random(0)), dict(table.sim.tabletop.pegs)
    family.witness.meant = {table.view.game.position.pegs}
    mishaps.leave(family, table.view.game)
    assert family.tally["offers with no hole for a yes"] == 1
    assert table.sim.tabletop.pegs == pegs
    assert table("wait 500").view.in_place and not table.view.faulty


def test_a_soak_is_the_same_for_the_same_seed():
    assert soak.play(7, "ideal", CLASSIC) == soak.play(7, "ideal", CLASSIC)


@pytest.mark.long
@pytest.mark.parametrize(
    ("owner", "name", "value", "complaint"),
    [
        (reeds, "SETTLE_MS", 0, "wrong move"),
        (reeds, "SIGHTING_MS", 5000, "a move was missed"),
        (Journal, "saved", True, "lost in a power cut"),
        (playing, "TRIAL_MS", 0, "only touched START"),
        (Outcome, "untouched_victims", lambda *_: 0, "wrong move"),
        (
            Offering,
            "answered_at",
            lambda self, _: 0 if self.open and self.open.answers else inf,
            "nobody asked",
        ),
    ],
)
def test_the_soak_catches_a_planted_fault(monkeypatch, owner, name, value, complaint):
    monkeypatch.setattr(owner, name, value)
    if owner is Journal:
        # A tumble of the usual length would outlast the slow disk.
        monkeypatch.setattr(playing, "ROLL_MS", 50)

    def complaint_of(seed):
        try:
            soak.play(seed, "ideal", CLASSIC)
        except soak.Failure as failure:
            return str(failure)
        return ""

    assert any(complaint in complaint_of(seed) for seed in range(60))
