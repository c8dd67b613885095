"""The Graph Modelling Language, as DoWhy and networkx write it. A node is named by its label, or else by its id."""

import re

import networkx

from sepset_core.formats.builder import DIRECTED, UNDIRECTED, Builder
from sepset_core.formats.scanner import malformed
from sepset_core.models import Model


def read(text: str) -> Model:
    try:
        graph = networkx.parse_gml(text, label=None)
    except (networkx.NetworkXError, AttributeError, IndexError, RecursionError, TypeError, ValueError) as error:
        # networkx checks the syntax, but trips over a value of the wrong kind.
        place = re.search(r"\((\d+), \d+\)$", str(error))
        raise malformed(
            min(int(place[1]), text.count("\n") + 1) if place else 1, f"this is not GML ({str(error)[:200]})"
        ) from None
    builder, names = Builder(), {}
    builder.undirected = not graph.is_directed()
    for node, attributes in graph.nodes(data=True):
        name = names[node] = str(attributes.get("label", node))
        builder.variable(name, 1)["latent"] = str(attributes.get("observed")).lower() == "no"
        if isinstance(graphics := attributes.get("graphics"), dict):
            builder.position(name, f"{graphics.get('x')} {graphics.get('y')}")
    for tail, head in graph.edges():
        builder.edge(names[tail], names[head], 1, UNDIRECTED if builder.undirected else DIRECTED)
    return builder.model()
