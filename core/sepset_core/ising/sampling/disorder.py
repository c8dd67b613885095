"""Averages over draws of a lattice's random couplings and fields."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.sampling.estimates import MonteCarloEstimate
from sepset_core.ising.sampling.observables import Ratio
from sepset_core.ising.sampling.options import SamplingOptions
from sepset_core.ising.sampling.plans import ChainPlan
from sepset_core.ising.sampling.probes import probes
from sepset_core.ising.sampling.records import Record, ratios, thermal_averages
from sepset_core.ising.sampling.summary import Means, Summary, Tempering, summarize
from sepset_core.ising.system import SpinSystem

LEAST_DRAWS = 10
_TOLERATED_SHARE = 0.05
"""Of draws with a warning. Among many, some get one by chance."""

Draw = Mapping[str, Any]
"""What is kept of one draw's chains at one point, in a form that can be stored."""


def condense(
    system: SpinSystem, options: SamplingOptions, plan: ChainPlan, point: int, outcomes: Sequence[Mapping[str, Any]]
) -> Draw:
    """Reduce the `outcomes` of one draw's chains to their thermal averages."""
    summary = summarize(system, options, plan, point, outcomes)
    records = [Record.restored(outcome["record"]) for outcome in outcomes]
    return {
        "averages": thermal_averages(system, summary.temperature, records, probes(system, options.measure)),
        "times": [estimate.autocorrelation_time for estimate in summary.estimates.values()],
        "sweeps": summary.sweeps,
        "burn_in": summary.burn_in,
        "warning": summary.warning,
        "spin_means": summary.spin_means.mean if summary.spin_means else None,
        "correlation": [along.mean for along in (summary.correlation or {}).values()],
        "clusters_per_sweep": summary.clusters_per_sweep,
        "tempering": list(summary.tempering[1:]) if summary.tempering else None,
    }


def average(
    system: SpinSystem, options: SamplingOptions, plan: ChainPlan, point: int, draws: Sequence[Draw]
) -> Summary:
    """Average over the draws at one point. Errors come from their scatter, which includes the chains' own noise."""

    def of_each(key: str) -> list[Any]:
        return [draw[key] for draw in draws]

    forms, times, estimates = ratios(probes(system, options.measure)), np.array(of_each("times")).T, {}
    for name, of_name in zip(draws[0]["averages"], times, strict=True):
        averages, known = np.array([each[name] for each in of_each("averages")]).T, of_name[np.isfinite(of_name)]
        time = float(known.mean()) if len(known) else math.nan
        estimates[name] = MonteCarloEstimate(*_jackknife(averages, forms.get(name)), time, len(draws))
    warnings = list(filter(None, of_each("warning")))
    summary = Summary(
        options.temperatures[point],
        plan.algorithm,
        max(of_each("sweeps")),
        max(of_each("burn_in")),
        estimates,
        _warning(warnings, len(draws)),
        unconverged_draws=len(warnings),
    )
    if "spin_means" in options.measure:
        summary.spin_means = _means(of_each("spin_means"))
    if "correlation" in options.measure:
        summary.correlation = dict(
            zip(system.axes, map(_means, zip(*of_each("correlation"), strict=True)), strict=True)
        )
    if plan.algorithm == "wolff":
        summary.clusters_per_sweep = float(np.mean(of_each("clusters_per_sweep")))
    if plan.algorithm == "tempering":
        rates, round_trips = zip(*of_each("tempering"), strict=True)
        summary.tempering = Tempering(plan.ladder, np.mean(rates, axis=0), min(round_trips))
    return summary


def _jackknife(averages: Floats, ratio: Ratio | None) -> tuple[float, float]:
    """Return an observable of the mean of the columns, and its standard error from leaving each out in turn."""
    form, count, mean = ratio.form if ratio else np.asarray, averages.shape[1], averages.mean(axis=1)
    with np.errstate(all="ignore"):
        value, others = form(*mean), form(*(mean[:, None] + (mean[:, None] - averages) / (count - 1)))
        error = math.sqrt((count - 1) * others.var())
    return (float(value), error) if math.isfinite(value) else (math.nan, math.nan)


def _means(rows: Sequence[Floats]) -> Means:
    return Means(np.mean(rows, axis=0), np.std(rows, axis=0, ddof=1) / math.sqrt(len(rows)))


def _warning(warnings: Sequence[str], draws: int) -> str | None:
    if len(warnings) > _TOLERATED_SHARE * draws:
        return f"In {len(warnings):,} of {draws:,} draws the chains did not converge. In the first: {warnings[0]}"
    if draws < LEAST_DRAWS:
        return f"The errors rest on {draws} draws, and {LEAST_DRAWS} are needed. Raise `disorder_samples`."
    return None
