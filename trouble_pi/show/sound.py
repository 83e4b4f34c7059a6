"""A short tune for each thing that happens, for a passive buzzer."""

from collections.abc import Iterable
from math import inf

from ..game.events import (
    Begun,
    DroppedOut,
    Ended,
    Entered,
    Hinted,
    Joined,
    Left,
    Moved,
    PegLost,
    PegMissing,
    Popped,
    Resumed,
    TakenBack,
)
from ..game.news import Played
from ..view import DomeJudged, News, ReedJudged, Signal

Tune = tuple[tuple[int, int], ...]
"""Notes as hertz and milliseconds; 0 Hz is a rest."""

_C, _D, _E, _F, _G, _A, _B, _C2, _E2, _G2 = 523, 587, 659, 698, 784, 880, 988, 1047, 1319, 1568
_CLICK_MS = 35
"""Tones reach the buzzer once a frame, so a click lasts two."""
_PIP_MS = 100
_PAUSE = (0, 200)

TUNES: dict[str, Tune] = {
    "start": ((_C, 90), (_E, 90), (_G, 90), (_C2, 220)),
    "no-move": ((_E // 2, 120), (_C // 2, 180)),
    "move": ((_G, 50), (_C2, 80)),
    "warp": tuple((500 + 200 * step, 35) for step in range(9)),
    "finish": ((_E, 70), (_G, 70), (_C2, 70), (_E2, 180)),
    "bump": ((140, 90), (0, 50), *((1500 - 100 * step, 55) for step in range(12)), (180, 160)),
    "win": (
        *((_G, 130), (_C2, 130), (_E2, 130), (_G2, 280), (_E2, 130), (_G2, 400), (0, 120)),
        *((_F, 130), (_A, 130), (_C2, 130), (_G, 130), (_B, 130), (_D * 2, 130), (_C2, 600)),
    ),
    "withdrawn": ((_C2, 90), (_G, 90), (_C, 180)),
    "mistake": ((262, 110), (0, 60), (262, 110)),
    "offer": ((_E, 100), (_A, 200)),
    "setting": ((_A, 60),),
    "faulty": ((_F, 90), (370, 200)),
}
CALLS: dict[str, Tune] = {
    # A cuckoo, a whoop, a trill and a bugle: each has a shape of its own, and none is like pips.
    "red": ((_G2, 130), (0, 50), (_E2, 260)),
    "blue": (*((400 + 55 * step, 35) for step in range(8)), (_A, 140)),
    "yellow": ((2 * _A, 50), (2 * _C2, 50)) * 4,
    "green": ((_D, 200), (_A, 90), (_D, 200)),
}
_SIGNALS = {
    Signal.REFUSED: "mistake",
    Signal.MISTAKE: "mistake",
    Signal.OFFER: "offer",
    Signal.SETTING: "setting",
    Signal.SHUT_DOWN: "withdrawn",
}


def _clicks(notes: Iterable[tuple[int, float]]) -> Tune:
    """Each is hertz, and when it sounds."""
    tune: list[tuple[int, int]] = []
    ended = 0
    for hertz, at in notes:
        tune += (0, round(at) - ended), (hertz, _CLICK_MS)
        ended = round(at) + _CLICK_MS
    return tuple(tune)


def rattle(bounces: Iterable[float]) -> Tune:
    """The thump of the pop, and a click at each bounce that is duller than the one before."""
    return _clicks([(220, 0), *((2600 - 220 * n, at) for n, at in enumerate(bounces))])


def ticks(count: int, step_ms: int) -> Tune:
    """Up the scale, one for each hole that is counted."""
    scale = (_C, _D, _E, _F, _G, _A, _B)
    return _clicks((2 * scale[n % 7] * (1 + n // 7), (n + 1) * step_ms) for n in range(count))


def pips(dice: Iterable[int]) -> Tune:
    """As many as each die shows. A second die's are lower, and come after a pause."""
    tune: Tune = ()
    for number, hertz in zip(dice, (_B, _F), strict=False):
        if tune:
            tune += ((0, 3 * _PIP_MS),)
        tune += ((hertz, _PIP_MS), (0, _PIP_MS)) * number
    return tune


def tune_for(news: News) -> Tune:
    """But for a roll's pips. If it is then somebody's turn to pop, it ends with their call."""
    if isinstance(news, Signal):
        name = _SIGNALS.get(news)
    elif isinstance(news, ReedJudged):
        name = "faulty" if news.faulty else "setting"
    elif isinstance(news, DomeJudged):
        name = "faulty" if news.fault else "setting"
    else:
        name = _name_for(news)
    tune = TUNES[name] if name else ()
    if isinstance(news, Played) and (colour := _called(news)):
        return (*tune, _PAUSE, *CALLS[colour])
    return tune


def _called(played: Played) -> str | None:
    after = played.after
    anew = isinstance(played.event, Begun | Resumed | Popped | Moved)
    return after.turn if not after.to_move and (anew or after.turn != played.before.turn) else None


def _name_for(played: Played) -> str | None:
    if played.gives_a_place:
        return "win"
    match played.event:
        case Begun() | Resumed() | Joined():
            return "start"
        case Left() | DroppedOut() | PegLost() | PegMissing() | Ended() | TakenBack():
            return "withdrawn"
        case Popped():
            return "no-move" if missed(played) else None
        case Moved() | Entered():
            return _for_move(played)
        case Hinted():
            return "offer"
        case _:
            return None


def missed(pop: Played) -> bool:
    return not pop.before.contenders and not pop.after.moves


def _for_move(played: Played) -> str:
    move = played.move
    assert move is not None
    if move.victims:
        return "bump"
    if move.from_hole < played.before.board.track <= move.to_hole:
        return "finish"
    return "move" if move.via is None else "warp"


def tone_of(tune: Tune, elapsed: float) -> int:
    for hertz, length in tune:
        if (elapsed := elapsed - length) < 0:
            return hertz
    return 0


class TunePlayer:
    def __init__(self) -> None:
        self._tune: Tune = ()
        self._began = self.ends = -inf

    def begin(self, when: float, tune: Tune) -> None:
        self._tune, self._began = tune, when
        self.ends = when + sum(length for _, length in self._tune)

    def tone(self, now: float) -> int:
        return tone_of(self._tune, now - self._began) if self._began <= now < self.ends else 0


class Sounds:
    """What can be counted is heard whole: first a roll's pips, then a count, then any tune."""

    def __init__(self) -> None:
        self.pips, self.ticks, self._tunes = TunePlayer(), TunePlayer(), TunePlayer()

    @property
    def ends(self) -> float:
        return max(self.pips.ends, self.ticks.ends, self._tunes.ends)

    def play(self, now: float, tune: Tune) -> None:
        self._tunes.begin(max(now, self.pips.ends, self.ticks.ends), tune)

    def hear(self, now: float, news: News) -> None:
        if isinstance(news, Played) and isinstance(news.event, Popped):
            self.pips.begin(now, pips(news.event.dice))
        # A slip of the hand is no reason to cut a tune short, and a late refusal would puzzle.
        if news is Signal.MISTAKE and now < self._tunes.ends:
            return
        if news is Signal.REFUSED and now < self.ends:
            return
        if tune := tune_for(news):
            self.play(now, tune)

    def pop(self, now: float, bounces: Iterable[float]) -> None:
        self.pips.begin(now, ())
        self.ticks.begin(now, ())
        self._tunes.begin(now, rattle(bounces))

    def tone(self, now: float) -> int:
        for player in (self.pips, self.ticks):
            if now < player.ends:
                return player.tone(now)
        return self._tunes.tone(now)
