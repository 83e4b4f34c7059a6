"""Choosing the sentences that say what has happened, and why."""

from ..boards import HOME, Board
from ..game import events
from ..game.events import Popped, Regrouped
from ..game.game import Game, Phase
from ..game.news import Played
from ..players import KINDS
from ..rules import Move, Rules
from ..rules.switches import SWITCHES, Value
from ..view import DomeJudged, News, ReedJudged
from ..words import Message

Who = Message | str
"""A player: by their colour, or by the name that they gave."""
_ALWAYS_SAID = ("entry", "finish", "goal")


def who(game: Game, seat: int) -> Who:
    player = game.book.rules.player(seat)
    return game.names[player] or Message(f"player.{game.board.colours[player]}")


def colour(board: Board, seat: int) -> Message:
    return Message(f"colour.{board.colours[seat]}")


def kind_label(kind: str) -> Message | str:
    """A maker's own player goes by the name that the configuration gives it."""
    return Message(f"computer.{kind}") if kind in KINDS else kind


def where(board: Board, holes: list[int]) -> Message | str:
    """Their names, unless there are too many to be a help."""
    names = [board.names[hole] for hole in holes]
    return Message("holes.named", holes=names) if 0 < len(names) <= 3 else ""


def from_to(source: str, target: str) -> Message:
    return Message("holes.from_to", source=source, target=target)


def victims(game: Game, move: Move) -> list[Who]:
    """Of one of the game's `moves`."""
    seats = (seat for seat in game.book.seats if game.position.pegs[seat] & move.victims)
    return list(dict.fromkeys(who(game, seat) for seat in seats))


def rolled(roll: Popped) -> Message:
    if roll.second:
        name = "roll.double" if roll.second == roll.die else "roll.two"
        return Message(name, die=roll.die, second=roll.second)
    return Message(f"roll.{roll.symbol or 'blank'}", die=roll.die)


def why_no_move(game: Game) -> Message:
    assert game.stuck is not None
    return Message(f"no_move.{game.book.why_no_move(game.stuck)}")


def who_wins(game: Game) -> Message:
    winners = [who(game, player) for player in game.winners]
    return Message("story.wins", who=winners, count=len(winners))


def value_label(switch: str, value: Value) -> Message | str:
    if isinstance(value, bool):
        return Message("switch.on" if value else "switch.off")
    return value if value.isdigit() else Message(f"switch.{switch}.{value}")


def rule_names(rules: Rules) -> list[Message]:
    """The edition, and each house rule and handicap."""
    names = [Message(f"edition.{rules.edition}.title")]
    for key, value in (*rules.house_rules.items(), *rules.handicaps):
        own, _, switch = key.rpartition(".")
        label = Message(f"switch.{switch}.label")
        if own:
            label = Message("switch.for_colour", label=label, colour=Message(f"colour.{own}"))
        if value is not True:
            label = Message("switch.set_to", label=label, value=value_label(switch, value))
        names.append(label)
    return names


def rule_sentence(switch: str, value: Value) -> Message:
    """What a switch does at this value."""
    if isinstance(value, bool):
        label = Message(f"switch.{switch}.label")
        return Message(f"switch.{switch}.help") if value else Message("switch.without", label=label)
    if value.isdigit():
        return Message(f"switch.{switch}.means.count", count=int(value))
    return Message(f"switch.{switch}.means.{value}")


def rules_in_words(rules: Rules, first: int | None) -> list[Message]:
    """How a peg comes out and how the game is won, and then whatever differs from `classic`."""
    said, switches = [], rules.switches
    if not rules.is_a_race:
        said.append(Message(f"edition.{rules.edition}.about"))
    for name in dict.fromkeys((*_ALWAYS_SAID, *SWITCHES)):
        usual = switches[name] == SWITCHES[name].values[0]
        if name == "first" and first is not None:
            player = Message(f"player.{rules.board.colours[first]}")
            said.append(Message("status.choice.first", who=player))
        elif not usual or (name in _ALWAYS_SAID and rules.is_a_race):
            said.append(rule_sentence(name, switches[name]))
    return said + [one for seat in rules.board.seats for one in handicaps_in_words(rules, seat)]


def handicaps_in_words(rules: Rules, seat: int) -> list[Message]:
    return [
        Message("switch.only_for", colour=colour(rules.board, seat), rule=rule_sentence(name, own))
        for name, own in rules.own[seat].items()
        if own != getattr(rules, name)
    ]


