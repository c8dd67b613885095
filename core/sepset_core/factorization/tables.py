"""The numbers of one kind of model as those of another, with the distribution kept."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, product

import numpy as np

from sepset_core.arrays import Floats, Ragged
from sepset_core.errors import InvalidModel, TooLarge, UnsupportedModel, listed, shown
from sepset_core.graphs.cliques import Scope, as_scopes
from sepset_core.graphs.lattice import SPIN_STATES
from sepset_core.models import Factors, Model
from sepset_core.progress import Progress

MAX_ENTRIES = 10_000_000
# Rounding leaves interactions of about 1e-15 where there are none.
NEGLIGIBLE = 1e-11
_LARGEST_LOG = 700


def weights(factors: Factors) -> list[Floats]:
    """Return the flat table of each factor, never in logarithms."""
    if not factors.in_logs:
        return list(factors.values)
    if (largest := abs(factors.values.items).max(initial=0)) > _LARGEST_LOG:
        raise UnsupportedModel(
            f"A coupling or field over the temperature is {largest:.3g}, and a table cannot hold e to more than "
            f"{_LARGEST_LOG}; raise the temperature."
        )
    return list(map(np.exp, factors.values))


def conditionals(model: Model, families: Sequence[Scope], progress: Progress) -> list[Floats]:
    """Return the flat table of each family of a triangulation.

    This is variable elimination, in logarithms. Each factor waits in the bucket of its first variable to be eliminated.
    A bucket's product, normalised over that variable, is its conditional, and the totals go on as a new factor.
    """
    sizes = model.variables.sizes.tolist()
    if sum(math.prod(sizes[member] for member in family) for family in families) > MAX_ENTRIES:
        raise TooLarge(
            f"The tables would have more than {MAX_ENTRIES:,} entries, since one variable needs "
            f"{max(map(len, families)) - 1} parents; keep the model undirected."
        )
    turns = {family[-1]: turn for turn, family in enumerate(families)}
    buckets: defaultdict[int, list[tuple[Scope, Floats]]] = defaultdict(list)

    def add_to_bucket(scope: Scope, logs: Floats) -> None:
        if logs.max() == -np.inf:
            raise InvalidModel(
                "The factors give every assignment the weight zero, so there is no distribution to keep."
            )
        if scope:
            buckets[min(scope, key=turns.__getitem__)].append((scope, logs - logs.max()))

    for scope, logs in _in_logs(model):
        add_to_bucket(scope, logs)
    tables = []
    for family in families:
        parents = tuple(member for member in family[:-1] if sizes[member] > 1)
        axes = (*parents, family[-1])
        joint = np.zeros([sizes[member] for member in axes])
        for scope, logs in buckets.pop(family[-1], ()):
            joint += _spread(logs, scope, axes)
        totals = np.logaddexp.reduce(joint, axis=-1, keepdims=True)
        add_to_bucket(parents, totals[..., 0])
        # Parents that never occur together get a uniform row.
        possible = totals > -np.inf
        tables.append(np.where(possible, np.exp(joint - np.where(possible, totals, 0)), 1 / joint.shape[-1]).ravel())
        progress.tick()
    return tables


def interactions(model: Model, progress: Progress) -> dict[Scope, float]:
    """Return h for single spins and J for pairs, at T = 1. A variable's first state is −1, unless it is named +1.

    They are the coefficients of the products of spins in the logarithms of the factors, which the Walsh-Hadamard
    transform gives. Raises `UnsupportedModel` if the distribution is no Ising model's.
    """
    variables = model.variables
    if (wrong := np.flatnonzero(variables.sizes != 2)).size:
        name, size = shown(variables.names[wrong[0]]), variables.sizes[wrong[0]]
        raise UnsupportedModel(f"A spin has two states, but {name} has {size}; convert to a markov_network instead.")
    found: defaultdict[Scope, float] = defaultdict(float)
    for scope, logs in _in_logs(model):
        if logs.min() == -np.inf:
            raise UnsupportedModel(
                f"The table on {listed(variables.named(np.array(scope, np.int64)))} holds a zero, which no finite "
                "coupling gives; convert to a markov_network instead."
            )
        for variable in scope:
            down, up = logs[::-1] if variables.states[variable] == SPIN_STATES[::-1] else logs
            logs = np.stack([(up + down) / 2, (up - down) / 2], axis=-1)
        for chosen, strength in zip(product((0, 1), repeat=len(scope)), logs.ravel().tolist(), strict=True):
            if abs(strength) > NEGLIGIBLE:
                found[tuple(sorted(compress(scope, chosen)))] += strength
        progress.tick()
    kept = {spins: strength for spins, strength in found.items() if spins and abs(strength) > NEGLIGIBLE}
    if len(widest := max(kept, key=len, default=())) > 2:
        raise UnsupportedModel(
            f"{listed(variables.named(np.array(widest)))} interact all together, with strength {kept[widest]:.3g}, "
            "but an Ising model couples only pairs; convert to a factor_graph instead."
        )
    return kept


def _in_logs(model: Model) -> Iterator[tuple[Scope, Floats]]:
    """Yield each factor with an axis for each of its variables that has more than one state."""
    factors, sizes = model.factors, model.variables.sizes.tolist()
    with np.errstate(divide="ignore"):
        logs = factors.values if factors.in_logs else Ragged(factors.values.starts, np.log(factors.values.items))
    for whole, table in zip(as_scopes(factors.scopes), logs, strict=True):
        scope = tuple(variable for variable in whole if sizes[variable] > 1)
        yield scope, table.reshape([sizes[variable] for variable in scope])


def _spread(table: Floats, scope: Scope, axes: Sequence[int]) -> Floats:
    """Return a table with its axes in the order of `axes`, and one of length 1 for each that it lacks."""
    ordered = table.transpose([scope.index(variable) for variable in axes if variable in scope])
    return ordered[tuple(slice(None) if variable in scope else None for variable in axes)]
