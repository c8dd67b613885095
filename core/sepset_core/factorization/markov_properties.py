"""Whether a joint table has a graph's pairwise, local and global Markov properties, and whether it factorizes.

Factorizing implies the global property, that the local, and that the pairwise. For a positive table and an undirected
graph the three properties are equivalent (Lauritzen 1996, section 3.2).
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sepset_core.arrays import Floats
from sepset_core.costs import Cost
from sepset_core.errors import InvalidRequest, listed, shown
from sepset_core.factorization.joint import JointTable, Product, least_squares_cost
from sepset_core.factorization.scopes import scopes_of
from sepset_core.graphs import Graph
from sepset_core.graphs.cliques import Scope
from sepset_core.independence.bayes_ball import reached
from sepset_core.independence.enumeration import local_statements
from sepset_core.models import Couplings, Model
from sepset_core.progress import UNWATCHED, Progress
from sepset_core.statement import Statement

_SECONDS_PER_TESTED_STATEMENT = 1e-4
_SECONDS_PER_TESTED_CELL = 1e-8
_STATEMENTS_PER_GIVEN_SET = 3


class CounterExample(NamedTuple):
    """A statement that the graph implies, the states at which the table breaks it most, and its two sides there."""

    statement: Statement
    assignment: dict[str, str]
    joint: float
    """p(x, y | given)."""
    product: float
    """p(x | given) p(y | given)."""


class Potential(NamedTuple):
    variables: list[str]
    values: Floats


class Obstacle(NamedTuple):
    """States at which no product of the model's factors gives the table's probability."""

    assignment: dict[str, str]
    probability: float


@dataclass(frozen=True)
class TableVerdict:
    counter_examples: dict[str, CounterExample]
    """One for each of "pairwise", "local" and "global" that fails."""
    factorizes: bool | None
    """None if hidden variables leave that open."""
    potentials: Sequence[Potential] = ()
    """If the table factorizes, it is the product of these."""
    obstacle: Obstacle | None = None
    """For a table that has all three properties and still does not factorize."""


def check_markov_properties(
    model: Model, joint: JointTable, progress: Progress = UNWATCHED, admit: Callable[[Cost], None] = lambda cost: None
) -> TableVerdict:
    """Test a table against a model's graph and scopes. The model's own numbers are not used.

    Variables that the table leaves out count as hidden, or as given if they are selected.

    The pairwise and local properties take quadratically many tests. The global one takes exponentially many, but is
    mostly settled by a theorem. Where it turns out not to be, `admit` is first shown the cost, and may raise.
    """
    graph = model.graph
    _check_axes(graph, joint)
    broken = {
        "pairwise": _first_broken(graph, joint, _pairwise_statements(graph, joint), progress),
        "local": _first_broken(graph, joint, local_statements(graph, joint.names), progress),
    }
    broken["global"] = broken["pairwise"] or broken["local"]
    product = None
    if not broken["global"]:
        if not _has_hidden(graph, joint):
            product = _product(model, joint, progress)
        factorizes = product is not None and product.obstacle is None
        if not factorizes and (graph.directed or not joint.positive):
            admit(_every_separation_cost(graph, joint))
            broken["global"] = _first_broken(graph, joint, _separations(graph, joint, progress), progress)

    if broken["global"]:
        return TableVerdict({name: example for name, example in broken.items() if example}, factorizes=False)
    if product is None:
        return TableVerdict({}, factorizes=None)
    if (cell := product.obstacle) is not None:
        obstacle = Obstacle(_assignment(graph, joint, cell), float(joint.table[cell]))
        return TableVerdict({}, factorizes=False, obstacle=obstacle)
    potentials = [Potential([joint.names[axis] for axis in scope], values) for scope, values in product.factors]
    return TableVerdict({}, factorizes=True, potentials=potentials)


def markov_properties_cost(model: Model, joint: JointTable) -> Cost:
    """Return the cost of `check_markov_properties`, as far as it can be told beforehand."""
    graph = model.graph
    cost = graph.adjacency_cost
    _check_axes(graph, joint)
    pairs = len(joint.names) ** 2 / 2
    cost += Cost(1e-3 + pairs * _statement_seconds(graph, joint), 80 * joint.table.size)
    if graph.directed and _has_hidden(graph, joint):
        return cost + _every_separation_cost(graph, joint)
    if graph.directed or _has_hidden(graph, joint) or joint.positive:
        return cost
    return cost + least_squares_cost(joint, len(scopes_of(model)))


def _statement_seconds(graph: Graph, joint: JointTable) -> float:
    return _SECONDS_PER_TESTED_STATEMENT + _SECONDS_PER_TESTED_CELL * (int(joint.table.size) + len(graph))


def _every_separation_cost(graph: Graph, joint: JointTable) -> Cost:
    return Cost(2.0 ** len(joint.names) * _STATEMENTS_PER_GIVEN_SET * _statement_seconds(graph, joint))


def _has_hidden(graph: Graph, joint: JointTable) -> bool:
    return len(joint.names) < len(graph)


def _check_axes(graph: Graph, joint: JointTable) -> None:
    variables = graph.variables
    numbers = variables.indices(joint.names)
    if selected := variables.named(numbers[variables.selected[numbers]]):
        raise InvalidRequest(f"The table holds the selected {listed(selected)}; give the table of the others given it.")
    for name, size, length in zip(joint.names, variables.sizes[numbers].tolist(), joint.table.shape, strict=True):
        if size not in (0, length):
            raise InvalidRequest(f"{shown(name)} has {size} states, but its axis of the table has {length}.")


def _product(model: Model, joint: JointTable, progress: Progress) -> Product:
    """Try to write a table, which has all the model's variables and its local property, as a product of its factors."""
    scopes = scopes_of(model, progress)
    if isinstance(model.distribution, Couplings):  # Any spin may have a field, though the model's own is zero.
        scopes = [scope for scope in scopes if len(scope) == 2] + [(spin,) for spin in range(len(model.variables))]
    axes = joint.axes(model.variables.names)
    by_axis: list[Scope] = [tuple(axes[variable] for variable in scope) for scope in scopes]
    if model.graph.directed:  # There, the local property implies the factorization.
        return joint.conditionals(by_axis)
    return joint.product_over(by_axis, progress)


