"""Proofs in words."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from sepset_core.statement import written_name

JUNCTIONS = ("tail-to-tail", "head-to-tail", "head-to-head")
"""By the number of arrowheads that meet at the variable."""

_MOST_NAMES = 8
_MOST_STEPS = 12


class Step(TypedDict):
    variable: str
    junction: NotRequired[str]
    opened_by: NotRequired[str]


def in_words(names: Sequence[str], joint: str = "and") -> str:
    """Write "a, b and c", cut short if there are many."""
    words = [written_name(name) for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        words.append(f"{len(names) - _MOST_NAMES:,} more")
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def open_in_words(path: Sequence[Step], forwards: Sequence[bool] | None, length: int | None) -> str:
    """`forwards` says which way each edge points, if edges do. `length` is the path's before it was cut, if known."""
    shown = path[:_MOST_STEPS]
    names = [written_name(step["variable"]) for step in shown]
    route = names[0]
    for at, name in enumerate(names[1:]):
        route += f" {'—' if forwards is None else '→' if forwards[at] else '←'} {name}"
    if length is None or length > len(shown):
        route += f" … ({length:,} variables)" if length else " …"
    reasons, passed = [], []
    for name, step in zip(names[1 : length and length - 1], shown[1:], strict=False):
        if "opened_by" not in step:
            passed.append(f"{name} ({step['junction']})" if "junction" in step else name)
        elif step["opened_by"] == step["variable"]:
            reasons.append(f"{name} (head-to-head) is given")
        else:
            reasons.append(f"{name} (head-to-head) has the given descendant {written_name(step['opened_by'])}")
    if passed:
        reasons.append(f"{', '.join(passed)} {'are' if len(passed) > 1 else 'is'} not given")
    why = "; ".join(reasons) or "nothing can block a single edge"
    return f"The path {route} is open: {why}. An open path allows dependence, and does not prove it."


def blocked_in_words(
    x: Sequence[str], y: Sequence[str], blockers: Sequence[str], colliders: Sequence[str], unlisted: bool
) -> str:
    """With `unlisted`, there may be closed colliders other than those named."""
    places = [f"at {in_words(blockers, 'or')} (given)"] if blockers else []
    if colliders or unlisted:
        where = "a junction" if unlisted else in_words(colliders, "or")
        places.append(f"at {where} (head-to-head, with nothing given there or below)")
    ends = f"from {in_words(x, 'or')} to {in_words(y, 'or')}"
    return f"Every path {ends} is blocked {', or '.join(places)}." if places else f"There is no path {ends}."
