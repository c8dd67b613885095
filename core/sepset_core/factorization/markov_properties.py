"""Whether a joint table has a graph's pairwise, local and global Markov properties, and whether it factorizes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sepset_core.factorization.joint import Discrepancy, Fit, Joint
from sepset_core.graphs.cliques import Scope, scopes_of
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.enumeration.bases import local_statements
from sepset_core.models import BayesianNetwork, IsingModel, Model
from sepset_core.statement import Statement


class CounterExample(NamedTuple):
    """A statement that the graph implies, and where the table breaks it."""

    statement: Statement
    discrepancy: Discrepancy


class Properties:
    """`names` are the table's axes. The model's other variables count as hidden, or as given if they are selected."""

    def __init__(self, model: Model, names: Sequence[str], joint: Joint, tick: Callable[[], None]) -> None:
        self._model, self._names, self._joint, self._tick = model, names, joint, tick
        self._axes = {name: axis for axis, name in enumerate(names)}
        self._numbers = model.variables.indices(names)
        self._whole = len(names) == len(model.variables)
        self._directed = isinstance(model, BayesianNetwork)

    @cached_property
    def pairwise(self) -> CounterExample | None:
        return self._first_broken(self._pairs())

    @cached_property
    def local(self) -> CounterExample | None:
        return self._first_broken(local_statements(self._model, self._names))

    @property
    def settled(self) -> bool:
        """Whether a theorem decides the global property (Lauritzen 1996, 3.2), or every separation must be tried."""
        if self.pairwise or self.local or (self._joint.positive and not self._directed):
            return True
        return self._whole and self._fit.potentials is not None

    @cached_property
    def global_(self) -> CounterExample | None:
        return self.pairwise or self.local if self.settled else self._first_broken(self._separations())

    @cached_property
    def scopes(self) -> list[Scope]:
        """The factors that the model allows, by axis."""
        scopes = scopes_of(self._model, self._tick)
        if isinstance(self._model, IsingModel):
            scopes = [scope for scope in scopes if len(scope) == 2] + [(spin,) for spin in range(len(self._names))]
        axes = np.argsort(self._numbers).tolist()
        return [tuple(axes[variable] for variable in scope) for scope in scopes]

    @property
    def fit(self) -> Fit | None:
        """None if hidden variables leave it open whether the table factorizes."""
        return Fit(None) if self.global_ else self._fit if self._whole else None

    @cached_property
    def _fit(self) -> Fit:
        if self._directed:
            return Fit(self._joint.conditionals(self.scopes))
        return self._joint.factorized(self.scopes, self._tick)

    def _first_broken(self, statements: Iterable[Statement]) -> CounterExample | None:
        for statement in statements:
            x, y, given = ([self._axes[name] for name in side if name in self._axes] for side in statement)
            if discrepancy := self._joint.discrepancy(x, y, given):
                return CounterExample(statement, discrepancy)
            self._tick()
        return None

    def _pairs(self) -> Iterator[Statement]:
        """Yield each variable against each one that its local statement names, given its other non-descendants."""
        for x, others, given in local_statements(self._model, self._names):
            for y in others:
                if self._directed or self._axes[x[0]] < self._axes[y]:
                    yield Statement(x, [y], [*given, *(other for other in others if other != y)])

    def _separations(self) -> Iterator[Statement]:
        """Yield, for each given set, statements from which all the others with that set follow.

        These are each connected set of variables, against all that is separated from it.
        """
        adjacency, variables, pool = self._model.graph.adjacency, self._model.variables, np.sort(self._numbers)
        for size in range(len(pool) - 1):
            for given in map(list, combinations(pool.tolist(), size)):
                known = np.zeros(len(variables), np.bool_)
                known[given] = True
                rest = pool[~known[pool]]
                apart = {
                    int(variable[0]): frozenset(rest[~reached(adjacency, variable, known)[rest]].tolist())
                    for variable in rest[:, None]
                }
                for x, y in _widest_pairs(apart):
                    named = (variables.named(np.array(sorted(side), np.int64)) for side in (x, y, given))
                    yield Statement(*named)
                self._tick()


def _widest_pairs(apart: dict[int, frozenset[int]]) -> Iterator[tuple[frozenset[int], frozenset[int]]]:
    """`apart` gives what each variable is separated from. Each side yielded is all that is separated from the other."""
    sides = list(dict.fromkeys(filter(None, apart.values())))
    seen = set(sides)
    for y in sides:
        x = frozenset.intersection(*(apart[variable] for variable in y))
        yield x, y
        for joined in apart.keys() - x - y:
            if (narrower := y & apart[joined]) and narrower not in seen:
                seen.add(narrower)
                sides.append(narrower)
