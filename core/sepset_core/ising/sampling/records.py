"""What one chain gathers for one temperature, and the estimates that follow from several such records."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.ising.sampling.accumulator import Accumulator
from sepset_core.ising.sampling.estimates import MonteCarloEstimate, measure
from sepset_core.ising.sampling.observables import (
    BINDER,
    MOMENTS,
    Observable,
    Ratio,
    add_moments,
    first_energy,
    observables,
    squared_about,
)
from sepset_core.ising.sampling.probes import ARRAY_BATCHES, Probe
from sepset_core.ising.system import SpinSystem

_EVERY_SWEEP = "moments"
_ROWS_AT_ONCE = 4096


@dataclass
class Record:
    """`series` holds the measurements of every `stride`-th sweep, and is thinned by half whenever it fills."""

    accumulators: dict[str, Accumulator]
    series: Floats
    stride: int = 1

    @classmethod
    def empty(cls, probes: Mapping[str, Probe], series_rows: int) -> "Record":
        accumulators = {
            name: Accumulator.empty(probe.width)
            if probe.observables
            else Accumulator.empty(probe.width, ARRAY_BATCHES, False)
            for name, probe in probes.items()
        }
        return cls(accumulators | {_EVERY_SWEEP: Accumulator.empty(MOMENTS)}, np.zeros((series_rows, 3)))

    @classmethod
    def restored(cls, saved: Mapping[str, Any]) -> "Record":
        return cls(
            {name: Accumulator(**accumulator) for name, accumulator in saved["accumulators"].items()},
            saved["series"],
            saved["stride"],
        )

    def saved(self) -> dict[str, Any]:
        return vars(self) | {
            "accumulators": {name: vars(accumulator) for name, accumulator in self.accumulators.items()}
        }

    @property
    def sweeps(self) -> int:
        return self.accumulators[_EVERY_SWEEP].count

    def add(self, measurements: Floats) -> None:
        """Take the energy, magnetisation and staggered magnetisation per spin after some more sweeps."""
        if len(self.series):
            while self.sweeps + measurements.shape[1] > self.stride * len(self.series):
                self.series[: (len(self.series) + 1) // 2], self.stride = self.series[::2], 2 * self.stride
            rows, first = measurements.T[-self.sweeps % self.stride :: self.stride], self._rows
            self.series[first : first + len(rows)] = rows
        add_moments(self.accumulators[_EVERY_SWEEP], *measurements)

    def take_series(self) -> dict[str, Any]:
        """Return the series, which the record then no longer holds."""
        taken, self.series = {"rows": self.series[: self._rows], "stride": self.stride}, self.series[:0]
        return taken

    def take_array(self, name: str) -> Floats:
        """Return the means of a probe without observables and their variances, in place of its bulky batches."""
        accumulator = self.accumulators.pop(name)
        batches = np.array_split(accumulator.batch_means, math.ceil(len(accumulator.sums) / _ROWS_AT_ONCE))
        return np.array([accumulator.mean, np.concatenate([accumulator.variance_of_mean(rows) for rows in batches])])

    @property
    def _rows(self) -> int:
        return -(-self.sweeps // self.stride)


def estimates(
    system: SpinSystem, temperature: float, records: Sequence[Record], probes: Mapping[str, Probe], probe_every: int
) -> dict[str, MonteCarloEstimate]:
    """Return every observable that is one number, from the records of all the chains."""
    return {
        name: measure(observable, accumulators, 1 if source == _EVERY_SWEEP else probe_every)
        for source, name, observable, accumulators in _observed(system, temperature, records, probes)
    }


def thermal_averages(
    system: SpinSystem, temperature: float, records: Sequence[Record], probes: Mapping[str, Probe]
) -> dict[str, list[float]]:
    """Return the value of each of those observables or, if it is one of the `ratios`, its moments."""
    averages = {}
    for _, name, observable, accumulators in _observed(system, temperature, records, probes):
        mean = np.average([each.mean for each in accumulators], 0, [each.count for each in accumulators])
        values = observable.moments(mean) if isinstance(observable, Ratio) else [observable(mean)]
        averages[name] = list(map(float, values))
    return averages


def ratios(probes: Mapping[str, Probe]) -> dict[str, Ratio]:
    probed = {name: each for probe in probes.values() for name, each in (probe.observables or {}).items()}
    return {"binder": BINDER} | {name: each for name, each in probed.items() if isinstance(each, Ratio)}


def _observed(
    system: SpinSystem, temperature: float, records: Sequence[Record], probes: Mapping[str, Probe]
) -> Iterator[tuple[str, str, Observable, list[Accumulator]]]:
    """Yield each observable with its source and its name, and the accumulators that it is a function of."""
    centre = first_energy(records[0].accumulators[_EVERY_SWEEP])
    moments = [squared_about(record.accumulators[_EVERY_SWEEP], centre) for record in records]
    for name, observable in observables(system.size, temperature, bool(system.distribution.lattice), centre).items():
        yield _EVERY_SWEEP, name, observable, moments
    for source, probe in probes.items():
        for name, observable in (probe.observables or {}).items():
            yield source, name, observable, [record.accumulators[source] for record in records]
