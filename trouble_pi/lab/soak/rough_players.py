"""A rough family, who take their turns with untidy hands while the power may fail at any instant.

Whatever they do, they tell the witness what they mean by it, and then insist that the board agrees.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from math import inf
from random import Random

from ...boards import HOME
from ...common.bits import each, mask
from ...game.events import Event, PegMissing
from ...game.game import Game, Phase
from ...referee.outcomes import outcomes
from ...referee.playing import TRIAL_MS
from ...referee.reeds import Shape
from ...rules import Move
from ...rules.switches import editions_for
from ...service.commands import ChangeSettings
from ...show.status import waiting_for
from ...sim.hands import Carry, carries, is_true
from ...sim.simulator import Simulator
from ...view import STALE_MS, CueKind, Offer
from ...words import worded
from ..generated import random_rules
from .witness import Failure, Pegs, Witness

_TRIES = 60


def reachable(game: Game) -> set[Pegs]:
    """Every position that this pop can still lead to."""
    ends = (one.after for one in outcomes(game, game.moves, True))
    return {one.position.pegs for one in (game, *ends)}


def telling_holes(game: Game) -> int:
    """Those that a move or a change of mind could fill or empty."""
    holes = 0
    for one in outcomes(game, game.moves, True):
        holes |= one.needs | one.sources | one.swaps | one.shape.field ^ mask(game.owners)
    return holes & game.board.field


class RoughPlayers:
    def __init__(self, simulator: Simulator, random: Random) -> None:
        self.sim = simulator
        self.top = simulator.tabletop
        self.board = simulator.board
        self.random = random
        self.witness = Witness(simulator)
        self.tally: Counter[str] = Counter()
        self.cut_at = self._back_at = inf
        self.was_cut = False
        """Whether the power has failed since this turn or mishap began."""
        self.just_popped = False
        """Whether nothing has been touched, and the power has held, since the last pop."""
        self.held: Counter[int] = Counter()
        """The HOME pegs that waiting children have in their hands, by seat."""

    @property
    def game(self) -> Game:
        if self.sim.view.game is None:
            raise Failure("the game was lost")
        return self.sim.view.game

    @property
    def reeds_are_good(self) -> bool:
        return not (self.top.stuck or self.sim.view.faulty)

    def sometimes(self, chance: float, what: str) -> bool:
        happens = self.random.random() < chance
        self.tally[what] += happens
        return happens

    # Time and power

    def wait(self, least: float, most: float | None = None) -> None:
        sim = self.sim
        end = sim.now + self.random.uniform(least, most or least)
        while (switch := min(self.cut_at, self._back_at)) <= end:
            sim.wait(max(switch - sim.now, 0))
            if sim.powered:
                sim.power_off()
                self.tally["power cuts"] += 1
                self.was_cut = True
                self.cut_at, self._back_at = inf, sim.now + self.random.uniform(1, 2500)
            else:
                self._back_at = inf
                sim.power_on()
                sim.step()
                self.witness.after_power_cut()
        sim.wait(max(end - sim.now, 0))

    def wait_for_the_board(self) -> None:
        """Call off any power cut, and wait until the power is back and the die has landed."""
        self.cut_at = inf
        for _ in range(100):
            view = self.sim.view
            if self.sim.powered and not view.blind and view.phase != Phase.ROLLING:
                break
            self.wait(150)
        self.wait(200)

    def risk_a_power_cut(self) -> None:
        if self.random.random() < 0.03:
            self.cut_at = self.sim.now + self.random.uniform(0, 2000)

    # The dome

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
            if not self.was_cut:
                self.touch_dome((60, 90), (50, 90))

    # The pegs

    def in_home(self, seat: int) -> list[int]:
        return [hole for hole in each(self.board.home_holes[seat]) if hole in self.top.pegs]

    def all_present(self, game: Game) -> bool:
        return all(len(self.in_home(seat)) == game.at_home(seat) for seat in game.racing)

    def _has_a_peg_for(self, move: Move) -> bool:
        return move.from_hole != HOME or bool(self.in_home(move.seat)) or move.seat in self.top.hand

    def lift(self, hole: int) -> None:
        """For long enough that the board sees it."""
        self.top.lift(hole)
        self.wait(90, 400)

    def pick_up(self, move: Move) -> None:
        """Unless it is in the hand already."""
        holes = self.in_home(move.seat) if move.from_hole == HOME else [move.from_hole]
        if holes := [hole for hole in holes if hole in self.top.pegs]:
            self.top.lift(self.random.choice(holes))
        elif move.from_hole == HOME and self.held[move.seat] > 0:
            self.held[move.seat] -= 1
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

    def lift_and_put_back(self, holes: int) -> None:
        for hole in each(holes):
            self.top.lift(hole)
            self.wait(200)
            self.top.place(hole)

    def put_down_home_pegs(self, game: Game) -> None:
        self.held.clear()
        self.carry_all(game)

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
                if spare[seat] < 0 and self.held[seat] > 0:
                    self.held[seat] -= 1
            elif homeward and fist:
                self.held[seat] += 1
                fists[seat] += 1
                target = None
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
                self.lift(hole)
            else:
                places.remove((hole, colour))
                self.top.place(hole, colour)
                if lifts or places:
                    self.wait(10, 300)

    def _left_alone(self, game: Game, seat: int) -> bool:
        """A winner's pegs may be anywhere in their own corner, and so may a newcomer's."""
        on_track = any(n == seat and hole < self.board.track for hole, n in self.top.pegs.items())
        return seat not in game.racing and seat not in self.game.racing and not on_track

    # Answering the board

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
            elif not agreed and self.was_cut:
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

    def _offer_of(self, event: Event | None) -> Offer | None:
        offer = self.sim.view.offer
        return offer if offer and offer.events == (event,) else None

    def ask_for(self, event: Event) -> None:
        """Hold until it is offered, and say yes with any peg. A small board may have no room."""
        self.wait_for_the_board()
        for _ in range(20):
            self.press(3100, 4000)
            game = self.game
            if offer := self._offer_of(event):
                self.witness.meant, self.witness.asked_for = {game.position.pegs}, event
                self._say_yes(offer.answers[0])
                self.witness.asked_for = None
                if self.game is not game:
                    return
        moving = (one for one in (self.game, self.game.before) if one and one.to_move)
        ways = {
            hole
            for one in moving
            for move in one.moves
            for hole in one.book.way(one.position, move)
        }
        if set(self.harmless_holes(self.game)) - ways and self.reeds_are_good:
            raise Failure(f"holding the dome never brought about {event}")
        self.tally["offers with no hole for a yes"] += 1

    def _say_yes(self, hole: int) -> None:
        source = self.random.choice(sorted(self.top.pegs))
        self.lift(source)
        # A hole whose reed is dead may have been lit with a peg in it.
        if hole not in self.top.pegs:
            self.top.place(hole)
            self.wait(500, 1500)
            self.lift(hole)
        self.top.place(source)

    def harmless_holes(self, game: Game) -> list[int]:
        """Empty holes where a peg cannot pass for a move: a reed cannot tell whose peg it has."""
        telling = mask(map(self.board.start, self.board.seats)) | mask(game.owners)
        telling |= telling_holes(game)
        if offer := self.sim.view.offer:
            telling |= offer.lit
        field = self.board.field & Shape.of(game).watched
        return [hole for hole in each(field & ~telling) if hole not in self.top.pegs]

    # Taking turns

    def set_up(self) -> None:
        random, board = self.random, self.board
        if str(self.sim.view.rules) == editions_for(board)[0]:
            rules = random_rules(random, board, 0.2)
            self.sim.command(ChangeSettings(rules.edition, rules.switches))
        count = random.randint(self.sim.view.rules.fewest_colours, len(board.seats))
        seats = random.choice(list(combinations(board.seats, count)))
        self.top.bounce_ms = random.choice([0, 1, 3, 6])
        self.top.arrange({hole: seat for seat in seats for hole in each(board.home_holes[seat])})
        self.wait(300)
        for seat in seats:
            if self.sim.view.rules.head_starts[seat] and self.sometimes(0.5, "early head starts"):
                self.lift(random.choice(self.in_home(seat)))
                self.top.place(board.start(seat))
                self.wait(200)
        self.press()
        self.carry_all(self.game)
        self.wait(2000)

    def take_turn(self) -> None:
        game, self.just_popped = self.game, False
        moves = [move for move in game.moves if self._has_a_peg_for(move)]
        tidy = self.all_present(game) and self.reeds_are_good
        if game.to_move and not moves:
            self._do_without_a_peg(game, game.moves[0].seat)
        elif game.passing and tidy and self.sometimes(0.1, "passes"):
            self._pass(game, game.passing)
        elif game.to_move:
            self.make_move(game, self.random.choice(moves))
        elif moves and self.random.random() < 0.8:
            self.make_entries(game, moves)
        else:
            self.pop(game)
            return
        if not tidy and any(move.from_hole == HOME for move in moves):
            # A peg that HOME did not see leave would be taken for a spare, if it were lifted now.
            self.wait(TRIAL_MS)
            self.wait_for_the_board()

    def _pass(self, game: Game, passing: Event) -> None:
        self.witness.meant, self.witness.asked_for = {game.position.pegs}, passing
        for _ in range(20):
            self.press(3100, 4000)
            if self._offer_of(passing):
                break
        self.press()
        self.witness.asked_for = None
        if self.game.to_move:
            raise Failure("holding the dome and pressing did not pass")

    def _do_without_a_peg(self, game: Game, seat: int) -> None:
        if game.needs_its_entry(seat) or self.random.random() < 0.5:
            self.tally["pegs found, or stood in for"] += 1
            self.top.hand.append(seat)
            self.held[seat] += 1
        else:
            self.tally["entries skipped"] += 1
            self.ask_for(PegMissing(self.board.colours[seat]))
            self.wait_for_the_board()

    # Popping

    def pop(self, game: Game) -> None:
        self.witness.meant = {game.position.pegs}
        movers = game.book.movers(game.position)
        own = [hole for hole, seat in game.owners.items() if seat in movers]
        others = [h for h, seat in game.owners.items() if h not in own and seat in game.racing]
        sure = self.reeds_are_good and game.phase == Phase.POP
        if self.sometimes(0.02, "leans"):
            self.lean()
            self.wait(5100)
        elif sure and own and self.random.random() < 0.08:
            self._pop_with_a_peg_out(game, own, "the popper's own peg in their hand")
        elif sure and others and self.random.random() < 0.01:
            self._pop_with_a_peg_out(game, others, "another's peg off the track")
        else:
            self.risk_a_power_cut()
            if not self.try_to_pop(game, self._untidiness(game)) and not game.moves:
                self.put_down_home_pegs(game)
            self.just_popped = self.game.pops > game.pops
        self.conclude(game)
        self.just_popped &= not self.was_cut

    def _untidiness(self, game: Game) -> str:
        if game.phase == Phase.FREE_ENTRY:
            return "a free entry just opened"
        lanes = (self.board.finish_holes[n] for n in game.book.seats if n not in game.racing)
        if any(hole not in self.top.pegs for hole in each(sum(lanes) & sum(game.position.pegs))):
            return "a winner's pegs tidied away"
        return "nothing amiss" if self.all_present(game) else "a HOME peg in a hand, or lost"

    def try_to_pop(self, game: Game, untidiness: str) -> bool:
        """Counts the press, and whether it was refused, unless the power went meanwhile."""
        self.wait(400)
        self.press()
        if self.sometimes(0.1, "mashes"):
            self.mash()
        self.wait_for_the_board()
        popped = self.sim.view.game is None or self.game.pops > game.pops
        if not self.was_cut:
            self.tally[f"presses with {untidiness}"] += 1
            self.tally[f"presses with {untidiness}: refused"] += not popped
        return popped

    def _pop_with_a_peg_out(self, game: Game, holes: list[int], untidiness: str) -> None:
        self.top.lift(hole := self.random.choice(holes))
        self.try_to_pop(game, untidiness)
        self.top.place(hole)

    # Moving

    def make_move(self, game: Game, move: Move) -> None:
        after = game.making(move)
        self.witness.meant = {game.position.pegs, after.position.pegs}
        self.tally["moves"] += 1
        swaps = self.reeds_are_good and move.victims == 1 << move.to_hole
        if after.to_move and self.reeds_are_good and self._move_both_at_once(game, after):
            return
        if swaps and self.sometimes(0.15, "quick swaps"):
            self._swap_quickly(move)
        elif swaps and self.sometimes(0.15, "bumped pegs kept in a fist"):
            self.carry_all(after, fist=True)
            self.wait(200, 1500)
            # The press counts the bump, but cannot pop if that wins or leaves a die to use.
            no_pop = ", and no pop due" if after.to_move or after.over else ""
            if not self.try_to_pop(game, f"a bumped peg in a fist{no_pop}"):
                self.put_down_home_pegs(after)
            self.conclude(after)
            return
        else:
            self.risk_a_power_cut()
            self._dawdle(game, move)
        self.carry_all(after)
        may_withdraw = after.before and self.sim.view.settings.change_mind
        if may_withdraw and self.sometimes(0.04, "changes of mind"):
            self.conclude(after)
            if self.reeds_are_good and self.game.before and self.all_present(after):
                self.carry_all(game)
                self.conclude(game)
            return
        if self.reeds_are_good and self.sometimes(0.15, "quick pops"):
            self.wait(15, 90)
            self.mash()
        self.conclude(after)

    def _move_both_at_once(self, game: Game, halfway: Game) -> bool:
        after = halfway.making(move := self.random.choice(halfway.moves))
        # A winning move is final, so it would end the game if it were the first to be put down.
        if not (after.before and self.all_present(game) and self._has_a_peg_for(move)):
            return False
        if both := self.sometimes(0.3, "two dice moved at once"):
            self.witness.meant = reachable(game)
            self.carry_all(after)
            self.conclude(after)
        return both

    def _swap_quickly(self, move: Move) -> None:
        """One hand takes the victim out as the other puts the mover in."""
        self.pick_up(move)
        self.top.lift(move.to_hole)
        self.wait(2, 58)
        self.top.place(move.to_hole, move.seat)
        self.wait(200, 600)

    def _dawdle(self, game: Game, move: Move) -> None:
        if self.sometimes(0.15, "counted moves"):
            # A tap can be where the other die or the other path would end, and counts for a while.
            shorter = (one for one in game.moves if one.leaves == move.leaves)
            self.witness.meant |= {game.making(one).position.pegs for one in shorter}
            if game.before:
                # Or it can be where the first die's peg stood, as if that move had been changed.
                self.witness.meant |= reachable(game)
            self.count_out(move, game.position.dice)
            if self.reeds_are_good and self.sometimes(0.1, "leans"):
                self.lean()
                self.wait(*self.random.choice([(100, 1000), (5100, 5100)]))
            # A press would accept a pass, as it is meant to. `lean_with_a_fistful` does that.
            passes = self._offer_of(game.passing)
            if self.reeds_are_good and not passes and self.sometimes(0.2, "mashes"):
                self.tally["mashes during an offer"] += bool(self.sim.view.offer)
                self.mash()
        elif move.via is not None and move.via not in self.top.pegs and self.reeds_are_good:
            self.tally["rests on a warp"] += 1
            self.pick_up(move)
            self.top.place(move.via, move.seat)
            self.wait(700, 2000)
            cue = self.sim.view.cues.get(move.via)
            if cue and cue.kind == CueKind.REMOVE:
                raise Failure("a peg resting on a warp was called a mistake")

    def make_entries(self, game: Game, entries: list[Move]) -> None:
        """Several players at once, but never one whose peg another of them bumps."""
        after, runs = game, [game]
        for entry in self.random.sample(entries, len(entries)):
            together = after is game or self.reeds_are_good
            tangled = any(one.victims for one in game.moves) and after is not game
            if entry in after.moves and together and not tangled:
                after = after.making(entry)
                runs += [run.making(entry) for run in runs]
                self.tally["free entries"] += 1
        self.witness.meant = {run.position.pegs for run in runs}
        self.risk_a_power_cut()
        self.carry_all(after)
        self.conclude(after)
