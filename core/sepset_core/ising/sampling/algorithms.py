"""Which algorithm suits a system at a temperature, and what its sweeps cost. No clock is read."""

import math
from collections.abc import Sequence

from sepset_core.ising.samplers.multispin import case_count, link_count
from sepset_core.ising.sampling.critical import critical_range
from sepset_core.ising.system import SpinSystem
from sepset_core.kernels.simd import LANES
from sepset_core.limits import MAX_LATTICE_SITES, MAX_VARIABLES

SINGLE_FLIPS = ("metropolis", "heat-bath")
CLUSTERS = ("wolff", "swendsen-wang")
ALGORITHMS = (*SINGLE_FLIPS, *CLUSTERS, "tempering")
MOST_EXTRA_RUNGS = 100
_MOST_CLUSTERED_SITES = 2**30
_LEAST_MULTISPIN_CELLS = 40
_GLASSY = 0.75
"""Of the melting temperature: below it, tempering repays its extra replicas."""
_CHEAP_SECONDS = 20

_SECONDS_PER_SWEEP, _NANOSECOND = 2e-7, 1e-9
_NANOSECONDS_PER_STACK, _NANOSECONDS_PER_LINK, _NANOSECONDS_PER_CASE = 12, 2, 3.5
_NANOSECONDS_PER_SPIN, _NANOSECONDS_PER_NEIGHBOR = 2, 0.25
_NANOSECONDS_PER_LISTED_CLUSTER_SPIN, _NANOSECONDS_PER_CLUSTER_NEIGHBOR = 8, 1.7
_SETUP_SECONDS, _SETUP_SECONDS_PER_SPIN, _SETUP_SECONDS_PER_TERM = 1e-3, 1e-8, 4e-7
_SETUP_SECONDS_PER_PACKED_SPIN, _SETUP_SECONDS_PER_SIGN = 4e-10, 8e-8
_SETUP_SECONDS_PER_PACKED_LINK, _BYTES_PER_PACKED_LINK = 2e-5, 5_000


def is_multispin(system: SpinSystem, algorithm: str) -> bool:
    return algorithm in SINGLE_FLIPS and _multispin_cases(system) is not None


def _multispin_cases(system: SpinSystem) -> float | None:
    if not system.lattice or system.lattice.cells < _LEAST_MULTISPIN_CELLS or not system.multispin_couplings:
        return None
    return case_count(system.lattice, tuple(system.multispin_couplings))


def most_spins(system: SpinSystem, algorithm: str) -> int:
    """Return the size up to which `algorithm` takes a system like this one."""
    if is_multispin(system, algorithm):
        return MAX_LATTICE_SITES
    return _MOST_CLUSTERED_SITES if system.is_uniform and algorithm in CLUSTERS else MAX_VARIABLES


def sweep_seconds(system: SpinSystem, algorithm: str) -> float:
    """Return the time of a sweep of one replica on one thread."""
    if algorithm in SINGLE_FLIPS and system.lattice and (cases := _multispin_cases(system)):
        lattice = system.lattice
        if not system.is_symmetric:
            cases *= 2
        if algorithm == "metropolis":  # Flips that cost nothing need no case of their own.
            cases /= 2
        at_edges = [min(0.7, 1.4 * LANES ** (1 / len(lattice.shape)) / side) for side in lattice.shape]
        if not lattice.periodic:
            cases *= math.prod(1 + share for share in at_edges)
        links = system.degree * (1 + sum(at_edges))
        per_stack = _NANOSECONDS_PER_STACK + _NANOSECONDS_PER_LINK * links + _NANOSECONDS_PER_CASE * cases
        least_stacks = lattice.cell.sites * math.prod(reach + 1 for reach in lattice.reach)
        return _SECONDS_PER_SWEEP + _NANOSECOND * per_stack * max(system.size / LANES, least_stacks)
    per_spin = _NANOSECONDS_PER_SPIN + _NANOSECONDS_PER_NEIGHBOR * system.degree
    if algorithm in CLUSTERS:
        visit = _NANOSECONDS_PER_SPIN if system.is_uniform else _NANOSECONDS_PER_LISTED_CLUSTER_SPIN
        per_spin = visit + _NANOSECONDS_PER_CLUSTER_NEIGHBOR * system.degree
    return _SECONDS_PER_SWEEP + _NANOSECOND * per_spin * system.free_count


