"""Where nodes, edges and plates go. Graphviz is told only numbers, and never a name."""

import cmath
import logging
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
import orjson

from sepset.cache import remember
from sepset.pictures.figure import Edge, Figure, Key, Node
from sepset.pictures.programs import DrawingFailed, run_graphviz
from sepset.pictures.sites import Place
from sepset.pictures.svg import shortened, text_width

log = logging.getLogger(__name__)

Point = complex
"""x + yj, in pixels, with y growing downwards."""

NODE_HEIGHT, FACTOR_SIDE, MAX_LABEL_WIDTH, ARROW_LENGTH = 44, 16, 190, 10
MAX_CURVED_EDGES = 150
_POINTS_PER_INCH = 72
_SCREEN = 800 + 420j


class Route(NamedTuple):
    """Each stroke is a start and then three points for each cubic piece. An arrowhead ends at `tip`."""

    strokes: list[list[Point]]
    tip: Point | None = None


class Box(NamedTuple):
    label: str
    corner: Point
    opposite: Point


@dataclass(frozen=True)
class Layout:
    centers: dict[Key, Point]
    routes: dict[Edge, Route]
    boxes: list[Box] = field(default_factory=list)


def label_of(node: Node) -> str:
    return shortened(node.label, MAX_LABEL_WIDTH)


def size_of(node: Node) -> Point:
    if node.variable is None:
        return complex(FACTOR_SIDE, FACTOR_SIDE)
    return complex(max(NODE_HEIGHT, round(1.08 * text_width(label_of(node))) + 24), NODE_HEIGHT)


def lay_out(figure: Figure) -> Layout:
    places = {node.place for node in figure.nodes.values()}
    if None not in places and len(places) == len(figure.nodes):
        return _on_grid(figure)
    return _by_graphviz(figure) or _on_circle(figure)


def _by_graphviz(figure: Figure) -> Layout | None:
    # In layers, a dense graph takes seconds and comes out as a tangle many screens wide.
    is_sparse = len(figure.edges) <= 60 + 2 * len(figure.nodes)
    layered = is_sparse and any(edge.directed for edge in figure.edges)
    if not layered and not any(node.plates for node in figure.nodes.values()):
        splines = "true" if len(figure.edges) <= MAX_CURVED_EDGES else "line"
        return _ask(figure, "neato", f'mode=sgd overlap=vpsc sep="+14" esep="+6" splines={splines} pack=30')
    spacing = "nodesep=0.4 ranksep=0.62" if len(figure.nodes) <= 20 else "nodesep=0.22 ranksep=0.4"
    options = f"{spacing} nslimit=10 mclimit=2"
    downwards = _ask(figure, "dot", options)
    if downwards is None or _screens(downwards) <= 1:
        return downwards
    rightwards = _ask(figure, "dot", f"{options} rankdir=LR")
    return rightwards if rightwards and _screens(rightwards) < 0.85 * _screens(downwards) else downwards


def _screens(layout: Layout) -> float:
    """How many times too large the layout is for a usual window."""
    centers = layout.centers.values()
    across, down = [center.real for center in centers], [center.imag for center in centers]
    return max((max(across) - min(across)) / _SCREEN.real, (max(down) - min(down)) / _SCREEN.imag)


def _ask(figure: Figure, engine: str, options: str) -> Layout | None:
    numbers = {key: number for number, key in enumerate(figure.nodes)}
    plates: list[str] = []
    source = "\n".join(
        [
            f'digraph {{ graph [{options}]; node [label="" fixedsize=true]',
            *_statements(sorted(enumerate(figure.nodes.values()), key=lambda item: item[1].plates), 0, plates),
            *(_edge_statement(figure, edge, number, numbers) for number, edge in enumerate(figure.edges)),
            "}",
        ]
    )
    try:
        answer = remember(("layout", engine, source), lambda: memoryview(run_graphviz(engine, source)))
    except DrawingFailed as failure:  # not remembered, since a less busy machine may finish in time
        log.warning("Graphviz gave no layout: %s", failure)
        return None
    graph = orjson.loads(answer)
    objects = {each["name"]: each for each in graph["objects"]}
    corners = (objects[f"cluster{number}"]["bb"].split(",") for number in range(len(plates)))
    return Layout(
        {key: _point(objects[f"n{number}"]["pos"]) for key, number in numbers.items()},
        {figure.edges[int(edge["id"])]: _route(edge) for edge in graph.get("edges", ()) if "pos" in edge},
        [
            Box(label, complex(float(left), -float(top)), complex(float(right), -float(bottom)))
            for label, (left, bottom, right, top) in zip(plates, corners, strict=True)
        ],
    )


