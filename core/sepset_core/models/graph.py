"""Graphs over numbered variables, as adjacency arrays that a kernel can walk."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Indices, Ragged, grouped
from sepset_core.errors import InvalidModel, shown
from sepset_core.models.checks import a_list, all_lists
from sepset_core.models.limits import MAX_EDGES, check_size
from sepset_core.models.variables import Variables

Pairs = Indices
"""An array of shape (count, 2)."""


class Dag:
    """A directed acyclic graph. Each variable's parents and children are in ascending order."""

    def __init__(self, names: Sequence[str], edges: Pairs) -> None:
        self.edges = unique_pairs(edges)
        tails, heads = self.edges.T
        self.parents = grouped(heads, tails, len(names))
        self.children = grouped(tails, heads, len(names))
        self.order = np.arange(len(names), dtype=np.int32) if (tails < heads).all() else self._parents_first(names)

    def __len__(self) -> int:
        return len(self.parents)

    def _parents_first(self, names: Sequence[str]) -> Indices:
        waiting = self.parents.lengths.tolist()
        starts, children = self.children.starts.tolist(), self.children.items.tolist()
        order = [variable for variable, count in enumerate(waiting) if not count]
        for variable in order:
            for child in children[starts[variable] : starts[variable + 1]]:
                waiting[child] -= 1
                if not waiting[child]:
                    order.append(child)
        if len(order) < len(names):
            cycle = [names[variable] for variable in self._cycle(waiting)]
            steps = list(map(shown, cycle))
            route = " → ".join(steps if len(steps) <= 20 else [*steps[:10], "…", *steps[-9:]])
            raise InvalidModel(f"The edges form a cycle, {route}; remove or reverse one of them.", edge=cycle[-2:])
        return np.array(order, np.int32)

    def _cycle(self, waiting: list[int]) -> list[int]:
        steps: dict[int, int] = {}
        variable = int(np.flatnonzero(waiting)[0])
        while variable not in steps:
            steps[variable] = len(steps)
            variable = next(parent for parent in self.parents[variable].tolist() if waiting[parent])
        return [variable, *reversed(list(steps)[steps[variable] :])]


class UndirectedGraph:
    """`edges` has each edge once, the lower number first. Each variable's neighbours are in ascending order."""

    def __init__(self, count: int, edges: Pairs) -> None:
        self.edges = unique_pairs(np.sort(edges, axis=1))
        low, high = self.edges.T
        self.neighbors = grouped(np.concatenate([high, low]), np.concatenate([low, high]), count)

    def __len__(self) -> int:
        return len(self.neighbors)


Graph = Dag | UndirectedGraph


def unique_pairs(pairs: Pairs) -> Pairs:
    """Return the distinct pairs, sorted."""
    keys = np.sort(pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1])
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1).astype(np.int32)


def clique_edges(scopes: Ragged[np.int32]) -> Pairs:
    """Return every pair of variables that share a scope."""
    lengths = scopes.lengths
    check_size(int((lengths * (lengths - 1) // 2).sum()), MAX_EDGES, "pairs of variables that share a factor")
    pairs = [np.empty((0, 2), np.int32)]
    for length in np.unique(lengths).tolist():
        within = np.stack(np.triu_indices(length, 1), axis=1)
        pairs.append(scopes.items[scopes.starts[:-1][lengths == length, None, None] + within].reshape(-1, 2))
    return np.concatenate(pairs)


def read_pairs(value: Any, field: str, variables: Variables, directed: bool) -> Pairs:
    """Read a document's list of edges into normal form: distinct and sorted."""
    edges, where = a_list(value, repr(field)), f"An entry of {field!r}"
    check_size(len(edges), MAX_EDGES, "edges")
    all_lists(edges, lambda _: where, 2)
    pairs = variables.scopes(edges, lambda _: where).items.reshape(-1, 2)
    if (loops := pairs[pairs[:, 0] == pairs[:, 1], 0]).size:
        raise InvalidModel(f"{where} joins {shown(variables.names[loops[0]])} to itself; remove it.")
    return unique_pairs(pairs if directed else np.sort(pairs, axis=1))


def named_pairs(pairs: Pairs, variables: Variables) -> list[list[str]]:
    names = variables.names
    return [[names[first], names[second]] for first, second in zip(*pairs.T.tolist(), strict=True)]


def check_agreement(stated: Pairs, implied: Pairs, variables: Variables, source: str) -> None:
    """Raise unless the document's `edges` are those that its tables or factors imply."""
    if np.array_equal(stated, implied):
        return
    in_edges, in_source = ({(a, b) for a, b in named_pairs(pairs, variables)} for pairs in (stated, implied))
    edge = min(in_edges ^ in_source)
    has, lacks = ("'edges'", repr(source)) if edge in in_edges else (repr(source), "'edges'")
    raise InvalidModel(
        f"The edge {shown(list(edge))} is in {has} but not in {lacks}; make them agree, or leave 'edges' out."
    )
