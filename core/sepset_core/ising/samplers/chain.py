"""What every Markov chain offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.ising.spins import Spins, random_spins
from sepset_core.ising.system import SpinSystem


class Chain(ABC):
    """`state` holds all that changes, as numbers and arrays. Set it to a saved one, or call `start`.

    A chain holds spins for each rung of its `ladder` of temperatures, of which only tempering has more than one.
    """

    state: dict[str, Any]

    def __init__(self, system: SpinSystem, ladder: Sequence[float], algorithm: str, threads: int = 1) -> None:
        self.system, self.ladder, self.algorithm, self.threads = system, ladder, algorithm, threads

    @abstractmethod
    def start(self, ordered: bool, random: np.random.Generator) -> None:
        """Set the spins, in order or at random, and seed the chain's streams."""

    @abstractmethod
    def advance(self, sweeps: int) -> Floats:
        """Return the total energy, magnetisation and staggered magnetisation, by rung, quantity and sweep."""

    def thermalize(self, sweeps: int) -> Floats:
        """Advance during burn-in, when the chain may still tune itself."""
        return self.advance(sweeps)

    def diagnostics(self) -> dict[str, Any]:
        """Return the figures that only this algorithm has, such as its swaps."""
        return {}

    @abstractmethod
    def spins(self, rung: int) -> Spins:
        """Return all the model's spins."""

    def grid(self, rung: int, coordinates: Sequence[Integers]) -> Flags:
        """Return which spins are up, by cell and site, in the cells with these coordinates along the `sides`."""
        return self.spins(rung).reshape(*self.system.sides, -1)[np.ix_(*coordinates)] > 0

    def _starting_spins(self, ordered: bool, random: np.random.Generator) -> Spins:
        return self.system.ordered() if ordered else random_spins(self.system.free_count, random)
