"""How far a posterior moves when each of the table entries that it depends on most is wrong."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any
from xml.etree.ElementTree import Element

from sepset.pictures.axes import Axis
from sepset.pictures.svg import BLUE, FAINT, INK, MUTED, ORANGE, add, canvas, describe, shortened, text_width, write

MAX_ROWS = 30
_ROW, _BAR, _TOP, _BARS, _LABELS = 24, 14, 62, 380, 640

Parameter = dict[str, Any]


def plot_tornado(result: dict[str, Any]) -> Element:
    """Draw the first `parameters` of a result of `sensitivity`, with the widest bar on top."""
    drawn = sorted(
        islice(_unmirrored(result["parameters"]), MAX_ROWS), key=lambda each: -abs(each["raised"] - each["lowered"])
    )
    labels = [f"{shortened(_written(each), _LABELS, 13)} = {each['value']:.3g}" for each in drawn]
    left, bottom = 28 + max((text_width(label, 13) for label in labels), default=0), _TOP + _ROW * len(drawn)
    now, posterior = (
        result["probability"],
        shortened(f"P({result['variable']}={result['state']} | evidence)", _BARS - 80),
    )
    root = canvas(left + _BARS + 30, bottom + 50, f"The sensitivity of {posterior} to entries of the tables")
    write(root, f"{posterior} = {now:.4g}", 14, 18, font_weight="bold")
    if not drawn:
        write(root, "It depends on no entry", 14, 40, 12, fill=MUTED)
        return root
    write(root, f"■ entry lowered by {result['spread']:g}", 14, 40, 12, fill=ORANGE)
    write(root, f"■ entry raised by {result['spread']:g}", 180, 40, 12, fill=BLUE)
    wide = Axis.over([now, *(each[side] for each in drawn for side in ("lowered", "raised"))], left, left + _BARS)
    across = Axis(max(wide.low, 0), min(wide.high, 1), wide.start, wide.end)
    for x, label in across.ticks():
        add(root, "line", x1=x, x2=x, y1=_TOP, y2=bottom, stroke=FAINT)
        write(root, label, x, bottom + 12, 11, fill=MUTED, text_anchor="middle")
    write(root, "Posterior", left + _BARS / 2, bottom + 32, 11.5, fill=MUTED, text_anchor="middle")
    for number, (each, label) in enumerate(zip(drawn, labels, strict=True)):
        group, y = add(root, "g", class_="parameter"), _TOP + _ROW * (number + 0.5)
        describe(
            group, f"{_written(each)}: {each['lowered']:.4g} to {each['raised']:.4g}, slope {each['derivative']:.3g}"
        )
        write(group, label, left - 12, y, 13, text_anchor="end")
        for side, color in (("lowered", ORANGE), ("raised", BLUE)):
            start, end = sorted([across.at(now), across.at(each[side])])
            add(group, "rect", class_=side, x=start, y=y - _BAR / 2, width=end - start, height=_BAR, fill=color)
    add(root, "line", x1=across.at(now), x2=across.at(now), y1=_TOP, y2=bottom, stroke=INK)
    return root


def _unmirrored(parameters: Sequence[Parameter]) -> Iterator[Parameter]:
    """The two entries of a row of two say the same, so leave out the second."""
    seen: dict[tuple[Any, ...], Parameter] = {}
    for each in parameters:
        first = seen.setdefault((each["variable"], *each["given"].values()), each)
        if not (
            math.isclose(first["value"] + each["value"], 1) and math.isclose(first["derivative"], -each["derivative"])
        ):
            yield each


def _written(parameter: Parameter) -> str:
    given = ", ".join(f"{parent}={state}" for parent, state in parameter["given"].items())
    return f"P({parameter['variable']}={parameter['state']}{f' | {given}' if given else ''})"
