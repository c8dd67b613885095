"""Weighted graphs as Gset and Biq Mac list them: `n m`, and then `i j w` for each edge, counting from 1."""

import re

import numpy as np

from sepset_core.formats.counted import Counted
from sepset_core.formats.scanner import REST, Scanner, malformed
from sepset_core.limits import MAX_EDGES, MAX_VARIABLES, check_size
from sepset_core.models import Model, build_model

_HEADER = re.compile(r"(\d{1,18})[ \t,]+(\d{1,18})(?![\d.]).*")


def read(text: str) -> Model:
    scanner = Scanner(re.sub("[#%].*", "", text), r"\w+")
    first_line = scanner.line
    spins, edges = map(int, scanner.require(_HEADER, "the numbers of nodes and of edges").groups())
    check_size(spins, MAX_VARIABLES, "spins")
    check_size(edges, MAX_EDGES, "couplings")
    line = scanner.line
    numbers = Counted(scanner.require(REST, "edges")[0], line)
    if not spins:
        raise malformed(first_line, "the graph has no nodes")
    rows = numbers.block(f"the {edges:,} edges, each as 'i j w',", 3 * edges).reshape(-1, 3)
    numbers.finish(f"the {edges:,} edges that the first line announces")
    ends, weights = rows[:, :2], rows[:, 2]
    for wrong, problem in (
        (((ends < 1) | (ends > spins) | (ends != np.floor(ends))).any(axis=1), f"must join nodes from 1 to {spins:,}"),
        (ends[:, 0] == ends[:, 1], "joins a node to itself; if the file is a QUBO, give 'format' as beasley"),
        (~np.isfinite(weights), "needs a finite weight"),
    ):
        if wrong.any():
            row = int(wrong.argmax())
            raise numbers.fault(f"the edge '{' '.join(f'{n:.15g}' for n in rows[row])}' {problem}", 3 * row)
    names = list(map(str, range(spins + 1)))
    firsts, seconds = ([names[node] for node in column] for column in ends.T.astype(np.int64).tolist())
    couplings = list(zip(firsts, seconds, weights.tolist(), strict=True))
    return build_model({"kind": "ising", "convention": "energy", "variables": names[1:], "couplings": couplings})
