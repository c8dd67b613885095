"""An Ising model's observables against temperature."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from sepset.pictures.axes import Axis
from sepset.pictures.svg import BLUE, FAINT, LINE, MUTED, ORANGE, PAPER, add, canvas, describe, write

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
WIDTH, HEIGHT, COLUMNS = 320, 250, 3
_LEFT, _RIGHT, _TOP, _BOTTOM = 62, WIDTH - 14, 38, HEIGHT - 46


class Reading(NamedTuple):
    temperature: float
    mean: float
    error: float
    converged: bool


def plot_curves(points: Sequence[dict[str, Any]], observables: Sequence[str]) -> Element:
    """Draw a panel for each observable, from the `points` of `ising-sample` or `ising-exact`."""
    rows = (len(observables) + COLUMNS - 1) // COLUMNS
    title = f"{', '.join(TITLES[observable] for observable in observables)} against temperature"
    root = canvas(WIDTH * min(len(observables), COLUMNS), HEIGHT * rows, title)
    for number, observable in enumerate(observables):
        row, column = divmod(number, COLUMNS)
        panel = add(root, "g", class_="panel", transform=f"translate({column * WIDTH} {row * HEIGHT})")
        write(panel, TITLES[observable], 14, 17, font_weight="bold")
        if readings := sorted(filter(None, (_reading(point, observable) for point in points))):
            _draw_panel(panel, readings)
        else:
            write(panel, "Not measured", WIDTH / 2, HEIGHT / 2, fill=MUTED, text_anchor="middle")
    return root


def _reading(point: dict[str, Any], observable: str) -> Reading | None:
    value = point.get(observable)
    mean, error = (value["mean"], value["error"]) if isinstance(value, dict) else (value, 0)
    return None if mean is None else Reading(point["temperature"], mean, error or 0, point.get("converged", True))


def _draw_panel(panel: Element, readings: Sequence[Reading]) -> None:
    across = Axis.over([reading.temperature for reading in readings], _LEFT, _RIGHT)
    up = Axis.over([reading.mean + side * reading.error for reading in readings for side in (-1, 1)], _BOTTOM, _TOP)
    for y, label in up.ticks():
        add(panel, "line", x1=_LEFT, x2=_RIGHT, y1=y, y2=y, stroke=FAINT)
        write(panel, label, _LEFT - 7, y, 11, fill=MUTED, text_anchor="end")
    for x, label in across.ticks():
        add(panel, "line", x1=x, x2=x, y1=_BOTTOM, y2=_BOTTOM + 4, stroke=LINE)
        write(panel, label, x, _BOTTOM + 14, 11, fill=MUTED, text_anchor="middle")
    add(panel, "line", x1=_LEFT, x2=_RIGHT, y1=_BOTTOM, y2=_BOTTOM, stroke=LINE)
    write(panel, "Temperature", _LEFT, _BOTTOM + 32, 11.5, fill=MUTED)
    if not all(reading.converged for reading in readings):
        write(panel, "○ not converged", _RIGHT, _BOTTOM + 32, 11, fill=ORANGE, text_anchor="end")
    curve = " ".join(f"{across.at(reading.temperature):.1f},{up.at(reading.mean):.1f}" for reading in readings)
    add(panel, "polyline", points=curve, fill="none", stroke=BLUE, stroke_opacity=0.35, stroke_width=1.5)
    for temperature, mean, error, converged in readings:
        x, color = across.at(temperature), BLUE if converged else ORANGE
        mark = add(panel, "g", class_="reading", stroke=color, stroke_width=1.4)
        describe(mark, f"T = {temperature:g}: {mean:.6g}{f' ± {error:.2g}' if error else ''}")
        if error:
            low, high = up.at(mean - error), up.at(mean + error)
            add(mark, "path", class_="error", d=f"M{x - 5:.1f},{low:.1f}h10m-5,0V{high:.1f}m-5,0h10", fill="none")
        add(mark, "circle", cx=x, cy=up.at(mean), r=2.4, fill=color if converged else PAPER)
