"""What goes wrong between one turn and the next. Each mishap ends with the pegs put right."""

from collections.abc import Callable
from random import Random

from ...boards import HOME
from ...common.bits import each
from ...game.events import DroppedOut, Event, Joined
from ...game.game import Game, Phase
from ...service.commands import Undo
from ...sim.simulator import Simulator
from ...view import CueKind
from .untidy_hands import Accidents, bumps_in
from .witness import Failure

_LOOK_MS = 700
_PATIENCE = 60
_WAITS = 3
"""How many more looks it takes with a peg in the hand and nowhere lit for it."""
_INVITING = (CueKind.RESTORE, CueKind.DESTINATION, CueKind.HOME, CueKind.SOURCE)


def obey(simulator: Simulator, random: Random) -> bool:
    """Do what the lights ask until they ask for nothing but a pop. Returns whether they did."""
    idle = 0
    for _ in range(_PATIENCE):
        simulator.wait(_LOOK_MS)
        idle = 0 if _act(simulator, random) else idle + 1
        if idle > _WAITS * bool(simulator.tabletop.hand):
            return all(
                cue.kind in (CueKind.FAULT, CueKind.OWNER) for cue in simulator.view.cues.values()
            )
    return False


def _act(simulator: Simulator, random: Random) -> bool:
    top, cues = simulator.tabletop, sorted(simulator.view.cues.items())
    random.shuffle(cues)

    def pegs_lit(kind: CueKind) -> list[int]:
        return [hole for hole, cue in cues if cue.kind == kind and hole in top.pegs]

    gaps = [
        (cue.faint, _INVITING.index(cue.kind), hole, cue.seat)
        for hole, cue in cues
        if cue.kind in _INVITING and hole not in top.pegs and cue.seat in top.hand
    ]
    begun = any(cue.kind == CueKind.SOURCE and hole not in top.pegs for hole, cue in cues)
    swelling = (hole for hole, cue in cues if cue.kind == CueKind.OWNER)
    wrong = [hole for hole in swelling if top.pegs.get(hole) != simulator.view.cues[hole].seat]
    urgent = [
        *pegs_lit(CueKind.REMOVE),
        *wrong,
        *pegs_lit(CueKind.WARP),
        *(pegs_lit(CueKind.BUMP) if begun else ()),
    ]
    asked = [gap for gap in gaps if _INVITING[gap[1]] != CueKind.SOURCE]
    if urgent and (not asked or random.random() < 0.5):
        top.lift(urgent[0])
    elif gaps:
        *_, hole, seat = min(gaps, key=lambda gap: gap[:2])
        top.place(hole, seat)
    elif sources := pegs_lit(CueKind.SOURCE):
        top.lift(sources[0])
    else:
        return False
    return True


