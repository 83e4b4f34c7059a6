"""What goes wrong between one turn and the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

from ...boards import HOME
from ...common.bits import each, mask
from ...game.events import DroppedOut, Joined
from ...game.game import Game, Phase
from ...referee.reeds import Shape
from ...service.commands import Undo
from ...sim.simulator import Simulator
from ...view import CueKind
from .rough_players import RoughPlayers, reachable, telling_holes
from .witness import Failure

Mishap = Callable[[RoughPlayers, Game], object]

_LOOK_MS = 700
_PATIENCE = 60
_WAITS = 3
"""How many more looks it takes with a peg in the hand and nowhere lit for it."""
_INVITING = (CueKind.RESTORE, CueKind.DESTINATION, CueKind.HOME, CueKind.SOURCE)


def misbehave(family: RoughPlayers) -> None:
    """Perhaps have one mishap, and then put the pegs right."""
    game = family.game
    family.witness.meant = {game.position.pegs}
    family.risk_a_power_cut()
    for name, chance, mishap in _possible(family, game):
        if family.sometimes(chance, name):
            mishap(family, game)
            family.wait_for_the_board()
            if family.sim.view.game:
                # A power cut may have lost the last move, which the board must count again.
                lost = _lies_right(family, game) and not _lies_right(family, family.game)
                meant = game if lost and game.pops == family.game.pops else family.game
                family.witness.meant = {family.game.position.pegs, meant.position.pegs}
                family.conclude(meant)
            return


def _possible(family: RoughPlayers, game: Game) -> Iterator[tuple[str, float, Mishap]]:
    """Those that could happen now, each with its name in the tally and its chance."""
    absent = len(game.book.seats) < len(game.board.seats)
    yield "spills", 0.01, spill
    yield "HOME pegs picked up", 0.06, pick_up_a_home_peg
    if +family.held:
        yield "HOME pegs put down", 0.25, RoughPlayers.put_down_home_pegs
    yield "pegs lost", 0.002, lose_a_peg
    yield "whole HOMEs hidden", 0.003, hide_pegs
    if absent:
        yield "unused HOMEs filled", 0.003, fill_an_unused_home
    if game.racing != game.book.seats:
        yield "winners tidying up", 0.1, tidy_a_winner_away
    if family.reeds_are_good:
        yield "leans with a fistful", 0.02, lean_with_a_fistful
        if any(move.bumps for move in game.moves):
            yield "knocks and leans before a bump", 0.3, threaten
        # A peg that has just left HOME would bear out an entry, whichever peg then made it.
        entering = any(move.from_hole == HOME for move in game.moves)
        if entering and (family.just_popped or family.all_present(game)):
            yield "spare pegs brushing an entry's hole", 0.1, brush_an_entry
            yield "wrong STARTs tried", 0.1, try_the_wrong_start
        yield "spare pegs brushing other holes", 0.01, brush_any_hole
        yield "blunders", 0.03, blunder
        yield "flickers", 0.03, flicker_into_a_move
        yield "pegs drummed", 0.01, drum
        if game.to_move:
            yield "miscounted bumps", 0.03, bump_the_wrong_peg
        if game.before and game.last_move and game.last_move.bumps:
            yield "bumps undone in the dark", 0.2, undo_in_the_dark
        if len(set(map(game.book.rules.side, game.racing))) > 2:
            yield "children leaving", 0.002, leave
        if absent:
            yield "children joining", 0.002, join
        yield "chattering domes", 0.003, chatter_the_dome
        yield "stuck domes", 0.001, stick_the_dome
    if game.phase == Phase.POP:
        yield "chattering reeds", 0.003, chatter_a_reed
        if len(family.top.stuck) < 2:
            yield "dead reeds", 0.01, break_a_reed
            yield "dead rows", 0.0007, break_a_row
        if family.top.stuck:
            yield "reeds mended", 0.05, mend_reeds


# What several mishaps share


def _lies_right(family: RoughPlayers, game: Game) -> bool:
    """Whether each hole that matters has a peg of the colour that the game has there."""
    field = family.board.field & Shape.of(game).watched
    return all(family.top.pegs.get(hole) == game.owners.get(hole) for hole in each(field))


def _racing_pegs(family: RoughPlayers, game: Game) -> list[int]:
    return sorted(hole for hole, seat in family.top.pegs.items() if seat in game.racing)


def _take_into_a_fist(family: RoughPlayers, holes: list[int]) -> bool:
    """Unless that would leave no peg on the board, which is how a game is packed away."""
    racing = (hole for hole, seat in family.top.pegs.items() if seat in family.game.racing)
    if not set(racing) - set(holes) - set(family.top.stuck) - set(each(family.sim.view.faulty)):
        return False
    for hole in holes:
        if hole in family.board.home_of:
            family.held[family.top.pegs[hole]] += 1
        family.lift(hole)
    return True


def _pocket(family: RoughPlayers, seat: int) -> int:
    """Put that colour's lifted pegs out of reach. Returns how many there were."""
    count = family.top.hand.count(seat)
    family.held[seat] = 0
    family.top.hand = [own for own in family.top.hand if own != seat]
    return count


