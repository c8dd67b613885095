"""A graph of either kind in the one form that the kernels walk."""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged
from sepset_core.kernels.compiler import kernel


class Adjacency(NamedTuple):
    """In an undirected graph every neighbour counts as a parent, and nothing has children.

    There is then no head-to-head junction, so d-separation is plain separation and one algorithm serves both.
    `rank` rises along every directed edge, and `selected` lists the variables that are always given.
    """

    parent_starts: Integers
    parents: Indices
    child_starts: Integers
    children: Indices
    rank: Indices
    selected: Indices

    @property
    def up(self) -> Ragged[np.int32]:
        return Ragged(self.parent_starts, self.parents)

    @property
    def down(self) -> Ragged[np.int32]:
        return Ragged(self.child_starts, self.children)

    @property
    def steps(self) -> int:
        """The most that one traversal looks at."""
        return len(self.rank) + len(self.parents) + len(self.children)

    def check_numbers(self, variables: Indices) -> None:
        """Raise unless all are numbers of variables, since a kernel checks no bounds."""
        if not _all_below(variables, len(self.rank)):
            raise IndexError(f"The graph's variables are numbered from 0 to {len(self.rank) - 1}.")


@kernel(_nrt=False)
def _all_below(numbers: Indices, stop: int) -> bool:
    """A kernel, because numpy's `min` and `max` would take longer than a small search does."""
    outside = 0
    for number in numbers:
        if number < 0 or number >= stop:
            outside += 1
    return outside == 0
