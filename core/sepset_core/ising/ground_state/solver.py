"""The choice among three ways to a ground state, and what each costs.

A system without frustration has its bonds' own solution. A narrow one is solved exactly, as the most probable
assignment on a junction tree. Any other is annealed.
"""

import contextlib
import time
from dataclasses import dataclass
from typing import NamedTuple, cast

from sepset_core.costs import Cost
from sepset_core.inference.junction_tree.machine import Resources
from sepset_core.inference.junction_tree.planning import Plan
from sepset_core.inference.most_probable import most_probable, most_probable_query
from sepset_core.inference.planner import QUICK_SEARCH, PlanCache, Planner
from sepset_core.ising.ground_state.annealing import AnnealingSearch
from sepset_core.ising.spins import Spins, as_spins
from sepset_core.ising.system import SpinSystem
from sepset_core.models import IsingModel
from sepset_core.progress import UNWATCHED, Progress, State

_SHARE_FOR_PLANNING, _SHARE_FOR_PROOF, _SHARE_BEFORE_GIVING_UP = 0.03, 0.4, 0.75
"""Of the time."""
_MOST_PLANNING_SECONDS = 3.0
_SHARE_FOR_TABLES = 0.7
"""Of the memory."""
_MOST_TERMS_INSPECTED = 100_000
"""By `cost`, which must itself be cheap."""
_LISTING_SECONDS_PER_TERM, _BYTES_PER_TERM = 3e-7, 200
_PROVING_SECONDS_PER_TERM = 3e-6


class GroundState(NamedTuple):
    """All the model's spins and their total energy. `algorithm` is "unfrustrated", "elimination" or "annealing"."""

    spins: Spins
    energy: float
    algorithm: str

    @property
    def proven(self) -> bool:
        """Whether it is certain that no energy is lower."""
        return self.algorithm != "annealing"


@dataclass(frozen=True)
class GroundStateSolver:
    """Looks for a ground state of `system` within `seconds` and `memory_bytes`. `cache` keeps its junction trees."""

    system: SpinSystem
    seconds: float
    memory_bytes: int
    cache: PlanCache | None = None

    def cost(self) -> Cost:
        """Return the cost of a proof if one is quickly seen, and otherwise that of using all the time."""
        system = self.system
        if system.distribution.lattice:
            system.distribution.lattice.check_listable()
        listing = Cost(_LISTING_SECONDS_PER_TERM * system.term_count, int(_BYTES_PER_TERM * system.term_count))
        if system.term_count <= _MOST_TERMS_INSPECTED:
            if system.hamiltonian.satisfying is not None:
                return listing
            if plan := self._plan(QUICK_SEARCH):
                return listing + Cost(plan.seconds, plan.memory_bytes)
        elif system.is_uniform and not system.is_frustrated:
            return listing
        return listing + Cost(self.seconds)

    @property
    def way_out(self) -> str:
        """What to do if `cost` passes a limit."""
        if _BYTES_PER_TERM * self.system.term_count > self.memory_bytes:
            return "Use a smaller model, since its bonds alone take that much."
        return "Ask for fewer `seconds`."

    def solve(self, seed: int, threads: int = 1, progress: Progress = UNWATCHED) -> GroundState:
        started, hamiltonian = time.monotonic(), self.system.hamiltonian
        if hamiltonian.satisfying is not None:
            return self._answer(hamiltonian.satisfying, "unfrustrated")
        plan, longer = self._plan(QUICK_SEARCH), min(_SHARE_FOR_PLANNING * self.seconds, _MOST_PLANNING_SECONDS)
        if not plan and longer > QUICK_SEARCH:
            plan = self._plan(longer, progress)
        if plan:
            in_time = _Deadline(progress, started + max(_SHARE_BEFORE_GIVING_UP * self.seconds, 1))
            with contextlib.suppress(_OutOfTime):
                best = most_probable(plan, Resources(self._table_bytes, threads, in_time))
                return self._answer(as_spins(best.states[self.system.free] == 1), "elimination")
        left = max(self.seconds - (time.monotonic() - started), self.seconds / 10)
        return self._answer(AnnealingSearch(hamiltonian, left, seed, progress).run(), "annealing")

    def _answer(self, free_spins: Spins, algorithm: str) -> GroundState:
        return GroundState(self.system.with_clamped(free_spins), self.system.hamiltonian.energy(free_spins), algorithm)

    def _plan(self, budget: float, progress: Progress = UNWATCHED) -> Plan | None:
        """Return a plan for exact elimination, if a search within `budget` finds one that fits."""
        system, seconds = self.system, _SHARE_FOR_PROOF * self.seconds
        if _PROVING_SECONDS_PER_TERM * system.term_count > seconds:
            return None
        evidence = {int(spin): int(sign > 0) for spin, sign in zip(system.clamped, system.clamped_spins, strict=True)}
        if system.is_symmetric:  # Ground states come in opposite pairs, so one spin may be fixed.
            evidence = {0: 1}
        model = cast(IsingModel, system.model)
        planner = Planner(
            model.at_unit_temperature(), self._table_bytes, seconds, self.cache, ("energies", model.digest)
        )
        plan = planner.search(most_probable_query(evidence), budget, progress)
        return plan if plan.fits(self._table_bytes, seconds) else None

    @property
    def _table_bytes(self) -> int:
        return int(_SHARE_FOR_TABLES * self.memory_bytes)


class _OutOfTime(Exception):
    """The machine is slower or busier than the plan for a proof assumed."""


class _Deadline(Progress):
    """Passes reports on, and raises `_OutOfTime` once the monotonic clock is past `deadline`."""

    def __init__(self, whole: Progress, deadline: float) -> None:
        self._whole, self._deadline = whole, deadline

    def report(self, done: float | None, state: State | None = None) -> None:
        self._whole.report(done)
        if time.monotonic() > self._deadline:
            raise _OutOfTime
