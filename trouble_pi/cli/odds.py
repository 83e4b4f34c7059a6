"""`trouble-pi odds`: what a rule does, from many computer games."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from .. import config
from ..common.errors import Problem, RulesError
from ..extend.names import EXAMPLE, is_own_player
from ..lab import report
from ..lab.match import MOST_JOBS, Match, MatchResult, cores, own_players, run_match
from ..lab.progress import games_bar
from ..players import KINDS, stand_in_note
from ..rules import Rules
from . import flags

GAMES, PUBLISHED_GAMES, MOST_GAMES = 10_000, 40_000, 10_000_000


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--rules",
        nargs="+",
        help='an edition and its switches, as "classic finish=easy" (default: as configured)',
    )
    flags.add_config_and_board(parser)
    add(
        "--compare",
        nargs="+",
        metavar="RULES",
        help="a second set of rules to show beside the first",
    )
    add(
        "--players",
        metavar="LIST",
        help=f"two to four of {', '.join(KINDS)}, or your own as {EXAMPLE}, with commas between "
        "(default: all tips)",
    )
    add(
        "--games",
        type=int,
        metavar="N",
        help=f"games for each set of rules (default: {GAMES}; {PUBLISHED_GAMES} with --published)",
    )
    add("--seed", type=int, default=1, metavar="N", help="chooses the dice (default: 1)")
    add("--jobs", type=int, default=cores(), metavar="N", help="cores to use (default: all)")
    add("--json", action="store_true", help="print JSON in place of a table")
    add("--plot", type=Path, metavar="FILE.svg", help="draw the games' lengths")
    add("--published", action="store_true", help="print the published odds beside ours")
    add("--no-bumps", action="store_true", help="let rival pegs share a hole, for analysis")


def run(args: argparse.Namespace) -> int:
    if args.games is None:
        args.games = PUBLISHED_GAMES if args.published else GAMES
    for flag, most in (("games", MOST_GAMES), ("jobs", MOST_JOBS)):
        if not 1 <= getattr(args, flag) <= most:
            raise Problem(f"--{flag} must be from 1 to {most:,}")
    if args.published:
        _run_published(args)
    else:
        _run_matches(args)
    return 0


def _run_matches(args: argparse.Namespace) -> None:
    matches = _matches(args)
    if args.plot:
        _check_plot(args.plot)
    board, kinds = matches[0].rules.board, matches[0].kinds
    for kind in dict.fromkeys(kinds):
        if kind in KINDS and (note := stand_in_note(kind, board)):
            print(note, file=sys.stderr)
    with own_players(kinds):
        results = _play(matches, args)
    for _, tally, _ in results:
        for name, count in tally.failures.items():
            print(
                f"{name} failed {_counted(count, 'time')}, and tips moved for it. "
                f"The first time: {tally.first_failures[name]}.",
                file=sys.stderr,
            )
    where = f" on the {board.title} board" if board != Rules().board else ""
    title = f"{_counted(args.games, 'game')} of {', '.join(kinds)}{where}; seed {args.seed}"
    if args.json:
        print(json.dumps(report.results_json(results, args.seed)))
    else:
        report.print_results(title, results)
    if args.plot:
        try:
            args.plot.write_text(report.svg(title, results), encoding="utf-8")
        except OSError as error:
            raise Problem(f"cannot write {args.plot}: {error.strerror}; plot elsewhere") from None


def _run_published(args: argparse.Namespace) -> None:
    for flag in ("rules", "compare", "players", "plot", "no_bumps", "board", "config"):
        if getattr(args, flag) not in (None, False):
            name = flag.replace("_", "-")
            raise Problem(f"--published has its own board, rules and players; leave out --{name}")
    rows = report.published_rows(_play(report.PUBLISHED_MATCHES, args))
    if args.json:
        print(json.dumps(report.published_json(rows, args.games, args.seed)))
    else:
        report.print_published(
            f"Classic rules; {_counted(args.games, 'game')} a row; seed {args.seed}", rows
        )


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def _matches(args: argparse.Namespace) -> list[Match]:
    configured = config.load(args.config, args.board).settings.rules
    typed = [args.rules or [str(configured)], args.compare]
    try:
        rule_sets = [Rules.parse(" ".join(words), configured.board) for words in typed if words]
        paired = any(rules.two_colours for rules in rule_sets)
        all_tips = ["tips"] * (2 if paired else len(configured.board.seats))
        kinds = all_tips if args.players is None else _listed(args.players)
        return [Match(rules, tuple(kinds), not args.no_bumps) for rules in rule_sets]
    except RulesError as error:
        raise Problem(str(error)) from None


def _listed(players: str) -> list[str]:
    """Spaces part them too, unless they are in the path of a file that is there."""
    kinds = []
    for part in map(str.strip, players.split(",")):
        whole = is_own_player(part) and os.path.isfile(part.rpartition(":")[0])  # noqa: PTH113 (never raises)
        kinds += [part] if whole else [w if ":" in w else w.lower() for w in part.split()]
    return kinds


def _check_plot(path: Path) -> None:
    """Refuse now what would otherwise fail after all the games."""
    if path.suffix.lower() != ".svg":
        raise Problem(f"--plot draws an SVG picture, so name it as lengths.svg, not {path}")
    if not os.access(path.parent, os.W_OK):
        raise Problem(f"--plot needs a folder that exists and can be written to, not {path.parent}")


def _play(matches: Sequence[Match], args: argparse.Namespace) -> list[MatchResult]:
    with games_bar("Playing", args.games * len(matches)) as advance:
        return [run_match(match, args.games, args.seed, args.jobs, advance) for match in matches]
