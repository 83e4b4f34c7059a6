"""In plain words: what has happened, and why.

Here and in `words`, holes are named only in brackets, which the pages leave out unless asked.
"""

from collections.abc import Sequence

from ..common.bits import each
from ..rules import HOME, Board, Move, Rules
from ..rules.editions import DECLARED
from ..rules.traits import ANOTHER_TURN
from . import regrouping
from .events import (
    DroppedOut,
    Ended,
    Entered,
    Gap,
    Hinted,
    Joined,
    Left,
    Moved,
    PegLost,
    PegMissing,
    Popped,
    Regrouping,
    Resumed,
    Started,
    Withdrawn,
)
from .game import Game, Phase
from .gestures import DomeFault
from .news import DomeJudged, News, Played, ReedJudged, Signal

_PLACES = ("wins", "comes second", "comes third")
_SYMBOLS = {"shield": "the shield", "again": "“again”", "dot": "the red dot"}
FIND_THE_PEG = "Find it: its magnet can kill if swallowed."
DOME_FAULTS = {
    DomeFault.CHATTERS: "The dome's switch is chattering, and is ignored until it stops.",
    DomeFault.STUCK: "The dome is stuck down. Free it to play on.",
}


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def name(game: Game, seat: int) -> str:
    player = game.engine.player(seat)
    return game.seated.names[player] or game.board.colours[player].capitalize()


def rule_names(rules: Rules) -> list[str]:
    """The edition, and each house rule and handicap."""
    names = [rules.edition.replace("-", " ").capitalize()]
    for key, value in (*rules.house_rules.items(), *rules.handicaps):
        colour, _, switch = key.rpartition(".")
        label, _, choices, *_ = DECLARED[switch]
        label += f" for {colour}" * bool(colour)
        setting = "off" if value is False else choices.get(str(value), str(value))
        names.append(label if value is True else f"{label}: {setting[0].lower()}{setting[1:]}")
    return names


def line_for(news: News, board: Board) -> str | None:
    """A line for the log, if this is worth one."""
    if isinstance(news, Signal):
        return None
    if isinstance(news, DomeJudged):
        return DOME_FAULTS[news.fault] if news.fault else "The dome is working again."
    if isinstance(news, ReedJudged):
        state = "is faulty, and is ignored" if news.faulty else "is working again"
        return f"A reed ({board.names[news.hole]}) {state}."
    before, after = news.before, news.after
    match news.event:
        case Started():
            colours = listed([after.board.colours[seat] for seat in after.engine.seats])
            return f"A new game for {colours}. {'. '.join(rule_names(after.rules))}."
        case Popped() as roll:
            return _pop(roll, before, after)
        case Moved() | Entered():
            return _move(news)
        case Withdrawn(seat=int(seat)):
            return f"{name(after, seat)}'s entry is taken back."
        case Withdrawn():
            return f"{name(after, after.state.turn)} takes the move back."
        case Hinted(seat=seat):
            return f"{name(after, seat)} asks for a hint."
        case DroppedOut(seat):
            return f"{name(before, seat)} drops out.{_placed(before, after)}"
        case Joined(seat):
            return f"{name(after, seat)} joins the game."
        case PegLost(seat):
            return f"{name(after, seat)} plays on with a peg fewer.{_placed(before, after)}"
        case PegMissing(seat):
            return (
                f"A {board.colours[seat]} peg is missing, and its entry is skipped. {FIND_THE_PEG}"
            )
        case Ended():
            return "Nobody is left to race against, so the game ends."
        case Left():
            return "The game is put aside. It can be resumed from the history."
        case Resumed():
            return "The game is resumed."
        case Gap():
            return "The game could not be saved for a while here."
        case _:
            return None


def _placed(before: Game, after: Game) -> str:
    if after.state.places == before.state.places:
        return ""
    if len(after.winners) > 1:
        return f" {who_wins(after)}"
    return f" {name(after, after.state.places[-1])} {_PLACES[len(before.state.places)]}!"


def upshot(game: Game, asked: Regrouping) -> str:
    """A warning, if this would end the game or give a place. RulesError says why it cannot be."""
    event = regrouping.event_for(game, asked)
    if isinstance(event, Left):
        return "That would end the game with no winner. It can be resumed from the history."
    if isinstance(event, Ended):
        return "That would end the game, with only the places that have been earned."
    after = game.apply(event)
    if placed := _placed(game, after):
        return f"That would end {'the game' if after.over else 'their race'}:{placed}"
    return ""


