"""`trouble-pi games`"""

import argparse
import codecs
import csv
import json
import sys
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec

from ..common.errors import Problem
from ..game.events import PERSON
from ..store import database, records, spreadsheet
from ..store.archive import Archive, Unreadable
from ..store.records import Record
from ..store.schema import Damaged
from ..store.summary import Player, Summary
from . import flags


def _which(word: str) -> int | str:
    try:
        return "all" if word.lower() == "all" else int(word)
    except ValueError:
        raise argparse.ArgumentTypeError("give a game's number, or all") from None


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_data_dir(parser)
    parser.add_argument(
        "--export", type=_which, metavar="N|all", help="print game N as JSON, or all as JSON Lines"
    )
    parser.add_argument(
        "--csv", action="store_true", help="export pops and moves for a spreadsheet"
    )
    parser.add_argument(
        "--limit", type=int, default=50, metavar="N", help="list the newest N (default 50; 0: all)"
    )
    parser.add_argument("--json", action="store_true", help="list as JSON")


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.limit < 2**31:
        raise Problem("--limit must be a number of games, or 0 for all of them.")
    folder = args.data_dir or database.default_dir()
    with database.reading(folder) as archive:
        if args.export is not None or args.csv:
            return _export(archive, "all" if args.export is None else args.export, args.csv)
        summaries = list(islice(archive.summaries(), args.limit or None))
    if args.json:
        print(json.dumps(msgspec.to_builtins(summaries), indent=2))
    elif summaries:
        _print_table(summaries)
    else:
        print(f"No games are stored in {folder} yet.")
    return 0


def _export(archive: Archive, which: int | str, as_csv: bool) -> int:
    left_out: list[int] = []

    def every_game() -> Iterator[Record]:
        for number in archive.numbers().values():
            try:
                yield from filter(None, [archive.record(number)])
            except (Unreadable, Damaged) as error:
                left_out.append(number)
                print(f"trouble-pi: game {number} is left out: {error}", file=sys.stderr)

    one = archive.record(which) if isinstance(which, int) else None
    if one is None and which != "all":
        raise Problem(f"there is no game {which}; `trouble-pi games` lists them.")
    if as_csv:
        _print_csv([one] if one else every_game())
    elif one:
        print(_one_event_a_line(records.export(one)))
    else:
        for record in every_game():
            print(json.dumps(records.export(record)))
    return 1 if left_out else 0


def _print_csv(games: Iterable[Record]) -> None:
    # Without the byte-order mark, Excel would garble a name such as Zoë.
    writer = csv.DictWriter(codecs.getwriter("utf-8-sig")(sys.stdout.buffer), spreadsheet.COLUMNS)
    writer.writeheader()
    for record in games:
        writer.writerows(spreadsheet.rows(record))


def _one_event_a_line(game: dict[str, Any]) -> str:
    head = "".join(f'  "{key}": {json.dumps(game[key])},\n' for key in game if key != "events")
    events = ",\n".join(f"    {json.dumps(event)}" for event in game["events"])
    return f'{{\n{head}  "events": [\n{events}\n  ]\n}}'


def _who(player: Player) -> str:
    name = player.name if player.kind == PERSON else f"computer, {player.kind}"
    return f"{player.colour} ({name})" if name else player.colour


def _result(summary: Summary) -> str:
    if summary.problem:
        return f"cannot be replayed: {summary.problem}"
    notes = [f"{player.colour} won" for player in summary.players if player.place == 1]
    if not summary.over:
        notes.append("unfinished")
    if summary.loaded:
        notes.append("loaded")
    if summary.gaps:
        notes.append("gap in saving")
    return ", ".join(notes)


def _print_table(summaries: list[Summary]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table("Game", "Started", "Board", "Rules", "Players", "Pops", "Result", box=None)
    for summary in summaries:
        table.add_row(
            str(summary.number),
            f"{datetime.fromisoformat(summary.started_at).astimezone():%Y-%m-%d %H:%M}",
            summary.board,
            summary.rules,
            ", ".join(map(_who, summary.players)),
            str(summary.pops),
            _result(summary),
        )
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 400
    console.print(table)
