"""Data from small random networks, and ways to spoil them."""

import numpy as np

from sepset_core.datasets import Column, Dataset
from sepset_core.progress import Progress
from tests.asking import through_storage
from tests.core.statistics.samples import dataset


def drawn(types, rows, random, density=0.6):
    """`types` has d or c for each variable, the discrete first. Returns the columns and the edges."""
    columns, edges = {}, []
    for number, kind in enumerate(types):
        parents = [name for name in columns if random.random() < density][-3:]
        row = sum(columns[name] * 3**at for at, name in enumerate(parents) if columns[name].dtype.kind != "f")
        if kind == "d":
            size = random.integers(2, 4)
            table = (0.85 * random.dirichlet(np.full(size, 0.5), 27) + 0.15 / size).cumsum(axis=1)
            values = (random.random((rows, 1)) > table[row, :-1]).sum(axis=1)
        else:
            values = random.normal(0, 2, 27)[row] + random.uniform(0.5, 2, 27)[row] * random.normal(size=rows)
            for name in parents:
                if columns[name].dtype.kind == "f":
                    values += random.uniform(0.4, 1.2, 27)[row] * columns[name]
        columns[f"v{number}"] = values
        edges += [(name, f"v{number}") for name in parents]
    return columns, edges


def with_gaps(values, gaps):
    return np.where(gaps, np.nan if values.dtype.kind == "f" else -1, values)


def weighted(columns, weights):
    return Dataset(dataset(**columns).columns, Column("weight", np.array(weights, float)))


class Interrupted(Exception):
    pass


class Interrupting(Progress):
    """Stops the work at its every `period`-th checkpoint."""

    def __init__(self, period):
        self.period, self.offers, self.saved, self.stops = period, 0, None, 0

    def report(self, done, state=None):
        assert done is None or 0 <= done <= 1 + 1e-9
        self.offers += state is not None
        if state and self.offers % self.period == 0:
            self.saved, self.stops = through_storage(state()), self.stops + 1
            raise Interrupted

    def checkpoint(self):
        return through_storage(self.saved)

    def finish(self, work):
        while True:
            try:
                return work(self)
            except Interrupted:
                pass
