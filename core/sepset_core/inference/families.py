"""The posterior of every table's variables, summed over many cases: what EM counts, and what sensitivity weighs.

The way down a junction tree leaves each table's derivative, and a table times its derivative is its posterior. A block
of cases is one more variable, which is never summed out. So one run answers the whole block, a case to each lane of the
processor's vectors. A variable that every case observes is in no clique: each case brings its own slice of the tables.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sepset_core.arrays import Flags, Floats, Integers, Ragged, index_rows, starts_of
from sepset_core.costs import Cost
from sepset_core.inference.junction_tree.machine import Machine
from sepset_core.inference.junction_tree.network import ONES, Network, Query
from sepset_core.inference.junction_tree.program import compile_tree
from sepset_core.inference.junction_tree.search import Effort, Search
from sepset_core.inference.junction_tree.tree import JunctionTree
from sepset_core.models import Factors
from sepset_core.progress import UNWATCHED, Progress

Codes = NDArray[Any]
"""A row for each variable and a column for each case: the state, or the number of states where it is not observed."""

_BLOCK_CASES = 128
_SECONDS_PER_BLOCK, _SECONDS_PER_LEAF_ENTRY, _BYTES_PER_LEAF_ENTRY = 60e-6, 4e-9, 64


class Expectation(NamedTuple):
    """The log of each case's total weight, and for each table entry the weighted sum of its posterior in the cases."""

    log_weights: Floats
    counts: Floats


class FamilyPosteriors:
    """Plans for some cases of a product of tables over `scopes`, whose values may then change from run to run.

    Variable `v` has `sizes[v]` states, and one that is in no scope is ignored. `effort.repeats` counts the calls of
    `expect`. Look at `fits` before the first.

    >>> rain_and_wet, wet_twice = index_rows([[0], [0, 1]]), np.array([[2, 2], [1, 1]])
    >>> families = FamilyPosteriors(rain_and_wet, np.array([2, 2]), wet_twice, Effort(1 << 30, 10, 1))
    >>> families.expect(np.array([0.5, 0.5, 0.75, 0.25, 0.25, 0.75]), np.ones(2)).counts.round(3).tolist()
    [0.5, 1.5, 0.0, 0.5, 0.0, 1.5]
    """

    def __init__(self, scopes: Ragged[np.int32], sizes: Integers, codes: Codes, effort: Effort) -> None:
        self._scopes, self._sizes, self._codes = scopes, sizes, codes
        self._free: Flags = (codes.max(axis=1) == sizes) & (sizes > 1)
        self._free &= np.bincount(scopes.items, minlength=len(sizes)) > 0
        cases = codes.shape[1]
        self._block = math.ceil(cases / math.ceil(cases / _BLOCK_CASES))
        self._tree = self._search(effort)
        if self._tree and self._block > 1 and not self._is_whole(effort):
            self._block = 1
            self._tree = self._search(effort)
        self.fits = self._is_whole(effort)
        """Whether a tree was found that needs no more than the effort's memory."""

    @property
    def cost(self) -> Cost:
        """The cost of one call of `expect`, which is endless if every tree that was tried is far too wide."""
        if self._tree is None:
            return Cost(math.inf, 1 << 62)
        entries = _entries(self._network.scopes, self._network.sizes).sum()
        seconds = self._tree.seconds + _SECONDS_PER_BLOCK + _SECONDS_PER_LEAF_ENTRY * entries
        blocks = math.ceil(self._codes.shape[1] / self._block)
        return Cost(float(blocks * seconds), int(self._tree.memory_bytes + _BYTES_PER_LEAF_ENTRY * entries))

    def expect(self, values: Floats, weights: Floats, progress: Progress = UNWATCHED) -> Expectation:
        """Run every case, given the tables' entries in one array. An impossible case has -inf, and counts nothing."""
        machine, cases = Machine(self._layout.program), len(weights)
        log_weights, counts = np.empty(cases), np.zeros(len(values))
        for own, entries, tables in self._blocks(values):
            shares = np.zeros(self._block)
            shares[: own.stop - own.start] = weights[own]
            logs, derivatives = machine.differentiate(shares, self._layout.places, progress)
            log_weights[own] = logs[: own.stop - own.start]
            np.add.at(counts, entries, tables * derivatives)
        return Expectation(log_weights, counts)

    def draw(self, values: Floats, random: np.random.Generator, progress: Progress = UNWATCHED) -> Codes:
        """Return the cases, with what each lacks drawn from its exact posterior. All must be possible."""
        machine, free = Machine(self._layout.program), np.flatnonzero(self._free)
        completed = np.where(self._sizes[:, None] > 1, self._codes, 0)
        for own, _, _ in self._blocks(values):
            drawn = machine.draw_given_last(random.random((len(self._sizes) + 1, self._block)), progress)
            completed[free, own] = drawn[free, : own.stop - own.start]
        return completed

    def _blocks(self, values: Floats) -> Iterator[tuple[slice, Integers, Floats]]:
        """Write each block's leaves. Yields its cases, and the entries of `values` that its tables' leaves hold."""
        layout, block, cases = self._layout, self._block, self._codes.shape[1]
        leaves = layout.program.factors.values
        tables, evidence = leaves[: len(layout.entries)], leaves[len(layout.entries) :].reshape(-1, block)
        for first in range(0, cases, block):
            # The last block is filled up with copies of the last case.
            codes = self._codes.take(np.arange(first, first + block), axis=1, mode="clip")
            seen = codes[layout.variables]
            evidence[:] = (seen == layout.states) | (seen == self._sizes[layout.variables, None])
            entries = layout.entries
            if layout.strides.nnz:
                entries = entries + (layout.strides @ codes).ravel()[layout.slices]
            yield slice(first, min(first + block, cases)), entries, values.take(entries, out=tables, mode="clip")

    def _is_whole(self, effort: Effort) -> bool:
        return self._tree is not None and self._tree.slices == 1 and self.cost.memory_bytes <= effort.memory_bytes

    def _search(self, effort: Effort) -> JunctionTree | None:
        self._network = _block_network(self._scopes, self._sizes, self._free, self._block)
        repeats = effort.repeats * math.ceil(self._codes.shape[1] / self._block)
        own = Effort(effort.memory_bytes, effort.seconds, effort.budget, repeats, effort.progress)
        tree = Search(self._network, own).finish()
        effort.cut_short |= own.cut_short
        return tree

    @cached_property
    def _layout(self) -> "_Layout":
        assert self.fits and self._tree
        return _Layout(self._scopes, self._sizes, self._free, self._network, self._tree)


