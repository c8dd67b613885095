"""Simulated data of mixed types, in which `x` and `y` are independent given the rest unless `effect` says otherwise."""

from collections.abc import Callable

import numpy as np
from scipy.special import expit

Columns = dict[str, np.ndarray]
"""Whole numbers are levels."""


def shift(random: np.random.Generator, rows: int, effect: float) -> Columns:
    x = random.integers(2, size=rows)
    return {"x": x, "y": random.normal(size=rows) + effect * x}


def curved_cause(random: np.random.Generator, rows: int, effect: float) -> Columns:
    z = random.uniform(-2, 2, rows)
    x = (random.random(rows) < expit(z**2 - 1)).astype(int)
    return {"x": x, "y": z**2 + random.normal(size=rows) + effect * x, "z": z}


def two_discrete_sides(random: np.random.Generator, rows: int, effect: float) -> Columns:
    z = random.normal(size=rows)
    x = np.digitize(np.sin(2 * z) + random.logistic(size=rows), [-0.7, 0.7])
    return {"x": x, "y": (random.random(rows) < expit(abs(z) - 1 + effect * x)).astype(int), "z": z}


def slopes_and_noise_by_group(random: np.random.Generator, rows: int, effect: float) -> Columns:
    group, z = random.integers(3, size=rows), random.normal(size=rows)
    x, y = (group - 1) * z + (0.3 + group) * random.normal(size=(2, rows))
    return {"x": x, "y": y + effect / 2 * x, "group": group, "z": z}


def heavy_tails(random: np.random.Generator, rows: int, effect: float) -> Columns:
    z, w = random.lognormal(size=rows), random.normal(size=rows)
    x = (random.random(rows) < expit(np.log(z) + w - 1)).astype(int)
    return {"x": x, "y": np.sqrt(z) + z * w / 4 + random.standard_t(3, rows) + 2 * effect * x, "z": z, "w": w}


DESIGNS: dict[str, Callable[[np.random.Generator, int, float], Columns]] = {
    "a binary treatment shifts a measurement": shift,
    "the same, with a curved common cause": curved_cause,
    "two discrete sides, with a curved common cause": two_discrete_sides,
    "slopes and noise that differ by group": slopes_and_noise_by_group,
    "a skewed cause, an interaction and heavy tails": heavy_tails,
}
