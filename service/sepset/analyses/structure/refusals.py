"""What the analyses of structure refuse or put off: a graph that is slow to list, a latent name, a huge result."""

from collections.abc import Iterable
from typing import TypeVar

from sepset.analyses.definition import Estimate, Json
from sepset.encoding import to_json
from sepset_core.errors import InvalidRequest, TooLarge, listed
from sepset_core.models import Model
from sepset_core.progress import Progress

Item = TypeVar("Item")

MAX_RESULT_BYTES = 48_000_000
"""Leaves room, under 50 MB, for what the service adds to a result."""
_ITEMS_PER_REPORT = 100


def graph_cost(model: Model) -> Estimate:
    """The cost of having a model's graph and working memory. If it `needs_job`, leave the graph to the job."""
    return Estimate.of(model.graph.adjacency_cost, needs_job=model.graph.slow_to_list)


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


def first_that_fit(items: Iterable[Item], limit: int, progress: Progress) -> tuple[list[Item], bool]:
    """Return up to `limit` items, as many as fit in a result, and whether any were left out."""
    found: list[Item] = []
    room = MAX_RESULT_BYTES
    for item in items:
        room -= len(to_json(item)) + 1
        if room < 0 or len(found) == limit:
            return found, True
        found.append(item)
        if len(found) % _ITEMS_PER_REPORT == 0:
            progress.report(len(found) / limit)
    return found, False


def too_large_a_result(size: float, way_out: str) -> TooLarge:
    return TooLarge(
        f"The result would take at least {size / 1e6:,.3g} MB; the limit is {MAX_RESULT_BYTES // 10**6} MB. {way_out}",
        limit_bytes=MAX_RESULT_BYTES,
    )
