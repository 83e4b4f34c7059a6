"""In plain words: what the referee is waiting for, and why."""

from collections.abc import Sequence

from ..common.bits import each
from ..rules import HOME, Rules
from .choices import Choice, Topic
from .cues import CueKind
from .events import PERSON, Entered, Moved
from .game import Game, Phase
from .offers import Offer, OfferKind
from .story import (
    DOME_FAULTS,
    FIND_THE_PEG,
    listed,
    name,
    rolled,
    rule_names,
    victims,
    who_wins,
    why_again,
    why_no_move,
)
from .view import View


def waiting_for(view: View) -> str:
    """What the players should do next."""
    if view.blind:
        return "The board cannot be seen. Check its cable."
    if view.dome_fault:
        return DOME_FAULTS[view.dome_fault]
    if view.offer:
        return _offer(view, view.offer)
    if view.waiting:
        return f"{_next_step(view)} {_wait(view, view.waiting)}"
    if _several_may_be_stuck(view):
        return f"{_next_step(view)} If the pegs are right, wait a minute and hold the dome."
    return _next_step(view)


def _several_may_be_stuck(view: View) -> bool:
    """Before a game empty HOME holes are to be expected, and after one so are pegs left about."""
    missing = _cued(view, CueKind.RESTORE) if view.game else []
    return view.phase != Phase.OVER and max(len(missing), len(_cued(view, CueKind.REMOVE))) > 1


def _next_step(view: View) -> str:
    if view.choice:
        return (
            f"{_choice(view, view.choice)} Press the dome to change it, or put the peg back HOME."
        )
    if view.phase == Phase.ROLLING:
        return "The die is rolling…"
    if view.to_confirm:
        return "A reed is faulty here. When the pegs are right, press the dome to confirm the move."
    game = view.game
    if game is None:
        return _setup(view)
    if view.turn is None:
        return f"{who_wins(game)} For another game, put every peg back in HOME."
    return _errand(view, game) or _bump(view) or _mistakes(view) or _turn(view, game, view.turn)


def _cued(view: View, kind: CueKind) -> list[str]:
    cues = sorted(view.cues.items())
    return [view.board.names[hole] for hole, cue in cues if cue.kind == kind and not cue.faint]


def _named(view: View, holes: int) -> list[str]:
    return [view.board.names[hole] for hole in each(holes)]


def _offer(view: View, offer: Offer) -> str:
    colour = "" if offer.seat is None else view.board.colours[offer.seat]
    repair = _repair(view, offer)
    peg = f"put any peg in the amber hole{_which(_named(view, offer.lit))}"
    lost = f"If a {colour} peg is lost, press the dome to play without it."
    if offer.answers:
        lost = f"If a {colour} peg is lost, {peg} to go on without it."
    return {
        OfferKind.LEAVE: "Press the dome to put this game aside and set up a new one.",
        OfferKind.PEGS_ARE_RIGHT: f"If the pegs are right, press the dome to {repair}.",
        OfferKind.SHUT_DOWN: "Press the dome to shut the board down. The game is kept.",
        OfferKind.DROP_OUT: f"To play on without {colour}, {peg}. A press says no.",
        OfferKind.JOIN: f"To let {colour} join, {peg}. A press says no.",
        OfferKind.LOST_PEG: f"{lost} {FIND_THE_PEG}",
    }[offer.kind]


def _wait(view: View, offer: Offer) -> str:
    then = "The minute is up: hold the dome again."
    if not view.waited:
        then = "Leave the pegs alone for a minute, and then hold the dome again."
    if offer.kind == OfferKind.LEAVE:
        return f"Or do you want to put this game aside? {then}"
    where = _which(_named(view, offer.lit & ~view.faulty))
    return f"Or are the pegs right, and the reeds wrong where it winks violet{where}? {then}"


def _repair(view: View, offer: Offer) -> str:
    board, steps = view.board, []
    for event in offer.events:
        if isinstance(event, Moved):
            source = "HOME" if event.source == HOME else board.names[event.source]
            steps.append(f"count the amber move ({source} to {board.names[event.target]})")
        elif isinstance(event, Entered):
            steps.append(f"count {board.colours[event.seat]}'s entry")
    if suspects := _named(view, offer.suspects):
        reeds = "a reed" if len(suspects) == 1 else f"{len(suspects)} reeds"
        steps.append(f"ignore {reeds}{_which(suspects)}")
    return listed(steps)


