"""The lowest energy of an Ising model."""

import contextlib
import time
from typing import TYPE_CHECKING

from marshmallow import fields, validate

from sepset.analyses.definition import Estimate, Run, Stored
from sepset.analyses.fields import ModelResult, Seed, described
from sepset.analyses.ising.shared import THREE_SPINS, IsingAnalysis, IsingRequest, SpinValues
from sepset.cache import remember
from sepset_core.inference.evidence import numbered_states
from sepset_core.inference.planner import QUICK_SEARCH, Planner
from sepset_core.progress import UNWATCHED, Progress

if TYPE_CHECKING:
    from sepset_core.inference.junction_tree.planning import Plan
    from sepset_core.ising.network import Spins

_SHARE_FOR_PLANNING, _SHARE_FOR_PROOF, _SHARE_BEFORE_GIVING_UP = 0.03, 0.4, 0.75
_MOST_PLANNING_SECONDS = 3.0
_SHARE_FOR_TABLES = 0.7
_BONDS_CHECKED_AT_ONCE = 100_000
_SECONDS_PER_TERM, _BYTES_PER_TERM = 3e-7, 200
_PROVING_SECONDS_PER_TERM = 3e-6
_CLIQUE = [f"v{spin}" for spin in range(40)]


class _OutOfTime(Exception):
    """The machine is slower or busier than the plan for a proof assumed."""


class IsingGroundStateRequest(IsingRequest):
    seconds = fields.Float(
        load_default=10.0,
        validate=validate.Range(0.001, 10**7),
        metadata={"description": "How long to look. A proof that is found sooner ends the search."},
    )
    seed = Seed()


class IsingGroundStateResult(ModelResult):
    energy = fields.Float(**described("The total energy of `spins`."))
    spins = SpinValues()
    proven = fields.Boolean(**described("Whether it is certain that no energy is lower."))
    algorithm = fields.String(**described("`unfrustrated` or `elimination`, which prove it, or `annealing`."))
    seed = fields.Integer(**described("The seed of the search, whose answer also depends on how far it gets in time."))


class IsingGroundState(IsingAnalysis):
    """The spins of lowest energy: proven where the model is narrow or unfrustrated, else the best found in the time."""

    name = "ising-ground-state"
    request_schema, result_schema = IsingGroundStateRequest, IsingGroundStateResult
    examples = (
        {"model": THREE_SPINS | {"fields": {"a": 0.5, "c": -0.25}}},
        {
            "model": {
                "kind": "ising",
                "variables": _CLIQUE,
                "couplings": [[a, b, -1] for a in _CLIQUE for b in _CLIQUE if a < b],
            },
            "seconds": 0.01,
        },
    )

    def estimate(self) -> Estimate:
        if self.system.distribution.lattice:
            self.system.distribution.lattice.check_listable()
        seconds, memory = self.request["seconds"], int(_BYTES_PER_TERM * self._terms)
        if self._terms <= _BONDS_CHECKED_AT_ONCE:
            if self.system.terms.satisfying is not None:
                seconds = 0
            elif plan := self._plan(QUICK_SEARCH):
                seconds, memory = plan.seconds, memory + plan.memory_bytes
        elif self.system.is_uniform and not self.system.is_frustrated:
            seconds = 0
        way_out = "Ask for fewer `seconds`, or use a smaller model."
        return Estimate(seconds + _SECONDS_PER_TERM * self._terms, memory, way_out=way_out)

    def compute(self, part: Stored, run: Run) -> Stored:
        algorithm, spins = self._solve(run)
        return {
            "energy": self.system.terms.energy(spins),
            "spins": self.system.named(spins),
            "proven": algorithm != "annealing",
            "algorithm": algorithm,
            "seed": self.request["seed"],
        }

    def _solve(self, run: Run) -> tuple[str, "Spins"]:
        from sepset_core.inference.junction_tree.machine import Resources
        from sepset_core.inference.most_probable import most_probable
        from sepset_core.ising.ground_state import Search
        from sepset_core.ising.network import as_spins

        started, seconds, system = time.monotonic(), self.request["seconds"], self.system

        class InTime(Progress):
            def report(self, done: float | None, state: object = None) -> None:
                run.report(done)
                if time.monotonic() - started > max(_SHARE_BEFORE_GIVING_UP * seconds, 1):
                    raise _OutOfTime

        if system.terms.satisfying is not None:
            return "unfrustrated", system.terms.satisfying
        longer = min(_SHARE_FOR_PLANNING * seconds, _MOST_PLANNING_SECONDS)
        if plan := self._plan(QUICK_SEARCH) or (longer > QUICK_SEARCH and self._plan(longer, run)):
            with contextlib.suppress(_OutOfTime):
                best = most_probable(plan, Resources(self._table_bytes, run.threads, InTime()))
                return "elimination", as_spins(best.states[system.free] == 1)
        left = max(seconds - (time.monotonic() - started), seconds / 10)
        return "annealing", Search(system.terms, left, self.request["seed"], run.report, run.checkpoint()).run()

    def _plan(self, budget: float, progress: Progress = UNWATCHED) -> "Plan | None":
        """Return a plan for exact elimination, if one is found that fits the time and the memory."""
        from sepset_core.inference.most_probable import most_probable_query

        model, seconds = self.request["model"], _SHARE_FOR_PROOF * self.request["seconds"]
        if _PROVING_SECONDS_PER_TERM * self._terms > seconds:
            return None
        evidence = {0: 1} if self.system.is_symmetric else numbered_states(model.variables, self.request["evidence"])
        planner = Planner(model.at_unit_temperature(), self._table_bytes, seconds, remember, ("energies", model.digest))
        plan = planner.search(most_probable_query(evidence), budget, progress)
        return plan if plan.fits(self._table_bytes, seconds) else None

    @property
    def _terms(self) -> float:
        return self.system.size * (1 + self.system.degree / 2)

    @property
    def _table_bytes(self) -> int:
        return int(_SHARE_FOR_TABLES * self.limits.memory_bytes)
