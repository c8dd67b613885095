"""The search for an undirected graph, by the penalised pseudo-likelihood.

Each variable's Markov blanket is grown and shrunk among all the others. Two that choose each other are joined. Then
each edge that either end chose is added or dropped, for as long as that improves the sum of both ends' scores.
"""

import numpy as np

from sepset_core.arrays import Flags
from sepset_core.learning.structure._families import TOLERANCE
from sepset_core.learning.structure.scores import Scores
from sepset_core.learning.structure.search import first_parents
from sepset_core.progress import Progress


def best_markov_network(scores: Scores, progress: Progress) -> Flags:
    """Return each variable's neighbours, as a row of flags."""
    blankets = first_parents(scores)
    scores.climbed(np.arange(len(blankets)), blankets, None, progress.tick)
    neighbors: Flags = blankets & blankets.T
    undecided = np.argwhere(np.triu(blankets | blankets.T) & ~scores.knowledge.required).tolist()
    changed = True
    while changed:
        changed = False
        for ends in undecided:
            trial = neighbors[ends]
            trial[[0, 1], ends[::-1]] ^= True
            if trial.sum(axis=1).max() > scores.max_parents:
                continue
            before, after = (sum(map(scores.of, ends, rows)) for rows in (neighbors[ends], trial))
            if after > before + TOLERANCE:
                neighbors[ends], changed = trial, True
            progress.tick()
    return neighbors