def _flicker(family: RoughPlayers, holes: list[int], times: int = 1) -> None:
    """Weak contacts say the opposite of the truth, for less time than a hand would take."""
    working = [hole for hole in holes if hole not in family.top.stuck]
    for _ in range(times):
        for hole in working:
            family.top.stick(hole, hole not in family.top.pegs)
        family.wait(5, 40)
        for hole in working:
            family.top.stick(hole, None)
        family.wait(20, 60)


# Pegs in the wrong place


def blunder(family: RoughPlayers, game: Game) -> None:
    """Put any peg in a wrong hole until the lights say so, then put it back."""
    hole = family.random.choice(_racing_pegs(family, game))
    if not (harmless := family.harmless_holes(game)):
        return
    wrong = family.random.choice(harmless)
    for source, target in ((hole, wrong), (wrong, hole)):
        family.lift(source)
        family.top.place(target)
        family.wait(200, 1200)


def spill(family: RoughPlayers, game: Game) -> None:
    # With a bad reed, pegs coming back one by one could pass for a move.
    pegs = _racing_pegs(family, game)
    if not family.reeds_are_good and (game.moves or game.before):
        return
    for hole in family.random.sample(pegs, family.random.randint(1, len(pegs))):
        family.top.lift(hole)
        family.wait(0, 15)
    harmless = family.harmless_holes(game)
    for hole in family.random.sample(harmless, min(family.random.randint(0, 1), len(harmless))):
        family.top.place(hole)
    family.wait(500, 2000)
    family.carry_all(game)


def drum(family: RoughPlayers, game: Game) -> None:
    hole, end = family.random.choice(_racing_pegs(family, game)), family.sim.now + 3000
    while family.sim.now < end:
        family.top.lift(hole)
        family.wait(60, 140)
        family.top.place(hole)
        family.wait(50, 120)
    if family.sim.view.faulty:
        raise Failure("a drummed peg was taken for a faulty reed")


def bump_the_wrong_peg(family: RoughPlayers, game: Game) -> None:
    """One that no move can bump, whether too near, too far or shielded."""
    move = family.random.choice(game.moves)
    reached = telling_holes(game)
    rivals = [h for h, n in game.owners.items() if h < family.board.track and n != move.seat]
    victims = [hole for hole in rivals if not reached >> hole & 1]
    if not victims or move.from_hole not in family.top.pegs or not family.all_present(game):
        return
    family.wait_for_the_board()
    hole = family.random.choice(victims)
    seat, order = game.owners[hole], family.random.sample([hole, move.from_hole], 2)
    for lifted in order:
        family.lift(lifted)
    home = next(h for h in each(family.board.home_holes[seat]) if h not in family.top.pegs)
    for target, colour in family.random.sample([(hole, move.seat), (home, seat)], 2):
        family.top.place(target, colour)
        family.wait(90, 400)
    _follow_the_lights(family, game)


def undo_in_the_dark(family: RoughPlayers, game: Game) -> None:
    if game.before and family.sim.view.can_undo and family.all_present(game):
        family.wait_for_the_board()
        family.witness.meant = {game.before.position.pegs}
        family.sim.command(Undo())
        family.wait(1000, 1500)
        family.cut_at = family.sim.now
        family.wait(1)
        family.wait_for_the_board()
        _follow_the_lights(family, game.before)


def _follow_the_lights(family: RoughPlayers, game: Game) -> None:
    family.witness.meant = reachable(game)
    obey(family.sim, family.random)
    if family.sim.view.game and not family.game.over and not _lies_right(family, family.game):
        raise Failure("obeying the lights left a peg of the wrong colour in a hole")


