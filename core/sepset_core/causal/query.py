"""The effect that a causal question is about, and what its causal paths make of the graph."""

from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Indices, flagged
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, shown
from sepset_core.graphs import Dag, Graph, ancestors, descendants
from sepset_core.independence.explanations import in_words
from sepset_core.independence.separation import VariableSet, check_unselected, numbers_of

_SECONDS_PER_QUERY, _SECONDS_PER_SURGERY_STEP = 2e-4, 6e-8
_BYTES_PER_SURGERY_STEP = 40


class CausalQuery:
    """The total effect of some exposures on some outcomes, or the `direct` one along the edges that join them.

    A *causal path* is a directed one from an exposure to an outcome that meets no other exposure. If the graph has
    selected variables, the effect is that among the selected.
    """

    def __init__(self, dag: Dag, exposures: VariableSet, outcomes: VariableSet, direct: bool = False) -> None:
        self.dag, self.direct = dag, direct
        self.exposures, self.outcomes = (np.unique(numbers_of(dag, each)) for each in (exposures, outcomes))
        if not len(self.exposures) or not len(self.outcomes):
            raise InvalidRequest("An effect needs at least one exposure and one outcome.")
        if both := dag.variables.named(np.intersect1d(self.exposures, self.outcomes)):
            raise InvalidRequest(f"{shown(both[0])} is both an exposure and an outcome; it can be only one.")
        self.ends: Indices = np.concatenate([self.exposures, self.outcomes])
        check_unselected(dag, self.ends)

    def __str__(self) -> str:
        exposures, outcomes = (in_words(self.dag.variables.named(each)) for each in (self.exposures, self.outcomes))
        among = f" among those selected on {in_words(self.selected)}" if self.selected else ""
        return f"the {'direct' if self.direct else 'total'} effect of {exposures} on {outcomes}{among}"

    @property
    def selected(self) -> list[str]:
        return self.dag.variables.named(self.dag.selected)

    @cached_property
    def intervened(self) -> Dag:
        """The graph without the edges into the exposures."""
        return self.dag.without_edges(np.ones(len(self.dag), np.bool_), self.dag.flags(self.exposures))

    @cached_property
    def on_causal_paths(self) -> Flags:
        """The mediators, and the outcomes that causal paths reach. For a direct effect, the outcomes alone."""
        if self.direct:
            return self.dag.flags(self.outcomes)
        adjacency = self.intervened.adjacency
        between = descendants(adjacency, self.exposures) & ancestors(adjacency, self.outcomes)
        between[self.exposures] = False
        return between

    @cached_property
    def forbidden(self) -> Flags:
        """What lies on or below the causal paths, where adjusting would block or distort the effect itself."""
        return descendants(self.dag.adjacency, flagged(self.on_causal_paths))

    @cached_property
    def back_door_graph(self) -> Dag:
        """The graph without the first edge of each causal path, so that every path that remains is a biasing one."""
        return self.dag.without_edges(self.dag.flags(self.exposures), self.on_causal_paths)

    @cached_property
    def covariates(self) -> Flags:
        """The observed variables that are not forbidden, and neither exposures nor outcomes."""
        return self.dag.variables.observed & ~self.forbidden & ~self.dag.flags(self.ends)

    @property
    def cost(self) -> Cost:
        return surgery_cost(self.dag)


def surgery_cost(dag: Dag) -> Cost:
    """The cost of a query's derived graphs and sets, and of a few searches in them."""
    steps = len(dag) + len(dag.edges)
    seconds = _SECONDS_PER_QUERY + steps * _SECONDS_PER_SURGERY_STEP
    return dag.adjacency_cost + Cost(seconds, steps * _BYTES_PER_SURGERY_STEP)


def marked(graph: Graph, mark: str) -> list[str]:
    """Return the variables that have a mark, such as "exposure" or "outcome", in the graph's order."""
    variables = graph.variables
    return [variables.names[at] for at in sorted(variables.notes) if mark in variables.notes[at].get("marks", ())]
