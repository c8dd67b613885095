"""Runs a plan for many cases, on threads: their marginals, their joint table and the weight of their evidence."""

import math
import threading
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import reduce
from itertools import islice, product
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats, Integers, Ragged, starts_of
from sepset_core.inference.evidence import Case, observed_states, state_weights
from sepset_core.inference.junction_tree.machine import Machine, Resources
from sepset_core.inference.junction_tree.planning import Plan, Subplan
from sepset_core.models import Model
from sepset_core.progress import UNWATCHED, Progress

_BLOCK_SECONDS, _BLOCK_ENTRIES = 0.02, 1 << 20
_SHORTEST_BLOCK_SECONDS, _LONGEST_BLOCK_SECONDS = 0.001, 0.25
_BLOCKS_PER_BATCH = 64


class Posteriors(NamedTuple):
    """A row of `probabilities` for each case: each target's states in turn, and then the joint table, flat.

    Each tree has a column of `log_weights`, and `trees` says which one gave each column of `probabilities`. The trees
    agree once all their slices are in. An impossible case has the log weight -inf.
    """

    log_weights: Floats
    probabilities: Floats
    trees: Integers


def posteriors(
    model: Model, plan: Plan, cases: Sequence[Case], resources: Resources, share: tuple[int, int] = (0, 1)
) -> Posteriors:
    """Run `plan` for each case. With `share` = (i, n), run only the i-th of n shares of the slices, for `mixed`."""
    results, done, total = [], 0.0, sum(each.tree.seconds for each in plan.subplans)
    for each in plan.subplans:
        slices = each.slices(share)
        own = resources.within(done / total, each.tree.seconds / total)
        results.append(_Runner(model, each, cases, slices, own).run())
        done += each.tree.seconds
    return results[0] if len(results) == 1 else _side_by_side(model, plan, results)


def _side_by_side(model: Model, plan: Plan, results: Sequence[Posteriors]) -> Posteriors:
    """Join the results of the plan's trees, with the targets back in the query's order."""
    targets, sizes = plan.query.targets, model.variables.sizes
    found = np.concatenate([each.network.query.targets for each in plan.subplans])
    probabilities = np.hstack([result.probabilities for result in results])
    places, starts = np.empty(len(sizes), np.int64), starts_of(sizes[found])
    places[found] = np.arange(len(found))
    columns = np.arange(probabilities.shape[1])
    columns[: starts[-1]] = Ragged(starts, columns).take(places[targets]).items
    trees = np.repeat(np.arange(len(results)), [result.probabilities.shape[1] for result in results])
    return Posteriors(np.hstack([result.log_weights for result in results]), probabilities[:, columns], trees[columns])


def mixed(first: Posteriors, second: Posteriors) -> Posteriors:
    """Add up two shares of the same cases' slices."""
    peak = np.maximum(first.log_weights, second.log_weights)
    peak[peak == -np.inf] = 0
    one, other = np.exp(first.log_weights - peak), np.exp(second.log_weights - peak)
    mass = np.maximum(one + other, 1)[:, first.trees]
    probabilities = (one[:, first.trees] * first.probabilities + other[:, first.trees] * second.probabilities) / mass
    return Posteriors(np.logaddexp(first.log_weights, second.log_weights), probabilities, first.trees)


class _Runner:
    """Runs one tree in blocks: of cases, or of one case's slices.

    Threads take a block each if blocks are short and their buffers fit side by side, or else share each long step.
    """

    def __init__(
        self, model: Model, subplan: Subplan, cases: Sequence[Case], slices: range, resources: Resources
    ) -> None:
        self._model, self._subplan, self._cases, self._resources = model, subplan, cases, resources
        program = subplan.program
        width = 1 + program.answer_length + len(program.fixed) + program.weights_length
        self._trees = np.zeros(program.answer_length, np.int64)
        rows = max(1, int(min(_BLOCK_SECONDS / program.seconds, _BLOCK_ENTRIES / width)))
        # Cases do not affect each other, so unlike slices they may be cut finer to keep every thread busy.
        for_threads = max(len(cases) // (4 * resources.threads), math.ceil(_SHORTEST_BLOCK_SECONDS / program.seconds))
        length = rows if resources.threads == 1 else min(rows, for_threads)
        self._case_blocks = _blocks(range(len(cases)), 1 if subplan.tree.slices > 1 else length)
        self._slice_blocks = _blocks(slices, rows)
        self._count, self._done = len(self._case_blocks) * len(self._slice_blocks), 0

    def run(self) -> Posteriors:
        log_weights = np.full((len(self._cases), 1), -math.inf)
        probabilities = np.zeros((len(self._cases), len(self._trees)))
        if self._count:
            with closing(self._results()) as results:
                for cases in self._case_blocks:
                    result = reduce(mixed, islice(results, len(self._slice_blocks)))
                    log_weights[cases.start : cases.stop], probabilities[cases.start : cases.stop], _ = result
        return Posteriors(log_weights, probabilities, self._trees)

    def _results(self) -> Generator[Posteriors, None, None]:
        program, resources = self._subplan.program, self._resources
        blocks, threads = product(self._case_blocks, self._slice_blocks), resources.threads
        side_by_side = threads * self._subplan.tree.memory_bytes <= resources.memory_bytes
        if threads == 1 or self._count < 2 * threads or not side_by_side or program.seconds > _LONGEST_BLOCK_SECONDS:
            machine = Machine(program, threads=threads)
            yield from self._counted(self._run_block(machine, *block, resources.progress) for block in blocks)
            return
        local = threading.local()

        def run_block(block: tuple[range, range]) -> Posteriors:
            if not hasattr(local, "machine"):
                local.machine = Machine(program)
            return self._run_block(local.machine, *block, UNWATCHED)

        pool = ThreadPoolExecutor(threads)
        try:
            while batch := list(islice(blocks, _BLOCKS_PER_BATCH)):
                yield from self._counted(pool.map(run_block, batch))
        finally:
            pool.shutdown(cancel_futures=True)

    def _counted(self, results: Iterable[Posteriors]) -> Iterator[Posteriors]:
        for result in results:
            self._done += 1
            self._resources.progress.report(self._done / self._count)
            yield result

    def _run_block(self, machine: Machine, rows: range, slices: range, progress: Progress) -> Posteriors:
        query, cases = self._subplan.network.query, self._cases[rows.start : rows.stop]
        fixed, weights = observed_states(query, cases), state_weights(self._model, query, cases)
        if self._subplan.tree.slices == 1:
            runs = machine.run(fixed, weights, progress)
            return Posteriors(runs.log_weights[:, None], runs.answers, self._trees)
        runs = machine.run(self._subplan.fixed_states(fixed[0], slices), weights.repeat(len(slices), axis=0), progress)
        peak = runs.log_weights.max()
        if peak == -math.inf:
            return Posteriors(np.full((1, 1), peak), runs.answers[:1], self._trees)
        shares = np.exp(runs.log_weights - peak)[:, None]
        mean = np.minimum((shares * runs.answers).sum(axis=0, keepdims=True) / shares.sum(), 1)
        return Posteriors(np.full((1, 1), peak + math.log(shares.sum())), mean, self._trees)


def _blocks(whole: range, length: int) -> list[range]:
    return [whole[first : first + length] for first in range(0, len(whole), length)]
