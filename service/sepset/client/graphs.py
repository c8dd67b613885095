"""networkx graphs as model documents."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import networkx

_KEPT_ATTRIBUTES = ("states", "latent", "selected", "label")


def document_from_graph(graph: "networkx.Graph") -> dict[str, Any]:
    """A directed graph becomes a Bayesian network, and an undirected one a Markov network, neither with numbers.

    Nodes are named by `str`, and keep their attributes `states`, `latent`, `selected` and `label`.
    """
    return {
        "kind": "bayesian_network" if graph.is_directed() else "markov_network",
        "variables": [
            {"name": str(node), **{key: attributes[key] for key in _KEPT_ATTRIBUTES if key in attributes}}
            if attributes
            else str(node)
            for node, attributes in graph.nodes(data=True)
        ],
        "edges": [[str(tail), str(head)] for tail, head in graph.edges()],
    }