def setup_cost(system: SpinSystem, algorithm: str, replicas: int) -> tuple[float, float]:
    """Return the seconds to prepare the chains, and the bytes that they hold."""
    size, links = system.size, link_count(system.lattice) if system.lattice else 0
    if is_multispin(system, algorithm):
        signs = 0 if system.bond_couplings else size
        seconds = _SETUP_SECONDS + _SETUP_SECONDS_PER_PACKED_SPIN * size * replicas + _SETUP_SECONDS_PER_SIGN * signs
        memory = 0.15 * size * replicas + 30 * signs
        return seconds + _SETUP_SECONDS_PER_PACKED_LINK * links, memory + _BYTES_PER_PACKED_LINK * links
    seconds = _SETUP_SECONDS + _SETUP_SECONDS_PER_SPIN * size * replicas
    memory = size * (4 + (6 if algorithm in CLUSTERS else 10) * replicas)
    if system.is_uniform and algorithm in CLUSTERS:
        rows = size / system.sides[-1]
        return seconds + _SETUP_SECONDS_PER_TERM * links, memory + 48 * rows + 60 * links
    return seconds + _SETUP_SECONDS_PER_TERM * system.term_count, memory + 100 * system.term_count


def preferred(system: SpinSystem, temperature: float, ordered: bool, sweeps: int | None) -> str:
    """Return the algorithm that is expected to reach the smallest error in a given time."""
    if system.is_frustrated:
        return "tempering" if temperature < _GLASSY * system.melting_temperature else "metropolis"
    if not system.bond_couplings:
        return "swendsen-wang" if temperature < system.melting_temperature else "metropolis"
    cluster = "wolff" if system.is_symmetric and ordered and len(system.sides) > 1 else "swendsen-wang"
    slow, fast = (autocorrelation_time(system, temperature, name, ordered) for name in ("metropolis", cluster))
    faster = fast * sweep_seconds(system, cluster) < slow * sweep_seconds(system, "metropolis")
    # Cheap sweeps are no use to someone who asked for too few of them to converge.
    needed = sweeps and 200 * slow > sweeps > 200 * fast and sweeps * sweep_seconds(system, cluster) < _CHEAP_SECONDS
    return cluster if faster or needed else "metropolis"


def autocorrelation_time(system: SpinSystem, temperature: float, algorithm: str, ordered: bool) -> float:
    """Guess the autocorrelation time, in sweeps, from the correlation length."""
    if not system.bond_couplings or system.is_frustrated:
        return 1 + min(system.melting_temperature / temperature, 3) ** 6
    length = _correlation_length(system, temperature, ordered)
    if algorithm in CLUSTERS:
        return 1 + 0.3 * math.log(length)
    return 1 + (0.09 if len(system.sides) == 3 else 0.03) * math.pow(length, 2.1)


def ladder(system: SpinSystem, temperatures: Sequence[float]) -> list[float] | None:
    """Return the temperatures in order, with rungs added between them and up to melting; None if too many are needed.

    Rungs are about one standard deviation of the energy apart, which is guessed from a specific heat of ½ a spin.
    """
    wanted = sorted({*temperatures, max(*temperatures, system.melting_temperature)})
    relative_step = 1.2 / math.sqrt(0.5 * max(system.free_count, 8))
    rungs = wanted[:1]
    for target in wanted[1:]:
        while True:
            beta = 1 / rungs[-1]
            beta -= max(relative_step * beta, 1.2 / (system.coupling_norm or 1e-300))
            if beta <= 1 / target:
                break
            rungs.append(1 / beta)
            if len(rungs) > len(wanted) + MOST_EXTRA_RUNGS:
                return None
        rungs.append(target)
    return rungs


def _correlation_length(system: SpinSystem, temperature: float, ordered: bool) -> float:
    assert system.lattice
    low, high = critical_range(system.lattice, system.bond_couplings)
    critical, longest = min(max(temperature, low), high), max(system.sides)
    if temperature < critical and not ordered:
        return longest
    if not critical:
        return min(longest, math.exp(min(2 * max(map(abs, system.bond_couplings)) / temperature, 50)))
    amplitude, thermal, magnetic = (2, 1, 8 / 15) if len(system.sides) == 2 else (1.3, 0.63, 0.4)
    distance = abs(temperature / critical - 1) * (2 if temperature < critical else 1)
    field = abs(system.distribution.uniform_field or 0) / temperature
    inverse = max(distance**thermal / amplitude, field**magnetic / 1.3, 1 / longest)
    return max(1.0, float(1 / inverse))
