"""Which variables each of a model's factors is over, whether or not it has numbers."""

from collections.abc import Sequence

from sepset_core.costs import Cost
from sepset_core.graphs.cliques import (
    MAX_CLIQUE_MEMBERS,
    Scope,
    as_scopes,
    clique_search_size,
    families,
    maximal_cliques,
)
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress

_SECONDS_PER_SEARCH_STEP = 6e-7
_BYTES_PER_MEMBER = 40


def clique_cost(model: Model, seconds_per_member: float) -> Cost:
    """Return what a dense Markov network's cliques add to a linear cost: the search, and work on each member."""
    if model.graph.directed or model.graph.lattice or model.explicit_scopes is not None:
        return Cost()
    steps, members = clique_search_size(model.graph)
    # The search is given up once it has found this many.
    share = min(1.0, MAX_CLIQUE_MEMBERS / (members or 1))
    seconds = _SECONDS_PER_SEARCH_STEP * steps + seconds_per_member * members
    return Cost(share * seconds, int(share * members * _BYTES_PER_MEMBER))


def scopes_of(model: Model, progress: Progress = UNWATCHED) -> list[Scope]:
    """Return the scopes that a model shows: its explicit ones, or else its graph's families or maximal cliques."""
    if (explicit := model.explicit_scopes) is not None:
        return as_scopes(explicit)
    if model.graph.directed:
        return families(model.graph)
    return maximal_cliques(model.graph, progress)


def names_in(model: Model, scope: Sequence[int]) -> list[str]:
    return list(map(model.variables.names.__getitem__, scope))
