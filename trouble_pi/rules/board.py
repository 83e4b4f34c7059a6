"""The classic board as constants, for the packages that are not yet given their board."""

from ..bits import each as each
from ..bits import mask as mask
from ..boards import COLOURS as COLOURS
from ..boards import SYMBOLS as SYMBOLS
from ..boards import Board as Board

_B = Board()
SEATS, PEGS, TRACK, HOLE_COUNT = _B.seats, _B.pegs, _B.track, _B.hole_count
TRACK_HOLES, FINISH_HOLES, HOME_HOLES = _B.track_holes, _B.finish_holes, _B.home_holes
FIELD, start, finish = _B.field, _B.start, _B.finish
