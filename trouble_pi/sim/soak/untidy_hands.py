"""Untidy hands on a board whose power may fail at any instant."""

from collections import Counter
from math import inf
from random import Random

from ...bits import each, mask
from ...referee.game import Game, Phase
from ...rules import HOME, Move
from ..hands import carries
from ..simulator import Simulator
from .witness import Witness


class UntidyHands:
    def __init__(self, simulator: Simulator, random: Random) -> None:
        self.sim = simulator
        self.top = simulator.tabletop
        self.board = simulator.board
        self.random = random
        self.witness = Witness(simulator)
        self.tally: Counter[str] = Counter()
        self.cut_at = self._back_at = inf

    def sometimes(self, chance: float, what: str) -> bool:
        happens = self.random.random() < chance
        self.tally[what] += happens
        return happens

    def wait(self, least: float, most: float | None = None) -> None:
        sim = self.sim
        end = sim.now + self.random.uniform(least, most or least)
        while (switch := min(self.cut_at, self._back_at)) <= end:
            sim.wait(max(switch - sim.now, 0))
            if sim.powered:
                sim.power_off()
                self.tally["power cuts"] += 1
                self.cut_at, self._back_at = inf, sim.now + self.random.uniform(1, 2500)
            else:
                self._back_at = inf
                sim.power_on()
                sim.step()
                self.witness.after_power_cut()
        sim.wait(max(end - sim.now, 0))

    def wait_for_the_board(self) -> None:
        """Until the power is back and the die has landed."""
        self.cut_at = inf
        for _ in range(100):
            view = self.sim.view
            if self.sim.powered and not view.blind and view.phase != Phase.ROLLING:
                break
            self.wait(150)
        self.wait(200)

    def press(self, least: float = 60, most: float = 250) -> None:
        self.top.press(True)
        self.wait(least, most)
        self.top.press(False)
        self.wait(70, 150)

    def mash(self) -> None:
        """Presses mean something while the dome shows an offer or a tick, so none are made then."""
        for _ in range(self.random.randint(1, 4)):
            view = self.sim.view
            if self.sim.powered and not (view.offer or view.faulty or view.blind):
                self.top.press(True)
                self.wait(50, 90)
                self.top.press(False)
                self.wait(50, 90)

    def carry_all(self, game: Game) -> None:
        """Bring the pegs to this game's position in any order, with several in the air at once."""
        plan = carries(self.top, game.owners, game.engine.seats)
        lifts = [source for source, _, _ in plan if source is not None]
        places = [(target, seat) for _, target, seat in plan if target is not None]
        while lifts or places:
            pegs, hand = self.top.pegs, self.top.hand
            ready: list[tuple[int, int | None]] = [(h, None) for h in set(lifts) if h in pegs]
            ready += [(hole, seat) for hole, seat in places if hole not in pegs and seat in hand]
            hole, seat = self.random.choice(sorted(ready, key=str))
            if seat is None:
                lifts.remove(hole)
                self.top.lift(hole)
                self.wait(90, 400)
            else:
                places.remove((hole, seat))
                self.top.place(hole, seat)
                if lifts or places:
                    self.wait(10, 300)

    def harmless_holes(self, game: Game) -> list[int]:
        """Empty holes where a peg cannot pass for a move: a reed cannot tell whose peg it has."""
        moves = [*game.moves, *(game.before.moves if game.before else ())]
        telling = mask(map(self.board.start, self.board.seats)) | mask(game.owners)
        for move in moves:
            telling |= move.lands | move.carries
        return [hole for hole in each(self.board.field & ~telling) if hole not in self.top.pegs]

    def peg_for(self, move: Move) -> int:
        if move.source != HOME:
            return move.source
        home = each(self.board.home_holes[move.seat])
        return self.random.choice([hole for hole in home if hole in self.top.pegs])

    def count_out(self, move: Move, die: int) -> None:
        """Lift the peg and tap each empty hole on its way, leaving it in the hand."""
        self.top.lift(self.peg_for(move))
        self.wait(90, 250)
        path = range(1, die) if 0 <= move.source < self.board.track else ()
        for hole in ((move.source + step) % self.board.track for step in path):
            if hole not in self.top.pegs:
                self.top.place(hole)
                self.wait(60, 450)
                self.top.lift(hole)
                self.wait(90, 250)

    def blunder(self, game: Game) -> None:
        """Put any peg in a wrong hole until the lights say so, then put it back."""
        hole = self.random.choice(sorted(self.top.pegs))
        if not (harmless := self.harmless_holes(game)):
            return
        wrong = self.random.choice(harmless)
        for source, target in ((hole, wrong), (wrong, hole)):
            self.top.lift(source)
            self.wait(90, 400)
            self.top.place(target)
            self.wait(200, 1200)

    def spill(self, game: Game) -> None:
        pegs = sorted(self.top.pegs)
        for hole in self.random.sample(pegs, self.random.randint(2, len(pegs))):
            self.top.lift(hole)
            self.wait(0, 15)
        harmless = self.harmless_holes(game)
        for hole in self.random.sample(harmless, min(self.random.randint(0, 2), len(harmless))):
            self.top.place(hole)
        self.wait(500, 2000)
        self.carry_all(game)

    def flicker(self, holes: list[int], times: int = 1) -> None:
        """Weak contacts say the opposite of the truth, for less time than a hand would take."""
        working = [hole for hole in holes if hole not in self.top.stuck]
        for _ in range(times):
            for hole in working:
                self.top.stick(hole, hole not in self.top.pegs)
            self.wait(5, 40)
            for hole in working:
                self.top.stick(hole, None)
            self.wait(20, 60)
