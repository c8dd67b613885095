"""Exports are read by other programs too, since a round trip hides a mistake that both directions share."""

import math
import random
from itertools import product

import numpy as np
import pyagrum
import pygraphviz
import pytest

from sepset_core.errors import InvalidRequest
from sepset_core.formats import WRITABLE, read_model, write_model
from sepset_core.models import build_model
from tests.core.formats.samples import NETWORKS, SAMPLES, edges_of, notes_of, read, states_of, tables_of

GARDEN = read(NETWORKS["json"], "json")
MARKED = build_model(
    {
        "kind": "bayesian_network",
        "variables": [
            {"name": 'a "b"', "latent": True, "label": 'say "\\N"'},
            {"name": "c\\d", "selected": True, "position": [0.25, -1e-7]},
            {"name": "edge", "marks": ["exposure", "adjusted"]},
        ],
        "edges": [['a "b"', "c\\d"]],
        "bidirected": [["c\\d", "edge"]],
    }
)
AWKWARD = [
    "a b",
    "a_b",
    "1",
    "x1",
    "node",
    "<&>",
    "é中",
    "a,b",
    "a//b",
    "(x]",
    "{;}",
    "50%",
    "a\\",
    'q"',
    "\n",
    " x",
    "#",
]


def random_network(seed, names=tuple("abcdef"), states=("s", "t", "u", "v"), most_parents=3):
    choices, numbers = random.Random(seed), np.random.default_rng(seed)
    own = {name: states[: choices.randint(2, len(states))] for name in names}
    tables = []
    for place, name in enumerate(names):
        parents = choices.sample(names[:place], min(place, most_parents))
        rows = numbers.dirichlet([0.2] * len(own[name]), math.prod(len(own[parent]) for parent in parents))
        tables.append({"variable": name, "parents": parents, "probabilities": rows})
    variables = [{"name": name, "states": own[name]} for name in choices.sample(names, len(names))]
    return build_model({"kind": "bayesian_network", "variables": variables, "tables": tables})


def saved(model, format, folder):
    export = write_model(model, format)
    path = folder / f"model{'.bifxml' if format == 'xmlbif' else export.suffix}"
    path.write_bytes(export.content)
    return str(path)


def pyagrum_tables(network, families):
    """Look every entry up by the names of its states."""
    return {
        family: [
            network.cpt(family[-1])[dict(zip(family, states, strict=True))]
            for states in product(*(network.variable(name).labels() for name in family))
        ]
        for family in families
    }


@pytest.mark.parametrize("format", ["bif", "xmlbif", "net"])
@pytest.mark.parametrize("model", [GARDEN, *map(random_network, range(3))])
def test_pyagrum_reads_the_same_numbers(model, format, tmp_path):
    network, tables = pyagrum.loadBN(saved(model, format, tmp_path)), tables_of(model)
    assert {name: tuple(network.variable(name).labels()) for name in network.names()} == states_of(model)
    for family, numbers in pyagrum_tables(network, tables).items():
        assert numbers == pytest.approx(tables[family], abs=1e-6)


@pytest.mark.parametrize("format", ["xdsl", "uai"])
def test_pyagrum_reads_the_same_numbers_of_a_tree(format, tmp_path):
    """In these formats pyAgrum reverses the order of several parents."""
    model = random_network(0, most_parents=1)
    network, tables = pyagrum.loadBN(saved(model, format, tmp_path)), tables_of(model)
    known_as = {name: str(model.variables.index(name)) if format == "uai" else name for name in model.variables.names}
    theirs = pyagrum_tables(network, [tuple(map(known_as.get, family)) for family in tables])
    for numbers, expected in zip(theirs.values(), tables.values(), strict=True):
        assert numbers == pytest.approx(expected, abs=1e-6)


@pytest.mark.filterwarnings("ignore")
def test_pgmpy_reads_the_same_numbers_from_xdsl():
    readers = pytest.importorskip("pgmpy.readwrite", reason="pgmpy comes with the benchmarks")
    model = random_network(0)
    network = readers.XDSLReader(string=write_model(model, "xdsl").content.decode()).get_model()
    for family, numbers in tables_of(model).items():
        table = network.get_cpds(family[-1])
        ordered = table.values.transpose([table.variables.index(name) for name in family])
        assert ordered.ravel() == pytest.approx(numbers, abs=1e-12)


