"""Shaded pictures of the assembly, drawn with a depth buffer so that they need no display."""

from dataclasses import replace
from math import cos, radians, sin
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from PIL import Image

from trouble_pi.boards import COLOURS

from .. import plan
from ..circuits import hub, parts, quadrant
from ..drawing import INK, SEAT_COLOURS, Page
from ..paper import artwork
from . import assembly, printed
from .assembly import Body

_LIGHT = np.array([-0.35, 0.5, 0.79])
_OVERSAMPLE = 2
_TAG = {"boxstyle": "round", "fc": "white", "ec": INK}


class View:
    """Looks at the bodies from a bearing round from the front and a height above the table."""

    def __init__(self, bodies: list[Body], bearing: float, height: float, size: int) -> None:
        b, h = radians(bearing), radians(height)
        right = np.array([cos(b), sin(b), 0])
        towards = np.array([sin(b) * cos(h), -cos(b) * cos(h), sin(h)])
        self.axes = np.array([right, np.cross(towards, right), towards])
        self.meshes = [(body, printed.triangles(body.solid)) for body in bodies]
        flat = np.concatenate([mesh.reshape(-1, 3) for _, mesh in self.meshes]) @ self.axes[:2].T
        self.corner = flat.min(axis=0) - 4
        self.extent = flat.max(axis=0) + 4 - self.corner
        self.scale = size * _OVERSAMPLE / self.extent.max()
        self.pixels = (self.extent * self.scale).astype(int) + 1

    def place(self, point: tuple[float, float, float]) -> plan.Point:
        x, y = self.axes[:2] @ point - self.corner
        return float(x), float(y)

    def _paint(self, mesh: Any, colour: str, depth: Any, canvas: Any) -> None:
        seen = mesh @ self.axes.T
        normals = np.cross(seen[:, 1] - seen[:, 0], seen[:, 2] - seen[:, 0])
        facing = normals[:, 2] > 1e-6
        normals = normals[facing] / np.linalg.norm(normals[facing], axis=1, keepdims=True)
        shades = np.outer(0.5 + 0.55 * np.clip(normals @ _LIGHT, 0, 0.91), to_rgb(colour))
        seen[:, :, :2] = (seen[:, :, :2] - self.corner) * self.scale
        for ((ax, ay, az), (bx, by, bz), (cx, cy, cz)), shade in zip(
            seen[facing].tolist(), shades, strict=True
        ):
            left, right = int(min(ax, bx, cx)), int(max(ax, bx, cx)) + 1
            low, high = int(min(ay, by, cy)), int(max(ay, by, cy)) + 1
            x, y = np.arange(left, right)[:, None] - ax, np.arange(low, high)[None, :] - ay
            area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            u, v = (x * (cy - ay) - y * (cx - ax)) / area, (y * (bx - ax) - x * (by - ay)) / area
            z = az + u * (bz - az) + v * (cz - az)
            nearest = depth[left:right, low:high]
            hit = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (z > nearest)
            nearest[hit] = z[hit]
            canvas[left:right, low:high][hit] = shade

    def _print_artwork(self, canvas: Any, depth: Any, where: Any) -> None:
        face = np.asarray(artwork.face().image(170)) / 255
        flat = np.argwhere(where) / self.scale + self.corner
        x, y, _ = (np.column_stack([flat, depth[where]]) @ self.axes).T
        row, column = np.array([plan.HALF - y, plan.HALF + x]) * len(face) / (2 * plan.HALF)
        inside = (np.clip(index.astype(int), 0, len(face) - 1) for index in (row, column))
        canvas[where] = face[tuple(inside)]

    def image(self) -> Image.Image:
        depth, canvas = np.full(self.pixels, -1e9), np.ones((*self.pixels, 3))
        for body, mesh in sorted(self.meshes, key=lambda item: item[0].colour == assembly.CLEAR):
            if body.colour == assembly.CLEAR:
                glazed = canvas.copy()
                self._paint(mesh, body.colour, depth.copy(), glazed)
                canvas += (glazed - canvas) * (0.45 if body.name == "dome" else 0.18)
            elif body.name == "artwork":
                before = depth.copy()
                self._paint(mesh, body.colour, depth, canvas)
                self._print_artwork(canvas, depth, depth > before)
            else:
                self._paint(mesh, body.colour, depth, canvas)
        for axis in (0, 1):
            # A step in depth, or a crease, is an edge.
            edges = np.abs(np.diff(depth, 2, axis, -1e9, -1e9)) > 0.6
            canvas[edges] *= 0.62
        picture = Image.fromarray((np.rot90(canvas) * 255).astype(np.uint8))
        return picture.reduce(_OVERSAMPLE)

    def page(self, margin: float = 0) -> Page:
        """The picture on a page to be labelled, with a margin on the right."""
        width, height = self.extent
        page = Page((width + margin, height))
        page.axes.imshow(self.image(), extent=(0, width, 0, height), aspect="auto")
        return page


