"""A graph of either kind in the one form that the kernels walk."""

from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices, Integers, Ragged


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
        if variables.size and variables.astype(np.uint64).max() >= len(self.rank):  # A negative one becomes huge.
            raise IndexError(f"The graph's variables are numbered from 0 to {len(self.rank) - 1}.")
