"""Measures what `trouble-pi odds` cannot about the computer players.

python -m tests.players.measure speed
python -m tests.players.measure mixes --games 1000
python -m tests.players.measure chances --rules hasbro --players expert,tips --games 10000
python -m tests.players.measure shortfall --file perfect-play.csv
"""

import argparse
import csv
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, stdev

from tests.players.positions import books, pops, position, states
from trouble_pi.boards import Board
from trouble_pi.lab.match import Estimate, Match, book_of
from trouble_pi.players import KINDS, chances, choose
from trouble_pi.players.reasons import reason
from trouble_pi.rules import Rulebook, Rules
from trouble_pi.rules.switches import EDITIONS

ENOUGH_GAMES = 2000
"""With fewer games in a tenth, luck alone would move its result by more than about two points."""


@dataclass
class Tenth:
    games: int = 0
    cases: int = 0
    said: float = 0
    won: int = 0


def calibration(book, kinds, games):
    """Every player's chance at every fifth pop, sorted into tenths, with what came of it."""
    tenths = [Tenth() for _ in range(10)]
    for seed in range(games):
        *game, end = states(book, kinds, seed)
        seen = set()
        for state in game[seed % 5 :: 5]:
            for player, chance in chances(book, state).items():
                n = min(9, int(chance * 10))
                tenths[n].cases += 1
                tenths[n].said += chance
                tenths[n].won += book.place(end, player) == 1
                seen.add(n)
        for n in seen:
            tenths[n].games += 1
    return tenths


def print_calibration(book, kinds, games):
    worst = 0
    for n, tenth in enumerate(calibration(book, kinds, games)):
        if tenth.cases:
            said, won = 100 * tenth.said / tenth.cases, 100 * tenth.won / tenth.cases
            print(f"{10 * n:2}%+  {tenth.games:6} games  said {said:4.1f}%  won {won:4.1f}%")
            worst = max(worst, abs(said - won) * (tenth.games >= ENOUGH_GAMES))
    print(f"widest gap in a tenth with {ENOUGH_GAMES} games: {worst:.1f} points")


def print_mixes(games):
    """One expert among tips, under random switches and on a board printed differently."""
    odd_board = Board(xx=(1, 5, 12, 23), warps=((2, 16), (9, 25)))
    odd_printings = [
        Rulebook(Rules.of(name, board=odd_board), (0, 1, 2, 3)) for name in ("hasbro", "warp")
    ]
    for book in books(24)[len(EDITIONS) :] + odd_printings:
        kinds = ("expert", "tips", "tips", "tips")
        expert, count = book.players[0], len(set(map(book.rules.side, book.players)))
        won = sum(book.place(states(book, kinds, seed)[-1], expert) == 1 for seed in range(games))
        lead, low, high = (100 * (n - 1 / count) for n in Estimate.of_share(won, games))
        print(f"{lead:+5.1f} points ({low:+5.1f} to {high:+5.1f}), {count} sides, {book.rules}")


def shortfalls(kind, lines):
    """For each game in a table of red's choices against yellow, the chance that it gives away.

    Games are numbered from 0, and one that has no rows gave red no choice.
    """
    given_away = Counter()
    for seed, row in enumerate(csv.DictReader(lines)):
        book, state = position(red=row["red"], yellow=row["yellow"])
        worth = dict(move.split("=") for move in row["moves"].split())
        move = choose(kind, book, book.popped(state, (int(row["die"]),)), seed)
        taken = worth[move.source]
        given_away[int(row["game"])] += max(map(float, worth.values())) - float(taken)
    return [given_away[game] for game in range(max(given_away) + 1)]


def print_shortfall(path):
    for kind in KINDS:
        games = [100 * lost for lost in shortfalls(kind, path.read_text().splitlines())]
        margin = 1.96 * stdev(games) / len(games) ** 0.5
        print(f"{kind} gives away {mean(games):.2f} ± {margin:.2f} points in {len(games)} games")


def print_speed(book):
    questions = [pop for seed in range(50) for pop in pops(book, seed)]
    for name, ask in {
        "expert's choice": lambda pop: choose("expert", book, pop, 0),
        "chances": lambda pop: chances(book, pop.passed_to(pop.turn)),
        "reason": lambda pop: reason(book, pop, book.moves(pop)[0]),
    }.items():
        times = []
        for pop in questions:
            began = time.thread_time()
            ask(pop)
            times.append(1000 * (time.thread_time() - began))
        first, *later = times
        usual, most = mean(later), max(later)
        print(f"{name}: first {first:.2f} ms, then {usual:.3f} ms, at most {most:.2f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["speed", "chances", "mixes", "shortfall"])
    parser.add_argument("--rules", default="classic")
    parser.add_argument("--players", default="expert,expert,expert,expert")
    parser.add_argument("--games", type=int, default=10_000)
    parser.add_argument("--file", type=Path, help="for shortfall: choices, with each move's worth")
    args = parser.parse_args()
    if args.figure == "shortfall" and not (args.file and args.file.is_file()):
        parser.error("shortfall needs --file, with a table of the form in docs/players.md")
    match = Match(Rules.parse(args.rules), tuple(args.players.split(",")))
    if args.figure == "speed":
        print_speed(book_of(match))
    elif args.figure == "shortfall":
        print_shortfall(args.file)
    elif args.figure == "mixes":
        print_mixes(args.games)
    else:
        print_calibration(book_of(match), match.kinds, args.games)
