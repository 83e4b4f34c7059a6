"""The default colours, on the light that is sent to the pixels, as other eyes would have it."""

from colorsys import rgb_to_hsv
from itertools import combinations
from math import dist

import pytest

from tests.show.watching import grey, look
from tests.tables import configured

COLOURS = ("red", "blue", "yellow", "green")
# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear light.
EYES = {
    "protanopia": (
        (0.152286, 1.052583, -0.204868),
        (0.114503, 0.786281, 0.099216),
        (-0.003882, -0.048116, 1.051998),
    ),
    "deuteranopia": (
        (0.367322, 0.860646, -0.227968),
        (0.280085, 0.672501, 0.047413),
        (-0.011820, 0.042940, 0.968881),
    ),
}
TO_XYZ = ((0.4124, 0.3576, 0.1805), (0.2126, 0.7152, 0.0722), (0.0193, 0.1192, 0.9505))
APART = 12
"""In CIELAB, where about 2.3 can just be told apart."""
HUES = {"red": (-15, 15), "yellow": (40, 65), "green": (100, 150), "blue": (205, 250)}


def times(matrix, colour):
    return [max(sum(a * b for a, b in zip(row, colour, strict=True)), 0) for row in matrix]


def cielab(colour, white):
    shares = (a / b for a, b in zip(times(TO_XYZ, colour), times(TO_XYZ, white), strict=True))
    x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 16 / 116 for t in shares)
    return 116 * y - 16, 500 * (x - y), 200 * (y - z)


def lights_of(table, seat):
    """Each light whose colour says whose it is."""
    peg, holes, colour = 7 * seat + 1, table.view.board.hole_count, COLOURS[seat]
    table(f"position {colour}=T{peg} {COLOURS[seat - 1]}= turn={colour};wait 2000")
    found = {"glow": look(table)[peg], "arrow": max(look(table)[holes:], key=grey)}
    found["roll"] = max(look(table("dice 2;pop;wait 1000"))[holes:], key=grey)
    seen = look(table(f"lift T{peg};wait 1000"))
    found |= {"count": seen[peg + 1], "destination": seen[peg + 2]}
    return found | {"waiting cue": look(table(f"place T{peg + 3};wait 1000"))[peg + 2]}


@pytest.fixture
def lights(make_table):
    table = make_table(config=configured(board="tiles"))
    return [lights_of(table, seat) for seat in range(4)], [
        2.55 * table.view.settings.brightness
    ] * 3


@pytest.mark.parametrize("eye", EYES)
def test_every_two_colours_stay_apart(lights, eye):
    seats, white = lights
    for light in seats[0]:
        seen = [cielab(times(EYES[eye], one[light]), white) for one in seats]
        assert min(dist(a, b) for a, b in combinations(seen, 2)) > APART, light


def test_each_still_looks_like_its_name(lights):
    for colour, found in zip(COLOURS, lights[0], strict=True):
        least, most = HUES[colour]
        for light, sent in found.items():
            hue, saturation, _ = rgb_to_hsv(*sent)
            assert (360 * hue - least) % 360 < most - least and saturation > 0.55, (colour, light)