def _statements(nodes: list[tuple[int, Node]], depth: int, plates: list[str]) -> Iterator[str]:
    """Nest the nodes in a cluster for each plate. Clusters cannot cross, so a plate that crosses another gets two."""
    for plate, members in groupby(nodes, key=lambda item: item[1].plates[depth : depth + 1]):
        if plate:
            plates.append(plate[0])
            yield f"subgraph cluster{len(plates) - 1} {{ margin=24"
            yield from _statements(list(members), depth + 1, plates)
            yield "}"
            continue
        for number, node in members:
            inches, shape = size_of(node) / _POINTS_PER_INCH, "box" if node.variable is None else "ellipse"
            yield f"n{number} [shape={shape} width={inches.real:.3f} height={inches.imag:.3f}]"


def _edge_statement(figure: Figure, edge: Edge, number: int, numbers: dict[Key, int]) -> str:
    length = (sum(size_of(figure.nodes[end]).real for end in edge[:2]) / 2 + 56) / _POINTS_PER_INCH
    direction = "forward" if edge.directed else "none"
    return f"n{numbers[edge.tail]} -> n{numbers[edge.head]} [id={number} dir={direction} len={length:.2f}]"


def _point(text: str) -> Point:
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))


def _route(edge: dict[str, Any]) -> Route:
    points = edge["pos"].split()
    tip = _point(points.pop(0)) if points[0].startswith("e") else None
    return Route([[_point(point) for point in points]], tip)


def _on_grid(figure: Figure) -> Layout:
    places = {key: node.place or () for key, node in figure.nodes.items()}
    width = max(size_of(node).real for node in figure.nodes.values())
    layers = 1 + math.ceil(max(place[2] for place in places.values()))
    steps = (layers * (width + 30), layers * (NODE_HEIGHT + 30) * 1j, complex(width + 14, -NODE_HEIGHT - 14))

    def point(place: Place) -> Point:
        return sum(at * step for at, step in zip(place, steps, strict=True))

    centers, routes = {key: point(place) for key, place in places.items()}, {}
    points = np.array(list(centers.values()))
    for edge in figure.edges:
        start, end = centers[edge.tail], centers[edge.head]
        if way := figure.stubs.get(edge):
            # A bond across a periodic boundary leaves at one side and comes back at the other.
            stub = _rim(figure.nodes[edge.tail], point(way)) + 16 * _unit(point(way))
            routes[edge] = Route([_line(start, start + stub), _line(end, end - stub)])
        elif _passes_a_node(start, end, points):
            bow = 1j * _unit(end - start) * (steps[1].imag if abs((end - start).real) > 1 else steps[0]) * 0.6
            routes[edge] = Route([[start, (3 * start + end) / 4 + bow, (start + 3 * end) / 4 + bow, end]])
        else:
            routes[edge] = _straight(figure, edge, centers)
    return Layout(centers, routes)


def _passes_a_node(start: Point, end: Point, centers: Any) -> bool:
    along = (centers - start) / (end - start)
    return bool(((along.real > 0.01) & (along.real < 0.99) & (abs(along.imag * abs(end - start)) < 1)).any())


def _on_circle(figure: Figure) -> Layout:
    count = len(figure.nodes)
    radius = max(size_of(node).real + 20 for node in figure.nodes.values()) * max(count, 6) / cmath.tau
    centers = {key: cmath.rect(radius, cmath.tau * at / count) for at, key in enumerate(figure.nodes)}
    return Layout(centers, {edge: _straight(figure, edge, centers) for edge in figure.edges})


def _straight(figure: Figure, edge: Edge, centers: dict[Key, Point]) -> Route:
    start, along = centers[edge.tail], centers[edge.head] - centers[edge.tail]
    tip = centers[edge.head] - _rim(figure.nodes[edge.head], along)
    if edge.directed:
        return Route([_line(start, tip - ARROW_LENGTH * _unit(along))], tip)
    return Route([_line(start, tip)])


def _line(start: Point, end: Point) -> list[Point]:
    return [start, start, end, end]


def _unit(direction: Point) -> Point:
    return direction / abs(direction)


def _rim(node: Node, direction: Point) -> Point:
    """Return the way from a node's centre to the edge of its ellipse."""
    size = size_of(node)
    return direction / abs(complex(2 * direction.real / size.real, 2 * direction.imag / size.imag))
