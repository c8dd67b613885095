"""The tables in which two models differ. The order of variables, states and factors counts for nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Ragged, Words
from sepset_core.costs import Cost
from sepset_core.models import Model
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

    Conditional tables are matched by their variable. Other factors are matched by their scope, and multiplied.
    """
    conditional = all(each.distribution and each.distribution.conditional for each in (model, other))
    own, others = _written_alike(model, other, twin)
    new, old = _grouped(model, own, conditional), _grouped(other, others, conditional)
    for key in {**new, **old}:
        progress.tick()
        owner, factors = (model, new[key]) if key in new else (other, old[key])
        names = owner.variables.named(owner.factors.scopes[factors[0]])
        if key not in old:
            yield TableChange(names, "added")
        elif key not in new:
            yield TableChange(names, "removed")
        elif set(names) != set(other.variables.named(other.factors.scopes[old[key][0]])):
            yield TableChange(names, "parents")
        elif _sorted_states(model, names) != _sorted_states(other, names):
            yield TableChange(names, "states")
        else:
            gaps = _product(model, new[key], names, conditional) - _product(other, old[key], names, conditional)
            if (largest := float(abs(gaps).max())) > _ROUNDING:
                yield TableChange(names, "values", largest)


def tables_cost(model: Model) -> Cost:
    """One model's share of the cost of `changed_tables`. A large lattice's tables are not listed to find it."""
    if not model.has_numbers:
        return Cost()
    if model.graph.slow_to_list:
        tables, entries = _TABLES_PER_SITE * len(model.graph), _ENTRIES_PER_SITE * len(model.graph)
    else:
        tables, entries = len(model.factors.values), len(model.factors.values.items)
    return Cost(
        tables * _SECONDS_PER_MATCHED_TABLE + entries * _SECONDS_PER_COMPARED_ENTRY,
        tables * _BYTES_PER_MATCHED_TABLE + entries * _BYTES_PER_COMPARED_ENTRY,
    )


def _grouped(model: Model, skipped: Integers, conditional: bool) -> dict[Hashable, list[int]]:
    """Group a model's factors by their scope, or conditional tables by their variable."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    if not model.has_numbers:
        return groups
    for factor in np.delete(np.arange(len(model.factors.scopes)), skipped).tolist():
        names = model.variables.named(model.factors.scopes[factor])
        groups[names[-1] if conditional else frozenset(names)].append(factor)
    return groups


def _written_alike(model: Model, other: Model, twin: Indices) -> tuple[Integers, Integers]:
    """Pair off the factors that are alone on their scope and the same number for number, as most will be."""
    if not (model.has_numbers and other.has_numbers and model.factors.in_logs == other.factors.in_logs):
        return np.empty(0, np.int64), np.empty(0, np.int64)
    new, old, states = model.factors, other.factors, other.variables.states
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


def _product(model: Model, factors: list[int], names: list[str], conditional: bool) -> Floats:
    """Multiply factors of one scope, with axes in the order of `names` and states sorted.

    A factor means the same at any scale, so unless it is a conditional table its largest weight is made 1.
    """
    variables = model.variables
    # numpy allows 64 axes, which only variables of one state could pass.
    scope = [member for member in variables.indices(names).tolist() if variables.sizes[member] > 1]
    logs = np.zeros(variables.sizes[scope])
    for factor in factors:
        members = [member for member in model.factors.scopes[factor].tolist() if member in scope]
        table = model.factors.values[factor].reshape(variables.sizes[members]).transpose([*map(members.index, scope)])
        with np.errstate(divide="ignore"):
            logs += table if model.factors.in_logs else np.log(table)
    for axis, states in enumerate(variables.states[member] for member in scope):
        logs = logs.take(sorted(range(len(states)), key=states.__getitem__), axis)
    return np.asarray(np.exp(logs if conditional or logs.max() == -np.inf else logs - logs.max()))
