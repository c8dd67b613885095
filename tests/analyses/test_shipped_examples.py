from importlib.resources import files

import orjson
import pytest

from sepset_core.models import build_model
from tests.asking import ask

EXAMPLES = {
    file.name.removesuffix(".json"): orjson.loads(file.read_bytes())
    for file in (files("sepset") / "examples").iterdir()
    if file.name.endswith(".json")
}
ANSWERS = {
    "bayes-ball": [True, True, True, False],
    "chain": [True, False],
    "children": [True, False],
    "collider": [True, False],
    "decision-process": [True, False],
    "diffusion": [True, False],
    "draws": [False, True, False],
    "factor-graph": {"blanket": ["x2", "x4", "x5"]},
    "fork": [True, False],
    "four-cycle": {"lossless": False},
    "language-model": {"count": 0},
    "lattice": {"blanket": ["s_0_1", "s_0_63", "s_1_0", "s_63_0"]},
    "naive-bayes": {"parameters": 9, "joint_parameters": "31"},
    "sprinkler": [True, False],
    "student": [True, False, True],
    "three-atoms": [True, False],
    "vae": [True, False],
    "wet-grass": [True, False],
}


@pytest.mark.parametrize("name", sorted(EXAMPLES))
def test_each_example_answers_its_question(name):
    example, expected = EXAMPLES[name], ANSWERS[name]
    assert example["description"].endswith("?") and not build_model(example["document"]).warnings
    result = ask(example["question"]["analysis"], model=example["document"], **example["question"]["request"])
    if isinstance(expected, list):
        assert [verdict["independent"] for verdict in result["results"]] == expected
    else:
        assert expected.items() <= result.items()


@pytest.mark.parametrize(("name", "observed"), [("diffusion", "x5"), ("draws", "x[1]"), ("vae", "x[1]")])
def test_the_gaussian_examples_can_be_conditioned_and_sampled(name, observed):
    request = {"model": EXAMPLES[name]["document"], "evidence": {observed: 1.5}, "variables": [observed]}
    assert ask("marginals", **request)["moments"] == {
        observed: {"mean": pytest.approx(1.5), "variance": pytest.approx(0)}
    }
    assert ask("sample", count=2, **request)["samples"] == [[1.5], [1.5]]