def line_for(news: News, board: Board) -> list[Message]:
    """A line for the log, if this is worth one."""
    match news:
        case DomeJudged(fault):
            return [Message(f"dome.{fault or 'working'}")]
        case ReedJudged(hole, faulty):
            name = "story.reed_faulty" if faulty else "story.reed_working"
            return [Message(name, where=where(board, [hole]))]
        case Played():
            return _played(news)
    return []


def _played(played: Played) -> list[Message]:
    before, after, board = played.before, played.after, played.after.board

    def about(name: str, whose: str) -> Message:
        return Message(f"story.{name}", who=who(after, board.seat(whose)))

    match played.event:
        case events.Begun(rules, seats):
            begins = Message("story.begun", colours=[colour(board, seat) for seat in seats])
            return [begins, *(Message("story.rule", rule=name) for name in rule_names(rules))]
        case Popped() as roll:
            return _pop(roll, before, after)
        case events.Moved() | events.Entered():
            return _move(played)
        case events.TakenBack(_, str(whose)):
            return [about("entry_taken_back", whose)]
        case events.TakenBack():
            return [Message("story.taken_back", who=who(after, after.position.turn))]
        case events.Passed(whose):
            return [about("passed", whose)]
        case events.Hinted(whose):
            return [about("hinted", whose)]
        case events.DroppedOut(whose):
            return [about("dropped_out", whose), *_placed(before, after)]
        case events.Joined(whose):
            return [about("joined", whose)]
        case events.PegLost(whose):
            return [about("peg_lost", whose), *_placed(before, after)]
        case events.PegMissing(whose):
            missing = Message("story.peg_missing", colour=colour(board, board.seat(whose)))
            return [missing, Message("status.find_the_peg")]
        case events.Ended() | events.Left() | events.Resumed() | events.Gap():
            return [Message(f"story.{played.event.kind}")]
    return []


def _placed(before: Game, after: Game) -> list[Message]:
    earlier, places = before.position.places, after.position.places
    if places == earlier:
        return []
    if not earlier:
        return [who_wins(after)]
    return [
        Message("story.second" if len(earlier) == 1 else "story.third", who=who(after, places[-1]))
    ]


def upshot(game: Game, asked: Regrouped) -> list[Message]:
    """A warning, if this would end the game or give a place. RulesError says why it cannot be."""
    event = game.event_when_asked(asked)
    if isinstance(event, events.Left | events.Ended):
        return [Message(f"upshot.{event.kind}")]
    after = game.after(event)
    if placed := _placed(game, after):
        return [Message("upshot.over" if after.over else "upshot.placed"), *placed]
    return []


def _pop(roll: Popped, before: Game, after: Game) -> list[Message]:
    pop = {"who": who(before, before.position.turn), "roll": rolled(roll)}
    if after.phase == Phase.FREE_ENTRY:
        return [Message("story.pop_frees_entries", **pop)]
    if after.stuck:
        return [Message("story.pop_has_no_move", **pop, why=why_no_move(after))]
    line = [Message("story.pop", **pop)]
    if before.contenders and not after.contenders:
        line.append(Message("story.goes_first", who=who(after, after.position.turn)))
    elif before.contenders and not after.scores:
        line.append(Message("story.tie", who=[who(after, player) for player in after.contenders]))
    return line


def kind_of(board: Board, move: Move) -> str:
    if move.from_hole == HOME:
        return "comes_out"
    if move.from_hole < board.track <= move.to_hole:
        return "into_finish"
    return "along" if move.via is None else "warps"


def _move(played: Played) -> list[Message]:
    before, after, move = played.before, played.after, played.move
    assert move is not None
    mover, owner = who(before, before.mover(move)), who(before, move.seat)
    name = kind_of(before.board, move)
    whose, way = "own" if mover == owner else "partners", from_to(move.source, move.target)
    line = [Message(f"story.{whose}.{name}", who=mover, owner=owner, where=way)]
    if move.victims:
        line.append(Message(f"story.{before.book.rules.taking}", victims=victims(before, move)))
    if placed := _placed(before, after):
        return line + placed
    for seat in sorted(set(before.racing) - set(after.racing)):
        line.append(Message("story.is_out", who=who(after, seat)))
    if before.to_move and after.position.again == "xx" and move.to_hole in after.board.xx:
        line.append(Message("again.xx"))
    return line
