"""Tests of conditional independence in a dataset, and what they say about a graph.

A graph claims that some variables are independent given others. A test asks how likely the dependence seen in the data
would be if one such claim held. Where the cost must be known first, or the work shared out, use the classes that these
functions call.

In the examples, cloud brings rain and rain wets the grass, each four times in five:

>>> from sepset_core.datasets import Column
>>> import numpy as np
>>> chain = np.logical_xor.accumulate(np.random.default_rng(0).random((3, 500)) < [[0.5], [0.2], [0.2]])
>>> names = ["cloudy", "rain", "wet"]
>>> weather = Dataset([Column(name, row.astype(np.uint8), ("no", "yes")) for name, row in zip(names, chain)])
>>> findings = independence_tests(weather, [Statement(["cloudy"], ["wet"]), Statement(["cloudy"], ["wet"], ["rain"])])
>>> (findings["p_value"] < 0.01).tolist()
[True, False]

The data agree with the chain, and not with a collider:

>>> from sepset_core.graphs import Dag
>>> check_model(Dag.from_edges([("cloudy", "rain"), ("rain", "wet")]), weather).consistent
True
>>> check_model(Dag.from_edges([("cloudy", "rain"), ("wet", "rain")]), weather).consistent
False
"""

from collections.abc import Sequence

from sepset_core.datasets import Dataset
from sepset_core.graphs import Graph
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statement import Statement
from sepset_core.statistics.checking import ModelCheck, Verdict, observed_variables
from sepset_core.statistics.columns import columns_named
from sepset_core.statistics.findings import Findings
from sepset_core.statistics.independence_test import DEFAULTS, Settings
from sepset_core.statistics.measures import StatementTests

__all__ = ["Findings", "Settings", "Verdict", "check_model", "independence_tests"]


def independence_tests(
    dataset: Dataset,
    statements: Sequence[Statement],
    test: str = "auto",
    settings: Settings = DEFAULTS,
    *,
    progress: Progress = UNWATCHED,
    threads: int = 1,
) -> Findings:
    """Test each statement about a dataset's columns, and return a record with its `p_value` and `measure`.

    "auto" is the G-test for discrete columns, partial correlation for continuous ones, and regression for a
    mix. The p-values are not corrected for their number.
    """
    plan = StatementTests(dataset, [statement.checked() for statement in statements], test, settings).plan
    return plan.run((0, len(plan)), progress, threads)


def check_model(
    graph: Graph,
    dataset: Dataset,
    test: str = "auto",
    settings: Settings = DEFAULTS,
    *,
    alpha: float = 0.05,
    min_effect: float = 0.0,
    progress: Progress = UNWATCHED,
) -> Verdict:
    """Test the independences that a graph implies, on the columns that have its observed variables' names.

    Each pair that can be separated is tested given one minimal separator. With Holm's correction, data from the graph
    are called inconsistent with a chance of at most `alpha`. Quadratic in the observed variables.
    """
    names = graph.variables.named(observed_variables(graph))
    places = list(columns_named(dataset, {name: name for name in names}).values())
    check = ModelCheck(graph, dataset, places, test=test, alpha=alpha, settings=settings)
    plan = check.plan(progress.within(0, 0))
    return check.judge(plan.run((0, len(plan)), progress), min_effect, progress.within(1, 0))
