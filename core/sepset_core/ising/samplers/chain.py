"""What every Markov chain offers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Floats, Integers
from sepset_core.ising.network import Spins, as_spins
from sepset_core.ising.system import SpinSystem


class Chain(ABC):
    """`state` holds all that changes, as numbers and arrays. Set it to a saved one, or call `start`.

    A chain holds spins for each rung of its `ladder` of temperatures, of which only tempering has more than one.
    """

    state: dict[str, Any]

    def __init__(self, system: SpinSystem, ladder: Sequence[float], algorithm: str, threads: int = 1) -> None:
        self.system, self.ladder, self.algorithm, self.threads = system, ladder, algorithm, threads

    @abstractmethod
    def start(self, ordered: bool, random: np.random.Generator) -> None: ...

    @abstractmethod
    def advance(self, sweeps: int) -> Floats:
        """Return the total energy, magnetisation and staggered magnetisation, by rung, quantity and sweep."""

    def settle(self, sweeps: int) -> Floats:
        """Advance during burn-in, when the chain may still tune itself."""
        return self.advance(sweeps)

    def notes(self) -> dict[str, Any]:
        """Return what else the algorithm has to say of its run."""
        return {}

    @abstractmethod
    def spins(self, rung: int) -> Spins:
        """Return all the model's spins."""

    def grid(self, rung: int, coordinates: Sequence[Integers]) -> Flags:
        """Return which spins are up, on the grid that has these coordinates along the system's `sides`."""
        return self.spins(rung).reshape(self.system.sides)[np.ix_(*coordinates)] > 0

    def _starting_spins(self, ordered: bool, random: np.random.Generator) -> Spins:
        return self.system.ordered() if ordered else random_spins(self.system.free_count, random)


def random_spins(count: int, random: np.random.Generator) -> Spins:
    return as_spins(random.integers(0, 2, count, np.bool_))
