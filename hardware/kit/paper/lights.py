"""The back of the card. Its glyphs and rhythms are the controller's own."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import fill

import shapely

from trouble_pi import config
from trouble_pi.boards import COLOURS
from trouble_pi.game.game import Phase
from trouble_pi.game.settings import Settings, Topic
from trouble_pi.show import Look, holes
from trouble_pi.show.canvas import AMBER, ICE, RED, VIOLET, WHITE, Canvas, Colour, pale
from trouble_pi.view import Cue, CueKind, View

from ..body import dome, face
from ..drawing import A4, INK, Page
from ..geometry import Point, beside, disc, oblong, put

CONFIG = config.load(board="tiles")
_RING = len(CONFIG.die.ring)
_SEATS = [Look().colours[name] for name in COLOURS]
_RED = _SEATS[0]
_NIGHT, _UNLIT = "#11161d", (34, 41, 51)
_LEFT, _CELL = 10.0, 23.75
_BEATS, _BEAT_MS = 24, 100

Arc = tuple[Sequence[int], Colour]


@dataclass(frozen=True)
class Face:
    words: str
    picture: str = ""
    colour: Colour = WHITE
    ring: Sequence[Arc] = ()


def _pointer(seat: int) -> Arc:
    return range(_RING // 4 * seat - 1, _RING // 4 * seat + 2), _SEATS[seat]


_TURN = (_pointer(0),)
_DIE = pale(_RED, 0.62)
_STARTING = (
    Face("Dark: the Pi is starting. Give it a minute"),
    Face("A white comet: the Pico is waiting for its computer", ring=[(range(7, 13), WHITE)]),
    Face("Three notes, then a house: fill each player's HOME", "house"),
    Face("Ready: press the dome to start", "play", ring=[_pointer(0), _pointer(2)]),
    Face("Dome held at power-on: let go to test the board", "question"),
    Face(
        "The ring swells amber: a game is not saved, or was not resumed",
        ring=[(range(_RING), AMBER)],
    ),
    Face("Dim after ten idle minutes: any touch wakes it", "arrow", (110, 30, 30)),
)
_PLAYING = (
    Face("Your turn: the ring and arrow point at you. Press", "arrow", _RED, _TURN),
    Face("Your roll, turned towards you", "6", _DIE, _TURN),
    Face("No move: the next player pops", "cross", ring=_TURN),
    Face("A peg is out of place: follow the lit holes", "attention", ring=_TURN),
    Face("A computer pops. Move its peg for it", "robot", _RED, _TURN),
    Face("Power die: the peg you move is shielded", "shield", ICE, _TURN),
    Face("Power die: have another turn", "again", ICE, _TURN),
    Face("Headache: have another turn", "dot", RED, _TURN),
    Face("Your tries left, to get a peg out", "tries2", _RED, _TURN),
    Face("A win! Pegs back HOME and press to play again", "crown", _RED, _TURN),
)
_HOLDING = (
    Face("Hold until the ring is white, then let go", ring=[(range(_RING), WHITE)]),
    Face("All its pegs off: does it leave? A peg says yes", "minus", AMBER),
    Face("Its HOME full: does it join? A peg says yes", "newcomer", AMBER),
    Face("Skip a lost peg's entry? A peg says yes. Find it!", "question", AMBER),
    Face("Is the amber move right? A press says yes", "tick", AMBER),
    Face("Wait until the ring is full, then hold again", "hourglass", WHITE, [(range(9), VIOLET)]),
    Face("All pegs HOME: end this game? A press says yes", "house", AMBER),
    Face("Hold until the ring is amber, then let go", ring=[(range(_RING), AMBER)]),
    Face("Shut down? A press says yes. The game is kept", "power", AMBER),
)
_SETTINGS = (
    (Topic.FIRST, "1", "FINISH, first", "That colour goes first"),
    (Topic.PLAYER, "robot", "FINISH, second", "A person, or one of three computer players"),
    (Topic.HANDICAP, "stairs", "FINISH, third", "A head start, then fewer pegs to win"),
    (Topic.EDITION, "classic", "Red's deepest", "The edition, or one of your own mixes"),
    (Topic.BRIGHTNESS, "sun", "Blue's deepest", "Brightness"),
    (Topic.SOUND, "note", "Yellow's deepest", "Sound on or off"),
    (Topic.HINTS, "question", "Green's deepest", "Hints on or off"),
)
_CUES: dict[CueKind, str] = {
    CueKind.SOURCE: "Breathing: this peg can move",
    CueKind.DESTINATION: "Brightest, steady: it lands here",
    CueKind.BUMP: "Blinking: you can bump this peg. Lift it out first",
    CueKind.HOME: "Rising: the bumped peg goes here",
    CueKind.REMOVE: "Two white blinks: take this peg out",
    CueKind.RESTORE: "Swelling with its HOME: put its peg back",
    CueKind.OWNER: "Swelling under a peg: is it this colour?",
    CueKind.FAULT: "Violet blip: this hole's sensor is faulty. Play on",
}
_GLOWS = (
    "Faint colour: whose peg this is. Faint white: XX, or safe.\n"
    "Ice blue: a warp. Shimmering: the shield.\n"
    "An amber tick in a move: press to confirm it.\n"
    "With hints on, press twice: the best move stays bright.\n"
    "A bar from START: that colour's roll-off score.\n"
    "HOMEs lit ice blue in turn: the code to pair a phone.\n"
    "Hasbro rules, on a 1: the others may bring a peg out.\n"
    "Wrong move? Put it all back before the next pop."
)


def _shown(colour: Sequence[int]) -> tuple[float, ...]:
    return tuple(max(part, dark) / 255 for part, dark in zip(colour, _UNLIT, strict=True))


def _caption(page: Page, words: str, at: Point, width: int) -> None:
    page.text(fill(words, width), at, 2.3, va="top", linespacing=1.15)


def _dome(page: Page, shown: Face, at: Point, side: float = 20) -> None:
    lit = dict.fromkeys(CONFIG.die.picture(shown.picture) if shown.picture else (), shown.colour)
    lit |= {CONFIG.die.ring[place]: colour for places, colour in shown.ring for place in places}
    page.shape(oblong(at, side, corner=1.2), _NIGHT)
    for pixel, (x, y) in enumerate(dome.PIXELS):
        place = beside(at, (x * 0.014 * side, y * 0.014 * side))
        page.shape(oblong(place, 0.09 * side), _shown(lit.get(pixel, _UNLIT)))


def _heading(page: Page, words: str, y: float, note: str = "") -> None:
    page.text(words, (_LEFT, y), 4, ha="left", weight="bold")
    page.text(note, (A4[0] - _LEFT, y), 2.8, ha="right")
    page.line((_LEFT, y - 3), (A4[0] - _LEFT, y - 3))


def _faces(page: Page, faces: Sequence[Face], y: float) -> None:
    step = _CELL * 8 / len(faces)
    for n, one in enumerate(faces):
        x = _LEFT + step * (n + 0.5)
        _dome(page, one, (x, y - 15), min(20, step - 1.5))
        _caption(page, one.words, (x, y - 26.5), int(step * 0.72))


def _settings(page: Page, y: float) -> None:
    step = _CELL * 8 / len(_SETTINGS)
    for n, (topic, picture, hole, words) in enumerate(_SETTINGS):
        x = _LEFT + step * (n + 0.5)
        page.shape(put(face.icon(topic), (x - 10, y - 15)), INK)
        _dome(page, Face("", picture, _RED if topic.by_seat else WHITE), (x + 3.5, y - 15), 17)
        page.text(hole, (x, y - 28), 2.5, weight="bold")
        _caption(page, words, (x, y - 30.3), 21)


def _rhythms(page: Page, y: float) -> None:
    for n, (kind, words) in enumerate(_CUES.items()):
        level = y - 7.5 - 5.6 * n
        view = View(
            settings=Settings(),
            phase=Phase.MOVE,
            commitment="",
            seats=(0,),
            turn=0,
            cues={0: Cue(kind, 0)},
            in_place=True,
            full=1,
        )
        page.shape(shapely.box(_LEFT + 1, level - 1.5, _LEFT + 53, level + 1.5).buffer(1), _NIGHT)
        for beat in range(_BEATS):
            canvas = Canvas(1)
            holes.paint_cues(canvas, beat * _BEAT_MS + 20, view, _SEATS)
            page.shape(disc((_LEFT + 2.3 + 2.15 * beat, level), 1), _shown(bytes(canvas)[:3]))
        page.text(words, (_LEFT + 56, level), 2.5, ha="left")
    page.text(_GLOWS, (132, y - 6.5), 2.4, ha="left", va="top", linespacing=1.85)


def explained() -> Page:
    page = Page(A4)
    page.text("What the lights mean", (_LEFT, 284), 6.5, ha="left", weight="bold")
    _heading(
        page,
        "Switching on",
        273,
        "Plug it in. A game in hand carries on. Low beeps mean a fault.",
    )
    _faces(page, _STARTING, 273)
    _heading(
        page,
        "Settings",
        228,
        "Before a game: one peg in the hole, and press to step. The ring shows the value.",
    )
    _settings(page, 228)
    _heading(
        page,
        "The dome in play",
        185,
        "A short press pops the die. Two dice show one after the other.",
    )
    _faces(page, _PLAYING, 185)
    _heading(
        page,
        "The holes",
        140,
        f"Each strip shows one hole for {_BEATS * _BEAT_MS / 1000:g} seconds.",
    )
    _rhythms(page, 140)
    _heading(
        page,
        "Holding the dome",
        84,
        "A peg says yes in the amber hole. Wait for no. Hold again for another offer.",
    )
    _faces(page, _HOLDING, 84)
    return page