def _first_broken(
    graph: Graph, joint: JointTable, statements: Iterable[Statement], progress: Progress
) -> CounterExample | None:
    for statement in statements:
        if found := joint.discrepancy(*map(joint.axes, statement)):
            named = {name for side in statement for name in side}
            assignment = {name: state for name, state in _assignment(graph, joint, found.cell).items() if name in named}
            return CounterExample(statement, assignment, found.joint, found.product)
        progress.tick()
    return None


def _assignment(graph: Graph, joint: JointTable, cell: Sequence[int]) -> dict[str, str]:
    """Name the states of a cell. Variables that declare none get 0, 1 and so on."""
    assignment = {}
    for name, state in zip(joint.names, cell, strict=True):
        declared = graph.variables.states[graph.variables.index(name)] or joint.states.get(name)
        assignment[name] = declared[state] if declared else str(state)
    return assignment


def _pairwise_statements(graph: Graph, joint: JointTable) -> Iterator[Statement]:
    """Yield each variable against each one that its local statement names, given its other non-descendants."""
    for x, others, given in local_statements(graph, joint.names):
        for y in others:
            if graph.directed or joint.axes(x) < joint.axes([y]):
                yield Statement(x, [y], [*given, *(other for other in others if other != y)])


def _separations(graph: Graph, joint: JointTable, progress: Progress) -> Iterator[Statement]:
    """Yield, for each set of the table's variables, statements from which all others with that given set follow."""
    variables = graph.variables
    tabled = np.sort(variables.indices(joint.names))
    for size in range(len(tabled) - 1):
        for given in map(list, combinations(tabled.tolist(), size)):
            is_given = np.zeros(len(graph), np.bool_)
            is_given[given] = True
            rest = tabled[~is_given[tabled]]
            separated = {
                int(source[0]): frozenset(rest[~reached(graph.adjacency, source, is_given)[rest]].tolist())
                for source in rest[:, None]
            }
            for x, y in _maximal_pairs(separated):
                yield Statement(*(variables.named(np.array(sorted(side), np.int64)) for side in (x, y, given)))
            progress.tick()


def _maximal_pairs(separated: dict[int, frozenset[int]]) -> Iterator[tuple[frozenset[int], frozenset[int]]]:
    """Yield the pairs of sets of which each is all that is separated from the other.

    `separated` gives what each single variable is separated from, and every side is an intersection of those sets.
    """
    sides = list(dict.fromkeys(filter(None, separated.values())))
    seen = set(sides)
    for y in sides:
        x = frozenset.intersection(*(separated[variable] for variable in y))
        yield x, y
        for other in separated.keys() - x - y:
            if (narrower := y & separated[other]) and narrower not in seen:
                seen.add(narrower)
                sides.append(narrower)