def rolled(roll: Popped) -> str:
    joined = "with" if roll.symbol == "shield" else "and"
    symbol = f" {joined} {_SYMBOLS[roll.symbol]}" if roll.symbol in _SYMBOLS else ""
    if roll.second == roll.die:
        return f"a double {roll.die}"
    return listed([f"a {number}" for number in roll.dice]) + symbol


def who_wins(game: Game) -> str:
    names = [name(game, player) for player in game.winners]
    return f"{listed(names)} win{'s' * (len(names) == 1)}!"


def why_no_move(game: Game, roll: Popped) -> str:
    """For a roll that has left the pegs as they were."""
    engine, state, board = game.engine, game.state, game.board
    seats, state = engine.movers(state, roll.player), state.passed_to(roll.player)
    if roll.die == 1 and game.rules.one == "free-entry":
        return "a 1 moves nobody's own peg"
    sources = [(seat, source) for seat in seats for source in engine.sources(state, seat)]
    sources += [(n, hole) for n in seats for hole in each(state.pegs[n] & board.finish_holes[n])]
    tried = [move for die in roll.dice for one in sources for move in engine.lone_moves(*one, die)]
    on_track = any(state.pegs[seat] & board.track_holes for seat in seats)
    if not on_track and any(map(game.at_home, seats)) and all(m.source != HOME for m in tried):
        numbers = [die for die in range(1, 7) if engine.lone_moves(seats[0], HOME, die)]
        return f"{' or '.join(f'a {die}' for die in numbers)} is needed to come out"
    if any(engine.moves(state._replace(shield=0), die) for die in roll.dice):
        return "the shielded peg is in the way"
    own = sum(state.pegs[seat] for seat in seats)
    if any(move.lands & own for move in tried):
        return "their own peg is in the way"
    if any(move.lands & game.rules.safe_holes for move in tried):
        return "a peg in a safe hole is in the way"
    return "their partner is in the way" if tried else "FINISH needs the exact number"


def why_again(game: Game) -> str:
    """What has earned whoever popped last another pop."""
    roll, rules, moves = game.roll, game.rules, []
    assert roll is not None
    while game.before and game.made:
        moves.append((game.made.xx, bool(game.before.bumps(game.made))))
        game = game.before
    if any(xx for xx, _ in moves):
        return "XX earns another turn"
    if roll.symbol in ANOTHER_TURN:
        return f"{_SYMBOLS[roll.symbol]} earns another turn"
    if rules.bump_bonus and any(bumped for _, bumped in moves):
        return f"a {rules.terms.bump} earns another turn"
    return f"a {'double' if roll.second else '6'} earns another pop"


def victims(game: Game, move: Move) -> str:
    return listed(sorted({name(game, seat) for seat, _ in game.engine.victims(game.state, move)}))


def _pop(roll: Popped, before: Game, after: Game) -> str:
    line = f"{name(before, roll.player)} pops {rolled(roll)}"
    if before.contenders:
        if not after.contenders:
            return f"{line}. {name(after, after.state.turn)} goes first."
        tied = listed([name(after, player) for player in after.contenders])
        return f"{line}." if after.scores else f"{line}. {tied} tie, and pop again."
    if after.phase == Phase.FREE_ENTRY:
        return f"{line}: the others may bring a peg out."
    return f"{line}." if after.to_move else f"{line} and cannot move: {why_no_move(after, roll)}."


def _move(played: Played) -> str:
    before, after, move = played.before, played.after, played.after.last_move
    assert move is not None
    who, names = name(before, before.mover(move)), before.board.names
    peg = "a peg" if who == name(before, move.seat) else f"{name(before, move.seat)}'s peg"
    if move.source == HOME:
        line = f"{who} brings {peg} out"
    elif move.source < before.board.track <= move.target:
        line = f"{who} moves {peg} into FINISH"
    else:
        verb = "moves" if move.via is None else "warps"
        line = f"{who} {verb} {peg} ({names[move.source]} to {names[move.target]})"
    if bumped := victims(before, move):
        line += f" and {before.rules.terms.bumps.format(bumped)}"
    if len(after.winners) > 1:
        return f"{line}. {who_wins(after)}"
    if after.state.places != before.state.places:
        return f"{line} and {_PLACES[len(before.state.places)]}!"
    if out := [name(after, seat) for seat in before.racing if seat not in after.racing]:
        return f"{line}. {listed(out)} is out."
    return f"{line}: XX earns another turn." if before.to_move and move.xx else f"{line}."
