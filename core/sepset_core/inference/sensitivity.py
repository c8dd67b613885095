"""How a posterior in a Bayesian network depends on each entry of its tables.

When one entry changes by δ and the rest of its row in proportion, P(state, evidence) and P(evidence) are both linear in
δ. So two slopes give the posterior for any δ, and one run of the junction tree gives either slope for every entry at
once (Kjærulff and van der Gaag 2000, "Making sensitivity analysis computationally efficient").
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers, Ragged, index_rows, starts_of
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, shown
from sepset_core.graphs import ancestors
from sepset_core.inference.evidence import Case, impossible, query_for
from sepset_core.inference.families import FamilyPosteriors
from sepset_core.inference.junction_tree.search import Effort
from sepset_core.models import Model, require_dag
from sepset_core.progress import UNWATCHED, Progress

# The tree skips zeros, and so leaves them no derivative. A stand-in gets one, and changes no other digit unless the
# evidence is nearly as improbable as the stand-in is small. The smaller one soon needs logarithms, which are slow.
_STAND_INS = (1e-25, 1e-200)
_NEGLIGIBLE, _ROUNDING, _LEAK_MARGIN = 1e-15, 1e-13, 1e3
_LARGEST_LOG = 600.0
_SECONDS_PER_ENTRY, _BYTES_PER_ENTRY, _SECONDS_PER_TABLE = 150e-9, 160, 60e-6


class Entry(NamedTuple):
    """A place in a variable's table, by name."""

    variable: str
    state: str
    given: dict[str, str]


@dataclass(frozen=True, eq=False)
class Slopes:
    """The entries on which a posterior `probability` depends, by their `places` among all the factors' values.

    `derivatives` are those of the posterior, and `evidence_slopes` those of ln P(evidence).
    """

    probability: float
    places: Integers
    values: Floats
    derivatives: Floats
    evidence_slopes: Floats

    def steepest(self, count: int) -> Integers:
        """Return the entries with the largest |derivative|, the largest first."""
        return np.argsort(-abs(self.derivatives), kind="stable")[:count]

    def posteriors(self, change: float) -> Floats:
        """Return the posterior if each entry alone changed by this much, or by as much as keeps it a probability."""
        changes = np.clip(change, -self.values, 1 - self.values)
        evidence = np.maximum(1 + self.evidence_slopes * changes, _NEGLIGIBLE)
        posteriors: Floats = np.clip(self.probability + self.derivatives * changes / evidence, 0, 1)
        return posteriors

    def least_change(self, threshold: float) -> tuple[int, float] | None:
        """Return the entry and its change that bring the posterior to `threshold` most cheaply, if one entry can."""
        gap = threshold - self.probability
        with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
            changes = gap / (self.derivatives - gap * self.evidence_slopes)
            able = np.flatnonzero((-self.values <= changes) & (changes <= 1 - self.values))
        if not len(able):
            return None
        entry = int(able[abs(changes[able]).argmin()])
        return entry, float(changes[entry])


class _Side(NamedTuple):
    """The weight of the evidence with the target in some of its states, and its derivative for each entry; as logs.

    `log_leak` is the weight that the stand-ins for zeros added.
    """

    log_weight: float
    log_derivatives: Floats
    log_leak: float


