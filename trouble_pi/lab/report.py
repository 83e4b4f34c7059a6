"""What `odds` prints and draws: a match's figures, and ours beside the published ones."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from html import escape
from itertools import accumulate, count
from math import ceil
from statistics import mean
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Column, Table

from ..players.tips import FACES, NO_MOVE
from ..rules import Position, Rulebook, Rules
from .match import Estimate, Match, MatchResult, Tally

_FOUR_TIPS = ("tips",) * 4
PUBLISHED_MATCHES = (
    Match(Rules(), _FOUR_TIPS),
    Match(Rules(), ("tips", "tips")),
    Match(Rules(), ("tips", "random", "random", "random")),
    Match(Rules(), _FOUR_TIPS, bumps=False),
    Match(Rules.parse("classic finish=easy"), _FOUR_TIPS),
)
_CHASER = 14
"""Red's hole for the odds of a hit: far from its START, with twelve holes of track ahead."""
_MARGINS = "Brackets hold 95% confidence intervals."
_WAIT = "The longest wait is the most turns running that anyone had without a move."
_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT = 760, 64, 736, 280
# Blue and orange, and a dash, stay apart for colour-blind readers and in grey print.
_STYLES = (
    'stroke="#0b62a4" fill="#0b62a4"',
    'stroke="#d95f02" fill="#d95f02" stroke-dasharray="6 3"',
)


# A match's figures


def print_results(title: str, results: Sequence[MatchResult]) -> None:
    """One result, or two and the change from the first to the second."""
    compared = len(results) == 2
    tallies = [result.tally for result in results]
    headings = [str(result.match) for result in results]
    table = _table(*headings, "Change") if compared else _table(*headings)

    def add(name: str, figures: list[Estimate], is_share: bool = False, digits: int = 1) -> None:
        cells = [_estimate(figure, is_share, digits=digits) for figure in figures]
        if compared:
            cells.append(_estimate(figures[1].less(figures[0]), is_share, "+", digits))
        table.add_row(name, *cells)

    add("Turns each", [tally.turns_each for tally in tallies])
    add("Pops a game", [tally.pops_a_game for tally in tallies], digits=0)
    add("Longest wait", [tally.longest_wait for tally in tallies])
    add("Bumps a game", [tally.bumps for tally in tallies])
    add("First wins", [tally.first_wins for tally in tallies], True)
    for n, kind in enumerate(results[0].match.kinds):
        plays = results[0].match.played_as[n]
        who = kind if plays == kind else f"{kind} (as {plays})"
        add(f"{n + 1}: {who} wins", [tally.wins[n] for tally in tallies], True)
    speed = sum(tally.pops for tally in tallies) / sum(result.seconds for result in results)
    _print(title, table, _WAIT, f"{_MARGINS} {speed:,.0f} pops a second.")


def results_json(results: Sequence[MatchResult], seed: int) -> dict[str, object]:
    """The first result, with a second under `compare`."""
    (match, tally, seconds), *others = results
    figures = {
        "turns_each": tally.turns_each,
        "bumps": tally.bumps,
        "first_wins": tally.first_wins,
        "pops": tally.pops_a_game,
        "longest_wait": tally.longest_wait,
    }
    return {
        "rules": str(match.rules),
        "board": match.rules.board.title,
        "no_bumps": not match.bumps,
        "players": match.kinds,
        "played_as": match.played_as,
        "failures": {
            name: {"count": count, "first": tally.first_failures[name]}
            for name, count in tally.failures.items()
        },
        "games": tally.games,
        "seed": seed,
        **{name: figure.value for name, figure in figures.items()},
        "wins": [share.value for share in tally.wins],
        "intervals": {
            **{name: (figure.low, figure.high) for name, figure in figures.items()},
            "wins": [(share.low, share.high) for share in tally.wins],
        },
        "lengths": lengths(tally),
        "pops_per_second": round(tally.pops / seconds),
        **({"compare": results_json(others, seed)} if others else {}),
    }