def _choice(view: View, choice: Choice) -> str:
    settings = view.settings
    colour, player = settings.board.colours[choice.seat].capitalize(), settings.players[choice.seat]
    chosen, edition = settings.chosen, rule_names(settings.rules)[0]
    goes = "goes" if settings.first == choice.seat else "need not go"
    kind = "a person" if player == PERSON else f"a computer ({player})"
    return {
        Topic.FIRST: f"{colour} {goes} first.",
        Topic.PLAYER: f"{colour} is {kind}.",
        Topic.EDITION: f"The mix is {chosen}."
        if chosen in settings.mixes
        else f"The edition is {edition}.",
        Topic.HANDICAP: _handicap(settings.rules, choice.seat),
        Topic.BRIGHTNESS: f"Brightness is {settings.brightness}%.",
        Topic.SOUND: f"Sound is {'off' if settings.mute else 'on'}.",
        Topic.HINTS: f"Hints are {'on' if settings.hints else 'off'}.",
    }[choice.topic]


def _handicap(rules: Rules, seat: int) -> str:
    colour, goal = rules.board.colours[seat], rules.goal_of(seat)
    own = dict(rules.handicaps)
    helps = [f"has {'a' if rules.head_starts[seat] else 'no'} head start"] * (
        f"{colour}.head_start" in own
    )
    helps += [f"needs {goal} peg{'s' * (goal > 1)} in FINISH"] * (f"{colour}.goal" in own)
    return f"{colour.capitalize()} {listed(helps) or 'has no handicap'}."


def _setup(view: View) -> str:
    if view.in_place:
        colours = listed([view.board.colours[seat] for seat in view.seats])
        return f"Press the dome to start a game for {colours}."
    if strays := _cued(view, CueKind.REMOVE):
        return f"Take out any peg that blinks white{_which(strays)}: every peg starts in HOME."
    if view.short:
        colour = view.board.colours[view.short[0]]
        if _cued(view, CueKind.SOURCE):
            return f"Fill {colour}'s HOME. If a peg is lost, move another into the empty hole."
        return f"Fill {colour}'s HOME, or hold the dome for three seconds to play a peg short."
    if view.rules.two_colours:
        return "Fill all four HOMEs: each player takes two colours."
    if view.rules.teams:
        return "Fill all four HOMEs: opposite colours are partners."
    if len(view.board.seats) == 2:
        return "Fill both HOMEs."
    return "Fill the HOME of each colour that is playing, two at least, and empty the others."


def _which(holes: Sequence[str]) -> str:
    return f" ({listed(holes)})" if 0 < len(holes) <= 3 else ""


def _errand(view: View, game: Game) -> str | None:
    """Pegs that the rules have moved, and that hands must now carry."""
    amiss = (view.full ^ sum(game.state.pegs)) & ~view.faulty
    if view.returning and not view.in_place:
        return "The move is taken back. Follow the lights to put the pegs where they were."
    if starts := game.head_starts & amiss:
        colours = listed([game.board.colours[game.owners[hole]] for hole in each(starts)])
        return f"A head start for {colours}: move one peg from HOME to START."
    if game.swept & amiss & view.full:
        return f"{name(game, game.state.places[-1])} has finished. Put their blinking pegs in HOME."
    return None


def _cry(view: View) -> str:
    return f"{view.rules.terms.bump.capitalize()}!"


def _bump(view: View) -> str | None:
    if view.to_lift:
        which = _which(_named(view, view.to_lift)) * (view.to_lift.bit_count() == 1)
        return (
            f"That was too quick to see. Lift the peg that was just moved{which}, and put it back."
        )
    if view.victim_in_hand and not _cued(view, CueKind.REMOVE):
        return f"{_cry(view)} Put the other peg in its lit HOME, or just press the dome."
    return None


