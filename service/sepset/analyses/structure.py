"""What the analyses of structure share."""

from sepset.analyses.definition import Estimate
from sepset_core.models import Document, IsingModel, Model

MAX_RESULT_BYTES = 48_000_000
"""Leaves room, under 50 MB, for what the service adds to a result."""

SPRINKLER: Document = {
    "kind": "bayesian_network",
    "variables": ["cloudy", "rain", "sprinkler", "wet"],
    "edges": [["cloudy", "rain"], ["cloudy", "sprinkler"], ["rain", "wet"], ["sprinkler", "wet"]],
}

_SECONDS_PER_BOND = 2e-7
_BONDS_INLINE = 600_000


def graph_cost(model: Model) -> Estimate:
    """The cost of having a model's graph and working memory. If it `needs_job`, leave the graph to the job."""
    count = len(model.variables)
    if isinstance(model, IsingModel) and model.lattice:
        model.lattice.check_listable()
        bonds = count * len(model.lattice.shape)
        if bonds > _BONDS_INLINE:
            return Estimate(bonds * _SECONDS_PER_BOND, 100 * (count + bonds), needs_job=True)
    return Estimate(1e-4 + 2e-9 * count, 100 * count)
