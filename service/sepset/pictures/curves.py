"""An Ising model's observables against temperature or field."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from sepset.pictures.axes import Axis, draw_frame
from sepset.pictures.svg import BLUE, GREEN, MUTED, ORANGE, PAPER, add, canvas, describe, write

TITLES = {
    "energy": "Energy per spin",
    "abs_magnetization": "Absolute magnetisation",
    "specific_heat": "Specific heat",
    "susceptibility": "Susceptibility",
    "binder": "Binder cumulant",
    "magnetization": "Magnetisation",
    "staggered_magnetization": "Staggered magnetisation",
    "correlation_length": "Correlation length",
    "overlap": "Overlap",
    "overlap_susceptibility": "Overlap susceptibility",
    "overlap_binder": "Overlap Binder cumulant",
}
USUAL = tuple(TITLES)[:6]
_SYMBOLS = {"temperature": "T", "field": "h"}
_MOST_LABELS = 4
WIDTH, HEIGHT, COLUMNS = 320, 250, 3
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, WIDTH - 14, 38, HEIGHT - 46


class Reading(NamedTuple):
    """`curve` is the value of the other quantity, in a scan over both temperatures and fields."""

    curve: float
    position: float
    mean: float
    error: float
    converged: bool


def plot_curves(points: Sequence[dict[str, Any]], observables: Sequence[str]) -> Element:
    """Draw a panel for each observable, from the `points` of `ising-sample` or `ising-exact`.

    Of temperature and field, the one with more values runs across, and the other has a curve for each of its own.
    """
    counts = {name: len({point.get(name) for point in points}) for name in _SYMBOLS}
    across, other = sorted(_SYMBOLS, key=lambda name: -counts[name])
    rows = (len(observables) + COLUMNS - 1) // COLUMNS
    title = f"{', '.join(TITLES[observable] for observable in observables)} against {across}"
    root = canvas(WIDTH * min(len(observables), COLUMNS), HEIGHT * rows, title)
    for number, observable in enumerate(observables):
        row, column = divmod(number, COLUMNS)
        panel = add(root, "g", class_="panel", transform=f"translate({column * WIDTH} {row * HEIGHT})")
        write(panel, TITLES[observable], 14, 17, font_weight="bold")
        if readings := sorted(filter(None, (_reading(point, observable, across, other) for point in points))):
            _draw_panel(panel, readings, across, other)
        else:
            write(panel, "Not measured", WIDTH / 2, HEIGHT / 2, fill=MUTED, text_anchor="middle")
    return root


def _reading(point: dict[str, Any], observable: str, across: str, other: str) -> Reading | None:
    value = point.get(observable)
    mean, error = (value["mean"], value["error"]) if isinstance(value, dict) else (value, 0)
    if mean is None:
        return None
    return Reading(point.get(other, 0), point[across], mean, error or 0, point.get("converged", True))


def _draw_panel(panel: Element, readings: Sequence[Reading], quantity: str, other: str) -> None:
    across = Axis.over([reading.position for reading in readings], _LEFT, _RIGHT)
    up = Axis.over([reading.mean + side * reading.error for reading in readings for side in (-1, 1)], _BOTTOM, _TOP)
    draw_frame(panel, across, up)
    write(panel, quantity.capitalize(), _LEFT, _BOTTOM + 32, 11.5, fill=MUTED)
    if not all(reading.converged for reading in readings):
        write(panel, "○ not converged", _RIGHT, _BOTTOM + 32, 11, fill=ORANGE, text_anchor="end")
    curves = {value: list(curve) for value, curve in groupby(readings, lambda reading: reading.curve)}
    colors = dict(zip(curves, _shades(len(curves)), strict=True))
    for value, curve in curves.items():
        line = " ".join(f"{across.at(reading.position):.1f},{up.at(reading.mean):.1f}" for reading in curve)
        add(panel, "polyline", points=line, fill="none", stroke=colors[value], stroke_opacity=0.35, stroke_width=1.5)
    if len(curves) > 1:
        named = list(curves) if len(curves) <= _MOST_LABELS else [min(curves), max(curves)]
        for place, value in enumerate(named):
            x = _LEFT + place * (_RIGHT - _LEFT) / len(named)
            write(panel, f"{_SYMBOLS[other]} = {value:.4g}", x, _TOP - 7, 10, fill=colors[value])
    for value, position, mean, error, converged in readings:
        x, color = across.at(position), colors[value] if converged else ORANGE
        mark = add(panel, "g", class_="reading", stroke=color, stroke_width=1.4)
        where = f"{_SYMBOLS[quantity]} = {position:g}" + (f", {_SYMBOLS[other]} = {value:g}" if len(curves) > 1 else "")
        describe(mark, f"{where}: {mean:.6g}{f' ± {error:.2g}' if error else ''}")
        if error:
            low, high = up.at(mean - error), up.at(mean + error)
            add(mark, "path", class_="error", d=f"M{x - 5:.1f},{low:.1f}h10m-5,0V{high:.1f}m-5,0h10", fill="none")
        add(mark, "circle", cx=x, cy=up.at(mean), r=2.4, fill=color if converged else PAPER)


def _shades(count: int) -> list[str]:
    """Return colours that run evenly from blue to green."""
    first, last = (list(bytes.fromhex(color[1:])) for color in (BLUE, GREEN))
    return [f"#{bytes(shade).hex()}" for shade in np.linspace(first, last, count).round().astype(int).tolist()]
