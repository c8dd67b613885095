"""What the analyses of structure share."""

from sepset.analyses.definition import Estimate, Json
from sepset.encoding import to_json
from sepset_core.errors import InvalidRequest, TooLarge, listed
from sepset_core.models import Document, IsingModel, Model

MAX_RESULT_BYTES = 48_000_000
"""Leaves room, under 50 MB, for what the service adds to a result."""

SPRINKLER: Document = {
    "kind": "bayesian_network",
    "variables": ["cloudy", "rain", "sprinkler", "wet"],
    "edges": [["cloudy", "rain"], ["cloudy", "sprinkler"], ["rain", "wet"], ["sprinkler", "wet"]],
}

SECONDS_PER_SKETCHED_SITE = 5e-7
_SECONDS_PER_BOND = 2e-7
_BONDS_INLINE = 600_000


def graph_cost(model: Model) -> Estimate:
    """The cost of having a model's graph and working memory. If it `needs_job`, leave the graph to the job."""
    count = len(model.variables)
    if isinstance(model, IsingModel) and model.distribution.lattice:
        model.distribution.lattice.check_listable()
        bonds = count * len(model.distribution.lattice.shape)
        if bonds > _BONDS_INLINE:
            return Estimate(bonds * _SECONDS_PER_BOND, 100 * (count + bonds), needs_job=True)
    return Estimate(1e-4 + 2e-9 * count, 100 * count)


def check_observed(request: Json, field: str) -> None:
    variables = request["model"].variables
    if hidden := [
        name for name in request.get(field, ()) if "latent" in variables.notes.get(variables.index(name), ())
    ]:
        raise InvalidRequest(f"{field!r} holds the latent {listed(hidden)}; name only observed variables there.")


def kept_small(result: Json, way_out: str) -> Json:
    """Return a result, unless it is too large to store."""
    if (size := len(to_json(result))) > MAX_RESULT_BYTES:
        raise too_large_a_result(size, way_out)
    return result


def too_large_a_result(size: float, way_out: str) -> TooLarge:
    return TooLarge(
        f"The result would take at least {size / 1e6:,.3g} MB; the limit is {MAX_RESULT_BYTES // 10**6} MB. {way_out}",
        limit_bytes=MAX_RESULT_BYTES,
    )
