"""Ising jobs through HTTP, from request to result and measuring every sweep, beside the peers' bare loops."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any
from unittest import mock

import numpy as np
import psutil
from numba.core.codegen import get_host_cpu_features

from benchmarks.service import service
from benchmarks.timing import Row
from sepset_core.models import build_model
from tests.oracles.ising import CRITICAL, lattice, tiled
from tests.serving import Api

Json = dict[str, Any]
Reading = tuple[float, float]
"""Seconds for each update, and the energy per spin."""

CUBIC_CRITICAL = 4.5115
PLANAR_CRITICAL = {"triangular": 4 / math.log(3), "honeycomb": 2 / math.log(2 + math.sqrt(3))}
AVX2 = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
SEARCH_SECONDS = 3


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def sample(api: Api, model: Json, temperature: float, updates: float, **request: Any) -> Reading:
    """The faster of two jobs. For Wolff's algorithm, an update is a spin that is flipped."""
    name, size = api.push(model), len(build_model(model).variables)
    burn_in = min(100, int(updates / size / 4))
    sweeps = int(updates / size) - burn_in
    request = {"algorithm": "metropolis", "temperatures": [temperature], "sweeps": sweeps, "burn_in": burn_in} | request
    runs = [timed(lambda: api.result(api.submit("ising-sample", model=name, seed=1, **request))) for _ in range(2)]
    seconds, result = min(runs, key=lambda run: run[0])
    (point,) = result["points"]
    updated = 1.0
    if "clusters_per_sweep" in point:
        # The mean cluster holds N⟨m²⟩ spins, and 15 of 16 clusters flip.
        square = point["susceptibility"]["mean"] * temperature / size + point["abs_magnetization"]["mean"] ** 2
        updated = point["clusters_per_sweep"] * square * 15 / 16
    return seconds / (size * (point["sweeps"] + point["burn_in"]) * updated), point["energy"]["mean"]


