"""Summing and dividing formulas, kept short by the rules of probability and the independences of a graph."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from sepset_core.causal.formulas import Factor, Probability, Product, Scope, Sum, free_in
from sepset_core.graphs import Dag
from sepset_core.independence.bayes_ball import reached


class Simplifier:
    """What it returns equals what was asked for in every positive distribution that has the graph."""

    def __init__(self, dag: Dag) -> None:
        self._dag, self._rank = dag, dag.adjacency.rank.tolist()
        self.probability = cache(self._probability)

    def in_order(self, variables: Iterable[int]) -> list[int]:
        """Sort variables so that causes come before their effects."""
        return sorted(variables, key=self._rank.__getitem__)

    def summed(self, product: Product, over: Scope) -> Product:
        """Sum over variables that are free in `product`. Each sum that remains holds only the factors that it must."""
        above, below = list(product.above), list(product.below)
        remaining = _open_sums(above, below, over)
        while (variable := self._eliminate_one(above, below, remaining)) is not None:
            remaining -= {variable}
        return with_sums(Product.of(above, below), remaining)

    def divided(self, dividend: Product, divisor: Product) -> Product:
        """Divide, and write p(a, b | c) / p(b | c) as p(a | b, c)."""
        quotient = dividend * Product(divisor.below, divisor.above)
        above, below = list(quotient.above), list(quotient.below)
        for part in quotient.below:
            for at, whole in enumerate(above):
                if not isinstance(part, Probability) or not isinstance(whole, Probability) or not part.of < whole.of:
                    continue
                if self.probability(part.of, whole.given) == part:
                    above[at] = self.probability(whole.of - part.of, whole.given | part.of)
                    below.remove(part)
                    break
        return Product.of(above, below)

    def _probability(self, of: Scope, given: Scope) -> Probability:
        """Return p(of | given), without those of the given that the others d-separate from `of`."""
        conditions = np.fromiter(given, np.int32)
        matter = reached(self._dag.adjacency, np.fromiter(of, np.int32), self._dag.flags(conditions))
        return Probability(of, frozenset(conditions[matter[conditions]].tolist()))

    def _eliminate_one(self, above: list[Factor], below: list[Factor], over: Scope) -> int | None:
        """Sum a variable out of `above`, if the factors that have it are one probability. Return the variable."""
        for variable in reversed(self.in_order(over - free_in(below))):
            involved = [factor for factor in above if variable in factor.free]
            joint = self._joined(involved)
            if joint is None or variable not in joint.of:
                continue
            above[:] = [factor for factor in above if variable not in factor.free]
            if len(joint.of) > 1:
                above.append(self.probability(joint.of - {variable}, joint.given))
            return variable
        return None

    def _joined(self, factors: Sequence[Factor]) -> Probability | None:
        """Write a product as one probability by the chain rule, if the graph allows it."""
        terms = [factor for factor in factors if isinstance(factor, Probability)]
        if not terms or len(terms) < len(factors):
            return None
        joint, *others = sorted(terms, key=lambda term: max(map(self._rank.__getitem__, term.of)))
        for term in others:
            context = joint.given | (term.given - joint.of)
            if term.of & (context | joint.of):
                return None
            if not (self._holds_given(joint, context) and self._holds_given(term, context | joint.of)):
                return None
            joint = Probability(joint.of | term.of, context)
        return joint

    def _holds_given(self, term: Probability, more: Scope) -> bool:
        """Whether conditioning on `more`, which includes its given, leaves a probability as it is."""
        return self.probability(term.of, more).given <= term.given


def _open_sums(above: list[Factor], below: list[Factor], over: Scope) -> Scope:
    """Merge into the sum `over` each inner one that it reaches, unless two variables would then share a name."""
    for factor in list(above):
        if isinstance(factor, Sum) and factor.free & over and not factor.over & (over | free_in(above + below)):
            above.remove(factor)
            above += factor.body.above
            below += factor.body.below
            over |= factor.over
    return over


def with_sums(product: Product, over: Scope) -> Product:
    """Put a sum round each group of factors that summed variables tie together."""
    while over:
        tied = frozenset([min(over)])
        factors = product.above + product.below
        while (wider := over & free_in(factor for factor in factors if factor.free & tied)) > tied:
            tied = wider
        above, below = ([factor for factor in side if factor.free & tied] for side in (product.above, product.below))
        # Dividing by the group takes it out.
        product *= Product((Sum(tied, Product.of(above, below)), *below), tuple(above))
        over -= tied
    return product
