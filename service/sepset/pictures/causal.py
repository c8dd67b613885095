"""The marks of an effect: its causal paths, and the biasing ones that an adjustment leaves open."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from sepset.pictures.figure import Edge
from sepset.pictures.marks import Marks
from sepset_core.arrays import Flags
from sepset_core.causal import CausalQuery, judge
from sepset_core.causal.adjustment import Forbidden
from sepset_core.causal.paths import MAX_TRACED_EDGES, biasing_edges, causal_edges
from sepset_core.independence import OpenPath


def effect_marks(query: CausalQuery, given: Sequence[str]) -> Marks:
    """In a graph that is too large to trace every biasing path, the one that proves the verdict stands for them."""
    marks, variables, verdict = Marks(), query.dag.variables, judge(query, given)
    adjusted = variables.indices(verdict.given)
    conditioned = np.concatenate([adjusted, query.dag.selected])
    marks.give("exposure", variables.named(query.exposures))
    marks.give("outcome", variables.named(query.outcomes))
    marks.give("given", verdict.given)
    marks.give("forbidden", variables.named(conditioned[query.forbidden[conditioned]]))
    if isinstance(proof := verdict.proof, OpenPath):
        marks.give("shown", proof.variables)
        for (first, second), forwards in zip(pairwise(proof.variables), proof.forwards or (), strict=True):
            marks.edges[Edge(first, second, True) if forwards else Edge(second, first, True)] = "biasing"
    elif isinstance(proof, Forbidden):
        marks.give("shown", proof.path)
    else:
        marks.give("blocker", proof.blockers)
    if (biasing := biasing_edges(query, adjusted)) is not None:
        _colour(marks, query, biasing, "biasing")
    _colour(marks, query, causal_edges(query), "causal")
    marks.caption["verdict"] = verdict.claim
    marks.caption["legend"] = "Causal paths are green, and open biasing paths are red and dotted."
    return marks


def _colour(marks: Marks, query: CausalQuery, edges: Flags, role: str) -> None:
    for tail, head in query.dag.variables.named_pairs(query.dag.edges[edges][:MAX_TRACED_EDGES]):
        marks.edges[Edge(tail, head, True)] = role