@cache
def mcising(side: int, temperature: float, algorithm: str = "metropolis", shape: str = "square") -> Reading:
    """The fastest of three runs, from an ordered start."""
    from mcising._core import IsingSimulation

    peer = IsingSimulation(side, 1, 0, 0, 0, 1, algorithm, shape)
    peer.set_spins(np.ones_like(peer.get_spins()))
    sweeps = max(4, 15_000_000 // peer.num_sites) * (2 if algorithm == "wolff" else 1)
    peer.sweep(2 * sweeps, temperature=temperature)
    runs = [timed(partial(peer.sweep, sweeps, temperature=temperature)) for _ in range(3)]
    return min(seconds / attempted for seconds, (_, attempted, _) in runs), peer.energy()


def openjij(document: Json, temperature: float) -> Reading:
    from openjij import cxxjij

    model = build_model(document)
    size, (first, second), couplings = (
        len(model.variables),
        model.distribution.bonds.pairs.T,
        model.distribution.bonds.couplings,
    )
    graph = cxxjij.graph.Sparse(size, 2 + int(np.bincount(model.distribution.bonds.pairs.ravel()).max()))
    for one, other, coupling in zip(first.tolist(), second.tolist(), couplings.tolist(), strict=True):
        graph[one, other] = -coupling
    peer, sweeps = cxxjij.system.make_classical_ising(graph.gen_spin(1), graph), 10_000_000 // size
    run = partial(cxxjij.algorithm.Algorithm_SingleSpinFlip_run, peer)
    seconds = min(timed(partial(run, seed, [(1 / temperature, sweeps)]))[0] for seed in range(3))
    spins = np.array(cxxjij.result.get_solution(peer))
    return seconds / (size * sweeps), -(couplings * spins[first] * spins[second]).sum() / size


def random_graph(size: int, degree: int, gaussian: bool = True) -> Json:
    random = np.random.default_rng(size)
    pairs = random.integers(size, size=(size * degree // 2, 2)).tolist()
    couplings = [[str(a), str(b), random.normal() if gaussian else -1] for a, b in pairs if a != b]
    return {"kind": "ising", "variables": list(map(str, range(size))), "couplings": couplings}


def row(job: str, ours: Reading, peer: str, theirs: Reading, within: float = 0.1) -> Row:
    """The peer's energy is that of one configuration, after a shorter run."""
    assert abs(ours[1] - theirs[1]) < within, (job, ours, theirs)
    return Row(job, ours[0], peer, theirs[0])


def processors() -> Iterator[Row]:
    """Metropolis with the processor's own instructions and, if those are AVX-512, again with only AVX2."""
    races = [
        ("2048²", lattice(2048, 2048), "square", CRITICAL),
        ("3000²", lattice(3000, 3000), "square", CRITICAL),
        ("200³", lattice(200, 200, 200), "cubic", CUBIC_CRITICAL),
        *((f"{name} 512²", tiled(name, 512, 512), name, critical) for name, critical in PLANAR_CRITICAL.items()),
    ]
    energies = {}
    for path, variables in (
        {"AVX-512": {}, "AVX2": AVX2} if "+avx512f" in get_host_cpu_features() else {"native": {}}
    ).items():
        with mock.patch.dict(os.environ, variables), service() as api:
            for job, model, shape, temperature in races:
                ours = sample(api, model, temperature, 2.5e10)
                assert energies.setdefault(job, ours[1]) == ours[1], f"A seed's chain differs on {job}."
                # After its few sweeps, the peer is still on its way from order to equilibrium.
                theirs = mcising(model["lattice"]["shape"][0], temperature, shape=shape)
                yield row(f"Metropolis {job}, {path}, an update", ours, "mcising", theirs, 0.15)


def planar_clusters() -> Iterator[Row]:
    with service() as api:
        for name, critical in PLANAR_CRITICAL.items():
            ours = sample(api, tiled(name, 512, 512), critical, 1.5e8, algorithm="swendsen-wang")
            yield row(
                f"Swendsen-Wang {name} 512², a site", ours, "mcising", mcising(512, critical, "swendsen_wang", name)
            )


def lattices() -> Iterator[Row]:
    with service() as api:
        plain = sample(api, lattice(2048, 2048), CRITICAL, 3e10)
        for job, model, algorithm in (
            ("heat-bath 2048²", lattice(2048, 2048), "heat-bath"),
            ("Metropolis 2048² in a field", lattice(2048, 2048, field=0.1), "metropolis"),
            ("Metropolis 2048² with open edges", lattice(2048, 2048, boundary="open"), "metropolis"),
            ("Metropolis 2047 × 2049", lattice(2047, 2049), "metropolis"),
            ("heat-bath 2047 × 2049, open, in a field", lattice(2047, 2049, boundary="open", field=0.1), "heat-bath"),
        ):
            ours = sample(api, model, CRITICAL, 1e10, algorithm=algorithm)
            yield Row(f"{job}, an update", ours[0], "Sepset's Metropolis 2048²", plain[0])


def glasses() -> Iterator[Row]:
    with service() as api:
        model = lattice(256, 256, coupling={"random": "bimodal", "seed": 1})
        yield row("±J glass 256², an update", sample(api, model, 1.5, 1e10), "openjij", openjij(model, 1.5))
        for size, degree, temperature in ((10_000, 3, 1), (10_000, 6, 1), (10_000, 6, 5), (10_000, 20, 4)):
            model = random_graph(size, degree)
            job = f"graph of {size:,} spins and degree {degree} at T = {temperature}, an update"
            yield row(job, sample(api, model, temperature, 4e8), "openjij", openjij(model, temperature))


def clusters() -> Iterator[Row]:
    with service() as api:
        for algorithm, job in (("swendsen-wang", "Swendsen-Wang {}², a site"), ("wolff", "Wolff {}², a flipped spin")):
            for side in (256, 1024):
                ours = sample(api, lattice(side, side), CRITICAL, 1e8 * (1 + side // 1024), algorithm=algorithm)
                yield row(job.format(side), ours, "mcising", mcising(side, CRITICAL, algorithm.replace("-", "_")))


def cores() -> Iterator[Row]:
    readings = []
    for threads in (1, 2):
        with service(threads=threads) as api:
            readings.append(sample(api, lattice(8192, 8192), CRITICAL, 8e10))
    assert readings[0][1] == readings[1][1]
    yield Row("Metropolis 8192² on two threads, an update", readings[1][0], "one thread", readings[0][0])


def memory() -> Iterator[Row]:
    peak, over = 0, threading.Event()

    def watch() -> None:
        nonlocal peak
        processes = psutil.Process().children(recursive=True)
        while not over.wait(0.05):
            peak = max(peak, *(process.memory_info().rss for process in processes))

    with service() as api:
        watcher = threading.Thread(target=watch)
        watcher.start()
        request = {"temperatures": [2], "sweeps": 25, "burn_in": 0, "algorithm": "metropolis", "downloads": ["image"]}
        seconds, _ = timed(lambda: api.ask("ising-sample", model=lattice(65536, 65536), **request))
        over.set()
        watcher.join()
    yield Row("Metropolis 65,536², an update", seconds / (25 * 2**32))
    yield Row("Metropolis 65,536², the worker's peak memory", peak / 2**20, unit="MiB")


def annealed_by_dwave(document: Json, seconds: float) -> float:
    """The lowest energy, from the better of one long anneal and ten short ones, each given all the time."""
    from dwave.samplers import SimulatedAnnealingSampler

    bonds = build_model(document).distribution.bonds
    couplings = dict(zip(map(tuple, bonds.pairs.tolist()), (-bonds.couplings).tolist(), strict=True))
    anneal = partial(SimulatedAnnealingSampler().sample_ising, {}, couplings, seed=1)
    short, long = (timed(partial(anneal, num_sweeps=sweeps))[0] for sweeps in (100, 2100))
    sweeps = int(2000 * seconds / (long - short))
    return min(anneal(num_reads=reads, num_sweeps=sweeps // reads).first.energy for reads in (1, 10))


def ground_states() -> Iterator[Row]:
    models = {
        "max-cut on 2,000 spins of degree 20": random_graph(2000, 20, gaussian=False),
        "±J torus of 20,000 spins": lattice(100, 200, coupling={"random": "bimodal", "seed": 1}),
    }
    with service() as api:
        for job, model in models.items():
            ours = api.ask("ising-ground-state", model=model, seconds=SEARCH_SECONDS, seed=1)["energy"]
            peer = f"dwave-samplers: {-annealed_by_dwave(model, SEARCH_SECONDS):,.0f}"
            yield Row(f"{job}, −E after {SEARCH_SECONDS} s", -ours, peer, unit="")


RACES = [processors, lattices, glasses, clusters, planar_clusters, cores, memory, ground_states]
