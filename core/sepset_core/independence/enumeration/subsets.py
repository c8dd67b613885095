"""Every pair with every set that separates it, found by trying all the sets.

Billions of statements fit no table, so only counts are kept, one for each cell: an x and a chunk of sets of one size.
A page is computed again from its cell.
"""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged, Words, grouped
from sepset_core.errors import TooLarge
from sepset_core.graphs import ancestors
from sepset_core.graphs.graph import Dag
from sepset_core.independence.bayes_ball import breadth_first
from sepset_core.independence.enumeration.listing import Cost, Listing, Scope, Tally, cells_from
from sepset_core.independence.enumeration.sweeps import SETS_PER_BLOCK, WORDS_PER_BLOCK, Block, Swept, scan
from sepset_core.kernels.simd import aligned_words
from sepset_core.statement import Statement

MAX_CANDIDATES = 2**53
MAX_CELLS = 2**21
_LEAST_BLOCKS_PER_CHUNK = 32
_SECONDS_PER_STEP = 1e-8
_CACHE_BYTES = 8 << 20
_BYTES_PER_VARIABLE = 3 * 8 * WORDS_PER_BLOCK


class SubsetListing(Listing):
    """In the order of the number of given variables, then of x, of the given, and of y.

    With `minimal`, a set counts only if no one member can be dropped, which for d-separation means that no subset
    separates (Tian, Paz and Pearl 1998).
    """

    def __init__(self, scope: Scope, minimal: bool = False) -> None:
        super().__init__(scope)
        self._minimal = minimal
        self._places = max(len(scope.pool) - 1, 0)
        self._sets: list[int] = []
        self._candidates = 0
        for size in range(scope.max_given + 1 if scope.pairs else 0):
            more = scope.pairs * math.comb(self._places - 1, size)
            if self._candidates + more > MAX_CANDIDATES:
                break
            self._candidates += more
            self._sets.append(math.comb(self._places, size))
        self.can_end = not scope.pairs or len(self._sets) > scope.max_given
        blocks = sum(self._sets) // SETS_PER_BLOCK
        spare_chunks = max(MAX_CELLS // max(self._places, 1) - len(self._sets), 1)
        self._chunk = SETS_PER_BLOCK * max(_LEAST_BLOCKS_PER_CHUNK, blocks // spare_chunks + 1)
        self._first_chunks = [0, *accumulate(-(-sets // self._chunk) for sets in self._sets)]

    @property
    def units(self) -> int:
        return self._first_chunks[-1] * self._places

    def cost(self) -> Cost:
        if not self.can_end:
            raise TooLarge(f"This list could never end. {self.way_out(60)}")
        rows = self._size + len(self.scope.pool) * self._variants(self.scope.max_given) // 3
        return Cost(sum(self._seconds_by_size), self._candidates, _BYTES_PER_VARIABLE * rows + 32 * self.units)

    def _size_in_words(self) -> str:
        others, most = self._places - 1, self.scope.max_given
        if self.can_end:
            amount = f"{self._candidates:.2g}"
        else:
            # The largest binomial coefficient in the sum gives its order of magnitude.
            widest = min(most, others // 2)
            sets = math.lgamma(others + 1) - math.lgamma(widest + 1) - math.lgamma(others - widest + 1)
            digits = (sets if self.scope.bounded else others * math.log(2)) / math.log(10)
            amount = f"over 10^{int(digits + math.log10(self.scope.pairs))}"
        return f"The {len(self.scope.pool):,} variables make {amount} statements to try"

    def way_out(self, seconds: float) -> str:
        sizes = bisect_right(list(accumulate(self._seconds_by_size)), seconds)
        bound = f"Set 'max_given' to {sizes - 1} or less, choose" if sizes else "Choose"
        return f"{self._size_in_words()}. {bound} fewer 'variables', or use the mode 'local' or 'pairwise'."

    def tally(self, first: int, stop: int, tick: Callable[[], None]) -> Tally:
        counts, block, unit = np.zeros(stop - first, np.int64), self._block(), first
        while unit < stop:
            chunk, x = divmod(unit, self._places)
            chosen, sets = self._start_of(chunk)
            cells = counts[unit - first :][: self._places - x]
            scan(self._graph, block, chosen, sets, self._variants(len(chosen)), x, cells)
            unit += len(cells)
        return {"counts": counts}

    def counts_by_size(self, tally: Tally) -> Integers:
        return np.array([cells.sum() for cells in self._by_size(tally)], np.int64)

    def statements(self, tally: Tally, offset: int) -> Iterator[Statement]:
        block = self._block()
        for first_chunk, cells in zip(self._first_chunks, self._by_size(tally), strict=False):
            total = int(cells.sum())
            for cell, skipped in cells_from(cells.T.ravel(), offset) if offset < total else ():
                x, chunk = divmod(cell, len(cells))
                yield from self._cell(block, first_chunk + chunk, x, skipped)
            offset = max(offset - total, 0)

    def _cell(self, block: Block, chunk: int, x: int, skipped: int) -> Iterator[Statement]:
        scope, (chosen, sets) = self.scope, self._start_of(chunk)
        names, others = scope.model.variables.names, np.delete(scope.pool, x)
        first = [names[scope.pool[x]]]
        for done in range(0, sets, SETS_PER_BLOCK):
            lanes, count = min(sets - done, SETS_PER_BLOCK), np.zeros(1, np.int64)
            scan(self._graph, block, chosen, lanes, self._variants(len(chosen)), x, count)
            if skipped >= count[0]:
                skipped -= int(count[0])
                continue
            in_lane, later = (found[skipped:] for found in _set_bits(block.separated[x + 1 :], lanes))
            members = others[_set_bits(block.members[0, : self._places], lanes)[1]].reshape(lanes, len(chosen))
            skipped, last, given = 0, -1, []
            for lane, y in zip(in_lane.tolist(), others[x + later].tolist(), strict=True):
                if lane != last:
                    last, given = lane, scope.given(members[lane])
                yield Statement(first, [names[y]], given)

    def _by_size(self, tally: Tally) -> list[Integers]:
        """Return for each size of the given its counts, by chunk and x."""
        counts = tally["counts"].reshape(self._first_chunks[-1], self._places)
        return np.split(counts, self._first_chunks[1:-1])

    def _start_of(self, chunk: int) -> tuple[Integers, int]:
        """Return the first set of a chunk, and how many sets the chunk has."""
        size = bisect_right(self._first_chunks, chunk) - 1
        rank = (chunk - self._first_chunks[size]) * self._chunk
        sets, chosen, candidate = min(self._sets[size] - rank, self._chunk), np.empty(size, np.int64), 0
        for index in range(size):
            while rank >= (skipped := math.comb(self._places - candidate - 1, size - index - 1)):
                rank, candidate = rank - skipped, candidate + 1
            chosen[index], candidate = candidate, candidate + 1
        return chosen, sets

    def _variants(self, size: int) -> int:
        return size + 1 if self._minimal else 1

    @cached_property
    def _seconds_by_size(self) -> list[float]:
        block = _SECONDS_PER_STEP * self.scope.adjacency.steps * self._size / len(self.scope.chosen) * self._places
        block *= 4 if self._size * _BYTES_PER_VARIABLE > _CACHE_BYTES else 1
        return [-(-sets // SETS_PER_BLOCK) * block * self._variants(size) for size, sets in enumerate(self._sets)]

    @cached_property
    def _order(self) -> Indices:
        """The variables that can matter, in an order along which a ball gets far in one sweep."""
        adjacency, graph = self.scope.adjacency, self.scope.model.graph
        if isinstance(graph, Dag):
            return graph.order[ancestors(adjacency, np.concatenate([self.scope.pool, adjacency.selected]))[graph.order]]
        return breadth_first(adjacency, self.scope.pool)

    @property
    def _size(self) -> int:
        return len(self._order)

    @cached_property
    def _graph(self) -> Swept:
        adjacency, directed = self.scope.adjacency, isinstance(self.scope.model.graph, Dag)
        numbers = np.zeros(len(adjacency.rank), np.int32)
        numbers[self._order] = np.arange(self._size)
        parents = adjacency.up.take(self._order)
        above = Ragged(parents.starts, numbers[parents.items])
        below = grouped(above.items, above.owners, self._size) if directed else above
        starts = above.starts.astype(np.int32), below.starts.astype(np.int32)
        return Swept(starts[0], above.items, starts[1], below.items, numbers[self.scope.pool], directed)

    def _block(self) -> Block:
        members = aligned_words(self._variants(self.scope.max_given), self._places + 2, WORDS_PER_BLOCK)
        members[:, -1] = ~np.uint64(0)
        rows = (self._places + self.scope.model.variables.selected[self._order]).astype(np.int32)
        rising, falling, separated = (
            aligned_words(count, WORDS_PER_BLOCK) for count in (self._size, self._size, self._places + 1)
        )
        return Block(members, aligned_words(WORDS_PER_BLOCK), rows, rising, falling, separated)


def _set_bits(rows: Words, lanes: int) -> tuple[Integers, ...]:
    """Return the lane and the row of each set bit, in the order of the lanes."""
    return np.nonzero(np.unpackbits(rows.view(np.uint8), axis=1, count=lanes, bitorder="little").T.view(np.bool_))
