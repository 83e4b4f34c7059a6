"""The moments that the manual shows. Each is a script, whose `expect` lines keep it honest."""

from typing import NamedTuple

BOARD, DIE = "board", "die"


class Scene(NamedTuple):
    shows: str
    """The whole BOARD, the DIE, or the name of one hole."""
    before: str
    filmed: str = "wait 2000"
    board: str = "tiles"
    disk_full: bool = False
    frame_ms: int = 100


_TWO = "position red=T2,T9 blue=T12,T17"
_BUMP = f"{_TWO}; dice 3; pop; wait 1500"
_CLEAR = "; ".join(f"lift {colour}H" for colour in "YG" for _ in range(4))
_JOIN = "position red=T2 blue=T9; dice 2; pop; " + "; ".join(["place YH yellow"] * 4)
_DROP = "position red=T2 blue=T9 yellow=T16; lift T9; lift BH; lift BH; lift BH"
_LOST = "position red=RF3,RF4 blue=T9; lift RH; lift RH; wait 2000; dice 6; pop"
_DEAD = "position red=T2 blue=T9; stick T5 open; dice 3; pop; move T2 T5"
_EMPTY = "position red=T2 blue=T9; move T2 RH; move T9 BH"
_HOLD = "wait 1000; hold 3200"
_SMALL = "position red=T1 blue=T5"


def _offer(kind: str, before: str) -> Scene:
    return Scene(DIE, f"{before}; {_HOLD}; expect offer {kind}", "wait 1600")


def _choice(hole: str, presses: int) -> Scene:
    steps = "; ".join(["wait 700; pop"] * presses)
    return Scene(DIE, f"move RH1 {hole}", f"{steps}; wait 700; expect phase setup")


def _starter(before: str, filmed: str = "wait 3000", frame_ms: int = 100) -> Scene:
    return Scene(BOARD, before, filmed, "starter", frame_ms=frame_ms)


