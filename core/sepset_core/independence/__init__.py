"""What a graph says is independent of what: d-separation if it is directed, and plain separation if not.

A path is blocked at a variable that is given, unless both its edges point into that variable. Such a collider is the
other way round: it blocks the path unless it or a descendant is given. Two sets are d-separated when every path between
them is blocked, and are then independent in every distribution that has the graph (Pearl 1988, *Probabilistic
Reasoning in Intelligent Systems*, ch. 3). A graph's selected variables are always among the given.

A set of variables is a list of names or an array of numbers. The functions here answer with names; `blanket_roles` and
`SeparatorProblem`, on which they stand, answer with numbers.
"""

from collections.abc import Iterator, Mapping

from sepset_core.graphs import Graph
from sepset_core.independence.blankets import blanket_of, blanket_roles
from sepset_core.independence.min_cut import cheapest_cut, costs_by_number
from sepset_core.independence.proofs import Certificate, OpenPath, Proof
from sepset_core.independence.separation import VariableSet, are_independent, d_separated, prove
from sepset_core.independence.separators import SeparatorProblem

__all__ = [
    "Certificate",
    "OpenPath",
    "Proof",
    "SeparatorProblem",
    "all_minimal_separators",
    "are_independent",
    "blanket_roles",
    "cheapest_separator",
    "d_separated",
    "markov_blanket",
    "minimal_separator",
    "prove",
]


def markov_blanket(graph: Graph, variables: VariableSet) -> list[str]:
    """Return the observed variables that all the other observed ones do not d-separate from `variables`.

    With nothing hidden these are the parents, children and co-parents, or the neighbours. At most linear in the graph.

    >>> from sepset_core.graphs import Dag
    >>> markov_blanket(Dag.from_edges([("cloudy", "rain"), ("rain", "wet"), ("hose", "wet")]), ["hose"])
    ['rain', 'wet']
    """
    return graph.variables.named(blanket_of(blanket_roles(graph, variables)))


def minimal_separator(
    graph: Graph, x: VariableSet, y: VariableSet, required: VariableSet = (), allowed: VariableSet | None = None
) -> list[str] | None:
    """Return observed variables that d-separate `x` from `y`, none of which can be dropped; None if no set does.

    It holds `required` and the selected variables, and otherwise only `allowed` ones. Linear in the graph.

    >>> from sepset_core.graphs import Dag
    >>> minimal_separator(Dag.from_edges([("a", "b"), ("b", "c"), ("c", "d")]), ["a"], ["d"])
    ['b']
    """
    found = SeparatorProblem(graph, x, y, required, allowed).minimal()
    return None if found is None else graph.variables.named(found)


def all_minimal_separators(
    graph: Graph, x: VariableSet, y: VariableSet, required: VariableSet = (), allowed: VariableSet | None = None
) -> Iterator[list[str]]:
    """Yield each minimal separator once, with polynomial delay. There may be exponentially many.

    >>> from sepset_core.graphs import Dag
    >>> list(all_minimal_separators(Dag.from_edges([("a", "b"), ("b", "c"), ("c", "d")]), ["a"], ["d"]))
    [['b'], ['c']]
    """
    return map(graph.variables.named, SeparatorProblem(graph, x, y, required, allowed).all_minimal())


def cheapest_separator(
    graph: Graph,
    x: VariableSet,
    y: VariableSet,
    costs: Mapping[str, float],
    required: VariableSet = (),
    allowed: VariableSet | None = None,
) -> list[str] | None:
    """Return the minimal separator with the least sum of `costs`, which are 1 where they are left out.

    >>> from sepset_core.graphs import Dag
    >>> cheapest_separator(Dag.from_edges([("a", "b"), ("b", "c"), ("c", "d")]), ["a"], ["d"], {"b": 5})
    ['c']
    """
    found = cheapest_cut(SeparatorProblem(graph, x, y, required, allowed), costs_by_number(graph, costs))
    return None if found is None else graph.variables.named(found)
