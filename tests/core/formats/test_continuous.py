import json
import math

import pytest
from pytest import approx

from sepset_core.errors import InvalidModel, InvalidRequest, UnsupportedModel
from sepset_core.formats import read_model, write_model
from sepset_core.inference import marginals
from sepset_core.models import build_model
from tests.core.formats.samples import SAMPLES
from tests.oracles import gaussian

HUGIN = """net { }
node oven { states = ("cold" "hot"); }
continuous node flour { label = "Flour"; }
continuous node salt { }
continuous node loaf { }
potential (oven) { data = (0.25 0.75); }
potential (flour) { data = normal ( 5E2, 100 ); }
potential (salt) { data = ( normal (-1, 0) ); }
potential (loaf | flour oven salt) {
  data = ( normal ( 1 + flour + -2 * salt, 4 )  % cold
           Normal(-salt - 1e-1*flour, 9) );
}
"""
PGMPY = json.loads(SAMPLES["pgmpy"])


def test_hugins_normals_are_regressions():
    model = read_model(HUGIN.encode(), "bread.net")
    assert model.distribution.families.values[3].tolist() == [1, 1, -2, 4, 0, -0.1, -1, 9]
    assert marginals(model, {"oven": "cold"})["loaf"] == approx({"mean": 503, "variance": 104})


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("1 + flour", "1 + oven", InvalidModel, "line 10: 'oven' is no continuous parent"),
        ("1 + flour", "1 flour", InvalidModel, "not a sum of terms"),
        ("1 + flour", "flour * salt", InvalidModel, "not a sum of terms"),
        ("Normal(-salt - 1e-1*flour, 9)", "", InvalidModel, "has 1 entries, but needs 2"),
        ("Normal(", "Gamma(", InvalidModel, "line 11: 'normal"),
        ("5E2, 100", "5E2, -100", InvalidModel, "line 7: .*no variance negative"),
        ("5E2, 100", " , 100", InvalidModel, "not a sum of terms"),
        ("{ data = normal ( 5E2, 100 ); }", "{ }", InvalidModel, "'flour' has no probabilities"),
        ("potential (oven)", "potential (oven | flour)", UnsupportedModel, "continuous parent 'flour'"),
    ],
)
def test_faults_in_hugins_normals_are_placed(old, new, error, message):
    with pytest.raises(error, match=message):
        read_model(HUGIN.replace(old, new).encode(), "bread.net")


@pytest.mark.parametrize("seed", range(4))
def test_a_mixed_network_comes_back_from_hugins_format(seed):
    model = build_model(gaussian.random_network(seed, discrete=seed, exact=0.2))
    export = write_model(model, "net")
    assert (read_model(export.content, "model.net").digest, export.warnings) == (model.digest, ())


def test_other_formats_refuse_continuous_numbers_or_say_what_they_lose():
    model = read_model(HUGIN.encode(), "bread.net")
    for format in ("bif", "xmlbif", "xdsl", "uai"):
        with pytest.raises(InvalidRequest, match="holds no continuous variables"):
            write_model(model, format)
    assert any("are continuous: 'flour'" in warning for warning in write_model(model, "dot").warnings)


@pytest.mark.parametrize("filename", ["model.json", "model.txt", ""])
def test_pgmpys_json_is_known_by_its_content(filename):
    model = read_model(json.dumps(PGMPY, indent=2).encode(), filename)
    assert marginals(model)["wet"] == approx({"mean": 1.4, "variance": 45})


@pytest.mark.parametrize(
    ("change", "message"),
    [({"arcs": []}, "make them agree"), ({"cpds": []}, "must be an object"), ({"cpds": {"a": {}}}, "needs the field")],
)
def test_faults_in_pgmpys_json_are_named(change, message):
    with pytest.raises(InvalidModel, match=message):
        read_model(json.dumps(PGMPY | change).encode(), "model.json")


@pytest.mark.parametrize(
    ("levels", "cuts"),
    [("0, 2, 5, INFINITY", [2, 5]), ("0, 0, 5, 9", [math.ulp(0), 5]), ("0, 5, 9, 9", [5, 9]), ("9, 5, 2, 0", None)],
)
def test_neticas_and_hugins_ranges_become_cuts(levels, cuts):
    netica = f"bnet n {{ node age {{ discrete = FALSE; levels = ({levels}); probs = (0.2, 0.3, 0.5); }}; }};"
    hugin = f'net {{ }} node age {{ states = ("" "" ""); subtype = interval; state_values = ({levels}); }}'
    for model in (read_model(netica.encode(), "n.dne"), read_model(hugin.encode(), "n.net")):
        assert model.variables.cuts_of(0) == cuts
        assert any("do not ascend" in warning for warning in model.warnings) == (cuts is None)
