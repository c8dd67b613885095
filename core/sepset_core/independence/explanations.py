"""Proofs in words."""

from collections.abc import Mapping, Sequence

from sepset_core.statement import written_name

_MOST_NAMES = 8
_MOST_STEPS = 12


def in_words(names: Sequence[str], joint: str = "and") -> str:
    """Write "a, b and c", cut short if there are many."""
    words = [written_name(name) for name in names[:_MOST_NAMES]]
    if len(names) > _MOST_NAMES:
        words.append(f"{len(names) - _MOST_NAMES:,} more")
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def route_in_words(variables: Sequence[str], forwards: Sequence[bool] | None, length: int | None) -> str:
    """Write "a → b ← c", cut short if it is long. The arguments are the fields of an `OpenPath`."""
    route, *names = map(written_name, variables[:_MOST_STEPS])
    for at, name in enumerate(names):
        if forwards is None:
            route += f" — {name}"
        else:
            route += f" → {name}" if forwards[at] else f" ← {name}"
    if length is None:
        return f"{route} …"
    return f"{route} … ({length:,} variables)" if length > _MOST_STEPS else route


def openness_in_words(inner: Sequence[str], junctions: Sequence[str], openers: Mapping[str, str]) -> str:
    """Say why none of a path's `inner` variables blocks it, as far as `route_in_words` shows them."""
    reasons, passed = [], []
    for at, variable in enumerate(inner[: _MOST_STEPS - 1]):
        name = written_name(variable)
        if variable not in openers:
            passed.append(f"{name} ({junctions[at]})" if junctions else name)
        elif openers[variable] == variable:
            reasons.append(f"{name} (head-to-head) is given")
        else:
            reasons.append(f"{name} (head-to-head) has the given descendant {written_name(openers[variable])}")
    if passed:
        reasons.append(f"{', '.join(passed)} {'are' if len(passed) > 1 else 'is'} not given")
    return "; ".join(reasons) or "nothing can block a single edge"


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
