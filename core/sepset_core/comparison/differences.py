"""The variables, edges and tables in which two models differ. The order of writing counts for nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Indices, Integers, Pairs, Ragged, Words
from sepset_core.comparison.alignment import Alignment, named_count
from sepset_core.graphs.graph import Dag
from sepset_core.models import BayesianNetwork, Model

# Rescaling the same row in another order can differ by this much.
_ROUNDING = 1e-12
_MARKS = {"latent": False, "selected": False, "label": None}


def unmatched_variables(alignment: Alignment) -> Indices:
    return np.flatnonzero(alignment.twin[: named_count(alignment.model)] < 0).astype(np.int32)


def changed_variables(alignment: Alignment) -> Iterator[dict[str, Any]]:
    """Yield each difference in states, marks or label; `before` is in `alignment.other`."""
    new, old = alignment.model.variables, alignment.other.variables
    for number, twin in enumerate(alignment.twin[: named_count(alignment.model)].tolist()):
        if twin < 0:
            continue
        before, after = old.states[twin], new.states[number]
        if before != after and set(before) != set(after):
            yield {"variable": new.names[number], "property": "states", "before": before, "after": after}
        for mark, default in _MARKS.items() if number in new.notes or twin in old.notes else ():
            was, is_now = old.notes.get(twin, {}).get(mark, default), new.notes.get(number, {}).get(mark, default)
            if was != is_now:
                yield {"variable": new.names[number], "property": mark, "before": was, "after": is_now}


def unmatched_edges(alignment: Alignment) -> tuple[Pairs, Pairs, Pairs]:
    """Return the model's edges that the other lacks, those that it has reversed, and the bidirected ones it lacks."""
    model, named = alignment.model, named_count(alignment.model)
    edges = model.graph.edges[model.graph.edges[:, 0] < named]
    along, against = alignment.shares(edges), alignment.shares(edges[:, ::-1])
    turned = against & ~along & isinstance(model.graph, Dag)
    return edges[~along & ~against], edges[turned], model.graph.bidirected[alignment.twin[named:] < 0]


def changed_tables(alignment: Alignment) -> Iterator[dict[str, Any]]:
    """Yield the tables that differ: those of Bayesian networks by their variable, and factors by their scope."""
    model, other = alignment.model, alignment.other
    conditional = isinstance(model, BayesianNetwork) and isinstance(other, BayesianNetwork)
    own, others = _written_alike(alignment)
    new, old = _grouped(model, own, conditional), _grouped(other, others, conditional)
    for key in {**new, **old}:
        owner, factors = (model, new[key]) if key in new else (other, old[key])
        names = owner.variables.named(owner.factors.scopes[factors[0]])
        if key not in old or key not in new:
            yield {"variables": names, "change": "added" if key in new else "removed"}
        elif set(names) != set(other.variables.named(other.factors.scopes[old[key][0]])):
            yield {"variables": names, "change": "parents"}
        elif _sorted_states(model, names) != _sorted_states(other, names):
            yield {"variables": names, "change": "states"}
        else:
            gaps = _product(model, new[key], names, conditional) - _product(other, old[key], names, conditional)
            if (largest := float(abs(gaps).max())) > _ROUNDING:
                yield {"variables": names, "change": "values", "largest_difference": largest}


def _grouped(model: Model, skipped: Integers, conditional: bool) -> dict[Hashable, list[int]]:
    """Group a model's factors by what they are about."""
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for factor in np.delete(np.arange(len(model.factors.scopes)), skipped).tolist() if model.has_numbers else ():
        names = model.variables.named(model.factors.scopes[factor])
        groups[names[-1] if conditional else frozenset(names)].append(factor)
    return groups


def _written_alike(alignment: Alignment) -> tuple[Integers, Integers]:
    """Pair off the factors that are alone on their scope and the same number for number, as most will be."""
    model, other, twin = alignment.model, alignment.other, alignment.twin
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
