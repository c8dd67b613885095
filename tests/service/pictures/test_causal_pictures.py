from xml.etree import ElementTree

import pytest

from sepset.pictures.causal import effect_marks
from sepset_core.causal import CausalQuery, paths
from sepset_core.models import build_model
from tests.sketches import arrows

STUDY = arrows("I>X A>X A>Y B>X B>Y X>M M>Y M>D")


def coloured(given):
    marks = effect_marks(CausalQuery(build_model(STUDY).graph, ["X"], ["Y"]), given)
    return marks, {edge.tail + edge.head: role for edge, role in marks.edges.items()}


def test_paths_and_a_forbidden_variable_are_marked():
    marks, edges = coloured(["A", "D"])
    assert edges == {"XM": "causal", "MY": "causal", "BX": "biasing", "BY": "biasing"}
    assert "forbidden" in marks.nodes["D"] and "does not give" in marks.caption["verdict"]


def test_a_graph_too_large_to_trace_shows_one_biasing_path(monkeypatch):
    monkeypatch.setattr(paths, "MAX_TRACED_EDGES", 1)
    assert list(coloured([])[1].values()).count("biasing") == 2


@pytest.mark.parametrize(("effect", "causal"), [("total", 2), ("direct", 0)])
def test_the_route_colours_an_effect(embedded_api, effect, causal):
    address = f"/v1/models/{embedded_api.push(STUDY)}/versions/latest/picture"
    picture = ElementTree.fromstring(embedded_api.http.get(address, params={"effect": effect, "x": "X", "y": "Y"}).text)
    assert [element.get("class") for element in picture.iter()].count("edge causal") == causal
    assert embedded_api.http.get(address, params={"effect": effect}).status_code == 422
