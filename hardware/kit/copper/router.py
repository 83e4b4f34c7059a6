"""A two-layer grid router, since KiCad 6 has none.

Nets may share cells at first. Shared cells grow dearer each round until every net has its own.
Costs are integers and ties break by cell number, so the same input always gives the same tracks.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import pairwise

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from ..circuits.circuit import GROUND, SUPPLY, Track
from ..plan import Point

PITCH = 0.635
WIDTH = 0.25
CLEARANCE = 0.19
VIA, VIA_DRILL = 0.6, 0.3
EDGE = 1.0

_STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))
_STRAIGHT, _DIAGONAL, _BEND, _VIA_COST, _ROUNDS = 10, 14, 8, 120, 80
_FREE, _BLOCKED = 0, -1
_POURED = {SUPPLY: 0, GROUND: 1}
_OFF_POUR = 40


@dataclass(frozen=True)
class Copper:
    """A pad or a fixed track. Layer 0 is the top."""

    net: str
    shape: BaseGeometry
    layers: tuple[int, ...]
    is_pad: bool = True


class Grid:
    """Cells are numbered layer by layer: two of nodes, then two of the squares between nodes.

    A diagonal step takes the square that it crosses and a via takes the four around it. That is
    all it needs for tracks and vias on different cells to keep their clearance.
    """

    def __init__(self, area: BaseGeometry, copper: list[Copper]) -> None:
        left, bottom, right, top = (round(edge / PITCH) for edge in area.bounds)
        self.left, self.bottom = left - 1, bottom - 1
        self.across, rows = right - left + 3, top - bottom + 3
        self.size = self.across * rows
        cells = np.arange(self.size)
        self.x = (cells % self.across + self.left) * PITCH
        self.y = (cells // self.across + self.bottom) * PITCH
        self.numbers = {net: n for n, net in enumerate(sorted({c.net for c in copper}), start=1)}
        inside = shapely.contains_xy(area.buffer(-EDGE), self.x, self.y)
        owner = np.tile(np.where(inside, _FREE, _BLOCKED), (4, 1))
        drillable = inside.copy()
        for item in copper:
            number = self.numbers[item.net] if item.net else _BLOCKED
            # The extra 0.1 covers a corner that pokes between two neighbouring nodes.
            near = item.shape.buffer(CLEARANCE + WIDTH / 2 + 0.1 * item.is_pad + 0.01)
            if len(item.layers) == 2:
                near = item.shape.buffer(CLEARANCE + WIDTH / 2 + 0.03)
            for plane, shift in ((0, 0.0), (2, PITCH / 2)):
                hit = self.within(near, shift)
                for layer in item.layers:
                    before = owner[plane + layer, hit]
                    ours = (before == _FREE) | (before == number)
                    owner[plane + layer, hit] = np.where(ours, number, _BLOCKED)
            drillable[self.within(item.shape.buffer(CLEARANCE + VIA / 2 + 0.01))] = False
        self.owner: list[int] = owner.ravel().tolist()
        self.drillable: list[bool] = drillable.tolist()

    def within(self, shape: BaseGeometry, shift: float = 0) -> NDArray[np.intp]:
        left, bottom, right, top = shape.bounds
        x, y = self.x + shift, self.y + shift
        near = np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))
        return near[shapely.contains_xy(shape, x[near], y[near])]

    def entries(self, pad: Copper) -> list[int]:
        """The node nearest to a pad's middle, on each of its layers."""
        middle = pad.shape.centroid
        nodes = self.within(pad.shape)
        distance = np.hypot(self.x[nodes] - middle.x, self.y[nodes] - middle.y).round(3)
        node = int(nodes[np.argmin(distance)])
        return [node + layer * self.size for layer in pad.layers]

    def place(self, node: int) -> Point:
        return float(self.x[node % self.size]), float(self.y[node % self.size])

    def via_squares(self, node: int) -> list[int]:
        corners = (0, 1, self.across, self.across + 1)
        return [node % self.size + plane * self.size - c for plane in (2, 3) for c in corners]

    def cells(self, path: list[int]) -> Iterator[int]:
        yield from path
        for a, b in pairwise(path):
            low, step = min(a, b), abs(a - b)
            if step == self.size:
                yield from self.via_squares(a)
            elif step in (self.across + 1, self.across - 1):
                yield 2 * self.size + low - (step == self.across - 1)


@dataclass(frozen=True)
class _Job:
    net: str
    pads: list[list[int]]