def test_uai_and_xdsl_have_the_numbers_in_the_order_of_their_samples():
    assert write_model(GARDEN, "uai").content.decode().split() == SAMPLES["uai"].replace("1e-3", "0.001").split()
    assert b">0.999 0.001 0.7 0.3 0.4 0.6 0.2 0.8 0.1 0.9 0.05 0.95<" in write_model(GARDEN, "xdsl").content
    assert read_model(write_model(GARDEN, "xdsl").content).variables.notes[2] == GARDEN.variables.notes[2]


def test_graphviz_reads_the_same_graph():
    graph = pygraphviz.AGraph(string=write_model(MARKED, "dot").content.decode())
    assert graph.nodes() == ['a "b"', "c\\d", "edge"]
    assert [(*edge, edge.attr["dir"]) for edge in graph.edges()] == [('a "b"', "c\\d", ""), ("c\\d", "edge", "both")]


@pytest.mark.parametrize("format", ["json", "bif", "xmlbif", "net"])
def test_a_round_trip_keeps_every_bit(format):
    for model in (GARDEN, random_network(9)):
        export = write_model(model, format)
        assert (read_model(export.content).digest, export.warnings) == (model.digest, ())


@pytest.mark.parametrize("format", ["json", "dot", "dagitty"])
def test_graphs_keep_their_marks(format):
    undirected = build_model({"kind": "markov_network", "variables": ["a", "b", "c"], "edges": [["a", "b"]]})
    for model in (MARKED, undirected):
        export = write_model(model, format)
        assert (read_model(export.content, format=format).digest, export.warnings) == (model.digest, ())


@pytest.mark.parametrize("format", WRITABLE)
def test_a_name_is_kept_or_the_export_says_that_it_is_not(format):
    for name in AWKWARD:
        model = random_network(0, names=(name, "other"), states=(name, "else"))
        try:
            export = write_model(model, format)
        except InvalidRequest as refusal:
            assert repr(name) in refusal.detail and format not in ("json", "net", "xdsl", "uai")
            continue
        again = read_model(export.content, format=format)
        if format in ("dot", "dagitty"):
            assert edges_of(again) == {(name, "other")}
        else:
            assert sorted(tables_of(again).values()) == sorted(tables_of(model).values())
            assert (states_of(again) != states_of(model)) == ("enamed" in "".join(export.warnings))


@pytest.mark.parametrize("format", ["net", "xdsl"])
def test_renamed_variables_stay_distinct_and_keep_their_names_as_labels(format):
    export = write_model(random_network(0, names=("a b", "a_b", "a-b", "2")), format)
    labels = {name: notes.get("label") for name, notes in notes_of(read_model(export.content)).items()}
    assert sorted(filter(None, labels.values())) == ["2", "a b", "a-b"] and labels.get("a_b") is None
    assert "'2' to 'x2'" in export.warnings[0]


def test_what_a_format_cannot_keep_is_a_warning():
    document = GARDEN.document() | {"plates": [{"name": "lawns", "size": 2, "variables": ["wet"]}]}
    document["variables"][0]["selected"] = True
    export = write_model(build_model(document), "xmlbif")
    assert read_model(export.content).variables.names == ["rain", "hose", "wet[1]", "wet[2]"]
    assert "selected: 'rain'" in export.warnings[0] and "unrolled" in export.warnings[1]
    document["variables"][0]["position"] = [0.3, 1]
    for format in ("net", "xdsl"):
        assert "'rain' are rounded" in write_model(build_model(document), format).warnings[-1]
    assert "graph alone" in write_model(GARDEN, "dot").warnings[0]


def test_an_ising_model_becomes_its_weights():
    document = {"kind": "ising", "variables": ["a", "b"], "couplings": [["a", "b", 1]], "temperature": 2}
    weights = read_model(write_model(build_model(document), "uai").content).factors.values[0]
    assert weights == pytest.approx(np.exp([0.5, -0.5, -0.5, 0.5]))
    with pytest.raises(InvalidRequest, match="range"):
        write_model(build_model(document | {"temperature": 1e-3}), "uai")


@pytest.mark.parametrize(
    ("model", "format", "words"),
    [
        (MARKED, "bif", "bare graph"),
        (MARKED, "uai", "bare graph"),
        (build_model({"kind": "ising", "lattice": {"shape": [2]}}), "net", "Bayesian networks only"),
        (GARDEN, "dne", "cannot be written"),
    ],
)
def test_a_format_that_cannot_hold_the_model_is_refused(model, format, words):
    with pytest.raises(InvalidRequest, match=words):
        write_model(model, format)
