"""The independences that a model implies, and the verdict of data on them."""

from dataclasses import dataclass

import numpy as np

from sepset_core.arrays import Flags, Floats, Indices, Integers, Pairs, index_rows
from sepset_core.errors import TooLarge
from sepset_core.graphs.graph import Dag
from sepset_core.independence.separators import SeparatorSearch
from sepset_core.models import Model
from sepset_core.numbered import NumberedStatements
from sepset_core.statistics.findings import Findings, Obstacle, Progress

MAX_OBSERVED = 1_400
"""Their pairs are just under a million."""


def observed_variables(model: Model) -> Indices:
    """Return the variables that need a column. The data are already given the selected ones."""
    observed = np.flatnonzero(~model.variables.latent & ~model.variables.selected).astype(np.int32)
    if len(observed) > MAX_OBSERVED:
        raise TooLarge(
            f"The model has {len(observed):,} observed variables, and a check tests every pair; the limit is "
            f"{MAX_OBSERVED:,}. Test chosen statements with the analysis 'dependence'.",
            limit=MAX_OBSERVED,
        )
    return observed


def missing_edges(model: Model) -> Pairs:
    """Return the pairs of observed variables that no edge joins. As a directed edge, none would close a cycle.

    In an undirected graph the one with fewer neighbours comes second.
    """
    graph, observed = model.graph, observed_variables(model)
    rank = np.argsort(graph.order) if isinstance(graph, Dag) else -graph.adjacency.up.lengths
    ordered = observed[np.argsort(rank[observed], kind="stable")]
    pairs = ordered[np.stack(np.triu_indices(len(ordered), 1), axis=1)]
    as_number = np.array([len(graph), 1])
    return pairs[~np.isin(pairs @ as_number, np.concatenate([graph.edges, graph.edges[:, ::-1]]) @ as_number)]


def implied_independences(model: Model, pairs: Pairs, report: Progress) -> NumberedStatements:
    """Return, over the model's variables, each pair that observed variables can separate, given a minimal set of them.

    The set is the one nearest to the second of the pair: without hidden variables, some of its parents or neighbours.
    """
    search, nothing = SeparatorSearch(model.graph.adjacency, ~model.variables.latent), np.empty(0, np.int32)
    separable, separators = [], []
    for place, pair in enumerate(pairs):
        if not place % 100:
            report(place / len(pairs))
        if (separator := search.nearest(pair[1:], pair[:1], nothing)) is not None:
            separable.append(place)
            separators.append(sorted(separator.tolist()))
    return NumberedStatements.of_pairs(pairs[separable, 0], pairs[separable, 1], index_rows(separators))


def permutations_to_reach(alpha: float, tests: int) -> int:
    """Return enough permutations that the corrected level is reached even if one of them beats the data."""
    return max(int(2 * tests / alpha), 199)


@dataclass(frozen=True, eq=False)
class Verdict:
    """`order` has the violations first, by effect; then the other tests, by p-value; then what was not tested."""

    findings: Findings
    adjusted_p: Floats
    violated: Flags
    order: Integers

    @property
    def tested(self) -> int:
        return int(np.count_nonzero(self.findings["obstacle"] == Obstacle.NONE))

    @property
    def consistent(self) -> bool | None:
        return not self.violated.any() if self.tested else None


def judge(findings: Findings, alpha: float, min_effect: float) -> Verdict:
    """Correct for the number of tests by Holm's (1979) method, which holds however the tests depend on each other.

    A test that could not have rejected is no evidence, and does not count.
    """
    findings = findings.copy()
    testable = findings["obstacle"] == Obstacle.NONE
    powerless = testable & (findings["least_p"] * np.count_nonzero(testable) > alpha)
    findings["obstacle"][powerless], findings["p_value"][powerless] = Obstacle.NO_POWER, np.nan
    p = findings["p_value"]
    ascending = np.argsort(p, kind="stable")[: np.count_nonzero(testable & ~powerless)]
    adjusted = np.full(len(p), np.nan)
    adjusted[ascending] = np.minimum(np.maximum.accumulate(p[ascending] * np.arange(len(ascending), 0, -1)), 1)
    violated = (adjusted <= alpha) & (findings["effect"] >= min_effect)
    order = np.lexsort((np.where(violated, -findings["effect"], p), ~violated))
    return Verdict(findings, adjusted, violated, order)
