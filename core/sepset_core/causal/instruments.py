"""Instrumental variables, each with what it must be conditioned on.

Given that, an instrument is connected to the exposure, and separated from the outcomes in the back-door graph. It is
NP-hard to decide whether any set will do for a variable, so the set is sought among the ancestors of it and the
outcomes. There the separator nearest to the outcomes does if any does, and a graph that has an instrument at all has
one of this kind, an *ancestral instrument*.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, flagged, index_rows
from sepset_core.causal.query import CausalQuery
from sepset_core.costs import Cost, evenly_spread
from sepset_core.errors import InvalidRequest, listed
from sepset_core.graphs import ancestors, descendants
from sepset_core.independence.separation import decide
from sepset_core.independence.separators import SECONDS_PER_SEARCH_STEP, SeparatorSearch
from sepset_core.numbered import NumberedStatements
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_CANDIDATE = 3e-5
_STEPS_PER_BLOCK = 20_000_000
_PROBES, _PROBE_STEPS = 16, 2_000_000


class Instrument(NamedTuple):
    variable: int
    given: Indices


class InstrumentSearch:
    """Tries each observed variable in turn, at the cost of its ancestors and the outcomes'."""

    def __init__(self, query: CausalQuery) -> None:
        if len(query.exposures) > 1:
            names = listed(query.dag.variables.named(query.exposures))
            raise InvalidRequest(f"Instruments are for one exposure at a time, not for {names}; name one.")
        self._query = query

    def __call__(self, progress: Progress = UNWATCHED) -> Iterator[Instrument]:
        """Yield the instruments in the graph's order."""
        graph, candidates = self._query.back_door_graph, self._candidates
        block = max(1, _STEPS_PER_BLOCK // graph.adjacency.steps)
        for start in range(0, len(candidates), block):
            separated = list(self._separated(candidates[start : start + block]))
            if separated:
                variables = np.array([each.variable for each in separated], np.int32)
                given = index_rows([each.given.tolist() for each in separated])
                irrelevant = decide(
                    graph, NumberedStatements.of_pairs(variables, self._query.exposures.repeat(len(variables)), given)
                )
                yield from (each for each, apart in zip(separated, irrelevant, strict=True) if not apart)
            progress.report(min(1, (start + block) / len(candidates)))

    def cost(self) -> Cost:
        """Found by trying a few of the candidates."""
        candidates, before, tried = self._candidates, self._search.work, 0
        for place in evenly_spread(len(candidates), _PROBES):
            list(self._separated(candidates[place : place + 1]))
            tried += 1
            if self._search.work - before > _PROBE_STEPS:
                break
        # Testing the connection to the exposure takes about as long as the separator.
        each = _SECONDS_PER_CANDIDATE + 2 * SECONDS_PER_SEARCH_STEP * (self._search.work - before) / max(tried, 1)
        return self._query.cost + Cost(len(candidates) * each)

    def _separated(self, candidates: Indices) -> Iterator[Instrument]:
        for candidate in candidates[:, None]:
            given = self._search.nearest(self._query.outcomes, candidate, candidate[:0])
            if given is not None:
                yield Instrument(int(candidate[0]), np.sort(given))

    @cached_property
    def _search(self) -> SeparatorSearch:
        return SeparatorSearch(self._query.back_door_graph.adjacency, self._query.covariates)

    @cached_property
    def _candidates(self) -> Indices:
        """Only a variable that shares an ancestor with the question can be connected to the exposure."""
        query, dag = self._query, self._query.dag
        if query.forbidden[dag.selected].any():
            return np.empty(0, np.int32)
        above = ancestors(dag.adjacency, np.concatenate([query.ends, dag.selected]))
        return flagged(query.covariates & descendants(dag.adjacency, flagged(above)))
