"""The assignment of greatest weight, by the same tree with maxima in place of sums."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Indices
from sepset_core.inference.evidence import query_for_states
from sepset_core.inference.junction_tree.machine import Machine, Resources
from sepset_core.inference.junction_tree.network import Query, no_variables
from sepset_core.inference.junction_tree.planning import Plan
from sepset_core.inference.junction_tree.steps import MAXIMA
from sepset_core.inference.junction_tree.traceback import trace


class Best(NamedTuple):
    """The state of every variable, and the logarithm of the product of all tables there; -inf if none is possible."""

    log_weight: float
    states: Indices


def most_probable_query(evidence: Mapping[int, int]) -> Query:
    """Return what to ask a `Planner` for, to get the plan that `most_probable` runs."""
    return replace(query_for_states(evidence), maximize=True)


def most_probable(plan: Plan, resources: Resources, share: tuple[int, int] = (0, 1)) -> Best:
    """Return the best assignment, or with `share` = (i, n) the best in the i-th of n shares of the slices."""
    (contraction,) = plan.contractions
    machine, slices = Machine(contraction.program, MAXIMA, resources.threads), contraction.slices(share)
    best = Best(-math.inf, no_variables())
    for done in range(len(slices)):
        fixed = contraction.fixed_states(plan.query.settled, slices[done : done + 1])
        resources.progress.report(done / len(slices))
        runs = machine.run(fixed, np.empty((1, 0)), resources.progress)
        if runs.log_weights[0] > best.log_weight:
            best = Best(float(runs.log_weights[0]), trace(machine, np.zeros((len(machine.states), 1)))[:, 0])
    return best