# Pegs in a fist


def pick_up_a_home_peg(family: RoughPlayers, game: Game) -> int | None:
    if not (seats := [seat for seat in game.racing if family.in_home(seat)]):
        return None
    seat = family.random.choice(seats)
    return seat if _take_into_a_fist(family, [family.random.choice(family.in_home(seat))]) else None


def lose_a_peg(family: RoughPlayers, game: Game) -> None:
    if not game.moves and (seat := pick_up_a_home_peg(family, game)) is not None:
        family.held[seat] -= 1
        family.top.hand.remove(seat)


def hide_pegs(family: RoughPlayers, game: Game) -> None:
    seat = family.random.choice(game.racing)
    if not game.moves and _take_into_a_fist(family, family.in_home(seat)):
        _pocket(family, seat)


def lean_with_a_fistful(family: RoughPlayers, game: Game) -> None:
    """All of one colour's HOME pegs, and perhaps all its others too."""
    family.wait_for_the_board()
    seat = family.random.choice(game.racing)
    holes = family.in_home(seat)
    if family.random.random() < 0.5:
        holes += each(game.position.pegs[seat])
    if _take_into_a_fist(family, holes):
        _lean_and_press(family, game, mask(holes), family.random.randint(1, 2))


def threaten(family: RoughPlayers, game: Game) -> None:
    """With a peg in the hand that could bump, knock the table or lean, and then press."""
    family.wait_for_the_board()
    move = family.random.choice([move for move in game.moves if move.bumps])
    holes = family.in_home(move.seat)[:1] if move.from_hole == HOME else [move.from_hole]
    if not _take_into_a_fist(family, holes):
        return
    leans = family.random.randint(0, 2)
    if not leans or family.random.random() < 0.5:
        jolted = (hole for hole in sorted(family.top.pegs) if family.random.random() < 0.3)
        _flicker(family, sorted({*each(move.victims), *jolted}))
        family.wait(100, 1000)
    _lean_and_press(family, game, mask(holes), leans)


def _lean_and_press(family: RoughPlayers, game: Game, lifted: int, leans: int) -> None:
    for _ in range(leans):
        family.lean()
        family.wait(100, 2000)
    now = family.game
    if now.pops == game.pops and not family.just_popped:
        # An earlier mishap may have taken a peg from any HOME since the pop.
        lifted |= sum(family.board.home_holes[seat] for seat in +family.held)
    elif now.pops > game.pops:
        lifted &= family.board.field
    # A peg picked up for a popped move looks like one on a dead reed, so that move may count.
    begun = (move for move in now.moves if move.origins(family.board) & lifted and leans)
    ends = (now.making(move) for move in begun if not move.bumps)
    family.witness.meant = {one.position.pegs for one in (now, *ends)}
    # A family that may pass has chosen that a hold and a press should do so.
    family.witness.asked_for = now.passing if leans else None
    family.press()
    family.witness.asked_for = None
    family.wait_for_the_board()
    family.carry_all(family.game)


# Pegs that only brush a hole


def brush_any_hole(family: RoughPlayers, game: Game) -> None:
    if holes := family.harmless_holes(game):
        _brush(family, family.random.choice(holes), family.random.choice(family.board.seats))


def brush_an_entry(family: RoughPlayers, game: Game, source: int | None = None) -> None:
    """With another colour's peg, from that hole or else a spare."""
    seat = family.random.choice(family.board.seats) if source is None else family.top.pegs[source]
    entries = [m for m in game.moves if m.from_hole == HOME and m.seat != seat]
    if not (entries := [move for move in entries if move.to_hole not in family.top.pegs]):
        return
    family.wait_for_the_board()
    entry = family.random.choice(entries)
    family.witness.meant = {game.position.pegs, game.making(entry).position.pegs}
    if source is not None:
        family.lift(source)
    _brush(family, entry.to_hole, seat)
    family.wait(200, 600)
    if source is not None:
        family.top.place(source, seat)
    if family.game.position.pegs != game.position.pegs:
        raise Failure("a peg that only touched START was counted as an entry")


def try_the_wrong_start(family: RoughPlayers, game: Game) -> None:
    if homes := [hole for seat in game.racing for hole in family.in_home(seat)]:
        brush_an_entry(family, game, family.random.choice(homes))


