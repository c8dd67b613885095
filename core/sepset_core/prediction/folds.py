"""Cross-validation's split of a dataset's cases into folds, each of which is held out in turn."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sepset_core.arrays import Floats
from sepset_core.datasets import Dataset
from sepset_core.errors import InvalidRequest

MAX_FOLDS = 255


class Folds:
    """Deals the rows out at random and evenly; a row's `home` is the fold that it is dealt to.

    A row that stands for several cases leaves only its first there, and each of the others goes to any fold. Were they
    held out together, a table of counts would be scored only on combinations that the fit had never seen.
    """

    def __init__(self, dataset: Dataset, count: int, seed: int) -> None:
        if dataset.rows < count:
            raise InvalidRequest(f"The dataset has {dataset.rows} rows, which is too few for {count} folds.")
        self._dataset, self.count, self._seed = dataset, count, seed

    @cached_property
    def homes(self) -> NDArray[Any]:
        evenly = np.resize(np.arange(self.count, dtype=np.uint8), self._dataset.rows)
        return np.random.default_rng(self._seed).permuted(evenly)

    def held_out(self, fold: int) -> Floats:
        """Return how many of each row's cases are in a fold."""
        at_home, weights = self.homes == fold, self._dataset.weights
        if weights is None:
            return np.asarray(at_home, np.float64)
        random, left = np.random.default_rng([self._seed, 1]), np.ceil(weights).astype(np.int64) - 1
        first = np.minimum(weights - left, 1)
        for earlier in range(fold):
            left -= random.binomial(left, 1 / (self.count - earlier))
        held: Floats = first * at_home + random.binomial(left, 1 / (self.count - fold))
        return held