class _Layout:
    """How a block's leaves follow from the tables and the cases, and where the program leaves their derivatives.

    For each entry of the tables' leaves: its place among the tables' `entries` if every observed state is 0; which of
    the `slices` moves it, of `strides` × codes; and its place in the buffer. The evidence has a row for each of the
    `states` of the free `variables`.
    """

    def __init__(
        self, scopes: Ragged[np.int32], sizes: Integers, free: Flags, network: Network, tree: JunctionTree
    ) -> None:
        leaves, block, case = network.factors.scopes, int(network.sizes[-1]), len(sizes)
        starts = starts_of(_entries(leaves, network.sizes).astype(np.int64))
        factors = Factors(leaves, Ragged(starts, np.empty(starts[-1])))
        own = Network(network.query, factors, network.sizes, network.states, network.scopes, network.sources)
        self.program = program = compile_tree(own, tree, len(scopes))
        all_sizes, axes = [*sizes.tolist(), block], Ragged(program.axis_starts, program.axes)
        entries, slices, places = ([np.empty(0, np.int64)] for _ in range(3))
        strides, first = [], 0
        for table, scope in enumerate(scopes):
            in_table, leaf = _strides(scope.tolist(), all_sizes), leaves[table].tolist()
            in_buffer = _strides(axes[table].tolist(), all_sizes)
            entries.append(first + _offsets(leaf, all_sizes, in_table))
            slices.append(table * block + _offsets(leaf, all_sizes, {case: 1}))
            places.append(program.tables_at[table] + _offsets(leaf, all_sizes, in_buffer))
            strides += [in_table[variable] for variable in scope.tolist()]
            first += math.prod(all_sizes[variable] for variable in scope.tolist())
        self.entries, self.slices, self.places = map(np.concatenate, (entries, slices, places))
        moving = np.array(strides, np.int64) * (~free & (sizes > 1))[scopes.items]
        self.strides = csr_array((moving, scopes.items, scopes.starts), (len(scopes), len(sizes)), copy=True)
        self.strides.eliminate_zeros()
        free_states = network.states.take(np.flatnonzero(free))
        self.variables, self.states = np.flatnonzero(free)[free_states.owners], free_states.items[:, None]


def _block_network(scopes: Ragged[np.int32], sizes: Integers, free: Flags, block: int) -> Network:
    """Return a network with no numbers yet: a leaf for each table, and one for each free variable's evidence."""
    case = [len(sizes)] if block > 1 else []
    is_free, leaves = free.tolist(), []
    for scope in scopes:
        members = [variable for variable in scope.tolist() if is_free[variable]]
        leaves.append(members if len(members) == len(scope) else members + case)
    leaves += [[variable, *case] for variable in np.flatnonzero(free).tolist()]
    kept = np.append(np.where(free, sizes, 1), block)
    starts = starts_of(kept)
    states = Ragged(starts, (np.arange(starts[-1]) - np.repeat(starts[:-1], kept)).astype(np.int32))
    factors = Factors(index_rows(leaves), Ragged(np.zeros(1, np.int64), np.empty(0)))
    sources = np.array([*range(len(leaves)), ONES, ONES], np.int32)
    query = Query(joint=np.array(case, np.int32))
    return Network(query, factors, kept, states, index_rows([*leaves, case, case]), sources)


def _entries(scopes: Ragged[np.int32], sizes: Integers) -> Floats:
    return np.rint(np.exp(np.bincount(scopes.owners, np.log(sizes[scopes.items]), len(scopes))))


def _strides(scope: list[int], sizes: list[int]) -> dict[int, int]:
    strides, stride = {}, 1
    for variable in reversed(scope):
        strides[variable] = stride
        stride *= sizes[variable]
    return strides


def _offsets(scope: list[int], sizes: list[int], strides: dict[int, int]) -> Integers:
    """Return Σ state × stride for each combination of the states of `scope`, with the last varying fastest."""
    offsets = np.zeros(1, np.int64)
    for variable in scope:
        offsets = (offsets[:, None] + strides.get(variable, 0) * np.arange(sizes[variable])).ravel()
    return offsets
