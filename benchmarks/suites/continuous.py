"""Gaussian inference beside pgmpy and at scale, and the size and power of the tests for mixed columns."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise, product

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from benchmarks.mixed_designs import DESIGNS, Columns
from benchmarks.networks import gaussian_path
from benchmarks.timing import Row, seconds
from sepset_core.datasets import Column, Dataset
from sepset_core.formats import read_model
from sepset_core.inference import marginals, planning_within
from sepset_core.inference.gaussian.marginal import Moments, MomentsQuestion
from sepset_core.inference.gaussian.observations import Observations
from sepset_core.models import Document, Model, build_model
from sepset_core.statement import Statement
from sepset_core.statistics import Settings, independence_tests

ROWS, EFFECT = 1_000, 0.25
TRIALS, SLOW_TRIALS = 1_000, 40


def arth150() -> Iterator[Row]:
    """Both sides go from a table of numbers to arrays, and neither keeps anything between runs."""
    import pandas as pd
    from pgmpy.models import LinearGaussianBayesianNetwork

    path, random = gaussian_path("arth150"), np.random.default_rng(0)
    model, theirs = read_model(path.read_bytes(), path.name), LinearGaussianBayesianNetwork.load(str(path))
    observed = random.choice(len(model.variables), 22, replace=False).astype(np.int32)
    for count in (1, 10_000):
        values = random.normal(7, 1, (22, count))
        frame = pd.DataFrame(values.T, columns=model.variables.named(observed))
        names, means, covariance = theirs.predict_probability(frame)
        ours = partial(_moments, model, observed, values, model.variables.indices(names))
        np.testing.assert_allclose(ours().means, means, atol=1e-4)  # pgmpy rounds to eight decimals on the way.
        np.testing.assert_allclose(ours().variances[0], covariance.diagonal(), atol=1e-5)
        peer = seconds(partial(theirs.predict_probability, frame))
        yield Row(f"arth150 given 22 variables, {count:,} case{'s' * (count > 1)}", seconds(ours), "pgmpy", peer)
    values[random.random(values.shape) < 0.2] = np.nan
    peer = seconds(partial(theirs.predict_probability, frame[:1])) * np.unique(np.isnan(values), axis=1).shape[1]
    yield Row("the same, with a fifth missing", seconds(ours), "pgmpy, from one call for each pattern of gaps", peer)


def long_chain() -> Iterator[Row]:
    names = [f"x{place}" for place in range(100_000)]
    steps = [{"variable": b, "parents": [a], "coefficients": {a: 1}, "variance": 1} for a, b in pairwise(names)]
    tables = [{"variable": names[0], "variance": 1}, *steps]
    document = {"kind": "bayesian_network", "variables": _continuous(names), "tables": tables}

    def check(found: dict[str, dict[str, float]]) -> None:
        np.testing.assert_allclose([*found[names[49_999]].values()], [500, 25_000], rtol=1e-9)

    yield from _at_scale("a chain of 100,000", document, {names[-1]: 1_000.0}, check)


def grid() -> Iterator[Row]:
    """It is not diagonally dominant, so building the model also proves it positive definite."""
    side = 300
    names = [f"x{row}_{column}" for row, column in product(range(side), repeat=2)]
    line = sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(side, side))
    matrix = sparse.csc_array(sparse.kronsum(line, line))
    upper = sparse.triu(matrix, format="coo")
    entries = [
        [names[i], names[j], value] for i, j, value in zip(upper.row, upper.col, upper.data.tolist(), strict=True)
    ]
    document = {"kind": "markov_network", "variables": _continuous(names), "precision": entries}
    middle, other = side * (side + 1) // 2, 1_234

    def check(found: dict[str, dict[str, float]]) -> None:
        columns = splu(matrix).solve(1.0 * (np.arange(side * side)[:, None] == [middle, other]))
        (own, shared), (_, variance) = columns[[middle, other]]
        np.testing.assert_allclose([*found[names[other]].values()], [shared / own, variance - shared**2 / own])

    yield from _at_scale("a 300 × 300 grid", document, {names[middle]: 1.0}, check)


def size_and_power() -> Iterator[Row]:
    """The share of p-values at or below 5%. Nearest neighbours are slow, so they get few trials and shuffles."""
    for (name, design), effect in product(DESIGNS.items(), (0, EFFECT)):
        draw = partial(design, np.random.default_rng(0), ROWS, effect)
        if not effect:
            yield Row(f"{name}: false alarms in {TRIALS:,} trials", _rejected(draw, "regression", TRIALS), unit="%")
            continue
        ours, theirs = _rejected(draw, "regression", TRIALS), _rejected(draw, "nearest-neighbors", SLOW_TRIALS)
        yield Row(
            f"{name}: effects missed",
            100 - ours,
            f"`nearest-neighbors`, {SLOW_TRIALS} trials of 19 shuffles",
            100 - theirs,
            "%",
        )


def _rejected(draw: Callable[[], Columns], test: str, trials: int) -> float:
    count = 0
    for _ in range(trials):
        columns = draw()
        dataset = Dataset([_column(name, values) for name, values in columns.items()])
        statement = Statement(["x"], ["y"], list(columns)[2:])
        count += independence_tests(dataset, [statement], test, Settings(permutations=19))["p_value"][0] <= 0.05
    return 100 * count / trials


def _column(name: str, values: np.ndarray) -> Column:
    if values.dtype.kind == "f":
        return Column(name, values)
    return Column(name, values.astype(np.uint8), tuple(map(str, range(values.max() + 1))))


def _continuous(names: list[str]) -> list[Document]:
    return [{"name": name, "continuous": True} for name in names]


def _moments(model: Model, observed: np.ndarray, values: np.ndarray, targets: np.ndarray) -> Moments:
    return MomentsQuestion(*planning_within(model, 1 << 32), Observations(observed, values), targets).answer()


def _at_scale(
    what: str, document: Document, evidence: dict[str, float], check: Callable[[dict[str, dict[str, float]]], None]
) -> Iterator[Row]:
    """Each run starts from the document, so that no order or factor is kept from an earlier one."""

    def work() -> dict[str, dict[str, float]]:
        return marginals(build_model(document), evidence)

    check(work())
    yield Row(f"{what}: from its document to every mean and variance by name", seconds(work, 2))
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    yield Row(f"{what}: the most memory that this allocates", peak / 2**20, unit="MiB")


RACES = [arth150, long_chain, grid, size_and_power]
