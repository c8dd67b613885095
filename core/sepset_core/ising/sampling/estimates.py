"""Estimates with their errors from one or more chains, and the signs that they cannot be trusted."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.sampling.observables import Observable
from sepset_core.ising.sampling.tally import LEAST_BATCHES, Tally, long_run_variance

LEAST_EFFECTIVE_SAMPLES = 50
_ALARM = 4.5
"""In standard errors. Passed by chance about once in 100,000 times."""
_STEP = 1e-40

_WATCHED = ("energy", "abs_magnetization", "staggered_magnetization", "overlap")
"""The plain means, whose fluctuations are near enough to normal for these tests."""


@dataclass(frozen=True)
class Measured:
    """NaN stands for what cannot be estimated. The autocorrelation time is in sweeps, and ½ for independent ones."""

    mean: float
    error: float = math.nan
    autocorrelation_time: float = math.nan
    effective_samples: float = math.nan
    chains: int = 1
    is_constant: bool = False
    is_drifting: bool = False
    chains_disagree: bool = False


def measure(observable: Observable, tallies: Sequence[Tally], sweeps_apart: int = 1) -> Measured:
    """Pool the chains. A function of several means gets the error of its linear part (Wolff 2004, *Monte Carlo errors
    with less errors*). If the chains disagree, the error is that of their scatter."""
    counts = np.array([tally.count for tally in tallies])
    weights, means = counts / counts.sum(), np.array([tally.mean for tally in tallies])
    pooled = means[0] + weights @ (means - means[0])
    with np.errstate(all="ignore"):
        value = float(observable(pooled))
        gradient = np.imag(observable(pooled[:, None] + 1j * _STEP * np.eye(len(pooled)))) / _STEP
    if not math.isfinite(value) or not np.isfinite(gradient).all():
        return Measured(math.nan)
    series = [gradient @ tally.batch_means for tally in tallies]
    variances = np.array([tally.variance_of_mean(each) for tally, each in zip(tallies, series, strict=True)])
    variance = float(weights**2 @ variances)
    spread = float(weights @ [gradient @ tally.covariance @ gradient for tally in tallies])
    scatter = float(weights @ ((means - pooled) @ gradient) ** 2) / max(len(tallies) - 1, 1)
    disagree = len(tallies) > 1 and scatter > variance * _largest_chance_ratio(len(tallies) - 1)
    variance = scatter if disagree else variance
    if not (variance > 0 and spread > 0):
        return Measured(value, chains=len(tallies), is_constant=variance == 0, chains_disagree=disagree)
    effective = spread / variance
    time = sweeps_apart * float(counts.sum()) / (2 * effective)
    drifting = any(map(_drifts, series))
    return Measured(value, math.sqrt(variance), time, effective, len(tallies), False, drifting, disagree)


def doubt(measured: Mapping[str, Measured], least_samples: int = LEAST_EFFECTIVE_SAMPLES) -> str | None:
    """Return why the estimates cannot be trusted, if there is a reason."""
    watched = {name: measured[name] for name in _WATCHED if name in measured}
    for name, estimate in watched.items():
        if estimate.chains_disagree:
            return f"The chains disagree on {name}. Raise `burn_in` and `sweeps`, or try `tempering`."
    for name, estimate in watched.items():
        if estimate.is_drifting:
            return f"The chain is still drifting in {name}. Raise `burn_in`, or try another `start` or `algorithm`."
    moving = {name: estimate for name, estimate in watched.items() if not estimate.is_constant}
    if is_frozen(measured):
        return "Nothing changed during the run, so no error can be estimated. Raise `sweeps` or the temperature."
    for name, estimate in moving.items():
        samples = 0 if math.isnan(estimate.error) else estimate.effective_samples / estimate.chains
        if samples < least_samples:
            return (
                f"The run is too short: a chain holds about {int(samples)} independent values of {name}, "
                f"and {least_samples} are needed. Raise `sweeps`."
            )
    return None


def is_frozen(measured: Mapping[str, Measured]) -> bool:
    return all(measured[name].is_constant for name in _WATCHED if name in measured)


def _drifts(series: Floats) -> bool:
    """Whether the first fifth differs from the second half, by the latter's own fluctuations."""
    early, late = series[: len(series) // 5], series[len(series) // 2 :]
    if len(late) < 2 * LEAST_BATCHES:
        return False
    variance = long_run_variance(late) * (1 / len(early) + 1 / len(late))
    return bool((early.mean() - late.mean()) ** 2 > _ALARM**2 * variance)


def _largest_chance_ratio(degrees: int) -> float:
    """The χ² per degree of freedom that is as unlikely as the alarm, by Wilson and Hilferty's approximation."""
    variance = 2 / (9 * degrees)
    return (1 - variance + _ALARM * math.sqrt(variance)) ** 3
