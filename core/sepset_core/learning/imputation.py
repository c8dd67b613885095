"""Complete rows by drawing what they lack from its exact posterior in a Bayesian network."""

import numpy as np

from sepset_core.arrays import starts_of
from sepset_core.datasets import Column
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.learning.mixtures import Mixtures
from sepset_core.learning.moments import GaussianFactors
from sepset_core.learning.observations import Observations
from sepset_core.learning.regressions import regressions_of
from sepset_core.models import Factors
from sepset_core.progress import Progress


def imputed(
    families: Factors, observed: Observations, effort: Effort, random: np.random.Generator, progress: Progress
) -> list[Column]:
    """Return the columns without gaps. `families` are the tables of a network without plates, and have no zeros."""
    discrete, continuous = np.flatnonzero(observed.sizes), np.flatnonzero(observed.sizes == 0)
    forms = [
        each.forms(each.in_standard_units(families.values[variable].reshape(-1, each.side)))
        for variable, each in regressions_of(families.scopes, observed).items()
    ]
    factors = GaussianFactors(families.scopes.take(continuous), starts_of(list(map(len, forms)))[:-1], observed)
    mixtures = Mixtures(families.scopes.take(discrete), factors, observed, effort)
    mixtures.prepare(progress)
    tables = families.values.take(discrete).items
    values, codes = mixtures.draw(tables, np.concatenate([np.empty(0), *forms]), random, progress)
    numbers = iter((values[:, 1:] * observed.standardized.scales + observed.standardized.centers).T)
    return [
        Column(column.name, own.copy() if column.levels else next(numbers).copy(), column.levels)
        for column, own in zip(observed.columns, codes, strict=True)
    ]
