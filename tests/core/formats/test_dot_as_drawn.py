"""Random DOT files mean to Sepset what Graphviz draws for them."""

import json
import random

import pygraphviz
import pytest

from sepset_core.formats import dot
from sepset_core.formats.builder import BIDIRECTED, DIRECTED, UNDIRECTED, Builder
from tests.core.formats.samples import read

EDGE_SETTINGS = [
    *(f"dir={value}" for value in ("forward", "back", "both", "none", '""', "BACK")),
    *("DIR=back", "Style=invis", "style=invis", 'style=""', "color=red"),
    *("arrowhead=none", "arrowhead=vee", 'arrowhead=""', "arrowtail=none", 'arrowtail=""'),
]
NODE_SETTINGS = ["label=one", "label=two", "LABEL=three", r'label="\N"']


def random_dot(rng):
    kind, operator = rng.choice([("digraph", "->")] * 3 + [("graph", "--")])
    strict = rng.choice(["", "strict "])
    edge_settings = EDGE_SETTINGS + ([] if strict else ["key=k"] * 3)

    def settings(choices):
        return f"[{', '.join(rng.sample(choices, rng.randint(0, 2)))}]"

    def subgraph(depth):
        return f"{rng.choice(['', 'subgraph ', 'subgraph s ', 'subgraph s ', 'subgraph t '])}{{ {body(depth + 1)} }}"

    def end(depth):
        return subgraph(depth) if depth < 2 and rng.random() < 0.3 else rng.choice("abcdefg")

    def statement(depth):
        kind = rng.randrange(7)
        if kind == 0:
            return f"edge {settings(EDGE_SETTINGS)}"
        if kind == 1:
            return f"{rng.choice(['node', 'a', 'b'])} {settings(NODE_SETTINGS)}"
        if kind == 2:
            return end(depth)
        return f" {operator} ".join(end(depth) for _ in range(rng.randint(2, 3))) + settings(edge_settings)

    def body(depth):
        return "; ".join(statement(depth) for _ in range(rng.randint(0, 2 if depth else 8)))

    return f"{strict}{kind} {{ a; {body(0)} }}"


def drawn(text):
    """Return each node's text, and each edge with the ends at which Graphviz draws an arrowhead."""
    picture = json.loads(pygraphviz.AGraph(string=text).draw(format="json", prog="neato"))
    nodes = {each["_gvid"]: each for each in picture["objects"] if "_ldraw_" in each}
    edges = set()
    for edge in picture.get("edges", []):
        ends = [(nodes[edge["tail"]]["name"], "_tdraw_" in edge), (nodes[edge["head"]]["name"], "_hdraw_" in edge)]
        if "_draw_" in edge:
            edges.add(frozenset(ends))
    return {node["name"]: node["_ldraw_"][-1]["text"] for node in nodes.values()}, edges


class Recorder(Builder):
    """Takes any graph, even one that is no model."""

    def model(self):
        return self

    def edge(self, tail, head, line, kind=DIRECTED):
        self.drawn.add(frozenset([(tail, kind == BIDIRECTED), (head, kind != UNDIRECTED)]))


@pytest.mark.parametrize("seed", range(10))
def test_nodes_labels_and_arrowheads(seed, monkeypatch):
    monkeypatch.setattr("sepset_core.formats.statements.Builder", Recorder)
    rng = random.Random(seed)
    for _ in range(30):
        text, Recorder.drawn = random_dot(rng), set()
        found = dot.read(text)
        labels = {name: entry.get("label", name) for name, entry in found.variables.items()}
        assert (labels, found.drawn) == drawn(text), text


def test_an_attribute_in_the_wrong_case_or_an_unknown_flag_gets_a_warning():
    assert "ignored: 'DIR', 'cause'." in read("digraph { a -> b [DIR=back, color=red]; a [cause] }", "dot").warnings[0]
