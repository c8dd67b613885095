"""How strongly the data depart from each independence that a model implies."""

from collections.abc import Sequence
from typing import Any
from xml.etree.ElementTree import Element

from sepset.pictures.axes import Axis
from sepset.pictures.marks import typeset
from sepset.pictures.svg import FAINT, INK, LINE, MUTED, PAPER, RED, add, canvas, describe, shortened, text_width, write

MAX_ROWS = 30
_ROW, _TOP, _BARS, _LABELS = 24, 62, 340, 340


def plot_effects(results: Sequence[dict[str, Any]]) -> Element:
    """Draw the largest effects among the `results` of `data-check`, the violations first."""
    tested = [result for result in results if result["effect"] is not None]
    drawn = sorted(tested, key=lambda result: (not result["violated"], -result["effect"]))[:MAX_ROWS]
    statements = [typeset(row) for row in drawn]
    labels = [shortened(statement, _LABELS, 13) for statement in statements]
    left, bottom = 28 + max((text_width(label, 13) for label in labels), default=0), _TOP + _ROW * len(drawn)
    root = canvas(left + _BARS + 56, bottom + 50, "The effect in the data of each implied independence")
    which = f"The first {len(drawn)} of {len(tested):,}" if len(drawn) < len(tested) else f"All {len(tested)}"
    write(root, f"{which} tested statements" if tested else "Nothing could be tested", 14, 18, font_weight="bold")
    write(root, "● violated", 14, 40, 12, fill=RED)
    write(root, "○ consistent with the data", 92, 40, 12, fill=MUTED)
    across = Axis(0, max([0.1, *(row["effect"] for row in drawn)]), left, left + _BARS)
    for x, label in across.ticks():
        add(root, "line", x1=x, x2=x, y1=_TOP, y2=bottom, stroke=FAINT)
        write(root, label, x, bottom + 12, 11, fill=MUTED, text_anchor="middle")
    write(root, "Effect, from 0 to 1", left + _BARS / 2, bottom + 32, 11.5, fill=MUTED, text_anchor="middle")
    for number, (row, statement, label) in enumerate(zip(drawn, statements, labels, strict=True)):
        x, y, violated = across.at(row["effect"]), _TOP + _ROW * (number + 0.5), row["violated"]
        group, color = add(root, "g", class_="violated" if violated else "consistent"), RED if violated else LINE
        describe(group, f"{statement}: effect {row['effect']:.3g}, adjusted p {row['adjusted_p_value']:.2g}")
        write(group, label, left - 12, y, 13, fill=INK if violated else MUTED, text_anchor="end")
        add(group, "line", x1=left, x2=x, y1=y, y2=y, stroke=color, stroke_width=2)
        add(group, "circle", cx=x, cy=y, r=4, stroke=color, stroke_width=1.6, fill=color if violated else PAPER)
        write(group, f"{row['effect']:.2f}", x + 10, y, 11, fill=MUTED)
    return root
