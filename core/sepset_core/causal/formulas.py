"""Formulas over the observed distribution: what they are, their value on a table, and how they are written."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sepset_core.arrays import Floats, Indices
from sepset_core.factorization.formulas import Formula, latex_name
from sepset_core.statement import written_name

Scope = frozenset[int]


@dataclass(frozen=True)
class Probability:
    """p(of | given)."""

    of: Scope
    given: Scope = frozenset()

    @cached_property
    def free(self) -> Scope:
        return self.of | self.given


@dataclass(frozen=True)
class Sum:
    """Within `body`, a variable in `over` hides any outer one of the same number."""

    over: Scope
    body: "Product"

    @cached_property
    def free(self) -> Scope:
        return self.body.free - self.over


Factor = Probability | Sum


@dataclass(frozen=True)
class Product:
    """Some factors, divided by others."""

    above: tuple[Factor, ...] = ()
    below: tuple[Factor, ...] = ()

    @classmethod
    def of(cls, above: Iterable[Factor], below: Iterable[Factor] = ()) -> "Product":
        """Cancel what can be, and put the rest in a fixed order, so that equal products compare equal."""
        kept, divisors = list(above), []
        for factor in below:
            if factor in kept:
                kept.remove(factor)
            else:
                divisors.append(factor)
        return cls(tuple(sorted(kept, key=_place)), tuple(sorted(divisors, key=_place)))

    def __mul__(self, other: "Product") -> "Product":
        return Product.of(self.above + other.above, self.below + other.below)

    @cached_property
    def free(self) -> Scope:
        """The variables on which its value may depend."""
        return free_in(self.above + self.below)

    @cached_property
    def variables(self) -> Scope:
        """Every variable that it names, free or summed over."""
        return self.free.union(*(each.body.variables for each in self.above + self.below if isinstance(each, Sum)))

    @cached_property
    def size(self) -> int:
        """How many names it has once it is written out."""
        factors = self.above + self.below
        return sum(len(each.over) + each.body.size if isinstance(each, Sum) else len(each.free) for each in factors)

    def renumbered(self, numbers: Sequence[int]) -> "Product":
        """Return the formula with `numbers[v]` in place of each variable v."""

        def scope(variables: Scope) -> Scope:
            return frozenset(numbers[variable] for variable in variables)

        def factor(old: Factor) -> Factor:
            if isinstance(old, Sum):
                return Sum(scope(old.over), old.body.renumbered(numbers))
            return Probability(scope(old.of), scope(old.given))

        return Product(tuple(map(factor, self.above)), tuple(map(factor, self.below)))


def scope_of(variables: Indices) -> Scope:
    return frozenset(variables.tolist())


def free_in(factors: Iterable[Factor]) -> Scope:
    return frozenset().union(*(factor.free for factor in factors))


def evaluate(product: Product, joint: Floats, axes: Mapping[int, int]) -> Floats:
    """Return a formula's values under a positive `joint` table, in which `axes` has each variable's axis.

    The result has the same axes, each of length 1 unless its variable is free.
    """

    def marginal(variables: Scope) -> Floats:
        others = tuple(axis for variable, axis in axes.items() if variable not in variables)
        return np.asarray(joint.sum(others, keepdims=True))

    def value(factor: Factor) -> Floats:
        if isinstance(factor, Probability):
            return marginal(factor.free) / marginal(factor.given)
        summed = tuple(axes[variable] for variable in factor.over)
        return np.asarray(evaluate(factor.body, joint, axes).sum(summed, keepdims=True))

    one = np.ones([1] * joint.ndim)
    return math.prod(map(value, product.above), start=one) / math.prod(map(value, product.below), start=one)


def written(product: Product, names: Sequence[str], exposures: Scope, outcomes: Scope) -> Formula:
    """Write the equation p(outcomes | do(exposures)) = product. A variable that hides another gets a prime."""
    sides = [notation(names).equation(product, exposures, outcomes) for notation in (_Text, _Latex)]
    return Formula(*sides)


def _place(factor: Factor) -> tuple[bool, list[int], list[int]]:
    """Sums come last, where they need no brackets."""
    if isinstance(factor, Sum):
        return True, sorted(factor.over), sorted(factor.free)
    return False, sorted(factor.of), sorted(factor.given)


Primes = Mapping[int, int]
"""For each variable that is in scope, how many primes it has."""


class _Text:
    bar, space, do = " | ", " ", "do({})"
    sum, brackets, fraction = "Σ_{{{}}} {}", "[{}]", "[{}] / [{}]"

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names

    def equation(self, product: Product, exposures: Scope, outcomes: Scope) -> str:
        primes = dict.fromkeys(exposures | outcomes, 0)
        doing = self.do.format(self._list(exposures, primes))
        return f"p({self._list(outcomes, primes)}{self.bar}{doing}) = {self._product(product, primes)}"

    def name(self, name: str, primes: int) -> str:
        return (f'"{name}"' if name.endswith("′") and written_name(name) == name else written_name(name)) + "′" * primes

    def _list(self, variables: Scope, primes: Primes) -> str:
        return ", ".join(self.name(self._names[variable], primes[variable]) for variable in sorted(variables))

    def _product(self, product: Product, primes: Primes) -> str:
        above = self._factors(product.above, primes)
        return self.fraction.format(above, self._factors(product.below, primes)) if product.below else above

    def _factors(self, factors: Sequence[Factor], primes: Primes) -> str:
        """A sum reaches to the end of its product, so any but the last is bracketed."""
        parts = [self._factor(factor, primes) for factor in factors]
        for at, factor in enumerate(factors[:-1]):
            if isinstance(factor, Sum):
                parts[at] = self.brackets.format(parts[at])
        return self.space.join(parts) or "1"

    def _factor(self, factor: Factor, primes: Primes) -> str:
        if isinstance(factor, Sum):
            inner = {**primes, **{variable: primes.get(variable, -1) + 1 for variable in factor.over}}
            return self.sum.format(self._list(factor.over, inner), self._product(factor.body, inner))
        given = self.bar + self._list(factor.given, primes) if factor.given else ""
        return f"p({self._list(factor.of, primes)}{given})"


class _Latex(_Text):
    bar, space, do = r" \mid ", r" \, ", r"\mathrm{{do}}({})"
    sum, brackets, fraction = r"\sum_{{{}}} {}", r"\Big[{}\Big]", r"\frac{{{}}}{{{}}}"

    def name(self, name: str, primes: int) -> str:
        return f"{{{latex_name(name)}}}" + "'" * primes if primes else latex_name(name)
