"""Film each light and gesture for the manual, from the pixels that the real drivers write.

From the repository's root: .venv/bin/python -m tools.manual_pictures [NAME...]
"""

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from PIL import Image, ImageDraw

from tests.tables import secrets
from trouble_pi import config
from trouble_pi.service import Controller
from trouble_pi.sim import simulator
from trouble_pi.sim.script import Script
from trouble_pi.store.journal import Journal

from .scenes import BOARD, DIE, SCENES

FOLDER = Path(__file__).parent.parent / "docs" / "images" / "lights"
FINER = 4
"""Pillow draws no smooth edges, so each frame is drawn this much larger and then shrunk."""
GROUND, UNLIT, FINGER = (17, 22, 29), (38, 45, 55), (236, 200, 170)
PEGS = {"red": "#d9392f", "blue": "#2f6fdc", "yellow": "#e8c522", "green": "#2fa552"}


class Moment(NamedTuple):
    pixels: bytes
    pegs: dict[int, int]
    pressed: bool
    brightness: int
    facing: int


class Filming(simulator.Simulator):
    moments = None

    def roll_film(self, frame_ms):
        self.moments, self._next, self._frame_ms = [], self.now, frame_ms

    def step(self):
        super().step()
        while self.moments is not None and self._next <= self.now:
            self._next += self._frame_ms
            table = self.tabletop
            down = table.pressed or self.now < table.changed_at.get(table.dome, -1e9) + 150
            seen = self.electronics.pixels, dict(table.pegs), down, self.view.settings.brightness
            self.moments.append(Moment(*seen, self.controller.frame.facing or 0))


def act(scene, wiring="gpio"):
    """Plays a scene on a board that may shut down, as an installed one may."""

    def installed(*parts, **options):
        return Controller(*parts, **options, shut_down=lambda: None)

    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(simulator, "Controller", installed))
        if scene.disk_full:
            stack.enter_context(mock.patch.object(Journal, "warning", "The disk is full."))
        sim = Filming(config.load(board=scene.board), wiring, new_secret=secrets(0))
        script = Script(stack.enter_context(closing(sim)))
        script.run(scene.before.split(";"))
        sim.roll_film(scene.frame_ms)
        script.run(scene.filmed.split(";"))
    return sim


def seen(loaded, moment, pixel):
    """As the eye has it: the brightness and the gamma are undone, and faint lights are lifted."""
    parts, top = moment.pixels[3 * pixel : 3 * pixel + 3], 2.55 * moment.brightness
    shares = (min(part / top, 1) ** (0.75 / loaded.look.gamma) for part in parts)
    return tuple(round(dark + (255 - dark) * lit) for dark, lit in zip(UNLIT, shares, strict=True))


def owner(board, hole):
    """Whose colour is printed round a hole."""
    for seat, colour in enumerate(board.colours):
        if (board.home_holes[seat] | board.finish_holes[seat] | 1 << board.start(seat)) >> hole & 1:
            return PEGS[colour]
    return None


def draw(loaded, moment, shows):
    board, places, big = loaded.board, loaded.layout.holes, loaded.die.draws_pictures
    radius = 8.6 if big else 21
    reach = max(abs(part) for place in places for part in place)
    (left, top), half, size = (0, 0), reach + radius + 4, 300 if big else 168
    angle = 90 * round(loaded.layout.seat_angles[0] / 90)
    if shows == DIE:
        half, size = 30, 72
    elif shows != BOARD:
        (left, top), half, size = places[board.hole(shows)], radius + 2, 48
    picture, scale = Image.new("RGB", (FINER * size,) * 2, GROUND), FINER * size / 2 / half
    pen = ImageDraw.Draw(picture)

    def spot(place, radius, colour, shape=pen.ellipse, **edge):
        x, y = place[0] - left + half, top - place[1] + half
        corners = (x - radius, y - radius, x + radius, y + radius)
        shape([scale * at for at in corners], colour, **edge)

    for hole in (hole for hole, name in enumerate(board.names) if shows in (BOARD, name)):
        printed = owner(board, hole) if shows == BOARD else None
        spot(places[hole], radius, seen(loaded, moment, hole), outline=printed, width=FINER // 2)
        if hole in moment.pegs:
            spot(places[hole], 0.64 * radius, GROUND)
            spot(places[hole], 0.54 * radius, PEGS[board.colours[moment.pegs[hole]]])
    if shows in (BOARD, DIE):
        shape, across = (pen.rectangle, 2.9) if big else (pen.ellipse, 7)
        for pixel, place in enumerate(loaded.die.places(angle), board.hole_count):
            spot(place, across, seen(loaded, moment, pixel), shape)
    if moment.pressed and shows == BOARD:
        spot((0, 0), 41, None, outline=FINGER, width=round(4 * scale))
    # The reader sits at the first seat, or wherever the die's picture faces.
    facing = moment.facing if shows == DIE else 0
    return picture.reduce(FINER).rotate(270 - angle + 90 * facing)


def save_gif(path, frames, samples, colours, frame_ms):
    """One palette and no dithering, so that what is still costs nothing after the first frame."""
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for n, frame in enumerate(samples):
        sheet.paste(frame, (0, n * height))
    palette = sheet.quantize(colours, Image.Quantize.MAXCOVERAGE, kmeans=1000)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(path, save_all=True, append_images=rest, duration=frame_ms, loop=0, optimize=True)


def film(name, scene):
    sim = act(scene)
    frames = [draw(sim.config, moment, scene.shows) for moment in sim.moments[:-1]]
    save_gif(FOLDER / f"{name}.gif", frames, frames, 128, scene.frame_ms)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or SCENES:
        film(name, SCENES[name])
