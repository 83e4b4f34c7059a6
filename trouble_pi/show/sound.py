"""A short tune for each thing that happens, for a passive buzzer."""

from itertools import pairwise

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
from ..game.game import Phase
from ..game.news import Played
from ..view import DomeJudged, News, ReedJudged, Signal
from .dome import TUMBLES_MS

Tune = tuple[tuple[int, int], ...]
"""Notes as hertz and milliseconds; 0 Hz is a rest."""

_C, _D, _E, _F, _G, _A, _B, _C2, _E2, _G2 = 523, 587, 659, 698, 784, 880, 988, 1047, 1319, 1568
_CLICK_MS = 25
_RATTLE: Tune = (
    (220, TUMBLES_MS[0]),
    *(
        note
        for turn, (at, following) in enumerate(pairwise((*TUMBLES_MS, TUMBLES_MS[-1] + 50)))
        for note in (
            (1900 - 130 * turn + 250 * (turn % 2), _CLICK_MS),
            (0, following - at - _CLICK_MS),
        )
    ),
)

TUNES: dict[str, Tune] = {
    "ready": ((_C, 90), (_G, 90), (_C2, 160)),
    "start": ((_C, 90), (_E, 90), (_G, 90), (_C2, 220)),
    "leave": ((_G, 110), (_C, 180)),
    "rolling": _RATTLE,
    "face": ((_C2, 110),),
    "six": ((_C2, 70), (_E2, 70), (_G2, 160)),
    "no-move": ((_E, 110), (_C, 170)),
    "free-entry": ((_G, 80), (0, 30), (_G, 80), (_C2, 140)),
    "lift": ((_E2, 20),),
    "move": ((_G, 50), (_C2, 80)),
    "again": ((_A, 60), (_E2, 60), (_A, 60), (_E2, 120)),
    "warp": tuple((500 + 200 * step, 35) for step in range(9)),
    "shield": ((_D, 70), (_A, 70), (_A * 2, 200)),
    "finish": ((_E, 70), (_G, 70), (_C2, 70), (_E2, 180)),
    "bump": ((140, 90), (0, 50), *((1500 - 100 * step, 55) for step in range(12)), (180, 160)),
    "win": (
        *((_G, 130), (_C2, 130), (_E2, 130), (_G2, 280), (_E2, 130), (_G2, 400), (0, 120)),
        *((_F, 130), (_A, 130), (_C2, 130), (_G, 130), (_B, 130), (_D * 2, 130), (_C2, 600)),
    ),
    "withdrawn": ((_C2, 50), (_G, 80)),
    "hint": ((_E2, 60), (_G2, 60), (_E2, 100)),
    "refused": ((196, 90),),
    "mistake": ((262, 110), (0, 60), (262, 110)),
    "offer": ((_E, 100), (_A, 200)),
    "reminder": ((_G, 40), (0, 160), (_C2, 40)),
    "setting": ((_A, 60),),
    "faulty": ((_F, 90), (370, 200)),
    "trusted": ((370, 90), (_F, 140)),
    "shut-down": ((_C2, 140), (_G, 140), (_E, 140), (_C, 300)),
}


def name_for(news: News) -> str | None:
    if isinstance(news, Signal):
        return news.value
    if isinstance(news, ReedJudged):
        return "faulty" if news.faulty else "trusted"
    if isinstance(news, DomeJudged):
        return "faulty" if news.fault else "trusted"
    if news.gives_a_place:
        return "win"
    match news.event:
        case Begun() | Resumed() | Joined():
            return "start"
        case Left() | DroppedOut() | PegLost() | PegMissing() | Ended():
            return "leave"
        case Popped() as roll:
            if news.after.phase == Phase.FREE_ENTRY:
                return "free-entry"
            lucky = news.after.book.rules.is_lucky(roll.dice)
            return "no-move" if missed(news) else "six" if lucky else "face"
        case Moved() | Entered():
            return _for_move(news)
        case TakenBack():
            return "withdrawn"
        case Hinted():
            return "hint"
        case _:
            return None


def missed(pop: Played) -> bool:
    return not pop.before.contenders and not pop.after.moves


def _for_move(played: Played) -> str:
    before, after, move = played.before, played.after, played.move
    assert move is not None
    if move.victims:
        return "bump"
    if move.from_hole < before.board.track <= move.to_hole:
        return "finish"
    if move.via is not None:
        return "warp"
    if after.position.shield and before.position.symbol == "shield":
        return "shield"
    ended = before.to_move and not after.to_move
    return "again" if ended and after.position.turn == before.position.turn else "move"


def tone_of(tune: Tune, elapsed: float) -> int:
    for hertz, length in tune:
        if (elapsed := elapsed - length) < 0:
            return hertz
    return 0


class TunePlayer:
    def __init__(self) -> None:
        self._tune: Tune = ()
        self._began = self.ends = 0.0

    def play(self, now: float, name: str) -> None:
        # A click under the hand is no reason to cut a tune short.
        if name in ("lift", "mistake") and now < self.ends:
            return
        self.begin(now, TUNES[name])

    def begin(self, now: float, tune: Tune) -> None:
        self._tune, self._began = tune, now
        self.ends = now + sum(length for _, length in self._tune)

    def tone(self, now: float) -> int:
        return tone_of(self._tune, now - self._began) if now < self.ends else 0