def lengths(tally: Tally) -> dict[int, float]:
    """The share of games that took each number of turns each, rounded up to whole rounds."""
    games: Counter[int] = Counter()
    for turns, played in tally.turns.items():
        games[ceil(turns / tally.players)] += played
    return {length: games[length] / tally.games for length in sorted(games)}


def _estimate(figure: Estimate, is_share: bool, sign: str = "", digits: int = 1) -> str:
    value, low, high = (number * (100 if is_share else 1) for number in figure)
    unit = "%" if is_share else ""
    return f"{value:{sign}z.{digits}f}{unit} ({low:z.{digits}f} to {high:z.{digits}f})"


def _table(*headings: str) -> Table:
    columns = (Column(heading, justify="right", overflow="fold") for heading in headings)
    return Table(Column(no_wrap=True), *columns, box=box.SIMPLE_HEAD, padding=0)


def _print(*parts: str | Table) -> None:
    console = Console(markup=False, highlight=False)
    for part in parts:
        console.print(part)


# The published odds


class Comparison(NamedTuple):
    question: str
    published: str
    ours: Estimate | Fraction
    is_share: bool = False


def published_rows(results: Sequence[MatchResult]) -> list[Comparison]:
    """From the results of PUBLISHED_MATCHES."""
    four, two, against_random, unbumped, easy = (result.tally for result in results)
    return [
        *exact_rows(),
        Comparison("Four players: turns each", "about 54", four.turns_each),
        Comparison("Four players: bumps", "about 16", four.bumps),
        Comparison("Two players: turns each", "about 45", two.turns_each),
        Comparison("The first of four players wins", "26%", four.first_wins, True),
        Comparison("The tips against three random players", "38%", against_random.wins[0], True),
        Comparison(
            "Turns saved with no bumps", "about 20", four.turns_each.less(unbumped.turns_each)
        ),
        Comparison("Turns saved by finish=easy", "about 3", four.turns_each.less(easy.turns_each)),
    ]


def exact_rows() -> list[Comparison]:
    book = Rulebook(Rules(), (0, 1))
    out = Fraction(
        sum(bool(book.moves(book.popped(book.start(0), (face,)))) for face in FACES), len(FACES)
    )
    found = [
        Comparison("No peg out after 3 turns", "58%", (1 - out) ** 3, True),
        Comparison("No peg out after 6 turns", "33%", (1 - out) ** 6, True),
        Comparison("Turns to the first peg out", "6", 1 / out),
    ]
    finished = [book.rules.board.finish(0, depth) for depth in (2, 3, 4)]
    for nearest, published in ((1, "1 in 6"), (7, "1 in 36")):
        for case, others in (("last peg", finished), ("three in HOME", [])):
            question = f"Hit from {nearest}-{nearest + 5} behind, {case}"
            chances = (
                _hit(book, book.start(0, {0: [_CHASER, *others], 1: [_CHASER + gap]}))
                for gap in range(nearest, nearest + 6)
            )
            found.append(Comparison(question, published, mean(chances), True))
    return found


def _hit(book: Rulebook, start: Position) -> Fraction:
    """The chance of a bump before the turn ends, for a player who wants nothing else."""

    @cache
    def chance(position: Position) -> Fraction:
        if position.turn != start.turn:
            return Fraction(0)
        outcomes = []
        for face in FACES:
            popped = book.popped(position, (face,))
            moves = book.moves(popped)
            if any(move.bumps for move in moves):
                outcomes.append(Fraction(1))
                continue
            afters = [book.play(popped, move) for move in moves or NO_MOVE]
            # A 6 that cannot be played only leads to the same pop again, so it is left out.
            if afters != [position]:
                outcomes.append(max(map(chance, afters)))
        return mean(outcomes)

    return chance(start)


def print_published(title: str, rows: Sequence[Comparison]) -> None:
    table = _table("Published", "Ours")
    for question, published, ours, is_share in rows:
        if isinstance(ours, Estimate):
            cell = _estimate(ours, is_share)
        else:
            cell = f"{float(ours):.1%}, calculated" if is_share else f"{ours}, calculated"
        table.add_row(question, published, cell)
    _print(title, table, _MARGINS)


