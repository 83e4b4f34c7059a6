"""In plain words: what has happened, and what the referee is waiting for."""

from collections.abc import Sequence

from ..bits import each
from ..rules import HOME, Board
from .choices import Choice, Topic
from .cues import CueKind
from .events import PERSON, Entered, Gap, Hinted, Left, Moved, Popped, Resumed, Started, Withdrawn
from .game import Game, Phase
from .news import News, Played, ReedJudged, Signal
from .offers import OfferKind
from .view import View

_PLACES = ("wins", "comes second", "comes third")


def _listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name(game: Game, seat: int) -> str:
    player = game.engine.player(seat)
    return game.seated.names[player] or game.board.colours[player].capitalize()


def story(news: News, board: Board) -> str | None:
    """A line for the log, if this is worth one."""
    if isinstance(news, Signal):
        return None
    if isinstance(news, ReedJudged):
        state = "is faulty, and is ignored" if news.faulty else "is working again"
        return f"The reed under {board.names[news.hole]} {state}."
    before, after = news.before, news.after
    match news.event:
        case Started():
            colours = _listed([after.board.colours[seat] for seat in after.engine.seats])
            return f"A new game for {colours}: {after.rules}."
        case Popped() as roll:
            return _pop(roll, before, after)
        case Moved() | Entered():
            return _move(news)
        case Withdrawn():
            return f"{name(after, after.state.turn)} takes the move back."
        case Hinted(seat=seat):
            return f"{name(after, seat)} asks for a hint."
        case Left():
            return "The game is put aside. It can be resumed from the history."
        case Resumed():
            return "The game is resumed."
        case Gap():
            return "The game could not be saved for a while here."
        case _:
            return None


def _pop(roll: Popped, before: Game, after: Game) -> str:
    symbol = {"shield": " with the shield", "again": " and “again”"}.get(roll.symbol or "", "")
    line = f"{name(before, roll.player)} pops a {roll.die}{symbol}"
    if before.contenders:
        if not after.contenders:
            return f"{line}. {name(after, after.state.turn)} goes first."
        return f"{line}." if after.scores else f"{line}. It is a tie: pop again."
    if after.phase == Phase.FREE_ENTRY:
        return f"{line}: the others may bring a peg out."
    return f"{line}." if after.to_move else f"{line} and cannot move."


def _move(played: Played) -> str:
    before, after, move = played.before, played.after, played.after.last_move
    assert move is not None
    who, names = name(before, move.seat), before.board.names
    if move.source == HOME:
        line = f"{who} brings a peg out"
    elif move.source < before.board.track <= move.target:
        line = f"{who} moves a peg into FINISH"
    else:
        verb = "moves" if move.via is None else "warps"
        line = f"{who} {verb} from {names[move.source]} to {names[move.target]}"
    victims = sorted({name(before, seat) for seat, _ in before.engine.victims(before.state, move)})
    if victims:
        line += f" and bumps {_listed(victims)} HOME"
    if after.state.places != before.state.places:
        return f"{line} and {_PLACES[len(before.state.places)]}!"
    return f"{line}."


def waiting_for(view: View) -> str:
    """What the players should do next."""
    if view.blind:
        return "The board cannot be seen. Check its cable."
    if view.offer:
        return _offer(view)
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
        winner = name(game, game.state.places[0])
        return f"{winner} wins! For another game, put every peg back in HOME."
    return _mistakes(view) or _turn(view, game, view.turn)


def _cued(view: View, kind: CueKind) -> list[str]:
    return [view.board.names[h] for h, cue in sorted(view.cues.items()) if cue.kind == kind]


def _offer(view: View) -> str:
    assert view.offer is not None
    holes = " or ".join(view.board.names[hole] for hole in each(view.offer.suspects))
    return {
        OfferKind.LEAVE: "Press the dome to put this game aside and set up a new one.",
        OfferKind.PEGS_ARE_RIGHT: (
            f"If the pegs are right, press the dome to ignore the reed at {holes}."
        ),
        OfferKind.SHUT_DOWN: "Press the dome to shut the board down. The game is kept.",
    }[view.offer.kind]


def _choice(view: View, choice: Choice) -> str:
    settings = view.settings
    colour, player = settings.board.colours[choice.seat].capitalize(), settings.players[choice.seat]
    goes = "goes" if settings.first == choice.seat else "need not go"
    kind = "a person" if player == PERSON else f"a computer ({player})"
    return {
        Topic.FIRST: f"{colour} {goes} first.",
        Topic.PLAYER: f"{colour} is {kind}.",
        Topic.EDITION: f"The edition is {settings.rules.edition}.",
        Topic.BRIGHTNESS: f"Brightness is {settings.brightness}%.",
        Topic.SOUND: f"Sound is {'off' if settings.mute else 'on'}.",
        Topic.HINTS: f"Hints are {'on' if settings.hints else 'off'}.",
    }[choice.topic]


def _setup(view: View) -> str:
    if view.in_place:
        colours = _listed([view.board.colours[seat] for seat in view.seats])
        return f"Press the dome to start a game for {colours}."
    if strays := _cued(view, CueKind.REMOVE):
        return f"Take the peg out of {_few(strays)}: every peg starts in HOME."
    if view.rules.two_colours:
        return "Fill all four HOMEs: each player takes two colours."
    if len(view.board.seats) == 2:
        return "Fill both HOMEs."
    return "Fill the HOME of each colour that is playing, two at least, and empty the others."


def _few(holes: Sequence[str]) -> str:
    return _listed(holes) if len(holes) <= 3 else f"{len(holes)} holes"


def _mistakes(view: View) -> str | None:
    wrong, missing = _cued(view, CueKind.REMOVE), _cued(view, CueKind.RESTORE)
    if wrong:
        return f"No peg belongs where it blinks white ({_few(wrong)}). Follow the lights."
    owners = {
        view.board.colours[c.seat or 0] for c in view.cues.values() if c.kind == CueKind.RESTORE
    }
    if len(missing) == 1:
        return f"Put a {owners.pop()} peg back in {missing[0]}."
    return f"Put the pegs back in the pulsing holes ({_few(missing)})." if missing else None


def _turn(view: View, game: Game, turn: int) -> str:
    who, computer = name(game, turn), game.is_computer(turn)
    if view.phase == Phase.FREE_ENTRY:
        others = _listed(list(dict.fromkeys(name(game, entry.seat) for entry in view.moves)))
        if any(game.is_computer(entry.seat) for entry in view.moves):
            return f"Free entry for {others}. Move the computer's peg from HOME to its START."
        return f"{others} may bring a peg from HOME to START. Then {who} pops."
    if view.phase != Phase.MOVE or game.roll is None:
        if computer:
            return f"{who}, the computer, is about to pop."
        purpose = " to see who goes first" if view.phase == Phase.ROLL_OFF else ""
        return f"{who}: press the dome{purpose}."
    if not view.moves:
        return f"{who} is thinking…"
    if _cued(view, CueKind.HOME):
        return "Bump! Send the other peg to its lit HOME, and take its hole."
    how = (
        "to the bright hole"
        if _cued(view, CueKind.DESTINATION)
        else "onto the flashing peg, to bump it"
    )
    if computer:
        return f"{who}, the computer, popped a {game.roll.die}. Its lit peg goes {how}."
    return f"{who} popped a {game.roll.die}. Move a pulsing peg {how}."
