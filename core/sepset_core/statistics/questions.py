"""Many statements about the columns of one dataset, packed into arrays."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Flags, Indices, Integers, Ragged, starts_of
from sepset_core.datasets.dataset import Dataset
from sepset_core.errors import InvalidRequest, shown
from sepset_core.statement import Statement


@dataclass(frozen=True, eq=False)
class Questions:
    """Rows 3i, 3i + 1 and 3i + 2 of `sets` are the columns in x, y and the given of question i."""

    sets: Ragged[np.int32]

    @classmethod
    def about(cls, dataset: Dataset, statements: Sequence[Statement]) -> "Questions":
        sets = list(chain.from_iterable(statements))
        names = list(chain.from_iterable(sets))
        places = columns_named(dataset, {name: name for name in dict.fromkeys(names)})
        items = np.fromiter(map(places.__getitem__, names), np.int32, len(names))
        return cls(Ragged(starts_of(np.fromiter(map(len, sets), np.int64, len(sets))), items))

    @classmethod
    def of_pairs(cls, x: Indices, y: Indices, given: Ragged[np.int32] | None = None) -> "Questions":
        lengths = np.ones((len(x), 3), np.int64)
        lengths[:, 2] = 0 if given is None else given.lengths
        starts = starts_of(lengths.ravel())
        items = np.full(starts[-1], -1, np.int32)
        items[starts[0:-1:3]], items[starts[1::3]] = x, y
        if given is not None:
            items[items < 0] = given.items
        return cls(Ragged(starts, items))

    def __len__(self) -> int:
        return len(self.sets) // 3

    def __getitem__(self, question: int) -> tuple[list[int], list[int], list[int]]:
        x, y, given = (self.sets[3 * question + part].tolist() for part in range(3))
        return x, y, given

    @property
    def scopes(self) -> Ragged[np.int32]:
        """All the columns of each question."""
        return Ragged(self.sets.starts[::3], self.sets.items)

    @property
    def lengths(self) -> Integers:
        """The sizes of the three sets, with a row for each question."""
        return self.sets.lengths.reshape(-1, 3)

    @property
    def nbytes(self) -> int:
        return self.sets.nbytes

    def named(self, names: Sequence[str]) -> Iterator[tuple[list[str], ...]]:
        items = list(map(names.__getitem__, self.sets.items.tolist()))
        sets = (items[start:stop] for start, stop in pairwise(self.sets.starts.tolist()))
        return zip(sets, sets, sets, strict=True)

    def total(self, by_column: NDArray[Any]) -> NDArray[Any]:
        """Sum a number for each column over the columns of each question."""
        return np.add.reduceat(by_column[self.sets.items], self.sets.starts[:-1:3])

    def take(self, chosen: Integers) -> "Questions":
        return Questions(self.sets.take((3 * chosen[:, None] + np.arange(3)).ravel()))

    def columns_of(self, chosen: Flags) -> list[int]:
        """Return the columns that occur in the chosen questions."""
        used: list[int] = np.flatnonzero(np.bincount(self.sets.items[np.repeat(chosen, self.scopes.lengths)])).tolist()
        return used

    def renumbered(self) -> tuple[list[int], Indices]:
        """Return the columns that occur, and the items of `sets` as places in that list."""
        occurs = np.bincount(self.sets.items) > 0
        return np.flatnonzero(occurs).tolist(), (np.cumsum(occurs, dtype=np.int32) - 1)[self.sets.items]


def columns_named(dataset: Dataset, names: dict[str, str]) -> dict[str, int]:
    """Return the column of each variable, given the column's name. No two variables may have the same."""
    places = {variable: dataset.index(name) for variable, name in names.items()}
    owners: dict[int, str] = {}
    for variable, place in places.items():
        if owners.setdefault(place, variable) != variable:
            raise InvalidRequest(
                f"Both {shown(owners[place])} and {shown(variable)} stand for the column "
                f"{shown(dataset.columns[place].name)}; use one name for each column."
            )
    return places
