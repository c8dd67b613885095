"""A posterior as a mixture of Gaussians, over the configurations of the switches that are not observed.

The equations fall into components, which no unknown connects. A component with one unobserved switch is solved once for
each of its states, and its densities become soft evidence on that switch; so a hidden Markov model, or a plate of
mixtures, takes linear time. Such a switch is *free*. The others are *enumerated*: each case has a row for every
configuration of those that it does not observe.

A variance of zero can give evidence a positive probability, an *atom*, which outweighs any density. So only the states
and rows with the most atoms count, among those that are possible.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Floats, Indices, Integers, Ragged, starts_of
from sepset_core.costs import Cost
from sepset_core.errors import ImpossibleEvidence, TooLarge, UnsupportedModel, listed
from sepset_core.inference.evidence import Case, query_for
from sepset_core.inference.gaussian._substitution import Solutions
from sepset_core.inference.gaussian.observations import Observations
from sepset_core.inference.gaussian.system import LinearSystem, check_range
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.network import Query, no_variables
from sepset_core.inference.junction_tree.planning import Plan
from sepset_core.inference.planner import FULL_SEARCH, Forecast, Planner
from sepset_core.inference.posteriors import posteriors
from sepset_core.models import BayesianNetwork
from sepset_core.progress import Progress

MAX_CONFIGURATIONS = 2**40
_BLOCK_VALUES = 1 << 21
_SECONDS_PER_ROW, _SECONDS_PER_WEIGHTED_SWITCH, _SECONDS_PER_MIXED_VALUE = 10e-6, 2e-6, 2e-8
_NO_ATOMS = -1


class Rows(NamedTuple):
    """Some rows of a mixture. Arrays have a column for each row.

    `solutions` has, after its first axis, one for the state that every free switch is given. `evidence` is what each
    row says of the discrete network: the weight that this gives, times exp(`log_weights`), is the row's. It then has
    `log_shares` and `probabilities`: a row for each row, with the states of the free switches first.

    The log weights leave out `log_common`, which all rows of a case share, so that an outlier in it cannot round away
    their differences.
    """

    cases: Integers
    numbers: Floats
    states: Integers
    solutions: Solutions
    evidence: list[Case]
    log_weights: Floats
    log_common: Floats
    atoms: Integers
    log_shares: Floats
    probabilities: Floats


class Mixture:
    """The rows of some cases, for a question about `targets` and a `joint` distribution of one kind of variable.

    With `peaks`, a row weighs what its most probable continuous values do, and not what all do.
    """

    def __init__(
        self, planner: Planner, observations: Observations, targets: Indices, joint: Indices, peaks: bool = False
    ) -> None:
        model, self.observations, self._peaks = planner.model, observations, peaks
        continuous, self._sizes = model.variables.continuous, model.variables.sizes
        self.joint = joint[continuous[joint]]
        self.targets = np.concatenate([targets[continuous[targets]], self.joint])
        self.system = LinearSystem(model, self.targets, observations)
        self._names, self._discrete = model.variables.names, observations.only(~continuous)
        self.discrete_numbers = np.cumsum(~continuous, dtype=np.int32) - 1
        """The number of each discrete variable in the network of those alone."""
        self._discrete_targets, self._discrete_joint = targets[~continuous[targets]], joint[~continuous[joint]]
        self.planner, self.discrete_planner = planner, None
        if isinstance(model, BayesianNetwork) and not continuous.all():
            self.discrete_planner = replace(planner, model=model.discrete_network, model_key=None)
        self._is_free, self.groups, self._is_common = self._free_switches()
        self.free, self._enumerated = self.system.switches[self._is_free], self.system.switches[~self._is_free]
        self.states_per_row = int(self._sizes[self.free].max(initial=1))

    @cached_property
    def row_starts(self) -> Integers:
        """Where each case's rows start. Raises `TooLarge` if there are far too many."""
        is_open = np.isnan(self._given_states)
        bits = np.log2(self._sizes[self._enumerated]) @ is_open
        if bits.max(initial=0) > math.log2(MAX_CONFIGURATIONS / max(len(bits), 1)):
            unobserved = [self._names[switch] for switch in self._enumerated[is_open[:, bits.argmax()]].tolist()]
            raise TooLarge(
                f"The posterior is a mixture of about 2^{bits.max():,.0f} Gaussians, one for each configuration of "
                f"{len(unobserved):,} discrete variables that bear on the same continuous ones: "
                f"{listed(unobserved, 5)}. Observe some of them, or ask about fewer variables.",
                switches=len(unobserved),
                log2_configurations=float(bits.max()),
            )
        return starts_of(np.rint(2**bits))

    def __len__(self) -> int:
        return int(self.row_starts[-1])

    def forecast(self, budget: float, writing: Cost, progress: Progress, more: Cost) -> Forecast:
        """Foresee the work on every row, and `more`."""
        rows, system = len(self), self.system
        ordered = system.is_ordered_within(budget)
        alike = system.evidence.complete.all() and not len(self._discrete.variables)
        patterns = rows / max(len(self.observations), 1) if alike else rows
        cost = system.cost(rows * self.states_per_row, patterns * self.states_per_row, ordered) + more
        if len(self.joint):
            loadings = system.cost(len(self.joint), 1, ordered).seconds + 1e-10 * system.terms * len(self.joint) ** 2
            cost += Cost(patterns * loadings, 8 * len(self.joint) * (system.terms + 4 * len(self.joint)))
        cost += Cost(memory_bytes=48 * min(rows, self._block) * self._values_per_row)
        figures = {"front": system.fronts.width} if ordered else {}
        if self.discrete_planner is None:
            return Forecast(None, cost + writing, writing, ordered, figures)
        plan = self.discrete_planner.plan(self._query, budget, progress, max(rows, 1))
        each = _SECONDS_PER_ROW + _SECONDS_PER_WEIGHTED_SWITCH * len(self.free)
        cost += Cost(rows * (each + _SECONDS_PER_MIXED_VALUE * self._values_per_row))
        discrete = self.discrete_planner.forecast(plan, plan.seconds_for(rows), writing)
        figures["configurations"] = int(np.diff(self.row_starts).max(initial=1))
        return Forecast(plan, discrete.cost + cost, writing, discrete.final and ordered, figures)

    def blocks(self, chosen: range | Integers, resources: Resources, variances: bool = False) -> Iterator[Rows]:
        """Solve and weigh the rows with these ascending numbers, some at a time."""
        for first in range(0, len(chosen), self._block):
            own = chosen[first : first + self._block]
            numbers = np.arange(own.start, own.stop) if isinstance(own, range) else own
            yield self._rows(numbers, resources.within(first / len(chosen), len(own) / len(chosen)), variances)

    def shares(self, probabilities: Floats) -> Floats:
        """Return the free switches' probabilities, with the axes switch, state and row."""
        sizes = self._sizes[self.free]
        shares = np.zeros((len(sizes), self.states_per_row, len(probabilities)))
        shares[np.arange(self.states_per_row) < sizes[:, None]] = probabilities[:, : sizes.sum()].T
        return shares

    def _rows(self, chosen: Integers, resources: Resources, variances: bool) -> Rows:
        cases, numbers, states = self._expanded(chosen)
        solutions = self._solved(numbers, states, variances, resources.progress)
        log_weights, atoms, zeros = solutions.log_densities[0, 0], solutions.atoms[0, 0], np.zeros(len(chosen))
        if self.discrete_planner is None:
            nothing = np.empty((len(chosen), 0))
            return Rows(cases, numbers, states, solutions, [], log_weights, zeros, atoms, zeros, nothing)
        log_common, free = zeros, slice(1, 1 + len(self.free))
        if self._is_common.any():
            log_common, atoms = solutions.log_densities[-1, 0], atoms + solutions.atoms[-1, 0]
            log_weights = np.where(log_common > -np.inf, log_weights, -np.inf)
        plan, given = self._plan(resources.progress), self._discrete_cases(cases, states)
        is_state = (np.arange(self.states_per_row) < self._sizes[self.free, None])[:, :, None]
        logs = np.where(is_state, solutions.log_densities[free], -np.inf)
        weights, scales, most = _relative(logs, solutions.atoms[free])
        possible = None
        if ((weights == 0) & (logs > -np.inf)).any():
            # A state is outweighed only by one that the discrete network allows.
            allowed = self._weighted(given, np.where(logs > -np.inf, 1.0, 0.0))
            possible, chances = self._run(plan, allowed, resources.within(1, 0))
            weights, scales, most = _relative(np.where(self.shares(chances) > 0, logs, -np.inf), solutions.atoms[free])
        evidence = self._weighted(given, weights)
        log_shares, probabilities = self._run(plan, evidence, resources.within(1, 0))
        if possible is not None and ((log_shares == -np.inf) & (possible > -np.inf)).any():
            raise UnsupportedModel(
                "The evidence is all but certain of states that the discrete tables rule out together, and what is "
                "left is beyond the range of doubles. Check the evidence, or observe those discrete variables."
            )
        log_weights, atoms = log_weights + scales.sum(axis=0), atoms + most.sum(axis=0)
        return Rows(
            cases, numbers, states, solutions, evidence, log_weights, log_common, atoms, log_shares, probabilities
        )

    def _free_switches(self) -> tuple[Flags, Indices, Flags]:
        """Flag the free switches, and give each equation its group: 1 + the place of its free switch, or else 0.

        Then flag the equations that are common to a case's rows, if it may have several.
        """
        system = self.system
        is_open = ~np.isin(system.switches, self._discrete.variables[self._discrete.complete])
        if not is_open.any():
            return is_open, np.zeros(len(system.variables), np.int32), np.zeros(len(system.variables), np.bool_)
        components, switches = system.components, system.switches_of
        links = np.stack([components[switches.owners], switches.items], axis=1)[is_open[switches.items]]
        component, switch = np.unique(links, axis=0).T
        is_entangled = np.bincount(component, minlength=len(components)) > 1
        # Covariances between components would need the switches' joint distribution.
        is_entangled[components[system.places(self.joint)]] = True
        is_free = is_open.copy()
        is_free[switch[is_entangled[component]]] = False
        groups = np.zeros(len(components), np.int32)
        groups[component] = np.where(is_free[switch], np.cumsum(is_free)[switch], 0)
        return is_free, groups[components], ~np.isin(components, component) & (is_open & ~is_free).any()

    @cached_property
    def _given_states(self) -> Floats:
        """The state of each enumerated switch in each case, or NaN."""
        states = np.full((len(self._enumerated), len(self.observations)), np.nan)
        _, own, given = np.intersect1d(self._enumerated, self._discrete.variables, True, return_indices=True)
        states[own] = self._discrete.values[given]
        return states

    def _expanded(self, rows: Integers) -> tuple[Integers, Floats, Integers]:
        """Return each row's case, that case's numbers, and the states of the switches, with 0 for the free ones."""
        states, numbers = np.zeros((len(self._is_free), len(rows)), np.int64), self.system.evidence.values
        if len(rows) == len(self) == len(self.observations) and not len(self._enumerated):
            return rows, numbers, states
        cases = np.searchsorted(self.row_starts, rows, side="right") - 1
        rest = rows - self.row_starts[cases]
        enumerated = zip(np.flatnonzero(~self._is_free), self._enumerated, self._given_states[:, cases], strict=True)
        for place, switch, given in enumerated:
            rest, state = np.divmod(rest, np.where(np.isnan(given), self._sizes[switch], 1))
            states[place] = np.where(np.isnan(given), state, given)
        return cases, numbers[:, cases], states

    def _solved(self, numbers: Floats, states: Integers, variances: bool, progress: Progress) -> Solutions:
        count, repeats = states.shape[1], self.states_per_row
        if repeats > 1:
            numbers, states = np.tile(numbers, repeats), np.tile(states, repeats)
            states[self._is_free] = np.minimum(np.arange(repeats).repeat(count), self._sizes[self.free, None] - 1)
        groups = np.where(self._is_common, np.int32(1 + len(self.free)), self.groups)
        found = self.system.solve(
            numbers, states, self.targets, groups=groups, variances=variances, peaks=self._peaks, progress=progress
        )
        check_range(np.maximum(found.log_densities, 0))
        return Solutions._make(each.reshape(len(each), repeats, count) for each in found)

    def _discrete_cases(self, cases: Integers, states: Integers) -> list[Case]:
        numbers, discrete = self.discrete_numbers, self._discrete
        variables = numbers[np.concatenate([discrete.variables, self._enumerated])].tolist()
        values = np.vstack([np.nan_to_num(discrete.values[:, cases], nan=-1).astype(np.int64), states[~self._is_free]])
        found = []
        for case, column in zip(cases.tolist(), values.T.tolist(), strict=True):
            soft = self.observations.weights[case] if self.observations.weights else {}
            known = {variable: state for variable, state in zip(variables, column, strict=True) if state >= 0}
            found.append(Case(known, {int(numbers[variable]): weights for variable, weights in soft.items()}))
        return found

    def _weighted(self, cases: list[Case], weights: Floats) -> list[Case]:
        """Add soft evidence on the free switches, from weights with the axes switch, state and case."""
        free, sizes, found = self.discrete_numbers[self.free].tolist(), self._sizes[self.free].tolist(), []
        for case, own in zip(cases, weights.transpose(2, 0, 1).tolist(), strict=True):
            soft = {switch: each[:size] for switch, size, each in zip(free, sizes, own, strict=True)}
            both = {switch: np.multiply(soft[switch], case.weights[switch]) for switch in case.weights.keys() & soft}
            found.append(Case(case.states, {**case.weights, **soft, **both}))
        return found

    def _run(self, plan: Plan, cases: list[Case], resources: Resources) -> tuple[Floats, Floats]:
        assert self.discrete_planner
        found = posteriors(self.discrete_planner.model, plan, cases, resources)
        log_shares = found.log_weights[:, 0]
        return log_shares, np.where(log_shares[:, None] > -np.inf, found.probabilities[:, self._columns], 0)

    def _plan(self, progress: Progress) -> Plan:
        assert self.discrete_planner
        return self.discrete_planner.plan(self._query, FULL_SEARCH, progress, max(len(self), 1))

    @cached_property
    def discrete_query(self) -> Query:
        """The shape that every row's evidence on the discrete network has, with the joint table and no targets."""
        numbers, discrete = self.discrete_numbers, self._discrete
        always = numbers[np.concatenate([discrete.variables[discrete.complete], self._enumerated])].tolist()
        soft = np.setdiff1d(np.union1d(self.free, discrete.variables[~discrete.complete]), self._enumerated).tolist()
        weighted = numbers[sorted({*soft, *(variable for each in self.observations.weights for variable in each)})]
        shape = Case(dict.fromkeys(always, 0), dict.fromkeys(weighted.tolist(), ()))
        return query_for([shape], numbers[self._discrete_joint])

    @cached_property
    def _query(self) -> Query:
        targets = np.union1d(self.free, self._discrete_targets)
        return replace(self.discrete_query, targets=self.discrete_numbers[targets] if len(targets) else no_variables())

    @cached_property
    def _columns(self) -> Integers:
        """Where the junction tree's answer has the states of the free switches, of the targets, and of the joint."""
        targets = np.union1d(self.free, self._discrete_targets)
        starts = starts_of(self._sizes[targets])
        wanted = np.searchsorted(targets, np.concatenate([self.free, self._discrete_targets]))
        joint = starts[-1] + np.arange(self._joint_entries)
        return np.concatenate([Ragged(starts, np.arange(starts[-1])).take(wanted).items, joint])

    @property
    def _joint_entries(self) -> int:
        return min(math.prod(self._sizes[self._discrete_joint].tolist()), 2**56) if len(self._discrete_joint) else 0

    @cached_property
    def _values_per_row(self) -> int:
        solved = len(self.targets) + len(self.system.evidence.variables) + len(self.system.switches) + 1
        discrete = int(self._sizes[self._discrete_targets].sum()) + self._joint_entries
        return self.states_per_row * (solved + 4 * len(self.free)) + len(self.joint) ** 2 + discrete

    @property
    def _block(self) -> int:
        return max(1, _BLOCK_VALUES // self._values_per_row)


def relative_weights(log_weights: Floats, atoms: Integers, starts: Integers) -> tuple[Floats, Floats, Integers]:
    """For runs of rows that begin at `starts`, return each row's share of its run, and each run's log weight and atoms.

    A run in which no row is possible has the log weight -inf, and no shares.
    """
    owners = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(log_weights)))
    atoms = np.where(log_weights > -np.inf, atoms, _NO_ATOMS)
    most = np.maximum.reduceat(atoms, starts)
    logs = np.where(atoms == most[owners], log_weights, -np.inf)
    peaks = np.maximum.reduceat(logs, starts)
    weights = np.exp(logs - np.where(peaks > -np.inf, peaks, 0)[owners])
    totals = np.maximum(np.add.reduceat(weights, starts), 1)
    return weights / totals[owners], peaks + np.log(totals), most


def impossible() -> ImpossibleEvidence:
    return ImpossibleEvidence(
        "The evidence has probability zero in this model, or contradicts a variance of zero; correct or remove part "
        "of it."
    )


def _relative(logs: Floats, atoms: Integers) -> tuple[Floats, Floats, Integers]:
    """Apply `relative_weights` along the second of the axes switch, state and row."""
    switches, states, rows = logs.shape
    logs, atoms = logs.transpose(0, 2, 1).ravel(), atoms.transpose(0, 2, 1).ravel()
    weights, totals, most = relative_weights(logs, atoms, np.arange(0, logs.size, states))
    return weights.reshape(switches, rows, states).transpose(0, 2, 1), totals.reshape(-1, rows), most.reshape(-1, rows)
