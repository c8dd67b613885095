from collections import Counter

import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import InvalidRequest, TooLarge, UnknownState
from sepset_core.ising.exact import enumeration
from tests.asking import ask
from tests.oracles.ising import energies, ensemble, glass, lattice, names_of, random_graph, torus_log_partition

MODELS = {
    "square": (lattice(4, 4), {}),
    "frustrated": (lattice(3, 3, coupling=-1), {}),
    "decimals": (lattice(2, 2, 3, coupling=[1, 0.3, -0.7], field=0.2), {}),
    "open": (lattice(1, 7, boundary="open", field=0.5, convention="energy"), {}),
    "free": (lattice(3, coupling=0), {}),
    "one": (lattice(1, field=1), {}),
    "gaussian": (glass(4, 4, gaussian=True), {}),
    "graph": (random_graph(14), {}),
    "clamped": (random_graph(9, seed=1), {"v0": "-1", "v4": "+1"}),
    "clamped whole": (random_graph(15, whole=True, field=1), {"v3": "+1"}),
    "all clamped": (lattice(2), {"s_0": "+1", "s_1": "+1"}),
}


@pytest.fixture(params=[29, 12], ids=["one part", "in parts"])
def _parts(request, monkeypatch):
    monkeypatch.setattr(enumeration, "_SPINS_IN_A_PART", request.param)


@pytest.mark.usefixtures("_parts")
@pytest.mark.parametrize("name", MODELS)
def test_agrees_with_plain_enumeration(name):
    document, evidence = MODELS[name]
    result = ask("ising-exact", model=document, evidence=evidence, temperatures=[0.05, 0.7, 2.5, 1000])
    for point in result["points"]:
        spins, _, exact = ensemble(document, point["temperature"], evidence)
        assert {name: point[name] for name in exact} == approx(exact, abs=1e-10)
    energy = energies(document, spins)
    ground = spins[energy < energy.min() + 1e-9]
    assert (result["ground_energy"], result["ground_state_count"]) == (approx(energy.min()), len(ground))
    assert result["ground_states"] == [dict(zip(names_of(document), row, strict=True)) for row in ground[:100]]
    levels = {round(level["energy"], 9): level["count"] for level in result["density_of_states"]}
    if width := result["bin_width"]:
        assert levels == {middle: np.count_nonzero(abs(energy - middle) < width / 2) for middle in levels}
        assert sum(levels.values()) == len(spins)
    else:
        assert levels == Counter(energy.round(9).tolist())
    assert bool(width) == (name in ("gaussian", "graph", "clamped"))


def test_a_handful_of_spins_are_listed_with_their_probabilities():
    document, evidence = MODELS["clamped"]
    listed = ask("ising-exact", model=document | {"temperature": 1.5}, evidence=evidence)["configurations"]
    spins, probabilities, _ = ensemble(document, 1.5, evidence)
    assert [list(entry["spins"].values()) for entry in listed] == spins.tolist()
    assert [entry["energy"] for entry in listed] == approx(energies(document, spins))
    assert [entry["probabilities"][0] for entry in listed] == approx(probabilities)


def test_twenty_five_spins_agree_with_kaufman():
    (point,) = ask("ising-exact", model=lattice(5, 5), temperatures=[2.5])["points"]
    assert point["log_partition"] == approx(torus_log_partition(5, 5, 0.4), abs=1e-11)


@pytest.mark.usefixtures("_parts")
def test_the_extremes_of_temperature_give_their_limits():
    result = ask("ising-exact", model=MODELS["gaussian"][0], temperatures=[1e-30, 1e30])
    cold, hot = result["points"]
    assert (cold["energy"], cold["specific_heat"], cold["susceptibility"]) == (result["ground_energy"] / 16, 0, 0)
    assert hot["log_partition"] == approx(16 * np.log(2))


@pytest.mark.parametrize("kind", ["bimodal", "gaussian"])
def test_a_seeded_glass_means_the_same_to_the_junction_tree(kind):
    document = lattice(4, 3, coupling={"random": kind, "seed": 5}, field=0.1, temperature=1.3)
    (point,) = ask("ising-exact", model=document)["points"]
    assert point["log_partition"] == approx(ask("marginals", model=document)["log_partition"])


@pytest.mark.parametrize(
    ("request_", "error", "words"),
    [
        ({"model": lattice(65536, 65536)}, TooLarge, "ising-sample"),
        ({"model": {"kind": "markov_network", "variables": ["a"]}}, InvalidRequest, "markov_network"),
        ({"model": lattice(2), "evidence": {"s_0": "0"}}, UnknownState, r"'\+1'"),
        ({"model": lattice(2), "temperatures": [0]}, InvalidRequest, "temperatures"),
        ({"model": lattice(2, temperature=1e-300)}, InvalidRequest, "temperatures"),
        ({"model": lattice(2, coupling=1e200)}, InvalidRequest, "Divide"),
        ({"model": lattice(2, 2, coupling=[1e14, 1])}, InvalidRequest, "rounding"),
        ({"model": lattice(3, coupling=1e-315)}, InvalidRequest, "Multiply"),
        ({"model": lattice(2, coupling=0, field=[1, 1e-310]), "evidence": {"s_0": "+1"}}, InvalidRequest, "Multiply"),
    ],
)
def test_refusals(request_, error, words):
    with pytest.raises(error, match=words):
        ask("ising-exact", **request_)
