"""The local and the pairwise Markov property, over the observed variables or a choice of them."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers
from sepset_core.graphs import descendants
from sepset_core.graphs.graph import Dag
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.enumeration.listing import Cost, Listing, Scope, Tally, cells_from
from sepset_core.independence.separation import evenly_spread
from sepset_core.independence.separators import SeparatorSearch
from sepset_core.models import Model
from sepset_core.statement import Statement

_SECONDS_PER_SEARCH = 4e-5
_SECONDS_PER_STEP = 3e-9


def local_statements(model: Model, variables: Sequence[str] | None = None) -> Iterator[Statement]:
    """Yield for each variable that it is independent of its other non-descendants given its parents.

    Undirected, that is of all the rest given its neighbours. Where variables are hidden, or left out of `variables`,
    the parents give way to those non-descendants that the others do not separate from it.
    """
    listing = LocalListing(Scope(model, variables))
    return (statement for unit in range(listing.units) for statement in listing.row(unit, 0))


class RowListing(Listing):
    """Statements in the order of their first variable, which is the unit."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._directed = isinstance(scope.model.graph, Dag)
        self._whole = len(scope.pool) == len(scope.chosen)

    def tally(self, first: int, stop: int, tick: Callable[[], None]) -> Tally:
        counts, sizes, times = self._count(first, stop, tick) if first < stop else np.zeros((3, 0), np.int64)
        distinct, places = np.unique(sizes, return_inverse=True)
        totals = np.zeros(len(distinct), np.int64)
        np.add.at(totals, places, times)
        return {"counts": counts.astype(np.int32), "sizes": distinct.astype(np.int32), "totals": totals}

    def counts_by_size(self, tally: Tally) -> Integers:
        totals = np.zeros(tally["sizes"].max(initial=0) + 1, np.int64)
        np.add.at(totals, tally["sizes"], tally["totals"])
        return totals

    def statements(self, tally: Tally, offset: int) -> Iterator[Statement]:
        for unit, skipped in cells_from(tally["counts"], offset):
            yield from self.row(unit, skipped)

    @abstractmethod
    def _count(self, first: int, stop: int, tick: Callable[[], None]) -> tuple[Integers, Integers, Integers]:
        """Return the number of statements in each unit, and sizes of the given with how often each occurs."""

    @abstractmethod
    def row(self, unit: int, skipped: int) -> Iterator[Statement]: ...

    @property
    def seconds_per_statement(self) -> float:
        return _SECONDS_PER_SEARCH + _SECONDS_PER_STEP * self.scope.adjacency.steps

    def _split(self, unit: int) -> tuple[Flags, Flags]:
        """Return the chosen non-descendants of a variable: those that the others separate from it, and the rest."""
        scope, variable = self.scope, self.scope.pool[unit : unit + 1]
        others = scope.chosen & ~descendants(scope.adjacency, variable)
        touched = reached(scope.adjacency, variable, others)
        return others & ~touched, others & touched


class LocalListing(RowListing):
    def cost(self) -> Cost:
        seconds = self.units * (1e-7 if self._whole else self.seconds_per_statement)
        return Cost(seconds, self.units, 100 * len(self.scope.chosen))

    def _count(self, first: int, stop: int, tick: Callable[[], None]) -> tuple[Integers, Integers, Integers]:
        arcs = self.scope.adjacency
        sizes, found = np.zeros(stop - first, np.int64), np.zeros(stop - first, np.bool_)
        if self._whole:
            # Whatever comes earlier and is no parent is separated, so very few variables need a search.
            sizes = np.diff(arcs.parent_starts[first : stop + 1])
            found = sizes < (arcs.rank[first:stop] if self._directed else self.units - 1)
        for at in np.flatnonzero(~found).tolist():
            separated, given = self._split(first + at)
            found[at], sizes[at] = separated.any(), given.sum()
            tick()
        counts = (found & (sizes <= self.scope.max_given)).astype(np.int64)
        return counts, sizes, counts

    def row(self, unit: int, skipped: int) -> Iterator[Statement]:
        separated, given = map(np.flatnonzero, self._split(unit))
        if separated.size:
            named = self.scope.model.variables.named
            yield Statement(named(self.scope.pool[unit : unit + 1]), named(separated), self.scope.given(given))


class PairwiseListing(RowListing):
    """Each pair that can be separated, given its other chosen ancestors; undirected, given all the rest.

    If any set of chosen variables separates a pair, this one does (Richardson and Spirtes 2002).
    """

    def way_out(self, seconds: float) -> str:
        return f"{super().way_out(seconds)} Or use the mode 'local'."

    def cost(self) -> Cost:
        scope = self.scope
        seconds = self.units * (1e-7 if self._whole else self.seconds_per_statement)
        if self._directed and scope.pairs:
            before, sample = self._search.work, scope.pool[evenly_spread(self.units, 8)]
            for at in range(1, len(sample)):
                self._search.ancestral_sizes(sample[at - 1 : at], sample[at : at + 1])
            steps = 20 + (self._search.work - before) / (len(sample) - 1)
            seconds = self.units * _SECONDS_PER_SEARCH + scope.pairs * steps * _SECONDS_PER_STEP
        return Cost(seconds, scope.pairs, 100 * len(scope.chosen))

    def _count(self, first: int, stop: int, tick: Callable[[], None]) -> tuple[Integers, Integers, Integers]:
        scope = self.scope
        if self._whole and not self._directed:
            rows = np.arange(first, stop)
            near = scope.adjacency.up.take(rows)
            later_neighbors = np.bincount(near.owners[near.items > first + near.owners], minlength=len(rows))
            counts = (self.units - 1 - rows - later_neighbors) * (not scope.bounded)
            return counts, np.full(len(rows), scope.max_given), counts
        histograms = [np.unique(self._partners(unit)[1], return_counts=True) for unit in range(first, stop)]
        sizes, times = (np.concatenate(column).astype(np.int64) for column in zip(*histograms, strict=True))
        return np.array([row.sum() for _, row in histograms]), sizes, times

    def row(self, unit: int, skipped: int) -> Iterator[Statement]:
        scope, x = self.scope, self.scope.pool[unit : unit + 1]
        named = scope.model.variables.named
        for y in self._partners(unit)[0][skipped:, None]:
            if self._directed:
                given = self._search.candidates(x, y, y[:0])
            else:
                given = scope.pool[(scope.pool != x) & (scope.pool != y)]
            yield Statement(named(x), named(y), scope.given(given))

    def _partners(self, unit: int) -> tuple[Indices, Indices]:
        """Return the later variables that can be separated from this one, and how many are given for each."""
        scope, later = self.scope, self.scope.pool[unit + 1 :]
        if self._directed:
            sizes = self._search.ancestral_sizes(scope.pool[unit : unit + 1], later)
        else:
            sizes = np.where(self._split(unit)[0][later], self.units - 2, -1)
        fits = (sizes >= 0) & (sizes <= scope.max_given)
        return later[fits], sizes[fits]

    @cached_property
    def _search(self) -> SeparatorSearch:
        return SeparatorSearch(self.scope.adjacency, self.scope.chosen)
