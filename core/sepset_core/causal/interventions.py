"""Pearl's do-operator: a model in, and the model in which some variables are set out."""

from collections.abc import Mapping

import numpy as np

from sepset_core.arrays import Ragged, index_rows, starts_of
from sepset_core.errors import UnsupportedModel
from sepset_core.inference.evidence import numbered_case
from sepset_core.models import BayesianNetwork, Factors, Model, require_numbers
from sepset_core.models.distributions import Gaussian
from sepset_core.spelling import Value


def intervened(model: Model, do: Mapping[str, Value]) -> BayesianNetwork:
    """Return the network in which each variable of `do` has no parents, and has its value for certain.

    Every other table stays as it is, so setting a variable tells nothing about its causes. Linear in the model.

    >>> from sepset_core.inference import marginals
    >>> from sepset_core.models import build_model
    >>> garden = build_model({
    ...     "kind": "bayesian_network",
    ...     "variables": [{"name": name, "states": ["no", "yes"]} for name in ("rain", "wet")],
    ...     "tables": [{"variable": "rain", "probabilities": [0.75, 0.25]},
    ...                {"variable": "wet", "parents": ["rain"], "probabilities": [1, 0, 0, 1]}]})
    >>> marginals(intervened(garden, {"wet": "yes"}))["rain"]
    {'no': 0.75, 'yes': 0.25}
    """
    if not isinstance(model, BayesianNetwork):
        raise UnsupportedModel(
            f"Setting a variable needs arrows from causes to effects, and the model's kind is {model.kind}; "
            "use a bayesian_network, or give the value as evidence."
        )
    distribution, case = require_numbers(model), numbered_case(model.variables, do)
    old = distribution.families if isinstance(distribution, Gaussian) else model.factors
    sizes = model.variables.sizes
    certain = {variable: (np.arange(sizes[variable]) == state).astype(float) for variable, state in case.states.items()}
    certain |= {variable: np.array([number, 0.0]) for variable, number in case.numbers.items()}  # No variance.
    variables = np.fromiter(certain, np.int32)
    values = Ragged(starts_of([len(row) for row in certain.values()]), np.concatenate([[], *certain.values()]))
    scopes = old.scopes.with_rows(variables, index_rows(variables[:, None].tolist()))
    graph = model.graph.without_edges(np.ones(len(sizes), np.bool_), model.graph.flags(variables))
    return model.with_tables(graph, Factors(scopes, old.values.with_rows(variables, values)))
