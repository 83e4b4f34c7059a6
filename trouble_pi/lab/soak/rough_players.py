"""A rough family: what they do from turn to turn, and what they expect of the board after it."""

from itertools import combinations

from ...boards import HOME
from ...common.bits import each
from ...game.events import PegMissing
from ...game.game import Game, Phase
from ...referee.playing import TRIAL_MS
from ...rules import Move
from ...rules.switches import editions_for
from ...service.commands import ChangeSettings
from ...show.status import waiting_for
from ...view import CueKind
from ...words import worded
from ..generated import random_rules
from .mishaps import Mishaps
from .witness import Failure

_ACTS_LIMIT = 20_000


class RoughPlayers(Mishaps):
    def play_game(self) -> None:
        self.set_up()
        commitment = self.game.commitment
        for _ in range(_ACTS_LIMIT):
            for act in (self.misbehave, self.take_turn):
                # A board that restarts just after the win was stored is already setting up.
                if self.sim.view.game is None or self.game.over:
                    self.wait_for_the_board()
                    self.wait(2000)
                    self.tally["pops"] += self.witness.audit(commitment)
                    self.tally["games"] += 1
                    return
                self.cuts_before = self.tally["power cuts"]
                act()
        raise Failure(f"the game is stuck: {worded(waiting_for(self.sim.view))}")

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
                self.top.lift(random.choice(self.in_home(seat)))
                self.wait(90, 400)
                self.top.place(board.start(seat))
                self.wait(200)
        self.press()
        self.carry_all(self.game)
        self.wait(2000)

    def misbehave(self) -> None:
        game = self.game
        self.witness.meant = {game.position.pegs}
        self._risk_a_power_cut()
        for name, (chance, mishap) in self.mishaps(game).items():
            if chance and self.sometimes(chance, name):
                mishap(game)
                self.wait_for_the_board()
                if self.sim.view.game:
                    # A power cut may have lost the last move, which the board must count again.
                    lost = self.lies_right(game) and not self.lies_right(self.game)
                    meant = game if lost and game.pops == self.game.pops else self.game
                    self.witness.meant = {self.game.position.pegs, meant.position.pegs}
                    self.conclude(meant)
                return

    def _risk_a_power_cut(self) -> None:
        if self.random.random() < 0.03:
            self.cut_at = self.sim.now + self.random.uniform(0, 2000)

    def take_turn(self) -> None:
        game, self.just_popped = self.game, False
        moves = [move for move in game.moves if self._has_a_peg_for(move)]
        tidy = self.all_present(game) and self.reeds_are_good
        if game.to_move and not moves:
            self._do_without_a_peg(game, game.moves[0].seat)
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

    def _do_without_a_peg(self, game: Game, seat: int) -> None:
        if game.needs_its_entry(seat) or self.random.random() < 0.5:
            self.tally["pegs found, or stood in for"] += 1
            self.top.hand.append(seat)
            self.held[seat] += 1
        else:
            self.tally["entries skipped"] += 1
            self.ask_for(PegMissing(self.board.colours[seat]))
            self.wait_for_the_board()

    def _has_a_peg_for(self, move: Move) -> bool:
        return move.from_hole != HOME or bool(self.in_home(move.seat)) or move.seat in self.top.hand

    # Popping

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
        if self.tally["power cuts"] == self.cuts_before:
            self.tally[f"presses with {untidiness}"] += 1
            self.tally[f"presses with {untidiness}: refused"] += not popped
        return popped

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
            self._risk_a_power_cut()
            if not self.try_to_pop(game, self._untidiness(game)) and not game.moves:
                self.put_down_home_pegs(game)
            self.just_popped = self.game.pops > game.pops
        self.conclude(game)
        self.just_popped &= self.tally["power cuts"] == self.cuts_before

    def _pop_with_a_peg_out(self, game: Game, holes: list[int], untidiness: str) -> None:
        self.top.lift(hole := self.random.choice(holes))
        self.try_to_pop(game, untidiness)
        self.top.place(hole)

    # Moving

    def make_move(self, game: Game, move: Move) -> None:
        after, bumps = game.making(move), move.victims
        self.witness.meant = {game.position.pegs, after.position.pegs}
        self.tally["moves"] += 1
        swaps = self.reeds_are_good and bumps == 1 << move.to_hole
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
            self._risk_a_power_cut()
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
            self.witness.meant = self.reachable(game)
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
                self.witness.meant |= self.reachable(game)
            self.count_out(move, game.position.dice)
            if self.reeds_are_good and self.sometimes(0.1, "leans"):
                self.lean()
                self.wait(*self.random.choice([(100, 1000), (5100, 5100)]))
            if self.reeds_are_good and self.sometimes(0.2, "mashes"):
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
        self._risk_a_power_cut()
        self.carry_all(after)
        self.conclude(after)
