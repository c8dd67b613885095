"""One chain's way through its course, in short steps between which it can be saved."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from sepset_core.arrays import Flags, Floats
from sepset_core.ising.samplers.chain import Chain
from sepset_core.ising.samplers.clusters import SwendsenWangChain, WolffChain
from sepset_core.ising.samplers.packed import PackedChain
from sepset_core.ising.samplers.single_flips import SingleFlipChain
from sepset_core.ising.sampling.choosing import is_packed
from sepset_core.ising.sampling.estimates import Measured, doubt, is_frozen
from sepset_core.ising.sampling.plans import LEAST_ROUND_TRIPS, SAMPLES_TO_STOP, Course, Sampling
from sepset_core.ising.sampling.probes import probes
from sepset_core.ising.sampling.records import Record, estimates
from sepset_core.ising.system import SpinSystem

_IMAGE_SIDE = 2048
_STEP_SECONDS = 0.3
_READINGS_PER_STEP = 1 << 14
_SITES_PER_STEP = 1 << 20
_SAMPLES_TO_SETTLE = 15
_GROWTH = 1.25
_CLUSTER_CHAINS: dict[str, type[Chain]] = {"wolff": WolffChain, "swendsen-wang": SwendsenWangChain}


class Simulation:
    """The random streams depend on the seed, the course's first point and the chain's number, and on nothing else.

    Burn-in goes in stages, each twice as long as the last, until one shows no drift. Its records are then dropped.
    """

    def __init__(
        self, system: SpinSystem, sampling: Sampling, course: Course, chain: int, threads: int, saved: Any = None
    ) -> None:
        self._system, self._sampling, self._course = system, sampling, course
        self._probes = probes(system, sampling.measure)
        kind = PackedChain if is_packed(system, course.algorithm) else SingleFlipChain
        self._chains = [
            _CLUSTER_CHAINS.get(course.algorithm, kind)(system, course.ladder, course.algorithm, threads)
            for _ in range(1 + ("overlap" in sampling.measure))
        ]
        if saved:
            for each, state in zip(self._chains, saved["chains"], strict=True):
                each.state = state
            self._records = [Record.restored(record) for record in saved["records"]]
            self._configurations = saved["configurations"]
            self._burnt, self._settling, self._goal, self._nearness = saved["stage"]
            return
        for replica, each in enumerate(self._chains):
            each.start(course.ordered, np.random.default_rng([sampling.seed, min(course.rungs), chain, replica]))
        snapshots = sampling.snapshots * ("configurations" in sampling.downloads)
        self._configurations = np.zeros((len(course.rungs), snapshots, -(-system.size // 8)), np.uint8)
        self._burnt, self._nearness = 0, 0.0
        self._begin_stage(course.first_burn_in)

    def saved(self) -> dict[str, Any]:
        return {
            "chains": [chain.state for chain in self._chains],
            "records": [record.saved() for record in self._records],
            "configurations": self._configurations,
            "stage": [self._burnt, self._settling, self._goal, self._nearness],
        }

    def run(self, report: Callable[[float, bool], None]) -> None:
        """`report` gets the progress, and whether this is a moment at which the simulation can be saved."""
        while self._goal:
            self._step()
            for _ in self._take_configurations():
                report(self._progress, False)
            if self._done == self._goal:
                self._end_stage()
            report(self._progress, bool(self._goal))

    def outcomes(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Yield for each point what its estimates need, and its downloads."""
        chain, wanted = self._chains[0], self._sampling.downloads
        for rung, record, kept in zip(self._course.rungs.values(), self._records, self._configurations, strict=True):
            makers = {"series": record.take_series, "configurations": kept.view, "image": partial(self._image, rung)}
            downloads = {name: makers[name]() for name in sorted(wanted)}
            arrays = {name: record.take_array(name) for name, probe in self._probes.items() if not probe.observables}
            outcome = {"record": record.saved(), "arrays": arrays, "burn_in": self._burnt}
            yield outcome | chain.notes(), downloads

    @property
    def _done(self) -> int:
        return self._records[0].sweeps

    @property
    def _progress(self) -> float:
        burn_in, sweeps = self._course.first_burn_in, self._course.most_sweeps
        done = min(burn_in, self._burnt + self._done) if self._settling else burn_in + self._done
        return float(max(done / (burn_in + sweeps), self._nearness))

    def _begin_stage(self, burn_in: int) -> None:
        self._settling, self._goal = burn_in > 0, burn_in or self._course.first_sweeps
        contents = ({}, 0) if self._settling else (self._probes, self._course.series_rows)
        self._records = [Record.empty(*contents) for _ in self._course.rungs]

    def _end_stage(self) -> None:
        course = self._course
        if self._settling:
            self._burnt += self._goal
            more = min(2 * self._goal, course.most_burn_in - self._burnt)
            self._begin_stage(more if more and not self._is_steady(_SAMPLES_TO_SETTLE) else 0)
            return
        if self._goal < course.most_sweeps:
            mixed = len(course.ladder) == 1 or self._chains[0].notes()["round_trips"] >= LEAST_ROUND_TRIPS
            steady = mixed and self._is_steady(SAMPLES_TO_STOP)
            shortfall = max(map(self._shortfall, self._estimates())) if steady else math.inf
            if shortfall > 1:
                self._nearness = max(self._nearness, 1 / shortfall)
                self._goal = min(math.ceil(_GROWTH * self._goal), course.most_sweeps)
                return
        self._goal = 0

    def _estimates(self) -> Iterator[dict[str, Measured]]:
        for rung, record in zip(self._course.rungs.values(), self._records, strict=True):
            yield estimates(self._system, self._course.ladder[rung], [record], {}, 1)

    def _is_steady(self, samples: int) -> bool:
        return all(is_frozen(measured) or not doubt(measured, samples) for measured in self._estimates())

    def _shortfall(self, measured: dict[str, Measured]) -> float:
        """How many times as long the chain must be, if it is to do its share towards the targets."""
        ratios = [measured[name].error / target for name, target in self._sampling.targets.items()]
        return float(np.nanmax([0, *ratios])) ** 2 / self._sampling.chains

    def _step(self) -> None:
        course, done = self._course, self._done
        most = min(int(_STEP_SECONDS / course.sweep_seconds), _READINGS_PER_STEP // len(course.rungs))
        sweeps = min(max(most, 1), self._goal - done)
        if self._settling:
            readings, *_ = [chain.settle(sweeps) for chain in self._chains]
            self._record(readings)
            return
        if self._configurations.size:
            sweeps = min(sweeps, (self._goal - done - 1) % self._snapshot_every + 1)
        parts, stop = [], done + sweeps
        while done < stop:
            sweeps = min(stop - done, -done % course.probe_every + 1) if self._probes else stop - done
            readings, *_ = [chain.advance(sweeps) for chain in self._chains]
            parts.append(readings)
            done += sweeps
            if self._probes and (done - 1) % course.probe_every == 0:
                self._probe()
        self._record(np.concatenate(parts, axis=2))

    def _record(self, readings: Floats) -> None:
        for rung, record in zip(self._course.rungs.values(), self._records, strict=True):
            record.add(readings[rung] / self._system.size)

    def _probe(self) -> None:
        for rung, record in zip(self._course.rungs.values(), self._records, strict=True):
            spins = [chain.spins(rung) for chain in self._chains]
            for name, probe in self._probes.items():
                record.tallies[name].add(probe.take(spins[0], spins[-1])[:, None])

    @property
    def _snapshot_every(self) -> int:
        return int(self._goal // self._sampling.snapshots)

    def _take_configurations(self) -> Iterator[None]:
        """Fill the snapshot that is due, if one is, a little at a time. The last is of the last sweep."""
        if self._settling or not self._configurations.size:
            return
        later, early = divmod(self._goal - self._done, self._snapshot_every)
        if early or later >= self._sampling.snapshots:
            return
        for rung, kept in zip(self._course.rungs.values(), self._configurations, strict=True):
            filled = 0
            for up in self._runs_of_spins(rung):
                packed = np.packbits(up)
                kept[-1 - later, filled : filled + len(packed)] = packed
                filled += len(packed)
                yield

    def _runs_of_spins(self, rung: int) -> Iterator[Flags]:
        chain, sides = self._chains[0], self._system.sides
        if not isinstance(chain, PackedChain):
            yield chain.spins(rung) > 0
            return
        whole_bytes = 8 // math.gcd(8, math.prod(sides[1:]))
        rows = whole_bytes * math.ceil(_SITES_PER_STEP / (whole_bytes * math.prod(sides[1:])))
        for first in range(0, sides[0], rows):
            yield chain.grid(rung, [np.arange(first, min(first + rows, sides[0])), *map(np.arange, sides[1:])])

    def _image(self, rung: int) -> dict[str, Any]:
        """The last two axes of the first plane. A longer side shows evenly spaced sites."""
        sides = self._system.sides
        step = math.ceil(max(sides[-2:]) / _IMAGE_SIDE)
        coordinates = [np.arange(1)] * (len(sides) - 2) + [np.arange(0, side, step) for side in sides[-2:]]
        up = self._chains[0].grid(rung, coordinates).reshape(-1, len(coordinates[-1]))
        return {"bits": np.packbits(up, axis=1), "width": up.shape[1]}