def published_json(rows: Sequence[Comparison], games: int, seed: int) -> dict[str, object]:
    return {
        "games": games,
        "seed": seed,
        "rows": [
            {"question": question, "published": published, **_ours(ours)}
            for question, published, ours, _ in rows
        ],
    }


def _ours(figure: Estimate | Fraction) -> dict[str, object]:
    if isinstance(figure, Estimate):
        return {"ours": figure.value, "interval": (figure.low, figure.high)}
    return {"ours": float(figure), "exact": str(figure)}


# The plot, which takes no library to write as SVG


def svg(title: str, series: Sequence[MatchResult]) -> str:
    """One or two results' game lengths, on the same axes."""
    shares = [lengths(tally) for _, tally, _ in series]
    x_ticks = _ticks(max(map(_nearly_longest, shares)), 12)
    y_ticks = _ticks(100 * max(max(each.values()) for each in shares), 6)
    bottom = 56 + 22 * len(series) + _PLOT_HEIGHT

    def x(turns: float) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * min(1, turns / x_ticks[-1]):.1f}"

    def y(percent: float) -> str:
        return f"{bottom - _PLOT_HEIGHT * percent / y_ticks[-1]:.1f}"

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{bottom + 56}" '
        f'viewBox="0 0 {_WIDTH} {bottom + 56}" font-family="sans-serif" font-size="13" role="img">',
        f"<title>{escape(title)}</title>",
        '<rect width="100%" height="100%" fill="white"/>',
        _text(_LEFT, 26, title, 'font-size="15" font-weight="bold"'),
        _text((_LEFT + _RIGHT) // 2, bottom + 44, "Turns each", 'text-anchor="middle"'),
        _text(
            _PLOT_HEIGHT // 2 - bottom,
            20,
            "Share of games",
            'text-anchor="middle" transform="rotate(-90)"',
        ),
    ]
    for tick in y_ticks:
        parts.append(f'<path d="M{_LEFT} {y(tick)}H{_RIGHT}" stroke="#ddd"/>')
        parts.append(_text(_LEFT - 8, y(tick), f"{tick}%", 'text-anchor="end" dy="4"'))
    for tick in x_ticks:
        parts.append(f'<path d="M{x(tick)} {bottom}v5" stroke="#666"/>')
        parts.append(_text(x(tick), bottom + 20, str(tick), 'text-anchor="middle"'))
    for n, ((match, tally, _), share) in enumerate(zip(series, shares, strict=True)):
        style = f'{_STYLES[n]} stroke-width="2" fill-opacity="0.15"'
        steps = "".join(
            f"V{y(100 * share.get(turns, 0))}H{x(turns + 0.5)}" for turns in range(x_ticks[-1] + 1)
        )
        parts.append(f'<path d="M{_LEFT} {bottom}{steps}V{bottom}" {style}/>')
        parts.append(f'<path d="M{_LEFT} {46 + 22 * n}h24" {style}/>')
        label = f"{match}: {tally.turns_each.value:.1f} on average"
        parts.append(
            _text(_LEFT + 32, 50 + 22 * n, label, f'font-size="{min(13, 1150 // len(label))}"')
        )
    return "\n".join([*parts, "</svg>", ""])


def _text(x: object, y: object, words: str, style: str) -> str:
    return f'<text x="{x}" y="{y}" {style}>{escape(words)}</text>'


def _nearly_longest(shares: dict[int, float]) -> int:
    """Leaves out the longest game in a thousand, which would squash the rest to one side."""
    so_far = zip(shares, accumulate(shares.values()), strict=True)
    return next(length for length, share in so_far if share >= 0.999)


def _ticks(highest: float, most: int) -> range:
    """Round numbers from 0 to just past the highest value."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if highest / step < most)
    return range(0, (int(highest // step) + 1) * step + 1, step)
