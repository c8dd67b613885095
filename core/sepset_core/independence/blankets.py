"""Markov blankets, and which variables matter to a target once some are given."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.errors import InvalidRequest, shown
from sepset_core.graphs.graph import Dag
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.lattices import Sketch, neighboring_sites, site_numbers
from sepset_core.independence.separation import check_unselected
from sepset_core.models import Model


class Relevance(NamedTuple):
    """The other observed variables. The target is independent of the redundant and the irrelevant, given the rest."""

    requisite: Integers
    redundant: Integers
    relevant: Integers
    irrelevant: Integers


def markov_blanket(model: Model, variables: Sequence[str]) -> list[str]:
    """Return the observed variables that are not separated from `variables` by all the other observed ones.

    With nothing hidden these are the parents, children and co-parents, or the neighbours.
    """
    return model.variables.named(np.sort(np.concatenate(list(blanket_roles(model, variables).values()))))


def blanket_roles(model: Model, variables: Sequence[str]) -> dict[str, Integers]:
    """Split a blanket by role, with each variable under the first that fits. A lattice builds no graph for this."""
    if lattice := model.graph.grid:
        sites = site_numbers(model, variables)
        return {"neighbors": np.setdiff1d(neighboring_sites(lattice, sites)[1], sites), "through_hidden": sites[:0]}
    adjacency, targets = model.graph.adjacency, _targets(model, variables)
    observed = ~model.variables.latent
    left = reached(adjacency, targets, observed) & observed
    left[targets] = False
    near = {"neighbors": adjacency.up.take(targets).items}
    if isinstance(model.graph, Dag):
        children = np.unique(adjacency.down.take(targets).items)
        near = {"parents": near["neighbors"], "children": children, "co_parents": adjacency.up.take(children).items}
    roles = {}
    for role, members in near.items():
        roles[role] = np.unique(members[left[members]]).astype(np.int64)
        left[members] = False
    return roles | {"through_hidden": np.flatnonzero(left)}


def relevance(model: Model, variables: Sequence[str], given: Sequence[str], most: int) -> tuple[Relevance, list[int]]:
    """Say which of the given `variables` depend on, and which others could still tell anything about them.

    The last two lists are cut at `most`, and the full lengths of all four come with them.
    """
    if both := set(variables) & set(given):
        raise InvalidRequest(f"{shown(min(both))} is in both 'variables' and 'given'; the two must not overlap.")
    limits = (len(model.variables), len(model.variables), most, most)
    if lattice := model.graph.grid:
        targets, known = site_numbers(model, variables), site_numbers(model, given)
        sketch = Sketch(lattice, np.concatenate([targets, known]))
        cells = _relevance(sketch.model, sketch.cells(targets), sketch.cells(known))
        cut = list(map(sketch.sites, cells, limits))
    else:
        whole = _relevance(model, _targets(model, variables), model.variables.indices(given))
        cut = [(members[:limit], len(members)) for members, limit in zip(whole, limits, strict=True)]
    return Relevance(*(members for members, _ in cut)), [count for _, count in cut]


def _relevance(model: Model, targets: Indices, given: Indices) -> Relevance:
    known = model.variables.selected.copy()
    known[given] = True
    touched, unknown = reached(model.graph.adjacency, targets, known), ~known & ~model.variables.latent
    unknown[targets] = False
    return Relevance(*(np.flatnonzero(kind & state) for kind in (known, unknown) for state in (touched, ~touched)))


def _targets(model: Model, variables: Sequence[str]) -> Indices:
    targets = model.variables.indices(variables)
    check_unselected(model, targets)
    return targets
