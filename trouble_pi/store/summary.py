"""What each game came to, and how each player has fared against what chance expects."""

from collections.abc import Iterable

from msgspec import Struct, field

from ..boards import Board
from ..game.events import PERSON, Gap, Hinted, Popped, TakenBack
from ..game.game import Game
from ..game.news import replayed
from ..words import Message
from .records import Record


class Player(Struct):
    colour: str
    name: str = ""
    kind: str = PERSON
    place: int | None = None
    bumps: int = 0
    rolls: list[int] = field(default_factory=lambda: [0] * 6)
    """How often each face came up, loaded rolls left out."""


class Summary(Struct):
    number: int
    started_at: str
    commitment: str
    rules: str = ""
    over: bool = False
    pops: int = 0
    players: list[Player] = []
    loaded: bool = False
    """Whether the simulator loaded a roll or set the position."""
    gaps: int = 0
    hints: int = 0
    board: str = Board().title
    problem: str | None = None
    """Why it cannot be replayed. Then nothing is known of it but its first three fields."""
    earlier: list[Player] = []
    """Those who gave up a seat to someone else, with their own bumps and rolls."""
    resumable: bool = True
    """Whether it is unfinished, and its secret is known."""
    continues: str | None = None
    """The game that it goes on from, which keeps its own rolls and bumps."""
    won_before: bool = False
    """Whether that game has the win, too."""

    def __post_init__(self) -> None:
        self.resumable &= not (self.over or self.problem)


class _Sitters:
    """Who has sat in each seat. A name given late, or still being typed, is nobody new."""

    def __init__(self) -> None:
        self.now: dict[int, Player] = {}
        self.earlier: list[Player] = []

    def at(self, game: Game, seat: int) -> Player:
        name, kind = game.names[seat], game.players[seat]
        player = self.now.setdefault(seat, Player(game.board.colours[seat]))
        short, long = sorted((player.name.casefold(), name.casefold()), key=len)
        same = kind == player.kind and (not player.name or (short and long.startswith(short)))
        if not same and (player.bumps or any(player.rolls)):
            self.earlier.append(player)
            player = self.now[seat] = Player(player.colour)
        player.name, player.kind = name, kind
        return player


def summarise(record: Record) -> Summary:
    started, won_before = record.start, False
    sitters, loaded, bumps = _Sitters(), started.set_up, list[tuple[int, Player, int]]()
    players = set[int]()
    for n, played in enumerate(replayed(record.events)):
        event, before, game = played.event, played.before, played.after
        players.update(game.book.players)
        own = n >= started.inherited
        won_before |= not own and bool(game.places)
        if isinstance(event, Popped):
            loaded |= event.loaded
            for die in event.dice:
                sitters.at(game, before.position.turn).rolls[die - 1] += own and not event.loaded
        elif move := played.move:
            bumper = sitters.at(game, before.mover(move))
            count = len(move.bumps) if own else 0
            bumper.bumps += count
            bumps.append((move.seat, bumper, count))
        elif isinstance(event, TakenBack):
            _, bumper, count = bumps.pop(played.withdraws(seat for seat, _, _ in bumps))
            bumper.bumps -= count
    for seat in players:
        sitters.at(game, seat).place = game.book.place(game.position, seat)
    return Summary(
        record.number,
        record.started_at,
        game.commitment,
        game.rules,
        game.over,
        game.pops,
        [sitters.now[seat] for seat in sorted(players)],
        loaded,
        sum(isinstance(event, Gap) for event in record.events),
        sum(isinstance(event, Hinted) for event in record.events),
        game.board.title,
        earlier=sitters.earlier,
        resumable=bool(record.secret),
        continues=started.continues,
        won_before=won_before,
    )


class Standing(Struct):
    name: Message | str
    kind: str
    named: bool
    """Whether the player gave a name, or is known by colour or kind."""
    games: int = 0
    wins: int = 0
    expected_wins: float = 0
    bumps: int = 0
    expected_bumps: float = 0
    rolls: list[int] = field(default_factory=lambda: [0] * 6)
    expected_rolls: float = 0
    """Of each face."""


class Standings(Struct):
    players: list[Standing]
    left_out: int
    """How many games were set up or loaded at the bench, and so owe nothing to chance."""


def _known_as(player: Player) -> Message | str:
    if player.kind == PERSON:
        return player.name or Message(f"player.{player.colour}")
    if player.name:
        return Message("computer.named", player=player.name)
    return Message("computer.unnamed", kind=player.kind)


def standings(summaries: Iterable[Summary]) -> Standings:
    """Totals for each player, known by name or else by colour, those with most games first.

    Chance expects an equal share of each game's win and bumps, and a sixth of the rolls a face. A
    game is its last sitters', and counts once for a player however many seats they had.
    """
    totals: dict[str, Standing] = {}
    left_out = 0

    def row_of(player: Player) -> Standing:
        name = _known_as(player)
        return totals.setdefault(
            str(name).casefold(), Standing(name, player.kind, bool(player.name))
        )

    for summary in summaries:
        if summary.loaded:
            left_out += 1
            continue
        seats, everyone = summary.players, [*summary.players, *summary.earlier]
        winners = 0 if summary.won_before else sum(player.place == 1 for player in seats)
        for row in {id(row): row for row in map(row_of, seats)}.values() if winners else ():
            own = [player for player in seats if row_of(player) is row]
            row.games += 1
            row.wins += any(player.place == 1 for player in own)
            row.expected_wins += min(winners * len(own) / len(seats), 1)
        bumps = sum(player.bumps for player in everyone)
        for player in everyone:
            rolls = sum(sum(one.rolls) for one in everyone if one.colour == player.colour)
            share = sum(player.rolls) / rolls if rolls else float(any(player is p for p in seats))
            row = row_of(player)
            row.bumps += player.bumps
            row.expected_bumps += bumps * share / len(seats)
            row.rolls = [a + b for a, b in zip(row.rolls, player.rolls, strict=True)]
            row.expected_rolls = sum(row.rolls) / 6
    return Standings(sorted(totals.values(), key=lambda row: (-row.games, str(row.name))), left_out)
