"""Regular lattices, described by their sides so that their size costs nothing."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from sepset_core.arrays import Indices, Integers
from sepset_core.errors import InvalidModel
from sepset_core.models.checks import a_choice, a_list, a_whole_number, an_object
from sepset_core.models.limits import MAX_LATTICE_SITES, MAX_VARIABLES, check_size
from sepset_core.models.variables import States, Variables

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


def read_lattice(value: Any) -> Lattice:
    lattice = an_object(value, "'lattice'", ["shape"], ["boundary"])
    sides = a_list(lattice["shape"], "The lattice's 'shape'")
    if not 1 <= len(sides) <= 3:
        raise InvalidModel(f"The lattice's 'shape' has {len(sides)} sides; it must have one, two or three.")
    shape = tuple(a_whole_number(side, "A side of the lattice", 1) for side in sides)
    check_size(math.prod(shape), MAX_LATTICE_SITES, "sites")
    boundary = a_choice(lattice.get("boundary", "periodic"), "The lattice's 'boundary'", ["periodic", "open"])
    return Lattice(shape, boundary == "periodic")