def _brush(family: RoughPlayers, hole: int, seat: int) -> None:
    hand = list(family.top.hand)
    family.top.place(hole, seat)
    family.wait(20, 900)
    family.top.lift(hole)
    family.top.hand = hand


# Players who come and go


def tidy_a_winner_away(family: RoughPlayers, game: Game) -> None:
    lanes = sum(family.board.finish_holes[n] for n in game.book.seats if n not in game.racing)
    for hole in [hole for hole in each(lanes) if hole in family.top.pegs][:2]:
        family.lift(hole)
        home = each(family.board.home_holes[family.top.hand[-1]])
        family.top.place(next(one for one in home if one not in family.top.pegs))


def leave(family: RoughPlayers, game: Game) -> None:
    family.wait_for_the_board()
    seat = family.random.choice(game.racing)
    for hole in [hole for hole, own in family.top.pegs.items() if own == seat]:
        family.top.lift(hole)
        family.wait(0, 30)
    pocketed = _pocket(family, seat)
    family.ask_for(DroppedOut(family.board.colours[seat]))
    if seat in family.game.racing:
        family.top.hand += [seat] * pocketed
        family.carry_all(family.game)


def fill_an_unused_home(family: RoughPlayers, game: Game) -> int:
    seat = family.random.choice(
        [seat for seat in family.board.seats if seat not in game.book.seats]
    )
    for hole in list(each(family.board.home_holes[seat]))[: game.book.pegs[seat]]:
        if hole not in family.top.pegs:
            family.top.place(hole, seat)
            family.wait(90, 400)
    return seat


def join(family: RoughPlayers, game: Game) -> None:
    family.wait_for_the_board()
    family.ask_for(Joined(family.board.colours[fill_an_unused_home(family, game)]))


# A faulty dome


@contextmanager
def _one_pop_at_most(family: RoughPlayers) -> Iterator[None]:
    family.wait_for_the_board()
    family.wait(600)
    pops = family.game.pops
    yield
    family.wait(1000)
    if family.game.pops > pops + 1:
        raise Failure(f"a faulty dome popped {family.game.pops - pops} times")


def chatter_the_dome(family: RoughPlayers, game: Game) -> None:
    with _one_pop_at_most(family):
        end, most = family.sim.now + 12_000, family.random.choice([20, 40, 120])
        while family.sim.now < end:
            family.touch_dome((most / 2, most), (most / 2, most))


def stick_the_dome(family: RoughPlayers, game: Game) -> None:
    with _one_pop_at_most(family):
        family.top.press(True)
        family.wait(25_000)
        if not family.sim.view.dome_fault:
            raise Failure("a stuck dome was not reported")
        family.top.press(False)


# Faulty reeds


def flicker_into_a_move(family: RoughPlayers, game: Game) -> None:
    moves = [move for move in game.moves if move.leaves]
    move = family.random.choice(moves) if moves else None
    _flicker(family, sorted((move.from_hole, move.to_hole)) if move else list(game.owners)[:1])


def chatter_a_reed(family: RoughPlayers, game: Game) -> None:
    _flicker(family, [family.random.randrange(family.board.hole_count)], 40)


def _break(family: RoughPlayers, game: Game, holes: list[int], closed: bool) -> None:
    # Reeds that fail in the very shape of a move taken back are a move taken back.
    telling = telling_holes(game) if game.before else 0
    for hole in holes:
        if not telling >> hole & 1:
            family.top.stick(hole, closed)


def break_a_reed(family: RoughPlayers, game: Game) -> None:
    holes = family.random.sample(range(family.board.hole_count), family.random.randint(1, 2))
    _break(family, game, holes, family.random.random() < 0.3)


def break_a_row(family: RoughPlayers, game: Game) -> None:
    reeds = family.sim.config.wiring.reeds
    row = family.random.choice(reeds) // 8
    _break(family, game, [hole for hole, reed in enumerate(reeds) if reed // 8 == row], False)


def mend_reeds(family: RoughPlayers, game: Game) -> None:
    for hole in list(family.top.stuck):
        family.top.stick(hole, None)


# A child who does only what the lights say


def obey(simulator: Simulator, random: Random) -> bool:
    """Do what the lights ask until they ask for nothing but a pop. Returns whether they did."""
    idle = 0
    for _ in range(_PATIENCE):
        simulator.wait(_LOOK_MS)
        idle = 0 if _act(simulator, random) else idle + 1
        if idle > (_WAITS if simulator.tabletop.hand else 0):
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
