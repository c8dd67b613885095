"""Statistics by their definitions: contingency tables, residuals and nearest neighbours."""

import itertools
import math
from collections import Counter, defaultdict

import numpy as np
from scipy.special import digamma

from sepset_core.statement import parse_statement


def table_statistics(columns, statement):
    """Return the rows used, G, X² and the degrees of freedom."""
    strata = defaultdict(Counter)
    for row in zip(*columns.values(), strict=True):
        named = dict(zip(columns, row, strict=True))
        x, y, given = (tuple(named[name] for name in part) for part in parse_statement(statement))
        if -1 not in x + y + given:
            strata[given][x, y] += 1
    g = pearson = df = 0
    for cells in strata.values():
        xs, ys = (Counter(cell[side] for cell in cells.elements()) for side in (0, 1))
        df += (len(xs) - 1) * (len(ys) - 1)
        for x, y in itertools.product(xs, ys):
            count, expected = cells[x, y], xs[x] * ys[y] / cells.total()
            g += 2 * count * math.log(count / expected) if count else 0
            pearson += (count - expected) ** 2 / expected
    return sum(cells.total() for cells in strata.values()), g, pearson, df


def residuals(values, *given):
    basis = np.column_stack([np.ones(len(values)), *given])
    return values - basis @ np.linalg.lstsq(basis, values)[0]


def neighbor_information(x, y, given, neighbors):
    rows, total = x.shape[1], 0
    for center in range(rows):
        in_x, in_y, in_z = (
            np.delete(abs(points - points[:, [center]]).max(axis=0, initial=0), center) for points in (x, y, given)
        )
        joint = np.maximum.reduce([in_x, in_y, in_z])
        radius = min(math.ceil(np.sort(joint)[neighbors - 1]), rows)
        counts = [(each <= radius).sum() for each in (joint, np.maximum(in_x, in_z), np.maximum(in_y, in_z), in_z)]
        total += digamma(counts) @ [1, -1, -1, 1] if counts[0] else 0
    return total / rows