def _moved(body: Body, x: float = 0, y: float = 0, z: float = 0) -> Body:
    return replace(body, solid=body.solid.translate((x, y, z)))


def _home_pegs() -> list[Body]:
    return assembly.pegs([site for site in plan.STATIONS if "H" in site.hole.name])


def finished(fixed: list[Body]) -> Image.Image:
    outside = [
        body
        for body in fixed
        if body.stage not in ("quadrant", "hub") or "board" in body.name or "LED" in body.name
    ]
    return View([*outside, *assembly.dome_bodies(), *_home_pegs()], -20, 48, 1300).image()


def underside(fixed: list[Body]) -> Image.Image:
    """The top turned face down, left over right, as it lies when the ribbons go on."""
    shown = [body for body in fixed if body.stage in ("quadrant", "hub", "spacer")]
    turned = [replace(body, solid=body.solid.rotate((0, 180, 0))) for body in shown]
    view = View(turned, 0, 75, 1100)
    page = view.page()

    def plug(at: plan.Point, turn: float, depth: float) -> plan.Point:
        x, y = plan.turned(at, turn)
        return view.place((-x, y, depth + plan.PCB + parts.RIBBON.height))

    for seat, (at, _) in enumerate(hub.HEADERS):
        start = plug(at, plan.HUB_TURN, plan.HUB_DROP)
        end = plug(quadrant.HEADER, plan.quadrant_turn(seat), 0)
        page.line(start, end, colour=SEAT_COLOURS[seat], width=3)
        page.text(f"J{seat + 1}", start, 5, bbox=_TAG)
        page.text(COLOURS[seat], end, 5, bbox=_TAG)
    for ref, words in (("J5", "Pi or Pico"), ("J7", "5 V in")):
        page.text(
            words, plug(hub.circuit().part(ref).at, plan.HUB_TURN, plan.HUB_DROP), 5, bbox=_TAG
        )
    page.text("front edge", view.place((0, -125, 0)), 5, bbox=_TAG)
    return page.image(90)


def exploded(fixed: list[Body]) -> Image.Image:
    stages = {
        "cover": (510, "Cover: clear acrylic"),
        "artwork": (440, "Artwork: paper"),
        "windows": (370, "Windows: plywood"),
        "spacer": (300, "Spacer: plywood"),
        "quadrant": (225, "Four quadrants"),
        "dome": (140, "Dome"),
        "carrier": (112, "Carrier"),
        "hub": (85, "Hub, on spacers"),
        "base": (0, "Walls, posts, Pi, base"),
    }
    bodies = [body for body in (*fixed, *assembly.dome_bodies()) if body.stage in stages]
    view = View([_moved(body, z=stages[body.stage][0]) for body in bodies], -20, 16, 1500)
    page, width = view.page(margin=135), view.extent[0]
    for stage, (lift, words) in stages.items():
        reach = {"dome": 40, "carrier": 42, "hub": 70}.get(stage, 142)
        x, y = view.place((reach, 0, lift - 20 * (stage == "base")))
        page.line((x, y), (width + 4, y), colour=INK, width=0.5)
        page.text(words, (width + 7, y), 10, ha="left")
    return page.image(56)


def printed_parts() -> Image.Image:
    """The pegs, one cut open to show its pocket, and the trial block from below."""
    pegs = [printed.peg(seat) for seat in plan.SEATS]
    bodies = [
        Body("peg", "", solid.translate((20 * seat, 0, 0)), SEAT_COLOURS[seat])
        for seat, solid in enumerate(pegs)
    ]
    half = pegs[0].trim_by_plane((0, 1, 0), 0).translate((82, 0, 0))
    block = printed.trial().rotate((0, 0, 90))
    bodies += [
        Body("half", "", half, SEAT_COLOURS[0]),
        Body("trial", "", block.translate((125, 22, 6)), assembly.NYLON),
        Body("trial", "", block.rotate((180, 0, 0)).translate((125, -16, 6)), assembly.NYLON),
    ]
    return View(bodies, 0, 35, 1200).image()
