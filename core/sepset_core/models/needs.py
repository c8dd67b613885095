"""What a question may need of a model beyond its graph. Each function returns that, or refuses the model."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from sepset_core.errors import InvalidRequest, UnsupportedModel, listed
from sepset_core.graphs import Dag
from sepset_core.models.couplings import Couplings
from sepset_core.models.distributions import Distribution, Gaussian, Tables

if TYPE_CHECKING:
    from sepset_core.models.model import Model

Need = Callable[["Model"], object]


def require_dag(model: "Model") -> Dag:
    if not isinstance(model.graph, Dag):
        raise UnsupportedModel(
            f"This question needs a directed graph, and the model's kind is {model.kind}; "
            "ask it of a bayesian_network, or convert the model to one."
        )
    return model.graph


def require_numbers(model: "Model") -> Distribution:
    if model.distribution is None:
        raise InvalidRequest(f"This question needs numbers, but the model is a bare graph; {model.how_to_add_numbers}.")
    return model.distribution


def require_tables(model: "Model") -> Tables:
    if not isinstance(distribution := require_numbers(model), Tables):
        continuous = model.variables.named(np.flatnonzero(model.variables.continuous)[:6])
        raise UnsupportedModel(
            f"This question needs tables over discrete variables, and the model has the continuous "
            f"{listed(continuous, 5)}; ask it of a model in which those have 'states' and 'cuts'."
        )
    return distribution


def require_gaussian(model: "Model") -> Gaussian:
    if not isinstance(distribution := require_numbers(model), Gaussian):
        raise UnsupportedModel("This question is for models with continuous variables, and the model has none.")
    return distribution


def require_couplings(model: "Model") -> Couplings:
    if not isinstance(model.distribution, Couplings):
        raise InvalidRequest(f"This question is for Ising models, and the model's kind is {model.kind!r}.")
    return model.distribution
