"""Independent samples from a model's exact distribution, given evidence."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Floats, Indices, Integers, grouped
from sepset_core.graphs import ancestors
from sepset_core.inference.evidence import impossible
from sepset_core.inference.junction_tree.machine import Machine, Resources
from sepset_core.inference.junction_tree.planning import Contraction, Plan
from sepset_core.inference.junction_tree.search import MAX_SLICE_BYTES
from sepset_core.inference.junction_tree.traceback import trace
from sepset_core.kernels.compiler import kernel
from sepset_core.models import BayesianNetwork, Model

_BLOCK_CELLS = 1 << 20
_PER_CELL, _PER_AXIS, _PER_TERM = 25e-9, 1e-9, 2e-9


def sample(
    model: Model, plan: Plan, columns: Indices, count: int, seed: int, resources: Resources
) -> NDArray[np.unsignedinteger]:
    """Return the states of `columns` in each of `count` samples. `plan` is for a `query_for_states`.

    The tree covers what the evidence bears on. The rest of a Bayesian network is drawn from its tables, parents first.
    """
    (contraction,), variables = plan.contractions, model.variables
    random, machine = np.random.default_rng(seed), Machine(contraction.program, threads=resources.threads)
    samples = np.empty((count, len(columns)), np.min_scalar_type(variables.sizes.max() - 1))
    block, done = _block_length(model), 0
    for rows in _rows_by_slice(contraction, machine, count, random, resources.within(0, 0.5)):
        for first in range(0, len(rows), block):
            chosen = rows[first : first + block]
            uniforms = random.random((len(variables), len(chosen)))
            states = trace(machine, uniforms)
            if isinstance(model, BayesianNetwork):
                scopes, values, drawn = (
                    model.factors.scopes,
                    model.factors.values,
                    ancestors(model.graph.adjacency, plan.query.observed),
                )
                tables = (scopes.starts, scopes.items, values.starts, values.items)
                _draw_the_rest(model.graph.order, drawn, variables.sizes, *tables, uniforms, states)
            samples[chosen] = states[columns].T
            done += len(chosen)
            resources.progress.report(0.5 + 0.5 * done / count)
    return samples


def sampling_seconds(model: Model, plan: Plan, count: int) -> float:
    seconds = plan.seconds_for(2 if plan.slices > 1 else 1) + _PER_CELL * count * len(model.variables)
    for contraction in plan.contractions:
        if contraction.tree.memory_bytes < MAX_SLICE_BYTES:
            program, block = contraction.program, min(count, _block_length(model))
            rows = np.minimum(program.entries[program.steps["result"]], block)
            terms = float((rows * program.steps["summed"]).sum()) * math.ceil(count / block)
            seconds += _PER_AXIS * count * len(program.axes) + _PER_TERM * terms
    return seconds


def _block_length(model: Model) -> int:
    return max(1, _BLOCK_CELLS // len(model.variables))


def _rows_by_slice(
    contraction: Contraction, machine: Machine, count: int, random: np.random.Generator, resources: Resources
) -> Iterator[Integers]:
    """Give each sample a slice by its weight, then yield each slice's samples while the machine holds its tables."""
    slices = contraction.tree.slices

    def run(number: int, done: float) -> float:
        resources.progress.report(done)
        fixed = contraction.fixed_states(contraction.network.query.settled, range(number, number + 1))
        return float(machine.run(fixed, np.empty((1, 0)), resources.progress).log_weights[0])

    log_weights = np.array([run(number, number / slices) for number in range(slices)])
    if log_weights.max() == -math.inf:
        raise impossible(contraction.network.query)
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
def _draw_the_rest(
    order: Indices,
    drawn: Flags,
    sizes: Integers,
    scope_starts: Integers,
    scopes: Indices,
    value_starts: Integers,
    values: Floats,
    uniforms: Floats,
    states: Indices,
) -> None:
    for place in range(len(order)):
        variable = order[place]
        for column in range(0 if drawn[variable] else states.shape[1]):
            row = 0
            for at in range(scope_starts[variable], scope_starts[variable + 1] - 1):
                row = row * sizes[scopes[at]] + states[scopes[at], column]
            first, left, chosen = value_starts[variable] + row * sizes[variable], uniforms[variable, column], 0
            # Rounding may leave a little over, which must go to the last state that is possible.
            for state in range(sizes[variable]):
                chosen = state if left >= 0 and values[first + state] > 0 else chosen
                left -= values[first + state]
            states[variable, column] = chosen