class SensitivityPlan:
    """Plans for the slopes of P(target = state | case), within `effort`. Look at `fits` before asking for them.

    Only the tables of the ancestors of the target and the evidence take part. Each copy on a plate counts on its own.
    """

    def __init__(self, model: Model, target: int, state: int, case: Case, effort: Effort) -> None:
        variables, factors = model.variables, model.factors
        if target in case.states:
            raise InvalidRequest(f"{shown(variables.names[target])} is in its own 'evidence'; take it out.")
        self._case, self._wanted = case, np.arange(variables.sizes[target]) == state
        seen = np.array([target, *case.states, *case.weights], np.int32)
        tables = np.flatnonzero(ancestors(require_dag(model).adjacency, seen))
        self._places = Ragged(factors.values.starts, np.arange(len(factors.values.items))).take(tables).items
        self._values = factors.values.items[self._places]
        self._row_lengths = np.repeat(
            variables.sizes[tables], factors.values.lengths[tables] // variables.sizes[tables]
        )
        # The likelihoods, and a choice among the target's states, are further tables over one variable each.
        scopes = [
            *(scope.tolist() for scope in factors.scopes.take(tables)),
            *([each] for each in (*case.weights, target)),
        ]
        codes = variables.sizes.copy()
        codes[list(case.states)] = list(case.states.values())
        self._families = FamilyPosteriors(index_rows(scopes), variables.sizes, codes[:, None], effort)
        self.fits = self._families.fits
        passes = self._families.cost
        self.cost = Cost(2 * passes.seconds + _SECONDS_PER_TABLE * len(tables), passes.memory_bytes) + Cost(
            _SECONDS_PER_ENTRY * len(self._values), _BYTES_PER_ENTRY * len(self._values)
        )

    def slopes(self, progress: Progress = UNWATCHED) -> Slopes:
        """Run the tree with the target in its state, and in any other. Raises `ImpossibleEvidence`."""
        for stand_in in _STAND_INS:
            within = self._side(self._wanted, stand_in, progress.within(0, 0.5))
            without = self._side(~self._wanted, stand_in, progress.within(0.5, 0.5))
            log_total = float(np.logaddexp(within.log_weight, without.log_weight))
            if log_total == -math.inf:
                raise impossible(query_for([self._case]))
            if max(within.log_leak, without.log_leak) < log_total + math.log(_NEGLIGIBLE):
                break
        probability, rest = math.exp(within.log_weight - log_total), math.exp(without.log_weight - log_total)
        rows = _Rows(self._values, self._row_lengths)
        own, other = (np.exp(np.minimum(side.log_derivatives - log_total, _LARGEST_LOG)) for side in (within, without))
        own_rest, other_rest = rows.mean_of_the_rest(own), rows.mean_of_the_rest(other)
        gains, losses = own * rest + other_rest * probability, own_rest * rest + other * probability
        own_leak, other_leak = (math.exp(min(side.log_leak - log_total, 0)) for side in (within, without))
        noise = _ROUNDING * (gains + losses) + _LEAK_MARGIN * min(
            own_leak * rest + other_leak * probability, _NEGLIGIBLE
        )
        felt = abs(gains - losses) > noise
        evidence_slopes = own + other - own_rest - other_rest
        return Slopes(
            probability, self._places[felt], self._values[felt], (gains - losses)[felt], evidence_slopes[felt]
        )

    def _side(self, states: Flags, stand_in: float, progress: Progress) -> _Side:
        zeros = self._values == 0
        filled = np.where(zeros, stand_in, self._values)
        log_weight, shares = self._run(filled, states, progress)
        leak = shares[zeros].sum()
        with np.errstate(divide="ignore"):
            side = _Side(log_weight, log_weight + np.log(shares) - np.log(filled), log_weight + np.log(leak))
            if leak < _NEGLIGIBLE:
                return side
            log_weight, shares = self._run(self._values, states, progress)
            exact = log_weight + np.log(shares) - np.log(filled)
        return _Side(log_weight, np.where(zeros, side.log_derivatives, exact), side.log_leak)

    def _run(self, values: Floats, states: Flags, progress: Progress) -> tuple[float, Floats]:
        """Return ln of the total weight, and the share of it that passes through each entry."""
        found = self._families.expect(
            np.concatenate([values, *self._case.weights.values(), states]), np.ones(1), progress
        )
        return float(found.log_weights[0]), found.counts[: len(values)]


class _Rows:
    """The rows of conditional tables, end to end."""

    def __init__(self, values: Floats, lengths: Integers) -> None:
        self._starts, self._lengths = starts_of(lengths)[:-1], lengths
        # Where the rest of a row is all zeros, they vary alike.
        self._shares = np.maximum(values, _STAND_INS[-1])
        self._dominant = values > 0.75

    def mean_of_the_rest(self, numbers: Floats) -> Floats:
        """For each entry, average `numbers` over the rest of its row, in proportion. It is NaN if there is no rest."""
        with np.errstate(invalid="ignore"):
            return self._sum_of_the_rest(self._shares * numbers) / self._sum_of_the_rest(self._shares)

    def _sum_of_the_rest(self, terms: Floats) -> Floats:
        # Taking an entry near 1 out of its row's sum would leave only rounding.
        minor = self._row_sums(np.where(self._dominant, 0, terms))
        return np.where(self._dominant, minor, np.maximum(self._row_sums(terms) - terms, 0))

    def _row_sums(self, terms: Floats) -> Floats:
        return np.repeat(np.add.reduceat(terms, self._starts), self._lengths)


def entry_at(model: Model, place: int) -> Entry:
    """Name the entry at a place among all the values of a Bayesian network's factors."""
    variables, starts = model.variables, model.factors.values.starts
    table = int(np.searchsorted(starts, place, side="right")) - 1
    scope, row, family = model.factors.scopes[table].tolist(), place - int(starts[table]), []
    for member in reversed(scope):
        row, state = divmod(row, len(variables.states[member]))
        family.append((variables.names[member], variables.states[member][state]))
    return Entry(*family[0], dict(family[:0:-1]))
