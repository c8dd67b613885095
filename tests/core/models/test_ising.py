import numpy as np
import pytest
from pytest import approx

from sepset_core.errors import InvalidModel, TooLarge, UnknownVariable
from sepset_core.models import build_model
from tests.oracles.ising import configurations, energies, glass, lattice, names_of, random_graph

DOCUMENTS = [
    lattice(2, 3),
    lattice(1, 2, 2, coupling=[5, 1, -2], field=0.5),
    lattice(3, 2, boundary="open", field=[[1, 2], [3, 4], [5, 6]], convention="energy"),
    glass(2, 4, gaussian=True, temperature=2),
    random_graph(6) | {"convention": "energy"},
    {"kind": "ising", "variables": ["a", "b", "c"], "couplings": [["a", "b", 1], ["b", "a", -1], ["c", "b", 2]]},
]


@pytest.mark.parametrize("document", DOCUMENTS)
def test_bonds_factors_and_graph_mean_the_documents_energy(document):
    model, spins = build_model(document), configurations(document)
    first, second = model.distribution.bonds.pairs.T
    expected = energies(document, spins)
    assert -(
        spins[:, first] * spins[:, second]
    ) @ model.distribution.bonds.couplings - spins @ model.distribution.fields == approx(expected)
    tables = zip(model.factors.scopes, model.factors.values, strict=True)
    logs = sum(table.reshape((2,) * len(scope))[tuple((spins[:, scope].T + 1) // 2)] for scope, table in tables)
    assert logs == approx(-expected / model.distribution.temperature)
    assert model.distribution.bonds.couplings.all() and list(model.variables.names) == names_of(document)


@pytest.mark.parametrize("document", DOCUMENTS)
def test_the_normal_form_is_the_same_model(document):
    model = build_model(document)
    assert build_model(model.document()).digest == model.digest


def test_a_seed_gives_a_glass_of_the_stated_kind():
    def couplings(kind, seed):
        return build_model(lattice(100, 100, coupling={"random": kind, "seed": seed})).distribution.bonds.couplings

    assert set(couplings("bimodal", 1)) == {-1, 1} and abs(couplings("bimodal", 1).mean()) < 0.03
    assert (couplings("gaussian", 1).mean(), couplings("gaussian", 1).std()) == approx((0, 1), abs=0.03)
    assert np.array_equal(couplings("gaussian", 1), couplings("gaussian", 1))
    assert not np.array_equal(couplings("gaussian", 1), couplings("gaussian", 2))


def test_a_huge_lattice_finds_a_site_without_listing_any():
    sites = build_model(lattice(65536, 65536)).variables
    assert sites.index("s_65535_1") == 65535 * 65536 + 1
    assert sites.named(np.array([65537])) == ["s_1_1"]
    with pytest.raises(UnknownVariable, match="s_65535_65535"):
        sites.index("s_65536_0")
    with pytest.raises(TooLarge):
        len(sites.names)


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (lattice(), "one, two or three"),
        (lattice(4, 0), "at least 1"),
        (lattice(4, boundary="free"), "periodic"),
        (lattice(4, 4, coupling=[1]), "one for each axis"),
        (lattice(4, coupling={"random": "bimodal"}), "seed"),
        (lattice(4, field=[1, 2]), "needs 4"),
        (lattice(4, temperature=0), "above zero"),
        ({"kind": "ising", "variables": ["a"], "couplings": [["a", "a", 1]]}, "itself"),
        ({"kind": "ising", "variables": ["a"], "fields": {"b": 1}}, "'b'"),
        ({"kind": "ising", "variables": [{"name": "a", "states": ["0", "1"]}]}, "states"),
    ],
)
def test_a_bad_document_is_named_as_such(document, words):
    with pytest.raises(InvalidModel, match=words):
        build_model(document)


def test_repeated_couplings_must_add_up_to_a_number():
    with pytest.raises(InvalidModel, match="'a', 'b' add up"):
        build_model({"kind": "ising", "variables": ["a", "b"], "couplings": [["a", "b", 1e308], ["b", "a", 1e308]]})
