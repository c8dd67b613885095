"""What a picture of a model contains, before anything has a position or a colour."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from sepset.pictures.neighborhood import inner_pairs
from sepset.pictures.sites import lattice_of, places_of
from sepset_core.arrays import Integers
from sepset_core.models import BayesianNetwork, FactorGraph, IsingModel, Model, build_model
from sepset_core.models.undirected import FactorModel

MAX_FACTORS = 600

Key = str | tuple[str, ...]
"""A variable's name; or a factor's name and then its variables, which is how two versions know it for the same."""


@dataclass(frozen=True)
class Node:
    """`variable` is the one that a click on the node means, and None for a factor.

    `unseen` counts the neighbours that the picture leaves out, and `place` is a lattice site's column, row and depth.
    """

    label: str
    tooltip: str
    variable: str | None = None
    latent: bool = False
    selected: bool = False
    unseen: int = 0
    plates: tuple[str, ...] = ()
    place: tuple[int, ...] | None = None


class Edge(NamedTuple):
    tail: Key
    head: Key
    directed: bool = False


@dataclass(frozen=True)
class Figure:
    nodes: dict[Key, Node]
    edges: list[Edge]

    def __or__(self, other: "Figure") -> "Figure":
        return Figure(self.nodes | other.nodes, list(dict.fromkeys(self.edges + other.edges)))


def figure_of(model: Model, names: Iterable[str]) -> Figure:
    """Return those of the named variables that the model has, and what joins them."""
    numbers = np.unique(np.array([at for at in map(model.variables.find, names) if at is not None], np.int64))
    shown = model.variables.named(numbers)
    pairs, degrees = inner_pairs(model, numbers)
    lattice = lattice_of(model)
    places = places_of(lattice, numbers) if lattice else [None] * len(numbers)
    unseen = np.zeros_like(numbers) if lattice else degrees - np.bincount(pairs.ravel(), minlength=len(numbers))
    nodes: dict[Key, Node] = {
        name: replace(_variable_node(model, number, name), unseen=count, place=place)
        for number, name, count, place in zip(numbers.tolist(), shown, unseen.tolist(), places, strict=True)
    }
    if isinstance(model, FactorGraph):
        factors = dict(_factor_nodes(model, numbers))
        return Figure(nodes | factors, [Edge(key, name) for key in factors for name in key[1:] if name in nodes])
    ends = [(shown[tail], shown[head]) for tail, head in pairs.tolist()]
    directed = isinstance(model, BayesianNetwork)
    return Figure(nodes, [Edge(*pair, True) if directed else Edge(min(pair), max(pair)) for pair in ends])


def rolled_figure(model: Model, limit: int) -> Figure | None:
    """Return the whole model as it was declared, with one node for all copies, if it has plates and is small."""
    if not isinstance(model, BayesianNetwork | FactorModel) or not model.plates.entries or len(model.declared) > limit:
        return None
    document = {field: value for field, value in model.document().items() if field not in ("plates", "tables")}
    for factor in document.get("factors", ()):
        factor.pop("values", None)
    declared = build_model(document)
    if len(declared.variables) > limit:
        return None
    figure = figure_of(declared, declared.variables.names)
    plates = sorted(model.plates.entries, key=lambda plate: -len(plate["variables"]))
    for key, node in figure.nodes.items():
        members = {key} if isinstance(key, str) else set(key[1:])
        if around := tuple(f"{each['name']} = {each['size']:,}" for each in plates if members & {*each["variables"]}):
            first_copy = node.variable and f"{key}[{','.join('1' * len(around))}]"
            figure.nodes[key] = replace(node, plates=around, variable=first_copy)
    return figure


def _variable_node(model: Model, number: int, name: str) -> Node:
    notes = model.variables.notes.get(number, {})
    generated = isinstance(model, BayesianNetwork) and number >= len(model.variables) - len(model.bidirected)
    states: Sequence[str] = () if isinstance(model, IsingModel) else model.variables.states[number]
    facts = [notes.get("label"), "latent" in notes and "hidden", "selected" in notes and "selected"]
    facts.append(", ".join([*states[:8], "…"] if len(states) > 8 else states))
    tooltip = " · ".join([name, *filter(None, facts)])
    return Node("U" if generated else name, tooltip, name, "latent" in notes, "selected" in notes)


def _factor_nodes(model: FactorGraph, numbers: Integers) -> Iterator[tuple[Key, Node]]:
    """Yield the factors that join two of the variables, or have no other."""
    scopes = model.scopes
    inside = np.bincount(scopes.owners[np.isin(scopes.items, numbers)], minlength=len(scopes))
    for factor in np.flatnonzero((inside > 1) | (inside == scopes.lengths))[:MAX_FACTORS].tolist():
        name, scope = model.factor_names[model.scope_origins[factor]] or "", model.variables.named(scopes[factor])
        tooltip = f"{name or 'Factor'}({', '.join(scope)})"
        yield (name, *sorted(scope)), Node(name, tooltip, unseen=len(scope) - int(inside[factor]))
