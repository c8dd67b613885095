"""Regular lattices, described by their sides so that their size costs nothing."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Pairs, unique_pairs
from sepset_core.costs import Cost
from sepset_core.graphs.graph import UndirectedGraph
from sepset_core.limits import MAX_VARIABLES, check_size
from sepset_core.variables import States, Variables

SPIN_STATES: States = ("-1", "+1")
_SITE_NAME = re.compile(r"s(_(0|[1-9][0-9]{0,11})){1,3}")
_SECONDS_PER_LISTED_BOND = 2e-7
_BYTES_PER_SITE_OR_BOND = 100
_BONDS_LISTED_QUICKLY = 600_000


@dataclass(frozen=True)
class Lattice:
    """Sites are numbered with the last axis fastest. Each has one bond forwards along each axis, where there is room.

    So a periodic side of 2 joins its two sites twice, and a side of 1 adds no bond.
    """

    shape: tuple[int, ...]
    periodic: bool

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    def bonds_along(self, axis: int) -> tuple[Indices, Indices]:
        """Return the sites that have a bond forwards along `axis`, and the sites at those bonds' other ends."""
        self.check_listable()
        sites = np.arange(self.size, dtype=np.int32).reshape(self.shape)
        side = self.shape[axis]
        wraps = self.periodic and side > 1
        starts = np.arange(side if wraps else side - 1)
        return sites.take(starts, axis).ravel(), sites.take((starts + 1) % side, axis).ravel()

    def check_listable(self) -> None:
        check_size(self.size, MAX_VARIABLES, "sites, which this question would have to list")


class Sites(Variables):
    """The sites of a lattice as variables. Names are computed, so finding or naming a few builds no list."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self.notes = {}

    def __len__(self) -> int:
        return self._lattice.size

    @cached_property
    def names(self) -> Sequence[str]:  # type: ignore[override]
        self._lattice.check_listable()
        return ["_".join(site) for site in product("s", *(map(str, range(side)) for side in self._lattice.shape))]

    @cached_property
    def states(self) -> Sequence[States]:  # type: ignore[override]
        self._lattice.check_listable()
        return [SPIN_STATES] * len(self)

    def states_of(self, variable: int) -> States:
        return SPIN_STATES

    def find(self, name: str) -> int | None:
        shape = self._lattice.shape
        place = [int(part) for part in name.split("_")[1:]] if _SITE_NAME.fullmatch(name) else []
        if len(place) != len(shape) or any(at >= side for at, side in zip(place, shape, strict=True)):
            return None
        return int(np.ravel_multi_index(place, shape))

    def indices(self, names: Iterable[str]) -> Indices:
        numbers = list(map(self.index, names))
        if max(numbers, default=0) > np.iinfo(np.int32).max:
            self._lattice.check_listable()
        return np.array(numbers, np.int32)

    def named(self, numbers: Indices | Integers) -> list[str]:
        places = (map(str, axis.tolist()) for axis in np.unravel_index(numbers, self._lattice.shape))
        return ["_".join(("s", *place)) for place in zip(*places, strict=True)]

    def _hint(self, name: str) -> str:
        first, last = self.named(np.array([0, len(self) - 1]))
        return f" Its sites run from {first!r} to {last!r}."


class Grid(NamedTuple):
    """A lattice in which every bond along the `coupled` axes is an edge."""

    shape: tuple[int, ...]
    periodic: bool
    coupled: list[int]

    def neighbors(self, sites: Indices | Integers) -> Integers:
        """Return two rows: each of `sites` beside each of its neighbours, perhaps more than once."""
        places, found = np.array(np.unravel_index(sites, self.shape)), [np.empty((2, 0), np.int64)]
        for axis in self.coupled:
            for step in (-1, 1):
                moved = places.copy()
                moved[axis] += step
                # On an open lattice, a step off the edge stays where it was.
                ends = np.ravel_multi_index(tuple(moved), self.shape, mode="wrap" if self.periodic else "clip")
                found.append(np.stack([sites, ends])[:, ends != sites])
        return np.concatenate(found, axis=1)


class LatticeGraph(UndirectedGraph):
    """A lattice's sites and bonds. The edges are listed, by `list_edges`, only if something asks for them.

    It has a `grid` unless single bonds may be missing.
    """

    lattice: Lattice

    def __init__(self, lattice: Lattice, coupled: list[int] | None, list_edges: Callable[[], Pairs]) -> None:
        self.lattice, self.variables, self._list_edges = lattice, Sites(lattice), list_edges
        self._most_bonds = lattice.size * len(lattice.shape)
        self.slow_to_list = self._most_bonds > _BONDS_LISTED_QUICKLY
        if coupled is not None:
            self.grid = Grid(lattice.shape, lattice.periodic, coupled)

    @classmethod
    def of(cls, grid: Grid) -> "LatticeGraph":
        lattice = Lattice(grid.shape, grid.periodic)

        def list_edges() -> Pairs:
            lattice.check_listable()
            bonds = [np.stack(lattice.bonds_along(axis), axis=1) for axis in grid.coupled]
            return unique_pairs(np.sort(np.concatenate([np.empty((0, 2), np.int32), *bonds]), axis=1))

        return cls(lattice, grid.coupled, list_edges)

    @property
    def adjacency_cost(self) -> Cost:
        """Raises `TooLarge` if the sites are too many to list."""
        self.lattice.check_listable()
        if not self.slow_to_list:
            return super().adjacency_cost
        bonds = self._most_bonds
        return Cost(_SECONDS_PER_LISTED_BOND * bonds, _BYTES_PER_SITE_OR_BOND * (len(self) + bonds))

    def has_edge(self, tail: int, head: int) -> bool:
        if self.grid:
            return tail in self.grid.neighbors(np.array([head]))[1]
        return super().has_edge(tail, head)

    @cached_property
    def edges(self) -> Pairs:  # type: ignore[override]
        return self._list_edges()
