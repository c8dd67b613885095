"""A figure, its layout and its marks, as SVG. Every role of a node has a word as well as a colour."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from urllib.parse import quote
from xml.etree.ElementTree import Element

from sepset.pictures import svg
from sepset.pictures.figure import Figure, Node
from sepset.pictures.layout import Box, Layout, Point, Route, label_of, lay_out, size_of
from sepset.pictures.marks import Marks
from sepset.pictures.svg import BLUE, GREEN, INK, LINE, MUTED, ORANGE, PAPER, RED, VIOLET, add, write

MARGIN, CAPTION_LINE, CAPTION_SIZE, MIN_CAPTION_WIDTH = 30, 19, 12.5, 520


@dataclass(frozen=True)
class Look:
    fill: str = PAPER
    stroke: str = "#465063"
    ink: str = INK
    weight: float = 1.4
    tag: str = ""


# A later role's look overrides an earlier one's.
_NODE_LOOKS: dict[str, dict[str, str | float]] = {
    "added": {"fill": "#e2f5ec", "stroke": GREEN, "weight": 2.2, "tag": "added"},
    "removed": {"fill": "#fde9ec", "stroke": RED, "weight": 2.2, "tag": "removed"},
    "blanket": {"fill": "#e2f5ec", "stroke": GREEN, "weight": 2.2, "tag": "blanket"},
    "path": {"fill": "#fff3e6", "stroke": ORANGE, "weight": 2.4, "tag": ""},
    "given": {"fill": "#ccd2dd"},
    "opener": {"stroke": ORANGE, "weight": 2.4, "tag": "opens"},
    "blocker": {"stroke": GREEN, "weight": 3, "tag": "blocks"},
    "collider": {"stroke": GREEN, "weight": 3, "tag": "closed"},
    "forbidden": {"stroke": RED, "weight": 3, "tag": "forbidden"},
    "exposure": {"fill": BLUE, "stroke": BLUE, "ink": PAPER, "tag": "exposure"},
    "outcome": {"fill": VIOLET, "stroke": VIOLET, "ink": PAPER, "tag": "outcome"},
    "target": {"fill": BLUE, "stroke": BLUE, "ink": PAPER, "tag": "target"},
    "x": {"fill": BLUE, "stroke": BLUE, "ink": PAPER, "tag": "X"},
    "y": {"fill": VIOLET, "stroke": VIOLET, "ink": PAPER, "tag": "Y"},
}
_EDGE_LOOKS = {
    "": (LINE, 1.4),
    "path": (ORANGE, 3.2),
    "added": (GREEN, 3),
    "removed": (RED, 3),
    "causal": (GREEN, 3),
    "biasing": (RED, 2.2),
}


def draw(figure: Figure, within: Figure, marks: Marks, title: str) -> Element:
    """Draw `figure` where its parts lie in the layout of `within`, so that two versions can share one."""
    layout = lay_out(within)
    corner, size = _frame(within, layout)
    room = max(size.real - 2 * MARGIN, MIN_CAPTION_WIDTH)
    caption = [svg.shortened(line, room, CAPTION_SIZE) for line in marks.caption.values()]
    width = max([size.real, *(svg.text_width(line, CAPTION_SIZE) + MARGIN for line in caption)])
    caption_height = CAPTION_LINE * (len(caption) + 0.5) if caption else 0
    root = svg.canvas(width, size.imag + caption_height, title)
    shift = (width - size.real) / 2 - corner
    scene = add(root, "g", class_="scene", transform=f"translate({shift.real:.1f} {shift.imag:.1f})")
    add(scene, "rect", class_="frame", x=corner.real, y=corner.imag, width=size.real, height=size.imag, fill="none")
    for box in layout.boxes:
        _draw_plate(scene, box)
    for edge in sorted((edge for edge in figure.edges if edge in layout.routes), key=marks.edges.__contains__):
        hidden = figure.nodes[edge.tail].latent or figure.nodes[edge.head].latent
        _draw_edge(scene, layout.routes[edge], marks.edges.get(edge, ""), hidden)
    for key, node in figure.nodes.items():
        roles = marks.nodes.get(key, [])
        _draw_node(scene, node, layout.centers[key], [*roles, "given"] if node.selected else roles)
    for row, (kind, line) in enumerate(zip(marks.caption, caption, strict=True)):
        y = size.imag + CAPTION_LINE * row + 4
        write(root, line, width / 2, y, CAPTION_SIZE, class_=f"caption {kind}", fill=MUTED, text_anchor="middle")
    return root


def _frame(figure: Figure, layout: Layout) -> tuple[Point, Point]:
    points = [point for route in layout.routes.values() for stroke in route.strokes for point in stroke]
    points += [corner for box in layout.boxes for corner in box[1:]]
    points += [layout.centers[key] + side * size_of(node) / 2 for key, node in figure.nodes.items() for side in (-1, 1)]
    across, down = [point.real for point in points], [point.imag for point in points]
    corner = complex(min(across) - MARGIN, min(down) - MARGIN)
    return corner, complex(max(across) + MARGIN, max(down) + MARGIN) - corner


def _draw_plate(scene: Element, box: Box) -> None:
    group, size = add(scene, "g", class_="plate"), box.opposite - box.corner
    svg.describe(group, f"Plate {box.label}")
    place = {"x": box.corner.real, "y": box.corner.imag, "width": size.real, "height": size.imag}
    add(group, "rect", **place, rx=8, fill=LINE, fill_opacity=0.06, stroke=LINE)
    label = svg.shortened(box.label, size.real - 12, 12)
    write(group, label, box.opposite.real - 8, box.opposite.imag - 12, 12, fill=MUTED, text_anchor="end")


def _draw_edge(scene: Element, route: Route, role: str, hidden: bool) -> None:
    color, weight = _EDGE_LOOKS[role]
    group = add(scene, "g", class_=f"edge {role}".strip(), stroke=color, stroke_linejoin="round")
    if role in ("causal", "biasing"):
        svg.describe(group, f"On a {role} path")
    outline = " ".join(f"M{_listed(stroke[:1])} C{_listed(stroke[1:])}" for stroke in route.strokes)
    dashes = "6 4" if hidden else None
    if role in ("removed", "biasing"):
        dashes = "3 3"
    add(group, "path", d=outline, fill="none", stroke_width=weight, stroke_dasharray=dashes)
    if route.tip is not None:
        base = route.strokes[0][-1]
        wing = (route.tip - base) * (0.55j if role else 0.36j)
        add(group, "polygon", points=_listed([route.tip, base + wing, base - wing]), fill=color)


def _draw_node(scene: Element, node: Node, center: Point, roles: Sequence[str]) -> None:
    look, half = Look(), size_of(node) / 2
    for role in filter(roles.__contains__, _NODE_LOOKS):
        look = replace(look, **_NODE_LOOKS[role])  # type: ignore[arg-type]
    group = add(
        scene,
        "g",
        class_=" ".join(["factor" if node.variable is None else "variable", *dict.fromkeys(roles)]),
        transform=f"translate({center.real:.1f} {center.imag:.1f})",
        # Percent-encoded, since a name may hold characters that XML cannot.
        data_variable=node.variable and quote(node.variable, safe=""),
        text_anchor="middle",
    )
    svg.describe(group, node.tooltip)
    if node.variable is None:
        add(group, "rect", x=-half.real, y=-half.imag, width=2 * half.real, height=2 * half.imag, fill=look.stroke)
        halo: dict[str, svg.Value] = {"stroke": PAPER, "stroke_width": 4, "paint_order": "stroke"}
        write(group, svg.shortened(node.label, 76, 12), 0, -half.imag - 9, 12, fill=MUTED, **halo)
    else:
        outline: dict[str, svg.Value] = {"stroke": look.stroke, "stroke_width": look.weight}
        dashes = "5 4" if node.latent else None
        add(group, "ellipse", rx=half.real, ry=half.imag, fill=look.fill, stroke_dasharray=dashes, **outline)
        write(group, label_of(node), 0, 0, fill=look.ink)
        if look.tag:
            _draw_tag(group, look.tag, (half.imag + 1) * 1j, look.stroke)
    if node.unseen:
        _draw_tag(group, f"+{node.unseen:,}", complex(half.real, 0.55 * half.imag), MUTED)


def _draw_tag(group: Element, text: str, center: Point, color: str) -> None:
    width = max(17, svg.text_width(text, 10.5) + 11)
    place = {"x": center.real - width / 2, "y": center.imag - 8.5, "width": width, "height": 17}
    add(group, "rect", **place, rx=8.5, fill=color, stroke=PAPER, stroke_width=1.5)
    write(group, text, center.real, center.imag, 10.5, fill=PAPER, font_weight="bold")


def _listed(points: Sequence[Point]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)
