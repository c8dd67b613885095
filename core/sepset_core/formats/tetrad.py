"""Graphs as Tetrad and causal-learn print them: a list of nodes, and a numbered list of edges."""

import re

from sepset_core.errors import shown
from sepset_core.formats.builder import BIDIRECTED, DIRECTED, UNDIRECTED, Builder
from sepset_core.formats.scanner import malformed, unsupported
from sepset_core.models import Model

_HEADING = re.compile(r"(graph nodes|graph edges|graph (?:node )?attributes|[a-z ]{0,30}triples[^:]*+):(.*)", re.I)
_ARROW = re.compile(r"(?<=\s)([<o-]-[>o-])(?=\s)")
_KINDS = {"-->": DIRECTED, "<--": DIRECTED, "<->": BIDIRECTED, "---": UNDIRECTED}


def read(text: str) -> Model:
    builder, section, has_edges = Builder(), "", False
    for line, content in enumerate(map(str.strip, text.split("\n")), 1):
        if heading := _HEADING.match(content):
            section, content = heading[1].lower(), heading[2].strip()
            has_edges |= section == "graph edges"
        if content and section == "graph nodes":
            delimiter = ";" if ";" in content else ","
            for name in filter(None, map(str.strip, content.split(delimiter))):
                latent = name.startswith("(") and name.endswith(")")
                builder.variable(name[1:-1] if latent else name, line)["latent"] = latent
        elif content and section == "graph edges":
            _read_edge(content, line, builder)
    if not has_edges:
        raise malformed(1, "a graph needs the headings 'Graph Nodes:' and 'Graph Edges:'")
    return builder.model()


def _read_edge(content: str, line: int, builder: Builder) -> None:
    parts = _ARROW.split(re.sub(r"^\d+\.\s", "", content), maxsplit=1)
    if len(parts) < 3:
        raise malformed(line, f"{shown(content)} is not an edge such as '1. X --> Y'")
    tail, arrow, head = map(str.strip, parts)
    if arrow not in _KINDS:
        raise unsupported(line, f"{shown(content)} is an edge of a PAG; only DAGs and undirected graphs can be read")
    if head not in builder.variables:  # A search may follow an edge with its properties and frequencies.
        head = re.sub(r"(?:\s(?:dd|nl|pd|pl)\b|\s\[).*", "", head).rstrip()
    builder.edge(*((head, tail) if arrow == "<--" else (tail, head)), line, _KINDS[arrow])
