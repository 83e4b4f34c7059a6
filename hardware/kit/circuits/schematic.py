"""A one-sheet schematic from KiCad 6, and the nets that its wires and labels make.

KiCad 6 has no way to export either without a display. Places have y upwards.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import sexpdata
import shapely
from scipy.cluster.hierarchy import DisjointSet

from trouble_pi.common.errors import Problem

from ..geometry import Point, beside, turned
from .kicad import refuse_newer

Node = list[Any]


def children(node: Node, *names: str) -> list[Node]:
    return [one for one in node if isinstance(one, list) and str(one[0]) in names]


def values(node: Node, name: str) -> Node:
    """Those of the first child with this name, if there is one."""
    return next((one[1:] for one in children(node, name)), [])


def place(node: Node, name: str = "at") -> Point:
    x, y, *_ = values(node, name)
    return round(x, 2), round(-y, 2)


class Pin(NamedTuple):
    ref: str
    number: str
    name: str
    kind: str
    """KiCad's word for what it does, such as `input` or `power_in`."""
    at: Point


@dataclass(frozen=True)
class Symbol:
    node: Node
    drawing: Node
    """Its entry in the sheet's own copy of the libraries."""

    @cached_property
    def fields(self) -> dict[str, str]:
        return {one[1]: one[2] for one in children(self.node, "property")}

    @property
    def ref(self) -> str:
        return self.fields["Reference"]

    @property
    def uuid(self) -> str:
        return str(values(self.node, "uuid")[0])

    @property
    def bought(self) -> bool:
        return str(*values(self.node, "in_bom")) == "yes"

    def number(self, field: str) -> float:
        try:
            return float(self.fields[field])
        except (KeyError, ValueError):
            raise Problem(f"{self.ref} needs a number in a field named {field}.") from None

    def placed(self, point: Node | Point) -> Point:
        """From the library's axes to the sheet's."""
        x, y = turned((point[0], point[1]), values(self.node, "at")[2])
        mirror = list(map(str, values(self.node, "mirror")))
        x, y = beside(place(self.node), (-x if "y" in mirror else x, -y if "x" in mirror else y))
        return round(x, 2), round(y, 2)

    def items(self, *names: str) -> Iterator[Node]:
        for unit in children(self.drawing, "symbol"):
            _, number, style = unit[1].rsplit("_", 2)
            if int(number) in (0, *values(self.node, "unit")) and int(style) < 2:
                yield from children(unit, *names)

    @cached_property
    def pins(self) -> list[Pin]:
        def pin(node: Node) -> Pin:
            number, name = values(node, "number")[0], values(node, "name")[0]
            return Pin(self.ref, number, name, str(node[1]), self.placed(values(node, "at")))

        return list(map(pin, self.items("pin")))


class Schematic:
    def __init__(self, path: Path) -> None:
        refuse_newer(path)
        self.root: Node = sexpdata.loads(path.read_text("utf-8"), nil=None, true=None)
        if children(self.root, "sheet", "bus"):
            raise Problem(f"{path.name} has a bus or a second sheet. Use labels, on one sheet.")
        library = {one[1]: one for one in values(self.root, "lib_symbols")}
        self.symbols = [
            Symbol(one, library[(values(one, "lib_name") or values(one, "lib_id"))[0]])
            for one in children(self.root, "symbol")
        ]
        self.parts = {one.ref: one for one in self.symbols if not one.ref.startswith("#")}
        self.labels = children(self.root, "label", "global_label")
        self.wires = [
            [(round(x, 2), round(-y, 2)) for _, x, y in values(wire, "pts")]
            for wire in children(self.root, "wire")
        ]

    def titled(self, key: str) -> str:
        return str(*values(values(self.root, "title_block"), key))

    @cached_property
    def nets(self) -> list[set[Pin]]:
        """Every pin is in one, power symbols' and flags' too."""
        pins = [pin for symbol in self.symbols for pin in symbol.pins]
        links: list[tuple[Point, Point | str]] = [(start, end) for start, end in self.wires]
        links += [(place(label), label[1]) for label in self.labels]
        links += [(pin.at, pin.name) for pin in pins if pin.ref.startswith("#PWR")]
        for at in map(place, (*self.labels, *children(self.root, "junction"))):
            spot = shapely.Point(at)
            links += [(at, w[0]) for w in self.wires if shapely.LineString(w).dwithin(spot, 0.01)]
        joined = DisjointSet([*(pin.at for pin in pins), *(end for link in links for end in link)])
        for link in links:
            joined.merge(*link)
        found = defaultdict(set)
        for pin in pins:
            found[joined[pin.at]].add(pin)
        return list(found.values())

    @property
    def joins(self) -> set[frozenset[tuple[str, str]]]:
        """The parts' pins, as references and numbers, net by net."""
        nets = (
            {(pin.ref, pin.number) for pin in net if pin.ref in self.parts} for net in self.nets
        )
        return {frozenset(net) for net in nets if net}
