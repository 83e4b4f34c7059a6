"""Untidy hands on a board whose power may fail at any instant."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import inf
from operator import or_
from random import Random

from ...boards import HOME
from ...common.bits import each, mask
from ...game.game import Game, Phase
from ...referee.outcomes import outcomes
from ...referee.reeds import Shape
from ...rules import Move
from ...show.status import waiting_for
from ...sim.hands import Carry, carries, is_true
from ...sim.simulator import Simulator
from ...view import STALE_MS
from ...words import worded
from .witness import Failure, Pegs, Witness

_TRIES = 60


class UntidyHands:
    def __init__(self, simulator: Simulator, random: Random) -> None:
        self.sim = simulator
        self.top = simulator.tabletop
        self.board = simulator.board
        self.random = random
        self.witness = Witness(simulator)
        self.tally: Counter[str] = Counter()
        self.cut_at = self._back_at = inf
        self.cuts_before = 0
        """How many power cuts there had been when this turn began."""
        self.just_popped = False
        """Whether nothing has been touched, and the power has held, since the last pop."""
        self.held: Counter[int] = Counter()
        """The HOME pegs that waiting children have in their hands, by seat."""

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

    def steady_power(self) -> None:
        """For what the board has to see, if it is to do anything about it."""
        self.wait_for_the_board()
        self.cut_at = inf

    @property
    def game(self) -> Game:
        if self.sim.view.game is None:
            raise Failure("the game was lost")
        return self.sim.view.game

    @property
    def reeds_are_good(self) -> bool:
        return not (self.top.stuck or self.sim.view.faulty)

    def touch_dome(self, down: tuple[float, float], up: tuple[float, float]) -> None:
        """Each is the least and the most milliseconds."""
        self.top.press(True)
        self.wait(*down)
        self.top.press(False)
        self.wait(*up)

    def press(self, least: float = 70, most: float = 250) -> None:
        if self.sometimes(0.05, "bounces on release"):
            self.touch_dome((least, most), (20, 100))
            self.touch_dome((5, 20), (70, 150))
        else:
            self.touch_dome((least, most), (70, 150))

    def lean(self) -> None:
        self.press(3000, 9000)

    def mash(self) -> None:
        for _ in range(self.random.randint(1, 4)):
            # A board that has just started offers to leave a game whose only peg is in the air.
            if self.tally["power cuts"] == self.cuts_before:
                self.touch_dome((60, 90), (50, 90))

    def carry_all(self, game: Game, fist: bool = False) -> None:
        """Bring the pegs to this game's position in any order, with several in the air at once.

        Pegs that children are holding stay in their hands, and with `fist` so do bumped ones.
        """
        plan: list[Carry] = []
        spare, fists = Counter(self.top.hand) - self.held, Counter[int]()
        for source, target, seat in carries(self.top, game):
            homeward = target is not None and not self.board.field >> target & 1
            if self._left_alone(game, seat):
                continue
            if source is None:
                spare[seat] -= 1
                if homeward and spare[seat] < 0:
                    continue
                self.held[seat] -= spare[seat] < 0 and self.held[seat] > 0
            elif homeward and fist:
                self.held[seat], fists[seat], target = self.held[seat] + 1, fists[seat] + 1, None
            plan.append((source, target, seat))
        held = self.held - fists
        lifts = [source for source, _, _ in plan if source is not None]
        places = [(target, seat) for _, target, seat in plan if target is not None]
        starts = {self.board.start(seat): seat for seat in self.board.seats}
        while lifts or places:
            pegs, hand = self.top.pegs, Counter(self.top.hand) - held
            ready: list[tuple[int, int | None]] = [(h, None) for h in set(lifts) if h in pegs]
            # A HOME peg that is left on another colour's START is a borrowed one, and its entry.
            moving = {pegs[hole] for hole, _ in ready if self.board.field >> hole & 1}
            ready += [
                (hole, seat)
                for hole, seat in places
                if hole not in pegs and seat in hand
                if seat not in moving or starts.get(hole, seat) == seat
            ]
            hole, colour = self.random.choice(sorted(ready, key=str))
            if colour is None:
                lifts.remove(hole)
                self.top.lift(hole)
                self.wait(90, 400)
            else:
                places.remove((hole, colour))
                self.top.place(hole, colour)
                if lifts or places:
                    self.wait(10, 300)

    def _left_alone(self, game: Game, seat: int) -> bool:
        """A winner's pegs may be anywhere in their own corner, and so may a newcomer's."""
        on_track = any(n == seat and hole < self.board.track for hole, n in self.top.pegs.items())
        return seat not in game.racing and seat not in self.game.racing and not on_track

    def reachable(self, game: Game) -> set[Pegs]:
        """Every position that this pop can still lead to."""
        return {
            game.position.pegs,
            *(one.after.position.pegs for one in outcomes(game, game.moves, True)),
        }

    def telling_holes(self, game: Game) -> int:
        """Those that a move or a change of mind could fill or empty."""
        found = outcomes(game, game.moves, True)
        changed = (
            (one.needs | one.sources | one.swaps | one.shape.field ^ mask(game.owners))
            for one in found
        )
        return reduce(or_, changed, 0) & self.board.field

    def harmless_holes(self, game: Game) -> list[int]:
        """Empty holes where a peg cannot pass for a move: a reed cannot tell whose peg it has."""
        telling = mask(map(self.board.start, self.board.seats)) | mask(game.owners)
        telling |= self.telling_holes(game) | (
            self.sim.view.offer.lit if self.sim.view.offer else 0
        )
        field = self.board.field & Shape.of(game).watched
        return [hole for hole in each(field & ~telling) if hole not in self.top.pegs]

    def lies_right(self, game: Game) -> bool:
        """Whether each hole that matters has a peg of the colour that the game has there."""
        field = self.board.field & Shape.of(game).watched
        return all(self.top.pegs.get(hole) == game.owners.get(hole) for hole in each(field))

    def all_present(self, game: Game) -> bool:
        return all(len(self.in_home(seat)) == game.at_home(seat) for seat in game.racing)

    def in_home(self, seat: int) -> list[int]:
        return [hole for hole in each(self.board.home_holes[seat]) if hole in self.top.pegs]

    def pick_up(self, move: Move) -> None:
        """Unless it is in the hand already."""
        holes = self.in_home(move.seat) if move.from_hole == HOME else [move.from_hole]
        if holes := [hole for hole in holes if hole in self.top.pegs]:
            self.top.lift(self.random.choice(holes))
        elif move.from_hole == HOME:
            self.held[move.seat] -= self.held[move.seat] > 0
        self.wait(90, 250)

    def count_out(self, move: Move, dice: Sequence[int]) -> None:
        """Lift the peg and tap each empty hole on its way, leaving it in the hand."""
        self.pick_up(move)
        board, path = self.board, tuple[int, ...]()
        if 0 <= move.from_hole < board.track and self.reeds_are_good:
            ways = [way for die in dice for way in board.ways(move.from_hole, die)]
            path = next((way for way in ways if move.lands >> way[-1] & 1), ways[0])
        for hole in path[:-1]:
            if hole not in self.top.pegs:
                self.top.place(hole, move.seat)
                self.wait(60, 450)
                self.top.lift(hole)
                self.wait(90, 250)

    def conclude(self, meant: Game) -> None:
        """The pegs are right: answer what the board asks, and insist that it agrees."""
        for _ in range(_TRIES):
            self.wait_for_the_board()
            view = self.sim.view
            if meant.over and view.game is None:
                return
            agreed = self.game.position.pegs == meant.position.pegs
            for_a_press = view.offer and not view.offer.answers
            if agreed and (meant.over or (view.in_place and not for_a_press)):
                return
            if view.to_confirm and self.reeds_are_good:
                raise Failure("a confirming press was asked for, though no reed is faulty")
            if view.offer and is_true(self.top, view):
                self.tally["offers accepted"] += 1
                self.press()
                if self.sometimes(0.3, "mashes during an offer"):
                    self.mash()
            elif agreed and view.in_place:
                self.wait(1000)
            elif view.to_lift & ~mask(self.top.stuck) and not (agreed or view.to_confirm):
                self.tally["pegs lifted to be seen"] += 1
                self.lift_and_put_back(view.to_lift & self._swapped(meant) or view.to_lift)
            elif not agreed and (view.to_confirm or view.victim_in_hand) and self._one_way():
                self.tally["confirming presses"] += 1
                self.press()
            elif not self.reeds_are_good or for_a_press:
                if view.waiting:
                    self.tally["minutes waited, as the board asked"] += 1
                    self.wait(STALE_MS)
                self.press(3100, 4000)
            elif not agreed and +self.held:
                # A victim's HOME is lit until it has gained a peg.
                self.held.clear()
                self.carry_all(meant)
            elif not agreed and self.tally["power cuts"] > self.cuts_before:
                # The board may have missed a swap, with no HOME to tell it so.
                self.lift_and_put_back(self._swapped(meant))
            else:
                break
        raise Failure(f"a move was missed: {worded(waiting_for(self.sim.view))}")

    def _swapped(self, meant: Game) -> int:
        return mask(hole for hole, _ in meant.owners.items() - self.game.owners.items())

    def _one_way(self) -> bool:
        """Whether the players can be sure that a press will count the move that they made."""
        bad = mask(self.top.stuck)
        return not bad & ~self.sim.view.faulty or bad.bit_count() == 1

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

    def lift_and_put_back(self, holes: int) -> None:
        for hole in each(holes):
            self.top.lift(hole)
            self.wait(200)
            self.top.place(hole)


# What children do without meaning anything by it. None of it may change the game.


def bumps_in(game: Game) -> list[Move]:
    return [move for move in game.moves if move.victims]


def _after(game: Game, move: Move) -> Pegs:
    return game.making(move).position.pegs


class Accidents(UntidyHands):
    def take_into_a_fist(self, holes: list[int]) -> bool:
        """Unless that would leave no peg on the board, which is how a game is packed away."""
        racing = (hole for hole, seat in self.top.pegs.items() if seat in self.game.racing)
        if not set(racing) - set(holes) - set(self.top.stuck) - set(each(self.sim.view.faulty)):
            return False
        for hole in holes:
            self.held[self.top.pegs[hole]] += hole in self.board.home_of
            self.top.lift(hole)
            self.wait(90, 400)
        return True

    def pocket(self, seat: int) -> int:
        """Put that colour's lifted pegs out of reach. Returns how many there were."""
        count = self.top.hand.count(seat)
        self.held[seat] = 0
        self.top.hand = [own for own in self.top.hand if own != seat]
        return count

    def hide_pegs(self, game: Game) -> None:
        seat = self.random.choice(game.racing)
        if not game.moves and self.take_into_a_fist(self.in_home(seat)):
            self.pocket(seat)

    def lean_with_a_fistful(self, game: Game) -> None:
        """All of one colour's HOME pegs, and perhaps all its others too."""
        self.steady_power()
        seat = self.random.choice(game.racing)
        holes = self.in_home(seat)
        if self.random.random() < 0.5:
            holes += each(game.position.pegs[seat])
        if self.take_into_a_fist(holes):
            self._lean_and_press(game, mask(holes), self.random.randint(1, 2))

    def threaten(self, game: Game) -> None:
        """With a peg in the hand that could bump, knock the table or lean, and then press."""
        self.steady_power()
        move = self.random.choice(bumps_in(game))
        holes = self.in_home(move.seat)[:1] if move.from_hole == HOME else [move.from_hole]
        if not self.take_into_a_fist(holes):
            return
        leans = self.random.randint(0, 2)
        if not leans or self.random.random() < 0.5:
            jolted = (hole for hole in sorted(self.top.pegs) if self.random.random() < 0.3)
            self.flicker(sorted({*each(move.victims), *jolted}))
            self.wait(100, 1000)
        self._lean_and_press(game, mask(holes), leans)

    def _lean_and_press(self, game: Game, lifted: int, leans: int) -> None:
        for _ in range(leans):
            self.lean()
            self.wait(100, 2000)
        now = self.game
        if now.pops == game.pops and not self.just_popped:
            # An earlier mishap may have taken a peg from any HOME since the pop.
            lifted |= sum(self.board.home_holes[seat] for seat in +self.held)
        elif now.pops > game.pops:
            lifted &= self.board.field
        # A peg picked up for a popped move looks like one on a dead reed, so that move may count.
        begun = (move for move in now.moves if move.origins(self.board) & lifted and leans)
        self.witness.meant = {now.position.pegs, *(_after(now, m) for m in begun if not m.victims)}
        self.press()
        self.wait_for_the_board()
        self.carry_all(self.game)

    def brush_any_hole(self, game: Game) -> None:
        if holes := self.harmless_holes(game):
            self._brush(self.random.choice(holes), self.random.choice(self.board.seats))

    def brush_an_entry(self, game: Game) -> None:
        self._brush_an_entry(game, None)

    def try_the_wrong_start(self, game: Game) -> None:
        if homes := [hole for seat in game.racing for hole in self.in_home(seat)]:
            self._brush_an_entry(game, self.random.choice(homes))

    def _brush_an_entry(self, game: Game, source: int | None) -> None:
        """With another colour's peg, from that hole or else a spare."""
        seat = self.random.choice(self.board.seats) if source is None else self.top.pegs[source]
        entries = [m for m in game.moves if m.from_hole == HOME and m.seat != seat]
        if not (entries := [move for move in entries if move.to_hole not in self.top.pegs]):
            return
        self.steady_power()
        entry = self.random.choice(entries)
        self.witness.meant = {game.position.pegs, _after(game, entry)}
        if source is not None:
            self.top.lift(source)
            self.wait(90, 400)
        self._brush(entry.to_hole, seat)
        self.wait(200, 600)
        if source is not None:
            self.top.place(source, seat)
        if self.game.position.pegs != game.position.pegs:
            raise Failure("a peg that only touched START was counted as an entry")

    def _brush(self, hole: int, seat: int) -> None:
        hand = list(self.top.hand)
        self.top.place(hole, seat)
        self.wait(20, 900)
        self.top.lift(hole)
        self.top.hand = hand
