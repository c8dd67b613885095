"""Models from data."""

from sepset_core.datasets import Dataset
from sepset_core.datasets.matching import match_columns
from sepset_core.learning.parameters import Fitting, require_countable
from sepset_core.models import Model, build_model
from sepset_core.progress import UNWATCHED, Progress

__all__ = ["fit"]


def fit(model: Model, dataset: Dataset, prior: float = 1.0, progress: Progress = UNWATCHED) -> Model:
    """Return a Bayesian network with its tables estimated from the columns that have its variables' names.

    Each row of a table is the posterior mean under a Dirichlet prior that adds `prior` to every count; 0 gives the
    maximum-likelihood estimate. Takes one pass over the rows for each family.

    >>> import numpy as np
    >>> from sepset_core.datasets import Column
    >>> tosses = Dataset([Column("coin", np.array([0, 0], np.uint8), ("heads", "tails"))])
    >>> fit(build_model({"kind": "bayesian_network", "variables": ["coin"]}), tosses).factors.values[0].tolist()
    [0.75, 0.25]
    """
    require_countable(model)
    fitting = Fitting(model, match_columns(model.variables, dataset).columns(range(len(model.variables))))
    return build_model(fitting.document(list(fitting.tables(progress)), prior))