def _mistakes(view: View) -> str | None:
    board = view.board

    def colour(hole: str) -> str:
        return board.colours[view.cues[board.hole(hole)].seat or 0]

    wrong, missing = _cued(view, CueKind.REMOVE), _cued(view, CueKind.RESTORE)
    owners = view.game.owners if view.game else {}
    if taken := [hole for hole in wrong if board.hole(hole) in owners]:
        owner = board.colours[owners[board.hole(taken[0])]]
        return f"The blinking hole ({taken[0]}) should hold a {owner} peg. Take out the one there."
    if wrong:
        return f"No peg belongs where it blinks white{_which(wrong)}. Follow the lights."
    if len(missing) == 1:
        return f"Put a {colour(missing[0])} peg back in the pulsing hole ({missing[0]})."
    if missing:
        return f"Put the pegs back in the pulsing holes{_which(missing)}."
    if doubted := _cued(view, CueKind.OWNER):
        holds = listed([f"a {colour(hole)} peg ({hole})" for hole in doubted[:3]])
        return f"Check the colours: the swelling lights ask for {holds}."
    return None


def _free_entries(view: View, game: Game, who: str) -> str:
    others = listed(list(dict.fromkeys(name(game, entry.seat) for entry in view.moves)))
    bumps = "".join(
        f" {name(game, entry.seat)}'s entry bumps {victims(game, entry)}."
        for entry in view.moves
        if game.bumps(entry)
    )
    if any(game.is_computer(entry.seat) for entry in view.moves):
        return f"Free entry for {others}. Move the computer's peg from HOME to its START.{bumps}"
    return f"{others} may bring a peg from HOME to START.{bumps} Then {who} pops."


def _since_the_pop(game: Game, turn: int) -> str:
    """Why the last roll moved nothing, or why its player pops again."""
    roll = game.roll
    if game.before and roll and roll.player == turn:
        reason = why_again(game)
        return f"{reason[0].upper()}{reason[1:]}. "
    if game.skipped:
        return f"A {game.board.colours[game.skipped[-1]]} peg is missing. {FIND_THE_PEG} "
    if roll and game.passed:
        return f"{name(game, roll.player)} cannot move: {why_no_move(game, roll)}. "
    return ""


def _turn(view: View, game: Game, turn: int) -> str:
    who, computer = name(game, turn), game.is_computer(turn)
    if view.phase == Phase.FREE_ENTRY:
        return _free_entries(view, game, who)
    if view.phase != Phase.MOVE or game.roll is None:
        if _cued(view, CueKind.DESTINATION):
            return "Put the peg in a bright hole."
        if computer:
            return f"{_since_the_pop(game, turn)}{who}, the computer, is about to pop."
        purpose = " to see who goes first" if view.phase == Phase.ROLL_OFF else ""
        tries = ("", " One try is left.", " Two tries are left.", " You have three tries.")
        return (
            f"{_since_the_pop(game, turn)}{who}: press the dome{purpose}.{tries[game.tries_left]}"
        )
    if not view.moves:
        return f"{who} is thinking…"
    if _cued(view, CueKind.HOME):
        return f"{_cry(view)} Send the other peg to its lit HOME, and take its hole."
    names, lit = game.board.names, _cued(view, CueKind.DESTINATION)
    bumps = not lit and _cued(view, CueKind.BUMP)
    how = f"onto the flashing peg, to {game.rules.terms.bump} it" if bumps else "to the bright hole"
    notes = "".join(
        f" The ice-blue warp carries it on ({names[move.via]} to {names[move.target]})."
        for move in view.moves
        if move.via is not None and move.via in view.cues
    )
    seats = {move.seat for move in view.moves}
    if all(m.source == HOME for m in view.moves) and not any(
        game.board.home_holes[seat] & (view.full | view.faulty) for seat in seats
    ):
        notes += " If that peg is lost, hold the dome for three seconds."
    has = f"popped {rolled(game.roll)}"
    if game.state.extra.moved:
        has = f"has the {' or the '.join(map(str, game.dice_left))} left"
    if computer:
        return f"{who}, the computer, {has}. Its lit peg goes {how}.{notes}"
    peg = "a pulsing peg" if game.engine.player(min(seats)) == turn else "your partner's peg"
    return f"{who} {has}. Move {peg} {how}.{notes}"
