"""A rough family: what they do from turn to turn, and what they expect of the board after it."""

from itertools import combinations

from ...bits import each
from ...referee import words
from ...referee.game import Game, Phase
from ...rules import EDITIONS, Move, Rules
from ...rules.editions import switches_for
from ...service.commands import ChangeSettings
from .untidy_hands import UntidyHands
from .witness import Failure

_ACTS_LIMIT = 20_000


class RoughPlayers(UntidyHands):
    @property
    def game(self) -> Game:
        if self.sim.view.game is None:
            raise Failure("the game was lost")
        return self.sim.view.game

    def play_game(self) -> None:
        self.set_up()
        commitment = self.game.commitment
        for _ in range(_ACTS_LIMIT):
            if self._won():
                break
            self.misbehave()
            self.take_turn()
        else:
            raise Failure(f"the game is stuck: {words.waiting_for(self.sim.view)}")
        self.wait(2000)
        self.tally["pops"] += self.witness.audit(commitment)
        self.tally["games"] += 1

    def _won(self) -> bool:
        # A board that restarts just after the winning move was stored is already setting up.
        game = self.sim.view.game
        return game is None or game.over

    def set_up(self) -> None:
        random, board = self.random, self.board
        if self.sim.view.rules == Rules(board=board):
            switches = switches_for(board).items()
            house = {n: random.choice(one.values) for n, one in switches if random.random() < 0.2}
            self.sim.command(ChangeSettings(random.choice(list(EDITIONS)), house))
        count = random.randint(self.sim.view.rules.fewest_colours, len(board.seats))
        seats = random.choice(list(combinations(board.seats, count)))
        self.top.bounce_ms = random.choice([0, 1, 3, 6])
        self.top.arrange({hole: seat for seat in seats for hole in each(board.home_holes[seat])})
        self.wait(300)
        self.press()
        self.wait(2000)

    def misbehave(self) -> None:
        game = self.game
        self.witness.meant = {game.state.pegs}
        if self.random.random() < 0.04:
            self.cut_at = self.sim.now + self.random.uniform(0, 2000)
        if self.sometimes(0.01, "spills"):
            self.spill(game)
        elif self.sometimes(0.03, "blunders"):
            self.blunder(game)
        elif self.sometimes(0.03, "flickers"):
            move = self.random.choice(game.moves) if game.moves else None
            self.flicker([self.peg_for(move), move.target] if move else list(game.owners)[:1])
        elif game.phase != Phase.POP or not self._mend_or_break():
            return
        self.conclude(game)

    def _mend_or_break(self) -> bool:
        """One bad reed at a time: two can hide a move completely."""
        hole = self.random.randrange(self.board.hole_count)
        if self.top.stuck:
            if self.random.random() < 0.02:
                self.top.stick(next(iter(self.top.stuck)), None)
            return False
        if self.sim.view.faulty:
            return False
        if self.sometimes(0.003, "chattering reeds"):
            self.flicker([hole], 40)
            return True
        if self.sometimes(0.01, "dead reeds"):
            self.top.stick(hole, self.random.random() < 0.3)
            return True
        return False

    def take_turn(self) -> None:
        game = self.game
        if game.to_move:
            self.make_move(game, self.random.choice(game.moves))
        elif game.moves and self.random.random() < 0.8:
            self.make_entries(game)
        else:
            self.pop(game)

    def pop(self, game: Game) -> None:
        self.witness.meant = {game.state.pegs}
        if self.sometimes(0.02, "leans"):
            self.press(3000, 9000)
        else:
            self.press()
            if self.sometimes(0.1, "mashes"):
                self.mash()
        self.conclude(game)

    def make_move(self, game: Game, move: Move) -> None:
        after = game.apply(game.event_for(move))
        self.witness.meant = {game.state.pegs, after.state.pegs}
        assert game.roll is not None
        if self.sometimes(0.15, "counted moves"):
            self.count_out(move, game.roll.die)
            if self.sometimes(0.2, "mashes"):
                self.mash()
            elif not self.sim.view.faulty and self.sometimes(0.1, "leans"):
                self.press(3000, 9000)
                self.wait(5100)
        self.carry_all(after)
        self.tally["moves"] += 1
        may_withdraw = after.before and self.sim.view.settings.change_mind
        if may_withdraw and self.sometimes(0.04, "changes of mind"):
            self.conclude(after)
            if not self.top.stuck and not self.sim.view.faulty:
                self.carry_all(game)
                self.conclude(game)
            return
        if not self.top.stuck and self.sometimes(0.15, "quick pops"):
            self.wait(15, 90)
            self.mash()
        self.conclude(after)

    def make_entries(self, game: Game) -> None:
        """Several players at once, but never one whose peg another of them bumps."""
        after, runs = game, [game]
        for entry in self.random.sample(game.moves, len(game.moves)):
            together = after is game or not (self.top.stuck or self.sim.view.faulty)
            tangled = any(game.bumps(one) for one in game.moves) and after is not game
            if entry in after.moves and together and not tangled:
                after = after.apply(after.event_for(entry))
                runs += [run.apply(run.event_for(entry)) for run in runs]
                self.tally["free entries"] += 1
        self.witness.meant = {run.state.pegs for run in runs}
        cuts = self.tally["power cuts"]
        self.carry_all(after)
        self.wait_for_the_board()
        # An entry that bumps must be seen, so one made in the dark is made again.
        if self.tally["power cuts"] > cuts and self.game.state.pegs != after.state.pegs:
            for hole in (entry.target for entry in game.moves if entry.target in self.top.pegs):
                self.top.lift(hole)
                self.wait(200)
                self.top.place(hole)
        self.conclude(after)

    def conclude(self, meant: Game) -> None:
        """The pegs are right: answer what the board asks, and insist that it agrees."""
        for _ in range(3):
            self.wait_for_the_board()
            view = self.sim.view
            if meant.over and view.game is None:
                return
            agreed = self.game.state.pegs == meant.state.pegs
            if agreed and (view.in_place or meant.over):
                return
            if view.to_confirm:
                self.tally["confirming presses"] += 1
                self.press()
            elif self.top.stuck:
                self.press(3100, 4000)
                if self.sim.view.offer:
                    self.tally["reeds vouched for"] += 1
                    self.press()
        raise Failure(f"a move was missed: {words.waiting_for(self.sim.view)}")