class _Router:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.users = [0] * (4 * grid.size)
        self.history = [0] * (4 * grid.size)
        self.crowding = 5

    def _search(self, name: str, tree: set[int], goals: list[int]) -> list[int]:
        """The cheapest path from the tree to one of the goals."""
        grid, users, history, crowding = self.grid, self.users, self.history, self.crowding
        size, across, owner = grid.size, grid.across, grid.owner
        goal_y, goal_x = divmod(goals[0] % size, across)
        net = grid.numbers[name]
        costs = [_STRAIGHT + _OFF_POUR * (_POURED.get(name, n) != n) for n in (0, 1)]
        moves = [
            (dx + dy * across, 2 * size + min(dx, 0) + min(dy, 0) * across if dx and dy else 0)
            for dx, dy in _STEPS
        ]

        def estimate(node: int) -> int:
            y, x = divmod(node % size, across)
            dx, dy = abs(x - goal_x), abs(y - goal_y)
            return 11 * max(dx, dy) + 5 * min(dx, dy)

        heap = sorted((estimate(node), 0, node, -1, -1) for node in tree)
        parents: dict[int, int] = {}
        while heap:
            _, cost, node, parent, heading = heappop(heap)
            if node in parents:
                continue
            parents[node] = parent
            if node in goals:
                path = [node]
                while parents[path[-1]] >= 0:
                    path.append(parents[path[-1]])
                return path
            for turn in (
                range(8) if heading < 0 else ((heading - 1) % 8, heading, (heading + 1) % 8)
            ):
                step, square = moves[turn]
                after = node + step
                if after in parents or owner[after] not in (_FREE, net):
                    continue
                total = cost + history[after] + crowding * users[after] + costs[node >= size]
                if square:
                    square += node
                    if owner[square] not in (_FREE, net):
                        continue
                    total += history[square] + crowding * users[square] + _DIAGONAL - _STRAIGHT
                if heading not in (-1, turn):
                    total += _BEND
                heappush(heap, (total + estimate(after), total, after, node, turn))
            after = (node + size) % (2 * size)
            if grid.drillable[node % size] and after not in parents and after not in tree:
                taken = (after, *grid.via_squares(node))
                total = cost + _VIA_COST + sum(history[c] + crowding * users[c] for c in taken)
                heappush(heap, (total + estimate(after), total, after, node, -1))
        raise RuntimeError(f"no way out from {grid.place(min(tree))}: move the parts apart")

    def _connect(self, job: _Job) -> list[list[int]]:
        tree, waiting = set(job.pads[0]), job.pads[1:]
        paths = []
        while waiting:
            y, x = np.divmod(np.array(list(tree)) % self.grid.size, self.grid.across)
            py, px = np.divmod(
                np.array([p[:1] for p in waiting]) % self.grid.size, self.grid.across
            )
            pad = waiting.pop(int(((x - px) ** 2 + (y - py) ** 2).min(axis=1).argmin()))
            paths.append(self._search(job.net, tree, pad))
            tree.update(paths[-1], pad)
        return paths

    def settle(self, jobs: list[_Job]) -> list[list[list[int]]]:
        routes: list[list[list[int]]] = [[] for _ in jobs]
        held: list[set[int]] = [set() for _ in jobs]
        for _ in range(_ROUNDS):
            for n, job in enumerate(jobs):
                if routes[n] and all(self.users[cell] == 1 for cell in held[n]):
                    continue
                for cell in held[n]:
                    self.users[cell] -= 1
                routes[n] = self._connect(job)
                held[n] = {cell for path in routes[n] for cell in self.grid.cells(path)}
                for cell in held[n]:
                    self.users[cell] += 1
            counts = Counter(cell for cells in held for cell in cells)
            shared = [cell for cell, count in counts.items() if count > 1]
            if not shared:
                return routes
            for cell in shared:
                self.history[cell] += 6
            self.crowding = self.crowding * 3 // 2
        raise RuntimeError(f"nets still cross at {self.grid.place(shared[0])}: make room there")


def _jobs(grid: Grid, copper: list[Copper]) -> list[_Job]:
    """Supplies grow from their fixed tracks, since signals can cut a pour into islands."""
    jobs = []
    for net in sorted({item.net for item in copper} - {""}):
        ends = sorted(grid.entries(item) for item in copper if item.net == net and item.is_pad)
        spine = [
            int(node) + item.layers[0] * grid.size
            for item in copper
            if item.net == net and not item.is_pad
            for node in grid.within(item.shape.buffer(-WIDTH))
        ]
        if net in _POURED:
            jobs += [_Job(net, [spine, *ends])]
        elif not spine and len(ends) > 1:
            jobs.append(_Job(net, ends))
    return jobs


def route(area: BaseGeometry, copper: list[Copper]) -> tuple[list[Track], list[tuple[str, Point]]]:
    """Tracks and vias for every net that its fixed tracks do not already join."""
    grid = Grid(area, copper)
    jobs = _jobs(grid, copper)
    tracks, vias = [], []
    for job, paths in zip(jobs, _Router(grid).settle(jobs), strict=True):
        for path in paths:
            start = path[0]
            for before, node, after in zip(path, path[1:], [*path[2:], None], strict=False):
                if abs(node - before) == grid.size:
                    vias.append((job.net, grid.place(node)))
                    start = node
                elif after is None or after - node != node - before:
                    ends = grid.place(start), grid.place(node)
                    tracks.append(Track(job.net, ends, WIDTH, node >= grid.size))
                    start = node
    return tracks, vias
