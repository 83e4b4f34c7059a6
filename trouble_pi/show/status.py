"""Choosing the sentences that say what the players should do next."""

from ..boards import HOME
from ..common.bits import each
from ..game.events import PERSON, Entered, Moved
from ..game.game import Game, Phase
from ..game.settings import OWN, Choice, Topic
from ..view import CueKind, Lesson, Offer, OfferKind, View
from ..words import Message
from .story import (
    colour,
    from_to,
    handicaps_in_words,
    kind_label,
    rolled,
    victims,
    where,
    who,
    who_wins,
    why_no_move,
)


def _say(name: str, **arguments: object) -> list[Message]:
    return [Message(f"status.{name}", **arguments)]


def waiting_for(view: View) -> list[Message]:
    names = (view.rules.taking if lesson == Lesson.BUMP else lesson for lesson in view.lessons)
    return _now(view) + [Message(f"lesson.{name}") for name in names]


def _now(view: View) -> list[Message]:
    if view.blind:
        return _say("blind")
    if view.dome_fault:
        return [Message(f"dome.{view.dome_fault}")]
    if view.offer:
        return _offer(view, view.offer)
    if view.waiting:
        return _next_step(view) + _wait(view, view.waiting)
    if _several_may_be_stuck(view):
        return _next_step(view) + _say("may_be_stuck")
    return _next_step(view)


def _several_may_be_stuck(view: View) -> bool:
    """Before a game empty HOME holes are to be expected, and after one so are pegs left about."""
    missing = view.cued(CueKind.RESTORE) if view.game and not _errand(view, view.game) else []
    return view.phase != Phase.OVER and max(len(missing), len(view.cued(CueKind.REMOVE))) > 1


def _next_step(view: View) -> list[Message]:
    game = view.game
    if view.choice:
        return _choice(view, view.choice) + _say("change_choice")
    if view.phase == Phase.ROLLING:
        return _say("rolling")
    if view.to_confirm:
        return _say("confirm")
    if game is None:
        return _setup(view)
    if view.turn is None:
        return [who_wins(game), *_say("another_game")]
    if errand := _errand(view, game) or _bump(view):
        return errand
    mistakes = _mistakes(view, game)
    # After a pop with no move, the turn's own status gives the reason.
    told = game.stuck and not (mistakes or game.position.entries)
    reason = [] if told else _held_back(view, game)
    return reason + (mistakes or _turn(view, game))


# Offers


def _offer(view: View, offer: Offer) -> list[Message]:
    board = view.board
    if offer.seat is not None:
        name = offer.kind if offer.answers else "play_short"
        lit = where(board, list(each(offer.lit)))
        said = _say(f"offer.{name}", colour=colour(board, offer.seat), where=lit)
        return said + _say("find_the_peg" if offer.kind == OfferKind.LOST_PEG else "press_says_no")
    said = _say(f"offer.{offer.kind}")
    for event in offer.events:
        if isinstance(event, Moved):
            said += _say("counts_move", where=from_to(event.source, event.target))
        elif isinstance(event, Entered):
            said += _say("counts_entry", colour=colour(board, board.seat(event.colour)))
    if suspects := list(each(offer.suspects)):
        said += _say("ignores_reeds", count=len(suspects), where=where(board, suspects))
    return said


def _wait(view: View, offer: Offer) -> list[Message]:
    winking = where(view.board, list(each(offer.lit & ~view.faulty)))
    asked = _say("or_leave") if offer.kind == OfferKind.LEAVE else _say("or_reeds", where=winking)
    return asked + _say("minute_is_up" if view.waited else "wait_a_minute")


# Before a game


def _choice(view: View, choice: Choice) -> list[Message]:
    settings, seat = view.settings, choice.seat
    player = Message(f"player.{settings.board.colours[seat]}")
    match choice.topic:
        case Topic.FIRST:
            return _say(
                "choice.first" if settings.first == seat else "choice.not_first", who=player
            )
        case Topic.PLAYER if settings.players[seat] == PERSON:
            return _say("choice.person", who=player)
        case Topic.PLAYER:
            return _say("choice.computer", who=player, kind=kind_label(settings.players[seat]))
        case Topic.EDITION if settings.chosen == OWN:
            return _say("choice.own")
        case Topic.EDITION if settings.chosen in settings.mixes:
            return _say("choice.mix", mix=settings.chosen)
        case Topic.EDITION:
            return _say("choice.edition", edition=Message(f"edition.{settings.chosen}.title"))
        case Topic.HANDICAP:
            own = handicaps_in_words(settings.rules, seat)
            return own or _say("choice.no_handicap", who=player)
        case Topic.BRIGHTNESS:
            return _say("choice.brightness", percent=settings.brightness)
        case Topic.SOUND:
            return _say("choice.sound_off" if settings.mute else "choice.sound_on")
        case Topic.HINTS:
            return _say("choice.hints_on" if settings.hints else "choice.hints_off")


def _setup(view: View) -> list[Message]:
    board = view.board
    if view.in_place:
        return _say("setup.ready", colours=[colour(board, seat) for seat in view.seats])
    if strays := view.cued(CueKind.REMOVE):
        return _say("setup.strays", where=where(board, strays))
    if view.short:
        name = "setup.try_the_hole" if view.cued(CueKind.SOURCE) else "setup.short"
        return _say(name, colour=colour(board, view.short[0]))
    if view.rules.two_colours:
        return _say("setup.two_colours")
    if view.rules.teams:
        return _say("setup.teams")
    return _say("setup.both" if len(board.seats) == 2 else "setup.any")


