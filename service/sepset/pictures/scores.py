"""How well a model predicts its targets: ROC and calibration curves, and how often intervals cover."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from sepset.pictures.axes import Axis, draw_frame
from sepset.pictures.svg import (
    BLUE,
    GREEN,
    INK,
    LINE,
    MUTED,
    ORANGE,
    RED,
    VIOLET,
    add,
    canvas,
    describe,
    shortened,
    write,
)
from sepset_core.errors import InvalidRequest, listed

MAX_TARGETS = 6
COLORS = (BLUE, ORANGE, GREEN, VIOLET, RED, INK)
"""A target's commonest states get one each, and the rest are not drawn."""
_PANEL, _LEGEND, _HEIGHT = 310, 230, 350
_LEFT, _SIDE, _TOP = 56, 236, 62


class Line(NamedTuple):
    """`sizes` has the radius of a dot at each point, or is empty."""

    label: str
    color: str
    across: Sequence[float]
    up: Sequence[float]
    sizes: Sequence[float] = ()


def plot_scores(result: dict[str, Any], targets: Sequence[str] = ()) -> Element:
    """Draw a row of panels for each of the first few `targets` of a result of `predict`; by default, of all."""
    if lacking := [target for target in targets if target not in result["scores"]]:
        raise InvalidRequest(f"The job scored no {listed(lacking)}; it scored {listed(result['scores']) or 'nothing'}.")
    drawn = list(dict.fromkeys(targets or result["scores"]))[:MAX_TARGETS]
    root = canvas(2 * _PANEL + _LEGEND, _HEIGHT * len(drawn) or 40, "Predictions against the truth")
    if not drawn:
        write(root, "No row holds the truth of a target", 14, 20, font_weight="bold")
    for number, target in enumerate(drawn):
        row, scores = (
            add(root, "g", class_="target", transform=f"translate(0 {number * _HEIGHT})"),
            result["scores"][target],
        )
        if target in result["curves"]:
            facts = f"accuracy {scores['accuracy']:.3f}, log loss {_figure(scores['log_loss'])}"
            _draw_states(row, scores, result["curves"][target])
        else:
            facts = f"root mean square error {_figure(scores['rmse'])}"
            claimed, held = list(map(float, scores["coverage"])), list(scores["coverage"].values())
            line = Line(target, BLUE, claimed, held, [3] * len(held))
            _draw_panel(row, 0, ("Coverage", "The interval's probability", "Truths within it"), [line])
        write(row, f"{shortened(target, _PANEL)}: {facts}, on {scores['rows']:,.0f} rows", 14, 18, font_weight="bold")
    return root


def _draw_states(row: Element, scores: dict[str, Any], curves: dict[str, Any]) -> None:
    commonest = sorted(curves, key=lambda state: -sum(scores["confusion"][state].values()))[: len(COLORS)]
    rocs, calibrations = [], []
    write(row, "State, and the area under its curve", 2 * _PANEL + 4, _TOP - 18, 12, fill=MUTED)
    for place, (state, color) in enumerate(zip([each for each in curves if each in commonest], COLORS, strict=False)):
        roc, calibration, y = curves[state]["roc"], curves[state]["calibration"], _TOP + 8 + 22 * place
        if roc:
            rocs.append(Line(state, color, [0, *roc["false_positive_rates"]], [0, *roc["true_positive_rates"]]))
        sizes = [1.5 + 5 * (rows / scores["rows"]) ** 0.5 for rows in calibration["rows"]]
        calibrations.append(Line(state, color, calibration["predicted"], calibration["observed"], sizes))
        add(row, "line", x1=2 * _PANEL + 4, x2=2 * _PANEL + 22, y1=y, y2=y, stroke=color, stroke_width=2.5)
        write(row, shortened(state, _LEGEND - 90, 13), 2 * _PANEL + 30, y, 13)
        area = f"{scores['auc'][state]:.3f}" if roc else "none"
        write(row, area, 2 * _PANEL + _LEGEND - 14, y, 13, fill=MUTED, text_anchor="end")
    if rest := len(curves) - len(commonest):
        write(row, f"and {rest:,} rarer", 2 * _PANEL + 30, _TOP + 8 + 22 * len(commonest), 12, fill=MUTED)
    _draw_panel(row, 0, ("ROC", "False positive rate", "True positive rate"), rocs)
    _draw_panel(row, 1, ("Calibration", "Predicted probability", "Observed frequency"), calibrations)


def _draw_panel(row: Element, column: int, words: tuple[str, str, str], lines: Sequence[Line]) -> None:
    """Draw a unit square with its diagonal. `words` are its title, and those of the axes across and up."""
    panel = add(row, "g", class_="panel", transform=f"translate({column * _PANEL} 0)")
    across, up = Axis(0, 1, _LEFT, _LEFT + _SIDE), Axis(0, 1, _TOP + _SIDE, _TOP)
    draw_frame(panel, across, up)
    write(panel, words[0], _LEFT, _TOP - 18, 13, font_weight="bold")
    write(panel, words[1], across.at(0.5), up.start + 32, 11.5, fill=MUTED, text_anchor="middle")
    turned = add(panel, "g", transform=f"translate(16 {up.at(0.5):g}) rotate(-90)")
    write(turned, words[2], 0, 0, 11.5, fill=MUTED, text_anchor="middle")
    add(panel, "line", x1=across.start, x2=across.end, y1=up.start, y2=up.end, stroke=LINE, stroke_dasharray="4 4")
    for line in lines:
        points = [(across.at(x), up.at(y)) for x, y in zip(line.across, line.up, strict=True)]
        group = add(panel, "g", class_="curve", stroke=line.color, fill=line.color)
        describe(group, line.label)
        # A line through dots is faint, since the small ones stand for few rows.
        path, opacity = " ".join(f"{x:.1f},{y:.1f}" for x, y in points), 0.3 if line.sizes else None
        add(group, "polyline", points=path, fill="none", stroke_width=1.6, stroke_opacity=opacity)
        for (x, y), size in zip(points, line.sizes, strict=False):
            add(group, "circle", cx=x, cy=y, r=size, fill_opacity=0.75, stroke="none")


def _figure(number: float | None) -> str:
    return "infinite" if number is None else f"{number:.3g}"
