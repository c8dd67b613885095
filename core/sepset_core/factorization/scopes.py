"""Which variables each of a model's factors is over, whether or not it has numbers."""

from collections.abc import Sequence

from sepset_core.graphs.cliques import Scope, as_scopes, families, maximal_cliques
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress


def scopes_of(model: Model, progress: Progress = UNWATCHED) -> list[Scope]:
    """Return the scopes that a model shows: its explicit ones, or else its graph's families or maximal cliques."""
    if (explicit := model.explicit_scopes) is not None:
        return as_scopes(explicit)
    if model.graph.directed:
        return families(model.graph)
    return maximal_cliques(model.graph, progress)


def names_in(model: Model, scope: Sequence[int]) -> list[str]:
    return list(map(model.variables.names.__getitem__, scope))
