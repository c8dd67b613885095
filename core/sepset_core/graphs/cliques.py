"""The sets of variables that a model's distribution is a product over, and how many numbers that takes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import networkx as nx
import numpy as np

from sepset_core.arrays import Ragged
from sepset_core.errors import TooLarge
from sepset_core.graphs.graph import UndirectedGraph
from sepset_core.models import BayesianNetwork, FactorGraph, IsingModel, Model

Scope = tuple[int, ...]

MAX_CLIQUE_MEMBERS = 20_000_000
_SPARE_COUNTING_STEPS = 5_000_000


def scopes_of(model: Model, tick: Callable[[], None] = lambda: None) -> list[Scope]:
    """Return the families of a Bayesian network (child last), the maximal cliques of a Markov network, or factors."""
    if isinstance(model, BayesianNetwork):
        return [(*parents, child) for child, parents in enumerate(tuples(model.graph.parents))]
    if isinstance(model, FactorGraph):
        return tuples(model.scopes)
    if isinstance(model, IsingModel):
        return tuples(model.factors.scopes)
    assert isinstance(model.graph, UndirectedGraph)
    return maximal_cliques(model.graph, tick)


def tuples(rows: Ragged[np.int32]) -> list[Scope]:
    items = rows.items.tolist()
    return [tuple(items[start:stop]) for start, stop in pairwise(rows.starts.tolist())]


def maximal_cliques(graph: UndirectedGraph, tick: Callable[[], None]) -> list[Scope]:
    """In ascending order. Edges that are in no triangle, which in a large graph are most, need no search."""
    around = list(map(set, tuples(graph.neighbors)))
    cliques: list[Scope] = [(variable,) for variable, neighbors in enumerate(around) if not neighbors]
    dense = nx.Graph()
    for first, second in zip(*graph.edges.T.tolist(), strict=True):
        if around[first].isdisjoint(around[second]):
            cliques.append((first, second))
        else:
            dense.add_edge(first, second)
    members = 0
    for clique in nx.find_cliques(dense):
        cliques.append(tuple(sorted(clique)))
        members += len(clique)
        if members > MAX_CLIQUE_MEMBERS:
            raise TooLarge(
                f"The graph has more than {len(cliques):,} maximal cliques, with over {MAX_CLIQUE_MEMBERS:,} members; "
                "give the model as a factor_graph, which names its own factors."
            )
        tick()
    return sorted(cliques)


def uncovered(scopes: Iterable[Scope], by: Sequence[Scope]) -> Scope | None:
    """Return the first of `scopes` with several variables that lies within none of `by`."""
    holders = defaultdict(list)
    for holder in map(frozenset, by):
        for variable in holder:
            holders[variable].append(holder)
    known = set(map(frozenset, by))
    for scope in scopes:
        if len(scope) > 1 and frozenset(scope) not in known:
            candidates = min((holders[variable] for variable in scope), key=len)
            if not any(holder.issuperset(scope) for holder in candidates):
                return scope
    return None


def free_parameters(scopes: Sequence[Scope], sizes: Sequence[int], tick: Callable[[], None]) -> int | None:
    """Return the dimension of the distributions that are a product over `scopes`; None if they are too tangled.

    Each set of variables within some scope adds the product of their sizes less one (Lauritzen 1996, section 4.3).
    The sets are counted by their first variable, with those that all scopes share taken out as a factor.
    """
    total, steps = -1, _SPARE_COUNTING_STEPS + 20 * sum(map(len, scopes))
    waiting = [(1, {tuple(sorted(scope)) for scope in scopes} or {()})]
    while waiting:
        weight, family = waiting.pop()
        shared = set(next(iter(family))).intersection(*family)
        weight *= math.prod(sizes[variable] for variable in shared)
        total += weight
        followers: defaultdict[int, set[Scope]] = defaultdict(set)
        for scope in family:
            rest = tuple(variable for variable in scope if variable not in shared) if shared else scope
            steps -= len(scope) + len(rest) ** 2 // 16
            for at, variable in enumerate(rest, 1):
                followers[variable].add(rest[at:])
        for variable, later in followers.items():
            later.discard(())
            if len(later) > 1:
                waiting.append((weight * (sizes[variable] - 1), later))
            else:
                total += weight * (sizes[variable] - 1) * math.prod(map(sizes.__getitem__, next(iter(later), ())))
        if steps < 0:
            return None
        tick()
    return total
