"""Small datasets, and data drawn from a network by a sampler that shares no code with the product."""

import numpy as np

from sepset_core.datasets.dataset import Column, Dataset, code_type
from sepset_core.statement import parse_statement
from sepset_core.statistics import independence_tests
from sepset_core.statistics.independence_test import Settings


def column(name, values):
    """Floats make a continuous column. Whole numbers make a discrete one, in which -1 is missing."""
    values = np.asarray(values)
    if values.dtype.kind == "f":
        return Column(name, values.copy())
    levels = np.unique(values[values >= 0])
    codes = np.where(values >= 0, np.searchsorted(levels, values), len(levels))
    return Column(name, codes.astype(code_type(len(levels))), tuple(map(str, levels.astype(int))))


def dataset(weights=None, **columns):
    weight_column = None if weights is None else Column("count", np.array(weights, float))
    return Dataset([column(name, values) for name, values in columns.items()], weight_column)


def findings(data, statements, test="auto", threads=1, **settings):
    return independence_tests(data, list(map(parse_statement, statements)), test, Settings(**settings), threads=threads)


def finding(data, statement, test="auto", **settings):
    return findings(data, [statement], test, **settings)[0]


def drawn_from(network, rows, random):
    """Sample a Bayesian network forwards."""
    variables, codes = network.variables, {}
    for variable in network.graph.order.tolist():
        table = network.factors.values[variable].reshape(-1, variables.sizes[variable])
        row = np.zeros(rows, np.int64)
        for parent in network.factors.scopes[variable][:-1].tolist():
            row = row * variables.sizes[parent] + codes[parent]
        codes[variable] = (random.random((rows, 1)) > table.cumsum(axis=1)[row, :-1]).sum(axis=1)
    return Dataset(
        [
            Column(name, codes[variable].astype(np.uint8), variables.states[variable])
            for variable, name in enumerate(variables.names)
        ]
    )
