"""Independent samples from a model's exact distribution, given evidence."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats, Indices, Integers, grouped
from sepset_core.costs import Cost
from sepset_core.graphs import ancestors
from sepset_core.inference.evidence import Case, impossible, query_for, settled, state_weights
from sepset_core.inference.junction_tree.flat import FlatFactors, flat_factors
from sepset_core.inference.junction_tree.machine import Machine
from sepset_core.inference.junction_tree.planning import Subplan
from sepset_core.inference.junction_tree.search import MAX_SLICE_BYTES
from sepset_core.inference.planner import FULL_SEARCH, Forecast, Planner
from sepset_core.inference.question import Admit, Question
from sepset_core.kernels.compiler import kernel
from sepset_core.models import require_dag, require_tables
from sepset_core.progress import UNWATCHED, Progress

_BLOCK_CELLS = 1 << 20
_SECONDS_PER_DRAWN_CELL, _SECONDS_PER_TRACED_AXIS, _SECONDS_PER_TRACED_TERM = 25e-9, 1e-9, 2e-9


class SamplesQuestion(Question):
    """`count` samples, traced back from a collect pass over what the evidence bears on.

    The rest of a Bayesian network is drawn from its tables, parents first.
    """

    algorithm = "junction-tree/pcg64"

    def __init__(self, planner: Planner, admit: Admit, case: Case, count: int) -> None:
        super().__init__(planner, admit)
        self._query, self._count = settled(query_for([case]), [case]), count
        self._weights = state_weights(self.model, self._query, [case])
        self._block = max(1, _BLOCK_CELLS // len(self.model.variables))

    def forecast(self, budget: float, writing: Cost, progress: Progress = UNWATCHED) -> Forecast:
        plan = self.planner.plan(self._query, budget, progress)
        # Slices are run once to weigh them, and again to draw from them.
        seconds = plan.seconds_for(2 if plan.slices > 1 else 1)
        seconds += _SECONDS_PER_DRAWN_CELL * self._count * len(self.model.variables)
        seconds += sum(map(self._tracing_seconds, plan.subplans))
        return self.planner.forecast(plan, seconds, writing)

    def draw(
        self, quick: Forecast, columns: Indices, seed: int, threads: int = 1, progress: Progress = UNWATCHED
    ) -> NDArray[np.unsignedinteger]:
        """Return a row for each sample, with the states of the variables in `columns`."""
        self.admit_final_plan(quick, progress)
        (subplan,) = self.planner.plan(self._query, FULL_SEARCH, progress).subplans
        variables, count, done = self.model.variables, self._count, 0
        random, machine = np.random.default_rng(seed), Machine(subplan.program, threads=threads)
        samples = np.empty((count, len(columns)), np.min_scalar_type(variables.sizes.max() - 1))
        for rows in _rows_by_slice(subplan, machine, self._weights, count, random, progress.within(0, 0.5)):
            for first in range(0, len(rows), self._block):
                chosen = rows[first : first + self._block]
                uniforms = random.random((len(variables), len(chosen)))
                states = machine.trace(uniforms)
                if require_tables(self.model).conditional:
                    self._draw_the_rest(uniforms, states)
                samples[chosen] = states[columns].T
                done += len(chosen)
                progress.report(0.5 + 0.5 * done / count)
        return samples

    def _draw_the_rest(self, uniforms: Floats, states: Indices) -> None:
        dag = require_dag(self.model)
        traced = ancestors(dag.adjacency, np.concatenate([self._query.observed, self._query.weighted]))
        rest = dag.order[~traced[dag.order]]
        _draw_forwards(rest, flat_factors(self.model.factors), dag.variables.sizes, uniforms, states)

    def _tracing_seconds(self, subplan: Subplan) -> float:
        if subplan.tree.memory_bytes >= MAX_SLICE_BYTES:
            return 0.0  # It is too large to be compiled, and will be refused.
        program, block = subplan.program, min(self._count, self._block)
        rows = np.minimum(program.entries[program.steps["result"]], block)
        terms = float((rows * program.steps["summed"]).sum()) * math.ceil(self._count / block)
        return _SECONDS_PER_TRACED_AXIS * self._count * len(program.axes) + _SECONDS_PER_TRACED_TERM * terms


def _rows_by_slice(
    subplan: Subplan, machine: Machine, likelihoods: Floats, count: int, random: np.random.Generator, progress: Progress
) -> Iterator[Integers]:
    """Give each sample a slice by its weight, then yield each slice's samples while the machine holds its tables."""
    slices = subplan.tree.slices

    def run(number: int, done: float) -> float:
        progress.report(done)
        fixed = subplan.fixed_states(subplan.network.query.settled, range(number, number + 1))
        return float(machine.run(fixed, likelihoods, progress).log_weights[0])

    log_weights = np.array([run(number, number / slices) for number in range(slices)])
    if log_weights.max() == -math.inf:
        raise impossible(subplan.network.query)
    if slices == 1:
        yield np.arange(count)
        return
    weights = np.exp(log_weights - log_weights.max())
    homes = random.choice(slices, count, p=weights / weights.sum())
    by_slice = grouped(homes.astype(np.int32), np.arange(count), slices)
    for number in np.flatnonzero(by_slice.lengths).tolist():
        run(number, 1)
        yield by_slice[number]


@kernel
def _draw_forwards(order: Indices, tables: FlatFactors, sizes: Integers, uniforms: Floats, states: Indices) -> None:
    """Draw each variable of `order` from its table, given the states of its parents, for every column."""
    scope_starts, scopes, value_starts, values = tables
    for variable in order:
        for column in range(states.shape[1]):
            row = 0
            for at in range(scope_starts[variable], scope_starts[variable + 1] - 1):
                row = row * sizes[scopes[at]] + states[scopes[at], column]
            first, left, chosen = value_starts[variable] + row * sizes[variable], uniforms[variable, column], 0
            # Rounding may leave a little over, which must go to the last state that is possible.
            for state in range(sizes[variable]):
                chosen = state if left >= 0 and values[first + state] > 0 else chosen
                left -= values[first + state]
            states[variable, column] = chosen
