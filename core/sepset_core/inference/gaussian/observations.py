"""The evidence of many cases, as one matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Floats, Indices
from sepset_core.inference.evidence import Case


@dataclass(frozen=True, eq=False)
class Observations:
    """`values` has a row for each of `variables` and a column for each case: a number, a state's number, or NaN.

    `weights` is empty, or has each case's soft evidence.
    """

    variables: Indices
    values: Floats
    weights: Sequence[Mapping[int, Sequence[float]]] = ()

    @classmethod
    def of(cls, cases: Sequence[Case]) -> "Observations":
        variables = sorted(set[int]().union(*(case.states for case in cases), *(case.numbers for case in cases)))
        values = np.empty((len(variables), len(cases)))
        places = dict(zip(variables, range(len(variables)), strict=True))
        for column, case in zip(values.T, cases, strict=True):
            known = {**case.states, **case.numbers}
            column.fill(np.nan)
            column[list(map(places.__getitem__, known))] = list(known.values())
        weights = [case.weights for case in cases]
        return cls(np.array(variables, np.int32), values, weights if any(weights) else ())

    def __len__(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def complete(self) -> Flags:
        """Which of the variables every case observes."""
        complete: Flags = ~np.isnan(self.values.min(axis=1, initial=np.inf))
        return complete

    def only(self, chosen: Flags) -> "Observations":
        """Return the evidence on the variables that are flagged among all the model's."""
        kept = chosen[self.variables]
        return self if kept.all() else Observations(self.variables[kept], self.values[kept], self.weights)
