"""A model as one of another kind, with the same distribution, and what its graph then no longer shows."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sepset_core.arrays import Pairs, index_rows, unique_pairs
from sepset_core.comparison.alignment import Alignment
from sepset_core.comparison.witnesses import Losses
from sepset_core.errors import UnsupportedModel
from sepset_core.factorization.tables import conditionals, interactions, weights
from sepset_core.graphs.cliques import Scope, scopes_of, tuples, uncovered
from sepset_core.graphs.graph import UndirectedGraph, clique_edges
from sepset_core.graphs.triangulation import triangulated
from sepset_core.independence import Proof, minimal_separator, prove
from sepset_core.models import BayesianNetwork, Document, FactorGraph, IsingModel, MarkovNetwork, Model, build_model
from sepset_core.statement import Statement

Tick = Callable[[], None]

MAX_WITNESSES = 20
MAX_SUSPECTS = 500


class Conversion(NamedTuple):
    """`cycle` is a chordless one that a Bayesian network cannot keep, if there is one."""

    model: Model
    cycle: list[str]


def converted(model: Model, kind: str, tick: Tick = lambda: None) -> Conversion:
    """Plates are unrolled, and the hidden cause of a bidirected edge becomes a latent variable."""
    if kind == model.kind:
        return Conversion(model, [])
    document: Document = {"kind": kind, "variables": model.variables.entries()}
    cycle: list[int] = []
    if kind == BayesianNetwork.kind:
        assert isinstance(model.graph, UndirectedGraph)
        families, cycle = triangulated(model.graph, tick)
        document |= _as_bayesian_network(model, families, tick)
    elif kind == IsingModel.kind:
        document |= _as_ising(model, tick)
    else:
        document |= _as_factors(model, kind, tick)
    return Conversion(build_model(document), _named(model, cycle))


def lost_independences(model: Model, target: Model, progress: Callable[[float], None]) -> list[Proof]:
    """Return the open paths in `target` of a few statements that `model` implies; none only if nothing is lost.

    Each comes from a pair that has no edge in `model`, but a common child there or an edge in `target`. A Bayesian
    network loses nothing unless it separates a pair that its moral graph joins, directly or through latent variables.
    Trying a pair takes linear time; only where those tried settle nothing are the graphs compared in full.
    """
    if target is model:
        return []
    directed = isinstance(model, BayesianNetwork)
    joined = clique_edges(index_rows(scopes_of(model))) if directed else target.graph.edges
    new = unique_pairs(np.sort(joined, axis=1))
    itself = Alignment(model, model, np.arange(len(model.variables), dtype=np.int32))
    new = new[~(itself.shares(new) | itself.shares(new[:, ::-1]))]
    if not new.size:
        return []
    suspects = list(islice(_suspects(model, joined, new), MAX_SUSPECTS))
    settled = directed and len(suspects) < MAX_SUSPECTS
    lost: list[Proof] = []
    for first, second in dict.fromkeys(suspects):
        x, y = _named(model, [first]), _named(model, [second])
        if (given := minimal_separator(model.graph, x, y)) is not None:
            settled = False
            # Couplings that cancel may leave the pair apart in an Ising model.
            if not (proof := prove(target.graph, Statement(x, y, given))).independent:
                lost.append(proof)
        if len(lost) == MAX_WITNESSES:
            break
        progress(0)
    witnesses = [] if lost or settled else Losses(Alignment(model, target)).witnesses(progress)
    return lost + [witness.path for witness in witnesses]


def _suspects(model: Model, joined: Pairs, new: Pairs) -> Iterator[tuple[int, int]]:
    """Yield the observed ends of new edges, then the pairs around each connected set of latent variables with one."""
    visible, latent = model.variables.observed, model.variables.latent
    yield from map(tuple, new[visible[new].all(axis=1)][:MAX_SUSPECTS].tolist())
    inner = joined[latent[joined].all(axis=1)].T
    _, cluster = connected_components(coo_array((np.ones(inner.shape[1]), inner), shape=(len(latent),) * 2), False)
    inside, outside = np.concatenate([joined, joined[:, ::-1]]).T
    on_rim = visible[outside] & np.isin(cluster[inside], cluster[new[latent[new]]])
    rims = np.unique(np.stack([cluster[inside[on_rim]], outside[on_rim]], axis=1), axis=0)
    for _, rim in groupby(rims.tolist(), itemgetter(0)):
        yield from combinations(map(itemgetter(1), rim), 2)


def merged_factor(model: Model, target: Model, tick: Tick = lambda: None) -> list[str] | None:
    """Return variables that `target` shows as one factor, though no factor of `model` holds them all; None if none."""
    if target is model or not isinstance(target, (BayesianNetwork, MarkovNetwork)):
        return None
    scope = uncovered(scopes_of(target, tick), by=scopes_of(model, tick))
    return None if scope is None else _named(model, scope)


def _as_bayesian_network(model: Model, families: list[Scope], tick: Tick) -> Document:
    names = model.variables.names
    if not model.has_numbers:
        return {"edges": [[names[parent], names[family[-1]]] for family in families for parent in family[:-1]]}
    tables = zip(families, conditionals(model, families, tick), strict=True)
    return {
        "tables": [
            {"variable": names[family[-1]], "parents": _named(model, family[:-1]), "probabilities": table}
            for family, table in tables
        ]
    }


def _as_factors(model: Model, kind: str, tick: Tick) -> Document:
    if kind == MarkovNetwork.kind and not model.has_numbers:
        scopes = model.scopes if isinstance(model, FactorGraph) else index_rows(scopes_of(model))
        return {"edges": model.variables.named_pairs(clique_edges(scopes))}
    listed = tuples(model.factors.scopes) if model.has_numbers else scopes_of(model, tick)
    factors: list[Document] = [{"variables": _named(model, scope)} for scope in listed]
    for factor, values in zip(factors, weights(model) if model.has_numbers else (), strict=False):
        factor["values"] = values
    for number, factor in enumerate(factors if kind == FactorGraph.kind else (), 1):
        factor["name"] = f"f{number}"
    return {"factors": factors}


def _as_ising(model: Model, tick: Tick) -> Document:
    if not model.has_numbers:
        raise UnsupportedModel("An Ising model needs numbers, but this is a bare graph; add its tables or factors.")
    strengths, names, notes = interactions(model, tick), model.variables.names, model.variables.notes
    return {
        "variables": [{"name": name, **notes.get(number, {})} for number, name in enumerate(names)],
        "couplings": [[*_named(model, spins), strength] for spins, strength in strengths.items() if len(spins) == 2],
        "fields": {names[spins[0]]: strength for spins, strength in strengths.items() if len(spins) == 1},
    }


def _named(model: Model, variables: Sequence[int]) -> list[str]:
    return list(map(model.variables.names.__getitem__, variables))
