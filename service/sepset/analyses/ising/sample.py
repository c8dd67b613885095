"""Monte Carlo estimates for an Ising model."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from sepset.analyses.definition import Estimate, Json, Run, Stored
from sepset.analyses.ising.downloads import DOWNLOADS, kept_name
from sepset.analyses.ising.sample_schemas import IsingSampleRequest, IsingSampleResult
from sepset.analyses.ising.shared import THREE_SPINS, IsingAnalysis
from sepset_core.errors import TooLarge

if TYPE_CHECKING:
    from sepset_core.ising.sampling.plans import Course, Sampling

MAX_CHAINS_IN_ALL = 10_000
_MOST_PARTS = 200
_PART_SECONDS = 1.0
_SQUARE = {"kind": "ising", "lattice": {"shape": [16, 16], "boundary": "periodic"}}


class IsingSample(IsingAnalysis):
    """Estimate an Ising model's observables by Markov chains, each with an error that allows for autocorrelation.

    `converged` is false, with the reason, when a run is too short, still drifting, or its chains disagree.
    """

    name = "ising-sample"
    request_schema = IsingSampleRequest
    result_schema = IsingSampleResult
    outputs = DOWNLOADS
    examples: ClassVar[Sequence[Json]] = [
        {"model": _SQUARE, "temperatures": [2.0, 2.5], "sweeps": 5000, "algorithm": "metropolis", "seed": 1},
        {"model": _SQUARE, "temperatures": [2.3], "sweeps": 100, "algorithm": "wolff", "downloads": list(DOWNLOADS)},
        {"model": _SQUARE, "temperatures": [2.3], "sweeps": 100, "algorithm": "swendsen-wang"},
        {"model": THREE_SPINS, "algorithm": "tempering"},
    ]

    def estimate(self) -> Estimate:
        chains = self._sampling.chains
        if (count := chains * len(self.temperatures)) > MAX_CHAINS_IN_ALL:
            detail = f"The request has {count:,} chains over all its temperatures; the limit is {MAX_CHAINS_IN_ALL:,}."
            raise TooLarge(detail, limit=MAX_CHAINS_IN_ALL)
        listed_spins = self.system.size * len(self.temperatures) * ("spin_means" in self._sampling.measure)
        algorithms = {point: course.algorithm for course in self._courses for point in course.rungs}
        return Estimate(
            chains * sum(course.seconds for course in self._courses) + 1e-6 * listed_spins,
            max(course.memory_bytes for course in self._courses) + (400 + 16 * chains) * listed_spins,
            needs_job=bool(self._sampling.downloads or self._sampling.targets),
            way_out="Ask for fewer sweeps, temperatures or extras, or for `metropolis`, the lightest algorithm.",
            details={"algorithms": [algorithms[point] for point in sorted(algorithms)]},
        )

    def split(self, run: Run) -> Sequence[Stored]:
        """A part is a list of simulations, each the number of a course and of a chain."""
        chains = self._sampling.chains
        enough = max(_PART_SECONDS, chains * sum(course.seconds for course in self._courses) / _MOST_PARTS)
        parts: list[list[tuple[int, int]]] = []
        seconds = enough
        for number, course in enumerate(self._courses):
            for chain in range(chains):
                if seconds >= enough:
                    parts.append([])
                    seconds = 0
                parts[-1].append((number, chain))
                seconds += course.seconds
        return parts

    def compute(self, part: Stored, run: Run) -> Stored:
        saved = run.checkpoint() or {"finished": [], "current": None}
        for number, chain in part[len(saved["finished"]) :]:
            outcomes = self._simulate(self._courses[number], chain, saved, len(part), run)
            saved["finished"].append({"course": number, "outcomes": outcomes})
        return saved["finished"]

    def merge(self, results: Sequence[Stored], run: Run) -> Json:
        from sepset_core.ising.sampling.summary import summarize

        chains = defaultdict(list)
        for finished in results:
            for simulation in finished:
                chains[simulation["course"]].append(simulation["outcomes"])
        points: dict[int, Json] = {}
        for number, course in enumerate(self._courses):
            for point, *outcomes in zip(course.rungs, *chains[number], strict=True):
                points[point] = summarize(self.system, self._sampling, course, point, outcomes)
                if self._sampling.downloads:
                    points[point]["downloads"] = {
                        name: run.link(name, point=point) for name in self.request["downloads"]
                    }
                run.report(len(points) / len(self.temperatures))
        return {
            "seed": self._sampling.seed,
            "algorithm": ", ".join(sorted({course.algorithm for course in self._courses})),
            "spins": self.system.size,
            "points": [points[point] for point in sorted(points)],
        }

    def _simulate(self, course: "Course", chain: int, saved: Json, count: int, run: Run) -> list[Stored]:
        from sepset_core.ising.sampling.simulation import Simulation

        simulation = Simulation(self.system, self._sampling, course, chain, run.threads, saved.pop("current", None))

        def report(progress: float, can_save: bool) -> None:
            state = (lambda: saved | {"current": simulation.saved()}) if can_save else None
            run.report((len(saved["finished"]) + progress) / count, state)

        simulation.run(report)
        outcomes = []
        for point, (outcome, downloads) in zip(course.rungs, simulation.outcomes(), strict=True):
            outcomes.append(outcome)
            for name, content in downloads.items():
                run.keep(kept_name(name, point, chain), content)
        return outcomes

    @cached_property
    def _sampling(self) -> "Sampling":
        from sepset_core.ising.sampling.plans import Sampling

        request, names = self.request, ("seed", "algorithm", "sweeps", "burn_in", "start", "chains", "snapshots")
        return Sampling(
            self.temperatures,
            targets=request.get("target_error", {}),
            measure=frozenset(request["measure"]),
            downloads=frozenset(request["downloads"]),
            **{name: request[name] for name in names if name in request},
        )

    @cached_property
    def _courses(self) -> list["Course"]:
        from sepset_core.ising.sampling.plans import plan

        return plan(self.system, self._sampling, self.limits.memory_bytes, self.limits.seconds)
