"""What the writers share: a network as plain records, its numbers as text, and warnings of what a format loses."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import orjson

from sepset_core.arrays import Floats
from sepset_core.errors import InvalidRequest, listed, shown
from sepset_core.models import Model, require_tables
from sepset_core.models.distributions import ConditionalGaussians, Tables
from sepset_core.variables import Notes, States

Written = tuple[str | Iterable[str], list[str]]
"""A file's text, whole or in pieces, and its warnings. Making the pieces raises nothing."""
CONTROLS = r"\x00-\x1f\x7f\ufffe\uffff"
_NOTES = {
    "continuous": "that these variables are continuous",
    "cuts": "the cuts of",
    "latent": "that these variables are latent",
    "selected": "that these variables are selected",
    "label": "the labels of",
    "description": "the descriptions of",
    "position": "the positions of",
    "marks": "the marks of",
}


@dataclass(frozen=True)
class Node:
    """A variable of a Bayesian network. `parents` are places in the list of nodes; `rows` are numbers with spaces."""

    name: str
    states: States
    notes: Notes
    parents: list[int]
    rows: list[str]


def nodes_of(model: Model, format: str, holds_continuous: bool = False) -> list[Node]:
    """Return the variables with their tables as they were given, or refuse a model that has none."""
    return list(each_node(model, format, holds_continuous))


def each_node(model: Model, format: str, holds_continuous: bool = False) -> Iterator[Node]:
    """Refuse as `nodes_of` does, and then make the nodes one at a time."""
    if not model.graph.directed:
        others = "'json'" if model.is_gaussian else "'json', 'uai'"
        raise InvalidRequest(
            f"The format {format!r} holds Bayesian networks only, and this model's kind is {model.kind!r}; "
            f"export it as {others} or 'dot'."
        )
    variables, distribution = model.variables, model.distribution
    if holds_continuous and isinstance(distribution, ConditionalGaussians):
        tables = distribution.given_families
    else:
        tables = tables_of(model, format).given_factors
    numbers = np.bincount(tables.scopes.owners, variables.continuous[tables.scopes.items]).astype(np.int64)
    widths = np.where(variables.continuous, numbers + 1, variables.sizes).tolist()
    columns = zip(variables.names, variables.states, tables.scopes, tables.values, widths, strict=True)
    return (
        Node(name, states, variables.notes.get(number, {}), scope[:-1].tolist(), rows_of(values, width))
        for number, (name, states, scope, values, width) in enumerate(columns)
    )


def tables_of(model: Model, format: str) -> Tables:
    """Return the discrete tables, or refuse a model that has none."""
    if model.is_gaussian:
        raise InvalidRequest(
            f"The format {format!r} holds no continuous variables; export the model as 'json', as 'net' if it is a "
            "Bayesian network, or its graph as 'dot'."
        )
    if not model.has_numbers:
        raise InvalidRequest(
            f"The format {format!r} needs numbers, but the model is a bare graph; "
            "export it as 'json', 'dagitty' or 'dot'."
        )
    return require_tables(model)


def rows_of(values: Floats, width: int) -> list[str]:
    """Write each number with the fewest digits that read back to the same float."""
    nested = orjson.dumps(values.reshape(-1, width), option=orjson.OPT_SERIALIZE_NUMPY).decode()
    return nested[2:-2].replace(",", " ").split("] [")


def losses(model: Model, format: str, kept: Collection[str] = ()) -> list[str]:
    """Warn of plates, and of the notes on variables that are not among those `kept`."""
    variables, warnings = model.variables, []
    for note, what in _NOTES.items():
        if note not in kept and (bearers := [number for number, notes in variables.notes.items() if note in notes]):
            warnings.append(f"The format {format!r} cannot keep {what}: {listed(variables.names[n] for n in bearers)}.")
    if model.plates and model.plates.entries:
        warnings.append(f"The format {format!r} has no plates, so they are unrolled.")
    return warnings


def rounding(nodes: Sequence[Node], grid: float) -> list[str]:
    """Warn of the positions that are not on a format's `grid`."""
    moved = [node.name for node in nodes if any(coordinate % grid for coordinate in node.notes.get("position", ()))]
    return [f"The positions of {listed(moved)} are rounded."] if moved else []


def properties(notes: Notes, spelled: Callable[[str], str]) -> list[str]:
    """Return the free-text properties in which BIF and XMLBIF keep a position and a label."""
    texts = []
    if "label" in notes:
        texts.append(f"label = {spelled(on_one_line(notes['label']))}")
    if "position" in notes:
        texts.append(f"position = ({coordinates(notes['position'], ', ')})")
    return texts


def coordinates(position: Sequence[float], separator: str) -> str:
    return separator.join(np.format_float_positional(coordinate, trim="-") for coordinate in position)


def on_one_line(label: str) -> str:
    return re.sub(f"[{CONTROLS}]+", " ", label)


def without_controls(description: str) -> str:
    """Return a text that keeps its lines, but no other control character."""
    return "\n".join(map(on_one_line, description.split("\n")))


def refuse_names(names: Iterable[str], unfit: str, format: str, rule: str) -> None:
    """Raise if `unfit`, a pattern, is found in any of `names`."""
    if name := next(filter(re.compile(unfit).search, names), None):
        raise InvalidRequest(
            f"The format {format!r} cannot hold the name {shown(name)}, since {rule}; rename it, or export as 'json'."
        )


class Renamer:
    """Makes names fit a format: `unfit` matches what becomes `_`, and a name that `needs_prefix` gets an `x`."""

    def __init__(self, unfit: str, needs_prefix: str) -> None:
        self._unfit, self._needs_prefix = re.compile(unfit), re.compile(needs_prefix)
        self._changes: list[str] = []

    def fitted(self, names: Sequence[str], owner: str = "") -> list[str]:
        """Return distinct names, changing only those that do not fit. `owner` is the variable whose states they are."""
        results, taken, copies = [], set(names), dict[str, int]()
        for name in names:
            stem = self._unfit.sub("_", name)
            result = stem = f"x{stem}" if self._needs_prefix.match(stem) else stem
            if result != name:
                while result in taken:
                    copies[stem] = copies.get(stem, 1) + 1
                    result = f"{stem}_{copies[stem]}"
                taken.add(result)
                self._changes.append(f"{shown(name)}{f' of {shown(owner)}' if owner else ''} to {shown(result)}")
            results.append(result)
        return results

    def warnings(self, format: str, most: int = 20) -> list[str]:
        rest = f", and {len(self._changes) - most:,} more" if len(self._changes) > most else ""
        warning = f"Renamed to fit the format {format!r}: {', '.join(self._changes[:most])}{rest}."
        return [warning] if self._changes else []


def titles(nodes: Sequence[Node], identifiers: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return each node's label, which is its name if it was renamed, and a warning of labels thus displaced."""
    renamed = [node.name != identifier for node, identifier in zip(nodes, identifiers, strict=True)]
    labels = [
        node.name if own else node.notes.get("label", node.name) for node, own in zip(nodes, renamed, strict=True)
    ]
    displaced = [node.name for node, own in zip(nodes, renamed, strict=True) if own and "label" in node.notes]
    return labels, [f"The former names replace the labels of {listed(displaced)}."] if displaced else []
