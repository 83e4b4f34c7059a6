"""Game lengths as an SVG picture, which takes no plotting library to write."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import accumulate, count
from math import ceil

from .match import Result, Tally

_WIDTH, _LEFT, _RIGHT, _PLOT_HEIGHT = 760, 64, 736, 280
# Blue and orange, and a dash, stay apart for colour-blind readers and in grey print.
_STYLES = (
    'stroke="#0b62a4" fill="#0b62a4"',
    'stroke="#d95f02" fill="#d95f02" stroke-dasharray="6 3"',
)


def lengths(tally: Tally) -> dict[int, float]:
    """The share of games that took each number of turns each, rounded up to whole rounds."""
    games: Counter[int] = Counter()
    for turns, played in tally.turns.items():
        games[ceil(turns / tally.players)] += played
    return {length: games[length] / tally.games for length in sorted(games)}


def svg(title: str, series: Sequence[Result]) -> str:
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
