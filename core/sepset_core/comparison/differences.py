"""The variables and edges in which two graphs differ. The order of writing counts for nothing."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Pairs
from sepset_core.comparison.alignment import Alignment, named_count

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
