"""Markov blankets, and which variables matter to a target once some are given. A lattice answers from its shape."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, shown
from sepset_core.graphs import Graph
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.lattices import CoarsenedLattice, can_coarsen, coarsening_cost
from sepset_core.independence.separation import VariableSet, check_unselected, numbers_of

_SECONDS_PER_NAME = 1e-6
_SECONDS_PER_FLAGGED_VARIABLE = 2e-8


class Relevance(NamedTuple):
    """The other observed variables. The target is independent of the redundant and the irrelevant, given the rest."""

    requisite: Integers
    redundant: Integers
    relevant: Integers
    irrelevant: Integers


def blanket_roles(graph: Graph, variables: VariableSet) -> dict[str, Integers]:
    """Split the Markov blanket of `variables` by role, with each member under the first that fits.

    The blanket is what Bayes ball touches when every other observed variable is given.
    """
    targets = _targets(graph, variables)
    if graph.grid:
        neighbors = np.setdiff1d(graph.grid.neighbors(targets)[1], targets)
        return {"neighbors": neighbors, "through_hidden": neighbors[:0]}
    up, down, observed = graph.adjacency.up, graph.adjacency.down, ~graph.variables.latent
    left = reached(graph.adjacency, targets, observed) & observed
    left[targets] = False
    if graph.directed:
        children = np.unique(down.take(targets).items)
        near = {"parents": up.take(targets).items, "children": children, "co_parents": up.take(children).items}
    else:
        near = {"neighbors": up.take(targets).items}
    roles = {}
    for role, members in near.items():
        roles[role] = np.unique(members[left[members]]).astype(np.int64)
        left[members] = False
    return roles | {"through_hidden": np.flatnonzero(left)}


def blanket_of(roles: Mapping[str, Integers]) -> Integers:
    return np.sort(np.concatenate(list(roles.values())))


def relevance(graph: Graph, variables: VariableSet, given: VariableSet, most: int) -> tuple[Relevance, list[int]]:
    """Say which of the given `variables` depend on, and which others could still tell anything about them.

    The last two lists are cut at `most`, and the full lengths of all four come with them.
    """
    targets, known = _targets(graph, variables), numbers_of(graph, given)
    if both := set(targets.tolist()) & set(known.tolist()):
        name = shown(min(graph.variables.named(np.array(list(both)))))
        raise InvalidRequest(f"{name} is both a target and given; the two sets must not overlap.")
    limits = (len(graph), len(graph), most, most)
    if graph.grid and can_coarsen(graph.grid):
        coarse = CoarsenedLattice(graph.grid, np.concatenate([targets, known]))
        cells = _relevance(coarse.graph, coarse.shrunk(targets), coarse.shrunk(known))
        cut = list(map(coarse.sites, cells, limits))
    else:
        whole = _relevance(graph, targets, known)
        cut = [(members[:limit], len(members)) for members, limit in zip(whole, limits, strict=True)]
    return Relevance(*(members for members, _ in cut)), [count for _, count in cut]


def blanket_cost(graph: Graph, named: int, with_relevance: bool) -> Cost:
    """The cost of `blanket_roles`, and perhaps of `relevance` too, for a question that names so many variables."""
    cost = Cost(1e-4 + _SECONDS_PER_NAME * named)
    if not graph.grid or (with_relevance and not can_coarsen(graph.grid)):
        return cost + graph.adjacency_cost + Cost(_SECONDS_PER_FLAGGED_VARIABLE * len(graph))
    return cost + coarsening_cost(graph.grid, named) if with_relevance else cost


def _relevance(graph: Graph, targets: Indices, given: Indices) -> Relevance:
    known = graph.variables.selected.copy()
    known[given] = True
    touched, unknown = reached(graph.adjacency, targets, known), ~known & ~graph.variables.latent
    unknown[targets] = False
    return Relevance(*(np.flatnonzero(kind & state) for kind in (known, unknown) for state in (touched, ~touched)))


def _targets(graph: Graph, variables: VariableSet) -> Indices:
    targets = numbers_of(graph, variables)
    check_unselected(graph, targets)
    return targets
