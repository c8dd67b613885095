"""Markov networks in the families of the UAI 2014 competition, whose own files cannot be shipped."""

import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sepset_core.formats import read_model
from sepset_core.models import Model, build_model

Instance = tuple[str, Model, dict[str, str]]


def instances() -> Iterator[Instance]:
    """Yield generated networks, or those in the folder named by UAI_FOLDER, with their .evid files' evidence."""
    if folder := os.environ.get("UAI_FOLDER"):
        for path in sorted([*Path(folder).glob("*.uai"), *Path(folder).glob("*.uai.gz")]):
            stem = path.name.removesuffix(".gz")
            observed = path.with_name(f"{stem}.evid").read_text().split()[1:]
            evidence = dict(zip(observed[::2], observed[1::2], strict=True))
            yield stem.removesuffix(".uai"), read_model(path.read_bytes(), path.name), evidence
        return
    families: dict[str, Callable[[], Model]] = {
        "10×10 grid": lambda: grid(10),
        "constraints on 70 variables": lambda: nearest_neighbors(70, 5, (2, 4)),
        "segmentation of 230 regions": lambda: nearest_neighbors(230, 5, (2,)),
        "two full layers of 18": lambda: _pairwise([2] * 36, list(itertools.product(range(18), range(18, 36)))),
        "20×20 grid": lambda: grid(20),
    }
    for name, build in families.items():
        yield name, build(), {}


def grid(side: int) -> Model:
    sites = np.arange(side * side).reshape(side, side)
    pairs = [pair for lines in (sites, sites.T) for line in lines.tolist() for pair in itertools.pairwise(line)]
    return _pairwise([2] * sites.size, pairs)


def nearest_neighbors(count: int, neighbors: int, sizes: Sequence[int]) -> Model:
    random = np.random.default_rng(count)
    points = random.random((count, 2))
    nearest = np.argsort(((points[:, None] - points) ** 2).sum(axis=2))[:, 1 : 1 + 2 * neighbors]
    pairs = {(min(one, other), max(one, other)) for one, row in enumerate(nearest.tolist()) for other in row[::2]}
    return _pairwise(random.choice(sizes, count).tolist(), sorted(pairs))


def _pairwise(sizes: Sequence[int], pairs: Sequence[tuple[int, int]]) -> Model:
    random = np.random.default_rng(0)
    variables = [{"name": str(name), "states": list(map(str, range(size)))} for name, size in enumerate(sizes)]
    factors = [
        {"variables": list(map(str, scope)), "values": np.exp(random.uniform(-1, 1, [sizes[each] for each in scope]))}
        for scope in [*zip(range(len(sizes))), *pairs]
    ]
    return build_model({"kind": "markov_network", "variables": variables, "factors": factors})
