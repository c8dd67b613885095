"""From the rows of flags that a search returns to a graph, and to a model with numbers."""

import math

import numpy as np

from sepset_core.arrays import Flags
from sepset_core.factorization.parameters import log_linear_parameters
from sepset_core.graphs import Dag, Graph, UndirectedGraph
from sepset_core.graphs.cliques import families, maximal_cliques
from sepset_core.learning.choice import fitting_to
from sepset_core.learning.fitting import FitSettings, Fitted
from sepset_core.learning.observations import Observations
from sepset_core.models import build_model
from sepset_core.progress import Progress
from sepset_core.variables import Variables


def graph_of(variables: Variables, parents: Flags, directed: bool) -> Graph:
    edges = np.argwhere(parents)[:, ::-1].astype(np.int32)
    return Dag(variables, edges) if directed else UndirectedGraph(variables, edges)


def fit_graph(
    observed: Observations, parents: Flags, directed: bool, settings: FitSettings, progress: Progress
) -> Fitted:
    variables = observed.declared
    document = {
        "kind": "bayesian_network" if directed else "markov_network",
        "variables": variables.entries(),
        "edges": variables.named_pairs(graph_of(variables, parents, directed).edges),
    }
    return fitting_to(build_model(document), observed, settings).run(progress)


def parameters_of(graph: Graph, progress: Progress) -> int | None:
    """Count the free parameters, for every combination of the parents' states; None if the cliques are too tangled."""
    sizes = graph.variables.sizes.tolist()
    if not graph.directed:
        return (
            log_linear_parameters(maximal_cliques(graph), sizes, progress)
            if sizes[0]
            else 2 * len(graph) + len(graph.edges)
        )
    total = 0
    for *parents, child in families(graph):
        switches = [sizes[parent] for parent in parents if sizes[parent]]
        total += math.prod(switches) * (sizes[child] - 1 if sizes[child] else len(parents) - len(switches) + 2)
    return total
