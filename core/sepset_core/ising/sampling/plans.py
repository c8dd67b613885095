"""From what is asked of the sampler to the courses that its chains will follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sepset_core.errors import InvalidRequest, TooLarge
from sepset_core.ising.sampling import choosing
from sepset_core.ising.sampling.probes import ARRAY_BATCHES, probes
from sepset_core.ising.system import SpinSystem

DEFAULT_SWEEPS = 10_000
SAMPLES_TO_STOP = 200
LEAST_ROUND_TRIPS = 10
_SHORTEST_BURN_IN, _WOLFF_BURN_IN, _FIRST_TRY, _LEAST_PROBES = 100, 50, 200, 100
_LONGEST_SERIES = 1_000_000
_SERIES_ROWS_IN_ALL = 10_000_000
_SECONDS_FOR_A_TARGET = 3600
_PROBING_SECONDS = 1.0
_SECONDS_PER_PROBE = 3e-5
_SECONDS_PER_ESTIMATE = 1.5e-3


@dataclass(frozen=True)
class Sampling:
    """None leaves a choice to the plan. With `targets`, `sweeps` is the most that a chain may take."""

    temperatures: Sequence[float]
    seed: int
    algorithm: str = "auto"
    sweeps: int | None = None
    burn_in: int | None = None
    start: str | None = None
    chains: int = 1
    targets: Mapping[str, float] = field(default_factory=dict)
    measure: frozenset[str] = frozenset()
    downloads: frozenset[str] = frozenset()
    snapshots: int = 1


@dataclass(frozen=True)
class Course:
    """What each chain does for one point of the result or, in tempering, for several. Costs are for one chain."""

    algorithm: str
    ordered: bool
    ladder: Sequence[float]
    rungs: Mapping[int, int]  # of each point
    first_burn_in: int
    most_burn_in: int
    first_sweeps: int
    most_sweeps: int
    probe_every: int
    series_rows: int
    sweep_seconds: float  # with its share of the probes
    seconds: float
    memory_bytes: int


def plan(system: SpinSystem, sampling: Sampling, memory_bytes: int, seconds: float) -> list[Course]:
    """Return courses that cover every temperature, within the limits if `auto` can find such."""
    _check(system, sampling)
    ordered = sampling.start == "ordered" if sampling.start else bool(system.axis_couplings) or not system.is_frustrated
    points, sweeps = range(len(sampling.temperatures)), None if sampling.targets else sampling.sweeps or DEFAULT_SWEEPS
    share = seconds / (len(points) * sampling.chains)

    def course(algorithm: str, own: Sequence[int]) -> Course | None:
        temperatures = [sampling.temperatures[point] for point in own]
        ladder = choosing.ladder(system, temperatures) if algorithm == "tempering" else temperatures
        return _course(system, sampling, algorithm, ordered, ladder, own, share * len(own)) if ladder else None

    def if_it_fits(option: Course | None) -> Course | None:
        if not option or system.size > choosing.most_spins(system, option.algorithm):
            return None
        return option if option.memory_bytes <= memory_bytes and option.seconds <= share * len(option.rungs) else None

    if sampling.algorithm == "tempering":
        return [course("tempering", points) or _refuse_tempering(system, sampling)]
    if sampling.algorithm != "auto":
        return [each for point in points if (each := course(sampling.algorithm, [point]))]
    choices = [choosing.preferred(system, temperature, ordered, sweeps) for temperature in sampling.temperatures]
    cold = [point for point in points if choices[point] == "tempering"]
    tempering = if_it_fits(course("tempering", cold)) if cold else None
    courses = [tempering]
    for point in points:
        if choices[point] != "tempering":
            courses.append(if_it_fits(course(choices[point], [point])) or course("metropolis", [point]))
        elif not tempering:
            courses.append(course("metropolis", [point]))
    return [each for each in courses if each]


def _check(system: SpinSystem, sampling: Sampling) -> None:
    if not system.free_count:
        raise InvalidRequest("`evidence` clamps every spin, which leaves nothing to sample; `ising-exact` takes that.")
    of_lattices = ("correlation" in sampling.measure, "image" in sampling.downloads)
    for name, wanted in zip(("correlation", "image"), of_lattices, strict=True):
        if wanted and not system.sides:
            raise InvalidRequest(f"`{name}` needs a lattice of more than one site; on a graph, try `spin_means`.")
    if "staggered_magnetization" in sampling.targets and not system.distribution.lattice:
        raise InvalidRequest("`target_error` names staggered_magnetization, which only a lattice has.")
    if sampling.snapshots > 1 and (sampling.targets or sampling.snapshots > (sampling.sweeps or DEFAULT_SWEEPS)):
        raise InvalidRequest(
            f"`snapshots` is {sampling.snapshots:,}; it needs at least that many `sweeps`, and no `target_error`."
        )
    if system.size > (most := choosing.most_spins(system, sampling.algorithm.replace("auto", "metropolis"))):
        raise TooLarge(
            f"The model has {system.size:,} spins; the limit for this request is {most:,}. Larger lattices need "
            "`metropolis` or `heat-bath`, one field, no evidence, and couplings of one size along each axis.",
            limit=most,
        )


def _refuse_tempering(system: SpinSystem, sampling: Sampling) -> Course:
    raise InvalidRequest(
        f"Tempering {system.free_count:,} spins from T = {min(sampling.temperatures):g} would need more than "
        f"{choosing.MOST_EXTRA_RUNGS} further temperatures. Raise the lowest one, or use `auto`."
    )


def _course(
    system: SpinSystem,
    sampling: Sampling,
    algorithm: str,
    ordered: bool,
    ladder: Sequence[float],
    points: Sequence[int],
    seconds_allowed: float,
) -> Course:
    replicas, taken = len(ladder) * (1 + ("overlap" in sampling.measure)), probes(system, sampling.measure).values()
    bare_seconds = replicas * choosing.sweep_seconds(system, algorithm)
    probe_seconds = len(points) * sum(_SECONDS_PER_PROBE + 3e-9 * system.size + probe.seconds for probe in taken)
    expected = first = most = sampling.sweeps or DEFAULT_SWEEPS
    if sampling.targets:
        affordable = min(_SECONDS_FOR_A_TARGET, seconds_allowed / 5) / bare_seconds
        most = sampling.sweeps or max(int(affordable), _FIRST_TRY)
        first, time = min(most, _FIRST_TRY), choosing.autocorrelation_time(system, ladder[0], algorithm, ordered)
        samples = 2 * time / (system.size * sampling.chains * min(sampling.targets.values()) ** 2)
        expected = int(min(most, 2 * time * max(samples, SAMPLES_TO_STOP)))
    # Probes may cost as much as the sweeps between them, or a moment in all.
    probe_every = math.ceil(probe_seconds * min(1 / bare_seconds, expected / _PROBING_SECONDS))
    probe_every = max(1, min(probe_every, expected // _LEAST_PROBES))
    sweep_seconds = bare_seconds + probe_seconds / probe_every
    if sampling.targets and not sampling.sweeps:
        most = max(first, int(most * bare_seconds / sweep_seconds))

    if sampling.burn_in is None:
        first_burn_in = max(_SHORTEST_BURN_IN, first // 10)
        most_burn_in = max(first_burn_in, most)
    else:
        first_burn_in = most_burn_in = max(sampling.burn_in, _WOLFF_BURN_IN if algorithm == "wolff" else 0)

    setup_seconds, setup_bytes = choosing.setup_cost(system, algorithm, replicas)
    rows = min(most, _LONGEST_SERIES, _SERIES_ROWS_IN_ALL // (len(sampling.temperatures) * sampling.chains))
    rows *= "series" in sampling.downloads
    point_seconds, point_bytes = _record_cost(system, sampling, rows, sum(probe.width for probe in taken))
    return Course(
        algorithm,
        ordered,
        ladder,
        {point: ladder.index(sampling.temperatures[point]) for point in points},
        first_burn_in,
        most_burn_in,
        first,
        most,
        probe_every,
        rows,
        sweep_seconds,
        setup_seconds
        + first_burn_in * bare_seconds
        + min(expected, most) * sweep_seconds
        + len(points) * point_seconds,
        int(setup_bytes + len(points) * point_bytes),
    )


def _record_cost(system: SpinSystem, sampling: Sampling, series_rows: int, probed: int) -> tuple[float, float]:
    """Return the seconds and bytes for one point's estimates, its `probed` quantities and its downloads."""
    seconds, memory = _SECONDS_PER_ESTIMATE + 1e-5 * probed, 48.0 * series_rows
    if probed:
        memory += 30 * system.size + 24 * ARRAY_BATCHES * probed
    if "configurations" in sampling.downloads:
        seconds += 1e-8 * system.size * sampling.snapshots
        memory += system.size * sampling.snapshots / 8 + 100 * math.prod(system.sides[1:])
    return seconds, memory
