"""Tests of chosen statements about a dataset, perhaps with all four measures of each."""

from collections.abc import Sequence

import numpy as np

from sepset_core.costs import Cost
from sepset_core.datasets.dataset import Dataset
from sepset_core.statement import Statement
from sepset_core.statistics.choice import choose_tests, needs_levels
from sepset_core.statistics.columns import numbered_by_column, with_levels
from sepset_core.statistics.findings import listing_cost
from sepset_core.statistics.independence_test import Settings
from sepset_core.statistics.plans import PlannedTests

FOUR_MEASURES = {
    "correlation": ("correlation", False),
    "partial_correlation": ("correlation", True),
    "mutual_information": ("mutual-information", False),
    "conditional_mutual_information": ("mutual-information", True),
}
"""The test that gives each measure, and whether it keeps the statement's given."""


class StatementTests:
    """`statements` are those asked and then, with `all_measures`, the same again for each of `FOUR_MEASURES`."""

    def __init__(
        self, dataset: Dataset, asked: Sequence[Statement], test: str, settings: Settings, all_measures: bool = False
    ) -> None:
        self.statements, wanted = list(asked), [test]
        if all_measures:
            marginal = [Statement(x, y, []) for x, y, _ in asked]
            for measure_test, is_conditional in FOUR_MEASURES.values():
                self.statements += asked if is_conditional else marginal
                wanted.append(measure_test)
        numbered = numbered_by_column(dataset, self.statements)
        columns = with_levels(dataset.columns, numbered.renumbered()[0]) if needs_levels(test) else dataset.columns
        choices = {name: choose_tests(columns, numbered, name).reshape(len(wanted), len(asked)) for name in set(wanted)}
        tests = np.concatenate([choices[name][copy] for copy, name in enumerate(wanted)])
        self.plan = PlannedTests(columns, numbered, tests, settings, required=len(asked), weights=dataset.weights)

    @property
    def cost(self) -> Cost:
        return self.plan.cost() + listing_cost(len(self.plan))
