"""Every independence of a graph, by trying every set."""

import itertools

from tests.oracles.graphs import subsets


def every_statement(case, names):
    return sorted(
        ([x], [y], sorted(given))
        for x, y in itertools.combinations(names, 2)
        for given in subsets(set(names) - {x, y})
        if case.separated([x], [y], given)
    )
