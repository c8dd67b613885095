import numpy as np
import pytest
from pytest import approx

from sepset_core.learning import FitSettings, fit
from sepset_core.learning.imputation import imputed
from sepset_core.learning.observations import observations_of
from sepset_core.models import build_model
from sepset_core.progress import UNWATCHED
from tests.core.learning.samples import drawn, with_gaps
from tests.core.statistics.samples import dataset


@pytest.mark.parametrize("types", ["dddd", "cccc", "ddcc"])
def test_completed_rows_are_distributed_as_the_whole_ones_were(types):
    random = np.random.default_rng(0)
    columns, edges = drawn(types, 20_000, random, density=1)
    model = fit(
        build_model({"kind": "bayesian_network", "variables": list(columns), "edges": edges}), dataset(**columns)
    )
    gaps = random.random((4, 20_000)) < np.where(columns["v3"] > np.mean(columns["v3"]), 0.8, 0.3) * [
        [1],
        [1],
        [1],
        [0],
    ]
    data = dataset(**{name: with_gaps(values, own) for (name, values), own in zip(columns.items(), gaps, strict=True)})
    observed = observations_of(model, data, {}, {})
    found = imputed(model.distribution.declared, observed, FitSettings().effort(1), random, UNWATCHED)
    values, true = np.array([column.values for column in found], float), np.array(list(columns.values()), float)
    assert values[~gaps] == approx(true[~gaps])
    values, true = ((each - true.mean(axis=1)[:, None]) / true.std(axis=1)[:, None] for each in (values, true))
    assert values.mean(axis=1) == approx(0, abs=0.03) and np.cov(values) == approx(np.cov(true), abs=0.05)
