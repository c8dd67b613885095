"""Directed and undirected graphs over named variables, and what is a matter of their edges alone."""

from sepset_core.graphs.ancestry import ancestors, descendants, directed_path
from sepset_core.graphs.equivalence import equivalence_class
from sepset_core.graphs.graph import Dag, Graph, UndirectedGraph, traversal_cost
from sepset_core.graphs.lattice import Lattice, LatticeGraph

__all__ = [
    "Dag",
    "Graph",
    "Lattice",
    "LatticeGraph",
    "UndirectedGraph",
    "ancestors",
    "descendants",
    "directed_path",
    "equivalence_class",
    "traversal_cost",
]