SCENES = {
    # What hands do
    "start": Scene(
        BOARD,
        f"{_CLEAR}; lift BH; dice 2 5; wait 1000",
        "wait 900; place BH blue; wait 1200; pop; wait 900; pop; wait 1000; pop; wait 1200; "
        "expect turn blue",
    ),
    "pop-and-move": Scene(
        BOARD,
        "position red=T2,T9 blue=T17; dice 3; wait 1500",
        "wait 700; pop; wait 1600; lift T2; wait 1400; place T5; wait 1200; expect turn blue",
    ),
    "bump": Scene(
        BOARD,
        _BUMP,
        "wait 1200; lift T12; wait 900; place BH; wait 400; lift T9; wait 1000; place T12; "
        "wait 1800; expect pegs blue T17",
    ),
    "change-your-mind": Scene(
        BOARD,
        "position red=T2,T9 blue=T17; dice 3; pop; wait 800",
        "wait 900; move T2 T5; wait 900; move T5 T2; wait 1200; move T9 T12; wait 1000; "
        "expect pegs red T2,T12",
    ),
    "mistake": Scene(
        BOARD,
        "position red=T2 blue=T17; dice 3; pop; wait 800",
        "wait 700; move T2 T6; wait 2400; expect cue remove T6; move T6 T5; wait 1000",
    ),
    "win": Scene(
        BOARD,
        "position red=T26,RF2,RF3,RF4 blue=T17; dice 2; pop; wait 800",
        "wait 900; move T26 RF1; wait 3500; expect places red",
    ),
    "free-entry": Scene(
        BOARD,
        "rules hasbro; position red=T2 blue= yellow= green=; dice 1; wait 1500",
        "wait 500; pop; wait 1600; expect phase free-entry; move BH T7; move GH T21; wait 1200",
    ),
    "hint": Scene(
        BOARD,
        f"set hints on; {_BUMP}",
        "wait 1500; pop; wait 220; pop; wait 2200; expect phase move",
    ),
    "choose": Scene(
        BOARD,
        "wait 1500",
        "wait 700; move RH1 BF2; wait 900; pop; wait 1400; move BF2 RH1; wait 1200",
    ),
    "hold": Scene(
        BOARD,
        _JOIN,
        "wait 500; hold 3200; expect offer join; wait 1800; move YH1 YF4; expect offer none; "
        "move YF4 YH1; wait 800",
    ),
    # One hole
    "hole-source": Scene("T2", f"{_BUMP}; expect cue source T2,T9"),
    "hole-destination": Scene("T5", f"{_BUMP}; expect cue destination T5"),
    "hole-bump": Scene("T12", f"{_BUMP}; expect cue bump T12"),
    "hole-remove": Scene("T6", f"{_TWO}; move T2 T6; wait 1000; expect cue remove T6"),
    "hole-warp": Scene(
        "T6", "rules warp; position red=T2 blue=T9; dice 4; pop; wait 1500; expect cue warp T6"
    ),
    "hole-fault": Scene("T20", f"{_TWO}; faulty T20; wait 1500; expect cue fault T20"),
    "hole-glow": Scene("T12", f"{_TWO}; wait 1500"),
    "hole-mark": Scene("T3", f"rules hasbro; {_TWO}; wait 1500"),
    "hole-shield": Scene(
        "T5",
        f"rules power-die; {_TWO}; dice 3+shield; pop; move T2 T5; wait 1500; expect shield T5",
        "wait 1500",
    ),
    # The dome
    "dome-ready": Scene(DIE, "wait 1500"),
    "dome-turn": Scene(DIE, f"{_TWO}; expect turn red"),
    "dome-roll": Scene(DIE, f"{_TWO}; dice 4", "pop; wait 1500; expect die 4", frame_ms=20),
    "dome-no-move": Scene(DIE, "position red= blue=; dice 2; pop", "wait 1500; expect turn blue"),
    "dome-robot": Scene(DIE, f"seat red tips; {_TWO}", "wait 700; expect phase pop"),
    "dome-tries": Scene(DIE, "rules classic tries=three; position red= blue=; expect tries 3"),
    "dome-two-dice": Scene(DIE, f"rules two-dice; {_TWO}; dice 2 5; pop", "wait 2800"),
    "dome-shield": Scene(DIE, f"rules power-die; {_TWO}; dice 3+shield; pop"),
    "dome-again": Scene(DIE, f"rules power-die; {_TWO}; dice 3+again; pop"),
    "dome-dot": Scene(DIE, f"rules headache; {_TWO}; dice 2+dot; pop"),
    "dome-crown": Scene(
        DIE, "position red=T26,RF2,RF3,RF4 blue=; dice 2; pop; move T26 RF1; expect phase over"
    ),
    "dome-stuck": Scene(DIE, "press; wait 61000"),
    "dome-wait": Scene(
        DIE,
        f"{_TWO}; stick T2 open; stick T9 open; {_HOLD}; expect offer none; wait 30000",
        "wait 2400",
    ),
    "dome-warning": Scene(DIE, "wait 1500", "wait 3000", disk_full=True),
    # Offers
    "offer-drop-out": _offer("drop-out", _DROP),
    "offer-join": _offer("join", _JOIN),
    "offer-lost-peg": _offer("lost-peg", _LOST),
    "offer-pegs-are-right": _offer("pegs-are-right", _DEAD),
    "offer-leave": _offer("leave", _EMPTY),
    "offer-pass": _offer("pass", f"rules kimble; {_TWO}; dice 3; pop; wait 1500"),
    "offer-shut-down": Scene(DIE, "wait 500", "hold 8200; expect offer shut-down; wait 1600"),
    # Settings
    "choice-first": _choice("RF1", 2),
    "choice-player": _choice("RF2", 3),
    "choice-handicap": _choice("RF3", 4),
    "choice-edition": _choice("RF4", 9),
    "choice-brightness": _choice("BF4", 4),
    "choice-sound": _choice("YF4", 1),
    "choice-hints": _choice("GF4", 1),
    # A die that cannot draw
    "starter-turn": _starter(f"{_SMALL}; wait 1500"),
    "starter-roll": _starter(f"{_SMALL}; dice 2; wait 1500", "wait 500; pop; wait 2000", 40),
    "starter-no-move": _starter("position red= blue=; dice 3; wait 1500", "pop; wait 2000"),
    "starter-offer": _starter(
        f"{_SMALL}; move T1 RH; move T5 BH; {_HOLD}; expect offer leave", "wait 2400"
    ),
    "starter-choice": _starter("move RH1 T2", "wait 900; pop; wait 900; pop; wait 900"),
}
