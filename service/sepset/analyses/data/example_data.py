"""The dataset that the analyses' examples call "example"."""

from functools import cache

import numpy as np

from sepset_core.datasets import Column, Dataset

EXAMPLE_MODEL = {
    "kind": "bayesian_network",
    "variables": ["cloudy", "rain", "wet"],
    "edges": [["cloudy", "rain"], ["rain", "wet"]],
}


@cache
def example_dataset() -> Dataset:
    """Return 60 days of weather: the chain of `EXAMPLE_MODEL`, three measurements, and one with gaps."""
    random = np.random.default_rng(0)
    chain = np.logical_xor.accumulate(random.random((3, 60)) < [[0.5], [0.2], [0.1]]).astype(np.uint8)
    measured = np.cumsum(random.normal(size=(3, 60)), axis=0)
    states = [Column(name, row, ("no", "yes")) for name, row in zip(("cloudy", "rain", "wet"), chain, strict=True)]
    wind = np.where(random.random(60) < 0.1, np.nan, measured[0] + random.normal(size=60))
    return Dataset([*states, *map(Column, ("pressure", "humidity", "temperature", "wind"), [*measured, wind])])