# During one


def _errand(view: View, game: Game) -> list[Message]:
    """Pegs that the rules have moved, and that hands must now carry."""
    amiss = (view.full ^ sum(game.position.pegs)) & ~view.faulty
    if view.returning and not view.in_place:
        return _say("put_back")
    if starts := game.head_starts & amiss:
        return _say(
            "head_start", colours=[colour(game.board, game.owners[n]) for n in each(starts)]
        )
    if game.swept & amiss & view.full:
        return _say("swept", who=who(game, game.position.places[-1]))
    return []


def _bump(view: View) -> list[Message]:
    if view.to_lift:
        holes = list(each(view.to_lift))
        return _say("too_quick", where=where(view.board, holes) if len(holes) == 1 else "")
    if view.victim_in_hand and not view.cued(CueKind.REMOVE):
        return _say(f"{view.rules.taking}.cry") + _say("victim_in_hand")
    return []


def _held_back(view: View, game: Game) -> list[Message]:
    if view.held_back is None:
        return []
    player, rule = view.held_back
    return _say("held_back", who=who(game, player), why=Message(f"no_move.{rule}"))


def _mistakes(view: View, game: Game) -> list[Message]:
    board = view.board

    def about(name: str, hole: int, seat: int | None) -> list[Message]:
        return _say(name, colour=colour(board, seat or 0), where=where(board, [hole]))

    wrong, missing = view.cued(CueKind.REMOVE), view.cued(CueKind.RESTORE)
    if taken := [hole for hole in wrong if hole in game.owners]:
        return about("wrong_colour", taken[0], game.owners[taken[0]])
    if wrong:
        return _say("stray", where=where(board, wrong))
    if len(missing) == 1:
        return about("restore_one", missing[0], view.cues[missing[0]].seat)
    if missing:
        return _say("restore", where=where(board, missing))
    said = []
    for hole in view.cued(CueKind.OWNER)[:3]:
        said += about("should_hold", hole, view.cues[hole].seat)
    return said and _say("check_colours") + said


def _turn(view: View, game: Game) -> list[Message]:
    turn = game.position.turn
    player = who(game, turn)
    if view.phase == Phase.FREE_ENTRY:
        return _free_entries(view, game)
    if view.phase == Phase.MOVE:
        return _move(view, game) if view.moves else _say("thinking", who=player)
    if view.cued(CueKind.DESTINATION):
        return _say("counting_on")
    said = _since_the_pop(game)
    if game.is_computer(turn):
        return said + _say("paused" if view.paused else "computer_pops", who=player)
    said += _say("roll_off" if view.phase == Phase.ROLL_OFF else "pop", who=player)
    return said + _say(f"tries.{game.tries_left}") if game.tries_left else said


def _since_the_pop(game: Game) -> list[Message]:
    """Why the last roll moved nothing, or why its player pops again."""
    if game.before and game.position.again:
        return [Message(f"again.{game.position.again}")]
    if game.skipped:
        return _say("peg_missing", colour=colour(game.board, game.skipped[-1])) + _say(
            "find_the_peg"
        )
    if game.stuck:
        return _say("no_move", who=who(game, game.stuck.turn), why=why_no_move(game))
    return []


def _free_entries(view: View, game: Game) -> list[Message]:
    others, bumps = list(dict.fromkeys(who(game, entry.seat) for entry in view.moves)), []
    for entry in view.moves:
        if entry.victims:
            bumps += _say("entry_bumps", who=who(game, entry.seat), victims=victims(game, entry))
    if any(game.is_computer(entry.seat) for entry in view.moves):
        return _say("computers_entry", who=others) + bumps
    return (
        _say("free_entry", who=others, count=len(others))
        + bumps
        + _say("then_pops", who=who(game, game.position.turn))
    )


def _move(view: View, game: Game) -> list[Message]:
    board, taking, turn = view.board, view.rules.taking, game.position.turn
    if view.cued(CueKind.HOME):
        return _say(f"{taking}.cry") + _say("send_home")
    seats = {move.seat for move in view.moves}
    if game.is_computer(turn):
        peg = "computers_peg"
    else:
        peg = "own_peg" if view.rules.player(min(seats)) == turn else "partners_peg"
    onto_a_peg = view.cued(CueKind.BUMP) and not view.cued(CueKind.DESTINATION)
    if view.lifted and view.cued(CueKind.DESTINATION):
        said = _say("counting_on")
    else:
        chosen = _say("chosen", who=who(game, turn)) if view.chosen else popped(game)
        said = chosen + _say(f"{taking if onto_a_peg else 'move'}.{peg}")
    for move in view.moves:
        if move.via is not None and move.via in view.cues:
            said += _say("warp", where=from_to(board.names[move.via], move.target))
    felt = any(board.home_holes[seat] & (view.full | view.faulty) for seat in seats)
    if not felt and all(move.from_hole == HOME for move in view.moves):
        said += _say("may_be_lost")
    return said


def popped(game: Game) -> list[Message]:
    """What the move that is due may use."""
    assert game.roll is not None
    turn, dice = game.position.turn, game.position.dice
    player, sitter = who(game, turn), "computer" if game.is_computer(turn) else "person"
    if game.position.moved:
        return _say(f"{sitter}.left", who=player, count=len(dice), die=dice[0], second=dice[-1])
    return _say(f"{sitter}.popped", who=player, roll=rolled(game.roll))
