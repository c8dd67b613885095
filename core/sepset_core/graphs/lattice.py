"""Regular lattices, described by a unit cell and their sides so that their size costs nothing."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Indices, Integers, Pairs, unique_pairs
from sepset_core.costs import Cost
from sepset_core.graphs.graph import UndirectedGraph
from sepset_core.graphs.unit_cells import Bond, UnitCell, hypercubic
from sepset_core.limits import MAX_EDGES, MAX_VARIABLES, check_size
from sepset_core.variables import States, Variables

SPIN_STATES: States = ("-1", "+1")
_SITE_NAME = re.compile(r"s(_(0|[1-9][0-9]{0,11})){1,4}")
_SECONDS_PER_LISTED_BOND = 2e-7
_BYTES_PER_SITE_OR_BOND = 100
_BONDS_LISTED_QUICKLY = 600_000


@dataclass(frozen=True)
class Lattice:
    """A unit cell, repeated `shape` times. Cells are numbered with the last axis fastest, and sites cell by cell.

    Each of the cell's bonds leaves every cell where there is room, unless it would join a site to itself. So a periodic
    side of 2 joins the two sites of a square lattice twice, and a side of 1 adds no bond.
    """

    shape: tuple[int, ...]
    periodic: bool
    cell: UnitCell

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    @property
    def size(self) -> int:
        return self.cells * self.cell.sites

    @property
    def site_shape(self) -> tuple[int, ...]:
        """The range of each number in a site's name: its cell's coordinates and, if that has several, its own."""
        return self.shape if self.cell.sites == 1 else (*self.shape, self.cell.sites)

    @property
    def is_hypercubic(self) -> bool:
        """Whether a cell has one site, with one bond along each axis in turn."""
        return self.cell.sites == 1 and self.cell.bonds == hypercubic(len(self.shape)).bonds

    @property
    def reach(self) -> list[int]:
        """How many cells the longest bond spans, along each axis."""
        return [max((abs(bond.offset[at]) for bond in self.cell.bonds), default=0) for at in range(len(self.shape))]

    @property
    def has_hypercubic_minor(self) -> bool:
        """Whether each cell is connected in itself, and is joined to the next along every axis."""
        joined, bonds = {0}, self.directed_bonds
        for _ in range(self.cell.sites):
            joined |= {bond.target for bond in bonds if bond.source in joined and not any(bond.offset)}
        steps = {bond.offset for bond in bonds}
        axes = zip(hypercubic(len(self.shape)).bonds, self.shape, strict=True)
        return len(joined) == self.cell.sites and all(axis.offset in steps for axis, side in axes if side > 1)

    def with_bonds(self, bonds: Iterable[Bond]) -> "Lattice":
        return replace(self, cell=self.cell._replace(bonds=tuple(bonds)))

    def locate(self, sites: Indices | Integers) -> tuple[Integers, Integers]:
        """Return the coordinates of each site's cell, with a row for each axis, and the site's number within it."""
        cells, within = np.divmod(sites, self.cell.sites)
        return np.array(np.unravel_index(cells, self.shape)), within

    def number(self, coordinates: Integers, within: Integers | int) -> Integers:
        """Undo `locate`. Coordinates wrap round."""
        return np.asarray(np.ravel_multi_index(tuple(coordinates), self.shape, "wrap") * self.cell.sites + within)

    def copies(self, bond: Bond) -> int:
        """Return how many cells the bond leaves."""
        if self.periodic:
            return 0 if bond.source == bond.target and not any(np.mod(bond.offset, self.shape)) else self.cells
        return math.prod(max(side - abs(step), 0) for side, step in zip(self.shape, bond.offset, strict=True))

    def ends(self, bond: Bond) -> tuple[Indices, Indices]:
        """Return the sites at which the copies of a bond start, and those at which they end."""
        self.check_listable()
        sites = np.arange(self.size, dtype=np.int32).reshape(*self.shape, -1)
        starts = sites[..., bond.source]
        ends = np.roll(sites[..., bond.target], np.negative(bond.offset), tuple(range(len(self.shape))))
        kept = starts != ends
        if not self.periodic:
            for along, side, step in zip(np.indices(self.shape, sparse=True), self.shape, bond.offset, strict=True):
                kept &= (along + step >= 0) & (along + step < side)
        return starts[kept], ends[kept]

    def normal_form(self, bond: Bond) -> Bond:
        """Return a bond that is the same for all those that join the same pairs of sites."""
        return min(self._wrapped(bond), self._wrapped(bond.reversed()))

    def joins_twice(self, bond: Bond) -> bool:
        """Whether the bond's copies join each of their pairs of sites from both ends."""
        return self._wrapped(bond) == self._wrapped(bond.reversed())

    @property
    def edge_count(self) -> int:
        """How many pairs of sites are joined."""
        distinct = set(map(self.normal_form, self.cell.bonds))
        return sum(self.copies(bond) // 2 if self.joins_twice(bond) else self.copies(bond) for bond in distinct)

    @cached_property
    def directed_bonds(self) -> list[Bond]:
        """The bonds that have copies, each followed by its reverse."""
        return [way for bond in self.cell.bonds if self.copies(bond) for way in (bond, bond.reversed())]

    def neighbors(self, sites: Indices | Integers) -> Integers:
        """Return two rows: each of `sites` beside each of its neighbours, perhaps more than once."""
        coordinates, within = self.locate(sites)
        found: list[Any] = [np.empty((2, 0), np.int64)]
        for bond in self.directed_bonds:
            moved = coordinates + np.array(bond.offset)[:, None]
            bonded = (within == bond.source) & self.contains(moved)
            found.append(np.stack([sites, self.number(moved, bond.target)])[:, bonded])
        return np.concatenate(found, axis=1)

    def contains(self, coordinates: Integers) -> Flags:
        """Whether there is a cell at each column of coordinates, as there always is on a periodic lattice."""
        return np.asarray(self.periodic | ((coordinates.T >= 0) & (self.shape > coordinates.T)).T.all(axis=0))

    def check_listable(self) -> None:
        check_size(self.size, MAX_VARIABLES, "sites, which this question would have to list")
        check_size(self.cells * len(self.cell.bonds), MAX_EDGES, "bonds, which this question would have to list")

    def _wrapped(self, bond: Bond) -> Bond:
        return bond._replace(offset=tuple(np.mod(bond.offset, self.shape).tolist())) if self.periodic else bond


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
        numbers = (map(str, range(side)) for side in self._lattice.site_shape)
        return ["_".join(site) for site in product("s", *numbers)]

    @cached_property
    def states(self) -> Sequence[States]:  # type: ignore[override]
        self._lattice.check_listable()
        return [SPIN_STATES] * len(self)

    def states_of(self, variable: int) -> States:
        return SPIN_STATES

    def find(self, name: str) -> int | None:
        shape = self._lattice.site_shape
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
        places = (map(str, axis.tolist()) for axis in np.unravel_index(numbers, self._lattice.site_shape))
        return ["_".join(("s", *place)) for place in zip(*places, strict=True)]

    def _hint(self, name: str) -> str:
        first, last = self.named(np.array([0, len(self) - 1]))
        return f" Its sites run from {first!r} to {last!r}."


class LatticeGraph(UndirectedGraph):
    """A lattice's sites and bonds. The edges are listed, by `list_edges`, only if something asks for them.

    Unless single bonds may be missing it has a `grid`: the lattice with just those bonds whose copies are all edges.
    """

    lattice: Lattice

    def __init__(self, lattice: Lattice, grid: Lattice | None, list_edges: Callable[[], Pairs]) -> None:
        self.lattice, self.grid, self.variables, self._list_edges = lattice, grid, Sites(lattice), list_edges
        self._most_bonds = lattice.cells * len(lattice.cell.bonds)
        self.slow_to_list = self._most_bonds > _BONDS_LISTED_QUICKLY

    @classmethod
    def of(cls, grid: Lattice) -> "LatticeGraph":
        def list_edges() -> Pairs:
            grid.check_listable()
            bonds = [np.stack(grid.ends(bond), axis=1) for bond in grid.cell.bonds]
            return unique_pairs(np.sort(np.concatenate([np.empty((0, 2), np.int32), *bonds]), axis=1))

        return cls(grid, grid, list_edges)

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
