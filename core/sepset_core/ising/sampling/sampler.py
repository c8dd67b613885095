"""All the chains of one question: what they cost, the parts that they fall into, and their summaries."""

import math
from collections.abc import Callable, Iterable
from itertools import chain, product
from typing import Any

from sepset_core.costs import Cost, Span, cut_by_cost, part_seconds
from sepset_core.ising.sampling.options import SamplingOptions
from sepset_core.ising.sampling.plans import ChainPlan, plan_chains
from sepset_core.ising.sampling.simulation import Simulation
from sepset_core.ising.sampling.summary import Summary, summarize
from sepset_core.ising.system import SpinSystem
from sepset_core.progress import UNWATCHED, Progress

Outcomes = list[dict[str, Any]]
"""What one chain found at each point of its plan, in a form that can be stored."""

Keep = Callable[[str, int, int, Any], None]
"""Takes one of the names in `SamplingOptions.keep`, a point, the number of a chain, and the content."""

_SECONDS_PER_SPIN_MEAN = 1e-6


class Sampler:
    """Plans the chains for `options`. Parts may run anywhere and in any order, and give the same numbers.

    Only the choice of algorithms and lengths heeds `memory_bytes` and `seconds`; `cost` may still pass them.
    """

    def __init__(
        self, system: SpinSystem, options: SamplingOptions, memory_bytes: float = math.inf, seconds: float = math.inf
    ) -> None:
        self.system, self.options = system, options
        self._plans = plan_chains(system, options, memory_bytes, seconds)
        self._chains = list(product(self._plans, range(options.chains)))

    @property
    def algorithms(self) -> list[str]:
        """The one that runs at each temperature."""
        by_point = {point: plan.algorithm for plan in self._plans for point in plan.rungs}
        return [by_point[point] for point in sorted(by_point)]

    @property
    def cost(self) -> Cost:
        chains = self.options.chains
        cost = Cost(
            chains * sum(plan.cost.seconds for plan in self._plans), max(plan.cost.memory_bytes for plan in self._plans)
        )
        if "spin_means" in self.options.measure:
            means = self.system.size * len(self.options.temperatures)
            cost += Cost(_SECONDS_PER_SPIN_MEAN * means, (400 + 16 * chains) * means)
        return cost

    def parts(self) -> list[Span]:
        seconds = [plan.cost.seconds for plan, _ in self._chains]
        return cut_by_cost(seconds, part_seconds(sum(seconds)))

    def run(
        self, part: Span, threads: int = 1, progress: Progress = UNWATCHED, keep: Keep | None = None
    ) -> list[Outcomes]:
        """Run the chains of one part, or what a checkpoint leaves of them."""

        def simulate(task: tuple[ChainPlan, int], step: Progress) -> Outcomes:
            plan, number = task
            simulation = Simulation(self.system, self.options, plan, number, threads, step.checkpoint())
            simulation.run(step)
            outcomes = []
            for point, (outcome, contents) in zip(plan.rungs, simulation.outcomes(), strict=True):
                outcomes.append(outcome)
                if keep:
                    for name, content in contents.items():
                        keep(name, point, number, content)
            return outcomes

        return progress.through(self._chains[slice(*part)], simulate)

    def summarize(self, results: Iterable[list[Outcomes]], progress: Progress = UNWATCHED) -> list[Summary]:
        """Return a summary for each temperature, from the results of all the parts in order."""
        finished, summaries = chain.from_iterable(results), dict[int, Summary]()
        for plan in self._plans:
            chains = [next(finished) for _ in range(self.options.chains)]
            for point, *outcomes in zip(plan.rungs, *chains, strict=True):
                summaries[point] = summarize(self.system, self.options, plan, point, outcomes)
                progress.report(len(summaries) / len(self.options.temperatures))
        return [summaries[point] for point in sorted(summaries)]
