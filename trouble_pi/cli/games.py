"""`trouble-pi games`"""

import argparse
import json
from datetime import datetime
from itertools import islice
from typing import Any

import msgspec

from ..common.errors import Problem
from ..game.events import PERSON
from ..store import database, records
from ..store.summary import Player, Summary
from . import flags


def arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_data_dir(parser)
    parser.add_argument("--export", type=int, metavar="N", help="print game N as JSON")
    parser.add_argument(
        "--limit", type=int, default=50, metavar="N", help="list the newest N (default 50; 0: all)"
    )
    parser.add_argument("--json", action="store_true", help="list as JSON")


def run(args: argparse.Namespace) -> int:
    if not 0 <= args.limit < 2**31:
        raise Problem("--limit must be a number of games, or 0 for all of them.")
    folder = args.data_dir or database.default_dir()
    with database.reading(folder) as archive:
        if args.export is not None:
            record = archive.record(args.export)
            if record is None:
                raise Problem(f"there is no game {args.export}; `trouble-pi games` lists them.")
            print(_one_event_a_line(records.export(record)))
            return 0
        summaries = list(islice(archive.summaries(), args.limit or None))
    if args.json:
        print(json.dumps(msgspec.to_builtins(summaries), indent=2))
    elif summaries:
        _print_table(summaries)
    else:
        print(f"No games are stored in {folder} yet.")
    return 0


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
