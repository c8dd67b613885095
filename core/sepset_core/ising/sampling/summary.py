"""One temperature's answer, from the outcomes of its chains."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.sampling.choosing import SINGLE_FLIPS, critical_temperature
from sepset_core.ising.sampling.estimates import Measured, doubt
from sepset_core.ising.sampling.plans import LEAST_ROUND_TRIPS, Course, Sampling
from sepset_core.ising.sampling.probes import distances, probes
from sepset_core.ising.sampling.records import Record, estimates
from sepset_core.ising.system import SpinSystem

_FROZEN = 0.4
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
    reason = reason or _trap(system, course, temperature, measured) or _missed_target(measured, sampling.targets)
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


def _trap(system: SpinSystem, course: Course, temperature: float, measured: Mapping[str, Measured]) -> str | None:
    """A chain that never leaves a false valley looks steady, so the two known kinds are suspected on other grounds."""
    if system.is_frustrated and not system.is_uniform:
        unchecked = course.algorithm != "tempering" and (course.ordered or measured["energy"].chains == 1)
        if unchecked and temperature < _FROZEN * system.melting_temperature:
            return "So cold a glass can trap a chain unseen. Use `tempering`, or several `chains` from `random` starts."
        return None
    order = {0: "abs_magnetization", len(system.sides): "staggered_magnetization"}.get(len(system.opposed_axes))
    if system.is_uniform and order and course.algorithm in SINGLE_FLIPS and not course.ordered:
        # The mean-field equation, given the true critical temperature, underestimates the order of a single domain.
        least, coldness = 1.0, critical_temperature(system.axis_couplings) / temperature
        for _ in range(1000):
            least = math.tanh(least * coldness)
        if measured[order].mean < 0.95 * least:
            return "Walls between domains are left from the random start. Start `ordered`, or use `swendsen-wang`."
    return None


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
