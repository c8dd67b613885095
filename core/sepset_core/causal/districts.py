"""The complete algorithm of identification, on a graph without selection.

A *district* is a set of observed variables that hidden causes tie together. An effect is a sum of products, with a
factor for each district of the outcomes' ancestors once the exposures are taken out. Each factor is got from that of
its district in the whole graph, by turns of summing out what is not its ancestor and splitting the rest into districts
again. If that gets stuck, the two sets are a *hedge*, and no formula exists. This is Tian's form of the ID algorithm.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Flags, Indices, flagged
from sepset_core.causal.formulas import Probability, Product, Scope, scope_of
from sepset_core.causal.simplification import Simplifier, with_sums
from sepset_core.graphs import Dag, ancestors
from sepset_core.independence.bayes_ball import reached
from sepset_core.progress import UNWATCHED, Progress

MAX_FORMULA_SIZE = 20_000
"""The most names in a formula. Nested districts can make it exponentially long."""


class Hedge(NamedTuple):
    """Two districts, one within the other, made of ancestors of the `roots`. Only the `outer` holds an exposure."""

    outer: list[str]
    inner: list[str]
    roots: list[str]


class Districts:
    """One effect, in a graph whose variables are all ancestors of the outcomes.

    Latent variables stay in the graph, so each step is one linear pass, and nothing is projected out.
    """

    def __init__(self, dag: Dag, exposures: Indices, outcomes: Indices) -> None:
        self._dag, self._exposures, self._outcomes = dag, exposures, outcomes
        self._observed, self._everything = dag.variables.observed, np.ones(len(dag), np.bool_)
        self._hidden_edges = dag.without_edges(self._observed, self._everything)
        self._causes = self._ancestors(dag.flags(outcomes), self._observed & ~dag.flags(exposures))

    def hedge(self, progress: Progress = UNWATCHED) -> Hedge | None:
        """Return what shows that the effect is not identifiable, or None if it is."""
        confounded = self._hidden_edges.parents.lengths > 0
        for target in self._districts(self._causes & confounded):
            *_, (_, last) = self._narrowing(target, progress)
            if (last != target).any():
                causes = self._dag.without_edges(~target & self._observed, self._everything)
                inner = flagged(target)
                roots = target & ~ancestors(causes.adjacency, causes.parents.take(inner).items)
                return Hedge(*(self._dag.variables.named(flagged(each)) for each in (last, target, roots)))
        return None

    def formula(self, progress: Progress = UNWATCHED) -> Product | None:
        """Return the formula of an effect that has no hedge, or None if it is too long."""
        simplifier, product = self._simplifier, Product()
        for target in self._districts(self._causes):
            if (factor := self._factor(target, progress)) is None:
                return None
            product *= factor
        product = simplifier.summed(product, _scope(self._causes & ~self._dag.flags(self._outcomes)))
        # Any value of another variable gives the same answer, so their average does.
        if others := product.free - {*self._exposures.tolist(), *self._outcomes.tolist()}:
            product = with_sums(product * Product((Probability(others),)), others)
        return product if product.size <= MAX_FORMULA_SIZE else None

    def _factor(self, target: Flags, progress: Progress) -> Product | None:
        """Return the distribution of a district when every other variable is set: Tian's Q."""
        simplifier, steps = self._simplifier, self._narrowing(target, progress)
        _, district = next(steps)
        order = simplifier.in_order(_scope(self._observed))
        factor = Product.of(
            simplifier.probability(frozenset([variable]), frozenset(order[:at]))
            for at, variable in enumerate(order)
            if district[variable]
        )
        for ancestral, narrower in steps:
            factor, district = simplifier.summed(factor, _scope(district & ~ancestral)), narrower
            if (narrower == ancestral).all():
                continue
            joint, factor = factor, Product()
            for variable in reversed(simplifier.in_order(_scope(ancestral))):
                earlier = simplifier.summed(joint, frozenset([variable]))
                if narrower[variable]:
                    factor *= simplifier.divided(joint, earlier)
                if max(factor.size, earlier.size) > MAX_FORMULA_SIZE:
                    return None
                joint = earlier
                progress.tick()
        return factor

    def _narrowing(self, target: Flags, progress: Progress) -> Iterator[tuple[Flags, Flags]]:
        """Yield ever smaller ancestral sets, each with its district round `target`, for as long as they shrink."""
        ancestral = self._observed
        while True:
            district = self._district(target, ancestral)
            yield ancestral, district
            progress.tick()
            ancestral = self._ancestors(target, district)
            if (ancestral == district).all():
                return

    def _districts(self, variables: Flags) -> Iterator[Flags]:
        left = variables.copy()
        for variable in flagged(variables)[:, None]:
            if left[variable[0]]:
                district = self._district(self._dag.flags(variable), variables)
                left &= ~district
                yield district

    def _district(self, members: Flags, within: Flags) -> Flags:
        """A ball that bounces off each variable `within`, and has only hidden causes' edges, goes round a district."""
        return reached(self._hidden_edges.adjacency, flagged(members), within) & within

    def _ancestors(self, members: Flags, within: Flags) -> Flags:
        cut = self._dag.without_edges(self._observed & ~within, self._everything)
        return ancestors(cut.adjacency, flagged(members)) & within

    @cached_property
    def _simplifier(self) -> Simplifier:
        return Simplifier(self._dag)


def _scope(variables: Flags) -> Scope:
    return scope_of(flagged(variables))
