"""The enumeration of every configuration: its limits, its cost, and the parts that it falls into."""

from collections.abc import Sequence

from sepset_core.costs import Cost
from sepset_core.errors import TooLarge
from sepset_core.ising.exact.density import DensityOfStates, count_states, counting_seconds, energy_scale
from sepset_core.ising.exact.ensemble import MAX_SPINS_LISTED, Ensemble
from sepset_core.ising.system import SpinSystem
from sepset_core.progress import UNWATCHED, Progress

MAX_SPINS = 32
MAX_SPINS_WITH_CLAMPED = 10_000
_SPINS_IN_A_PART = 29
_MOST_SPINS_UNMIRRORED = 14
_SETUP_SECONDS, _WORKING_BYTES = 1e-3, 64 << 20
_SECONDS_PER_LISTED_STATE, _SECONDS_PER_LISTED_PROBABILITY, _SECONDS_PER_SPIN = 1e-5, 5e-8, 1e-5
_SECONDS_TO_AVERAGE_GRID, _SECONDS_TO_AVERAGE_SHARE = 5e-5, 2e-4


class Enumeration:
    """Counts the states of `system` in `parts` equal shares. `way_out` ends the refusal of one that is too large.

    Without a field, only the half in which the first spin is down is visited, and the other half mirrors it.
    """

    def __init__(self, system: SpinSystem, way_out: str = "Sample it instead.") -> None:
        for count, limit, what in (
            (system.free_count, MAX_SPINS, "spins that are not clamped"),
            (system.size, MAX_SPINS_WITH_CLAMPED, "spins in all"),
        ):
            if count > limit:
                raise TooLarge(f"The model has {count:,} {what}; the limit is {limit:,}. {way_out}", limit=limit)
        self._system = system
        self._is_mirrored = system.is_symmetric and system.free_count > _MOST_SPINS_UNMIRRORED
        self._shares = self.parts = 1 << max(0, system.free_count - _SPINS_IN_A_PART)
        if self._is_mirrored:
            self._shares = max(2, self._shares)
            self.parts = self._shares // 2

    def cost(self, temperatures: int) -> Cost:
        """Return the cost of counting, and of reading the ensemble at so many temperatures."""
        size, on_grid = self._system.size, energy_scale(self._system.hamiltonian).on_grid
        counting = counting_seconds(self._system.hamiltonian, on_grid) * self.parts / self._shares
        if size <= MAX_SPINS_LISTED:
            listing = 2**size * (_SECONDS_PER_LISTED_STATE + _SECONDS_PER_LISTED_PROBABILITY * temperatures)
        else:
            listing = _SECONDS_PER_SPIN * size
        averaging = temperatures * (_SECONDS_TO_AVERAGE_GRID if on_grid else _SECONDS_TO_AVERAGE_SHARE * self._shares)
        return Cost(_SETUP_SECONDS + counting + listing + averaging, _WORKING_BYTES)

    def count(self, part: int, progress: Progress = UNWATCHED) -> DensityOfStates:
        return count_states(self._system.hamiltonian, part, self._shares, progress)

    def ensemble(self, densities: Sequence[DensityOfStates]) -> Ensemble:
        """Return the ensemble, from the counts of all the parts in order."""
        if self._is_mirrored:
            densities = [*densities, *(density.mirrored() for density in reversed(densities))]
        return Ensemble(self._system, densities)
