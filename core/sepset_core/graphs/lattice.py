"""Regular lattices, described by their sides so that their size costs nothing."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Pairs
from sepset_core.graphs.graph import UndirectedGraph
from sepset_core.limits import MAX_VARIABLES, check_size
from sepset_core.variables import States, Variables

SPIN_STATES: States = ("-1", "+1")
_SITE_NAME = re.compile(r"s(_(0|[1-9][0-9]{0,11})){1,3}")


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
        starts = np.arange(side if self.periodic and side > 1 else side - 1)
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


class LatticeGraph(UndirectedGraph):
    """A lattice's sites and bonds. The edges are listed, by `list_edges`, only if something asks for them.

    It has a `grid` unless single bonds may be missing.
    """

    def __init__(self, lattice: Lattice, coupled: list[int] | None, list_edges: Callable[[], Pairs]) -> None:
        self.lattice, self.variables, self._list_edges = lattice, Sites(lattice), list_edges
        if coupled is not None:
            self.grid = Grid(lattice.shape, lattice.periodic, coupled)

    @cached_property
    def edges(self) -> Pairs:  # type: ignore[override]
        return self._list_edges()
