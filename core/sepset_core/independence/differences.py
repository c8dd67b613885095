"""The variables, edges and tables in which two models differ. The order of writing counts for nothing."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.independence.alignment import Alignment, bidirected_of, named_count
from sepset_core.models import BayesianNetwork, Model
from sepset_core.models.graph import Dag, Pairs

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
    return edges[~along & ~against], edges[turned], bidirected_of(model)[alignment.twin[named:] < 0]


def changed_tables(alignment: Alignment) -> Iterator[dict[str, Any]]:
    """Yield the tables that differ: those of Bayesian networks by their variable, and factors by their scope."""
    model, other = alignment.model, alignment.other
    conditional = isinstance(model, BayesianNetwork) and isinstance(other, BayesianNetwork)
    new, old = _unmatched_tables(alignment, conditional)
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


def _unmatched_tables(alignment: Alignment, conditional: bool) -> list[dict[Hashable, list[int]]]:
    """Group each model's factors by what they are about, leaving out the groups that are written alike in both."""
    models = alignment.model, alignment.other
    groups: list[dict[Hashable, list[int]]] = [defaultdict(list), defaultdict(list)]
    written: list[dict[Hashable, list[object]]] = [defaultdict(list), defaultdict(list)]
    for model, group, spelling in zip(models, groups, written, strict=True):
        if not model.has_numbers:
            continue
        scopes, values = model.factors.scopes, model.factors.values
        names = model.variables.named(scopes.items)
        states = [model.variables.states[member] for member in scopes.items.tolist()]
        for number, ((start, stop), table) in enumerate(zip(pairwise(scopes.starts.tolist()), values, strict=True)):
            key = names[stop - 1] if conditional else tuple(sorted(names[start:stop]))
            group[key].append(number)
            spelling[key].append((names[start:stop], states[start:stop], table.tobytes(), model.factors.in_logs))
    return [{key: group[key] for key in group if written[0].get(key) != written[1].get(key)} for group in groups]


def _sorted_states(model: Model, names: list[str]) -> list[list[str]]:
    return [sorted(model.variables.states[model.variables.index(name)]) for name in names]


def _product(model: Model, factors: list[int], names: list[str], conditional: bool) -> Floats:
    """Multiply factors of one scope, with axes in the order of `names` and states sorted.

    A factor means the same at any scale, so unless it is a conditional table its largest weight is made 1.
    """
    variables, scope = model.variables, model.variables.indices(names).tolist()
    logs = np.zeros(variables.sizes[scope])
    for factor in factors:
        members = model.factors.scopes[factor].tolist()
        table = model.factors.values[factor].reshape(variables.sizes[members]).transpose([*map(members.index, scope)])
        with np.errstate(divide="ignore"):
            logs += table if model.factors.in_logs else np.log(table)
    for axis, states in enumerate(variables.states[member] for member in scope):
        logs = logs.take(sorted(range(len(states)), key=states.__getitem__), axis)
    return np.asarray(np.exp(logs if conditional or logs.max() == -np.inf else logs - logs.max()))
