"""Estimates beside the CPU time that the work then takes, on ordinary shapes and on adversarial ones."""

import random
import time
from collections.abc import Iterator
from itertools import combinations, pairwise
from typing import Any

from benchmarks.timing import Row
from sepset.analyses import catalog
from sepset.analyses.running import LocalRun, prepare
from sepset.analyses.warming import warm_up
from sepset.encoding import to_json
from tests.asking import LIMITS

MOST_OFF = 5
NOTICEABLE_SECONDS = 0.02
"""An estimate and a time that are both below this are not flagged."""

Request = tuple[str, str, dict[str, Any]]


def graph(kind: str, size: int, edges: Any, latent: int = 0) -> dict[str, Any]:
    variables = [{"name": f"v{at}", "states": ["0", "1"], "latent": at < latent} for at in range(size)]
    return {"kind": f"{kind}_network", "variables": variables, "edges": [[f"v{a}", f"v{b}"] for a, b in edges]}


def dense(kind: str, size: int, density: float, latent: int = 0) -> dict[str, Any]:
    chance = random.Random(size)
    return graph(kind, size, [pair for pair in combinations(range(size), 2) if chance.random() < density], latent)


def shapes() -> dict[str, dict[str, Any]]:
    return {
        "a chain of 3,000": graph("bayesian", 3000, pairwise(range(3000))),
        "600 parents of one": graph("bayesian", 601, [(parent, 600) for parent in range(600)]),
        "3,000 children of one": graph("bayesian", 3001, [(0, child) for child in range(1, 3001)]),
        "a dense DAG of 300": dense("bayesian", 300, 0.5),
        "a sparse DAG of 300, 30 latent": dense("bayesian", 300, 0.01, latent=30),
        "a dense Markov network of 60": dense("markov", 60, 0.7),
        "a dense Markov network of 120": dense("markov", 120, 0.5),
        "a cycle of 3,000": graph("markov", 3000, [*pairwise(range(3000)), (0, 2999)]),
    }


def requests() -> Iterator[Request]:
    for shape, model in shapes().items():
        size, chance = len(model["variables"]), random.Random(1)
        observed = [each["name"] for each in model["variables"] if not each["latent"]]
        statements = ["{} _||_ {} | {}".format(*chance.sample(observed, 3)) for _ in range(1000)]
        yield "independence", shape, {"model": model, "statements": statements}
        yield "factorization", shape, {"model": model}
        other = "markov_network" if model["kind"] == "bayesian_network" else "bayesian_network"
        for kind in (other, "factor_graph"):
            yield "conversion", f"{shape}, to {kind}", {"model": model, "to": kind}
        for mode in ("local", "pairwise") if size < 1000 else ("local",):
            yield "enumeration", f"{shape}, {mode}", {"model": model, "mode": mode}
        if size < 1000:
            yield "enumeration", f"{shape}, one given", {"model": model, "max_given": 1}
    for kind, size, density in (("bayesian", 20, 0.2), ("bayesian", 18, 0.8), ("markov", 20, 0.3)):
        for mode in ("all", "minimal"):
            shape = f"{size} variables, {kind}, {density:.0%} joined, {mode}"
            yield "enumeration", shape, {"model": dense(kind, size, density), "mode": mode}
    zigzag = graph("bayesian", 601, [(top, low) for low in range(1, 600, 2) for top in (low - 1, low + 1)])
    for valley in zigzag["variables"][1::2]:
        valley["selected"] = True
    yield "enumeration", "a zigzag through 300 selected, one given", {"model": zigzag, "max_given": 1}
    lattice = {"kind": "ising", "lattice": {"shape": [16, 16], "boundary": "open"}}
    yield "marginals", "a 16 × 16 lattice", {"model": lattice}
    yield "most-probable", "a 16 × 16 lattice", {"model": lattice}
    yield "sample", "a 16 × 16 lattice", {"model": lattice, "count": 2000, "seed": 1}
    yield "ising-sample", "a 16 × 16 lattice", {"model": lattice, "sweeps": 50_000, "seed": 1}


def structure_and_inference() -> Iterator[Row]:
    warm_up()
    flagged = 0
    for analysis, shape, request in requests():
        prepared = prepare(catalog()[analysis], request, LIMITS, resolve=lambda *_: (None, {}))
        start = time.process_time()
        estimate = prepared.analysis.estimate().seconds
        to_json(prepared.run(LocalRun()))
        taken = time.process_time() - start
        is_off = max(taken, estimate) > max(MOST_OFF * min(taken, estimate), NOTICEABLE_SECONDS)
        flagged += is_off
        yield Row(f"{analysis}: {shape}", taken, "its estimate, **off**" if is_off else "its estimate", estimate)
    yield Row(f"estimates that are off by more than {MOST_OFF}×", flagged, unit="requests")


RACES = [structure_and_inference]
