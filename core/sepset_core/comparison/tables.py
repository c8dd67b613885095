"""The tables in which two models differ. The order of variables, states and factors counts for nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Ragged, Words, index_rows, starts_of
from sepset_core.costs import Cost
from sepset_core.models import Factors, Gaussian, Model
from sepset_core.models.precision import Precision
from sepset_core.progress import UNWATCHED, Progress

# Rescaling the same row in another order can differ by this much.
_ROUNDING = 1e-12
_SECONDS_PER_MATCHED_TABLE, _BYTES_PER_MATCHED_TABLE = 1e-6, 500
_SECONDS_PER_COMPARED_ENTRY, _BYTES_PER_COMPARED_ENTRY = 1e-8, 32
_TABLES_PER_SITE, _ENTRIES_PER_SITE = 3, 12


class TableChange(NamedTuple):
    """`change` is the first that applies. Only a change of values has a `largest_difference`."""

    variables: list[str]
    change: Literal["added", "removed", "parents", "states", "values"]
    largest_difference: float | None = None


def changed_tables(model: Model, other: Model, twin: Indices, progress: Progress = UNWATCHED) -> Iterator[TableChange]:
    """Yield how `model`'s tables differ from those of the older `other`, in which its variables are `twin`.

    Conditional tables are matched by their variable. Other factors are matched by their scope, and multiplied. Each
    entry of a precision counts as a table, and one on the diagonal also holds its variable's mean.
    """
    conditional = all(each.distribution and each.distribution.conditional for each in (model, other))
    newer, older = _Numbers(model, conditional), _Numbers(other, conditional)
    own, others = _written_alike(newer, older, twin)
    new, old = newer.grouped(own), older.grouped(others)
    for key in {**new, **old}:
        progress.tick()
        names = newer.names(new[key][0]) if key in new else older.names(old[key][0])
        if key not in old:
            yield TableChange(names, "added")
        elif key not in new:
            yield TableChange(names, "removed")
        elif set(names) != set(older.names(old[key][0])):
            yield TableChange(names, "parents")
        elif _sorted_states(model, names) != _sorted_states(other, names):
            yield TableChange(names, "states")
        else:
            largest = float(abs(newer.table(new[key], names) - older.table(old[key], names)).max())
            if largest > (0 if newer.is_gaussian(new[key][0]) else _ROUNDING):
                yield TableChange(names, "values", largest)


def tables_cost(model: Model) -> Cost:
    """One model's share of the cost of `changed_tables`. A large lattice's tables are not listed to find it."""
    if model.graph.slow_to_list:
        tables, entries = _TABLES_PER_SITE * len(model.graph), _ENTRIES_PER_SITE * len(model.graph)
    else:
        values = _factors_of(model).values
        tables, entries = len(values), len(values.items)
    return Cost(
        tables * _SECONDS_PER_MATCHED_TABLE + entries * _SECONDS_PER_COMPARED_ENTRY,
        tables * _BYTES_PER_MATCHED_TABLE + entries * _BYTES_PER_COMPARED_ENTRY,
    )


class _Numbers:
    """A model's numbers as `factors`. If `conditional`, they are compared with another Bayesian network's."""

    def __init__(self, model: Model, conditional: bool) -> None:
        self.variables, self.factors, self._conditional = model.variables, _factors_of(model), conditional
        self.is_precision = isinstance(model.distribution, Precision)

    def names(self, factor: int) -> list[str]:
        return self.variables.named(self.factors.scopes[factor])

    def is_gaussian(self, factor: int) -> bool:
        return bool(self.variables.continuous[self.factors.scopes[factor]].any())

    def grouped(self, skipped: Integers) -> dict[Hashable, list[int]]:
        """Group factors by their scope, or conditional tables by their variable. A precision's match only another's."""
        groups: dict[Hashable, list[int]] = defaultdict(list)
        for factor in np.delete(np.arange(len(self.factors.scopes)), skipped).tolist():
            names = self.names(factor)
            groups[names[-1] if self._conditional else (frozenset(names), self.is_precision)].append(factor)
        return groups

    def table(self, factors: list[int], names: list[str]) -> Floats:
        """Return the numbers of some factors of one scope, with axes in the order of `names` and states sorted."""
        variables = self.variables
        # numpy allows 64 axes, which only variables of one state could pass.
        axes = [member for member in variables.indices(names).tolist() if variables.sizes[member] > 1]
        if self.is_precision:
            return self.factors.values[factors[0]]
        table = (
            self._regression(factors[0], axes, names) if self.is_gaussian(factors[0]) else self._product(factors, axes)
        )
        for axis, states in enumerate(variables.states[member] for member in axes):
            table = table.take(sorted(range(len(states)), key=states.__getitem__), axis)
        return table

    def _product(self, factors: list[int], axes: list[int]) -> Floats:
        """A factor means the same at any scale, so unless it is a conditional table its largest weight is made 1."""
        logs = np.zeros(self.variables.sizes[axes])
        for factor in factors:
            table = self._along(factor, axes)[..., 0]
            with np.errstate(divide="ignore"):
                logs += table if self.factors.in_logs else np.log(table)
        return np.asarray(np.exp(logs if self._conditional or logs.max() == -np.inf else logs - logs.max()))

    def _regression(self, factor: int, axes: list[int], names: list[str]) -> Floats:
        """Along the last axis are the intercept, the coefficients in the order of `names`, and the variance."""
        scope = self.factors.scopes[factor]
        places = {
            name: place for place, name in enumerate(self.variables.named(scope[self.variables.continuous[scope]]), 1)
        }
        return self._along(factor, axes)[..., [0, *(places[name] for name in names if name in places)]]

    def _along(self, factor: int, axes: list[int]) -> Floats:
        """Return a factor with these axes, and a last one for the numbers in each cell."""
        members = [member for member in self.factors.scopes[factor].tolist() if member in axes]
        table = self.factors.values[factor].reshape(*self.variables.sizes[members], -1)
        return table.transpose([*map(members.index, axes), -1])


def _factors_of(model: Model) -> Factors:
    distribution = model.distribution
    if distribution is None:
        return Factors(index_rows([]), Ragged(starts_of([]), np.empty(0)))
    if isinstance(distribution, Precision):
        first, second = distribution.pairs.T
        is_held = np.stack([np.ones(len(first), np.bool_), first == second], axis=1)
        values = np.stack([distribution.values, distribution.means[first]], axis=1)[is_held]
        return Factors(distribution.scopes, Ragged(starts_of(is_held.sum(axis=1)), values))
    return distribution.families if isinstance(distribution, Gaussian) else model.factors


def _written_alike(model: _Numbers, other: _Numbers, twin: Indices) -> tuple[Integers, Integers]:
    """Pair off the factors that are alone on their scope and the same number for number, as most will be."""
    new, old, states = model.factors, other.factors, other.variables.states
    is_comparable = new.in_logs == old.in_logs and model.is_precision == other.is_precision
    if not (is_comparable and len(new.scopes) and len(old.scopes)):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    kept = [at >= 0 and own == states[at] for own, at in zip(model.variables.states, twin.tolist(), strict=True)]
    # A sum of random words stands for a scope. It only proposes pairs, so a collision would cost nothing but time.
    words = np.random.PCG64(0).random_raw(len(other.variables))
    (keys, own), (other_keys, others) = _alone(new.scopes, words[twin]), _alone(old.scopes, words)
    _, left, right = np.intersect1d(keys, other_keys, assume_unique=True, return_indices=True)
    own, others = own[left], others[right]
    scopes = Ragged(new.scopes.starts, np.where(kept, twin, -1)[new.scopes.items])
    comparisons: list[tuple[Ragged[Any], Ragged[Any]]] = [(scopes, old.scopes), (new.values, old.values)]
    for rows, other_rows in comparisons:
        fit = rows.lengths[own] == other_rows.lengths[others]
        own, others = own[fit], others[fit]
        taken = rows.take(own)
        unlike = taken.owners[taken.items != other_rows.take(others).items]
        own, others = np.delete(own, unlike), np.delete(others, unlike)
    return own, others


def _alone(scopes: Ragged[np.int32], words: Words) -> tuple[Words, Integers]:
    """Return the sums of `words` that only one scope has, and those scopes' factors."""
    sums = np.diff(np.cumulative_sum(words[scopes.items], include_initial=True)[scopes.starts])
    keys, factors, counts = np.unique(sums, return_index=True, return_counts=True)
    return keys[counts == 1], factors[counts == 1]


def _sorted_states(model: Model, names: list[str]) -> list[list[str]]:
    return [sorted(model.variables.states[model.variables.index(name)]) for name in names]
