"""The variables and edges in which two graphs differ. The order of writing counts for nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Pairs, pair_keys, pairs_of, unique_pairs
from sepset_core.comparison.alignment import Alignment, named_count
from sepset_core.graphs import Graph, equivalence_class

_DEFAULT_NOTES = {"continuous": False, "cuts": None, "latent": False, "selected": False, "label": None}


class VariableChange(NamedTuple):
    """`property` is "states", "continuous", "cuts", "latent", "selected" or "label"."""

    variable: str
    property: str
    before: Any
    after: Any


class Unmatched(NamedTuple):
    """What one graph has and the other lacks, by its numbers in the first. `turned` edges point the other way there."""

    variables: Indices
    edges: Pairs
    turned: Pairs
    bidirected: Pairs


def unmatched(alignment: Alignment) -> Unmatched:
    """Return what only `alignment.graph` has. An undirected edge matches a directed one that points either way."""
    graph, named = alignment.graph, named_count(alignment.graph)
    missing = alignment.twin < 0
    edges = graph.edges[graph.edges[:, 0] < named]
    along, against = alignment.shares(edges), alignment.shares(edges[:, ::-1])
    return Unmatched(
        variables=np.flatnonzero(missing[:named]).astype(np.int32),
        edges=edges[~along & ~against],
        turned=edges[against & ~along] if graph.directed else edges[:0],
        bidirected=graph.bidirected[missing[named:]],
    )


def distance(alignment: Alignment) -> int:
    """Count the pairs of variables whose edge differs between the two graphs' equivalence classes.

    That is the structural Hamming distance. A pair is joined one way, the other way, with no direction, or not at all.
    A variable that one graph lacks has no edges there, and a hidden one counts as any other.
    """
    count = len(alignment.other)
    numbers = np.where(alignment.twin >= 0, alignment.twin, count + np.arange(len(alignment.twin))).astype(np.int32)
    own, other = _arrows(alignment.graph, numbers), _arrows(alignment.other, np.arange(count, dtype=np.int32))
    return len(unique_pairs(np.sort(pairs_of(np.setxor1d(own, other, assume_unique=True)), axis=1)))


def _arrows(graph: Graph, numbers: Indices) -> Integers:
    """Return a key for each edge of the equivalence class, and two for one that has no direction."""
    directed, undirected = equivalence_class(graph)
    return pair_keys(*numbers[np.concatenate([directed, undirected, undirected[:, ::-1]])].T)


def changed_variables(alignment: Alignment) -> Iterator[VariableChange]:
    """Yield how the variables that both graphs have differ; `before` is in `alignment.other`."""
    new, old = alignment.graph.variables, alignment.other.variables
    for number, twin in enumerate(alignment.twin[: named_count(alignment.graph)].tolist()):
        if twin < 0:
            continue
        before, after = old.states[twin], new.states[number]
        # Cuts give the states their ranges in order, so there the order does count.
        if before != after and (set(before) != set(after) or new.cuts_of(number) is not None):
            yield VariableChange(new.names[number], "states", before, after)
        if number not in new.notes and twin not in old.notes:
            continue
        for note, default in _DEFAULT_NOTES.items():
            was, is_now = old.notes.get(twin, {}).get(note, default), new.notes.get(number, {}).get(note, default)
            if was != is_now:
                yield VariableChange(new.names[number], note, was, is_now)
