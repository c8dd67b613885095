"""From what is asked of the sampler to the courses that its chains will follow."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sepset_core.errors import InvalidRequest, TooLarge
from sepset_core.ising import choosing
from sepset_core.ising.probes import ARRAY_BATCHES, probes
from sepset_core.ising.system import SpinSystem

DEFAULT_SWEEPS = 10_000
SHORTEST_BURN_IN = 100
LONGEST_SERIES = 1_000_000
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
    if "staggered_magnetization" in sampling.targets and not system.model.lattice:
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
    size, replicas = system.size, len(ladder) * (1 + ("overlap" in sampling.measure))
    sweep_seconds = replicas * choosing.sweep_seconds(system, algorithm)
    if sampling.targets:
        affordable = min(_SECONDS_FOR_A_TARGET, seconds_allowed / 5) / sweep_seconds
        most = sampling.sweeps or max(int(affordable), 2 * SHORTEST_BURN_IN)
        first = min(most, 2 * SHORTEST_BURN_IN)
        time = choosing.autocorrelation_time(system, ladder[0], algorithm, ordered)
        samples = 2 * time / (size * sampling.chains * min(sampling.targets.values()) ** 2)
        expected = min(most, max(first, 200 * time, 2 * time * samples))
    else:
        expected = first = most = sampling.sweeps or DEFAULT_SWEEPS
    if sampling.burn_in is None:
        first_burn_in = max(SHORTEST_BURN_IN, first // 10)
        most_burn_in = max(first_burn_in, most)
    else:
        first_burn_in = most_burn_in = max(sampling.burn_in, SHORTEST_BURN_IN // 2 * (algorithm == "wolff"))

    taken = probes(system, sampling.measure).values()
    probe_seconds = len(points) * sum(_SECONDS_PER_PROBE + 3e-9 * size + probe.seconds for probe in taken)
    probe_every = math.ceil(min(probe_seconds / sweep_seconds, probe_seconds * expected / _PROBING_SECONDS))
    probe_every = max(1, min(probe_every, first // 100))
    rows = min(most, LONGEST_SERIES, _SERIES_ROWS_IN_ALL // (len(sampling.temperatures) * sampling.chains) + 1)
    rows *= "series" in sampling.downloads
    kept_spins = size * sampling.snapshots * ("configurations" in sampling.downloads) * len(points)

    seconds, memory = choosing.setup_cost(system, algorithm, replicas)
    seconds += first_burn_in * sweep_seconds
    sweep_seconds += probe_seconds / probe_every
    probed = sum(probe.width for probe in taken)
    seconds += expected * sweep_seconds + (_SECONDS_PER_ESTIMATE + 1e-5 * probed) * len(points) + 1e-8 * kept_spins
    memory += (
        30 * size * bool(taken)
        + kept_spins / 8
        + 100 * math.prod(system.sides[1:]) * bool(kept_spins)
        + 48 * rows * len(points)
    )
    memory += 8 * ARRAY_BATCHES * (2 + len(points)) * probed
    rungs = {point: ladder.index(sampling.temperatures[point]) for point in points}
    lengths = first_burn_in, most_burn_in, first, most, probe_every, rows
    return Course(algorithm, ordered, ladder, rungs, *lengths, sweep_seconds, seconds, int(memory))
