"""One temperature's answer, from the outcomes of its chains."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.estimates import Measured, doubt
from sepset_core.ising.plans import Course, Sampling
from sepset_core.ising.probes import distances, probes
from sepset_core.ising.records import Record, estimates
from sepset_core.ising.system import SpinSystem

LEAST_ROUND_TRIPS = 10
_FIGURES = ("mean", "error", "autocorrelation_time", "effective_samples")


def summarize(
    system: SpinSystem, sampling: Sampling, course: Course, point: int, outcomes: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """NaN stands for what cannot be estimated."""
    temperature, records = sampling.temperatures[point], [Record.restored(outcome["record"]) for outcome in outcomes]
    measured = estimates(system, temperature, records, probes(system, sampling.measure), course.probe_every)
    sweeps = np.array([record.sweeps for record in records])
    further = _arrays(system, outcomes, sweeps / sweeps.sum())
    reason = doubt(measured)
    if course.algorithm == "wolff":
        further["clusters_per_sweep"] = float(np.mean([outcome["clusters_per_sweep"] for outcome in outcomes]))
    if course.algorithm == "tempering":
        rates = (2 * np.sum([outcome["swaps"] for outcome in outcomes], axis=0) / sweeps.sum()).clip(max=1)
        trips = min(outcome["round_trips"] for outcome in outcomes)
        further["tempering"] = {"ladder": course.ladder, "swap_rates": rates, "round_trips": trips}
        if not reason and len(course.ladder) > 1 and trips < LEAST_ROUND_TRIPS:
            reason = f"Replicas made {trips} round trips, and {LEAST_ROUND_TRIPS} are needed. Raise `sweeps`."
    reason = reason or _missed_target(measured, sampling.targets)
    return {
        "temperature": temperature,
        "algorithm": course.algorithm,
        "sweeps": int(sweeps.max()),
        "burn_in": max(outcome["burn_in"] for outcome in outcomes),
        "converged": reason is None,
        "reason": reason,
        **{name: {figure: getattr(estimate, figure) for figure in _FIGURES} for name, estimate in measured.items()},
        **further,
    }


def _missed_target(measured: Mapping[str, Measured], targets: Mapping[str, float]) -> str | None:
    for name, target in targets.items():
        if (error := measured[name].error) > target:
            return f"The error of {name} is still {error:.2g}, above the target of {target:g}. Raise `sweeps`."
    return None


def _arrays(system: SpinSystem, outcomes: Sequence[Mapping[str, Any]], weights: Floats) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for name in outcomes[0]["arrays"]:
        means, variances = np.stack([outcome["arrays"][name] for outcome in outcomes], axis=1)
        mean, error = weights @ means, np.sqrt(weights**2 @ variances)
        if name == "spin_means":
            entries = zip(system.model.variables.names, mean.tolist(), error.tolist(), strict=True)
            found[name] = {spin: {"mean": mean, "error": error} for spin, mean, error in entries}
        else:
            cuts = np.cumsum(distances(system))[:-1]
            rows = zip(system.axes, np.split(mean, cuts), np.split(error, cuts), strict=True)
            found[name] = [{"axis": axis, "mean": mean, "error": error} for axis, mean, error in rows]
    return found
