"""What an estimator of an effect is given, and what it returns."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from sepset_core.arrays import Floats, Integers
from sepset_core.datasets import Column
from sepset_core.errors import NoOverlap, shown
from sepset_core.spelling import written_number

MIN_CASES_PER_ARM = 5


@dataclass(frozen=True, eq=False)
class Observations:
    """`treated` and `control` are places among the levels of a discrete `exposure`, and otherwise numbers.

    `outcome` and `weights` have an entry for each row of the dataset. `rows` are those that have no gap.
    """

    exposure: Column
    treated: float
    control: float
    outcome: Floats
    rows: Integers
    weights: Floats | None

    @property
    def discrete(self) -> bool:
        return self.exposure.levels is not None

    @cached_property
    def arms(self) -> list[Integers]:
        """The treated rows and the control rows, of a discrete exposure."""
        own = self.exposure.values[self.rows]
        return [self.rows[own == level] for level in (self.treated, self.control)]

    def weights_of(self, rows: Integers) -> Floats:
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def cases(self, rows: Integers) -> float:
        return float(self.weights_of(rows).sum())

    def mean(self, values: Floats, rows: Integers) -> float:
        """Average `values`, which has a number for each of `rows`."""
        return float(np.average(values, weights=self.weights_of(rows)))

    def written(self, value: float) -> str:
        levels = self.exposure.levels
        return f"{shown(self.exposure.name)} = {written_number(value) if levels is None else shown(levels[int(value)])}"

    def check_both_occur(self) -> None:
        """Raise `NoOverlap` unless the rows show both sides of the contrast."""
        if self.discrete:
            for level, arm in zip((self.treated, self.control), self.arms, strict=True):
                if (cases := self.cases(arm)) < MIN_CASES_PER_ARM:
                    raise NoOverlap(
                        f"The rows without gaps have {cases:,g} cases of {self.written(level)}; an estimate needs at "
                        f"least {MIN_CASES_PER_ARM} on each side."
                    )
            return
        if (cases := self.cases(self.rows)) < 2 * MIN_CASES_PER_ARM:
            raise NoOverlap(f"Only {cases:,g} cases have no gap; an estimate needs at least {2 * MIN_CASES_PER_ARM}.")
        own = self.exposure.values[self.rows]
        for value in (self.treated, self.control):
            if not own.min() <= value <= own.max():
                raise NoOverlap(
                    f"{self.written(value)} is outside the data, which run from {own.min():g} to {own.max():g}; "
                    "compare two values within them."
                )


class Overlap(NamedTuple):
    """The `share` of the cases that could have had either side of the contrast.

    For a discrete exposure that is adjusted for, there is also each arm's effective size (Kish's), and the least and
    the greatest chance of being treated.
    """

    share: float
    effective_treated: float | None = None
    effective_control: float | None = None
    propensity_range: tuple[float, float] | None = None


class Estimate(NamedTuple):
    value: float
    error: float
    overlap: Overlap
    degrees_of_freedom: float = np.inf

    @property
    def confidence_interval(self) -> tuple[float, float]:
        """At 95%."""
        reach = float(stdtrit(self.degrees_of_freedom, 0.975)) * self.error
        return self.value - reach, self.value + reach


def check_overlap(data: Observations, share: float, least: float, among: str) -> None:
    if share < least:
        raise NoOverlap(
            f"Only {share:.1%} of the cases could have had both {data.written(data.treated)} and "
            f"{data.written(data.control)}, {among}; an estimate needs {least:.0%}. Keep only the rows in which both "
            "occur, or compare other values.",
            overlap=share,
            limit=least,
        )
