"""How two graphs or models differ: in their variables, edges and tables, and in the independences that they imply.

Variables are matched by name, and one that only one side observes counts as hidden. The answers about independences are
exact, for directed and undirected graphs with latent and selected variables; `inclusion` has the proof.
"""

from sepset_core.comparison.alignment import Alignment
from sepset_core.comparison.inclusion import Inclusion
from sepset_core.comparison.models import Comparison, IndependenceChanges
from sepset_core.comparison.tables import TableChange
from sepset_core.comparison.witnesses import Losses, Witness, witness_between
from sepset_core.graphs import Graph
from sepset_core.progress import UNWATCHED, Progress

__all__ = [
    "Comparison",
    "IndependenceChanges",
    "TableChange",
    "Witness",
    "lost_independences",
    "markov_equivalent",
    "witness_between",
]


def markov_equivalent(graph: Graph, other: Graph) -> bool:
    """Return whether two graphs observe the same variables, and imply the same independences among them.

    >>> from sepset_core.graphs import Dag
    >>> chain = Dag.from_edges([("a", "b"), ("b", "c")])
    >>> markov_equivalent(chain, Dag.from_edges([("b", "a"), ("b", "c")]))
    True
    >>> markov_equivalent(chain, Dag.from_edges([("a", "b"), ("c", "b")]))
    False
    """
    forwards = Alignment(graph, other)
    sides = forwards, forwards.reversed()
    return forwards.observe_the_same and not any(Inclusion(side).failing().size for side in sides)


def lost_independences(old: Graph, new: Graph, progress: Progress = UNWATCHED) -> list[Witness]:
    """Return statements that `old` implies and `new` does not: up to 50, and none only if there is none.

    No two blame the same edge. With nothing hidden the time is usually close to linear.

    >>> from sepset_core.graphs import Dag
    >>> chain, collider = Dag.from_edges([("a", "b"), ("b", "c")]), Dag.from_edges([("a", "b"), ("c", "b")])
    >>> [(witness.statement, witness.edge) for witness in lost_independences(chain, collider)]
    [(Statement(x=['a'], y=['c'], given=['b']), ['c', 'b'])]
    """
    return Losses(Alignment(old, new)).witnesses(progress)