class Mishaps(Accidents):
    def mishaps(self, game: Game) -> dict[str, tuple[float, Callable[[Game], object]]]:
        """Those that could happen now, each with its chance."""
        absent = len(game.book.seats) < len(self.board.seats)
        sides = len(set(map(game.book.rules.side, game.racing)))
        found: dict[str, tuple[float, Callable[[Game], object]]] = {
            "spills": (0.01, self.spill),
            "HOME pegs picked up": (0.06, self.pick_up_a_home_peg),
            "HOME pegs put down": (0.25 * bool(+self.held), self.put_down_home_pegs),
            "pegs lost": (0.002, self.lose_a_peg),
            "whole HOMEs hidden": (0.003, self.hide_pegs),
            "unused HOMEs filled": (0.003 * absent, self.fill_an_unused_home),
            "winners tidying up": (0.1 * (game.racing != game.book.seats), self.tidy_a_winner_away),
        }
        if self.reeds_are_good:
            # A peg that has just left HOME would bear out an entry, whichever peg then made it.
            entering = any(move.from_hole == HOME for move in game.moves)
            telling = entering and (self.just_popped or self.all_present(game))
            found |= {
                "leans with a fistful": (0.02, self.lean_with_a_fistful),
                "knocks and leans before a bump": (0.3 * bool(bumps_in(game)), self.threaten),
                "spare pegs brushing an entry's hole": (0.1 * telling, self.brush_an_entry),
                "wrong STARTs tried": (0.1 * telling, self.try_the_wrong_start),
                "spare pegs brushing other holes": (0.01, self.brush_any_hole),
                "blunders": (0.03, self.blunder),
                "flickers": (0.03, self.flicker_into_a_move),
                "pegs drummed": (0.01, self.drum),
                "miscounted bumps": (0.03 * game.to_move, self.bump_the_wrong_peg),
                "bumps undone in the dark": (0.2 * _bumped(game), self.undo_in_the_dark),
                "children leaving": (0.002 * (sides > 2), self.leave),
                "children joining": (0.002 * absent, self.join),
                "chattering domes": (0.003, self.chatter_the_dome),
                "stuck domes": (0.001, self.stick_the_dome),
            }
        if game.phase == Phase.POP:
            few = len(self.top.stuck) < 2
            found |= {
                "chattering reeds": (0.003, self.chatter_a_reed),
                "dead reeds": (0.01 * few, self.break_a_reed),
                "dead rows": (0.0007 * few, self.break_a_row),
                "reeds mended": (0.05 * bool(self.top.stuck), self.mend_reeds),
            }
        return found

    def _racing_pegs(self, game: Game) -> list[int]:
        return sorted(hole for hole, seat in self.top.pegs.items() if seat in game.racing)

    # Pegs

    def blunder(self, game: Game) -> None:
        """Put any peg in a wrong hole until the lights say so, then put it back."""
        hole = self.random.choice(self._racing_pegs(game))
        if not (harmless := self.harmless_holes(game)):
            return
        wrong = self.random.choice(harmless)
        for source, target in ((hole, wrong), (wrong, hole)):
            self.top.lift(source)
            self.wait(90, 400)
            self.top.place(target)
            self.wait(200, 1200)

    def spill(self, game: Game) -> None:
        # With a bad reed, pegs coming back one by one could pass for a move.
        pegs = self._racing_pegs(game)
        if not self.reeds_are_good and (game.moves or game.before):
            return
        for hole in self.random.sample(pegs, self.random.randint(1, len(pegs))):
            self.top.lift(hole)
            self.wait(0, 15)
        harmless = self.harmless_holes(game)
        for hole in self.random.sample(harmless, min(self.random.randint(0, 1), len(harmless))):
            self.top.place(hole)
        self.wait(500, 2000)
        self.carry_all(game)

    def drum(self, game: Game) -> None:
        hole, end = self.random.choice(self._racing_pegs(game)), self.sim.now + 3000
        while self.sim.now < end:
            self.top.lift(hole)
            self.wait(60, 140)
            self.top.place(hole)
            self.wait(50, 120)
        if self.sim.view.faulty:
            raise Failure("a drummed peg was taken for a faulty reed")

    def pick_up_a_home_peg(self, game: Game) -> int | None:
        if not (seats := [seat for seat in game.racing if self.in_home(seat)]):
            return None
        seat = self.random.choice(seats)
        return seat if self.take_into_a_fist([self.random.choice(self.in_home(seat))]) else None

    def put_down_home_pegs(self, game: Game) -> None:
        self.held.clear()
        self.carry_all(game)

    def lose_a_peg(self, game: Game) -> None:
        if not game.moves and (seat := self.pick_up_a_home_peg(game)) is not None:
            self.held[seat] -= 1
            self.top.hand.remove(seat)

    def bump_the_wrong_peg(self, game: Game) -> None:
        """One that no move can bump, whether too near, too far or shielded."""
        move = self.random.choice(game.moves)
        reached = self.telling_holes(game)
        rivals = [h for h, n in game.owners.items() if h < self.board.track and n != move.seat]
        victims = [hole for hole in rivals if not reached >> hole & 1]
        if not victims or move.from_hole not in self.top.pegs or not self.all_present(game):
            return
        self.steady_power()
        hole = self.random.choice(victims)
        seat, order = game.owners[hole], self.random.sample([hole, move.from_hole], 2)
        for lifted in order:
            self.top.lift(lifted)
            self.wait(90, 400)
        home = next(h for h in each(self.board.home_holes[seat]) if h not in self.top.pegs)
        for target, colour in self.random.sample([(hole, move.seat), (home, seat)], 2):
            self.top.place(target, colour)
            self.wait(90, 400)
        self._follow_the_lights(game)

    def undo_in_the_dark(self, game: Game) -> None:
        if game.before and self.sim.view.can_undo and self.all_present(game):
            self.steady_power()
            self.witness.meant = {game.before.position.pegs}
            self.sim.command(Undo())
            self.wait(1000, 1500)
            self.cut_at = self.sim.now
            self.wait(1)
            self.wait_for_the_board()
            self._follow_the_lights(game.before)

    def _follow_the_lights(self, game: Game) -> None:
        self.witness.meant = self.reachable(game)
        obey(self.sim, self.random)
        if self.sim.view.game and not self.game.over and not self.lies_right(self.game):
            raise Failure("obeying the lights left a peg of the wrong colour in a hole")

    # Players

    def tidy_a_winner_away(self, game: Game) -> None:
        lanes = sum(self.board.finish_holes[n] for n in game.book.seats if n not in game.racing)
        for hole in [hole for hole in each(lanes) if hole in self.top.pegs][:2]:
            self.top.lift(hole)
            self.wait(90, 400)
            home = each(self.board.home_holes[self.top.hand[-1]])
            self.top.place(next(one for one in home if one not in self.top.pegs))

    def leave(self, game: Game) -> None:
        self.steady_power()
        seat = self.random.choice(game.racing)
        for hole in [hole for hole, own in self.top.pegs.items() if own == seat]:
            self.top.lift(hole)
            self.wait(0, 30)
        pocketed = self.pocket(seat)
        self.ask_for(DroppedOut(self.board.colours[seat]))
        if seat in self.game.racing:
            self.top.hand += [seat] * pocketed
            self.carry_all(self.game)

    def fill_an_unused_home(self, game: Game) -> int:
        seat = self.random.choice(
            [seat for seat in self.board.seats if seat not in game.book.seats]
        )
        for hole in list(each(self.board.home_holes[seat]))[: game.book.pegs[seat]]:
            if hole not in self.top.pegs:
                self.top.place(hole, seat)
                self.wait(90, 400)
        return seat

    def join(self, game: Game) -> None:
        self.steady_power()
        self.ask_for(Joined(self.board.colours[self.fill_an_unused_home(game)]))

    def ask_for(self, event: Event) -> None:
        """Hold until it is offered, and say yes with any peg. A small board may have no room."""
        self.steady_power()
        for _ in range(20):
            self.press(3100, 4000)
            offer, game = self.sim.view.offer, self.game
            if offer and offer.events == (event,):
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
        self.top.lift(source)
        self.wait(90, 400)
        # A hole whose reed is dead may have been lit with a peg in it.
        if hole not in self.top.pegs:
            self.top.place(hole)
            self.wait(500, 1500)
            self.top.lift(hole)
            self.wait(90, 400)
        self.top.place(source)

    # The dome

    def _pops_once_at_most(self, act: Callable[[], None]) -> None:
        self.steady_power()
        self.wait(600)
        pops = self.game.pops
        act()
        self.wait(1000)
        if self.game.pops > pops + 1:
            raise Failure(f"a faulty dome popped {self.game.pops - pops} times")

    def chatter_the_dome(self, game: Game) -> None:
        def chatter() -> None:
            end, most = self.sim.now + 12_000, self.random.choice([20, 40, 120])
            while self.sim.now < end:
                self.touch_dome((most / 2, most), (most / 2, most))

        self._pops_once_at_most(chatter)

    def stick_the_dome(self, game: Game) -> None:
        def stick() -> None:
            self.top.press(True)
            self.wait(25_000)
            if not self.sim.view.dome_fault:
                raise Failure("a stuck dome was not reported")
            self.top.press(False)

        self._pops_once_at_most(stick)

    # Reeds

    def flicker_into_a_move(self, game: Game) -> None:
        moves = [move for move in game.moves if move.leaves]
        move = self.random.choice(moves) if moves else None
        self.flicker(sorted((move.from_hole, move.to_hole)) if move else list(game.owners)[:1])

    def chatter_a_reed(self, game: Game) -> None:
        self.flicker([self.random.randrange(self.board.hole_count)], 40)

    def _break(self, game: Game, holes: list[int], closed: bool) -> None:
        # Reeds that fail in the very shape of a move taken back are a move taken back.
        telling = self.telling_holes(game) if game.before else 0
        for hole in holes:
            if not telling >> hole & 1:
                self.top.stick(hole, closed)

    def break_a_reed(self, game: Game) -> None:
        holes = self.random.sample(range(self.board.hole_count), self.random.randint(1, 2))
        self._break(game, holes, self.random.random() < 0.3)

    def break_a_row(self, game: Game) -> None:
        reeds = self.sim.config.wiring.reeds
        row = self.random.choice(reeds) // 8
        self._break(game, [hole for hole, reed in enumerate(reeds) if reed // 8 == row], False)

    def mend_reeds(self, game: Game) -> None:
        for hole in list(self.top.stuck):
            self.top.stick(hole, None)


def _bumped(game: Game) -> bool:
    return bool(game.before and game.last_move and game.last_move.victims)
